import numpy as np
import pandas as pd

df = pd.DataFrame({
    "k": ["b", "a", "b", None, "a", "b"],
    "j": [2, 1, 1, 1, 1, 2],
    "x": [6, 2, 3, 4, 5, 1],
    "y": [1.5, None, 2.25, -3, 1, 2.25],
    "t": ["w", "w", "u", "v", "v", "u"],
    "f": [True, False, True, True, False, False],
})
df["c"] = pd.Categorical(list("ppqqpp"), categories=list("qpr"))
g = df.groupby("k")
two = df.groupby(["k", "t"])[["x", "y"]].sum()
right = pd.DataFrame({"k": ["c", "a", "a", None], "x": [1, 2, 3, 4], "z": [True, False, True, True]})

# Each line is an expression.
g.sum(numeric_only=True), g.size(), g.count(), g.first(), g[["x", "y"]].std(), g.t.max(), g.f.mean(), g.t.nunique()
df.groupby("k", dropna=False, sort=False).x.sum(), df.groupby("c", observed=False).y.mean(), df.groupby(["k", "c"], observed=False).size()
df.groupby(["k", "j"], as_index=False).x.sum(), df.groupby("k", as_index=False).size(), df.groupby(df.x > 2).y.median()
g.agg({"x": ["sum", "max"], "y": "mean"})
g.agg({"x": ["sum", "max"], "y": "mean"}).reset_index()
g.agg(n=("x", "size"), all=("t", list), top=pd.NamedAgg("t", lambda t: t.mode().iloc[0]))
g.x.agg(["sum", lambda x: x.max() - x.min(), np.mean]), g.x.agg(low="min"), g.t.agg(", ".join), g.t.unique()
g.y.describe(), g.x.quantile([0.25, 0.5]), g.y.idxmax(), g.x.nlargest(2)
g.x.transform("sum"), g.y.transform(lambda y: y - y.mean()), g.x.cumsum(), g.cumcount(), g.x.rank(ascending=False), g.x.shift(), g.y.diff(), g.y.ffill()
g.apply(lambda rows: rows.x.sum() + len(rows.name)), g.apply(lambda rows: pd.Series({"n": len(rows), "m": rows.y.max()}))
g.apply(lambda rows: rows.head(1)), df.groupby("k", group_keys=False).x.apply(lambda x: x * 2), g.x.apply(lambda x: {"low": x.min(), "high": x.max()})
g.filter(lambda rows: len(rows) > 2), g.head(1), g.nth(-1), g.get_group("a"), [(key, len(rows)) for key, rows in df.groupby(["j"])], g.ngroups
g.t.value_counts(), g.c.value_counts(normalize=True), df.groupby("k", sort=False).t.value_counts()
g.t.value_counts().unstack(fill_value=0)
g["z"]
two, two.x.unstack(), two.unstack(0), two.stack(), two.unstack().stack(), two.T
two.x / two.x.groupby(level=0).sum(), two.swaplevel().sort_index(), two.reset_index(level="t"), two.loc["a"], two.droplevel(0), two.x.idxmax()
df.groupby(["t", "j"], sort=False).x.sum().unstack(0), df.groupby(["k", "t", "j"]).size().unstack([1, 2])
df.pivot_table(index="k", columns="t", values="x", aggfunc="sum", margins=True)
df.pivot_table(index="k", columns="t", values=["y", "x"], fill_value=0, margins=True, margins_name="Total")
df.pivot_table(index=["k", "j"], values=["y", "x"], aggfunc={"x": "sum", "y": "mean"}, margins=True)
df.pivot_table(index="k", columns="c", values="x", aggfunc=["count", "max"], observed=False)
df.pivot_table(index="k", columns="t", aggfunc="size", fill_value=0), df.pivot_table(columns="t", values=["y", "x"])
df.pivot_table(index="c", columns="f", values="x", aggfunc="sum", fill_value=0, margins=True)
pd.crosstab(df.k, df.t, margins=True), pd.crosstab([df.k, df.j], df.c), pd.crosstab(df.k, df.t, values=df.y, aggfunc="mean")
pd.crosstab(df.k, df.t, normalize="index", margins=True), pd.crosstab(df.k, df.t, normalize="columns", margins=True), pd.crosstab(df.k, df.j, normalize=True, margins=True)
df.pivot(index="x", columns="k", values="y"), df.melt("k", ["x", "y"]), pd.get_dummies(df[["x", "k", "c"]], dtype=int)
df.pivot(index="k", columns="j", values="y")
pd.DataFrame({"a": [[1, 2], [], None, "s"], "b": range(4)}).explode("a"), pd.Series([["p"], ["q", "r"]]).explode()
df[["k", "x"]].merge(right, on="k"), df[["k", "x"]].merge(right, on="k", how="left", suffixes=("", "_r")), df[["k", "x"]].merge(right, how="right")
df[["k", "j"]].merge(right, on="k", how="outer", indicator=True), df[["j"]].merge(right, left_on="j", right_on="x"), len(df.merge(right, how="cross"))
df[["k", "j"]].merge(g.x.sum(), left_on="k", right_index=True), df[["k", "j"]].merge(g.x.sum(), on="k", how="left"), df[["k"]].join(g.y.max(), on="k")
df[["x"]].join(right, how="outer", lsuffix="_l"), right.set_index("k").join(g.y.max(), how="inner")
df.merge(right, left_on="k", right_on="x")
pd.concat([df[["k", "x"]], right]), pd.concat([df.x, df.y.head(2)], axis=1), pd.concat({"p": df.x[:2], "q": df.j[:1]}, names=["part"])
pd.concat([two, two], axis=1, keys=["l", "r"]), pd.concat([right, df], join="inner", ignore_index=True), pd.concat([pd.DataFrame(), right]).dtypes
pd.crosstab(df.k, df.t, dropna=False), pd.crosstab(df.t, df.y, dropna=False, margins=True), df.pivot_table("x", "y", "k", dropna=False)
df.groupby(["k", "y"], dropna=False).x.sum().unstack(), df.groupby("t").k.value_counts(dropna=False).unstack(fill_value=0)
g.x.sum() / df.groupby("t").x.sum(), g.x.sum().add(pd.Series({"a": 1, "z": 2}), fill_value=0), g.x.sum().combine_first(df.groupby("t").x.sum())
[g[["x"]].sum().join(pd.Series({"a": 1, "z": 2}, name="n").rename_axis("m"), how=how).index.name for how in ("left", "right", "inner", "outer")]
df.groupby("j", sort=False).k.value_counts(dropna=False).unstack(), g[["x"]].sum().join(g.y.sum().rename_axis("m"), how="right")
[(s[s != 2].unstack(), s[s > 1].unstack(), s.nlargest(3).unstack(0)) for s in [pd.Series(range(6), [list("aabbcc"), list("zyxzwy")])]]
pd.DataFrame({"g": ["a", "a", "b", "b", None, "c"], "v": list("zyxzwy")}).groupby(["g", "v"]).size().unstack()
pd.DataFrame({"g": list("aabbcc"), "v": ["z", "y", None, "z", "w", "x"], "n": range(6)}).set_index(["g", "v"]).n.head(4).unstack()
[df.to_string(justify=side, col_space=9) for side in ("left", "center")]
np.diff(pd.to_datetime(["2024-01-01", "2024-01-05", "2024-02-01"]).values) / np.timedelta64(1, "D")
[df.pivot_table("y", "k", "x", how, fill_value=0, margins=True) for how in ("sum", "count")], df[:0].pivot_table("y", "k", "t", margins=True), pd.crosstab(df.k[:0], df.t[:0], margins=True)
[dated.groupby(pd.Grouper(key="d", freq="MS")).x.sum() for dated in [df.assign(d=pd.to_datetime(["2025-01-31", None, "2025-03-01"] * 2))]]
df.set_axis(pd.to_datetime(["2025-01-31", None, "2025-03-01"] * 2)).x.resample("MS").sum()
[column.str.cat(df.t, sep="-") for column in (df.c, df.k, df.k.astype("string"), df.k.astype(object))]
pd.DataFrame({"k": [1, 1, 2], "c": pd.Categorical(["a", "", ""])}).groupby("k")["c"].agg(["any", "all"])
pd.Series([1, 2]).groupby([0, 0]).shift(1, fill_value=[0])
