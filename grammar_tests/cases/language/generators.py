def nested(n):
    for i in range(n):
        if i % 2:
            j = 0
            while j < i:
                yield i, j
                j += 1
            else:
                yield "else"
        elif i:
            match i:
                case 2:
                    yield "two"
    else:
        yield "done"
def running():
    total = 0
    while (value := (yield total)) is not None:
        total += value
    return total
def inner():
    got = yield 1
    return got, "returned"
def outer():
    result = yield from inner()
    yield result
    yield from "ab"
def guarded(log):
    try:
        try:
            yield 1
            yield 2
        except ValueError as error:
            yield f"caught {error}"
            yield "still handling"
    finally:
        log.append("cleanup")
def yields_in_finally():
    try:
        return "kept"
    finally:
        yield "finally"
def in_expressions(log):
    log.append([log.append("before"), (yield "a"), (yield "b") if (yield "test") else "no"])
    total = 1
    total += (yield "c") or (yield "d")
    log.append(total)
def drive(generator, *sent):
    out = [next(generator)]
    try:
        for value in sent:
            out.append(generator.throw(value) if isinstance(value, Exception) else generator.send(value))
    except StopIteration as stop:
        out.append(("stop", stop.value))
    return out
def leaks(): yield next(iter([]))
def reenters():
    yield next(itself)
itself = reenters()
closes_itself = (closes_itself.close() for _ in [1])
throws_at_itself = (throws_at_itself.throw(KeyError()) for _ in [1])
def tree(n):
    if n:
        yield from tree(n - 1)
        yield n
        yield from tree(n - 1)
def abandoned():
    log = []
    for _ in guarded(log):
        break
    return log
def closed():
    log = []
    generator = guarded(log)
    next(generator)
    generator.close()
    return log, list(generator)
limit = 1
lazy = (n for n in range(5) if n > limit)
limit = 2
log = []
partly = (n * n for n in range(6))
# A generator that is running cannot be resumed.
def restless():
    for step in range(3):
        try:
            yield step
        finally:
            for action in (lambda: next(running), lambda: running.throw(KeyError), lambda: running.close()):
                try:
                    action()
                except ValueError as error:
                    print(error)


running = restless()
print(next(running), running.send(None), running.close(), next(running, "ended"), list(running))
# Each line is an expression.
list(nested(4))
drive(running(), 5, 10, None)
drive(outer(), "sent", None, None, None)
drive(guarded(log), ValueError("x"), None, None), log
drive(guarded([]), KeyError("k"))
drive(yields_in_finally(), None)
drive(in_expressions(log), "A", True, "B", 0, 7), log
running().send(1)
list(leaks())
next(itself)
next(closes_itself)
next(throws_at_itself)
list(tree(3))
abandoned(), closed()
list(lazy), list(lazy)
any(n > 3 for n in partly), list(partly)
(x for x in 5)
type(tree(1)).__name__, type(iter([])).__name__
list((lambda: (yield 1))())
