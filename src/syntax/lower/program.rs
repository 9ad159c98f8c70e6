//! Lowers the top level of a script, and outlines its statements.

use rustpython_parser::ast;

use super::{Lowerer, span_of};
use crate::syntax::tree::{Expr, ExprKind, Program, Stmt, StmtKind, Target, TopLevel};
use crate::syntax::walk::{Part, Walker};
use crate::syntax::{Result, Span, is_changing_method};

impl Lowerer<'_> {
    pub(super) fn program(mut self, suite: &[ast::Stmt], depth: usize) -> Result<Program> {
        let (mut body, mut result, mut outline) = (Vec::new(), None, Vec::new());
        for (position, statement) in suite.iter().enumerate() {
            let span = self.whole_span(statement);
            if let (ast::Stmt::Expr(last), true) = (statement, position + 1 == suite.len()) {
                result = Some(self.with_names_resolved(|this| this.branch(&last.value))?);
                outline.push(TopLevel { span, may_change: Box::default() });
                continue;
            }
            for lowered in self.with_names_resolved(|this| this.block(std::slice::from_ref(statement)))? {
                outline.push(TopLevel { span, may_change: globals_it_may_change(&lowered) });
                body.push(lowered);
            }
        }
        let Self { source, statics, sites, refusals, scopes, .. } = self;
        let (body, outline, frame) = (body.into(), outline.into(), scopes.frame_layout());
        Ok(Program { source: source.clone(), body, result, outline, refusals, frame, statics, sites, depth })
    }

    /// The parser starts a definition after its decorators.
    fn whole_span(&self, statement: &ast::Stmt) -> Span {
        let decorator = match statement {
            ast::Stmt::FunctionDef(node) => node.decorator_list.first(),
            ast::Stmt::ClassDef(node) => node.decorator_list.first(),
            _ => None,
        };
        let before = decorator.and_then(|decorator| self.source.text().get(..span_of(decorator).start as usize));
        let span = span_of(statement);
        Span { start: before.and_then(|before| before.rfind('@')).map_or(span.start, |at| at as u32), ..span }
    }
}

fn globals_it_may_change(statement: &Stmt) -> Box<[u32]> {
    if !matches!(statement.kind, StmtKind::If(..) | StmtKind::For(_) | StmtKind::While(_) | StmtKind::Match(..)) {
        return Box::default();
    }
    let mut slots = Vec::new();
    Walker(|part| {
        match part {
            Part::Target(Target::Store(variable)) if variable.slot.is_static() => slots.push(variable.slot.index),
            Part::Target(Target::Item(operands)) => slots.extend(global_at_root(&operands[0])),
            Part::Target(Target::Attribute(_, owner, _)) => slots.extend(global_at_root(owner)),
            Part::Expr(Expr { kind: ExprKind::MethodCall(call), .. }) if is_changing_method(&call.name) => {
                slots.extend(global_at_root(&call.receiver))
            }
            Part::Expr(Expr { kind: ExprKind::Function(_), .. }) => return false,
            _ => {}
        }
        true
    })
    .statement(statement);
    slots.sort_unstable();
    slots.dedup();
    slots.into()
}

/// The slot of `totals` in `totals[key].items`.
fn global_at_root(mut expr: &Expr) -> Option<u32> {
    loop {
        expr = match &expr.kind {
            ExprKind::Load(variable) => return variable.slot.is_static().then_some(variable.slot.index),
            ExprKind::Item(operands) => &operands[0],
            ExprKind::Field(field) => &field.container,
            ExprKind::Attribute(_, owner, _) => owner,
            _ => return None,
        }
    }
}
