//! The built-in exception classes and their instances.

use super::prelude::*;
use super::value::Attributes;

pub(crate) static BASE_EXCEPTION: NativeType = NativeType::core("BaseException", &types::OBJECT);

macro_rules! exception_classes {
    ($($class:ident $name:literal: $base:ident;)*) => {
        $(pub(crate) static $class: NativeType = NativeType::subclass("builtins", $name, &$base);)*
        pub(crate) static ALL: &[&NativeType] = &[&BASE_EXCEPTION, $(&$class),*];
    };
}

exception_classes! {
    GENERATOR_EXIT "GeneratorExit": BASE_EXCEPTION;
    KEYBOARD_INTERRUPT "KeyboardInterrupt": BASE_EXCEPTION;
    SYSTEM_EXIT "SystemExit": BASE_EXCEPTION;
    EXCEPTION "Exception": BASE_EXCEPTION;
    ARITHMETIC_ERROR "ArithmeticError": EXCEPTION;
    FLOATING_POINT_ERROR "FloatingPointError": ARITHMETIC_ERROR;
    OVERFLOW_ERROR "OverflowError": ARITHMETIC_ERROR;
    ZERO_DIVISION_ERROR "ZeroDivisionError": ARITHMETIC_ERROR;
    ASSERTION_ERROR "AssertionError": EXCEPTION;
    ATTRIBUTE_ERROR "AttributeError": EXCEPTION;
    BUFFER_ERROR "BufferError": EXCEPTION;
    EOF_ERROR "EOFError": EXCEPTION;
    IMPORT_ERROR "ImportError": EXCEPTION;
    MODULE_NOT_FOUND_ERROR "ModuleNotFoundError": IMPORT_ERROR;
    LOOKUP_ERROR "LookupError": EXCEPTION;
    INDEX_ERROR "IndexError": LOOKUP_ERROR;
    KEY_ERROR "KeyError": LOOKUP_ERROR;
    MEMORY_ERROR "MemoryError": EXCEPTION;
    NAME_ERROR "NameError": EXCEPTION;
    UNBOUND_LOCAL_ERROR "UnboundLocalError": NAME_ERROR;
    OS_ERROR "OSError": EXCEPTION;
    CONNECTION_ERROR "ConnectionError": OS_ERROR;
    FILE_EXISTS_ERROR "FileExistsError": OS_ERROR;
    FILE_NOT_FOUND_ERROR "FileNotFoundError": OS_ERROR;
    IS_A_DIRECTORY_ERROR "IsADirectoryError": OS_ERROR;
    NOT_A_DIRECTORY_ERROR "NotADirectoryError": OS_ERROR;
    PERMISSION_ERROR "PermissionError": OS_ERROR;
    TIMEOUT_ERROR "TimeoutError": OS_ERROR;
    REFERENCE_ERROR "ReferenceError": EXCEPTION;
    RUNTIME_ERROR "RuntimeError": EXCEPTION;
    NOT_IMPLEMENTED_ERROR "NotImplementedError": RUNTIME_ERROR;
    RECURSION_ERROR "RecursionError": RUNTIME_ERROR;
    STOP_ASYNC_ITERATION "StopAsyncIteration": EXCEPTION;
    STOP_ITERATION "StopIteration": EXCEPTION;
    SYNTAX_ERROR "SyntaxError": EXCEPTION;
    INDENTATION_ERROR "IndentationError": SYNTAX_ERROR;
    TAB_ERROR "TabError": INDENTATION_ERROR;
    SYSTEM_ERROR "SystemError": EXCEPTION;
    TYPE_ERROR "TypeError": EXCEPTION;
    VALUE_ERROR "ValueError": EXCEPTION;
    UNICODE_ERROR "UnicodeError": VALUE_ERROR;
    UNICODE_DECODE_ERROR "UnicodeDecodeError": UNICODE_ERROR;
    UNICODE_ENCODE_ERROR "UnicodeEncodeError": UNICODE_ERROR;
    WARNING "Warning": EXCEPTION;
    BYTES_WARNING "BytesWarning": WARNING;
    DEPRECATION_WARNING "DeprecationWarning": WARNING;
    FUTURE_WARNING "FutureWarning": WARNING;
    IMPORT_WARNING "ImportWarning": WARNING;
    PENDING_DEPRECATION_WARNING "PendingDeprecationWarning": WARNING;
    RESOURCE_WARNING "ResourceWarning": WARNING;
    RUNTIME_WARNING "RuntimeWarning": WARNING;
    SYNTAX_WARNING "SyntaxWarning": WARNING;
    UNICODE_WARNING "UnicodeWarning": WARNING;
    USER_WARNING "UserWarning": WARNING;
}

pub(crate) struct Exception {
    args: Value,
    /// `__cause__`, `__context__`, a replaced `args`, and whatever the script sets.
    pub(crate) attributes: Attributes,
}

impl Exception {
    pub(crate) fn create(class: &'static NativeType, args: &[Value]) -> Result<Value> {
        Value::object_of(class, Self { args: Value::tuple(args.iter().cloned())?, attributes: Attributes::default() })
    }

    pub(crate) fn args(&self) -> Value {
        self.attributes.get("args").unwrap_or_else(|| self.args.clone())
    }

    /// The first argument, or `None`: the `value` of a `StopIteration` and the `code` of a `SystemExit`.
    pub(crate) fn first_arg(&self) -> Value {
        self.args().as_tuple().and_then(<[Value]>::first).cloned().unwrap_or(Value::NONE)
    }
}

impl Object for Exception {
    fn class() -> &'static NativeType {
        &BASE_EXCEPTION
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        out.push_str(this.type_name())?;
        vm.write_items(out, "(", self.args().as_tuple().unwrap_or_default(), ")").map(Some)
    }

    fn text(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        let (args, class) = (self.args(), this.base_or_self().native_type());
        match args.as_tuple().unwrap_or_default() {
            [] => {}
            [key] if class.extends(&KEY_ERROR) => vm.write_repr(out, key)?,
            [message] => vm.write_text(out, message)?,
            [_, _, ..] if class.extends(&OS_ERROR) || class.extends(&SYNTAX_ERROR) || class.extends(&UNICODE_ERROR) => {
                return Err(Error::unsupported(format_args!("the text of {} with several arguments", class.name)));
            }
            _ => vm.write_repr(out, &args)?,
        }
        Ok(Some(()))
    }

    fn get_attr(&self, _: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        let class = this.base_or_self().native_type();
        Ok(self.attributes.get(name).or_else(|| {
            let is_first_arg =
                name == "value" && class.extends(&STOP_ITERATION) || name == "code" && class.extends(&SYSTEM_EXIT);
            is_first_arg.then(|| self.first_arg())
        }))
    }

    fn set_attr(&self, vm: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        match value {
            Some(args) if name == "args" => {
                let args = Value::tuple_from(vm.collect(args)?)?;
                self.attributes.set(vm, name, Some(&args))
            }
            _ => self.attributes.set(vm, name, value),
        }
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.args());
    }
}
