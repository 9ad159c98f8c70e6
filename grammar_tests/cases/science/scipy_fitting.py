from scipy import integrate, interpolate, optimize, signal, special
from scipy.cluster import hierarchy
from scipy.spatial import distance
import numpy as np

nan, inf = float("nan"), float("inf")


def near(x, digits=9):
    """Floats as text with so many digits, since the last ones depend on the order of the arithmetic."""
    if isinstance(x, np.ndarray):
        x = x.tolist()
    if isinstance(x, (tuple, list)):
        return [near(item, digits) for item in x]
    return f"{x:.{digits}g}" if isinstance(x, float) else x


draw = np.random.RandomState(5)
dose = np.repeat([0, 5, 10, 25, 50, 100], 6)
response = 20 + 40 * dose / (15 + dose) + draw.normal(0, 3, 36)
design = np.column_stack([np.ones(36), dose, draw.normal(50, 10, 36)])
outcome = draw.rand(36) < special.expit(dose / 30 - 1)
points, grid = draw.normal(0, 1, (7, 3)), draw.randint(0, 3, (9, 2))
series = [1, 3, 2, 5, 5, 1, 7, 2, 2, 4, 0]


def emax(d, base, top, half):
    return base + top * d / (half + d)


def loss(w):
    return np.sum(np.logaddexp(0, design @ w) - outcome * (design @ w))


def slopes(w):
    return design.T @ (special.expit(design @ w) - outcome)


def shown(found):
    return near(found.x, 4), near(found.fun, 7), found.success, found.nit


# Each line is an expression.
near(optimize.curve_fit(emax, dose, response), 3)
near(optimize.curve_fit(emax, dose, response, p0=[20, 5, 10], bounds=(0, [100, 30, 500]))[0], 4)
near(optimize.curve_fit(emax, dose, response, sigma=np.sqrt(response), absolute_sigma=True), 3)
optimize.curve_fit(emax, dose, response, maxfev=3)
optimize.curve_fit(emax, dose, response * nan)
shown(optimize.minimize(loss, np.zeros(3), jac=slopes)), near(optimize.minimize(loss, np.zeros(3), jac=slopes).hess_inv, 4)
shown(optimize.minimize(loss, np.zeros(3), method="Nelder-Mead"))
shown(optimize.minimize(loss, np.zeros(3), jac=slopes, bounds=[(None, None), (0, 0.01), (-1, 1)]))
near(np.diag(optimize.minimize(loss, np.zeros(3), jac=slopes, method="L-BFGS-B").hess_inv.todense()), 3)
near((optimize.brentq(lambda x: x**3 - 2, 0, 2), optimize.newton(lambda x: x**3 - 2, 1), optimize.fsolve(lambda x: x**3 - 2, 1)))
optimize.brentq(lambda x: x * x + 1, 0, 2)
near((optimize.minimize_scalar(lambda x: x * x + np.exp(x)).x, optimize.minimize_scalar(np.cos, bounds=(0, 5)).x), 6)
near([integrate.quad(f, a, b)[0] for f, a, b in ((np.sin, 0, 2), (np.exp, -inf, 1), (lambda x: x**-0.5, 0, 1), (abs, 2, -1))])
near((integrate.simpson(series), integrate.simpson([1, 4, 9, 16], x=[1, 2, 3, 4.5]), integrate.cumulative_trapezoid([1, 2, 4], [0, 1, 5], initial=0)))
[near(interpolate.interp1d([1, 3, 2, 5.5, 7], [4, 5, 7, 1, 2], kind, fill_value="extrapolate")([0, 1.5, 2, 4, 8])) for kind in "linear nearest previous next cubic".split()]
interpolate.interp1d([1, 2], [4, 5])(1.5), interpolate.interp1d([1, 2], [4, 5], bounds_error=False, fill_value=(0, 9))([0, 2, 3])
signal.find_peaks(series, height=2, threshold=0, prominence=1, width=0.1)
signal.find_peaks(series, distance=3), near(signal.savgol_filter(series, 5, 2)), near(signal.savgol_filter(series, 7, 3, deriv=1))
[near(distance.pdist(points[:3], metric)) for metric in "euclidean cityblock chebyshev cosine correlation braycurtis".split()]
distance.squareform([1, 2, 3]), distance.squareform([[0, 2], [2, 0]]), distance.cdist(grid[:2], grid[2:5], "hamming"), near(distance.jensenshannon([1, 2, 0], [2, 1, 1], 2))
[near(hierarchy.linkage(points, method)) for method in ("single", "complete", "average", "weighted", "ward")]
[hierarchy.leaves_list(hierarchy.linkage(grid, method)) for method in ("single", "average", "ward")]
hierarchy.fcluster(hierarchy.linkage(points, "ward"), 3, "maxclust"), hierarchy.fcluster(hierarchy.linkage(grid), 0.5, "distance")
near([optimize.linprog([-3, -5, 1], [[1, 2, 0], [3, 2, -1]], [14, 18], [[1, 1, 1]], [9], bounds=[(0, None), (1, 6), (None, None)])[key] for key in ("x", "fun", "status")])
optimize.linprog([1], [[1]], [-1]).status, optimize.linprog([-1, 1], [[-1, 1]], [3]).status, optimize.linprog([1], [[1]], [-1]).x
