//! Which top-level statements each one needs, as they turn out in this run.
//!
//! Globals are followed at no cost to loops: between statements they are all put aside, so that a statement's
//! first use of one finds its slot empty and takes the slow path, which brings it back. Changes to containers are
//! followed by their [`Stamp`](crate::runtime::value::Stamp)s.

use super::Tally;
use crate::runtime::prelude::*;
use crate::runtime::value::{Activity, Mark};
use crate::syntax::tree::{Program, Slot, StmtKind, TopLevel};

/// The work and the memory of tracing are not charged. A script past either bound cites every statement that ran.
const MAX_STATEMENTS: usize = 4096;
const MAX_GLOBALS_TIMES_STATEMENTS: usize = 1 << 22;

pub(crate) struct Traced {
    /// How many top-level statements were begun.
    pub(crate) begun: usize,
    /// The positions of those behind the result and the printed text, in order.
    pub(crate) cited: Vec<usize>,
    /// By site.
    pub(crate) tallies: Vec<Tally>,
    pub(crate) rows: super::RowCounts,
}

/// A global as it was when the running statement began.
struct Aside {
    slot: u32,
    value: Value,
    writer: Option<usize>,
    /// The slot is the truth again, even if it is empty.
    is_recalled: bool,
}

/// A set of statements.
#[derive(Clone)]
struct Statements(Vec<u64>);

impl Statements {
    fn none_of(count: usize) -> Self {
        Self(vec![0; count.div_ceil(64)])
    }

    fn insert(&mut self, statement: usize) {
        self.0[statement / 64] |= 1 << (statement % 64);
    }

    fn contains(&self, statement: usize) -> bool {
        self.0[statement / 64] >> (statement % 64) & 1 == 1
    }
}

#[derive(Default)]
pub(in crate::runtime) struct Trace {
    /// In the order of their slots.
    globals: Vec<Aside>,
    /// What each statement needs directly. The last is running, or stands for taking the result.
    needs: Vec<Statements>,
    /// The statements that printed or made artifacts, and the one whose value is the result.
    answering: Vec<usize>,
    /// The statements that are expressions with a value other than `None`.
    valued: Vec<usize>,
    /// Only a statement that changes a container uses up a mark. Marks go round, and on from script to script.
    mark: Mark,
    holders: Vec<(Mark, usize)>,
    output: usize,
    begun: usize,
    /// `None` while nothing is traced.
    outer: Option<Interrupted>,
}

/// The activity of the run that this one is nested in, if any. It is noted again when this is dropped.
struct Interrupted(Box<Activity>);

impl Vm {
    pub(super) fn start_trace(&mut self, statements: usize) {
        for input in &self.inputs {
            let global = self.global_slots.get(&*input.name).map(|&slot| &self.stack[slot as usize]);
            input.is_global.set(global.is_some_and(|global| input.is_root(global)));
        }
        self.trace = Trace { mark: self.trace.mark.max(1), output: self.output_so_far(), ..Trace::default() };
        if statements > MAX_STATEMENTS || statements * self.global_slots.len() > MAX_GLOBALS_TIMES_STATEMENTS {
            return;
        }
        let aside = |&slot: &u32| Aside {
            slot,
            value: std::mem::replace(&mut self.stack[slot as usize], Value::UNBOUND),
            writer: None,
            is_recalled: false,
        };
        self.trace.globals = self.global_slots.values().map(aside).collect();
        self.trace.globals.sort_unstable_by_key(|global| global.slot);
        self.trace.needs.push(Statements::none_of(0));
        self.trace.outer = Some(Interrupted(Box::new(Activity::new(self.trace.mark).swap_in())));
    }

    /// Runs the next top-level statement. `work` tells whether it was an expression with a value other than `None`.
    pub(super) fn traced(&mut self, outline: &TopLevel, work: impl FnOnce(&mut Self) -> Result<bool>) -> Result<()> {
        let statement = self.trace.begun;
        self.trace.begun += 1;
        let has_value = work(self);
        if self.trace.outer.is_some() {
            self.trace.valued.extend(matches!(has_value, Ok(true)).then_some(statement));
            self.end_statement(&outline.may_change);
            self.trace.needs.push(Statements::none_of(statement + 1));
        }
        has_value.map(drop)
    }

    /// The statement that has just ended gave the result.
    pub(super) fn note_result_statement(&mut self) {
        self.trace.answering.push(self.trace.begun - 1);
    }

    /// It grows whenever something is printed or an artifact changes.
    fn output_so_far(&self) -> usize {
        self.printed.text.len() + self.artifacts.changes
    }

    fn end_statement(&mut self, may_change: &[u32]) {
        let output = self.output_so_far();
        let trace = &mut self.trace;
        let statement = trace.needs.len() - 1;
        if std::mem::replace(&mut trace.output, output) != output {
            trace.answering.push(statement);
        }
        for global in &mut trace.globals {
            let now = std::mem::replace(&mut self.stack[global.slot as usize], Value::UNBOUND);
            let is_untouched = match std::mem::take(&mut global.is_recalled) {
                true => now.is(&global.value) && now.origin() == global.value.origin(),
                false => now.is_unbound(),
            };
            if !is_untouched {
                (global.value, global.writer) = (now, Some(statement));
            } else if may_change.binary_search(&global.slot).is_ok() {
                // A loop that found nothing to add is the reason why a total is still zero.
                global.writer.replace(statement).into_iter().for_each(|earlier| trace.needs[statement].insert(earlier));
            }
        }
        let activity = Activity::new(trace.mark).swap_in();
        for &(mark, holder) in &trace.holders {
            // A statement that takes over a mark must stand in for its last holder too.
            if activity.found[usize::from(mark)] || activity.has_changed && mark == activity.own {
                trace.needs[statement].insert(holder);
            }
        }
        if activity.has_changed {
            trace.holders.retain(|&(mark, _)| mark != activity.own);
            trace.holders.push((activity.own, statement));
            trace.mark = activity.own.wrapping_add(1).max(1);
            Activity::new(trace.mark).swap_in();
        }
    }

    /// Brings back a global that was put aside, so that its slot is the truth.
    #[cold]
    pub(super) fn recall(&mut self, slot: Slot) {
        let Trace { globals, needs, .. } = &mut self.trace;
        let Some(global) = aside_of(globals, slot).filter(|global| !global.is_recalled) else { return };
        global.is_recalled = true;
        let current = &mut self.stack[slot.index as usize];
        if current.is_unbound() {
            current.put_copy(&global.value);
            needs.last_mut().zip(global.writer).into_iter().for_each(|(needs, writer)| needs.insert(writer));
        } else {
            // It was assigned before it was used, so what it held no longer matters.
            (global.value, global.writer) = (current.clone(), needs.len().checked_sub(1));
        }
    }

    /// Changes how a recalled global is held, which is no statement's doing.
    pub(super) fn replace_untraced(&mut self, slot: Slot, value: Value) {
        if let Some(global) = aside_of(&mut self.trace.globals, slot) {
            global.value = value.clone();
        }
        self.slot_mut(slot).set(value);
    }

    /// Whether a global has a value. This is not a use of it.
    pub(super) fn is_bound(&self, slot: u32) -> bool {
        let aside = position_of(&self.trace.globals, slot).map(|position| &self.trace.globals[position]);
        let aside = aside.filter(|global| !global.is_recalled);
        let has_value = |global: &Value| !global.is_unbound() || global.is_waiting_input();
        has_value(&self.stack[slot as usize]) || aside.is_some_and(|global| has_value(&global.value))
    }

    /// Ends the trace, once the result has been taken, and tells what the run did.
    pub(crate) fn finish_trace(&mut self, program: &Program) -> Traced {
        let cited = self.cited_statements(program);
        let tallies = self.sites.iter_mut().map(|site| std::mem::take(&mut site.tally)).collect();
        Traced {
            begun: std::mem::take(&mut self.trace.begun),
            cited,
            tallies,
            rows: std::mem::take(&mut self.tables.rows),
        }
    }

    fn cited_statements(&mut self, program: &Program) -> Vec<usize> {
        let is_expression =
            |statement: usize| program.body.get(statement).is_none_or(|body| matches!(body.kind, StmtKind::Expr(_)));
        let Some(outer) = self.trace.outer.take() else { return (0..self.trace.begun).collect() };
        self.end_statement(&[]);
        drop(outer);
        for global in std::mem::take(&mut self.trace.globals) {
            self.stack[global.slot as usize] = global.value;
        }
        let Trace { needs, answering, valued, begun, .. } = &mut self.trace;
        let takes_global = needs[*begun].0.iter().any(|&needed| needed != 0);
        answering.push(*begun);
        let mut cited = closure(needs, answering);
        // Run alone, code that ended in an expression would have that as its result.
        if let Some(&last) = cited.last()
            && last + 1 < *begun
            && is_expression(last)
            && (takes_global || valued.contains(&last))
        {
            answering.push((last..*begun).find(|&later| !is_expression(later)).unwrap_or(*begun - 1));
            cited = closure(needs, answering);
        }
        cited
    }
}

fn position_of(globals: &[Aside], slot: u32) -> Option<usize> {
    globals.binary_search_by_key(&slot, |global| global.slot).ok()
}

fn aside_of(globals: &mut [Aside], slot: Slot) -> Option<&mut Aside> {
    globals.get_mut(position_of(globals, slot.index).filter(|_| slot.is_static())?)
}

/// The `roots` and all that they need, in order, without the last, which is no statement.
fn closure(needs: &[Statements], roots: &[usize]) -> Vec<usize> {
    let mut cited = Statements::none_of(needs.len());
    roots.iter().for_each(|&root| cited.insert(root));
    for (statement, needed) in needs.iter().enumerate().rev() {
        if cited.contains(statement) {
            cited.0.iter_mut().zip(&needed.0).for_each(|(all, more)| *all |= more);
        }
    }
    (0..needs.len() - 1).filter(|&statement| cited.contains(statement)).collect()
}

impl Drop for Interrupted {
    fn drop(&mut self) {
        std::mem::replace(&mut *self.0, Activity::new(0)).swap_in();
    }
}
