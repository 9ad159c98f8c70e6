import datetime as dt
import io
import warnings

import numpy as np
import pandas as pd

warnings.simplefilter("ignore")
T, D, P, O, S, nan = pd.Timestamp, pd.Timedelta, pd.Period, pd.offsets, pd.Series, np.nan


def raised(attempt):
    try:
        attempt()
    except (KeyError, ValueError, TypeError, AttributeError, NameError, ArithmeticError) as error:
        return [kind.__name__ for kind in (KeyError, ValueError, TypeError, AttributeError, NameError) if isinstance(error, kind)]


v=S([1,2,4,8,3.5,nan,7,7,7,-2],name='v')
w=S([.1,.2,.3,.3,.3,.7,1e10,.2,.4,.5,.123,7.77,3.1])
u=S(range(1,7),pd.to_datetime(['2025-01-05 10:00','2025-01-06 00:00','2025-01-31 23:00','2025-02-01 00:00','2025-02-01 00:00','2025-02-28 00:00']))
# Each line is an expression.
[getattr(v.rolling(3),m)().round(10).tolist() if 0 else [round(x,10) for x in getattr(v.rolling(4,min_periods=2),m)()] for m in 'sum mean std var sem min max median count skew kurt first last rank'.split()]
[[round(x,10) for x in getattr(v.expanding(),m)()] for m in 'sum mean std min max median count skew kurt'.split()]
[v.rolling(4,center=True,min_periods=1).sum().tolist(), v.rolling(2,closed='left').sum().tolist(), v.rolling(2,closed='both').sum().tolist(), v.rolling(0).sum().tolist(), v.rolling(3,closed='neither',min_periods=0).max().tolist()]
[v.rolling(4,min_periods=1).quantile(.3,interpolation=i).tolist() for i in 'linear lower higher midpoint nearest'.split()]
[w.rolling(3).sum().tolist(), w.rolling(3).mean().tolist()]
w.rolling(3).std().tolist()
[getattr(v.ewm(**k),m)().tolist() for k in ({'span':3},{'alpha':.3,'adjust':False},{'halflife':2,'ignore_na':True},{'com':2,'min_periods':3}) for m in ('mean','std','var')]
v.ewm(span=3).sum()
v.rolling(3).apply(lambda x: x.tolist()[-1]*len(x))
v.rolling(3).apply(np.ptp,raw=True)
[round(x,9) for x in v.rolling(4).corr(S(range(10)))]
v.rolling(4).cov(S(range(10)))
[u.rolling('27D',closed=c).sum().tolist() for c in 'left right both neither'.split()]
[u.rolling('54D',closed=c,center=True).sum().tolist() for c in 'left right both neither'.split()]
