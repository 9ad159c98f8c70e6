//! The modules that work on text.

mod csv;
mod difflib;
mod io;
mod pprint;
mod re;
mod string;
mod textwrap;
mod unicodedata;
mod widths;

pub(crate) use csv::MODULE as CSV;
pub(super) use difflib::MODULE as DIFFLIB;
pub(crate) use io::MODULE as IO;
pub(super) use pprint::MODULE as PPRINT;
pub(crate) use re::MODULE as RE;
pub(super) use string::MODULE as STRING;
pub(super) use textwrap::MODULE as TEXTWRAP;
pub(crate) use unicodedata::MODULE as UNICODEDATA;

use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;

/// The attributes of an object that CPython has in Python, where scripts may read and change them.
fn attributes<'a>(vm: &mut Vm, values: impl IntoIterator<Item = (&'a str, &'a Value)>) -> Result<Attributes> {
    let attributes = Attributes::default();
    for (name, value) in values {
        vm.charge(2)?;
        attributes.set(vm, name, Some(value))?;
    }
    Ok(attributes)
}

fn attribute(attributes: &Attributes, name: &str) -> Result<Value> {
    attributes.get(name).ok_or_else(|| Error::attribute_error(format!("object has no attribute '{name}'")))
}

/// The hooks of [`Object`] for a type with a field `attributes`.
macro_rules! attribute_hooks {
    () => {
        fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
            Ok(self.attributes.get(name))
        }

        fn set_attr(&self, vm: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
            self.attributes.set(vm, name, value)
        }
    };
}
use attribute_hooks;

/// Refuses an instance of a script's subclass, where CPython would call methods or read attributes that it may replace.
fn refuse_subclass(this: &Value, class: &str) -> Result<()> {
    match this.as_instance() {
        Some(_) => Err(Error::unsupported(format_args!("a subclass of `{class}`"))),
        None => Ok(()),
    }
}

/// The lines of `str.splitlines(True)`.
fn lines_with_ends(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_break = |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
        let mut line = rest.split_inclusive(is_break).next()?;
        if line.ends_with('\r') && rest[line.len()..].starts_with('\n') {
            line = &rest[..=line.len()];
        }
        rest = &rest[line.len()..];
        Some(line)
    })
}
