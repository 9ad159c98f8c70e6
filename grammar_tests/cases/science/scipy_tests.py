from scipy import stats
from scipy.stats import contingency
import numpy as np

nan, inf = float("nan"), float("inf")


def near(x, digits=9):
    """Floats as text with so many digits, since the last ones depend on the order of the arithmetic."""
    if isinstance(x, np.ndarray):
        x = x.tolist()
    if isinstance(x, (tuple, list)):
        return [near(item, digits) for item in x]
    return f"{x:.{digits}g}" if isinstance(x, float) else x


draw = np.random.RandomState(7)
x, y, z = draw.normal(0, 1, 60), draw.normal(0.6, 2, 60), draw.lognormal(0, 1, 60)
a, b = draw.randint(0, 6, 40), draw.randint(1, 8, 40)
gappy = np.where(np.arange(60) % 9 == 4, nan, x)
pairs = {
    "plain": (x, y), "small": (x[:7], y[:7]), "tiny": (x[:3], z[:3]), "tied": (a, b), "small and tied": (a[:11], b[:11]),
    "missing": (gappy, y), "constant": (np.full(9, 2.5), y[:9]), "far apart": (x, x * 1.3 + z / 9 + 11),
}
for name, (u, v) in pairs.items():
    for test in "ttest_ind ttest_rel mannwhitneyu ranksums wilcoxon pearsonr spearmanr kendalltau ks_2samp".split():
        sides = [getattr(stats, test)(u, v, alternative=side) for side in ("two-sided", "less")]
        print(name, test, near(sides[0].statistic), near([side.pvalue for side in sides], 8))
    for test in "f_oneway kruskal levene bartlett".split():
        print(name, test, near(tuple(getattr(stats, test)(u, v, z)), 8))
    for summary in "sem skew kurtosis variation iqr median_abs_deviation mode".split():
        print(name, summary, near(getattr(stats, summary)(u, nan_policy="omit")))

# Each line is an expression.
near(stats.ttest_ind(x, y, equal_var=False).confidence_interval(0.9)), near(stats.ttest_ind(x, y, equal_var=False).df)
near(stats.ttest_ind(gappy, y, nan_policy="omit")), near(stats.ttest_rel(gappy, y, nan_policy="omit"))
stats.ttest_ind(gappy, y, nan_policy="raise")
near(stats.ttest_1samp(np.column_stack([x, y]), [0, 1])), stats.ttest_1samp(x, 0).df
near(stats.ttest_ind_from_stats(10, 2, 30, 11, 3, 40, equal_var=False))
near([stats.wilcoxon(a, b, zero_method=zeros, correction=True) for zeros in ("pratt", "zsplit")])
near(stats.mannwhitneyu(x[:20], y[:25], method="exact")), near(stats.brunnermunzel(a, b, alternative="less"))
near(stats.friedmanchisquare(x, y, z)), near(stats.median_test(a, b, ties="above")), near(stats.fligner(x, y, z))
near(stats.f_oneway(x, y, z, equal_var=False)), near(stats.tukey_hsd(x, y, z).pvalue, 6)
str(stats.tukey_hsd(x, y, z))
near([stats.shapiro(z[:n]) for n in (3, 5, 11, 60)], 6), near(stats.normaltest(z)), near(stats.jarque_bera(z))
near(stats.anderson(z)), near(stats.anderson(x, method="interpolate"))
near(stats.kstest(x, "norm")), near(stats.kstest(z, "gamma", args=[2, 0, 0.7])), near(stats.kstest(z, stats.expon(0, 2).cdf, alternative="less"))
stats.ks_2samp(a, b).statistic_location, stats.ks_2samp(a, b / 2).statistic_location
near(stats.linregress(x, y)), near(stats.linregress(x, y).intercept_stderr), near(stats.theilslopes(y, x)), near(stats.pointbiserialr(a > 2, b))
near(stats.spearmanr(np.column_stack([x, y, z])).statistic), stats.spearmanr(gappy, y)
near(stats.pearsonr(x, y).confidence_interval()), near(stats.pearsonr(gappy, y).confidence_interval())
[near(stats.fisher_exact(table)) for table in ([[8, 2], [1, 5]], [[900, 40], [300, 700]], [[1, 9], [11, 3]])]
stats.fisher_exact([[1, 3], [0, 3]]), stats.fisher_exact([[0, 0], [1, 5]]), stats.fisher_exact([[1, 2], [0, 3]], alternative="greater")
near(stats.chi2_contingency([[10, 20], [30, 25]])), near(stats.chi2_contingency([[10, 20, 4], [30, 25, 9]], lambda_="log-likelihood"))
stats.chi2_contingency([[3, 2, 1]])
near(stats.chisquare([10, 25, 25], [20, 20, 20])), near(stats.chisquare([7, 0], ddof=1))
stats.binomtest(2, 4), near(stats.binomtest(70, 200, 0.2).pvalue), near([stats.binomtest(7, 20).proportion_ci(method=m) for m in ("exact", "wilson", "wilsoncc")])
near(contingency.odds_ratio([[8, 2], [1, 5]]).statistic), near(contingency.odds_ratio([[8, 2], [1, 5]]).confidence_interval(), 8)
contingency.odds_ratio([[2, 3], [2, 0]]), contingency.odds_ratio([[1, 2], [2, 8]], kind="sample")
near(contingency.relative_risk(5, 20, 3, 30).confidence_interval()), near(contingency.association([[10, 20, 4], [30, 25, 9]]))
near(stats.false_discovery_control([0.01, 0.04, 0.03, 0.5])), near(stats.false_discovery_control([0.01, 0.04, 0.03, 0.5], method="by"))
near([stats.combine_pvalues([0.01, 0.2, 0.3], method) for method in ("fisher", "stouffer")])
near(stats.describe(a)), stats.describe(a > 2).minmax, near(stats.zscore(gappy, ddof=1, nan_policy="omit")[:6])
near((stats.gmean(z), stats.hmean(z), stats.gstd(z), stats.trim_mean(z, 0.1), stats.entropy(b, base=2), stats.entropy(b, b[::-1])))
[stats.rankdata([3, 1, 3, 2], method) for method in ("average", "min", "max", "dense", "ordinal")]
near([stats.percentileofscore(a, 3, kind) for kind in ("rank", "weak", "strict", "mean")]), near(stats.scoreatpercentile(z, [5, 50]))
near(stats.gaussian_kde(z)([0, 1, 4])), near(stats.boxcox(z)[1], 5), near(stats.probplot(z)[1])
near(stats.bootstrap((z,), np.mean, n_resamples=50, random_state=1).confidence_interval)
near(stats.permutation_test((x, y), lambda u, v: u.mean() - v.mean(), n_resamples=50, rng=1).null_distribution[:3])
near(stats.permutation_test((x[:4], y[:4]), lambda u, v: u.mean() - v.mean()).pvalue)
near(stats.f_oneway([1, 1], [2, 2])), near(stats.mannwhitneyu([1, 1], [1, 1])), near(stats.kstest([50, 60], "uniform"))
stats.chisquare([])
