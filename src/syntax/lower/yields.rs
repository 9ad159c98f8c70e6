//! Turns each `yield` into a statement, so that a generator only ever resumes between statements.
//!
//! `f(a(), (yield b))` becomes `t1 = f; t2 = a(); t3 = yield b; t1(t2, t3)`: whatever Python
//! evaluates before a yield is saved in a temporary, so the order stays the same.

use super::Lowerer;
use crate::syntax::tree::{
    Arguments, Block, Branch, Expr, ExprKind, Form, Slot, Static, Stmt, StmtKind, Target, TextPart, Variable,
};
use crate::syntax::{Result, Span};

impl Lowerer<'_> {
    /// Moves the yields in `statement`'s own expressions to statements at the end of `block`.
    pub(super) fn hoist_yields(&mut self, statement: &mut Stmt, block: &mut Vec<Stmt>) -> Result<()> {
        let span = statement.span;
        if let StmtKind::Update(_, _, value) = &mut statement.kind
            && has_yield(value)
        {
            return self.hoist_from_update(statement, block);
        }
        match &mut statement.kind {
            StmtKind::Expr(value)
            | StmtKind::Return(value)
            | StmtKind::Match(value, _)
            | StmtKind::Assert(value, _) => self.hoist(value, block)?,
            StmtKind::Assign(_, value) | StmtKind::AssignMany(_, value) => self.hoist(value, block)?,
            StmtKind::Update(target, ..) => self.hoist_all(target_operands(target), block)?,
            StmtKind::Raise { exception, cause } => {
                self.hoist_all([exception, cause].into_iter().filter_map(|part| part.as_deref_mut()).collect(), block)?
            }
            StmtKind::For(node) => self.hoist(&mut node.iterable, block)?,
            StmtKind::With(node) => self.hoist(&mut node.manager, block)?,
            StmtKind::If(arms, _) => {
                arms.iter_mut().take(1).try_for_each(|(test, _)| self.hoist(&mut test.expr, block))?
            }
            StmtKind::While(node) if node.otherwise.is_empty() => {
                if !has_yield(&mut node.test.expr) {
                    return Ok(());
                }
                // The test moves into the body: `while True: <yields>; if test: <body> else: break`.
                let always = Branch { cost: 1, site: self.site(), expr: self.constant_node(Static::Bool(true), span) };
                let mut test = std::mem::replace(&mut node.test, always);
                let mut body = Vec::new();
                self.hoist(&mut test.expr, &mut body)?;
                let arms = Box::new([(test, std::mem::take(&mut node.body))]);
                body.push(simple(StmtKind::If(arms, Box::new([simple(StmtKind::Break, span)])), span));
                node.body = body.into();
            }
            _ => {}
        }
        for operand in conditional_operands(&mut statement.kind) {
            if has_yield(operand) {
                self.refuse(operand.span, "`yield` in this position");
            }
        }
        Ok(())
    }

    /// `a[k] += yield` reads `a[k]` before it yields: `t1 = a; t2 = k; t3 = t1[t2]; t3 += yield; t1[t2] = t3`.
    fn hoist_from_update(&mut self, statement: &mut Stmt, block: &mut Vec<Stmt>) -> Result<()> {
        let span = statement.span;
        let StmtKind::Update(mut target, op, mut value) = std::mem::replace(&mut statement.kind, StmtKind::Pass) else {
            return Ok(());
        };
        let mut save = |operand: &mut Expr| self.save(operand, block).map(|slot| load(slot, span));
        let read = match &mut target {
            Target::Store(variable) => ExprKind::Load(variable.clone()),
            Target::StoreCell(variable) => ExprKind::LoadCell(variable.clone()),
            Target::Item(operands) => ExprKind::Item(Box::new([save(&mut operands[0])?, save(&mut operands[1])?])),
            Target::Attribute(_, owner, name) => {
                let owner = Box::new(save(owner)?);
                ExprKind::Attribute(self.site(), owner, name.clone())
            }
            // Lowering has refused it as a target already.
            Target::Unpack { .. } => return Ok(()),
        };
        let current = self.save(&mut self.node(read, span), block)?;
        self.hoist(&mut value, block)?;
        block.push(simple(StmtKind::Update(Target::Store(Variable::nameless(current)), op, value), span));
        statement.kind = StmtKind::Assign(target, load(current, span));
        Ok(())
    }

    fn hoist(&mut self, expr: &mut Expr, block: &mut Vec<Stmt>) -> Result<()> {
        if !has_yield(expr) {
            return Ok(());
        }
        let span = expr.span;
        match &mut expr.kind {
            ExprKind::Yield { value, delegates } => {
                self.hoist(value, block)?;
                let result = self.scopes.temporary();
                let value = std::mem::replace(&mut **value, load(result, span));
                block.push(simple(StmtKind::Yield { value, delegates: *delegates, result }, span));
                *expr = load(result, span);
            }
            ExprKind::Conditional(_) | ExprKind::And(_) | ExprKind::Or(_) => {
                let result = self.scopes.temporary();
                let choice = std::mem::replace(expr, load(result, span));
                self.assign_choice(choice, result, block)?;
            }
            ExprKind::CompareChain(..) => self.refuse(span, "`yield` in a chained comparison"),
            _ => self.hoist_all(operands(expr), block)?,
        }
        Ok(())
    }

    /// Hoists from operands that are evaluated in this order.
    fn hoist_all(&mut self, mut operands: Vec<&mut Expr>, block: &mut Vec<Stmt>) -> Result<()> {
        let Some(last) = operands.iter_mut().rposition(|operand| has_yield(operand)) else { return Ok(()) };
        for operand in &mut operands[..last] {
            self.save(operand, block)?;
        }
        self.hoist(operands[last], block)
    }

    /// Evaluates an operand now, into a temporary that takes its place.
    fn save(&mut self, operand: &mut Expr, block: &mut Vec<Stmt>) -> Result<Slot> {
        let saved = self.scopes.temporary();
        let value = std::mem::replace(operand, load(saved, operand.span));
        self.assign(value, saved, block).map(|()| saved)
    }

    fn assign(&mut self, mut value: Expr, slot: Slot, block: &mut Vec<Stmt>) -> Result<()> {
        self.hoist(&mut value, block)?;
        let span = value.span;
        block.push(simple(StmtKind::Assign(Target::Store(Variable::nameless(slot)), value), span));
        Ok(())
    }

    fn assignment(&mut self, value: Branch, slot: Slot) -> Result<Block> {
        let mut block = Vec::new();
        self.assign(value.expr, slot, &mut block)?;
        block.iter_mut().take(1).for_each(|first| first.cost += value.cost);
        Ok(block.into())
    }

    /// Rewrites a conditional expression, `and` or `or` as `if` statements that assign to `result`.
    fn assign_choice(&mut self, choice: Expr, result: Slot, block: &mut Vec<Stmt>) -> Result<()> {
        let (span, site) = (choice.span, self.site());
        let when = |test, body, otherwise| {
            simple(StmtKind::If(Box::new([(Branch { cost: 1, site, expr: test }, body)]), otherwise), span)
        };
        let goes_on_while_true = matches!(choice.kind, ExprKind::And(_));
        match choice.kind {
            ExprKind::Conditional(parts) => {
                let [mut test, chosen, otherwise] = *parts;
                self.hoist(&mut test.expr, block)?;
                block.push(when(test.expr, self.assignment(chosen, result)?, self.assignment(otherwise, result)?));
            }
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                for (position, operand) in operands.into_iter().enumerate() {
                    let next = self.assignment(operand, result)?;
                    match position {
                        0 => block.extend(next),
                        _ if goes_on_while_true => block.push(when(load(result, span), next, Block::default())),
                        _ => block.push(when(load(result, span), Block::default(), next)),
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn simple(kind: StmtKind, span: Span) -> Stmt {
    Stmt { kind, span, cost: 1 }
}

fn load(slot: Slot, span: Span) -> Expr {
    Expr { form: Form::Slot(slot), kind: ExprKind::Load(Variable::nameless(slot)), span }
}

fn has_yield(expr: &mut Expr) -> bool {
    matches!(expr.kind, ExprKind::Yield { .. }) || operands(expr).into_iter().any(has_yield)
}

/// The expressions of a statement that `hoist_yields` does not rewrite.
fn conditional_operands(statement: &mut StmtKind) -> Vec<&mut Expr> {
    match statement {
        StmtKind::Assign(target, _) | StmtKind::Delete(target) => target_operands(target),
        StmtKind::AssignMany(targets, _) => targets.iter_mut().flat_map(target_operands).collect(),
        StmtKind::For(node) => target_operands(&mut node.target),
        StmtKind::With(node) => node.target.iter_mut().flat_map(target_operands).collect(),
        StmtKind::While(node) => vec![&mut node.test.expr],
        StmtKind::If(arms, _) => arms.iter_mut().map(|(test, _)| &mut test.expr).collect(),
        StmtKind::Try(node) => {
            node.handlers.iter_mut().filter_map(|handler| Some(&mut handler.class.as_mut()?.expr)).collect()
        }
        StmtKind::Match(_, cases) => cases.iter_mut().filter_map(|case| Some(&mut case.guard.as_mut()?.expr)).collect(),
        StmtKind::Assert(_, Some(message)) => vec![&mut message.expr],
        _ => Vec::new(),
    }
}

fn target_operands(target: &mut Target) -> Vec<&mut Expr> {
    match target {
        Target::Store(_) | Target::StoreCell(_) => Vec::new(),
        Target::Item(operands) => operands.iter_mut().collect(),
        Target::Attribute(_, owner, _) => vec![owner],
        Target::Unpack { targets, .. } => targets.iter_mut().flat_map(target_operands).collect(),
    }
}

/// The subexpressions that are evaluated in the same scope, in order. A starred one stands for its operand.
fn operands(expr: &mut Expr) -> Vec<&mut Expr> {
    fn unstarred(item: &mut Expr) -> &mut Expr {
        match item {
            Expr { kind: ExprKind::Starred(inner), .. } => inner,
            item => item,
        }
    }
    fn with_arguments<'a>(first: &'a mut Expr, arguments: &'a mut Arguments) -> Vec<&'a mut Expr> {
        let keywords = arguments.keywords.iter_mut().map(|(_, value)| value);
        [first].into_iter().chain(arguments.positional.iter_mut().map(unstarred)).chain(keywords).collect()
    }
    fn fields(parts: &mut [TextPart]) -> Vec<&mut Expr> {
        let of_part = |part| match part {
            &mut TextPart::Literal(_) => Vec::new(),
            TextPart::Field { value, spec, .. } => [value].into_iter().chain(fields(spec)).collect(),
        };
        parts.iter_mut().flat_map(of_part).collect()
    }
    match &mut expr.kind {
        ExprKind::Load(_) | ExprKind::LoadCell(_) | ExprKind::ClassVariable(_) => Vec::new(),
        ExprKind::Class(node) => {
            let keywords = node.arguments.keywords.iter_mut().map(|(_, value)| value);
            node.decorators
                .iter_mut()
                .chain(node.arguments.positional.iter_mut().map(unstarred))
                .chain(keywords)
                .collect()
        }
        ExprKind::Binary(_, pair) | ExprKind::Compare(_, pair, _) | ExprKind::Item(pair) => pair.iter_mut().collect(),
        ExprKind::Unary(_, only) | ExprKind::Not(only) | ExprKind::Attribute(_, only, _) | ExprKind::Starred(only) => {
            vec![only]
        }
        ExprKind::Generator(only, _) | ExprKind::Yield { value: only, .. } => vec![only],
        ExprKind::CompareChain(first, links) => {
            [&mut **first].into_iter().chain(links.iter_mut().map(|(_, link)| &mut link.expr)).collect()
        }
        ExprKind::And(branches) | ExprKind::Or(branches) => {
            branches.iter_mut().map(|branch| &mut branch.expr).collect()
        }
        ExprKind::Conditional(parts) => parts.iter_mut().map(|part| &mut part.expr).collect(),
        ExprKind::Walrus(parts) => vec![&mut parts.1],
        ExprKind::Field(field) => vec![&mut field.container],
        ExprKind::Slice(bounds) => bounds.iter_mut().flatten().collect(),
        ExprKind::Call(call) | ExprKind::UncitedLen(call) => with_arguments(&mut call.callee, &mut call.arguments),
        ExprKind::MethodCall(call) => with_arguments(&mut call.receiver, &mut call.arguments),
        ExprKind::List(items) | ExprKind::Tuple(items) | ExprKind::Set { items, .. } => {
            items.iter_mut().map(unstarred).collect()
        }
        ExprKind::Dict(entries) => entries.iter_mut().flat_map(|(key, value)| key.iter_mut().chain([value])).collect(),
        ExprKind::FormattedText(parts) => fields(parts),
        ExprKind::Comprehension(node) => vec![&mut node.iterable],
        ExprKind::Function(node) => node.decorators.iter_mut().chain(node.defaults.iter_mut().flatten()).collect(),
    }
}
