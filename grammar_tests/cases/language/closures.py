# A variable that no longer changes is copied into the functions that capture it. Each part here has one that still does.
from collections import Counter, defaultdict


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def settled(a):
    b, (c, *d) = [], (1, 2, 3)
    read = lambda: (a, b, c, d)
    b.append(4)
    return read(), [x + c for x in d], sum(x * a for x in d)


def bound_later():
    read = lambda: a
    first = attempt(read)
    a = 1
    return first, read()


def bound_again(a):
    read = lambda: a
    a += 1
    return read()


def bound_in_a_loop():
    reads = []
    for number in range(3):
        a = number
        reads.append(lambda: a)
    while len(reads) < 5:
        b = len(reads)
        reads.append(lambda: b)
    return [read() for read in reads]


def bound_sometimes(flag):
    if flag:
        a = 1
    return attempt(lambda: a), attempt(lambda: list(a for _ in "x"))


def bound_from_inside():
    a = 0
    read = lambda: a

    def outer():
        def inner():
            nonlocal a
            a += 1

        inner()

    outer()
    return read()


def bound_by_walrus(a):
    read = lambda: a
    list((a := x) for x in (5, 6))
    return read()


def bound_by_others(a, b, c, d):
    read = lambda: (a, b, attempt(lambda: c), attempt(lambda: d))
    import math as a

    match 7:
        case b:
            pass
    try:
        1 / 0
    except ZeroDivisionError as c:
        pass
    del d
    return read()[0].pi, read()[1:]


def names_itself():
    count = lambda n: n and 1 + count(n - 1)
    items = (type(items).__name__ for _ in "x")
    return count(3), list(items)


def in_a_class(a):
    class Holder:
        b = a + 1
        a_list = [a for _ in "x"]

        def read(self):
            return a

    return Holder.b, Holder.a_list, Holder().read()


def in_a_generator():
    a = yield lambda: "before"
    yield lambda: a


def only_a_docstring():
    """Nothing else."""


def declares_and_returns():
    """A docstring, then a declaration."""
    global declared
    declared = 1
    if not declared:
        return "early"
    pass
    return "last"


print(settled(2), bound_later(), bound_again(1), bound_in_a_loop(), sep="\n")
print(bound_sometimes(True), bound_sometimes(False), bound_from_inside(), bound_by_walrus(0), sep="\n")
print(bound_by_others(1, 2, 3, 4), names_itself(), in_a_class(1), sep="\n")
steps = in_a_generator()
print(next(steps)(), steps.send("sent")())
print(only_a_docstring(), only_a_docstring.__doc__, declares_and_returns(), declared)

# A generator expression that is left holding itself.
holding = (1 for _ in "ab" for itself in (holding, holding))
print(next(holding))


# A factory that changes the dict while its key is being added.
def refill():
    table.clear()
    table["key"] = "from the factory"
    return "made"


table = defaultdict(refill, other=1)
print(table["key"], dict(table), table.__missing__("other"), table.__missing__("key"))

# Keys that are equal without being alike.
counts = Counter([(1, "a"), (True, "a"), (1.0, "a"), (1, "a" * 40), (1, "a" * 40), 1, True, 1.0])
counts[1] = 2**63 - 1
counts.update([1, 1])
counts[1, "a"] += 0.5
print(counts, {frozenset("ab"): 1}.get(frozenset("ba")))
print(sorted(["b", "", "a\0", "a", "é", "aaaaaaaab", "aaaaaaaaa", "z" * 200, "\U0001f600", "B"], reverse=True))
print(sorted([("é"[: n % 2] + "abcdefghi"[: n % 11], -n) for n in range(80)])[::13])
print(attempt(lambda: round(2.567, ndigits=1)), attempt(lambda: round(2.5, number=1)), attempt(lambda: round(ndigits=1)))


# Scopes are resolved for each statement at the top, whether or not those around it have any.
late = lambda: defined_later
plain = 1
defined_later = [plain + n for n in range(2)]
print(late(), [(leaked := n) for n in defined_later], leaked, (lambda plain: plain)(5), plain)
