//! `scipy.spatial.distance` and `scipy.cluster.hierarchy`.

use super::prelude::*;
use crate::library::science::numerics::clustering::{self, Linkage, Merge, Metric, condensed};
use crate::library::science::numerics::special::is_whole;

pub(crate) static SPATIAL: Module =
    Module { name: "scipy.spatial", natives: &[], types: &[], lacks: super::lacks::SPATIAL };
pub(crate) static CLUSTER: Module = Module { name: "scipy.cluster", natives: &[], types: &[], lacks: "vq" };

/// Declares the distances between two points.
macro_rules! metrics {
    ($($(#[doc = $doc:literal])+ $name:literal => $metric:ident;)*) => {
        natives! {$(
            $(#[doc = $doc])+
            Subset concat!($name, "(u, v)") => |vm: &mut Vm, u, v| between(vm, [u, v], Metric::$metric, 1.0), Itself;
        )*}
    };
}

pub(crate) static DISTANCE: Module = Module {
    name: "scipy.spatial.distance",
    natives: &[
        array_natives! {
            /// The distance for each pair of rows, condensed to a vector. `metric` names a function of this module.
            "pdist(X, metric='euclidean')" => |vm: &mut Vm, points, metric| within(vm, &points, metric)?.into_result(vm);
            /// The distance from each row of one matrix to each row of another.
            "cdist(XA, XB, metric='euclidean')" => across;
            /// Turns condensed distances into a square matrix, or the other way.
            "squareform(X, *, checks=True)" => square_form;
            /// The root of Jensen and Shannon's divergence between two vectors of weights.
            "jensenshannon(p, q, base=None)" => |vm: &mut Vm, p, q, base: Option<f64>| {
                between(vm, [p, q], Metric::JensenShannon, base.map_or(1.0, |base| base.ln().sqrt()))
            };
        },
        metrics! {
            /// The straight distance.
            "euclidean" => Euclidean;
            /// Its square.
            "sqeuclidean" => SquaredEuclidean;
            /// The sum of the differences.
            "cityblock" => CityBlock;
            /// The largest difference.
            "chebyshev" => Chebyshev;
            /// One less the cosine of the angle.
            "cosine" => Cosine;
            /// One less the correlation.
            "correlation" => Correlation;
            /// The share of elements that differ.
            "hamming" => Hamming;
            /// The share of the true elements that only one has.
            "jaccard" => Jaccard;
            /// Bray and Curtis's dissimilarity.
            "braycurtis" => BrayCurtis;
        },
    ],
    types: &[],
    lacks: super::lacks::DISTANCE,
};

pub(crate) static HIERARCHY: Module = Module {
    name: "scipy.cluster.hierarchy",
    natives: &[array_natives! {
        /// The merges of rows, or of condensed distances: 'single', 'complete', 'average', 'weighted' or 'ward'.
        "linkage(y, method='single', metric='euclidean')" => linkage;
        /// Each point's cluster, by the criterion 'maxclust' or 'distance'.
        "fcluster(Z, t, criterion='inconsistent')" => flat_clusters;
        /// The points in the order of a dendrogram.
        "leaves_list(Z)" => |vm: &mut Vm, tree: Floats| {
            let leaves = clustering::leaves(merges(vm, &tree)?)?;
            labels(vm, &leaves, &tree)
        };
    }],
    types: &[],
    lacks: super::lacks::HIERARCHY,
};

impl FromArg<'_> for Metric {
    fn from_arg(_: &mut Vm, value: &Value) -> Hook<Self> {
        Ok(Some(match value.as_str().unwrap_or("a function") {
            "euclidean" => Self::Euclidean,
            "sqeuclidean" => Self::SquaredEuclidean,
            "cityblock" => Self::CityBlock,
            "chebyshev" => Self::Chebyshev,
            "cosine" => Self::Cosine,
            "correlation" => Self::Correlation,
            "hamming" => Self::Hamming,
            "jaccard" => Self::Jaccard,
            "braycurtis" => Self::BrayCurtis,
            "jensenshannon" => Self::JensenShannon,
            other => {
                return Err(refuse(
                    format_args!("{other:.40} as `metric`"),
                    "Use 'euclidean', 'cityblock', 'cosine' or 'correlation'.",
                ));
            }
        }))
    }
}

fn measure(vm: &mut Vm, metric: Metric, u: &[f64], v: &[f64]) -> Result<f64> {
    vm.charge(if matches!(metric, Metric::Correlation | Metric::JensenShannon) {
        8 + 2 * u.len()
    } else {
        5 + u.len() / 4
    })?;
    Ok(metric.between(u, v)?)
}

fn between(vm: &mut Vm, arrays: [Array; 2], metric: Metric, unit: f64) -> Result<Value> {
    let points = [arrays[0].floats(vm)?, arrays[1].floats(vm)?];
    flat_only(&points[0], "a distance")?;
    require(
        points[0].shape.len() == 1 && points[0].shape == points[1].shape,
        "The inputs must be 1-D vectors of the same length.",
    )?;
    let distance = number(measure(vm, metric, &points[0], &points[1])? / unit, cited(vm, &points))?;
    match matches!(metric, Metric::CityBlock | Metric::Chebyshev) && arrays.iter().all(|array| array.dtype.is_integer())
    {
        true => whole(vm, distance),
        false => distance.into_result(vm),
    }
}

/// Each row of a matrix, with what it cites.
fn rows<'a>(vm: &mut Vm, points: &'a Floats) -> Result<MeteredVec<(&'a [f64], Origin)>> {
    let [count, width] = *points.shape else { return Err(Error::value_error("A 2-dimensional array must be passed.")) };
    generate(vm, count, |vm, row| {
        Ok((&points[row * width..][..width], points.origins.within(&mut vm.unions, row * width..(row + 1) * width)))
    })
}

/// The distances for some pairs of rows, each of which cites its pair.
fn of_pairs<'a>(
    vm: &mut Vm,
    metric: Metric,
    shape: &[usize],
    pairs: impl Iterator<Item = [(&'a [f64], Origin); 2]>,
) -> Result<Floats> {
    let size = checked_size(shape)?;
    let (mut distances, mut origins) = (MeteredVec::with_capacity(size)?, MeteredVec::with_capacity(size)?);
    for [a, b] in pairs {
        distances.push(measure(vm, metric, a.0, b.0)?)?;
        origins.push(vm.join(a.1, b.1))?;
    }
    Ok(Floats::new(distances, shape, origins))
}

fn above_diagonal(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |row| (row + 1..count).map(move |column| [row, column]))
}

fn within(vm: &mut Vm, points: &Floats, metric: Metric) -> Result<Floats> {
    let rows = rows(vm, points)?;
    let size = rows.len().saturating_mul(rows.len().saturating_sub(1)) / 2;
    of_pairs(vm, metric, &[size], above_diagonal(rows.len()).map(|pair| pair.map(|at| rows[at])))
}

fn across(vm: &mut Vm, a: Floats, b: Floats, metric: Metric) -> Result<Value> {
    let (from, to) = (rows(vm, &a)?, rows(vm, &b)?);
    require(a.shape[1] == b.shape[1], "XA and XB must have the same number of columns (i.e. feature dimension.)")?;
    of_pairs(vm, metric, &[from.len(), to.len()], from.iter().flat_map(|&a| to.iter().map(move |&b| [a, b])))?
        .into_result(vm)
}

/// How many points have so many distances.
fn points_behind(distances: usize) -> Result<usize> {
    let count = (2 * distances).isqrt() + 1;
    let complaint = "Incompatible vector size. It must be a binomial coefficient n choose 2 for some integer n >= 2.";
    require(count * (count - 1) == 2 * distances, complaint).map(|()| count)
}

fn square_form(vm: &mut Vm, array: Array, checks: bool) -> Result<Array> {
    let given = array.floats(vm)?;
    match *given.shape {
        [len] => {
            let (count, parts) = (points_behind(len)?, [array.column(vm)?, Column::zeros(vm, array.dtype, 1)?]);
            let source =
                |at: usize| if at.is_multiple_of(count + 1) { len } else { condensed(count, at / count, at % count) };
            let positions = gather(vm, (0..count * count).map(source))?;
            let column = Column::concatenate(vm, &parts)?.pick(vm, &positions)?;
            Array::new(vm, column, &[count, count])
        }
        [count, columns] if count == columns => {
            let is_symmetric = above_diagonal(count).all(|[a, b]| given[a * count + b] == given[b * count + a]);
            require(!checks || is_symmetric, "Distance matrix 'X' must be symmetric.")?;
            require(
                !checks || given.iter().step_by(count + 1).all(|&own| own == 0.0),
                "Distance matrix 'X' diagonal must be zero.",
            )?;
            let positions = positions_where(vm, given.len(), |at| at / count < at % count)?;
            let column = array.column(vm)?.pick(vm, &positions)?;
            Array::vector(vm, column)
        }
        _ => Err(Error::value_error("The argument must be a vector or a square matrix.")),
    }
}

fn linkage(vm: &mut Vm, mut given: Floats, method: &str, metric: Metric) -> Result<Value> {
    let method = match method {
        "single" => Linkage::Single,
        "complete" => Linkage::Complete,
        "average" => Linkage::Average,
        "weighted" => Linkage::Weighted,
        "ward" => Linkage::Ward,
        _ => return Err(refuse(format_args!("the method '{method:.20}' of `linkage`"), "Use 'ward' or 'average'.")),
    };
    let origin = given.origin(vm);
    if given.shape.len() != 1 {
        require(
            method != Linkage::Ward || metric == Metric::Euclidean,
            "`method=ward` requires the distance metric to be Euclidean",
        )?;
        given.origins = Origin::NONE.into();
        given = within(vm, &given, metric)?;
    }
    require(!given.is_empty(), "The number of observations cannot be determined on an empty distance matrix.")?;
    require(
        given.iter().all(|distance| distance.is_finite()),
        "The condensed distance matrix must contain only finite values.",
    )?;
    let merges = method.cluster(&mut vm.steps, &mut MeteredVec::from_slice(&given)?, points_behind(given.len())?)?;
    Floats::new(MeteredVec::from_slice(merges.as_flattened())?, &[merges.len(), 4], origin).into_result(vm)
}

/// The rows of a linkage, once they are known to make a tree.
fn merges<'a>(vm: &mut Vm, tree: &'a Floats) -> Result<&'a [Merge]> {
    require(matches!(*tree.shape, [(1..), 4]), "Linkage matrix 'Z' must have 4 columns.")?;
    vm.charge(2 * tree.len())?;
    let (merges, mut is_used) = (tree.as_chunks().0, MeteredVec::filled(false, tree.len())?);
    for (at, child) in merges.iter().enumerate().flat_map(|(at, merge): (_, &Merge)| [(at, merge[0]), (at, merge[1])]) {
        let exists = is_whole(child) && (0.0..=(merges.len() + at) as f64).contains(&child);
        require(
            exists && !std::mem::replace(&mut is_used[child as usize], true),
            "Linkage 'Z' uses a cluster twice, or before it is formed.",
        )?;
    }
    Ok(merges)
}

fn labels(vm: &mut Vm, labels: &[usize], tree: &Floats) -> Result<Array> {
    let origin = tree.origin(vm);
    let column = Column::of_positions(vm, labels, origin)?;
    Array::vector(vm, column)?.cast(vm, DType::Int32)
}

fn flat_clusters(vm: &mut Vm, tree: Floats, limit: f64, criterion: &str) -> Result<Array> {
    let merges = merges(vm, &tree)?;
    if !merges.is_sorted_by_key(|merge| merge[2]) || !matches!(criterion, "distance" | "maxclust") {
        return Err(refuse(
            "this `criterion` of `fcluster`, or merges out of order,",
            "Use 'maxclust' or 'distance' on the result of `linkage`.",
        ));
    }
    let found = match criterion {
        "distance" => clustering::cut(merges, limit)?,
        _ if limit as usize > merges.len() => gather(vm, 1..merges.len() + 2)?,
        _ => clustering::cut(merges, merges[merges.len() - (limit as usize).max(1)][2])?,
    };
    labels(vm, &found, &tree)
}
