//! Lowers statements.

use rustpython_parser::ast;

use super::expressions::binary_op;
use super::scopes::{Role, ScopeKind};
use super::{Lowerer, span_of, targets};
use crate::syntax::sieves::{Sieve, guard_of};
use crate::syntax::tree::{
    Block, For, Handler, Import, ImportBinding, RESULT_WAS_ASSIGNED, Static, Stmt, StmtKind, Target, Try, Variable,
    While,
};
use crate::syntax::{Refusal, Result, Span};

impl Lowerer<'_> {
    pub(super) fn block(&mut self, statements: &[ast::Stmt]) -> Result<Block> {
        let mut block = Vec::with_capacity(statements.len());
        for statement in statements {
            let span = span_of(statement);
            match statement {
                ast::Stmt::Import(node) => {
                    for alias in &node.names {
                        self.emit(span, &mut block, |this| Ok(this.import(alias)))?;
                    }
                }
                _ => self.emit(span, &mut block, |this| this.statement(statement, span))?,
            }
        }
        Ok(block.into())
    }

    /// Appends the statement that `lower` makes, after any that its yields turn into.
    pub(super) fn emit(
        &mut self,
        span: Span,
        block: &mut Vec<Stmt>,
        lower: impl FnOnce(&mut Self) -> Result<StmtKind>,
    ) -> Result<()> {
        let yields_before = self.yields;
        let outer_assigns_result = std::mem::take(&mut self.assigns_result);
        let (kind, cost) = self.costed(lower)?;
        let mut statement = Stmt { kind, span, cost: cost + 1 };
        if self.yields > yields_before {
            self.hoist_yields(&mut statement, block)?;
        }
        block.push(statement);
        if std::mem::replace(&mut self.assigns_result, outer_assigns_result) && self.source.number.is_some() {
            let slot = self.static_slot(Static::Global(RESULT_WAS_ASSIGNED.into()));
            let flag = Variable { slot, name: RESULT_WAS_ASSIGNED.into(), is_free: false };
            let value = self.constant_node(Static::Bool(true), span);
            block.push(Stmt { kind: StmtKind::Assign(Target::Store(flag), value), span, cost: 0 });
        }
        Ok(())
    }

    fn statement(&mut self, statement: &ast::Stmt, span: Span) -> Result<StmtKind> {
        use ast::Stmt as S;
        Ok(match statement {
            S::Expr(node) => StmtKind::Expr(self.expr(&node.value)?),
            S::Assign(node) => {
                let value = self.expr(&node.value)?;
                self.scopes.bind_once(self.loops == 0);
                let assignment = match &node.targets[..] {
                    [target] => StmtKind::Assign(self.target(target)?, value),
                    targets => StmtKind::AssignMany(self.each(targets, Self::target)?, value),
                };
                self.scopes.bind_once(false);
                assignment
            }
            S::AugAssign(node) => {
                let target = self.single_target(&node.target, |what| {
                    format!("'{what}' is an illegal expression for augmented assignment")
                })?;
                StmtKind::Update(target, binary_op(node.op), self.expr(&node.value)?)
            }
            S::AnnAssign(node) => {
                let value = self.optional(node.value.as_deref())?;
                let target = self
                    .single_target(&node.target, |what| format!("only single target (not {what}) can be annotated"))?;
                self.note_annotation(node)?;
                value.map_or(StmtKind::Pass, |value| StmtKind::Assign(target, value))
            }
            S::Delete(node) => {
                let targets = self.each(&node.targets, |this, target| this.target_for("delete", target))?;
                StmtKind::Delete(Target::Unpack { targets, starred: None })
            }
            S::If(node) => self.if_chain(node)?,
            S::While(node) => {
                let (test, body) = self.in_loop(|this| Ok((this.condition(&node.test)?, this.block(&node.body)?)))?;
                StmtKind::While(Box::new(While { test, body, otherwise: self.block(&node.orelse)? }))
            }
            S::For(node) => self.for_loop(&node.target, &node.iter, &node.body, &node.orelse)?,
            S::Try(node) => self.try_statement(&node.body, &node.handlers, &node.orelse, &node.finalbody)?,
            S::Match(node) => self.match_statement(node)?,
            S::FunctionDef(node) => {
                self.function_def(&node.name, &node.args, &node.decorator_list, &node.body, span)?
            }
            S::Return(_) if self.scopes.kind() != ScopeKind::Function => {
                return Err(Refusal::invalid(span, "'return' outside function"));
            }
            S::Return(node) => StmtKind::Return(self.expr_or_none(node.value.as_deref(), span)?),
            S::Raise(node) => StmtKind::Raise {
                exception: self.optional(node.exc.as_deref())?.map(Box::new),
                cause: self.optional(node.cause.as_deref())?.map(Box::new),
            },
            S::Assert(node) => {
                let test = self.expr(&node.test)?;
                StmtKind::Assert(
                    test,
                    node.msg.as_deref().map(|message| self.branch(message).map(Box::new)).transpose()?,
                )
            }
            S::ImportFrom(node) => self.import_from(node, span)?,
            S::Global(node) => self.declare(&node.names, Role::Global, span)?,
            S::Nonlocal(node) => self.declare(&node.names, Role::Nonlocal(span), span)?,
            S::Break(_) if self.loops == 0 => return Err(Refusal::invalid(span, "'break' outside loop")),
            S::Continue(_) if self.loops == 0 => return Err(Refusal::invalid(span, "'continue' not properly in loop")),
            S::Break(_) => StmtKind::Break,
            S::Continue(_) => StmtKind::Continue,
            S::Pass(_) | S::Import(_) => StmtKind::Pass,
            S::ClassDef(node) => self.class_def(node)?,
            S::With(node) => self.with_statement(&node.items, &node.body, span)?,
            S::TypeAlias(_) => {
                self.refuse(span, "the `type` statement");
                StmtKind::Pass
            }
            S::TryStar(node) => {
                self.refuse(span, "`except*`");
                self.try_statement(&node.body, &node.handlers, &node.orelse, &node.finalbody)?
            }
            S::AsyncFunctionDef(node) => {
                self.refuse(span, "`async`");
                self.function_def(&node.name, &node.args, &node.decorator_list, &node.body, span)?
            }
            S::AsyncFor(node) => {
                self.refuse(span, "`async for`");
                self.for_loop(&node.target, &node.iter, &node.body, &node.orelse)?
            }
            S::AsyncWith(node) => {
                self.refuse(span, "`async with`");
                self.with_statement(&node.items, &node.body, span)?
            }
        })
    }

    fn for_loop(
        &mut self,
        target: &ast::Expr,
        iterable: &ast::Expr,
        body: &[ast::Stmt],
        otherwise: &[ast::Stmt],
    ) -> Result<StmtKind> {
        let (iterable, target) = (self.expr(iterable)?, self.target(target)?);
        let (body, otherwise) = (self.in_loop(|this| this.block(body))?, self.block(otherwise)?);
        let sieve = guard_of(&body).and_then(|(test, wanted, _)| Sieve::of(&target, test, wanted));
        Ok(StmtKind::For(Box::new(For { target, iterable, body, otherwise, sieve, site: self.site() })))
    }

    fn in_loop<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.loops += 1;
        let lowered = lower(self)?;
        self.loops -= 1;
        Ok(lowered)
    }

    fn single_target(&mut self, target: &ast::Expr, complaint: impl FnOnce(&str) -> String) -> Result<Target> {
        match target {
            ast::Expr::Name(_) | ast::Expr::Subscript(_) | ast::Expr::Attribute(_) => self.target(target),
            _ => Err(Refusal::invalid(span_of(target), complaint(targets::describe(target)))),
        }
    }

    fn if_chain(&mut self, mut node: &ast::StmtIf) -> Result<StmtKind> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.condition(&node.test)?, self.block(&node.body)?));
            match &node.orelse[..] {
                [ast::Stmt::If(next)] => node = next,
                otherwise => return Ok(StmtKind::If(arms.into(), self.block(otherwise)?)),
            }
        }
    }

    fn try_statement(
        &mut self,
        body: &[ast::Stmt],
        handlers: &[ast::ExceptHandler],
        otherwise: &[ast::Stmt],
        finally: &[ast::Stmt],
    ) -> Result<StmtKind> {
        let body = self.block(body)?;
        let mut remaining = handlers.len();
        let handlers = self.each(handlers, |this, ast::ExceptHandler::ExceptHandler(handler)| {
            remaining -= 1;
            if handler.type_.is_none() && remaining > 0 {
                return Err(Refusal::invalid(span_of(handler), "default 'except:' must be last"));
            }
            let class = handler.type_.as_deref().map(|class| this.branch(class)).transpose()?;
            let target = handler.name.as_ref().map(|name| this.name_target(name, Role::Bound));
            Ok(Handler { class, site: this.site(), target, body: this.block(&handler.body)? })
        })?;
        let (otherwise, finally) = (self.block(otherwise)?, self.block(finally)?);
        Ok(StmtKind::Try(Box::new(Try { body, handlers, otherwise, finally })))
    }

    fn declare(&mut self, names: &[ast::Identifier], role: Role, span: Span) -> Result<StmtKind> {
        names.iter().try_for_each(|name| self.scopes.declare(&self.mangled(name), role, span))?;
        Ok(StmtKind::Pass)
    }

    fn import(&mut self, alias: &ast::Alias) -> StmtKind {
        let binding = match &alias.asname {
            Some(name) => ImportBinding::Module(self.name_target(name, Role::Bound)),
            None => {
                ImportBinding::Package(self.name_target(alias.name.split('.').next().unwrap_or_default(), Role::Bound))
            }
        };
        StmtKind::Import(Box::new(Import { module: alias.name.as_str().into(), binding }))
    }

    fn import_from(&mut self, node: &ast::StmtImportFrom, span: Span) -> Result<StmtKind> {
        let Some(module) = node.module.as_ref().filter(|_| node.level.is_none_or(|level| level.to_u32() == 0)) else {
            self.refuse(span, "a relative import");
            return Ok(StmtKind::Pass);
        };
        self.postpones_annotations |=
            module.as_str() == "__future__" && node.names.iter().any(|alias| alias.name.as_str() == "annotations");
        let binding = if node.names.iter().all(|alias| alias.name.as_str() != "*") {
            ImportBinding::Members(self.each(&node.names, |this, alias| {
                this.cost += 1;
                Ok((
                    alias.name.as_str().into(),
                    this.name_target(alias.asname.as_ref().unwrap_or(&alias.name), Role::Bound),
                ))
            })?)
        } else if self.scopes.kind() == ScopeKind::Module {
            ImportBinding::Everything
        } else {
            return Err(Refusal::invalid(span, "import * only allowed at module level"));
        };
        Ok(StmtKind::Import(Box::new(Import { module: module.as_str().into(), binding })))
    }
}
