//! Turning the attributes of a new enum into its members.

use super::{BY_NAME, BY_VALUE, ENUM, FLAG, LISTED, STR_ENUM, attribute, flags};
use crate::library::stdlib::classes::{class_table, entries_of, instance, name_of, script_class};
use crate::runtime::classes::{Class, Descriptor, Member, Symbol};
use crate::runtime::prelude::*;
use crate::runtime::value::Side;

static AUTO: NativeType = NativeType::subclass("enum", "auto", &types::OBJECT);

/// `auto()`, or arithmetic on it such as `READ | WRITE`, which waits until the members are numbered.
pub(super) struct Auto(pub(super) Option<(BinaryOp, Value, Value)>);

impl Object for Auto {
    fn class() -> &'static NativeType {
        &AUTO
    }

    fn repr(&self, _: &mut Vm, _: &Value, _: &mut TextBuffer) -> Hook<()> {
        Err(Error::unsupported("the text of `auto()` before its enum is complete"))
    }

    fn binary(&self, _: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        let (left, right) = if side == Side::Right { (other, this) } else { (this, other) };
        Value::object(Self(Some((op, left.clone(), right.clone())))).map(Some)
    }
}

/// Gives each `auto()` its value.
struct Numbering<'a> {
    class: &'a Class,
    generated: Dict<'a>,
    values: Items,
}

impl Numbering<'_> {
    fn resolve(&self, vm: &mut Vm, name: &Value, value: &Value) -> Result<Value> {
        vm.charge(2)?;
        match (value.downcast::<Auto>(), value) {
            (Some(Auto(Some((op, left, right)))), _) => vm.nested(|vm| {
                let (left, right) = (self.resolve(vm, name, left)?, self.resolve(vm, name, right)?);
                vm.binary(*op, &left, &right)
            }),
            (Some(_), _) => match self.generated.get(vm, value)? {
                Some(generated) => Ok(generated),
                None => {
                    let next = self.next_value(vm, name)?;
                    self.generated.insert(vm, value, next.clone()).map(|()| next)
                }
            },
            (None, Value::Tuple(_, items)) if items.iter().any(|item| item.downcast::<Auto>().is_some()) => {
                let mut items = Items::from_slice(items)?;
                items
                    .iter_mut()
                    .try_for_each(|item| vm.nested(|vm| self.resolve(vm, name, item)).map(|value| *item = value))?;
                Value::tuple_from(items)
            }
            _ => Ok(value.clone()),
        }
    }

    fn next_value(&self, vm: &mut Vm, name: &Value) -> Result<Value> {
        vm.charge(self.values.len())?;
        let mut earlier = Items::from_slice(&self.values)?;
        if let Some(generate) = self.class.defined(vm, "_generate_next_value_")? {
            let count = Value::int(earlier.len() as i64);
            return vm.call(&generate, Args::of(&[name.clone(), Value::int(1), count, Value::list(earlier)?]));
        }
        if self.class.derives_from(&STR_ENUM) {
            return vm.call_method(name, "lower", &[]);
        }
        vm.sort(&mut earlier, None, false)?;
        match earlier.last() {
            None => Ok(Value::int(1)),
            Some(last) if self.class.derives_from(&FLAG) => {
                Ok(Value::int((flags::bits(last)? + 1).next_power_of_two() as i64))
            }
            Some(last) if last.as_tuple().is_some() => {
                Err(Error::unsupported("`auto()` after a member that is a tuple"))
            }
            Some(last) => vm.binary(BinaryOp::Add, last, &Value::int(1)),
        }
    }
}

fn is_member(vm: &mut Vm, class: &Class, name: &str, value: &Value) -> Result<bool> {
    if matches!(name, "_ignore_" | "_order_") {
        return Err(Error::unsupported(format_args!("`{name}` in an enum")));
    }
    let is_reserved = name.len() > 2 && name.starts_with('_') && name.ends_with('_');
    let is_private = name
        .strip_prefix('_')
        .and_then(|name| name.strip_prefix(class.name()))
        .is_some_and(|rest| rest.starts_with("__"));
    let is_nested = value.as_class().is_some_and(|inner| {
        inner.qualified_name().strip_prefix(class.qualified_name()).is_some_and(|rest| rest.starts_with('.'))
    });
    let is_method = value.native_type().is(&types::FUNCTION)
        || value.downcast::<Descriptor>().is_some()
        || vm.has_operator(value.native_type(), "binds")
        || vm.class_has(&value.class(), "__get__")?;
    Ok(!(is_reserved || is_private || is_nested || is_method))
}

pub(super) fn set_up(vm: &mut Vm, this: &Value) -> Result<()> {
    let class = script_class(this)?;
    for base in class.ancestors.iter() {
        if base
            .as_class()
            .and_then(|base| base.own(BY_NAME))
            .is_some_and(|members| members.as_dict().is_some_and(|members| members.len() > 0))
        {
            return Err(Error::type_error(format!("<enum '{}'> cannot extend {}", class.name(), &*vm.repr(base)?)));
        }
    }
    let mut declared = MeteredVec::new();
    for (name, value) in class.entries(vm)?.drain_from(0) {
        if is_member(vm, class, name_of(&name), &value)? {
            declared.push((name, value))?;
        }
    }
    take_precedence(vm, class)?;
    let (by_name, listed, generated) = (Value::empty_dict()?, Value::list(Items::new())?, Value::empty_dict()?);
    class.define(vm, BY_NAME, by_name.clone())?;
    class.define(vm, "__members__", by_name.clone())?;
    class.define(vm, BY_VALUE, Value::empty_dict()?)?;
    class.define(vm, LISTED, listed.clone())?;
    let (Some(generated), Some(listed)) = (generated.as_dict(), listed.as_list()) else { return Ok(()) };
    let mut numbering = Numbering { class, generated, values: Items::new() };
    for (name, value) in declared.iter() {
        let value = numbering.resolve(vm, name, value)?;
        numbering.values.push(value.clone())?;
        let mut member = create(vm, this, name, &value)?;
        let value = attribute(&member, "_value_")?;
        match find(vm, this, &value)? {
            Some(original) => member = original,
            None => {
                remember(vm, this, &value, &member)?;
                if !class.derives_from(&FLAG) || flags::bits(&value)?.is_power_of_two() {
                    listed.push(member.clone())?;
                }
            }
        }
        vm.set_item(&by_name, name, member.clone())?;
        class.define(vm, name_of(name), member)?;
    }
    Ok(())
}

/// In `class Size(str, Enum)`, the enum's methods count although `str` comes first.
fn take_precedence(vm: &mut Vm, class: &Class) -> Result<()> {
    let kind = class.ancestors.iter().find_map(|base| match base {
        Value::Type(_, base) if base.extends(&ENUM) => Some(*base),
        _ => None,
    });
    for name in ["__repr__", "__str__", "__format__"] {
        if let (Member::Inherited(_), Some(own)) =
            (class.member(vm, name)?, kind.and_then(|kind| vm.find_member(kind, name)))
        {
            let by_script = class.lineage().find_map(|class| class.own(name));
            class.define(vm, name, by_script.unwrap_or(Value::Native(Origin::NONE, own)))?;
        }
    }
    Ok(())
}

fn create(vm: &mut Vm, this: &Value, name: &Value, value: &Value) -> Result<Value> {
    let class = script_class(this)?;
    vm.charge(32)?;
    if class.derives_from(&STR_ENUM) && value.as_str().is_none() && class.own("__new__").is_none() {
        return Err(Error::type_error(format!("{} is not a string", &*vm.repr(value)?)));
    }
    let args =
        Args::of(value.as_tuple().filter(|_| !class.layout.is(&types::TUPLE)).unwrap_or(std::slice::from_ref(value)));
    let member = match class.defined(vm, "__new__")? {
        Some(new) => vm.call_with_receiver(&new, this, args)?,
        None => vm.allocate(this, args)?,
    };
    let own = instance(&member)?;
    let value = own.own("_value_").or_else(|| own.base().cloned()).unwrap_or_else(|| value.clone());
    label(vm, &member, name, &value)?;
    if let Some(init) = class.defined(vm, "__init__")? {
        vm.call_member(&init, &member, args)?;
        label(vm, &member, name, &attribute(&member, "_value_")?)?;
    }
    Ok(member)
}

pub(super) fn label(vm: &mut Vm, member: &Value, name: &Value, value: &Value) -> Result<()> {
    let own = instance(member)?;
    let mut entries = [("_value_", value), ("_name_", name), ("value", value), ("name", name)].into_iter();
    entries.try_for_each(|(key, value)| own.set_own(vm, member, key, value.clone()))
}

/// Files a member under its value, unless that is unhashable.
pub(super) fn remember(vm: &mut Vm, class: &Value, value: &Value, member: &Value) -> Result<()> {
    match vm.get_attr(class, BY_VALUE).and_then(|members| vm.set_item(&members, value, member.clone())) {
        Err(error) if error.is(&exceptions::TYPE_ERROR) => Ok(()),
        done => done,
    }
}

/// The member that `value` is, or is the value of.
pub(super) fn find(vm: &mut Vm, class: &Value, value: &Value) -> Hook<Value> {
    if value.is_instance_of_exactly(class) {
        return Ok(Some(value.clone()));
    }
    match class_table(vm, class, Symbol::MEMBERS_BY_VALUE)?.as_dict().map_or(Ok(None), |members| members.get(vm, value))
    {
        Err(error) if error.is(&exceptions::TYPE_ERROR) => {}
        found => return found,
    }
    let members = vm.get_attr(class, BY_NAME)?;
    for (_, member) in entries_of(vm, Some(members))?.iter() {
        if vm.same_or_equal(&attribute(member, "_value_")?, value)? {
            return Ok(Some(member.clone()));
        }
    }
    Ok(None)
}
