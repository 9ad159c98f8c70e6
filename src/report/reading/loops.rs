//! Reads loops and comprehensions.

use super::meaning::{Container, Kind, Meaning, Shape};
use super::{Doubt, Frame, Pass, Reader};
use crate::report::places::{Found, Step};
use crate::report::wording::{counted, plural};
use crate::syntax::Span;
use crate::syntax::tree::{
    Branch, Clause, CompareOp, Comparison, Comprehension, Expr, ExprKind, For, GeneratorExpr, Output, Stmt, StmtKind,
    Target,
};

/// How many keys are looked at to see whether any repeats.
const KEYS_COMPARED: usize = 1000;

pub(super) const UNKNOWN_NOUN: &str = "items";

/// What a loop over a value goes through.
#[derive(Clone)]
pub(super) struct Items<'a> {
    pub(super) item: Meaning<'a>,
    pub(super) noun: String,
    pub(super) size: Option<u64>,
    /// The list lies inside a record or a group, so each pass of an outer loop has other items.
    pub(super) is_part: bool,
}

impl Items<'_> {
    /// `4 accounts`, or `the accounts`.
    pub(super) fn counted(&self) -> String {
        self.size.map_or_else(|| format!("the {}", self.noun), |size| counted(size, &self.noun))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn items_of(&mut self, iterable: &Meaning<'a>, span: Span) -> Items<'a> {
        let own_name =
            iterable.name.clone().filter(|name| !name.contains(['(', '[', '"', ' '])).map(|name| plural(name, "items"));
        let mut items = Items {
            item: Meaning::default(),
            noun: UNKNOWN_NOUN.into(),
            size: None,
            is_part: iterable.group.is_some(),
        };
        let noun = match &iterable.shape {
            Shape::Container(index) => {
                let container = &self.containers[*index];
                let item = if container.kind == Kind::Dict { &container.key } else { &container.item };
                (items.item, items.size) = (item.clone().unwrap_or_default(), container.size);
                items.is_part |= container.depth > 0 && !container.is_of_whole;
                container.noun.clone()
            }
            Shape::Data(data) if data.cleanups.is_empty() => {
                let example = self.search.example(&data.place);
                items.is_part = data.place.is_in_record() || data.place.input.is_none();
                if example.is_some_and(|example| example.is_object()) {
                    self.doubt(span, Doubt::TakenForList { place: data.place.clone(), was_counted: false });
                    Some(format!("keys of {}", self.name_of(iterable, span)))
                } else if example.is_none_or(|example| example.is_array()) {
                    let is_whole = !items.is_part && !self.has_resized_input;
                    items.size = example.filter(|_| is_whole).map(|list| list.children().len() as u64);
                    items.item = Meaning::at(data.place.then(Step::Each));
                    data.place.noun(self.search.inputs)
                } else {
                    None
                }
            }
            _ => {
                items.is_part = true;
                None
            }
        };
        items.item.notes.extend(iterable.notes.iter().filter(|_| iterable.data().is_some()).take(1).cloned());
        items.noun = noun.or(own_name).unwrap_or(items.noun);
        items.size = items.size.filter(|_| self.passes.is_empty());
        items
    }

    /// Reads `work` as the body of a loop over `items`. `counts` are its starts and its passes, if they were tallied.
    pub(super) fn in_pass<T>(
        &mut self,
        items: &Items<'a>,
        counts: Option<[u64; 2]>,
        stops_early: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (noun, starts) = (items.noun.clone(), counts.map_or(1, |[starts, _]| starts));
        let (counted, caveat) = match self.passes.last() {
            _ if items.is_part && !self.passes.is_empty() => (noun.clone(), String::new()),
            Some(outer) if outer.counted == outer.noun => {
                (format!("pairs of {} and {noun}", outer.noun), outer.caveat.clone())
            }
            None if starts <= 1 => (noun.clone(), String::new()),
            _ => (noun.clone(), " (counted over all the times that this ran)".into()),
        };
        let (said, guards, outer_times) = (self.reading.explanation.len(), self.guards.len(), self.times);
        self.passes.push(Pass {
            noun,
            counted,
            caveat,
            count: counts.map(|[_, passes]| passes),
            stops_early,
            said: Some(said),
            pointed: self.undescribed.len(),
            reset: Vec::new(),
            guards,
        });
        self.times = counts.and_then(|[_, passes]| if passes == 0 { Some(0) } else { self.stated(passes) });
        let result = work(self);
        self.passes.pop();
        self.guards.truncate(guards);
        self.times = outer_times;
        result
    }

    fn begin_pass(&mut self, target: &'a Target, items: &Items<'a>, iterable: Span) {
        // With no text, since an item is not built from what the variable held before.
        self.assign(target, items.item.clone(), Span { end: iterable.start, ..iterable });
        let first = if let Target::Unpack { targets, .. } = target { targets.first() } else { Some(target) };
        if let (Some(Target::Store(variable) | Target::StoreCell(variable)), Some(pass)) =
            (first, self.passes.last_mut())
            && pass.noun == UNKNOWN_NOUN
        {
            pass.noun = format!("values of {}", variable.name);
            pass.counted = pass
                .counted
                .strip_suffix(UNKNOWN_NOUN)
                .map_or(pass.counted.clone(), |rest| format!("{rest}{}", pass.noun));
        }
    }

    pub(super) fn for_loop(&mut self, node: &'a For, span: Span) {
        let iterable = self.read(&node.iterable);
        let (items, effects) = (self.items_of(&iterable, node.iterable.span), self.effects(&node.body));
        let forget_all = |this: &mut Self| {
            for &variable in &effects.assigned {
                let start = this
                    .binding(variable)
                    .map(|binding| &binding.meaning)
                    .filter(|start| !start.is_zero() && !start.is_text());
                let start =
                    start.filter(|_| effects.updated.contains(&*variable.name)).and_then(|start| start.name.clone());
                if this.binding(variable).is_none_or(|binding| binding.meaning.container().is_none())
                    || !effects.updated.contains(&*variable.name)
                {
                    this.forget(variable);
                    if let (Some(start), Some(mut total)) =
                        (start.filter(|start| **start != *variable.name), this.binding(variable).cloned())
                    {
                        total.start = Some(start);
                        this.restore(variable, total);
                    }
                }
            }
        };
        forget_all(self);
        let counts = self.tally(node.site);
        let stopped_early = effects.may_stop && items.size != Some(counts[1]);
        self.in_pass(&items, Some(counts), stopped_early, |this| {
            this.begin_pass(&node.target, &items, node.iterable.span);
            this.passes
                .last_mut()
                .into_iter()
                .for_each(|pass| pass.reset.extend(effects.reset.iter().map(|&name| name.into())));
            this.block(&node.body, true);
        });
        forget_all(self);
        if effects.may_stop {
            self.point_to(span);
            self.times = None;
        }
        if !node.otherwise.is_empty() {
            self.point_to(span);
            self.effects(&node.otherwise).assigned.into_iter().for_each(|variable| self.forget(variable));
        }
    }

    /// Reads the clauses from the first on, and then `finish` inside them all.
    fn clauses<T>(
        &mut self,
        iterable: &Meaning<'a>,
        span: Span,
        clauses: &'a [Clause],
        finish: impl FnOnce(&mut Self) -> T,
    ) -> Option<(T, Container<'a>)> {
        let (clause, inner) = clauses.split_first()?;
        let (items, stops_early) = (self.items_of(iterable, span), std::mem::take(&mut self.stops_early));
        let [starts, passes] = self.tally(clause.site);
        let is_once = self.passes.is_empty() && starts <= 1;
        let stops_early = stops_early && items.size != Some(passes);
        self.in_pass(&items, Some([starts, passes]), stops_early, |this| {
            this.begin_pass(&clause.target, &items, span);
            for test in &clause.conditions {
                let (condition, tally) = (this.test(test), this.tally(test.site));
                this.say_filter("kept", &condition, test.expr.span, tally);
                this.times = this.stated(tally[1]);
            }
            let (made, mut container) = match &clause.next_iterable {
                Some(next) => this.within_bounds(next.expr.span, |this| {
                    let iterable = this.read(&next.expr);
                    this.clauses(&iterable, next.expr.span, inner, finish)
                })?,
                None => {
                    let noun = this.passes.last().map(|pass| if is_once { &pass.noun } else { &pass.counted }.clone());
                    let noun = if clauses.len() == 1 && starts > 0 { Some(items.noun.clone()) } else { noun };
                    let size = this.times;
                    (finish(this), Container { noun, size, ..Container::default() })
                }
            };
            container.size =
                container.size.filter(|_| !stops_early && (is_once || starts == 0 && !this.passes.is_empty()));
            Some((made, container))
        })
    }

    pub(super) fn comprehension(&mut self, node: &'a Comprehension) -> Meaning<'a> {
        let iterable = self.read(&node.iterable);
        let (key, item, kind) = match &node.output {
            Output::List(item) => (None, item, Kind::List),
            Output::Set(item) => (None, item, Kind::Set),
            Output::Dict(key, value) => (Some(key), value, Kind::Dict),
        };
        let read = |this: &mut Self| (key.map(|key| this.read(&key.expr)), this.read(&item.expr));
        let Some(((key, item), container)) = self.clauses(&iterable, node.iterable.span, &node.clauses, read) else {
            return Meaning::default();
        };
        match kind {
            Kind::List => self.list_of(item, container),
            Kind::Set => self.distinct(item),
            Kind::Dict => {
                let is_group = item.is_zero() || matches!(item.shape, Shape::Container(_) | Shape::Summary);
                let mut noun = if is_group && item.data().is_none() { Some("groups".into()) } else { container.noun };
                if let Some(key) = key.as_ref().filter(|_| !is_group && item.constants().is_empty()) {
                    noun = self.say_overwritten(key, &item, node.iterable.span).or(noun);
                }
                let item = Some(item).filter(|item| item.constants().is_empty());
                self.create(Container { kind, key, item, noun, ..Container::default() })
            }
        }
    }

    /// If the data repeats a key under which values are stored, says so, and gives what there is one entry for.
    pub(super) fn say_overwritten(&mut self, key: &Meaning<'a>, value: &Meaning<'a>, span: Span) -> Option<String> {
        let sample = self.search.sample(&key.data().filter(|data| data.place.is_in_record())?.place, KEYS_COMPARED);
        let mut seen = foldhash::HashSet::default();
        sample.into_iter().filter_map(Found::scalar_text).find(|text| !seen.insert(text.clone()))?;
        let (key_name, kept) = (key.operand()?, value.operand().unwrap_or("value".into()));
        self.say(
            span,
            format!("stored one {kept} for each {key_name}, a later one replacing an earlier"),
            &[key, value],
        );
        Some(format!("distinct values of {key_name}"))
    }

    /// The items of a list are named by what they are made of, unless that is a constant.
    fn list_of(&mut self, item: Meaning<'a>, container: Container<'a>) -> Meaning<'a> {
        self.create(Container { item: Some(Meaning { group: None, ..item }), ..container })
    }

    pub(super) fn distinct(&mut self, item: Meaning<'a>) -> Meaning<'a> {
        let noun = Some(item.operand().map_or("distinct values".into(), |name| format!("distinct values of {name}")));
        self.create(Container { kind: Kind::Set, item: Some(item), noun, ..Container::default() })
    }

    pub(super) fn generator(&mut self, first: &'a Expr, code: &'a GeneratorExpr) -> Meaning<'a> {
        let stops_early = std::mem::take(&mut self.stops_early);
        let (iterable, outer) = (self.read(first), self.frame);
        self.frames.push(Frame {
            outer: Some(outer),
            passes: self.passes.len(),
            guards: self.guards.len(),
            ..Frame::default()
        });
        (self.frame, self.stops_early) = (self.frames.len() - 1, stops_early);
        let made = self.clauses(&iterable, first.span, &code.clauses, |this| this.read(&code.element.expr));
        self.frame = outer;
        made.map(|(item, container)| self.list_of(item, container)).unwrap_or_default()
    }

    /// Describes `if x > best: best = x` and its like, and tells whether this is one.
    pub(super) fn running_best(&mut self, test: &'a Branch, body: &'a [Stmt]) -> bool {
        let last = match &test.expr.kind {
            ExprKind::Or(tests)
                if let [first, last] = &**tests
                    && self.source_of(first.expr.span).ends_with(" is None") =>
            {
                &last.expr
            }
            _ => &test.expr,
        };
        let ExprKind::Compare(CompareOp::Rich(op), operands, _) = &last.kind else { return false };
        let mut assignments = Vec::new();
        for statement in body {
            match &statement.kind {
                StmtKind::Assign(
                    Target::Unpack { targets, starred: None },
                    Expr { kind: ExprKind::Tuple(values), .. },
                ) => assignments.extend(targets.iter().zip(values)),
                StmtKind::Assign(target, value) => assignments.push((target, value)),
                _ => return false,
            }
        }
        let follows = |best: &Expr, candidate: &Expr| {
            assignments.iter().take(8).any(|(target, value)| {
                let (Target::Store(variable) | Target::StoreCell(variable)) = target else { return false };
                let is_carried = self.binding(variable).is_some_and(|binding| binding.depth < self.passes.len());
                let rest = self.source_of(best.span).strip_prefix(&*variable.name);
                is_carried
                    && rest.is_some()
                    && self.source_of(candidate.span).strip_prefix(self.source_of(value.span)) == rest
            })
        };
        let is_greater = matches!(op, Comparison::Greater | Comparison::GreaterEqual);
        let (candidate, is_largest) = match &**operands {
            _ if op.is_equality() => return false,
            [left, right] if follows(right, left) => (left, is_greater),
            [left, right] if follows(left, right) => (right, !is_greater),
            _ => return false,
        };
        let (value, times) = (self.read(candidate), self.times);
        self.doubt_order(&value, None, last.span);
        let extreme = if is_largest { "largest" } else { "smallest" };
        let action = format!(
            "found the {extreme} {} among {}",
            self.name_of(&value, candidate.span),
            self.items_here(self.passes.len() - 1)
        );
        self.say(last.span, action + &self.for_each(self.passes.len() - 1), &[&value]);
        self.times = times;
        true
    }

    /// Notes an item that is added to a list or a set, which for an entry of a dict is grouping.
    pub(super) fn collect(&mut self, list: &Meaning<'a>, item: Meaning<'a>, span: Span) {
        if let Some(group) = list.group.as_ref().filter(|_| !self.passes.is_empty()) {
            let of = item.data().filter(|data| !data.place.split().1.is_empty()).and(item.name.as_ref());
            let of = of.map_or(String::new(), |name| format!("{name} of "));
            self.say(span, format!("grouped {of}{} by {group}", self.items_here(0)), &[list]);
        } else if let (Some(name), true) =
            (&list.name, self.passes.last().is_some_and(|pass| pass.guards < self.guards.len()))
        {
            self.say(span, format!("put {} in {name}", self.items_here(0)), &[]);
        }
        self.passes.last_mut().into_iter().for_each(|pass| pass.said = None);
        let Some(index) = list.container() else { return self.has_resized_input |= list.data().is_some() };
        let container = &self.containers[index];
        let is_whole = container.kind == Kind::List && container.depth == 0 && list.group.is_none();
        let size = container.size.zip(self.times).filter(|_| is_whole).map(|(size, added)| size + added);
        let noun = match (container.kind, self.passes.last()) {
            (Kind::Set, _) => item.operand().map(|name| format!("distinct values of {name}")),
            (_, pass) => pass.map(|pass| pass.counted.clone()),
        };
        // With more entries than passes, an entry does not stand for an item.
        let has_several =
            size.zip(self.passes.last().and_then(|pass| pass.count)).is_some_and(|(size, passes)| size > passes);
        let noun =
            noun.filter(|noun| container.item.is_none() || container.noun.as_ref() == Some(noun) && !has_several);
        self.admit(index, Meaning { group: None, ..item });
        (self.containers[index].size, self.containers[index].noun) = (size, noun);
    }

    /// Counts for a callback, which has no loop of its own to tally.
    pub(super) fn counts_of(&self, items: &Items) -> Option<[u64; 2]> {
        items.size.map(|size| [1, size]).filter(|_| items.size != Some(0))
    }
}
