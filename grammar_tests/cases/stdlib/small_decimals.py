# The edges of decimals that are kept in machine integers.
from decimal import *
import statistics

D = Decimal


def under(work, **settings):
    with localcontext(Context(**settings)) as context:
        return work(), [signal.__name__ for signal in (Inexact, Rounded, Clamped, Subnormal) if context.flags[signal]]


MODES = ROUND_UP, ROUND_DOWN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN, ROUND_05UP
# Each line is an expression.
[D(text) for text in ("1.", ".5", "-.5", "-0", "-0.00", "007.10", "+1", " 1", "1_0", "9" * 19, "9" * 20, "." + "9" * 18)]
D(".")
D("-")
D("")
D("1.2.3")
D("--1")
D(-(2**63)), D(2**63), D(True), D(D("1.50"))
D("1.5") - D("1.50"), D("-1.5") + D("1.5"), D(0) - 0, -D("0.0"), D(0) * -1, D("-5") * 0, D(0) / -3
under(lambda: (D("1.5") - D("1.5"), D(0) - 0, -D(0), +D(0), abs(D(0))), rounding=ROUND_FLOOR)
under(lambda: D("9" * 28) + 1)
under(lambda: D("9" * 28) + D("0.5"))
under(lambda: D(1) + D("1e-38")), under(lambda: D(1) + D("1e-39"))
under(lambda: D(2**128 - 1) + 1, prec=50), under(lambda: D(2**64) * D(2**64), prec=50)
[under(lambda: D(2**128 - 1) * 1, prec=digits) for digits in (1, 37, 38, 39)]
D("1e200") * 10, D("1e200") * D("1e1"), D("1e-200") / 3, D("1e200") > D("1e-200"), D("-1e40") < -1
under(lambda: D("1e-20") * D("1e-20"), Emin=-30), under(lambda: D("1e20") * 1, Emax=30, clamp=1)
D(1) / 3, D(2) / 3, D(1) / 8, D("1.00") / 2, D(100) / D("0.5"), D("1e2") / 4, 1 / D(2**40), D(1) / D("3" * 37), D(1) / D("3" * 38)
D("1234567890123.45") / D("9876543210987.65"), D("9" * 38) / 7
[under(lambda: D(2) / 3, prec=digits) for digits in (1, 36, 37, 38)]
[under(lambda: D(2500001) / 1000000, prec=1, rounding=mode)[0] for mode in MODES]
D(1) / 0
D(0) / 0
[[str(D(text).quantize(D("0.1"), mode)) for text in ("0.25", "-0.35", "0.51", "-0.01", "9.99")] for mode in MODES]
under(lambda: D("1.50").quantize(D("0.1"))), under(lambda: D("0.000").quantize(D("0.1"))), under(lambda: D(1).quantize(D("1e-27")))
D(1).quantize(D("1e-28"))
under(lambda: D("99.99").quantize(D("0.1")), prec=3)
under(lambda: D("1.25").quantize(D("0.1")), traps=[Inexact])
D("1e-50").quantize(1), D("1.5").quantize(10**50), round(D("2.675"), 2), round(D(1250), -2), round(D(0), 300)
float(D("0.1")), float(D(2**53 + 1)), float(D("9007199254740.993")), float(D("1e-15")), float(D("1e-23")), float(D("1e5"))
[D(text).as_integer_ratio() for text in ("-1.50", "0.00", "1e19", "1e-19", "1e-20")]
statistics.mean([D("1.10"), D("2.205"), D(3), D("-0.5")]), statistics.stdev([D("0.00"), D("2.25"), D("1e3"), D("1e-25")])
D(2**127 - 1) + 1, D(-(2**127) + 1) - 1, -(D(-(2**127) + 1) - D(1)), D(1) / D("7" * 29), D(1) / D("7" * 30), D(2**63) * D(-(2**63))
hash(D("2.50")) == hash(2.5), hash(D("-0.1")), hash(D("1e-300")), hash(D("1e300"))
