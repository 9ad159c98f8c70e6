from statistics import *
xs = [2.5, 3.25, 5.5, 11.25, 11.75, 0.1]
ns = [1, 2, 2, 4, 7, 7]
# Each line is an expression.
mean(xs), mean(ns), mean([2, 4]), mean([1e308, 1e308]), mean(x for x in [True, False]), mean([1, float("inf")]), fmean(ns), fmean(xs, ns)
geometric_mean(xs), geometric_mean([0, 1]), harmonic_mean(xs), harmonic_mean([40, 60], weights=[5, 30]), harmonic_mean([1, 0]), harmonic_mean([3])
median(xs), median([3, 1, 2]), median_low(ns), median_high(ns), median_grouped(ns, 2), mode(ns), multimode(ns), multimode("")
quantiles(xs), quantiles(ns, n=10, method="inclusive"), quantiles([5])
variance(xs), variance([1, 3]), pvariance(ns), stdev(xs), pstdev(ns), variance(xs, 5), stdev([5, 5]), stdev([10**30, 1])
covariance(xs, ns), correlation(xs, ns), correlation(xs, ns, method="ranked"), linear_regression(xs, ns), linear_regression(xs, ns, proportional=True).slope
mean([])
mean([1, None])
median([])
mode([])
stdev([1])
pvariance([])
stdev([1, float("nan")])
harmonic_mean([1, -1])
geometric_mean([-1])
correlation([1, 1], [1, 2])
correlation([1], [1, 2])
linear_regression([1, 1], [1, 2])
quantiles(xs, method="other")
NormalDist.from_samples(xs), 2 * NormalDist(1, 2) - NormalDist(0, 1) / 2, NormalDist(5, 2).zscore(9), NormalDist().quantiles(), NormalDist().inv_cdf(1e-20)
NormalDist().pdf(1), round(NormalDist(1, 2).cdf(0), 14), round(NormalDist().overlap(NormalDist(1, 2)), 14)
NormalDist(0, -1)
[round(kde(xs, 2, kernel, cumulative=total)(4), 13) for kernel in "normal logistic sigmoid uniform triangular parabolic quartic triweight cosine".split() for total in (False, True)]
# Floats far apart, sums that carry, and roots at the ends of the range.
variance([2.0**power for power in range(-500, 500, 7)]), stdev([2**63 - 1, -(2**63)] * 4), mean([0.0, -0.0]), mean([2.0**70, 2**70, 1])
stdev([5e-324, 0.0, 2e-323]), stdev([1e-300, 3e-300]), stdev([1e308, -1e308]), pstdev([1e280, 3e280]), stdev([0.0, 0.0])
[median_grouped(data) for data in ([float("nan"), 1, 3], [1, 3, float("nan")], [1, float("nan"), 3])]
