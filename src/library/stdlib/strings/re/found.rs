//! `Match`.

use std::ops::Range;
use std::rc::Rc;

use super::matcher::{UNSET, span_in};
use super::pattern::{Subject, write_cut_short};
use super::template::Template;
use crate::runtime::prelude::*;

pub(super) static MATCH: NativeType = NativeType::new("re", "Match", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// The text of a group, by number or name, or a tuple for several. Group 0 is the whole match.
        ///
        /// >>> re.search(r"(\d+)-(?P<n>\d+)", "INV 24-7").group(1, "n")
        /// ('24', '7')
        C "group(self, /, *groups)" => group;
        /// The text of every group, with `default` for those that took no part.
        C "groups(self, /, default=None)" => groups;
        /// The text of every named group.
        C "groupdict(self, /, default=None)" => group_dict;
        /// Where a group starts, or -1.
        C "start(self, group=0, /)" => |vm: &mut Vm, found, group| Ok(span(vm, found, group)?.0);
        /// Where a group ends, or -1.
        C "end(self, group=0, /)" => |vm: &mut Vm, found, group| Ok(span(vm, found, group)?.1);
        /// Where a group starts and ends.
        C "span(self, group=0, /)" => span;
        /// The template with the groups filled in, as `sub` does.
        C "expand(self, /, template)" => expand;
        /// The text that was searched.
        Getter "string(self)" => |_: &mut Vm, found: &Match| Ok(found.subject.value.clone());
        /// The pattern.
        Getter "re(self)" => |_: &mut Vm, found: &Match| Ok(found.subject.pattern_value.clone());
        /// Where the search began.
        Getter "pos(self)" => |_: &mut Vm, found: &Match| Ok(found.subject.start.chars);
        /// Where the search had to end.
        Getter "endpos(self)" => |vm: &mut Vm, found: &Match| Ok(Place { bytes: 0, chars: 0 }.moved_to(vm, &found.subject, found.subject.end)?.chars);
        /// The number of the group that closed last.
        Getter "lastindex(self)" => |_: &mut Vm, found: &Match| Ok(found.last_group());
        /// The name of the group that closed last.
        Getter "lastgroup(self)" => last_name;
        /// The span of every group.
        Getter "regs(self)" => spans;
    }],
    operators: "getitem class_getitem",
    lacks: "",
};

/// One place in a text, counted both ways.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) bytes: usize,
    pub(super) chars: usize,
}

impl Place {
    /// Counts from here, so that the positions of successive matches cost no more than finding them.
    pub(super) fn moved_to(self, vm: &mut Vm, subject: &Subject, bytes: usize) -> Result<Self> {
        if subject.is_one_byte_a_char {
            return Ok(Self { bytes, chars: bytes });
        }
        let between = subject.text().get(self.bytes.min(bytes)..self.bytes.max(bytes)).unwrap_or_default();
        vm.charge_bytes(between.len())?;
        let count = between.chars().count();
        Ok(Self { bytes, chars: if bytes < self.bytes { self.chars - count } else { self.chars + count } })
    }
}

pub(super) struct Match {
    pub(super) subject: Rc<Subject>,
    pub(super) registers: MeteredVec<usize>,
    /// Any place near the match.
    pub(super) near: Place,
    pub(super) _held: Held,
}

#[inline]
pub(super) fn text_or(vm: &mut Vm, text: &str, span: Option<Range<usize>>, default: &Value) -> Result<Value> {
    vm.charge(1 + span.as_ref().map_or(0, |span| span.len() / 32))?;
    span.map_or_else(|| Ok(default.clone()), |span| Value::str(&text[span]))
}

impl Match {
    fn group_count(&self) -> usize {
        self.subject.pattern.program.groups
    }

    fn last_group(&self) -> Option<usize> {
        Some(self.registers[self.subject.pattern.program.last_group_register()]).filter(|&group| group != UNSET)
    }

    fn index_of(&self, vm: &mut Vm, key: &Value) -> Result<usize> {
        let index = match key.as_str() {
            Some(name) => vm.charge_bytes(name.len()).map(|()| self.subject.pattern.names.get(name).copied())?,
            None if key.as_int().is_some() => key.as_int().and_then(|index| usize::try_from(index.saturated()).ok()),
            None => vm.try_index(key)?.and_then(|index| usize::try_from(index).ok()),
        };
        index.filter(|&index| index <= self.group_count()).ok_or_else(|| Error::index_error("no such group"))
    }

    fn text_of(&self, vm: &mut Vm, group: usize, default: &Value) -> Result<Value> {
        text_or(vm, self.subject.text(), span_in(&self.registers, group), default)
    }

    fn look_up(&self, vm: &mut Vm, key: &Value) -> Result<Value> {
        self.index_of(vm, key).and_then(|group| self.text_of(vm, group, &Value::NONE))
    }

    fn span_of(&self, vm: &mut Vm, group: usize) -> Result<(i64, i64)> {
        let Some(span) = span_in(&self.registers, group) else { return Ok((-1, -1)) };
        let start = self.near.moved_to(vm, &self.subject, span.start)?;
        Ok((start.chars as i64, start.moved_to(vm, &self.subject, span.end)?.chars as i64))
    }
}

impl Object for Match {
    fn class() -> &'static NativeType {
        &MATCH
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_self_contained() -> bool {
        true
    }

    fn type_name(&self) -> Option<&str> {
        Some("re.Match")
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let ((start, end), text) = (self.span_of(vm, 0)?, self.text_of(vm, 0, &Value::NONE)?);
        write!(out, "<re.Match object; span=({start}, {end}), match=")?;
        write_cut_short(vm, out, &text, 50)?;
        Ok(Some(out.push('>')?))
    }

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        Ok(Some(self.look_up(vm, key)?.or_origin(this.origin())))
    }
}

#[inline]
fn tuple_of(items: impl ExactSizeIterator<Item = Result<Value>>) -> Result<Value> {
    Value::filled_tuple(items.len(), |places| {
        places.iter_mut().zip(items).try_for_each(|(place, item)| place.put_result(item))
    })
}

fn group(vm: &mut Vm, found: &Match, Rest(keys): Rest) -> Result<Value> {
    match keys {
        [] => found.text_of(vm, 0, &Value::NONE),
        [key] => found.look_up(vm, key),
        _ => tuple_of(keys.iter().map(|key| found.look_up(vm, key))),
    }
}

/// The text of each group after the whole match.
pub(super) fn group_texts(
    vm: &mut Vm,
    text: &str,
    registers: &[usize],
    groups: usize,
    default: &Value,
) -> Result<Value> {
    tuple_of((1..groups + 1).map(|group| text_or(vm, text, span_in(registers, group), default)))
}

fn groups(vm: &mut Vm, found: &Match, default: &Value) -> Result<Value> {
    group_texts(vm, found.subject.text(), &found.registers, found.group_count(), default)
}

fn group_dict(vm: &mut Vm, found: &Match, default: &Value) -> Result<Value> {
    found.subject.pattern.by_name(vm, |vm, group| found.text_of(vm, group, default))
}

fn span(vm: &mut Vm, found: &Match, key: &Value) -> Result<(i64, i64)> {
    found.index_of(vm, key).and_then(|group| found.span_of(vm, group))
}

fn spans(vm: &mut Vm, found: &Match) -> Result<Value> {
    vm.charge(2 * found.group_count())?;
    tuple_of(
        (0..found.group_count() + 1).map(|group| {
            found.span_of(vm, group).and_then(|(start, end)| Value::pair(Value::int(start), Value::int(end)))
        }),
    )
}

fn last_name(vm: &mut Vm, found: &Match) -> Result<Value> {
    let names = &found.subject.pattern.names;
    let name = names.iter().find(|&(_, &group)| Some(group) == found.last_group()).map(|(name, _)| name);
    vm.charge(names.len() / 8 + name.map_or(0, |name| name.len() / 32))?;
    name.map_or(Ok(Value::NONE), |name| Value::str(name))
}

fn expand(vm: &mut Vm, found: &Match, template: &str) -> Result<TextBuffer> {
    let mut out = TextBuffer::new();
    Template::parse(vm, template, &found.subject.pattern)?
        .expand(vm, &mut out, found.subject.text(), &found.registers)
        .map(|()| out)
}
