# What a chain of methods made of a text is remembered for the next record that has that text.
# input: tickets=tickets.json
from collections import Counter

rows = tickets["result"]
print(Counter(row["priority"].split(" - ")[1].upper() for row in rows), Counter(row["priority"].split(" - ")[0].upper() for row in rows))
print(Counter(row["state"].lower().startswith("c") for row in rows), Counter(row["state"][1:].count("e") for row in rows))
print(len({row["number"][3:].lstrip("0") for row in rows}), len({row["short_description"].upper().ljust(40) for row in rows}))

# A result that can change is never shared, and one that is shared is not changed.
pieces = [row["state"].upper().split() for row in rows]
pieces[-1].append("changed")
print(sum("changed" in piece for piece in pieces))
marked = Counter()
for row in rows:
    state = row["state"].strip().upper()
    state += "!"
    marked[state] += 1
print(marked)


class Counting(str):
    calls = 0

    def strip(self):
        Counting.calls += 1
        return str(Counting.calls)


def tidy(text):
    return text.strip().title()[0]


# The same chain meets texts on which it fails, and values that are no plain text.
results = Counter()
for row in rows:
    for value in (row["category"], Counting(row["category"]), row["category"].encode(), None):
        try:
            results[tidy(value)] += 1
        except (IndexError, AttributeError) as error:
            results[type(error).__name__] += 1
print(results, Counting.calls)

# An argument that is a variable may differ from one pass to the next.
print(Counter(row["state"].lower()[:width] for row in rows for width in (1, 2)))
print(Counter(row["state"].replace("e", new).upper() for row in rows for new in "xy"))
