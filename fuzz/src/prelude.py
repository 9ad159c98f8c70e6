import bisect, copy, heapq, itertools, json, math, re, statistics
from collections import Counter, OrderedDict, defaultdict, deque
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
i, j, x, s, t = 3, -7, 2.5, "a,b c", "Zoë"
xs, ys, d, e, u, v = [3, 1, 2], ["b", "a"], {"a": 1, "b": 2}, {}, {1, 8, 3}, None
def f(a=0, b=1, *rest, k=2, **more): return a
def g(a=0):
    yield a
    yield 2
def note(a):
    print("note", a)
    return a
class C:
    def __init__(self, a=0): self.a = a
    def __repr__(self): return f"C({self.a!r})"
    def __enter__(self): return self.a
    def __exit__(self, kind, error, trace): return note(kind is None) or self.a
K, o, it, kept = C, C(1), iter([1, 2, 3, 4]), []
