//! Lowers what opens a scope: functions, lambdas, comprehensions and generator expressions.

use std::sync::Arc;

use rustpython_parser::ast;

use super::expressions::string_literal;
use super::scopes::{Role, ScopeKind};
use super::{Lowerer, span_of};
use crate::syntax::sieves::Sieve;
use crate::syntax::tree::{
    Arity, Block, Clause, Clauses, Code, Comprehension, Expr, ExprKind, FunctionDef, GeneratorExpr, Name, Output,
    StmtKind,
};
use crate::syntax::{Refusal, Result, Span};

impl Lowerer<'_> {
    pub(super) fn function_def(
        &mut self,
        name: &str,
        arguments: &ast::Arguments,
        decorators: &[ast::Expr],
        body: &[ast::Stmt],
        span: Span,
    ) -> Result<StmtKind> {
        let doc = body.first().and_then(ast::Stmt::as_expr_stmt).and_then(|first| string_literal(&first.value));
        let decorators = self.each(decorators, Self::expr)?;
        let kind = self.function(name, arguments, doc, decorators, |this| {
            // A docstring, `global` and `nonlocal` have done their work by now.
            let mut block = this.block(&body[usize::from(doc.is_some())..])?.into_vec();
            block.retain(|statement| !matches!(statement.kind, StmtKind::Pass));
            Ok(block.into())
        })?;
        Ok(StmtKind::Assign(self.name_target(name, Role::Bound), self.node(kind, span)))
    }

    pub(super) fn lambda(&mut self, node: &ast::ExprLambda) -> Result<ExprKind> {
        self.function("<lambda>", &node.args, None, Box::default(), |this| {
            let mut body = Vec::new();
            this.emit(span_of(&*node.body), &mut body, |this| Ok(StmtKind::Return(this.expr(&node.body)?)))?;
            Ok(body.into())
        })
    }

    fn function(
        &mut self,
        name: &str,
        arguments: &ast::Arguments,
        doc: Option<&str>,
        decorators: Box<[Expr]>,
        body: impl FnOnce(&mut Self) -> Result<Block>,
    ) -> Result<ExprKind> {
        let ast::Arguments { posonlyargs, args, vararg, kwonlyargs, kwarg, .. } = arguments;
        let named = || posonlyargs.iter().chain(args).chain(kwonlyargs);
        let defaults = self.each(named(), |this, parameter| this.optional(parameter.default.as_deref()))?;
        let arity = Arity {
            positional_only: posonlyargs.len(),
            positional: posonlyargs.len() + args.len(),
            named: defaults.len(),
            rest: vararg.is_some(),
            keywords: kwarg.is_some(),
        };
        let parameters = named().map(|parameter| &parameter.def).chain(vararg.as_deref()).chain(kwarg.as_deref());
        let parameters: Box<[Name]> = parameters.map(|parameter| self.mangled(&parameter.arg)).collect();

        self.scopes.open(ScopeKind::Function, name);
        let outer = (std::mem::take(&mut self.loops), std::mem::take(&mut self.yields));
        let outer_receiver =
            std::mem::replace(&mut self.first_parameter, parameters[..arity.positional].first().cloned());
        for parameter in &parameters {
            self.scopes.place(parameter, Role::Parameter);
        }
        let body = body(self)?;
        let code = Code {
            source: self.source.clone(),
            name: name.into(),
            qualified_name: self.scopes.qualified_name().into(),
            doc: doc.map(dedent_doc),
            parameters,
            arity,
            frame: self.scopes.frame_layout(),
            body,
            is_generator: self.yields > 0,
        };
        (self.loops, self.yields) = outer;
        self.first_parameter = outer_receiver;
        self.scopes.close();
        Ok(ExprKind::Function(Box::new(FunctionDef { code: Arc::new(code), defaults, decorators })))
    }

    pub(super) fn comprehension(&mut self, expr: &ast::Expr) -> Result<ExprKind> {
        let (generators, element, value) = match expr {
            ast::Expr::ListComp(node) => (&node.generators, &node.elt, None),
            ast::Expr::SetComp(node) => (&node.generators, &node.elt, None),
            ast::Expr::DictComp(node) => (&node.generators, &node.key, Some(&node.value)),
            _ => return Err(Refusal::invalid(span_of(expr), "invalid syntax")),
        };
        self.with_clauses(ScopeKind::Comprehension, generators, |this, iterable, clauses| {
            let element = this.branch(element)?;
            let output = match value {
                Some(value) => Output::Dict(element, this.branch(value)?),
                None if expr.is_set_comp_expr() => Output::Set(element),
                None => Output::List(element),
            };
            Ok(ExprKind::Comprehension(Box::new(Comprehension {
                iterable,
                clauses,
                output,
                cells: this.scopes.cells(),
            })))
        })
    }

    pub(super) fn generator_expr(&mut self, node: &ast::ExprGeneratorExp) -> Result<ExprKind> {
        self.with_clauses(ScopeKind::Generator, &node.generators, |this, iterable, clauses| {
            let element = this.branch(&node.elt)?;
            Ok(ExprKind::Generator(
                Box::new(iterable),
                Arc::new(GeneratorExpr {
                    source: this.source.clone(),
                    clauses,
                    element,
                    frame: this.scopes.frame_layout(),
                }),
            ))
        })
    }

    /// Lowers the first iterable, then the clauses and `finish` in a scope of their own.
    fn with_clauses(
        &mut self,
        kind: ScopeKind,
        generators: &[ast::Comprehension],
        finish: impl FnOnce(&mut Self, Expr, Clauses) -> Result<ExprKind>,
    ) -> Result<ExprKind> {
        let Some(first) = generators.first() else { return Err(Refusal::invalid(0, "invalid syntax")) };
        let iterable = self.expr(&first.iter)?;
        self.scopes.open(kind, "<genexpr>");
        self.loops += 1;
        let clauses = generators.iter().enumerate().map(|(position, generator)| {
            let span = span_of(&generator.target);
            if generator.is_async {
                self.refuse(span, "`async for`");
            }
            let (target, _) = self.costed(|this| this.target(&generator.target))?;
            let conditions = self.each(&generator.ifs, Self::condition)?;
            let next_iterable = generators.get(position + 1).map(|next| self.branch(&next.iter)).transpose()?;
            let sieve = conditions.first().and_then(|test| Sieve::of(&target, test, true));
            Ok(Clause { target, conditions, sieve, next_iterable, site: self.site(), span })
        });
        let clauses = clauses.collect::<Result<_>>()?;
        let lowered = finish(self, iterable, clauses)?;
        self.loops -= 1;
        self.scopes.close();
        Ok(lowered)
    }
}

/// Python 3.13 strips a docstring's common indentation when it compiles it.
pub(super) fn dedent_doc(doc: &str) -> Box<str> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut lines = doc.split('\n');
    let first = lines.next().unwrap_or_default().trim_start_matches(' ');
    let margin = lines.clone().filter(|line| indent(line) < line.len()).map(indent).min().unwrap_or(0);
    let lines: Vec<_> = [first].into_iter().chain(lines.map(|line| &line[margin.min(indent(line))..])).collect();
    lines.join("\n").into()
}
