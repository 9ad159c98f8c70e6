//! `hist` and `boxplot`, which give each column or each group a panel.

use super::plotting::{DECORATIONS, decorate, many_axes, single_axes, split};
use super::table::{Column, Drawable, label_text, method};
use crate::library::charts::pyplot::prelude::*;

/// About as many columns as rows.
fn square(count: usize) -> [usize; 2] {
    let columns = (count as f64).sqrt().ceil().max(1.0) as usize;
    [columns, count.div_ceil(columns).max(1)]
}

/// A column for each group, named by its key.
fn grouped(vm: &mut Vm, data: &Value, by: &Value, pick: Option<&Value>) -> Result<MeteredVec<Column>> {
    let (groups, mut columns) = (method(vm, data, "groupby", std::slice::from_ref(by))?, MeteredVec::new());
    vm.for_each(&groups, |vm, pair| {
        let [key, group] = unpack(vm, &pair)?;
        let name = if let Some([only]) = key.as_tuple() { only.clone() } else { key.clone() };
        Ok(columns.push(Column { name, series: pick.map_or(Ok(group.clone()), |pick| vm.get_item(&group, pick))? })?)
    })?;
    Ok(columns)
}

/// The numeric columns that were named, or else all but the keys.
fn chosen(vm: &mut Vm, data: &Value, names: Option<&Value>, by: Option<&Value>) -> Result<MeteredVec<Column>> {
    let (keys, mut columns) =
        (one_or_many(vm, by.filter(|by| by.as_object().is_none()).cloned()).and_then(Value::list)?, MeteredVec::new());
    for column in Drawable::of(vm, data, None, names)?.columns.drain_from(0) {
        if !vm.contains(&keys, &column.name)? {
            columns.push(column)?;
        }
    }
    Ok(columns)
}

fn draw_histograms(
    vm: &mut Vm,
    panels: &[Value],
    columns: &[Column],
    has_titles: bool,
    mut options: Options,
) -> Result<()> {
    let (grid, has_legend) =
        (options.take("grid").unwrap_or(Value::bool(true)), options.flag(vm, "legend")?.unwrap_or(false));
    let mut for_ticks = split(&mut options, "xlabelsize xrot ylabelsize yrot")?;
    let for_ticks = ["x", "y"].map(|axis| {
        Options::default()
            .or("labelsize", for_ticks.take(&format!("{axis}labelsize")))?
            .or("rotation", for_ticks.take(&format!("{axis}rot")))?
            .or("axis", Value::str(axis)?)
    });
    let for_ticks: Vec<_> = for_ticks.into_iter().collect::<Result<_>>()?;
    for (ax, column) in panels.iter().zip(columns) {
        let label = column.label(vm)?;
        options.copy()?.or("label", Some(label.clone()).filter(|_| has_legend))?.call(
            vm,
            ax,
            "hist",
            std::slice::from_ref(&column.series),
        )?;
        method(vm, ax, "grid", std::slice::from_ref(&grid))?;
        for_ticks.iter().try_for_each(|own| own.call(vm, ax, "tick_params", &[]).map(drop))?;
        has_titles.then(|| method(vm, ax, "set_title", &[label])).transpose()?;
        has_legend.then(|| method(vm, ax, "legend", &[])).transpose()?;
    }
    Ok(())
}

fn in_panels(vm: &mut Vm, columns: &[Column], is_grouped: bool, mut options: Options) -> Result<Value> {
    let (returned, panels) = many_axes(vm, &mut options, columns.len(), square(columns.len()), is_grouped)?;
    draw_histograms(vm, &panels, columns, true, options.or("grid", Value::bool(!is_grouped))?)?;
    if is_sequence(&returned) || is_grouped { Ok(returned) } else { object_array(vm, &[returned], &[1]) }
}

pub(super) fn hist_of_series(vm: &mut Vm, series: &Value, by: Option<&Value>, mut options: Options) -> Result<Value> {
    if let Some(by) = by {
        return grouped(vm, series, by, None).and_then(|groups| in_panels(vm, &groups, true, options));
    }
    let (ax, name) = (single_axes(vm, &mut options, false)?, vm.get_attr(series, "name")?);
    draw_histograms(vm, std::slice::from_ref(&ax), &[Column { name, series: series.clone() }], false, options)
        .map(|()| ax)
}

pub(super) fn hist(
    vm: &mut Vm,
    frame: &Value,
    names: Option<&Value>,
    by: Option<&Value>,
    options: Options,
) -> Result<Value> {
    match (&chosen(vm, frame, names, by)?[..], by) {
        (columns, None) => in_panels(vm, columns, false, options),
        ([only], Some(by)) => {
            grouped(vm, frame, by, Some(&only.name)).and_then(|groups| in_panels(vm, &groups, true, options))
        }
        _ => Err(Error::unsupported("`hist` with `by` for more than one column")),
    }
}

/// In pandas' colours, and without the missing values.
pub(super) fn draw_boxes(vm: &mut Vm, ax: &Value, columns: &[Column], mut options: Options) -> Result<()> {
    let (sets, labels) = (
        list(columns.iter().map(|column| column.present(vm)))?,
        list(columns.iter().map(|column| label_text(vm, &column.name)))?,
    );
    let given = options.take("color");
    for (name, part, usual) in [
        ("boxprops", "boxes", "C0"),
        ("whiskerprops", "whiskers", "C0"),
        ("medianprops", "medians", "C2"),
        ("capprops", "caps", "k"),
    ] {
        let colour = match &given {
            Some(given) if let Some(by_part) = given.as_dict() => by_part.get_text(part)?,
            given => given.clone(),
        };
        let colour = colour.map_or_else(|| Value::str(usual), Ok)?;
        options = options.or(name, Value::dict(1, |own| own.insert_text(vm, "color", colour))?)?;
    }
    if options.word("return_type")?.is_some_and(|kind| kind != "axes") {
        return Err(Error::unsupported("a `return_type` other than axes"));
    }
    options.or("tick_labels", labels)?.call(vm, ax, "boxplot", &[sets]).map(drop)
}

pub(super) fn boxplot(
    vm: &mut Vm,
    frame: &Value,
    names: Option<&Value>,
    by: Option<&Value>,
    mut options: Options,
) -> Result<Value> {
    let (columns, decorations) =
        (chosen(vm, frame, names, by)?, split(&mut options, DECORATIONS)?.or("grid", Value::bool(true))?);
    let Some(by) = by else {
        let ax = single_axes(vm, &mut options, false)?;
        draw_boxes(vm, &ax, &columns, options)?;
        return decorate(vm, &ax, X, decorations).map(|()| ax);
    };
    let (returned, panels) = match columns.len() {
        1 => single_axes(vm, &mut options, true).and_then(|ax| Ok((ax.clone(), Items::from_slice(&[ax])?)))?,
        count => {
            options = options.or("sharey", Value::bool(true))?;
            many_axes(vm, &mut options, count, square(count), true)?
        }
    };
    let across = 1 - options.copy()?.orientation(vm)?;
    let keys = if by.as_object().is_some() { vm.get_attr(by, "name")? } else { by.clone() };
    let keys = Value::from_buffer(vm.text(&keys)?)?;
    for (ax, column) in panels.iter().zip(columns.iter()) {
        grouped(vm, frame, by, Some(&column.name)).and_then(|groups| draw_boxes(vm, ax, &groups, options.copy()?))?;
        let own = decorations.copy()?.or("title", column.label(vm)?)?.or(["xlabel", "ylabel"][across], keys.clone())?;
        decorate(vm, ax, X, own)?;
        let fig = handle::<Ax>(vm, ax)?.fig().value()?;
        method(
            vm,
            &fig,
            "suptitle",
            &[Value::concatenated("Boxplot grouped by ", keys.as_str().unwrap_or_default())?],
        )?;
    }
    Ok(returned)
}
