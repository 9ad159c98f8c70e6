//! The methods of `str` that look for other text.

use crate::budget::steps_to_seek;
use crate::library::builtins::sequences::clamped;
use crate::runtime::native::FromArg;
use crate::runtime::prelude::*;
use crate::runtime::text::search::occurrences;

pub(super) static METHODS: &[Native] = natives! {
    /// The position of the first `sub`, or -1.
    C "find(self, sub, start=None, end=None, /)" => |vm: &mut Vm, text, sub, start, end| Ok(find(vm, text, sub, [start, end], false)?.unwrap_or(-1));
    /// The position of the last `sub`, or -1.
    C "rfind(self, sub, start=None, end=None, /)" => |vm: &mut Vm, text, sub, start, end| Ok(find(vm, text, sub, [start, end], true)?.unwrap_or(-1));
    /// The position of the first `sub`, which must be there.
    C "index(self, sub, start=None, end=None, /)" => |vm: &mut Vm, text, sub, start, end| find(vm, text, sub, [start, end], false)?.ok_or_else(not_found);
    /// The position of the last `sub`, which must be there.
    C "rindex(self, sub, start=None, end=None, /)" => |vm: &mut Vm, text, sub, start, end| find(vm, text, sub, [start, end], true)?.ok_or_else(not_found);
    /// How many times `sub` occurs without overlapping.
    C "count(self, sub, start=None, end=None, /)" => count;
    /// Whether the text starts with a prefix, or with any in a tuple.
    C "startswith(self, prefix, start=None, end=None, /)" => |vm: &mut Vm, text, prefix, start, end| has_affix(vm, text, prefix, [start, end], false);
    /// Whether the text ends with a suffix, or with any in a tuple.
    C "endswith(self, suffix, start=None, end=None, /)" => |vm: &mut Vm, text, suffix, start, end| has_affix(vm, text, suffix, [start, end], true);
};

/// An optional position, read like the bound of a slice.
struct Bound(Option<i64>);

impl FromArg<'_> for Bound {
    #[inline(always)]
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        Ok(Some(Self(if value.is_none() { None } else { vm.slice_bound(value)? })))
    }
}

/// The text between the bounds and the position where it starts. `None` if the start is past the end.
#[inline(always)]
fn window<'a>(vm: &mut Vm, text: Str<'a>, bounds: [Bound; 2]) -> Hook<(usize, &'a str)> {
    if let [Bound(None), Bound(None)] = bounds { Ok(Some((0, text.as_str()))) } else { bounded(vm, text, bounds) }
}

fn bounded<'a>(vm: &mut Vm, text: Str<'a>, [Bound(start), Bound(end)]: [Bound; 2]) -> Hook<(usize, &'a str)> {
    let len = text.char_count(vm)?;
    let start = start.map_or(0, |start| if start < 0 { clamped(start, len) } else { start as usize });
    let end = end.map_or(len, |end| clamped(end, len));
    (start <= end).then(|| Ok((start, text.substring(vm, start, end)?))).transpose()
}

fn not_found() -> Error {
    Error::value_error("substring not found")
}

fn find(vm: &mut Vm, text: Str, sub: &str, bounds: [Bound; 2], from_end: bool) -> Hook<i64> {
    let Some((start, window)) = window(vm, text, bounds)? else { return Ok(None) };
    vm.charge(steps_to_seek(sub))?;
    let found = if from_end { window.rfind(sub) } else { occurrences(window, sub).next() };
    // Charged afterwards, so that stepping through the matches in a long text stays linear.
    vm.charge(found.filter(|_| !from_end).unwrap_or(window.len()) / 8)?;
    let chars = |offset| if text.is_one_byte_a_char() { offset } else { window[..offset].chars().count() };
    Ok(found.map(|offset| (start + chars(offset)) as i64))
}

fn count(vm: &mut Vm, text: Str, sub: &str, start: Bound, end: Bound) -> Result<usize> {
    let Some((_, window)) = window(vm, text, [start, end])? else { return Ok(0) };
    vm.charge(window.len() / 8 + steps_to_seek(sub))?;
    let count = occurrences(window, sub).count();
    vm.charge(if sub.len() > 1 { count / 2 } else { count / 4 }).map(|()| count)
}

#[inline(always)]
fn has_affix(vm: &mut Vm, text: Str, affixes: &Value, bounds: [Bound; 2], at_end: bool) -> Result<bool> {
    let (name, window) = (if at_end { "endswith" } else { "startswith" }, window(vm, text, bounds)?);
    for affix in affixes.as_tuple().unwrap_or(std::slice::from_ref(affixes)) {
        let Some(affix) = affix.as_str() else {
            return Err(Error::type_error(match affixes.as_tuple() {
                Some(_) => format!("tuple for {name} must only contain str, not {}", affix.type_name()),
                None => format!("{name} first arg must be str or a tuple of str, not {}", affix.type_name()),
            }));
        };
        vm.charge(1 + affix.len() / 64)?;
        if window.is_some_and(|(_, window)| if at_end { window.ends_with(affix) } else { window.starts_with(affix) }) {
            return Ok(true);
        }
    }
    Ok(false)
}
