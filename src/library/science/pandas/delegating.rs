//! Calling what is already written, by its Python name.

use super::prelude::*;

type Keywords<'a> = &'a [(&'a str, Value)];

pub(crate) fn call_with_keywords(
    vm: &mut Vm,
    callee: &Value,
    positional: &[Value],
    keywords: Keywords,
) -> Result<Value> {
    let keywords = try_map(vm, keywords, |_, (name, value)| Ok((Value::str(name)?, value.clone())))?;
    vm.call(callee, Args { positional, keywords: &keywords })
}

/// `module.name(...)`, whether or not the host allows scripts to import the module.
pub(crate) fn call_in(
    vm: &mut Vm,
    module: &'static Module,
    name: &str,
    positional: &[Value],
    keywords: Keywords,
) -> Result<Value> {
    let function = vm.module_member(module, name)?.unwrap_or(Value::NONE);
    call_with_keywords(vm, &function, positional, keywords)
}

/// `pandas.name(...)`
pub(crate) fn call_pandas(vm: &mut Vm, name: &str, positional: &[Value], keywords: Keywords) -> Result<Value> {
    call_in(vm, &super::MODULE, name, positional, keywords)
}

/// `receiver.name(...)`
pub(crate) fn call_on(
    vm: &mut Vm,
    receiver: &Value,
    name: &str,
    positional: &[Value],
    keywords: Keywords,
) -> Result<Value> {
    let method = vm.get_attr(receiver, name)?;
    call_with_keywords(vm, &method, positional, keywords)
}

/// `receiver.name(...)`, with a script's own arguments.
pub(crate) fn call_method_with(vm: &mut Vm, receiver: &Value, name: &str, arguments: Args) -> Result<Value> {
    let method = vm.get_attr(receiver, name)?;
    vm.nested(|vm| vm.call(&method, arguments))
}

/// What went to `**kwargs`, ready to be passed on.
pub(crate) fn keywords_of(vm: &mut Vm, keywords: Dict) -> Result<MeteredVec<(Value, Value)>> {
    let (names, values) = entries_of(vm, keywords)?;
    gather(vm, names.iter().cloned().zip(values.iter().cloned()))
}

/// `module.name`, whether or not the host allows scripts to import the module.
pub(crate) fn imported(vm: &mut Vm, module: &str, name: &str) -> Result<Value> {
    let library = &crate::library::LIBRARY;
    let module = library.modules.iter().copied().find(|own| own.name == module).unwrap_or(library.builtins);
    Ok(vm.module_member(module, name)?.unwrap_or(Value::NONE))
}
