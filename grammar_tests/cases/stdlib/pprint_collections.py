from collections import *
from pprint import pformat
P=namedtuple('P','x y')
d={'b'*9:[1,2,3]*3,'a'*9:2,'c':3}
# Each line is an expression.
[pformat(v,width=w,indent=i) for v in (OrderedDict(d),) for w in (20,40,45) for i in (1,3)]
[pformat(v,width=w,indent=i) for v in (defaultdict(list,d),) for w in (20,40,45) for i in (1,3)]
[pformat(v,width=w,indent=i) for v in (Counter('abracadabra'),P(d,d)) for w in (20,40) for i in (1,3)]
[pformat(v,width=w,indent=i,compact=c) for v in (deque(range(12)),deque(range(12),20),[deque([d['b'*9]])]) for w in range(16,40) for i in (1,3) for c in (0,1)]
