//! Paints a scene in pixels. Each item is charged, by its length and its area, before it is painted.

use tiny_skia::{FillRule, LineCap, LineJoin, Mask, Paint, PathBuilder, Pixmap, Rect, StrokeDash, Transform};

use super::{Dot, Item, Run, Scene, Stroke, fonts, pieces};
use crate::library::charts::model::{Colour, Extent, Point, X, Y, range_of};
use crate::runtime::prelude::*;

/// A larger image is drawn at a lower resolution.
const MAX_PIXELS: f64 = 12e6;
const MAX_SIDE: f64 = 8000.0;
/// A long line is stroked in pieces, since the time for one grows with the square of its crossings.
const POINTS_PER_STROKE: usize = 128;
/// What the painter allocates for each point of a stroked outline.
const BYTES_PER_POINT: usize = 512;

pub(crate) fn to_png(vm: &mut Vm, scene: &Scene, dpi: f64) -> Result<Vec<u8>> {
    let mut canvas = Canvas::new(vm, scene.bounds, dpi)?;
    if canvas.scale < 0.999 * dpi / 72.0 {
        vm.artifacts.remark(format!("A figure is too large for {dpi} dpi, so it has {:.3}.", canvas.scale * 72.0));
    }
    let [red, green, blue, alpha] = scene.background.bytes();
    canvas.pixels.fill(tiny_skia::Color::from_rgba8(red, green, blue, alpha));
    scene.items.iter().try_for_each(|(item, clip)| canvas.paint(vm, item, *clip))?;
    canvas.encode()
}

pub(super) struct Canvas {
    pixels: Pixmap,
    corner: Point,
    /// Pixels for each point.
    scale: f64,
    clip: Option<(Extent, Mask)>,
    is_clipped: bool,
    _held: Held,
}

impl Canvas {
    pub(super) fn new(vm: &mut Vm, bounds: Extent, dpi: f64) -> Result<Self> {
        let size = bounds.map(|[low, high]| (high - low).max(1.0));
        let scale = (dpi / 72.0).min((MAX_PIXELS / (size[X] * size[Y])).sqrt()).min(MAX_SIDE / size[X].max(size[Y]));
        let [width, height] = size.map(|side| ((side * scale).round() as u32).max(1));
        let area = width as usize * height as usize;
        // The pixels, the mask, and the file as it grows.
        let held = Held::new(10 * area + (512 << 10))?;
        vm.charge(area)?;
        let pixels = Pixmap::new(width, height).ok_or_else(|| Error::value_error("the figure has no size"))?;
        Ok(Self { pixels, corner: bounds.map(|[low, _]| low), scale, clip: None, is_clipped: false, _held: held })
    }

    pub(super) fn encode(self) -> Result<Vec<u8>> {
        let (mut file, width, height) = (Vec::new(), self.pixels.width(), self.pixels.height());
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Balanced);
        encoder.set_filter(png::Filter::Up);
        let pixels = self.pixels.take_demultiplied();
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
        written.map_err(|error| Error::runtime_error(error.to_string())).map(|()| file)
    }

    fn pixel(&self, point: Point) -> Point {
        [X, Y].map(|direction| ((point[direction] - self.corner[direction]) * self.scale).clamp(-1e5, 1e5))
    }

    pub(super) fn paint(&mut self, vm: &mut Vm, item: &Item, clip: Option<Extent>) -> Result<()> {
        self.set_clip(vm, clip)?;
        match item {
            Item::Path { path, fill, stroke } => {
                let mut path = MeteredVec::from_exact(path.iter().map(|&point| self.pixel(point)))?;
                let stroke = self.snap(&mut path, fill.is_some(), *stroke);
                self.shape(vm, &path, *fill, stroke)
            }
            Item::Dots { outline, is_closed, edge_width, dots } => {
                dots.iter().try_for_each(|dot| self.dot(vm, dot, outline, *is_closed, *edge_width))
            }
            Item::Cells { edges, colours } => self.cells(vm, edges, colours),
            Item::Text { runs, anchor, along, degrees, colour, .. } => {
                self.text(vm, runs, *anchor, *along, *degrees, *colour)
            }
        }
    }

    fn set_clip(&mut self, vm: &mut Vm, clip: Option<Extent>) -> Result<()> {
        self.is_clipped = clip.is_some();
        let Some(clip) = clip.filter(|clip| self.clip.as_ref().is_none_or(|known| known.0 != *clip)) else {
            return Ok(());
        };
        let (width, height) = (self.pixels.width(), self.pixels.height());
        vm.charge(self.pixels.data().len() / 256)?;
        self.clip = None;
        let [low, high] =
            [0, 1].map(|end| self.pixel([clip[X][end], clip[Y][end]]).map(|at| at.round().max(0.0) as usize));
        self.clip = Mask::new(width, height).map(|mut mask| {
            for row in mask.data_mut().chunks_mut(width as usize).take(high[Y]).skip(low[Y]) {
                row.get_mut(low[X]..high[X].min(width as usize)).unwrap_or_default().fill(255);
            }
            (clip, mask)
        });
        Ok(())
    }

    /// Moves a path of level and upright lines onto whole pixels, so that it is sharp.
    fn snap(&self, path: &mut [Point], is_closed: bool, mut stroke: Stroke) -> Stroke {
        let is_square = |pair: &[Point]| pair[0][X] == pair[1][X] || pair[0][Y] == pair[1][Y];
        let closes_squarely = |piece: &[Point]| !is_closed || is_square(&[piece[0], piece[piece.len() - 1]]);
        if !pieces(path).all(|piece| piece.windows(2).all(is_square) && closes_squarely(piece)) {
            return stroke;
        }
        let width = if stroke.is_visible() { (stroke.width * self.scale).round().max(1.0) } else { 0.0 };
        // A bar that is thinner than a pixel would vanish.
        let is_thin = |direction: usize| {
            range_of(path.iter().map(|at| at[direction])).is_some_and(|[low, high]| high - low < 2.0)
        };
        let (offset, stays) = (width % 2.0 / 2.0, [X, Y].map(|direction| is_closed && is_thin(direction)));
        for point in path {
            *point = [X, Y].map(|d| if stays[d] { point[d] } else { (point[d] - offset).round() + offset });
        }
        if stroke.width * self.scale >= 0.75 {
            stroke.width = width / self.scale;
        }
        stroke
    }

    fn shape(&mut self, vm: &mut Vm, path: &[Point], fill: Option<Colour>, stroke: Stroke) -> Result<()> {
        let steps = || pieces(path).flat_map(|piece| piece.windows(2));
        let length: f64 = steps().map(|pair| (pair[0][X] - pair[1][X]).abs() + (pair[0][Y] - pair[1][Y]).abs()).sum();
        let build = |parts: &mut dyn Iterator<Item = &[Point]>| {
            let mut builder = PathBuilder::new();
            for piece in parts {
                builder.move_to(piece[0][X] as f32, piece[0][Y] as f32);
                piece[1..].iter().for_each(|point| builder.line_to(point[X] as f32, point[Y] as f32));
                if fill.is_some() {
                    builder.close();
                }
            }
            builder.finish()
        };
        if let Some(fill) = fill.filter(|fill| !fill.is_clear()) {
            let side =
                |d: usize| range_of(path.iter().map(|at| at[d])).map_or(0.0, |[low, high]| (high - low).min(MAX_SIDE));
            memory::check(path.len() * BYTES_PER_POINT / 4)?;
            let crossings = 1.0 + length / (side(Y) + 1.0) / 200.0;
            vm.charge((80.0 + 6.0 * length * crossings + side(X) * side(Y) / 8.0) as usize + 4 * path.len())?;
            self.fill(build(&mut pieces(path)), fill, Transform::identity());
        }
        if !stroke.is_visible() {
            return Ok(());
        }
        let period = f64::from(stroke.pattern().iter().sum::<f32>()) * self.scale;
        let dashes = if period > 0.0 { (3.0 * length / period) as usize } else { 0 };
        vm.charge((length * (6.0 + stroke.width * self.scale / 2.0)) as usize + 40 * (path.len() + dashes))?;
        memory::check(dashes.saturating_mul(BYTES_PER_POINT))?;
        for piece in pieces(path) {
            if piece.len() <= POINTS_PER_STROKE || fill.is_some() && piece.len() <= 8 * POINTS_PER_STROKE {
                self.stroke(build(&mut [piece].into_iter()), stroke);
                continue;
            }
            for start in (0..piece.len() - 1).step_by(POINTS_PER_STROKE) {
                let mut builder = PathBuilder::new();
                builder.move_to(piece[start][X] as f32, piece[start][Y] as f32);
                piece[start + 1..]
                    .iter()
                    .take(POINTS_PER_STROKE)
                    .for_each(|at| builder.line_to(at[X] as f32, at[Y] as f32));
                self.stroke(builder.finish(), stroke);
            }
        }
        Ok(())
    }

    fn fill(&mut self, path: Option<tiny_skia::Path>, colour: Colour, transform: Transform) {
        let mask = self.clip.as_ref().filter(|_| self.is_clipped).map(|clip| &clip.1);
        if let Some(path) = path {
            self.pixels.fill_path(&path, &paint(colour.bytes()), FillRule::Winding, transform, mask);
        }
    }

    fn stroke(&mut self, path: Option<tiny_skia::Path>, stroke: Stroke) {
        let Some(path) = path.filter(|_| stroke.is_visible()) else { return };
        let pen = tiny_skia::Stroke {
            width: (stroke.width * self.scale) as f32,
            line_cap: if stroke.is_round { LineCap::Round } else { LineCap::Butt },
            line_join: if path.len() <= 6 { LineJoin::Miter } else { LineJoin::Round },
            dash: StrokeDash::new(stroke.pattern().iter().map(|length| length * self.scale as f32).collect(), 0.0),
            ..Default::default()
        };
        let mask = self.clip.as_ref().filter(|_| self.is_clipped).map(|clip| &clip.1);
        self.pixels.stroke_path(&path, &paint(stroke.colour.bytes()), &pen, Transform::identity(), mask);
    }

    fn dot(&mut self, vm: &mut Vm, dot: &Dot, outline: &[Point], is_closed: bool, edge_width: f64) -> Result<()> {
        let ([x, y], size, edge) = (self.pixel(dot.centre), dot.size * self.scale, Stroke::solid(dot.edge, edge_width));
        if !outline.is_empty() {
            let path: Vec<_> = outline.iter().map(|point| [x + point[X] * size, y + point[Y] * size]).collect();
            return self.shape(vm, &path, is_closed.then_some(dot.fill), edge);
        }
        let whole = size + edge_width * self.scale;
        vm.charge((100.0 + 30.0 * whole + whole * whole / 8.0) as usize)?;
        let circle = |size: f64| PathBuilder::from_circle(x as f32, y as f32, (size / 2.0) as f32);
        if dot.edge == dot.fill {
            self.fill(circle(whole), dot.fill, Transform::identity());
        } else {
            self.fill(circle(size), dot.fill, Transform::identity());
            self.stroke(circle(size), edge);
        }
        Ok(())
    }

    fn cells(&mut self, vm: &mut Vm, edges: &[MeteredVec<f64>; 2], colours: &[[u8; 4]]) -> Result<()> {
        vm.charge(colours.len() + self.pixels.data().len() / 4)?;
        let mask = self.clip.as_ref().filter(|_| self.is_clipped).map(|clip| &clip.1);
        for (rows, colours) in edges[Y].windows(2).zip(colours.chunks(edges[X].len().max(2) - 1)) {
            for (columns, &colour) in edges[X].windows(2).zip(colours) {
                let [a, b] = [0, 1].map(|end| self.pixel([columns[end], rows[end]]).map(|at| at.round() as f32));
                let cell = Rect::from_ltrb(a[X].min(b[X]), a[Y].min(b[Y]), a[X].max(b[X]), a[Y].max(b[Y]));
                if let Some(cell) = cell.filter(|cell| cell.width() > 0.0 && cell.height() > 0.0) {
                    vm.charge(20)?;
                    let paint = Paint { anti_alias: false, ..paint(colour) };
                    self.pixels.fill_rect(cell, &paint, Transform::identity(), mask);
                }
            }
        }
        Ok(())
    }

    fn text(
        &mut self,
        vm: &mut Vm,
        runs: &[Run],
        anchor: Point,
        along: f64,
        degrees: f64,
        colour: Colour,
    ) -> Result<()> {
        let mut at = -along * runs.iter().map(|run| fonts::width(run.font, &run.text)).sum::<f64>();
        let ([x, y], scale) = (self.pixel(anchor).map(|at| at.round() as f32), self.scale as f32);
        let transform = Transform::from_rotate(-degrees as f32).post_scale(scale, scale).post_translate(x, y);
        for run in runs {
            for c in run.text.chars() {
                let size = run.font.size * self.scale;
                vm.charge((200.0 + 20.0 * size + size * size / 8.0) as usize)?;
                let own = fonts::glyph(run.font, c);
                let advance = own.as_ref().map_or(run.font.size, |glyph| glyph.advance);
                if own.is_none() {
                    vm.artifacts
                        .remark("The font lacks some characters, which a PNG shows as boxes. An SVG has them.".into());
                }
                if let Some(glyph) = own.or_else(|| fonts::glyph(run.font, '□')) {
                    let mut outline = Outline(PathBuilder::new());
                    glyph.face.outline_glyph(glyph.id, &mut outline);
                    let (unit, slant) = (glyph.scale as f32, if run.font.is_italic { 0.2 } else { 0.0 });
                    let placed = Transform::from_row(unit, 0.0, slant * unit, -unit, at as f32, -run.rise as f32);
                    self.fill(outline.0.finish(), colour, placed.post_concat(transform));
                }
                at += advance;
            }
        }
        Ok(())
    }
}

fn paint([red, green, blue, alpha]: [u8; 4]) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

struct Outline(PathBuilder);

impl ttf_parser::OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
