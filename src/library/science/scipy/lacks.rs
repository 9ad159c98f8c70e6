//! What the real modules have and these do not. Reaching one is `unsupported`, by name.

pub(super) const STATS: &str = "\
    Binomial BootstrapMethod CensoredData ConstantInputWarning Covariance DegenerateDataWarning FitError Logistic \
    Mixture MonteCarloMethod NearConstantInputWarning Normal PermutationMethod Uniform abs alexandergovern alpha \
    anderson_ksamp anglit ansari arcsine argus barnard_exact bayes_mvs betabinom betanbinom betaprime biasedurn \
    binned_statistic binned_statistic_2d binned_statistic_dd boltzmann boschloo_exact boxcox_llf boxcox_normmax \
    boxcox_normplot bradford brunnermunzel burr burr12 bws_test cauchy chatterjeexi chi circmean circstd circvar \
    cosine cramervonmises cramervonmises_2samp crystalball cumfreq dgamma differential_entropy directional_stats \
    dirichlet dirichlet_multinomial distributions dlaplace dpareto_lognorm dunnett dweibull ecdf energy_distance \
    epps_singleton_2samp erlang estimated_cdf exp expectile exponnorm exponpow exponweib fatiguelife fisk fit \
    foldcauchy foldnorm gausshyper genexpon genextreme gengamma genhalflogistic genhyperbolic geninvgauss \
    genlogistic gennorm genpareto gibrat gompertz goodness_of_fit gstd gumbel_l gumbel_r gzscore halfcauchy \
    halfgennorm halflogistic halfnorm hypsecant invgamma invgauss invweibull invwishart irwinhall jf_skew_t \
    johnsonsb johnsonsu kappa3 kappa4 kde ksone kstat kstatvar kstwo kstwobign landau laplace_asymmetric levy levy_l \
    levy_stable lmoment log loggamma loglaplace logrank logser loguniform lomax make_distribution matrix_normal \
    matrix_t maxwell mielke monte_carlo_test mood morestats moyal mstats mstats_basic mstats_extras multinomial \
    multiscale_graphcorr multivariate_hypergeom multivariate_normal multivariate_t mvn mvsdist nakagami ncf \
    nchypergeom_fisher nchypergeom_wallenius ncx2 nhypergeom normal_inverse_gamma norminvgauss obrientransform \
    order_statistic ortho_group page_trend_test pearson3 planck pmean poisson_binom poisson_means_test power \
    powerlaw powerlognorm powernorm ppcc_max ppcc_plot qmc quantile quantile_test randint random_correlation \
    random_table rayleigh rdist recipinvgauss reciprocal rel_breitwigner relfreq rice rv_histogram scoreatpercentile \
    semicircular siegelslopes sigmaclip skellam skewcauchy skewnorm sobol_indices somersd spearmanrho \
    special_ortho_group tiecorrect tmax tmean tmin trapezoid triang trim1 trimboth truncate truncexpon truncnorm \
    truncpareto truncweibull_min tsem tstd tukeylambda tvar uniform_direction unitary_group vonmises vonmises_fisher \
    vonmises_line wald wasserstein_distance wasserstein_distance_nd weibull_max weightedtau wishart wrapcauchy \
    yeojohnson yeojohnson_llf yeojohnson_normmax yeojohnson_normplot yulesimon zipf zipfian zmap";

pub(super) const OPTIMIZE: &str = "\
    BFGS Bounds BroydenFirst HessianUpdateStrategy InverseJacobian KrylovJacobian LinearConstraint NoConvergence \
    NonlinearConstraint RootResults SR1 anderson approx_fprime basinhopping bisect bracket brent brenth broyden1 \
    broyden2 brute check_grad cobyla diagbroyden differential_evolution direct dual_annealing excitingmixing \
    fixed_point fmin fmin_bfgs fmin_cg fmin_cobyla fmin_l_bfgs_b fmin_ncg fmin_powell fmin_slsqp fmin_tnc fminbound \
    golden isotonic_regression lbfgsb least_squares leastsq line_search linear_sum_assignment linearmixing \
    linesearch linprog linprog_verbose_callback lsq_linear milp minpack minpack2 moduleTNC newton_krylov nnls nonlin \
    optimize quadratic_assignment ridder root root_scalar rosen rosen_der rosen_hess rosen_hess_prod shgo \
    show_options slsqp tnc toms748 zeros";

pub(super) const SPECIAL: &str = "\
    SpecialFunctionError SpecialFunctionWarning agm ai_zeros airy airye assoc_laguerre assoc_legendre_p \
    assoc_legendre_p_all bdtr bdtrc bdtri bdtrik bdtrin bei bei_zeros beip beip_zeros ber ber_zeros bernoulli berp \
    berp_zeros besselpoly beta betaincc betainccinv betaincinv bi_zeros binom boxcox1p btdtria btdtrib c_roots cbrt \
    cg_roots chdtr chdtrc chdtri chdtriv chebyc chebys chebyt chebyu chndtr chndtridf chndtrinc chndtrix cosdg cosm1 \
    cotdg dawsn diric ellip_harm ellip_harm_2 ellip_normal ellipe ellipeinc ellipj ellipk ellipkinc ellipkm1 elliprc \
    elliprd elliprf elliprg elliprj entr erf_zeros erfcinv erfcx erfi errstate euler eval_chebyc eval_chebys \
    eval_chebyt eval_chebyu eval_gegenbauer eval_genlaguerre eval_hermite eval_hermitenorm eval_jacobi eval_laguerre \
    eval_legendre eval_sh_chebyt eval_sh_chebyu eval_sh_jacobi eval_sh_legendre exp1 exp10 exp2 expi expm1 expn \
    exprel factorial2 factorialk fdtr fdtrc fdtri fdtridfd fresnel fresnel_zeros fresnelc_zeros fresnels_zeros \
    gammainccinv gammaincinv gammasgn gdtr gdtrc gdtria gdtrib gdtrix gegenbauer genlaguerre geterr h1vp h2vp \
    h_roots hankel1 hankel1e hankel2 hankel2e he_roots hermite hermitenorm huber hyp0f1 hyp1f1 hyp2f1 hyperu i0 i0e \
    i1 i1e inv_boxcox1p it2i0k0 it2j0y0 it2struve0 itairy iti0k0 itj0y0 itmodstruve0 itstruve0 iv ive ivp j0 j1 \
    j_roots jacobi jn jn_zeros jnjnp_zeros jnp_zeros jnyn_zeros js_roots jv jve jvp k0 k0e k1 k1e kei kei_zeros keip \
    keip_zeros kelvin kelvin_zeros ker ker_zeros kerp kerp_zeros kl_div kn kolmogi kolmogorov kv kve kvp l_roots \
    la_roots laguerre lambertw legendre legendre_p legendre_p_all lmbda log1p log_ndtr log_softmax log_wright_bessel \
    loggamma lpmv lqmn lqn mathieu_a mathieu_b mathieu_cem mathieu_even_coef mathieu_modcem1 mathieu_modcem2 \
    mathieu_modsem1 mathieu_modsem2 mathieu_odd_coef mathieu_sem modfresnelm modfresnelp modstruve multigammaln \
    nbdtr nbdtrc nbdtri nbdtrik nbdtrin ncfdtr ncfdtri ncfdtridfd ncfdtridfn ncfdtrinc nctdtr nctdtridf nctdtrinc \
    nctdtrit ndtri_exp nrdtrimn nrdtrisd obl_ang1 obl_ang1_cv obl_cv obl_cv_seq obl_rad1 obl_rad1_cv obl_rad2 \
    obl_rad2_cv owens_t p_roots pbdn_seq pbdv pbdv_seq pbvv pbvv_seq pbwa pdtr pdtrc pdtri pdtrik perm poch \
    polygamma powm1 pro_ang1 pro_ang1_cv pro_cv pro_cv_seq pro_rad1 pro_rad1_cv pro_rad2 pro_rad2_cv ps_roots \
    pseudo_huber psi radian rgamma riccati_jn riccati_yn roots_chebyc roots_chebys roots_chebyt roots_chebyu \
    roots_gegenbauer roots_genlaguerre roots_hermite roots_hermitenorm roots_jacobi roots_laguerre roots_legendre \
    roots_sh_chebyt roots_sh_chebyu roots_sh_jacobi roots_sh_legendre round s_roots seterr sh_chebyt sh_chebyu \
    sh_jacobi sh_legendre shichi sici sinc sindg smirnov smirnovi softplus spence sph_harm_y sph_harm_y_all \
    sph_legendre_p sph_legendre_p_all spherical_in spherical_jn spherical_kn spherical_yn stdtr stdtridf stdtrit \
    stirling2 struve t_roots tandg tklmbda ts_roots u_roots us_roots voigt_profile wofz wright_bessel wrightomega \
    xlog1py y0 y0_zeros y1 y1_zeros y1p_zeros yn yn_zeros ynp_zeros yv yve yvp zeta zetac";
