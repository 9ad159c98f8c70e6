//! Finding rows or columns by label and by position.

use super::factors::float_key;
use crate::library::science::columns::order::charge_sort;
use crate::library::science::pandas::intervals::Interval;
use crate::library::science::pandas::prelude::*;
use crate::runtime::ops::hash_text;
use crate::runtime::value::Slice;

/// An index this long gets a table of hashes once it has been searched a few times.
const LONGEST_SCANNED: usize = 32;
const SCANS_BEFORE_HASHING: u8 = 3;

/// What a key selects along one axis.
pub(crate) enum Picked {
    All,
    /// A label that occurs once, or a single position. The axis disappears.
    One(usize),
    /// The positions, and how many outer levels the key used up.
    Many(Positions, usize),
}

impl Picked {
    pub(crate) fn positions(&self, vm: &mut Vm, len: usize) -> Result<Positions> {
        match self {
            Self::All => gather(vm, 0..len),
            Self::One(at) => Ok(Positions::from_slice(&[*at])?),
            Self::Many(positions, _) => gather(vm, positions.iter().copied()),
        }
    }
}

/// A label in the form in which a column stores it.
enum Needle<'a> {
    Int(i64),
    Float(u64),
    Text(&'a str),
    Object(&'a Value),
    Missing,
    /// A partial date, with its first and last tick.
    Span(i64, i64),
    Nothing,
}

impl Cells {
    fn needle<'a>(&self, vm: &mut Vm, label: &'a Value) -> Result<Needle<'a>> {
        Ok(match (&self.kind, plain(label)) {
            (_, Value::List(..) | Value::Dict(..) | Value::Record(..)) => return Err(Vm::unhashable(label)),
            (_, label) if is_missing(label) => Needle::Missing,
            (Kind::Category(categories), _) => {
                categories.labels.find(vm, label)?.first().map_or(Needle::Nothing, |&code| Needle::Int(code as i64))
            }
            (Kind::Time(kind), _) => match time::partial_label(vm, self, label)? {
                Some((first, last)) => Needle::Span(first, last),
                None => time::tick(vm, kind, label)?.map_or(Needle::Nothing, Needle::Int),
            },
            (Kind::Object | Kind::Interval { .. }, _) => Needle::Object(label),
            (kind, Value::Bool(_, flag)) if kind.is_bool() => Needle::Int((*flag).into()),
            (kind, Value::Int(_, int)) if kind.is_integer() => Needle::Int(*int),
            (kind, Value::Float(_, float)) if kind.is_integer() && float.fract() == 0.0 => Needle::Int(*float as i64),
            (kind, Value::Int(_, int)) if kind.is_float() => Needle::Float(float_key(*int as f64)),
            (kind, Value::Float(_, float)) if kind.is_float() => Needle::Float(float_key(*float)),
            (kind, _) if let Some(text) = label.as_str().filter(|_| kind.is_text()) => Needle::Text(text),
            _ => Needle::Nothing,
        })
    }

    fn has_at(&self, vm: &mut Vm, at: usize, needle: &Needle) -> Result<bool> {
        Ok(match (needle, &self.column.data) {
            (Needle::Text(text), Data::Values(values)) => {
                let own = values[at].as_str().filter(|own| own.len() == text.len());
                own.map_or(Ok(false), |own| vm.charge_bytes(own.len()).map(|()| own == *text))?
            }
            (Needle::Int(int), Data::Ints(ints)) => ints[at] == *int,
            (Needle::Int(int), Data::Bools(flags)) => i64::from(flags[at]) == *int,
            (Needle::Float(key), Data::Floats(floats)) => float_key(floats[at]) == *key,
            (Needle::Span(first, last), Data::Ints(ticks)) => (*first..=*last).contains(&ticks[at]),
            (Needle::Missing, _) => self.is_missing(at),
            (Needle::Object(label), Data::Values(values)) => match values[at].downcast::<Interval>() {
                Some(interval)
                    if !self.kind.is_object()
                        && let Some(number) = vm.try_float(label)? =>
                {
                    interval.holds(number)
                }
                _ => same_label(vm, &values[at], label)?,
            },
            _ => false,
        })
    }

    fn scan(
        &self,
        vm: &mut Vm,
        needle: &Needle,
        candidates: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Positions> {
        charge_pass(vm, 2 * candidates.len())?;
        let mut found = Positions::new();
        for at in candidates {
            if self.has_at(vm, at, needle)? {
                found.push(at)?;
            }
        }
        Ok(found)
    }

    /// The positions of the cells that equal `label`.
    pub(crate) fn find(&self, vm: &mut Vm, label: &Value) -> Result<Positions> {
        let needle = self.needle(vm, label)?;
        self.scan(vm, &needle, 0..self.len())
    }
}

impl Index {
    /// The positions at which the first level has this label, and whether it was a partial date.
    fn find_outer(&self, vm: &mut Vm, label: &Value) -> Result<(Positions, bool)> {
        let cells = &self.levels[0].cells;
        let needle = cells.needle(vm, label)?;
        let hash = match (&needle, self.step, cells.ints().first()) {
            (Needle::Int(int), Some(step), Some(first)) => {
                let at = int.checked_sub(*first).and_then(|offset| usize::try_from(offset.checked_div(step)?).ok());
                return Ok((cells.scan(vm, &needle, at.filter(|&at| at < self.len()).into_iter())?, false));
            }
            _ if self.len() <= LONGEST_SCANNED || cells.kind.is_bool() => None,
            (Needle::Int(int), ..) => Some(*int as u64),
            (Needle::Float(key), ..) => Some(*key),
            (Needle::Text(text), ..) => Some(vm.charge_bytes(text.len()).map(|()| hash_text(text) as u64)?),
            _ => None,
        };
        self.lookups.set(self.lookups.get().saturating_add(1));
        let Some(hash) = hash.filter(|_| self.lookups.get() > SCANS_BEFORE_HASHING) else {
            return Ok((cells.scan(vm, &needle, 0..self.len())?, matches!(needle, Needle::Span(..))));
        };
        if self.hashes.get().is_none() {
            let mut hashes = generate(vm, self.len(), |vm, at| match &cells.column.data {
                Data::Ints(ints) => Ok((ints[at] as u64, at)),
                Data::Floats(floats) => Ok((float_key(floats[at]), at)),
                _ => {
                    let text = cells.values()[at].as_str().unwrap_or_default();
                    vm.charge_bytes(text.len()).map(|()| (hash_text(text) as u64, at))
                }
            })?;
            charge_sort(vm, hashes.len())?;
            hashes.sort_unstable();
            self.hashes.get_or_init(|| hashes);
        }
        let hashes = self.hashes.get().map_or(&[][..], |hashes| hashes);
        let alike =
            &hashes[hashes.partition_point(|entry| entry.0 < hash)..hashes.partition_point(|entry| entry.0 <= hash)];
        Ok((cells.scan(vm, &needle, alike.iter().map(|entry| entry.1))?, false))
    }

    /// What one label selects, if it is there. On several levels it may give only the outer ones.
    pub(crate) fn find(&self, vm: &mut Vm, label: &Value) -> Hook<Picked> {
        let parts = label.as_tuple().filter(|_| self.is_multi()).unwrap_or(std::slice::from_ref(label));
        if parts.is_empty() || parts.len() > self.levels.len() {
            return Ok(None);
        }
        let (mut found, is_span) = self.find_outer(vm, &parts[0])?;
        for (level, part) in self.levels.iter().zip(parts).skip(1) {
            let needle = level.cells.needle(vm, part)?;
            found = level.cells.scan(vm, &needle, found.iter().copied())?;
        }
        let is_whole = parts.len() == self.levels.len();
        Ok(match found[..] {
            [] => None,
            [only] if is_whole && !is_span => Some(Picked::One(only)),
            _ => Some(Picked::Many(found, if is_whole || is_span { 0 } else { parts.len() })),
        })
    }

    /// The same, where a label that is not there is a `KeyError`.
    pub(crate) fn require(&self, vm: &mut Vm, label: &Value) -> Result<Picked> {
        match self.find(vm, label)? {
            Some(picked) => Ok(picked),
            None => Err(self.no_such_label(vm, label)?),
        }
    }

    pub(crate) fn no_such_label(&self, vm: &mut Vm, label: &Value) -> Result<Error> {
        let known = self.levels[0].cells.values().iter().take(200).filter_map(Value::as_str);
        vm.charge(200 + label.as_str().map_or(0, |name| crate::budget::steps_to_suggest(name, known.clone().count())))?;
        let hint = label.as_str().and_then(|name| crate::runtime::text::suggest(name, known));
        Ok(Error::key_error(label).with_hint(hint))
    }

    /// The positions of each of several labels in turn. Any that is not there is a `KeyError`.
    pub(crate) fn require_all(&self, vm: &mut Vm, labels: &[Value]) -> Result<Positions> {
        let (mut positions, mut lacking) = (Positions::new(), Items::new());
        for label in labels {
            match self.find(vm, label)? {
                Some(picked) => positions.extend_from_slice(&picked.positions(vm, 0)?)?,
                None => lacking.push(label.clone())?,
            }
        }
        if lacking.is_empty() {
            return Ok(positions);
        }
        Err(Error::key_error(&Value::str(&format!("{} not in index", &*vm.repr(&Value::list(lacking)?)?))?))
    }

    /// What a key of `loc` selects.
    pub(crate) fn locate(&self, vm: &mut Vm, key: &Value) -> Result<Picked> {
        if let Some(slice) = key.downcast::<Slice>() {
            return self.slice_by_labels(vm, slice);
        }
        if let Some(parts) = key.as_tuple().filter(|parts| self.is_multi() && !parts.iter().all(is_label)) {
            return self.locate_by_levels(vm, parts);
        }
        if is_label(key) {
            return self.require(vm, key);
        }
        if key.as_set().is_some() || key.as_dict().is_some() {
            let message = format!("Passing a {} as an indexer is not supported. Use a list instead.", key.type_name());
            return Err(Error::type_error(message));
        }
        let cells = cells_of(vm, key)?;
        if let Some(positions) = self.masked_by(vm, key, &cells)? {
            return Ok(Picked::Many(positions, 0));
        }
        let labels = cells.to_items(vm)?;
        Ok(Picked::Many(self.require_all(vm, &labels)?, 0))
    }

    /// The positions that `key`, whose values are `cells`, selects if it is a mask.
    pub(crate) fn masked_by(&self, vm: &mut Vm, key: &Value, cells: &Cells) -> Hook<Positions> {
        let Some(mask) = cells.mask(vm)? else { return Ok(None) };
        if let Some(series) = Series::of(key)
            && !series.index.equals(vm, self)?
        {
            let places = series.index.positions_of(vm, self)?;
            if places.contains(&ABSENT) {
                let message = "Unalignable boolean Series provided as indexer (index of the boolean Series and of the \
                    indexed object do not match).";
                return Err(Error::new(&errors::INDEXING, message));
            }
            return positions_where(vm, places.len(), |at| mask[places[at]]).map(Some);
        }
        if mask.len() != self.len() {
            return Err(Error::index_error(format!(
                "Boolean index has wrong length: {} instead of {}",
                mask.len(),
                self.len()
            )));
        }
        positions_where(vm, mask.len(), |at| mask[at]).map(Some)
    }

    /// A key for each level, such as `(slice(None), "a")`.
    fn locate_by_levels(&self, vm: &mut Vm, parts: &[Value]) -> Result<Picked> {
        if parts.len() > self.levels.len() {
            return Err(Error::new(&errors::INDEXING, "Too many indexers"));
        }
        let mut ranks = MeteredVec::new();
        for (number, part) in parts.iter().enumerate() {
            let level = self.only_levels(&[number])?;
            let mut rank = gather(vm, std::iter::repeat_n(f64::NAN, self.len()))?;
            if is_list_like(part) && cells_of(vm, part)?.mask(vm)?.is_none() {
                for (place, label) in vm.collect(part)?.iter().enumerate() {
                    level.require(vm, label)?.positions(vm, 0)?.iter().for_each(|&at| rank[at] = place as f64);
                }
            } else if let Some(Slice([low, high, Value::None(_)])) = part.downcast::<Slice>() {
                rank.fill(0.0);
                for (end, beyond) in
                    [(low, Comparison::Less), (high, Comparison::Greater)].into_iter().filter(|(end, _)| !end.is_none())
                {
                    let end = Cells::single(vm, end)?;
                    let is_out = Operation::Compare(beyond)
                        .apply(vm, &level.levels[0].cells, &end)?
                        .mask(vm)?
                        .unwrap_or_default();
                    rank.iter_mut()
                        .zip(is_out.iter())
                        .filter(|(_, is_out)| **is_out)
                        .for_each(|(rank, _)| *rank = f64::NAN);
                }
            } else {
                level.locate(vm, part)?.positions(vm, self.len())?.iter().for_each(|&at| rank[at] = 0.0);
            }
            ranks.push(SortKey::ascending(Cells::of(rank, Origin::NONE)))?;
        }
        let is_in_order = |key: &SortKey| key.cells.column.has_nan();
        let ranks_matter = ranks.iter().any(is_in_order) || parts.iter().any(is_list_like);
        let mut order = sorted_positions(vm, if ranks_matter { &ranks } else { &[] }, self.len(), false)?;
        order.retain(|&at| !ranks.iter().any(|key| key.cells.is_missing(at)));
        Ok(Picked::Many(order, 0))
    }

    /// Both ends are included. An end need not be there if the labels are in order.
    fn slice_by_labels(&self, vm: &mut Vm, slice: &Slice) -> Result<Picked> {
        let [start, stop, step] = &slice.0;
        let step = vm.slice_bound(step)?.unwrap_or(1);
        if step == 0 {
            return Err(Error::value_error("slice step cannot be zero"));
        }
        if start.is_none() && stop.is_none() && step == 1 {
            return Ok(Picked::All);
        }
        let (low, high) = if step > 0 { (start, stop) } else { (stop, start) };
        let first = if low.is_none() { 0 } else { self.slice_bound(vm, low, false)? };
        let end = if high.is_none() { self.len() } else { self.slice_bound(vm, high, true)? };
        let stride = usize::try_from(step.unsigned_abs()).unwrap_or(usize::MAX);
        let positions = if step > 0 {
            gather(vm, (first..end).step_by(stride))
        } else {
            gather(vm, (first..end).rev().step_by(stride))
        };
        Ok(Picked::Many(positions?, 0))
    }

    fn slice_bound(&self, vm: &mut Vm, label: &Value, is_end: bool) -> Result<usize> {
        let cells = &self.levels[0].cells;
        let span = match cells.needle(vm, label)? {
            Needle::Span(first, last) => Some((first, last)),
            Needle::Int(tick) if cells.kind.time().is_some() => Some((tick, tick)),
            _ => None,
        };
        if let Some(picked) = self.find(vm, label)? {
            let found = picked.positions(vm, 0)?;
            if found[found.len() - 1] - found[0] + 1 == found.len() {
                return Ok(if is_end { found[found.len() - 1] + 1 } else { found[0] });
            }
        }
        let keys = cells.order_keys(vm, false)?;
        let rises = keys.is_sorted();
        if cells.has_missing() || !rises && !keys.iter().rev().is_sorted() {
            return Err(Error::key_error(label));
        }
        if label.as_tuple().is_some() {
            return Err(Error::unsupported("slicing up to a tuple that is not in the index"));
        }
        let mut before = 0;
        while before < self.len() {
            let own = cells.get(vm, before)?;
            vm.charge(2)?;
            let precedes = match span {
                Some((first, last)) => {
                    if rises {
                        keys[before] < first || is_end && keys[before] <= last
                    } else {
                        keys[before] > last
                    }
                }
                None => vm.holds(&own, if rises { Comparison::Less } else { Comparison::Greater }, label)?,
            };
            if !precedes {
                break;
            }
            before += 1;
        }
        Ok(before)
    }

    /// What a key of `iloc` selects.
    pub(crate) fn locate_by_position(&self, vm: &mut Vm, key: &Value) -> Result<Picked> {
        let len = self.len();
        if let Some(slice) = key.downcast::<Slice>() {
            if slice.0.iter().all(Value::is_none) {
                return Ok(Picked::All);
            }
            let stride = slice.stride(vm, len)?;
            return Ok(Picked::Many(gather(vm, stride.positions())?, 0));
        }
        if is_label(key) {
            let at = vm
                .try_index(key)?
                .ok_or_else(|| Error::type_error("Cannot index by location index with a non-integer key"))?;
            let at =
                position_among(at, len).ok_or_else(|| Error::index_error("single positional indexer is out-of-bounds"));
            return at.map(Picked::One);
        }
        let cells = cells_of(vm, key)?;
        if let Some(positions) = self.masked_by(vm, key, &cells)? {
            return Ok(Picked::Many(positions, 0));
        }
        if !cells.kind.is_number() && cells.len() > 0 {
            return Err(Error::index_error(".iloc requires numeric indexers"));
        }
        let ints = cells.cast(vm, &Kind::INT)?;
        let positions = try_map(vm, ints.ints(), |_, &at| {
            position_among(at, len).ok_or_else(|| Error::index_error("positional indexers are out-of-bounds"))
        });
        Ok(Picked::Many(positions?, 0))
    }
}
