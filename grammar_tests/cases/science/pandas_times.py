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


L=['2025-01-05T10:00:00.000+0000','2025-01-05 10:00:00 UTC','2025-01-05 10:00:00 +0100','20250105','2025-01-05T10','5 Jan 2025','Jan 5, 2025','January 5th, 2025','05-Jan-2025','Sun, 05 Jan 2025 10:00:00 GMT','1/5/25','1/5/2025 3:04 PM','1/5/2025 13:04','05.01.2025','2025.01.05','2025/1/5','2025','01/2025','2025-1','1-5-2025','2025-01-05 1:00','1/5/2025 3:04:05 pm','1/5/2025 11:04 AM','1/5/2025 12:04 AM','1/5/2025 12:04 PM','1/5/2025 3PM','2025-01-05T10:00:00.123456789','20250105T101112','2025-01-05 10:00:00 EST','Jan-2025','2025-01-05T10:00:00+01','13/01/2025','n/a','2025Q1','May 2025','31/02/2025','2025-01-15','05-Jan-25']
s=S(pd.to_datetime(['2025-01-05 10:00',None,'2025-03-01 00:00']),name='a')
r=pd.date_range('2025-01-01',periods=3)
# Each line is an expression.
[pd.date_range('2025-01-15',periods=2,freq=x).freq for x in 'D 2D B W W-MON ME MS QE QS QE-JAN QS-APR YE YS YE-JUN h 15min s ms us ns BME BMS 2W 1h30min -1D 1.5h BQE BYS 1D12h'.split()]
[pd.date_range('2025-01-15',periods=2,freq=x).freqstr for x in 'D 2D B W W-MON ME MS QE QS QE-JAN QS-APR YE YS YE-JUN h 15min s ms us ns BME BMS 2W 1h30min -1D'.split()]
[pd.DateOffset(months=1), pd.DateOffset(years=1,days=2), pd.DateOffset(2,months=1), pd.DateOffset(), pd.DateOffset(3), -pd.DateOffset(months=1), pd.DateOffset(day=1, months=2), pd.DateOffset(weekday=0)]
[O.MonthEnd(0), O.MonthBegin(2), O.QuarterEnd(), O.QuarterBegin(), O.YearEnd(), O.Week(), O.Week(weekday=0), O.BDay(3), O.Day(), O.BMonthEnd(), O.BQuarterBegin()]
[O.QuarterBegin().freqstr, O.Week().freqstr, pd.DateOffset(months=1).freqstr, O.Day(2).n, O.MonthEnd().name, O.QuarterEnd().rule_code, str(O.Day())]
[dt.date(2025,1,5)+O.MonthEnd(), dt.datetime(2025,1,5)+O.Day(), (dt.date(2025,1,5)+O.MonthEnd()).unit, (T('2025-01-05').as_unit('s')+O.Milli(1)).unit]
[T('2025-01-05', tz='UTC'), T('2025-01-05 10:00+05:30'), T('2025-07-05', tz='America/New_York'), T('2025-01-05T10:00:00.123Z'), T('2025-01-05 10:00:00.123456789'), T('2025'), T('2025Q2'), T('March 2025'), T(2025,1,5,3), T(1.5,unit='s'), T(1700000000,unit='s',tz='UTC'), T(year=2025,month=2,day=3,tz='Asia/Tokyo'), T(None), T(dt.date(2025,1,1))]
raised(lambda: T('junk'))
raised(lambda: T('2025-13-01'))
raised(lambda: T('2025-02-30'))
raised(lambda: T('2025-01-05',tz='UTC') < T('2025-01-05'))
raised(lambda: T('2025-01-05',tz='UTC') - T('2025-01-05'))
T('2025-01-05') == dt.date(2025,1,5)
raised(lambda: T('2025-01-05') > dt.date(2025,1,5))
raised(lambda: T('2025-01-05') < '2025-02-01')
raised(lambda: T('2025-01-05') + 1)
[dt.datetime(2025,1,9)-T('2025-01-05'), T('2025-01-05')-dt.datetime(2025,1,9), dt.timedelta(1)+T('2025-01-05'), dt.datetime(2025,1,9)+D(days=1), dt.date(2025,1,9)+D(days=1), dt.timedelta(1)+D(days=1), dt.timedelta(1)/D(hours=5), dt.datetime(2025,1,9)>T('2025-01-05')]
[T('2025-01-05').replace(day=1), T('2025-01-05',tz='UTC').replace(tzinfo=None), T('2025-01-05').weekday(), T('2025-01-05').date(), T('2025-01-05').to_pydatetime(), f"{T('2025-01-05'):%d %b}", isinstance(T(0),dt.datetime), {dt.datetime(2025,1,5):1}[T('2025-01-05')], {dt.timedelta(1):1}[D(days=1)], T.fromtimestamp(0), T('2025-01-05').week, T('2025-01-05').quarter, T('2025-01-05').day_name()]
raised(lambda: T('2025-01-05',tz='UTC').tz_localize('UTC'))
raised(lambda: T('2025-01-05').tz_convert('UTC'))
raised(lambda: T('2025-03-09 02:30').tz_localize('America/New_York'))
[T('2025-03-09 02:30').tz_localize('America/New_York',nonexistent=x) for x in ('NaT','shift_forward','shift_backward')]
[T('2025-11-02 01:30').tz_localize('America/New_York',ambiguous=x) for x in ('NaT',True,False)]
raised(lambda: T('2025-01-05').tz_localize('Nope/X'))
raised(lambda: T('2025-01-05').floor('ME'))
[T('2025-01-05 10:30').round('h'), T('2025-01-05 11:30').round('h'), T('2025-01-05 10:30').ceil('D'), T('2025-01-05').isocalendar(), T('2025-01-05').timestamp(), T.min, T('2025-01-05').to_period('W')]
[T('2025-03-08 12:00',tz='America/New_York')+x for x in (O.Day(),O.Hour(24),D(days=1),pd.DateOffset(days=1),pd.DateOffset(hours=24),pd.DateOffset(),pd.DateOffset(weeks=1),O.Week())]
[D(days=1), D('1 days 2:03:04.5'), D('-1 days +02:00:00'), D('36h'), D('1.5 hours'), D('P1DT2H'), D('PT5M'),D('-2:03:04'), D('-1 days 2 min'), D('1W'), D(5), D(1.5,'D'), D(hours=-1), D('1d 2h 3m 4s'), D('5'), D('1 day, 2:03:04')]
[x.unit for x in (D(days=1), D('1 days'), D(5), D(5,'s'), D(5,'ms'), D(5,'D'), D(1.5,'D'), D(days=1.5), D(dt.timedelta(1)), D(nanoseconds=1), D(2.0,'D'), D('1ns'), D(5,'h'), D(seconds=1), D(milliseconds=1))]
[str(D(hours=-1)), D(days=1)/3, D(days=1)//D(hours=5), D(days=1)%D(hours=5), D(days=1).value, D(hours=25.5).round('D'), f'{D(days=1)}', divmod(D(days=1),D(hours=5)), -D(1,'h'), abs(D(-1,'h')), D(hours=-1).days, D(hours=-1).seconds, D(seconds=1.234).total_seconds(), 2*D(1,'h'), np.int64(2)*D(1,'h'), D(1,'h')*np.float64(1.5), D(days=np.int64(3))]
[D(days=1)/7, D(days=1)*1.1, (D(days=1)/7).unit, D(hours=25.5).components, D(hours=25.5).isoformat(), D(seconds=1.5).isoformat(), D(milliseconds=1500), D(days=1)//7, D(days=1)*float('nan')]
raised(lambda: D(days=1)/D(0))
raised(lambda: D('abc'))
raised(lambda: D(1,'M'))
raised(lambda: D(months=1))
[P('2025-03'), P('2025Q1'), P('2025'), P('2025-03-05'), P('2025-03-05','W'), P('2025-03','Q'), P('2025-03-05 10:00'), P('2025-03-05 10:00','h'), P('2025-03','Q-JAN'), P('2025-08','Y-JUN'), P(year=2025,month=3,freq='M'), P(year=2025,quarter=2,freq='Q'), P('2025Q1','Q-MAR').start_time, P(2025,'Y'), P('2025-Q3'), P('2025-03','M').ordinal, P('2025-03-05','W').ordinal, P('2025Q1','Q-MAR').ordinal, P('2025','Y-JUN'),P('2025','M')]
[P('2025-03').freq, P('2025Q1').freq, P('2025Q1').freqstr, P('2025').freqstr, P('2025Q1').month, P('2025Q1').day, P('2025-03').day, P('2025-03').to_timestamp(), P('2025-03').to_timestamp(how='end'), P('2025-03').to_timestamp('D', how='end'), P('2025-03').to_timestamp('M'), P('2025Q1').asfreq('M'), P('2025Q1').strftime('%Y %q %m %d %b %F'), P('2025-03').start_time.unit, P('2025-03','Q-JAN').quarter, P('2025-03','Q-JAN').year, P('2025-03','Q-JAN').qyear, P('2025-12-31','W').year, P('2025-03').hour]
raised(lambda: P('2025-03') < P('2025Q1'))
[P('2025-03') == '2025-03', P('2025-03')+O.MonthEnd(2), P('2025-03-05')+D(days=2), P('2025-03')-P('2024-01'), (P('2025-03')-P('2024-01')).n, 1+P('2025Q4'), f"{P('2025-03'):%b %Y}", f"{P('2025-03')}"]
f"{P('2025-03'):<10}"
f"{T('2025-03'):>30}"
raised(lambda: P('2025-03','ME'))
[pd.NaT.year, pd.NaT.days, str(pd.NaT), f'{pd.NaT}', bool(pd.NaT), pd.NaT.total_seconds(), pd.NaT.isoformat(), pd.NaT.day_name(), pd.NaT.tz, pd.NaT/D(1), pd.NaT*2, isinstance(pd.NaT, dt.datetime), pd.NaT.is_month_end, pd.NaT.floor('D'), pd.NaT.weekday(), type(pd.NaT), type(T(0)), type(D(0)), type(P('2025')), T(0)-pd.NaT, pd.NaT-T(0), pd.NaT+D(1), pd.NaT==pd.NaT, pd.NaT!=T(0), pd.NaT<T(0), dt.datetime(2025,1,1)-pd.NaT, pd.NaT+O.Day(), pd.NaT - D(1)]
raised(lambda: pd.NaT.strftime('%Y'))
raised(lambda: pd.to_datetime(['2025-01-05','01/02/2025']))
pd.to_datetime(['2025-01-05','2025-01-05 10:00'],errors='coerce')
raised(lambda: pd.to_datetime(['2025-01-05T10:00:00+01:00','2025-01-05T10:00:00Z']))
pd.to_datetime(['2025-01-05','2025-01','20250107','2025/01/08 10:00', '2025-01-05T10'],format='ISO8601')
pd.to_datetime([20250105, 20250106],format='%Y%m%d')
pd.to_datetime([1700000000, None],unit='s')
pd.to_datetime([1,2],unit='D',origin='1899-12-30')
[pd.to_datetime([]), pd.to_datetime([None]), pd.to_datetime(None), pd.to_datetime(''), pd.to_datetime('x',errors='coerce')]
pd.to_datetime(pd.DataFrame({'year':[2025],'month':[2],'day':[3]}))
pd.to_datetime(['2025-01-05', dt.date(2025,1,6), dt.datetime(2025,1,7,3)])
[str(pd.to_datetime(x,errors='coerce')) for x in L]
[str(pd.to_datetime(x,errors='coerce',dayfirst=True)) for x in L]
[str(t) for t in pd.to_datetime(L,errors='coerce',utc=True,format='mixed')]
[str(t) for t in pd.to_datetime(L,errors='coerce',utc=True,format='ISO8601')]
pd.to_timedelta([1,2],unit='D')
pd.date_range('2025-01-01',periods=12)
pd.date_range('2025-01-15 10:00','2025-04-15',freq='ME')
pd.date_range('2025-01-01','2025-01-02',periods=3)
pd.date_range(dt.date(2025,1,1),periods=2)
pd.date_range('2025-03-08',periods=3,tz='America/New_York')
raised(lambda: pd.date_range('2025-01-01'))
pd.period_range('2025-01',periods=3,freq='M')
pd.period_range('2025Q1','2025Q3',freq='Q')
pd.timedelta_range('1D',periods=3)
S([1,2],pd.period_range('2025Q1',periods=2,freq='Q'))
[s.dt.date.tolist(), s.dt.time.tolist(), s.dt.strftime('%Y').tolist(), s.dt.day_name().tolist(), s.dt.is_month_end.tolist(), s.dt.to_period('M').tolist(), s.dt.tz, s.dt.unit]
s.dt.isocalendar()
s.dt.tz_localize('UTC')
s.dt.tz_localize('UTC').dt.tz_convert('Asia/Kolkata').dt.normalize()
s.dt.year
s.dt.to_period('Q')
s.dt.to_period('W').dt.start_time
s.dt.to_period('M').dt.year
pd.DataFrame({'a':s,'b':s.dt.to_period('M'),'c':pd.to_timedelta([1,None,2.5],unit='D'),'d':s.dt.date})
raised(lambda: S(['a']).dt)
pd.DatetimeIndex(['2025-01-05','01/02/2025']).year
[r.date, r.is_month_end, r.strftime('%Y'), r.to_period(), r.day_name()]
pd.period_range('2025Q1',periods=3,freq='Q').to_timestamp(how='end')
r.tz_localize('Asia/Tokyo')
r.tz_localize('UTC').tz_convert('Asia/Tokyo')
(T('2025-05-09 00:00')+pd.date_range('2025',periods=1,freq='2W').freq*0, [str(t) for t in pd.date_range('2025-03-01 00:00','2025-11-01 00:30',freq='2W')][-2:], pd.date_range(end='2025-03-18 00:00',periods=3,freq='2W')[0], pd.date_range('2025-11-01 00:00',periods=5,freq='2W').inferred_freq)
(T('2025-06-01 18:00')+pd.date_range('2025',periods=1,freq='QS-FEB').freq*-2, [str(t) for t in pd.date_range('2025-02-27 09:30','2025-04-28 17:00',freq='QS-FEB')][-2:], pd.date_range(end='2025-02-01 16:30',periods=3,freq='QS-FEB')[0], pd.date_range('2025-05-01 00:00',periods=5,freq='QS-FEB').inferred_freq)
(T('2025-07-20 00:00')+pd.date_range('2025',periods=1,freq='2W').freq*-3, [str(t) for t in pd.date_range('2025-01-01 06:00','2025-08-10 00:00',freq='2W')][-2:], pd.date_range(end='2025-01-14 00:00',periods=3,freq='2W')[0], pd.date_range('2025-10-22 14:00',periods=5,freq='2W').inferred_freq)
(T('2025-01-28 04:00')+pd.date_range('2025',periods=1,freq='B').freq*-2, [str(t) for t in pd.date_range('2025-02-02 00:00','2025-12-20 00:00',freq='B')][-2:], pd.date_range(end='2025-02-13 11:30',periods=3,freq='B')[0], pd.date_range('2025-10-10 00:00',periods=5,freq='B').inferred_freq)
(T('2025-11-07 08:00')+pd.date_range('2025',periods=1,freq='W').freq*-1, [str(t) for t in pd.date_range('2025-02-01 00:00','2025-02-02 00:30',freq='W')][-2:], pd.date_range(end='2025-05-28 15:00',periods=3,freq='W')[0], pd.date_range('2025-08-18 07:00',periods=5,freq='W').inferred_freq)
(T('2025-09-28 00:00')+pd.date_range('2025',periods=1,freq='BQE').freq*-3, [str(t) for t in pd.date_range('2025-03-26 00:00','2025-08-01 11:00',freq='BQE')][-2:], pd.date_range(end='2025-06-01 00:00',periods=3,freq='BQE')[0], pd.date_range('2025-01-28 09:30',periods=5,freq='BQE').inferred_freq)
(T('2025-02-28 14:00')+pd.date_range('2025',periods=1,freq='QS').freq*1, [str(t) for t in pd.date_range('2025-02-01 00:30','2025-11-01 00:00',freq='QS')][-2:], pd.date_range(end='2025-02-28 00:30',periods=3,freq='QS')[0], pd.date_range('2025-05-01 00:30',periods=5,freq='QS').inferred_freq)
(T('2025-04-28 00:30')+pd.date_range('2025',periods=1,freq='3D').freq*-1, [str(t) for t in pd.date_range('2025-03-01 00:30','2025-07-01 02:00',freq='3D')][-2:], pd.date_range(end='2025-01-01 08:00',periods=3,freq='3D')[0], pd.date_range('2025-10-01 10:00',periods=5,freq='3D').inferred_freq)
(T('2025-09-01 00:00')+pd.date_range('2025',periods=1,freq='2QS').freq*-2, [str(t) for t in pd.date_range('2025-02-01 12:00','2025-06-26 00:30',freq='2QS')][-2:], pd.date_range(end='2025-04-09 00:30',periods=3,freq='2QS')[0], pd.date_range('2025-09-01 09:00',periods=5,freq='2QS').inferred_freq)
(T('2025-05-01 00:00')+pd.date_range('2025',periods=1,freq='100h').freq*-2, [str(t) for t in pd.date_range('2025-02-28 00:30','2025-09-21 00:00',freq='100h')][-2:], pd.date_range(end='2025-10-21 03:00',periods=3,freq='100h')[0], pd.date_range('2025-07-01 12:30',periods=5,freq='100h').inferred_freq)
(T('2025-03-20 00:30')+pd.date_range('2025',periods=1,freq='YE').freq*2, [str(t) for t in pd.date_range('2025-01-01 23:00','2025-10-21 00:30',freq='YE')][-2:], pd.date_range(end='2025-10-01 04:00',periods=3,freq='YE')[0], pd.date_range('2025-02-11 00:30',periods=5,freq='YE').inferred_freq)
(T('2025-03-17 05:30')+pd.date_range('2025',periods=1,freq='999min').freq*3, [str(t) for t in pd.date_range('2025-03-01 00:30','2025-05-24 07:00',freq='999min')][-2:], pd.date_range(end='2025-06-01 00:00',periods=3,freq='999min')[0], pd.date_range('2025-03-15 00:00',periods=5,freq='999min').inferred_freq)
(T('2025-07-01 00:30')+pd.date_range('2025',periods=1,freq='2ME').freq*-3, [str(t) for t in pd.date_range('2025-01-28 15:00','2025-12-01 06:00',freq='2ME')][-2:], pd.date_range(end='2025-08-25 15:00',periods=3,freq='2ME')[0], pd.date_range('2025-02-28 00:00',periods=5,freq='2ME').inferred_freq)
(T('2025-08-09 00:00')+pd.date_range('2025',periods=1,freq='BQE').freq*-3, [str(t) for t in pd.date_range('2025-01-24 00:00','2025-12-28 00:00',freq='BQE')][-2:], pd.date_range(end='2025-02-01 09:00',periods=3,freq='BQE')[0], pd.date_range('2025-12-01 00:00',periods=5,freq='BQE').inferred_freq)
(T('2025-11-01 18:00')+pd.date_range('2025',periods=1,freq='2MS').freq*-1, [str(t) for t in pd.date_range('2025-01-01 00:30','2025-08-28 00:30',freq='2MS')][-2:], pd.date_range(end='2025-03-28 00:00',periods=3,freq='2MS')[0], pd.date_range('2025-12-01 00:30',periods=5,freq='2MS').inferred_freq)
(T('2025-12-09 00:00')+pd.date_range('2025',periods=1,freq='YE-JUN').freq*-1, [str(t) for t in pd.date_range('2025-02-01 03:30','2025-06-01 02:00',freq='YE-JUN')][-2:], pd.date_range(end='2025-10-28 00:00',periods=3,freq='YE-JUN')[0], pd.date_range('2025-06-01 01:30',periods=5,freq='YE-JUN').inferred_freq)
(T('2025-01-13 04:00')+pd.date_range('2025',periods=1,freq='2ME').freq*2, [str(t) for t in pd.date_range('2025-01-21 00:00','2025-08-01 00:00',freq='2ME')][-2:], pd.date_range(end='2025-05-01 17:00',periods=3,freq='2ME')[0], pd.date_range('2025-12-01 00:00',periods=5,freq='2ME').inferred_freq)
(T('2025-05-23 00:00')+pd.date_range('2025',periods=1,freq='BMS').freq*2, [str(t) for t in pd.date_range('2025-03-01 05:00','2025-02-13 00:30',freq='BMS')][-2:], pd.date_range(end='2025-07-01 00:00',periods=3,freq='BMS')[0], pd.date_range('2025-09-28 04:00',periods=5,freq='BMS').inferred_freq)
(T('2025-05-20 00:00')+pd.date_range('2025',periods=1,freq='2ME').freq*-2, [str(t) for t in pd.date_range('2025-03-01 16:00','2025-02-11 00:00',freq='2ME')][-2:], pd.date_range(end='2025-05-24 00:00',periods=3,freq='2ME')[0], pd.date_range('2025-07-26 00:30',periods=5,freq='2ME').inferred_freq)
(T('2025-04-25 00:00')+pd.date_range('2025',periods=1,freq='QS-FEB').freq*1, [str(t) for t in pd.date_range('2025-02-16 00:30','2025-08-28 00:00',freq='QS-FEB')][-2:], pd.date_range(end='2025-08-27 00:30',periods=3,freq='QS-FEB')[0], pd.date_range('2025-01-11 02:00',periods=5,freq='QS-FEB').inferred_freq)
(T('2025-06-01 08:00')+pd.date_range('2025',periods=1,freq='BMS').freq*0, [str(t) for t in pd.date_range('2025-01-28 10:30','2025-03-01 00:30',freq='BMS')][-2:], pd.date_range(end='2025-11-01 00:30',periods=3,freq='BMS')[0], pd.date_range('2025-07-09 15:30',periods=5,freq='BMS').inferred_freq)
(T('2025-03-21 00:00')+pd.date_range('2025',periods=1,freq='YE-JUN').freq*-2, [str(t) for t in pd.date_range('2025-01-03 00:30','2025-03-28 08:30',freq='YE-JUN')][-2:], pd.date_range(end='2025-12-15 15:00',periods=3,freq='YE-JUN')[0], pd.date_range('2025-10-28 04:00',periods=5,freq='YE-JUN').inferred_freq)
(T('2025-04-28 01:00')+pd.date_range('2025',periods=1,freq='MS').freq*-1, [str(t) for t in pd.date_range('2025-02-13 00:00','2025-08-28 00:00',freq='MS')][-2:], pd.date_range(end='2025-04-22 00:00',periods=3,freq='MS')[0], pd.date_range('2025-05-23 04:00',periods=5,freq='MS').inferred_freq)
(T('2025-10-28 16:30')+pd.date_range('2025',periods=1,freq='YE').freq*3, [str(t) for t in pd.date_range('2025-02-28 00:00','2025-12-28 19:00',freq='YE')][-2:], pd.date_range(end='2025-11-02 21:00',periods=3,freq='YE')[0], pd.date_range('2025-08-03 00:00',periods=5,freq='YE').inferred_freq)
(T('2025-10-25 00:00')+pd.date_range('2025',periods=1,freq='W').freq*2, [str(t) for t in pd.date_range('2025-02-01 00:30','2025-03-01 04:30',freq='W')][-2:], pd.date_range(end='2025-01-01 00:30',periods=3,freq='W')[0], pd.date_range('2025-09-28 00:00',periods=5,freq='W').inferred_freq)
(T('2025-11-14 23:00')+pd.date_range('2025',periods=1,freq='ME').freq*0, [str(t) for t in pd.date_range('2025-02-01 10:30','2025-09-25 00:00',freq='ME')][-2:], pd.date_range(end='2025-06-01 00:00',periods=3,freq='ME')[0], pd.date_range('2025-01-01 20:00',periods=5,freq='ME').inferred_freq)
(T('2025-03-01 00:30')+pd.date_range('2025',periods=1,freq='QE-JAN').freq*-3, [str(t) for t in pd.date_range('2025-02-08 00:00','2025-03-21 00:30',freq='QE-JAN')][-2:], pd.date_range(end='2025-04-04 00:30',periods=3,freq='QE-JAN')[0], pd.date_range('2025-04-24 00:30',periods=5,freq='QE-JAN').inferred_freq)
(T('2025-08-02 16:00')+pd.date_range('2025',periods=1,freq='100h').freq*0, [str(t) for t in pd.date_range('2025-02-01 00:00','2025-06-01 10:30',freq='100h')][-2:], pd.date_range(end='2025-12-27 16:00',periods=3,freq='100h')[0], pd.date_range('2025-09-01 07:00',periods=5,freq='100h').inferred_freq)
(T('2025-01-01 13:00')+pd.date_range('2025',periods=1,freq='W').freq*-1, [str(t) for t in pd.date_range('2025-01-01 19:00','2025-03-01 00:00',freq='W')][-2:], pd.date_range(end='2025-05-01 00:00',periods=3,freq='W')[0], pd.date_range('2025-04-01 00:00',periods=5,freq='W').inferred_freq)
(T('2025-05-12 00:00')+pd.date_range('2025',periods=1,freq='3D').freq*0, [str(t) for t in pd.date_range('2025-01-28 00:00','2025-09-28 06:00',freq='3D')][-2:], pd.date_range(end='2025-03-28 05:30',periods=3,freq='3D')[0], pd.date_range('2025-07-01 02:00',periods=5,freq='3D').inferred_freq)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('Q'),p.asfreq('Q','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-04-28 00:00','Y-MAR')+77)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('Y-MAR'),p.asfreq('Y-MAR','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-02-28 00:00','Y-MAR')+31)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('Q'),p.asfreq('Q','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-06-01 01:00','M')+-43)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('Q-JAN'),p.asfreq('Q-JAN','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-07-25 19:30','Q-JAN')+48)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('W-TUE'),p.asfreq('W-TUE','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-03-01 00:30','M')+15)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('M'),p.asfreq('M','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-03-01 01:00','W-TUE')+86)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('Q-JAN'),p.asfreq('Q-JAN','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-02-01 00:00','Q')+99)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('D'),p.asfreq('D','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-11-28 00:00','M')+34)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('M'),p.asfreq('M','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-09-01 00:00','Q-JAN')+-23)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('Q'),p.asfreq('Q','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-08-12 00:00','Y-MAR')+-47)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('D'),p.asfreq('D','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-09-01 00:00','Q')+11)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('D'),p.asfreq('D','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-12-28 12:00','Y-MAR')+-15)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('W-TUE'),p.asfreq('W-TUE','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-07-01 00:00','Y-MAR')+8)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('Q-JAN'),p.asfreq('Q-JAN','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-07-09 00:00','h')+86)
(lambda p:(p,p.start_time,p.end_time,p.asfreq('Y'),p.asfreq('Y','s'),p.quarter,p.year,p.week,p.qyear))(P('2025-06-28 01:00','W-TUE')+-93)
pd.date_range("2025-01-01", "2025-01-05", inclusive="neither")
pd.date_range(end="2025-01-15", periods=2, freq="MS", name="x", tz="UTC")
pd.date_range("2025-01-31", periods=3, freq=pd.DateOffset(months=1))
pd.bdate_range("2025-01-04 10:00", "2025-01-08")
pd.period_range("2025Q1", periods=3, freq="Q").to_timestamp()
pd.to_datetime(["2025-01-05T10:00:00+01:00", "2025-01-05T10:00:00.000+0000"], utc=True, format="ISO8601")
pd.to_timedelta(["1 days", "2h", None])
