//! Decimal contexts: their settings, and which one is current.

use std::cell::RefCell;

use super::arithmetic::Calculation;
use super::number::{MOST_DIGITS, Rounding};
use super::operations;
use super::scaled::{Outcome, Scaled};
use super::signals::{self, *};
use crate::runtime::native::FromArg;
use crate::runtime::prelude::*;
use crate::runtime::value::Stamp;

const ROUNDINGS: [(&str, Rounding); 8] = [
    ("ROUND_UP", Rounding::Up),
    ("ROUND_DOWN", Rounding::Down),
    ("ROUND_CEILING", Rounding::Ceiling),
    ("ROUND_FLOOR", Rounding::Floor),
    ("ROUND_HALF_UP", Rounding::HalfUp),
    ("ROUND_HALF_DOWN", Rounding::HalfDown),
    ("ROUND_HALF_EVEN", Rounding::HalfEven),
    ("ROUND_05UP", Rounding::ZeroFiveUp),
];
const FIELDS: [&str; 8] = ["prec", "rounding", "Emin", "Emax", "capitals", "clamp", "flags", "traps"];

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The context that arithmetic uses.
    C "getcontext()" => |vm: &mut Vm| Context::current(vm).map(|context| context.0), Itself;
    /// Makes a context the current one.
    C "setcontext(c, /)" => set_current, Itself;
    /// For `with`: a copy of a context, with some settings changed, that is current inside the block.
    C "localcontext(ctx=None, **kwargs)" => local, Itself;
    /// Nine digits, rounding half up, and most traps.
    Getter "BasicContext()" => |_: &mut Vm| Ok(Stored::new(Settings { precision: 9, rounding: Rounding::HalfUp, traps: DEFAULTS.traps | UNDERFLOW | CLAMPED, ..DEFAULTS }, true));
    /// Nine digits and no traps.
    Getter "ExtendedContext()" => |_: &mut Vm| Ok(Stored::new(Settings { precision: 9, traps: 0, ..DEFAULTS }, true));
};

pub(super) static CONSTANTS: &[Native] = natives! {
    /// Away from zero.
    Getter "ROUND_UP()" => |_: &mut Vm| Ok(Rounding::Up.name());
    /// Toward zero.
    Getter "ROUND_DOWN()" => |_: &mut Vm| Ok(Rounding::Down.name());
    /// Toward infinity.
    Getter "ROUND_CEILING()" => |_: &mut Vm| Ok(Rounding::Ceiling.name());
    /// Toward minus infinity.
    Getter "ROUND_FLOOR()" => |_: &mut Vm| Ok(Rounding::Floor.name());
    /// To the nearest, with ties away from zero.
    Getter "ROUND_HALF_UP()" => |_: &mut Vm| Ok(Rounding::HalfUp.name());
    /// To the nearest, with ties toward zero.
    Getter "ROUND_HALF_DOWN()" => |_: &mut Vm| Ok(Rounding::HalfDown.name());
    /// To the nearest, with ties to an even digit.
    Getter "ROUND_HALF_EVEN()" => |_: &mut Vm| Ok(Rounding::HalfEven.name());
    /// Toward zero, unless the last digit would be 0 or 5.
    Getter "ROUND_05UP()" => |_: &mut Vm| Ok(Rounding::ZeroFiveUp.name());
    /// The greatest precision.
    Getter "MAX_PREC()" => |_: &mut Vm| Ok(MOST_DIGITS);
    /// The greatest `Emax`.
    Getter "MAX_EMAX()" => |_: &mut Vm| Ok(MOST_DIGITS);
    /// The least `Emin`.
    Getter "MIN_EMIN()" => |_: &mut Vm| Ok(-MOST_DIGITS);
    /// The least exponent of any number.
    Getter "MIN_ETINY()" => |_: &mut Vm| Ok(1 - 2 * MOST_DIGITS);
};

pub(super) static CONTEXT: NativeType = NativeType::new("decimal", "Context", &TABLE);
static MANAGER: NativeType = NativeType::new("decimal", "ContextManager", &MANAGER_TABLE);
static SIGNAL_DICT: NativeType = NativeType::new(
    "abc",
    "SignalDict",
    &Table { natives: &[], operators: "getitem setitem len iter", lacks: "copy get items keys values update" },
);

static TABLE: Table = Table {
    natives: &[
        natives! {
            /// The precision, rounding and range of arithmetic, with the conditions met and those that raise. Each can be set as an attribute.
            C "Context(prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None)" => |vm: &mut Vm, precision, rounding, lowest, highest, capitals, clamps, flags, traps| {
                let mut settings = DEFAULTS;
                let given: [Option<&Value>; 8] = [precision, rounding, lowest, highest, capitals, clamps, flags, traps];
                for (name, value) in FIELDS.into_iter().zip(given) {
                    value.map(|value| settings.set(vm, name, value)).transpose()?;
                }
                Ok(Stored::new(settings, false))
            }, Itself;
            /// The most digits of a result.
            Getter "prec(self)" => |_: &mut Vm, context: Context| Ok(context.settings().precision);
            /// How results are rounded.
            Getter "rounding(self)" => |_: &mut Vm, context: Context| Ok(context.settings().rounding.name());
            /// The least exponent of a first digit at full precision.
            Getter "Emin(self)" => |_: &mut Vm, context: Context| Ok(context.settings().lowest);
            /// The greatest exponent of a first digit.
            Getter "Emax(self)" => |_: &mut Vm, context: Context| Ok(context.settings().highest);
            /// 1 if exponents are written with `E`.
            Getter "capitals(self)" => |_: &mut Vm, context: Context| Ok(i64::from(context.settings().capitals));
            /// 1 if exponents stay within `Etop`.
            Getter "clamp(self)" => |_: &mut Vm, context: Context| Ok(i64::from(context.settings().clamps));
            /// Whether each condition has been met.
            Getter "flags(self)" => |_: &mut Vm, context: Context| Ok(Switches { context, are_traps: false });
            /// Whether each condition raises.
            Getter "traps(self)" => |_: &mut Vm, context: Context| Ok(Switches { context, are_traps: true });
            /// A context with the same settings.
            C "copy(self, /)" => |_: &mut Vm, context: &Stored| Ok(Stored::new(context.settings.get(), false));
            /// The same as `copy`.
            C "__copy__(self, /)" => |_: &mut Vm, context: &Stored| Ok(Stored::new(context.settings.get(), false));
            /// Forgets the conditions met.
            C "clear_flags(self, /)" => |_: &mut Vm, context: &Stored| { context.settings.update(|settings| Settings { flags: 0, ..settings }); Ok(()) };
            /// Lets no condition raise.
            C "clear_traps(self, /)" => |_: &mut Vm, context: &Stored| { context.settings.update(|settings| Settings { traps: 0, ..settings }); Ok(()) };
            /// The least exponent of a result.
            C "Etiny(self, /)" => |_: &mut Vm, context: &Stored| Ok(context.settings.get().tiny_exponent());
            /// The greatest exponent of a result with every digit.
            C "Etop(self, /)" => |_: &mut Vm, context: &Stored| Ok(context.settings.get().top_exponent());
        },
        operations::ON_CONTEXT,
    ],
    operators: "",
    lacks: "canonical compare_signal compare_total_mag copy_abs copy_decimal copy_negate copy_sign fma is_canonical is_finite \
        is_infinite is_nan is_normal is_qnan is_signed is_snan is_subnormal is_zero logical_and logical_invert logical_or \
        logical_xor max_mag min_mag next_toward number_class radix rotate same_quantum shift to_eng_string to_sci_string",
};

static MANAGER_TABLE: Table = Table {
    natives: &[natives! {
        /// Makes the copy current.
        C "__enter__(self, /)" => |vm: &mut Vm, manager: &Manager| { manager.inner.make_current(vm); Ok(manager.inner.0.clone()) }, Itself;
        /// Puts back the context that was current.
        C "__exit__(self, /, *exception)" => |vm: &mut Vm, manager: &Manager, _: Rest| { manager.outer.make_current(vm); Ok(()) }, Itself;
    }],
    ..Table::EMPTY
};

#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) precision: i64,
    pub(super) rounding: Rounding,
    /// `Emin`
    pub(super) lowest: i64,
    /// `Emax`
    pub(super) highest: i64,
    pub(super) capitals: bool,
    pub(super) clamps: bool,
    pub(super) flags: Signals,
    pub(super) traps: Signals,
}

const DEFAULTS: Settings = Settings {
    precision: 28,
    rounding: Rounding::HalfEven,
    lowest: -999_999,
    highest: 999_999,
    capitals: true,
    clamps: false,
    flags: 0,
    traps: ANY_INVALID | BY_ZERO | OVERFLOW,
};

impl Rounding {
    fn name(self) -> &'static str {
        ROUNDINGS.iter().find(|(_, rounding)| *rounding == self).map_or("", |(name, _)| name)
    }

    fn named(name: &Value) -> Result<Self> {
        let name = name.as_str();
        ROUNDINGS.iter().find(|(known, _)| name == Some(known)).map(|&(_, rounding)| rounding).ok_or_else(|| {
            Error::type_error("valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]")
        })
    }
}

impl<'a> FromArg<'a> for Rounding {
    fn from_arg(_: &mut Vm, value: &'a Value) -> Hook<Self> {
        Self::named(value).map(Some)
    }
}

impl Settings {
    pub(super) fn tiny_exponent(&self) -> i64 {
        self.lowest - self.precision + 1
    }

    pub(super) fn top_exponent(&self) -> i64 {
        self.highest - self.precision + 1
    }

    /// `None` if there is no such setting.
    fn set(&mut self, vm: &mut Vm, name: &str, value: &Value) -> Hook<()> {
        let within = |range: std::ops::RangeInclusive<i64>, complaint: &str| {
            let number = value.as_int().ok_or_else(|| Error::type_error("an integer is required"))?.saturated();
            if range.contains(&number) { Ok(number) } else { Err(Error::value_error(complaint)) }
        };
        match name {
            "prec" => self.precision = within(1..=MOST_DIGITS, "valid range for prec is [1, MAX_PREC]")?,
            "rounding" => self.rounding = Rounding::named(value)?,
            "Emin" => self.lowest = within(-MOST_DIGITS..=0, "valid range for Emin is [MIN_EMIN, 0]")?,
            "Emax" => self.highest = within(0..=MOST_DIGITS, "valid range for Emax is [0, MAX_EMAX]")?,
            "capitals" => self.capitals = within(0..=1, "valid values for capitals are 0 or 1")? == 1,
            "clamp" => self.clamps = within(0..=1, "valid values for clamp are 0 or 1")? == 1,
            "flags" => self.flags = switches_in(vm, value)?,
            "traps" => self.traps = switches_in(vm, value)?,
            _ => return Ok(None),
        }
        Ok(Some(()))
    }
}

/// From a list of signals, or a mapping from each to whether it is on.
fn switches_in(vm: &mut Vm, given: &Value) -> Result<Signals> {
    let mut switches = 0;
    for class in vm.collect(given)?.iter() {
        vm.charge(4)?;
        if given.as_list().is_some() || vm.get_item(given, class).and_then(|is_on| vm.truth(&is_on))? {
            switches |= signals::switch_of(class)?;
        }
    }
    Ok(switches)
}

pub(super) struct Stored {
    settings: Stamped<Settings>,
    /// Only a copy of a template becomes current.
    is_template: bool,
}

impl Stored {
    fn new(settings: Settings, is_template: bool) -> Self {
        Self { settings: Stamped::new(settings), is_template }
    }
}

/// A value that holds a [`Stored`]. As an argument, `None` stands for the current one.
#[derive(Clone)]
pub(super) struct Context(Value);

#[derive(Default)]
struct Current(RefCell<Option<Context>>, Stamp);

impl<'a> FromArg<'a> for Context {
    fn from_arg(vm: &mut Vm, value: &'a Value) -> Hook<Self> {
        match value.downcast::<Stored>() {
            Some(_) => Ok(Some(Self(value.clone()))),
            None if value.is_none() => Self::current(vm).map(Some),
            None => Err(Error::type_error("optional argument must be a context")),
        }
    }
}

impl Context {
    fn new(settings: Settings) -> Result<Self> {
        Value::object(Stored::new(settings, false)).map(Self)
    }

    #[inline]
    pub(super) fn current(vm: &mut Vm) -> Result<Self> {
        let Current(current, stamp) = &*vm.unstamped_state();
        stamp.note_use();
        if let Some(context) = &*current.borrow() {
            return Ok(context.clone());
        }
        Self::new(DEFAULTS).inspect(|context| *current.borrow_mut() = Some(context.clone()))
    }

    /// The settings of the current context, for an operation that may not need the context itself.
    #[inline(always)]
    pub(super) fn current_settings(vm: &Vm) -> Settings {
        let Some(Current(current, stamp)) = vm.existing_state() else { return DEFAULTS };
        stamp.note_use();
        current.borrow().as_ref().map_or(DEFAULTS, Self::settings)
    }

    fn make_current(&self, vm: &mut Vm) {
        let Current(current, stamp) = &*vm.unstamped_state();
        stamp.note_change();
        current.replace(Some(self.clone()));
    }

    #[inline(always)]
    pub(super) fn settings(&self) -> Settings {
        self.0.downcast::<Stored>().map_or(DEFAULTS, |stored| stored.settings.get())
    }

    fn store(&self, settings: Settings) {
        self.0.downcast::<Stored>().into_iter().for_each(|stored| stored.settings.set(settings));
    }

    /// Notes conditions among the flags, without raising.
    pub(super) fn flag(&self, signals: Signals) {
        let settings = self.settings();
        if signals & !settings.flags != 0 {
            self.store(Settings { flags: settings.flags | signals, ..settings });
        }
    }

    /// Notes conditions, and raises those that are trapped.
    pub(super) fn signal(&self, signals: Signals) -> Result<()> {
        let Settings { flags, traps, .. } = self.settings();
        if signals & !flags != 0 {
            self.flag(signals);
        }
        match signals & traps {
            0 => Ok(()),
            trapped => Err(signals::exception(trapped)),
        }
    }

    /// The result of an operation on small numbers, unless it declines.
    #[inline(always)]
    pub(super) fn calculate_scaled(&self, vm: &mut Vm, work: impl FnOnce(Settings) -> Outcome) -> Hook<Scaled> {
        let Some((result, signals)) = work(self.settings()) else { return Ok(None) };
        vm.charge(2)?;
        if signals != 0 {
            vm.charge(4)?;
            self.signal(signals)?;
        }
        Ok(Some(result))
    }

    pub(super) fn calculate<T>(&self, vm: &mut Vm, work: impl FnOnce(&mut Calculation) -> Result<T>) -> Result<T> {
        vm.charge(8)?;
        let mut calculation = Calculation { vm, settings: self.settings(), signals: 0 };
        let result = work(&mut calculation)?;
        self.signal(calculation.signals).map(|()| result)
    }
}

fn set_current(vm: &mut Vm, context: &Value) -> Result<()> {
    let stored = context.downcast::<Stored>().ok_or_else(|| Error::type_error("argument must be a context"))?;
    let context = if stored.is_template {
        Context::new(Settings { flags: 0, ..stored.settings.get() })?
    } else {
        Context(context.clone())
    };
    context.make_current(vm);
    Ok(())
}

struct Manager {
    inner: Context,
    outer: Context,
}

impl Object for Manager {
    fn class() -> &'static NativeType {
        &MANAGER
    }
}

fn local(vm: &mut Vm, model: Context, changes: Dict) -> Result<Manager> {
    let (mut settings, mut cursor) = (model.settings(), 0);
    while let Some((name, value)) = changes.next_entry(vm, &mut cursor)? {
        let name = name.as_str().unwrap_or_default();
        if !value.is_none() && settings.set(vm, name, &value)?.is_none() {
            return Err(Error::type_error(format!("this function got an unexpected keyword argument '{name}'")));
        }
    }
    Ok(Manager { inner: Context::new(settings)?, outer: Context::current(vm)? })
}

impl Object for Stored {
    fn class() -> &'static NativeType {
        &CONTEXT
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn type_name(&self) -> Option<&str> {
        Some("decimal.Context")
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(24)?;
        let Settings { precision, rounding, lowest, highest, capitals, clamps, flags, traps } = self.settings.get();
        let [flags, traps] = [flags, traps].map(signals::names);
        write!(out, "Context(prec={precision}, rounding={}, Emin={lowest}, Emax={highest}, ", rounding.name())?;
        Ok(Some(write!(
            out,
            "capitals={}, clamp={}, flags=[{flags}], traps=[{traps}])",
            u8::from(capitals),
            u8::from(clamps)
        )?))
    }

    fn set_attr(&self, vm: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        let value = value.ok_or_else(|| Error::attribute_error("context attributes cannot be deleted"))?;
        let mut settings = self.settings.get();
        Ok(settings.set(vm, name, value)?.map(|()| self.settings.set(settings)))
    }
}

/// A live view of a context's flags or traps.
struct Switches {
    context: Context,
    are_traps: bool,
}

impl Switches {
    fn part<'a>(&self, settings: &'a mut Settings) -> &'a mut Signals {
        if self.are_traps { &mut settings.traps } else { &mut settings.flags }
    }
}

impl Object for Switches {
    fn class() -> &'static NativeType {
        &SIGNAL_DICT
    }

    fn repr(&self, _: &mut Vm, _: &Value, _: &mut TextBuffer) -> Hook<()> {
        Err(Error::unsupported("the text of a context's `flags` or `traps`"))
    }

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(SWITCHES.len()))
    }

    fn iter(&self, vm: &mut Vm, _: &Value) -> Hook<Iter> {
        vm.iterate(&Value::tuple(SWITCHES.map(|switch| Value::of_type(class_of(switch))))?).map(Some)
    }

    fn get_item(&self, _: &mut Vm, _: &Value, class: &Value) -> Hook<Value> {
        Ok(Some(Value::bool(*self.part(&mut self.context.settings()) & switch_of(class)? != 0)))
    }

    fn set_item(&self, vm: &mut Vm, _: &Value, class: &Value, value: Option<&Value>) -> Hook<()> {
        let is_on = vm.truth(value.ok_or_else(|| Error::value_error("signal keys cannot be deleted"))?)?;
        let (switch, mut settings) = (switch_of(class)?, self.context.settings());
        let part = self.part(&mut settings);
        *part = if is_on { *part | switch } else { *part & !switch };
        self.context.store(settings);
        Ok(Some(()))
    }
}
