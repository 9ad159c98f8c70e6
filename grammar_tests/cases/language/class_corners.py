import collections.abc as cabc, copy, json, math, statistics
from dataclasses import dataclass, field, make_dataclass
from enum import Enum, IntEnum
from typing import Iterator, NamedTuple, Protocol

class Col(str,Enum):
    R='r'
    def __str__(self): return self.value
class N(Enum):
    name='a'
    value='b'
class Coin(int,Enum):
    def __new__(cls,v,l):
        o=int.__new__(cls,v); o._value_=v; o.label=l; return o
    A=(1,'one')
class L(IntEnum):
    A=1
class Enc:
    def __init__(s): s.a=1
class Gen:
    def __iter__(s):
        yield 1
        yield 2
class E(Exception):
    def __init__(s,a,b): s.a=a
class Num:
    def __init__(s,v): s.v=v
    def __floor__(s): return 1
    def __index__(s): return 2
    def __pow__(s,e,m=None): return (e,m)
    def __iadd__(s,o): s.v+=o; return s
    def __contains__(s,x): return 1
    def __divmod__(s,o): return 1,2
class Seq(cabc.Sequence):
    def __getitem__(s,i): return [1,2,3][i]
    def __len__(s): return 3
class Stk(list):
    def __iter__(s): return iter([9])
class Dd(dict):
    def __setitem__(s,k,v): super().__setitem__(k,v*2)
class At(dict):
    __getattr__=dict.get
    __setattr__=dict.__setitem__
class Ad(dict):
    def __init__(s,**k):
        super().__init__(**k)
class It(Iterator[int]):
    def __next__(s): raise StopIteration
@dataclass
class D:
    a: int|None
    b: list[int]=field(default_factory=list)
    c: 'D'=None
    def __init__(s): s.a=5
@dataclass
class W[T]:
    v: T
def ex(e):
    try: raise e
    except Exception as x: return repr(x),str(x)
def ctx():
    try:
        try: 1/0
        except Exception: raise E(1,2)
    except E as e: return repr(e.__context__), e.__cause__
class Sp(Protocol):
    def a(self): return 1
class Im(Sp): pass
class Ge:
    def __getitem__(s,k): return k
class KW:
    def keys(s): return ['a']
    def __getitem__(s,k): return 1
class Mix:
    def __init__(s,**k): super().__init__(**k)
class Err(Mix,ValueError): pass
class Len:
    def __len__(s): return 0
class S(str):
    def __init__(s,v): s.k=1
def cls_var():
    y=1
    class K:
        z=y
        global gg
        gg=3
        for i in range(2): pass
        del i
        def m(s): return y
    return [k for k in vars(K) if k[0]!='_'],gg
# Each line is an expression.
str(Col.R),f'{Col.R}',repr(Col.R),json.dumps({Col.R:Col.R,'l':L.A}),'%s %d'%(L.A,L.A),'-'.join([Col.R]),Col.R+'x'
N.name,N.name.name,N.value.value,Coin.A,Coin.A.label,Coin(1),list(reversed(N)),dict(N.__members__)
json.dumps(Enc(),default=vars),json.dumps(Enc(),default=lambda o:o.__dict__)
json.dumps(Enc())
list(Gen()),sum(Gen()),2 in Gen(),[*Gen()],max(Gen())
ex(E(1,2)),ex(E(1,b=2)),ctx()
math.floor(Num(1)),[1,2,3][Num(1)],hex(Num(1)),Num(1)**2,3 in Num(1),divmod(Num(1),1),list(range(Num(1))),math.sqrt(Num(1))
[0]*Num(1)
list(Seq()),Seq().index(2),Seq().count(1),2 in Seq(),list(reversed(Seq())),isinstance(Seq(),cabc.Iterable)
list(Stk([1])),[x for x in Stk([1])],tuple(Stk([1])),sorted(Stk([1])),sum(Stk([1]))
(lambda d:(d.__setitem__('a',2),d.update(b=1),d.setdefault('c',1),d))(Dd())
(lambda d:(setattr(d,'z',1),d.z,d.q,d))(At(a=1))
copy.deepcopy(Ad(a=[1])),type(copy.copy(Ad(a=1))),type(Ad().copy()),list(It())
D().a,W[int](1),W(2)
Im().a(),Ge()[1:2],Ge()[1,2],dict(KW()),{**KW()},'{a}'.format_map(KW())
Err(),bool(Len()),S('a').k,S('a'),cls_var()
Enc().__class__.__name__,Enc.__module__,Enc.__qualname__,Enc().__doc__,Enc.__init__.__qualname__,Enc==Enc,{Enc:1}[Enc]
Enc()==Enc(),Enc().__eq__(1),hasattr(Enc(),'__len__'),hasattr(Gen(),'__iter__'),hasattr(1,'__dict__')
hasattr(Enc(),'__dict__'),hasattr(Enc,'__call__'),hasattr(Enc(),'__call__'),getattr(Enc(),'__name__',0)
[x.__name__ for x in E.__mro__]
'{0.a} {0.__class__.__name__}'.format(Enc())
sorted([Enc(),Enc()])
copy.copy(E(1,2)).a, copy.deepcopy({'a':{1},'b':(1,[2]),'f':len,'c':Enc,'r':range(2)})
statistics.mean([L.A,2]),round(L.A),abs(L.A),float(L.A),int(L.A),L.A*1.5,-L.A,isinstance(L.A,Enum),type(L.A)
Enc().a.b
super(Enc,1)
make_dataclass('M',['a',('b',int),('c',int,field(default=2))],frozen=True)(1,2)
NamedTuple('T',[('a',int)]).__doc__,2*Num(1).v,Num(1)*'ab'
