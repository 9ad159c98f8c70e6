import heapq
from decimal import Decimal
from fractions import Fraction


class Box:
    count = 1

    def __str__(self):
        print("inside")
        return "box"


def adds(table, box):
    global total
    total += yield
    table[(yield)] += yield
    box.count += yield
    table["missing"] += yield "never reached"


total, table, box = 1, {"a": 1}, Box()
adder = adds(table, box)
next(adder)
total = 100
adder.send(10), adder.send("a")
table["a"] = 100
adder.send(10)
box.count = 100
try:
    adder.send(10)
except KeyError as error:
    print(repr(error), total, table, box.count)

try:
    1 / 0
except ZeroDivisionError:
    try:
        int("x")
    except ValueError as error:
        print(repr(error.__context__))

print("before", box, "after")


class Echo:
    def __iter__(self):
        return self

    def __next__(self):
        return "next"

    def send(self, value):
        if value == "stop":
            raise StopIteration("stopped")
        return value


def delegate(source):
    yield (yield from source)


def send_to(source, value):
    delegator = delegate(source)
    next(delegator)
    try:
        return delegator.send(value)
    except AttributeError:
        return "no send"


members, numbers = {1, 8, 3}, iter([1, 2])
# Each line is an expression.
[send_to(source, 5) for source in (Echo(), [1, 2], filter(None, [1, 2]), (n for n in [1, 2]))]
send_to(Echo(), "stop")
members | members
heapq.nlargest(0, numbers), heapq.nsmallest(-1, numbers, key=abs), list(numbers)
format(Decimal("1234567.5"), "_.2f"), format(Decimal("1234567.5"), "015_")
format(Decimal("1.5"), "*>013f")
format(Fraction(-1, 3), "0=9"), format(Fraction(-1, 3), "=9"), format(1.5, "*>013f"), format(1j, "*>05")
format(Fraction(1, 3), "*>013f")
frozenset(frozenset(iter([1, 2, 3, 4])) ^ members), (frozenset(iter([1, 2, 3, 4])) ^ members).copy()
