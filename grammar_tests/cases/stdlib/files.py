import csv
import io
import json


def written(text, reading="r", **options):
    with open("case.tmp", "w", **options) as file:
        file.write(text)
    return open("case.tmp", reading)


with open("case.tmp", "w", newline="") as file:
    csv.writer(file).writerows([["a", "b"], [1, "x,y"]])
print(file.closed, list(csv.reader(open("case.tmp", newline=""))))
with open("case.tmp", "w") as file:
    json.dump({"a": [1]}, file)
with open("case.tmp", "a") as file:
    print("", file=file)
print(json.load(open("case.tmp")))
buffer = io.BytesIO(b"abc")
# Each line is an expression.
written("a\r\nb\rc\n").readlines()
written("é\nb", "rb", newline="\r\n").read()
written("é", "rb", encoding="utf-8-sig").read()
written("éab").read(2)
list(written("a\n\nb"))
open("case.tmp", "x")
open("missing.tmp")
open("case.tmp", "z")
open("case.tmp", "w").write(1)
file.write("a")
buffer.seek(1), buffer.write(b"xyz"), buffer.getvalue(), buffer.tell(), buffer.read()
