//! `csv`. The `csv` crate reads bytes by its own rules, which differ on stray quotes and escapes.

mod dialect;
mod read;
mod write;

use crate::runtime::prelude::*;

pub(crate) static MODULE: Module = Module {
    name: "csv",
    natives: &[read::FUNCTIONS, write::FUNCTIONS, dialect::FUNCTIONS],
    types: &[&[&read::DICT_READER, &write::DICT_WRITER, &ERROR]],
    lacks: "Dialect Sniffer StringIO re types",
};

static ERROR: NativeType = NativeType::subclass("_csv", "Error", &exceptions::EXCEPTION);

fn error(message: impl Into<String>) -> Error {
    Error::new(&ERROR, message)
}

/// Field names that can be read only once are kept as a list.
fn field_names(vm: &mut Vm, names: &Value) -> Result<Value> {
    if names.as_object().is_some_and(Object::is_iterator) { Value::list(vm.collect(names)?) } else { Ok(names.clone()) }
}
