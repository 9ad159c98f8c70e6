import copy
import itertools
import math
import statistics
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

nan = math.nan
s, t = pd.Series([1.0, None, None]), pd.Series(["a", None, None])
g = pd.DataFrame({"k": s, "j": ["a", "b", "b"], "v": [1, 2, 3]})
gs, m = g.groupby("k", dropna=False).v.sum(), g.groupby(["k", "j"], dropna=False).v.sum()
w = g.groupby(["j", "k"], dropna=False).v.sum().unstack()
# Each line is an expression.
math.nan is math.nan
len({math.nan,math.nan})
math.nan in [math.nan]
[math.nan]==[math.nan]
[1,math.nan].index(math.nan)
{math.nan:1}.get(math.nan)
Counter([math.nan,math.nan])
[x for x in [1,math.nan] if x is not math.nan]
{'a':math.nan}=={'a':math.nan}
np.nan is np.nan
gs.rename({np.nan:'x'})
gs.rename({nan:'x'})
gs.rename(index={float('nan'):'x'})
m.rename({np.nan:'x'})
m.rename({np.nan:'x'},level=0)
m.index.map({(np.nan,'b'):1})
w.rename(columns={np.nan:'x'})
w[np.nan]
w.drop(columns=[np.nan])
w.fillna({np.nan:0})
w.astype({np.nan:'Int64'})
w.agg({np.nan:'sum'})
w.round({np.nan:0})
w.sort_values(np.nan)
w[np.nan]+w[np.nan]
w.dropna(subset=[np.nan])
w.set_index(np.nan)
s.value_counts(dropna=False).rename({np.nan:'missing'})
s.value_counts(dropna=False).get(np.nan,0)
t.value_counts(dropna=False).to_dict().get(np.nan,0)
t.value_counts(dropna=False).rename({np.nan:'missing'})
g.groupby('k',dropna=False).indices[np.nan]
g.groupby(['k','j'],dropna=False).get_group((np.nan,'b'))
g.groupby(['k','j'],dropna=False).indices[(np.nan,'b')]
s.map(defaultdict(lambda:'z',{np.nan:'x'}))
s.map(Counter({np.nan:2}))
s.map(lambda x:{np.nan:'x'}.get(x))
s.astype(object).map({np.nan:'x'})
s.astype(object).replace({np.nan:'x'})
g.apply(lambda r:r.k is np.nan,axis=1)
[r.k is np.nan for _,r in g.iterrows()]
[x is np.nan for x in s.astype(str)]
[x is np.nan for x in s.map({1.0:'a'})]
[x is np.nan for x in t.str.upper()]
[x is np.nan for x in t.astype(object)]
[x is np.nan for x in pd.Series([1,2],dtype=object).shift()]
[x is np.nan for x in pd.DataFrame([{'a':[1]},{}]).a]
[x is np.nan for x in pd.Series([[1],np.nan])]
[x is np.nan for x in pd.Series([True,np.nan])]
[x is np.nan for x in s.astype('Float64').to_numpy(dtype=object,na_value=np.nan)]
pd.Series([],dtype=float).mean() is np.nan
pd.Series([],dtype=float).max() is np.nan
s[1:].mean() is np.nan
s[1:].max() is np.nan
s[1:].median() is np.nan
s[:1].std() is np.nan
s[1:].quantile(.5) is np.nan
s[1:].sum(min_count=1) is np.nan
s[:1].skew() is np.nan
pd.to_numeric('x',errors='coerce') is np.nan
pd.NaT.year is np.nan
s[1] is np.nan
s[1] in [np.nan]
g[['k','j']].apply(tuple,axis=1).isin([(np.nan,'b')])
g[['k','j']].apply(tuple,axis=1).map({(np.nan,'b'):1})
g[['k','j']].apply(tuple,axis=1).equals(g[['k','j']].apply(tuple,axis=1))
g.groupby('j').k.agg(list).equals(g.groupby('j').k.agg(list))
g.groupby('j').k.agg(set)
g.groupby('j').k.agg(lambda x:len(set(x)))
statistics.mode([nan,nan,1])
statistics.median([nan]) is nan
max([nan]) is nan
copy.deepcopy([nan])==[nan]
float(nan) is nan
(+nan) is nan
nan.real is nan
nan.conjugate() is nan
sum([],nan) is nan
np.array([np.nan],dtype=object).tolist()[0] is np.nan
pd.concat({np.nan:g,1.0:g})
pd.concat({nan:g,1.0:g})
pd.concat({float('nan'):g,1.0:g},axis=1)
pd.Series({np.nan:1,2.0:3})
pd.Series({np.nan:1,2.0:3},index=[2.0,np.nan])
pd.DataFrame({np.nan:[1],2.0:[3]})
pd.DataFrame({np.nan:[1],2.0:[3]},columns=[np.nan])
pd.DataFrame([{np.nan:1,2.0:3}])
pd.DataFrame.from_dict({np.nan:[1],2.0:[3]},orient='index')
pd.DataFrame.from_dict({np.nan:{'a':1},2.0:{'a':3}},orient='index')
pd.DataFrame({'a':{np.nan:1,2.0:3}})
w.clip(lower={np.nan:9,1.0:0})
w.T.rename(index={np.nan:'x'})
w.rename(columns={k:str(k) for k in w.columns})
gs.index.map(defaultdict(str,{np.nan:'x'}))
gs.rename(defaultdict(str,{np.nan:'x'}))
m.rename({(np.nan,'b'):'x'})
s.apply(lambda x:{np.nan:'x'}.get(x,'y'))
s.astype('category').map(defaultdict(str,{np.nan:'x'}))
s.astype('Float64').map(defaultdict(str,{np.nan:'x'}))
pd.Series([[x] for x in s]).equals(pd.Series([[x] for x in s]))
pd.Series([{'a':x} for x in s]).equals(pd.Series([{'a':x} for x in s]))
pd.Series(list(zip(s,g.j)))==pd.Series(list(zip(s,g.j)))
pd.Series([frozenset([x]) for x in s]).nunique()
np.unique(np.array([np.nan,np.nan],dtype=object))
g.to_dict('records')==g.to_dict('records')
g.to_dict('split')==g.to_dict('split')
len(set(g[['k','j']].itertuples(index=False)))
s[:0].min() is np.nan, s[:0].median() is np.nan, s[:0].std() is np.nan
s[:0].quantile(.5) is np.nan
t[1:].max() is np.nan
pd.NaT.month is np.nan, pd.NaT.days is np.nan, pd.NaT.total_seconds() is np.nan
(pd.NaT-pd.Timestamp(0)).days is np.nan
pd.to_numeric(np.nan) is np.nan
pd.to_numeric(None) is np.nan
g.at[1,'k'] is np.nan
s.get(9,np.nan) is np.nan
math.fabs(nan) is nan
hash(np.float64(np.nan))==hash(np.float64(np.nan))
math.copysign(1,-nan), math.copysign(1,abs(-nan)), math.copysign(1,float('-nan')), math.copysign(1,pd.Series([-nan]).tolist()[0])
[k for k,_ in itertools.groupby(s)]
statistics.multimode(s)
