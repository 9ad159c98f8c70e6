//! Calls of scripts' classes.
//!
//! The arguments are evaluated onto the stack, after a slot for the instance. For most classes they only have to be
//! put in the order of the parameters there, to be the frame of `__init__` or the fields of the instance.

use std::rc::Rc;

use super::calls::FewValues;
use super::displays::has_starred;
use crate::response::same_text;
use crate::runtime::classes::{Class, Closure, Recipe};
use crate::runtime::native::Parameters;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Arguments, Arity};

/// Which parameters have a value is kept in the bits of a word.
const MAX_PARAMETERS: usize = u64::BITS as usize;

/// Whether there is no `*iterable` and no `**mapping`.
#[inline(always)]
pub(super) fn are_spelled_out(arguments: &Arguments) -> bool {
    arguments.plain || !has_starred(&arguments.positional) && arguments.keywords.iter().all(|(name, _)| name.is_some())
}

impl Vm {
    /// `this(...)`, where `this` is the class and the arguments are [spelled out](are_spelled_out).
    #[inline(never)]
    pub(super) fn eval_construction(
        &mut self,
        this: &Value,
        class: &Rc<Class>,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        let base = self.push_slots(1 + arguments.positional.len() + arguments.keywords.len())?;
        let result = self
            .eval_onto_stack(base + 1, arguments, out)
            .and_then(|()| self.construct_from_stack(this, class, base, arguments, out));
        self.pop_slots(base);
        result.map(|()| out.fill_origin(this.origin()))
    }

    #[inline(always)]
    fn eval_onto_stack(&mut self, start: usize, arguments: &Arguments, spare: &mut Value) -> Result<()> {
        let (positional, keywords) = (&arguments.positional, &arguments.keywords);
        for index in 0..positional.len() + keywords.len() {
            let argument =
                if index < positional.len() { &positional[index] } else { &keywords[index - positional.len()].1 };
            self.eval_into(argument, spare)?;
            self.stack[start + index].put(spare.take());
        }
        Ok(())
    }

    #[inline(always)]
    fn construct_from_stack(
        &mut self,
        this: &Value,
        class: &Rc<Class>,
        base: usize,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        self.charge(3)?;
        match &class.recipe(self)? {
            Some(Recipe::Init(init)) if self.arrange(&**init, base, arguments)? => {
                let [instance, result] = &mut *Scratch::new();
                instance.put_result(self.allocate_plain(this, class))?;
                self.push_slots(base + init.code.frame.size as usize - self.top)?;
                self.stack[base].put_copy(instance);
                self.enter(init, base, result)?;
                Self::check_result_of_init(result).map(|()| out.put(instance.take()))
            }
            Some(Recipe::Generated { constructor, is_new })
                if let Some(constructor) = constructor.downcast::<Closure>()
                    && let Some(signature) = constructor.signature()
                    && self.arrange(signature, base, arguments)? =>
            {
                // The values may become the instance's row.
                let mut values = Items::with_capacity(class.key_count().max(self.top - base - 1))?;
                for slot in &mut self.stack[base + 1..self.top] {
                    values.push(slot.take())?;
                }
                if *is_new {
                    return out.put_result(self.nested(|vm| constructor.construct(vm, this, values)));
                }
                let instance = self.allocate_plain(this, class)?;
                self.nested(|vm| constructor.construct(vm, &instance, values)).map(|_| out.put(instance))
            }
            _ => self.call_class_from_stack(this, class, base, arguments, out),
        }
    }

    /// Makes the slots from `base` up one for each parameter, in order. False, with nothing done,
    /// if that takes the general binder, as a wrong call does.
    #[inline(always)]
    fn arrange(&mut self, function: &impl Parameters, base: usize, arguments: &Arguments) -> Result<bool> {
        let (arity @ Arity { positional, named, .. }, given) = (function.arity(), 1 + arguments.positional.len());
        if arity.rest || arity.keywords || given > positional || named > MAX_PARAMETERS {
            return Ok(false);
        }
        if given == named && arguments.keywords.is_empty() {
            Ok(true)
        } else {
            self.arrange_others(function, base, arguments)
        }
    }

    /// The same for keywords and defaults.
    #[inline(never)]
    fn arrange_others(&mut self, function: &impl Parameters, base: usize, arguments: &Arguments) -> Result<bool> {
        let (Arity { positional_only, named, .. }, given) = (function.arity(), 1 + arguments.positional.len());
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

    /// Calls a class that has no recipe, or one that the arguments do not plainly fit.
    #[inline(never)]
    fn call_class_from_stack(
        &mut self,
        this: &Value,
        class: &Rc<Class>,
        base: usize,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        let (mut many, mut keywords) = (Items::new(), MeteredVec::new());
        let (few, count): (&mut FewValues, _) = (&mut Scratch::new(), arguments.positional.len());
        for (index, (name, _)) in (base + 1 + count..).zip(&arguments.keywords) {
            let name = name.map_or(Value::NONE, |name| self.slot(name).clone());
            keywords.push((name, self.stack[index].take()))?;
        }
        let slots = &mut self.stack[base + 1..][..count];
        let positional = match few.get_mut(..count) {
            Some(few) => few,
            None => many.grow_with(count, || Value::UNBOUND).map(|()| &mut *many)?,
        };
        positional.swap_with_slice(slots);
        out.put_result(self.nested(|vm| class.call(vm, this, Args { positional, keywords: &keywords })))
    }
}
