//! A figure as data, for hosts that draw their own charts and for people who cannot see this one.

use serde_json::{Value as Json, json};

use super::{Axes, Figure, Mark, Node, Scale, Series, Units, X, Y, moment};
use crate::runtime::prelude::*;

const VALUES_PER_COLUMN: usize = 1000;
/// The series and the values of a whole figure. Past it, a series has only its count.
const MAX_VALUES: usize = 20_000;
const MAX_SERIES: usize = 200;
const BYTES_PER_VALUE: usize = 64;

/// The chart, and a charge for the memory that it takes.
pub(crate) fn summarise(vm: &mut Vm, figure: &Figure) -> Result<(Json, usize)> {
    let mut writer = Writer { held: Held::default(), bytes: 0, values_left: MAX_VALUES };
    let (mut plots, mut kinds) = (Vec::new(), Vec::new());
    for axes in figure.axes.iter().map(Node::get).filter(|axes| axes.is_visible && !axes.is_colour_bar) {
        let shown = axes.series.iter().filter(|series| series.key.get().look.is_visible).take(MAX_SERIES);
        let mut all = Vec::new();
        for series in shown {
            kinds.extend((!kinds.contains(&series.kind) && series.kind != "guide").then_some(series.kind));
            all.push(writer.series(vm, series, &axes)?);
        }
        let title = axes.titles.iter().find(|title| !title.get().look.text.is_empty()).unwrap_or(&axes.titles[0]);
        let [title, x, y] = [title, &axes.axis[X].label, &axes.axis[Y].label].map(|mark| writer.text(mark));
        plots.push(json!({"title": title?, "x_label": x?, "y_label": y?, "series": all}));
    }
    let kind = if kinds.len() > 1 { "mixed" } else { kinds.first().unwrap_or(&"empty") };
    Ok((json!({"kind": kind, "title": writer.text(&figure.title)?, "plots": plots}), writer.bytes))
}

struct Writer {
    held: Held,
    bytes: usize,
    values_left: usize,
}

impl Writer {
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        Ok(self.held.grow(bytes)?)
    }

    fn words(&mut self, text: &str) -> Result<Json> {
        self.spend(text.len()).map(|()| if text.is_empty() { Json::Null } else { text.into() })
    }

    fn text(&mut self, mark: &Node<Mark>) -> Result<Json> {
        self.spend(256).and_then(|()| self.words(&mark.get().look.text))
    }

    fn series(&mut self, vm: &mut Vm, series: &Series, axes: &Axes) -> Result<Json> {
        self.spend(1024)?;
        let label = series.key.get().look.label.clone();
        let label = self.words(if label.starts_with('_') { "" } else { &label })?;
        let count = series.columns.iter().map(|column| column.1.len()).max().unwrap_or(0);
        let mut entry = json!({"kind": series.kind, "label": label, "count": count});
        for (name, values, direction) in series.columns.iter() {
            let values = &values[..values.len().min(VALUES_PER_COLUMN).min(self.values_left)];
            self.values_left -= values.len();
            self.spend(values.len() * BYTES_PER_VALUE)?;
            vm.charge(10 + 10 * values.len())?;
            let scale = direction.map(|direction| axes.axis[direction].scale.get());
            entry[*name] = values.iter().map(|&value| self.value(value, scale.as_deref())).collect::<Result<_>>()?;
        }
        Ok(entry)
    }

    fn value(&mut self, value: f64, scale: Option<&Scale>) -> Result<Json> {
        if let Some(name) = scale.and_then(|scale| scale.name_at(value)) {
            return self.words(name);
        }
        Ok(match moment(value).filter(|_| scale.is_some_and(|scale| matches!(scale.units, Units::Dates))) {
            Some(at) if value.fract() == 0.0 => at.date().to_string().into(),
            Some(at) => format!("{}T{}", at.date(), at.time()).into(),
            None if value.fract() == 0.0 && value.abs() < 1e15 => (value as i64).into(),
            None => value.into(),
        })
    }
}
