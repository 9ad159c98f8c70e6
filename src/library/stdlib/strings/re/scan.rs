//! The operations that apply a pattern to a text, once or all along it.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::found::{Match, Place, group_texts, text_or};
use super::matcher::{Matcher, Mode, span_in};
use super::pattern::Subject;
use super::template::Template;
use crate::library::iterator::iterator_object;
use crate::runtime::prelude::*;

const MOST_RESERVED: usize = 1 << 14;

static SCANNER: NativeType = NativeType::new("builtins", "callable_iterator", &Table::ITERATOR);

fn match_value(vm: &mut Vm, subject: Rc<Subject>, registers: MeteredVec<usize>, near: Place) -> Result<Value> {
    vm.charge(4)?;
    // A match may be all that keeps its subject alive.
    let (origin, held) = (subject.origin, Held::new(memory::shared::<Subject>())?);
    Ok(Value::object(Match { subject, registers, near, _held: held })?.with_origin(origin))
}

pub(super) fn find_one(vm: &mut Vm, subject: Subject, mode: Mode) -> Result<Value> {
    let mut matcher = Matcher::new(&subject.pattern.program, subject.text())?;
    if matcher.find(vm, subject.start.bytes, mode, false)?.is_none() {
        return Ok(Value::NONE);
    }
    let (registers, near) = (matcher.registers, subject.start);
    match_value(vm, Rc::new(subject), registers, near)
}

/// Visits up to `most` matches, or all of them if that is zero, and counts them.
fn each_match(
    vm: &mut Vm,
    subject: &Subject,
    most: i64,
    mut visit: impl FnMut(&mut Vm, Range<usize>, &[usize]) -> Result<()>,
) -> Result<i64> {
    let mut matcher = Matcher::new(&subject.pattern.program, subject.text())?;
    let (mut from, mut was_empty, mut count) = (subject.start.bytes, false, 0);
    while (most == 0 || count < most)
        && let Some(span) = matcher.find(vm, from, Mode::Search, was_empty)?
    {
        (from, was_empty, count) = (span.end, span.is_empty(), count + 1);
        visit(vm, span, &matcher.registers)?;
    }
    Ok(count)
}

pub(super) fn find_all(vm: &mut Vm, subject: &Subject) -> Result<Items> {
    let (mut found, text) = (Items::new(), subject.text());
    let empty = vm.constant(std::ptr::from_ref(&SCANNER).addr(), |_| Value::str(""))?;
    each_match(vm, subject, 0, |vm, _, registers| {
        Ok(found.push(match subject.pattern.program.groups {
            only @ (0 | 1) => text_or(vm, text, span_in(registers, only), &empty)?,
            groups => group_texts(vm, text, registers, groups, &empty)?,
        })?)
    })?;
    Ok(found)
}

pub(super) fn split(vm: &mut Vm, subject: &Subject, most: i64) -> Result<Items> {
    let (mut parts, text, mut from) = (Items::new(), subject.text(), 0);
    each_match(vm, subject, most, |vm, span, registers| {
        parts.push(text_or(vm, text, Some(from..span.start), &Value::NONE)?)?;
        from = span.end;
        (1..=subject.pattern.program.groups)
            .try_for_each(|group| Ok(parts.push(text_or(vm, text, span_in(registers, group), &Value::NONE)?)?))
    })?;
    parts.push(text_or(vm, text, Some(from..text.len()), &Value::NONE)?)?;
    Ok(parts)
}

pub(super) fn substitute(
    vm: &mut Vm,
    pattern: &Value,
    replacement: &Value,
    text: &Value,
    most: i64,
) -> Result<(Value, i64)> {
    let subject = Rc::new(Subject::whole(vm, pattern, text)?);
    let template = match replacement.as_str() {
        Some(template) => Some(Template::parse(vm, template, &subject.pattern)?),
        None if Vm::is_callable(replacement) => None,
        None => {
            return Err(Error::type_error(format!(
                "decoding to str: need a bytes-like object, {} found",
                replacement.type_name()
            )));
        }
    };
    let (mut out, text, mut from) = (TextBuffer::new(), subject.text(), 0);
    // Python joins a list of pieces, and names a wrong one by its index there.
    let (mut near, mut origin, mut pieces) = (subject.start, Origin::NONE, 0);
    let count = each_match(vm, &subject, most, |vm, span, registers| {
        // The result is mostly about as long as the text.
        out.reserve(if from == 0 && out.is_empty() { text.len().min(MOST_RESERVED) } else { 0 })?;
        out.push_str(&text[from..span.start])?;
        pieces += usize::from(span.start > from);
        from = span.end;
        if let Some(template) = &template {
            return template.expand(vm, &mut out, text, registers);
        }
        near = near.moved_to(vm, &subject, span.start)?;
        let found = match_value(vm, subject.clone(), MeteredVec::from_slice(registers)?, near)?;
        let piece = vm.call_with(replacement, &found)?;
        origin = vm.join(origin, piece.origin());
        match piece.as_str() {
            Some(piece) => {
                pieces += 1;
                vm.charge_bytes(piece.len())?;
                Ok(out.push_str(piece)?)
            }
            None if piece.is_none() => Ok(()),
            None => Err(Error::type_error(format!(
                "sequence item {pieces}: expected str instance, {} found",
                piece.type_name()
            ))),
        }
    })?;
    if count == 0 {
        return Ok((subject.value.clone(), 0));
    }
    out.push_str(&text[from..])?;
    vm.charge_bytes(out.len())?;
    let origin = vm.join(origin, subject.origin);
    Ok((Value::from_buffer(out)?.with_origin(origin), count))
}

/// What `finditer` returns.
pub(super) struct Scanner {
    subject: Rc<Subject>,
    /// Where to go on from, and whether the last match was empty.
    next: Cell<Option<(Place, bool)>>,
}

iterator_object!(Scanner => SCANNER);

impl Scanner {
    pub(super) fn new(subject: Subject) -> Self {
        Self { next: Cell::new(Some((subject.start, false))), subject: Rc::new(subject) }
    }

    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        let Some((from, was_empty)) = self.next.take() else { return Ok(None) };
        let mut matcher = Matcher::new(&self.subject.pattern.program, self.subject.text())?;
        let Some(span) = matcher.find(vm, from.bytes, Mode::Search, was_empty)? else { return Ok(None) };
        let end = from.moved_to(vm, &self.subject, span.end)?;
        self.next.set(Some((end, span.is_empty())));
        match_value(vm, self.subject.clone(), matcher.registers, end).map(Some)
    }
}
