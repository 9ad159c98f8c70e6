//! What a script can configure: how arrays print, and what a floating-point fault does.

use super::printing;
use crate::library::science::columns::faults::{Reaction, Reactions};
use crate::library::science::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Sets `precision`, `threshold`, `edgeitems`, `linewidth`, `suppress`, `formatter` or `floatmode` (`fixed` or `maxprec`).
    "set_printoptions(precision=None, **options)" => |vm: &mut Vm, precision, options| Change::of_printing(vm, precision, options)?.swap(vm);
    /// The same for the length of a `with` block.
    "printoptions(precision=None, **options)" => Change::of_printing;
    /// Sets `all`, `divide`, `over` or `invalid` to `ignore`, `warn` or `raise`, and returns what they were.
    "seterr(all=None, divide=None, over=None, under=None, invalid=None)" => seterr;
    /// The same for the length of a `with` block.
    "errstate(*, all=None, divide=None, over=None, under=None, invalid=None)" => Change::of_faults;
    /// The text of an array.
    "array2string(a, max_line_width=None, precision=None, suppress_small=None, separator=' ', prefix='', **options)" => array2string;
    /// The text of an array, as `str` gives it.
    "array_str(a, max_line_width=None, precision=None, suppress_small=None)" => |vm: &mut Vm, a, width, precision, suppress| {
        let none = Value::empty_dict()?;
        none.as_dict().map(|none| array2string(vm, a, width, precision, suppress, " ", "", none)).transpose()
    };
};

/// More digits than any float has.
const MAX_PRECISION: usize = 1100;

#[derive(Clone)]
pub(super) struct PrintOptions {
    pub(super) precision: usize,
    pub(super) threshold: usize,
    pub(super) edge_items: usize,
    pub(super) line_width: usize,
    pub(super) suppress: bool,
    pub(super) is_fixed: bool,
    formatters: Option<Value>,
}

impl Default for PrintOptions {
    fn default() -> Self {
        Self {
            precision: 8,
            threshold: 1000,
            edge_items: 3,
            line_width: 75,
            suppress: false,
            is_fixed: false,
            formatters: None,
        }
    }
}

impl PrintOptions {
    pub(super) fn current(vm: &mut Vm) -> Self {
        vm.state::<Stamped<Self>>().borrow().clone()
    }

    pub(super) fn formatter_for(&self, dtype: DType) -> Hook<Value> {
        let Some(formatters) = self.formatters.as_ref().and_then(Value::as_dict) else { return Ok(None) };
        let keys: &[&str] = match dtype {
            DType::Bool => &["bool"],
            DType::Int32 | DType::Int64 => &["int", "int_kind"],
            DType::Float64 => &["float", "float_kind"],
            DType::Str(_) => &["numpystr", "str_kind"],
            DType::Object => &["object"],
        };
        keys.iter().chain(&["all"]).find_map(|key| formatters.get_text(key).transpose()).transpose()
    }

    fn set(&mut self, vm: &mut Vm, name: &str, value: &Value) -> Result<()> {
        // `threshold=np.inf` is the usual way to print everything.
        let mut count = || vm.to_float(value).map(|count| count as usize);
        match name {
            _ if value.is_none() => {}
            "precision" => self.precision = count()?.min(MAX_PRECISION),
            "threshold" => self.threshold = count()?,
            "edgeitems" if count()? > 0 => self.edge_items = count()?,
            "linewidth" => self.line_width = count()?,
            "suppress" => self.suppress = vm.truth(value)?,
            "formatter" if value.as_dict().is_some() => self.formatters = Some(value.clone()),
            "floatmode" if let Some(mode @ ("fixed" | "maxprec")) = value.as_str() => self.is_fixed = mode == "fixed",
            "legacy" if matches!(value, Value::Bool(_, false)) => {}
            _ => {
                let instead = "The options are precision, threshold, edgeitems, linewidth, suppress, formatter and floatmode='fixed'.";
                return Err(refuse(format_args!("the print option `{name:.40}={:.40}`", &*vm.repr(value)?), instead));
            }
        }
        Ok(())
    }

    fn update(&mut self, vm: &mut Vm, precision: &Value, options: Dict) -> Result<()> {
        self.set(vm, "precision", precision)?;
        options.for_each(vm, |vm, name, value| self.set(vm, name.as_str().unwrap_or_default(), &value))
    }
}

#[allow(clippy::too_many_arguments, reason = "numpy's signature")]
fn array2string(
    vm: &mut Vm,
    array: Array,
    width: &Value,
    precision: &Value,
    suppress: &Value,
    separator: &str,
    prefix: &str,
    more: Dict,
) -> Result<TextBuffer> {
    let (mut options, mut out) = (PrintOptions::current(vm), TextBuffer::new());
    options.update(vm, precision, more)?;
    options.set(vm, "linewidth", width)?;
    options.set(vm, "suppress", suppress)?;
    printing::write_body(vm, &array, &options, separator, prefix.chars().count(), options.line_width, &mut out)?;
    Ok(out)
}

static CHANGE: NativeType = NativeType::new(
    "numpy",
    "errstate",
    &Table {
        natives: &[array_natives! {
            /// Applies the settings.
            "__enter__(self)" => |vm: &mut Vm, this: &Change| this.swap(vm);
            /// Puts back the ones before.
            "__exit__(self, *exc_info)" => |vm: &mut Vm, this: &Change, _: Rest| this.swap(vm);
        }],
        operators: "",
        lacks: "__call__",
    },
);

/// The settings that are not in force: the new ones outside the block, and the old ones inside.
enum Change {
    Printing(Stamped<PrintOptions>),
    Faults(Reactions),
}

impl Object for Change {
    fn class() -> &'static NativeType {
        &CHANGE
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        if let Self::Printing(options) = self {
            options.take();
        }
    }
}

const REACTIONS: [(&str, Reaction); 3] =
    [("ignore", Reaction::Ignore), ("warn", Reaction::Warn), ("raise", Reaction::Raise)];

type Word<'a> = Option<&'a str>;

impl Change {
    fn of_printing(vm: &mut Vm, precision: &Value, more: Dict) -> Result<Self> {
        // Unlike the other options, a formatter lasts only until the next call.
        let mut options = PrintOptions { formatters: None, ..PrintOptions::current(vm) };
        options.update(vm, precision, more).map(|()| Self::Printing(Stamped::new(options)))
    }

    fn of_faults(vm: &mut Vm, all: Word, divide: Word, over: Word, under: Word, invalid: Word) -> Result<Self> {
        if under.is_some_and(|under| under != "ignore") {
            return Err(refuse("reporting underflow", "Leave `under` out."));
        }
        let mut reactions = vm.state::<Reactions>().0.get();
        for (reaction, word) in reactions.iter_mut().zip([divide, over, invalid]) {
            if let Some(word) = word.or(all) {
                let known = REACTIONS.iter().find(|(name, _)| *name == word);
                *reaction = known
                    .ok_or_else(|| {
                        refuse(format_args!("the error mode `{word:.20}`"), "Use 'ignore', 'warn' or 'raise'.")
                    })?
                    .1;
            }
        }
        Ok(Self::Faults(Reactions(Stamped::new(reactions))))
    }

    fn swap(&self, vm: &mut Vm) -> Result<()> {
        match self {
            Self::Printing(options) => {
                drop(options.replace(vm.state::<Stamped<PrintOptions>>().replace(options.take())))
            }
            Self::Faults(reactions) => reactions.0.set(vm.state::<Reactions>().0.replace(reactions.0.get())),
        }
        vm.charge(2)
    }
}

fn seterr(vm: &mut Vm, all: Word, divide: Word, over: Word, under: Word, invalid: Word) -> Result<Value> {
    let [was_divide, was_over, was_invalid] =
        vm.state::<Reactions>().0.get().map(|reaction| REACTIONS[reaction as usize].0);
    Change::of_faults(vm, all, divide, over, under, invalid)?.swap(vm)?;
    let before = [("divide", was_divide), ("over", was_over), ("under", "ignore"), ("invalid", was_invalid)];
    Value::dict(4, |dict| before.iter().try_for_each(|(fault, word)| dict.insert_text(vm, fault, Value::str(word)?)))
}
