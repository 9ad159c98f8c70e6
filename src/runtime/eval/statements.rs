//! Executes blocks and branches.
//!
//! With `RESUMABLE`, the code is a generator's. When a `yield` unwinds through a statement, the statement
//! pushes its [`Position`]; on the way back in it pops it and goes straight there. Without it, all
//! of that compiles to nothing.

use std::mem::ManuallyDrop;
use std::slice;

use super::{Flow, Position};
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Block, Branch, Expr, Stmt, StmtKind, Target};

impl Vm {
    /// Where to go on from, if a generator is being resumed.
    #[inline(always)]
    pub(super) fn resumed<const RESUMABLE: bool>(&mut self) -> Option<Position> {
        if RESUMABLE { self.positions.pop() } else { None }
    }

    /// Saves the way back into a statement that a `yield` is leaving.
    #[inline(always)]
    pub(super) fn suspend_at(&mut self, position: Position) {
        // With the room made first, the position is written where it is to stay: see `scratch.rs`.
        let position = ManuallyDrop::new(position);
        self.positions.reserve(1);
        self.positions.push(ManuallyDrop::into_inner(position));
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
            self.suspend_at(position());
        }
        Ok(flow)
    }

    #[inline(never)]
    pub(super) fn block<const RESUMABLE: bool>(&mut self, block: &[Stmt]) -> Result<Flow> {
        self.statements::<RESUMABLE>(block)
    }

    /// The same as [`block`](Self::block), for the body of a loop, which spares a call on each pass.
    #[inline(always)]
    pub(super) fn statements<const RESUMABLE: bool>(&mut self, block: &[Stmt]) -> Result<Flow> {
        let start = self.resumed::<RESUMABLE>().map_or(0, Position::index);
        let mut rest = block.get(start..).unwrap_or_default().iter();
        while let Some(statement) = rest.next() {
            let flow = self.statement::<RESUMABLE>(statement, &mut rest);
            match self.located(flow, statement.span)? {
                Flow::Next => {}
                Flow::Yield if RESUMABLE => {
                    self.suspend_at(Position::Index(block.len() - rest.len() - 1));
                    return Ok(Flow::Yield);
                }
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn statement<'a, const RESUMABLE: bool>(
        &mut self,
        statement: &'a Stmt,
        rest: &mut slice::Iter<'a, Stmt>,
    ) -> Result<Flow> {
        // Going back into a statement costs a step, like any other node on the way.
        self.charge(if RESUMABLE && !self.positions.is_empty() { 1 } else { statement.cost as usize })?;
        match &statement.kind {
            StmtKind::Expr(expr) => self.eval_into(expr, &mut Scratch::<1>::new()[0])?,
            StmtKind::Assign(target @ Target::Unpack { .. }, expr) => self.assign_to_several(target, expr)?,
            StmtKind::Assign(target, expr) => self.eval_and_assign(target, expr)?,
            StmtKind::Update(target, op, operand) => self.update(target, *op, operand)?,
            // In a loop there is no focus to put back afterwards, so a last `if` simply goes on with the block that it chose.
            StmtKind::If(arms, otherwise) if !RESUMABLE && self.focus.in_loop() => {
                let mut chosen = otherwise;
                for (test, block) in arms {
                    if self.test_branch(test)? {
                        chosen = block;
                        break;
                    }
                }
                match &**chosen {
                    [] => {}
                    _ if rest.len() == 0 => *rest = chosen.iter(),
                    [Stmt { kind: StmtKind::Continue, .. }] => return self.charge(1).map(|()| Flow::Continue),
                    _ => return self.block::<false>(chosen),
                }
            }
            StmtKind::If(arms, otherwise) => return self.if_statement::<RESUMABLE>(arms, otherwise),
            StmtKind::For(node) => return self.for_loop::<RESUMABLE>(node),
            StmtKind::While(node) => return self.while_loop::<RESUMABLE>(node),
            StmtKind::Return(expr) => {
                let [value] = &mut *Scratch::new();
                self.eval_into(expr, value)?;
                self.adopt_in_place(value);
                self.passed.set_from(value);
                return Ok(Flow::Return);
            }
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            rarer => return self.rarer_statement::<RESUMABLE>(rarer),
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn rarer_statement<const RESUMABLE: bool>(&mut self, kind: &StmtKind) -> Result<Flow> {
        match kind {
            StmtKind::Try(node) => return self.try_statement::<RESUMABLE>(node),
            StmtKind::With(node) => return self.with_statement::<RESUMABLE>(node),
            StmtKind::Match(subject, cases) => return self.match_statement::<RESUMABLE>(subject, cases),
            StmtKind::Yield { value, delegates, result } => return self.yield_statement(value, *delegates, *result),
            StmtKind::AssignMany(targets, value) => self.assign_many(targets, value)?,
            StmtKind::Delete(target) => self.delete(target)?,
            StmtKind::Raise { exception, cause } => return Err(self.raise(exception.as_deref(), cause.as_deref())?),
            StmtKind::Assert(test, message) => self.assert(test, message.as_deref())?,
            StmtKind::Import(import) => self.import(import)?,
            _ => {}
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn assign_many(&mut self, targets: &[Target], value: &Expr) -> Result<()> {
        let value = self.eval(value).map(|value| self.adopt(value))?;
        targets.iter().try_for_each(|target| self.assign(target, &mut value.clone()))
    }

    #[inline(never)]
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
        let flow = self.block_at::<RESUMABLE>(block, || Position::Index(chosen))?;
        // After `if ...: return`, the rest of the function is the other branch.
        if !outer.in_loop()
            && !matches!(arms.first().and_then(|(_, block)| block.last()), Some(Stmt { kind: StmtKind::Return(_), .. }))
        {
            self.focus = outer;
        }
        Ok(flow)
    }
}
