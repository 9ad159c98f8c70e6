//! `abc`: classes that cannot be instantiated until their abstract methods are defined.

use super::{name_of, script_class};
use crate::runtime::classes::Descriptor;
use crate::runtime::prelude::*;

pub(crate) static MODULE: Module = Module {
    name: "abc",
    natives: &[natives! {
        /// Marks a method that subclasses must define.
        Def "abstractmethod(funcobj)" => mark, Itself;
        /// An abstract `classmethod`.
        Def "abstractclassmethod(callable)" => |vm: &mut Vm, function: &Value| Descriptor::ClassMethod(mark(vm, function)?).into_value(), Itself;
        /// An abstract `staticmethod`.
        Def "abstractstaticmethod(callable)" => |vm: &mut Vm, function: &Value| Descriptor::StaticMethod(mark(vm, function)?).into_value(), Itself;
        /// An abstract `property`.
        Def "abstractproperty(fget)" => |vm: &mut Vm, function: &Value| Descriptor::Property([mark(vm, function)?, Value::NONE, Value::NONE, Value::NONE]).into_value(), Itself;
    }],
    types: &[&[&ABC, &ABC_META]],
    lacks: "get_cache_token update_abstractmethods",
};

static ABC: NativeType =
    NativeType::new("abc", "ABC", &Table { natives: &[SETUP, REGISTER], operators: "mixin", lacks: "" });
static ABC_META: NativeType = NativeType::new("abc", "ABCMeta", &META).extending(&types::TYPE);

pub(super) static SETUP: &[Native] = natives! {
    /// Finds the abstract methods that a new subclass leaves undefined.
    C "__class_setup__(cls, /)" => find_abstract_methods, Itself;
};

static REGISTER: &[Native] = natives! {
    /// Makes a class count as a subclass for `isinstance` and `issubclass`.
    Def "register(cls, subclass)" => register, Itself;
};

static META: Table = Table {
    natives: &[natives! {
        /// What `metaclass=ABCMeta` stands for.
        ///
        /// Differs: the class gains `ABC` as a base, which shows in its `__mro__`.
        C "__mro_entries__(cls, /)" => |_: &mut Vm, _: &Value| Value::tuple([Value::of_type(&ABC)]), Itself;
    }],
    operators: "mixin",
    lacks: "register",
};

fn register(vm: &mut Vm, this: &Value, subclass: &Value) -> Result<Value> {
    let class = this.as_class().ok_or_else(|| Error::unsupported("`register` on `ABC` itself"))?;
    if subclass.class_name().is_none() {
        return Err(Error::type_error("Can only register classes"));
    }
    if vm.is_subclass(subclass, this, "")? {
        return Ok(subclass.clone());
    }
    if vm.is_subclass(this, subclass, "")? {
        return Err(Error::runtime_error("Refusing to create an inheritance cycle"));
    }
    for base in class.lineage().filter(|base| base.derives_from(&ABC)) {
        let empty = Value::list(Items::new())?;
        let registered = base.registered.borrow_mut().get_or_insert(empty).clone();
        vm.call_method(&registered, "append", std::slice::from_ref(subclass))?;
    }
    Ok(subclass.clone())
}

fn mark(vm: &mut Vm, function: &Value) -> Result<Value> {
    vm.set_attr(function, "__isabstractmethod__", Some(&Value::bool(true))).map(|()| function.clone())
}

pub(super) fn find_abstract_methods(vm: &mut Vm, this: &Value) -> Result<()> {
    let (class, missing) = (script_class(this)?, Set::new(false)?);
    for ancestor in class.lineage() {
        for (name, _) in ancestor.entries(vm)?.iter() {
            let member = class.defined(vm, name_of(name))?.filter(Value::can_hold_values);
            if let Some(member) = member.filter(|member| member.as_instance().is_none())
                && let Some(flag) = vm.find_attr(&member, "__isabstractmethod__")?
                && vm.truth(&flag)?
            {
                missing.add(vm, name.clone())?;
            }
        }
    }
    for name in class.lineage().flat_map(|class| class.bases.iter()).flat_map(super::containers::required_methods) {
        if class.defined(vm, name)?.is_none() && (class.layout.is(&types::OBJECT) || !vm.class_has(this, name)?) {
            missing.add(vm, Value::str(name)?)?;
        }
    }
    let mut names = vm.collect(&Set::into_value(missing))?;
    vm.sort(&mut names, None, false)?;
    if !names.is_empty() {
        let (mut complaint, name, plural) = (TextBuffer::new(), class.name(), if names.len() > 1 { "s" } else { "" });
        write!(
            complaint,
            "Can't instantiate abstract class {name} without an implementation for abstract method{plural} "
        )?;
        vm.write_items(&mut complaint, "", &names, "")?;
        class.abstract_complaint.get_or_init(|| complaint);
    }
    Ok(())
}
