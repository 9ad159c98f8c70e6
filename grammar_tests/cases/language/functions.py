def every(a, b=2, /, c=3, *rest, d, e=5, **more):
    """First line.

    Indented.
    """
    return a, b, c, rest, d, e, more
def two(a, b): return a, b
def three(a, b, c=1): return a
def keyword_only(*, a, b): return a
def counter():
    count = 0
    def step(by=1):
        nonlocal count
        count += by
        return count
    return step
def tagged(tag):
    def decorate(function):
        def wrapper(*args, **kwargs):
            wrapper.calls += 1
            return tag, function(*args, **kwargs)
        wrapper.calls = 0
        return wrapper
    return decorate
@tagged("outer")
@tagged("inner")
def double(x: "ignored") -> None: return 2 * x
def shared_default(item, into=[]):
    into.append(item)
    return into
total = 0
def add_to_total(n):
    global total
    total += n
def unbound():
    print(late)
    late = 1
def unbound_free():
    def inner(): return late
    inner()
    late = 1
def deleted():
    x = 1
    del x
    return x
def three_levels(a):
    def middle():
        return lambda: [a + b for b in range(2)]
    return middle()()
def depth(n): return 0 if n == 0 else 1 + depth(n - 1)
def forever(n): return forever(n + 1)
def walrus_in_generator():
    found = any((hit := n) > 2 for n in range(9))
    return found, hit
len = lambda x: "shadowed"
print(len([]))
del len
step = counter()
# Each line is an expression.
len([1])
every(1, d=4)
every(1, 2, 3, 4, 5, d=6, a=7, z=8)
every(*[1, 2], *(3,), **{"d": 0}, **{"q": 1})
every(1)
every()
two(1)
two()
two(1, 2, 3)
two(1, a=2)
two(1, 2, c=3)
three(1, 2, 3, 4)
keyword_only()
keyword_only(1)
(lambda a, /: a)(a=1)
two(**{1: 2})
every.__name__, every.__doc__, step.__qualname__
step(), step(5), counter()()
double(4), double.calls
shared_default(1), shared_default(2)
add_to_total(3), total
unbound()
unbound_free()
deleted()
three_levels(10)
depth(900)
forever(0)
walrus_in_generator()
[f() for f in [lambda: i for i in range(3)]]
[f() for f in [lambda i=i: i for i in range(3)]]
[[x * y for x in range(y)] for y in range(4) if y if y != 2]
{k: [v for v in range(k)] for k in range(3)}
(5)()
undefined_name
