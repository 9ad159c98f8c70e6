//! What the evaluator does for tables alone: it counts their rows, and shows `query` its caller's variables.

use foldhash::HashMap;

use crate::runtime::prelude::*;
use crate::syntax::tree::{ExprKind, MethodCall, Name, Variable};

#[derive(Default)]
pub(in crate::runtime) struct Tables {
    pub(super) rows: RowCounts,
    /// The variables that the innermost call of a table's method may mention. `None` stands for a global.
    mentioned: Vec<(Name, Option<Value>)>,
}

/// The rows that went into each node that ran once, and those that came out, by the node's address.
#[derive(Default)]
pub(crate) struct RowCounts(HashMap<usize, Option<(usize, Option<usize>)>>);

impl RowCounts {
    pub(crate) fn of<Node>(&self, node: &Node) -> Option<(usize, Option<usize>)> {
        *self.0.get(&std::ptr::from_ref(node).addr())?
    }
}

#[inline]
pub(super) fn rows_of(value: &Value) -> Option<usize> {
    value.as_composite()?.rows()
}

impl Vm {
    #[cold]
    pub(super) fn note_rows<Node>(&mut self, node: &Node, before: usize, after: Option<usize>) {
        let counts = self.tables.rows.0.entry(std::ptr::from_ref(node).addr());
        counts.and_modify(|counts| *counts = None).or_insert(Some((before, after)));
    }

    /// `work` makes the call, and tells how many rows came of it.
    #[cold]
    pub(super) fn eval_on_table(
        &mut self,
        call: &MethodCall,
        rows: usize,
        work: impl FnOnce(&mut Self) -> Hook<usize>,
    ) -> Result<()> {
        self.charge(call.mentions.len())?;
        let mentioned = call.mentions.iter().filter_map(|load| match &load.kind {
            ExprKind::Load(variable) | ExprKind::LoadCell(variable) => {
                Some((variable.name.clone(), self.own_value(variable)))
            }
            _ => None,
        });
        let mentioned = mentioned.collect();
        let outer = std::mem::replace(&mut self.tables.mentioned, mentioned);
        let after = work(self);
        self.tables.mentioned = outer;
        after.map(|after| self.note_rows(call, rows, after))
    }

    fn own_value(&self, variable: &Variable) -> Option<Value> {
        let mut value = self.slot(variable.slot).clone();
        if let Value::Cell(_, cell) = value.clone() {
            value = Value::UNBOUND;
            cell.read(&mut value);
        }
        Some(value).filter(|value| !value.is_unbound() && !variable.slot.is_static())
    }

    /// What `@name` stands for in the text of the `query` that is running.
    #[cfg(feature = "science")]
    pub(crate) fn mentioned_variable(&mut self, name: &str) -> Hook<Value> {
        match self.tables.mentioned.iter().find(|(mentioned, _)| **mentioned == *name) {
            Some((_, Some(own))) => Ok(Some(own.clone())),
            Some((_, None)) => {
                if let Some(&slot) = self.global_slots.get(name) {
                    self.take_hold(crate::syntax::tree::Slot::in_statics(slot))?;
                }
                Ok(self.global(name))
            }
            None => Err(Error::unsupported(format_args!("`@{name:.80}` where the script does not spell it out"))
                .with_hint(Some("Pass the variable in `local_dict`.".into()))),
        }
    }
}
