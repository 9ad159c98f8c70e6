//! Breaks the values that do not fit over several lines.

use std::ops::Range;

use super::super::lines_with_ends;
use super::Printer;
use super::flat::{Flat, entries, has_core_repr, sorted};
use crate::runtime::prelude::*;
use crate::runtime::text::unicode::is_space;
use crate::runtime::text::write_quoted;

/// Types that CPython has a layout for and we do not.
const REFUSED: [&str; 8] =
    ["bytes", "bytearray", "ChainMap", "mappingproxy", "SimpleNamespace", "UserDict", "UserList", "UserString"];

/// Where a value goes.
#[derive(Clone, Copy)]
struct Place {
    column: i64,
    /// How many characters must fit after it.
    reserved: i64,
    level: i64,
}

impl Place {
    fn inset(self, columns: i64, reserved: i64) -> Self {
        Self { column: self.column + columns, reserved: self.reserved + reserved, ..self }
    }

    /// For one of several items: only the last has to leave room for what closes them, the others for a comma.
    fn for_item(self, is_last: bool) -> Self {
        if is_last { self } else { Self { reserved: 1, ..self } }
    }
}

fn width_of(text: &str) -> i64 {
    text.chars().count() as i64
}

pub(super) struct Page<'a> {
    printer: &'a Printer,
    flat: Flat<'a>,
    pub(super) text: TextBuffer,
    /// The stretches of the text that cite something, in order.
    pub(super) citations: MeteredVec<(Range<usize>, Origin)>,
}

impl<'a> Page<'a> {
    pub(super) fn of(vm: &mut Vm, printer: &'a Printer, value: &Value) -> Result<Self> {
        let mut page =
            Self { printer, flat: Flat::new(printer), text: TextBuffer::new(), citations: MeteredVec::new() };
        page.value(vm, value, Place { column: 0, reserved: 0, level: 0 }).map(|()| page)
    }

    fn put(&mut self, text: &str) -> Result<()> {
        Ok(self.text.push_str(text)?)
    }

    fn put_cited(&mut self, text: &str, origin: Origin) -> Result<()> {
        if !origin.is_none() {
            self.citations.push((self.text.len()..self.text.len() + text.len(), origin))?;
        }
        self.put(text)
    }

    fn pad(&mut self, vm: &mut Vm, before: &str, columns: i64) -> Result<()> {
        self.put(before)?;
        self.text.push_repeated(" ", columns.max(0) as usize)?;
        vm.charge(1 + columns.max(0) as usize / 32)
    }

    fn value(&mut self, vm: &mut Vm, value: &Value, place: Place) -> Result<()> {
        let flat = self.flat.text(vm, value, place.level)?;
        vm.charge(2 + flat.len() / 32)?;
        if width_of(&flat) > self.printer.width - place.column - place.reserved {
            self.flat.enter(vm, value)?;
            let is_done = vm.nested(|vm| self.broken(vm, value, &flat, Place { level: place.level + 1, ..place }))?;
            self.flat.open.pop();
            if is_done {
                return Ok(());
            }
        }
        let origin = vm.cited_by(value);
        self.put_cited(&flat, origin)
    }

    /// Writes a value over several lines, unless its type has no such form.
    fn broken(&mut self, vm: &mut Vm, value: &Value, flat: &str, place: Place) -> Result<bool> {
        if !has_core_repr(vm, value)? {
            return self.object(vm, value, flat, place);
        }
        let base = value.base_or_self();
        match base {
            Value::Dict(..) | Value::Record(..) => {
                entries(vm, value, self.printer.sorts_dicts).and_then(|entries| self.entries(vm, &entries, place))?
            }
            Value::List(..) => vm.collect(value).and_then(|items| self.items(vm, "[", &items, "]", place))?,
            Value::Tuple(_, items) => self.items(vm, "(", items, if items.len() == 1 { ",)" } else { ")" }, place)?,
            Value::Set(_, set) if set.len() > 0 => {
                let members = vm.collect(base).and_then(|members| sorted(vm, &members, |member| member))?;
                match value.type_name() {
                    "set" => self.items(vm, "{", &members, "}", place)?,
                    name => self.call(name, place).and_then(|place| self.items(vm, "{", &members, "})", place))?,
                }
            }
            _ => match base.as_str() {
                Some(text) if !text.is_empty() => self.string(vm, text, base.origin(), place)?,
                _ => return Ok(false),
            },
        }
        Ok(true)
    }

    /// Writes `name(`, and returns the place after it.
    fn call(&mut self, name: &str, place: Place) -> Result<Place> {
        write!(self.text, "{name}(")?;
        Ok(place.inset(width_of(name) + 1, 0))
    }

    /// The library's own containers and dataclasses, which are known by name, since their types are private to them.
    fn object(&mut self, vm: &mut Vm, value: &Value, flat: &str, place: Place) -> Result<bool> {
        let name = value.type_name().rsplit('.').next().unwrap_or_default();
        let kind = value
            .native_type()
            .lineage()
            .map(|class| class.name)
            .find(|kind| matches!(*kind, "OrderedDict" | "defaultdict" | "Counter" | "deque"));
        if REFUSED.contains(&name) || kind.is_some() && value.as_instance().is_some() {
            return Err(Error::unsupported(format_args!("`pprint` of a `{name}` that does not fit on its line")));
        }
        let Some(kind) = kind else { return self.dataclass(vm, value, flat, place) };
        if vm.len(value)? == 0 {
            return Ok(false);
        }
        let inside = self.call(name, place)?;
        match kind {
            "OrderedDict" => {
                let pairs = vm.call_method(value, "items", &[]).and_then(|pairs| Value::list(vm.collect(&pairs)?))?;
                self.value(vm, &pairs, inside.inset(0, 1))?;
            }
            "defaultdict" => {
                let factory = vm.get_attr(value, "default_factory")?;
                self.flat.text(vm, &factory, place.level).and_then(|factory| self.put(&factory))?;
                self.pad(vm, ",\n", inside.column)?;
                entries(vm, value, self.printer.sorts_dicts)
                    .and_then(|entries| self.entries(vm, &entries, inside.inset(0, 1)))?;
            }
            "Counter" => {
                let (mut counts, pairs) = (MeteredVec::new(), vm.call_method(value, "most_common", &[])?);
                vm.for_each_pair(&pairs, |_, key, count| Ok(counts.push((key, count))?))?;
                self.entries(vm, &counts, inside.inset(0, 1))?;
            }
            _ => match (vm.collect(value)?, vm.get_attr(value, "maxlen")?) {
                (items, Value::None(_)) => self.items(vm, "[", &items, "]", inside.inset(0, 1))?,
                (items, most) => {
                    self.items(vm, "[", &items, "]", Place { reserved: 1, ..inside })?;
                    self.pad(vm, ",\n", inside.column)?;
                    write!(self.text, "maxlen={}", &*vm.repr(&most)?)?;
                }
            },
        }
        self.put(")").map(|()| true)
    }

    fn dataclass(&mut self, vm: &mut Vm, value: &Value, flat: &str, place: Place) -> Result<bool> {
        let is_instance = value.as_instance().is_some() && !value.native_type().extends(&types::TYPE);
        let Some(declared) = (if is_instance { vm.find_attr(&value.class(), "__dataclass_fields__")? } else { None })
        else {
            return Ok(false);
        };
        // A field is shown if the `repr` has it next. If that does not account for the `repr`, it is the script's own.
        let Some(mut rest) =
            flat.split_once('(').filter(|(name, _)| name.ends_with(value.type_name())).map(|(_, rest)| rest)
        else {
            return Ok(false);
        };
        let mut fields = MeteredVec::new();
        for (name, _) in entries(vm, &declared, false)?.iter() {
            let text = name.as_str().unwrap_or_default();
            let Some(after) = rest.strip_prefix(text).and_then(|rest| rest.strip_prefix('=')) else { continue };
            let field = vm.get_attr(value, text)?;
            let Some(after) = after.strip_prefix(&*vm.repr(&field)?) else { return Ok(false) };
            rest = after.strip_prefix(", ").unwrap_or(after);
            fields.push((name.clone(), field))?;
        }
        if rest != ")" {
            return Ok(false);
        }
        let inside = self.call(value.type_name(), place)?;
        for (index, (name, field)) in fields.iter().enumerate() {
            if index > 0 {
                self.pad(vm, ",\n", inside.column)?;
            }
            let name = name.as_str().unwrap_or_default();
            write!(self.text, "{name}=")?;
            self.value(vm, field, inside.inset(width_of(name) + 1, 0).for_item(index + 1 == fields.len()))?;
        }
        self.put(")").map(|()| true)
    }

    fn entries(&mut self, vm: &mut Vm, entries: &[(Value, Value)], place: Place) -> Result<()> {
        self.pad(vm, "{", self.printer.indent - 1)?;
        let inside = place.inset(self.printer.indent, 1);
        for (index, (key, value)) in entries.iter().enumerate() {
            if index > 0 {
                self.pad(vm, ",\n", inside.column)?;
            }
            let label = self.flat.text(vm, key, place.level)?;
            let origin = if vm.cited_by(value).is_none() { vm.cited_by(key) } else { Origin::NONE };
            self.put_cited(&label, origin)?;
            self.put(": ")?;
            self.value(vm, value, inside.inset(width_of(&label) + 2, 0).for_item(index + 1 == entries.len()))?;
        }
        self.put("}")
    }

    fn items(&mut self, vm: &mut Vm, open: &str, items: &[Value], close: &str, place: Place) -> Result<()> {
        self.pad(vm, open, self.printer.indent - 1)?;
        let inside = place.inset(self.printer.indent, width_of(close));
        // What is left of the current line, while more items may join it.
        let mut left = None;
        for (index, item) in items.iter().enumerate() {
            let place = inside.for_item(index + 1 == items.len());
            let held_back = if index + 1 == items.len() { place.reserved } else { 0 };
            let flat = self.printer.is_compact.then(|| self.flat.text(vm, item, place.level)).transpose()?;
            let after =
                |left: i64| flat.as_ref().map(|flat| left - width_of(flat) - 2).filter(|&left| left >= held_back);
            let on_this_line = left.and_then(after);
            if on_this_line.is_some() {
                self.put(", ")?;
            } else if index > 0 {
                self.pad(vm, ",\n", inside.column)?;
            }
            left = on_this_line.or_else(|| after(self.printer.width - inside.column + 1));
            match flat.filter(|_| left.is_some()) {
                Some(flat) => self.put_cited(&flat, vm.cited_by(item))?,
                None => self.value(vm, item, place)?,
            }
        }
        self.put(close)
    }

    /// A string as adjacent literals, broken after line ends and between words.
    fn string(&mut self, vm: &mut Vm, text: &str, origin: Origin, place: Place) -> Result<()> {
        let is_outermost = place.level == 1;
        let place = if is_outermost { place.inset(1, 1) } else { place };
        let (mut pieces, mut start, mut end) = (MeteredVec::new(), 0, 0);
        let quoted = |vm: &mut Vm, piece: &str| {
            vm.charge(2 + piece.len() / 8)?;
            let mut out = TextBuffer::new();
            write_quoted(&mut out, piece).map(|()| out)
        };
        let room = |end: usize| self.printer.width - place.column - if end == text.len() { place.reserved } else { 0 };
        for line in lines_with_ends(text) {
            let line_end = end + line.len();
            if width_of(&quoted(vm, line)?) <= room(line_end) {
                end = line_end;
            }
            while end < line_end {
                let next = line_end
                    - text[end..line_end].trim_start_matches(|c| !is_space(c)).trim_start_matches(is_space).len();
                if end > start && width_of(&quoted(vm, &text[start..next])?) > room(next) {
                    pieces.push(&text[start..end])?;
                    start = end;
                }
                end = next;
            }
            pieces.push(&text[start..end])?;
            start = end;
        }
        let has_parentheses = is_outermost && pieces.len() > 1;
        self.put(if has_parentheses { "(" } else { "" })?;
        for (index, piece) in pieces.iter().enumerate() {
            if index > 0 {
                self.pad(vm, "\n", place.column)?;
            }
            self.put_cited(&quoted(vm, piece)?, origin)?;
        }
        self.put(if has_parentheses { ")" } else { "" })
    }
}
