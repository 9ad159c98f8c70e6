//! Dates that a response holds as text in a layout that does not sort.

use super::{Finding, WarningKind};
use crate::report::places::{Place, Search};
use crate::report::wording::{quoted, series};
use crate::response::dates::{self, Pattern};

const SAMPLE: usize = 200;
const LONGEST_DATE: usize = 40;
/// What reading one date costs, in visits.
const VISITS_PER_DATE: usize = 200;

/// Some of the texts of a field that are not blank, and the patterns that read them all.
fn dates_in<'a>(search: &Search<'a>, place: &Place, count: usize) -> (Vec<&'a str>, Vec<Pattern>) {
    let texts = search.sample(place, count).into_iter().filter_map(|value| value.text());
    let texts: Vec<_> = texts.filter(|text| (1..=LONGEST_DATE).contains(&text.len())).collect();
    search.spend(texts.len() * VISITS_PER_DATE);
    let patterns = Pattern::common_to(&texts);
    (texts, patterns)
}

fn call_to_read(patterns: &[Pattern]) -> Option<String> {
    let calls: Vec<_> =
        patterns.iter().map(|pattern| format!("datetime.strptime(text, {})", quoted(&pattern.text()))).collect();
    (!calls.is_empty()).then(|| series(&calls, "or"))
}

/// The call that reads the dates of a field, or the calls, if the day cannot be told from the month.
pub(in crate::report) fn call_to_read_dates(search: &Search, place: &Place) -> Option<String> {
    call_to_read(&dates_in(search, place, SAMPLE).1)
}

/// Two texts whose letters put the first after the second, although its day is earlier.
fn out_of_order<'a>(pattern: Pattern, sorted: &[&'a str], against: Option<&'a str>) -> Option<(&'a str, &'a str)> {
    let day_of = |text: &str| {
        let [year, month, day, ..] = pattern.key_of(text).or_else(|| Some(dates::read(text).first()?.1))?;
        Some([year, month, day])
    };
    let is_wrong = |&(after, before): &(&str, &str)| day_of(after).zip(day_of(before)).is_some_and(|(a, b)| a < b);
    match against {
        Some(bound) => sorted.iter().map(|&text| (text.max(bound), text.min(bound))).find(is_wrong),
        None => sorted.windows(2).map(|pair| (pair[1], pair[0])).find(is_wrong),
    }
}

/// The order has to be wrong however the dates are read.
pub(super) fn ordered_as_text(search: &Search, place: &Place, against: Option<&str>) -> Option<Finding> {
    // Most dates start with the year, and the first few show that.
    dates_in(search, place, 4).1.first().filter(|pattern| !pattern.text().starts_with("%Y"))?;
    let (mut texts, patterns) = dates_in(search, place, SAMPLE);
    let against = against.map(|bound| &bound[..bound.floor_char_boundary(LONGEST_DATE)]);
    texts.sort_unstable();
    let pairs: Option<Vec<_>> = patterns.iter().map(|&pattern| out_of_order(pattern, &texts, against)).collect();
    let (after, before) = *pairs?.first()?;
    let message = format!(
        "{} holds dates as text, so it was ordered letter by letter: {} comes after {}. Convert it with {} first.",
        place.field_name()?,
        quoted(after),
        quoted(before),
        call_to_read(&patterns)?
    );
    Some((WarningKind::DateAsText, message))
}
