//! What every kind of `plot` has in common: the choice of axes, and their titles, limits and legend.

use super::kinds::{self, Job};
use super::table::{Drawable, is_frame, method, name_of};
use crate::library::charts::pyplot::for_each_leaf;
use crate::library::charts::pyplot::prelude::*;

const KINDS: &str = "line bar barh area hist box kde density pie scatter";

/// Takes the arguments with these names out of the rest.
pub(super) fn split(options: &mut Options, names: &str) -> Result<Options> {
    names.split(' ').try_fold(Options::default(), |own, name| own.or(name, options.take(name)))
}

/// The axes that was given, or the current one, or one on a new figure.
pub(super) fn single_axes(vm: &mut Vm, options: &mut Options, wants_new_figure: bool) -> Result<Value> {
    let ax = match options.take("ax") {
        Some(ax) => ax,
        None if wants_new_figure => Fig::new(vm, None, Options::default())?.current(vm)?.value()?,
        None => Fig::open(vm)?.current(vm)?.value()?,
    };
    let fig = handle::<Ax>(vm, &ax)?.fig().value()?;
    options.take("figsize").map(|size| method(vm, &fig, "set_size_inches", &[size])).transpose()?;
    Ok(ax)
}

/// What the script gets back, and an axes for each of `count` panels. `usual` has the columns and the rows of their grid.
pub(super) fn many_axes(
    vm: &mut Vm,
    options: &mut Options,
    count: usize,
    usual: [usize; 2],
    is_squeezed: bool,
) -> Result<(Value, Items)> {
    let (mut counts, mut all) = (usual.map(|count| count as i64), Items::new());
    let (layout, mut for_grid) =
        (options.take("layout"), split(options, "sharex sharey")?.or("squeeze", Value::bool(false))?);
    if let Some([rows, columns]) = layout.as_ref().map(|layout| unpack(vm, layout)).transpose()? {
        let given = [vm.to_index(&columns)?, vm.to_index(&rows)?];
        counts =
            [X, Y].map(|d| if given[d] == -1 { count.div_ceil(given[1 - d].max(1) as usize) as i64 } else { given[d] });
    }
    let (given, size) = (options.take("ax"), split(options, "figsize")?);
    let grid = given.clone().map_or_else(|| Fig::new(vm, None, size)?.subplots(vm, counts, &mut for_grid), Ok)?;
    for_each_leaf(vm, &grid, &mut |_, ax| Ok(all.push(ax.clone())?))?;
    if all.len() < count {
        return Err(Error::value_error(format!("The number of axes must be at least {count}, the number of plots")));
    } else if given.is_some() {
        return Ok((grid, all));
    }
    all[count..].iter().try_for_each(|unused| method(vm, unused, "set_visible", &[Value::bool(false)]).map(drop))?;
    let returned = match &all[..] {
        _ if !is_squeezed || layout.is_some() || counts.iter().all(|&count| count > 1) => grid,
        all => object_array(vm, all, &[all.len()])?,
    };
    Ok((returned, all))
}

/// Applies the titles, limits and so on. `along` is the direction of the rows' labels.
pub(super) fn decorate(vm: &mut Vm, ax: &Value, along: usize, mut options: Options) -> Result<()> {
    let is_log_log = options.take("loglog");
    for (name, setter) in [("logx", "set_xscale"), ("logy", "set_yscale")] {
        let Some(how) = options.take(name).or(is_log_log.clone()) else { continue };
        if vm.truth(&how)? {
            method(vm, ax, setter, &[Value::str(if how.as_str() == Some("sym") { "symlog" } else { "log" })?])?;
        }
    }
    for name in ["title", "xlabel", "ylabel", "xticks", "yticks", "xlim", "ylim"] {
        options.take(name).map(|value| method(vm, ax, &format!("set_{name}"), &[value])).transpose()?;
    }
    options.take("grid").map(|is_on| method(vm, ax, "grid", &[is_on])).transpose()?;
    Options::default().or("labelsize", options.take("fontsize"))?.call(vm, ax, "tick_params", &[])?;
    Options::default()
        .or("rotation", options.take("rot"))?
        .call(vm, ax, "tick_params", &[Value::str(["x", "y"][along])?])
        .map(drop)
}

pub(super) const DECORATIONS: &str = "logx logy loglog title xlabel ylabel xticks yticks xlim ylim grid fontsize rot";

/// The colour of each column, where the script chose them.
fn column_colours(vm: &mut Vm, table: &Drawable, options: &mut Options) -> Result<Items> {
    let (given, map) = (options.take("color c colors"), options.take("colormap cmap"));
    let palette = match (&given, map) {
        (Some(given), _) if given.as_dict().is_some() => {
            return list(table.columns.iter().map(|column| vm.get_item(given, &column.name)))
                .and_then(|all| vm.collect(&all));
        }
        (Some(given), _) => colours(vm, given)?,
        (None, Some(map)) => {
            MeteredVec::from_slice(&colour_map(vm, Some(&map))?.spread(table.columns.len()).collect::<Vec<_>>())?.into()
        }
        (None, None) => Shared::default(),
    };
    let each = (0..table.columns.len()).filter_map(|at| cycled(&palette, at));
    list(each.map(|colour| Value::tuple(colour.0.map(Value::float)))).and_then(|all| vm.collect(&all))
}

pub(super) fn plot(vm: &mut Vm, data: &Value, mut options: Options) -> Result<Value> {
    let (x, y) = (options.take("x"), options.take("y column"));
    if !is_frame(data) && x.is_some() {
        return Err(Error::type_error(
            "`Series.plot()` should not be called with positional arguments, only keyword arguments",
        ));
    }
    let kind = options.take("kind");
    let kind = kind.as_ref().map_or(Ok("line".into()), word)?;
    if kind == "hexbin" {
        return Err(Error::unsupported("the kind of plot `hexbin`"));
    } else if !is_among(&kind, KINDS) {
        return Err(Error::value_error(format!("{kind} is not a valid plot kind")));
    }
    if options.flag(vm, "use_index")? == Some(false) {
        return Err(Error::unsupported("`use_index=False`"));
    }
    let legend = options.is_none("legend").then_some(Value::NONE).or(options.take("legend"));
    let mut decorations = split(&mut options, DECORATIONS)?;
    if kind == "scatter" {
        let ax = single_axes(vm, &mut options, true)?;
        kinds::scatter(vm, &ax, data, [x, y], options)?;
        return decorate(vm, &ax, X, decorations).map(|()| ax);
    } else if kind == "box" && options.has("by") {
        let by = options.take("by");
        return super::panels::boxplot(
            vm,
            data,
            y.as_ref(),
            by.as_ref(),
            options.and(&decorations.or("grid", Value::bool(false))?)?,
        );
    }
    let mut table = Drawable::of(vm, data, x.as_ref(), y.as_ref())?;
    let has_legend = legend.as_ref().map_or(Ok(is_frame(data) && kind != "box"), |legend| vm.truth(legend))?;
    let has_panels = options.flag(vm, "subplots")?.unwrap_or(false);
    if kind == "pie" && !table.is_single && !has_panels {
        return Err(Error::value_error("pie requires either y column or 'subplots=True'"));
    }
    // These give each row a colour, not each column.
    let is_by_row =
        kind == "pie" || kind == "box" || kind.starts_with("bar") && table.is_single && options.has("color");
    let colours = if is_by_row { Items::new() } else { column_colours(vm, &table, &mut options)? };
    let (errors, secondary) = (kinds::errors(vm, data, &mut options)?, one_or_many(vm, options.take("secondary_y"))?);
    let marks_right = options.flag(vm, "mark_right")?.unwrap_or(true);
    let labels = options
        .take("label")
        .map(|labels| if table.is_single { Ok(Items::from_slice(&[labels])?) } else { one_or_many(vm, Some(labels)) });
    let mut on_right = MeteredVec::new();
    for (column, label) in table
        .columns
        .iter_mut()
        .zip(labels.transpose()?.unwrap_or_default().iter().map(Some).chain(std::iter::repeat(None)))
    {
        let is_chosen = |vm: &mut Vm, name: &Value| {
            if let Value::Bool(_, all) = name { Ok(*all) } else { vm.same_or_equal(name, &column.name) }
        };
        on_right.push(
            secondary.iter().try_fold(false, |found, name| is_chosen(vm, name).map(|is_chosen| found || is_chosen))?,
        )?;
        column.name = label.unwrap_or(&column.name).clone();
    }
    let (count, along) = (table.columns.len(), usize::from(kind == "barh"));
    let (returned, panels) = if has_panels {
        let usual = if is_among(&kind, "pie box") { [count, 1] } else { [1, count] };
        options = options.or("sharex", Value::bool(usual[X] == 1 && !is_among(&kind, "barh hist")))?;
        many_axes(vm, &mut options, count, usual, true)?
    } else {
        options.skip("sharex sharey layout");
        single_axes(vm, &mut options, is_frame(data)).and_then(|ax| Ok((ax.clone(), Items::from_slice(&[ax])?)))?
    };
    let titles = if has_panels { decorations.take("title") } else { None };
    if is_among(&kind, "line bar barh area") {
        decorations = decorations.or(["xlabel", "ylabel"][along], name_of(vm, &table.index)?)?;
    } else if is_among(&kind, "hist kde density") {
        let axis = if options.has("orientation") { "xlabel" } else { "ylabel" };
        decorations = decorations.or(axis, Value::str(if kind == "hist" { "Frequency" } else { "Density" })?)?;
    }
    let mut last = returned.clone();
    for (panel, ax) in panels.iter().enumerate().take(count) {
        let mut job = Job {
            ax: ax.clone(),
            table: &table,
            chosen: MeteredVec::new(),
            colours: &colours,
            errors: &errors,
            suffix: "",
            slots: [0, 1],
        };
        for is_right in [false, true] {
            let own = (0..count).filter(|&at| (!has_panels || at == panel) && on_right[at] == is_right);
            job.chosen = MeteredVec::from_slice(&own.collect::<Vec<_>>())?;
            if job.chosen.is_empty() {
                continue;
            } else if is_right {
                job.ax =
                    handle::<Ax>(vm, ax)?.twin().map_or_else(|| method(vm, ax, "twinx", &[]), |twin| twin.value())?;
                job.suffix = if marks_right && has_legend { " (right)" } else { "" };
                // The twin goes on with the colours where its host left off.
                let (host, twin): (Ax, Ax) = (handle(vm, ax)?, handle(vm, &job.ax)?);
                let taken = host.axes.get().colours_taken;
                twin.axes.edit().colours_taken = taken;
            }
            job.slots = if has_panels { [panel, 1] } else { [0, count] };
            job.draw(vm, &kind, options.copy()?)?;
        }
        let is_all_right = !has_panels && on_right.iter().all(|&is_right| is_right);
        if is_all_right {
            last = job.ax.clone();
            method(vm, ax, "set_xlabel", &[decorations.take("xlabel").unwrap_or(Value::NONE)])?;
        }
        decorate(vm, if is_all_right { &job.ax } else { ax }, along, decorations.copy()?)?;
        if handle::<Ax>(vm, ax)?.axes.get().axis[X].ticks[0].labels_on == [false; 2] {
            method(vm, ax, "set_xlabel", &[Value::NONE])?;
        }
        let heading = match &titles {
            Some(titles) if is_sequence(titles) => titles.item_at(panel),
            _ if has_panels && is_among(&kind, "bar barh pie") => Some(table.columns[panel].label(vm)?),
            _ => None,
        };
        heading.map(|heading| method(vm, ax, "set_title", &[heading])).transpose()?;
        if has_legend {
            let is_reversed = legend.as_ref().and_then(Value::as_str) == Some("reverse");
            add_legend(
                vm,
                ax,
                Options::default()
                    .or("title", Some(table.heading.clone()).filter(|_| !has_panels))?
                    .or("reverse", Value::bool(is_reversed))?,
            )?;
        }
    }
    if let (Some(title), Some(first)) = (titles.filter(|title| !is_sequence(title)), panels.first()) {
        handle::<Ax>(vm, first)?.fig().value().and_then(|fig| method(vm, &fig, "suptitle", &[title]))?;
    }
    Ok(last)
}

/// One legend for an axes and its twin.
fn add_legend(vm: &mut Vm, ax: &Value, options: Options) -> Result<()> {
    let mut both = [Items::new(), Items::new()];
    for own in
        [Some(ax.clone()), handle::<Ax>(vm, ax)?.twin().map(|twin| twin.value()).transpose()?].into_iter().flatten()
    {
        let found: [Value; 2] =
            method(vm, &own, "get_legend_handles_labels", &[]).and_then(|found| unpack(vm, &found))?;
        for (all, found) in both.iter_mut().zip(&found) {
            all.extend_from_slice(&vm.collect(found)?)?;
        }
    }
    let [handles, labels] = both.map(Value::list);
    options.call(vm, ax, "legend", &[handles?, labels?]).map(drop)
}
