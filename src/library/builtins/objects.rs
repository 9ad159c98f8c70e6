//! The members of `object`, `type`, exceptions and generators.

use crate::runtime::Generator;
use crate::runtime::exceptions::Exception;
use crate::runtime::prelude::*;

pub(super) static OBJECT: Table = Table {
    natives: &[
        natives! {
            /// A value that is equal only to itself.
            C "object()" => |_: &mut Vm| Value::plain_object();
        },
        super::classes::OBJECT_METHODS,
    ],
    operators: "eq ne lt le gt ge hash repr str format",
    lacks: "__doc__ __getstate__",
};

pub(super) static TYPE: Table = Table {
    natives: &[natives! {
        /// The class of a value, or with a name, bases and a namespace a new class.
        ///
        /// Differs: the type of every class is `type`, that of an enum or an abstract class too.
        C "type(object, /, *args)" => type_of, Itself;
        /// The class and its bases, in the order in which they are searched.
        C "mro(self, /)" => Vm::resolution_order, Itself;
    }],
    operators: "call or ror class_getitem",
    lacks: "",
};

pub(super) static CALLABLE: Table = Table { operators: "call", ..Table::EMPTY };

pub(super) static EXCEPTION: Table = Table {
    natives: &[natives! {
        /// The arguments that the exception was made with.
        Getter "args(self)" => |_: &mut Vm, exception: &Exception| Ok(exception.args()), Itself;
        /// The exception named after `from`, if any.
        Getter "__cause__(self)" => unset, Itself;
        /// The exception that was being handled when this one was raised, if any.
        Getter "__context__(self)" => unset, Itself;
        /// Whether the exception was raised with `from`.
        Getter "__suppress_context__(self)" => |_: &mut Vm, _: &Exception| Ok(false), Itself;
        /// Appends to the exception's `__notes__`.
        C "add_note(self, note, /)" => add_note, Itself;
    }],
    operators: "",
    lacks: "__traceback__ with_traceback errno filename lineno msg name obj offset strerror",
};

pub(super) static GENERATOR: Table = Table {
    natives: &[natives! {
        /// Resumes the generator, with `value` as the result of its `yield`.
        C "send(self, value, /)" => |vm: &mut Vm, generator: &Value, value: &Value| Generator::send(vm, generator, Ok(value.clone())), Itself;
        /// Raises an exception at the generator's `yield`.
        C "throw(self, exception, /)" => throw, Itself;
        /// Ends the generator, and runs its `finally` blocks.
        ///
        /// Differs: a generator that is simply dropped runs its `finally` blocks only if a `for` loop was iterating over it.
        C "close(self, /)" => Generator::close, Itself;
    }],
    operators: "iter next",
    lacks: "gi_code gi_frame gi_running gi_suspended gi_yieldfrom __name__ __qualname__",
};

fn type_of(vm: &mut Vm, value: &Value, Rest(others): Rest) -> Result<Value> {
    match others {
        [] => Ok(value.class().with_origin(value.origin())),
        [bases, namespace] => super::classes::create_class(vm, value, bases, namespace),
        _ => Err(Error::type_error("type() takes 1 or 3 arguments")),
    }
}

/// The exception answers for itself once the attribute is set.
fn unset(_: &mut Vm, _: &Exception) -> Result<()> {
    Ok(())
}

fn add_note(vm: &mut Vm, exception: &Exception, (_, note): (Str, &Value)) -> Result<()> {
    let notes = exception.attributes.get("__notes__").map_or_else(|| Value::list(Items::new()), Ok)?;
    notes.as_list().ok_or_else(|| Error::type_error("Cannot add note: __notes__ is not a list"))?.push(note.clone())?;
    exception.attributes.set(vm, "__notes__", Some(&notes)).map(drop)
}

fn throw(vm: &mut Vm, generator: &Value, exception: &Value) -> Result<Value> {
    let Some(exception) = vm.to_exception(exception.clone())? else {
        return Err(Error::type_error(format!(
            "exceptions must be classes or instances deriving from BaseException, not {}",
            exception.type_name()
        )));
    };
    Generator::send(vm, generator, Err(Error::raised(exception)))
}
