//! What the real modules have and these do not. Reaching one is `unsupported`, by name.

pub(super) const STATS: &str = "\
    Binomial BootstrapMethod CensoredData ConstantInputWarning Covariance DegenerateDataWarning FitError Logistic \
    Mixture MonteCarloMethod NearConstantInputWarning Normal PermutationMethod Uniform abs alexandergovern alpha \
    anderson_ksamp anglit ansari arcsine argus barnard_exact bayes_mvs betabinom betanbinom betaprime biasedurn \
    binned_statistic binned_statistic_2d binned_statistic_dd boltzmann boschloo_exact boxcox_llf boxcox_normmax \
    boxcox_normplot bradford burr burr12 bws_test cauchy chatterjeexi chi circmean circstd circvar cosine \
    cramervonmises cramervonmises_2samp crystalball cumfreq dgamma differential_entropy directional_stats dirichlet \
    dirichlet_multinomial distributions dlaplace dpareto_lognorm dunnett dweibull ecdf energy_distance \
    epps_singleton_2samp erlang estimated_cdf exp expectile exponnorm exponpow exponweib fatiguelife fisk fit \
    foldcauchy foldnorm gausshyper genexpon genextreme gengamma genhalflogistic genhyperbolic geninvgauss \
    genlogistic gennorm genpareto gibrat gompertz goodness_of_fit gumbel_l gumbel_r gzscore halfcauchy halfgennorm \
    halflogistic halfnorm hypsecant invgamma invgauss invweibull invwishart irwinhall jf_skew_t johnsonsb johnsonsu \
    kappa3 kappa4 kde ksone kstat kstatvar kstwo kstwobign landau laplace_asymmetric levy levy_l levy_stable lmoment \
    log loggamma loglaplace logrank logser loguniform lomax make_distribution matrix_normal matrix_t maxwell mielke \
    monte_carlo_test mood morestats moyal mstats mstats_basic mstats_extras multinomial multiscale_graphcorr \
    multivariate_hypergeom multivariate_normal multivariate_t mvn mvsdist nakagami ncf nchypergeom_fisher \
    nchypergeom_wallenius ncx2 nhypergeom normal_inverse_gamma norminvgauss obrientransform order_statistic \
    ortho_group page_trend_test pearson3 planck pmean poisson_binom poisson_means_test power powerlaw powerlognorm \
    powernorm ppcc_max ppcc_plot qmc quantile quantile_test randint random_correlation random_table rayleigh rdist \
    recipinvgauss reciprocal rel_breitwigner relfreq rice rv_histogram semicircular siegelslopes sigmaclip skellam \
    skewcauchy skewnorm sobol_indices somersd spearmanrho special_ortho_group tiecorrect tmax tmean tmin trapezoid \
    trim1 trimboth truncate truncexpon truncnorm truncpareto truncweibull_min tsem tstd tukeylambda tvar \
    uniform_direction unitary_group vonmises vonmises_fisher vonmises_line wald wasserstein_distance \
    wasserstein_distance_nd weibull_max weightedtau wishart wrapcauchy yeojohnson yeojohnson_llf yeojohnson_normmax \
    yeojohnson_normplot yulesimon zipf zipfian zmap";

pub(super) const OPTIMIZE: &str = "\
    BFGS Bounds BroydenFirst HessianUpdateStrategy InverseJacobian KrylovJacobian LinearConstraint NoConvergence \
    NonlinearConstraint RootResults SR1 anderson approx_fprime basinhopping bisect bracket brent brenth broyden1 \
    broyden2 brute check_grad cobyla diagbroyden differential_evolution direct dual_annealing excitingmixing \
    fixed_point fmin fmin_bfgs fmin_cg fmin_cobyla fmin_l_bfgs_b fmin_ncg fmin_powell fmin_slsqp fmin_tnc fminbound \
    golden isotonic_regression lbfgsb least_squares leastsq line_search linear_sum_assignment linearmixing \
    linesearch linprog_verbose_callback lsq_linear milp minpack minpack2 moduleTNC newton_krylov nnls nonlin \
    optimize quadratic_assignment ridder root root_scalar rosen rosen_der rosen_hess rosen_hess_prod shgo \
    show_options slsqp tnc toms748 zeros";

pub(super) const SPECIAL: &str = "\
    SpecialFunctionError SpecialFunctionWarning agm ai_zeros airy airye assoc_laguerre assoc_legendre_p \
    assoc_legendre_p_all bdtr bdtrc bdtri bdtrik bdtrin bei bei_zeros beip beip_zeros ber ber_zeros bernoulli berp \
    berp_zeros besselpoly betaincc betainccinv betaincinv bi_zeros binom boxcox1p btdtria btdtrib c_roots cbrt \
    cg_roots chdtr chdtrc chdtri chdtriv chebyc chebys chebyt chebyu chndtr chndtridf chndtrinc chndtrix cosdg cosm1 \
    cotdg dawsn diric ellip_harm ellip_harm_2 ellip_normal ellipe ellipeinc ellipj ellipk ellipkinc ellipkm1 elliprc \
    elliprd elliprf elliprg elliprj entr erf_zeros erfcx erfi errstate euler eval_chebyc eval_chebys eval_chebyt \
    eval_chebyu eval_gegenbauer eval_genlaguerre eval_hermite eval_hermitenorm eval_jacobi eval_laguerre \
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
    pseudo_huber radian rgamma riccati_jn riccati_yn roots_chebyc roots_chebys roots_chebyt roots_chebyu \
    roots_gegenbauer roots_genlaguerre roots_hermite roots_hermitenorm roots_jacobi roots_laguerre roots_legendre \
    roots_sh_chebyt roots_sh_chebyu roots_sh_jacobi roots_sh_legendre round s_roots seterr sh_chebyt sh_chebyu \
    sh_jacobi sh_legendre shichi sici sinc sindg smirnov smirnovi softplus spence sph_harm_y sph_harm_y_all \
    sph_legendre_p sph_legendre_p_all spherical_in spherical_jn spherical_kn spherical_yn stdtr stdtridf stdtrit \
    stirling2 struve t_roots tandg tklmbda ts_roots u_roots us_roots voigt_profile wofz wright_bessel wrightomega \
    xlog1py y0 y0_zeros y1 y1_zeros y1p_zeros yn yn_zeros ynp_zeros yv yve yvp zeta zetac";

pub(super) const SPATIAL: &str = "\
    ConvexHull Delaunay HalfspaceIntersection KDTree QhullError Rectangle SphericalVoronoi Voronoi cKDTree ckdtree \
    convex_hull_plot_2d delaunay_plot_2d distance_matrix geometric_slerp kdtree minkowski_distance \
    minkowski_distance_p procrustes qhull transform tsearch voronoi_plot_2d";

pub(super) const DISTANCE: &str = "\
    canberra dice directed_hausdorff is_valid_dm is_valid_y mahalanobis minkowski num_obs_dm num_obs_y \
    rogerstanimoto russellrao seuclidean sokalsneath yule";

pub(super) const HIERARCHY: &str = "\
    ClusterNode ClusterWarning DisjointSet average centroid complete cophenet correspond cut_tree dendrogram \
    fclusterdata from_mlab_linkage inconsistent is_isomorphic is_monotonic is_valid_im is_valid_linkage leaders \
    maxRstat maxdists maxinconsts median num_obs_linkage optimal_leaf_ordering set_link_color_palette single \
    to_mlab_linkage to_tree ward weighted";

pub(super) const INTEGRATE: &str = "\
    BDF DOP853 DenseOutput IntegrationWarning LSODA ODEintWarning OdeSolution OdeSolver RK23 RK45 Radau complex_ode \
    cubature cumulative_simpson dblquad dop fixed_quad lebedev_rule lsoda newton_cotes nquad nsum ode odeint odepack \
    qmc_quad quad_vec quadpack romb solve_bvp solve_ivp tanhsinh tplquad vode";

pub(super) const SIGNAL: &str = "\
    BadCoefficients CZT ShortTimeFFT StateSpace TransferFunction ZerosPolesGain ZoomFFT abcd_normalize argrelextrema \
    argrelmax argrelmin band_stop_obj bessel besselap bilinear bilinear_zpk bode buttap butter buttord cheb1ap \
    cheb1ord cheb2ap cheb2ord cheby1 cheby2 check_COLA check_NOLA chirp choose_conv_method closest_STFT_dual_window \
    coherence cont2discrete convolve convolve2d correlate correlate2d correlation_lags csd cspline1d cspline1d_eval \
    cspline2d czt czt_points dbode decimate deconvolve detrend dfreqresp dimpulse dlsim dlti dstep ellip ellipap \
    ellipord envelope fftconvolve filtfilt find_peaks_cwt findfreqs firls firwin firwin2 firwin_2d freqresp freqs \
    freqs_zpk freqz freqz_sos freqz_zpk gammatone gauss_spline gausspulse get_window group_delay hilbert hilbert2 \
    iircomb iirdesign iirfilter iirnotch iirpeak impulse invres invresz istft kaiser_atten kaiser_beta kaiserord \
    lfilter lfilter_zi lfiltic lombscargle lp2bp lp2bp_zpk lp2bs lp2bs_zpk lp2hp lp2hp_zpk lp2lp lp2lp_zpk lsim lti \
    max_len_seq medfilt medfilt2d minimum_phase normalize oaconvolve order_filter peak_prominences peak_widths \
    periodogram place_poles qspline1d qspline1d_eval qspline2d remez resample resample_poly residue residuez \
    savgol_coeffs sawtooth sepfir2d sos2tf sos2zpk sosfilt sosfilt_zi sosfiltfilt sosfreqz spectrogram spline_filter \
    square ss2tf ss2zpk step stft sweep_poly symiirorder1 symiirorder2 tf2sos tf2ss tf2zpk unique_roots unit_impulse \
    upfirdn vectorstrength welch whittaker_henderson wiener windows zoom_fft zpk2sos zpk2ss zpk2tf";

pub(super) const INTERPOLATE: &str = "\
    AAA Akima1DInterpolator BPoly BSpline BarycentricInterpolator BivariateSpline CloughTocher2DInterpolator \
    CubicHermiteSpline CubicSpline FloaterHormannInterpolator InterpolatedUnivariateSpline KroghInterpolator \
    LSQBivariateSpline LSQSphereBivariateSpline LSQUnivariateSpline LinearNDInterpolator NdBSpline NdPPoly \
    NearestNDInterpolator PPoly PchipInterpolator RBFInterpolator Rbf RectBivariateSpline RectSphereBivariateSpline \
    RegularGridInterpolator SmoothBivariateSpline SmoothSphereBivariateSpline UnivariateSpline \
    approximate_taylor_polynomial barycentric_interpolate bisplev bisplrep fitpack fitpack2 generate_knots griddata \
    insert interp2d interpn interpnd interpolate krogh_interpolate lagrange make_interp_spline make_lsq_spline \
    make_smoothing_spline make_splprep make_splrep ndgriddata pade pchip_interpolate polyint rbf spalde splantider \
    splder splev splint splprep splrep sproot";
