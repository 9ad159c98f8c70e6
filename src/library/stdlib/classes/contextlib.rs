//! `contextlib`

use crate::runtime::Generator;
use crate::runtime::classes::Closure;
use crate::runtime::exceptions::STOP_ITERATION;
use crate::runtime::prelude::*;

pub(crate) static MODULE: Module = Module {
    name: "contextlib",
    natives: &[natives! {
        /// Makes a context manager of a generator function that yields once.
        ///
        /// Differs: using the manager as a decorator is refused.
        Def "contextmanager(func)" => context_manager, Itself;
    }],
    types: &[&[&SUPPRESS, &NULL_CONTEXT, &CLOSING]],
    lacks: "AbstractAsyncContextManager AbstractContextManager AsyncExitStack ContextDecorator ExitStack aclosing \
        asynccontextmanager chdir redirect_stderr redirect_stdout",
};

static SUPPRESS: NativeType = NativeType::new("contextlib", "suppress", &SUPPRESS_TABLE);
static NULL_CONTEXT: NativeType = NativeType::new("contextlib", "nullcontext", &NULL_TABLE);
static CLOSING: NativeType = NativeType::new("contextlib", "closing", &CLOSING_TABLE);
static GENERATED: NativeType = NativeType::new("contextlib", "_GeneratorContextManager", &GENERATED_TABLE);

static SUPPRESS_TABLE: Table = Table {
    natives: &[natives! {
        /// A context that ends quietly on any of these exceptions.
        Def "suppress(*exceptions)" => |_: &mut Vm, Rest(classes)| Value::object_of(&SUPPRESS, Manager(Value::tuple(classes.iter().cloned())?)), Itself;
        /// Does nothing.
        Def "__enter__(self)" => |_: &mut Vm, _: &Manager| Ok(()), Itself;
        /// Whether the exception is one to suppress.
        Def "__exit__(self, exctype, excinst, exctb)" => suppresses, Itself;
    }],
    ..Table::EMPTY
};

static NULL_TABLE: Table = Table {
    natives: &[natives! {
        /// A context that does nothing.
        Def "nullcontext(enter_result=None)" => |_: &mut Vm, result: &Value| Value::object_of(&NULL_CONTEXT, Manager(result.clone())), Itself;
        /// The value that it was made with.
        Def "__enter__(self)" => held, Itself;
        /// Does nothing.
        Def "__exit__(self, *excinfo)" => |_: &mut Vm, _: &Manager, _: Rest| Ok(()), Itself;
    }],
    ..Table::EMPTY
};

static CLOSING_TABLE: Table = Table {
    natives: &[natives! {
        /// A context that closes a value at its end.
        Def "closing(thing)" => |_: &mut Vm, thing: &Value| Value::object_of(&CLOSING, Manager(thing.clone())), Itself;
        /// The value.
        Def "__enter__(self)" => held, Itself;
        /// Calls the value's `close`.
        Def "__exit__(self, *exc_info)" => |vm: &mut Vm, Manager(thing): &Manager, _: Rest| vm.call_method(thing, "close", &[]).map(drop), Itself;
    }],
    ..Table::EMPTY
};

static GENERATED_TABLE: Table = Table {
    natives: &[natives! {
        /// Runs the generator up to its `yield`.
        Def "__enter__(self)" => start, Itself;
        /// Runs the rest of it.
        Def "__exit__(self, typ, value, traceback)" => finish, Itself;
    }],
    ..Table::EMPTY
};

/// Each of these managers is one value: the classes, the result, the thing to close, or the generator.
struct Manager(Value);

impl Object for Manager {
    fn class() -> &'static NativeType {
        &GENERATED
    }

    fn call(&self, _: &mut Vm, this: &Value, _: Args) -> Hook<Value> {
        if this.native_type().is(&GENERATED) {
            Err(Error::unsupported("a context manager as a decorator"))
        } else {
            Ok(None)
        }
    }
}

fn held(_: &mut Vm, Manager(value): &Manager) -> Result<Value> {
    Ok(value.clone())
}

fn suppresses(vm: &mut Vm, Manager(classes): &Manager, class: &Value, _: &Value, _: &Value) -> Result<bool> {
    let complaint = "issubclass() arg 2 must be a class, a tuple of classes, or a union";
    Ok(!class.is_none() && vm.is_subclass(class, classes, complaint)?)
}

fn context_manager(vm: &mut Vm, function: &Value) -> Result<Value> {
    let helper = Closure::create("helper", function.clone(), |vm, function, args| {
        let generator = vm.call(function, args)?;
        if !generator.as_object().is_some_and(Object::is_iterator) {
            return Err(Error::type_error(format!("'{}' object is not an iterator", generator.type_name())));
        }
        Value::object(Manager(generator))
    })?;
    super::functools::copy_names(vm, function, helper)
}

fn start(vm: &mut Vm, Manager(generator): &Manager) -> Result<Value> {
    match Generator::send(vm, generator, Ok(Value::NONE)) {
        Err(error) if error.is(&STOP_ITERATION) => Err(Error::runtime_error("generator didn't yield")),
        yielded => yielded,
    }
}

fn finish(vm: &mut Vm, Manager(generator): &Manager, _: &Value, exception: &Value, _: &Value) -> Result<bool> {
    let thrown = vm.to_exception(exception.clone())?;
    let was_stop = exception.native_type().extends(&STOP_ITERATION);
    match Generator::send(vm, generator, thrown.clone().map_or(Ok(Value::NONE), |thrown| Err(Error::raised(thrown)))) {
        Ok(_) if thrown.is_some() => Err(Error::runtime_error("generator didn't stop after throw()")),
        Ok(_) => Err(Error::runtime_error("generator didn't stop")),
        Err(error) if error.is(&STOP_ITERATION) => Ok(thrown.is_some()),
        // A `StopIteration` that passes through a generator comes out as a `RuntimeError`.
        Err(error) if was_stop && error.is(&exceptions::RUNTIME_ERROR) => Ok(false),
        Err(mut error) if error.is_catchable() => {
            if error.exception()?.is(exception) {
                Ok(false)
            } else {
                Err(error)
            }
        }
        Err(error) => Err(error),
    }
}
