//! Reading by subscript, `loc` and `iloc`, and the methods that choose rows or columns.

use super::assignment;
use super::prelude::*;
use crate::library::science::numpy::random::Stream;
use crate::runtime::value::Slice;

pub(super) static METHODS: &[Native] = natives! {
    /// Selects and assigns by label, by list, by slice with both ends, or by mask.
    Getter "loc(self)" => |_: &mut Vm, this: &Value| Ok(Indexer { owner: this.clone(), by_position: false, is_single: false }), Itself;
    /// Selects and assigns by position.
    Getter "iloc(self)" => |_: &mut Vm, this: &Value| Ok(Indexer { owner: this.clone(), by_position: true, is_single: false }), Itself;
    /// One cell by label.
    Getter "at(self)" => |_: &mut Vm, this: &Value| Ok(Indexer { owner: this.clone(), by_position: false, is_single: true }), Itself;
    /// One cell by position.
    Getter "iat(self)" => |_: &mut Vm, this: &Value| Ok(Indexer { owner: this.clone(), by_position: true, is_single: true }), Itself;
    /// The first `n` rows, or all but the last `-n`.
    Subset "head(self, n=5)" => |vm: &mut Vm, frame: Frame, n: Option<i64>| gather(vm, head(frame.len(), n)).and_then(|rows| frame.take_rows(vm, &rows)), Itself;
    /// The last `n` rows, or all but the first `-n`.
    Subset "tail(self, n=5)" => |vm: &mut Vm, frame: Frame, n: Option<i64>| gather(vm, tail(frame.len(), n)).and_then(|rows| frame.take_rows(vm, &rows)), Itself;
    /// `self[key]`, or `default` if there is no such label.
    Subset "get(self, key, default=None)" => |vm: &mut Vm, this: &Value, key: &Value, default: &Value| match vm.get_item(this, key) {
        Err(error) if error.is(&exceptions::LOOKUP_ERROR) || error.is(&exceptions::VALUE_ERROR) => Ok(default.clone()),
        found => found,
    }, Itself;
    /// The rows or columns at these positions.
    Subset "take(self, indices, axis=0)" => |vm: &mut Vm, frame: Frame, key: &Value, axis| {
        let positions = frame.labels(axis).locate_by_position(vm, key)?.positions(vm, frame.labels(axis).len())?;
        frame.take(vm, axis, &positions)
    }, Itself;
    /// The rows or columns with this label at a level.
    Subset "xs(self, key, axis=0, level=None, drop_level=True)" => cross_section, Itself;
    /// The columns, or a series' rows, with these labels, with this text in their label, or that match.
    Subset "filter(self, items=None, like=None, regex=None, axis=None)" => filter, Itself;
    /// Random rows, the same that pandas draws for a seed.
    Subset "sample(self, n=None, frac=None, replace=False, *, random_state=None, ignore_index=False)" => |vm: &mut Vm, frame: Frame, count, share, replaces, seed: &Value, renumbers| {
        let positions = Stream::from_state(vm, seed).and_then(|stream| draw(vm, &stream, frame.len(), count, share, replaces))?;
        frame.take_rows(vm, &positions)?.renumbered_if(vm, renumbers)
    }, Itself;
    /// One column or row as a series, and one cell as itself.
    Subset "squeeze(self, axis=None)" => |vm: &mut Vm, frame: Frame, axis: Option<Axis>| {
        let pick = |along| if frame.labels(along).len() == 1 && axis.is_none_or(|axis| axis == along) { Picked::One(0) } else { Picked::All };
        select(vm, &frame, &pick(Axis::Rows), &pick(Axis::Columns))
    }, Itself;
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// The columns of some dtypes, such as `"number"`.
    "select_dtypes(self, include=None, exclude=None)" => |vm: &mut Vm, frame: Frame, include, exclude| frame.of_dtypes(vm, include, exclude);
};

pub(super) static CONSTANTS: &[Native] = natives! {
    /// Gives back its subscript, for slices inside the keys of `loc`.
    Getter "IndexSlice()" => |_: &mut Vm| Ok(Indexer { owner: Value::NONE, by_position: false, is_single: false }), Itself;
};

pub(super) fn head(len: usize, count: Option<i64>) -> std::ops::Range<usize> {
    let size = count.map_or(len, |count| usize::try_from(count.unsigned_abs()).map_or(len, |count| count.min(len)));
    0..if count.is_some_and(|count| count < 0) { len - size } else { size }
}

pub(super) fn tail(len: usize, count: Option<i64>) -> std::ops::Range<usize> {
    len - head(len, count).end..len
}

/// The labels that `picked` selects, less the levels that its key used up.
fn picked_labels(vm: &mut Vm, labels: &Index, picked: &Picked) -> Result<(Index, Positions)> {
    let positions = picked.positions(vm, labels.len())?;
    let taken = labels.take(vm, &positions)?;
    match picked {
        Picked::Many(_, used @ 1..) => Ok((Index::from_levels(taken.levels[*used..].iter().cloned())?, positions)),
        _ => Ok((taken, positions)),
    }
}

pub(super) fn select(vm: &mut Vm, frame: &Frame, rows: &Picked, columns: &Picked) -> Result<Value> {
    let only = match columns {
        _ if frame.is_series => Some(0),
        Picked::One(at) => Some(*at),
        Picked::Many(found, 1..) if frame.is_padded(found) => Some(found[0]),
        _ => None,
    };
    let frame = match (only, rows, columns) {
        (Some(column), Picked::One(row), _) => return frame.cells[column].scalar(vm, *row),
        (Some(_), ..) if frame.is_series => frame.clone(),
        (Some(column), _, Picked::One(_)) => frame.column_at(vm, column)?.framed()?,
        (Some(column), ..) => Series::new(
            frame.index.clone(),
            frame.cells[column].clone(),
            frame.columns.levels[0].cells.get(vm, column)?,
        )
        .framed()?,
        (_, _, Picked::All) => frame.clone(),
        _ => {
            let (labels, positions) = picked_labels(vm, &frame.columns, columns)?;
            frame.take_columns(vm, &positions)?.with_labels(Axis::Columns, labels)?
        }
    };
    match rows {
        Picked::All => frame.into_value(vm),
        Picked::One(row) => {
            let cells = frame.row_cells(vm, *row, &Kind::common_to(frame.cells.iter()), true)?;
            Series::new(frame.columns.clone(), cells, frame.index.scalar(vm, *row)?).into_value(vm)
        }
        Picked::Many(..) => {
            let (labels, positions) = picked_labels(vm, &frame.index, rows)?;
            frame.rows_onto(vm, labels, &positions)?.into_value(vm)
        }
    }
}

/// The rows that a bare subscript selects, if it is a slice or a mask.
pub(super) fn subscript_rows(vm: &mut Vm, frame: &Frame, key: &Value) -> Hook<Picked> {
    if let Some(slice) = key.downcast::<Slice>() {
        let by_position = slice.0.iter().all(|end| matches!(plain(end), Value::None(_) | Value::Int(..)));
        return if by_position { frame.index.locate_by_position(vm, key) } else { frame.index.locate(vm, key) }
            .map(Some);
    }
    let is_iterator = key.as_object().is_some_and(|object| object.is_iterator());
    if is_label(key) || is_iterator || key.as_set().is_some() || key.as_dict().is_some() {
        return Ok(None);
    }
    let cells = cells_of(vm, key)?;
    match frame.index.masked_by(vm, key, &cells) {
        Err(error) if error.is(&exceptions::INDEX_ERROR) && !frame.is_series => {
            Err(Error::value_error(format!("Item wrong length {} instead of {}.", cells.len(), frame.len())))
        }
        positions => Ok(positions?.map(|positions| Picked::Many(positions, 0))),
    }
}

/// `this[key]`
pub(super) fn get(vm: &mut Vm, this: &Value, frame: &Frame, key: &Value) -> Result<Value> {
    vm.charge(24)?;
    let key = &resolved(vm, key, this)?;
    if Frame::of(key).is_some_and(|mask| !mask.is_series) {
        return vm.call_method(this, "where", std::slice::from_ref(key));
    }
    match subscript_rows(vm, frame, key)? {
        Some(rows) => select(vm, frame, &rows, &Picked::All),
        None if frame.is_series => frame.index.locate(vm, key).and_then(|rows| select_rows(vm, frame, &rows, key)),
        None => frame.columns.locate(vm, key).and_then(|columns| select(vm, frame, &Picked::All, &columns)),
    }
}

/// With a key for each level, a level that was given one label is dropped.
fn select_rows(vm: &mut Vm, frame: &Frame, rows: &Picked, key: &Value) -> Result<Value> {
    let Some(parts) = key.as_tuple().filter(|parts| frame.index.is_multi() && !parts.iter().all(is_label)) else {
        return select(vm, frame, rows, &Picked::All);
    };
    let (positions, single) =
        (rows.positions(vm, frame.len())?, positions_where(vm, parts.len(), |at| is_label(&parts[at]))?);
    let labels = frame.index.take(vm, &positions)?.without_levels(&single)?;
    frame.rows_onto(vm, labels, &positions)?.into_value(vm)
}

static INDEXER: NativeType =
    NativeType::new("pandas", "_LocIndexer", &Table { operators: "getitem setitem", ..Table::EMPTY });

pub(super) struct Indexer {
    pub(super) owner: Value,
    pub(super) by_position: bool,
    /// Whether it is `at` or `iat`, which store a list as one cell.
    pub(super) is_single: bool,
}

impl Indexer {
    /// The key for the rows, and for the columns if there is one.
    pub(super) fn split(&self, vm: &mut Vm, frame: &Frame, key: &Value) -> Result<(Value, Option<Value>)> {
        let key = resolved(vm, key, &self.owner)?;
        let is_multi = frame.index.is_multi() && !self.by_position;
        match key.as_tuple() {
            None => Ok((key, None)),
            Some(_) if frame.is_series && (is_multi || frame.index.kind().is_object() && !self.by_position) => {
                Ok((key, None))
            }
            Some([rows]) => Ok((resolved(vm, rows, &self.owner)?, None)),
            Some(parts) if is_multi && parts.len() > 2 => Ok((key, None)),
            Some(parts)
                if is_multi
                    && parts.iter().all(|part| is_label(part) && part.as_tuple().is_none())
                    && frame.index.find(vm, &key)?.is_some() =>
            {
                Ok((key, None))
            }
            Some([rows, columns]) if !frame.is_series => {
                Ok((resolved(vm, rows, &self.owner)?, Some(resolved(vm, columns, &self.owner)?)))
            }
            Some(_) => Err(Error::new(&errors::INDEXING, "Too many indexers")),
        }
    }

    pub(super) fn locate(&self, vm: &mut Vm, labels: &Index, key: &Value) -> Result<Picked> {
        if self.by_position { labels.locate_by_position(vm, key) } else { labels.locate(vm, key) }
    }
}

impl Object for Indexer {
    fn class() -> &'static NativeType {
        &INDEXER
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        vm.charge(32)?;
        let Some(frame) = Frame::of(&self.owner) else { return Ok(Some(key.clone())) };
        let (row_key, column_key) = self.split(vm, &frame, key)?;
        let rows = self.locate(vm, &frame.index, &row_key)?;
        match column_key {
            Some(key) => self.locate(vm, &frame.columns, &key).and_then(|columns| select(vm, &frame, &rows, &columns)),
            None => select_rows(vm, &frame, &rows, &row_key),
        }
        .map(Some)
    }

    fn rows(&self) -> Option<usize> {
        self.owner.as_object()?.rows()
    }

    fn call(&self, _: &mut Vm, _: &Value, _: Args) -> Hook<Value> {
        Err(refuse("calling `loc` or `iloc` with an axis", "Write `loc[:, key]`."))
    }

    fn set_item(&self, vm: &mut Vm, _: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        vm.charge(64)?;
        value.map(|value| assignment::set_located(vm, self, key, value)).transpose()
    }
}

fn cross_section(
    vm: &mut Vm,
    frame: Frame,
    key: &Value,
    axis: Axis,
    level: Option<&Value>,
    drops: bool,
) -> Result<Value> {
    let labels = frame.labels(frame.checked(axis)?);
    let Some(level) = level else {
        let picked = match labels.require(vm, key)? {
            Picked::Many(positions, _) if !drops => Picked::Many(positions, 0),
            picked => picked,
        };
        return if axis == Axis::Rows {
            select(vm, &frame, &picked, &Picked::All)
        } else {
            select(vm, &frame, &Picked::All, &picked)
        };
    };
    if !labels.is_multi() {
        return Err(Error::type_error("Index must be a MultiIndex"));
    }
    let numbers = labels.level_numbers(vm, level)?;
    let positions = labels.only_levels(&numbers)?.require(vm, key)?.positions(vm, 0)?;
    let taken = frame.take(vm, axis, &positions)?;
    let is_kept = !drops || numbers.len() == labels.levels.len();
    if is_kept { taken } else { taken.with_labels(axis, taken.labels(axis).without_levels(&numbers)?)? }.into_value(vm)
}

fn filter(
    vm: &mut Vm,
    frame: Frame,
    items: Option<&Value>,
    like: Option<&str>,
    regex: Option<&Value>,
    axis: Option<Axis>,
) -> Result<Frame> {
    let axis = frame.checked(axis.unwrap_or(if frame.is_series { Axis::Rows } else { Axis::Columns }))?;
    let (labels, mut kept) = (frame.labels(axis), Positions::new());
    match (items, like, regex) {
        (Some(items), None, None) => {
            if Vm::is_callable(items) || Frame::of(items).is_some() {
                return Err(refuse("`filter` by a condition", "Write `df[condition]`."));
            }
            for item in vm.collect(items)?.iter() {
                kept.extend_from_slice(
                    &labels.find(vm, item)?.map_or(Ok(Positions::new()), |picked| picked.positions(vm, 0))?,
                )?;
            }
        }
        (None, Some(_), None) | (None, None, Some(_)) => {
            let search = imported(vm, "re", "search")?;
            for (at, label) in labels.labels(vm)?.iter().enumerate() {
                let text = vm.text(label)?;
                vm.charge_bytes(text.len())?;
                let is_kept = match regex {
                    Some(regex) => !vm.call(&search, Args::of(&[regex.clone(), Value::from_buffer(text)?]))?.is_none(),
                    None => text.contains(like.unwrap_or_default()),
                };
                if is_kept {
                    kept.push(at)?;
                }
            }
        }
        _ => return Err(Error::type_error("Must pass either `items`, `like`, or `regex`")),
    }
    frame.take(vm, axis, &kept)
}

/// Positions below `len`, drawn as `sample` draws them.
pub(super) fn draw(
    vm: &mut Vm,
    stream: &Stream,
    len: usize,
    count: Option<i64>,
    share: Option<f64>,
    replaces: bool,
) -> Result<Positions> {
    let count = match (count, share) {
        (Some(_), Some(_)) => return Err(Error::value_error("Please enter a value for `frac` OR `n`, not both")),
        (_, Some(share)) => (share * len as f64).round_ties_even() as i64,
        _ => count.unwrap_or(1),
    };
    match usize::try_from(count) {
        Err(_) => Err(Error::value_error("A negative number of rows requested. Please provide `n` >= 0.")),
        Ok(0) if len == 0 => Ok(Positions::new()),
        Ok(_) if len == 0 => Err(Error::value_error("a must be greater than 0 unless no samples are taken")),
        Ok(count) if replaces => stream.indices(vm, len, count),
        Ok(count) if count > len => {
            Err(Error::value_error("Cannot take a larger sample than population when 'replace=False'"))
        }
        Ok(count) => stream.distinct_indices(vm, len, count, true),
    }
}

/// Whether a kind is among those that `select_dtypes` takes `wanted` to mean.
fn is_among(vm: &mut Vm, kind: &Kind, wanted: &Value) -> Result<bool> {
    let name = if let Value::Type(_, class) = wanted { Some(class.name) } else { wanted.as_str() };
    Ok(match (name.unwrap_or_default(), kind.time()) {
        ("number", time) => kind.is_number() || time.is_some_and(TimeKind::is_timedelta),
        ("int" | "integer" | "signedinteger", _) => {
            kind.is_integer() && (name != Some("int") || !matches!(kind, Kind::Int(..32)))
        }
        ("float" | "floating" | "float64", _) => kind.is_float(),
        ("int64", _) => matches!(kind, Kind::Int(64) | Kind::MaskedInt("Int64")),
        ("bool", _) => kind.is_bool(),
        ("object" | "O" | "object_", _) => matches!(kind, Kind::Object | Kind::Str),
        ("string", _) => kind.is_text(),
        ("float32" | "float16" | "uint8", _) => false,
        ("datetime" | "datetime64", time) => time.is_some_and(|time| time.is_datetime() && !time.has_zone()),
        ("datetimetz", time) => time.is_some_and(TimeKind::has_zone),
        ("timedelta" | "timedelta64", time) => time.is_some_and(TimeKind::is_timedelta),
        _ => match Dtype::from_arg(vm, wanted)? {
            Some(Dtype::Kind(own)) => own == *kind,
            _ => kind.categories().is_some(),
        },
    })
}

impl Frame {
    pub(super) fn of_dtypes(&self, vm: &mut Vm, include: Option<&Value>, exclude: Option<&Value>) -> Result<Self> {
        let [include, exclude] =
            [include, exclude].map(|wanted| wanted.map_or(Ok(Items::new()), |wanted| listed(vm, wanted)));
        let (include, exclude, mut kept) = (include?, exclude?, Positions::new());
        if include.is_empty() && exclude.is_empty() {
            return Err(Error::value_error("at least one of include or exclude must be nonempty"));
        }
        for (at, cells) in self.cells.iter().enumerate() {
            let mut any = |wanted: &Items| {
                try_map(vm, wanted.iter(), |vm, one| is_among(vm, &cells.kind, one)).map(|flags| flags.contains(&true))
            };
            if (include.is_empty() || any(&include)?) && !any(&exclude)? {
                kept.push(at)?;
            }
        }
        self.take_columns(vm, &kept)
    }
}
