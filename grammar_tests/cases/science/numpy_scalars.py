import collections, datetime, decimal, fractions, json, math, numbers, random, statistics
import numpy as np

f, i, b, s = np.float64(2.675), np.int64(7), np.bool_(True), np.str_("fig")

# Each line is an expression.
f, i, b, s, str(f), str(i), str(b), str(s), np.float64(1e16), np.float64(1e-5), np.float64("nan"), np.int32(3), np.float64(3)
type(f), type(i).__name__, type(b), type(s), type(np.array([1]))
[isinstance(x, (float, int, str)) for x in (f, i, b, s)], [isinstance(x, np.number) for x in (f, i, b, s, 1)]
[isinstance(x, np.integer | np.floating | np.bool_ | np.ndarray) for x in (f, i, b, s, np.zeros(1), 1.0)]
[isinstance(x, np.generic) for x in (f, i, b, s)], isinstance(f, (np.float32, np.float64)), isinstance(i, numbers.Integral), isinstance(f, numbers.Real)
f + 1, 1 - f, i * 2, i / 2, i // 2, -i % 3, i**2, 2**i, i**0.5, f * i, b + 1, b + b, b * f, True + i, divmod(i, 2), -f, abs(-i), ~b, b & False
f / 0, i / 0, i // 0, np.float64(0) / 0, np.float64(-8) ** (1 / 3), np.int64(2**63 - 1) + 1, f * 10**30
i ** -1
f > 2, i == 7.0, 7 != i, b == 1, f == "a", f == None, s == "fig", (f > 2) is True, (f > 2) is np.True_, i in [7], f == [2.675, 1]
f < None
f + None
"#" * i, [0] * np.int64(2), np.int64(2) * "ab", [1, 2] + f, list(range(np.int64(2))), "abc"[np.int64(1)], [1, 2, 3][: np.int64(2)]
"#" * f
range(f)
round(f, 2), round(2.675, 2), round(f), round(i, -1), round(i), np.round(f, 1), f.round(), np.round(1234.5, -2), np.round(15, -1)
int(f), float(i), bool(np.float64(0)), int(b), float(b), f.item(), i.item(), b.item(), s.item(), f.tolist(), f.astype(int), f.is_integer()
f"{f:.1f} {i:,} {i:03d} {i:.1f} {b} {b:>5} {s:<5}| {f!r} {f:.0%}", "%d %d %.2f %s %r %x" % (f, i, i, f, i, i), "{} {}".format(f, b)
hash(f) == hash(2.675), {7: "a"}[i], {i: 1}[7], {s: 1}["fig"], {True: 1}[b], {i, 7, 7.0}, collections.Counter(np.array([1, 1, 2]))
json.dumps([f, s, np.float64("nan")]), json.dumps({f: 1, s: 2})
json.dumps(i)
json.dumps(b)
json.dumps(np.array([1]))
json.dumps({i: 1})
json.dumps({"a": i, "b": np.array([1.5])}, default=lambda x: x.tolist())
math.sqrt(i), math.floor(f), math.ceil(i), math.isnan(f), math.log(i), math.comb(i, 2), math.factorial(i), math.fsum([f, i]), math.gcd(i, 14), math.isclose(f, f)
sum([f, f]), sum([i, i]), sum([b, b]), sum(np.array([0.1] * 10)), max(f, i), min([i, 3]), sorted([f, i, 1]), any(np.array([0, 1]))
statistics.median([f, f]), float(statistics.mean(np.array([1.5, 2.5]))), statistics.fmean(np.array([1, 2])), float(statistics.stdev(np.array([1.0, 2.0])))
statistics.mean(np.array([1.5, 2.5]))
statistics.mean(np.array([1, 2]))
decimal.Decimal(np.float64(0.5)), fractions.Fraction(np.float64(0.5)), i + decimal.Decimal(1), datetime.timedelta(days=f), f * datetime.timedelta(1)
datetime.timedelta(1) * i, datetime.date(2024, i, 1), chr(np.int64(65)), bin(i), "ab".center(i), random.Random(1).randrange(i)
f.shape, f.ndim, f.dtype, i.size, f.sum(), f.mean(), b.all(), i.max(), s.upper(), s + "s", len(s), s[0], f.real, np.isscalar(f), np.ndim(f)
f[0]
len(f)
list(i)
np.sqrt(4), np.abs(-3), np.maximum(1, 2.5), np.isnan(np.nan), np.floor(3), np.sign(-2.5), np.log(0), np.exp(1000), np.power(2, 3), np.sum(5), np.mean(3)
np.isnan(None)
np.sqrt(None)
np.finfo(float).eps, np.iinfo(np.int64).max, np.iinfo(np.int32).min, np.pi, np.e, np.inf, np.nan, np.newaxis
