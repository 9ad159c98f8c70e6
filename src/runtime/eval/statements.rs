//! Executes blocks, branches and loops.
//!
//! With `RESUMABLE`, the code is a generator's. When a `yield` unwinds through a statement, the statement
//! pushes its [`Position`]; on the way back in it pops it and goes straight there. Without it, all
//! of that compiles to nothing.

use super::{Flow, Generator, Position};
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Block, Branch, Expr, For, Stmt, StmtKind, Target, While};

impl Vm {
    /// Where to go on from, if a generator is being resumed.
    #[inline(always)]
    pub(super) fn resumed<const RESUMABLE: bool>(&mut self) -> Option<Position> {
        if RESUMABLE { self.positions.pop() } else { None }
    }

    /// Runs `block`, and if it yields, saves `position` as the way back to it.
    #[inline(always)]
    pub(super) fn block_at<const RESUMABLE: bool>(
        &mut self,
        block: &[Stmt],
        position: impl FnOnce() -> Position,
    ) -> Result<Flow> {
        let flow = self.block::<RESUMABLE>(block)?;
        if RESUMABLE && flow == Flow::Yield {
            self.positions.push(position());
        }
        Ok(flow)
    }

    pub(super) fn block<const RESUMABLE: bool>(&mut self, block: &[Stmt]) -> Result<Flow> {
        let start = self.resumed::<RESUMABLE>().map_or(0, Position::index);
        for (index, statement) in (start..).zip(block.get(start..).unwrap_or_default()) {
            let flow = self.statement::<RESUMABLE>(statement);
            match self.located(flow, statement.span)? {
                Flow::Next => {}
                Flow::Yield if RESUMABLE => {
                    self.positions.push(Position::Index(index));
                    return Ok(Flow::Yield);
                }
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn statement<const RESUMABLE: bool>(&mut self, statement: &Stmt) -> Result<Flow> {
        // Going back into a statement costs a step, like any other node on the way.
        self.charge(if RESUMABLE && !self.positions.is_empty() { 1 } else { statement.cost as usize })?;
        match &statement.kind {
            StmtKind::Expr(expr) => self.eval_into(expr, &mut Scratch::<1>::new()[0])?,
            StmtKind::Assign(target, expr) => {
                let [value] = &mut *Scratch::new();
                self.eval_into(expr, value)?;
                self.adopt_in_place(value);
                self.assign(target, value)?;
            }
            StmtKind::Update(target, op, operand) => self.update(target, *op, operand)?,
            StmtKind::If(arms, otherwise) => return self.if_statement::<RESUMABLE>(arms, otherwise),
            StmtKind::For(node) => return self.for_loop::<RESUMABLE>(node),
            StmtKind::While(node) => return self.while_loop::<RESUMABLE>(node),
            StmtKind::Try(node) => return self.try_statement::<RESUMABLE>(node),
            StmtKind::With(node) => return self.with_statement::<RESUMABLE>(node),
            StmtKind::Match(subject, cases) => return self.match_statement::<RESUMABLE>(subject, cases),
            StmtKind::Yield { value, delegates, result } => return self.yield_statement(value, *delegates, *result),
            StmtKind::Return(expr) => {
                let [value] = &mut *Scratch::new();
                self.eval_into(expr, value)?;
                self.adopt_in_place(value);
                self.passed.set_from(value);
                return Ok(Flow::Return);
            }
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Pass => {}
            StmtKind::AssignMany(targets, value) => self.assign_many(targets, value)?,
            StmtKind::Delete(target) => self.delete(target)?,
            StmtKind::Raise { exception, cause } => return Err(self.raise(exception.as_deref(), cause.as_deref())?),
            StmtKind::Assert(test, message) => self.assert(test, message.as_deref())?,
            StmtKind::Import(import) => self.import(import)?,
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn assign_many(&mut self, targets: &[Target], value: &Expr) -> Result<()> {
        let value = self.eval(value).map(|value| self.adopt(value))?;
        targets.iter().try_for_each(|target| self.assign(target, &mut value.clone()))
    }

    #[inline(always)]
    fn if_statement<const RESUMABLE: bool>(&mut self, arms: &[(Branch, Block)], otherwise: &Block) -> Result<Flow> {
        let outer = self.focus;
        let mut chosen = 0;
        match self.resumed::<RESUMABLE>() {
            Some(position) => chosen = position.index(),
            None => {
                while let Some((test, _)) = arms.get(chosen) {
                    self.charge(test.cost as usize)?;
                    if self.decide(test)? {
                        break;
                    }
                    chosen += 1;
                }
            }
        }
        let block = arms.get(chosen).map_or(otherwise, |(_, block)| block);
        let flow = match &**block {
            [] => Flow::Next,
            [Stmt { kind: StmtKind::Continue, .. }] => self.charge(1).map(|()| Flow::Continue)?,
            _ => self.block_at::<RESUMABLE>(block, || Position::Index(chosen))?,
        };
        // After `if ...: return`, the rest of the function is the other branch.
        if !outer.in_loop
            && !matches!(arms.first().and_then(|(_, block)| block.last()), Some(Stmt { kind: StmtKind::Return(_), .. }))
        {
            self.focus = outer;
        }
        Ok(flow)
    }

    #[inline(never)]
    fn for_loop<const RESUMABLE: bool>(&mut self, node: &For) -> Result<Flow> {
        let (iter, mut resumed_focus) = match self.resumed::<RESUMABLE>() {
            Some(Position::Loop(Some(iter), focus)) => (iter, Some(focus)),
            Some(_) => return self.block_at::<RESUMABLE>(&node.otherwise, || Position::Index(0)),
            None => {
                self.tally(node.site, false);
                let iter = self.eval(&node.iterable).and_then(|iterable| self.iterate(&iterable));
                (self.located(iter, node.iterable.span)?, None)
            }
        };
        let outer = self.focus;
        let flow = loop {
            if RESUMABLE && let Some(focus) = resumed_focus.take() {
                self.focus = focus;
            } else {
                let found = self.next_pass(&iter, &node.target, outer, outer.enclosing_record());
                if !self.located(found, node.iterable.span)? {
                    return self.block_at::<RESUMABLE>(&node.otherwise, || Position::Index(0));
                }
                self.tally(node.site, true);
            }
            match self.block::<RESUMABLE>(&node.body)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break Flow::Next,
                Flow::Return => break Flow::Return,
                Flow::Yield => {
                    self.positions.push(Position::Loop(Some(iter), self.focus));
                    return Ok(Flow::Yield);
                }
            }
        };
        self.focus = outer;
        Generator::close_if_abandoned(self, &iter)?;
        Ok(flow)
    }

    #[inline(never)]
    fn while_loop<const RESUMABLE: bool>(&mut self, node: &While) -> Result<Flow> {
        let mut resumed_focus = match self.resumed::<RESUMABLE>() {
            Some(Position::Loop(_, focus)) => Some(focus),
            Some(_) => return self.block_at::<RESUMABLE>(&node.otherwise, || Position::Index(0)),
            None => None,
        };
        let outer = self.focus;
        let flow = loop {
            if RESUMABLE && let Some(focus) = resumed_focus.take() {
                self.focus = focus;
            } else {
                self.begin_pass(Origin::NONE, outer.enclosing_record());
                if !self.test_branch(&node.test)? {
                    self.focus = outer;
                    return self.block_at::<RESUMABLE>(&node.otherwise, || Position::Index(0));
                }
            }
            match self.block::<RESUMABLE>(&node.body)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break Flow::Next,
                Flow::Return => break Flow::Return,
                Flow::Yield => {
                    self.positions.push(Position::Loop(None, self.focus));
                    return Ok(Flow::Yield);
                }
            }
        };
        self.focus = outer;
        Ok(flow)
    }
}
