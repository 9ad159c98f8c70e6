import numpy as np

nan, inf = np.nan, np.inf
for array in (
    [1.0, 2.0], [0.1, 0.25, 1 / 3], [1e-5, 1.0], [1.0, 1001.0], [1e8, 2.5], [1e100, 1e-100], [-1.5, nan, inf], [nan, -inf], [0.0, -0.0],
    [1e-5, nan], [0.1 + 0.2, 123456.789], [99999999.9], [5e-324], [True, False], [-10, 5], ["a", "it's"], [None, 1.5, "x", [1]][:3],
    np.arange(40) * 1000, np.arange(30) / 7, np.arange(1001), np.arange(2000.0).reshape(40, 50), np.arange(12).reshape(2, 2, 3),
    np.arange(3000).reshape(10, 3, 100), np.zeros((0, 3)), np.zeros(0, int), np.arange(17, dtype=np.int32) * 10, ["word"] * 16, 2.5, "text", True,
):
    print(np.array(array))
    print(repr(np.array(array)))

sample = np.array([[0.000012345, 1234.56789], [2 / 3, 5.0]])
for options in (
    {"precision": 3}, {"suppress": True}, {"precision": 2, "suppress": True, "floatmode": "fixed"}, {"precision": 0},
    {"linewidth": 20}, {"threshold": 2, "edgeitems": 1}, {"formatter": {"float_kind": "{:.1f}".format}},
):
    with np.printoptions(**options):
        print(sample, repr(np.arange(12) / 8), sample[1, 0])
print(sample)
print(np.array2string(sample, precision=2, separator=", ", suppress_small=True))
np.set_printoptions(threshold=np.inf, linewidth=400)
print(len(str(np.arange(1500))))
print(np.poly1d([1.23456, 0, -2, 0.5]), np.poly1d([-2, 1]), np.poly1d([0]), repr(np.poly1d([0, 1, 2.5])), np.poly1d(np.arange(1, 13) / 7), sep="\n")
