//! Lowers `class` and `with`, private names, and `super()`.

use std::borrow::Cow;

use rustpython_parser::ast;

use super::expressions::string_literal;
use super::functions::dedent_doc;
use super::scopes::{Role, ScopeKind};
use super::{Lowerer, span_of};
use crate::syntax::tree::{Annotation, Arity, ClassDef, Code, Expr, ExprKind, Name, StmtKind, Variable, With};
use crate::syntax::{Refusal, Result, Span};

/// The variable that holds a class for its methods.
pub(super) const CLASS_CELL: &str = "__class__";

/// Each item of a `with` nests the body one level deeper than the source shows.
const MAX_OPEN_CONTEXTS: usize = 40;

/// The innermost class around the code that is being lowered.
pub(super) struct EnclosingClass {
    name: Name,
    /// What its body binds, in order and with repeats.
    bound: Vec<Variable>,
    annotations: Vec<Annotation>,
}

/// The name that `name` stands for inside the class: `__secret` is `_Class__secret`.
pub(crate) fn mangle<'a>(class: &str, name: &'a str) -> Cow<'a, str> {
    let class = class.trim_start_matches('_');
    if name.starts_with("__") && !name.ends_with("__") && !class.is_empty() {
        format!("_{class}{name}").into()
    } else {
        name.into()
    }
}

/// The position of the first statement that assigns a public name for the second time, and that name.
fn first_reassignment(body: &[ast::Stmt]) -> Option<(usize, &str)> {
    let mut seen = foldhash::HashSet::default();
    body.iter().enumerate().find_map(|(position, statement)| {
        let targets = match statement {
            ast::Stmt::Assign(node) => &node.targets[..],
            ast::Stmt::AnnAssign(node) if node.value.is_some() => std::slice::from_ref(&*node.target),
            _ => &[],
        };
        let mut names = targets.iter().filter_map(|target| Some(target.as_name_expr()?.id.as_str()));
        names.find(|name| !name.starts_with('_') && !seen.insert(*name)).map(|name| (position, name))
    })
}

impl Lowerer<'_> {
    pub(super) fn mangled(&self, name: &str) -> Name {
        self.class.as_ref().map_or(name.into(), |class| mangle(&class.name, name)).into()
    }

    pub(super) fn class_def(&mut self, node: &ast::StmtClassDef) -> Result<StmtKind> {
        let span = span_of(node);
        // Every private name in the body carries a copy of it.
        if node.name.len() > 255 {
            return Err(Refusal::unsupported(span, "a class name longer than 255 bytes"));
        }
        let decorators = self.each(&node.decorator_list, Self::expr)?;
        let arguments = self.arguments(&node.bases, &node.keywords)?;
        let doc = node.body.first().and_then(ast::Stmt::as_expr_stmt).and_then(|first| string_literal(&first.value));

        self.scopes.open(ScopeKind::Class, &node.name);
        let class_cell = self.variable(CLASS_CELL, Role::Bound).0.slot;
        let name: Name = node.name.as_str().into();
        let own = EnclosingClass { name: name.clone(), bound: Vec::new(), annotations: Vec::new() };
        let outer = (self.class.replace(own), std::mem::take(&mut self.loops), self.first_parameter.take());
        let repeat = first_reassignment(&node.body);
        let (before, after) = node.body.split_at(repeat.map_or(node.body.len(), |(position, _)| position));
        let mut body = Vec::from(self.block(before)?);
        let reassignment = repeat.map(|(_, name)| (body.len(), name.into()));
        body.extend(self.block(after)?);
        let body = body.into();
        let (mut variables, annotations) =
            self.class.take().map(|own| (own.bound, own.annotations)).unwrap_or_default();
        (self.class, self.loops, self.first_parameter) = outer;
        let mut seen = foldhash::HashSet::default();
        variables.retain(|variable| seen.insert(variable.slot.index));
        let code = Code {
            source: self.source.clone(),
            name,
            qualified_name: self.scopes.qualified_name().into(),
            doc: doc.map(dedent_doc),
            parameters: Box::default(),
            arity: Arity { positional_only: 0, positional: 0, named: 0, rest: false, keywords: false },
            frame: self.scopes.frame_layout(),
            body,
            is_generator: false,
        };
        self.scopes.close();

        let (variables, annotations) = (variables.into(), annotations.into());
        let is_generic = !node.type_params.is_empty();
        let class =
            ClassDef { code, arguments, decorators, variables, annotations, class_cell, is_generic, reassignment };
        let kind = ExprKind::Class(Box::new(class));
        Ok(StmtKind::Assign(self.name_target(&node.name, Role::Bound), self.node(kind, span)))
    }

    /// Whether the variable belongs to the class whose body is being lowered.
    pub(super) fn is_class_variable(&self, variable: &Variable) -> bool {
        self.scopes.kind() == ScopeKind::Class && !variable.slot.is_static() && !variable.is_free
    }

    pub(super) fn note_binding(&mut self, variable: &Variable) {
        if self.is_class_variable(variable) && &*variable.name != CLASS_CELL {
            self.class.iter_mut().for_each(|class| class.bound.push(variable.clone()));
        }
    }

    /// Keeps the annotation of a name in the body of a class. No other annotation is kept.
    pub(super) fn note_annotation(&mut self, node: &ast::StmtAnnAssign) -> Result<()> {
        let (ast::Expr::Name(target), ScopeKind::Class) = (&*node.target, self.scopes.kind()) else { return Ok(()) };
        let Span { start, end } = span_of(&*node.annotation);
        let annotation = Annotation {
            name: self.mangled(&target.id),
            text: self.source.text().get(start as usize..end as usize).unwrap_or_default().into(),
            value: (!self.postpones_annotations).then(|| self.branch(&node.annotation)).transpose()?,
        };
        self.class.as_mut().map(|class| class.annotations.push(annotation)).unwrap_or_default();
        Ok(())
    }

    /// The arguments that a bare `super()` stands for, inside a method.
    pub(super) fn implied_super_arguments(&mut self, span: Span) -> Option<Box<[Expr]>> {
        let receiver = self.first_parameter.clone().filter(|_| self.class.is_some())?;
        self.cost += 2;
        Some([CLASS_CELL, &receiver].map(|name| self.load_node(name, span)).into())
    }

    /// `with a, b: body` is `with a: with b: body`.
    pub(super) fn with_statement(
        &mut self,
        items: &[ast::WithItem],
        body: &[ast::Stmt],
        span: Span,
    ) -> Result<StmtKind> {
        let [item, others @ ..] = items else { return Err(Refusal::invalid(span, "invalid syntax")) };
        if self.open_contexts >= MAX_OPEN_CONTEXTS {
            return Err(Refusal::invalid(span, "too many statically nested blocks"));
        }
        let manager = self.expr(&item.context_expr)?;
        let target = item.optional_vars.as_deref().map(|target| self.target(target)).transpose()?;
        self.open_contexts += 1;
        let body = if others.is_empty() {
            self.block(body)?
        } else {
            let mut inner = Vec::new();
            self.emit(span, &mut inner, |this| this.with_statement(others, body, span))?;
            inner.into()
        };
        self.open_contexts -= 1;
        Ok(StmtKind::With(Box::new(With { manager, target, body })))
    }
}
