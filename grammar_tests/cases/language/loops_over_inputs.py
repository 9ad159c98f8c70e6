# A loop reads an input's array where it lies, and skips the records that its first test turns away. Each part here
# changes the array, its records or the test while the loop runs.
# input: accounts=accounts.json
# input: issues=issues.json


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


# Every kind of first test, as a guard and as a condition.
tier, limit = "Enterprise", 5
print(len([a for a in accounts["records"] if a["Type"] == "Customer"]))
print(len([a for a in accounts["records"] if a["Type"] != "Customer" and a["NPS__c"]]))
print(len([a for a in accounts["records"] if not a["Website"]]))
print(len([a for a in accounts["records"] if not (a["NPS__c"] is None or a["Type"] == "Prospect")]))
print(len([a for a in accounts["records"] if a["NPS__c"] or 0]))
print(len([a for a in accounts["records"] if not (a["NPS__c"] or 0)]))
print(len([a for a in accounts["records"] if a["Type"] == "Partner" or a["Num_SKUs__c"] > 10]))
print(len([a for a in accounts["records"] if a["Tier__c"] == tier if a["Num_SKUs__c"] >= limit]))
print(len([a for a in accounts["records"] if a["Industry"] in ("Retail", "Energy")]))
print(len([a for a in accounts["records"] if a["Industry"] not in ["Retail", "Energy"]]))
print(len([a for a in accounts["records"] if a["NPS__c"] not in ("8", "")]))
print(len([a for a in accounts["records"] if a["Owner"] in ("Retail", "Energy")]))
print(len([a for a in accounts["records"] if a["Owner"]["Name"] < "M"]))
print([i["key"] for i in issues["issues"] if i["fields"]["status"]["statusCategory"]["key"] == "new"][:4])
print(attempt(lambda: [a for a in accounts["records"] if a["NPS__c"] > 100]))
print(attempt(lambda: [i for i in issues["issues"] if i["fields"]["assignee"]["displayName"] == "nobody"]))

# Comprehensions that only pick, from fields of every kind.
print([a["NPS__c"] for a in accounts["records"]][::20], [a["ARR__c"] for a in accounts["records"] if not a["Website"]][::9])
print([i["fields"]["labels"] for i in issues["issues"]][80:95:7], [a["Owner"] for a in accounts["records"]][-2])
print(sorted({a["Tier__c"] for a in accounts["records"]}), sorted({a["Num_SKUs__c"] for a in accounts["records"]}))
print([a["Name"] for _ in "ab" for a in accounts["records"] if a["Num_SKUs__c"] > 17])
print(attempt(lambda: [i["fields"]["assignee"]["displayName"] for i in issues["issues"]]))

# The variable is left with the last record, and `else` runs.
for a in accounts["records"]:
    if a["Type"] == "no such type":
        print("never")
else:
    print(a["Name"])
count = 0
for a in accounts["records"]:
    if a["Type"] == "Customer" or a["NPS__c"] is None:
        continue
    count += 1
print(count, a["Name"])
for a in accounts["records"]:
    if a["Type"] == "Customer":
        continue
print(a["Name"])

# The other operand changes, or is the loop's own variable.
best, records = 0, []
for a in accounts["records"]:
    if a["Num_SKUs__c"] > best:
        best = a["Num_SKUs__c"]
        records.append(best)
print(records)
passes = 0
for a in accounts["records"]:
    if a["Type"] != a:
        passes += 1
        a = "Customer"
print(passes)

# A generator that is taken from one item at a time.
prospects = (a["Name"] for a in accounts["records"] if a["Type"] == "Prospect")
print(next(prospects), next(prospects))

# The array grows, shrinks and is replaced while a loop is in it.
seen = []
for issue in issues["issues"][:30]:
    for label in issue["fields"]["labels"]:
        seen.append(label)
        if len(issue["fields"]["labels"]) < 3:
            issue["fields"]["labels"].append(label + "!")
print(len(seen), seen[:9])
kept = []
for issue in issues["issues"]:
    if issue["fields"]["issuetype"]["name"] == "Bug":
        kept.append(issue["key"])
        del issues["issues"][-3:]
print(len(kept), len(issues["issues"]), issue["key"])
for issue in issues["issues"][30:]:
    for component in issue["fields"]["components"]:
        issue["fields"]["components"] = []
        seen.append(component["name"])
print(len(seen), seen[-3:])

# The generator that was begun above goes on in the array as it is now.
accounts["records"].reverse()
print(next(prospects), next(prospects))

# A later record is written to, and a record gives way to something else.
names, rows = [], accounts["records"]
for position, a in enumerate(rows):
    a["position"] = position
for a in rows:
    if a["Type"] == "Partner":
        names.append(a["position"])
        rows[min(a["position"] + 2, len(rows) - 1)]["Type"] = "Partner" if len(names) < 4 else "Other"
print(names)
rows[50:52] = [{"Type": "Own"}, None]
print(attempt(lambda: [a for a in rows if a["Type"] == "Own"]), [a for a in rows[:51] if a["Type"] == "Own"])
