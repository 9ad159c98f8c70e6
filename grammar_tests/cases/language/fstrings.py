row = {"name": "Zoë", "tags": ["a", "b"]}
width, value = 9, 1234.5678
# Each line is an expression.
f"{row["name"]!r:>{width}} {", ".join(row["tags"])}"
f"{value=:.1f} { value = } {row['name']=!s} {row['name']!a}"
f"{{{width}}} {value:{"0"}{width}.{2}f} {f"{f"{width}"}"}"
f"a\tb\N{BULLET}" "plain{}" rf"\n{width}" f''
f"{width:\x2a<4} {"\n".join("ab")!r} {width!=3} {(lambda: 1)()} {(n := 2)} {1,}"
f"{None} {True:5} {[1, "a"]} {value:,}"
f"{None:>5}"
f"{"a":d}"
