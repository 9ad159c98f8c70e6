import copy
from collections import UserDict, UserList
from collections.abc import MutableSequence, MutableSet
from functools import partialmethod, singledispatchmethod
class Folded(UserDict):
    def __setitem__(self, key, value): super().__setitem__(key.lower(), value)
    def __missing__(self, key): return 0
folded = Folded({"A": 1}, B=2)
folded.update(C=3)
print(folded, len(folded), folded["z"], folded.get("z"), "a" in folded, list(folded.items()), dict(folded))
print(folded.pop("a"), folded.copy(), copy.copy(folded), folded | {"D": 4}, {"E": 5} | folded, Folded.fromkeys("X"), folded == {"b": 2, "c": 3})
class Amounts(UserList):
    def total(self): return sum(self)
amounts = Amounts([3, 1])
amounts.append(2)
amounts += (5,)
amounts.sort(reverse=True)
print(amounts, amounts[1:].total(), ([0] + amounts).total(), amounts * 2, amounts == [5, 3, 2, 1], amounts != [], amounts < [6])
print(amounts.pop(), amounts.copy(), list(reversed(amounts)), isinstance(amounts, list), isinstance(amounts, MutableSequence))
class Stack(MutableSequence):
    def __init__(self): self.items = []
    def __len__(self): return len(self.items)
    def __getitem__(self, index): return self.items[index]
    def __setitem__(self, index, item): self.items[index] = item
    def __delitem__(self, index): del self.items[index]
    def insert(self, index, item): self.items.insert(index, item)
stack = Stack()
stack += "abcd"
stack.reverse()
stack.remove("b")
print(stack.pop(), list(stack), stack.clear(), list(stack))
class Ordered(MutableSet):
    def __init__(self, items=()): self.items = dict.fromkeys(items)
    def __len__(self): return len(self.items)
    def __iter__(self): return iter(self.items)
    def __contains__(self, item): return item in self.items
    def __repr__(self): return "".join(self)
    def add(self, item): self.items[item] = None
    def discard(self, item): self.items.pop(item, None)
letters = Ordered("cab")
print(letters & "bcz", letters | "za", letters - "a", "zya" - letters, letters ^ "az", letters == set("abc"), letters > {"a"}, letters.isdisjoint("z"))
letters |= "xy"
letters -= "a"
letters ^= "yz"
letters &= "cbxz"
letters.remove("x")
print(letters.pop(), list(letters), letters.clear(), len(letters))
class Incomplete(MutableSet): pass
try:
    Incomplete()
except TypeError as error:
    print(error)
class Report:
    def cell(self, unit, amount, digits=0): return f"{amount:.{digits}f} {unit}"
    euros = partialmethod(cell, "EUR", digits=2)
    @singledispatchmethod
    def show(self, value): return "other"
    @show.register(int)
    def _(self, value): return "int"
print(Report().euros(1), Report().euros(1, digits=1), Report().show(1), Report().show("a"))


# The views of a mapping ask it at each use.
import collections
import collections.abc


class Folded(collections.abc.MutableMapping):
    def __init__(self, **entries):
        self.entries = {key.lower(): value for key, value in entries.items()}

    def __getitem__(self, key):
        return self.entries[key.lower()]

    def __setitem__(self, key, value):
        self.entries[key.lower()] = value

    def __delitem__(self, key):
        del self.entries[key.lower()]

    def __iter__(self):
        return iter(self.entries)

    def __len__(self):
        return len(self.entries)

    def __repr__(self):
        return f"Folded({self.entries})"


for mapping in (Folded(A=1, B=2), collections.ChainMap({"a": 1}, {"b": 2, "a": 0})):
    keys, values, items = mapping.keys(), mapping.values(), mapping.items()
    mapping["c"] = 3
    print(keys, values, items, len(keys), list(values), list(items), bool(values))
    print("A" in keys, ("A", 1) in items, ["a", 1] in items, ("a", 2) in items, 3 in values, 4 in values)
    print(sorted(keys & ["A", "z"]), sorted({"z"} | keys), sorted(keys - {"a"}), sorted({"A", "z"} - keys))
    print(sorted(keys ^ {"a", "z"}), sorted(items & {("b", 2)}), keys.isdisjoint("xy"), type(keys & keys).__name__)
    print(keys == {"a", "b", "c"}, {"a": 0}.keys() <= keys, keys != keys, keys == ["a", "b", "c"], values == values)
    print(isinstance(keys, collections.abc.KeysView), isinstance(items, collections.abc.Set), dict(items), {**mapping})
    for misuse in (lambda: hash(keys), lambda: values & values, lambda: 1 in items, lambda: reversed(keys), lambda: keys[0]):
        try:
            misuse()
        except TypeError as error:
            print(error)
