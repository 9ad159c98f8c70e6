import warnings
import numpy as np

x = np.array([4.0, 1.5, 9.25, 1.5, -3.0, 7.0, 0.1])
gaps = np.array([[1.0, np.nan, 3.0], [np.nan, np.nan, 6.5]])
m = np.array([[3, 1, 4], [1, 5, 9], [2, 6, 5], [3, 5, 8]])
noisy = 1 / np.arange(1, 1201).reshape(400, 3)
methods = "linear lower higher nearest midpoint inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen weibull median_unbiased normal_unbiased"


def strictly(compute):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return compute()


def raising(compute):
    with np.errstate(all="raise"):
        return compute()


def added_at(indices):
    totals = np.zeros(3)
    np.add.at(totals, indices, 1.5)
    return totals


# Each line is an expression.
noisy.sum(), noisy.T.sum(), noisy.sum(0).tolist(), noisy.T.sum(1).tolist(), noisy[:, 1].sum(), noisy.mean(0).tolist(), noisy.std(), (noisy.T * 3).var(1).tolist()
m.sum(axis=1, keepdims=True), m.mean(0), m.std(ddof=1), m.var((0, 1)), m.prod(0), m.min(1), m.argmax(0), m.argmin(), np.ptp(m, 0), (m > 4).sum(), (m > 4).mean()
m.cumsum(), m.cumsum(0), x.cumprod(), np.maximum.accumulate(x), np.add.reduce(m), np.logical_or.reduce([x > 5, x < 0]), np.subtract.outer(m[0], m[1]), added_at([0, 0, 2])
(m > 1).all(1), (m > 8).any(0), np.count_nonzero(m > 4, axis=1), np.all([]), np.sum([]), np.mean([]), np.median([]), np.std([1], ddof=1), np.max([], initial=0)
m.sum(2)
np.max([])
np.argmin([])
np.mean([1, None])
np.sum(value for value in x)
np.mean({"a": 1}.values())
gaps.sum(), gaps.max(), gaps.argmax(), np.median(gaps), np.percentile(gaps, 50), np.sort(gaps, None), np.maximum(gaps, 2), np.fmax(gaps, 2), np.nan_to_num(gaps, nan=-1)
np.nansum(gaps, 0), np.nanmean(gaps, 0), np.nanstd(gaps, 1, ddof=1), np.nanmin(gaps, 0), np.nanargmax(gaps), np.nanmedian(gaps, 1), np.nanpercentile(gaps, [10, 90], 0), np.nancumsum(gaps)
np.nanargmax(gaps, 0)
np.median(m, 0), np.percentile(m, [25, 75], axis=1), np.quantile(x, 0.3), np.percentile(m, 50, keepdims=True), np.percentile(m, 40, method="nearest")
[np.quantile(x, [0, 0.1, 0.5, 4 / 7, 0.95, 1], method=method).round(12).tolist() for method in methods.split()]
np.percentile(x, 101)
np.average(x, weights=range(7)), np.average(m, 1, [1, 2, 3]), np.average(x, returned=True)
np.average(x, weights=[0] * 7)
np.cov(m.T), np.cov(x), np.cov(x, x[::-1], bias=True), np.corrcoef(m, rowvar=False), np.corrcoef(x, [1] * 7)
np.sort(x), np.argsort(x, kind="stable"), np.sort(m, 0), np.argsort(["b", "a"]), np.lexsort((m[:, 1], m[:, 0])), np.searchsorted([1, 2, 2, 3], [2, 5], side="right")
np.digitize(x, [0, 1.5, 7]), np.digitize(x, [7, 1.5, 0], right=True), np.digitize(2, [1, 3])
np.unique(x, return_index=True, return_inverse=True, return_counts=True), np.unique(gaps), np.unique(m % 2, axis=0, return_counts=True), np.unique([])
np.unique(["a", None])
np.isin(m, [1, 5]), np.isin(["a", "b"], ["b"], invert=True), np.isin([1], {1}), np.intersect1d(m[0], m[1]), np.setdiff1d(m, [1, 5]), np.union1d([1], [0.5]), np.setxor1d(m[0], m[3])
np.bincount(m[:, 0]), np.bincount([0, 2, 2], [0.5, 1, 2], minlength=4), np.histogram(x, 3), np.histogram(m, [1, 5, 9]), np.histogram(x, 2, (0, 8), True), np.histogram([2, 2], 2)
[len(np.histogram(noisy, rule)[0]) for rule in ("auto", "fd", "sturges", "sqrt", "rice", "scott", "doane")], np.histogram2d(x, x * x, (2, 3))
np.bincount([-1])
np.histogram(gaps)
np.diff(x), np.diff(m, 2, axis=0), np.diff(x > 2), np.diff([1, 4], prepend=0), np.gradient(x), np.gradient(x[:4], [0, 1, 3, 7]), np.trapezoid(x), np.trapezoid(m, [0, 1, 3])
np.interp([-1, 0.5, 2, 9], [0, 1, 2], [5, 7, 4]), np.interp(9, [0, 1], [5, 7], right=0), np.convolve(x, np.ones(3) / 3, "valid"), np.convolve([1, 2], [1, 2, 3, 4], "same"), np.correlate([1, 2], [1, 2, 3, 4], "same")
np.isclose(x, 1.5), np.allclose(x, x + 1e-9), np.array_equal(m, m), np.array_equal(gaps, gaps), np.logaddexp(1000, 1000), np.sign(x), np.log1p(x), np.sin(np.radians([30, 90]))
np.divide(x, x - 1.5, out=np.zeros_like(x), where=x != 1.5), np.round(x * 1.005, 2), np.ceil(x), np.logical_and(x, 0)
strictly(lambda: x / 0)
strictly(lambda: np.log(x))
strictly(lambda: np.mean([]))
strictly(lambda: np.float64(1) / 0)
raising(lambda: np.exp(x * 1000))
m @ m[0], m.T @ m, m[0].dot(m[1]), np.outer(m[0], [1, 0.5]), np.cross(m[0], m[1]), np.stack([m, m]) @ np.stack([m.T, -m.T])
m @ m
m.dot(m)
np.linalg.inv(m[:3]), np.linalg.solve(m[:3], [1, 2, 3]), np.linalg.det(m[:3]).round(9), np.linalg.matrix_power(m[:3], 3), np.linalg.matrix_rank(np.outer(x, x)), np.linalg.pinv(m), np.linalg.cholesky(m.T @ m)
np.linalg.inv([[1, 2], [2, 4]])
np.linalg.inv(m)
np.linalg.lstsq(m, [1, 2, 3, 5], rcond=None), np.linalg.lstsq([[1, 2], [2, 4], [3, 6]], [1, 2, 4])[:3], np.linalg.lstsq(m.T, [1, 2, 3])[:3]
np.linalg.eigh(m.T @ m), np.linalg.eigh([[1, 0.5], [0.5, 1]]), np.linalg.eigh(np.cov(x[np.arange(35).reshape(5, 7) ** 2 % 11 % 7])).eigenvectors
np.linalg.lstsq(np.array([[6, 177, -2, 5, 6, -3], [50, -1, 145, 6, 5, 185]]).T @ m[:2], x[:6])[0], np.linalg.pinv(np.outer(m[0], x[:4])), np.linalg.svd(m, compute_uv=False), [abs(part) for part in np.linalg.svd(m)]
np.linalg.norm(m), np.linalg.norm(m, axis=1), [np.linalg.norm(x, order).round(12) for order in (0, 1, 3, np.inf)], [np.linalg.norm(m, order).round(9) for order in (1, 2, np.inf, "fro")]
np.polyfit(range(7), x, 2), np.polyfit(range(7), x, 1, w=range(7), cov=True), np.polyfit(range(4), m, 1), np.polyfit(range(7), x, 1, full=True), np.polyval([1, 2, 3], [0, 2])
np.poly1d([1, 2, 3])(2), np.poly1d([1, 2, 3]).deriv(), np.poly1d([1, 2]) * np.poly1d([1, -2]) + 1, np.poly1d([1, 2, 3])[2], np.poly1d([3, 2]).integ(), np.array(np.poly1d([1, 2]))
np.polyfit([1, 2], [1], 1)
