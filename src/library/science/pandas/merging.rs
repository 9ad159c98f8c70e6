//! `merge` and `join`.

use super::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Pairs the rows of two frames by their keys. Each cell keeps its citation, and a shared key cites both sides.
    "merge(left, right, how='inner', on=None, left_on=None, right_on=None, left_index=False, right_index=False, sort=False, suffixes=None, copy=None, indicator=False, validate=None)" => merge;
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// The same as `pandas.merge`.
    "merge(self, right, how='inner', on=None, left_on=None, right_on=None, left_index=False, right_index=False, sort=False, suffixes=None, copy=None, indicator=False, validate=None)" => merge;
    /// Merges with the labels of another frame or series, or of several.
    "join(self, other, on=None, how='left', lsuffix='', rsuffix='', sort=False, validate=None)" =>
        |vm: &mut Vm, frame: Frame, other: &Value, on: Option<&Value>, how, left: &Value, right: &Value, sorts, validate| {
            let (others, suffixes) = (if is_pandas(other) { Items::from_slice(std::slice::from_ref(other))? } else { vm.collect(other)? }, Value::pair(left.clone(), right.clone())?);
            others.iter().try_fold(frame, |frame, other| {
                let other = Frame::of(other).ok_or_else(|| Error::type_error("Can only merge Series or DataFrame objects"))?;
                merge(vm, frame, other, how, None, on, None, on.is_none(), true, sorts, Some(&suffixes), false, &Value::bool(false), validate)
            })
        };
};

fn merge_error(message: impl Into<String>) -> Error {
    Error::new(&errors::MERGE, message)
}

/// One side's keys.
struct Keys {
    cells: MeteredVec<Cells>,
    /// `None` for an array or a level that was not named.
    labels: Items,
}

impl Keys {
    fn of(vm: &mut Vm, frame: &Frame, given: Option<&Value>) -> Result<Self> {
        let Some(given) = given else {
            return Ok(Self {
                cells: frame.index.level_cells()?,
                labels: gather(vm, frame.index.levels.iter().map(|_| Value::NONE))?,
            });
        };
        let keys = if given.with_items(|_| ()).is_some() {
            vm.collect(given)?
        } else {
            Items::from_slice(std::slice::from_ref(given))?
        };
        let cells = try_map(vm, keys.iter(), |vm, key| match is_label(key) {
            true => frame.column_or_level(vm, key),
            false => Err(refuse("an array as a key of `merge`", "Make it a column first.")),
        })?;
        Ok(Self { cells, labels: keys })
    }

    fn are_unique(&self, vm: &mut Vm, len: usize) -> Result<bool> {
        Ok(Factors::of_rows(vm, &self.cells, len, true)?.count() == len)
    }
}

/// Keys of different sorts would never match, which pandas takes for a mistake.
fn check_kinds(vm: &mut Vm, left: &Cells, right: &Cells, label: &Value) -> Result<()> {
    let is_text = |cells: &Cells| {
        cells.kind.is_text() || cells.kind.is_object() && cells.values().iter().any(|cell| cell.as_str().is_some())
    };
    let clash = |a: &Cells, b: &Cells| match (a.kind.time(), b.kind.time()) {
        (Some(a), Some(b)) => a.has_zone() != b.has_zone() || a.is_datetime() != b.is_datetime(),
        (Some(time), None) => time.is_datetime() && b.kind.categories().is_none(),
        _ => is_text(a) && b.kind.is_number(),
    };
    if left.len() == 0 || right.len() == 0 || !clash(left, right) && !clash(right, left) {
        return Ok(());
    }
    let (left, right, key) = (&left.kind, &right.kind, vm.text(label)?);
    Err(Error::value_error(format!(
        "You are trying to merge on {left} and {right} columns for key '{:.80}'. If you wish to proceed you should use pd.concat",
        &*key
    )))
}

fn validate(vm: &mut Vm, rule: &str, left: (&Keys, usize), right: (&Keys, usize)) -> Result<()> {
    let (one_left, one_right) = choice(
        "validate",
        rule,
        &[
            ("one_to_one", (true, true)),
            ("1:1", (true, true)),
            ("one_to_many", (true, false)),
            ("1:m", (true, false)),
            ("many_to_one", (false, true)),
            ("m:1", (false, true)),
            ("many_to_many", (false, false)),
            ("m:m", (false, false)),
        ],
    )?;
    let side = match (one_left && !left.0.are_unique(vm, left.1)?, one_right && !right.0.are_unique(vm, right.1)?) {
        (false, false) => return Ok(()),
        (true, true) => "either left or right",
        (true, false) => "left",
        (false, true) => "right",
    };
    let [left, right] = [one_left, one_right].map(|is_one| if is_one { "one" } else { "many" });
    Err(merge_error(format!("Merge keys are not unique in {side} dataset; not a {left}-to-{right} merge")))
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn merge(
    vm: &mut Vm,
    left: Frame,
    right: Frame,
    how: &str,
    on: Option<&Value>,
    left_on: Option<&Value>,
    right_on: Option<&Value>,
    by_left_labels: bool,
    by_right_labels: bool,
    sorts: bool,
    suffixes: Option<&Value>,
    _copy: bool,
    indicator: &Value,
    rule: Option<&str>,
) -> Result<Frame> {
    if [&left, &right].iter().any(|side| side.is_series && side.name().is_none()) {
        return Err(Error::value_error("Cannot merge a Series without a name"));
    }
    let (left, right) = (left.as_table(vm)?, right.as_table(vm)?);
    if left.columns.levels.len() != right.columns.levels.len() {
        let (own, theirs) = (left.columns.levels.len(), right.columns.levels.len());
        return Err(merge_error(format!(
            "Not allowed to merge between different levels. ({own} levels on the left, {theirs} on the right)"
        )));
    }
    let ways = [
        ("inner", Join::Inner),
        ("left", Join::Left),
        ("right", Join::Right),
        ("outer", Join::Outer),
        ("cross", Join::Inner),
    ];
    let (join, is_keyless) =
        (choice("how", how, &ways)?, on.or(left_on).or(right_on).is_none() && !by_left_labels && !by_right_labels);
    let shared = left
        .columns
        .positions_shared(vm, &right.columns, true)
        .and_then(|shared| left.columns.take(vm, &shared))?
        .labels(vm)?;
    let on = match (how, is_keyless) {
        ("cross", false) => {
            return Err(merge_error("Can not pass on, right_on, left_on or set right_index=True or left_index=True"));
        }
        ("cross", _) => Some(Value::list(Items::new())?),
        (_, true) if shared.is_empty() => return Err(merge_error("No common columns to perform merge on.")),
        (_, true) => Some(Value::list(shared)?),
        _ if on.is_some() && (left_on.or(right_on).is_some() || by_left_labels || by_right_labels) => {
            return Err(merge_error(
                "Can only pass argument \"on\" OR \"left_on\" and \"right_on\", not a combination of both.",
            ));
        }
        _ => on.cloned(),
    };
    let (left_on, right_on) = (on.as_ref().or(left_on), on.as_ref().or(right_on));
    if left_on.is_some() == by_left_labels || right_on.is_some() == by_right_labels {
        return Err(merge_error(
            "Must pass either \"left_on\" or \"left_index\", and either \"right_on\" or \"right_index\".",
        ));
    }
    let (own, theirs) = (Keys::of(vm, &left, left_on)?, Keys::of(vm, &right, right_on)?);
    rule.map_or(Ok(()), |rule| validate(vm, rule, (&own, left.len()), (&theirs, right.len())))?;
    let (index, matches) = if by_left_labels && by_right_labels {
        match !sorts && join != Join::Outer && left.index.equals(vm, &right.index)? && left.index.is_unique(vm)? {
            true => {
                let index = if join == Join::Right { &right.index } else { &left.index };
                (index.clone(), Matches { left: gather(vm, 0..left.len())?, right: gather(vm, 0..left.len())? })
            }
            false => left.index.joined(vm, &right.index, join, sorts)?,
        }
    } else {
        let matches = match_keys(vm, (&own, left.len()), (&theirs, right.len()), join, sorts)?;
        (merged_index(vm, [&left, &right], [&own, &theirs], &matches, [by_left_labels, by_right_labels])?, matches)
    };
    let (mut first, mut second) =
        (left.rows_onto(vm, index.clone(), &matches.left)?, right.rows_onto(vm, index, &matches.right)?);
    // The key columns that are matched with the other side's labels.
    let mut against_labels = MeteredVec::new();
    let (mut repeated, mut cells) = (Positions::new(), gather(vm, first.cells.iter().cloned())?);
    for (at, (label, other)) in
        own.labels.iter().zip(theirs.labels.iter()).enumerate().filter(|_| !(by_left_labels && by_right_labels))
    {
        let is_shared = same_label(vm, label, other)?;
        let column = |vm: &mut Vm, frame: &Frame, label: &Value| {
            let is_there = !label.is_none() && frame.columns.find(vm, label)?.is_some();
            is_there.then(|| frame.column_position(vm, label)).transpose()
        };
        match (column(vm, &left, label)?, column(vm, &right, other)?) {
            (Some(_), _) if by_right_labels => against_labels.push((at, label))?,
            (None, Some(_)) if by_left_labels => against_labels.push((at, other))?,
            (Some(position), twin) if is_shared => {
                let mut keys = matches.keys(vm, &own.cells[at], &theirs.cells[at])?;
                if let Some(twin) = twin {
                    let origins = keys.origins().join(vm, second.cells[twin].origins(), keys.len())?;
                    keys = if own.cells[at].kind == theirs.cells[at].kind { keys } else { keys.decoded(vm)? }
                        .citing(origins);
                    repeated.push(twin)?;
                }
                cells[position] = keys;
            }
            (None, Some(position)) if is_shared => {
                let keys = matches.keys(vm, &own.cells[at], &theirs.cells[at])?;
                cells.insert(0, keys.clone())?;
                first = first.inserting(vm, 0, label, keys)?;
                repeated.push(position)?;
            }
            _ => {}
        }
    }
    (first, second) = (first.rebuilt(first.index.clone(), cells)?, second.without_columns(vm, &repeated)?);
    let mut merged = side_by_side(vm, &first, &second, suffixes)?;
    for &(at, label) in against_labels.iter() {
        let keys = matches.keys(vm, &own.cells[at], &theirs.cells[at])?;
        merged = match merged.columns.find(vm, label)? {
            // It has been given a suffix.
            None => merged.inserting(vm, at.min(merged.width()), label, keys)?,
            Some(_) => {
                let position = merged.column_position(vm, label)?;
                merged.map_numbered(vm, |_, at, cells| Ok(if at == position { &keys } else { cells }.clone()))?
            }
        };
    }
    if !vm.truth(indicator)? {
        return Ok(merged);
    }
    let sides = matches
        .left
        .iter()
        .zip(matches.right.iter())
        .map(|(&a, &b)| if b == ABSENT { 0 } else { 2 - i64::from(a == ABSENT) });
    let sides = Cells::new(
        Kind::category(Cells::texts(vm, ["left_only", "right_only", "both"])?, false),
        gather(vm, sides)?,
        merged.row_origins(vm)?,
    );
    merged.inserting(
        vm,
        merged.width(),
        &if indicator.as_str().is_some() { indicator.clone() } else { Value::str("_merge")? },
        sides,
    )
}

fn match_keys(
    vm: &mut Vm,
    (own, len): (&Keys, usize),
    (theirs, their_len): (&Keys, usize),
    join: Join,
    sorts: bool,
) -> Result<Matches> {
    if own.cells.len() != theirs.cells.len() {
        return Err(Error::value_error("len(right_on) must equal len(left_on)"));
    }
    if own.cells.is_empty() {
        let same = |vm: &mut Vm, len| Cells::collect(vm, std::iter::repeat_n(0_i64, len), Origin::NONE);
        let (left, right) = (same(vm, len)?, same(vm, their_len)?);
        return Matches::of(vm, &[left], &[right], join, false);
    }
    for ((left, right), label) in own.cells.iter().zip(theirs.cells.iter()).zip(own.labels.iter()) {
        check_kinds(vm, left, right, label)?;
    }
    Matches::of(vm, &own.cells, &theirs.cells, join, sorts)
}

/// The side that is matched by its columns keeps its labels. Levels that both sides name as keys stay the index.
fn merged_index(
    vm: &mut Vm,
    frames: [&Frame; 2],
    keys: [&Keys; 2],
    matches: &Matches,
    by_labels: [bool; 2],
) -> Result<Index> {
    match by_labels {
        [_, true] => return frames[0].index.take(vm, &matches.left),
        [true, _] => return frames[1].index.take(vm, &matches.right),
        _ => {}
    }
    let mut levels = MeteredVec::new();
    for (at, label) in keys[0].labels.iter().enumerate() {
        if frames[0].index.level_named(vm, label)?.and(frames[1].index.level_named(vm, label)?).is_some() {
            levels.push(Level::new(matches.keys(vm, &keys[0].cells[at], &keys[1].cells[at])?, label.clone()))?;
        }
    }
    if levels.is_empty() { Index::range(vm, matches.left.len()) } else { Index::from_levels(levels.iter().cloned()) }
}

/// The columns of both, with a suffix on each label that both have.
fn side_by_side(vm: &mut Vm, first: &Frame, second: &Frame, suffixes: Option<&Value>) -> Result<Frame> {
    let suffixes = suffixes.map_or_else(
        || Ok(Items::from_slice(&[Value::str("_x")?, Value::str("_y")?])?),
        |suffixes| vm.collect(suffixes),
    )?;
    let [own, theirs] = &suffixes[..] else { return Err(Error::value_error("suffixes must be a pair")) };
    let (mut labels, mut cells) = (MeteredVec::new(), MeteredVec::new());
    for (frame, other, suffix) in [(first, second, own), (second, first, theirs)] {
        let (shared, mut columns) = (frame.columns.positions_shared(vm, &other.columns, true)?, frame.columns.clone());
        if !shared.is_empty() && !vm.truth(own)? && !vm.truth(theirs)? {
            let shared = columns.take(vm, &shared)?.into_value(vm)?;
            return Err(Error::value_error(format!(
                "columns overlap but no suffix specified: {}",
                &*vm.repr(&shared)?
            )));
        }
        if let Some(suffix) = suffix.as_str().filter(|_| !shared.is_empty()) {
            let mut outer = columns.levels[0].cells.to_items(vm)?;
            for &at in shared.iter() {
                outer[at] = Value::concatenated(&vm.text(&outer[at])?, suffix)?;
            }
            let outer = Level::new(Cells::infer(vm, &outer)?, columns.levels[0].name.clone());
            columns = Index::from_levels([outer].into_iter().chain(columns.levels[1..].iter().cloned()))?;
        }
        labels.push(columns)?;
        cells.extend_from_slice(&frame.cells)?;
    }
    let labels = Index::concat(vm, &labels)?;
    if !labels.is_unique(vm)? && first.columns.is_unique(vm)? && second.columns.is_unique(vm)? {
        return Err(merge_error("Passing 'suffixes' which cause duplicate columns is not allowed."));
    }
    Frame::new(first.index.clone(), labels, cells)
}
