from scipy import special, stats
import numpy as np

nan, inf = float("nan"), float("inf")


def near(x, digits=9):
    """Floats as text with so many digits, since the last ones depend on the order of the arithmetic."""
    if isinstance(x, np.ndarray):
        x = x.tolist()
    if isinstance(x, (tuple, list)):
        return [near(item, digits) for item in x]
    return f"{x:.{digits}g}" if isinstance(x, float) else x


continuous = {
    "norm": (), "t": (7,), "chi2": (55,), "f": (3, 17), "beta": (2.5, 9), "gamma": (0.2,), "expon": (), "uniform": (),
    "lognorm": (0.3,), "weibull_min": (0.7,), "pareto": (6,), "logistic": (), "triang": (0.3,),
}
for name, shapes in continuous.items():
    law, points = getattr(stats, name)(*shapes, loc=-1, scale=2), [-30, -0.9, 0.37, 9, 60]
    print(name, near([law.pdf(points), law.cdf(points), law.sf(points)]))
    print(name, near([law.ppf([0, 1e-7, 0.025, 0.8, 1]), law.isf([1e-4, 0.3]), law.stats(moments="mvsk"), law.rvs(2, random_state=4)]))
for name, shapes in {"poisson": (12,), "binom": (200, 0.03), "nbinom": (2.5, 0.4), "geom": (0.2,), "hypergeom": (2000, 300, 90)}.items():
    law, counts = getattr(stats, name)(*shapes), [-1, 0, 5, 12, 80]
    print(name, near([law.pmf(counts), law.cdf(counts), law.sf(counts), law.ppf([0, 0.025, 0.999]), law.interval(0.9), law.mean(), law.std()]))
sample = np.random.RandomState(3).lognormal(1, 0.5, 50)

# Each line is an expression.
near((stats.norm.sf(35), stats.t.sf(60, 300), stats.chi2.sf(900, 4), stats.f.sf(400, 2, 140), stats.norm.isf(1e-200), stats.t.ppf(1e-40, 9)))
near((stats.norm.logsf(60), stats.logistic.logcdf([-900, 700]), stats.logistic.logsf(900), stats.hypergeom.sf(3, 20, 7, 8)))
near((stats.studentized_range.sf(3.5, 3, 20), stats.nct.cdf(2, 60, 2.8)), 7)
stats.t.ppf(0.975, 0), stats.norm.cdf(1, scale=-1), stats.poisson.pmf(1.5, 2), stats.norm.ppf(1.5)
near(stats.t.interval(0.95, 9, loc=3, scale=0.5)), stats.poisson.rvs(3, size=4, random_state=2)
near((stats.norm.fit(sample), stats.expon.fit(sample), stats.lognorm.fit(sample, floc=0), stats.gamma.fit(sample, floc=0)))
near(stats.weibull_min.fit(sample, floc=0), 3)
near([getattr(special, name)([1e-9, 0.3, 0.999]) for name in "expit logit erf erfc erfinv erfcinv ndtri gammaln psi".split()])
near((special.comb(52, 5), special.comb(70, 35, exact=True), special.factorial(25, exact=True), special.beta([2, -0.5], 3), special.gammainc([0, 3], 2)))
near((special.logsumexp([1000, 1001]), special.softmax([1, 2, 3])))
