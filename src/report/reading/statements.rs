//! Reads statements: assignments, running totals, and branches.

use super::meaning::{Kind, MAX_MEMBERS, Meaning, Member, Note, Shape, mentions};
use super::outline::Effects;
use super::{Binding, Reader, Relation};
use crate::report::wording::{counted, field, number};
use crate::syntax::Span;
use crate::syntax::tree::{
    BinaryOp, Block, Branch, Expr, ExprKind, Import, ImportBinding, Pattern, Stmt, StmtKind, Target, Try, Variable,
};

/// Expressions are told apart by their source, up to this length.
const LONGEST_COMPARED: usize = 1000;

impl<'a> Reader<'a> {
    pub(super) fn source_of(&self, span: Span) -> &'a str {
        let text = self.program.source.text().get(span.start as usize..span.end as usize).unwrap_or_default();
        &text[..text.floor_char_boundary(LONGEST_COMPARED)]
    }

    /// With `ends_pass`, nothing follows the block in the body of its loop.
    pub(super) fn block(&mut self, block: &'a [Stmt], ends_pass: bool) {
        for (position, statement) in block.iter().enumerate() {
            if self.times == Some(0) {
                break;
            }
            let ends_pass = ends_pass && position + 1 == block.len();
            self.within_bounds(statement.span, |this| this.statement(statement, ends_pass));
        }
    }

    pub(super) fn effects(&mut self, block: &'a [Stmt]) -> Effects<'a> {
        let effects = Effects::of(block);
        self.nodes_left = self.nodes_left.saturating_sub(effects.nodes / 8 + effects.assigned.len());
        effects
    }

    fn statement(&mut self, statement: &'a Stmt, ends_pass: bool) {
        let span = statement.span;
        match &statement.kind {
            StmtKind::Expr(expr) => drop(self.read(expr)),
            StmtKind::Assign(Target::Store(flag), _) if &*flag.name == crate::syntax::tree::RESULT_WAS_ASSIGNED => {}
            StmtKind::Assign(target, value) => match self.addend(target, value, span) {
                Some((current, addend)) => {
                    self.read(current);
                    self.accumulate(target, BinaryOp::Add, addend, span)
                }
                None => self.read_into(std::slice::from_ref(target), value),
            },
            StmtKind::AssignMany(targets, value) => self.read_into(targets, value),
            StmtKind::Update(target, op, operand) => self.accumulate(target, *op, operand, span),
            StmtKind::If(arms, otherwise) => self.branches(statement, arms, otherwise, ends_pass),
            StmtKind::For(node) => self.for_loop(node, span),
            StmtKind::Try(node) => self.try_statement(statement, node),
            StmtKind::With(node) => {
                self.read(&node.manager);
                node.target.iter().for_each(|target| self.assign(target, Meaning::default(), span));
                self.block(&node.body, ends_pass);
            }
            StmtKind::Return(value) => {
                let value = self.read(value);
                let frame = &self.frames[self.frame];
                let (is_in_loop, condition) = (self.passes.len() > frame.passes, self.guarded_by(frame.guards));
                let returns = &mut self.frames[self.frame].returns;
                *returns =
                    returns.take().filter(|_| !is_in_loop).map(|known| [known, vec![(condition, value)]].concat());
                self.times = Some(0);
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Raise { .. } => self.times = Some(0),
            StmtKind::Import(import) => self.import(import, span),
            StmtKind::Pass | StmtKind::Assert(..) => {}
            StmtKind::Match(subject, cases) => {
                let subject = self.read(subject);
                cases.iter().for_each(|case| self.doubt_pattern(&subject, &case.pattern));
                self.skip(statement)
            }
            StmtKind::While(_) | StmtKind::Yield { .. } | StmtKind::Delete(_) => self.skip(statement),
        }
    }

    /// Notes the constants that a pattern looks for.
    fn doubt_pattern(&mut self, subject: &Meaning<'a>, pattern: &'a Pattern) {
        match pattern {
            Pattern::Equal(wanted) => {
                let constant = self.read(wanted);
                self.doubt_match(subject, Relation::Equal, &constant, [0, 0], wanted.span)
            }
            Pattern::Any(options) => options.iter().for_each(|option| self.doubt_pattern(subject, option)),
            Pattern::Mapping { entries, .. } if subject.data().is_some() => {
                for (key, pattern) in entries {
                    let name = self.read(key);
                    let field = self.look_up(subject, &name, [0, 0], key.span);
                    self.doubt_pattern(&field, pattern);
                }
            }
            _ => {}
        }
    }

    /// Points to a statement, and forgets whatever it may have changed.
    fn skip(&mut self, statement: &'a Stmt) {
        self.point_to(statement.span);
        let effects = self.effects(std::slice::from_ref(statement));
        effects.assigned.into_iter().for_each(|variable| self.forget(variable));
        self.forget_sizes();
        if effects.may_stop {
            self.frames[self.frame].returns = None;
        }
        if !self.passes.is_empty() {
            self.times = None;
        }
    }

    pub(super) fn forget_sizes(&mut self) {
        self.nodes_left = self.nodes_left.saturating_sub(self.containers.len() / 64);
        self.containers.iter_mut().for_each(|container| container.size = None);
        self.has_resized_input = true;
        self.forget_tables();
    }

    fn import(&mut self, Import { module, binding }: &'a Import, span: Span) {
        let library = |name: &str| Meaning::of(Shape::Library(name.into()));
        match binding {
            ImportBinding::Package(target) => {
                self.assign(target, library(module.split('.').next().unwrap_or(module)), span)
            }
            ImportBinding::Module(target) => self.assign(target, library(module), span),
            ImportBinding::Members(members) => members
                .iter()
                .for_each(|(name, target)| self.assign(target, library(&format!("{module}.{name}")), span)),
            ImportBinding::Everything => {}
        }
    }

    fn read_into(&mut self, targets: &'a [Target], value: &'a Expr) {
        let meaning = self.read(value);
        targets.iter().for_each(|target| self.assign(target, meaning.clone(), value.span));
    }

    pub(super) fn assign(&mut self, target: &'a Target, value: Meaning<'a>, span: Span) {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        match target {
            Target::Store(variable) | Target::StoreCell(variable) => {
                // A value that is built from the last pass's is a running result of a kind that has no sentence.
                let is_carried = self.binding(variable).is_some_and(|binding| binding.depth < self.passes.len());
                if is_carried && mentions(self.source_of(span), &variable.name) {
                    self.point_to(span);
                    return self.forget(variable);
                }
                if value.shape == Shape::Formula && value.name.is_none() {
                    self.point_to(span);
                    return self.bind(variable, Meaning::default());
                }
                self.bind(variable, value)
            }
            Target::Unpack { targets, starred } => {
                for (position, target) in targets.iter().enumerate() {
                    let part = if starred.is_none() { self.item_at(&value, position) } else { Meaning::default() };
                    self.assign(target, part, span);
                }
            }
            Target::Item(operands) => {
                let (container, key) = (self.read(&operands[0]), self.read(&operands[1]));
                self.store(&container, key, value, span);
            }
            Target::Attribute(_, owner, _) => {
                if let Some(table) = self.read(owner).table() {
                    self.store_column(table, &Meaning::default(), &value, span);
                }
            }
        }
    }

    fn store(&mut self, container: &Meaning<'a>, key: Meaning<'a>, value: Meaning<'a>, span: Span) {
        if let Some(table) = container.table() {
            return self.store_column(table, &key, &value, span);
        }
        match (container.container(), key.text()) {
            (Some(index), Some(key)) => self.set_member(index, key, value),
            (Some(index), None) => {
                if let Some(group) = container.group.as_ref().filter(|group| !group.is_empty() && value.group.is_none())
                {
                    self.say(span, format!("grouped {} by {group}", self.items_here(0)), &[container]);
                }
                // One that is read back in the same statement is a running result of a kind that has no sentence.
                let members = value.container().map_or(&[][..], |index| &self.containers[index].members);
                let is_running = value.group.is_some() || members.iter().any(|(_, member)| member.group.is_some());
                if is_running || value.name.is_none() && value.container().is_none() {
                    self.point_to(span);
                }
                let is_plain = !is_running
                    && value.constants().is_empty()
                    && value.container().is_none()
                    && value.shape != Shape::Summary;
                let noun = match is_plain && !self.passes.is_empty() {
                    true => self.say_overwritten(&key, &value, span),
                    false => is_running.then(|| "groups".into()),
                };
                self.add_entry(index, key, if is_running { Meaning::default() } else { value });
                self.containers[index].noun = noun.or(self.containers[index].noun.take());
            }
            (None, Some(key)) if container.data().is_some() && value.name.is_some() => {
                let records = if self.passes.is_empty() { "one record".into() } else { self.items_here(0) };
                let action = match self.name_of(&value, span) {
                    name if name == field(key) => format!("converted {name} in {records}"),
                    name => format!("set {} to {name} in {records}", field(key)),
                };
                self.say(span, action, &[&value]);
            }
            (None, _) => self.point_to(span),
        }
    }

    pub(super) fn set_member(&mut self, container: usize, key: &'a str, value: Meaning<'a>) {
        let container = &mut self.containers[container];
        container.size = None;
        // A member may be read in a later pass, when it no longer holds the constant that it started with.
        let value = if value.constants().is_empty() { value } else { Meaning::default() };
        match container.members.iter().position(|(member, _)| *member == Member::Key(key)) {
            Some(position) => container.members[position].1 = Meaning::default(),
            None if container.members.len() < MAX_MEMBERS => container.members.push((Member::Key(key), value)),
            None => {}
        }
    }

    /// Notes a key of a dict, and its value unless that is only a zero to start from.
    pub(super) fn add_entry(&mut self, index: usize, key: Meaning<'a>, value: Meaning<'a>) {
        let noun = self.passes.last().map(|pass| pass.noun.clone());
        let container = &mut self.containers[index];
        if container.kind == Kind::Dict {
            let is_group = value.is_zero() || matches!(value.shape, Shape::Container(_) | Shape::Summary);
            container.noun = if is_group { Some("groups".into()) } else { container.noun.take().or(noun) };
            container.key = Some(container.key.take().into_iter().fold(key, Meaning::or));
            container.size = None;
        }
        if !value.is_zero() {
            self.admit(index, Meaning { group: None, ..value });
        }
    }

    /// The two sides of `total = total + x` and of `totals[key] = totals.get(key, 0) + x`.
    fn addend(&self, target: &Target, value: &'a Expr, statement: Span) -> Option<(&'a Expr, &'a Expr)> {
        let ExprKind::Binary(BinaryOp::Add, operands) = &value.kind else { return None };
        let [current, addend] = &**operands;
        let same = |a: &Expr, b: &Expr| self.source_of(a.span) == self.source_of(b.span);
        let is_current = match (target, &current.kind) {
            (Target::Item(entry), ExprKind::MethodCall(call)) if &*call.name == "get" => {
                matches!(&*call.arguments.positional, [key, start]
                    if same(&call.receiver, &entry[0]) && same(key, &entry[1])
                        && matches!(self.source_of(start.span), "0" | "0.0" | "[]" | "Decimal(0)" | "Decimal(\"0\")" | "Decimal('0')"))
            }
            _ => self
                .source_of(statement)
                .strip_prefix(self.source_of(current.span))
                .is_some_and(|rest| rest.trim_start().starts_with('=')),
        };
        (is_current && !self.passes.is_empty()).then_some((current, addend))
    }

    /// `target <op>= operand`
    fn accumulate(&mut self, target: &'a Target, op: BinaryOp, operand: &'a Expr, span: Span) {
        let (mut into, mut entry) = (None, None);
        let (current, depth) = match target {
            Target::Store(variable) | Target::StoreCell(variable) => {
                into = Some(variable);
                let (mut current, binding) = (self.load(variable, span), self.binding(variable));
                let start = binding.and_then(|binding| binding.start.as_ref());
                current.notes.extend(start.map(|start| Note::Assumption(format!("starting from {start}"))));
                (current, binding.map_or(0, |binding| binding.depth))
            }
            Target::Item(operands) => {
                let (container, key) = (self.read(&operands[0]), self.read(&operands[1]));
                let current = self.entry_to_change(&container, &key, span);
                let depth = container.container().filter(|_| container.group.is_none());
                entry = container.container().map(|index| (index, key));
                (current, depth.map_or(0, |index| self.containers[index].depth))
            }
            _ => (Meaning::default(), usize::MAX),
        };
        let amount = self.read(operand);
        if let Some(table) = current.table() {
            self.forget_tables();
            return drop(self.unknown_step(table, span));
        }
        if let (Some(index), BinaryOp::Add) = (amount.container(), op) {
            let item = self.containers[index].item.clone().unwrap_or_default();
            self.collect(&current, item, span);
            current.container().into_iter().for_each(|index| self.containers[index].size = None);
            return;
        }
        if let Some(variable) = into.filter(|_| depth >= self.passes.len()) {
            let result = self.arithmetic(op, &current, &amount, span);
            return self.bind(variable, result);
        }

        let is_sum = matches!(op, BinaryOp::Add | BinaryOp::Subtract)
            && !current.is_text()
            && !amount.is_text()
            && amount
                .data()
                .and_then(|data| self.search.example(&data.place))
                .is_none_or(|example| example.node.container().is_none() && example.text().is_none());
        let is_reset =
            |pass: &super::Pass| into.is_some_and(|total| pass.reset.iter().any(|name| **name == *total.name));
        let is_sum = is_sum && !self.passes.iter().skip(depth).any(is_reset);
        let total = match is_sum && depth < self.passes.len() && current.data().is_none() {
            true => self.say_total(op, &amount, &current, depth, span),
            false => {
                self.point_to(span);
                Meaning::default()
            }
        };
        into.into_iter().for_each(|variable| self.forget(variable));
        match entry {
            Some((index, key)) if let Some(key) = key.text() => self.set_member(index, key, Meaning::default()),
            Some((index, key)) => self.add_entry(index, key, total),
            None => {}
        }
    }

    fn say_total(
        &mut self,
        op: BinaryOp,
        amount: &Meaning<'a>,
        total: &Meaning<'a>,
        depth: usize,
        span: Span,
    ) -> Meaning<'a> {
        let items = self.items_here(depth);
        let (action, name) = match (op, &amount.shape, self.name_of(amount, span)) {
            (BinaryOp::Add, Shape::Truth { .. }, _) => {
                (self.counting(amount, &items, self.times, span), "count".into())
            }
            (BinaryOp::Add, ..) if amount.integer() == Some(1) => (format!("counted {items}"), "count".into()),
            (BinaryOp::Add, _, name) => (
                format!("added up {name} over {items}"),
                amount.operand().map_or("total".into(), |name| format!("total {name}")),
            ),
            (.., name) => (format!("subtracted {name} over {items}"), format!("balance of {name}")),
        };
        let destination = match (&total.group, &total.name) {
            (Some(group), _) => format!(", by {group}"),
            (None, Some(name)) => format!(", into {name}"),
            (None, None) => String::new(),
        };
        self.say(span, action + &self.for_each(depth) + &destination, &[total, amount]);
        Meaning::of(Shape::Summary).named(name)
    }

    /// For a sum of conditions over `size` items.
    pub(super) fn counting(&self, condition: &Meaning, items: &str, size: Option<u64>, span: Span) -> String {
        let name = self.condition_or_line(condition.name.clone(), span);
        match condition.tally() {
            [failed, held] if size == Some(failed + held) && !self.is_shared && !items.starts_with("the ") => {
                format!("counted {} of {items} where {name}", number(held))
            }
            _ => format!("counted those of {items} where {name}"),
        }
    }

    /// `4 accounts`: the items that get this far in the innermost loop, for a result that was begun at `depth`.
    pub(super) fn items_here(&self, depth: usize) -> String {
        let noun = self.passes.last().map_or("items", |pass| &pass.counted);
        match self.times.filter(|_| depth == 0 && self.passes.last().is_some_and(|pass| pass.caveat.is_empty())) {
            Some(times) => counted(times, noun),
            None => format!("the {}", self.passes.last().map_or(noun, |pass| &pass.noun)),
        }
    }

    fn branches(&mut self, statement: &'a Stmt, arms: &'a [(Branch, Block)], otherwise: &'a Block, ends_pass: bool) {
        if let ([(test, body)], []) = (arms, &**otherwise)
            && self.running_best(test, body)
        {
            return self.effects(body).assigned.into_iter().for_each(|variable| self.forget(variable));
        }
        let Effects { assigned, removes, .. } = self.effects(std::slice::from_ref(statement));
        let (outer_guards, mut outcomes) = (self.guards.len(), Vec::new());
        let (mut reached, mut goes_on, mut lasting) = (0, Some(0), Vec::new());
        let is_own_loop = self.passes.len() > self.frames[self.frame].passes;
        for (test, body) in arms {
            let (condition, [failed, held]) = (self.test(test), self.tally(test.site));
            let is_last_word = arms.len() == 1 && otherwise.is_empty() && is_own_loop;
            let is_silent = |pass: &super::Pass| {
                (pass.said, pass.pointed, pass.guards)
                    == (Some(self.reading.explanation.len()), self.undescribed.len(), outer_guards)
            };
            let keeps = is_last_word && !removes && ends_pass && self.passes.last().is_some_and(is_silent);
            let skips = is_own_loop && matches!(body.last(), Some(Stmt { kind: StmtKind::Continue, .. }));
            if skips || keeps {
                self.say_filter(if skips { "left out" } else { "kept" }, &condition, test.expr.span, [failed, held]);
            }
            let is_guarded = (!keeps || skips) && (failed > 0 || !self.passes.is_empty());
            let before = self.guards.len();
            self.guards.extend(is_guarded.then(|| (condition.name.clone(), test.expr.span)));
            let outcome = self.arm(body, held, ends_pass, &assigned, &mut goes_on);
            let leaves = outcome.is_none() && held > 0 && !skips;
            outcomes.extend(outcome.map(|values| (condition.clone(), self.stated(held), values)));
            self.guards.truncate(before);
            let opposite = (condition.opposite().name, test.expr.span);
            lasting.extend(leaves.then(|| opposite.clone()));
            self.guards.extend((!skips && (held > 0 || !self.passes.is_empty())).then_some(opposite));
            reached = failed;
            if reached == 0 {
                break;
            }
        }
        let rest = self.arm(otherwise, reached, ends_pass, &assigned, &mut goes_on);
        outcomes.extend(rest.map(|values| (Meaning::default(), self.stated(reached), values)));
        self.guards.truncate(outer_guards);
        self.times = goes_on.filter(|&times| times == 0 || !self.is_shared);
        for (position, variable) in assigned.into_iter().enumerate() {
            let options = outcomes
                .iter()
                .filter_map(|(condition, times, values)| Some((condition, *times, values[position].as_ref()?)));
            let depth = options.clone().map(|(.., binding)| binding.depth).min().unwrap_or(self.passes.len());
            let merged = Self::choice(
                options
                    .map(|(condition, times, binding)| (condition.clone(), times, binding.meaning.clone()))
                    .collect(),
            );
            self.restore(variable, Binding { meaning: merged.called(&variable.name), depth, start: None });
        }
        // The rest of a function runs only where no earlier arm returned.
        if self.passes.len() == self.frames[self.frame].passes && self.frame > 0 && !self.passes.is_empty() {
            self.guards.extend(lasting);
        }
    }

    /// Reads a block that ran this many `times`, and gives the `variables` as it left them, unless it never got to its end.
    /// They are then put back.
    fn arm(
        &mut self,
        block: &'a [Stmt],
        times: u64,
        ends_pass: bool,
        variables: &[&'a Variable],
        goes_on: &mut Option<u64>,
    ) -> Option<Vec<Option<Binding<'a>>>> {
        let bindings =
            |this: &Self| variables.iter().map(|variable| this.binding(variable).cloned()).collect::<Vec<_>>();
        self.nodes_left = self.nodes_left.saturating_sub(variables.len());
        let (before, guards) = (bindings(self), self.guards.len());
        self.times = if times == 0 { Some(0) } else { self.stated(times) };
        self.block(block, ends_pass);
        self.guards.truncate(guards);
        *goes_on = goes_on.zip(self.times).map(|(others, own)| others + own);
        let after = (self.times != Some(0)).then(|| bindings(self));
        for (variable, binding) in variables.iter().zip(before) {
            match binding {
                Some(binding) => self.restore(variable, binding),
                None => self.forget(variable),
            }
        }
        after
    }

    fn try_statement(&mut self, statement: &'a Stmt, node: &'a Try) {
        let caught: u64 = node.handlers.iter().map(|handler| self.tally(handler.site)[1]).sum();
        let times = self.times;
        if caught > 0 {
            self.times = None;
        }
        self.block(&node.body, false);
        self.block(&node.otherwise, false);
        if caught > 0 {
            let effects = self.effects(std::slice::from_ref(statement));
            effects.assigned.into_iter().for_each(|variable| self.forget(variable));
            (self.times, self.frames[self.frame].returns) = (None, None);
            let how_often = match (self.stated(caught), times) {
                (Some(caught), Some(times)) if times > 1 => {
                    format!(" in {} of {} tries", number(caught), number(times))
                }
                _ => String::new(),
            };
            let action = format!("caught an error{how_often} at line {}, and went on", self.line(statement.span));
            self.say(statement.span, action, &[]);
        }
        self.block(&node.finally, false);
    }
}
