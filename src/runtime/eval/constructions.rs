//! Calls of scripts' classes.
//!
//! The arguments are evaluated onto the stack, after a slot for the instance. For most classes they only have to be
//! put in the order of the parameters there, to be the frame of `__init__` or the fields of the instance.

use std::rc::Rc;

use crate::runtime::classes::{Class, Closure, Recipe};
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::Arguments;

impl Vm {
    /// `this(...)`, where `this` is the class and the arguments are [spelled out](super::arguments::are_spelled_out).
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
            Some(Recipe::Init(init)) if self.arrange(&**init, base, 1, arguments)? => {
                let [instance, result] = &mut *Scratch::new();
                instance.put_result(self.allocate_plain(this, class))?;
                self.push_slots(base + init.code.frame.size as usize - self.top)?;
                self.stack[base].put_copy(instance);
                self.enter(init, base, result)?;
                Self::check_result_of_init(result).map(|()| out.put_from(instance))
            }
            Some(Recipe::Generated { constructor, is_new })
                if let Some(constructor) = constructor.downcast::<Closure>()
                    && let Some(signature) = constructor.signature()
                    && self.arrange(signature, base, 1, arguments)? =>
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
            _ => self.call_from_stack(base + 1, 0, arguments, &mut |vm, args| {
                out.put_result(vm.nested(|vm| class.call(vm, this, args)))
            }),
        }
    }
}
