from collections import Counter

import matplotlib.pyplot as plt

arr = Counter()
for account in accounts["records"]:
    if account["Type"] == "Customer":
        arr[account["Industry"] or "Unknown"] += account["ARR__c"] or 0
industries, totals = zip(*arr.most_common(6))

fig, ax = plt.subplots(figsize=(7, 3))
ax.bar_label(ax.barh(industries, totals), fmt="${:,.0f}", padding=2)
ax.invert_yaxis()
ax.xaxis.set_visible(False)
ax.spines[["top", "right", "bottom"]].set_visible(False)
ax.set_title("Customers' ARR in the six largest industries")
plt.savefig("arr_by_industry.svg")
