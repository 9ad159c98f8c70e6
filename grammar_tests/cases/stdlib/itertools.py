from itertools import *
import operator
def rest_after_islice():
    numbers = iter(range(10))
    return list(islice(numbers, 1, 6, 3)), list(numbers)
def pairs_after_an_error():
    pairs = pairwise(map(lambda n: 6 // n, [1, 2, 0, 3, 6]))
    try: list(pairs)
    except ZeroDivisionError: return list(pairs)
first, second = tee(iter("abc"))
def rest_after_an_error(items):
    try: next(items)
    except TypeError: return list(items)
# Each line is an expression.
list(islice(count(1, 0.5), 3)), list(islice(cycle("ab"), 5)), list(cycle([])), list(repeat(0, 2)), list(repeat(0, -1)), rest_after_islice()
list(accumulate([3, 1, 4], max)), list(accumulate([1, 2], operator.mul, initial=10)), list(accumulate([]))
list(chain("ab", [], [1])), list(chain.from_iterable([[1], "a"])), list(compress("abc", [1, 0, 1, 1]))
list(dropwhile(bool, [1, 0, 1])), list(takewhile(bool, [1, 0, 1])), list(filterfalse(None, [1, 0])), list(starmap(pow, [(2, 3)]))
list(zip_longest("ab", [1], fillvalue="-")), list(zip_longest()), list(pairwise("abc")), list(pairwise("")), list(batched("abcde", 2))
list(batched("abc", 2, strict=True))
islice([], -1)
[(k, list(g)) for k, g in groupby([1, 3, 2, 5, 7], lambda n: n % 2)], [(k, list(g)) for k, g in list(groupby("aab"))], [k for k, _ in groupby("aabba")]
next(first), list(second), list(first)
list(product("ab", range(2))), list(product("ab", repeat=2)), list(product()), list(product([], "a"))
list(permutations(range(4), 2)), list(permutations("abc")), list(permutations("a", 2)), list(permutations("ab", 0))
list(combinations(range(5), 3)), list(combinations("a", 2)), list(combinations("", 0)), list(combinations_with_replacement("abc", 2)), list(combinations_with_replacement("", 1))
combinations("a", -1)
type(count()).__name__
pairs_after_an_error()
rest_after_an_error(chain(5, [2])), rest_after_an_error(chain(map(abs, ["a", -1]), [2]))
