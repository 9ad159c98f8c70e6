# A loop reads an array in place when it is reached by `get`, by `or`, or through any other expression.
# Each part takes another way out of that, or changes the array meanwhile.
# input: issues=issues.json


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def noted(value):
    notes.append(value)
    return value


rows, notes = [issue["fields"] for issue in issues["issues"]], []
by_key = {issue["key"]: issue["fields"] for issue in issues["issues"]}
print([label for f in rows[:9] for label in f.get("labels", [])], [label for f in rows[:9] for label in f.get("tags", "ab")])
print([label for f in rows[9:18] for label in f["labels"] or ["none"]], [x for f in rows[18:27] for x in f.get("labels") or ()])
print([c["name"] for key in list(by_key)[:9] for c in by_key[key]["components"]], [c for f in rows[:2] for c in f.get("created")][:4])
print([label for f in rows[27:31] for label in f.get("labels", noted([]))], notes)
print([label for f in rows[31:35] for label in noted(f)["labels"]], len(notes))
print(attempt(lambda: [x for x in rows[35].get("labels", missing)]), attempt(lambda: [x for x in rows[35].get("tags")]))
print(attempt(lambda: [x for x in rows[36]["tags"]]), attempt(lambda: [x for x in by_key["WEB-104"]["customfield_10016"]]))
print(attempt(lambda: [x for x in [1][0]["labels"]]), [x for x in [{"labels": "ab"}][0]["labels"]])

# An empty array gives way to the default before it grows.
bare = next(f for f in rows[40:] if not sum(1 for _ in f["labels"]))
passed_over, kept = (x for x in bare["labels"] or []), (x for x in bare.get("labels", []))
bare["labels"].append("late")
print(list(passed_over), list(kept))

full = next(f for f in rows[60:] if sum(1 for _ in f["labels"]) > 1)
for label in full.get("labels", []):
    if len(full["labels"]) < 6:
        full["labels"].append(label + "!")
    print(label, end=" ")
for f in rows[80:84]:
    f["labels"] = ("written",)
    del f["components"]
print([x for f in rows[79:85] for x in f.get("labels", [])], [len(x) for f in rows[79:85] for x in f.get("components") or ["gone"]])
