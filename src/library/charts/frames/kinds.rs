//! Draws the columns for each kind of `plot`.

use super::table::{Column, Drawable, column_of, is_frame, is_numeric, label_text, method};
use crate::library::charts::call_library;
use crate::library::charts::pyplot::prelude::*;
use crate::library::charts::pyplot::{bandwidth, density};

/// Some columns to draw on one axes.
pub(super) struct Job<'a> {
    pub(super) ax: Value,
    pub(super) table: &'a Drawable,
    /// Positions among the table's columns.
    pub(super) chosen: MeteredVec<usize>,
    /// For each of the table's columns, or empty.
    pub(super) colours: &'a [Value],
    /// `xerr` and `yerr`.
    pub(super) errors: &'a Options,
    /// What the labels end in.
    pub(super) suffix: &'static str,
    /// The first column of those whose bars stand side by side, and how many there are.
    pub(super) slots: [usize; 2],
}

/// Takes `xerr` and `yerr`, with the columns that they name.
pub(super) fn errors(vm: &mut Vm, data: &Value, options: &mut Options) -> Result<Options> {
    ["xerr", "yerr"].into_iter().try_fold(Options::default(), |all, name| match options.take(name) {
        Some(column) if column.as_str().is_some() => all.or(name, vm.get_item(data, &column)?),
        Some(own) if is_among(own.type_name(), "Series DataFrame") => {
            let index = vm.get_attr(data, "index")?;
            all.or(name, method(vm, &own, "reindex", &[index])?)
        }
        other => all.or(name, other),
    })
}

impl Job<'_> {
    pub(super) fn draw(&self, vm: &mut Vm, kind: &str, options: Options) -> Result<()> {
        match kind {
            "line" => self.lines(vm, options),
            "bar" => self.bars(vm, Y, options),
            "barh" => self.bars(vm, X, options),
            "area" => self.areas(vm, options),
            "hist" => self.histograms(vm, options),
            "box" => super::panels::draw_boxes(
                vm,
                &self.ax,
                &self.columns().map(|(_, column)| column.clone()).collect::<Vec<_>>(),
                options,
            ),
            "pie" => self.columns().try_for_each(|(_, column)| self.pie(vm, column, options.copy()?)),
            _ => self.densities(vm, options),
        }
    }

    fn columns(&self) -> impl Iterator<Item = (usize, &Column)> {
        self.chosen.iter().map(|&at| (at, &self.table.columns[at]))
    }

    /// The options with a column's own label, colour and errors.
    fn styled(&self, vm: &mut Vm, at: usize, options: &Options) -> Result<Options> {
        let column = &self.table.columns[at];
        let label = column.label(vm)?.as_str().map(|label| Value::concatenated(label, self.suffix)).transpose()?;
        let mut own = options.copy()?.or("label", label)?.or("color", self.colours.get(at).cloned())?;
        for (name, errors) in self.errors.each() {
            let is_by_column = is_frame(errors) || errors.as_dict().is_some();
            let key = vm.get_attr(&column.series, "name")?;
            own = own.or(name, if is_by_column { method(vm, errors, "get", &[key])? } else { errors.clone() })?;
        }
        Ok(own)
    }

    fn lines(&self, vm: &mut Vm, mut options: Options) -> Result<()> {
        let (x, styles) = (self.table.positions(vm, &self.ax)?, options.take("style"));
        options.skip("x_compat");
        for (at, column) in self.columns() {
            let style = match &styles {
                Some(styles) if styles.as_dict().is_some() => {
                    Some(method(vm, styles, "get", std::slice::from_ref(&column.name))?)
                }
                Some(styles) if is_sequence(styles) => styles.item_at(at),
                styles => styles.clone(),
            };
            let (own, mut arguments) = (self.styled(vm, at, &options)?, vec![x.clone(), column.series.clone()]);
            if own.has("xerr yerr") {
                own.or("fmt", style)?.call(vm, &self.ax, "errorbar", &arguments)?;
            } else {
                arguments.extend(style.filter(|style| !style.is_none()));
                own.call(vm, &self.ax, "plot", &arguments)?;
            }
        }
        Ok(())
    }

    fn bars(&self, vm: &mut Vm, along: usize, mut options: Options) -> Result<()> {
        let (is_stacked, width) =
            (options.flag(vm, "stacked")?.unwrap_or(false), options.number(vm, "width", 0.0..=1e3)?.unwrap_or(0.5));
        let (position, [first, count]) = (options.number(vm, "position", -1e3..=1e3)?.unwrap_or(0.5), self.slots);
        let (rows, slots) = (vm.len(&self.table.index)?, if is_stacked { 1 } else { count });
        if let Some(by_row) = options.take("color") {
            let labels = vm.collect(&self.table.index)?;
            options = options.or(
                "color",
                if by_row.as_dict().is_some() {
                    list(labels.iter().map(|label| vm.get_item(&by_row, label)))?
                } else {
                    by_row
                },
            )?;
        }
        // How far the stacks have come, downwards and upwards.
        let mut reached = MeteredVec::filled([0.0; 2], rows)?;
        for (at, column) in self.columns() {
            let offset = width * ((((at - first) % slots) as f64 + 0.5) / slots as f64 - position);
            let centres = Data::of((0..rows).map(|row| row as f64 + offset))
                .and_then(|all| array(vm, &all.values, false, Origin::NONE))?;
            let mut arguments = vec![centres, column.with_zeros(vm)?, Value::float(width / slots as f64)];
            if is_stacked {
                let mut lengths = Data::plain(vm, &arguments[1])?;
                let bases = Data::of(reached.iter_mut().zip(lengths.values.iter()).map(|(ends, &length)| {
                    let end = &mut ends[usize::from(length >= 0.0)];
                    std::mem::replace(end, *end + length)
                }))?;
                lengths.are_integers = false;
                arguments[1] = lengths.floats()?.into_result(vm)?;
                arguments.push(array(vm, &bases.values, false, Origin::NONE)?);
            }
            let usual = Value::str(&format!("C{at}"))?;
            self.styled(vm, at, &options)?.or("color", usual)?.call(
                vm,
                &self.ax,
                ["barh", "bar"][along],
                &arguments,
            )?;
        }
        let ends = [-0.25 - width * position, rows as f64 - 0.75 + width * (1.0 - position)];
        method(vm, &self.ax, ["set_ylim", "set_xlim"][along], &ends.map(Value::float))?;
        self.table.label_rows(vm, &self.ax, 1 - along).map(drop)
    }

    fn areas(&self, vm: &mut Vm, mut options: Options) -> Result<()> {
        let (x, is_stacked) = (self.table.positions(vm, &self.ax)?, options.flag(vm, "stacked")?.unwrap_or(true));
        let (width, mut base) = (options.take("linewidth lw"), Value::int(0));
        options = options.or("alpha", Some(Value::float(0.5)).filter(|_| !is_stacked))?;
        for (at, column) in self.columns() {
            let values = column.with_zeros(vm).and_then(|values| Data::plain(vm, &values))?;
            if is_stacked && range_of(values.values.iter().copied()).is_some_and(|[low, high]| low < 0.0 && high > 0.0)
            {
                return Err(Error::value_error(
                    "When stacked is True, each column must be either all positive or all negative.",
                ));
            }
            let top = values.floats()?.into_result(vm).and_then(|values| vm.binary(BinaryOp::Add, &values, &base))?;
            let mut own = self.styled(vm, at, &options)?.or("color", Value::str(&format!("C{at}"))?)?;
            own = own.or("linewidth", width.clone())?;
            own.call(vm, &self.ax, "fill_between", &[x.clone(), top.clone(), base.clone()])?;
            base = if is_stacked { top } else { base };
        }
        handle::<Ax>(vm, &self.ax).map(|ax| ax.scale(Y).edit().stick(&[0.0]))
    }

    fn histograms(&self, vm: &mut Vm, mut options: Options) -> Result<()> {
        let (sets, is_stacked) = (
            list(self.columns().map(|(_, column)| column.present(vm)))?,
            options.flag(vm, "stacked")?.unwrap_or(false),
        );
        let all = call_library(vm, "numpy", "concatenate", std::slice::from_ref(&sets))?;
        let (bins, range) =
            (options.take("bins").unwrap_or(Value::int(10)), options.take("range").unwrap_or(Value::NONE));
        let edges = call_library(vm, "numpy", "histogram_bin_edges", &[all, bins, range])?;
        if is_stacked {
            let labels = list(self.columns().map(|(_, column)| column.label(vm)))?;
            let colours = (!self.colours.is_empty())
                .then(|| list(self.chosen.iter().map(|&at| Ok(self.colours[at].clone()))))
                .transpose()?;
            return options
                .or("stacked", Value::bool(true))?
                .or("label", labels)?
                .or("color", colours)?
                .call(vm, &self.ax, "hist", &[sets, edges])
                .map(drop);
        }
        self.columns().try_for_each(|(at, column)| {
            self.styled(vm, at, &options)?.call(vm, &self.ax, "hist", &[column.series.clone(), edges.clone()]).map(drop)
        })
    }

    fn densities(&self, vm: &mut Vm, mut options: Options) -> Result<()> {
        const POINTS: u32 = 400;
        let rule = options.take("bw_method");
        for (at, column) in self.columns() {
            let sample = column.present(vm).and_then(|present| Data::plain(vm, &present))?.values;
            let spread = range_of(sample.iter().copied()).filter(|[low, high]| low < high);
            let [low, high] =
                spread.ok_or_else(|| Error::value_error("a density needs at least two different values"))?;
            let xs = numbers(
                (0..=POINTS).map(|step| low + (high - low) * (2.0 * f64::from(step) / f64::from(POINTS) - 0.5)),
            )?;
            let ys = bandwidth(vm, rule.as_ref(), sample.len()).and_then(|factor| density(vm, &sample, factor, &xs))?;
            let origin = vm.cited_by(&column.series);
            let points = [array(vm, &xs, false, origin)?, array(vm, &ys, false, origin)?];
            self.styled(vm, at, &options)?.call(vm, &self.ax, "plot", &points)?;
        }
        Ok(())
    }

    fn pie(&self, vm: &mut Vm, column: &Column, mut options: Options) -> Result<()> {
        let (sizes, rows) = (column.with_zeros(vm)?, vm.collect(&self.table.index)?);
        if let Some(map) = options.take("colormap cmap") {
            let palette = list(
                colour_map(vm, Some(&map))?.spread(rows.len()).map(|colour| Value::tuple(colour.0.map(Value::float))),
            )?;
            options = options.or("colors", palette)?;
        }
        vm.charge(100 * rows.len())?;
        let present = Data::plain(vm, &sizes)?;
        let labels = list(
            rows.iter()
                .enumerate()
                .map(|(at, label)| if present.at(at) == 0.0 { Value::str("") } else { label_text(vm, label) }),
        )?;
        let labels = (!options.is_none("labels")).then_some(labels);
        options.or("labels", labels)?.call(vm, &self.ax, "pie", &[sizes]).map(drop)
    }
}

pub(super) fn scatter(
    vm: &mut Vm,
    ax: &Value,
    data: &Value,
    names: [Option<Value>; 2],
    mut options: Options,
) -> Result<()> {
    let ([Some(x), Some(y)], true) = (names, is_frame(data)) else {
        return Err(Error::value_error("scatter requires an x and y column"));
    };
    let (x, y, columns) = (column_of(vm, data, &x)?, column_of(vm, data, &y)?, vm.get_attr(data, "columns")?);
    if let Some(key) = options.copy()?.take("c").filter(|key| key.as_str().is_some())
        && vm.contains(&columns, &key)?
        && names_groups(vm, data, &key)?
    {
        options.skip("c");
        let (groups, mut colours) = (method(vm, data, "groupby", std::slice::from_ref(&key))?, 0..);
        vm.for_each(&groups, |vm, pair| {
            let ([label, group], colour) =
                (unpack(vm, &pair)?, Value::str(&format!("C{}", colours.next().unwrap_or(0)))?);
            let own = options.copy()?.or("label", label)?.or("color", colour)?;
            scatter(vm, ax, &group, [Some(x.name.clone()), Some(y.name.clone())], own)
        })?;
        return Options::default().or("title", key)?.call(vm, ax, "legend", &[]).map(drop);
    }
    let (mut scale_name, wants_bar) = (None, options.flag(vm, "colorbar")?);
    for name in ["s", "c"] {
        let Some(mut given) = options.take(name) else { continue };
        if given.as_str().is_some() && vm.contains(&columns, &given)? {
            let label = std::mem::replace(&mut given, Value::NONE);
            given = vm.get_item(data, &label)?;
            scale_name = (name == "c" && is_numeric(vm, &given)?).then_some(label);
        }
        options = options.or(name, given)?;
    }
    let (map, has_label, usual) = (
        options.take("colormap"),
        options.has("label"),
        (!options.has("c color")).then(|| Value::str("C0")).transpose()?,
    );
    let dots = options.or("cmap", map)?.or("s", Value::int(20))?.or("color", usual)?.call(
        vm,
        ax,
        "scatter",
        &[x.series.clone(), y.series.clone()],
    )?;
    Options::default().or("xlabel", x.label(vm)?)?.or("ylabel", y.label(vm)?)?.call(vm, ax, "set", &[])?;
    if wants_bar.unwrap_or(scale_name.is_some()) {
        let fig = handle::<Ax>(vm, ax)?.fig().value()?;
        Options::default().or("label", scale_name)?.call(vm, &fig, "colorbar", &[dots])?;
    }
    has_label.then(|| method(vm, ax, "legend", &[])).transpose().map(drop)
}

/// Whether a column has text that is not colours.
fn names_groups(vm: &mut Vm, data: &Value, key: &Value) -> Result<bool> {
    let items = vm.get_item(data, key).and_then(|column| vm.collect(&column))?;
    vm.charge(100 * items.len())?;
    Ok(items.iter().filter_map(Value::as_str).any(|text| text.len() > 40 || Colour::parse(text).is_none()))
}
