//! The tree walker.
//!
//! Loads are done in place and every other node is one call deep, which keeps frames small.
//! Each node locates the errors that pass through it; the innermost one wins.

mod arguments;
mod arithmetic;
mod arrays;
mod assign;
mod attributes;
mod calls;
mod classes;
mod comprehensions;
mod conditions;
mod constructions;
mod derivations;
mod displays;
mod expressions;
mod frames;
mod generators;
mod globals;
mod handlers;
mod imports;
mod loops;
mod methods;
mod patterns;
mod sieves;
mod statements;
mod subscripts;
mod tables;
mod trace;
mod updates;

use super::classes::SymbolId;
use super::prelude::*;
use super::value::FieldCache;
use crate::syntax::Span;
use crate::syntax::tree::{Program, Site, Slot, Static, StmtKind};
pub(super) use comprehensions::GeneratorExpression;
pub(crate) use conditions::Truth;
pub(super) use derivations::Derivations;
pub(crate) use generators::Generator;
pub(super) use generators::Position;
pub(crate) use tables::RowCounts;
pub(super) use tables::Tables;
pub(super) use trace::Trace;
pub(crate) use trace::Traced;

/// What a node remembers from the last time it ran.
/// What loops use most comes first, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct SiteCache {
    tally: Tally,
    pub(super) field: FieldCache,
    member: Option<(&'static NativeType, &'static Native)>,
    /// The address of a native type or of a module's object, which outlive the run's code, and the member of that.
    static_member: Option<(usize, StaticMember)>,
    /// The number of the site's name, once the site has met a script's class or an instance of one.
    symbol: SymbolId,
}

#[derive(Clone, Copy)]
enum StaticMember {
    Native(&'static Native),
    /// A class of a module, such as `datetime.date`.
    Type(&'static NativeType),
}

/// How often a node went the false way and the true way. The node says what those are.
pub(crate) type Tally = [u64; 2];

/// How a statement ended. A returned or yielded value is in `Vm::passed`.
/// As wide as an error's pointer, so that a `Result` of it comes back in registers.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(usize)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return,
    Yield,
}

impl Vm {
    /// Makes room for a program's globals and constants. Those of earlier programs stay as they are.
    pub(crate) fn load(&mut self, program: &Program) -> Result<()> {
        self.sites.resize(program.sites as usize, SiteCache::default());
        // This program may have the sites of one that was unloaded.
        self.derivations = Derivations::default();
        drop(self.stack.drain_from(self.top));
        self.global_slots.reserve(program.statics.len() - self.stack.len());
        self.stack.reserve(program.statics.len() - self.stack.len() + program.frame.size as usize + 16)?;
        for (slot, item) in (0..).zip(&program.statics).skip(self.stack.len()) {
            let value = match item {
                Static::Global(name) => {
                    let value = self.predefined(name)?;
                    self.global_slots.insert(name.clone(), slot);
                    value
                }
                Static::None => Value::NONE,
                Static::Ellipsis => self.ellipsis()?,
                Static::Bool(flag) => Value::bool(*flag),
                Static::Int(int) => Value::big(int.clone())?,
                Static::Float { bits } => Value::float(f64::from_bits(*bits)),
                Static::Text(text) => Value::str(text)?,
                Static::Bytes(bytes) => (self.library.bytes)(bytes)?,
                Static::Imaginary { bits } => (self.library.complex)(0.0, f64::from_bits(*bits))?,
                Static::Tuple(slots) => Value::tuple(slots.iter().map(|&slot| self.stack[slot as usize].clone()))?,
            };
            self.stack.push(value)?;
            self.top += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn tally(&mut self, site: Site, truth: bool) -> bool {
        self.sites[site as usize].tally[usize::from(truth)] += 1;
        truth
    }

    /// Runs a loaded program. The value is that of its last statement, if that is an expression.
    /// Take the result, and then call [`finish_trace`](Self::finish_trace).
    pub(crate) fn run(&mut self, program: &Program) -> Result<Option<Value>> {
        self.start_trace(program.outline.len());
        self.in_frame(self.top, "<module>", &program.source, |vm| {
            vm.push_slots(program.frame.size as usize)?;
            for (statement, outline) in program.body.iter().zip(&program.outline) {
                vm.traced(outline, |vm| match &statement.kind {
                    StmtKind::Expr(expr) => {
                        let value = vm.charge(statement.cost as usize).and_then(|()| vm.eval(expr));
                        vm.located(value, statement.span).map(|value| !value.is_none())
                    }
                    _ => vm.block::<false>(std::slice::from_ref(statement)).map(|_| false),
                })?;
            }
            let mut value = None;
            if let Some((result, outline)) = program.result.as_ref().zip(program.outline.last()) {
                vm.traced(outline, |vm| Ok(!value.insert(vm.eval_branch(result)?).is_none()))?;
                vm.note_result_statement();
            }
            Ok(value)
        })
    }

    #[inline(always)]
    fn slot(&self, slot: Slot) -> &Value {
        &self.stack[slot.position(self.frame_base)]
    }

    #[inline(always)]
    fn slot_mut(&mut self, slot: Slot) -> &mut Value {
        &mut self.stack[slot.position(self.frame_base)]
    }

    /// Notes that an error, if there is one, happened at `span`.
    #[inline(always)]
    fn located<T>(&self, result: Result<T>, span: Span) -> Result<T> {
        result.map_err(|error| self.locate(error, span))
    }

    #[cold]
    #[inline(never)]
    fn locate(&self, mut error: Error, span: Span) -> Error {
        error.locate(span, self.focus.enclosing_record());
        error
    }
}
