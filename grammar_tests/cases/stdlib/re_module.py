import re
def spans(pattern, text, flags=0):
    return [match.span() for match in re.finditer(pattern, text, flags)]
def mistake(pattern):
    try:
        re.compile(pattern)
    except re.error as error:
        return str(error)
found = re.search(r"(?P<key>\w+)=(\d+)(x)?", "é: naïve=42;")
word = re.compile(r"^\w+", re.I | re.M)
# Each line is an expression.
found, found[0], found["key"], found.group(1, 2), found.groups(), found.groups(""), found.groupdict(), found.span(2), found.start(3), found.regs
found.lastindex, found.lastgroup, found.pos, found.endpos, found.string, found.re, found.expand(r"\2:\g<key>\3\n"), bool(found)
found.group(4)
found["missing"]
word, word.pattern, word.flags, word.groups, dict(found.re.groupindex), word == re.compile(r"^\w+", 10), re.compile(word) is word, isinstance(word, re.Pattern)
word.findall("ab cd\nef"), word.match("ab", 1), word.search("ab\ncd", 1, 4), re.compile(r"(?<=a)b").match("ab", 1), re.compile("b$").search("abc", 0, 2)
re.I, re.I | re.A | re.S, re.NOFLAG, re.I is re.IGNORECASE, re.I == 2, int(re.M), re.I + 1, re.I & re.M, ~re.I, 0 | re.X, str(re.S), f"{re.S}", re.I in re.I | re.M, re.I.name, re.I.value
spans("", "aé"), spans(r"\b|a", "a b"), spans("a*", "baac"), spans("$", "a\n"), spans("a*?", "aa"), spans(r"\B", ""), spans("^", "a\nb\n", re.M)
re.split(r"(,)|;", "a,b;c"), re.split(r"\s*", "a b"), re.split(",", "a,b,c", maxsplit=1), re.split(",", "a,b", maxsplit=-1)
re.sub("x*", "-", "axxb"), re.subn(r"\d", lambda m: str(int(m[0]) * 2), "a1b7", count=5), re.sub("a", r"\-\0\101", "a"), re.sub("a", lambda m: None, "bab")
re.findall(r"(a)|(b)", "ab"), re.findall(r"(a)?b", "bab"), re.findall(r"(\w)\1", "aAbb", re.I), re.findall(r"(<)?\w+(?(1)>|$)", "<a> b c")
re.match(r"(a|ab)(c|bcd)(d*)", "abcd").groups(), re.match(r"(a*)*", "aa").groups(), re.match(r"(?:(a)|b)*", "ab").groups(), re.match(r"(a{1,2}?){2}$", "aaa").groups()
re.match(r"a*+a", "aa"), re.match(r"(?>a|ab)c", "abc"), re.match(r"(?:ab)++c", "ababc"), re.findall(r"(?<!\$)\b\d+(?!%)\b", "$5 6 7%"), re.fullmatch(r"a|ab", "ab")
re.findall(r"\w+|\d", "né_٣ ½"), re.findall(r"(?a)\w+", "né_1"), re.findall("(?i)[k-s]", "\u212aſK"), re.findall("(?i)σ", "Σςσ"), re.findall("(?i)[0ᾈ]", "ᾀᾈ"), re.findall(r"[]\-^a-]", "]-^ab"), re.findall(r"\N{EM DASH}|\x41|{,", "—A{,")
re.match("""(?x) (\\d+)  # digits\n \\ [ ] (?-x: )""", "12   "), re.match("(?s:.)(?#note).", "\n\n"), re.escape("a.b-c_d é$1\n")
[mistake(pattern) for pattern in ("(", ")", "[a", "*", "a**", "^*", "a{2,1}", r"\q", "\\", r"\2", r"(a\1)", "[z-a]", r"[\d-z]", r"\x4", r"\400", "a\n(")]
[mistake(pattern) for pattern in ("(?<=a+)", "(?P<1>a)", "(?P<a>)(?P<a>)", "(?P=b)", "(?<n>a)", "a(?i)", "(?au)", "(?i-i:a)", "(?(1)a|b|c)", "(?(2)a)", "(?#")]
re.sub("a", r"\1", "a")
re.sub("a", r"\d", "b")
re.sub("a", r"\g<x>", "a")
re.sub("a", lambda m: 1, "a")
re.sub("a", lambda m: 1 if m.start() > 2 else "", "baba")
re.sub("a", 1, "a")
re.search("a", None)
re.search(None, "a")
re.search(word, "a", re.I)
re.compile("a", re.L)
re.search("a", "b").group()
len(re.match(r"(?:a|b)*", "ab" * 20000)[0])
