//! Comprehensions and generator expressions, which share one loop over their clauses.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use smallvec::SmallVec;

use super::conditions::Truth;
use super::generators::{already_executing, leaked_stop};
use crate::runtime::ops::Visit;
use crate::runtime::prelude::*;
use crate::runtime::value::{Scratch, Variable};
use crate::syntax::sieves::Picking;
use crate::syntax::tree::{Clause, Comprehension, Expr, GeneratorExpr, Output};

/// A clause that is being iterated, and the record of the clause around it.
struct Level {
    iter: Iter,
    enclosing: Origin,
}

type Levels = SmallVec<[Level; 1]>;

impl Vm {
    fn outermost_level(&mut self, iterable: &Expr, clauses: &[Clause]) -> Result<Levels> {
        clauses.first().map(|first| self.tally(first.site, false));
        Ok(SmallVec::from_buf([Level { iter: self.eval_iterable(iterable)?, enclosing: Origin::NONE }]))
    }

    /// Calls `emit` for each combination that passes the conditions, with the innermost iterator, until it returns false.
    /// `levels` is left where the loop stopped, and is empty when the loop is done.
    #[inline(always)]
    fn run_clauses(
        &mut self,
        clauses: &[Clause],
        levels: &mut Levels,
        mut emit: impl FnMut(&mut Self, &Iter) -> Result<bool>,
    ) -> Result<()> {
        let outer = self.focus;
        let mut run = |vm: &mut Self| {
            while let (Some(level), Some(clause)) = (levels.last(), clauses.get(levels.len().wrapping_sub(1))) {
                let enclosing = level.enclosing.or(outer.enclosing_record());
                'items: loop {
                    let got_through = match &clause.sieve {
                        Some(sieve) => vm.sift(&level.iter, sieve, clause.site)?,
                        None => false,
                    };
                    let found = vm.next_pass(&level.iter, &clause.target, &outer, enclosing);
                    if !vm.located(found, clause.span)? {
                        // Unlike `pop`, this drops it where it lies.
                        levels.truncate(levels.len() - 1);
                        break;
                    }
                    vm.tally(clause.site, true);
                    let mut conditions = clause.conditions.iter();
                    if let Some(sieve) = &clause.sieve
                        && let Some(guard) = conditions.next()
                        && !vm.test_guard(guard, sieve, got_through)?
                    {
                        continue;
                    }
                    for condition in conditions {
                        if !vm.test_branch(condition)? {
                            continue 'items;
                        }
                    }
                    if let Some(iterable) = &clause.next_iterable {
                        vm.charge(iterable.cost as usize)?;
                        levels.push(Level { iter: vm.eval_iterable(&iterable.expr)?, enclosing: vm.focus.record() });
                        break;
                    } else if !emit(vm, &level.iter)? {
                        return Ok(());
                    }
                }
            }
            Ok(())
        };
        let result = run(self);
        self.focus = outer;
        result
    }

    #[inline(never)]
    pub(super) fn eval_comprehension(&mut self, node: &Comprehension, out: &mut Value) -> Result<()> {
        self.comprehend(node).map(|container| out.put(container))
    }

    fn comprehend(&mut self, node: &Comprehension) -> Result<Value> {
        let mut levels = self.outermost_level(&node.iterable, &node.clauses)?;
        for &cell in &node.cells {
            self.stack[(self.frame_base + cell) as usize] = Variable::create(Value::UNBOUND)?;
        }
        match &node.output {
            Output::List(item) => {
                let (mut items, picking) = (Items::new(), Picking::of(&node.clauses, item));
                self.run_clauses(&node.clauses, &mut levels, |vm, iter| {
                    items.push(Value::UNBOUND)?;
                    let Some(place) = items.last_mut() else { return Ok(false) };
                    vm.eval_branch_into(item, place)?;
                    vm.adopt_in_place(place);
                    if let Some(picking) = picking.as_ref().filter(|_| iter.has_many_records()) {
                        vm.pick(
                            iter,
                            picking,
                            #[inline(always)]
                            |pick| items.append_from(pick).is_ok(),
                        )?;
                    }
                    Ok(true)
                })?;
                Value::list(items)
            }
            Output::Set(member) => {
                let (set, picking) = (Set::new(false)?, Picking::of(&node.clauses, member));
                self.run_clauses(&node.clauses, &mut levels, |vm, iter| {
                    let [value] = &mut *Scratch::new();
                    vm.eval_branch_into(member, value)?;
                    vm.adopt_in_place(value);
                    let len = set.len();
                    set.add_from(vm, value)?;
                    // Only repeats can be passed over, and one suggests more.
                    if let Some(picking) = picking.as_ref().filter(|_| set.len() == len && iter.has_many_records()) {
                        vm.pick(
                            iter,
                            picking,
                            #[inline(always)]
                            |pick| set.recall(pick) == Some(true),
                        )?;
                    }
                    Ok(true)
                })?;
                Ok(set.into_value())
            }
            Output::Dict(key, value) => Value::dict(0, |dict| {
                self.run_clauses(&node.clauses, &mut levels, |vm, _| {
                    let [own_key, own_value] = &mut *Scratch::new();
                    vm.eval_branch_into(key, own_key)?;
                    vm.eval_branch_into(value, own_value)?;
                    vm.adopt_in_place(own_value);
                    dict.insert_from(vm, own_key, own_value).map(|()| true)
                })
            }),
        }
    }

    #[inline(never)]
    pub(super) fn eval_generator(&mut self, iterable: &Expr, code: &Arc<GeneratorExpr>, out: &mut Value) -> Result<()> {
        let (levels, layout) = (self.outermost_level(iterable, &code.clauses)?, &code.frame);
        self.charge(1 + layout.size as usize / 2)?;
        let mut frame = Items::from_exact((0..layout.size).map(|_| Value::UNBOUND))?;
        for capture in &layout.captures {
            frame[capture.inner as usize].put_copy(&self.stack[(self.frame_base + capture.outer) as usize]);
        }
        for &cell in &layout.cells {
            frame[cell as usize] = Variable::create(Value::UNBOUND)?;
        }
        let held = Held::items::<Level>(if code.clauses.len() > 1 { 2 * code.clauses.len() } else { 0 })?;
        let state = RefCell::new(Some(Suspended { frame, levels }));
        out.put_result(Value::object(GeneratorExpression {
            code: code.clone(),
            state,
            is_tracked: Cell::new(false),
            _held: held,
        }))
    }
}

const NAME: &str = "<genexpr>";

struct Suspended {
    frame: Items,
    levels: Levels,
}

pub(in crate::runtime) struct GeneratorExpression {
    code: Arc<GeneratorExpr>,
    /// Borrowed while it runs, and `None` once it is done.
    state: RefCell<Option<Suspended>>,
    /// Only by running can it come to hold itself, so it is tracked when it is first suspended.
    is_tracked: Cell<bool>,
    _held: Held,
}

impl GeneratorExpression {
    /// Ends it, as anything that is thrown in does.
    pub(super) fn abandon(&self) -> Result<()> {
        let state = self.state.try_borrow_mut().map_err(|_| already_executing())?.take();
        drop(state);
        Ok(())
    }

    /// Hands items to `visit` until it returns false, and [gathers](Vm::gather) what they cite.
    pub(in crate::runtime) fn run(
        &self,
        vm: &mut Vm,
        this: &Value,
        gathered: &mut Option<Origin>,
        visit: Visit,
    ) -> Result<()> {
        // An error of the consumer's did not happen inside the generator.
        let (mut consumer_error, [item]) = (None, &mut *Scratch::new());
        self.resume(
            vm,
            this,
            item,
            #[inline(always)]
            |vm, item| {
                vm.gather(gathered, item);
                let goes_on = visit(vm, item).map(bool::from).unwrap_or_else(|mut error| {
                    error.note_record(vm.focus.record());
                    consumer_error = Some(error);
                    false
                });
                item.vacate();
                goes_on
            },
        )?;
        consumer_error.map_or(Ok(()), Err)
    }

    /// Writes each item to `item`, for as long as `goes_on`, which must then have vacated that.
    #[inline(always)]
    fn resume(
        &self,
        vm: &mut Vm,
        this: &Value,
        item: &mut Value,
        mut goes_on: impl FnMut(&mut Vm, &mut Value) -> bool,
    ) -> Result<()> {
        let mut state = self.state.try_borrow_mut().map_err(|_| already_executing())?;
        let Some(Suspended { frame, levels }) = &mut *state else { return Ok(()) };
        let result = vm.in_suspended_frame(
            frame,
            NAME,
            &self.code.source,
            #[inline(always)]
            |vm| {
                vm.run_clauses(
                    &self.code.clauses,
                    levels,
                    #[inline(always)]
                    |vm, _| {
                        vm.eval_branch_into(&self.code.element, item)?;
                        vm.adopt_in_place(item);
                        Ok(goes_on(vm, item))
                    },
                )
            },
        );
        if result.is_err() || levels.is_empty() {
            *state = None;
        } else if !self.is_tracked.replace(true) {
            this.track_object().inspect_err(|_| *state = None)?;
        }
        result.map_err(leaked_stop)
    }
}

impl Object for GeneratorExpression {
    fn class() -> &'static NativeType {
        &types::GENERATOR
    }

    fn release(&self) {
        self.state.take();
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "<generator object {NAME}>")?))
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &mut Vm, this: &Value) -> Result<Option<Value>> {
        let [item] = &mut *Scratch::new();
        Ok(bool::from(self.next_into(vm, this, item)?).then(|| item.take()))
    }

    fn next_into(&self, vm: &mut Vm, this: &Value, out: &mut Value) -> Result<Truth> {
        let mut is_found = false;
        self.resume(vm, this, out, |_, _| {
            is_found = true;
            false
        })?;
        Ok(is_found.into())
    }
}
