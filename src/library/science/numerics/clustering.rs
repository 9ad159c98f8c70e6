//! Distances between points, and agglomerative clustering by Müllner's algorithms, which break ties as scipy does.

use super::descriptive::entropy;
use super::{INFINITY, Metered, Steps, collect, dot, largest, mean, norm, order, sum};
use crate::budget::MeteredVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Metric {
    Euclidean,
    SquaredEuclidean,
    CityBlock,
    Chebyshev,
    Cosine,
    Correlation,
    Hamming,
    Jaccard,
    BrayCurtis,
    JensenShannon,
}

impl Metric {
    /// The points are equally long.
    pub(crate) fn between(self, u: &[f64], v: &[f64]) -> Metered<f64> {
        let total = |term: fn(f64, f64) -> f64| u.iter().zip(v).fold(0.0, |total, (&u, &v)| total + term(u, v));
        let centred = |x: &[f64], centre: f64| collect(x.iter().map(|x| x - centre));
        Ok(match self {
            Self::Euclidean => Self::SquaredEuclidean.between(u, v)?.sqrt(),
            Self::SquaredEuclidean => total(|u, v| (u - v) * (u - v)),
            Self::CityBlock => total(|u, v| (u - v).abs()),
            Self::Chebyshev => largest(u.iter().zip(v).map(|(u, v)| u - v)),
            Self::Cosine => (1.0 - dot(u, v) / (norm(u) * norm(v))).clamp(0.0, 2.0),
            Self::Correlation => Self::Cosine.between(&centred(u, mean(u))?, &centred(v, mean(v))?)?,
            Self::Hamming => total(|u, v| f64::from(u != v)) / u.len() as f64,
            Self::Jaccard => {
                total(|u, v| f64::from((u != 0.0) != (v != 0.0)))
                    / total(|u, v| f64::from(u != 0.0 || v != 0.0)).max(1.0)
            }
            Self::BrayCurtis => total(|u, v| (u - v).abs()) / total(|u, v| (u + v).abs()),
            Self::JensenShannon => {
                let (all_u, all_v) = (sum(u), sum(v));
                let middle = collect(u.iter().zip(v).map(|(u, v)| u / all_u + v / all_v))?;
                ((entropy(u, Some(&middle)) + entropy(v, Some(&middle))) / 2.0).clamp(0.0, INFINITY).sqrt()
            }
        })
    }
}

/// Where the distance between two different points of `count` is, among those above the diagonal.
pub(crate) fn condensed(count: usize, a: usize, b: usize) -> usize {
    let (row, column) = (a.min(b), a.max(b));
    count * row - row * (row + 1) / 2 + column - row - 1
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Linkage {
    Single,
    Complete,
    Average,
    Weighted,
    Ward,
}

/// Two clusters, their distance, and their size together. With `n` points, merge `k` makes cluster `n + k`.
pub(crate) type Merge = [f64; 4];

impl Linkage {
    /// Lance and Williams's distance from a third cluster to the union of two that are `apart`.
    fn to_union(self, [to_a, to_b]: [f64; 2], apart: f64, [a, b, third]: [f64; 3]) -> f64 {
        match self {
            Self::Single => to_a.min(to_b),
            Self::Complete => to_a.max(to_b),
            Self::Average => (a * to_a + b * to_b) / (a + b),
            Self::Weighted => 0.5 * (to_a + to_b),
            Self::Ward => {
                let share = 1.0 / (a + b + third);
                ((third + a) * share * to_a * to_a + (third + b) * share * to_b * to_b - third * share * apart * apart)
                    .sqrt()
            }
        }
    }

    /// Follows nearest neighbours until two are each other's. Clusters are named by one of their points.
    fn by_chains(
        self,
        steps: &mut Steps,
        distances: &mut [f64],
        count: usize,
    ) -> Metered<MeteredVec<(usize, usize, f64)>> {
        let (mut sizes, mut chain, mut links) =
            (MeteredVec::filled(1.0, count)?, MeteredVec::<usize>::new(), MeteredVec::new());
        while links.len() + 1 < count {
            steps.charge(4 + count as u64)?;
            let tip = chain.pop().or_else(|| sizes.iter().position(|&size| size > 0.0)).unwrap_or(0);
            let from_tip = |other: usize| distances[condensed(count, tip, other)];
            let others = chain.last().copied().into_iter().chain((0..count).filter(|&at| at != tip && sizes[at] > 0.0));
            let Some(nearest) =
                others.reduce(|best, other| if from_tip(other) < from_tip(best) { other } else { best })
            else {
                break;
            };
            if chain.last() != Some(&nearest) {
                chain.extend_from_slice(&[tip, nearest])?;
                continue;
            }
            chain.pop();
            let (a, b, apart) = (tip.min(nearest), tip.max(nearest), from_tip(nearest));
            for third in (0..count).filter(|&at| at != a && at != b && sizes[at] > 0.0) {
                let to_each = [a, b].map(|own| distances[condensed(count, third, own)]);
                distances[condensed(count, third, b)] =
                    self.to_union(to_each, apart, [sizes[a], sizes[b], sizes[third]]);
            }
            (sizes[a], sizes[b]) = (0.0, sizes[a] + sizes[b]);
            links.push((a, b, apart))?;
        }
        Ok(links)
    }

    /// The merges in order of distance. `distances` are condensed, and are spoilt.
    pub(crate) fn cluster(self, steps: &mut Steps, distances: &mut [f64], count: usize) -> Metered<MeteredVec<Merge>> {
        let links = if self == Self::Single {
            spanning_tree(steps, distances, count)
        } else {
            self.by_chains(steps, distances, count)
        }?;
        let (mut labels, mut merges) = (MeteredVec::from_exact(0..count)?, MeteredVec::new());
        for &at in order(steps, &collect(links.iter().map(|link| link.2))?)?.iter() {
            steps.charge(count as u64 / 4)?;
            let (a, b, mut size) = (labels[links[at].0], labels[links[at].1], 0.0);
            for label in labels.iter_mut().filter(|label| [a, b].contains(label)) {
                (*label, size) = (count + merges.len(), size + 1.0);
            }
            merges.push([a.min(b) as f64, a.max(b) as f64, links[at].2, size])?;
        }
        Ok(merges)
    }
}

/// Prim's tree. Each point is linked to the one that was added before it, which joins the same clusters.
fn spanning_tree(steps: &mut Steps, distances: &[f64], count: usize) -> Metered<MeteredVec<(usize, usize, f64)>> {
    let (mut outside, mut last, mut links) =
        (MeteredVec::from_exact((1..count).map(|at| (at, INFINITY)))?, 0, MeteredVec::new());
    loop {
        steps.charge(4 + outside.len() as u64)?;
        outside.iter_mut().for_each(|(at, gap)| *gap = gap.min(distances[condensed(count, last, *at)]));
        let Some(&(next, gap)) = outside.iter().min_by(|a, b| a.1.total_cmp(&b.1)) else { return Ok(links) };
        outside.retain(|&(at, _)| at != next);
        links.push((std::mem::replace(&mut last, next), next, gap))?;
    }
}

/// The points from left to right. The merges must make a tree.
pub(crate) fn leaves(merges: &[Merge]) -> Metered<MeteredVec<usize>> {
    let (mut pending, mut found) = (MeteredVec::from_slice(&[2 * merges.len()])?, MeteredVec::new());
    while let Some(node) = pending.pop() {
        match node.checked_sub(merges.len() + 1) {
            Some(merge) => pending.extend_from_slice(&[merges[merge][1] as usize, merges[merge][0] as usize])?,
            None => found.push(node)?,
        }
    }
    Ok(found)
}

/// Each point's cluster, from one, after the merges up to `height`. The merges must make a tree, in order of distance.
pub(crate) fn cut(merges: &[Merge], height: f64) -> Metered<MeteredVec<usize>> {
    let (count, mut used) = (merges.len() + 1, 0);
    let (mut pending, mut labels) =
        (MeteredVec::from_slice(&[(2 * merges.len(), false)])?, MeteredVec::filled(0, count)?);
    while let Some((node, is_inside)) = pending.pop() {
        let merge = node.checked_sub(count).map(|merge| merges[merge]);
        let is_whole = merge.is_none_or(|merge| merge[2] <= height);
        used += usize::from(is_whole && !is_inside);
        match merge.map(|merge| [merge[0] as usize, merge[1] as usize]) {
            // scipy numbers a branch before a lone point beside it.
            Some([left, right]) if left < count && right >= count => {
                pending.extend_from_slice(&[(left, is_whole), (right, is_whole)])?
            }
            Some([left, right]) => pending.extend_from_slice(&[(right, is_whole), (left, is_whole)])?,
            None => labels[node] = used,
        }
    }
    Ok(labels)
}
