import math
from collections import Counter

import numpy as np
import pandas as pd

nan = math.nan
s, t = pd.Series([1.0, None, None]), pd.Series(["a", None, None])
a = np.array([1.0, np.nan, np.nan])
df, g = pd.DataFrame({"s": s, "t": t}), pd.DataFrame({"k": s, "v": [1, 2, 3]})
# Each line is an expression.
len(set(s.tolist()))
len(set(s))
len(set(a.tolist()))
len(set(a))
len(set(t))
[x is np.nan for x in s]
[x is np.nan for x in t]
s.apply(lambda x: x is np.nan).tolist()
np.nan in s.tolist()
math.nan is np.nan
len(Counter(r["s"] for r in df.to_dict("records")))
len({r.s for r in df.itertuples()})
s.map({np.nan:5}).tolist()
s.tolist()==s.tolist()
s.map({np.nan:5,1.0:2}).tolist()
s.replace({np.nan:5}).tolist()
s.replace(nan, 0).tolist()
s.isin([np.nan]).tolist(), s.isin([nan]).tolist(), s.isin(s.tolist()).tolist()
pd.Series(s.tolist()).value_counts(dropna=False)
pd.Series(s.tolist(), dtype=object).value_counts(dropna=False)
pd.Series(s.tolist(), dtype=object).unique()
pd.Series(s.tolist()).equals(s)
s.astype(object).nunique(dropna=False)
s.astype(object).duplicated().tolist()
g.groupby("k", dropna=False).v.sum().to_dict()
g.groupby("k", dropna=False).get_group(np.nan)
g.groupby("k", dropna=False).v.sum()[np.nan]
g.groupby("k",dropna=False).v.sum().rename({np.nan:"x"})
g.groupby("k",dropna=False).v.sum().rename(index={nan:"x"})
g.groupby("k",dropna=False).v.sum().index.map({np.nan:"x",1.0:"y"})
g.merge(g, on="k").shape
g.set_index("k").v.to_dict()
g.set_index("k").loc[np.nan]
np.nan in g.set_index("k").index
g.pivot_table(index="v", columns="k", aggfunc="size", dropna=False)
pd.crosstab(g.k, g.v, dropna=False)
g.drop_duplicates("k")
g.astype(object).drop_duplicates("k")
g.set_index(["k", "v"]).index.tolist()
g.groupby(["k", "v"], dropna=False).size().unstack()
pd.Series(list(zip(s, [1, 1, 1]))).nunique()
pd.get_dummies(s, dummy_na=True)
s.astype("category").cat.codes.tolist()
s.mode(dropna=False)
np.unique(s.tolist())
