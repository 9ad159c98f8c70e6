//! Reads conditions and the choices that they make, and notes the comparisons that may be mistaken.

use super::meaning::{Data, Kind, Meaning, Note, Shape};
use super::{Doubt, Reader, Relation};
use crate::report::places::Place;
use crate::report::wording::{number, series};
use crate::response::Node;
use crate::runtime::Tally;
use crate::syntax::Span;
use crate::syntax::tree::{Branch, CompareOp, Comparison, Expr, ExprKind, Static};

const MAX_CHOICES_NAMED: usize = 8;

impl<'a> Meaning<'a> {
    /// A condition of the form `<subject> <holds or fails> <object>`.
    pub(super) fn claim(subject: &Self, [holds, fails]: [&str; 2], object: Option<&Self>) -> Self {
        let object_name = object.map_or(Some(String::new()), |object| Some(format!(" {}", object.operand()?)));
        // One name cannot stand for two values.
        let subject_name = subject.operand().filter(|_| object.is_none_or(|object| object.name != subject.name));
        let words = |verb| Some(format!("{} {verb}{}", subject_name.as_ref()?, object_name.as_ref()?));
        let claim = Self::derived(words(holds), &[subject, object.unwrap_or(subject)]);
        Self {
            shape: Shape::Truth { opposite: claim.name.as_ref().and(words(fails)), is_join: false, tally: [0, 0] },
            ..claim
        }
    }

    pub(super) fn opposite(&self) -> Self {
        let Shape::Truth { opposite, tally: [failed, held], .. } = &self.shape else { return Self::default() };
        Self {
            name: opposite.clone(),
            shape: Shape::Truth { opposite: self.name.clone(), is_join: false, tally: [*held, *failed] },
            ..self.clone()
        }
    }

    pub(super) fn tally(&self) -> Tally {
        if let Shape::Truth { tally, .. } = self.shape { tally } else { [0, 0] }
    }

    fn tallied(mut self, known: Tally) -> Self {
        if let Shape::Truth { tally, .. } = &mut self.shape {
            *tally = known;
        }
        self
    }

    /// Conditions joined by `and`, or else by `or`.
    pub(super) fn joined(parts: &[Self], is_and: bool) -> Self {
        let join = |parts: &[Self], word| Some(parts.iter().map(Self::clause).collect::<Option<Vec<_>>>()?.join(word));
        let opposites: Vec<_> = parts.iter().map(Self::opposite).collect();
        let [word, other] = if is_and { [" and ", " or "] } else { [" or ", " and "] };
        let whole = Self::derived(join(parts, word), &parts.iter().collect::<Vec<_>>()).compound();
        let is_join = is_and && parts.iter().any(|part| matches!(part.shape, Shape::Truth { is_join: true, .. }));
        // It goes one way when any part does, and the other way when the last part does.
        let mut tally = parts.last().map_or([0, 0], Self::tally);
        tally[usize::from(!is_and)] = parts.iter().map(|part| part.tally()[usize::from(!is_and)]).sum();
        Self {
            shape: Shape::Truth { opposite: whole.name.as_ref().and(join(&opposites, other)), is_join, tally },
            ..whole
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn test(&mut self, test: &'a Branch) -> Meaning<'a> {
        self.condition(&test.expr, self.tally(test.site))
    }

    /// Reads an expression for its truth, which came out as in `tally`.
    pub(super) fn condition(&mut self, expr: &'a Expr, tally: Tally) -> Meaning<'a> {
        self.within_bounds(expr.span, |this| match &expr.kind {
            ExprKind::Not(operand) => this.condition(operand, [tally[1], tally[0]]).opposite(),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let parts: Vec<_> = operands.iter().map(|operand| this.test(operand)).collect();
                Meaning::joined(&parts, matches!(expr.kind, ExprKind::And(_)))
            }
            ExprKind::Compare(op, operands, site) => {
                let tally = Some(this.tally(*site)).filter(|own| *own != [0, 0]).unwrap_or(tally);
                let (left, right) = (this.read(&operands[0]), this.read(&operands[1]));
                this.comparison(&left, *op, &right, tally, expr.span).tallied(tally)
            }
            ExprKind::CompareChain(first, links) => {
                let (mut left, mut parts) = (this.read(first), Vec::new());
                for (op, operand) in links {
                    let right = this.read(&operand.expr);
                    parts.push(this.comparison(&left, *op, &right, [0, 0], expr.span));
                    left = right;
                }
                Meaning::joined(&parts, true)
            }
            _ => {
                let value = this.read(expr);
                if let Some(data) = value.data().filter(|data| tally[1] > 0 && this.is_as_in_the_response(&data.place))
                {
                    this.doubt(expr.span, Doubt::Tested(data.place.clone()));
                }
                this.truth_of(value)
            }
        })
    }

    pub(super) fn truth_of(&self, value: Meaning<'a>) -> Meaning<'a> {
        let example = value.data().and_then(|data| self.search.example(&data.place));
        let verbs = match example {
            _ if matches!(value.shape, Shape::Truth { .. }) => return value,
            Some(example) if matches!(example.node, Node::Bool(_)) => ["is true", "is not true"],
            Some(example) if example.number().is_some() => ["is neither missing nor zero", "is missing or zero"],
            Some(_) => ["is filled in", "is blank"],
            None if value.container().is_some() => ["is not empty", "is empty"],
            None => ["is set", "is false, empty or zero"],
        };
        Meaning::claim(&value, verbs, None)
    }

    pub(super) fn comparison(
        &mut self,
        left: &Meaning<'a>,
        op: CompareOp,
        right: &Meaning<'a>,
        tally: Tally,
        span: Span,
    ) -> Meaning<'a> {
        if let (CompareOp::Rich(_), Some(table)) = (op, self.series_among([left, right])) {
            let claim = self.comparison(&self.cell(left), op, &self.cell(right), [0, 0], span);
            return self.series_of(table, claim);
        }
        let verbs = match op {
            // With the constant first, the sentence would read backwards.
            CompareOp::Rich(op) if !left.constants().is_empty() && right.constants().is_empty() => {
                return self.comparison(right, CompareOp::Rich(op.swapped()), left, tally, span);
            }
            CompareOp::Rich(Comparison::NotEqual) | CompareOp::IsNot | CompareOp::NotIn => {
                let op = match op {
                    CompareOp::IsNot => CompareOp::Is,
                    CompareOp::NotIn => CompareOp::In,
                    _ => CompareOp::Rich(Comparison::Equal),
                };
                return self.comparison(left, op, right, [tally[1], tally[0]], span).opposite();
            }
            CompareOp::In => return self.membership(left, right, tally, span),
            CompareOp::Is | CompareOp::Rich(Comparison::Equal) => return self.equality(left, right, tally, span),
            CompareOp::Rich(Comparison::Less) => ["is less than", "is at least"],
            CompareOp::Rich(Comparison::LessEqual) => ["is at most", "is greater than"],
            CompareOp::Rich(Comparison::Greater) => ["is greater than", "is at most"],
            CompareOp::Rich(Comparison::GreaterEqual) => ["is at least", "is less than"],
        };
        self.doubt_order(left, right.text(), span);
        Meaning::claim(left, verbs, Some(right))
    }

    fn equality(&mut self, left: &Meaning<'a>, right: &Meaning<'a>, tally: Tally, span: Span) -> Meaning<'a> {
        if right.only_constant() == Some(&Static::None) {
            return Meaning::claim(left, ["is missing", "is present"], None);
        }
        self.doubt_match(left, Relation::Equal, right, tally, span);
        let mut claim = Meaning::claim(left, ["is", "is not"], Some(right));
        if let Shape::Truth { is_join, .. } = &mut claim.shape {
            *is_join = are_of_different_records(left, right);
        }
        if let (None, Some(name), true) = (&claim.name, &left.name, left.name == right.name) {
            claim.name = Some(format!("{name} is the same"));
        }
        claim
    }

    fn membership(&mut self, item: &Meaning<'a>, container: &Meaning<'a>, tally: Tally, span: Span) -> Meaning<'a> {
        let Some(own) = container.container().map(|index| &self.containers[index]) else {
            self.doubt_match(container, Relation::Contains, item, tally, span);
            return Meaning::claim(container, ["contains", "does not contain"], Some(item));
        };
        let members = if own.kind == Kind::Dict { own.key.clone() } else { own.item.clone() }.unwrap_or_default();
        let (noun, is_fixed) = (own.noun.clone(), own.is_fixed);
        match item.constants() {
            [] => self.doubt_match(item, Relation::Equal, &members, tally, span),
            _ => self.doubt_match(&members, Relation::Equal, item, tally, span),
        }
        let names =
            members.constants().iter().map(|constant| Meaning::constant(constant).name).collect::<Option<Vec<_>>>();
        match names.filter(|names| is_fixed && (1..=MAX_CHOICES_NAMED).contains(&names.len())) {
            Some(names) => {
                Meaning::claim(item, ["is", "is not"], Some(&Meaning::default().named(series(&names, "or"))))
            }
            None if container.name.is_none() => Meaning::claim(
                item,
                ["is among", "is not among"],
                Some(&Meaning::default().named(noun.map(|noun| format!("the {noun}")))),
            ),
            None => Meaning::claim(item, ["is in", "is not in"], Some(container)),
        }
    }

    /// Notes that `field` was searched for `wanted`. A tally of zeros says nothing.
    pub(super) fn doubt_match(
        &mut self,
        field: &Meaning<'a>,
        relation: Relation,
        wanted: &Meaning<'a>,
        tally: Tally,
        span: Span,
    ) {
        let never_matched = tally[0] > 0 && tally[1] == 0;
        let data = match &field.shape {
            Shape::Data(data) => data.clone(),
            Shape::Unknown if tally[0] > 1 && relation == Relation::Equal => Data::at(Place::ANYWHERE),
            _ => return,
        };
        self.reading.keys_used.extend(wanted.constants().iter().filter_map(|constant| constant.as_text()));
        let is_trusted = self.is_as_in_the_response(&data.place)
            && (tally[1] == 0 || self.is_shared || wanted.constants().len() > 1);
        // Where nothing was tallied, it is enough that the data lacks the one value that was sought.
        let is_lone = tally == [0, 0] && wanted.text().is_some();
        match &wanted.shape {
            // The script may have converted the field.
            Shape::Constant(_)
                if wanted.text().is_none()
                    && data.place.last_key().is_some_and(|key| self.outline.stored_keys.contains(key)) => {}
            Shape::Constant(wanted) if never_matched || is_trusted => self.doubt(
                span,
                Doubt::Sought {
                    field: data,
                    relation,
                    wanted: wanted.clone(),
                    never_matched: never_matched || is_lone,
                },
            ),
            Shape::Data(other)
                if never_matched && relation == Relation::Equal && are_of_different_records(field, wanted) =>
            {
                self.doubt(span, Doubt::Unjoined(data, other.clone()))
            }
            _ => {}
        }
    }

    fn is_as_in_the_response(&self, place: &Place) -> bool {
        place.input.is_some() && place.last_key().is_none_or(|key| !self.outline.stored_keys.contains(key))
    }

    /// Notes that `key` was ordered, perhaps `against` some text.
    pub(super) fn doubt_order(&mut self, key: &Meaning<'a>, against: Option<&'a str>, span: Span) {
        let key = if key.container().is_some() { &self.item_at(key, 0) } else { key };
        let Some(Data { place, .. }) = key.data() else { return };
        let is_written = place.last_key().is_some_and(|key| {
            self.outline.stored_keys.contains(key) || place.input.is_none() && self.outline.built_keys.contains(key)
        });
        if !is_written {
            self.doubt(span, Doubt::Ordered(place.clone(), against));
        }
    }

    /// `a or b` and `a and b` as values.
    pub(super) fn logical(&mut self, expr: &'a Expr, operands: &'a [Branch]) -> Meaning<'a> {
        let (is_and, fields) = (matches!(expr.kind, ExprKind::And(_)), self.reading.fields.len());
        let mut values: Vec<_> = operands.iter().map(|operand| self.read(&operand.expr)).collect();
        self.reading.fields.truncate(fields);
        if values.iter().any(|value| matches!(value.shape, Shape::Truth { .. })) {
            let tallied = |(value, operand): (Meaning<'a>, &Branch)| match self.tally(operand.site) {
                [0, 0] => self.truth_of(value),
                tally => self.truth_of(value).tallied(tally),
            };
            let parts: Vec<_> = values.into_iter().zip(operands).map(tallied).collect();
            // Unless it ends in a condition it may have any value, but its truth is still as described.
            return Meaning::joined(&parts, is_and);
        }
        let (Some(default), [value], false) = (values.pop(), &mut values[..], is_and) else {
            return Meaning::default();
        };
        if default.constants().is_empty()
            && default.container().is_none()
            && !matches!(default.shape, Shape::Library(_))
        {
            let name =
                value.operand().zip(default.operand()).map(|(value, default)| format!("{value}, or else {default}"));
            return Meaning::derived(name, &[value, &default]).compound();
        }
        let [missing, present] = self.tally(operands[0].site);
        let what = if default.is_zero() { ["missing", " missing or zero"] } else { ["missing or empty", ""] };
        self.with_default(value.clone(), &default, what, [missing, present])
    }

    /// A value that gives way to `default` where it is as the first of `what` says. The second follows the count.
    pub(super) fn with_default(
        &self,
        mut value: Meaning<'a>,
        default: &Meaning,
        what: [&str; 2],
        [missing, present]: Tally,
    ) -> Meaning<'a> {
        let is_empty = default.container().is_some_and(|index| self.containers[index].size == Some(0));
        let count = match self.stated(missing) {
            Some(1..) => format!(" ({} of {}{})", number(missing), number(missing + present), what[1]),
            _ => String::new(),
        };
        match (value.operand(), default.operand()) {
            _ if is_empty || default.only_constant() == Some(&Static::None) => {}
            (Some(name), Some(default)) => {
                value.note(Note::Assumption(format!("counting a {} {name} as {default}{count}", what[0])))
            }
            _ => value.name = None,
        }

        if default.text().is_some_and(|text| !text.is_empty())
            && let Shape::Data(data) = &mut value.shape
        {
            data.default = default.text().map(String::from);
        }
        value
    }

    pub(super) fn conditional(&mut self, [test, chosen, otherwise]: &'a [Branch; 3]) -> Meaning<'a> {
        let (condition, [failed, held]) = (self.test(test), self.tally(test.site));
        let options = [(condition, self.stated(held), chosen), (Meaning::default(), self.stated(failed), otherwise)];
        // Outside loops only one of them was worked out.
        let is_once = self.passes.is_empty() && failed + held == 1;
        let options = options.into_iter().filter(|(_, times, _)| !is_once || *times != Some(0));
        let options = options.map(|(condition, times, value)| (condition, times, self.read(&value.expr))).collect();
        Self::choice(options)
    }

    /// The first value whose condition holds. Each comes with how often it was chosen. The last needs no condition.
    pub(super) fn choice(mut options: Vec<(Meaning<'a>, Option<u64>, Meaning<'a>)>) -> Meaning<'a> {
        let Some((_, last_times, last)) = options.pop() else { return Meaning::default() };
        if options.iter().all(|(.., value)| *value == last) {
            return last;
        }
        let total = options.iter().map(|(_, times, _)| *times).chain([last_times]).sum::<Option<u64>>();
        let clauses = options.iter().map(|(condition, times, value)| {
            let count = times
                .zip(total)
                .map_or(String::new(), |(times, total)| format!(" ({} of {})", number(times), number(total)));
            Some(format!("{} where {}{count}", value.operand()?, condition.name.as_ref()?))
        });
        let name = clauses.collect::<Option<Vec<_>>>().zip(last.operand());
        let name = name.map(|(clauses, last)| format!("{}, otherwise {last}", clauses.join(", otherwise ")));
        let parts: Vec<_> =
            options.iter().flat_map(|(condition, _, value)| [condition, value]).chain([&last]).collect();
        let choice = Meaning::derived(name, &parts).compound();
        let shape = options.into_iter().map(|(.., value)| value).fold(last, Meaning::or).shape;
        Meaning { shape: if matches!(shape, Shape::Truth { .. }) { Shape::Unknown } else { shape }, ..choice }
    }
}

pub(super) fn are_of_different_records(left: &Meaning, right: &Meaning) -> bool {
    left.data().zip(right.data()).is_some_and(|(Data { place: left, .. }, Data { place: right, .. })| {
        left.is_in_record() && right.is_in_record() && (left.input, left.split().0) != (right.input, right.split().0)
    })
}
