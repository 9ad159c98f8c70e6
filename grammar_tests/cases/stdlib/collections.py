import json
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
def after(value, *changes):
    for change in changes:
        change(value)
    return value
def in_place():
    total = Counter(a=1)
    total += Counter(a=2, b=-1)
    total["c"] += 1
    del total["missing"]
    return total
def grows(queue):
    for item in queue:
        queue.append(item)
tree = lambda: defaultdict(tree)
nested = tree()
nested["a"]["b"] = 1
c, d = Counter("abracadabra"), Counter(a=2, z=-1, b=7)
# Each line is an expression.
c, c["q"], "q" in c, c.most_common(2), c.total(), sorted(c.elements()), dict(c), Counter(), Counter({1: "a", 2: 0}), isinstance(c, dict), in_place()
c + d, c - d, c | d, c & d, +d, -d, c == Counter(c), Counter(a=0) == Counter(), Counter("a") < c, c <= d, c == dict(c), c | {"a": 0}
after(c.copy(), lambda x: x.update("aa", r=5), lambda x: x.subtract(d), lambda x: x.subtract("q"))
c + {"a": 1}
Counter([[1]])
after(defaultdict(list), lambda x: x[1].append(2), lambda x: x.get(3)), defaultdict(int, {"a": 1}, b=2).copy(), defaultdict(), json.dumps(nested), {"z": 0} | defaultdict(int, a=1)
defaultdict()["a"]
defaultdict(1)
after(OrderedDict(a=1, b=2, c=3), lambda x: x.move_to_end("a"), lambda x: x.move_to_end("c", last=False)), OrderedDict(), OrderedDict(a=1, b=2).popitem(last=False), OrderedDict.fromkeys("ab").items()
OrderedDict(a=1, b=2) == OrderedDict(b=2, a=1), OrderedDict(a=1, b=2) == dict(b=2, a=1), list(reversed(OrderedDict(a=1, b=2)))
OrderedDict().popitem()
after(deque("abc", 3), lambda q: q.appendleft("z"), lambda q: q.rotate(-4)), after(deque([1]), lambda q: q.extendleft([2, 3]), lambda q: q.extend(q), lambda q: q.remove(2), lambda q: q.insert(-1, 0), lambda q: q.reverse())
deque([1, 2])[-1], len(deque()), bool(deque()), 2 in deque([2]), deque([1]) + deque([2]), deque([1], 3) * 5, deque([1]) == [1], deque([1]) < deque([2]), list(reversed(deque("ab"))), deque("aba").index("a", 1), deque("aba").count("a")
deque().popleft()
deque([1])[1]
deque([1])[:1]
deque([1]).remove(2)
grows(deque([1]))
ChainMap({"a": 1}, {"a": 2, "b": 3})["a"], dict(ChainMap({"a": 1}, {"b": 3, "a": 2})), after(ChainMap({}, {"a": 1}).new_child(), lambda m: m.update(a=5)), len(ChainMap({1: 1}, {1: 2})), ChainMap().get(1)
