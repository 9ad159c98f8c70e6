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


d=pd.DataFrame({'s':['a,b','é/"x"',None],'f':[1/3,1e20,np.nan],'i':[1,22,333],'b':[True,False,True],'t':pd.to_datetime(['2025-01-01',None,'2025-02-01']),'o':[[1],{'a':1.5},None]})
rc=lambda t,**k: (lambda f:(f.to_dict('list'),[str(x) for x in f.dtypes],f.index,f.columns))(pd.read_csv(io.StringIO(t),**k))
# Each line is an expression.
d.to_csv()
d.to_csv(index=False,quoting=2)
d.to_csv(columns=['s'],index=False)
d.to_csv(float_format='%.1f',date_format='%Y',index_label=['x'],na_rep='-',sep=';',header=list('ABCDEF'))
d.to_json()
d.to_json(orient='records',date_format='iso',force_ascii=False,lines=True)
d.to_json(orient='split',indent=2)
[S([1,2],name='i').to_json(orient=x) for x in ('split','records','index','values')]
S([1e-7,1e-11,1e-16,123456789.123456789,1e15,1e16,1.5e17,0.5,2.0,-0.0,np.inf,0.12345678905,1.99999999999,1.234567891234e-16, 1.234567891234e18,-1e-12]).to_json(orient='values')
S([0.125,2.5,0.375,1.5]).to_json(orient='values',double_precision=2)+S([0.5,2.5,1.5]).to_json(orient='values',double_precision=0)
S([D('1.5h'),T('2025-01-01 10:00',tz='Asia/Tokyo'),dt.date(2025,1,1)]).to_json(date_format='iso')
print(d.to_markdown())
print(d.to_markdown(floatfmt=',.2f',index=False,tablefmt='github'))
print(pd.DataFrame({'a':[1234567.891,2.5,30],'n':['1','002','3.50'],'m':['1,000','2',''],'x':[None,1,2],'y':['1','x',' y ']}).to_markdown())
print(pd.DataFrame({'a':[1234567,2],'b':[1.5,2]}).to_markdown()+'\n'+S([True,False]).to_markdown()+'\n'+pd.DataFrame({'a':[]}).to_markdown())
print(pd.DataFrame({'s':['a','b'],'i':[1234567,2],'o':S([None,2.5],dtype=object), 'p':S([None,None],dtype=object)}).to_markdown(intfmt=','))
rc('a,a,,b,c,d,e\n1, 2,x,True,,1e3,007\n\n3,4 ,NA,false,,inf,+5\n')
raised(lambda: rc('a,b\n1,2\n4,5,6'))
rc('a,b\n1\n4,x')
rc('a,b\nTrue,1_0\n,2')
rc('a,b\n')
rc('1,2\n3,4',header=None)
rc('a,b\n2025-01-01,x\n2025-01-02,y',parse_dates=['a','b'])
rc('a,b\n"1,000",2',thousands=',',dtype={'b':str})
rc('a,b\n  \n1,2\n,\n')
rc(',a;x,b\n0,1,2\n1,3,4',index_col=0)
rc('a,b,c\n1,2,3\n4,-,6',usecols=['c','b'],na_values='-')
rc('a\tb\n1\t2',sep='\t',names=['x','y'],header=0)
