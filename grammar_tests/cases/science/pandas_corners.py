import pandas as pd

d = pd.DataFrame({"k": ["a", "a", "b"], "v": [1, 2, 3], "w": [4, 5, 6]})
d["t"] = pd.to_datetime(["2024-01-01", None, "2024-02-05"])
x = pd.DataFrame({"v": [1, 2]}, index=pd.to_datetime(["2024-01-01", "2024-01-03"]))
m, c = d.groupby(["k", "v"])[["w"]].sum(), pd.Series(["a", None], dtype="category")


def updated(frame, other):
    frame = frame.copy()
    frame.update(other)
    return frame


def with_row(frame, label, row):
    frame = frame.copy()
    frame.loc[label] = row
    return frame


# Each line is an expression.
updated(d[['v','w']],d.v*10)
updated(d[['k','w']],d.v*10)
updated(d.v,[7,8])
updated(d.v,7)
updated(d.v,{1:9})
updated(d[['v','w']],{'w':[7,8]})
x.resample('D')['v'].ffill()
x.resample('D').v.ffill()
x.resample('D')[['v']].ffill()
x.resample('D')['v'].asfreq()
x.resample('D')['v'].interpolate()
x.resample('D')['v'].nearest()
x.resample('D')['v'].cumsum()
type(x.resample('D')['v']), type(x.resample('D')[['v']])
d.groupby(pd.cut(d.w,[0,5,9]),observed=False).k.value_counts()
d[['k','v']].merge(d[['v']],left_on='v',right_index=True,how='right')
d[['k','v']].merge(d[['v']],left_on='v',right_index=True)
d[['k','v']].join(d[['v']],on='v',lsuffix='_l',rsuffix='_r')
d[['v']].merge(d[['k','v']],right_on='v',left_index=True)
d.resample('MS',on='t').v.transform('sum')
with_row(m,'Total',m.sum())
with_row(m,'Total',5)
c.apply(lambda v:'none' if pd.isna(v) else v)
pd.cut(pd.Series([1,None]),[0,2]).apply(lambda i:i.mid)
pd.Series([1.]*4).groupby([0]*4).skew(), pd.Series([1.]*4).skew(), pd.Series([1.]*4).groupby([0]*4).kurt()
x.v.shift(0, fill_value=[1])
x.v.resample('2D',closed='right',label='right').ffill()
