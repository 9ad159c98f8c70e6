big = 10**30
nan = float("nan")
# Each line is an expression.
7 // -2, -7 % 2, 7 % -2, divmod(-7.5, 2), 7 / 2, 2**-1, (-2) ** 63, 2**64, 0**0, -(-(2**63)), -(2**63) // -1
big // 7, -big % 7, big / 3, big >> 90, -big >> 500, 1 << 70, ~big, big & -big, -big | 5, big ^ big
big == 1e30, 2**53 + 1 > 2.0**53, big < float("inf"), 1 == 1.0 == True, nan == nan, nan in [nan], float("nan") in [nan]
True + True, True & False, -True, ~5, True // 1, (-1) ** big, 1**big
1 / 0
1 // 0
1 % 0
1.0 / 0
1.0 // 0
1.0 % 0
divmod(1.0, 0)
0**-1
1 << -1
10.0**400
float(10**400)
10**400 / 1
str(10**4300)
int("1" * 4301)
1 + "a"
"a" + 1
[1] + (2,)
[1] * 1.5
None < 1
-"a"
2 ** "a"
0.1 + 0.2, 1e16, 1e15, 1e-4, 1e-5, 1.5e-5, 1.5e300, -0.0, 5e-324, 1e22, 123456789012345680.0, float("-inf")
round(0.5), round(-1.5), round(2.675, 2), round(0.125, 2), round(-0.001, 2), round(1234.5, -2), round(25, -1), round(35, -1), round(1e300, 2), round(5, -99)
round(nan)
round("1")
round(1.5, 1.0)
int("  -0x_1f ", 16), int("0b11", 0), int("z", 36), int("٤٢"), int(1e20), int(True), int("+5"), int()
int("1.5")
int("1__0")
int("010", 0)
int(None)
int(5, 10)
float(" 1_0.5e1 "), float("-Infinity"), float(".5"), float("5."), float()
float("1,000")
float("")
float([])
pow(3, 200, 1000), pow(3, -1, 7), pow(2, 5, -7), pow(2.0, 3), abs(-big), abs(-0.0)
pow(2, -1, 4)
bin(-5), oct(8), hex(big), (255).bit_length(), (-255).bit_count(), (3).as_integer_ratio(), (5).real, (5).denominator
(0.75).as_integer_ratio(), (2.0).is_integer(), (5e-324).hex(), float.fromhex("-0x1.8p1"), float.fromhex("1p-1075")
hash(-1), hash(big), hash(0.5), hash(-2.0), hash(None), hash((1, (2.5, None))), hash(frozenset([1, 2])), hash(())
sum([0.1] * 10), sum([1, 0.1, 1e16, 1, -1e16]), sum([2**63 - 1, 1, 0.5]), sum([[1], [2]], []), sum([True, True]), sum([], 0.0)
sum(["a"], "")
sum([1, None])
len({v / 100 for v in [nan, nan]}), float("nan") in [float("nan")], len({inf - inf for inf in [1e999] * 3})
float(nan) is nan, +nan is nan, -(-nan) is nan, nan + 0 is nan, abs(nan) is nan, max(nan, 1) is nan
sum([nan]) is nan, round(nan, 2) is nan, divmod(nan, 1)[0] is nan, nan**1 is nan
