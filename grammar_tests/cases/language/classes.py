import math

x = "global"


class Shape:
    """A shape."""
    count = 0
    x = x + "!"
    sizes = [n * 2 for n in range(3)]

    def __init__(self, name):
        self.name = name
        self.__secret = 7
        Shape.count += 1

    def secret(self):
        return self.__secret, x

    def describe(self):
        return f"{type(self).__name__} {self.name}"

    @classmethod
    def unit(cls):
        return cls("unit")

    @staticmethod
    def twice(n):
        return n * 2

    class Inner:
        pass


class Square(Shape):
    def __init__(self, name, side=1):
        super().__init__(name)
        self.side = side

    @property
    def side(self):
        return self._side

    @side.setter
    def side(self, value):
        if value < 0:
            raise ValueError("negative")
        self._side = value

    @property
    def area(self):
        return self.side ** 2

    def describe(self):
        return [super().describe() for _ in range(1)][0] + "!"


class A:
    def who(self): return ["A"]
class B(A):
    def who(self): return ["B"] + super().who()
class C(A):
    def who(self): return ["C"] + super(C, self).who()
class D(B, C):
    def who(self): return ["D"] + super().who()


class Vector:
    __slots__ = ("x", "y")
    __match_args__ = ("x", "y")
    def __init__(self, x, y): self.x, self.y = x, y
    def __repr__(self): return f"Vector({self.x}, {self.y})"
    def __add__(self, o): return Vector(self.x + o.x, self.y + o.y) if isinstance(o, Vector) else NotImplemented
    def __radd__(self, o): return self if o == 0 else NotImplemented
    def __rmul__(self, k): return Vector(self.x * k, self.y * k)
    def __neg__(self): return -1 * self
    def __abs__(self): return math.hypot(self.x, self.y)
    def __eq__(self, o): return isinstance(o, Vector) and (self.x, self.y) == (o.x, o.y)
    def __lt__(self, o): return abs(self) < abs(o)
    def __hash__(self): return hash((self.x, self.y))
    def __bool__(self): return bool(self.x or self.y)
    def __format__(self, spec): return f"<{self.x:{spec}}>"
    def __round__(self, n=None): return "rounded"
    def __int__(self): return self.x
    def __float__(self): return 0.5
    def __call__(self, k=1): return self.x * k


class Countdown:
    def __init__(self, n): self.n = n
    def __iter__(self): return self
    def __next__(self):
        if not self.n:
            raise StopIteration
        self.n -= 1
        return self.n

class Squares:
    def __len__(self): return 4
    def __getitem__(self, i):
        if i >= 4:
            raise IndexError(i)
        return i * i

class Proxy:
    def __init__(self, data): object.__setattr__(self, "data", data)
    def __getattr__(self, name):
        if name in self.data:
            return self.data[name]
        raise AttributeError(name)
    def __setattr__(self, name, value): self.data[name] = value

class Positive:
    def __set_name__(self, owner, name): self.name = "_" + name
    def __get__(self, obj, owner=None): return self if obj is None else getattr(obj, self.name)
    def __set__(self, obj, value): setattr(obj, self.name, abs(value))

class Account:
    balance = Positive()
    def __init__(self, balance): self.balance = balance

class Plugin:
    seen = []
    def __init_subclass__(cls, tag="none", **rest):
        super().__init_subclass__(**rest)
        Plugin.seen.append((cls.__name__, tag))
    def __class_getitem__(cls, item): return cls.__name__, item
class First(Plugin, tag="one"): pass
class Second(First): pass

class Single:
    made = None
    def __new__(cls, *args):
        if cls.made is None:
            cls.made = super().__new__(cls)
        return cls.made

class Tally(dict):
    def __missing__(self, key): return 0
class Lower(dict):
    def __init__(self, *args, **named):
        super().__init__(*args, **named)
        self.note = "n"
    def __getitem__(self, key): return super().__getitem__(key.lower())
    def __repr__(self): return "Lower" + super().__repr__()
class Stack(list):
    def top(self): return self[-1]
class Name(str):
    def __new__(cls, text): return super().__new__(cls, text.title())
class Cents(int):
    def __repr__(self): return f"Cents({int(self)})"
class Pair(tuple):
    def __new__(cls, a, b): return tuple.__new__(cls, (a, b))
class Tags(set): pass
class Ratio(float): pass

class AppError(Exception): pass
class Missing(AppError, KeyError): pass
class Invalid(AppError):
    def __init__(self, field, code=400):
        super().__init__(f"bad {field}")
        self.code = code
class Loud(ValueError):
    def __str__(self): return super().__str__().upper()

def caught(error):
    try:
        raise error from ValueError("why")
    except (AppError, Loud) as e:
        return repr(e), str(e), e.args, vars(e), repr(e.__cause__)

class Logged:
    def __init__(self, name, swallow=False): self.name, self.swallow = name, swallow
    def __enter__(self):
        print("enter", self.name)
        return self.name
    def __exit__(self, kind, error, traceback):
        print("exit", self.name, kind, repr(error))
        return self.swallow

with Logged("a", True) as a, Logged("b") as b:
    print(a, b)
    1 / 0

def returns():
    for n in range(3):
        with Logged(n):
            if n == 0:
                continue
            return [n]

def yields():
    with Logged("g"):
        yield 1
        yield 2

def enter(value):
    with value:
        pass

def where(point):
    match point:
        case Vector(0, y): return "axis", y
        case Vector(x=x): return "x", x
        case Cents(n): return n

def local(n):
    class Local:
        size = n
        def get(self): return n, __class__.__name__
    return Local

def assign(target, name, value):
    setattr(target, name, value)
    return getattr(target, name)

def grow(v):
    v += Vector(1, 1)
    return v

loop = Shape("loop")
loop.me = loop
# Each line is an expression.
Shape.x, Shape.sizes, Shape.__doc__, Square.__doc__, Shape.Inner, Shape.Inner.__name__
Square("s", 3).describe(), Square.unit().area, Square.twice(2), Square("s").twice(3), Shape.count
vars(Square("s", 2)), Shape("a").secret()
Square("s", -1)
assign(Square("s"), "area", 1)
Square()
Square("s").nothing
Square.nothing
A(1)
D().who(), D.__mro__, D.__bases__, D.mro()[1]
type("Bad", (A, B), {})
type("Made", (A,), {"k": 1})().who()
isinstance(D(), (int, C)), issubclass(B, C), isinstance(D, type), isinstance(D(), A | None), type(D) is type
sum([Vector(1, 2), Vector(3, 4)]), 2 * Vector(1, 2), -Vector(1, 2), abs(Vector(3, 4)), grow(Vector(0, 1))
Vector(1, 2) + 1
Vector(1, 2) != Vector(1, 2), Vector(1, 2) > Vector(0, 0), sorted([Vector(3, 3), Vector(1, 1)]), len({Vector(1, 2), Vector(1, 2)})
Vector(1, 2) <= Vector(1, 2)
bool(Vector(0, 0)), f"{Vector(1, 2):03}", round(Vector(1, 2)), int(Vector(4, 2)), float(Vector(1, 2)), Vector(2, 1)(k=3), callable(A())
assign(Vector(1, 2), "z", 1)
vars(Vector(1, 2))
list(Countdown(3)), next(Countdown(0), "end"), list(Squares()), 4 in Squares(), list(reversed(Squares())), list(zip(Countdown(2), Squares()))
len(A())
iter(A())
f"{A():5}"
Proxy({"a": 1}).a, hasattr(Proxy({}), "b"), assign(Proxy({}), "c", 2)
Account(-5).balance, vars(Account(-2)), Plugin.seen, Second[int], Single(1) is Single(2)
Tally(a=1)["b"], Tally(a=1), Lower(a=1)["A"], Lower({"b": 2}), Lower().note, dict(Lower(a=1)), Tally.fromkeys("ab", 1)
hash(Tally())
Stack([1, 2]).top(), Stack("ab") + ["c"], Stack() == [], Name("ada l"), Name("x").upper(), {Name("a"): 1}["A"], f"{Name('a'):>3}"
Cents(5), Cents(5) + 1, str(Cents(5)), f"{Cents(5):03d}", [0, 1, 2][Cents(1)], Pair(1, 2), Tags([1]), Tags([1]) | {2}, Ratio(0.5) * 2
caught(Invalid("age")), caught(Missing("k")), caught(Loud("quiet")), caught(AppError), isinstance(Missing(), LookupError)
returns(), list(yields())
enter(1)
where(Vector(0, 2)), where(Vector(1, 2)), where(Cents(3))
local(4), local(4).size, local(5)().get()
A().who.__name__, A.who(A()), Square.area.fget(Square("s", 2))
