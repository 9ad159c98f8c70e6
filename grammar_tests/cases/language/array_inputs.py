# An input that is one array becomes a list only when the script takes hold of it. Each input here meets one way of that.
# input: read=catalog.json
# input: grown=catalog.json
# input: deleted=catalog.json
# input: caught=catalog.json
# input: replaced=catalog.json
# input: inner=catalog.json
# input: added=catalog.json
# input: input=catalog.json

print(read[0]["type"], read[-1]["type"], sum(1 for _ in read), [row["type"] for row in read][:3])
read[1]["type"] = "changed"
print(read[1]["type"], bool(read), read is not None, read is read, len(read))
try:
    read[len(read)]
except IndexError as error:
    print(error)

passes = 0
for row in grown:
    passes += 1
    if passes == 2:
        del grown[3:]
        grown.append("last")
print(passes, row, len(grown))

del deleted
try:
    raise ValueError
except ValueError as caught:
    pass
replaced = 1
print(replaced)
del replaced
for name, use in [("deleted", lambda: deleted[0]), ("caught", lambda: [c for c in caught]), ("replaced", lambda: replaced)]:
    try:
        print(name, use())
    except NameError as error:
        print(error)


def shorten():
    first = inner[0]["resource_id"]
    inner.pop(0)
    return first != inner[0]["resource_id"]


print(shorten(), len(inner))
added += [1]
print(added[-1], len(added), input[0]["type"])
