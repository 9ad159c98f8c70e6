# A loop passes over the records whose field differs from a part of another variable.
# Each part takes another way out of that, or changes the part meanwhile.
# input: opportunities=opportunities.json
# input: accounts=accounts.json
deals, firms = opportunities["records"], accounts["records"][:6]


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def captured():
    counts = []
    for owner in [deal["Owner"]["Name"] for deal in deals[:3]] + [None, 7]:
        counts.append(sum(1 for deal in deals if deal["Owner"]["Name"] == owner))
    return counts


print([sum(1 for deal in deals if deal["AccountId"] == firm["Id"]) for firm in firms], captured())
print([len([deal for deal in deals if deal["Owner"]["Name"] != other["Owner"]["Name"]]) for other in deals[:4]])
for row in [{"at": 50000}, {"id": 1, "at": 50000.5}, {"at": True}, {"at": None}, {"at": "9"}, {"at": [1]}, {}, [3], {"at": float("nan")}]:
    print(
        attempt(lambda: sum(1 for deal in deals if deal["Amount"] == row["at"])),
        attempt(lambda: sum(1 for deal in deals if deal["Probability"] < row["at"])),
        attempt(lambda: sum(1 for deal in deals if deal["Amount"] >= row["at"])),
    )
for stages in (["Closed Won", "Proposal"], ("Proposal",), [], {0: "Closed Lost", -1: ""}, "ab"):
    print(attempt(lambda: [sum(1 for deal in deals if deal["StageName"] == stages[at]) for at in (0, -1)]))

best, steps = {"Probability": 0}, []
for deal in deals:
    if deal["Probability"] > best["Probability"]:
        best = deal
        steps.append(deal["Id"])
print(steps, deal["Id"])

latest = ["", 0]
for deal in deals:
    if deal["CloseDate"] <= latest[0]:
        continue
    latest[:] = deal["CloseDate"], latest[1] + 1
print(latest, sum(1 for deal in deals if deal["FiscalYear"] > deal["Probability"]))

# A write to the other record counts from the next pass on.
wanted, seen = deals[0], []
for deal in deals[:40]:
    if deal["StageName"] == wanted["StageName"]:
        seen.append(deal["Id"])
        wanted["StageName"] = "Closed Lost" if len(seen) % 2 else "Closed Won"
print(seen)
