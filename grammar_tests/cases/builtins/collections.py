def changed(value, change):
    change(value)
    return value
def assign(container, key, value):
    container[key] = value
    return container
def delete(container, key):
    del container[key]
    return container
def grows(container, grow):
    for item in container:
        grow(container)
cyclic = [1]
cyclic.append({"self": cyclic})
def queue():
    d = dict.fromkeys(range(50))
    for n in range(50, 400):
        del d[next(iter(d))]
        d[n] = n
        if n % 7 == 0:
            d.popitem()
            d[-n] = 0
    return len(d), list(d)[:4], list(reversed(d))[:4], 399 in d, 3 in d
d = {"a": 1, "b": 2}
# Each line is an expression.
cyclic, (1,), (), [[]], {(): set()}, frozenset(), range(1, 9, 2), slice(2)
[1, 2, 3][-4]
(1,)[1]
[1]["a"]
None[0]
assign((1,), 0, 1)
assign([1], 1, 1)
assign(list(range(6)), slice(1, 3), "abc"), assign(list(range(6)), slice(None, None, -2), "abc"), assign([1], slice(5, 2), [2])
assign(list(range(6)), slice(None, None, 2), [1])
delete(list(range(9)), slice(1, None, 3)), delete([1, 2, 3], -1), delete([1, 2, 3], slice(2)), delete({"a": 1}, "a")
changed([1], lambda x: x.insert(-9, 0)), changed([1], lambda x: x.extend(x)), changed([1, 2, 1], lambda x: x.remove(1)), [1, 2].pop(0)
[].pop()
[1].pop(3)
[1].remove(2)
[1, 2, 1].index(1, 1), [1, 1.0, True].count(1), (1, 2).index(2)
["a"].index("b")
[].append()
[].sort(1)
[1, 2] < [1, 2, 0], (1, "a") < (2, 1), [1] == (1,), [[1]] == [[1.0]], {1: 2} == {1.0: 2}
(1, "a") < (1, 2)
sorted([(2, "a"), (1, "b"), (2, "0")], key=lambda p: p[0], reverse=True), sorted([2, -0.0, 0, 1.5, True]), sorted("bca")
sorted([3, None, 1])
sorted([3, float("nan"), 1, 2, float("nan"), 0])
min([], default=0), max("ab", "b", key=len), max([1, True, 1.0]), min(3, 2, 2.0), any([]), all([])
max([])
max(1)
d["z"]
d[[]]
d.get("z"), d.get("z", 0), d | {"a": 0, "c": 3}, dict(d, a=5), dict(["ab", (1, 2)]), dict.fromkeys("ab", []), list(reversed(d.items()))
d.get("a", default=1)
dict([1])
dict(["abc"])
{}.popitem()
{}.pop(1)
d.keys(), d.values(), d.items(), ("a", 1) in d.items(), 2 in d.values(), d.keys() == {"a", "b"}, d.keys() & ["a"], d.keys() - "a", d.items() <= d.items()
{1: "a", 1.0: "b", True: "c"}, queue()
grows({1: 1}, lambda c: c.update({len(c) + 1: 0}))
grows({1}, lambda c: c.add(len(c) + 1))
{2024, 2019, 2021, 2023}, {64, 8, 0, 16, 32, 1}, set([64, 8, 0, 16, 32, 1]), {n * 37 % 101 for n in range(30)}, {0.5, -1, (1, 2), None}
{1, 2, 3} | {9, 17}, {1, 9, 17} & {17, 1}, {1, 9, 17} - {9}, {1, 9} ^ {9, 17}, frozenset([1]) | {2}, {1} < {1, 2}, {1}.isdisjoint([2]), {1}.issubset("a")
{1} | [2]
set().pop()
{1}.remove(2)
{[1]}
{1} in {frozenset([1])}
range(10)[::-3], range(10, 0, -3)[1], len(range(0, 10**18, 7)), 6 in range(0, 9, 3), 2.0 in range(3), range(0) == range(5, 2), list(reversed(range(1, 8, 3))), range(5).index(3)
range(1.5)
range(1, 2, 0)
slice(-2, None, -1).indices(5)
list(enumerate("ab", 1)), list(zip()), list(zip("ab", "c", "de")), list(map(pow, [2, 3], [2, 2, 2])), list(filter(None, [0, 1, ""])), list(iter([3, 2, 1].pop, 3))
list(zip("ab", "c", strict=True))
list(zip("a", "c", "de", strict=True))
next([])
next(iter([]))
reversed({1})
len(5)
len()
isinstance(1, (str, (float, int))), isinstance(None, int | None), issubclass(bool, int), type(type), type(None), callable(len), hasattr([], "__iter__"), hasattr(1, "__len__"), getattr(1, "x", 2)
isinstance(1, 1)
d.__getitem__("a"), [1].__len__(), (1).__add__(2), (1).__add__(2.0), "a".__lt__("b"), (1).__class__.__name__
setattr(1, "a", 2)
