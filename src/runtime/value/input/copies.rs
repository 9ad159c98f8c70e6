//! Copying records. Those of one shape have the same keys, so a copy starts from the table of an earlier one.

use std::cell::RefCell;
use std::rc::Rc;

use super::Record;
use crate::runtime::prelude::*;
use crate::runtime::value::OwnDict;
use crate::runtime::value::table::DictTable;

/// A record with more keys gets no blank, so that the blanks stay small.
const MOST_KEYS: usize = 128;

/// Tables with keys and no values, each after its shape, in the entry that the shape's last bits pick.
#[derive(Default)]
struct Blanks(RefCell<[Option<(u32, DictTable)>; 16]>);

impl Record<'_> {
    /// A dict with the same entries. `None` if the record has been written to, or is very wide.
    pub(in crate::runtime::value) fn copy_unedited(self, vm: &mut Vm) -> Hook<Rc<OwnDict>> {
        let keys = self.page.document().keys(self.shape());
        if !(1..=MOST_KEYS).contains(&keys.len()) || self.edit().is_some() {
            return Ok(None);
        }
        vm.charge(5 * keys.len())?;
        let (blanks, shape) = (vm.unstamped_state::<Blanks>(), self.page.first_record + self.shape());
        let blanks = &mut *blanks.0.borrow_mut();
        let blank = match &mut blanks[shape as usize % 16] {
            Some((known, blank)) if *known == shape => blank,
            entry => {
                let mut blank = DictTable::with_capacity(keys.len())?;
                for index in keys {
                    let key = self.page.read(index, Origin::NONE)?;
                    blank.push(vm.hash(&key)?, &key, &mut { Value::NONE })?;
                }
                &mut entry.insert((shape, blank)).1
            }
        };
        let (copy, origin) = (OwnDict::new(blank.try_clone()?)?, self.page.origin_of(self.number));
        for (position, entry) in (0..).zip(copy.table.borrow_mut().entries.iter_mut()) {
            entry.key.set_origin(origin);
            self.read_at(position, &mut entry.value)?;
        }
        Ok(Some(copy))
    }
}
