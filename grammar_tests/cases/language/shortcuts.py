# The evaluator has shortcuts for common shapes of code. Each loop here runs long enough to take one, and then breaks
# what the shortcut relies on.
# input: issues=issues.json
from collections import Counter, defaultdict, namedtuple
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum, IntEnum


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


# The operand of `+=` changes the dict that holds the total.
def disturbed(make, disturb):
    totals = make({"a": 1, "b": 2, "c": 3})

    def amount():
        disturb(totals)
        return 10

    totals["b"] += amount()
    return list(totals.items())


def refill(totals):
    del totals["a"]
    totals.update((number, number) for number in range(9))


def replace(totals):
    del totals["c"], totals["b"]
    totals["z"] = 0


for make in (dict, Counter, lambda items: defaultdict(int, items)):
    for disturb in (dict.clear, refill, replace, lambda totals: totals.pop("b"), lambda totals: totals.__setitem__("b", "x")):
        print(disturbed(make, disturb))

# The right operand assigns the variable on the left.
x = 1
for _ in range(2):
    x += (x := 100)
    y = x - (x := 0.5) * x
    print(x, y)

# Numbers at the edges of the machine's.
edges = [0, -0.0, 1, True, 2**53 + 1, float(2**53), 2**63 - 1, -(2**63), 0.1, float("inf")]
for a in edges:
    print([attempt(lambda: (a + b, a - b, a * b, a / b)) for b in edges[::3]])
    print(-a, abs(a), [(min(a, b), max(a, b, a), a < b, a == b) for b in edges[1::2]])
nan = float("nan")
for _ in range(2):
    print(min(nan, 1), min(1, nan), max(nan, 1, 2.0), max(1, nan, 2.0), 1.5 + True, 1 + False)

# Equal keys of different types are one key.
keys = {}
for key in [1, 1.0, True, (1, "a"), (1.0, "a"), (True, "a"), -1, -2, 2**61, "", 0, "x" * 40, "x" * 40]:
    keys[key] = keys.get(key, 0) + 1
print(keys, 1.0 in (None, 1), "a" in (1, None, "a"), True in ("a", 1), None in (0, ""))

# Long texts that differ only at their ends.
rows = [("ab"[number % 2] * 200 + str(number * 37 % 101), number) for number in range(100)]
print([number for _, number in sorted(rows)])
print("2025-01-09" < "2025-01-10", "2025-01-" < "2025-01", "éééé" > "zzzzzzzz")
print("a\u2003b c\x1cd".split(), "€5 ₹6".split(), "é,a,".replace(",", ";", 1), "é$a$é".strip("é$"))

# Single elements of an input's arrays, before and after the script changes them.
first = issues["issues"][0]["fields"]
for step in range(6):
    print(attempt(lambda: first["labels"][0]), attempt(lambda: first["labels"][-1]), attempt(lambda: first["labels"][3]))
    if step == 1:
        first["note"] = ["added"]
        print(first["note"][0], first["components"][0] is first["components"][-1])
    elif step == 2:
        first["labels"].append("late")
    elif step == 3:
        first["labels"] = ["replaced"]
    elif step == 4:
        del first["labels"]

# A key that some records lack, gain and change.
for step in range(3):
    print([(issue["key"], issue.get("rank")) for issue in issues["issues"][:3]])
    issues["issues"][step]["rank"] = step
    if step == 1:
        issues["issues"][0]["key"] = "MOVED"


# A class changes under the code that writes to its instances.
class Base:
    unused = 0

    def describe(self):
        return "base"


class Tally(Base):
    def __init__(self):
        self.total = 0


tally = Tally()
for step in range(6):
    tally.total += 1
    print(tally.total, tally.describe(), tally.__dict__)
    if step == 1:
        del Base.unused
        for number in range(12):
            setattr(Base, f"extra{number}", number)
    elif step == 2:
        Base.__setattr__ = lambda self, name, value: object.__setattr__(self, name, value * 10)
    elif step == 3:
        del Base.__setattr__
        Base.total = property(lambda self: -1, lambda self, value: print("set", value))
    elif step == 4:
        del Base.total
        Base.describe = lambda self: "changed"


# Instances of one class, with and without comparisons of its own.
class Colour(Enum):
    RED = 1
    BLUE = 2


class Level(IntEnum):
    LOW = 1
    HIGH = 2


class Amount(float):
    pass


Pair = namedtuple("Pair", "a b")
for a, b in [Colour, Level, (Pair(1, 2), Pair(1, 3)), (Amount("nan"), Amount(1)), (Tally(), Tally())]:
    print(a == b, a != b, a == a, attempt(lambda: a < b), attempt(lambda: b <= a))
Tally.__eq__ = lambda self, other: "always"
print(Tally() == Tally(), Tally() != Tally())

# One site sees receivers of several types.
for value in [date(2024, 2, 29), date(2024, 3, 1), "text", Decimal("1.5"), timedelta(days=2)]:
    print(attempt(lambda: value.day), attempt(lambda: value.weekday()), attempt(lambda: value.isoformat()))

# The last `if` of a loop's body.
for limit in (2, 9):
    for number in range(5):
        if number % 2:
            if number > limit:
                break
            else:
                continue
        elif number:
            print("even", number)
    else:
        print("finished")

# Unpacking a list into the variable that holds it.
for _ in range(2):
    pair = [[1, 2], 3]
    pair, last = pair
    print(pair, last, [*pair, *(4, 5), *"ab"], sorted(*[pair], reverse=True))


# All of the right side is evaluated before any target is assigned, and the targets go from left to right.
def rotate(a, b, c):
    a, b, c = b, c, a
    row, i = [0, 0], 0
    i, row[i], a = 1, a, (b := 9)
    try:
        a, row[5], c = 7, 8, 9
    except IndexError:
        pass
    return a, b, c, row


print(rotate(1, 2, 3))
print([(a > b) - (a < b) for a in (1, 2) for b in (1, 2)], False - True, True - 0.5, 2 - True, -(2**63) - True)


# A variable on the left of a comparison is read before the right side runs.
def rebound():
    a = [1]
    return a == (a := [2]), [a < (a := [3]) for _ in "x"], a


print(rebound())


def outcome(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


# Keywords are put in order on the stack, unless the call is wrong.
def takes(a, /, b, c=3, *, d, e=5):
    return a, b, c, d, e


class Taker:
    def takes(self, b, c=[], *, d=4):
        return lambda: (b, c, d)


for call in [
    lambda: takes(1, 2, d=4),
    lambda: takes(1, e=takes(0, d=1, b=2), d=4, b=2),
    lambda: takes(1, b=2, c=3, d=4, e=5),
    lambda: takes(a=1, b=2, d=4),
    lambda: takes(1, 2, b=2, d=4),
    lambda: takes(1, c=2, d=4),
    lambda: takes(1, 2, 3, 4, d=4),
    lambda: takes(1, 2, d=4, f=6),
    lambda: takes(1, 2, d=1 / 0),
    lambda: Taker().takes(d=1, b=2)(),
    lambda: Taker().takes(1, self=2),
    lambda: (lambda *rest, **named: (rest, named))(1, a=2, b=3),
    lambda: list((lambda a, b: (yield a, b))(b=1, a=2)),
]:
    print(outcome(call))

# An empty dict takes another's table whole.
source = dict.fromkeys("abcdefghijk", 1)
del source["a"], source["e"]
for copied in ({**source}, dict(source), {**source, "a": 2, "b": 3}, dict(source, z=0), {**{}, **source}):
    copied["y"] = copied
    del copied["k"]
    print(list(copied), len(source), copied.popitem()[0], [key for key in reversed(copied)][:2])
empty = {}
keys = iter(empty)
empty.update(empty)
empty |= source
print(outcome(lambda: next(keys)), empty == source, empty is source)

# Tuples and lists are compared in place as far as that is plain.
nan = float("nan")
print([(1, 2, 3, 4, 5) < other for other in [(1, 2, 3, 4), (1, 2, 3, 4, 6), (1, 2, 3, 4, 5, 0), (1, 2.5), ()]])
print((nan, 1) < (nan, 2), [1, nan] == [1, nan], [1, "a", None, 2] < [1, "a", None, 3], outcome(lambda: (1, "a") < (1, 2)))
print((1, 2) in [(), (2, 1), (1.0, 2)], () in [(1,), ()], (True,) in [(1,)], [("a", 1), ("b", 1)].index(("b", 1.0)))
for a, b in [(1, 2), [3, 4], "ab"]:
    print(a, b, end=" ")
adding = [0].append
print(adding(1), outcome(lambda: adding()), outcome(lambda: adding(1, 2)), "a-b".split.__name__, (lambda f: f(sep="-"))("a-b".split))
print("abéab".translate({97: None, 233: "e"}), outcome(lambda: [1] - [1]), outcome(lambda: None + 1))
flagged = [(n % 3 == 0, n % 5 if n % 7 else n % 2 == 0, -n) for n in range(80)]
print(sorted(flagged)[::9], sorted((flag, n) for flag, _, n in flagged)[::20], sorted([True, 0.5, False, 1, 0, 2]), max(False, True))

# A site remembers a module's class, and has to notice another module, or something that is none.
import collections, datetime, decimal, fractions
class Lookalike:
    date = staticmethod(lambda *parts: parts)
for module in (datetime, datetime, Lookalike, decimal, datetime):
    print(outcome(lambda: module.date(2025, 1, 2)), outcome(lambda: module.date is datetime.date), outcome(lambda: module.date(2025, 2, 30)))
for _ in range(2):
    print(collections.Counter("aab"), repr(decimal.DivisionByZero("x")), outcome(lambda: datetime.tzinfo.nothing), fractions.Fraction(1, 2))

# A date or a decimal answers an operator itself, unless the other operand has the say.
class Share(fractions.Fraction):
    def __rsub__(self, other): return "mine"
day, moment, half = datetime.date(2025, 1, 2), datetime.datetime(2025, 1, 1), decimal.Decimal("0.5")
print(fractions.Fraction(1) - Share(1, 2), half - Share(1, 2), moment - moment, outcome(lambda: day - moment), outcome(lambda: half + 0.5), half * 2, 2 * half)
def added(total, more):
    total += more
    return total
print(added(half, 1), half, added(day, datetime.timedelta(1)), day, outcome(lambda: added(day, 1)), sum([1, half, 2]), outcome(lambda: sum([half, 0.5])))

# A container that holds the same one twice, or one that outlives it.
shared = [[1], {"k": (2,)}]
holders = [[shared, shared], (shared, half, shared), {"a": shared, "b": [shared]}]
del holders
print(shared)
