import abc, collections.abc as cabc, contextlib, copy, enum, numbers, typing
from dataclasses import KW_ONLY, InitVar, asdict, astuple, dataclass, field, fields, is_dataclass, replace
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto
from typing import Any, ClassVar, Dict, Generic, List, NamedTuple, Optional, Protocol, TypedDict, TypeVar, Union

@dataclass(order=True)
class Deal:
    amount: float
    name: str = "none"
    tags: List[str] = field(default_factory=list, compare=False)
    made: ClassVar[int] = 0
    tax: InitVar[float] = 0.0
    gross: float = field(init=False, repr=False)
    def __post_init__(self, tax):
        self.gross = self.amount * (1 + tax)

@dataclass
class Renewal(Deal):
    _: KW_ONLY
    year: int
    parent: Optional["Deal"] = None

@dataclass(frozen=True, slots=True)
class Key:
    a: int
    b: tuple = ()

def bad_default():
    @dataclass
    class Bad:
        items: list = []

def bad_order():
    @dataclass
    class Bad:
        a: int = 1
        b: int

class Stage(Enum):
    NEW = auto()
    WON = auto()
    CLOSED = 2
    @property
    def label(self): return self.name.title()
    @classmethod
    def _missing_(cls, value): return cls.__members__.get(str(value).upper())

class Tier(str, Enum):
    GOLD = "gold"
class Level(IntEnum):
    LOW = 1
    HIGH = 5
class Word(StrEnum):
    YES = auto()
class Access(Flag):
    READ = auto()
    WRITE = auto()
    BOTH = READ | WRITE
    RUN = auto()
class Bits(IntFlag):
    A = 1
    B = 2
class Planet(Enum):
    EARTH = (6.0, 2.0)
    def __init__(self, mass, radius): self.density = mass / radius

class Point(NamedTuple):
    x: int
    y: int = 0
    def norm(self): return abs(self.x) + abs(self.y)

class Row(TypedDict, total=False):
    id: int

T = TypeVar("T")
class Box(Generic[T]):
    def __init__(self, item: T): self.item = item

@typing.runtime_checkable
class Named(Protocol):
    name: str

class Base(abc.ABC):
    @abc.abstractmethod
    def run(self): ...
    @property
    @abc.abstractmethod
    def size(self): ...
class Half(Base):
    def run(self): return 1
class Whole(Half):
    size = 2
class Meta(metaclass=abc.ABCMeta):
    @abc.abstractmethod
    def run(self): ...

class Store(cabc.MutableMapping):
    def __init__(self): self.data = {}
    def __getitem__(self, key): return self.data[key]
    def __setitem__(self, key, value): self.data[key] = value
    def __delitem__(self, key): del self.data[key]
    def __iter__(self): return iter(self.data)
    def __len__(self): return len(self.data)

@contextlib.contextmanager
def section(name):
    print("open", name)
    try:
        yield name
    except KeyError as error:
        print("handled", error)
    finally:
        print("close", name)

with section("a") as name, contextlib.nullcontext(3) as three:
    print(name, three)
    {}["k"]
with contextlib.suppress(ValueError), section("b"):
    int("x")

store = Store()
store.update({"a": 1}, b=2)
ring = [Deal(1, tags=["t"])]
ring.append(ring)
twin = copy.deepcopy(ring)
# Each line is an expression.
Deal(10, tax=0.5), Deal(10, tax=0.5).gross, Deal(1) < Deal(2), Deal(1, tags=[1]) == Deal(1), Deal.name, Deal.__match_args__
Deal()
hash(Deal(1))
Renewal(1, "r", year=2020), [(f.name, f.type) for f in fields(Renewal)], is_dataclass(Deal), is_dataclass(1)
asdict(Renewal(1, year=1, parent=Deal(2))), astuple(Key(1, (Key(2),))), replace(Key(1), b=(2,)), copy.replace(Key(1), a=3)
{Key(1): 1}[Key(1)], Key.__slots__
setattr(Key(1), "a", 2)
bad_default()
bad_order()
list(Stage), Stage(2), Stage["NEW"], Stage.CLOSED, Stage("won").label, str(Stage.NEW), f"{Stage.NEW:>12}", len(Stage), Stage, 1 in Stage
Stage(9)
Stage["X"]
Stage.NEW < Stage.WON
setattr(Stage, "NEW", 1)
enum.unique(Stage)
Tier.GOLD, Tier.GOLD == "gold", str(Tier.GOLD), f"{Tier.GOLD}", Tier.GOLD.value, {"gold": 1}[Tier.GOLD], Tier("gold") is Tier.GOLD
Level.HIGH, Level.HIGH + 1, str(Level.LOW), f"{Level.LOW:03}", max(Level), Word.YES, str(Word.YES), Planet.EARTH.density, Planet(6.0, 2.0)
list(Access), Access.READ | Access.RUN, Access.BOTH, ~Access.READ, Access.READ in Access.BOTH, list(Access.BOTH), Access(0), str(Access(0)), bool(Access(0))
Access(8)
Bits.A | 2, Bits.A | 8, Bits(8), ~Bits.A, str(Bits.B), Bits.A + Bits.B
list(Enum("Color", {"RED": "r"})), list(IntEnum("N", "A, B", start=5))
Point(1), Point(1, y=-2).norm(), Point(1)._replace(y=2), Point(1)._asdict(), Point._fields, Point._field_defaults, Point._make([3, 4]).y, Point(1) == (1, 0)
Point()
setattr(Point(1), "x", 2)
Point(1)._replace(z=1)
NamedTuple("Pair", [("a", int), ("b", str)])(1, "x"), Row(id=1), Row.__annotations__, Box[int](3).item, T
Optional[int], Union[int, str], Dict[str, List[Any]], typing.Callable[[int], str], typing.cast(int, "x"), typing.Tuple[int, ...]
isinstance([], List), isinstance(1, Optional[int]), isinstance(Deal(1), Named), isinstance(1, Named)
Base()
Half()
Meta()
Whole().run(), isinstance(Whole(), Base)
[[isinstance(v, c) for v in ([], (), "", {}, set(), iter([]), len, 1, store)] for c in (cabc.Iterable, cabc.Sequence, cabc.Mapping, cabc.Hashable, cabc.Callable, cabc.Iterator, cabc.Sized, cabc.Set)]
[[isinstance(v, c) for v in (1, True, 1.5, "1", Level.LOW)] for c in (numbers.Number, numbers.Real, numbers.Integral)]
dict(store), store.get("z", 0), "a" in store, list(store.items()), store == {"a": 1, "b": 2}, store.pop("a"), store.setdefault("c", 3), {**store}
twin[1] is twin, twin[0] == ring[0], twin[0].tags is ring[0].tags, copy.copy(ring[0]).tags is ring[0].tags, copy.deepcopy([Stage.NEW, Point([1]), {1}])
