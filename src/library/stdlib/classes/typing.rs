//! `typing`. Its types can be written, printed and subscripted, and check nothing.

use super::named_tuple::NAMED_TUPLE;
use super::{abc, containers, entries_of, exactly, name_of, same, script_class};
use crate::runtime::classes::{Closure, Definition};
use crate::runtime::prelude::*;
use crate::runtime::value::Side;
use crate::runtime::value::types::TypeUnion;

pub(crate) static MODULE: Module = Module {
    name: "typing",
    natives: &[FUNCTIONS, ALIASES],
    types: &[&[&GENERIC, &NAMED_TUPLE, &PROTOCOL, &TYPED_DICT]],
    lacks: "AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator Awaitable BinaryIO ByteString Coroutine ForwardRef \
        MappingView NoDefault ParamSpecArgs ParamSpecKwargs SupportsBytes SupportsComplex TypeAliasType TypeVarTuple \
        assert_never assert_type clear_overloads dataclass_transform get_overloads get_protocol_members \
        get_type_hints is_protocol is_typeddict no_type_check_decorator reveal_type",
};

static FUNCTIONS: &[Native] = natives! {
    /// The value, unchanged.
    Def "cast(typ, val)" => |vm: &mut Vm, _: &Value, value: &Value| same(vm, value), Itself;
    /// A type variable.
    ///
    /// Differs: only its name can be read back.
    C "TypeVar(name, *constraints, bound=None, default=None, covariant=False, contravariant=False, infer_variance=False)" => type_variable, Itself;
    /// A variable that stands for parameters.
    C "ParamSpec(name)" => |_: &mut Vm, name: &str| Alias::named(&["~", name].concat(), None), Itself;
    /// A function that returns its argument.
    Def "NewType(name, tp)" => new_type, Itself;
    /// The function, unchanged. The definition that follows replaces it.
    Def "overload(func)" => same, Itself;
    /// The method, unchanged.
    Def "override(method, /)" => same, Itself;
    /// The class or method, unchanged.
    Def "final(f)" => same, Itself;
    /// The class or function, unchanged.
    Def "no_type_check(arg)" => same, Itself;
    /// Lets `isinstance` check for the members of a protocol.
    Def "runtime_checkable(class)" => runtime_checkable, Itself;
    /// What an alias or a union was made from.
    ///
    /// Differs: a generic class is refused, with or without a subscript, since `list[int]` is kept as `list`.
    Def "get_args(tp)" => arguments_of, Itself;
    /// The class or the special form that an alias stands for.
    ///
    /// Differs: a generic class, `Annotated`, and a union written with `|` are refused.
    Def "get_origin(tp)" => origin_of, Itself;
    /// False.
    Getter "TYPE_CHECKING()" => |_: &mut Vm| Ok(false);
    /// Another name for `str`.
    Getter "Text()" => |_: &mut Vm| Ok(Value::of_type(&types::STR));
};

static ALIASES: &[Native] = natives! {
    /// Stands for `list`.
    Getter "List()" => |_: &mut Vm| alias("typing.List", &types::LIST);
    /// Stands for `dict`.
    Getter "Dict()" => |_: &mut Vm| alias("typing.Dict", &types::DICT);
    /// Stands for `set`.
    Getter "Set()" => |_: &mut Vm| alias("typing.Set", &types::SET);
    /// Stands for `frozenset`.
    Getter "FrozenSet()" => |_: &mut Vm| alias("typing.FrozenSet", &types::FROZENSET);
    /// Stands for `tuple`.
    Getter "Tuple()" => |_: &mut Vm| alias("typing.Tuple", &types::TUPLE);
    /// Stands for `type`.
    Getter "Type()" => |_: &mut Vm| alias("typing.Type", &types::TYPE);
    /// Stands for `collections.abc.Set`.
    Getter "AbstractSet()" => |_: &mut Vm| alias("typing.AbstractSet", &containers::SET);
    /// Stands for `collections.abc.Callable`.
    Getter "Callable()" => |_: &mut Vm| alias("typing.Callable", &containers::CALLABLE);
    /// Stands for `collections.abc.Collection`.
    Getter "Collection()" => |_: &mut Vm| alias("typing.Collection", &containers::COLLECTION);
    /// Stands for `collections.abc.Container`.
    Getter "Container()" => |_: &mut Vm| alias("typing.Container", &containers::CONTAINER);
    /// Stands for `collections.abc.Generator`.
    Getter "Generator()" => |_: &mut Vm| alias("typing.Generator", &containers::GENERATOR);
    /// Stands for `collections.abc.Hashable`.
    Getter "Hashable()" => |_: &mut Vm| alias("typing.Hashable", &containers::HASHABLE);
    /// Stands for `collections.abc.ItemsView`.
    Getter "ItemsView()" => |_: &mut Vm| alias("typing.ItemsView", &containers::ITEMS_VIEW);
    /// Stands for `collections.abc.Iterable`.
    Getter "Iterable()" => |_: &mut Vm| alias("typing.Iterable", &containers::ITERABLE);
    /// Stands for `collections.abc.Iterator`.
    Getter "Iterator()" => |_: &mut Vm| alias("typing.Iterator", &containers::ITERATOR);
    /// Stands for `collections.abc.KeysView`.
    Getter "KeysView()" => |_: &mut Vm| alias("typing.KeysView", &containers::KEYS_VIEW);
    /// Stands for `collections.abc.Mapping`.
    Getter "Mapping()" => |_: &mut Vm| alias("typing.Mapping", &containers::MAPPING);
    /// Stands for `collections.abc.MutableMapping`.
    Getter "MutableMapping()" => |_: &mut Vm| alias("typing.MutableMapping", &containers::MUTABLE_MAPPING);
    /// Stands for `collections.abc.MutableSequence`.
    Getter "MutableSequence()" => |_: &mut Vm| alias("typing.MutableSequence", &containers::MUTABLE_SEQUENCE);
    /// Stands for `collections.abc.MutableSet`.
    Getter "MutableSet()" => |_: &mut Vm| alias("typing.MutableSet", &containers::MUTABLE_SET);
    /// Stands for `collections.abc.Reversible`.
    Getter "Reversible()" => |_: &mut Vm| alias("typing.Reversible", &containers::REVERSIBLE);
    /// Stands for `collections.abc.Sequence`.
    Getter "Sequence()" => |_: &mut Vm| alias("typing.Sequence", &containers::SEQUENCE);
    /// Stands for `collections.abc.Sized`.
    Getter "Sized()" => |_: &mut Vm| alias("typing.Sized", &containers::SIZED);
    /// Stands for `collections.abc.ValuesView`.
    Getter "ValuesView()" => |_: &mut Vm| alias("typing.ValuesView", &containers::VALUES_VIEW);
    /// For annotations.
    Getter "Annotated()" => |_: &mut Vm| special_form("typing.Annotated");
    /// For annotations.
    Getter "Any()" => |_: &mut Vm| special_form("typing.Any");
    /// For annotations.
    Getter "AnyStr()" => |_: &mut Vm| special_form("typing.AnyStr");
    /// For annotations.
    Getter "ChainMap()" => |_: &mut Vm| special_form("typing.ChainMap");
    /// For annotations.
    Getter "ClassVar()" => |_: &mut Vm| special_form("typing.ClassVar");
    /// For annotations.
    Getter "Concatenate()" => |_: &mut Vm| special_form("typing.Concatenate");
    /// For annotations.
    Getter "ContextManager()" => |_: &mut Vm| special_form("typing.ContextManager");
    /// For annotations.
    Getter "Counter()" => |_: &mut Vm| special_form("typing.Counter");
    /// For annotations.
    Getter "DefaultDict()" => |_: &mut Vm| special_form("typing.DefaultDict");
    /// For annotations.
    Getter "Deque()" => |_: &mut Vm| special_form("typing.Deque");
    /// For annotations.
    Getter "Final()" => |_: &mut Vm| special_form("typing.Final");
    /// For annotations.
    Getter "IO()" => |_: &mut Vm| special_form("typing.IO");
    /// For annotations.
    Getter "Literal()" => |_: &mut Vm| special_form("typing.Literal");
    /// For annotations.
    Getter "LiteralString()" => |_: &mut Vm| special_form("typing.LiteralString");
    /// For annotations.
    Getter "Match()" => |_: &mut Vm| special_form("typing.Match");
    /// For annotations.
    Getter "Never()" => |_: &mut Vm| special_form("typing.Never");
    /// For annotations.
    Getter "NoReturn()" => |_: &mut Vm| special_form("typing.NoReturn");
    /// For annotations.
    Getter "NotRequired()" => |_: &mut Vm| special_form("typing.NotRequired");
    /// For annotations.
    Getter "Optional()" => |_: &mut Vm| special_form("typing.Optional");
    /// For annotations.
    Getter "OrderedDict()" => |_: &mut Vm| special_form("typing.OrderedDict");
    /// For annotations.
    Getter "Pattern()" => |_: &mut Vm| special_form("typing.Pattern");
    /// For annotations.
    Getter "ReadOnly()" => |_: &mut Vm| special_form("typing.ReadOnly");
    /// For annotations.
    Getter "Required()" => |_: &mut Vm| special_form("typing.Required");
    /// For annotations.
    Getter "Self()" => |_: &mut Vm| special_form("typing.Self");
    /// For annotations.
    Getter "SupportsAbs()" => |_: &mut Vm| special_form("typing.SupportsAbs");
    /// For annotations.
    Getter "SupportsFloat()" => |_: &mut Vm| special_form("typing.SupportsFloat");
    /// For annotations.
    Getter "SupportsIndex()" => |_: &mut Vm| special_form("typing.SupportsIndex");
    /// For annotations.
    Getter "SupportsInt()" => |_: &mut Vm| special_form("typing.SupportsInt");
    /// For annotations.
    Getter "SupportsRound()" => |_: &mut Vm| special_form("typing.SupportsRound");
    /// For annotations.
    Getter "TextIO()" => |_: &mut Vm| special_form("typing.TextIO");
    /// For annotations.
    Getter "TypeAlias()" => |_: &mut Vm| special_form("typing.TypeAlias");
    /// For annotations.
    Getter "TypeGuard()" => |_: &mut Vm| special_form("typing.TypeGuard");
    /// For annotations.
    Getter "TypeIs()" => |_: &mut Vm| special_form("typing.TypeIs");
    /// For annotations.
    Getter "Union()" => |_: &mut Vm| special_form("typing.Union");
    /// For annotations.
    Getter "Unpack()" => |_: &mut Vm| special_form("typing.Unpack");
};

static GENERIC: NativeType =
    NativeType::new("typing", "Generic", &Table { operators: "mixin class_getitem", ..Table::EMPTY });
static PROTOCOL: NativeType = NativeType::new("typing", "Protocol", &PROTOCOL_TABLE).extending(&GENERIC);
static TYPED_DICT: NativeType = NativeType::new("typing", "TypedDict", &TYPED_DICT_TABLE);
static ALIAS: NativeType = NativeType::new("typing", "_GenericAlias", &ALIAS_TABLE);

static PROTOCOL_TABLE: Table = Table {
    natives: &[natives! {
        /// Makes a direct subclass a protocol.
        C "__class_setup__(cls, /)" => set_up_protocol, Itself;
    }],
    operators: "mixin class_getitem",
    lacks: "",
};

static TYPED_DICT_TABLE: Table = Table {
    natives: &[natives! {
        /// A class that describes a dict. Calling it makes a plain one.
        Def "TypedDict(typename, fields, /, *, total=True)" => typed_dict, Itself;
        /// Gives a new subclass the annotations of its bases.
        C "__class_setup__(cls, /)" => inherit_annotations, Itself;
        /// Records `total`.
        Def "__init_subclass__(cls, total=True)" => |vm: &mut Vm, class: &Value, total: bool| script_class(class)?.define(vm, "__total__", Value::bool(total)), Itself;
        /// A plain dict.
        C "__class_call__(cls, /, *args, **kwargs)" => |vm: &mut Vm, _: &Value, Rest(args), keywords| vm.call_spreading(&Value::of_type(&types::DICT), args, keywords), Itself;
    }],
    operators: "mixin",
    lacks: "__required_keys__ __optional_keys__",
};

static ALIAS_TABLE: Table = Table {
    natives: &[natives! {
        /// The class that it stands for as a base.
        C "__mro_entries__(self, /)" => |_: &mut Vm, alias: &Alias| Value::tuple([alias.origin()?]), Itself;
        /// What it stands for in `isinstance`.
        C "__checked_class__(self, /)" => checked_class, Itself;
    }],
    operators: "getitem or ror",
    lacks: "__args__ __origin__ __metadata__ __bound__ __constraints__",
};

struct Alias {
    name: Value,
    origin: Option<&'static NativeType>,
    /// What it was subscripted with.
    arguments: Option<Value>,
}

fn alias(name: &str, origin: &'static NativeType) -> Result<Value> {
    Alias::named(name, Some(origin))
}

pub(super) fn special_form(name: &str) -> Result<Value> {
    Alias::named(name, None)
}

impl Alias {
    fn named(name: &str, origin: Option<&'static NativeType>) -> Result<Value> {
        Value::object(Self { name: Value::str(name)?, origin, arguments: None })
    }

    fn origin(&self) -> Result<Value> {
        let origin = self.origin.map(Value::of_type);
        origin.ok_or_else(|| Error::unsupported(format_args!("`{}` as a class", name_of(&self.name))))
    }

    fn union_members(&self) -> Option<&[Value]> {
        self.arguments.as_ref().filter(|_| name_of(&self.name) == "typing.Union")?.as_tuple()
    }

    fn union(vm: &mut Vm, operands: &[Value]) -> Result<Value> {
        let (none, members) = (Value::of_type(&types::NONE), Value::empty_dict()?);
        for operand in operands {
            let nested = operand
                .downcast()
                .and_then(Self::union_members)
                .or(operand.downcast::<TypeUnion>().map(|union| &*union.0));
            for member in nested.unwrap_or(std::slice::from_ref(operand)) {
                vm.charge(2)?;
                vm.set_item(&members, if member.is_none() { &none } else { member }, Value::NONE)?;
            }
        }
        let members = vm.collect(&members)?;
        if let [only] = &*members {
            return Ok(only.clone());
        }
        Value::object(Self {
            name: Value::str("typing.Union")?,
            origin: None,
            arguments: Some(Value::tuple_from(members)?),
        })
    }

    fn write_arguments(&self, vm: &mut Vm, out: &mut TextBuffer, arguments: &[Value]) -> Result<()> {
        out.push('[')?;
        for (position, argument) in arguments.iter().enumerate() {
            vm.charge(4)?;
            out.push_str(if position > 0 { ", " } else { "" })?;
            let takes_values = matches!(name_of(&self.name), "typing.Literal" | "typing.Annotated");
            match argument {
                Value::Type(_, class) if class.module == "builtins" => out.push_str(class.name)?,
                Value::Type(_, class) => write!(out, "{}.{}", class.module, class.name)?,
                Value::None(_) if !takes_values => out.push_str("NoneType")?,
                Value::List(..) => {
                    vm.collect(argument).and_then(|inner| vm.nested(|vm| self.write_arguments(vm, out, &inner)))?
                }
                _ if let Some(class) = argument.as_class() => write!(out, "__main__.{}", class.qualified_name())?,
                _ if argument.native_type().is(&types::ELLIPSIS) => out.push_str("...")?,
                _ if argument.as_str().is_some() && !takes_values => {
                    vm.write_items(out, "ForwardRef(", std::slice::from_ref(argument), ")")?
                }
                _ => vm.write_repr(out, argument)?,
            }
        }
        Ok(out.push(']')?)
    }
}

impl Object for Alias {
    fn class() -> &'static NativeType {
        &ALIAS
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        if let Some([a, b]) = self.union_members()
            && let Some((present, _)) =
                [(a, b), (b, a)].into_iter().find(|(_, other)| other.is(&Value::of_type(&types::NONE)))
        {
            out.push_str("typing.Optional")?;
            return self.write_arguments(vm, out, std::slice::from_ref(present)).map(Some);
        }
        vm.write_text(out, &self.name)?;
        self.arguments
            .as_ref()
            .and_then(Value::as_tuple)
            .map(|arguments| self.write_arguments(vm, out, arguments))
            .transpose()?;
        Ok(Some(()))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash(&self.name).map(Some)
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        if let Some((own, TypeUnion(theirs))) = self.union_members().zip(other.downcast()) {
            let [own, theirs] = [Value::tuple(own.iter().cloned())?, Value::tuple(theirs.iter().cloned())?];
            return Ok(op.of_equality(vm.compare_as_sets(&own, Comparison::Equal, &theirs)?));
        }
        let Some(other) = other.downcast::<Self>() else { return Ok(None) };
        let is_equal = match (&self.arguments, &other.arguments) {
            _ if !vm.same_or_equal(&self.name, &other.name)? => false,
            (Some(own), Some(theirs)) if self.union_members().is_some() => {
                vm.compare_as_sets(own, Comparison::Equal, theirs)?
            }
            (Some(own), Some(theirs)) => vm.same_or_equal(own, theirs)?,
            (own, theirs) => own.is_none() && theirs.is_none(),
        };
        Ok(op.of_equality(is_equal))
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        let operands = if side == Side::Right { [other, this] } else { [this, other] };
        (op == BinaryOp::BitOr).then(|| Self::union(vm, &operands.map(Value::clone))).transpose()
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        let arguments = key.as_tuple().unwrap_or(std::slice::from_ref(key));
        vm.charge(4 + arguments.len())?;
        match name_of(&self.name) {
            "typing.Optional" => Self::union(vm, &[key.clone(), Value::NONE]),
            "typing.Union" => Self::union(vm, arguments),
            _ => {
                let arguments = Some(Value::tuple(arguments.iter().cloned())?);
                Value::object(Self { name: self.name.clone(), origin: self.origin, arguments })
            }
        }
        .map(Some)
    }

    fn call(&self, _: &mut Vm, _: &Value, _: Args) -> Hook<Value> {
        Err(Error::unsupported(format_args!("calling `{}`", name_of(&self.name))))
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        let own = name_of(&self.name).rsplit(['.', '~', '+', '-']).next().unwrap_or_default();
        (name == "__name__").then(|| Value::str(own)).transpose()
    }
}

/// Subscripting a class gives the class, so there is no telling what the script wrote.
fn refuse_generic(vm: &mut Vm, value: &Value, function: &str) -> Result<()> {
    let Some(name) = value.class_name() else { return Ok(()) };
    let order = vm.resolution_order(value)?;
    vm.charge(16 * order.len())?;
    let is_generic = |class: &Value| match class {
        Value::Type(_, class) => vm.has_operator(class, "class_getitem"),
        _ => class
            .as_class()
            .is_some_and(|class| class.own("__type_params__").or(class.own("__class_getitem__")).is_some()),
    };
    if order.iter().any(is_generic) {
        Err(Error::unsupported(format_args!("`{function}` of the generic class `{name}`")))
    } else {
        Ok(())
    }
}

fn arguments_of(vm: &mut Vm, value: &Value) -> Result<Value> {
    refuse_generic(vm, value, "get_args")?;
    let alias = value.downcast::<Alias>();
    let arguments = alias
        .and_then(|alias| alias.arguments.as_ref()?.as_tuple())
        .or(value.downcast::<TypeUnion>().map(|union| &*union.0))
        .unwrap_or_default();
    vm.charge(arguments.len())?;
    let takes_values = alias.is_some_and(|alias| matches!(name_of(&alias.name), "typing.Literal" | "typing.Annotated"));
    if !takes_values && arguments.iter().any(|argument| argument.as_str().is_some()) {
        return Err(Error::unsupported("`get_args` of a forward reference"));
    }
    let none = Value::of_type(&types::NONE);
    Value::tuple(
        arguments.iter().map(|argument| if argument.is_none() && !takes_values { &none } else { argument }.clone()),
    )
}

fn origin_of(vm: &mut Vm, value: &Value) -> Result<Value> {
    refuse_generic(vm, value, "get_origin")?;
    match value.downcast::<Alias>() {
        Some(Alias { origin: Some(origin), .. }) => Ok(Value::of_type(origin)),
        Some(alias) => {
            let mut forms =
                ALIASES.iter().filter(|form| matches!(form.name, "Union" | "Literal" | "ClassVar" | "Final"));
            match forms.find(|form| name_of(&alias.name).strip_prefix("typing.") == Some(form.name)) {
                Some(_) if alias.arguments.is_none() => Ok(Value::NONE),
                Some(form) => vm.bind_member(form, value, false),
                None if name_of(&alias.name) == "typing.Any" => Ok(Value::NONE),
                None => Err(Error::unsupported(format_args!("`get_origin` of `{}`", name_of(&alias.name)))),
            }
        }
        None if value.downcast::<TypeUnion>().is_some() => {
            Err(Error::unsupported("`get_origin` of a union written with `|`"))
        }
        None => Ok(Value::NONE),
    }
}

fn checked_class(_: &mut Vm, alias: &Alias) -> Result<Value> {
    match &alias.arguments {
        Some(members) if alias.union_members().is_some() => Ok(members.clone()),
        Some(_) => Err(Error::type_error("Subscripted generics cannot be used with class and instance checks")),
        None => alias.origin(),
    }
}

#[allow(clippy::too_many_arguments, reason = "Python's signature")]
fn type_variable(
    _: &mut Vm,
    name: &str,
    _: &Value,
    _: &Value,
    covariant: bool,
    contravariant: bool,
    inferred: bool,
    _: Rest,
) -> Result<Value> {
    let signs = [(inferred, ""), (covariant, "+"), (contravariant, "-")];
    Alias::named(&[signs.into_iter().find(|sign| sign.0).map_or("~", |sign| sign.1), name].concat(), None)
}

fn new_type(vm: &mut Vm, name: &Value, base: &Value) -> Result<Value> {
    let function =
        Closure::create("NewType", Value::NONE, |_, _, args| exactly(args, "NewType").map(|[value]| value.clone()))?;
    vm.set_attr(&function, "__name__", Some(name))?;
    vm.set_attr(&function, "__supertype__", Some(base)).map(|()| function)
}

fn typed_dict(vm: &mut Vm, name: &str, fields: Dict, total: &Value) -> Result<Value> {
    let entries = [(Value::str("__annotations__")?, fields.copy(vm)?)];
    let (bases, keywords) = ([Value::of_type(&TYPED_DICT)], [(Value::str("total")?, total.clone())]);
    vm.create_class(Definition { keywords: &keywords, ..Definition::new(name, &bases, &entries) })
}

fn inherit_annotations(vm: &mut Vm, this: &Value) -> Result<()> {
    let class = script_class(this)?;
    let own = [this.clone()];
    let annotations = Value::dict(0, |all| {
        let mut sources = class.bases.iter().chain(&own).filter_map(|source| source.as_class()?.own("__annotations__"));
        sources.try_for_each(|annotations| vm.update_dict(all, &annotations))
    })?;
    class.define(vm, "__annotations__", annotations)?;
    let refusal = Closure::create("__instancecheck__", Value::NONE, |_, _, _| {
        Err(Error::type_error("TypedDict does not support instance and class checks"))
    })?;
    class.define(vm, "__instancecheck__", refusal)
}

fn set_up_protocol(vm: &mut Vm, this: &Value) -> Result<()> {
    let class = script_class(this)?;
    if !class.bases.iter().any(|base| base.is(&Value::of_type(&PROTOCOL))) {
        return abc::find_abstract_methods(vm, this);
    }
    let mut complaint = TextBuffer::new();
    complaint.push_str("Protocols cannot be instantiated")?;
    class.abstract_complaint.get_or_init(|| complaint);
    let refusal = Closure::create("__instancecheck__", Value::NONE, |_, _, _| {
        Err(Error::type_error("Instance and class checks can only be used with @runtime_checkable protocols"))
    })?;
    class.define(vm, "__instancecheck__", refusal)
}

fn runtime_checkable(vm: &mut Vm, this: &Value) -> Result<Value> {
    let check = Closure::create("__instancecheck__", this.clone(), has_members)?;
    script_class(this)?.define(vm, "__instancecheck__", check).map(|()| this.clone())
}

fn has_members(vm: &mut Vm, protocol: &Value, args: Args) -> Result<Value> {
    const NOT_MEMBERS: &str = "__annotations__ __doc__ __init__ __instancecheck__ __module__ __slots__ __type_params__";
    let [value] = exactly(args, "__instancecheck__")?;
    if vm.is_subclass(&value.class(), protocol, "")? {
        return Ok(Value::bool(true));
    }
    for class in script_class(protocol)?.lineage() {
        for (name, _) in class.entries(vm)?.iter().chain(entries_of(vm, class.own("__annotations__"))?.iter()) {
            vm.charge(8)?;
            let name = name_of(name);
            if !NOT_MEMBERS.split(' ').any(|other| other == name) && vm.find_attr(value, name)?.is_none() {
                return Ok(Value::bool(false));
            }
        }
    }
    Ok(Value::bool(true))
}
