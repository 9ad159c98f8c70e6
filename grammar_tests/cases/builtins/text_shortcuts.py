# The edges of searching, splitting and writing text quickly.
import unicodedata


class Name(str):
    pass


# More false starts than a search puts up with.
MISLEADING = "a" * 30 + "ab" + "é" + "a" * 30 + "ab"
# Each line is an expression.
MISLEADING.find("ab"), MISLEADING.find("ab", 32), MISLEADING.count("ab"), MISLEADING.count("aa"), MISLEADING.find("ac")
MISLEADING.split("aab"), MISLEADING.partition("bé"), MISLEADING.replace("aaaa", "é", 9)
"aé".replace("", "-"), "aé".replace("", "-", 2), "".replace("", "-"), "aé".count(""), "aaa".replace("aa", ""), "a".replace("a", "b", 0)
len("é,".replace("é", "ab" * 20)), len(("x" * 40).replace("x", "")), "€¢".split("¢"), ",".split(","), "a,b,".split(",", 2), "a,b".split(",", 0)
" a\x01b\x1cc\xa0d¢e\u2003f€ ".split(), " a  b c ".split(None, 1), "  ".split(None, 0), " a ".split(None, 1), " a b ".rsplit(None, 1)
"€(1)€".strip("()$€"), "ééa".lstrip("é"), "aaa".strip("a"), "a".strip(""), "[a]".strip("!#$%&()*+,-./:;<=>?@[]"), "\u2003a\x1f".strip()
[type(text).__name__ for text in (Name("a").strip(), Name("a").replace("b", ""), Name("a").removeprefix("b"), Name("a").removesuffix("b"))]
"o'neil mc-DONALD 3rd_x".title(), "hELLO wORLD".capitalize(), "".title(), "".capitalize(), "1A".capitalize()
[ascii(unicodedata.normalize(form, "\u0301e\u0301\u0323x<\u0338ﬁé")) for form in ("NFC", "NFD", "NFKC", "NFKD")]
unicodedata.normalize("NFX", "a")
"a".encode("utf-8-sig"), "a".encode("Latin_1"), b"a".decode("utf-8-sig"), b"\xe9".decode("latin-1"), "Zoë".encode("ascii", "ignore")
1e-4, 9.999e-5, -1e15, 999999999999999.9, 1e16, -0.0, str(-(2**63)), str(True)
f"{0.004:.2f} {0.4:.0f} {12.6:.0f} {1e-9:.19f} {1234.5:012,.1f} {123456:,} {0xABCDE:_x}"
float("+.5"), float(" 1 "), float("1_0"), float("-Infinity"), float("1." + "0" * 40)
"-".join(["a", Name("b")]), "é".join(("a", "b" * 30)), len("é".join(["a", "b"])), "-".join([]), "".join([""])
"-".join(["a", 1])
"a\x01¢\x85b\u2027\u2028c\r\n".splitlines(True), f"{'é':>49}|{'é':>50}|{'a':*<3}", "%-3s|%3s|%.1s" % ("é", Name("a"), "éa")
"é,1,".replace(",", ""), "é 1".replace(" ", "_"), ",".replace(",", ""), "a\0".replace("\0", ""), "ab".replace("a", "\0")
[len(("a" * n + ",").replace(",", new)) for n in (30, 31, 32, 33) for new in ("", ";")], "a,b,c".replace(",", "", 1)
["zaz".strip(("0123456789" * 4)[:at] + "z" + ("0123456789" * 4)[:after]) for at in (0, 7, 8, 15, 16, 33) for after in (0, 1, 9)]
"\x02a\x02".strip("€€€€€€"), "¬a¬".strip("€€€"), "€a€".strip("0123456789abcdef€")
sorted(["2024-01-10", "2024-01-09", "2024-01-1", "2024-01-éa", "2024-01-09T00:01", "2024-01-09T00:00", "2024-01-09T00:00:"])
