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


t=S(['a b',None,'C,d',''],name='n')
o=S(['a b',None,3,['x']],name='n')
# Each line is an expression.
[(m, getattr(t.str,m)().tolist(), str(getattr(t.str,m)().dtype)) for m in 'len isdigit upper split'.split()]
[(m, getattr(o.str,m)().tolist(), str(getattr(o.str,m)().dtype)) for m in 'len isdigit upper split'.split()]
[o.str.contains('a').tolist(), o.str.contains('a',na=False).dtype, o.str[0].tolist(), t.str[0].tolist(), t.str[0].dtype, t.str.split().str[0].dtype, t.str.split().str[0].tolist(), t.str.split().str[0].str.lower().dtype, t.str.count('a').tolist(), t.str.contains('a',na=True).tolist(), t.str.split().str[1:].tolist(), t.str.split().str.join('-').dtype, t.str.findall('a').tolist(), S([{'a':1},{'b':2}]).str['a'].tolist(), S([[1],[2]]).str[0].dtype, S([['a'],['b']]).str[0].dtype, S([['a'],['b']]).str.join(',').dtype]
t.str.split(expand=True)
t.str.split(expand=True).columns
t.str.extract(r'(?P<x>\w)(,)?')
t.str.extract(r'(\w)',expand=False)
t.str.extractall(r'(\w)')
t.str.get_dummies(',')
t.str.partition(' ')
[t.str.cat(sep='-'), t.str.cat(t,sep='-').tolist(), t.str.cat([t,t],na_rep='?').tolist(), t.str.split(r'[ ,]').tolist(), t.str.split('.').tolist(), t.str.replace('A','x',case=False).tolist(), t.str.zfill(4).tolist(), t.str.replace({'a':'b'}).tolist(), t.str.pad(5,'both','*').tolist(), t.str.match('c',case=False).tolist(), t.str.replace(r'(\w)',lambda m:m[1]*2,regex=True).tolist(), t.str.startswith(('a','C')).tolist(), t.str.slice(1).tolist()]
raised(lambda: S([1]).str)
S([None,None]).str.len()
pd.Index(['a b','c']).str.split(expand=True)
[pd.Index(['a b','c']).str.contains('a'), pd.Index(['a b','c']).str.split(), pd.Index(['a b','c']).str.len(), pd.Index(['a b','c']).str.upper()]
[t.astype('category').str.upper().dtype, t.astype('string').str.len().dtype, t.astype('string').str.contains('a').tolist(), t.astype(object).str.upper().dtype, t.astype('category').str.contains('a').tolist(), t.astype('category').str.len().tolist()]
t.astype(object).str.split(expand=True)
t.astype('string').str.extract('(a)')
t.iloc[:0].str.contains('a')
t.iloc[:0].str.split(expand=True)
[op(pd.Series([False, True, True, True]), pd.Series(["a", "", "c", None])).tolist() for op in (pd.Series.__or__, pd.Series.__and__)]
