//! Boxes, paths and markers, in points from the top left.

use std::f64::consts::{FRAC_PI_2, TAU};

use crate::library::charts::drawing::{BREAK, Path, is_finite, pieces};
use crate::library::charts::model::{Extent, Marker, Point, X, Y, range_of};
use crate::runtime::prelude::*;

pub(super) fn size(area: Extent) -> Point {
    area.map(|[low, high]| high - low)
}

pub(super) fn centre(area: Extent) -> Point {
    area.map(|[low, high]| (low + high) / 2.0)
}

pub(super) fn around(centre: Point, size: Point) -> Extent {
    [X, Y].map(|d| [centre[d] - size[d] / 2.0, centre[d] + size[d] / 2.0])
}

pub(super) fn grown(area: Extent, by: f64) -> Extent {
    area.map(|[low, high]| [low - by, high + by])
}

pub(super) fn union(a: Extent, b: Extent) -> Extent {
    [X, Y].map(|d| [a[d][0].min(b[d][0]), a[d][1].max(b[d][1])])
}

pub(super) fn overlap(a: Extent, b: Extent) -> bool {
    [X, Y].iter().all(|&d| a[d][0] < b[d][1] && b[d][0] < a[d][1])
}

pub(super) fn holds(area: Extent, point: Point) -> bool {
    [X, Y].iter().all(|&d| (area[d][0]..=area[d][1]).contains(&point[d]))
}

pub(super) fn plus(a: Point, b: Point) -> Point {
    [a[X] + b[X], a[Y] + b[Y]]
}

pub(super) fn between(a: Point, b: Point, share: f64) -> Point {
    [X, Y].map(|d| a[d] + (b[d] - a[d]) * share)
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    (a[X] - b[X]).hypot(a[Y] - b[Y])
}

/// Turned anticlockwise, as it is seen.
pub(super) fn turned([x, y]: Point, degrees: f64) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [x * cos + y * sin, y * cos - x * sin]
}

/// The point at shares of a box that are counted from its left and its bottom.
pub(super) fn point_in([[left, right], [top, bottom]]: Extent, shares: Point) -> Point {
    [left + shares[X] * (right - left), bottom - shares[Y] * (bottom - top)]
}

pub(super) fn part_of(area: Extent, shares: Extent) -> Extent {
    let [low, high] = [0, 1].map(|end| point_in(area, [shares[X][end], shares[Y][end]]));
    [[low[X], high[X]], [high[Y], low[Y]]]
}

pub(super) fn corners([[left, right], [top, bottom]]: Extent) -> [Point; 4] {
    [[left, top], [right, top], [right, bottom], [left, bottom]]
}

pub(super) fn rounded(area: Extent, radius: f64) -> Vec<Point> {
    let arc = |(corner, [x, y]): (usize, Point)| {
        let angles = (0..=4).map(move |step| (corner as f64 + 2.0 + f64::from(step) / 4.0) * FRAC_PI_2);
        angles.map(move |angle| [x + radius * angle.cos(), y + radius * angle.sin()])
    };
    corners(grown(area, -radius)).into_iter().enumerate().flat_map(arc).collect()
}

/// The box, moved towards one end of a direction until it is clear of all the others.
pub(super) fn slid(
    vm: &mut Vm,
    mut area: Extent,
    direction: usize,
    end: usize,
    others: &[Extent],
    gap: f64,
) -> Result<Extent> {
    for _ in 0..16 {
        vm.charge(1 + 2 * others.len())?;
        let blocking = others.iter().filter(|&&other| overlap(grown(area, gap - 0.01), other));
        let Some(edges) = range_of(blocking.map(|other| other[direction][end])) else { break };
        let shift = edges[end] + [-gap, gap][end] - area[direction][1 - end];
        area[direction] = area[direction].map(|edge| edge + shift);
    }
    Ok(area)
}

/// The parts of a line that are inside a box.
pub(super) fn clip_line(line: &[Point], area: Extent) -> Result<Path> {
    let mut path = Path::new();
    for piece in pieces(line) {
        let mut is_joined = false;
        for pair in piece.windows(2) {
            let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
            for d in [X, Y] {
                let [a, b] = area[d].map(|edge| (edge - pair[0][d]) / (pair[1][d] - pair[0][d]));
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            }
            if enters <= leaves {
                if !is_joined {
                    path.extend_from_slice(&[BREAK, between(pair[0], pair[1], enters)])?;
                }
                path.push(if leaves == 1.0 { pair[1] } else { between(pair[0], pair[1], leaves) })?;
            }
            is_joined = enters <= leaves && leaves == 1.0;
        }
    }
    Ok(path)
}

pub(super) fn clip_polygon(mut path: Path, area: Extent) -> Result<Path> {
    for (d, end) in [(X, 0), (X, 1), (Y, 0), (Y, 1)] {
        let edge = area[d][end];
        let is_out = |point: &Point| if end == 0 { point[d] < edge } else { point[d] > edge };
        if !path.iter().any(is_out) {
            continue;
        }
        let mut kept = Path::new();
        for piece in pieces(&path) {
            for (from, to) in piece.iter().zip(piece.iter().cycle().skip(1)) {
                if !is_out(from) {
                    kept.push(*from)?;
                }
                if is_out(from) != is_out(to) {
                    let mut crossing = between(*from, *to, (edge - from[d]) / (to[d] - from[d]));
                    crossing[d] = edge;
                    kept.push(crossing)?;
                }
            }
            kept.push(BREAK)?;
        }
        path = kept;
    }
    Ok(path)
}

/// Of the points that follow each other within a sliver of the width, keeps the ends and the extremes.
pub(super) fn thinned(path: Path) -> Result<Path> {
    const SLIVERS_PER_POINT: f64 = 3.0;
    if path.len() < 1000 {
        return Ok(path);
    }
    let (mut kept, sliver) = (Path::new(), |point: &Point| (point[X] * SLIVERS_PER_POINT).floor());
    for run in path.chunk_by(|a, b| is_finite(a) && is_finite(b) && sliver(a) == sliver(b)) {
        let by_height = |a: &usize, b: &usize| run[*a][Y].total_cmp(&run[*b][Y]);
        let [top, bottom] =
            [(0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height)].map(|at| at.unwrap_or(0));
        let chosen = [0, top.min(bottom), top.max(bottom), run.len() - 1];
        chosen.chunk_by(|a, b| a == b).try_for_each(|same| kept.push(run[same[0]]))?;
    }
    Ok(kept)
}

/// The parts inside a polygon of evenly spaced lines at an angle.
pub(super) fn sections(vm: &mut Vm, polygon: &[Point], degrees: f64, spacing: f64) -> Result<MeteredVec<[Point; 2]>> {
    let mut crossings = MeteredVec::new();
    for piece in pieces(polygon) {
        for (from, to) in piece.iter().zip(piece.iter().cycle().skip(1)) {
            let [from, to] = [*from, *to].map(|point| turned(point, -degrees));
            let [first, end] = [from[Y].min(to[Y]), from[Y].max(to[Y])].map(|y| (y / spacing).ceil() as i32);
            vm.charge(4 + 8 * end.abs_diff(first) as usize)?;
            for line in first..end {
                let share = (f64::from(line) * spacing - from[Y]) / (to[Y] - from[Y]);
                crossings.push((line, between(from, to, share)[X]))?;
            }
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let section =
        |pair: &[(i32, f64)]| [pair[0], pair[1]].map(|(line, x)| turned([x, f64::from(line) * spacing], degrees));
    Ok(MeteredVec::from_exact(crossings.chunks_exact(2).map(section))?)
}

/// The outline of a marker of size 1, which is empty for a circle.
pub(super) fn marker_outline(marker: Marker) -> Vec<Point> {
    let polygon = |sides: u32, degrees: f64, radii: [f64; 2]| -> Vec<Point> {
        let corner = |at: u32| {
            turned([0.0, -radii[at as usize % 2]], degrees + (TAU * f64::from(at) / f64::from(sides)).to_degrees())
        };
        (0..sides).map(corner).collect()
    };
    let spokes = |count: u32, degrees: f64, radius: f64| {
        polygon(count, degrees, [radius; 2]).into_iter().flat_map(|tip| [[0.0; 2], tip, BREAK]).collect()
    };
    let triangle = |degrees: f64| [[0.0, -0.5], [-0.5, 0.5], [0.5, 0.5]].map(|point| turned(point, degrees)).to_vec();
    let cross = |degrees: f64| {
        let arm = |quarter: u32| {
            [[0.17, -0.17], [0.17, -0.55], [-0.17, -0.55]].map(|at| turned(at, degrees + 90.0 * f64::from(quarter)))
        };
        (0..4).flat_map(arm).collect()
    };
    match marker.0 {
        '^' => triangle(0.0),
        '<' => triangle(90.0),
        'v' => triangle(180.0),
        '>' => triangle(270.0),
        's' | ',' => corners([[-0.5, 0.5]; 2]).to_vec(),
        'D' => polygon(4, 0.0, [0.7; 2]),
        'd' => polygon(4, 0.0, [0.7, 0.42]),
        'p' => polygon(5, 0.0, [0.5; 2]),
        'h' => polygon(6, 0.0, [0.5; 2]),
        'H' => polygon(6, 30.0, [0.5; 2]),
        '8' => polygon(8, 22.5, [0.5; 2]),
        '*' => polygon(10, 0.0, [0.5, 0.19]),
        'P' => cross(0.0),
        'X' => cross(45.0),
        '+' => spokes(4, 0.0, 0.5),
        'x' => spokes(4, 45.0, 0.7),
        '|' => vec![[0.0, -0.5], [0.0, 0.5]],
        '_' => vec![[-0.5, 0.0], [0.5, 0.0]],
        '1' => spokes(3, 180.0, 0.5),
        '2' => spokes(3, 0.0, 0.5),
        '3' => spokes(3, 90.0, 0.5),
        '4' => spokes(3, 270.0, 0.5),
        _ => Vec::new(),
    }
}
