import decimal
import json
import math
import statistics
from decimal import Context, Decimal as D, getcontext, localcontext
from fractions import Fraction as F

MODES = "UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN 05UP".split()


def within(manager, work):
    manager.__enter__()
    try:
        return work()
    finally:
        manager.__exit__(None, None, None)


def strictly():
    getcontext().traps[decimal.Inexact] = True
    return D(1) / 3


def flags_after(work):
    context = Context(traps=[])
    return work(context), context


# Each line is an expression.
D("0.00") + 5, D("1.10") * 3, D(10) / 4, D(1) / 3, D("1e-15") * D("1e-15"), D("1.5") - D("1.50"), -D("0"), D("-1") * 0
D("9" * 28) + 1, D("1e30") + D("1e-30"), D("0." + "1" * 28) * D("1.1"), sum([D("0.1")] * 3)
D(0.1), D(" 1_000.50 "), D((1, (3, 1, 4), -2)), D("1e3"), D("0.0000001"), D("-inf"), D("nan12"), D(True)
D("1,000")
D(None)
D(1) + 0.5
D(1) / 0
D(0) / 0
D("nan") < 1
D("1e999999") * 10
D("1e30").quantize(D("0.01"))
D("1.5").quantize(D(1), "nearest")
[str(D("-2.505").quantize(D("0.01"), "ROUND_" + mode)) for mode in MODES]
D(-7) // 2, D(-7) % 2, divmod(D("7.5"), D("-2")), D(10).remainder_near(6)
round(D("2.5")), round(D("2.675"), 2), round(D("1250"), -2), int(D("-2.9")), math.floor(D("-2.1")), math.ceil(D("2.1"))
D(2).sqrt(), D("0.25").sqrt(), D(2).ln(), D(1000).log10(), D(2).log10(), D(1).exp(), D("-1e9").exp()
D("1.05") ** 30, D("1.005") ** -360, D(2) ** D("0.5"), D(4) ** D("0.5"), 2 ** D(10)
D("100.00").normalize(), D("1.50").as_tuple(), D("123e5").to_eng_string(), D("0.75").as_integer_ratio(), float(D("0.1"))
f"{D('1234567.895'):,.2f} {D('0.1255'):.1%} {D('-0.001'):z.2f} {D('12.5'):>+9} {D('12345'):.2e} {D('1e3'):f} {D('1.5'):08,}"
"%.2f %s %d" % (D("1.005"), D("1.10"), D("7.9"))
format(D(1), "d")
hash(D("2.50")) == hash(2.5) == hash(F(5, 2)), hash(D("-1e3")) == hash(-1000), len({D("1.0"), 1, F(1), 1.0})
D("0.1") == 0.1, D("0.5") == F(1, 2), F(1, 3) < D("0.34"), 0.25 <= F(1, 4), sorted([D("2"), 1.5, F(7, 4), 1])
within(localcontext(prec=4, rounding=decimal.ROUND_DOWN), lambda: D(2) / 3), D(2) / 3
within(localcontext(), strictly)
within(localcontext(prec=decimal.MAX_PREC), lambda: D(1) / 8 + D("1e40"))
flags_after(lambda context: context.divmod(1, 0))
flags_after(lambda context: context.create_decimal("1e-1000030"))
Context(Emax=20, clamp=1).divide_int(-2, D("inf")), Context(prec=3).create_decimal("1.2345")
Context(prec=0)
F(6, -8), F("1.25"), F(" 3/4 "), F(0.1), F(D("1.1")), F(F(1, 2), 3), str(F(4, 2))
F(1, 0)
F("a")
F(1, 3) + 1, 1 - F(1, 3), F(1, 3) * 0.5, F(7, 2) // 1, F(7, 2) % F(2, 3), F(2, 3) ** -2, F(4) ** F(1, 2), 2 ** F(-1)
F(1, 3) + D(1)
F(math.pi).limit_denominator(1000), round(F(5, 2)), round(F(22, 7), 2), math.trunc(F(-7, 2))
f"{F(1, 3):.3f} {F(1, 8):.1%} {F(12345, 7):,} {F(1, 30000):g} {F(999, 1):.1e} {F(1, 2):>6}"
statistics.mean([D("1.10"), D("2.25")]), statistics.stdev([D(1), D(2), D("4.5")]), statistics.median([D(1), D(2)])
statistics.mean([F(1, 3), F(1, 2)]), statistics.variance([F(1, 3), F(1, 2), 1]), statistics.fmean([D(1), F(1, 2)])
statistics.quantiles([D(1), D(2), D(4)]), statistics.harmonic_mean([D(2), D(3)])
[[issubclass(signal, base) for signal in (decimal.DivisionByZero, decimal.DivisionUndefined, decimal.FloatOperation, decimal.Overflow, decimal.Underflow)] for base in (decimal.DecimalException, ZeroDivisionError, TypeError, decimal.Rounded, decimal.Subnormal)]
json.dumps(D(1))
D((0, [1, True], 0)), D((1, (1, 2), "F")), D((0, (1, 2), "n"))
D((0, 1, 0))
D((0, {1}, 0))
D((0, None, "F"))
D((0, (10,), "F"))
D((0, (1,), 10**30))
