# input: accounts=accounts.json
# input: issues=issues.json
# Copies of records that share a shape, and deep copies that keep what holds no values.
import collections
import copy

first, second, third = accounts["records"][:3]
one, two = first.copy(), second.copy()
one["Name"], one["Added"] = "Changed", 1
del two["Id"]
print(first["Name"], one["Name"], two["Name"], "Added" in two, "Id" in third.copy(), one["Owner"] is first["Owner"])
third["Type"] = "Edited"
print(third.copy()["Type"], accounts["records"][3].copy() == accounts["records"][3])

first["Owner"]["Tags"] = shared = ["a"]
second["Owner"]["Tags"] = shared
deep = copy.deepcopy(accounts)
print(deep == accounts, list(deep["records"][0]) == list(first), copy.deepcopy(issues) == issues)
owners = [record["Owner"] for record in deep["records"][:2]]
owners[0]["Tags"].append("b")
print(owners, shared)

looped = {"number": 1, "gone": 2, "list": [1]}
del looped["gone"]
looped["self"] = looped
again = copy.deepcopy(looped)
print(again, again["self"] is again, again["list"] is looped["list"])


class Key:
    pass


keyed = {"a": [], Key(): 1}
print([old is new for old, new in zip(keyed, copy.deepcopy(keyed))])


class Witness:
    """Its copy is what the container around it holds by then."""

    def __deepcopy__(self, memo):
        return len(copy.deepcopy(around, memo))


for around in [{"a": 1, "b": Witness(), "c": 2}, [1, Witness(), 2], collections.deque([1, Witness(), 2], 5)]:
    print(copy.deepcopy(around))
