import base64, json
b = "Zoë's\n".encode()
z = 3 - 4j
# Each line is an expression.
b, len(b), b[2], b[::-2], list(b"ab"), b + b"!", b"ab" * 2, b"a" < b"b", b"a" == "a", 90 in b, b"o" in b, {b"a": 1}[b"a"], bytes(2), bytes([1, 255]), bytes("é", "latin-1"), b'"\''
b.decode(), str(b, "utf-8"), str(b"a"), b.hex(), b.hex(":"), bytes.fromhex("0a ff"), b.decode("ascii", "replace"), b"\xff".decode(errors="ignore"), "é€".encode("ascii", "xmlcharrefreplace"), int(b"12"), json.loads(b"[1]")
b.upper(), b.split(b"'"), b" a\x1c b\xa0".split(), b", ".join([b"a", b"b"]), b.strip(), b.startswith((b"x", b"Z")), b.replace(b"\xc3", b""), b.find(39), b"12".isdigit(), b.isascii()
b.decode("ascii")
b"\xe2\x82".decode()
"aéé".encode("ascii")
b.split("a")
b + "a"
bytes([256])
bytes("a")
(1024).to_bytes(2, "little"), (-2).to_bytes(2, signed=True), int.from_bytes(b"\xff\x00", "big", signed=True), int.from_bytes([1, 0])
(256).to_bytes()
base64.b64encode(b), base64.urlsafe_b64encode(b"\xff\xfe"), base64.b64decode("aG k=\n"), base64.urlsafe_b64decode(b"__4=")
base64.b64decode("aGk")
base64.b64decode("a")
base64.b64encode("a")
z, 1j, -1j, z.real, z.conjugate(), abs(z), z * z, z / (1 + 2j), 2 / z, z**2, z**-1, z**0.5, 2**1j, (-8) ** (1 / 3), z + 0.5, complex(1e20, 0), bool(0j), 2 + 0j == 2, hash(z), hash(2 + 0j)
complex("(1e-3-j)"), complex("2j"), complex(1j, 1j), complex(), f"{z:.2f} {z:>10} {1j:.3}", sum([z, 1])
z < 1
z / 0
z // 1
complex("1 + j")
float(z)
ord(b"a")
