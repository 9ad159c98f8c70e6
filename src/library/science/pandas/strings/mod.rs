//! `.str`: the methods of text, for each cell.

mod patterns;
mod pieces;

use super::objects::cited_by_columns;
use super::prelude::*;
use super::time::Holder;
use crate::library::stdlib::strings::UNICODEDATA;
use crate::runtime::value::Slice;

pub(super) static ACCESSOR: &[Native] = natives! {
    /// The methods of text, for each cell.
    Getter "str(self)" => Strings::of, Itself;
};

/// Declares `PLAIN` from the methods of `str` that take no arguments.
macro_rules! plain_methods {
    ($($output:ident: $($name:literal)*;)*) => {
        static PLAIN: &[Native] = natives! {$($(
            /// What the method of `str` gives for each.
            Subset concat!($name, "(self)") => |vm: &mut Vm, strings: &Strings| strings.method(vm, Output::$output, $name, &[]), Itself;
        )*)*};
    };
}

plain_methods! {
    Text: "lower" "upper" "title" "capitalize" "swapcase" "casefold";
    Flag: "isalnum" "isalpha" "isascii" "isdecimal" "isdigit" "islower" "isnumeric" "isspace" "istitle" "isupper";
}

static METHODS: &[Native] = array_natives! {
    /// The length of each text or list.
    "len(self)" => |vm: &mut Vm, strings: &Strings| strings.wrapped(vm, Output::Number, |vm, cell| vm.len(cell)?.into_value(vm));
    /// Without blanks, or these characters, at either end.
    "strip(self, to_strip=None)" => |vm: &mut Vm, strings: &Strings, chars| strings.method(vm, Output::Text, "strip", &[chars]);
    /// The same at the start.
    "lstrip(self, to_strip=None)" => |vm: &mut Vm, strings: &Strings, chars| strings.method(vm, Output::Text, "lstrip", &[chars]);
    /// The same at the end.
    "rstrip(self, to_strip=None)" => |vm: &mut Vm, strings: &Strings, chars| strings.method(vm, Output::Text, "rstrip", &[chars]);
    /// Without this start.
    "removeprefix(self, prefix)" => |vm: &mut Vm, strings: &Strings, (_, prefix): (Str, _)| strings.method(vm, Output::Text, "removeprefix", &[prefix]);
    /// Without this end.
    "removesuffix(self, suffix)" => |vm: &mut Vm, strings: &Strings, (_, suffix): (Str, _)| strings.method(vm, Output::Text, "removesuffix", &[suffix]);
    /// Whether each starts with this text, or with one of a tuple.
    "startswith(self, pat, na=...)" => |vm: &mut Vm, strings, affix, fill| has_affix(vm, strings, "startswith", affix, fill);
    /// Whether each ends with this text, or with one of a tuple.
    "endswith(self, pat, na=...)" => |vm: &mut Vm, strings, affix, fill| has_affix(vm, strings, "endswith", affix, fill);
    /// Where the text first is, or -1.
    "find(self, sub, start=0, end=None)" => |vm: &mut Vm, strings: &Strings, (_, part): (Str, _), start, end| strings.method(vm, Output::Number, "find", &[part, start, end]);
    /// Where the text last is, or -1.
    "rfind(self, sub, start=0, end=None)" => |vm: &mut Vm, strings: &Strings, (_, part): (Str, _), start, end| strings.method(vm, Output::Number, "rfind", &[part, start, end]);
    /// With zeros at the start, up to this width.
    "zfill(self, width)" => |vm: &mut Vm, strings: &Strings, (_, width): (i64, _)| strings.method(vm, Output::Text, "zfill", &[width]);
    /// Padded on the `left`, on the `right` or on `both` sides.
    "pad(self, width, side='left', fillchar=' ')" => pad;
    /// Padded on both sides.
    "center(self, width, fillchar=' ')" => |vm: &mut Vm, strings, width, fill| pad(vm, strings, width, "both", fill);
    /// Padded on the right.
    "ljust(self, width, fillchar=' ')" => |vm: &mut Vm, strings, width, fill| pad(vm, strings, width, "right", fill);
    /// Padded on the left.
    "rjust(self, width, fillchar=' ')" => |vm: &mut Vm, strings, width, fill| pad(vm, strings, width, "left", fill);
    /// With characters replaced by a table.
    "translate(self, table)" => |vm: &mut Vm, strings: &Strings, table| strings.method(vm, Output::Text, "translate", &[table]);
    /// In a normal form of Unicode.
    "normalize(self, form)" => |vm: &mut Vm, strings: &Strings, form: &Value| {
        strings.wrapped(vm, Output::Text, |vm, cell| call_in(vm, &UNICODEDATA, "normalize", &[form.clone(), cell.clone()], &[]))
    };
    /// Each so many times over.
    "repeat(self, repeats)" => |vm: &mut Vm, strings: &Strings, times| strings.wrapped(vm, Output::Text, |vm, cell| {
        let repeated = vm.binary(BinaryOp::Multiply, cell, &Value::int(times))?;
        vm.charge_bytes(repeated.as_str().map_or(0, str::len)).map(|()| repeated)
    });
    /// The item at a position or a key of each, or a missing value.
    "get(self, i)" => |vm: &mut Vm, strings: &Strings, key| strings.item(vm, key);
    /// A slice of each.
    "slice(self, start=None, stop=None, step=None)" => |vm: &mut Vm, strings: &Strings, start: &Value, stop: &Value, step: &Value| {
        strings.item(vm, &Value::object(Slice([start.clone(), stop.clone(), step.clone()]))?)
    };
    /// The items of each list with `sep` between them.
    "join(self, sep)" => |vm: &mut Vm, strings: &Strings, (_, separator): (Str, &Value)| {
        strings.wrapped(vm, Output::Text, |vm, cell| vm.call_method(separator, "join", std::slice::from_ref(cell)))
    };
};

pub(super) static STRING_METHODS: NativeType = NativeType::new(
    "pandas",
    "StringMethods",
    &Table {
        natives: &[METHODS, PLAIN, patterns::METHODS, pieces::METHODS],
        operators: "getitem",
        lacks: "decode encode index rindex slice_replace wrap",
    },
);

struct Strings {
    holder: Holder,
    cells: Cells,
    was_categorical: bool,
}

/// What a method gives for a text, which decides the dtype of its result.
#[derive(Clone, Copy, PartialEq)]
enum Output {
    Text,
    Flag,
    Number,
    Objects,
}

impl Strings {
    fn of(vm: &mut Vm, receiver: &Value) -> Result<Self> {
        vm.charge(48)?;
        let (holder, coded) = Holder::of(vm, receiver)?;
        let cells = coded.decoded(vm)?;
        let contents = cells.inferred(vm)?.kind;
        let are_flags = || {
            cells.values().iter().all(|cell| matches!(cell, Value::Bool(..) | Value::None(_)))
                && cells.values().iter().any(|cell| !cell.is_none())
        };
        let found = match contents {
            _ if Index::of(receiver).is_some_and(|index| index.is_multi()) => "a MultiIndex".into(),
            Kind::Object if are_flags() => "boolean".into(),
            _ if contents.is_text()
                || cells.kind.is_object() && (contents.is_object() || cells.present(vm)?.is_empty()) =>
            {
                return Ok(Self { holder, cells, was_categorical: coded.kind.categories().is_some() });
            }
            _ if contents.is_integer() => "integer".into(),
            _ if contents.is_float() => "floating".into(),
            other => other.to_string(),
        };
        Err(Error::attribute_error(format!("Can only use .str accessor with string values, not {found}"))
            .with_hint(Some("Convert the column with .astype(str) first.".into())))
    }

    /// What `make` gives for each cell. One that is missing stays so, and so does an object that `make` cannot take.
    fn values(&self, vm: &mut Vm, mut make: impl FnMut(&mut Vm, &Value) -> Result<Value>) -> Result<Items> {
        generate(vm, self.cells.len(), |vm, at| match &self.cells.values()[at] {
            cell if is_missing(cell) => self.cells.get(vm, at),
            cell => match vm.charge(5).and_then(|()| make(vm, cell)) {
                Err(error)
                    if cell.as_str().is_none()
                        && (error.is(&exceptions::TYPE_ERROR) || error.is(&exceptions::ATTRIBUTE_ERROR)) =>
                {
                    Ok(Value::float(f64::NAN))
                }
                made => made,
            },
        })
    }

    /// The results of a method in the dtype that pandas gives them. `fill` stands for a flag that is missing.
    fn typed(&self, vm: &mut Vm, output: Output, mut values: Items, fill: Option<&Value>) -> Result<Cells> {
        let kind = &self.cells.kind;
        let default = (*kind == Kind::Str && output == Output::Flag).then_some(Value::bool(false));
        if let Some(fill) = fill.filter(|fill| !is_missing(fill)).or(default.as_ref()) {
            values.iter_mut().filter(|value| is_missing(value)).for_each(|value| *value = fill.clone());
        }
        let objects = Cells::of(values, self.cells.origins().clone());
        match output {
            Output::Text if kind.is_text() && !self.was_categorical => objects.cast(vm, kind),
            Output::Flag if kind.is_masked() => objects.cast(vm, &Kind::MaskedBool),
            Output::Number if kind.is_masked() => objects.cast(vm, &Kind::MASKED_INT),
            Output::Flag if objects.len() == 0 => objects.cast(vm, &Kind::Bool),
            Output::Number if objects.len() == 0 => objects.cast(vm, &Kind::INT),
            _ => objects.inferred(vm).map(|inferred| {
                if inferred.kind.is_numeric() && (kind.is_object() || output != Output::Objects) {
                    inferred
                } else {
                    objects
                }
            }),
        }
    }

    fn wrapped(
        &self,
        vm: &mut Vm,
        output: Output,
        make: impl FnMut(&mut Vm, &Value) -> Result<Value>,
    ) -> Result<Value> {
        let values = self.values(vm, make)?;
        self.finished(vm, output, values, None)
    }

    fn finished(&self, vm: &mut Vm, output: Output, values: Items, fill: Option<&Value>) -> Result<Value> {
        let cells = self.typed(vm, output, values, fill)?;
        self.holder.wrap(vm, cells)
    }

    /// What a method of `str` gives for each.
    fn called(&self, vm: &mut Vm, name: &str, arguments: &[&Value]) -> Result<Items> {
        let method =
            vm.find_member(&types::STR, name).ok_or_else(|| Error::unsupported(format_args!("`str.{name}`")))?;
        let mut all = try_map(vm, [&Value::NONE].iter().chain(arguments), |_, &argument| Ok(argument.clone()))?;
        self.values(vm, |vm, cell| {
            all[0] = cell.clone();
            vm.call_native(method, Args::of(&all))
        })
    }

    fn method(&self, vm: &mut Vm, output: Output, name: &str, arguments: &[&Value]) -> Result<Value> {
        let values = self.called(vm, name, arguments)?;
        self.finished(vm, output, values, None)
    }

    fn item(&self, vm: &mut Vm, key: &Value) -> Result<Value> {
        self.wrapped(vm, Output::Text, |vm, cell| match (cell.as_dict(), key.downcast::<Slice>()) {
            (Some(dict), None) => Ok(dict.get(vm, key)?.unwrap_or(Value::NONE)),
            _ => match vm.get_item(cell, key) {
                Err(error) if error.is(&exceptions::INDEX_ERROR) => Ok(Value::float(f64::NAN)),
                found => found,
            },
        })
    }
}

fn has_affix(vm: &mut Vm, strings: &Strings, method: &str, affix: &Value, fill: Omittable<&Value>) -> Result<Value> {
    if affix.as_str().is_none() && affix.as_tuple().is_none() {
        return Err(Error::type_error(format!("expected a string or tuple, not {}", affix.type_name())));
    }
    let flags = strings.called(vm, method, &[affix])?;
    strings.finished(vm, Output::Flag, flags, fill.0)
}

fn pad(vm: &mut Vm, strings: &Strings, width: i64, side: &str, fill: &Value) -> Result<Value> {
    let method = choice("side", side, &[("left", "rjust"), ("right", "ljust"), ("both", "center")])?;
    strings.method(vm, Output::Text, method, &[&Value::int(width), fill])
}

impl Object for Strings {
    fn class() -> &'static NativeType {
        &STRING_METHODS
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn cited(&self, unions: &mut crate::origin::Unions) -> Option<(Origin, usize)> {
        Some(cited_by_columns(unions, [&self.cells].into_iter()))
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        self.item(vm, key).map(Some)
    }

    fn iter(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        Err(Error::type_error("'StringMethods' object is not iterable"))
    }
}
