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


s=S(range(1,7),pd.to_datetime(['2025-01-05 10:00','2025-01-06 00:00','2025-01-31 23:00','2025-02-01 00:00','2025-04-01 05:00','2025-04-30 00:00']))
d=pd.DataFrame({'k':list('aabbab'),'v':range(6),'t':s.index})
lim=3
# Each line is an expression.
s.resample('QE').ohlc()
s.resample('MS').ffill()
s.resample('MS').bfill()
s.resample('MS').nearest()
s.resample('ME').asfreq()
s.resample('MS').first()
s.resample('MS').min()
s.resample('MS').apply(lambda x: len(x))
s.resample('MS').agg(['sum','count','mean'])
s.resample('MS').transform('sum')
s.resample('MS').size()
s.resample('MS').mean().interpolate()
s.to_period('M').resample('Q').sum()
[(k,len(g)) for k,g in s.resample('MS')]
s['2025-01-05']
s['2025-01-05 10:00']
s.loc['2025-01':'2025-02']
s.loc['2025Q1']
s.loc[:'2025-01-31']
s.loc[T('2025-01-06'):dt.datetime(2025,3,1)]
raised(lambda: s.loc['2026'])
s.resample('D').sum()['2025-01-05']
s.resample('MS').sum()['2025-01']
s.to_period('M')['2025']
s.to_period('M')['2025-02']
s.to_period('M').loc['2025-02':]
s.asfreq('MS')
s.resample('MS').sum().shift(1,freq='MS')
s.resample('MS').sum().asfreq('W',method='ffill').head()
s.resample('MS').sum().resample('W').ffill().head()
s.resample('MS').sum().resample('D').interpolate().head()
s.iloc[::-1].resample('MS').first()
s.iloc[:0].resample('MS').sum()
s.tz_localize('UTC').tz_convert('America/New_York').resample('ME').sum()
s.tz_localize('America/New_York').resample('30D').sum()
s.index+D(days=1)
s.index-s.index[0]
s.index+O.MonthEnd(0)
s.index.max()-s.index.min()
s.index.to_series().diff()
s.index.to_series().diff().describe()
s.index.to_series().describe()
s.index>'2025-02'
d.groupby('k').resample('QE',on='t').sum()
d.groupby('k').resample('QE',on='t')['v'].sum()
d.set_index('t').groupby('k')['v'].resample('ME').sum()
d.set_index('t').groupby('k').resample('ME').size()
d.set_index('t').groupby('k')['v'].resample('MS').ffill()
d.resample('QE',on='t').sum()
d.resample('QE',on='t').size()
d.resample('QE',on='t').v.mean()
d.resample('ME',on='t').agg({'v':'sum','k':'nunique'})
d.resample('ME',on='t').agg(n=('v','count'),m=('v','max'))
d.resample('QE',on='t').apply(lambda g: g['v'].sum())
d.iloc[::-1].groupby(pd.Grouper(key='t',freq='MS'))['v'].first()
d.groupby([pd.Grouper(key='t',freq='MS'),'k'])['v'].sum()
d.groupby(['k',pd.Grouper(key='t',freq='QE')]).size().unstack(fill_value=0)
d.pivot_table(index=d.t.dt.to_period('M'),columns='k',values='v',aggfunc='sum')
d.pivot_table(columns=d.t.dt.to_period('M'),index='k',values='v',aggfunc='sum')
d.pivot_table(index=pd.Grouper(key='t',freq='MS'),columns='k',values='v',aggfunc='sum')
d.groupby('k')['v'].rolling(2).mean()
d.groupby('k').rolling('30D',on='t')['v'].sum()
d.groupby('k').rolling(2,on='t').sum()
d.groupby('k').rolling(2)['v'].sum().reset_index(level=0,drop=True)
d.set_index('t').groupby('k')['v'].rolling('30D').sum()
d.rolling('30D',on='t')['v'].sum()
d[['v','t']].rolling('30D',on='t').sum()
d.rolling(2).sum(numeric_only=True)
d.groupby('k',group_keys=False)['v'].expanding().mean()
d.groupby('k')['v'].ewm(span=2).mean()
d.groupby('k')['v'].transform(lambda x:x.rolling(2,min_periods=1).mean())
d.v.rolling(2).agg(['sum','mean'])
d[['v']].rolling(2).agg(['sum','mean'])
d[['v']].rolling(2).agg({'v':'max'})
d.groupby('k').t.agg(['min','max','mean','count'])
d.groupby('k').t.diff()
d.groupby('k').t.diff().dt.days
d.groupby('k').t.apply(lambda x:(x.max()-x.min()).days)
d.t.dt.date.value_counts().head(2)
d.t.dt.to_period('M').value_counts().sort_index()
d.t.dt.to_period('M').astype(str).tolist()
d.t.dt.to_period('M').unique()
d.t.unique()
d[d.t.dt.to_period('M')=='2025-01']
d[d.t.dt.to_period('M')>=P('2025-02')]
d[d.t.between('2025-01-06','2025-02-01')]
d[d.t.dt.date==dt.date(2025,1,5)]
d[d.t>dt.datetime(2025,2,1,0,0,0,5)].shape
d.t.dt.as_unit('s')>T('2025-01-06 00:00:00.5')
d.t.dt.date.max()
d.t.dt.date-d.t.dt.date.min()
(d.t.dt.to_period('M')-d.t.dt.to_period('M').min()).apply(lambda x:x.n)
d.t.dt.to_period('M').astype('int64')-d.t.dt.to_period('M').astype(int).min()
d.t+pd.to_timedelta(d.v,unit='D')
d.t+pd.DateOffset(months=1)
d.t-O.MonthBegin(1)
T('2025-06-01')-d.t
dt.datetime(2025,6,1)-d.t
(T('2025-06-01')-d.t).mean()
(T('2025-06-01')-d.t).median()
(T('2025-06-01')-d.t).sum()
(T('2025-06-01')-d.t).std()
(T('2025-06-01')-d.t).quantile(.9)
(T('2025-06-01')-d.t).dt.total_seconds()/3600
(T('2025-06-01')-d.t)/np.timedelta64(1,'D')
(T('2025-06-01')-d.t)>D(days=100)
(T('2025-06-01')-d.t)>'100 days'
(T('2025-06-01')-d.t)//D(days=30)
(T('2025-06-01')-d.t)*2
(d.t-T('2025-02-01')).abs()
-(d.t-T('2025-02-01'))
(d.t-T('2025-02-01')).clip(lower=D(0))
d.v*D(hours=1)
raised(lambda: d.t-dt.date(2025,1,1))
raised(lambda: d.t>dt.date(2025,1,1))
raised(lambda: d.t+1)
raised(lambda: d.t.dt.tz_localize('UTC')>T('2025-01-01'))
d.t.dt.tz_localize('UTC')>'2025-02-01'
raised(lambda: d.t.dt.tz_localize('UTC')-d.t)
d.t.dt.tz_localize('UTC')>d.t.dt.tz_localize('UTC').dt.tz_convert('Asia/Tokyo')
d.t.where(d.v>1).fillna(T('2025-12-31'))
d.t.where(d.v>1).fillna(T('2025-12-31',tz='UTC'))
d.t.where(d.v>1).dt.isocalendar().week
d.t.dt.isocalendar().week.astype(int).tolist()
d.t.dt.isocalendar().year.astype(str)+'-W'+d.t.dt.isocalendar().week.astype(str).str.zfill(2)
d.groupby(d.t.dt.isocalendar().week).size()
d.t.dt.year*100+d.t.dt.month
d.t.astype('int64')
d.t.astype(str)
d.t.astype('datetime64[ns]')
d.t.isin([T('2025-01-06')]).tolist()
d.t.isin(['2025-01-06']).tolist()
d.t.tolist()
d.t.map(lambda x:x.year)
d.apply(lambda r:r.t+D(days=r.v),axis=1)
d.t.cummax().rank().tolist()
d.t.shift(-1)
d.dtypes
d.describe()
d.to_dict('records')[0]
d.merge(d,on='t').shape
d.set_index('t').reindex(pd.date_range('2025-01-05',periods=3))
d.set_index(d.t.dt.to_period('M')).groupby(level=0).v.sum().reindex(pd.period_range('2025-01','2025-05',freq='M'),fill_value=0)
S(['2025-01-05',None]).astype('datetime64[ns]')
pd.to_datetime(S(['2025-01-05','2025-01-05']).astype('category'))
d.query('v > 1 & k == "a" | k == "b"')
d.query('1 < v < 4 and not k == "a"')
d.query('k == ["a"] or index == 2')
d.query('k.str.contains("a") and `v` % 2 == 1 and abs(v) > 0')
raised(lambda: d.query('zz > 1'))
d.query('t > "2025-01-15" and k.notna()')
d.query('k not in ("a",)')
d.query('~(v > 2)')
d.query('v.between(1,2)')
d.query('t.dt.month == 1')
d.query('v >= @lim')
(lambda lim: d.query('v >= @lim'))(4)
[len(d.query('v >= @n')) for n in range(3)]
d.query('k in @ks',local_dict={'ks':['a']})
d.eval('z = v * 2\nw = z + 1')
d.eval('v * 2 - v ** 2 / 4')
d.groupby('k').agg({'v':['sum','max']}).to_csv()
d.groupby('k').agg({'v':['sum','max']}).reset_index().to_csv(index=False)
d.set_index(['k','v']).to_csv()
d.set_index('t').v.to_json()
print(d.groupby(['k','v']).size().to_markdown())
print(d.groupby('k').agg({'v':['sum','mean']}).to_markdown())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(3)],pd.to_datetime(['2025-01-25 00:00', '2025-01-16 13:00', '2025-01-01 00:00'])).resample('W').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-01-01 00:00', '2025-01-01 00:00', '2025-01-01 05:30', '2025-01-28 23:30', '2025-01-01 00:30', '2025-01-28 00:00'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('D',closed='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(3)],pd.to_datetime(['2025-12-28 00:30', '2025-09-01 00:00', '2025-08-24 00:30'])).resample('ME').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(2)],pd.to_datetime(['2025-04-01 17:00', '2025-07-12 00:00'])).resample('BME').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(4)],pd.to_datetime(['2025-09-05 00:00', '2025-01-28 18:00', '2025-09-28 00:00', '2025-09-20 00:30'])).resample('BQE').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(1)],pd.to_datetime(['2025-05-01 00:00'])).resample('D').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-01-01 00:30', '2025-01-28 14:00', '2025-01-01 00:00', '2025-01-28 00:30', '2025-01-01 00:00'])).resample('D',label='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-01-01 12:30', '2025-01-22 01:00', '2025-01-28 00:00', '2025-01-24 00:00', '2025-01-01 00:30'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('W',closed='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(1)],pd.to_datetime(['2025-01-19 03:00'])).resample('QS-FEB',closed='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(1)],pd.to_datetime(['2025-01-11 00:00'])).resample('2ME',label='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-08-01 02:00', '2025-02-01 00:00', '2025-06-28 00:00', '2025-02-08 00:00', '2025-10-01 00:00', '2025-02-01 00:00'])).resample('2W',closed='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-04-28 00:30', '2025-09-28 00:00', '2025-01-01 00:00', '2025-01-08 00:00', '2025-08-01 05:00'])).resample('BME').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-04-01 00:00', '2025-01-28 23:00', '2025-04-13 00:00', '2025-04-01 19:30', '2025-04-28 05:00'])).resample('QE-JAN').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(4)],pd.to_datetime(['2025-01-28 00:00', '2025-01-28 00:00', '2025-01-20 00:00', '2025-01-01 00:00'])).resample('2ME',closed='right',label='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-01-28 00:00', '2025-01-28 02:30', '2025-01-01 00:00', '2025-01-17 00:00', '2025-01-01 10:30', '2025-01-06 00:00'])).resample('YS').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(4)],pd.to_datetime(['2025-05-15 00:00', '2025-06-06 00:00', '2025-10-28 00:30', '2025-03-28 12:00'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('BYS',label='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-04-01 00:00', '2025-04-08 10:30', '2025-03-01 02:30', '2025-03-01 00:30', '2025-03-28 05:30'])).resample('W-WED',label='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(2)],pd.to_datetime(['2025-01-07 00:00', '2025-01-28 12:00'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('100h',label='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-01-01 19:30', '2025-01-01 00:00', '2025-01-01 00:00', '2025-01-20 00:30', '2025-01-09 23:00', '2025-01-15 00:30'])).resample('YS',label='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-01-28 00:00', '2025-01-01 06:00', '2025-01-01 00:30', '2025-01-01 02:00', '2025-01-28 00:00'])).resample('BME',closed='right',label='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-03-24 00:30', '2025-04-07 00:30', '2025-02-20 13:30', '2025-03-23 19:30', '2025-02-01 00:30'])).resample('2B').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-01-21 23:00', '2025-01-01 02:00', '2025-01-09 21:00', '2025-01-28 00:00', '2025-01-01 23:00', '2025-01-12 00:30'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('QE-JAN',label='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-05-01 00:00', '2025-06-01 22:30', '2025-06-17 00:00', '2025-05-24 00:30', '2025-12-13 00:00', '2025-05-28 00:00'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('BYS').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-03-01 00:00', '2025-02-28 18:00', '2025-03-01 00:30', '2025-04-12 00:30', '2025-02-28 00:00'])).resample('BME').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(1)],pd.to_datetime(['2025-01-01 15:30'])).resample('QS',closed='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-01-01 00:00', '2025-02-16 00:00', '2025-03-18 00:00', '2025-03-16 00:00', '2025-01-01 00:00', '2025-03-01 00:00'])).resample('100h').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-03-05 00:00', '2025-01-02 00:00', '2025-01-01 00:30', '2025-02-01 00:00', '2025-03-28 20:00'])).resample('D').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-02-23 00:30', '2025-03-01 00:00', '2025-02-02 00:30', '2025-01-27 00:00', '2025-03-05 00:30'])).resample('ME',closed='left',label='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(1)],pd.to_datetime(['2025-09-28 00:00'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('W').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-01-01 00:00', '2025-01-08 00:00', '2025-01-17 00:00', '2025-01-21 16:30', '2025-01-01 00:00', '2025-01-28 04:00'])).resample('3D',label='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(3)],pd.to_datetime(['2025-03-24 00:30', '2025-01-28 10:00', '2025-04-09 11:00'])).resample('3D',closed='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(1)],pd.to_datetime(['2025-08-28 07:30'])).resample('B').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-02-28 00:30', '2025-02-04 23:00', '2025-01-28 00:00', '2025-03-21 16:00', '2025-01-01 00:30'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('100h',closed='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-02-07 00:00', '2025-03-18 00:00', '2025-04-01 12:00', '2025-01-20 18:00', '2025-01-12 00:00', '2025-01-28 16:00'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('QE-JAN',closed='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(5)],pd.to_datetime(['2025-04-21 00:00', '2025-02-15 04:00', '2025-03-21 23:30', '2025-01-12 09:30', '2025-01-01 00:00'])).resample('999min').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(3)],pd.to_datetime(['2025-04-26 00:00', '2025-02-28 00:30', '2025-03-09 09:00'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('MS').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(2)],pd.to_datetime(['2025-08-13 00:00', '2025-04-01 00:00'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('BYS',closed='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(1)],pd.to_datetime(['2025-01-07 00:00'])).resample('2QS',label='left').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(3)],pd.to_datetime(['2025-05-01 06:30', '2025-02-01 00:00', '2025-11-17 03:00'])).resample('BMS',label='right').sum())
(lambda x:(len(x),str(x.index[0]),str(x.index[-1]),[(str(k),v) for k,v in x.items() if v]))(S([2**i for i in range(6)],pd.to_datetime(['2025-05-16 06:00', '2025-08-28 00:00', '2025-09-28 00:30', '2025-05-01 00:00', '2025-05-14 20:00', '2025-09-20 00:00'])).tz_localize('UTC').tz_convert('Europe/Berlin').resample('2B',closed='left',label='right').sum())
