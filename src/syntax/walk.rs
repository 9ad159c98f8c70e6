//! Visits every node of a tree, for the passes that only look for something.

use super::tree::{
    Arguments, Branch, Clause, Expr, ExprKind, ImportBinding, Output, Pattern, Program, Stmt, StmtKind, Target,
    TextPart,
};

#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Target(&'a Target),
}

/// Shows `visit` each part, parents first, and goes inside those for which it returns true.
/// It recurses as deep as the tree, so call it with room on the stack.
pub(crate) struct Walker<F>(pub(crate) F);

impl<'a, F: FnMut(Part<'a>) -> bool> Walker<F> {
    pub(crate) fn program(&mut self, program: &'a Program) {
        self.block(&program.body);
        self.branches(&program.result);
    }

    pub(crate) fn block(&mut self, block: &'a [Stmt]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn branches(&mut self, branches: impl IntoIterator<Item = &'a Branch>) {
        self.exprs(branches.into_iter().map(|branch| &branch.expr));
    }

    fn targets(&mut self, targets: impl IntoIterator<Item = &'a Target>) {
        targets.into_iter().for_each(|target| self.target(target));
    }

    pub(crate) fn statement(&mut self, statement: &'a Stmt) {
        if !self.0(Part::Stmt(statement)) {
            return;
        }
        match &statement.kind {
            StmtKind::Expr(value) | StmtKind::Return(value) | StmtKind::Yield { value, .. } => self.expr(value),
            StmtKind::Assign(target, value) | StmtKind::Update(target, _, value) => {
                self.expr(value);
                self.target(target);
            }
            StmtKind::AssignMany(targets, value) => {
                self.expr(value);
                self.targets(targets);
            }
            StmtKind::Delete(target) => self.target(target),
            StmtKind::If(arms, otherwise) => {
                for (test, body) in arms {
                    self.expr(&test.expr);
                    self.block(body);
                }
                self.block(otherwise);
            }
            StmtKind::While(node) => {
                self.expr(&node.test.expr);
                self.block(&node.body);
                self.block(&node.otherwise);
            }
            StmtKind::For(node) => {
                self.expr(&node.iterable);
                self.target(&node.target);
                self.block(&node.body);
                self.block(&node.otherwise);
            }
            StmtKind::Try(node) => {
                self.block(&node.body);
                for handler in &node.handlers {
                    self.branches(&handler.class);
                    self.targets(&handler.target);
                    self.block(&handler.body);
                }
                self.block(&node.otherwise);
                self.block(&node.finally);
            }
            StmtKind::With(node) => {
                self.expr(&node.manager);
                self.targets(&node.target);
                self.block(&node.body);
            }
            StmtKind::Match(subject, cases) => {
                self.expr(subject);
                for case in cases {
                    self.pattern(&case.pattern);
                    self.branches(&case.guard);
                    self.block(&case.body);
                }
            }
            StmtKind::Raise { exception, cause } => {
                self.exprs(exception.as_deref().into_iter().chain(cause.as_deref()))
            }
            StmtKind::Assert(test, message) => {
                self.expr(test);
                self.branches(message.as_deref());
            }
            StmtKind::Import(import) => match &import.binding {
                ImportBinding::Package(target) | ImportBinding::Module(target) => self.target(target),
                ImportBinding::Members(members) => self.targets(members.iter().map(|(_, target)| target)),
                ImportBinding::Everything => {}
            },
            StmtKind::Break | StmtKind::Continue | StmtKind::Pass => {}
        }
    }

    pub(crate) fn expr(&mut self, expr: &'a Expr) {
        if !self.0(Part::Expr(expr)) {
            return;
        }
        match &expr.kind {
            ExprKind::Load(_) | ExprKind::LoadCell(_) => {}
            ExprKind::Binary(_, pair)
            | ExprKind::Compare(_, pair, _)
            | ExprKind::Item(pair)
            | ExprKind::ClassVariable(pair) => self.exprs(&**pair),
            ExprKind::Unary(_, only)
            | ExprKind::Not(only)
            | ExprKind::Attribute(_, only, _)
            | ExprKind::Starred(only)
            | ExprKind::Yield { value: only, .. } => self.expr(only),
            ExprKind::CompareChain(first, links) => {
                self.expr(first);
                self.branches(links.iter().map(|(_, operand)| operand));
            }
            ExprKind::And(operands) | ExprKind::Or(operands) => self.branches(operands),
            ExprKind::Conditional(parts) => self.branches(&**parts),
            ExprKind::Walrus(parts) => {
                self.expr(&parts.1);
                self.target(&parts.0);
            }
            ExprKind::Field(field) => self.expr(&field.container),
            ExprKind::Slice(bounds) => self.exprs(bounds.iter().flatten()),
            ExprKind::Call(call) | ExprKind::UncitedLen(call) => {
                self.expr(&call.callee);
                self.arguments(&call.arguments);
            }
            ExprKind::MethodCall(call) => {
                self.expr(&call.receiver);
                self.arguments(&call.arguments);
            }
            ExprKind::List(items) | ExprKind::Tuple(items) | ExprKind::Set { items, .. } => self.exprs(items),
            ExprKind::Dict(entries) => self.exprs(entries.iter().flat_map(|(key, value)| key.iter().chain([value]))),
            ExprKind::FormattedText(parts) => self.text(parts),
            ExprKind::Comprehension(node) => {
                self.clauses(&node.iterable, &node.clauses);
                match &node.output {
                    Output::List(element) | Output::Set(element) => self.expr(&element.expr),
                    Output::Dict(key, value) => self.branches([key, value]),
                }
            }
            ExprKind::Generator(iterable, code) => {
                self.clauses(iterable, &code.clauses);
                self.expr(&code.element.expr);
            }
            ExprKind::Function(node) => {
                self.exprs(node.decorators.iter().chain(node.defaults.iter().flatten()));
                self.block(&node.code.body);
            }
            ExprKind::Class(node) => {
                self.exprs(&node.decorators);
                self.arguments(&node.arguments);
                self.block(&node.code.body);
            }
        }
    }

    pub(crate) fn target(&mut self, target: &'a Target) {
        if !self.0(Part::Target(target)) {
            return;
        }
        match target {
            Target::Store(_) | Target::StoreCell(_) => {}
            Target::Item(pair) => self.exprs(&**pair),
            Target::Attribute(_, owner, _) => self.expr(owner),
            Target::Unpack { targets, .. } => self.targets(targets),
        }
    }

    fn arguments(&mut self, arguments: &'a Arguments) {
        self.exprs(arguments.positional.iter().chain(arguments.keywords.iter().map(|(_, value)| value)));
    }

    fn clauses(&mut self, iterable: &'a Expr, clauses: &'a [Clause]) {
        self.expr(iterable);
        for clause in clauses {
            self.target(&clause.target);
            self.branches(clause.conditions.iter().chain(&clause.next_iterable));
        }
    }

    fn text(&mut self, parts: &'a [TextPart]) {
        for part in parts {
            if let TextPart::Field { value, spec, .. } = part {
                self.expr(value);
                self.text(spec);
            }
        }
    }

    fn pattern(&mut self, pattern: &'a Pattern) {
        match pattern {
            Pattern::Equal(value) | Pattern::Identical(value) => self.expr(value),
            Pattern::Bind(inner, target) => {
                inner.iter().for_each(|inner| self.pattern(inner));
                self.targets(target);
            }
            Pattern::Any(items) | Pattern::Sequence { items, .. } => items.iter().for_each(|item| self.pattern(item)),
            Pattern::Mapping { entries, rest } => {
                for (key, value) in entries {
                    self.expr(key);
                    self.pattern(value);
                }
                self.targets(rest);
            }
            Pattern::Class { class, positional, attributes } => {
                self.expr(class);
                positional.iter().chain(attributes.iter().map(|(_, item)| item)).for_each(|item| self.pattern(item));
            }
        }
    }
}
