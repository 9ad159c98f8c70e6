# Each part warms a shortcut for classes, and then breaks what it relies on.
import copy
from collections import namedtuple
from dataclasses import InitVar, asdict, astuple, dataclass, field, replace
from enum import Enum, IntEnum
from functools import cached_property, total_ordering


def thrice(action):
    results = []
    for _ in range(3):
        try:
            results.append(action())
        except Exception as error:
            results.append(f"{type(error).__name__}: {error}")
    print(*results, sep=" | ")


def get_x(obj):
    return obj.x


def set_x(obj, value):
    obj.x = value
    return vars(copy.copy(obj))


def call_f(obj):
    return obj.f()


# Attributes keep the order in which each instance set them.
class Bag:
    def __init__(self, *names):
        for number, name in enumerate(names):
            setattr(self, name, number)


bags = [Bag(*names) for names in ("abx", "ax", "xba", "b", "", "axb", "abxy", "y")]
for bag in bags:
    thrice(lambda: get_x(bag))
for bag in bags:
    print(set_x(bag, 7), vars(bag))
bag = Bag(*"abx")
del bag.b
bag.b = 5
print(vars(bag), get_x(bag))
del bag.x
thrice(lambda: get_x(bag))
many = Bag(*[f"n{number}" for number in range(50)], "x", "long" * 40, "__odd__")
print(len(vars(copy.deepcopy(many))), get_x(many), many.n31, many.n49, getattr(many, "long" * 40), many.__odd__)

# The `__dict__` is live in both directions.
bag = Bag(*"ax")
entries = bag.__dict__
entries["x"] = "through the dict"
print(get_x(bag), set_x(bag, 9), entries, entries is vars(bag))
entries.clear()
thrice(lambda: get_x(bag))


# The class gains and loses descriptors and hooks.
class Base:
    pass


class Plain(Base):
    def __init__(self):
        self.x = 1

    def f(self):
        return "method"


plain = Plain()
thrice(lambda: (get_x(plain), set_x(plain, 2)))
Base.x = property(lambda self: "property")
thrice(lambda: get_x(plain))
Base.x = "class value"
thrice(lambda: (get_x(plain), set_x(plain, 3), get_x(Plain)))
Base.x = "another"
thrice(lambda: get_x(Plain))
del Base.x
thrice(lambda: get_x(Plain))
Base.__setattr__ = lambda self, name, value: object.__setattr__(self, name, value * 10)
thrice(lambda: (set_x(plain, 4), Plain().x))
del Base.__setattr__
thrice(lambda: set_x(plain, 5))


class Late:
    pass


Base.x = Late()
thrice(lambda: (get_x(plain), set_x(plain, 6), type(Plain.x).__name__))
Late.__get__ = lambda self, obj, owner: "got"
thrice(lambda: (get_x(plain), get_x(Plain)))
Late.__set__ = lambda self, obj, value: None
thrice(lambda: (get_x(plain), set_x(plain, 7)))
del Base.x

# Methods are shadowed, replaced and overridden.
thrice(lambda: call_f(plain))
plain.f = lambda: "own"
thrice(lambda: (call_f(plain), call_f(Plain())))
del plain.f
for member in (lambda self: "new", staticmethod(lambda: "static"), classmethod(lambda cls: cls.__name__), 3):
    Plain.f = member
    thrice(lambda: call_f(plain))
    thrice(lambda: call_f(Plain))
Plain.f = property(lambda self: lambda: "from a property")
thrice(lambda: call_f(plain))
del Plain.f
thrice(lambda: call_f(plain))
Plain.__getattr__ = lambda self, name: lambda: name
thrice(lambda: call_f(plain))


# One site meets many classes, some of which are freed.
def fresh(number):
    class Made:
        x = number

        def f(self):
            return -number

    if number % 2:
        Made.x = property(lambda self: f"p{number}")
    return Made()


print([(get_x(made), call_f(made)) for made in map(fresh, range(6))])


class Slotted:
    __slots__ = ("x",)


slotted = Slotted()
thrice(lambda: get_x(slotted))
thrice(lambda: (setattr(slotted, "x", 1), get_x(slotted)))
thrice(lambda: setattr(slotted, "y", 1))


# Special methods come and go.
class Value:
    def __init__(self, x):
        self.x = x


one, two = Value(1), Value(1)
thrice(lambda: (one == two, one != two, bool(one)))
thrice(lambda: one + two)
Value.__eq__ = lambda self, other: self.x == other.x
Value.__add__ = lambda self, other: self.x + other.x
Value.__bool__ = lambda self: False
thrice(lambda: (one == two, one != two, bool(one), one + two))
Value.__add__ = lambda self, other: "replaced"
one.__add__ = lambda other: "ignored"
thrice(lambda: (one + two, one.__add__(two)))
Value.__init__ = lambda self, x: setattr(self, "x", -x)
thrice(lambda: Value(1).x)


# Generated constructors.
@dataclass(order=True)
class Row:
    x: object
    y: object = 0
    tags: list = field(default_factory=list, compare=False)
    scale: InitVar[int] = 1
    z: int = field(default=5, kw_only=True)

    def __post_init__(self, scale):
        self.y *= scale


for make in (
    lambda: Row(1),
    lambda: Row(1, 2, ["a"], 3, z=4),
    lambda: Row(z=1, scale=2, y=3, x=4),
    lambda: Row(x=1, tags=[2]),
    lambda: Row(),
    lambda: Row(y=1),
    lambda: Row(1, 2, [], 4, 5),
    lambda: Row(1, x=2),
    lambda: Row(1, colour=2),
    lambda: Row(1, self=2),
    lambda: Row.__init__(),
    lambda: (Row.__init__(self=(row := Row(1)), x=8), row),
    lambda: ((row := Row(1, 2)).__init__(3), row),
    lambda: replace(Row(1, 2), x=3),
    lambda: (asdict(Row(Row(1), 2, [Row(3)])), astuple(Row(Row(1))), asdict(Row(1), dict_factory=list)),
):
    thrice(make)
print(Row(1).tags is Row(1).tags)


class Logged(Row):
    def __setattr__(self, name, value):
        super().__setattr__(name, [value] if name == "x" else value)

    def __post_init__(self, scale):
        self.extra = scale


thrice(lambda: vars(Logged(1)))

# Generated comparisons.
nan = float("nan")
pairs = [(1, 2), (2, 1), (1, 1), (1, 1.0), ("a", "b"), (None, None), (nan, nan), ((1, 2), (1, 3)), (1, "a")]
for left, right in pairs:
    thrice(lambda: (Row(left) < Row(right), Row(left) >= Row(right), Row(0, z=left) > Row(0, z=right)))
    thrice(lambda: Row(left) == Row(right) if left == left else None)
thrice(lambda: Row(1) < Logged(2))
low, high = Row(1), Row(2)
del high.tags
thrice(lambda: low < high)
Row.z = property(lambda self: print("z is read") or 0)
print(low < high, low == high)
del Row.z
unfinished = Row.__new__(Row)
unfinished.x = 2
thrice(lambda: low < unfinished)
thrice(lambda: low == unfinished)


@dataclass(frozen=True)
class Key:
    x: int
    y: tuple = ()

    def __post_init__(self):
        object.__setattr__(self, "x", abs(self.x))

    @cached_property
    def double(self):
        print("computed")
        return self.x * 2


key = Key(-1)
thrice(lambda: (hash(key) == hash((1, ())), key == Key(1), key.double, len({Key(1), Key(-1), Key(2)})))
thrice(lambda: set_x(key, 2))
print(vars(key))


@total_ordering
class Ranked:
    def __init__(self, x):
        self.x = x

    def __lt__(self, other):
        return self.x < other.x


thrice(lambda: (Ranked(1) > Ranked(2), Ranked(1) >= Ranked(2)))

# Named tuples.
Point = namedtuple("Point", "x y", defaults=[0])


class Shifted(Point):
    @property
    def x(self):
        return self[0] + 100


point = Point(1)
thrice(lambda: (get_x(point), get_x(Shifted(1)), Point(y=1, x=2), point._replace(y=3), point._asdict()))
for make in (lambda: Point(), lambda: Point(1, 2, 3), lambda: Point(1, x=1), lambda: point._replace(w=1, x=2)):
    thrice(make)
Point.x = Point.y
thrice(lambda: get_x(point))
Point.x = "no field"
thrice(lambda: get_x(point))


# Enums.
class Level(IntEnum):
    LOW = 1
    HIGH = 2

    @classmethod
    def _missing_(cls, value):
        return cls.HIGH if value == "up" else None


class Colour(Enum):
    RED = "r"
    BLUE = "b"


thrice(lambda: (Level.LOW < Level.HIGH, Level(1), Level("up"), Level["HIGH"].value, Colour("r") == Colour.RED))
thrice(lambda: Colour.RED < Colour.BLUE)
thrice(lambda: Level(3))
thrice(lambda: Level["x"])
Colour.__lt__ = lambda self, other: self.value < other.value
Level.__lt__ = lambda self, other: "overridden"
thrice(lambda: (Colour.RED < Colour.BLUE, Level.LOW < Level.HIGH))


# `super` follows the class of the instance.
class Top:
    def f(self):
        return ["top"]


class Left(Top):
    def f(self):
        return ["left", *super().f()]


class Right(Top):
    def f(self):
        return ["right", *super().f()]


class Both(Left, Right):
    pass


thrice(lambda: (Left().f(), Both().f()))
Top.f = classmethod(lambda cls: [cls.__name__])
del Right.f
thrice(lambda: (Left().f(), Both().f()))
thrice(lambda: (isinstance(Both(), Right), isinstance(Left(), Right), isinstance(1, Right), isinstance(Both, Both)))

# Cycles through attributes are freed, in whichever form they are kept.
for step in range(4):
    ring = Bag("a")
    if step == 1:
        vars(ring)
    ring.a = Row(ring, tags=[ring])
    if step == 2:
        vars(ring)
    if step == 3:
        Key.__init__(key, 1, (key,))


# The arguments of a class are put in order where they lie.
class Made:
    def __init__(self, a, /, b=2, c=3, *, d, e=5):
        total = [a for _ in range(2)]
        self.all = total, b, c, d, e


@dataclass
class Wide:
    a: int
    b: list = field(default_factory=list)
    c: int = 3
    late: int = field(init=False, default=9)


def swap_init():
    Made.__init__ = lambda self, a, d: setattr(self, "all", "swapped")
    return 1


for make in (
    lambda: Made(1, d=4).all,
    lambda: Made(1, 0, 0, d=4, e=6).all,
    lambda: Made([1], e=[6], d=[4], b=[0]).all,
    lambda: Made(1, c=Made(2, d=3).all, d=print("c first")).all,
    lambda: Made(*[1, 2], **{"d": 3}).all,
    lambda: Made(1),
    lambda: Made(a=1, d=2),
    lambda: Made(1, 2, b=3, d=4),
    lambda: Made(1, 2, 3, 4),
    lambda: Made([1], d=1 / 0),
    lambda: Made(swap_init(), 2).all,
    lambda: (Wide(1), Wide(1, [2]), Wide(c=1, a=2), Wide(1, [], 2), *map(Wide, [5]), Wide(**{"a": 6})),
):
    thrice(make)
Made.__init__ = lambda self: 1
thrice(Made)
thrice(lambda: Made())
Made.__new__ = staticmethod(lambda cls, *args: args)
thrice(lambda: Made(1, 2, 3, 4, 5))
Wide.a = property(lambda self: "read", lambda self, value: print("set", value))
thrice(lambda: Wide(1))


# Class attributes and properties are read without binding.
class Holder:
    x = Colour.RED

    @property
    def y(self):
        return self.absent


holder = Holder()
thrice(lambda: (get_x(holder), get_x(Holder), Colour.RED == "r", Level.LOW == 1.0, Level.HIGH != Colour.RED))
thrice(lambda: holder.y)
Holder.__getattr__ = lambda self, name: f"no {name}"
Holder.y = property(lambda self: None.absent)
thrice(lambda: holder.y)
Colour.__get__ = lambda self, obj, owner: self.value
thrice(lambda: (get_x(holder), get_x(Holder)))
Holder.x = lambda self: "method"
thrice(lambda: (get_x(holder)(), get_x(Holder)(None)))
holder.x = "own"
thrice(lambda: get_x(holder))


def unpack(pair):
    first, second = pair
    return first, second


thrice(lambda: unpack(point))
thrice(lambda: unpack(namedtuple("Single", "x")(1)))
Point.__iter__ = lambda self: iter("ab")
thrice(lambda: unpack(point))


# Generated comparisons are replaced and aliased, and factories look at what is being made.
@dataclass(order=True)
class Pair:
    x: object
    y: object = None


thrice(lambda: (Pair(1) != Pair(1), Pair(1, True) > Pair(1, False), sorted([Pair(2), Pair(1), Pair(1)])))
Pair.__lt__ = Pair.__gt__
Pair.__ne__ = lambda self, other: "own"
thrice(lambda: (Pair(1) < Pair(2), Pair(1) != Pair(1), Pair(1) == Pair(1)))
watched = []


@dataclass
class Watched:
    x: int
    seen: list = field(default_factory=lambda: [getattr(each, "x", None) for each in watched])


class Leaky(Watched):
    def __init__(self, x):
        watched.append(self)
        super().__init__(x)


thrice(lambda: (Watched(1), Leaky(2)))
for _ in range(3):
    ring = Watched(1, [])
    ring.seen.append(ring)
    ring = Watched.__new__(Watched)
    Watched.__init__(ring, ring)

# More names than get a number.
print(sum(hasattr(plain, f"name{number}") for number in range(1500)))
bag = Bag("computed_late", "x")
thrice(lambda: (bag.computed_late, getattr(bag, "computed_late"), Bag("computed_late").computed_late))


# Members are compared as their values only while their class has no say.
class Level(IntEnum):
    LOW = 1
    HIGH = 2


def at_least(floor):
    return [level >= floor for level in Level], [level for level in Level if level >= floor], floor >= 2, 2 >= floor


thrice(lambda: at_least(Level.HIGH))
Level.__ge__ = lambda self, other: "asked"
thrice(lambda: at_least(Level.HIGH))
del Level.__ge__
thrice(lambda: at_least(Level.HIGH))


# Instances are sorted and hashed as their bases only while their class has no say.
Pair = namedtuple("Pair", "a b")


class Loose(Pair):
    pass


def in_order():
    pairs = [Loose(2, "a"), Loose(1, "b"), Loose(2, "A")]
    return sorted(pairs), sorted(Level, reverse=True), sorted([Pair(1, "c"), *pairs])[1], len({*pairs, (2, "a")})


thrice(in_order)
Loose.__lt__ = lambda self, other: self.b < other.b
Loose.__hash__ = lambda self: 1
thrice(in_order)
thrice(lambda: sorted([Pair(1, None), Pair(1, 2)]))


# Instances with plain fields sort as tuples of those do.
@dataclass(order=True)
class Ranked:
    score: float
    name: str = ""


class Backwards(Ranked):
    def __lt__(self, other):
        return self.score > other.score


for scores in ([n * 37 % 11 for n in range(90)], [2, 1.5, True], [2, float("nan"), 1], [None, None], [1, "a"], [(2,), (1,)]):
    for kind in (Ranked, Backwards):
        try:
            print([(r.score, r.name) for r in sorted((kind(s, "ba"[n % 2]) for n, s in enumerate(scores)), reverse=True)][:12])
        except TypeError as error:
            print(error)
try:
    sorted([Backwards(1), Backwards(2), Ranked(3), Ranked(0)])
except TypeError as error:
    print(error)
