import bisect, functools, heapq, operator
from functools import cache, cmp_to_key, lru_cache, partial, reduce, wraps
@cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
@lru_cache(maxsize=2)
def echo(*args, **kwargs):
    "Echoes."
    return args, kwargs
def logged(function):
    @wraps(function)
    def wrapper(*args): return function(*args)
    return wrapper
@logged
def named(): "Its doc."
def heap_states():
    heap = [n * 7 % 11 for n in range(11)]
    heapq.heapify(heap)
    states = [heap[:]]
    for step in (partial(heapq.heappush, heap, -1), lambda: heapq.heappop(heap), lambda: heapq.heapreplace(heap, 20), lambda: heapq.heappushpop(heap, 5)):
        states.append((step(), heap[:]))
    return states
ordered = [1, 3]
# Each line is an expression.
fib(80), fib.cache_info(), fib.__name__, fib.cache_clear(), fib.cache_info().currsize
[echo(n) for n in (1, 2, 1, 3, 2, 1.0)], echo(1, a=2), echo.cache_info(), echo.__doc__
echo([])
named.__name__, named.__doc__, named.__wrapped__.__name__
reduce(operator.sub, [10, 1, 2]), reduce(operator.add, [], 5), partial(int, base=2)("11"), partial(partial(dict, a=1), b=2)(a=3), partial(max, 1, key=abs)
reduce(max, [])
sorted([3, 1, 2], key=cmp_to_key(lambda a, b: b - a)), min("ab", "c", key=cmp_to_key(lambda a, b: len(a) - len(b)))
heap_states()
heapq.heappop([])
heapq.nsmallest(2, ["bb", "a", "c"], key=len), heapq.nlargest(2, ["a", "bb", "c"], key=len), heapq.nlargest(-1, [1]), list(heapq.merge([1, 4], [1.0, 2], [])), list(heapq.merge([4, 1], [3], reverse=True))
bisect.bisect_left([1, 2, 2, 3], 2), bisect.bisect([1, 2, 2, 3], 2), bisect.bisect("ace", "z", 0, 2), bisect.bisect_left([(1,), (5,)], 5, key=sum), bisect.insort(ordered, 2), ordered
operator.itemgetter(1)("ab"), operator.itemgetter(0, -1)([1, 2]), operator.attrgetter("real.imag", "numerator")(3), operator.methodcaller("split", ",", maxsplit=1)("a,b,c"), operator.itemgetter("a", 1)
operator.lt(1, 2), operator.truediv(1, 2), operator.neg(1), operator.contains([1], 1), operator.not_([]), operator.iadd([1], [2]), operator.countOf("aba", "a"), operator.indexOf("aba", "b"), operator.concat("a", "b")
list(heapq.merge(*[[(n * 7 + k) % 5 * (1.0 if k % 2 else 1) for n in range(3)] for k in range(9)]))
list(heapq.merge(*[sorted([(n * k % 4, k) for n in range(3)], reverse=True) for k in range(7)], key=lambda pair: pair[0], reverse=True))
[bisect.bisect([1, 2, 2.0, 3], x, 0, high) for x in (2, 2.5, float("nan")) for high in (1, 4)]
bisect.bisect_left([1, 2], 5, 0, 9)
list(heapq.merge([1, 3], [float("nan")], [0, 5], [2])), list(heapq.merge([{"k": 1}], [{"k": 1}])), list(heapq.merge())
list(heapq.merge([{"a": 1}], [{"a": 2}, {}], key=lambda row: row["a"])), list(heapq.merge([3, 1], [], [2.0, 1.0], reverse=True))
list(merged := heapq.merge([1, "a", 5], [2, 3]))
list(merged)
