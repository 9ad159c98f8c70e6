//! The parser's tree to ours: resolves names, counts steps, and refuses what the parser lets through.
//!
//! Whether a variable needs a cell depends on code that comes after it, so a top-level statement that opens a scope is
//! lowered twice. The first pass only fills in the [`Scopes`]; its tree is thrown away.

mod classes;
mod expressions;
mod functions;
mod patterns;
mod program;
mod scopes;
mod statements;
mod targets;
mod yields;

use std::sync::Arc;

use rustpython_parser::ast::{self, Ranged};

use super::tokens::Template;
use super::tree::{Branch, Expr, ExprKind, Form, Name, Occupied, Program, Site, Slot, Static, Statics, Variable};
use super::{Refusal, Result, Source, Span};
pub(crate) use classes::mangle;
use scopes::Scopes;

/// About how much source there is for each distinct global or constant.
const BYTES_PER_STATIC: usize = 16;

pub(super) fn program(
    source: &Arc<Source>,
    occupied: &Occupied,
    suite: &[ast::Stmt],
    templates: &[Template],
    depth: usize,
) -> Result<Program> {
    Lowerer::new(source, occupied, templates).program(suite, depth)
}

struct Lowerer<'a> {
    source: &'a Arc<Source>,
    templates: &'a [Template],
    scopes: Scopes,
    statics: Statics,
    sites: Site,
    /// Steps for the nodes lowered since the current statement or branch began.
    cost: u32,
    /// The loops of the current function that enclose the position.
    loops: usize,
    /// The yields lowered so far in the current function.
    yields: usize,
    class: Option<classes::EnclosingClass>,
    /// That of the current function, which a bare `super()` takes as its receiver.
    first_parameter: Option<Name>,
    /// The `with` items that enclose the position.
    open_contexts: usize,
    postpones_annotations: bool,
    /// The current statement assigns the global `result`.
    assigns_result: bool,
    refusals: Vec<Refusal>,
    /// The names that follow an `@` in the source, once they are needed.
    mentioned: Option<Vec<&'a str>>,
}

impl<'a> Lowerer<'a> {
    fn new(source: &'a Arc<Source>, occupied: &Occupied, templates: &'a [Template]) -> Self {
        let mut statics = occupied.statics.clone();
        statics.reserve(source.text().len() / BYTES_PER_STATIC);
        Self {
            scopes: Scopes::new(),
            statics,
            sites: occupied.sites,
            cost: 0,
            loops: 0,
            yields: 0,
            source,
            templates,
            class: None,
            first_parameter: None,
            open_contexts: 0,
            postpones_annotations: false,
            assigns_result: false,
            refusals: Vec::new(),
            mentioned: None,
        }
    }

    /// Lowers a top-level statement, and does so again if its names could not be resolved the first time.
    fn with_names_resolved<T>(&mut self, lower: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        let (statics, sites, refusals) = (self.statics.len(), self.sites, self.refusals.len());
        let first_scope = self.scopes.begin_statement();
        let lowered = lower(self)?;
        if !self.scopes.resolve_from(first_scope)? {
            return Ok(lowered);
        }
        self.statics.truncate(statics);
        self.refusals.truncate(refusals);
        self.sites = sites;
        lower(self)
    }

    /// Notes a construct that is not supported. Lowering goes on, to find the others.
    fn refuse(&mut self, span: Span, what: &str) {
        self.refusals.push(Refusal::unsupported(span, what));
    }

    /// Runs `lower` and returns what it made with its cost, which is not added to the cost around it.
    fn costed<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, u32)> {
        let outer = std::mem::take(&mut self.cost);
        let lowered = lower(self)?;
        Ok((lowered, std::mem::replace(&mut self.cost, outer)))
    }

    fn branch(&mut self, expr: &ast::Expr) -> Result<Branch> {
        self.costed(|this| this.expr(expr)).map(|(expr, cost)| Branch { cost, site: self.site(), expr })
    }

    /// Lowers each of `items`.
    fn each<'i, I: 'i, T>(
        &mut self,
        items: impl IntoIterator<Item = &'i I>,
        mut lower: impl FnMut(&mut Self, &'i I) -> Result<T>,
    ) -> Result<Box<[T]>> {
        // Collecting results would not know the length, and would grow the buffer only to shrink it.
        let items = items.into_iter();
        let mut lowered = Vec::with_capacity(items.size_hint().0);
        for item in items {
            lowered.push(lower(self, item)?);
        }
        Ok(lowered.into())
    }

    fn optional(&mut self, expr: Option<&ast::Expr>) -> Result<Option<Expr>> {
        expr.map(|expr| self.expr(expr)).transpose()
    }

    fn expr_or_none(&mut self, expr: Option<&ast::Expr>, span: Span) -> Result<Expr> {
        Ok(self.optional(expr)?.unwrap_or_else(|| self.constant_node(Static::None, span)))
    }

    fn static_slot(&mut self, value: Static) -> Slot {
        // The quick ways with a constant key or a keyword compare it whole, and charge nothing more.
        if let Static::Text(text) = &value {
            self.cost += (text.len() >> 10) as u32;
        }
        Slot::in_statics(self.statics.insert_full(value).0 as u32)
    }

    fn constant(&mut self, value: Static) -> ExprKind {
        ExprKind::Load(Variable::nameless(self.static_slot(value)))
    }

    fn constant_node(&mut self, value: Static, span: Span) -> Expr {
        let kind = self.constant(value);
        self.node(kind, span)
    }

    fn node(&self, kind: ExprKind, span: Span) -> Expr {
        Expr { form: Form::of(&kind, &self.statics), kind, span }
    }

    fn constant_of(&self, expr: &Expr) -> Option<(Slot, &Static)> {
        expr.constant(&self.statics)
    }

    fn site(&mut self) -> Site {
        self.sites += 1;
        self.sites - 1
    }
}

fn span_of(node: &impl Ranged) -> Span {
    node.range().into()
}
