//! The defaults that `rcParams` and `style.use` change.

use std::rc::Rc;

use super::{Colour, Font, Look, Point, Shared, Words};
use crate::runtime::prelude::*;

const TABLEAU: &[u32] =
    &[0x1f77b4, 0xff7f0e, 0x2ca02c, 0xd62728, 0x9467bd, 0x8c564b, 0xe377c2, 0x7f7f7f, 0xbcbd22, 0x17becf];

/// Sizes that are `None` follow the font size.
#[derive(Clone)]
pub(crate) struct Theme {
    pub(crate) figure_size: Point,
    pub(crate) dpi: f64,
    pub(crate) saved_dpi: Option<f64>,
    pub(crate) font_size: f64,
    pub(crate) figure_title_size: Option<f64>,
    pub(crate) title_size: Option<f64>,
    pub(crate) label_size: Option<f64>,
    pub(crate) legend_size: Option<f64>,
    pub(crate) tick_sizes: [Option<f64>; 2],
    pub(crate) is_title_bold: bool,
    pub(crate) is_label_bold: bool,
    pub(crate) figure_face: Colour,
    pub(crate) axes_face: Colour,
    pub(crate) ink: Colour,
    pub(crate) label: Colour,
    pub(crate) ticks: [Colour; 2],
    pub(crate) has_tick_marks: bool,
    pub(crate) edge: Colour,
    pub(crate) edge_width: f64,
    pub(crate) spines: [bool; 4],
    pub(crate) grid: Look,
    pub(crate) line_width: f64,
    pub(crate) marker_size: f64,
    pub(crate) has_legend_frame: bool,
    /// `None` for Tableau's ten.
    pub(crate) cycle: Option<Shared<Colour>>,
    /// Empty for viridis.
    pub(crate) colour_map: Words,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            figure_size: [6.4, 4.8],
            dpi: 100.0,
            saved_dpi: None,
            font_size: 10.0,
            figure_title_size: None,
            title_size: None,
            label_size: None,
            legend_size: None,
            tick_sizes: [None; 2],
            is_title_bold: false,
            is_label_bold: false,
            figure_face: Colour::WHITE,
            axes_face: Colour::WHITE,
            ink: Colour::BLACK,
            label: Colour::BLACK,
            ticks: [Colour::BLACK; 2],
            has_tick_marks: true,
            edge: Colour::BLACK,
            edge_width: 0.8,
            spines: [true; 4],
            grid: Look { colour: Colour::rgb(0xb0b0b0), width: 0.8, is_visible: false, ..Look::default() },
            line_width: 1.5,
            marker_size: 6.0,
            has_legend_frame: true,
            cycle: None,
            colour_map: Words::default(),
        }
    }
}

impl Theme {
    pub(crate) const STYLES: &str = "bmh classic dark_background fast fivethirtyeight ggplot grayscale seaborn-v0_8 \
        seaborn-v0_8-bright seaborn-v0_8-colorblind seaborn-v0_8-dark seaborn-v0_8-darkgrid seaborn-v0_8-deep \
        seaborn-v0_8-muted seaborn-v0_8-notebook seaborn-v0_8-paper seaborn-v0_8-pastel seaborn-v0_8-poster \
        seaborn-v0_8-talk seaborn-v0_8-ticks seaborn-v0_8-white seaborn-v0_8-whitegrid tableau-colorblind10";

    pub(crate) fn text(&self, size: f64) -> Look {
        let plain = Look::default();
        Look { colour: self.ink, z: 3.0, is_clipped: false, font: Font { size, ..plain.font }, ..plain }
    }

    pub(crate) fn cycle_len(&self) -> usize {
        self.cycle.as_ref().map_or(TABLEAU.len(), |cycle| cycle.len())
    }

    pub(crate) fn colour(&self, position: usize) -> Colour {
        let own = self.cycle.as_ref().and_then(|cycle| super::cycled(cycle, position));
        own.unwrap_or(Colour::rgb(TABLEAU[position % TABLEAU.len()]))
    }

    /// False if there is no such style.
    pub(crate) fn apply_style(&mut self, name: &str) -> Result<bool> {
        let name = name.replace("-v0_8", "");
        match &*name {
            "default" => *self = Self::default(),
            "fast" | "seaborn-notebook" => {}
            "ggplot" => {
                self.panel(0xe5e5e5, 0xffffff, Some(0xffffff));
                (self.label, self.ticks) = (Colour::rgb(0x555555), [Colour::rgb(0x555555); 2]);
                (self.title_size, self.label_size) = (Some(14.4), Some(12.0));
            }
            "bmh" => {
                self.panel(0xeeeeee, 0xbcbcbc, Some(0xb2b2b2));
                (self.grid.dashes, self.grid.width, self.line_width) = (super::Dashes::named("--"), 0.5, 2.0);
            }
            "fivethirtyeight" => {
                self.panel(0xf0f0f0, 0xf0f0f0, Some(0xcbcbcb));
                (self.figure_face, self.font_size) = (self.axes_face, 14.0);
                (self.line_width, self.has_tick_marks) = (4.0, false);
            }
            "dark_background" => {
                self.panel(0, 0xffffff, None);
                (self.figure_face, self.ticks) = (Colour::BLACK, [Colour::WHITE; 2]);
                (self.ink, self.label, self.grid.colour) = (Colour::WHITE, Colour::WHITE, Colour::WHITE);
            }
            "seaborn" | "seaborn-darkgrid" => self.panel(0xeaeaf2, 0xffffff, Some(0xffffff)),
            "seaborn-dark" => self.panel(0xeaeaf2, 0xffffff, None),
            "seaborn-whitegrid" => self.panel(0xffffff, 0xcccccc, Some(0xcccccc)),
            "seaborn-white" | "seaborn-ticks" => self.panel(0xffffff, 0x262626, None),
            "seaborn-paper" => self.font_size = 8.8,
            "seaborn-talk" => self.font_size = 14.0,
            "seaborn-poster" => self.font_size = 17.0,
            _ if palette(&name).is_none() => return Ok(false),
            _ => {}
        }
        if matches!(&*name, "seaborn" | "seaborn-darkgrid" | "seaborn-dark" | "seaborn-whitegrid" | "seaborn-white") {
            (self.has_tick_marks, self.has_legend_frame, self.ink) = (false, false, Colour::rgb(0x262626));
            (self.label, self.ticks) = (self.ink, [self.ink; 2]);
        }
        if let Some(codes) = palette(&name) {
            self.cycle = Some(Rc::new(MeteredVec::from_exact(codes.iter().map(|&code| Colour::rgb(code)))?));
        }
        Ok(true)
    }

    fn panel(&mut self, face: u32, edge: u32, grid: Option<u32>) {
        (self.axes_face, self.edge, self.edge_width) = (Colour::rgb(face), Colour::rgb(edge), 1.0);
        (self.grid.is_visible, self.grid.colour) = (grid.is_some(), grid.map_or(self.grid.colour, Colour::rgb));
    }
}

fn palette(style: &str) -> Option<&'static [u32]> {
    Some(match style {
        "ggplot" => &[0xe24a33, 0x348abd, 0x988ed5, 0x777777, 0xfbc15e, 0x8eba42, 0xffb5b8],
        "bmh" => &[0x348abd, 0xa60628, 0x7a68a6, 0x467821, 0xd55e00, 0xcc79a7, 0x56b4e9, 0x009e73, 0xf0e442, 0x0072b2],
        "fivethirtyeight" => &[0x008fd5, 0xfc4f30, 0xe5ae38, 0x6d904f, 0x8b8b8b, 0x810f7c],
        "dark_background" => &[0x8dd3c7, 0xfeffb3, 0xbfbbd9, 0xfa8174, 0x81b1d2, 0xfdb462, 0xb3de69, 0xbc82bd],
        "classic" => &[0x0000ff, 0x008000, 0xff0000, 0x00bfbf, 0xbf00bf, 0xbfbf00, 0x000000],
        "grayscale" => &[0x000000, 0x666666, 0x999999, 0xb3b3b3],
        "seaborn" | "seaborn-deep" => &[0x4c72b0, 0x55a868, 0xc44e52, 0x8172b2, 0xccb974, 0x64b5cd],
        "seaborn-muted" => &[0x4878cf, 0x6acc65, 0xd65f5f, 0xb47cc7, 0xc4ad66, 0x77bedb],
        "seaborn-pastel" => &[0x92c6ff, 0x97f0aa, 0xff9f9a, 0xd0bbff, 0xfffea3, 0xb0e0e6],
        "seaborn-bright" => &[0x003fff, 0x03ed3a, 0xe8000b, 0x8a2be2, 0xffc400, 0x00d7ff],
        "seaborn-colorblind" => &[0x0072b2, 0x009e73, 0xd55e00, 0xcc79a7, 0xf0e442, 0x56b4e9],
        "tableau-colorblind10" => {
            &[0x006ba4, 0xff800e, 0xababab, 0x595959, 0x5f9ed1, 0xc85200, 0x898989, 0xa2c8ec, 0xffbc79, 0xcfcfcf]
        }
        _ => return None,
    })
}
