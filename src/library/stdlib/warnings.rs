//! `warnings`. A warning that is shown goes to the report's `stderr`.

use std::cell::RefCell;

use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "warnings",
    natives: &[natives! {
        /// Issues a warning.
        ///
        /// Differs: it is shown as `Category: message` with no place, so `stacklevel` has no effect and `default` means `once`.
        C "warn(message, category=None, stacklevel=1)" => warn, Itself;
        /// Adds a filter for a category, and for messages that match a regular expression.
        Def "filterwarnings(action, message='', category=None, module='', lineno=0, append=False)" => add_filter, Itself;
        /// Adds a filter for a category.
        Def "simplefilter(action, category=None, lineno=0, append=False)" => simple_filter, Itself;
        /// Removes every filter.
        Def "resetwarnings()" => |vm: &mut Vm| vm.charge(1).map(|()| drop(vm.state::<State>().filters.take()));
    }],
    types: &[&[&CATCH_WARNINGS]],
    lacks: "deprecated filters formatwarning showwarning warn_explicit",
};

#[derive(Clone)]
struct Filter {
    action: &'static str,
    /// A regular expression.
    message: Option<Value>,
    category: Value,
}

#[derive(Default)]
struct State {
    /// The first that matches decides.
    filters: RefCell<MeteredVec<Filter>>,
    shown: RefCell<Items>,
}

fn simple_filter(vm: &mut Vm, action: (&str, &Value), category: Option<&Value>, line: i64, append: bool) -> Result<()> {
    add_filter(vm, action, &Value::str("")?, category, "", line, append)
}

fn add_filter(
    vm: &mut Vm,
    (name, action): (&str, &Value),
    message: &Value,
    category: Option<&Value>,
    module: &str,
    line: i64,
    append: bool,
) -> Result<()> {
    let Some(action) =
        ["error", "ignore", "always", "default", "module", "once"].into_iter().find(|&known| known == name)
    else {
        return Err(Error::value_error(format!("invalid action: {}", &*vm.repr(action)?)));
    };
    if line != 0 {
        return Err(Error::unsupported("a warning filter by `lineno`"));
    }
    // Every warning comes from `__main__`.
    if !module.is_empty() && !matches(vm, &ignoring_case(&Value::str(module)?)?, &Value::str("__main__")?)? {
        return Ok(());
    }
    let message = vm.truth(message)?.then(|| ignoring_case(message)).transpose()?;
    let filter =
        Filter { action, message, category: category.cloned().unwrap_or(Value::of_type(&exceptions::WARNING)) };
    let state = vm.state::<State>();
    let mut filters = state.filters.borrow_mut();
    let position = if append { filters.len() } else { 0 };
    vm.charge(filters.len() / 4)?;
    Ok(filters.insert(position, filter)?)
}

fn ignoring_case(pattern: &Value) -> Result<Value> {
    Value::concatenated("(?i)", pattern.as_str().ok_or_else(|| Error::type_error("message must be a string"))?)
}

fn matches(vm: &mut Vm, pattern: &Value, text: &Value) -> Result<bool> {
    let Some(search) = super::strings::RE.all_natives().find(|native| native.name == "match") else { return Ok(false) };
    Ok(!vm.call_native(search, Args::of(&[pattern.clone(), text.clone()]))?.is_none())
}

pub(crate) fn warn(vm: &mut Vm, message: &Value, category: Option<&Value>, _level: i64) -> Result<()> {
    let base = Value::of_type(&exceptions::WARNING);
    let warning = match category.cloned().unwrap_or(Value::of_type(&exceptions::USER_WARNING)) {
        _ if vm.is_instance(message, &base)? => message.clone(),
        category if Vm::is_callable(&category) && vm.is_subclass(&category, &base, "")? => {
            vm.call_with(&category, message)?
        }
        other => {
            return Err(Error::type_error(format!("category must be a Warning subclass, not '{}'", other.type_name())));
        }
    };
    let (text, state) = (Value::from_buffer(vm.text(&warning)?)?, vm.state::<State>());
    let (filters, mut action) = (MeteredVec::from_slice(&state.filters.borrow())?, "default");
    for filter in filters.iter() {
        vm.charge(2)?;
        if vm.is_instance(&warning, &filter.category)?
            && filter.message.as_ref().map_or(Ok(true), |pattern| matches(vm, pattern, &text))?
        {
            action = filter.action;
            break;
        }
    }
    let line = Value::str(&format!("{}: {}\n", warning.type_name(), text.as_str().unwrap_or_default()))?;
    let shown = line.as_str().unwrap_or_default();
    vm.charge(8 + state.shown.borrow().len() * (1 + shown.len() / 64))?;
    match action {
        "error" => Err(Error::raised(warning)),
        "ignore" => Ok(()),
        "always" => vm.print_error(shown),
        _ if state.shown.borrow().iter().any(|earlier| earlier.as_str() == Some(shown)) => Ok(()),
        _ => vm.print_error(shown).and_then(|()| Ok(state.shown.borrow_mut().push(line.clone())?)),
    }
}

static CATCH_WARNINGS: NativeType = NativeType::new(
    "warnings",
    "catch_warnings",
    &Table {
        natives: &[natives! {
            /// A context manager that puts the filters back. `record=True` is refused.
            Def "catch_warnings(*, record=False, action=None, category=None)" => catch_warnings, Itself;
            /// Saves the filters.
            Def "__enter__(self)" => enter, Itself;
            /// Puts them back.
            Def "__exit__(self, *exc_info)" => |vm: &mut Vm, this: &Catcher, _: Rest| vm.charge(1).map(|()| vm.state::<State>().filters.swap(&this.saved)), Itself;
        }],
        ..Table::EMPTY
    },
);

struct Catcher {
    action: Option<Value>,
    category: Option<Value>,
    saved: RefCell<MeteredVec<Filter>>,
}

impl Object for Catcher {
    fn class() -> &'static NativeType {
        &CATCH_WARNINGS
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        self.saved.take();
    }
}

fn catch_warnings(
    _: &mut Vm,
    record: bool,
    action: Option<(Str, &Value)>,
    category: Option<&Value>,
) -> Result<Catcher> {
    if record {
        return Err(Error::unsupported("`catch_warnings(record=True)`"));
    }
    Ok(Catcher {
        action: action.map(|(_, action)| action.clone()),
        category: category.cloned(),
        saved: RefCell::default(),
    })
}

fn enter(vm: &mut Vm, this: &Catcher) -> Result<()> {
    let filters = MeteredVec::from_slice(&vm.state::<State>().filters.borrow())?;
    vm.charge(filters.len())?;
    this.saved.replace(filters);
    this.action.iter().try_for_each(|action| {
        simple_filter(vm, (action.as_str().unwrap_or_default(), action), this.category.as_ref(), 0, false)
    })
}
