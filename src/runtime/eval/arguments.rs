//! Arguments that are evaluated onto the stack, and put in the order of the parameters there to be the callee's frame.

use std::rc::Rc;

use super::calls::FewValues;
use super::displays::has_starred;
use crate::response::same_text;
use crate::runtime::native::Parameters;
use crate::runtime::prelude::*;
use crate::runtime::value::{Function, Scratch};
use crate::syntax::tree::{Arguments, Arity};

/// Which parameters have a value is kept in the bits of a word.
const MAX_PARAMETERS: usize = u64::BITS as usize;

/// Whether there is no `*iterable` and no `**mapping`.
#[inline(always)]
pub(super) fn are_spelled_out(arguments: &Arguments) -> bool {
    arguments.plain || !has_starred(&arguments.positional) && arguments.keywords.iter().all(|(name, _)| name.is_some())
}

impl Vm {
    /// Calls a script's function with arguments that are [spelled out](are_spelled_out), after the `receiver` if there is one.
    #[inline(never)]
    pub(super) fn call_function_by_keywords(
        &mut self,
        function: &Rc<Function>,
        receiver: Option<&mut Value>,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        let before = usize::from(receiver.is_some());
        let base = self.push_slots(before + arguments.positional.len() + arguments.keywords.len())?;
        receiver.into_iter().for_each(|receiver| self.stack[base].put_from(receiver));
        let result = self.eval_onto_stack(base + before, arguments, out).and_then(|()| {
            if !self.arrange(&**function, base, before, arguments)? {
                let callee = Value::Function(Origin::NONE, function.clone());
                return self.call_from_stack(base, before, arguments, &mut |vm, args| vm.call_into(&callee, args, out));
            }
            self.charge(2)?;
            self.push_slots(base + function.code.frame.size as usize - self.top)?;
            self.enter(function, base, out)
        });
        self.pop_slots(base);
        result
    }

    #[inline(always)]
    pub(super) fn eval_onto_stack(&mut self, start: usize, arguments: &Arguments, spare: &mut Value) -> Result<()> {
        let (positional, keywords) = (&arguments.positional, &arguments.keywords);
        for index in 0..positional.len() + keywords.len() {
            let argument =
                if index < positional.len() { &positional[index] } else { &keywords[index - positional.len()].1 };
            self.eval_into(argument, spare)?;
            self.stack[start + index].put_from(spare);
        }
        Ok(())
    }

    /// Makes the slots from `base` up one for each parameter, in order. So many come `before` the arguments.
    /// False, with nothing done, if that takes the general binder, as a wrong call does.
    #[inline(always)]
    pub(super) fn arrange(
        &mut self,
        function: &impl Parameters,
        base: usize,
        before: usize,
        arguments: &Arguments,
    ) -> Result<bool> {
        let (arity @ Arity { positional, named, .. }, given) = (function.arity(), before + arguments.positional.len());
        if arity.rest || arity.keywords || given > positional || named > MAX_PARAMETERS {
            return Ok(false);
        }
        if given == named && arguments.keywords.is_empty() {
            Ok(true)
        } else {
            self.arrange_others(function, base, given, arguments)
        }
    }

    /// The same for keywords and defaults.
    #[inline(never)]
    fn arrange_others(
        &mut self,
        function: &impl Parameters,
        base: usize,
        given: usize,
        arguments: &Arguments,
    ) -> Result<bool> {
        let Arity { positional_only, named, .. } = function.arity();
        let count = arguments.keywords.len();
        self.charge(2 + named / 2 + count * (1 + named / 8))?;
        let (mut places, mut filled, mut is_in_order) = ([0_u8; MAX_PARAMETERS], 0_u64, true);
        for (position, (name, _)) in arguments.keywords.iter().enumerate() {
            let name = name.and_then(|name| self.slot(name).text_bytes()).unwrap_or_default();
            // Keywords mostly come in the order of the parameters.
            let mut index = given + position;
            if index >= named || !same_text(function.parameter(index).as_bytes(), name) {
                let Some(found) = (given..named).find(|&index| function.parameter(index).as_bytes() == name) else {
                    return Ok(false);
                };
                (index, is_in_order) = (found, false);
            }
            if index < positional_only || filled >> index & 1 == 1 {
                return Ok(false);
            }
            (places[position], filled) = (index as u8, filled | 1 << index);
        }
        if is_in_order && given + count == named {
            return Ok(true);
        }
        // The parameters are gathered above the arguments, which stay as they are until none turns out to be missing.
        let above = self.push_slots(named - given)?;
        for index in (given..named).filter(|index| filled >> index & 1 == 0) {
            match function.default(index)? {
                Some(default) => self.stack[above + index - given].put(default),
                None => {
                    self.pop_slots(above);
                    return Ok(false);
                }
            }
        }
        for (position, &index) in places[..count].iter().enumerate() {
            self.stack.swap(base + given + position, above + usize::from(index) - given);
        }
        for offset in (0..named - given).filter(|_| count > 0) {
            self.stack.swap(base + given + offset, above + offset);
        }
        self.top = base + named;
        Ok(true)
    }

    /// Takes the values from `start` up off the stack for a general `call`. So many come `before` the arguments.
    #[inline(never)]
    pub(super) fn call_from_stack(
        &mut self,
        start: usize,
        before: usize,
        arguments: &Arguments,
        call: &mut dyn FnMut(&mut Self, Args) -> Result<()>,
    ) -> Result<()> {
        let (mut many, mut keywords) = (Items::new(), MeteredVec::new());
        let (few, count): (&mut FewValues, _) = (&mut Scratch::new(), before + arguments.positional.len());
        for (index, (name, _)) in (start + count..).zip(&arguments.keywords) {
            let name = name.map_or(Value::NONE, |name| self.slot(name).clone());
            keywords.push((name, self.stack[index].take()))?;
        }
        let slots = &mut self.stack[start..][..count];
        let positional = match few.get_mut(..count) {
            Some(few) => few,
            None => many.grow_with(count, || Value::UNBOUND).map(|()| &mut *many)?,
        };
        positional.swap_with_slice(slots);
        call(self, Args { positional, keywords: &keywords })
    }
}
