//! The embedded fonts, which both measure and draw the text.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

use crate::library::charts::model::Font;

/// Shares of the font size, above and below the baseline.
pub(crate) const ASCENT: f64 = 0.76;
pub(crate) const DESCENT: f64 = 0.22;

/// Italics are these, slanted.
static FACES: LazyLock<[Option<Face<'static>>; 3]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold(), dejavu::sans_mono::regular()]
        .map(|bytes| Face::parse(bytes, 0).ok())
});

pub(super) struct Glyph {
    pub(super) face: &'static Face<'static>,
    pub(super) id: GlyphId,
    /// Points for each of the font's units.
    pub(super) scale: f64,
    pub(super) advance: f64,
}

/// `None` for a character that the fonts lack.
pub(super) fn glyph(font: Font, c: char) -> Option<Glyph> {
    let wanted = if font.is_monospace { 2 } else { usize::from(font.is_bold) };
    [wanted, 0].into_iter().find_map(|index| {
        let face = FACES[index].as_ref()?;
        let (id, scale) = (face.glyph_index(c)?, font.size / f64::from(face.units_per_em()));
        Some(Glyph { face, id, scale, advance: f64::from(face.glyph_hor_advance(id)?) * scale })
    })
}

/// A character that the fonts lack gets a full square, which is what a viewer's CJK font takes.
pub(crate) fn width(font: Font, text: &str) -> f64 {
    text.chars().map(|c| glyph(font, c).map_or(font.size, |glyph| glyph.advance)).sum()
}
