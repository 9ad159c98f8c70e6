//! The replacement text of `sub` and `expand`.

use super::matcher::span_in;
use super::pattern::Compiled;
use super::source::{Source, control_char, quoted};
use crate::runtime::prelude::*;

#[derive(Default)]
pub(super) struct Template {
    literal: TextBuffer,
    /// Each group, after the offset in `literal` where it goes.
    groups: MeteredVec<(usize, usize)>,
}

impl Template {
    pub(super) fn parse(vm: &mut Vm, text: &str, pattern: &Compiled) -> Result<Self> {
        vm.charge(text.len() / 2)?;
        let (mut template, mut source) = (Self::default(), Source::new(vm, text));
        while let Some(c) = source.next() {
            if c != '\\' {
                template.literal.push(c)?;
                continue;
            }
            let (start, offset) = (source.at - 1, template.literal.len());
            match source.escaped()? {
                'g' => template.groups.push((offset, bracketed_group(&mut source, pattern)?))?,
                '0'..='7' if source.is_at_octal() => template.literal.push(source.octal()?)?,
                '1'..='9' => template.groups.push((offset, source.group_number(pattern.program.groups)?))?,
                c => match control_char(c) {
                    Some(control) => template.literal.push(control)?,
                    None if c.is_ascii_alphabetic() => return source.bad_escape(start),
                    None => template.literal.push_str(source.since(start))?,
                },
            }
        }
        Ok(template)
    }

    pub(super) fn expand(&self, vm: &mut Vm, out: &mut TextBuffer, text: &str, registers: &[usize]) -> Result<()> {
        vm.charge(self.groups.len())?;
        let mut written = 0;
        for &(offset, group) in self.groups.iter() {
            out.push_str(&self.literal[written..offset])?;
            out.push_str(span_in(registers, group).map_or("", |span| &text[span]))?;
            written = offset;
        }
        vm.charge(self.literal.len() / 12)?;
        Ok(out.push_str(&self.literal[written..])?)
    }
}

/// The group of `\g<...>`.
fn bracketed_group(source: &mut Source, pattern: &Compiled) -> Result<usize> {
    if !source.eat('<') {
        return source.fail("missing <", source.at);
    }
    let (name, position) = source.name(">", "group name")?;
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        let group = name.parse().ok().filter(|&group| group <= pattern.program.groups);
        return group.map_or_else(
            || source.fail(&format!("invalid group reference {}", name.trim_start_matches('0')), position),
            Ok,
        );
    }
    source.check_group_name(name, position)?;
    match pattern.names.get(name) {
        Some(&group) => Ok(group),
        None => Err(Error::index_error(format!("unknown group name {}", quoted(name)?))),
    }
}
