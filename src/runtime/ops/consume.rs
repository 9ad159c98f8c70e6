//! How natives take the items of an iterable.

use crate::runtime::eval::{GeneratorExpression, Truth};
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;

/// Takes an item from where it lies, and tells whether to go on.
pub(in crate::runtime) type Visit<'a> = &'a mut dyn FnMut(&mut Vm, &mut Value) -> Result<Truth>;

impl Vm {
    /// Lends each item to `visit`, which may take it, until that returns false. This is how natives consume their
    /// arguments: for one that cites its operands, it gathers what the items of a lazy iterator cite.
    #[inline]
    pub(crate) fn for_each_while(
        &mut self,
        iterable: &Value,
        mut visit: impl FnMut(&mut Self, &mut Value) -> Result<bool>,
    ) -> Result<()> {
        if iterable.as_object().is_some() {
            return self.drive_object(iterable, &mut |vm, item| visit(vm, item).map(Truth::from));
        }
        let (iter, [item]) = (self.iterate(iterable)?, &mut *Scratch::new());
        while iter.next_into(self, item)? && visit(self, item)? {
            item.vacate();
        }
        Ok(())
    }

    fn drive_object(&mut self, iterable: &Value, visit: Visit) -> Result<()> {
        // Taken, so that natives called by the iterator's own code add nothing.
        let mut gathered = self.gathered.take();
        // With no other handle to a generator, `visit` cannot reach it, so it can run without suspending for each item.
        let result = match iterable.downcast::<GeneratorExpression>().filter(|_| !iterable.is_shared()) {
            Some(generator) => self.nested(|vm| generator.run(vm, iterable, &mut gathered, visit)),
            None => self.drain_object(iterable, &mut gathered, visit),
        };
        self.gathered = gathered;
        result
    }

    fn drain_object(&mut self, iterable: &Value, gathered: &mut Option<Origin>, visit: Visit) -> Result<()> {
        let (iter, [item]) = (self.iterate(iterable)?, &mut *Scratch::new());
        while iter.next_into(self, item)? {
            self.gather(gathered, item);
            if !bool::from(visit(self, item)?) {
                break;
            }
            item.vacate();
        }
        Ok(())
    }

    /// Adds what an item cites to what a native has `gathered`, if it gathers.
    #[inline(always)]
    pub(in crate::runtime) fn gather(&mut self, gathered: &mut Option<Origin>, item: &Value) {
        if let Some(gathered) = gathered {
            let origin = self.cited_by(item);
            *gathered = self.join(*gathered, origin);
        }
    }

    #[inline]
    pub(crate) fn for_each(
        &mut self,
        iterable: &Value,
        mut visit: impl FnMut(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        self.for_each_while(
            iterable,
            #[inline(always)]
            |vm, item| visit(vm, item.take()).map(|()| true),
        )
    }

    /// The first item that `is_wanted`.
    pub(crate) fn find_item(
        &mut self,
        iterable: &Value,
        mut is_wanted: impl FnMut(&mut Self, &Value) -> Result<bool>,
    ) -> Result<Option<Value>> {
        let mut found = None;
        self.for_each_while(
            iterable,
            #[inline(always)]
            |vm, item| {
                let is_found = is_wanted(vm, item)?;
                if is_found {
                    found = Some(item.take());
                }
                Ok(!is_found)
            },
        )?;
        Ok(found)
    }

    /// All the items of an iterable.
    pub(crate) fn collect(&mut self, iterable: &Value) -> Result<Items> {
        if let Some(object) = iterable.as_object()
            && let Some(mut items) = object.snapshot(self)?
        {
            items.iter_mut().for_each(|item| item.inherit(iterable.origin()));
            return Ok(items);
        }
        let mut items = Items::new();
        self.collect_into(iterable, &mut items).map(|()| items)
    }

    /// Appends all the items of an iterable.
    pub(in crate::runtime) fn collect_into(&mut self, iterable: &Value, items: &mut Items) -> Result<()> {
        let (start, handle) = (items.len(), iterable.origin());
        let mut copy = |more: &[Value]| {
            items.grow_with(start + more.len(), || Value::UNBOUND)?;
            for (place, item) in items[start..].iter_mut().zip(more) {
                place.put_copy_in_line(item);
                place.inherit(handle);
            }
            Ok::<_, Error>(more.len())
        };
        match iterable {
            Value::List(_, list) => copy(&list.items()).and_then(|count| self.charge(count)),
            Value::Tuple(_, tuple) => copy(tuple).and_then(|count| self.charge(count)),
            _ => self.for_each_while(
                iterable,
                #[inline(always)]
                |_, item| items.append_from(item).map(|()| true),
            ),
        }
    }
}
