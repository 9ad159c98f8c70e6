//! Writes a scene as SVG. Text from the script reaches it only through [`write_text`].

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::png::Canvas;
use super::{Dot, Item, Run, Scene, Stroke, pieces};
use crate::library::charts::model::{Colour, Extent, Point, X, Y};
use crate::runtime::prelude::*;

/// Items that share a clip and have more elements than this go in as one picture, which keeps the file small.
const MAX_ELEMENTS: usize = 5000;
const POINTS_PER_ELEMENT: usize = 8;
const PICTURE_DPI: f64 = 144.0;

pub(crate) fn to_svg(vm: &mut Vm, scene: &Scene) -> Result<TextBuffer> {
    let mut out = TextBuffer::new();
    let [x, y, width, height] = placed(scene.bounds);
    write!(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}pt\" height=\"{height}pt\" ")?;
    write!(out, "viewBox=\"{x} {y} {width} {height}\" font-family=\"'DejaVu Sans',Verdana,sans-serif\" ")?;
    writeln!(out, "stroke-linejoin=\"round\" xml:space=\"preserve\">")?;
    writeln!(out, "<rect{}{}/>", Rectangle(scene.bounds), Paint("fill", scene.background))?;
    for run in scene.items.chunk_by(|a, b| a.1 == b.1 && is_text(&a.0) == is_text(&b.0)) {
        let (clip, elements) = (run[0].1, run.iter().map(|(item, _)| elements(item)).sum::<usize>());
        if let Some(clip) = clip.filter(|_| elements > MAX_ELEMENTS && !is_text(&run[0].0)) {
            write_picture(vm, &mut out, run, clip)?;
            continue;
        }
        vm.charge(60 * elements)?;
        // A nested viewport clips with no `id`, so that many figures can be inlined in one page.
        if let Some(clip) = clip {
            let [x, y, width, height] = placed(clip);
            writeln!(out, "<svg{} viewBox=\"{x} {y} {width} {height}\">", Rectangle(clip))?;
        }
        run.iter().try_for_each(|(item, _)| write_item(&mut out, item))?;
        out.push_str(if clip.is_some() { "</svg>\n" } else { "" })?;
    }
    out.push_str("</svg>\n")?;
    Ok(out)
}

fn is_text(item: &Item) -> bool {
    matches!(item, Item::Text { .. })
}

fn elements(item: &Item) -> usize {
    match item {
        Item::Path { path, .. } => 1 + path.len() / POINTS_PER_ELEMENT,
        Item::Dots { dots, outline, .. } => dots.len() * (1 + outline.len() / POINTS_PER_ELEMENT),
        Item::Cells { colours, .. } => colours.len(),
        Item::Text { runs, .. } => runs.iter().map(|run| 1 + run.text.len() / 64).sum(),
    }
}

fn write_picture(vm: &mut Vm, out: &mut TextBuffer, items: &[(Item, Option<Extent>)], clip: Extent) -> Result<()> {
    let mut canvas = Canvas::new(vm, clip, PICTURE_DPI)?;
    items.iter().try_for_each(|(item, _)| canvas.paint(vm, item, None))?;
    let picture = canvas.encode()?;
    let _held = Held::new(3 * picture.len())?;
    let (place, content) = (Rectangle(clip), STANDARD.encode(picture));
    Ok(writeln!(out, "<image{place} preserveAspectRatio=\"none\" href=\"data:image/png;base64,{content}\"/>")?)
}

fn write_item(out: &mut TextBuffer, item: &Item) -> Result<()> {
    match item {
        Item::Path { path, fill, stroke } => write_path(out, path, *fill, stroke)?,
        Item::Dots { outline, is_closed, edge_width, dots } => {
            for &Dot { centre: [x, y], size, fill, edge } in dots.iter() {
                let stroke = Stroke::solid(edge, *edge_width);
                if outline.is_empty() {
                    let [x, y, radius] = [x, y, size / 2.0].map(Number);
                    writeln!(out, "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"{}{stroke}/>", Paint("fill", fill))?;
                } else {
                    let path: Vec<_> = outline.iter().map(|point| [x + point[X] * size, y + point[Y] * size]).collect();
                    write_path(out, &path, is_closed.then_some(fill), &stroke)?;
                }
            }
        }
        Item::Cells { edges, colours } => {
            out.push_str("<g shape-rendering=\"crispEdges\">\n")?;
            let ordered = |pair: &[f64]| [pair[0].min(pair[1]), pair[0].max(pair[1])];
            for (rows, colours) in edges[Y].windows(2).zip(colours.chunks(edges[X].len().max(2) - 1)) {
                for (columns, colour) in edges[X].windows(2).zip(colours).filter(|(_, colour)| colour[3] > 0) {
                    let fill = Paint("fill", Colour(colour.map(|channel| f64::from(channel) / 255.0)));
                    writeln!(out, "<rect{}{fill}/>", Rectangle([ordered(columns), ordered(rows)]))?;
                }
            }
            out.push_str("</g>\n")?;
        }
        Item::Text { runs, anchor, along, degrees, colour, .. } => {
            let [x, y] = anchor.map(Number);
            write!(out, "<text x=\"{x}\" y=\"{y}\"{}", Paint("fill", *colour))?;
            if *along > 0.0 {
                write!(out, " text-anchor=\"{}\"", if *along < 1.0 { "middle" } else { "end" })?;
            }
            if *degrees != 0.0 {
                write!(out, " transform=\"rotate({} {x} {y})\"", Number(-degrees))?;
            }
            write_runs(out, runs)?;
            out.push_str("</text>\n")?;
        }
    }
    Ok(())
}

fn write_path(out: &mut TextBuffer, path: &[Point], fill: Option<Colour>, stroke: &Stroke) -> Result<()> {
    out.push_str("<path d=\"")?;
    for piece in pieces(path) {
        for (position, point) in piece.iter().enumerate() {
            write!(out, "{}{} {}", if position == 0 { "M" } else { " " }, Number(point[X]), Number(point[Y]))?;
        }
        out.push_str(if fill.is_some() { "Z" } else { "" })?;
    }
    Ok(writeln!(out, "\"{}{stroke}/>", Paint("fill", fill.unwrap_or(Colour::CLEAR)))?)
}

/// Ends the opening tag, which takes the font if there is only one run.
fn write_runs(out: &mut TextBuffer, runs: &[Run]) -> Result<()> {
    let (is_single, mut rise) = (matches!(runs, [run] if run.rise == 0.0), 0.0);
    out.push_str(if is_single { "" } else { ">" })?;
    for run in runs {
        if !is_single {
            write!(out, "<tspan dy=\"{}\"", Number(std::mem::replace(&mut rise, run.rise) - run.rise))?;
        }
        write!(out, " font-size=\"{}\"", Number(run.font.size))?;
        out.push_str(if run.font.is_bold { " font-weight=\"bold\"" } else { "" })?;
        out.push_str(if run.font.is_italic { " font-style=\"italic\"" } else { "" })?;
        out.push_str(if run.font.is_monospace { " font-family=\"'DejaVu Sans Mono',monospace\">" } else { ">" })?;
        write_text(out, &run.text)?;
        out.push_str(if is_single { "" } else { "</tspan>" })?;
    }
    Ok(())
}

fn write_text(out: &mut TextBuffer, text: &str) -> Result<()> {
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;")?,
            '<' => out.push_str("&lt;")?,
            '>' => out.push_str("&gt;")?,
            // XML has no way to write these.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER)?,
            _ => out.push(c)?,
        }
    }
    Ok(())
}

/// With two decimals at most.
#[derive(Clone, Copy)]
struct Number(f64);

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0.clamp(-1e7, 1e7) * 100.0).round() as i64;
        let (sign, whole, part) =
            (if hundredths < 0 { "-" } else { "" }, hundredths.abs() / 100, hundredths.abs() % 100);
        match part {
            0 => write!(out, "{sign}{whole}"),
            _ if part % 10 == 0 => write!(out, "{sign}{whole}.{}", part / 10),
            _ => write!(out, "{sign}{whole}.{part:02}"),
        }
    }
}

fn placed([[left, right], [top, bottom]]: Extent) -> [Number; 4] {
    [left, top, right - left, bottom - top].map(Number)
}

struct Rectangle(Extent);

impl fmt::Display for Rectangle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, width, height] = placed(self.0);
        write!(out, " x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
    }
}

struct Paint(&'static str, Colour);

impl fmt::Display for Paint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(name, colour) = *self;
        match colour.0[3] {
            ..=0.0 => write!(out, " {name}=\"none\""),
            1.0.. => write!(out, " {name}=\"{}\"", colour.hex()),
            alpha => write!(out, " {name}=\"{}\" {name}-opacity=\"{alpha:.3}\"", colour.hex()),
        }
    }
}

impl fmt::Display for Stroke {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_visible() {
            return Ok(());
        }
        write!(out, "{} stroke-width=\"{}\"", Paint("stroke", self.colour), Number(self.width))?;
        out.write_str(if self.is_round { " stroke-linecap=\"round\"" } else { "" })?;
        let pattern: Vec<_> = self.pattern().into_iter().map(|length| Number(length.into()).to_string()).collect();
        if pattern.is_empty() { Ok(()) } else { write!(out, " stroke-dasharray=\"{}\"", pattern.join(" ")) }
    }
}
