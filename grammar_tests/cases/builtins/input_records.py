# input: accounts=accounts.json
# input: grants=grants.json
import json
records = accounts["records"]
first, second, third = records[:3]
first["Type"] = "Changed"
first["Added"] = [1]
first["Owner"]["Name"] += "!"
second.update(Name="Renamed", Extra=1)
del second["Id"]
second["Id"] = "last"
third.setdefault("Name", "unused")
third[5] = third.pop("Phone")
grant = grants["Report_Entry"][0]
grant["Vesting_Schedule_group"].append("more")
records.sort(key=lambda record: record["Name"])
# Each line is an expression.
first, len(first), first["Type"], first.get("Added"), "Added" in first
second, len(second), second.get("Id")
third, third.popitem(), list(reversed(third))[:2]
grants["Report_Entry"][0]["Vesting_Schedule_group"][-2:]
accounts["records"][0]["Name"], accounts["records"] is records, records[5] is records[5], records[5] is records[6]
records[5] == dict(records[5]), records[5] == records[6], {**records[5]} == records[5].copy(), type(records[5]), isinstance(first["Name"], str)
{records[5]["Name"]: 1}.get("" + records[5]["Name"]), json.dumps(records[5]["Owner"], sort_keys=True)
records[5]["name"]
records[5][0]
records[5][[]]
{records[5]}
