for n in range(3):
    pass
else:
    print("for else", n)
while n:
    n -= 1
    if n == 1:
        continue
    print("while", n)
else:
    print("while else")
for n in range(3):
    for m in range(3):
        if m > n:
            break
    else:
        print("no break", n)
a, (b, *c), [d] = 1, "xyz", (4,)
*e, f = g = range(3)
print(a, b, c, d, e, f, g)
xs = [0, 1, 2]
i, xs[i] = 1, 9
xs[0], xs[2] = xs[2], xs[0]
alias = xs
xs += (7,)
xs *= 2
print(alias)
text = other = "a"
text += "b"
text += text
print(text, other)
annotated: int = 3
bare: str
def unpack(value):
    a, b = value
def unpack_starred(value):
    a, b, *c = value
def flow(fail):
    log = []
    for attempt in range(3):
        try:
            if attempt == fail:
                raise KeyError(attempt)
            if attempt == 1:
                continue
        except (ValueError, LookupError) as error:
            log.append(repr(error))
            break
        else:
            log.append("else")
        finally:
            log.append("finally")
    return log
def finally_wins():
    try:
        return "body"
    finally:
        return "finally"
def finally_keeps():
    try:
        return "body"
    finally:
        (lambda: "other")()
        flow(0)
def chained(explicit):
    try:
        try:
            1 / 0
        except ZeroDivisionError as cause:
            if explicit:
                raise ValueError("outer") from cause
            int("x")
    except ValueError as error:
        return error.__cause__, error.__context__, error.__suppress_context__
def reraised():
    try:
        [][0]
    except IndexError:
        raise
def target_is_unbound():
    try:
        raise TypeError
    except TypeError as error:
        pass
    return error
def throw(value): raise value
def bare_raise(): raise
def check(value, *message):
    if message:
        assert value, message[0]
    assert value
def bad_handler():
    try:
        1 / 0
    except int:
        pass
def fails_in_finally(again):
    try:
        try:
            raise KeyError("first")
        finally:
            if again:
                raise
            1 / 0
    except Exception as error:
        return error, error.__context__
def shape(value):
    match value:
        case None | True: return "singleton"
        case 0 | -1.5 | "zero": return "literal"
        case int(n) if n > 100: return "large", n
        case int() | float() as number: return "number", number
        case []: return "empty"
        case [first, *middle, last]: return "sequence", first, middle, last
        case [only]: return "one", only
        case {"type": "point", "at": (x, y), **rest}: return "point", x, y, rest
        case {}: return "mapping"
        case str(text): return "text", text
        case _: return "other"
# Each line is an expression.
unpack([1]), 0
unpack("abc")
unpack(5)
unpack_starred([1])
flow(0), flow(2), flow(9)
finally_wins(), finally_keeps()
chained(True), chained(False)
reraised()
target_is_unbound()
throw(ValueError)
throw(ValueError("a", 1))
throw(KeyError("k"))
throw(5)
bare_raise()
check(0)
check([], "why")
bad_handler()
ValueError("a").args, str(KeyError()), StopIteration(3).value, isinstance(KeyError(), LookupError)
[shape(v) for v in (None, True, 0, -1.5, 500, 5, 2.5, [], (1, 2, 3, 4), range(2), [1], "ab", {1}, {"a": 1})]
shape({"type": "point", "at": [1, 2], "z": 3})
0 or [] or "last", 1 and "" and 2, not [], 1 < 2 < 2 < 1 / 0, None is None is not False
[*"ab", *range(2)], (*[1],), {*[3, 1]}, {**{"a": 1}, "a": 2}
[*5]
{**[]}
..., __name__
fails_in_finally(True), fails_in_finally(False)
