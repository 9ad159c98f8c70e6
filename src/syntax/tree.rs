//! The tree that the evaluator walks. It is immutable and shared between threads.
//!
//! Every node costs one step, and a text one more for each KiB. A [`Stmt`] or [`Branch`] carries the cost
//! of all the nodes that are certain to be evaluated with it, so that they are charged at once.

use std::sync::Arc;

use indexmap::IndexSet;
use num_bigint::BigInt;

pub(crate) use super::forms::{Form, Index, ShortText, Way};
use super::sieves::Sieve;
use super::{Refusal, Source, Span};
use crate::budget::stack;

pub(crate) type Name = Box<str>;
pub(crate) type Statics = IndexSet<Static, foldhash::fast::RandomState>;
pub(crate) type Block = Box<[Stmt]>;

/// Numbers a node that keeps a cache or a tally in the run's site table.
pub(crate) type Site = u32;

/// A global that no script can name. A script of a notebook sets it whenever it assigns `result`, since the value
/// alone cannot tell an answer that is given again from one that an earlier script left behind.
pub(crate) const RESULT_WAS_ASSIGNED: &str = "<result was assigned>";

/// The slots and sites that the earlier scripts of a notebook occupy. The next script's come after them.
#[derive(Default)]
pub(crate) struct Occupied {
    pub(crate) statics: Statics,
    pub(crate) sites: Site,
}

pub(crate) struct Program {
    pub(crate) source: Arc<Source>,
    pub(crate) body: Block,
    /// The last statement, if it is an expression.
    pub(crate) result: Option<Branch>,
    /// One for each statement of the body, and then for the result.
    pub(crate) outline: Box<[TopLevel]>,
    /// The constructs that are not supported. A program that has any must not be run.
    pub(crate) refusals: Vec<Refusal>,
    /// Slots for the variables of top-level comprehensions.
    pub(crate) frame: FrameLayout,
    pub(crate) statics: Statics,
    pub(crate) sites: Site,
    pub(super) depth: usize,
}

/// What code citations need to know of a top-level statement.
pub(crate) struct TopLevel {
    /// With its decorators and parentheses.
    pub(crate) span: Span,
    /// The slots, in order, of the globals that a compound statement has code to assign or to change.
    pub(crate) may_change: Box<[u32]>,
}

impl Drop for Program {
    fn drop(&mut self) {
        // Dropping recurses as deep as the tree, on whatever thread the host chose.
        if self.depth > 32 {
            let tree = (std::mem::take(&mut self.body), self.result.take());
            stack::with_room(|| drop(tree));
        }
    }
}

/// What a slot at the bottom of the value stack holds. Constants live there too, so that
/// globals, locals and constants are all one kind of operand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Static {
    Global(Name),
    None,
    Ellipsis,
    Bool(bool),
    Int(BigInt),
    Float {
        bits: u64,
    },
    Text(Box<str>),
    Bytes(Box<[u8]>),
    Imaginary {
        bits: u64,
    },
    /// A tuple of earlier statics.
    Tuple(Box<[u32]>),
}

impl Static {
    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// A place on the value stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) index: u32,
    /// All ones for a slot counted from the frame's base, and zero for a static.
    frame_mask: u32,
}

impl Slot {
    pub(super) fn in_frame(index: u32) -> Self {
        Self { index, frame_mask: u32::MAX }
    }

    pub(crate) fn in_statics(index: u32) -> Self {
        Self { index, frame_mask: 0 }
    }

    pub(crate) fn is_static(self) -> bool {
        self.frame_mask == 0
    }

    #[inline(always)]
    pub(crate) fn position(self, frame_base: u32) -> usize {
        self.index.wrapping_add(frame_base & self.frame_mask) as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) slot: Slot,
    pub(crate) name: Name,
    /// It belongs to an enclosing function.
    pub(crate) is_free: bool,
}

impl Variable {
    /// A constant or a temporary.
    pub(super) fn nameless(slot: Slot) -> Self {
        Self { slot, name: "".into(), is_free: false }
    }
}

#[derive(Debug, Default)]
pub(crate) struct FrameLayout {
    pub(crate) size: u32,
    /// Slots that inner functions capture while they may still change, which hold a cell.
    pub(crate) cells: Box<[u32]>,
    /// Cells and settled values, taken from the enclosing frame when the function is made.
    pub(crate) captures: Box<[Capture]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Capture {
    pub(crate) outer: u32,
    pub(crate) inner: u32,
}

/// How many parameters of each kind a function has. Their slots come in this order:
/// positional, keyword-only, `*args`, `**kwargs`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arity {
    pub(crate) positional_only: usize,
    /// Includes the positional-only ones.
    pub(crate) positional: usize,
    /// Positional and keyword-only together.
    pub(crate) named: usize,
    pub(crate) rest: bool,
    pub(crate) keywords: bool,
}

#[derive(Debug)]
pub(crate) struct Code {
    /// What its spans refer to. In a notebook, a function outlives the script that defined it.
    pub(crate) source: Arc<Source>,
    pub(crate) name: Name,
    pub(crate) qualified_name: Name,
    pub(crate) doc: Option<Box<str>>,
    pub(crate) parameters: Box<[Name]>,
    pub(crate) arity: Arity,
    pub(crate) frame: FrameLayout,
    pub(crate) body: Block,
    pub(crate) is_generator: bool,
}

#[derive(Debug)]
pub(crate) struct FunctionDef {
    pub(crate) code: Arc<Code>,
    /// One entry for each named parameter.
    pub(crate) defaults: Box<[Option<Expr>]>,
    pub(crate) decorators: Box<[Expr]>,
}

#[derive(Debug)]
pub(crate) struct ClassDef {
    /// The body, which runs in a frame of its own.
    pub(crate) code: Code,
    /// The bases and the keywords.
    pub(crate) arguments: Arguments,
    pub(crate) decorators: Box<[Expr]>,
    /// The slots that become the namespace, in the order in which the source first binds them.
    pub(crate) variables: Box<[Variable]>,
    pub(crate) annotations: Box<[Annotation]>,
    /// It holds a cell if a method uses `super()` or `__class__`.
    pub(crate) class_cell: Slot,
    /// It has type parameters.
    pub(crate) is_generic: bool,
    /// The first statement of the body that assigns a name again, which an enum forbids, and that name.
    pub(crate) reassignment: Option<(usize, Name)>,
}

#[derive(Debug)]
pub(crate) struct Annotation {
    pub(crate) name: Name,
    pub(crate) text: Box<str>,
    /// None after `from __future__ import annotations`.
    pub(crate) value: Option<Branch>,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) form: Form,
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

/// An expression that may or may not be evaluated, and so is charged on its own.
#[derive(Debug)]
pub(crate) struct Branch {
    pub(crate) cost: u32,
    /// Tallies its truth, whenever that is asked.
    pub(crate) site: Site,
    pub(crate) expr: Expr,
}

#[derive(Debug)]
#[repr(u8)]
pub(crate) enum ExprKind {
    /// A local, a global or a constant. A constant's name is empty.
    Load(Variable),
    LoadCell(Variable),
    Binary(BinaryOp, Box<[Expr; 2]>),
    Unary(UnaryOp, Box<Expr>),
    Not(Box<Expr>),
    /// The site tallies its answers where they are values. Where it is only tested, the [`Branch`] around it does.
    Compare(CompareOp, Box<[Expr; 2]>, Site),
    CompareChain(Box<Expr>, Box<[(CompareOp, Branch)]>),
    And(Box<[Branch]>),
    Or(Box<[Branch]>),
    /// The test, then the value if it holds, then the value if it does not. The test is charged with this node.
    Conditional(Box<[Branch; 3]>),
    Walrus(Box<(Target, Expr)>),
    /// A subscript whose key is a string constant.
    Field(Box<Field>),
    /// The container, then the key.
    Item(Box<[Expr; 2]>),
    Slice(Box<[Option<Expr>; 3]>),
    Attribute(Site, Box<Expr>, Name),
    Call(Box<Call>),
    MethodCall(Box<MethodCall>),
    /// `len(x)` where only the number matters, so what was counted need not be worked out.
    UncitedLen(Box<Call>),
    List(Box<[Expr]>),
    Tuple(Box<[Expr]>),
    /// `constant` tells that Python would build it from a frozen set, which changes its order.
    Set {
        items: Box<[Expr]>,
        constant: bool,
    },
    /// An entry with no key is `**mapping`.
    Dict(Box<[(Option<Expr>, Expr)]>),
    /// Only directly inside a display or a call's arguments.
    Starred(Box<Expr>),
    FormattedText(Box<[TextPart]>),
    Comprehension(Box<Comprehension>),
    Generator(Box<Expr>, Arc<GeneratorExpr>),
    Function(Box<FunctionDef>),
    Class(Box<ClassDef>),
    /// A name that the body of a class binds: its own variable, then the global that shows until it is bound.
    ClassVariable(Box<[Expr; 2]>),
    /// Exists only during lowering, which turns each one into a statement.
    Yield {
        value: Box<Expr>,
        delegates: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    MatrixMultiply,
    /// Has no syntax: `divmod()` dispatches like the operators.
    DivMod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    Plus,
    Invert,
    /// Has no syntax: `abs()` dispatches like the operators.
    Abs,
}

/// The comparisons that a type can define.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CompareOp {
    Rich(Comparison),
    Is,
    IsNot,
    In,
    NotIn,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) container: Expr,
    pub(crate) key: Slot,
    pub(crate) site: Site,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) callee: Expr,
    pub(crate) arguments: Arguments,
}

#[derive(Debug)]
pub(crate) struct MethodCall {
    pub(crate) receiver: Expr,
    pub(crate) name: Name,
    pub(crate) arguments: Arguments,
    pub(crate) shortcut: Shortcut,
    /// For `query` and `eval`, a load of each variable that the source writes as `@name`.
    pub(crate) mentions: Box<[Expr]>,
    /// For `dict.get`, it tallies whether the key was there.
    pub(crate) site: Site,
}

/// Calls common enough to be done in place when the receiver turns out to be a dict or a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    None,
    /// `.get("constant")`, with or without a default.
    GetField(Slot),
    Get,
    /// `.get(key, ...) + x`, where a zero is a total that has nothing in it yet.
    GetTotal,
    Append,
}

#[derive(Debug)]
pub(crate) struct Arguments {
    pub(crate) positional: Box<[Expr]>,
    /// The slot of a keyword's name, or none for `**mapping`.
    pub(crate) keywords: Box<[(Option<Slot>, Expr)]>,
    /// No keywords and no `*iterable`.
    pub(crate) plain: bool,
}

#[derive(Debug)]
pub(crate) enum TextPart {
    Literal(Box<str>),
    Field { value: Expr, conversion: Option<char>, spec: Box<[TextPart]> },
}

/// A list, set or dict comprehension. It runs in the enclosing frame, in slots of its own.
#[derive(Debug)]
pub(crate) struct Comprehension {
    pub(crate) iterable: Expr,
    pub(crate) clauses: Clauses,
    pub(crate) output: Output,
    pub(crate) cells: Box<[u32]>,
}

#[derive(Debug)]
pub(crate) enum Output {
    List(Branch),
    Set(Branch),
    Dict(Branch, Branch),
}

#[derive(Debug)]
pub(crate) struct GeneratorExpr {
    pub(crate) source: Arc<Source>,
    pub(crate) clauses: Clauses,
    pub(crate) element: Branch,
    pub(crate) frame: FrameLayout,
}

pub(crate) type Clauses = Box<[Clause]>;

/// One `for` of a comprehension, with its conditions.
#[derive(Debug)]
pub(crate) struct Clause {
    pub(crate) target: Target,
    pub(crate) conditions: Box<[Branch]>,
    /// For the first of the conditions.
    pub(crate) sieve: Option<Box<Sieve>>,
    /// What the next clause iterates over. The first iterable belongs to the enclosing scope.
    pub(crate) next_iterable: Option<Branch>,
    /// Tallies starts as false and passes as true.
    pub(crate) site: Site,
    pub(crate) span: Span,
}

#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Target {
    Store(Variable),
    StoreCell(Variable),
    /// The container, then the key.
    Item(Box<[Expr; 2]>),
    Attribute(Site, Box<Expr>, Name),
    /// `starred` is the position of the `*rest` target, if there is one.
    Unpack {
        targets: Box<[Target]>,
        starred: Option<u32>,
    },
}

#[derive(Debug)]
pub(crate) struct Stmt {
    pub(crate) kind: StmtKind,
    pub(crate) span: Span,
    pub(crate) cost: u32,
}

#[derive(Debug)]
#[repr(u8)]
pub(crate) enum StmtKind {
    Expr(Expr),
    Assign(Target, Expr),
    AssignMany(Box<[Target]>, Expr),
    Update(Target, BinaryOp, Expr),
    Delete(Target),
    /// `if` and its `elif`s, then `else`.
    If(Box<[(Branch, Block)]>, Block),
    While(Box<While>),
    For(Box<For>),
    Try(Box<Try>),
    With(Box<With>),
    Match(Expr, Box<[Case]>),
    Return(Expr),
    /// What is sent in, or what the delegate returns, goes to `result`.
    Yield {
        value: Expr,
        delegates: bool,
        result: Slot,
    },
    Raise {
        exception: Option<Box<Expr>>,
        cause: Option<Box<Expr>>,
    },
    Assert(Expr, Option<Box<Branch>>),
    Import(Box<Import>),
    Break,
    Continue,
    Pass,
}

#[derive(Debug)]
pub(crate) struct While {
    pub(crate) test: Branch,
    pub(crate) body: Block,
    pub(crate) otherwise: Block,
}

#[derive(Debug)]
pub(crate) struct For {
    pub(crate) target: Target,
    pub(crate) iterable: Expr,
    pub(crate) body: Block,
    pub(crate) otherwise: Block,
    /// For the body's [guard](super::sieves::guard_of).
    pub(crate) sieve: Option<Box<Sieve>>,
    /// Tallies starts as false and passes as true.
    pub(crate) site: Site,
}

#[derive(Debug)]
pub(crate) struct Try {
    pub(crate) body: Block,
    pub(crate) handlers: Box<[Handler]>,
    pub(crate) otherwise: Block,
    pub(crate) finally: Block,
}

#[derive(Debug)]
pub(crate) struct With {
    pub(crate) manager: Expr,
    pub(crate) target: Option<Target>,
    pub(crate) body: Block,
}

#[derive(Debug)]
pub(crate) struct Handler {
    pub(crate) class: Option<Branch>,
    /// Tallies what it catches as true.
    pub(crate) site: Site,
    pub(crate) target: Option<Target>,
    pub(crate) body: Block,
}

#[derive(Debug)]
pub(crate) struct Import {
    pub(crate) module: Name,
    pub(crate) binding: ImportBinding,
}

#[derive(Debug)]
pub(crate) enum ImportBinding {
    /// `import a.b` binds `a`.
    Package(Target),
    /// `import a.b as c`
    Module(Target),
    Members(Box<[(Name, Target)]>),
    /// `from a import *`
    Everything,
}

#[derive(Debug)]
pub(crate) struct Case {
    pub(crate) pattern: Pattern,
    pub(crate) guard: Option<Branch>,
    pub(crate) body: Block,
}

#[derive(Debug)]
pub(crate) enum Pattern {
    Equal(Expr),
    Identical(Expr),
    /// A capture, the wildcard, or `pattern as name`.
    Bind(Option<Box<Pattern>>, Option<Target>),
    Any(Box<[Pattern]>),
    Sequence {
        items: Box<[Pattern]>,
        starred: Option<usize>,
    },
    Mapping {
        entries: Box<[(Expr, Pattern)]>,
        rest: Option<Target>,
    },
    Class {
        class: Expr,
        positional: Box<[Pattern]>,
        attributes: Box<[(Name, Pattern)]>,
    },
}
