//! Lowers expressions, and picks the specialised nodes.

use rustpython_parser::ast;

use super::scopes::{Place, Role, ScopeKind};
use super::{Lowerer, span_of};
use crate::syntax::tokens::{MARKER, Piece};
use crate::syntax::tree::{
    Arguments, BinaryOp, Branch, Call, CompareOp, Comparison, Expr, ExprKind, Field, Form, MethodCall, Shortcut,
    Static, TextPart, UnaryOp, Variable,
};
use crate::syntax::{Refusal, Result, Span};

/// Each call of `query` keeps this many variables at hand, at most.
const MAX_MENTIONS: usize = 32;

impl Lowerer<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Result<Expr> {
        self.cost += 1;
        let span = span_of(expr);
        let mut lowered = self.expr_kind(expr, span).map(|kind| self.node(kind, span))?;
        if lowered.is_derivation(&self.statics) {
            lowered.form = Form::Derived(self.site());
        }
        Ok(lowered)
    }

    fn expr_kind(&mut self, expr: &ast::Expr, span: Span) -> Result<ExprKind> {
        use ast::Expr as E;
        Ok(match expr {
            E::Constant(constant) => self.literal(&constant.value, span)?,
            E::Name(name) => self.load(&name.id, span),
            E::BinOp(node) => {
                let mut operands = self.pair(&node.left, &node.right)?;
                if let (ast::Operator::Add, ExprKind::MethodCall(call)) = (node.op, &mut operands[0].kind)
                    && call.shortcut == Shortcut::Get
                {
                    call.shortcut = Shortcut::GetTotal;
                }
                ExprKind::Binary(binary_op(node.op), operands)
            }
            E::UnaryOp(node) => self.unary(node)?,
            E::BoolOp(node) => {
                let operands = self.each(&node.values, Self::branch)?;
                if node.op == ast::BoolOp::And { ExprKind::And(operands) } else { ExprKind::Or(operands) }
            }
            E::Compare(node) => self.comparison(node)?,
            E::IfExp(node) => {
                let test = self.condition(&node.test)?;
                self.cost += test.cost;
                ExprKind::Conditional(Box::new([test, self.branch(&node.body)?, self.branch(&node.orelse)?]))
            }
            E::NamedExpr(node) => {
                let value = self.expr(&node.value)?;
                let E::Name(name) = &*node.target else { return Err(Refusal::invalid(span, "invalid syntax")) };
                self.scopes.bind_walrus(&self.mangled(&name.id), span)?;
                ExprKind::Walrus(Box::new((self.name_target(&name.id, Role::Used), value)))
            }
            E::Subscript(node) => {
                let [container, key] = *self.subscript(node)?;
                match self.constant_of(&key) {
                    Some((key, Static::Text(_))) => {
                        ExprKind::Field(Box::new(Field { container, key, site: self.site() }))
                    }
                    _ => ExprKind::Item(Box::new([container, key])),
                }
            }
            E::Slice(node) => {
                let [lower, upper, step] =
                    [&node.lower, &node.upper, &node.step].map(|bound| self.optional(bound.as_deref()));
                ExprKind::Slice(Box::new([lower?, upper?, step?]))
            }
            E::Attribute(node) => {
                ExprKind::Attribute(self.site(), Box::new(self.expr(&node.value)?), self.mangled(&node.attr))
            }
            E::Call(node) => self.call(node)?,
            E::List(node) => ExprKind::List(self.each(&node.elts, Self::item)?),
            E::Tuple(node) => {
                let items = self.each(&node.elts, Self::item)?;
                match self.constant_slots(&items) {
                    Some(slots) => self.constant(Static::Tuple(slots)),
                    None => ExprKind::Tuple(items),
                }
            }
            E::Set(node) => {
                let items = self.each(&node.elts, Self::item)?;
                ExprKind::Set { constant: items.len() > 2 && self.constant_slots(&items).is_some(), items }
            }
            E::Dict(node) => {
                let entries = node
                    .keys
                    .iter()
                    .zip(&node.values)
                    .map(|(key, value)| Ok((self.optional(key.as_ref())?, self.expr(value)?)));
                ExprKind::Dict(entries.collect::<Result<_>>()?)
            }
            E::ListComp(_) | E::SetComp(_) | E::DictComp(_) => self.comprehension(expr)?,
            E::GeneratorExp(node) => self.generator_expr(node)?,
            E::Lambda(node) => self.lambda(node)?,
            E::Yield(node) => self.yield_expr(node.value.as_deref(), false, span)?,
            E::YieldFrom(node) => self.yield_expr(Some(&node.value), true, span)?,
            E::Starred(_) => return Err(Refusal::invalid(span, "can't use starred expression here")),
            E::Await(node) => {
                self.refuse(span, "`await`");
                self.expr(&node.value)?.kind
            }
            E::JoinedStr(_) | E::FormattedValue(_) => return Err(Refusal::invalid(span, "invalid syntax")),
        })
    }

    pub(super) fn load_node(&mut self, name: &str, span: Span) -> Expr {
        let kind = self.load(name, span);
        self.node(kind, span)
    }

    fn load(&mut self, name: &str, span: Span) -> ExprKind {
        match self.variable(name, Role::Used) {
            (variable, true) => ExprKind::LoadCell(variable),
            (own, false) if self.is_class_variable(&own) => {
                let global = Variable { slot: self.static_slot(Static::Global(own.name.clone())), ..own.clone() };
                ExprKind::ClassVariable(Box::new(
                    [own, global].map(|variable| self.node(ExprKind::Load(variable), span)),
                ))
            }
            (variable, false) => ExprKind::Load(variable),
        }
    }

    /// Resolves a name, and tells whether its slot holds a cell.
    pub(super) fn variable(&mut self, name: &str, role: Role) -> (Variable, bool) {
        let name = self.mangled(name);
        let place = self.scopes.place(&name, role);
        let slot = match place {
            Place::Global => self.static_slot(Static::Global(name.clone())),
            Place::Local(slot) | Place::Cell(slot) | Place::Free(slot) | Place::Copied(slot) => slot,
        };
        (
            Variable { slot, name, is_free: matches!(place, Place::Free(_) | Place::Copied(_)) },
            matches!(place, Place::Cell(_) | Place::Free(_)),
        )
    }

    pub(super) fn pair(&mut self, first: &ast::Expr, second: &ast::Expr) -> Result<Box<[Expr; 2]>> {
        Ok(Box::new([self.expr(first)?, self.expr(second)?]))
    }

    /// The container and the key. In `table[*keys]` the key is a tuple.
    pub(super) fn subscript(&mut self, node: &ast::ExprSubscript) -> Result<Box<[Expr; 2]>> {
        if !node.slice.is_starred_expr() {
            return self.pair(&node.value, &node.slice);
        }
        let (container, keys) = (self.expr(&node.value)?, self.item(&node.slice)?);
        Ok(Box::new([container, self.node(ExprKind::Tuple(Box::new([keys])), span_of(&*node.slice))]))
    }

    /// An item of a display or an argument list, which may be starred.
    fn item(&mut self, item: &ast::Expr) -> Result<Expr> {
        match item {
            ast::Expr::Starred(node) => {
                self.expr(&node.value).map(|inner| self.node(ExprKind::Starred(Box::new(inner)), span_of(item)))
            }
            _ => self.expr(item),
        }
    }

    fn constant_slots(&self, items: &[Expr]) -> Option<Box<[u32]>> {
        items.iter().map(|item| self.constant_of(item).map(|(slot, _)| slot.index)).collect()
    }

    pub(super) fn literal(&mut self, constant: &ast::Constant, span: Span) -> Result<ExprKind> {
        let value = match constant {
            ast::Constant::None => Static::None,
            ast::Constant::Ellipsis => Static::Ellipsis,
            ast::Constant::Bool(value) => Static::Bool(*value),
            ast::Constant::Int(value) => Static::Int(value.clone()),
            ast::Constant::Float(value) => Static::Float { bits: value.to_bits() },
            ast::Constant::Str(text) => Static::Text(text.as_str().into()),
            ast::Constant::Bytes(bytes) => Static::Bytes(bytes.as_slice().into()),
            ast::Constant::Complex { imag, .. } => Static::Imaginary { bits: imag.to_bits() },
            ast::Constant::Tuple(_) => return Err(Refusal::invalid(span, "invalid syntax")),
        };
        Ok(self.constant(value))
    }

    fn unary(&mut self, node: &ast::ExprUnaryOp) -> Result<ExprKind> {
        let operand = Box::new(self.expr(&node.operand)?);
        Ok(match (node.op, self.constant_of(&operand)) {
            (ast::UnaryOp::USub, Some((_, Static::Int(value)))) => self.constant(Static::Int(-value)),
            (ast::UnaryOp::USub, Some((_, &Static::Float { bits }))) => {
                self.constant(Static::Float { bits: (-f64::from_bits(bits)).to_bits() })
            }
            (ast::UnaryOp::USub, _) => ExprKind::Unary(UnaryOp::Negate, operand),
            (ast::UnaryOp::UAdd, _) => ExprKind::Unary(UnaryOp::Plus, operand),
            (ast::UnaryOp::Invert, _) => ExprKind::Unary(UnaryOp::Invert, operand),
            (ast::UnaryOp::Not, _) => ExprKind::Not(operand),
        })
    }

    fn comparison(&mut self, node: &ast::ExprCompare) -> Result<ExprKind> {
        if let ([op], [right]) = (&node.ops[..], &node.comparators[..]) {
            let mut operands = self.pair(&node.left, right)?;
            // Nothing can change a list that is only searched, so a constant one is built once.
            if let (ast::CmpOp::In | ast::CmpOp::NotIn, ExprKind::List(items)) = (op, &operands[1].kind)
                && let Some(slots) = self.constant_slots(items)
            {
                operands[1] = self.constant_node(Static::Tuple(slots), operands[1].span);
            }
            return Ok(ExprKind::Compare(compare_op(*op), operands, self.site()));
        }
        let first = Box::new(self.expr(&node.left)?);
        let links =
            node.ops.iter().zip(&node.comparators).map(|(op, operand)| Ok((compare_op(*op), self.branch(operand)?)));
        Ok(ExprKind::CompareChain(first, links.collect::<Result<_>>()?))
    }

    /// Lowers an expression that is only tested. Inside a loop such an expression cites nothing.
    pub(super) fn condition(&mut self, test: &ast::Expr) -> Result<Branch> {
        let mut test = self.branch(test)?;
        if self.loops > 0 {
            skip_citing_counts(&mut test.expr);
        }
        Ok(test)
    }

    /// pandas reads `@name` in text as the caller's variable, and that text may be put together anywhere.
    fn mentions(&mut self, span: Span) -> Box<[Expr]> {
        let text = self.source.text();
        let names = self.mentioned.get_or_insert_with(|| {
            let words = text
                .split('@')
                .skip(1)
                .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
            let distinct: indexmap::IndexSet<_, foldhash::fast::RandomState> =
                words.filter(|word| !word.is_empty()).collect();
            distinct.into_iter().take(MAX_MENTIONS).collect()
        });
        names.clone().into_iter().map(|name| self.load_node(name, span)).collect()
    }

    fn call(&mut self, node: &ast::ExprCall) -> Result<ExprKind> {
        if let Some(template) = template_number(&node.func).and_then(|number| self.templates.get(number)) {
            return Ok(ExprKind::FormattedText(self.text_parts(template, &mut node.args.iter(), span_of(node))?));
        }
        if let ast::Expr::Attribute(method) = &*node.func {
            let (receiver, arguments) = (self.expr(&method.value)?, self.arguments(&node.args, &node.keywords)?);
            let site = self.site();
            let shortcut = match (method.attr.as_str(), &*arguments.positional) {
                _ if !arguments.plain => Shortcut::None,
                ("append", [_]) => Shortcut::Append,
                ("get", [key] | [key, _]) => match self.constant_of(key) {
                    Some((key, Static::Text(_))) => Shortcut::GetField(key),
                    _ => Shortcut::Get,
                },
                _ => Shortcut::None,
            };
            return Ok(ExprKind::MethodCall(Box::new(MethodCall {
                receiver,
                name: self.mangled(&method.attr),
                arguments,
                shortcut,
                mentions: if matches!(method.attr.as_str(), "query" | "eval") {
                    self.mentions(span_of(node))
                } else {
                    Box::default()
                },
                site,
            })));
        }
        let mut call = Call { callee: self.expr(&node.func)?, arguments: self.arguments(&node.args, &node.keywords)? };
        if node.func.as_name_expr().is_some_and(|name| name.id.as_str() == "super") && node.args.is_empty() {
            call.arguments.positional = self.implied_super_arguments(span_of(node)).unwrap_or_default();
        }
        if calls_global(&call, "range") {
            // The numbers of a range cite nothing.
            call.arguments.positional.iter_mut().for_each(skip_citing_counts);
        }
        Ok(ExprKind::Call(Box::new(call)))
    }

    pub(super) fn arguments(&mut self, args: &[ast::Expr], keywords: &[ast::Keyword]) -> Result<Arguments> {
        if args.len() + keywords.len() > 1 {
            // A generator expression's range covers its parentheses only if it has its own.
            let is_bare = |argument: &&ast::Expr| matches!(argument, ast::Expr::GeneratorExp(node) if span_of(node).start == span_of(&*node.elt).start);
            if let Some(bare) = args.iter().find(is_bare) {
                return Err(Refusal::invalid(span_of(bare), "Generator expression must be parenthesized"));
            }
        }
        let positional = self.each(args, Self::item)?;
        let keywords = self.each(keywords, |this, keyword| {
            let name = keyword.arg.as_ref().map(|name| this.static_slot(Static::Text(name.as_str().into())));
            Ok((name, this.expr(&keyword.value)?))
        })?;
        let plain = keywords.is_empty() && !args.iter().any(ast::Expr::is_starred_expr);
        Ok(Arguments { positional, keywords, plain })
    }

    /// Puts an f-string or a format spec together again, from its template and the arguments of the call that stood for it.
    fn text_parts(
        &mut self,
        template: &[Piece],
        arguments: &mut std::slice::Iter<ast::Expr>,
        span: Span,
    ) -> Result<Box<[TextPart]>> {
        let invalid = || Refusal::invalid(span, "invalid syntax");
        self.each(template, |this, piece| {
            Ok(match piece {
                Piece::Text(text) => TextPart::Literal(text.as_str().into()),
                Piece::Literal => {
                    TextPart::Literal(arguments.next().and_then(string_literal).ok_or_else(invalid)?.into())
                }
                Piece::Field { variable, conversion, spec } => TextPart::Field {
                    value: match variable {
                        Some((name, span)) => {
                            this.cost += 1;
                            this.load_node(name, *span)
                        }
                        None => this.expr(arguments.next().ok_or_else(invalid)?)?,
                    },
                    conversion: *conversion,
                    spec: this.text_parts(spec, arguments, span)?,
                },
            })
        })
    }

    fn yield_expr(&mut self, value: Option<&ast::Expr>, delegates: bool, span: Span) -> Result<ExprKind> {
        match self.scopes.kind() {
            ScopeKind::Module | ScopeKind::Class => return Err(Refusal::invalid(span, "'yield' outside function")),
            ScopeKind::Generator => return Err(Refusal::invalid(span, "'yield' inside generator expression")),
            ScopeKind::Comprehension => return Err(Refusal::invalid(span, "'yield' inside comprehension")),
            ScopeKind::Function => self.yields += 1,
        }
        Ok(ExprKind::Yield { value: Box::new(self.expr_or_none(value, span)?), delegates })
    }
}

/// Marks the calls of `len` in an expression whose citation will be thrown away.
fn skip_citing_counts(expr: &mut Expr) {
    match &mut expr.kind {
        ExprKind::Binary(_, operands) | ExprKind::Compare(_, operands, _) => {
            operands.iter_mut().for_each(skip_citing_counts)
        }
        ExprKind::Unary(_, operand) | ExprKind::Not(operand) => skip_citing_counts(operand),
        ExprKind::And(operands) | ExprKind::Or(operands) => {
            operands.iter_mut().for_each(|operand| skip_citing_counts(&mut operand.expr))
        }
        ExprKind::CompareChain(first, links) => {
            skip_citing_counts(first);
            links.iter_mut().for_each(|(_, operand)| skip_citing_counts(&mut operand.expr));
        }
        ExprKind::Call(call)
            if calls_global(call, "len") && call.arguments.plain && call.arguments.positional.len() == 1 =>
        {
            if let ExprKind::Call(call) = std::mem::replace(&mut expr.kind, ExprKind::List(Box::default())) {
                (expr.kind, expr.form) = (ExprKind::UncitedLen(call), Form::Other);
            }
        }
        _ => {}
    }
}

fn calls_global(call: &Call, wanted: &str) -> bool {
    matches!(&call.callee.kind, ExprKind::Load(Variable { slot, name, .. }) if slot.is_static() && &**name == wanted)
}

/// Which f-string a callee stands for, if it is the marker of one.
fn template_number(callee: &ast::Expr) -> Option<usize> {
    match callee.as_constant_expr()?.value {
        ast::Constant::Complex { real: MARKER, imag } => Some(imag as usize),
        _ => None,
    }
}

pub(super) fn string_literal(expr: &ast::Expr) -> Option<&str> {
    expr.as_constant_expr()?.value.as_str().map(String::as_str)
}

pub(super) fn binary_op(op: ast::Operator) -> BinaryOp {
    match op {
        ast::Operator::Add => BinaryOp::Add,
        ast::Operator::Sub => BinaryOp::Subtract,
        ast::Operator::Mult => BinaryOp::Multiply,
        ast::Operator::MatMult => BinaryOp::MatrixMultiply,
        ast::Operator::Div => BinaryOp::Divide,
        ast::Operator::Mod => BinaryOp::Modulo,
        ast::Operator::Pow => BinaryOp::Power,
        ast::Operator::LShift => BinaryOp::ShiftLeft,
        ast::Operator::RShift => BinaryOp::ShiftRight,
        ast::Operator::BitOr => BinaryOp::BitOr,
        ast::Operator::BitXor => BinaryOp::BitXor,
        ast::Operator::BitAnd => BinaryOp::BitAnd,
        ast::Operator::FloorDiv => BinaryOp::FloorDivide,
    }
}

fn compare_op(op: ast::CmpOp) -> CompareOp {
    match op {
        ast::CmpOp::Eq => CompareOp::Rich(Comparison::Equal),
        ast::CmpOp::NotEq => CompareOp::Rich(Comparison::NotEqual),
        ast::CmpOp::Lt => CompareOp::Rich(Comparison::Less),
        ast::CmpOp::LtE => CompareOp::Rich(Comparison::LessEqual),
        ast::CmpOp::Gt => CompareOp::Rich(Comparison::Greater),
        ast::CmpOp::GtE => CompareOp::Rich(Comparison::GreaterEqual),
        ast::CmpOp::Is => CompareOp::Is,
        ast::CmpOp::IsNot => CompareOp::IsNot,
        ast::CmpOp::In => CompareOp::In,
        ast::CmpOp::NotIn => CompareOp::NotIn,
    }
}
