//! Values as text: `repr`, `str`, the format mini-language and `%`.

pub(crate) mod numbers;
mod percent;
mod repr;
pub(crate) mod spec;
pub(crate) mod unicode;

pub(crate) use repr::write_quoted;

/// Longer names are not compared, since the comparison is quadratic.
const LONGEST_SUGGESTION: usize = 64;

/// The candidate within two edits of `wanted`, ignoring case, that is nearest to it.
pub(crate) fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if wanted.len() > LONGEST_SUGGESTION {
        return None;
    }
    let lowered = wanted.to_lowercase();
    let allowed = (wanted.chars().count() / 2).min(2);
    let plausible = candidates
        .into_iter()
        .filter(|&candidate| candidate != wanted && candidate.len().abs_diff(wanted.len()) <= 2 * allowed);
    let scored = plausible.map(|candidate| (strsim::osa_distance(&lowered, &candidate.to_lowercase()), candidate));
    scored.filter(|&(distance, _)| distance <= allowed).min().map(|(_, candidate)| candidate)
}

/// The hint for a name that was not found.
pub(crate) fn suggest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(wanted, candidates).map(|candidate| format!("Did you mean '{candidate}'?"))
}
