# The arguments for extremes.rs, in groups of one kind. The first three groups are drawn on most.
import calendar, collections, collections.abc, contextlib, copy, csv, dataclasses, difflib, enum, functools, io, itertools, json, pprint, random, re
import statistics, string, sys, textwrap, typing, warnings
from datetime import date, datetime, time, timedelta, timezone
from decimal import Context, Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo
from dateutil.relativedelta import relativedelta

nan, inf = float("nan"), float("inf")
try:
    import numpy as np
    import pandas as pd
    from scipy import interpolate, optimize, stats
except ImportError:
    ARRAYS = ()
else:
    knot = np.empty(2, object)
    knot[0] = knot
    table = pd.DataFrame({"a": [1, 1, 2**63 - 1], "b": [0.5, nan, -inf], "é": ["a", None, "b"]})
    days = pd.Series(pd.to_datetime(["2024-02-29", None, "0001-01-01"]))
    dated = table[["a", "b"]].set_axis(pd.date_range("2025-03-08", periods=3, tz="America/New_York"))
    deep, coded = table.set_index(["a", "é"]), table["é"].astype("category")
    ARRAYS = (
        (
            table, table.set_index("a"), table[:0], table[[]], table[["a", "a"]], table[["a", "b"]], deep, deep.T, pd.DataFrame(rows),
            table.groupby("a"), table.groupby(["é", coded], observed=False, as_index=False)[["b"]], table[:0].groupby("a"), table.loc, table.iloc, deep.loc,
        ),
        (
            table.a, table.b, table["é"], table.a > 1, table.a[:0], deep.b, coded, table.a.astype("Int64").shift(), pd.Series([[1], None, (1, 2)], index=["a"] * 3),
            table.groupby("a").b, table.index, table.columns, deep.index, coded.values, coded.cat, table["é"].unique(), table.b.loc, pd.NA, pd.Interval(0, inf), pd.cut([1, 5], 2).categories,
            "a", "b", ["a", "b"], {"a": "sum"}, "sum", "index", "outer",
        ),
        (
            days, days.dt, dated, dated.index, dated.to_period("W").index, days.dt.to_period("Q").dt, (days - days[0]).dt, pd.to_timedelta([1, None]), pd.NaT,
            pd.Timestamp.min, pd.Timestamp("9999-12-31 23:00", tz="Asia/Tokyo"), pd.Timedelta(2**63 - 1), pd.Period("0001-01-01", "Y-JUN"), np.timedelta64(1, "D"),
            pd.offsets.BMonthEnd(2**62), pd.DateOffset(months=-1, day=31), pd.offsets.Nano(0), dated.resample("D"), dated.groupby("a").resample("ME"),
            dated.rolling("2D"), table.b.rolling(2), table.groupby("a").b.expanding(), table.b.ewm(1), table["é"].str, table.columns.str,
            "D", "-3BQS", "UTC", "coerce", "a > @b or `é`", "1 days -2h",
        ),
        (
            np.array([2.5, -1, rows[0]["a"]]), np.array([nan, inf, -1e308]), np.array([0, 2, 1]), np.array([2**63 - 1, -(2**63)]), np.array([True, False, True]),
            np.eye(3)[::-1], np.arange(6).reshape(2, 3).T, np.full((2, 2), 1e308), np.ones((2, 1, 3)), np.zeros(0), np.zeros((0, 3), int), np.zeros((2**40, 0)),
            np.broadcast_to(1, (2**25, 2**25)), np.ones((1,) * 64), np.array(2), np.array(["é", "", "ab"]), np.array([None, 1, "a"]), knot,
        ),
        (
            np.float64(0.5), np.float64(nan), np.int64(-(2**63)), np.int32(2), np.True_, np.str_("é"), np.dtype("U2"), np.float64, object, np.add, np.maximum, np.sqrt,
            np.poly1d([1, nan]), np.random.RandomState(1), np.random.default_rng(1), np.errstate(all="raise"), np.eye(2).T.flat, np.r_, (0, 1), (-1, None, ...), "same",
        ),
        (
            stats.norm, stats.t, stats.gamma, stats.studentized_range, stats.nct(1e-3, 1e9), stats.beta(1e308, 5e-324), stats.poisson, stats.hypergeom, stats.binom(2**62, 0.5),
            stats.ttest_1samp([1, 2], 0), stats.pearsonr([1, 2, 4], [3, 1, 1]), stats.binomtest(1, 2), stats.contingency.odds_ratio([[1, 2], [3, 4]]),
            stats.contingency.relative_risk(0, 1, 1, 1), stats.tukey_hsd([0, 1], [0, 1]), stats.gaussian_kde([1, 2]), interpolate.interp1d([1, 2], [3, inf]),
            optimize.minimize(np.sum, [0], bounds=[(0, 1)]).hess_inv, np.array([[0, 1, 0.5, 2]]), np.arange(9.0) ** 2, np.sum, "omit", "exact", "maxclust", "ward",
        ),
    )
try:
    import matplotlib.pyplot as plt
    import pandas as pd
except ImportError:
    CHARTS = ()
else:
    figure, axes = plt.subplots()
    bars, image = axes.bar(["a", "é"], [1, nan], label="a"), axes.imshow([[1, inf]])
    CHARTS = (
        (
            figure, axes, axes.twinx(), axes.xaxis, axes.spines, bars, bars[0], image, axes.title, axes.legend(), figure.colorbar(image),
            axes.plot([1e308, 0])[0], axes.scatter([1], [2], c=[3]), axes.pie([1])[0][0], axes.transAxes, plt.GridSpec(2, 2), plt.GridSpec(2, 2)[0],
            plt.cm.tab10, plt.Normalize(), plt.MaxNLocator(), plt.FuncFormatter(len), plt.rcParams, plt.rc_context(), "both", "log", "C1",
            pd.Series([1, nan]).plot, pd.DataFrame({"a": [1, 2], "b": [inf, 0]}).plot,
        ),
    )
cyclic = [1]
cyclic.append(cyclic)
deep = []
for _ in range(40):
    deep = [deep, deep]
victim, table, members = [3, 1, 2, 5], {"a": 1, 2: "b"}, {1, 2}
queue = collections.deque(victim, 5)


def empties(*args, **kwargs):
    for container in (victim, table, members, queue):
        container.clear()
    return 1


class Meddler:
    """Changes the containers whenever it is looked at."""

    __eq__ = __lt__ = __gt__ = __index__ = __hash__ = __len__ = __call__ = __add__ = __radd__ = empties


@dataclasses.dataclass
class Point:
    x: int = 0


class Colour(enum.Flag):
    RED = 1


class Shelf(collections.abc.MutableMapping):
    __getitem__, __setitem__, __delitem__ = table.__getitem__, table.__setitem__, table.__delitem__
    __iter__, __len__ = table.__iter__, table.__len__


class Row(collections.abc.Sequence, collections.abc.Iterator):
    __getitem__, __len__, __next__ = victim.__getitem__, victim.__len__, empties


def generator():
    try:
        yield from victim
    finally:
        yield


class Ledger(collections.UserDict):
    __missing__ = empties


class Queue(collections.UserList):
    pass


class Bag(collections.abc.MutableSet):
    __contains__, __iter__, __len__, add, discard = members.__contains__, members.__iter__, members.__len__, members.add, empties

    def __init__(self, items=()):
        self.items = list(items)


class Stack(collections.abc.MutableSequence):
    __getitem__, __setitem__, __delitem__ = victim.__getitem__, victim.__setitem__, victim.__delitem__
    __len__, insert = victim.__len__, victim.insert


class Tools:
    once = functools.cached_property(empties)
    fixed = functools.partialmethod(empties, 1)
    chosen = functools.singledispatchmethod(empties)
    plain, of_class = staticmethod(empties), classmethod(empties)


def subclass(base, *args):
    class Sub(base):
        __hash__ = __lt__ = empties

    return Sub(*args)


def augment(a, b, c):
    a += b
    a *= c


def merge(a, b, c):
    a |= b
    a -= c
    a &= b
    a ^= c


def store(a, b, c):
    a[b] = c
    del a[c]


def store_slice(a, b, c):
    a[b:c] = a
    del a[::b]


def store_attribute(a, b, c):
    for name in ("a", "args", "maps", "data", "default_factory", "prec", "width", "fieldnames", "__cause__"):
        with contextlib.suppress(Exception):
            getattr(a, name)
            setattr(a, name, a if c else b)
    del a.a


def enter(a, b, c):
    with a as entered:
        raise b from c


def unpack(a, b, c):
    first, *rest = a
    for key, value in a:
        empties()


def match(a, b, c):
    match a:
        case [_, *rest] | {"a": _, **rest} if b: return rest
        case b(first) | b(a=first): return first


def inherit(a, b, c):
    class Sub(a if isinstance(a, type) else type(a), *[b][: isinstance(b, type)]):
        x: a = c

    return Sub(b) if c else Sub()


def delegate(a, b, c):
    yield b
    yield from a


STATEMENTS = (
    augment, merge, store, store_slice, store_attribute, enter, unpack, match, inherit, delegate,
    lambda a, b, c: a[b], lambda a, b, c: a[b:c], lambda a, b, c: a[b, c], lambda a, b, c: a[::b], lambda a, b, c: b[a],
    lambda a, b, c: a(b), lambda a, b, c: a(*b, **c), lambda a, b, c: [*a], lambda a, b, c: {**a}, lambda a, b, c: {a, b, c},
    lambda a, b, c: f"{a!r} {a!s} {a:{b}}", lambda a, b, c: (a == b, a < b, b <= a), lambda a, b, c: (b in a, a in c),
    lambda a, b, c: a + b, lambda a, b, c: b - a, lambda a, b, c: a * b, lambda a, b, c: b / a, lambda a, b, c: a % b, lambda a, b, c: a ** b,
    lambda a, b, c: a @ b, lambda a, b, c: a // a, lambda a, b, c: (not a, -a, ~a), lambda a, b, c: (copy.copy(a), copy.deepcopy(a)),
)
victim.append(Meddler())
table[Meddler()] = victim
(
    (0, 1, 2, -1, 3, 12, 28, 400, -400, 2024, True, 2**31, -(2**31), 10**12, 2**63 - 1, -(2**63), 2**64, -(10**400)),
    ("", "a", "é😀ß", " a,b\n\tc ", "1", "-1e999", "%5s%", "{0:9}{", "(a)|\\1*", "\0", "ab" * 200, "2024-02-29", "%Y%", ".99999f", rows[0]["b"][0]),
    ([], (), [1, 2.5], ["b", "é"], [nan, inf], [[1, 2], (3, 4)], victim, cyclic, deep, range(2**63 - 1), range(5, -5, -2), (2**63 - 1,) * 3, rows),
    (0.0, -0.0, 0.5, -2.5, 1e308, -1e308, 5e-324, 1e19, nan, inf, -inf, None),
    *ARRAYS,
    *CHARTS,
    ({}, table, table.keys(), table.values(), table.items(), members, frozenset([nan]), rows[0], slice(None, None, -(2**63)), slice(1, 2**70)),
    (empties, len, int, ValueError, Point, Colour, Meddler(), Point(), Colour.RED, ValueError(1), generator(), itertools.count(), ..., typing.List[int]),
    (b"", b"a\xff=", 1j, complex(nan, inf), Fraction(-1, 3), Fraction(10**400), Decimal("-1.50"), Decimal("9e999999"), Decimal("1e-999999"), Decimal("NaN"), Decimal("Inf"), Decimal(0), Context(prec=1)),
    (date.min, date.max, datetime.max, datetime(1, 1, 1, tzinfo=ZoneInfo("Asia/Tokyo")), time(23, 59), timedelta.max, timedelta.min, timedelta(0), timezone.utc, ZoneInfo("America/New_York"), relativedelta(months=-13, day=31)),
    (
        queue, collections.Counter("aab"), collections.defaultdict(empties), collections.OrderedDict(a=1), collections.ChainMap(table),
        functools.partial(empties, 1), functools.lru_cache(1)(empties), random.Random(1), statistics.NormalDist(0, 1e308), sys.stdout, warnings.catch_warnings(),
    ),
    (
        re.compile("(?P<a>a*)|é"), re.match("(a)|(?P<b>b)", "a"), io.StringIO("é,b\n1,2"), string.Template("$a ${"), textwrap.TextWrapper(1),
        difflib.SequenceMatcher(None, "abé", victim), pprint.PrettyPrinter(width=1), csv.reader(["a,\"b"]), csv.writer(io.StringIO()),
        csv.DictReader(["a", "1,2"]), csv.DictWriter(io.StringIO(), ["a"]),
    ),
    (
        Ledger(table), Queue(victim), Bag(), Stack(), Shelf().keys(), Shelf().values(), Shelf().items(), Tools(), *Tools.__dict__.values(),
        functools.singledispatch(empties), functools.cmp_to_key(empties)(1), collections.namedtuple("Pair", "a b")(victim, nan), super(Point, Point()),
        subclass(int, 2), subclass(float, nan), subclass(str, "é"), subclass(list, victim), subclass(tuple, victim), subclass(dict, table), subclass(set, members),
    ),
    (
        Shelf(), Row(), property(empties, empties), contextlib.closing(generator()), contextlib.nullcontext(), contextlib.suppress(ValueError),
        enum.IntEnum("Size", "S M").M, enum.IntFlag("Mode", "R W")(3), enum.StrEnum("Side", "LEFT").LEFT, re.I | re.M,
        subclass(json.JSONEncoder), calendar.Calendar(6), Decimal("1.5").as_tuple(), difflib.Differ(),
    ),
)
