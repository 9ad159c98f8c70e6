import numpy as np
import pandas as pd

df = pd.DataFrame({
    "k": ["b", "a", "b", None, "a", "b"],
    "j": [2, 1, 1, 1, 1, 2],
    "x": [6, 2, 3, 4, 5, 1],
    "y": [1.5, None, 2.25, -3, 1, 2.25],
    "t": ["w", "v", "u", "v", "w", "u"],
    "f": [True, False, True, True, False, False],
})
c = pd.Series(pd.Categorical(list("ppqqpp"), categories=list("qpr")), name="c")
s = df.set_index("x")["y"]
n = df["y"].round().astype("Int64")
flags = pd.Series([True, None, False, True, None, True])
nested = [{"a": {"b": {"q": 1}, "r": 2}, "c": 2, "l": [{"z": {"y": 1, "v": {"u": 1}, "s": 2}, "w": 2}, {"w": 3}]}, {"a": None, "c": 3, "l": []}]


def changed(frame, key, value, how="loc"):
    frame = frame.copy()
    (getattr(frame, how) if how else frame)[key] = value
    return frame


def named(frame):
    frame = frame.copy()
    frame.index.name, frame.columns.name = "row", "column"
    return frame


# Each line is an expression.
df
df.dtypes
named(df)
pd.DataFrame([{"a": 1}, {"b": None, "a": 2.5}, {"c": True}]).dtypes
pd.DataFrame([(1, "a"), (2, None)], columns=["n", "s"], index=["p", "q"])
pd.DataFrame({"p": s, "q": {1: 2, 9: 3}})
pd.DataFrame.from_dict({"r": {"a": 1, "b": 2}, "s": {"a": 3}}, orient="index")
pd.DataFrame(np.arange(6).reshape(2, 3) / 7)
pd.DataFrame(columns=["a"]), pd.Series([]), pd.DataFrame(), df[:0].x
pd.Series([1e-7, 1]), pd.Series([1e9 + 0.25, 2]), pd.Series([1e15, -1.0]), pd.Series([[1, "a"], {"b": "c"}, 1.5, None])
pd.DataFrame({f"column_{i}": range(70) for i in range(14)})
pd.Series(range(100), name="n") / 3
df.to_string(index=False, float_format="{:.1f}".format, na_rep="-")
df.to_string(formatters={"x": "{:03d}".format}, header=False), s.to_string()
pd.Index(range(0, 300, 2)).astype(float), pd.Index([f"label {i}" for i in range(12)]), df.columns, df.set_index(["k", "j"]).index
df.k.unique(), c.unique(), n.unique(), df.y.unique(), df.values[:2], c
df.info()
pd.json_normalize(nested).columns
pd.json_normalize(nested, "l", ["c", ["a", "r"]], errors="ignore", record_prefix="l.")
pd.json_normalize(nested, max_level=1, sep="_").columns
df.loc[2], df.iloc[-1, 2], df.loc[1:3, "x":"t"], df.loc[df.f, ["t"]], df[df.y > 1].index, s[6], s.iloc[:2]
df.set_index(["t", "j"]).loc["u"], df.set_index(["t", "j"]).loc[("u", 2), "x"], df.set_index(["t", "j"]).x.loc[:, 1]
df.set_index(["t", "j"]).xs(1, level="j")
df[flags]
df["z"]
changed(df, (df.x > 3, "new"), "big")
changed(df, (df.x > 3, "x"), 0.5)
changed(df, (df.x > 3, "x"), np.nan).x
changed(df, (df.x > 3, ["x", "j"]), [0, 9])
changed(df, (df.f, "y"), df.x * 2).y
changed(df[["x", "y"]], "Total", df[["x", "y"]].sum())
changed(df, 6, ["z", 1, 2, 3, "t", True]).dtypes
changed(df, (9, "x"), 1)
changed(df, (0, 2), 7, "iloc").x, changed(s, 99, 1, None), changed(df, ["p", "q"], df[["x", "y"]], None)
df.x / df.j, df.x // 0, df.x % 4, df.x**2, 1 - df.y, df.k + "-" + df.t, -df.x, ~df.f
s + s.head(3), s.add(s.head(3), fill_value=0), df[["x", "y"]] - df[["x", "y"]].mean()
df[["x", "y"]].div(df.j, axis=0)
df.k != "a", (df.k > "a") | df.f, flags & df.f, n > 1, n + 1, n / 2
df.x > "a"
bool(df.x)
df.sum(numeric_only=True), df[["x", "y", "f"]].mean(axis=1), df[["x", "t"]].max(), df.count(), df.nunique()
df.y.sum(), df.x.sum(), df.y.std(), round(df.y.skew(), 9), round(df.y.kurt(), 9), df.y.sem(), df.y.median(), df.t.min(), n.sum(), n.mean(), df.y[:0].mean()
flags.sum(), flags.mean(), df.y.sum(skipna=False), df.f.any(), s.idxmax(), s.argmin(), df.y.quantile(0.3), df.x.nunique()
df.t.mean()
df.describe()
df.describe(include="all")
df.t.describe(), df.y.describe(percentiles=[0.05, 0.995]), df[["x", "y"]].quantile([0.1, 0.9])
df.corr(numeric_only=True), df[["x", "y", "j"]].corr("spearman"), df[["x", "y"]].cov(), round(df.x.corr(df.y, method="kendall"), 9)
df.y.cumsum(), df.y.cummax(), df.x.shift(-2), df.f.shift(), df.x.diff(), df.y.pct_change(), df.y.rank(method="dense", ascending=False, pct=True)
df.fillna({"k": "none", "y": 0}), df.fillna(0).dtypes, df.ffill(), df.y.interpolate(), df.dropna(), df.dropna(axis=1)
df.x.where(df.f), df.x.mask(df.f, -df.x), df.x.clip(1.5, 4), df.y.combine_first(df.x), df.y.between(1, 2), df.k.isin(["a", None])
df.replace({"a": "A", 1: 100}), df.t.replace({"u": 1}), df.replace(r"[uv]", "_", regex=True).t, df.y.replace(np.nan, None)
df.astype(str).iloc[1], df.astype({"f": int, "t": "category"}).dtypes, pd.to_numeric(pd.Series(["1", " 2.5", "", "x", None]), errors="coerce")
df.y.astype(int)
df.sort_values(["k", "y"], ascending=[False, True], na_position="first"), df.t.sort_values(key=lambda t: t.map({"w": 0, "u": 1, "v": 2}), kind="stable")
df.nlargest(2, "y"), df.y.nsmallest(4, keep="all"), s.sort_index(ascending=False), df.sample(3, random_state=1).index
df.k.value_counts(dropna=False), c.value_counts(normalize=True), df.x.value_counts(bins=2), df[["k", "j"]].value_counts(), df[["t"]].value_counts().to_dict()
df.y.mode(), df.duplicated(["k", "j"], keep=False), df.drop_duplicates("t", keep="last"), pd.factorize(df.k)
df.rename(columns=str.upper).drop(index=[0, 1], columns="T").reset_index(), s.reindex([1, 9], fill_value=0), s.rename("z").rename_axis(None).add_prefix("n")
df.apply(lambda row: row.x * row["j"], axis=1), df[["x", "y"]].apply(lambda column: column.max() - column.min()), df.t.apply(lambda t: pd.Series({"a": t, "b": 1}))
df[["x", "y"]].agg(["sum", "max"]), df.agg({"x": "sum", "y": "mean"}), df[["x"]].map(str), df.assign(z=lambda d: d.x + 1, o=1).pipe(len)
df.to_dict("records")[1], df.head(1).to_dict(), list(df.head(2).itertuples()), [row.tolist() for _, row in df[["x", "y"]].head(1).iterrows()]
pd.cut(df.x, 3), pd.cut(df.x, [1, 3, 6], include_lowest=True).value_counts(), pd.qcut(df.y, 3, labels=False), pd.qcut(df.x, 2, retbins=True)
c.cat.codes, c.cat.set_categories(["p", "q"], ordered=True).max(), c.sort_values(kind="stable"), c.map(str.upper), c.cat.remove_unused_categories().dtype
np.log(df.x), np.where(df.f, df.x, 0), np.mean(df.y), np.std(df.y), np.round(df.y, 1), np.maximum(df.x, 3), np.median(df.x), np.arange(6) * df.x
np.float64(2) * df.x, np.sqrt(df[["x", "j"]]), np.sum(df[["x", "j"]]), np.clip(df.x, 2, 3), np.select([df.x > 4, df.f], ["a", "b"], "c"), np.isnan(df.y)
df.columns.difference(["k"]), df.index + 1, s.index.max(), df.columns.map(len), df.columns[df.dtypes == "int64"], df.select_dtypes("object").columns
pd.cut(df.y, [0, 2, 5]), pd.Categorical([1, np.nan]), df.y.value_counts(dropna=False), df.set_index(["k", "j"]).x, df[["t"]].value_counts().index
pd.Series(pd.Categorical([], categories=[letter * 8 for letter in "abcdefg"])), c.value_counts().index, pd.Index(["a" * 21, "b" * 21, "c" * 6], name="n")
pd.DataFrame({"n": n, "y": df.y}).T.dtypes, df.set_index(["j", "t"]).sort_index().loc[pd.IndexSlice[:, "u":"v"], :]
pd.to_numeric(pd.Series(["1", "200"]), downcast="integer"), pd.unique(np.array(["b", "b"], dtype=object))
[pd.DataFrame({"c" * width + str(at): [at] for at in range(12)}) for width in range(4, 12)]
pd.DataFrame({(f"g{at // 3}", f"column_{at}"): [at] for at in range(14)})
[(r.dtype, r.tolist()) for r in (df.t.replace("v", None), df.t.replace({"v": None}), df.t.replace("^v", None, regex=True), n.replace(2, None), df.x.replace(2, pd.NaT))]
[[int(column.isin([gap]).sum()) for gap in (None, np.nan, pd.NA, pd.NaT)] for column in (df.k, df.y, n, flags, pd.Series(pd.to_datetime(["2024-01-01", None])))]
n.map(str).tolist(), n.map(lambda v: v), n.apply(lambda v: 0.5), n.map({2: 7}), n.map({2: True}), n.map(str, na_action="ignore"), df.k.astype("string").map(str)
n == None, n != np.nan, n == pd.NA, df.groupby(flags.shift(-2), dropna=False).size(), pd.cut(df.x, 2).agg(["min", "max"])
pd.Series(pd.to_datetime(["2024-01-01", None])).fillna(""), pd.Series(pd.to_datetime(["2024-01-01", None])).fillna("-")
pd.cut(df.x, [1, 3, 5]).tolist(), pd.cut(df.x, [1, 3, 5]).astype(str), pd.cut(df.x, [0, 3, 6]).astype(str), n.apply(lambda v: None if pd.isna(v) else 1)
np.isnan(n), np.sign(n), np.maximum(n, 0), np.logical_and(df.f, n), np.power(n, 0), 1 ** n, n & df.f, df.f | n
n.value_counts(dropna=False, sort=False), flags.astype("boolean").diff(), flags.astype("boolean") + df.f, np.isnan(flags.astype("boolean"))
np.floor_divide(df.x, df.j - 1), np.bitwise_and(df.x, df.f), np.greater(flags, 0), np.divmod(s, 2), np.isnan(s.index), np.less(s.index, 3)
