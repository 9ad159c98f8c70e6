//! How fields are separated and quoted.

use super::error;
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Quotes only the fields that need it.
    Getter "QUOTE_MINIMAL()" => |_: &mut Vm| Ok(Quoting::Minimal as i64);
    /// Quotes every field.
    Getter "QUOTE_ALL()" => |_: &mut Vm| Ok(Quoting::All as i64);
    /// Quotes all but numbers, and reads bare fields as floats.
    Getter "QUOTE_NONNUMERIC()" => |_: &mut Vm| Ok(Quoting::NonNumeric as i64);
    /// Escapes instead of quoting.
    Getter "QUOTE_NONE()" => |_: &mut Vm| Ok(Quoting::Never as i64);
    /// Quotes strings, and reads bare fields as floats or `None`.
    Getter "QUOTE_STRINGS()" => |_: &mut Vm| Ok(Quoting::Strings as i64);
    /// Quotes all but `None`, and reads bare empty fields as `None`.
    Getter "QUOTE_NOTNULL()" => |_: &mut Vm| Ok(Quoting::NotNull as i64);
    /// The default dialect.
    ///
    /// Differs: the three built-in dialects are what `get_dialect` returns, not classes.
    Getter "excel()" => |vm: &mut Vm| named(vm, &Value::str("excel")?);
    /// The default dialect with tabs.
    Getter "excel_tab()" => |vm: &mut Vm| named(vm, &Value::str("excel-tab")?);
    /// Quotes every field, and ends lines with `\n`.
    Getter "unix_dialect()" => |vm: &mut Vm| named(vm, &Value::str("unix")?);
    /// Gives a name to a dialect.
    C "register_dialect(name, dialect=..., /, **fmtparams)" => register;
    /// Forgets a name.
    C "unregister_dialect(name)" => |vm: &mut Vm, name: &Value| with_registry(vm, |vm, names| names.remove(vm, name)).map(drop);
    /// The dialect with this name.
    C "get_dialect(name)" => named;
    /// The names of the dialects.
    C "list_dialects()" => |vm: &mut Vm| registry(vm).and_then(|names| vm.collect(&names));
};

static DIALECT: NativeType = NativeType::new("_csv", "Dialect", &Table::EMPTY);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Minimal,
    All,
    NonNumeric,
    Never,
    Strings,
    NotNull,
}

impl Quoting {
    /// Whether a bare empty field stands for `None`.
    pub(super) fn keeps_none(self) -> bool {
        matches!(self, Self::Strings | Self::NotNull)
    }
}

#[derive(Clone)]
pub(super) struct Dialect {
    pub(super) delimiter: char,
    pub(super) quote: Option<char>,
    pub(super) escape: Option<char>,
    pub(super) doubles_quotes: bool,
    pub(super) skips_spaces: bool,
    pub(super) is_strict: bool,
    pub(super) quoting: Quoting,
    terminator: Value,
}

const OPTIONS: [&str; 8] =
    ["delimiter", "doublequote", "escapechar", "lineterminator", "quotechar", "quoting", "skipinitialspace", "strict"];

impl Dialect {
    fn plain(delimiter: char, terminator: &str, quoting: Quoting) -> Result<Self> {
        let terminator = Value::str(terminator)?;
        Ok(Self {
            delimiter,
            quote: Some('"'),
            escape: None,
            doubles_quotes: true,
            skips_spaces: false,
            is_strict: false,
            quoting,
            terminator,
        })
    }

    pub(super) fn terminator(&self) -> &str {
        self.terminator.as_str().unwrap_or_default()
    }

    /// From the name of a dialect or anything with a dialect's attributes, and from keywords that override it.
    pub(super) fn resolve(vm: &mut Vm, base: Option<&Value>, keywords: Dict) -> Result<Self> {
        vm.charge(32)?;
        keywords.for_each(vm, |_, key, _| match key.as_str().unwrap_or_default() {
            name if name == "dialect" || OPTIONS.contains(&name) => Ok(()),
            name => Err(Error::type_error(format!("this function got an unexpected keyword argument '{name}'"))),
        })?;
        let base = match base.cloned().or(keywords.get_text("dialect")?) {
            Some(name) if name.as_str().is_some() => Some(named(vm, &name)?),
            base => base,
        };
        let (mut dialect, mut has_quoting) = (Self::plain(',', "\r\n", Quoting::Minimal)?, false);
        for name in OPTIONS {
            let value = match (keywords.get_text(name)?, &base) {
                (None, Some(base)) => vm.find_attr(base, name)?,
                (value, _) => value,
            };
            has_quoting |= name == "quoting" && value.is_some();
            value.map_or(Ok(()), |value| dialect.set(vm, name, &value))?;
        }
        if dialect.quote.is_none() && !has_quoting {
            dialect.quoting = Quoting::Never;
        }
        dialect.check().map(|()| dialect)
    }

    fn set(&mut self, vm: &mut Vm, name: &str, value: &Value) -> Result<()> {
        let complain = |complaint: &str| Error::type_error(format!("\"{name}\" must be {complaint}"));
        let one_char = |or_none: &str| {
            let mut chars =
                value.as_str().ok_or_else(|| complain(&format!("string{or_none}, not {}", value.type_name())))?.chars();
            chars.next().filter(|_| chars.next().is_none()).ok_or_else(|| complain("a 1-character string"))
        };
        let optional_char = || (!value.is_none()).then(|| one_char(" or None")).transpose();
        match (name, value) {
            ("delimiter", _) => self.delimiter = one_char("")?,
            ("quotechar", _) => self.quote = optional_char()?,
            ("escapechar", _) => self.escape = optional_char()?,
            ("doublequote", _) => self.doubles_quotes = vm.truth(value)?,
            ("skipinitialspace", _) => self.skips_spaces = vm.truth(value)?,
            ("strict", _) => self.is_strict = vm.truth(value)?,
            ("quoting", Value::Int(_, number)) => {
                use Quoting::*;
                let found = [Minimal, All, NonNumeric, Never, Strings, NotNull]
                    .into_iter()
                    .find(|&quoting| quoting as i64 == *number);
                self.quoting = found.ok_or_else(|| Error::type_error("bad \"quoting\" value"))?;
            }
            ("quoting", _) => return Err(complain("an integer")),
            _ => {
                let terminator = value.as_str().ok_or_else(|| complain("a string"))?;
                vm.charge(terminator.len() / 8)?;
                self.terminator = Value::str(terminator)?;
            }
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        if self.quote.is_none() && self.quoting != Quoting::Never {
            return Err(Error::type_error("quotechar must be set if quoting enabled"));
        }
        let chars = [("delimiter", Some(self.delimiter)), ("escapechar", self.escape), ("quotechar", self.quote)];
        let bad = |what: &str| Err(Error::value_error(format!("bad {what} value")));
        for (name, c) in chars {
            if matches!(c, Some('\r' | '\n')) || c == Some(' ') && self.skips_spaces && name != "delimiter" {
                return bad(name);
            } else if c.is_some_and(|c| self.terminator().contains(c)) {
                return bad(&format!("{name} or lineterminator"));
            }
        }
        let clash = [(0, 1), (0, 2), (1, 2)]
            .map(|(a, b)| (chars[a], chars[b]))
            .into_iter()
            .find(|(a, b)| a.1.is_some() && a.1 == b.1);
        clash.map_or(Ok(()), |(a, b)| bad(&format!("{} or {}", a.0, b.0)))
    }
}

impl Object for Dialect {
    fn class() -> &'static NativeType {
        &DIALECT
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        let optional = |c: Option<char>| c.map_or(Ok(Value::NONE), Value::char);
        Ok(Some(match name {
            "delimiter" => Value::char(self.delimiter)?,
            "quotechar" => optional(self.quote)?,
            "escapechar" => optional(self.escape)?,
            "doublequote" => Value::bool(self.doubles_quotes),
            "skipinitialspace" => Value::bool(self.skips_spaces),
            "strict" => Value::bool(self.is_strict),
            "quoting" => Value::int(self.quoting as i64),
            "lineterminator" => self.terminator.clone(),
            _ => return Ok(None),
        }))
    }

    fn call(&self, _: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        // Scripts write `csv.excel()`, since it is a class in CPython.
        Ok((args.positional.is_empty() && args.keywords.is_empty()).then(|| this.clone()))
    }
}

/// The run's dict of dialects by name.
fn registry(vm: &mut Vm) -> Result<Value> {
    vm.constant(std::ptr::from_ref(&DIALECT).addr(), |vm| {
        let built_in = [
            ("excel", ',', "\r\n", Quoting::Minimal),
            ("excel-tab", '\t', "\r\n", Quoting::Minimal),
            ("unix", ',', "\n", Quoting::All),
        ];
        Value::dict(built_in.len(), |names| {
            built_in.into_iter().try_for_each(|(name, delimiter, terminator, quoting)| {
                names.insert_text(vm, name, Value::object(Dialect::plain(delimiter, terminator, quoting)?)?)
            })
        })
    })
}

fn with_registry<T>(vm: &mut Vm, find: impl FnOnce(&mut Vm, Dict) -> Hook<T>) -> Result<T> {
    registry(vm)?.as_dict().map_or(Ok(None), |names| find(vm, names))?.ok_or_else(|| error("unknown dialect"))
}

fn named(vm: &mut Vm, name: &Value) -> Result<Value> {
    with_registry(vm, |vm, names| names.get(vm, name))
}

fn register(vm: &mut Vm, name: &Value, Omittable(base): Omittable<&Value>, keywords: Dict) -> Result<()> {
    if name.as_str().is_none() {
        return Err(Error::type_error("dialect name must be a string"));
    }
    let dialect = Value::object(Dialect::resolve(vm, base, keywords)?)?;
    with_registry(vm, |vm, names| names.insert(vm, name, dialect).map(Some))
}
