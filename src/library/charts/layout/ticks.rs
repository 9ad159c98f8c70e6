//! Where ticks go, and what they say.

use std::rc::Rc;

use super::dates;
use crate::library::charts::model::{Formatter, Locator, Numbers, Scale, Units, View, Words, numbers};
use crate::runtime::prelude::*;

const MAX_TICKS: f64 = 1000.0;

/// How many intervals there is room for, along an axis of this many points.
pub(crate) fn room(length: f64, font_size: f64, direction: usize) -> usize {
    ((length / (font_size * [3.0, 2.0][direction])) as usize).clamp(1, 9)
}

/// Round numbers, from one at or below the range to one at or above it.
pub(crate) fn round_ticks([low, high]: [f64; 2], intervals: usize, is_whole: bool) -> Result<Numbers> {
    let least = (high - low) / intervals.clamp(1, MAX_TICKS as usize) as f64;
    let (power, is_whole) = (least.log10().floor() as i32, is_whole && high.floor() > low.ceil());
    // Dividing by a power of ten gives 0.3 where multiplying would give 0.30000000000000004.
    let scaled = |number: f64| if power < 0 { number / 10_f64.powi(-power) } else { number * 10_f64.powi(power) };
    let ends = |step: f64| [(low / scaled(step) + 1e-10).floor(), (high / scaled(step) - 1e-10).ceil()];
    let steps = [0.1, 0.2, 0.25, 0.5, 1.0, 2.0, 2.5, 5.0, 10.0];
    let usable = || steps.into_iter().filter(|&step| !is_whole || scaled(step).fract() == 0.0);
    let Some(fitting) = usable().find(|&step| scaled(step) >= least * (1.0 - 1e-10)) else {
        return multiples([low, high], 1.0, 0.0);
    };
    let shows_two = |&step: &f64| (high / scaled(step) + 1e-10).floor() > (low / scaled(step) - 1e-10).ceil();
    let step = usable().rfind(|step| *step <= fitting && shows_two(step)).unwrap_or(fitting);
    let [first, last] = ends(step);
    numbers((0..=(last - first).min(2.0 * MAX_TICKS) as u32).map(|at| scaled((first + f64::from(at)) * step) + 0.0))
}

fn multiples([low, high]: [f64; 2], step: f64, offset: f64) -> Result<Numbers> {
    let step = step * ((high - low) / step / MAX_TICKS).ceil().max(1.0);
    let [first, last] = [((low - offset) / step).floor(), ((high - offset) / step).ceil()];
    numbers((0..=(last - first).min(2.0 * MAX_TICKS) as u32).map(|at| (first + f64::from(at)) * step + offset))
}

/// The powers of the base that cover a range, each times each factor.
fn powers([low, high]: [f64; 2], base: f64, intervals: usize, factors: &[f64]) -> Result<Numbers> {
    let [first, last] = [low, high].map(|limit| limit.max(1e-300).log(base));
    let exponents = multiples([first, last], ((last - first) / intervals as f64).ceil().max(1.0), 0.0)?;
    numbers(exponents.iter().flat_map(|&exponent| factors.iter().map(move |factor| factor * base.powf(exponent))))
}

fn log_ticks(scale: &Scale, view: View, base: f64, room: usize) -> Result<Numbers> {
    let [low, high] = view.range();
    if let Some(within) = scale.linear_within {
        let sizes = powers([within, high.max(-low).max(within)], base, room, &[1.0])?;
        let sizes = || sizes.iter().copied().filter(|&size| size >= within * 0.999);
        return numbers(sizes().rev().map(|size| -size).chain([0.0]).chain(sizes()));
    }
    // A short range has too few powers to read values from.
    for (factors, needed) in [(&[1.0][..], 2), (&[1.0, 2.0, 5.0], 3)] {
        let ticks = powers([low, high], base, room + 1, factors)?;
        if ticks.iter().filter(|&&tick| view.shows(tick)).count() >= needed || view.length() > 2.0 {
            return Ok(ticks);
        }
    }
    round_ticks([low, high], room.min(6), false)
}

/// The major ticks, some of which may be outside the view.
pub(crate) fn major(vm: &mut Vm, scale: &Scale, view: View, room: usize, is_whole: bool) -> Result<Numbers> {
    let ticks = match (&scale.locators[0], &scale.units, scale.log) {
        (Locator::Auto, Units::Categories(names, _), _) => numbers((0..names.len()).map(|at| at as f64))?,
        (Locator::Auto | Locator::Powers, _, Some(base)) => log_ticks(scale, view, base, room)?,
        (Locator::Auto, Units::Dates, _) | (Locator::AutoDates, ..) => {
            dates::round_dates(vm, view.range(), room, is_whole)?
        }
        (Locator::Auto | Locator::Between(_) | Locator::Powers, ..) => round_ticks(view.range(), room, is_whole)?,
        (locator, ..) => placed(vm, locator, view, room)?,
    };
    vm.charge(20 + ticks.len()).map(|()| ticks)
}

fn placed(vm: &mut Vm, locator: &Locator, view: View, room: usize) -> Result<Numbers> {
    match *locator {
        Locator::Fixed(ref ticks) => Ok(ticks.clone()),
        Locator::Round { most, is_whole } => round_ticks(view.range(), most.unwrap_or(room), is_whole),
        Locator::Multiples { step, offset } => multiples(view.range(), step, offset),
        Locator::Dates { unit, every, chosen } => dates::dates_at(vm, view.range(), unit, every, chosen),
        _ => Ok(Rc::default()),
    }
}

pub(crate) fn minor(vm: &mut Vm, scale: &Scale, view: View, major: &[f64]) -> Result<Numbers> {
    let ticks = match (&scale.locators[1], scale.log, major) {
        (Locator::Auto | Locator::Powers | Locator::Between(_), Some(10.0), _)
            if view.length() < 9.0 && scale.linear_within.is_none() =>
        {
            powers(view.range(), 10.0, 9, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0])?
        }
        (Locator::Between(parts), None, &[first, second, ..]) if second > first => {
            let digits = (second - first) / 10_f64.powf((second - first).log10().floor());
            let parts = parts.unwrap_or(if (digits - 2.0).abs() < 0.01 { 4 } else { 5 });
            multiples(view.range(), (second - first) / parts.max(1) as f64, first)?
        }
        (locator, ..) => placed(vm, locator, view, 9)?,
    };
    vm.charge(ticks.len() * (1 + major.len() / 4))?;
    let shares = numbers(major.iter().map(|&tick| view.share(tick)))?;
    numbers(ticks.iter().copied().filter(|&tick| {
        let share = view.share(tick);
        !shares.iter().any(|other| (other - share).abs() < 1e-5)
    }))
}

/// The label of each of the ticks, which come with their numbers among all. Slanted dates get one line.
pub(crate) fn labels(
    vm: &mut Vm,
    scale: &Scale,
    level: usize,
    ticks: &[(usize, f64)],
    is_slanted: bool,
) -> Result<MeteredVec<Words>> {
    let values = numbers(ticks.iter().map(|tick| tick.1))?;
    let (formatter, style) = (&scale.formatters[level], NumberStyle::of(&values));
    vm.charge(60 * ticks.len())?;
    if let (Formatter::AutoDates, ..) | (Formatter::Auto, Units::Dates, 0) = (formatter, &scale.units, level) {
        return dates::labels(&values, is_slanted);
    }
    let is_power =
        |base: f64, value: f64| value == 0.0 || (value.abs().log(base) - value.abs().log(base).round()).abs() < 1e-9;
    let base = scale.log.filter(|&base| values.iter().all(|&value| is_power(base, value)));
    let mut labels = MeteredVec::new();
    for (shown, &(number, value)) in ticks.iter().enumerate() {
        let text = match formatter {
            Formatter::Auto if level == 1 => String::new(),
            Formatter::Auto if let Units::Categories(names, _) = &scale.units => {
                let name = names.get_index(value.round() as usize).filter(|_| value > -0.5);
                labels.push(Words::new(name.map_or("", String::as_str))?)?;
                continue;
            }
            Formatter::Auto if let Some(base) = base.filter(|_| value != 0.0) => {
                format!("${}{base}^{{{}}}$", if value < 0.0 { "-" } else { "" }, value.abs().log(base).round() + 0.0)
            }
            Formatter::Auto | Formatter::Plain if scale.log.is_some() => NumberStyle::of(&[value]).write(value),
            Formatter::Auto | Formatter::AutoDates => style.write(value),
            Formatter::Plain => NumberStyle { is_scientific: false, ..style }.write(value),
            Formatter::Scientific => NumberStyle { is_scientific: true, ..style }.write(value),
            Formatter::Fixed(texts) => {
                labels.push(texts.get(number).cloned().unwrap_or_default())?;
                continue;
            }
            Formatter::Callable(function) => {
                let text = vm.call(function, Args::of(&[Value::float(value), Value::int(shown as i64)]))?;
                labels.push(if text.is_none() { Words::default() } else { Words::new(&vm.text(&text)?)? })?;
                continue;
            }
            Formatter::Percent { whole, decimals, symbol } => {
                let percents = numbers(values.iter().take(20).map(|value| value / whole * 100.0))?;
                let decimals = decimals.unwrap_or_else(|| NumberStyle::of(&percents).decimals.min(6));
                format!("{}{:.20}", signed(&format!("{:.decimals$}", value / whole * 100.0)), &**symbol)
            }
            Formatter::Engineering { unit, places, separator } => engineering(value, unit, *places, separator),
            Formatter::Date(format) => {
                labels.push(dates::formatted(vm, value, format)?)?;
                continue;
            }
        };
        labels.push(Words::new(&text)?)?;
    }
    Ok(labels)
}

/// With a real minus sign, which zero does not have.
fn signed(number: &str) -> String {
    number.replacen('-', if number.contains(|c| ('1'..='9').contains(&c)) { "−" } else { "" }, 1)
}

fn engineering(value: f64, unit: &str, places: Option<usize>, separator: &str) -> String {
    let thousands = if value == 0.0 { 0.0 } else { (value.abs().log10() / 3.0 + 1e-12).floor().clamp(-4.0, 5.0) };
    let (number, prefix) = (
        value / 1000_f64.powf(thousands),
        ["p", "n", "µ", "m", "", "k", "M", "G", "T", "P"][(thousands + 4.0) as usize],
    );
    let places = places.unwrap_or_else(|| NumberStyle::of(&[number]).decimals);
    format!("{}{separator:.20}{prefix}{unit:.40}", signed(&format!("{number:.places$}"))).trim_end().into()
}

/// One way of writing all the numbers of an axis. There is never an offset or a factor in a corner to overlook.
#[derive(Clone, Copy)]
struct NumberStyle {
    decimals: usize,
    is_grouped: bool,
    is_scientific: bool,
}

impl NumberStyle {
    fn of(values: &[f64]) -> Self {
        let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        let least_gap =
            values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).filter(|&gap| gap > 0.0).fold(largest, f64::min);
        let is_exact = |&decimals: &i32| {
            let unit = 10_f64.powi(decimals);
            values.iter().all(|value| ((value * unit).round() / unit - value).abs() <= 2e-3 * least_gap)
        };
        Self {
            decimals: (0..20).find(is_exact).unwrap_or(20) as usize,
            // Years have no separator.
            is_grouped: largest >= 1e4,
            is_scientific: largest >= 1e12 || largest < 1e-4,
        }
    }

    fn write(self, value: f64) -> String {
        if self.is_scientific {
            let text = format!("{value:.9e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            let digits = digits.trim_end_matches('0').trim_end_matches('.');
            return if value == 0.0 { "0".into() } else { format!("${digits}×10^{{{exponent}}}$") };
        }
        let mut text = format!("{value:.0$}", self.decimals);
        let mut at = text.find('.').unwrap_or(text.len());
        while self.is_grouped && at > 3 + usize::from(text.starts_with('-')) {
            at -= 3;
            text.insert(at, ',');
        }
        signed(&text)
    }
}
