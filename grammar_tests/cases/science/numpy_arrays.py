import copy, operator
import numpy as np

a = np.arange(12).reshape(3, 4)
t = np.arange(24).reshape(2, 3, 4)
v = np.array([3.5, -1.0, np.nan, 2.25])
words = np.array(["pear", "fig", "apple"])


def stored(array, key, value):
    array = array.copy()
    array[key] = value
    return array


def through_view(select):
    array = a.copy()
    select(array)[...] = -1
    return array.tolist()


def updated(array, other):
    array = array.copy()
    alias = array
    array += other
    return alias


# Each line is an expression.
np.array([1, True]), np.array([1, 2.0]), np.array([1, "a"]), np.array([1.5, "a"]), np.array([1, None]), np.array([])
np.array([None, "2.5", True], dtype=float), np.array([1.9, -1.9], dtype=int), np.array([0, 2, ""], dtype=bool)
np.array([None], dtype=int)
np.array(["x"], dtype=float)
np.array([float("nan")], dtype=int)
np.array([[1, 2], [3]])
np.array([[1, 2], [3]], dtype=object), np.array([[], []]), np.array(range(3)), np.array((a[0], [1, 2, 3, 4.5]))
np.array({1: 2}).shape, np.array(x for x in [1]).ndim, np.array([{"a": 1}, {"a": 2}]), np.array([10**30])
np.array([np.int32(1), np.int32(2)]), np.array([np.float64(1), 2]), np.array(5), np.array("ab"), np.array([1], ndmin=3)
words.astype("U2"), a[0].astype(str), v.astype(str), np.array(["1", "2"]).astype(int), v.astype(bool), v.astype(object)
a.shape, a.ndim, a.size, a.dtype, a.T.shape, a.nbytes, len(a), str(a.dtype), words.dtype, words.dtype.kind
a.dtype == int, a.dtype == "int64", v.dtype == np.float64, v.dtype != np.float32, a.dtype in (float, bool)
np.issubdtype(a.dtype, np.integer), np.issubdtype(v.dtype, np.number), np.issubdtype(words.dtype, np.number)
a[1], a[-1, -1], a[:, 1], a[::-1, ::2], a[1:, None, 0], a[..., 1], a[5:], a[()][0], t[1, ..., 2]
a[[2, 0]], a[[0, 2], [1, 3]], a[:, [3, 0]], a[a % 5 == 0], a[a[:, 0] > 0], a[[]], a[np.ix_([0, 2], [1, 2])]
t[[0, 1], :, [1, 2]], t[:, [0, 1], [1, 2]], t[0, :, [1, 2]], t[:, a > 8], a[True].shape, a[np.int64(1), np.array(2)]
a[3]
a[0, 0, 0]
a[[0, 5]]
a[1.0]
a[np.array([1.0])]
a[np.array([True, False])]
a[[0, 1], [0, 1, 2]]
a["x"]
stored(a, 0, 7.9), stored(a, (slice(None), 1), [5, 6, 7]), stored(a, a > 5, 0), stored(a, ([0, 0], [1, 1]), [1, 2])
stored(words, 1, "pomegranate"), stored(v, np.isnan(v), 0), stored(v, 0, None), stored(v, slice(1, None), v[:-1])
stored(a, 0, [1, 2])
stored(a, (0, 0), [1, 2])
stored(a, (0, 0), np.nan)
through_view(lambda x: x[1]), through_view(lambda x: x.T[0]), through_view(lambda x: x.reshape(-1)[::5])
through_view(lambda x: x[[0]]), through_view(lambda x: x.flatten()), through_view(lambda x: x.T.ravel())
through_view(lambda x: x[:, :2].reshape(3, 2, 1)), through_view(lambda x: x[:, ::2].ravel()), through_view(lambda x: x[:, 0].ravel())
through_view(np.asarray), through_view(np.array), through_view(copy.copy), through_view(copy.deepcopy)
through_view(np.diagonal)
updated(a, 1), updated(v, [1, 2, 3, 4])
updated(a, 0.5)
operator.iadd([1, 1, 1, 1], a[0])
updated(a[0], a)
a + [1, 2, 3]
a[0] / 2, a[0] // 2, -a[0] % 3, a[0] ** 2, 2 ** a[0], a[0] / 0, a[0] // 0, divmod(a[1], 3), a[0] << 2, ~a[0], abs(v)
a[0] ** -1
v // 2, v % -2, v**0.5, 1 / v, v > 0, v != v, (v > 0) & (v < 3), (v > 0) + (v < 3), [1, 2, 3, 4] * v
(v > 0) - (v < 3)
-(v > 0)
v & 1
words == "fig", words != words[::-1], words < "g", words == 1, words + "s", "fig" in words, 5 in a, v == None
np.array([2**62]) * 4, np.array([2**31 - 1], dtype=np.int32) + 1, np.array([1], dtype=np.int32) + np.int64(1)
np.array([1, None]) + 1
np.array([1, 2.5], dtype=object) * 2, np.array([1, None]) == None, np.array([1, None]).tolist()
bool(a)
bool(np.array([])), 0
bool(np.array([0])), float(np.array(2)), int(np.array(2.5)), f"{np.array(2.5):.2f}", list(reversed(a[0])), list(a[:2, :1])
float(np.array([2]))
f"{a:.2f}"
hash(a)
a.item(5), a.item(1, 2), a[:1, :1].item(), list(a.flat)[:2], a.T.flat[1], len(a.flat)
a.reshape(5, -1)
a.reshape(2, -1, order="F"), a.ravel("F"), t.transpose(2, 0, 1).shape, t.swapaxes(0, 2).shape, np.squeeze(a[:1]), np.expand_dims(v, 1)
np.zeros(2), np.ones((1, 2), int), np.full(2, "ab"), np.full((1, 2), np.nan), np.zeros_like(words), np.full_like(a[0], 2.5), np.empty(2, object)
np.arange(0, 1, 0.1), np.arange(5, 0, -2), np.arange(3.0), np.arange(0), np.arange(1, 1.3, 0.1), np.arange(3, dtype=float)
np.linspace(0, 1, 7).tolist(), np.linspace(2, 3, 4, endpoint=False, retstep=True), np.linspace(0, 10, 4, dtype=int), np.logspace(-2, 2, 5), np.geomspace(1, 1000, 4)
np.eye(2, 3, 1), np.identity(2), np.diag([1, 2], -1), np.diag(a, 1), np.triu(a, 1), np.tril(a), np.triu_indices(3, 1), a.trace()
np.meshgrid([1, 2], [3, 4, 5]), np.meshgrid([1, 2], [3], indexing="ij"), np.fromiter((x * x for x in range(3)), float)
np.concatenate([a[0], v]), np.concatenate([a, a], axis=1).shape, np.vstack([v, v]), np.hstack([1, v]), np.stack([v, v], 1), np.c_[v, a[0]], np.r_[1, 2:5, v]
np.concatenate([a, v])
np.vstack([a, words])
np.append(a[0], 1.5), np.append([], words), np.insert(a[0], 1, 9), np.insert(a, 0, 1, axis=1), np.insert(a[0], [0, 4], [7, 8]), np.delete(a, [0, 2], 1)
np.split(v, 2), np.split(v, [1, 3, 9]), np.array_split(np.arange(7), 3), np.repeat([1, 2], [2, 3]), np.tile([1, 2], (2, 2)), np.roll(a, 1), np.flip(a, 1)
np.split(v, 3)
[np.pad([1, 2, 3], (4, 2), mode) for mode in ("constant", "edge", "reflect", "symmetric", "wrap")]
np.where(v > 0, v, 0), np.where(v > 0, "up", "down"), np.where(a > 9), np.argwhere(a > 9), np.flatnonzero(v), np.select([v > 3, v > 0], [1, 2], -1)
np.take(a, [0, 5]), np.take_along_axis(a, np.array([[1], [0], [3]]), 1), np.unravel_index(7, a.shape), np.clip(v, 0, 3), a.clip(max=2)
np.vectorize(lambda x, y: x if x > y else 0.5)([3, 1], 2), np.vectorize(str.upper)(words), np.apply_along_axis(sorted, 0, -a), list(np.ndenumerate(a[:1, :2]))
np.lib.stride_tricks.sliding_window_view(np.arange(5), 3).mean(axis=1)
