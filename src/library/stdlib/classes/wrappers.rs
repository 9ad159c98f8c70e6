//! `UserDict` and `UserList`: bases for containers that keep their contents in the attribute `data`.

use super::containers::{MUTABLE_MAPPING, MUTABLE_SEQUENCE};
use super::{copy, instance};
use crate::runtime::prelude::*;

pub(crate) static USER_DICT: NativeType = NativeType::new(
    "collections",
    "UserDict",
    &Table { natives: &[DICT_METHODS, SHARED], operators: "mixin class_getitem", lacks: "" },
)
.extending(&MUTABLE_MAPPING);
pub(crate) static USER_LIST: NativeType = NativeType::new(
    "collections",
    "UserList",
    &Table { natives: &[LIST_METHODS, SHARED], operators: "mixin class_getitem", lacks: "" },
)
.extending(&MUTABLE_SEQUENCE);

static SHARED: &[Native] = natives! {
    /// The `repr` of `data`.
    Def "__repr__(self)" => |vm: &mut Vm, this: &Value| data(vm, this).and_then(|data| vm.repr(&data));
    /// The length of `data`.
    Def "__len__(self)" => |vm: &mut Vm, this: &Value| data(vm, this).and_then(|data| vm.call_method(&data, "__len__", &[])), Itself;
    /// Whether `data` has the item.
    Def "__contains__(self, item)" => |vm: &mut Vm, this: &Value, item: &Value| data(vm, this).and_then(|data| vm.contains(&data, item)), Itself;
    /// Stores an item in `data`.
    Def "__setitem__(self, key, item)" => |vm: &mut Vm, this: &Value, key: &Value, item: &Value| data(vm, this).and_then(|data| vm.set_item(&data, key, item.clone())), Itself;
    /// Deletes an item of `data`.
    Def "__delitem__(self, key)" => |vm: &mut Vm, this: &Value, key: &Value| data(vm, this).and_then(|data| vm.change_item(&data, key, None)), Itself;
    /// An instance with the same attributes and a copy of `data`.
    Def "__copy__(self)" => duplicate, Itself;
};

static DICT_METHODS: &[Native] = natives! {
    /// Makes `data` and stores the entries.
    ///
    /// Differs: only a subclass can be instantiated.
    Def "__init__(self, dict=None, /, **kwargs)" => initialize_dict, Itself;
    /// The value of a key, or what `__missing__` gives.
    Def "__getitem__(self, key)" => look_up, Itself;
    /// The keys.
    Def "__iter__(self)" => |vm: &mut Vm, this: &Value| data(vm, this).and_then(|data| vm.call_method(&data, "__iter__", &[])), Itself;
    /// The value of a key, or `default`.
    Def "get(self, key, default=None)" => |vm: &mut Vm, this: &Value, key: &Value, default: &Value| if vm.contains(this, key)? { vm.get_item(this, key) } else { Ok(default.clone()) }, Itself;
    /// An instance with the same attributes, in which each entry is stored anew.
    Def "copy(self)" => copy_dict, Itself;
    /// An instance with these keys.
    Def "fromkeys(cls, iterable, value=None)" => from_keys, Itself;
    /// `self | other`
    Def "__or__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| merge(vm, this, [this, other]), Itself;
    /// `other | self`
    Def "__ror__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| merge(vm, this, [other, this]), Itself;
    /// `self |= other`
    Def "__ior__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| change(vm, this, BinaryOp::BitOr, other), Itself;
};

static LIST_METHODS: &[Native] = natives! {
    /// Makes `data` from the items.
    ///
    /// Differs: only a subclass can be instantiated.
    Def "__init__(self, initlist=None)" => initialize_list, Itself;
    /// An item, or an instance with a slice of the items.
    Def "__getitem__(self, i)" => item_or_slice, Itself;
    /// An instance with the same items.
    Def "copy(self)" => |vm: &mut Vm, this: &Value| vm.call_with(&this.class(), this), Itself;
    /// A list is unhashable.
    Def "__hash__(self)" => |_: &mut Vm, this: &Value| Err::<(), _>(Vm::unhashable(this)), Itself;
    /// `self == other`
    Def "__eq__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::Equal, other), Itself;
    /// `self < other`
    Def "__lt__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::Less, other), Itself;
    /// `self <= other`
    Def "__le__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::LessEqual, other), Itself;
    /// `self > other`
    Def "__gt__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::Greater, other), Itself;
    /// `self >= other`
    Def "__ge__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::GreaterEqual, other), Itself;
    /// `self + other`
    Def "__add__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| concatenate(vm, this, [this, other]), Itself;
    /// `other + self`
    Def "__radd__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| concatenate(vm, this, [other, this]), Itself;
    /// `self += other`
    Def "__iadd__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| change(vm, this, BinaryOp::Add, other), Itself;
    /// `self * n`
    Def "__mul__(self, n)" => repeat, Itself;
    /// `n * self`
    Def "__rmul__(self, n)" => repeat, Itself;
    /// `self *= n`
    Def "__imul__(self, n)" => |vm: &mut Vm, this: &Value, count: &Value| change(vm, this, BinaryOp::Multiply, count), Itself;
    /// Adds each item to `data`.
    Def "extend(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| change(vm, this, BinaryOp::Add, other).map(drop), Itself;
    /// `append` of `data`.
    Def "append(self, /, *args, **kwds)" => |vm: &mut Vm, this: &Value, Rest(args), keywords| forward(vm, this, "append", args, keywords), Itself;
    /// `insert` of `data`.
    Def "insert(self, /, *args, **kwds)" => |vm: &mut Vm, this: &Value, Rest(args), keywords| forward(vm, this, "insert", args, keywords), Itself;
    /// `pop` of `data`.
    Def "pop(self, /, *args, **kwds)" => |vm: &mut Vm, this: &Value, Rest(args), keywords| forward(vm, this, "pop", args, keywords), Itself;
    /// `remove` of `data`.
    Def "remove(self, /, *args, **kwds)" => |vm: &mut Vm, this: &Value, Rest(args), keywords| forward(vm, this, "remove", args, keywords), Itself;
    /// `clear` of `data`.
    Def "clear(self, /, *args, **kwds)" => |vm: &mut Vm, this: &Value, Rest(args), keywords| forward(vm, this, "clear", args, keywords), Itself;
    /// `count` of `data`.
    Def "count(self, /, *args, **kwds)" => |vm: &mut Vm, this: &Value, Rest(args), keywords| forward(vm, this, "count", args, keywords), Itself;
    /// `index` of `data`.
    Def "index(self, /, *args, **kwds)" => |vm: &mut Vm, this: &Value, Rest(args), keywords| forward(vm, this, "index", args, keywords), Itself;
    /// `reverse` of `data`.
    Def "reverse(self, /, *args, **kwds)" => |vm: &mut Vm, this: &Value, Rest(args), keywords| forward(vm, this, "reverse", args, keywords), Itself;
    /// `sort` of `data`.
    Def "sort(self, /, *args, **kwds)" => |vm: &mut Vm, this: &Value, Rest(args), keywords| forward(vm, this, "sort", args, keywords), Itself;
};

fn data(vm: &mut Vm, this: &Value) -> Result<Value> {
    vm.charge(4).and_then(|()| vm.get_attr(this, "data"))
}

/// The `data` of a wrapper. Any other value stands for itself.
fn unwrapped(vm: &mut Vm, value: &Value) -> Result<Value> {
    let is_wrapper = value
        .as_instance()
        .is_some_and(|instance| instance.info.derives_from(&USER_DICT) || instance.info.derives_from(&USER_LIST));
    if is_wrapper { data(vm, value) } else { Ok(value.clone()) }
}

fn forward(vm: &mut Vm, this: &Value, name: &str, args: &[Value], keywords: Dict) -> Result<Value> {
    let method = data(vm, this).and_then(|data| vm.get_attr(&data, name))?;
    vm.call_spreading(&method, args, keywords)
}

fn change(vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value) -> Result<Value> {
    let (own, other) = (data(vm, this)?, unwrapped(vm, other)?);
    let changed = vm.in_place(op, &own, &other)?;
    vm.set_attr(this, "data", Some(&changed)).map(|()| this.clone())
}

fn duplicate(vm: &mut Vm, this: &Value) -> Result<Value> {
    let twin = copy::same_attributes(vm, this, instance(this)?)?;
    let contents = data(vm, this).and_then(|data| vm.call_method(&data, "copy", &[]))?;
    instance(&twin)?.set_own(vm, &twin, "data", contents)?;
    Ok(twin)
}

fn initialize_dict(vm: &mut Vm, this: &Value, source: Option<&Value>, keywords: &Value) -> Result<()> {
    vm.set_attr(this, "data", Some(&Value::empty_dict()?))?;
    let keywords = Some(keywords).filter(|keywords| keywords.as_dict().is_some_and(|keywords| keywords.len() > 0));
    source
        .into_iter()
        .chain(keywords)
        .try_for_each(|source| vm.call_method(this, "update", std::slice::from_ref(source)).map(drop))
}

fn look_up(vm: &mut Vm, this: &Value, key: &Value) -> Result<Value> {
    let data = data(vm, this)?;
    if vm.contains(&data, key)? {
        return vm.get_item(&data, key);
    }
    instance(this)?.special(vm, this, "__missing__", std::slice::from_ref(key))?.ok_or_else(|| Error::key_error(key))
}

fn copy_dict(vm: &mut Vm, this: &Value) -> Result<Value> {
    let twin = copy::same_attributes(vm, this, instance(this)?)?;
    vm.set_attr(&twin, "data", Some(&Value::empty_dict()?))?;
    vm.call_method(&twin, "update", std::slice::from_ref(this)).map(|_| twin)
}

fn from_keys(vm: &mut Vm, class: &Value, keys: &Value, value: &Value) -> Result<Value> {
    let mapping = vm.call(class, Args::of(&[]))?;
    vm.for_each(keys, |vm, key| vm.set_item(&mapping, &key, value.clone()))?;
    Ok(mapping)
}

fn merge(vm: &mut Vm, this: &Value, [left, right]: [&Value; 2]) -> Result<Value> {
    let (left, right) = (unwrapped(vm, left)?, unwrapped(vm, right)?);
    if left.as_dict().is_none() || right.as_dict().is_none() {
        return vm.not_implemented();
    }
    vm.binary(BinaryOp::BitOr, &left, &right).and_then(|merged| vm.call_with(&this.class(), &merged))
}

fn initialize_list(vm: &mut Vm, this: &Value, items: Option<&Value>) -> Result<()> {
    let items = items.map(|items| unwrapped(vm, items).and_then(|items| vm.collect(&items))).transpose()?;
    vm.set_attr(this, "data", Some(&Value::list(items.unwrap_or_default())?))
}

fn item_or_slice(vm: &mut Vm, this: &Value, key: &Value) -> Result<Value> {
    let found = data(vm, this).and_then(|data| vm.get_item(&data, key))?;
    if key.native_type().is(&types::SLICE) { vm.call_with(&this.class(), &found) } else { Ok(found) }
}

fn compare(vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Result<Value> {
    let (own, other) = (data(vm, this)?, unwrapped(vm, other)?);
    vm.compare(&own, op, &other)
}

fn concatenate(vm: &mut Vm, this: &Value, operands: [&Value; 2]) -> Result<Value> {
    let mut items = Items::new();
    for operand in operands {
        items.extend_from_slice(&unwrapped(vm, operand).and_then(|operand| vm.collect(&operand))?)?;
    }
    vm.call_with(&this.class(), &Value::list(items)?)
}

fn repeat(vm: &mut Vm, this: &Value, count: &Value) -> Result<Value> {
    let repeated = data(vm, this).and_then(|data| vm.binary(BinaryOp::Multiply, &data, count))?;
    vm.call_with(&this.class(), &repeated)
}
