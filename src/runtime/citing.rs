//! The citation rules that are not tied to one operation. `docs/citations.md` states them for users.
//!
//! A scalar carries its origin. A container cites what its contents cite, which is worked out when it
//! is asked for; the origin on its handle is only a fallback for contents that cite nothing.

use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashSet;

use super::focus::Focus;
use super::prelude::*;

/// Walks may visit this many values for each step of the run, so that they cannot dominate its time.
const VISITS_PER_STEP: u64 = 4;
const FREE_VISITS: u64 = 1 << 22;
/// Going into a container takes as long as visiting this many values.
const VISITS_PER_CONTAINER: u64 = 10;
const MAX_WALK_DEPTH: u32 = 500;
/// So few members are looked at outside that allowance.
pub(super) const ROW_MEMBERS: usize = 12;

/// What the first `len` items of a container were found to cite.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counted {
    pub(super) origin: Origin,
    pub(super) len: u32,
}

impl Counted {
    /// The answer for a container of so many items, if all of them have been counted.
    #[inline(always)]
    fn of_all(self, len: usize) -> Option<Origin> {
        (self.len as usize == len).then_some(self.origin)
    }
}

impl Value {
    /// All that the value cites, unless that takes a look at its contents.
    #[inline(always)]
    pub(super) fn whole_origin(&self) -> Option<Origin> {
        match self {
            Self::Record(_, origin, page) if !page.has_edits() => Some(*origin),
            _ if !self.can_hold_values() => Some(self.origin()),
            Self::Object(origin, object) if object.is_self_contained => Some(*origin),
            Self::Tuple(_, tuple) => Some(tuple.cited.get()).filter(|cited| !cited.is_none()),
            _ => None,
        }
    }

    /// The same, or else what an instance was found to cite and has not been written to since.
    #[inline(always)]
    pub(super) fn known_origin(&self) -> Option<Origin> {
        match self.as_instance() {
            Some(instance) => Some(instance.known_origin()?.or(self.origin())),
            None => self.whole_origin(),
        }
    }
}

impl Set {
    /// What the members cite, if they are scalars and that has been worked out for all of them.
    #[inline]
    fn known_origin(&self) -> Option<Origin> {
        self.counted.get().of_all(self.len()).filter(|_| self.has_only_scalars())
    }
}

/// Whether what a member was seen at once to cite can be kept. A record, a list or a set cites more once it is written to.
#[inline(always)]
pub(super) fn is_lasting(value: &Value) -> bool {
    !matches!(value, Value::Record(..) | Value::List(..) | Value::Set(..))
}

impl Vm {
    #[inline(always)]
    pub(crate) fn join(&mut self, a: Origin, b: Origin) -> Origin {
        self.unions.join(a, b)
    }

    /// Everything that `value` cites, its contents included.
    #[inline(always)]
    pub(crate) fn cited_by(&mut self, value: &Value) -> Origin {
        match value.whole_origin() {
            Some(origin) => origin,
            None => self.cited_by_container(value),
        }
    }

    #[inline(never)]
    fn cited_by_container(&mut self, container: &Value) -> Origin {
        match self.cited_by_row(container) {
            Some(origin) => origin.or(container.origin()),
            None => self.walk(|walk| walk.value(container)),
        }
    }

    /// What the members of a small, flat container or instance cite, or of one that has kept the answer.
    /// A loop over rows asks this on every pass.
    #[inline(always)]
    fn cited_by_row(&mut self, row: &Value) -> Option<Origin> {
        let Some(instance) = row.as_instance() else { return self.cited_by_members(row) };
        instance.cited_as_row(self)
    }

    pub(super) fn cited_by_members(&mut self, row: &Value) -> Option<Origin> {
        match row {
            Value::Tuple(_, tuple) => self.cited_by_few(tuple, &tuple.cited),
            Value::List(_, list) => self.cited_by_few(&list.items(), &list.cited),
            Value::Set(_, set) => set.known_origin(),
            Value::Dict(_, dict) => {
                let table = Some(dict.table.borrow_unnoted()).filter(|table| table.end() <= ROW_MEMBERS)?;
                let mut all = Origin::NONE;
                for (key, value) in table.pairs_from(0) {
                    let origin = value.whole_origin()?;
                    all = self.join(all, if origin.is_none() { key.whole_origin()? } else { origin });
                }
                Some(all)
            }
            _ => None,
        }
    }

    /// `known` keeps the answer while it lasts.
    #[inline(always)]
    fn cited_by_few(&mut self, items: &[Value], known: &Cell<Origin>) -> Option<Origin> {
        if !known.get().is_none() {
            return Some(known.get());
        }
        let (mut all, mut lasts) = (Origin::NONE, true);
        for item in Some(items).filter(|items| items.len() <= ROW_MEMBERS)? {
            let origin = match item {
                Value::List(_, list) => list.known_origin()?,
                Value::Set(handle, set) => set.known_origin()?.or(*handle),
                _ => item.whole_origin()?,
            };
            all = self.join(all, origin);
            lasts &= is_lasting(item);
        }
        if lasts {
            known.set(all);
        }
        Some(all)
    }

    #[inline(always)]
    pub(crate) fn cited_by_all(&mut self, values: &[Value]) -> Origin {
        let mut all = Origin::NONE;
        for value in values {
            let origin = self.cited_by(value);
            all = self.join(all, origin);
        }
        all
    }

    #[inline]
    fn walk(&mut self, visit: impl FnOnce(&mut Walk) -> Origin) -> Origin {
        if self.inputs.is_empty() {
            return Origin::NONE;
        }
        // Loops get half the allowance, so that one which uses it up leaves some for the answer.
        let allowance = (self.steps.used().saturating_mul(VISITS_PER_STEP).saturating_add(FREE_VISITS))
            >> u8::from(self.focus.in_loop());
        visit(&mut Walk { vm: self, allowance, depth: 0, seen: None })
    }

    /// What the items of a list of scalars cite. Unlike a walk, this is left to the caller to charge for.
    pub(crate) fn cited_by_scalars(&mut self, list: &List) -> Origin {
        if list.cited.get().is_none() {
            list.cited.set(self.unions.join_all(list.items().iter().map(Value::origin)));
        }
        list.cited.get()
    }

    /// What a count of the items in `container` cites.
    pub(crate) fn cited_by_count(&mut self, container: &Value) -> Origin {
        // A loop may count a growing container on every pass, so there only the new items are looked at.
        let in_loop = self.focus.in_loop();
        let resume = |cache: &Cell<Counted>| if in_loop { cache.get() } else { Counted::default() };
        let contents = match container.base_or_self() {
            Value::List(_, list) if let Some(origin) = resume(&list.counted).of_all(list.len()) => origin,
            Value::Dict(_, dict) if let Some(origin) = resume(&dict.counted).of_all(dict.table.borrow().end()) => {
                origin
            }
            Value::List(_, list) => self.walk(|walk| {
                let (items, before) = (list.items(), resume(&list.counted));
                let origin = match before.len {
                    0 => walk.items(&items, &list.cited),
                    len => walk.all(before.origin, items.get(len as usize..).unwrap_or_default()),
                };
                list.counted.set(Counted { origin, len: items.len() as u32 });
                origin
            }),
            Value::Dict(_, dict) => self.walk(|walk| {
                let (table, before) = (dict.table.borrow(), resume(&dict.counted));
                let origin = walk.entries(before.origin, table.pairs_from(before.len as usize));
                dict.counted.set(Counted { origin, len: table.end() as u32 });
                origin
            }),
            value @ Value::Set(_, set) if set.has_only_scalars() => self.cited_by(value),
            Value::Set(_, set) if let Some(origin) = resume(&set.counted).of_all(set.len()) => origin,
            value @ Value::Set(_, set) => {
                let origin = self.cited_by(value);
                set.counted.set(Counted { origin, len: set.len() as u32 });
                origin
            }
            value => match value.as_record() {
                Some(record) => {
                    self.walk(|walk| record.member_origins().fold(Origin::NONE, |all, origin| walk.origin(all, origin)))
                }
                None => self.cited_by(container),
            },
        };
        contents.or(container.origin())
    }

    /// A dict key as it is read back: it cites what its value cites, if that is anything.
    #[inline]
    pub(crate) fn label(&mut self, key: Value, value: &Value) -> Value {
        let origin = self.cited_by(value).or(key.origin());
        key.with_origin(origin)
    }

    /// Gives the current record to a value with no citation that is added, stored, yielded or returned.
    #[inline(always)]
    pub(crate) fn adopt(&self, mut value: Value) -> Value {
        self.adopt_in_place(&mut value);
        value
    }

    #[inline(always)]
    pub(super) fn adopt_in_place(&self, value: &mut Value) {
        value.fill_origin_unless_zero(self.focus.record(), self.focus.in_loop());
    }

    /// What a value with no citation would take here.
    pub(crate) fn current_record(&self) -> Origin {
        self.focus.record()
    }

    pub(crate) fn is_in_loop(&self) -> bool {
        self.focus.in_loop()
    }

    /// What `operand` brings to a sum: false adds nothing.
    #[inline(always)]
    pub(crate) fn cited_by_addend(&self, operand: &Value) -> Origin {
        match operand {
            Value::Bool(_, false) => Origin::NONE,
            _ => self.focus.cited_by_addend(operand.origin(), operand.is_zero()),
        }
    }

    /// Starts a pass of a loop over an item that cites `item`.
    #[inline(always)]
    pub(super) fn begin_pass(&mut self, item: Origin, enclosing: Origin) {
        self.focus = Focus::of_pass(item, enclosing);
    }

    /// Hands on an item that was taken from a queue or an iterator, which counts as indexing it.
    pub(crate) fn taken(&mut self, item: Value) -> Value {
        if self.focus.awaits_index()
            && let origin = self.cited_by(&item)
            && !origin.is_none()
        {
            self.focus = self.focus.indexed(origin);
        }
        item
    }

    /// Runs `work` as one pass of a loop over `item`, for natives such as `map` that call back once an item.
    #[inline(always)]
    pub(crate) fn as_pass(&mut self, item: &Value, work: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        let outer = self.focus;
        self.focus = outer.looping();
        let origin = self.cited_by(item);
        self.begin_pass(origin, outer.enclosing_record());
        let mut result = work(self);
        if let Ok(value) = &mut result {
            self.adopt_in_place(value);
        }
        self.focus = outer;
        result
    }

    /// Makes `value`, which was computed from `origin`, cite it. Members of a new container cite it too.
    #[inline(always)]
    pub(crate) fn cite(&mut self, value: &mut Value, origin: Origin) {
        if origin.is_none() {
        } else if matches!(value, Value::Object(..)) {
            // It has no members to cite, and dates and decimals are common enough to spare the call.
            value.fill_origin(origin);
        } else if value.can_hold_values() {
            cite_members(value, origin, 0);
        } else {
            value.set_origin(self.join(origin, value.origin()));
        }
    }

    /// What the arguments of the running native cite, for one that stores them where the script cannot see.
    #[cfg(feature = "charts")]
    pub(crate) fn cited_by_arguments(&self) -> Origin {
        self.gathered.unwrap_or(Origin::NONE).or(self.current_record())
    }

    pub(crate) fn computed(&mut self, mut value: Value, origin: Origin) -> Value {
        self.cite(&mut value, origin);
        value
    }
}

#[inline(never)]
fn cite_members(value: &mut Value, origin: Origin, depth: u32) {
    let cite = |member: &mut Value| {
        if member.can_hold_values() { cite_members(member, origin, depth + 1) } else { member.fill_origin(origin) }
    };
    // A container that something else also holds was not made by this computation.
    match value {
        _ if depth > MAX_WALK_DEPTH => {}
        Value::List(_, list) if Rc::strong_count(list) == 1 => list.items_in_place().iter_mut().for_each(cite),
        Value::Tuple(_, tuple) => Rc::get_mut(tuple).into_iter().flat_map(|tuple| tuple.items_mut()).for_each(cite),
        Value::Dict(_, dict) if Rc::strong_count(dict) == 1 => dict.table.borrow_mut().values_mut().for_each(cite),
        _ => {}
    }
    value.fill_origin(origin);
}

/// One search of a value's contents. It runs no script code, so it may hold borrows.
struct Walk<'a> {
    vm: &'a mut Vm,
    allowance: u64,
    depth: u32,
    /// Containers that more than one handle points to, which could be met twice or in a cycle.
    seen: Option<HashSet<usize>>,
}

impl Walk<'_> {
    #[inline(always)]
    fn origin(&mut self, all: Origin, origin: Origin) -> Origin {
        self.vm.walked += 1;
        self.vm.unions.accumulate(all, origin)
    }

    fn is_spent(&self) -> bool {
        self.vm.walked > self.allowance
    }

    fn all<'v>(&mut self, mut all: Origin, values: impl IntoIterator<Item = &'v Value>) -> Origin {
        if self.is_spent() {
            return Origin::EVERYTHING;
        }
        for value in values {
            let origin = self.value(value);
            all = self.origin(all, origin);
        }
        all
    }

    /// The same for a sequence, which is often a long one of scalars. `known` keeps the answer for such a one.
    fn items(&mut self, items: &[Value], known: &Cell<Origin>) -> Origin {
        if !known.get().is_none() {
            return known.get();
        }
        if items.len() <= ROW_MEMBERS || self.is_spent() {
            return self.all(Origin::NONE, items);
        }
        let is_plain = |item: &&Value| match item {
            Value::Record(.., page) => !page.has_edits(),
            _ => !item.can_hold_values(),
        };
        let plain = items.iter().take_while(is_plain).count();
        let (flat, rest) =
            items.split_at(plain + items[plain..].iter().take_while(|item| item.whole_origin().is_some()).count());
        let all = match plain == flat.len() {
            true => self.vm.unions.join_all(flat.iter().map(Value::origin)),
            false => self.vm.unions.join_all(flat.iter().map(|item| item.whole_origin().unwrap_or_default())),
        };
        self.vm.walked += flat.len() as u64;
        if !rest.is_empty() {
            return self.all(all, rest);
        }
        if flat.iter().all(is_lasting) {
            known.set(all);
        }
        all
    }

    /// A loop may ask of a growing list on every pass, so there only the new items are looked at, if that misses nothing.
    fn list(&mut self, list: &List) -> Origin {
        let (items, before) = (list.items(), list.settled.get());
        let inputs = &self.vm.inputs;
        let is_worth_keeping = self.vm.focus.in_loop() && items.len() > ROW_MEMBERS + inputs.len();
        if !is_worth_keeping || inputs.iter().any(|input| input.has_edits()) {
            return self.items(&items, &list.cited);
        }
        self.vm.walked += inputs.len() as u64;
        let new = items.get(before.len as usize..).unwrap_or_default();
        let origin = match before.len {
            0 => self.items(&items, &list.cited),
            _ => self.all(before.origin, new),
        };
        if origin != Origin::EVERYTHING && new.iter().all(|item| item.whole_origin().is_some()) {
            list.settled.set(Counted { origin, len: items.len() as u32 });
        }
        origin
    }

    /// A set of scalars keeps the answer as it grows, since a loop may ask on every pass.
    fn members(&mut self, set: &Set) -> Origin {
        self.vm.walked += set.capacity() as u64 / 8;
        let origin = self.all(Origin::NONE, set.table().members());
        if set.has_only_scalars() && origin != Origin::EVERYTHING {
            set.counted.set(Counted { origin, len: set.len() as u32 });
        }
        origin
    }

    fn entries<'v>(&mut self, mut all: Origin, entries: impl Iterator<Item = (&'v Value, &'v Value)>) -> Origin {
        for (key, value) in entries {
            if self.is_spent() {
                return Origin::EVERYTHING;
            }
            let origin = self.value(value);
            let origin = if origin.is_none() { self.value(key) } else { origin };
            all = self.origin(all, origin);
        }
        all
    }

    #[inline(always)]
    fn value(&mut self, value: &Value) -> Origin {
        match value.whole_origin() {
            Some(origin) => origin,
            None => self.container(value),
        }
    }

    #[inline(never)]
    fn container(&mut self, value: &Value) -> Origin {
        if self.depth > MAX_WALK_DEPTH || self.is_spent() {
            return Origin::EVERYTHING;
        }
        if let Some(origin) = self.vm.cited_by_row(value) {
            self.vm.walked += VISITS_PER_CONTAINER;
            return origin.or(value.origin());
        }
        if self.depth > 1 && value.is_shared() && !self.seen.get_or_insert_default().insert(value.address()) {
            return Origin::NONE;
        }
        self.depth += 1;
        self.vm.walked += VISITS_PER_CONTAINER;
        let contents = match value {
            Value::List(_, list) => self.list(list),
            Value::Tuple(_, tuple) => self.items(tuple, &tuple.cited),
            Value::Dict(_, dict) => self.entries(Origin::NONE, dict.table.borrow_unnoted().pairs_from(0)),
            Value::Set(_, set) => self.members(set),
            Value::Object(_, object) if let Some((origin, visited)) = object.cited(&mut self.vm.unions) => {
                self.vm.walked += visited as u64;
                origin
            }
            Value::Object(_, object) => {
                let mut all = Origin::NONE;
                object.contents(&mut |member| all = self.all(all, [member]));
                all
            }
            _ => match value.as_record().and_then(|record| record.written()) {
                Some(written) => {
                    self.all(value.origin(), written.table.borrow_unnoted().pairs_from(0).map(|(_, value)| value))
                }
                None => Origin::NONE,
            },
        };
        self.depth -= 1;
        contents.or(value.origin())
    }
}
