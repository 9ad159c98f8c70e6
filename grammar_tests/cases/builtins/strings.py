s = "añb😀c"
# Each line is an expression.
len(s), s[1], s[-2], s[1:4], s[::-1], s[::2], s[9:], s[-9:2], s[3:1:-1], list(reversed(s)), s * 2, s * -1, "b" in s
s[9]
s["a"]
5 in s
s.find("c"), s.rfind("b", 0, -1), s.find("", 5), s.find("", 6), s.count(""), "aaaa".count("aa", 1), s.index("😀")
s.index("z")
s.startswith(("x", "añ")), s.endswith("b", 0, 3), s.startswith("", 9)
s.startswith(["a"])
" a  b\x1fc ".split(), " a  b c ".split(None, 1), " a  b c ".rsplit(None, 1), "".split(), "".split(","), "a,,b".split(","), "a--b--c".rsplit("--", 1), " a ".split(None, 0)
"a".split("")
"a\r\nb\n\nc\x0bd\u2028".splitlines(), "a\r\nb".splitlines(True), "a=b=c".partition("="), "a=b=c".rpartition("="), "a".rpartition("=")
"-".join(c for c in "abc"), "".join({"a": 1}), "-".join([])
"-".join(["a", 1])
"-".join(5)
"xxaxx".strip("x"), "\u2003a ".lstrip(), "a.txt".rstrip(".xt"), "abab".removeprefix("ab"), "abab".removesuffix("")
"ab".center(5, "*"), "a".center(4), "é".ljust(3, "·"), "a".rjust(-1), "-5".zfill(4), "a\tbc\td\n\te".expandtabs(4)
"a".center(3, "ab")
"aaa".replace("a", "bb", 2), "ab".replace("", "-"), "abc".replace("bc", ""), "aaa".replace("a", "b", count=1)
"a".replace("a", 1)
"abc".translate(str.maketrans("ab", "xy", "c")), "abc".translate({97: "AA", 98: None}), str.maketrans({"a": 1})
"they're ǆ ßen 3rd".title(), "hELLO wORLD".capitalize(), "ΟΔΟΣ".lower(), "ΟΔΟΣ".title(), "Straße".upper(), "aBß".swapcase(), "ẞſİ".casefold()
[(t.isalpha(), t.isalnum(), t.isdecimal(), t.isdigit(), t.isnumeric()) for t in ("", "é", "5", "²", "½", "五", "a1", "-")]
[(t.islower(), t.isupper(), t.istitle(), t.isspace(), t.isidentifier(), t.isprintable()) for t in ("", "a1", "A_1", "Ab Cd", "AB c", " \n", "1a")]
ord("😀"), chr(233), "a" < "b" < "é", sorted(["b", "B", "a"], key=str.lower), str(), str(1.0), str("a")
ord("ab")
chr(-1)
str.lower(None)
"a".lower(1)
"a".nothing
