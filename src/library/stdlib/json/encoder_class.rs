//! `JSONEncoder`, the base of the classes that scripts pass as `cls`.

use super::encode::{self, not_serializable};
use crate::runtime::prelude::*;

pub(super) static ENCODER: NativeType = NativeType::new(
    "json.encoder",
    "JSONEncoder",
    &Table { natives: &[METHODS], operators: "mixin", lacks: "iterencode" },
);

static METHODS: &[Native] = natives! {
    /// Keeps the options as attributes.
    ///
    /// Differs: only a subclass can be instantiated.
    Def "__init__(self, *, skipkeys=False, ensure_ascii=True, check_circular=True, allow_nan=True, sort_keys=False, indent=None, separators=None, default=None)" => initialize, Itself;
    /// What stands for a value that JSON has no form for. This one raises `TypeError`.
    Def "default(self, o)" => |_: &mut Vm, _: &Value, value: &Value| Err::<(), _>(not_serializable(value));
    /// A value as JSON text.
    Def "encode(self, o)" => encode;
};

/// The attributes that are keywords of `dumps` too.
const OPTIONS: [&str; 6] = ["skipkeys", "ensure_ascii", "check_circular", "allow_nan", "sort_keys", "indent"];
const SEPARATORS: [&str; 2] = ["item_separator", "key_separator"];

#[expect(clippy::too_many_arguments, reason = "it has Python's signature")]
fn initialize(
    vm: &mut Vm,
    this: &Value,
    skip_keys: &Value,
    ensure_ascii: &Value,
    check_circular: &Value,
    allow_nan: &Value,
    sort_keys: &Value,
    indent: &Value,
    separators: Option<Items>,
    default: Option<&Value>,
) -> Result<()> {
    let options = [skip_keys, ensure_ascii, check_circular, allow_nan, sort_keys, indent];
    OPTIONS.iter().zip(options).try_for_each(|(name, value)| vm.set_attr(this, name, Some(value)))?;
    let usual = [Value::str(if indent.is_none() { ", " } else { "," })?, Value::str(": ")?];
    let pair @ [_, _] = separators.as_deref().unwrap_or(&usual) else {
        return Err(Error::value_error("separators must be a pair"));
    };
    for (name, separator) in SEPARATORS.into_iter().zip(pair) {
        // A subclass may have set its own as class attributes.
        let is_overridden = separators.is_some() || name == SEPARATORS[0] && !indent.is_none();
        if is_overridden || !defines(this, name) {
            vm.set_attr(this, name, Some(separator))?;
        }
    }
    default.map_or(Ok(()), |default| vm.set_attr(this, "default", Some(default)))
}

fn encode(vm: &mut Vm, this: &Value, value: &Value) -> Result<Value> {
    if defines(this, "iterencode") {
        return Err(Error::unsupported("overriding `JSONEncoder.iterencode`"));
    }
    let mut keywords = Vec::new();
    for name in OPTIONS.into_iter().chain(["default"]) {
        keywords.push((Value::str(name)?, vm.get_attr(this, name)?));
    }
    let separators = [vm.get_attr(this, SEPARATORS[0])?, vm.get_attr(this, SEPARATORS[1])?];
    keywords.push((Value::str("separators")?, Value::tuple(separators)?));
    vm.call(&encode::dumps_function(), Args { positional: std::slice::from_ref(value), keywords: &keywords })
}

/// `dumps` with a `cls`. `options` are in the order of `__init__`'s parameters.
pub(super) fn encode_with(
    vm: &mut Vm,
    class: Option<&Value>,
    value: &Value,
    options: impl Iterator<Item = Value>,
    others: Dict,
) -> Result<Value> {
    let mut keywords = MeteredVec::new();
    others.for_each(vm, |_, name, value| Ok(keywords.push((name, value))?))?;
    let Some(class) = class.filter(|class| !matches!(class, Value::Type(_, class) if class.is(&ENCODER))) else {
        if let Some((name, _)) = keywords.first() {
            let name = name.as_str().unwrap_or_default();
            return Err(Error::type_error(format!(
                "JSONEncoder.__init__() got an unexpected keyword argument '{name}'"
            )));
        }
        return call_with_options(vm, &encode::dumps_function(), std::slice::from_ref(value), options, keywords);
    };
    let encoder = call_with_options(vm, class, &[], options, keywords)?;
    vm.call_method(&encoder, "encode", std::slice::from_ref(value))
}

fn call_with_options(
    vm: &mut Vm,
    callee: &Value,
    positional: &[Value],
    options: impl Iterator<Item = Value>,
    mut keywords: MeteredVec<(Value, Value)>,
) -> Result<Value> {
    for (name, value) in OPTIONS.into_iter().chain(["separators", "default"]).zip(options) {
        keywords.push((Value::str(name)?, value))?;
    }
    vm.call(callee, Args { positional, keywords: &keywords })
}

fn defines(this: &Value, name: &str) -> bool {
    this.as_instance().is_some_and(|instance| instance.info.lineage().any(|class| class.own(name).is_some()))
}
