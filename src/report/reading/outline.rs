//! What has to be known of a whole script, or of a block, before any part of it is read.

use foldhash::{HashMap, HashSet};

use crate::syntax::tree::{BinaryOp, Expr, ExprKind, Program, Stmt, StmtKind, Target, Variable};
use crate::syntax::walk::{Part, Walker};

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// How many places use each name.
    pub(super) uses: HashMap<&'a str, usize>,
    /// The names that a function assigns through `global` or `nonlocal`, which can change at any call.
    pub(super) assigned_from_afar: HashSet<&'a str>,
    /// The keys that the script assigns to. Such a field may not hold what the response has.
    pub(super) stored_keys: HashSet<&'a str>,
    /// The names that its classes define, which may be methods.
    pub(super) methods: HashSet<&'a str>,
    /// The keys of the dicts that it builds.
    pub(super) built_keys: HashSet<&'a str>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(program: &'a Program) -> Self {
        let mut outline = Self::default();
        let text = |slot: u32| program.statics[slot as usize].as_text();
        let constant = |expr: &Expr| match &expr.kind {
            ExprKind::Load(variable) if variable.slot.is_static() => text(variable.slot.index),
            _ => None,
        };
        Walker(|part| {
            match part {
                Part::Target(Target::Item(operands)) => outline.stored_keys.extend(constant(&operands[1])),
                Part::Expr(expr) => match &expr.kind {
                    ExprKind::Load(variable) | ExprKind::LoadCell(variable) => {
                        *outline.uses.entry(&*variable.name).or_default() += 1
                    }
                    ExprKind::Function(node) => {
                        let assigned = Effects::of(&node.code.body).assigned.into_iter();
                        let outer = assigned.filter(|variable| variable.is_free || variable.slot.is_static());
                        outline.assigned_from_afar.extend(outer.map(|variable| &*variable.name));
                    }
                    ExprKind::Class(node) => outline.methods.extend(node.variables.iter().map(|own| &*own.name)),
                    ExprKind::Dict(entries) => {
                        outline.built_keys.extend(entries.iter().filter_map(|(key, _)| constant(key.as_ref()?)))
                    }
                    ExprKind::Call(call) => outline
                        .built_keys
                        .extend(call.arguments.keywords.iter().filter_map(|(name, _)| text((*name)?.index))),
                    _ => {}
                },
                _ => {}
            }
            true
        })
        .program(program);
        outline
    }
}

/// What a block does in its own frame.
#[derive(Default)]
pub(super) struct Effects<'a> {
    pub(super) assigned: Vec<&'a Variable>,
    /// The variables that it assigns only with `+=` and the like, which leaves a list the same list.
    pub(super) updated: HashSet<&'a str>,
    /// The variables that it sets to something other than a sum.
    pub(super) reset: HashSet<&'a str>,
    /// It takes something out of a container.
    pub(super) removes: bool,
    /// It has a `break` or a `return`.
    pub(super) may_stop: bool,
    pub(super) nodes: usize,
}

impl<'a> Effects<'a> {
    pub(super) fn of(block: &'a [Stmt]) -> Self {
        let (mut effects, mut seen, mut replacements) =
            (Self::default(), HashSet::default(), HashMap::<_, i32>::default());
        Walker(|part| {
            effects.nodes += 1;
            match part {
                Part::Stmt(Stmt { kind: StmtKind::Break | StmtKind::Return(_), .. }) => effects.may_stop = true,
                Part::Stmt(Stmt {
                    kind: StmtKind::Update(Target::Store(variable) | Target::StoreCell(variable), ..),
                    ..
                }) => *replacements.entry(&*variable.name).or_default() -= 1,
                Part::Stmt(Stmt { kind: StmtKind::Delete(_), .. }) => effects.removes = true,
                Part::Expr(Expr { kind: ExprKind::MethodCall(call), .. }) => {
                    effects.removes |= matches!(&*call.name, "remove" | "discard" | "pop" | "popleft" | "clear")
                }
                Part::Stmt(Stmt {
                    kind: StmtKind::Assign(Target::Store(variable) | Target::StoreCell(variable), value),
                    ..
                }) => {
                    let is_sum = matches!(value.kind, ExprKind::Binary(BinaryOp::Add, _));
                    effects.reset.extend((!is_sum).then_some(&*variable.name))
                }
                Part::Target(Target::Store(variable) | Target::StoreCell(variable)) => {
                    *replacements.entry(&*variable.name).or_default() += 1;
                    effects
                        .assigned
                        .extend(seen.insert((variable.slot.index, variable.slot.is_static())).then_some(variable));
                }
                Part::Expr(Expr {
                    kind: ExprKind::Function(_) | ExprKind::Class(_) | ExprKind::Generator(..), ..
                }) => {
                    return false;
                }
                _ => {}
            }
            true
        })
        .block(block);
        effects.updated = replacements.into_iter().filter(|&(_, count)| count == 0).map(|(name, _)| name).collect();
        effects
    }
}
