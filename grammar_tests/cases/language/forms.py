# The evaluator recognises common forms of expression, and remembers where an input's texts were found. Each part here
# gives a form the values that it does not expect, or changes what was remembered.
# input: tickets=tickets.json
# input: grants=grants.json
import math
from collections import Counter, OrderedDict, defaultdict
from dataclasses import dataclass
from datetime import date, datetime

rows = tickets["result"]


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


# Dicts that gain, lose and move keys between lookups of the same texts.
for make in (dict, Counter, OrderedDict, lambda: defaultdict(int)):
    counts, seen = make(), []
    for number, row in enumerate(rows):
        state, name = row["state"], row["assigned_to"]
        seen.append((state in counts, counts.get(name)))
        counts[state] = counts.get(state, 0) + 1
        counts[state] += 1
        counts[name] = number
        if number % 7 == 0:
            del counts[next(iter(counts))]
        if number % 31 == 0:
            counts[state[:1] + state[1:]] = counts.pop(state, -1)
        if number % 97 == 0:
            counts = counts.copy()
        if number % 149 == 0:
            counts.clear()
    print(sum(found for found, _ in seen), sum(value or 0 for _, value in seen), list(counts.items())[:6])

# The same for sets.
states, hits = set(), 0
for number, row in enumerate(rows):
    hits += number * (row["state"] in states) + (row["assigned_to"] not in states)
    states.add(row["state"])
    if number % 5 == 0:
        states.discard(row["state"])
    elif number % 11 == 0:
        states ^= {"Closed", ""}
    elif number % 13 == 0:
        states &= {"Closed", "New"}
    elif number % 17 == 0:
        states |= {row["assigned_to"]}
    elif number % 41 == 0:
        states.clear()
print(hits, sorted(states))


class Fickle(str):
    asked = 0
    __hash__ = str.__hash__

    def __eq__(self, other):
        Fickle.asked += 1
        return Fickle.asked % 2 == 0


closed = [row for row in rows if row["state"] == "Closed"][:4]
print([row["state"] in {Fickle("Closed"): 1} for row in closed])
fickle = {Fickle("Closed"): 1}
print([row["state"] in fickle for row in closed])

# A text that grows in place is hashed again.
text, lengths = "k", {"k" * count: count for count in range(1, 6)}
for _ in range(4):
    text += "k"
    print(lengths[text], end=" ")
print()

# One site sees records of several shapes, and keys that only some have.
entries = grants["Report_Entry"]
mixed = [item for pair in zip(entries, rows, entries[0]["Vesting_Schedule_group"]) for item in pair] + [tickets, {"state": 1}]
print([item.get("state", item.get("Strike_Price", "-")) for item in mixed][-8:], sum("Shares" in item for item in mixed))
for key in ["state", "stale", "", "number", "u_csat", 1]:
    print(attempt(lambda: rows[1][key]), rows[1].get(key, "-"), end=" | ")
print()

# Tests against constants, of every kind of value.
values = [None, True, 0, 3, 3.0, 2**53 + 1, 2**70, float("nan"), "", "3", "x" * 31, "x" * 32, [3], date(2020, 1, 1)]
for value in values:
    print(value == 3, value != 3.0, value is None, value is not None, value == "3", value != "", end=" ")
    print(value == "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", value == 9007199254740992.0, end=" ")
    print(attempt(lambda: value > 2), attempt(lambda: value + 1), attempt(lambda: value - 2147483648))
print([value for value in values if value == 3], [value for value in values[:8] if value is not None and value >= 1])

# Offsets and indexes at their edges.
for number in (2**63 - 1, -(2**63), -0.0, True):
    print(number + 1, number - 1, number + 0, number - 0, number + -1)
grid, words = [[1, 2], (3, 4), "ab", {0: "x", -1: "y"}], ["a", "b"]
for i in (-5, -1, 0, 1, 2, 3, 2**63 - 1, 1.0):
    print(attempt(lambda: grid[i][0]), attempt(lambda: grid[i - 1][i - i]), attempt(lambda: words[i + 1]))
loop = [0, 1]
loop.append(loop)
for i in (2, -1):
    loop[i][0] = i
    loop[i][i - 1] = i
print(loop)


# A yield between two operands, and the operand before it changes meanwhile.
def interrupted():
    global items
    yield items[(yield)], items[0] + (yield), (yield) < items


items = [10, 20]
running = interrupted()
next(running)
items = [30, 40]
running.send(1)
items = [50]
running.send(5)
print(running.send([1]))

# Several targets at once.
a, b = 1, 2
for _ in range(2):
    a, b = b, a + b
    words[0], words[1], last = words[1], words[0], words[0]
    (a, b), last = (b, a), [*words]
    print(a, b, words, last)


def uneven():
    a, b = 1, 2, 3


print(attempt(uneven))

# Sorting numbers that differ only in their last bits, and rows that tie.
close = [1 + (number * 37 % 101) * 2.0**-52 for number in range(100)] + [-0.0, 0, 0.0, -1e-320, 1, True + 0]
print(sorted(range(len(close)), key=close.__getitem__), sorted(close, reverse=True)[-7:])
print(sorted(range(100), key=lambda n: (close[n % 5], -(n % 3), str(n % 2)), reverse=True))

# Sums of products change from integers to floats to anything.
print(math.sumprod([2**62, 4, 0.5], (2, 3, 2)), math.sumprod([1, 0.1, 3], [1, 3, 4]), math.sumprod([True, 1e308], [2.5, 10]))
print([1, 1.0, True, "1", (1,), 1].count(1), attempt(lambda: math.sumprod([1], [1, 2])), "ÀΣ İẞ AΣB".lower(), "İẞÀ b".lower())

# One site sees several modules and types.
for owner in (date, datetime, math, date(2020, 1, 1), str):
    print(attempt(lambda: owner.fromisoformat("2024-02-29")), attempt(lambda: owner.pi), attempt(lambda: owner.floor(1.5)))
print(attempt(lambda: math.pi()), attempt(lambda: math.pi()))


@dataclass(order=True, frozen=True)
class Version:
    major: int
    label: str


print(sorted([Version(2, "a"), Version(1, "b"), Version(1, "a")]), attempt(lambda: Version(1, "a") < Version(1, None)))
print(hash(Version(1, 2)) == hash((1, 2)), Version(1, "a") <= Version(1, "a"))

# The fields of an f-string, with and without the need for parentheses.
print(f"{1, 2}|{*words,}|{(c := 3)}|{[w for w in words]}|{(lambda: 4)()}|{c if c else 0!r:>{c}}|\N{BULLET}{c:\x3e4}" "{plain}" rf"\n{c}")
