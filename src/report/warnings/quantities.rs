//! Numbers that a response holds as text.

use super::{Finding, WarningKind};
use crate::report::places::{Place, Search};
use crate::report::wording::quoted;

const SAMPLE: usize = 2000;

/// The number in text such as `-1200.5`, `$1,200.50`, `12%` or an accountant's `(45.00)`.
pub(in crate::report) fn number_in(text: &str) -> Option<f64> {
    let owed = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let bare = owed.unwrap_or(text).trim().trim_end_matches('%').replace(['$', '€', '£', '¥', '₹', ','], "");
    let is_plain = text.len() <= 40 && bare.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
    let number: f64 = bare.parse().ok().filter(|_| is_plain)?;
    Some(if owed.is_some() { -number } else { number })
}

/// The texts of a field with their numbers, if that is all that it holds.
fn numeric_texts<'a>(search: &Search<'a>, place: &Place) -> Option<Vec<(&'a str, f64)>> {
    let as_number =
        |text: Option<&'a str>| text.filter(|text| text.len() <= 40).and_then(|text| Some((text, number_in(text)?)));
    as_number(search.sample(place, 8).iter().map(|value| value.text()).find(|text| *text != Some(""))?)?;
    search.spend(SAMPLE * 10);
    search
        .sample(place, SAMPLE)
        .into_iter()
        .filter(|value| value.text() != Some(""))
        .map(|value| as_number(value.text()))
        .collect()
}

fn advice(example: &str) -> &'static str {
    match example.parse::<f64>() {
        Ok(_) => "Convert it with float() or Decimal() first.",
        Err(_) => "Remove the symbols and separators, and convert it with float() or Decimal() first.",
    }
}

/// Text of one width, such as years and padded ids, sorts as its numbers do, and gets no warning.
pub(super) fn ordered_as_text(search: &Search, place: &Place, against: Option<&str>) -> Option<Finding> {
    let mut values = numeric_texts(search, place)?;
    let (after, before) = match against {
        Some(bound) => {
            let limit = number_in(bound)?;
            let (text, _) =
                *values.iter().find(|(text, number)| Some((*text).cmp(bound)) != number.partial_cmp(&limit))?;
            (text.max(bound), text.min(bound))
        }
        None => {
            values.sort_by(|a, b| a.0.cmp(b.0));
            values.windows(2).rfind(|pair| pair[0].1 > pair[1].1).map(|pair| (pair[1].0, pair[0].0))?
        }
    };
    let message = format!(
        "{} holds numbers as text, so it was ordered letter by letter: {} comes after {}. {}",
        place.field_name()?,
        quoted(after),
        quoted(before),
        advice(after)
    );
    Some((WarningKind::NumberAsText, message))
}

pub(super) fn text_against_number(search: &Search, place: &Place) -> Option<Finding> {
    let (name, (example, _)) = (place.field_name()?, *numeric_texts(search, place)?.first()?);
    let message = format!(
        "{name} holds numbers as text, such as {}, so it never equals a number. {}",
        quoted(example),
        advice(example)
    );
    Some((WarningKind::NumberAsText, message))
}
