//! `pd.set_option` and its other spellings.

use super::prelude::*;

const fn int(number: i64) -> Value {
    Value::int(number)
}

/// Those from `mode.chained_assignment` on only silence warnings or name what pandas now always does.
const NAMES: [&str; 14] = [
    "display.max_rows",
    "display.min_rows",
    "display.max_columns",
    "display.max_colwidth",
    "display.width",
    "display.precision",
    "display.float_format",
    "display.expand_frame_repr",
    "display.max_seq_items",
    "display.multi_sparse",
    "display.colheader_justify",
    "mode.chained_assignment",
    "mode.copy_on_write",
    "future.no_silent_downcasting",
];

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    MaxRows,
    MinRows,
    MaxColumns,
    MaxColumnWidth,
    Width,
    Precision,
    FloatFormat,
    ExpandsFrames,
    MaxItems,
    Sparsifies,
    HeaderSide,
}

fn default(number: usize) -> Result<Value> {
    let defaults = [
        int(60),
        int(10),
        int(0),
        int(50),
        int(80),
        int(6),
        Value::NONE,
        Value::bool(true),
        int(100),
        Value::bool(true),
    ];
    match NAMES[number] {
        "display.colheader_justify" => Value::str("right"),
        "mode.chained_assignment" => Value::str("warn"),
        _ => Ok(defaults.get(number).cloned().unwrap_or(Value::bool(false))),
    }
}

#[derive(Default)]
struct Changed(Stamped<[Option<Value>; NAMES.len()]>);

fn get(vm: &mut Vm, number: usize) -> Result<Value> {
    let changed = vm.unstamped_state::<Changed>().0.borrow()[number].clone();
    changed.map_or_else(|| default(number), Ok)
}

fn set(vm: &mut Vm, number: usize, value: &Value) -> Result<()> {
    let complaint = match (NAMES[number], default(number)?, plain(value)) {
        ("display.precision", _, Value::Int(_, 0..=300)) => None,
        ("display.precision", ..) => Some("Value must be a nonnegative integer or None"),
        ("display.max_rows", _, Value::Int(_, 0)) => return Err(refuse("`display.max_rows` of 0", "Use `None`.")),
        (_, Value::Int(..), Value::None(_) | Value::Int(_, 0..)) => None,
        (_, Value::Int(..), _) => Some("Value must be a nonnegative integer or None"),
        ("display.float_format", ..) => {
            (!value.is_none() && !Vm::is_callable(value)).then_some("Value must be a callable")
        }
        _ => None,
    };
    if let Some(complaint) = complaint {
        return Err(Error::value_error(complaint));
    }
    let old = vm.unstamped_state::<Changed>().0.borrow_mut()[number].replace(plain(value).clone());
    drop(old);
    Ok(())
}

impl Setting {
    pub(crate) fn value(self, vm: &mut Vm) -> Result<Value> {
        get(vm, self as usize)
    }

    /// `None` for no limit.
    pub(crate) fn limit(self, vm: &mut Vm) -> Hook<usize> {
        Ok(if let Value::Int(_, limit) = self.value(vm)? { usize::try_from(limit).ok() } else { None })
    }

    pub(crate) fn is_on(self, vm: &mut Vm) -> Result<bool> {
        self.value(vm).and_then(|value| vm.truth(&value))
    }
}

fn number_of(name: &str) -> Result<usize> {
    let found = NAMES.iter().position(|own| *own == name || own.split_once('.').is_some_and(|(_, last)| last == name));
    found.ok_or_else(|| {
        refuse(format_args!("the option `{name:.60}`"), &format!("What works is {}.", NAMES[..11].join(", ")))
    })
}

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Sets options of printing, given as names and values in turn.
    ///
    /// Differs: the terminal is always 80 columns wide.
    Subset "set_option(*args)" => |vm: &mut Vm, Rest(args)| settings(vm, args)?.iter().try_for_each(|(number, value)| set(vm, *number, value)), Itself;
    /// The value of an option.
    Subset "get_option(pat)" => |vm: &mut Vm, name: &str| get(vm, number_of(name)?), Itself;
    /// Gives an option, or `"all"`, its default again.
    Subset "reset_option(pat)" => |vm: &mut Vm, name: &str| {
        let mut numbers = if matches!(name, "all" | "display") { 0..NAMES.len() } else { number_of(name).map(|number| number..number + 1)? };
        numbers.try_for_each(|number| set(vm, number, &default(number)?))
    }, Itself;
    /// Sets options for the length of a `with` block.
    Subset "option_context(*args)" => |vm: &mut Vm, Rest(args)| Ok(Context(Stamped::new(settings(vm, args)?))), Itself;
    /// The options as attributes, such as `options.display.width`.
    Getter "options()" => |_: &mut Vm| Ok(Options(None)), Itself;
};

fn settings(vm: &mut Vm, args: &[Value]) -> Result<MeteredVec<(usize, Value)>> {
    let setting = |_: &mut Vm, (name, value): (&Value, &Value)| {
        Ok((number_of(name.as_str().unwrap_or_default())?, value.clone()))
    };
    match args {
        [only] if let Some(dict) = only.as_dict() => {
            let (names, values) = entries_of(vm, dict)?;
            try_map(vm, names.iter().zip(values.iter()), setting)
        }
        [_, _, ..] if args.len().is_multiple_of(2) => {
            try_map(vm, args.chunks(2).map(|pair| (&pair[0], &pair[1])), setting)
        }
        _ => Err(Error::value_error("Must provide an even number of non-keyword arguments")),
    }
}

static CONTEXT: NativeType = NativeType::new(
    "pandas",
    "OptionContext",
    &Table {
        natives: &[array_natives! {
            /// Sets the options.
            "__enter__(self)" => |vm: &mut Vm, this: &Context| this.swap(vm);
            /// Restores them.
            "__exit__(self, *args)" => |vm: &mut Vm, this: &Context, _: Rest| this.swap(vm);
        }],
        ..Table::EMPTY
    },
);

/// The values that are not in force.
struct Context(Stamped<MeteredVec<(usize, Value)>>);

impl Context {
    fn swap(&self, vm: &mut Vm) -> Result<()> {
        let mut waiting = self.0.take();
        for (number, value) in waiting.iter_mut() {
            let old = get(vm, *number)?;
            set(vm, *number, &std::mem::replace(value, old))?;
        }
        waiting.reverse();
        self.0.replace(waiting);
        Ok(())
    }
}

impl Object for Context {
    fn class() -> &'static NativeType {
        &CONTEXT
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        self.0.take();
    }
}

static OPTIONS: NativeType = NativeType::new("pandas", "DictWrapper", &Table::EMPTY);

/// All the options, or a section of them.
struct Options(Option<&'static str>);

impl Object for Options {
    fn class() -> &'static NativeType {
        &OPTIONS
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn get_attr(&self, vm: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        match (self.0, ["display", "mode", "future"].into_iter().find(|section| *section == name)) {
            _ if name.starts_with("__") => Ok(None),
            (None, Some(section)) => Value::object(Self(Some(section))).map(Some),
            (section, _) => get(vm, number_of(&format!("{}.{name:.60}", section.unwrap_or("options")))?).map(Some),
        }
    }

    fn set_attr(&self, vm: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        value
            .map(|value| set(vm, number_of(&format!("{}.{name:.60}", self.0.unwrap_or("options")))?, value))
            .transpose()
    }
}
