//! Reads expressions: fields, lookups, arithmetic and displays.

use super::conditions::are_of_different_records;
use super::meaning::{Callable, Container, Kind, MAX_MEMBERS, Meaning, Member, Shape};
use super::{Reader, Relation};
use crate::report::places::{Place, Step};
use crate::report::wording::{field, number};
use crate::runtime::Tally;
use crate::syntax::Span;
use crate::syntax::tree::{BinaryOp, Expr, ExprKind, Static, TextPart, UnaryOp};

impl<'a> Reader<'a> {
    pub(super) fn read(&mut self, expr: &'a Expr) -> Meaning<'a> {
        let meaning = self.within_bounds(expr.span, |this| this.expression(expr));
        self.note_field(&meaning, expr.span);
        meaning
    }

    pub(super) fn note_field(&mut self, value: &Meaning<'a>, span: Span) {
        if let Some(data) = value.data().filter(|_| value.assumptions().is_empty()) {
            self.reading.fields.push((span, data.place.clone()));
        }
    }

    fn expression(&mut self, expr: &'a Expr) -> Meaning<'a> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Load(variable) if variable.name.is_empty() && variable.slot.is_static() => {
                self.constant(variable.slot.index, span)
            }
            ExprKind::Load(variable) | ExprKind::LoadCell(variable) => self.load(variable, span),
            ExprKind::Field(node) => {
                let (container, key) = (self.read(&node.container), self.constant(node.key.index, span));
                self.look_up(&container, &key, [0, 0], span)
            }
            ExprKind::Item(operands) => match (self.read(&operands[0]), &operands[1].kind) {
                (container, ExprKind::Slice(bounds)) => self.slice(&container, bounds, span),
                (container, _) => {
                    let key = self.read(&operands[1]);
                    match container.table() {
                        Some(table) => self.select(table, &key, self.traced.rows.of(&**operands), span),
                        None => self.look_up(&container, &key, [0, 0], span),
                    }
                }
            },
            ExprKind::Binary(op, operands) => {
                let (left, right) = (self.read(&operands[0]), self.read(&operands[1]));
                let result = self.arithmetic(*op, &left, &right, span);
                // One name cannot stand for two values, such as a price and the one before it.
                let is_ambiguous =
                    left.name == right.name && self.source_of(operands[0].span) != self.source_of(operands[1].span);
                if is_ambiguous { result.named(None) } else { result }
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.read(operand);
                if let Some(table) = self.series_among([&operand]) {
                    let negated = self.cell(&operand).opposite();
                    return self.series_of(table, if *op == UnaryOp::Invert { negated } else { Meaning::default() });
                }
                Meaning::derived(
                    operand.operand().filter(|_| *op == UnaryOp::Negate).map(|name| format!("-{name}")),
                    &[&operand],
                )
            }
            ExprKind::Not(_) | ExprKind::Compare(..) | ExprKind::CompareChain(..) => self.condition(expr, [0, 0]),
            ExprKind::And(operands) | ExprKind::Or(operands) => self.logical(expr, operands),
            ExprKind::Conditional(parts) => self.conditional(parts),
            ExprKind::Walrus(parts) => {
                let value = self.read(&parts.1);
                self.assign(&parts.0, value.clone(), parts.1.span);
                value
            }
            ExprKind::Attribute(_, owner, name) => {
                let owner = self.read(owner);
                self.attribute(&owner, name)
            }
            ExprKind::Call(call) | ExprKind::UncitedLen(call) => {
                let callee = self.read(&call.callee);
                self.call(&callee, &call.arguments, span)
            }
            ExprKind::MethodCall(call) => self.method_call(call, span),
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set { items, .. } => self.display(expr, items),
            ExprKind::Dict(entries) => self.dict_display(entries),
            ExprKind::Starred(inner) => {
                self.read(inner);
                Meaning::default()
            }
            ExprKind::FormattedText(parts) => {
                for part in parts {
                    if let TextPart::Field { value, .. } = part {
                        let shown = self.read(value);
                        self.say_shown(&shown, value.span);
                    }
                }
                Meaning::of(Shape::Text)
            }
            ExprKind::Comprehension(node) => self.comprehension(node),
            ExprKind::Generator(first, code) => self.generator(first, code),
            ExprKind::Function(node) if node.decorators.is_empty() => {
                Meaning::of(Shape::Function(Callable(node), self.frame))
            }
            _ => Meaning::default(),
        }
    }

    pub(super) fn constant(&mut self, slot: u32, span: Span) -> Meaning<'a> {
        match &self.program.statics[slot as usize] {
            Static::Tuple(slots) => {
                let items =
                    slots.iter().map(|&slot| self.within_bounds(span, |this| this.constant(slot, span))).collect();
                self.fixed(items, Kind::List)
            }
            constant => Meaning::constant(constant),
        }
    }

    /// A display's items are all that it holds, until something is added.
    fn fixed(&mut self, items: Vec<Meaning<'a>>, kind: Kind) -> Meaning<'a> {
        let (size, display) = (items.len() as u64, self.tuple(items));
        if let Some(container) = self.containers.last_mut() {
            (container.kind, container.is_fixed) = (kind, true);
            container.size = (kind == Kind::List || size == 0).then_some(size);
        }
        display
    }

    fn display(&mut self, expr: &Expr, items: &'a [Expr]) -> Meaning<'a> {
        let meanings = items.iter().map(|item| self.read(item)).collect();
        if items.iter().any(|item| matches!(item.kind, ExprKind::Starred(_))) {
            return Meaning::default();
        }
        let display =
            self.fixed(meanings, if matches!(expr.kind, ExprKind::Set { .. }) { Kind::Set } else { Kind::List });
        if let Some(container) = self.containers.last_mut().filter(|_| !matches!(expr.kind, ExprKind::Tuple(_))) {
            container.members.clear();
        }
        display
    }

    fn dict_display(&mut self, entries: &'a [(Option<Expr>, Expr)]) -> Meaning<'a> {
        let entries: Vec<_> = entries
            .iter()
            .map(|(key, value)| (key.as_ref().map(|key| self.read(key)).unwrap_or_default(), self.read(value)))
            .collect();
        let dict =
            self.create(Container { kind: Kind::Dict, size: entries.is_empty().then_some(0), ..Container::default() });
        let index = self.containers.len() - 1;
        let keys = entries.iter().map(|(key, _)| key.clone()).reduce(Meaning::or).map(|key| key.named(None));
        (self.containers[index].key, self.containers[index].is_fixed) = (keys, entries.len() <= MAX_MEMBERS);
        for (key, value) in entries {
            key.text().into_iter().for_each(|key| self.set_member(index, key, value.clone()));
            if !value.is_zero() {
                let container = &mut self.containers[index];
                container.item = Some(container.item.take().into_iter().fold(value.named(None), Meaning::or));
            }
        }
        dict
    }

    pub(super) fn attribute(&mut self, owner: &Meaning<'a>, name: &'a str) -> Meaning<'a> {
        match &owner.shape {
            Shape::Library(module) if module.len() < 64 => {
                Meaning::of(Shape::Library(format!("{module}.{name}"))).named(name.to_owned())
            }
            Shape::Container(index) if name == "get" => Meaning::of(Shape::Lookup(*index)),
            Shape::Table(table) => self.table_attribute(*table, name),
            _ => Meaning::derived(owner.operand().map(|owner| format!("{owner}.{name}")), &[owner]),
        }
    }

    /// What unpacking finds at a position.
    pub(super) fn item_at(&self, sequence: &Meaning<'a>, position: usize) -> Meaning<'a> {
        let container = sequence.container().map(|index| &self.containers[index]);
        let member = container
            .and_then(|container| container.members.iter().find(|(member, _)| *member == Member::Position(position)));
        Meaning { group: sequence.group.clone(), ..member.map(|(_, meaning)| meaning.clone()).unwrap_or_default() }
    }

    /// `container[key]`, or `container.get(key)` with its tally.
    pub(super) fn look_up(
        &mut self,
        container: &Meaning<'a>,
        key: &Meaning<'a>,
        tally: Tally,
        span: Span,
    ) -> Meaning<'a> {
        self.reading.keys_used.extend(key.text());
        let indexed = || Some(format!("{}[{}]", container.operand()?, key.name.as_ref()?));
        match (&container.shape, key.text()) {
            (Shape::Table(table), _) => self.select(*table, key, None, span),
            (Shape::Container(index), _) => {
                let keys = self.containers[*index].key.clone().unwrap_or_default();
                if key.constants().is_empty() {
                    self.say_join(&keys, key, tally, span);
                    self.doubt_match(key, Relation::Equal, &keys, tally, span);
                } else if keys.data().is_some() {
                    self.doubt_match(&keys, Relation::Equal, key, tally, span);
                }
                self.entry(container, *index, key, span)
            }
            (Shape::Data(data), Some(key)) if data.cleanups.is_empty() => {
                let place = data.place.then(Step::Key(key));
                let name = match place.input.filter(|_| !place.is_in_record()) {
                    _ if let Some(picked) =
                        container.name.as_ref().filter(|name| name.ends_with(']') && self.passes.is_empty()) =>
                    {
                        Some(format!("{} of {picked}", field(key)))
                    }
                    Some(input) => {
                        place.field_name().map(|name| format!("{name} of {}", self.search.inputs.0[input].name))
                    }
                    None => place.field_name(),
                };
                Meaning::at(place).named(name)
            }
            (Shape::Data(data), None)
                if self.search.example(&data.place).is_some_and(|example| example.text().is_none()) =>
            {
                let name = data.place.field_name().filter(|_| !data.place.is_in_record());
                let name = name.zip(key.name.as_ref()).map(|(name, key)| format!("{name}[{key}]")).or_else(indexed);
                Meaning { shape: Meaning::at(data.place.then(Step::Each)).shape, ..Meaning::derived(name, &[key]) }
            }
            (_, Some(key)) => Meaning {
                group: container.group.clone(),
                ..Meaning::at(Place::ANYWHERE.then(Step::Key(key))).named(field(key))
            },
            _ => Meaning {
                group: container
                    .group
                    .as_ref()
                    .and_then(|_| self.group_of(container, key, span))
                    .or(container.group.clone()),
                ..Meaning::derived(indexed(), &[container, key])
            },
        }
    }

    /// The entry that is about to be added to.
    pub(super) fn entry_to_change(&mut self, container: &Meaning<'a>, key: &Meaning<'a>, span: Span) -> Meaning<'a> {
        match container.container() {
            Some(index) => self.entry(container, index, key, span),
            None if container.data().is_some_and(|data| data.place.input.is_some()) => {
                self.look_up(container, key, [0, 0], span)
            }
            None => Meaning { group: self.group_of(container, key, span), ..Meaning::derived(None, &[container, key]) },
        }
    }

    /// What an entry is one of: the keys that lead to it and are not constants.
    fn group_of(&self, container: &Meaning<'a>, key: &Meaning<'a>, span: Span) -> Option<String> {
        let own = key
            .only_constant()
            .is_none()
            .then(|| self.key_name(key).unwrap_or_else(|| format!("the key on line {}", self.line(span))));
        let groups: Vec<_> = container.group.iter().cloned().chain(own).collect();
        Some(groups.join(" and ")).filter(|group| (1..400).contains(&group.len()))
    }

    /// The name of a key, which for a tuple is that of its parts.
    pub(super) fn key_name(&self, key: &Meaning<'a>) -> Option<String> {
        let parts = key.container().map(|index| &self.containers[index].members).filter(|parts| !parts.is_empty());
        let names = parts.and_then(|parts| parts.iter().map(|(_, part)| part.operand()).collect::<Option<Vec<_>>>());
        names.map(|names| names.join(" and ")).filter(|name| name.len() < 200).or_else(|| key.operand())
    }

    fn entry(&mut self, container: &Meaning<'a>, index: usize, key: &Meaning<'a>, span: Span) -> Meaning<'a> {
        let own = &self.containers[index];
        let wanted = key
            .text()
            .map(Member::Key)
            .or(key.integer().and_then(|position| position.try_into().ok()).map(Member::Position));
        let member = own.members.iter().find(|(member, _)| Some(*member) == wanted).map(|(_, member)| member.clone());
        let indexed = container.operand().zip(key.name.as_ref()).map(|(container, key)| format!("{container}[{key}]"));
        let mut found = match (member, key.text()) {
            (Some(member), Some(key)) => member.called(&field(key)),
            (Some(member), _) => member,
            (None, Some(key)) if own.key.as_ref().is_none_or(|keys| keys.data().is_none()) => {
                Meaning::default().named(field(key))
            }
            _ => match own.item.clone() {
                // Each of a dict's values goes by the same name, but one that is picked out needs its key too.
                Some(item)
                    if key.constants().is_empty()
                        && own.kind == Kind::Dict
                        && item.name.is_some()
                        && !item.is_compound =>
                {
                    item
                }
                Some(item) if item.constants().is_empty() && item.shape != Shape::Formula => item.named(indexed),
                _ => Meaning::default().named(indexed),
            },
        };
        if own.is_sorted
            && self.passes.is_empty()
            && let Some(position @ (0 | -1)) = key.integer()
        {
            self.say(span, format!("took the {}", if position == 0 { "first" } else { "last" }), &[]);
        }
        found.group = self.group_of(container, key, span);
        key.notes
            .iter()
            .chain(container.notes.iter().filter(|_| container.group.is_some()))
            .for_each(|note| found.note(note.clone()));
        found
    }

    fn say_join(&mut self, keys: &Meaning<'a>, key: &Meaning<'a>, [missed, found]: Tally, span: Span) {
        let noun = |value: &Meaning| {
            let place = &value.data()?.place;
            Place { steps: place.split().0.split_last()?.1.to_vec(), input: place.input }.noun(self.search.inputs)
        };
        if let (true, Some(own), Some(theirs)) =
            (are_of_different_records(keys, key) && !self.passes.is_empty(), noun(key), noun(keys))
        {
            let count = match self.stated(found) {
                Some(found) if missed + found > 0 => {
                    format!(", which found {} of {}", number(found), number(missed + found))
                }
                _ => String::new(),
            };
            let (key_name, keys_name) = (self.name_of(key, span), self.name_of(keys, span));
            self.say(span, format!("joined {own} to {theirs} by matching {key_name} to {keys_name}{count}"), &[]);
        }
    }

    fn slice(&mut self, sliced: &Meaning<'a>, bounds: &'a [Option<Expr>; 3], span: Span) -> Meaning<'a> {
        let [start, stop, step] = bounds.each_ref().map(|bound| bound.as_ref().map(|bound| self.read(bound)));
        let integer = |bound: &Option<Meaning>| bound.as_ref().map(Meaning::integer);
        if let (None, None, Some(Some(-1)), Some(_)) = (&start, &stop, integer(&step), sliced.container()) {
            let copy = self.copied(sliced, span);
            self.reversed(&copy, span);
            return copy;
        }
        let part = match (integer(&start), integer(&stop), step) {
            (None | Some(Some(0)), Some(Some(count @ 0..)), None) => Some(("first", count.unsigned_abs())),
            (Some(Some(count @ ..0)), None, None) => Some(("last", count.unsigned_abs())),
            _ => None,
        };
        if let Some(table) = sliced.table() {
            return self.unknown_step(table, span);
        }
        let example = sliced.data().and_then(|data| self.search.example(&data.place));
        if sliced.container().is_none() && !example.is_some_and(|example| example.is_array()) {
            let unit = if example.is_some_and(|example| example.text().is_some()) { " characters" } else { "" };
            let name =
                part.zip(sliced.operand()).map(|((end, count), name)| format!("the {end} {count}{unit} of {name}"));
            return Meaning::derived(name, &[sliced]);
        }
        let items = self.items_of(sliced, span);
        match part {
            Some((end, count)) => self.say(
                span,
                format!(
                    "took the {end} {} of {}{}",
                    number(items.size.unwrap_or(count).min(count)),
                    items.counted(),
                    self.for_each(self.passes.len())
                ),
                &[],
            ),
            None => self.point_to(span),
        }
        let size = items.size.zip(part).map(|(size, (_, count))| size.min(count));
        self.create(Container { item: Some(items.item), noun: Some(items.noun), size, ..Container::default() })
    }

    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: &Meaning<'a>,
        right: &Meaning<'a>,
        span: Span,
    ) -> Meaning<'a> {
        if let Some(table) = left.table().or(right.table()) {
            return self.table_arithmetic(table, op, [left, right], span);
        }
        if left.container().is_some() || right.container().is_some() {
            if left.container().zip(right.container()).is_some() {
                self.point_to(span);
            }
            return Meaning::default();
        }
        if left.is_text() || right.is_text() {
            return Meaning::of(Shape::Text);
        }
        let symbol = match op {
            BinaryOp::Multiply => "×",
            _ => op.symbol(),
        };
        let name = left.operand().zip(right.operand()).map(|(left, right)| format!("{left} {symbol} {right}"));
        Meaning {
            group: left.group.clone(),
            shape: Shape::Formula,
            ..Meaning::derived(name, &[left, right]).compound()
        }
    }
}
