# The corners of Python's lexical rules.
print(1_000, 0x_fF, 0o17, 0B1_01, 00, 0_0, 09.5, 1e3, 1.e-2, .5E+1, 1_0.0_1e1_0, 1..real, 2j, 09J, 1e1j)
print(1if 1else 2, 0x1for 0, 1and 2, [1for _ in "a"], 1in[1], 1not in[2], 123456789012345678901234567890, 0xFFFFFFFFFFFFFFFFF)

a = 7;a//=2;a**=2;a<<=1;a>>=1;a|=8;a&=13;a^=2;a%=9;a-=1;a+=2;a*=3;a/=2
print(a, ~1, 1<<2, 8>>1, 7//2, 2**3, 1<=2, 1>=2, 1!=2, ..., (n:=2), [1, 2, 3][::2], {(1, 2): 3}[*[1, 2]])

é = 1; ﬁ = 2; _Δ9 = 3
print(é, fi, _Δ9, f"{ﬁ}")  # ü

print("a" 'b' f"{a}" "c\n" f'{-1}' f"{-len('b')}" r"\d" U"x", b"a" rb"\n" Br'\'', """a"b""c""" """""", "" "")
print(f"{a}" f"{'b'}" f"{f'{a}' 'c'}" 'd', f"", f"{a}"[0], "x" f"{n}".upper())
print("a\
b", 'c\\', f"a\
b{1}\\", r"a\
b", f"{1:\x3e3}", f"{"#"}", rf"\n{a}\{a}", f"{{{n}}}", f"{n:{n}}{n!r:>{n + 1}}")
print(f"""{1 # a comment
+ 2 = # and another
} {3
!r
:>3}""", f"{n,} {*[n],} {round(a, 1)} {[i for i in 'ab']} {n!=2} {n==2=}")

if a:
    	print("a tab after spaces")
  # A comment may be indented in any way,
	 
    	print("as may a blank line")
for i in range(2):
  \
     print(i)
  print(1 + \
2)
print("after a form feed")

match = [1]; case = 2; type = 3
match match:
    case [case]:
        case = case + 1
        match -case:
            case type if (lambda: 1)(): print(case, type)
match[0]: int = 4
case: int = 5
print(match, case)
match case,:
    case (only,): print(only, __debug__, f"{only!r\
}")
match *match, :
    case [only]: print(only)
