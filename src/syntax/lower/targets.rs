//! Lowers what stands left of `=`, after `for` and after `del`. The parser accepts any expression there.

use rustpython_parser::ast;

use super::scopes::Role;
use super::{Lowerer, span_of};
use crate::syntax::tree::Target;
use crate::syntax::{Refusal, Result};

impl Lowerer<'_> {
    pub(super) fn target(&mut self, target: &ast::Expr) -> Result<Target> {
        self.target_for("assign to", target)
    }

    /// `verb` words the error for an expression that is no target.
    pub(super) fn target_for(&mut self, verb: &str, target: &ast::Expr) -> Result<Target> {
        self.cost += 1;
        match target {
            ast::Expr::Name(name) => Ok(self.name_target(&name.id, Role::Bound)),
            ast::Expr::Subscript(node) => Ok(Target::Item(self.subscript(node)?)),
            ast::Expr::Attribute(node) => {
                Ok(Target::Attribute(self.site(), Box::new(self.expr(&node.value)?), self.mangled(&node.attr)))
            }
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
                self.unpacking(verb, elts)
            }
            ast::Expr::Starred(_) if verb != "delete" => {
                Err(Refusal::invalid(span_of(target), "starred assignment target must be in a list or tuple"))
            }
            _ => Err(Refusal::invalid(span_of(target), format!("cannot {verb} {}", describe(target)))),
        }
    }

    pub(super) fn name_target(&mut self, name: &str, role: Role) -> Target {
        let (variable, is_cell) = self.variable(name, role);
        self.note_binding(&variable);
        self.assigns_result |= variable.slot.is_static() && name == "result";
        if is_cell { Target::StoreCell(variable) } else { Target::Store(variable) }
    }

    fn unpacking(&mut self, verb: &str, items: &[ast::Expr]) -> Result<Target> {
        let mut starred = None;
        let targets = (0..).zip(items).map(|(position, item)| match item {
            ast::Expr::Starred(node) if verb != "delete" => match starred.replace(position) {
                Some(_) => Err(Refusal::invalid(span_of(item), "multiple starred expressions in assignment")),
                None => self.target(&node.value),
            },
            _ => self.target_for(verb, item),
        });
        Ok(Target::Unpack { targets: targets.collect::<Result<_>>()?, starred })
    }
}

/// What CPython calls this kind of expression in a syntax error.
pub(super) fn describe(expr: &ast::Expr) -> &'static str {
    match expr {
        ast::Expr::Constant(constant) => match constant.value {
            ast::Constant::None => "None",
            ast::Constant::Bool(true) => "True",
            ast::Constant::Bool(false) => "False",
            _ => "literal",
        },
        ast::Expr::Call(_) => "function call",
        ast::Expr::Compare(_) => "comparison",
        ast::Expr::Lambda(_) => "lambda",
        ast::Expr::IfExp(_) => "conditional expression",
        ast::Expr::Tuple(_) => "tuple",
        ast::Expr::List(_) => "list",
        ast::Expr::Starred(_) => "starred",
        _ => "expression",
    }
}
