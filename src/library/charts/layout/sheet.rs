//! What the layout draws on, and the measuring of text.

use super::geometry::{around, corners, grown, marker_outline, plus, rounded, sections, turned, union};
use super::math_text;
use crate::library::charts::drawing::fonts::{self, ASCENT, DESCENT};
use crate::library::charts::drawing::{BREAK, Dot, Item, Path, Run, Stroke};
use crate::library::charts::model::{Align, Colour, Extent, Look, Marker, Point, X, Y};
use crate::runtime::prelude::*;

const MAX_TEXT_BYTES: usize = 4000;
const HATCH_SPACING: f64 = 12.0;

pub(super) struct Sheet {
    pub(super) items: MeteredVec<(Item, Option<Extent>)>,
    /// What the next items are clipped to.
    pub(super) clip: Option<Extent>,
    /// The page, and whatever has gone past it.
    pub(super) bounds: Extent,
}

/// Text that has been measured.
pub(super) struct Block {
    /// The runs of each line, and its width.
    lines: Vec<(Vec<Run>, f64)>,
    pub(super) size: Point,
    ascent: f64,
    pub(super) look: Look,
    held: Held,
}

impl Block {
    pub(super) fn new(vm: &mut Vm, text: &str, look: &Look) -> Result<Self> {
        if text.len() > MAX_TEXT_BYTES {
            vm.artifacts.remark(format!("A text in a figure was cut off after {MAX_TEXT_BYTES} bytes."));
        }
        let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
        vm.charge(40 + 16 * text.len())?;
        let (mut held, mut lines) = (Held::new(256 + 2 * text.len())?, Vec::new());
        for line in text.split('\n') {
            let runs = math_text::runs(vm, &line.replace(['\t', '\r'], " "), look.font);
            held.grow(256 + 128 * runs.len())?;
            let width = runs.iter().map(|run| fonts::width(run.font, &run.text)).sum();
            lines.push((runs, width));
        }
        let font_size = look.font.size;
        let tops = lines.iter().take(1).flat_map(|line| &line.0).map(|run| run.rise + ASCENT * run.font.size);
        let ascent = tops.fold(ASCENT * font_size, f64::max);
        let height = ascent + font_size * (DESCENT + look.line_spacing * (lines.len() - 1) as f64);
        let width = lines.iter().map(|line| line.1).fold(0.0, f64::max);
        Ok(Self { lines, size: [width, height], ascent, look: look.clone(), held })
    }

    /// The text of a look, if there is any to see.
    pub(super) fn of(vm: &mut Vm, look: &Look) -> Hook<Self> {
        (look.is_visible && !look.text.is_empty()).then(|| Self::new(vm, &look.text, look)).transpose()
    }

    /// The same, with line breaks at spaces where a line would be wider than `width`.
    pub(super) fn wrapped(vm: &mut Vm, look: &Look, width: f64) -> Hook<Self> {
        let Some(block) = Self::of(vm, look)? else { return Ok(None) };
        if block.size[X] <= width || look.text.len() > MAX_TEXT_BYTES {
            return Ok(Some(block));
        }
        let mut text = String::new();
        for line in look.text.split('\n') {
            // Lines of about one length look better than a full line and a stray word.
            let (whole, mut used) = (fonts::width(look.font, line), 0.0);
            let mut lines_left = (1.1 * whole / width).ceil().clamp(1.0, 4.0);
            let even = whole / lines_left;
            for word in line.split_inclusive(' ') {
                let own = fonts::width(look.font, word);
                if whole > width && used > 0.0 && lines_left > 1.0 && used + own / 2.0 > even {
                    text.truncate(text.trim_end_matches(' ').len());
                    text.push('\n');
                    (used, lines_left) = (0.0, lines_left - 1.0);
                }
                text.push_str(word);
                used += own;
            }
            text.push('\n');
        }
        Self::new(vm, text.trim_end(), look).map(Some)
    }

    pub(super) fn copy(&self) -> Result<Self> {
        let runs = self.lines.iter().flat_map(|line| &line.0);
        let held = Held::new(256 * self.lines.len() + runs.map(|run| 128 + run.text.len()).sum::<usize>())?;
        Ok(Self { lines: self.lines.clone(), look: self.look.clone(), held, ..*self })
    }

    pub(super) fn shrink(&mut self, factor: f64) {
        for (runs, width) in &mut self.lines {
            *width *= factor;
            runs.iter_mut().for_each(|run| (run.font.size, run.rise) = (run.font.size * factor, run.rise * factor));
        }
        (self.size, self.ascent) = (self.size.map(|side| side * factor), self.ascent * factor);
        self.look.font.size *= factor;
    }

    pub(super) fn degrees(&self) -> f64 {
        self.look.rotation.unwrap_or(0.0)
    }

    /// The size of the upright box around it.
    pub(super) fn extent(&self) -> Point {
        let (sin, cos) = self.degrees().to_radians().sin_cos();
        [X, Y].map(|d| self.size[d] * cos.abs() + self.size[1 - d] * sin.abs())
    }

    /// Where the centre is if the box around it is aligned with a point.
    pub(super) fn centre_at(&self, [x, y]: Point, align: [Align; 2]) -> Point {
        let [width, height] = self.extent();
        let shift = |align: Align| 0.5 - align.share();
        let below = if align[Y] == Align::Baseline { DESCENT * self.look.font.size } else { 0.0 };
        [x + shift(align[X]) * width, y - shift(align[Y]) * height + below]
    }

    /// With its frame.
    pub(super) fn bounds_at(&self, centre: Point) -> Extent {
        grown(around(centre, self.extent()), self.look.frame.map_or(0.0, |frame| frame.padding * self.look.font.size))
    }
}

impl Look {
    pub(super) fn stroke(&self, colour: Colour) -> Stroke {
        let solid = Stroke::solid(self.tinted(colour), self.width);
        self.dashes.map_or(Stroke::NONE, |dashes| Stroke { dashes, ..solid })
    }
}

impl Sheet {
    pub(super) fn add(&mut self, item: Item) -> Result<()> {
        Ok(self.items.push((item, self.clip))?)
    }

    /// Makes the image large enough for a box.
    pub(super) fn include(&mut self, area: Extent) {
        self.bounds = union(self.bounds, grown(area, 3.0));
    }

    pub(super) fn line(&mut self, points: &[Point], stroke: Stroke) -> Result<()> {
        if points.is_empty() || !stroke.is_visible() {
            return Ok(());
        }
        self.add(Item::Path { path: Path::from_slice(points)?, fill: None, stroke })
    }

    pub(super) fn shape(&mut self, points: &[Point], fill: Colour, stroke: Stroke) -> Result<()> {
        self.add(Item::Path { path: Path::from_slice(points)?, fill: Some(fill), stroke })
    }

    /// A closed shape with the face, the edge and the hatching of a look.
    pub(super) fn patch(&mut self, vm: &mut Vm, points: &[Point], look: &Look) -> Result<()> {
        self.shape(points, look.fill(), look.edge.map_or(Stroke::NONE, |edge| look.stroke(edge)))?;
        let (patterns, density) = look.hatch;
        let ink = look.tinted(look.edge.filter(|edge| !edge.is_clear()).unwrap_or(Colour::BLACK));
        let spacing = HATCH_SPACING / f64::from(density.max(1));
        for (_, pattern) in Look::HATCHES.chars().enumerate().filter(|(bit, _)| patterns >> bit & 1 == 1) {
            let (angles, dot_size): (&[f64], _) = match pattern {
                '/' => (&[45.0], None),
                '\\' => (&[135.0], None),
                '|' => (&[90.0], None),
                '-' => (&[0.0], None),
                '+' => (&[0.0, 90.0], None),
                'x' => (&[45.0, 135.0], None),
                '.' => (&[0.0], Some(1.0)),
                _ => (&[0.0], Some(0.4 * spacing)),
            };
            for &degrees in angles {
                let (sections, mut dots, mut lines) =
                    (sections(vm, points, degrees, spacing)?, MeteredVec::new(), Path::new());
                for &[from, to] in sections.iter() {
                    let Some(size) = dot_size else {
                        lines.extend_from_slice(&[from, to, BREAK])?;
                        continue;
                    };
                    let [first, end] = [from[X] + size / 2.0, to[X] - size / 2.0].map(|x| (x / spacing).ceil() as i32);
                    let fill = if pattern == '*' { ink } else { Colour::CLEAR };
                    for at in first..end {
                        vm.charge(2)?;
                        dots.push(Dot { centre: [f64::from(at) * spacing, from[Y]], size, fill, edge: ink })?;
                    }
                }
                self.line(&lines, Stroke::solid(ink, 0.7))?;
                self.dots(Marker(if pattern == '*' { '*' } else { 'o' }), 0.7, dots)?;
            }
        }
        Ok(())
    }

    pub(super) fn dots(&mut self, marker: Marker, edge_width: f64, mut dots: MeteredVec<Dot>) -> Result<()> {
        if dots.is_empty() {
            return Ok(());
        }
        if marker.0 == '.' {
            dots.iter_mut().for_each(|dot| dot.size /= 2.0);
        }
        let outline = Path::from_slice(&marker_outline(marker))?;
        self.add(Item::Dots { outline, is_closed: !marker.is_open(), edge_width, dots })
    }

    /// Returns the box that the text takes. Its lines are set left, in the middle or right by `align`.
    pub(super) fn text(&mut self, block: Block, centre: Point, align: Align) -> Result<Extent> {
        let (bounds, degrees) = (block.bounds_at(centre), block.degrees());
        let Block { lines, size, ascent, look, held } = block;
        let placed = |point: Point| plus(centre, turned(point, degrees));
        if let Some(frame) = look.frame {
            let padding = frame.padding * look.font.size;
            let area = grown(around([0.0; 2], size), padding);
            let outline = if frame.is_round { rounded(area, padding) } else { corners(area).to_vec() };
            let outline: Vec<_> = outline.into_iter().map(placed).collect();
            self.shape(&outline, frame.face, Stroke::solid(frame.edge, frame.width))?;
        }
        let (along, colour, mut held) = (align.share(), look.tinted(look.colour), Some(held));
        for (number, (runs, _)) in lines.into_iter().enumerate().filter(|(_, line)| !line.0.is_empty()) {
            let baseline = ascent - size[Y] / 2.0 + number as f64 * look.line_spacing * look.font.size;
            let anchor = placed([(along - 0.5) * size[X], baseline]);
            self.add(Item::Text { runs, anchor, along, degrees, colour, _held: held.take().unwrap_or_default() })?;
        }
        self.include(bounds);
        Ok(bounds)
    }
}
