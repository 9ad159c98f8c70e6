# The edges of skipping ahead in patterns, and of comparing texts by their characters.
import difflib
import re

matcher = difflib.SequenceMatcher
# Each line is an expression.
re.findall(r"<.*?>", "<a><é€>x<\n><>"), re.findall(r"a.{1,3}?b", "axxxb axxxxb aéééb ab"), re.findall(r".*?é", "abéé")
re.match(r"(.*)(b+)c", "abébbcb").groups(), re.match(r"(.{2,})é", "ééaé€").groups(), re.match(r".{2,}a", "éa")
re.match(r"(\w*)\s*x?(\d)", "ab12").groups(), re.match(r"(?i)(.*)k", "aKb\u212ab").groups(), re.match(r"(.+)\b", "ab, ").groups()
re.findall(r"[aé]{2,3}", "aéaéaaé a"), re.findall(r"(?i)k+", "kK\u212ax"), re.findall(r"a*+ab", "aaab")
re.findall(r"abc*|ab", "ab abcc a"), re.findall(r"(a)b", "aab"), re.findall(r"é€", "éé€"), re.findall("é" * 9 + "x", "é" * 20 + "x")
re.findall(r"(a)|(b)", "ab"), re.match(r"(a)(b)(c)(d)(e)?", "abcd").groups("-"), re.match(r"(?P<x>a)(?P<y>b)?", "a").groupdict()
re.match(r"(a)", "a").group(0, 1, 2)
[(found.span(), found.pos, found.endpos) for found in re.compile("b").finditer("ébéb€b", 2, 5)]
re.search("b", "ébé").endpos, re.compile("").search("éa", 5).span(), re.compile("").search("éa", -1, -1).endpos
matcher(None, "Zoë Müller", "Zoe Müler").get_opcodes(), matcher(None, "abab", "baba").get_matching_blocks()
matcher(None, ["a", "bc", "é", 1], "aébc").ratio(), matcher(None, "aé", ("a", "é", "aé")).ratio(), matcher(None, "", "").ratio()
matcher(None, [[]], "a").ratio()
matcher(None, "ab" * 20, "ba" * 20 + "c").find_longest_match(3, 30, 11, 20), matcher(None, "xab" * 70, "ab" * 110 + "x").ratio()
difflib.get_close_matches("apple", ["ape", "äpple", "apply"]), difflib.get_close_matches("ab", [("a", "b"), "abc"], cutoff=0.9)
re.match(r"(ab)?(a)", "ab").groups(), re.match(r"(a*)?b", "b").groups(), re.match(r"(?:(a)|b)?(a)??c", "bac").groups(), re.findall(r"\b.", "é a€b")
