//! The allowlist: every global, import and native attribute resolves through a [`Library`].

use super::native::Style;
use super::prelude::*;

pub(crate) struct Library {
    pub(crate) builtins: &'static Module,
    pub(crate) modules: &'static [&'static Module],
    /// The members of a type that the runtime defines.
    pub(crate) core_table: fn(&'static NativeType) -> &'static Table,
    /// The operator methods, such as `__len__`, which serve every type whose table names them.
    pub(crate) operators: &'static [Native],
    /// The built-in `len`, which the evaluator has a shortcut for.
    pub(crate) len: &'static Native,
    /// The types that have literals although the library defines them.
    pub(crate) bytes: fn(&[u8]) -> Result<Value>,
    pub(crate) complex: fn(f64, f64) -> Result<Value>,
}

pub(crate) struct Module {
    pub(crate) name: &'static str,
    /// Functions, and constants as `Getter` rows.
    pub(crate) natives: &'static [&'static [Native]],
    pub(crate) types: &'static [&'static [&'static NativeType]],
    /// What the real module has and this one does not, separated by spaces.
    pub(crate) lacks: &'static str,
}

impl Module {
    pub(crate) fn all_natives(&self) -> impl Iterator<Item = &'static Native> + use<> {
        self.natives.iter().copied().flatten()
    }

    pub(super) fn native(&self, name: &str) -> Option<&'static Native> {
        self.all_natives().find(|native| native.name == name)
    }

    pub(super) fn class(&self, name: &str) -> Option<&'static NativeType> {
        self.all_types().find(|class| class.name == name)
    }

    pub(crate) fn all_types(&self) -> impl Iterator<Item = &'static NativeType> + use<> {
        self.types.iter().copied().flatten().copied()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.all_natives().map(|native| native.name).chain(self.all_types().map(|class| class.name))
    }

    pub(crate) fn lacks(&self, name: &str) -> bool {
        self.lacks.split_ascii_whitespace().any(|lacking| lacking == name)
    }
}

struct ModuleObject(&'static Module);

impl Value {
    pub(super) fn as_module(&self) -> Option<&'static Module> {
        self.downcast::<ModuleObject>().map(|object| object.0)
    }
}

impl Object for ModuleObject {
    fn class() -> &'static NativeType {
        &types::MODULE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "<module '{}'>", self.0.name)?))
    }

    fn get_attr(&self, vm: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        match vm.module_member(self.0, name)? {
            None if name == "__name__" => Value::str(self.0.name).map(Some),
            None if name == "__class__" => Ok(None),
            // The real module may have it: only public names are listed.
            None if name.starts_with('_') => Err(Error::unsupported(format_args!("`{}.{name}`", self.0.name))),
            None => {
                vm.charge(crate::budget::steps_to_suggest(name, self.0.names().count()))?;
                let error = Error::attribute_error(format!("module '{}' has no attribute '{name}'", self.0.name));
                Err(error.with_hint(super::text::suggest(name, self.0.names())))
            }
            found => Ok(found),
        }
    }

    fn set_attr(&self, _: &mut Vm, _: &Value, name: &str, _: Option<&Value>) -> Hook<()> {
        Err(Error::unsupported(format_args!("changing `{}.{name}`", self.0.name)))
    }
}

impl Vm {
    pub(crate) fn allowed_module(&self, name: &str) -> Option<&'static Module> {
        self.modules.iter().copied().find(|module| module.name == name)
    }

    pub(super) fn find_module(&self, name: &str) -> Result<&'static Module> {
        self.allowed_module(name).ok_or_else(|| {
            let (message, hint) = super::hints::missing_module(name, &self.modules);
            Error::new(&exceptions::MODULE_NOT_FOUND_ERROR, message).with_hint(Some(hint))
        })
    }

    /// The one object that stands for `module` in this run.
    pub(crate) fn module_object(&mut self, module: &'static Module) -> Result<Value> {
        self.constant(std::ptr::from_ref(module).addr(), |_| Value::object(ModuleObject(module)))
    }

    /// A function, class, constant or submodule. One that the real module has and ours lacks is refused.
    pub(crate) fn module_member(&mut self, module: &'static Module, name: &str) -> Result<Option<Value>> {
        self.charge(4 + module.natives.iter().map(|table| table.len()).sum::<usize>() / 16)?;
        if let Some(native) = module.native(name) {
            return self.module_native(native).map(Some);
        }
        if let Some(class) = module.class(name) {
            return Ok(Some(Value::of_type(class)));
        }
        self.charge(16 + module.lacks.len() / 16)?;
        if let Some(submodule) = self.allowed_module(&format!("{}.{name}", module.name)) {
            return self.module_object(submodule).map(Some);
        }
        match module.name {
            _ if !module.lacks(name) => self.computed_member(module, name),
            "builtins" => Err(Error::unsupported(format_args!("`{name}`"))),
            _ => Err(Error::unsupported(format_args!("`{}.{name}`", module.name))),
        }
    }

    /// What a row of a module stands for: a function, or the value of a constant.
    pub(super) fn module_native(&mut self, native: &'static Native) -> Result<Value> {
        match native.style {
            Style::Getter => {
                self.constant(std::ptr::from_ref(native).addr(), |vm| vm.call_native(native, Args::of(&[])))
            }
            _ => Ok(Value::Native(Origin::NONE, native)),
        }
    }

    /// As in Python, a module's `__getattr__` gives the members that it does not list. Here `None` means that there is none.
    fn computed_member(&mut self, module: &'static Module, name: &str) -> Result<Option<Value>> {
        let Some(hook) = module.native("__getattr__") else { return Ok(None) };
        Ok(Some(self.call_native(hook, Args::of(&[Value::str(name)?]))?).filter(|member| !member.is_none()))
    }
}
