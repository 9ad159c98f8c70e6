//! Shares the page among axes, so that each has the margins that it needs and those in a row line up.

use super::geometry::{part_of, size};
use crate::library::charts::model::{Extent, Figure, Place, X, Y};
use crate::runtime::prelude::*;

/// Around the page, and between one axes' labels and the next.
pub(super) const GAP: f64 = 8.0;
/// The share of the page that axes keep. If their labels need more, the image grows.
const LEAST_SHARE: f64 = 0.4;

/// For each direction, the room needed at the low end and at the high end of the page's coordinates.
pub(super) type Margins = Extent;

/// The area of each axes that is placed by itself. The others get the page.
pub(super) fn areas(
    vm: &mut Vm,
    figure: &Figure,
    page: Extent,
    outer: Margins,
    margins: &[Margins],
) -> Result<MeteredVec<Extent>> {
    let mut areas = MeteredVec::from_exact(figure.axes.iter().map(|axes| match axes.get().place {
        Place::Free(shares) => part_of(page, shares),
        _ => page,
    }))?;
    let mut cells = MeteredVec::new();
    for (index, axes) in figure.axes.iter().enumerate() {
        if let Place::Cell(shares) = axes.get().place {
            cells.push((index, [shares[X], [1.0 - shares[Y][1], 1.0 - shares[Y][0]]]))?;
        }
    }
    vm.charge(cells.len() * (20 + cells.len()))?;
    let (asked, is_same) = (part_of(page, figure.room), |a: f64, b: f64| (a - b).abs() < 1e-9);
    for d in [X, Y] {
        // Each line of the grid, with the margins before and after it.
        let mut lines = MeteredVec::from_slice(&[(0.0, [0.0_f64; 2]), (1.0, [0.0; 2])])?;
        for (&(index, cell), end) in cells.iter().flat_map(|cell| [(cell, 0), (cell, 1)]) {
            let known = lines.iter().position(|line| is_same(line.0, cell[d][end]));
            let at = known.map_or_else(|| lines.push((cell[d][end], [0.0; 2])).map(|()| lines.len() - 1), Ok)?;
            lines[at].1[1 - end] = lines[at].1[1 - end].max(margins[index][d][end]);
        }
        let (length, least_gap) = (size(page)[d], 0.6 * figure.gaps[d] * size(page)[d] / (lines.len() - 1) as f64);
        let width = |&(share, [before, after]): &(f64, [f64; 2])| match share {
            0.0 => (after + GAP + outer[d][0]).max(asked[d][0] - page[d][0]),
            1.0 => (before + GAP + outer[d][1]).max(page[d][1] - asked[d][1]),
            _ => (before + after + 1.5 * GAP).max(least_gap),
        };
        let inner =
            (length - lines.iter().map(width).sum::<f64>()).max(LEAST_SHARE * length).max(10.0 * lines.len() as f64);
        for (index, cell) in cells.iter() {
            areas[*index][d] = [0, 1].map(|end| {
                let is_before = |share: f64| if is_same(share, cell[d][end]) { end == 0 } else { share < cell[d][end] };
                cell[d][end] * inner + lines.iter().filter(|line| is_before(line.0)).map(width).sum::<f64>()
            });
        }
    }
    Ok(areas)
}
