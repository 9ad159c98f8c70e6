# Each line is an expression.
[format(1234567.891, s) for s in ("", ",", "_.2f", "e", ".0e", "#.0f", "g", ".3", ".10", "+.1%", "015,.2f", "*^20,.1f", "=+15.1f", "G", "n")]
[format(v, ".3") for v in (1.0, 100.0, 999.9, 0.0001, 0.00001, 0.0)], [format(v, "#g") for v in (1.0, 1e10)]
[format(-0.001, s) for s in (".1f", "z.1f")], [format(float(v), s) for v in ("inf", "nan") for s in ("08,", "+F", "%")]
[format(0.5, ".0f"), format(1.5, ".0f"), format(2.675, ".2f"), format(0.1, ".25f"), format(1e22, ",.0f")]
[format(-1234, s) for s in ("d", ",", "08,", "#x", "#010_b", "<08", " ", ".1f", "X", "^9")], format(65, "3c"), format(True, "d"), format(True)
[format("héllo", s) for s in (">7", "^8", ".2", "-<7.3", "07")]
format(1, ".2d")
format(1.0, "d")
format("a", "+")
format("a", ",")
format("a", "=5")
format(1, ",x")
format(1, "5.f")
format(1, "abc")
format([], "5")
"%s %r %5.2f|%-5d|%05d %+d %x %#o %e %c%c %%" % ("a", "a", 3.14159, 42, -42, 1, 255, 8, 12345.678, 65, "b")
"%(a)s %(b)03d" % {"a": [1], "b": 7}, "%*.*f" % (8, 2, 1.0), "%.3d %d %.2s %5s" % (5, 2.9, "abc", None), "%s" % [1, 2], "%s" % ((1, 2),)
"%d" % "a"
"%x" % 1.5
"%f" % None
"%s %s" % (1,)
"%s" % (1, 2)
"%y" % 1
"50%" % ()
"%(a)s" % (1,)
"{} {!r:>5} {{}}".format(1, "a"), "{1} {0[k]} {0[0]} {x.real:{w}}".format({"k": 1, 0: 2}, "b", x=3, w=4), "{a}".format_map({"a": 1})
"{} {}".format(1)
"{0} {}".format(1)
"{a}".format()
"{".format()
"}".format()
"{0!x}".format(1)
"{0:{1:{2}}}".format(1, 2, 3)
repr("it's"), repr('say "it\'s"'), repr("\t\x00\x7f\xa0é\u200b😀\\"), ascii("é😀")
print(1, "a", None, sep="|", end="!\n")
print(1, sep=5)
