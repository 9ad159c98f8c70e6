//! Colours, colour maps, and the mapping of numbers to colours.

use std::rc::Rc;

use super::{Shared, Words};
use crate::runtime::prelude::*;

/// Red, green, blue and opacity, from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Colour(pub(crate) [f64; 4]);

impl Colour {
    pub(crate) const BLACK: Self = Self::rgb(0);
    pub(crate) const WHITE: Self = Self::rgb(0xff_ffff);
    pub(crate) const CLEAR: Self = Self([0.0; 4]);

    pub(crate) const fn rgb(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red as f64 / 255.0, green as f64 / 255.0, blue as f64 / 255.0, 1.0])
    }

    /// A name, a letter, `#rgb`, `#rrggbb`, either with opacity, or a level of grey.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Some(digits) = text.strip_prefix('#') {
            let width = [3, 4].contains(&digits.len()).then_some(1).or([6, 8].contains(&digits.len()).then_some(2))?;
            let mut channels = [1.0; 4];
            for (channel, digits) in channels.iter_mut().zip(digits.as_bytes().chunks(width)) {
                let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
                *channel = f64::from(u8::from_str_radix(digits, 16).ok()?) / if width == 1 { 15.0 } else { 255.0 };
            }
            return Some(Self(channels));
        }
        let [red, green, blue] = match text {
            "b" => [0.0, 0.0, 1.0],
            "g" => [0.0, 0.5, 0.0],
            "r" => [1.0, 0.0, 0.0],
            "c" => [0.0, 0.75, 0.75],
            "m" => [0.75, 0.0, 0.75],
            "y" => [0.75, 0.75, 0.0],
            "k" => [0.0; 3],
            "w" => [1.0; 3],
            _ if text.eq_ignore_ascii_case("none") => return Some(Self::CLEAR),
            _ if let Ok(level @ 0.0..=1.0) = text.parse() => [level; 3],
            _ => {
                let name = text.to_ascii_lowercase().replace("tab:grey", "tab:gray");
                let (_, code) = Self::names().find(|(known, _)| *known == name)?;
                return u32::from_str_radix(code, 16).ok().map(Self::rgb);
            }
        };
        Some(Self([red, green, blue, 1.0]))
    }

    /// Each name with its six digits.
    pub(crate) fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
        rows(include_str!("colour_names.txt"))
    }

    pub(crate) fn with_alpha(self, alpha: f64) -> Self {
        Self([self.0[0], self.0[1], self.0[2], alpha])
    }

    pub(crate) fn is_clear(self) -> bool {
        self.0[3] <= 0.0
    }

    pub(crate) fn bytes(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0).round_ties_even() as u8)
    }

    pub(crate) fn hex(self) -> String {
        let [red, green, blue, _] = self.bytes();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// Black or white, whichever is easier to read on this colour.
    pub(crate) fn legible_ink(self) -> Self {
        let [red, green, blue, alpha] = self.0;
        if alpha > 0.8 && 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 { Self::WHITE } else { Self::BLACK }
    }

    fn blend(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|channel| self.0[channel] + (other.0[channel] - self.0[channel]) * share))
    }
}

fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

#[derive(Clone)]
pub(crate) struct ColourMap {
    pub(crate) name: Words,
    /// Never empty.
    pub(crate) colours: Shared<Colour>,
    /// Whether the colours were given one by one, and not blended from a few.
    pub(crate) is_listed: bool,
    /// For a missing value.
    pub(crate) bad: Colour,
}

impl ColourMap {
    pub(crate) const STEPS_TO_MAKE: usize = 400;

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        rows(include_str!("colour_maps.txt")).map(|(name, _)| name)
    }

    pub(crate) fn named(name: &str) -> Hook<Self> {
        let forward = name.strip_suffix("_r").unwrap_or(name);
        let row = rows(include_str!("colour_maps.txt")).find(|(known, _)| *known == forward);
        let Some((kind, digits)) = row.and_then(|(_, row)| row.split_once(' ')) else { return Ok(None) };
        let codes = (0..digits.len() / 6).filter_map(|at| u32::from_str_radix(&digits[6 * at..6 * at + 6], 16).ok());
        let mut colours: Vec<_> = codes.map(Colour::rgb).collect();
        if forward != name {
            colours.reverse();
        }
        if kind == "listed" {
            return Self::listed(name, &colours).map(Some);
        }
        Self::blended(name, &Self::evenly(&colours), 256).map(Some)
    }

    pub(crate) fn listed(name: &str, colours: &[Colour]) -> Result<Self> {
        if colours.is_empty() {
            return Err(Error::value_error("a colormap needs at least one color"));
        }
        let colours = Rc::new(MeteredVec::from_slice(colours)?);
        Ok(Self { name: Words::new(name)?, colours, is_listed: true, bad: Colour::CLEAR })
    }

    pub(crate) fn evenly(colours: &[Colour]) -> Vec<(f64, Colour)> {
        colours.iter().enumerate().map(|(at, &colour)| (share(at, colours.len()), colour)).collect()
    }

    /// `count` colours along stops that rise from 0 to 1.
    pub(crate) fn blended(name: &str, stops: &[(f64, Colour)], count: usize) -> Result<Self> {
        let at = |position: f64| match stops.partition_point(|stop| stop.0 < position) {
            next if next == 0 || next == stops.len() => stops.get(next).or(stops.last()).map(|stop| stop.1),
            next => {
                let (low, high) = (stops[next - 1], stops[next]);
                Some(low.1.blend(high.1, (position - low.0) / (high.0 - low.0)))
            }
        };
        let colours: Vec<_> = (0..count).filter_map(|index| at(share(index, count))).collect();
        Ok(Self { is_listed: false, ..Self::listed(name, &colours)? })
    }

    pub(crate) fn resampled(&self, count: usize) -> Result<Self> {
        if !self.is_listed {
            return Self::blended(&self.name, &Self::evenly(&self.colours), count);
        }
        Self::listed(&self.name, &self.spread(count).collect::<Vec<_>>())
    }

    /// Colours at even steps from one end to the other.
    pub(crate) fn spread(&self, count: usize) -> impl Iterator<Item = Colour> {
        (0..count).map(move |index| self.at(share(index, count)))
    }

    pub(crate) fn at(&self, position: f64) -> Colour {
        if position.is_nan() { self.bad } else { self.nth((position * self.colours.len() as f64) as usize) }
    }

    pub(crate) fn nth(&self, index: usize) -> Colour {
        self.colours[index.min(self.colours.len() - 1)]
    }
}

fn share(index: usize, count: usize) -> f64 {
    index as f64 / count.saturating_sub(1).max(1) as f64
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Stretch {
    #[default]
    Linear,
    Log,
    /// This value gets the middle colour.
    Centred(f64),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Norm {
    pub(crate) stretch: Stretch,
    pub(crate) limits: [Option<f64>; 2],
}

impl Norm {
    /// Takes the limits that it lacks from the values.
    pub(crate) fn fit(&mut self, values: &[f64]) {
        let usable = values.iter().copied().filter(|&value| self.stretch != Stretch::Log || value > 0.0);
        if let Some(range) = super::range_of(usable) {
            self.limits = [0, 1].map(|end| self.limits[end].or(Some(range[end])));
        }
    }

    pub(crate) fn range(&self) -> [f64; 2] {
        [self.limits[0].unwrap_or(0.0), self.limits[1].unwrap_or(1.0)]
    }

    /// From 0 at the low limit to 1 at the high one.
    pub(crate) fn share(&self, value: f64) -> f64 {
        let [low, high] = self.range();
        match self.stretch {
            _ if value.is_nan() => value,
            _ if low == high => 0.0,
            Stretch::Linear => (value - low) / (high - low),
            Stretch::Log if value <= 0.0 => f64::NAN,
            Stretch::Log => (value / low).ln() / (high / low).ln(),
            Stretch::Centred(centre) if value == centre => 0.5,
            Stretch::Centred(centre) => {
                0.5 + 0.5 * (value - centre) / if value < centre { centre - low } else { high - centre }.abs()
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Mapping {
    pub(crate) map: ColourMap,
    pub(crate) norm: Norm,
}

impl Mapping {
    pub(crate) fn colour(&self, value: f64) -> Colour {
        self.map.at(self.norm.share(value))
    }
}
