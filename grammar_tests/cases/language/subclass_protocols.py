from abc import ABC
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
def attempt(action):
    try:
        print(action())
    except (TypeError, KeyError, RuntimeError) as error:
        print(type(error).__name__, error)

@dataclass
class Doubled:
    n: int
    def __init__(self, n):
        self.n = 2 * n
print(Doubled(2))
class Whole:
    def __set_name__(self, owner, name):
        self.name = "_" + name
    def __get__(self, instance, owner):
        return 7 if instance is None else getattr(instance, self.name)
    def __set__(self, instance, value):
        setattr(instance, self.name, int(value))
@dataclass
class Stock:
    count: int = Whole()
@dataclass
class Shelf:
    count: int = field(default=Whole())
print(Stock(), Stock(2.5), Shelf(3.5))

class Cents(int):
    def __radd__(self, other): return "reflected"
    def __gt__(self, other): return "greater"
class Units(int): pass
class Tally(Counter):
    def __radd__(self, other): return "reflected"
    def __ge__(self, other): return "at least"
    def __missing__(self, key): return super().__missing__(key) - 1
print(1 + Cents(2), 1.5 + Cents(2), Units(1) + Cents(2), 1 < Cents(2), 1.5 < Cents(2), Units(1) < Cents(2))
print(Counter("a") + Tally("b"), Counter("a") <= Tally("b"), Tally("aab").copy(), Tally(a=1)["z"])

class Pair(Sequence):
    def __len__(self): return 2
    def __getitem__(self, index): return (1, 2)[index]
class Row(Mapping):
    def __len__(self): return 2
    def __iter__(self): return iter("ab")
    def __getitem__(self, key): return {"a": 1, "b": 2}[key]
for subject in Pair(), Row(), ChainMap({"c": 3}, {"a": 0}), ChainMap():
    match subject:
        case [first, *others]: print(first, others)
        case {"a": first, **others}: print(first, others)
        case _: print("neither")

def repeated():
    class Stage(Enum):
        OPEN = 1
        WON = 2
        OPEN = 3
attempt(repeated)
attempt(lambda: Enum("Stage", "A B A"))
class Plain:
    n = 1
    n = n + 1
    def method(self): pass
print(Plain.n, Plain().method.__func__ is Plain.method)

class Recent(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.upper(), value)
recent = Recent(a=1)
recent.update(b=2)
print(recent.setdefault("c", 3), recent, recent.copy(), recent | {"D": 4})
class Groups(defaultdict):
    def __missing__(self, key):
        super().__missing__(key).append(key)
        return self[key]
groups = Groups(list)
print(groups["a"], groups.copy(), groups | {"b": []})
class Window(deque):
    def __init__(self, items=(), size=2):
        super().__init__(items, size)
window = Window([1, 2, 3])
print(window, window.copy(), window + window, list(window))

class Settings(ChainMap):
    def __missing__(self, key): return "unset"
settings = Settings({"a": 1}, {"b": 2})
print(settings["z"], settings.new_child(c=3), settings.parents, settings | {"b": 5}, {"z": 0} | settings)
print(settings.setdefault("b", 9), settings.copy().popitem(), settings.pop("a"), settings.pop("b", 0), ChainMap.fromkeys("ab"))
attempt(lambda: settings.pop("b"))
attempt(settings.popitem)

class Amount(ABC): pass
class Money(Amount): pass
print(Money.register(int), isinstance(True, Amount), isinstance(1.5, Money), issubclass(Cents, Money))
attempt(lambda: Money.register(Amount))
attempt(lambda: Money.register(1))


# A class method of a built-in type makes an instance of the class that it is called on.
from decimal import Decimal
from fractions import Fraction

for base, method, argument in [
    (int, "from_bytes", b"\2"),
    (float, "fromhex", "0x1.8p0"),
    (bytes, "fromhex", "41"),
    (Decimal, "from_float", 0.5),
    (Fraction, "from_float", 0.5),
    (Fraction, "from_decimal", Decimal("0.2")),
    (Fraction, "from_float", "1"),
]:
    class Derived(base): pass
    for owner in (base, Derived, base(), Derived()):
        attempt(lambda: (type(made := getattr(owner, method)(argument)).__name__, str(made)))
print(bool.from_bytes(b"\2"), int.from_bytes(bytes=b"\1\0", byteorder="little"))


# An inherited operator comes before the reflection of one that is overridden, unless the right operand's class is derived.
for base, small, large in [(tuple, (1, 2), (2, 1)), (str, "a", "b"), (int, 1, 2), (list, [1], [2])]:
    class Odd(base):
        def __lt__(self, other): return "lt"
        def __radd__(self, other): return "radd"
    class Odder(Odd): pass
    attempt(lambda: (Odd(large) > Odd(small), large > Odd(small), Odd(large) > Odder(small), Odder(large) > Odd(small)))
    attempt(lambda: (Odd(large) + Odd(small), large + Odd(small)))


# A dict is copied as it is stored, unless it iterates in a way of its own.
class Shy(dict):
    def keys(self): return ["a"]
    def __getitem__(self, key): return 0
class Shyer(Shy):
    def __iter__(self): return iter("a")
for mapping in (Shy(a=1, b=2), Shyer(a=1, b=2)):
    attempt(lambda: (dict(mapping), {**mapping}, {"z": 0, **mapping}, (lambda **named: named)(**mapping)))


class Share(Fraction): pass
print(repr(Share(1, 2)), repr(Share(1, 2) + 1))

# An `OrderedDict` asks a subclass for each value, which a `dict` does not.
class Nines(dict):
    def __getitem__(self, key): return 9
updated, merged = OrderedDict(b=1), OrderedDict(b=1)
updated.update(Nines(a=1))
merged |= Nines(a=1)
merged |= [("c", 2)]
print(OrderedDict(Nines(a=1), c=2), updated, merged, OrderedDict(b=1) | Nines(a=1), dict(Nines(a=1)))
print(Nines(a=1) | OrderedDict(b=1), Nines(a=1) | defaultdict(int, b=1), {"a": 1} | OrderedDict(b=1))
class Tally(Counter): pass
class Declining(dict):
    def __or__(self, other): return NotImplemented
print(Tally(a=1) | defaultdict(int, b=1), Tally(a=1) | OrderedDict(b=1), Declining(a=1) | OrderedDict(b=1))
print(OrderedDict(b=1).__ror__(Nines(a=1)), Nines(a=1) == OrderedDict(a=1), Nines(a=1) != Counter(a=1))
class Tenfold(OrderedDict):
    def __setitem__(self, key, value): super().__setitem__(key, value * 10)
tenfold, chained, ordered = Tenfold(a=1), ChainMap(), OrderedDict()
tenfold |= {"b": 2}
tenfold |= tenfold
chained.update(Shy(a=1, b=2))
ordered.update(Shy(a=1, b=2))
print(tenfold, chained, ordered, type(reversed(deque())).__name__)
