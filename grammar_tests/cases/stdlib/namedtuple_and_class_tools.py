import collections.abc as cabc, json
from collections import namedtuple
from functools import cached_property, singledispatch, total_ordering

def mk(op):
    class V:
        def __init__(s,v): s.v=v
        def __eq__(s,o): return s.v==o.v
    setattr(V,op,lambda s,o:getattr(s.v,op)(o.v))
    V=total_ordering(V)
    return [(V(a).__lt__(V(1)),V(a).__le__(V(1)),V(a).__gt__(V(1)),V(a).__ge__(V(1))) for a in range(3)]
class C:
    @cached_property
    def p(s): print('calc'); return 3
@singledispatch
def f(x): return 'obj'
@f.register(int)
def _(x): return 'int'
@f.register(cabc.Sequence)
def _(x): return 'seq'
P=namedtuple('P','x, y',defaults=[2])
class Q(P):
    __slots__=()
    def __new__(cls,x): return super().__new__(cls,x,x*2)
    @property
    def s(self): return self.x+self.y
# Each line is an expression.
[mk(o) for o in '__lt__ __le__ __gt__ __ge__'.split()]
(lambda c:(c.p,c.p,vars(c)))(C())
f(1),f(True),f([]),f(1.0),f.__name__
P(1),Q(2),Q(2).s,Q(1)._replace(x=5),P(1)[1],json.dumps(P(1)),'%s %s'%P(1),P(**{'x':3}),hash(P(1))==hash((1,2)),P.__name__
P(1,2,3)
namedtuple('X','a def a',rename=True)._fields
namedtuple('X','a def')
