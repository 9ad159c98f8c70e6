//! The `class` and `with` statements.

use super::{Flow, Position};
use crate::runtime::Cause;
use crate::runtime::classes::Definition;
use crate::runtime::prelude::*;
use crate::syntax::tree::{Annotation, ClassDef, Expr, Variable, With};

type Entries = MeteredVec<(Value, Value)>;

impl Vm {
    pub(super) fn eval_class(&mut self, node: &ClassDef) -> Result<Value> {
        let decorators = self.eval_items(&node.decorators)?;
        let bases = self.eval_items(&node.arguments.positional)?;
        let keywords = self.eval_keywords(&node.arguments)?;
        let (code, captures) = (&node.code, self.captured_cells(&node.code.frame)?);
        let base = self.push_slots(code.frame.size as usize)?;
        let (entries, cell) = self.in_frame(base, &code.name, &code.source, |vm| {
            vm.open_frame(&code.frame, &captures)?;
            vm.counted_call(|vm| vm.class_body(node, &bases))?;
            Ok((vm.class_entries(node)?, vm.slot(node.class_cell).clone()))
        })?;
        let class = self.create_class(Definition {
            name: &code.name,
            qualified_name: &code.qualified_name,
            bases: &bases,
            entries: &entries,
            keywords: &keywords,
            cell: if let Value::Cell(_, cell) = &cell { Some(cell) } else { None },
        })?;
        decorators.iter().rev().try_fold(class, |class, decorator| self.call_with(decorator, &class))
    }

    fn class_body(&mut self, node: &ClassDef, bases: &[Value]) -> Result<Flow> {
        let Some((position, name)) = &node.reassignment else { return self.block::<false>(&node.code.body) };
        let (before, after) = node.code.body.split_at(*position);
        self.block::<false>(before)?;
        self.charge(node.variables.len())?;
        let variable = node.variables.iter().find(|variable| variable.name == *name);
        if let Some(earlier) =
            variable.map(|variable| self.slot(variable.slot).clone()).filter(|value| !value.is_unbound())
        {
            self.check_reassignment(bases, name, earlier)?;
        }
        self.block::<false>(after)
    }

    /// What the body of a class, whose frame is the current one, has defined.
    fn class_entries(&mut self, node: &ClassDef) -> Result<Entries> {
        let mut entries = Entries::new();
        if let Some(doc) = &node.code.doc {
            self.charge_bytes(doc.len())?;
            entries.push((Value::str("__doc__")?, Value::str(doc)?))?;
        }
        if node.is_generic {
            entries.push((Value::str("__type_params__")?, Value::tuple([])?))?;
        }
        if !node.annotations.is_empty() {
            let annotations = Value::dict(node.annotations.len(), |dict| {
                node.annotations.iter().try_for_each(|annotation| {
                    let value = self.eval_annotation(annotation)?;
                    dict.insert_text(self, &annotation.name, value)
                })
            })?;
            entries.push((Value::str("__annotations__")?, annotations))?;
        }
        for Variable { slot, name, .. } in &node.variables {
            self.charge(2 + name.len() / 32)?;
            if !self.slot(*slot).is_unbound() {
                entries.push((Value::str(name)?, self.slot(*slot).clone()))?;
            }
        }
        Ok(entries)
    }

    /// An annotation that cannot be evaluated stays text, so that no script is refused for a type that it only names.
    fn eval_annotation(&mut self, annotation: &Annotation) -> Result<Value> {
        self.charge(16 + annotation.text.len() / 32)?;
        self.handlers_active += 1;
        let value = annotation.value.as_ref().map(|value| self.eval_branch(value));
        self.handlers_active -= 1;
        match value.map(|value| value.map_err(|error| error.into_details().cause)) {
            Some(Ok(value)) => Ok(value),
            Some(Err(Cause::Limit(limit))) => Err(limit.into()),
            _ => Value::str(&annotation.text),
        }
    }

    /// A name that the body of a class binds. Until it has, the global shows through.
    pub(super) fn eval_class_variable(&mut self, [own, global]: &[Expr; 2]) -> Result<Value> {
        self.peek(own).cloned().map_or_else(|| self.eval(global), Ok)
    }

    #[inline(never)]
    pub(super) fn with_statement<const RESUMABLE: bool>(&mut self, node: &With) -> Result<Flow> {
        let focus = self.focus;
        let (exit, bound) = match self.resumed::<RESUMABLE>() {
            Some(Position::With(exit)) => (exit, Ok(())),
            _ => {
                let (exit, mut entered) = self.enter_context(&node.manager)?;
                (exit, node.target.as_ref().map_or(Ok(()), |target| self.assign(target, &mut entered)))
            }
        };
        match bound.and_then(|()| self.block::<RESUMABLE>(&node.body)) {
            Ok(Flow::Yield) => {
                self.positions.push(Position::With(exit));
                Ok(Flow::Yield)
            }
            Ok(flow) => {
                let returning = std::mem::replace(&mut self.passed, Value::UNBOUND);
                self.call(&exit, Args::of(&[Value::NONE; 3]))?;
                self.passed.set(returning);
                Ok(flow)
            }
            Err(error) if !error.is_catchable() => {
                self.skipped_exits.push(exit);
                Err(error)
            }
            Err(mut error) => {
                self.focus = focus;
                self.charge(super::handlers::STEPS_TO_CATCH + error.cost())?;
                let exception = error.exception()?;
                self.handling.push(exception.clone());
                let answer = self.call(&exit, Args::of(&[exception.class(), exception, Value::NONE]));
                self.handling.pop();
                if self.truth(&answer?)? { Ok(Flow::Next) } else { Err(error) }
            }
        }
    }

    /// The manager's bound `__exit__`, and what its `__enter__` returned.
    fn enter_context(&mut self, manager: &Expr) -> Result<(Value, Value)> {
        let manager = self.eval(manager)?;
        let refusal = |detail: &str| {
            let class = manager.type_name();
            Error::type_error(format!("'{class}' object does not support the context manager protocol{detail}"))
        };
        let enter = self.find_special(&manager, "__enter__")?.ok_or_else(|| refusal(""))?;
        let exit = self.find_special(&manager, "__exit__")?.ok_or_else(|| refusal(" (missed __exit__ method)"))?;
        Ok((exit, self.call(&enter, Args::of(&[]))?))
    }
}
