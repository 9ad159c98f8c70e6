//! Hints that need the script and the inputs: the field that was null or text, and the list inside an envelope.

use super::places::{Found, Place, Search, Step};
use super::reading::{Doubt, Reading};
use super::warnings::{call_to_read_dates, list_in_envelope, number_in};
use super::wording::{number, quoted, series};
use super::{ErrorKind, RunError};
use crate::origin::Origin;
use crate::response::dates;
use crate::syntax::{Source, Span};

const CLASS_FOR_MODULE: &str = "It belongs to the class. Write `from datetime import datetime`.";
const MODULE_FOR_CLASS: &str =
    "`datetime` is the class here, not the module. Import each name: `from datetime import datetime, timedelta`.";

/// For the `TypeError`s and `AttributeError`s whose message has the first text.
const ADVICE: [(&str, &str); 10] = [
    ("module 'datetime' has no attribute 'strptime'", CLASS_FOR_MODULE),
    ("module 'datetime' has no attribute 'fromisoformat'", CLASS_FOR_MODULE),
    ("module 'datetime' has no attribute 'now'", CLASS_FOR_MODULE),
    ("'datetime.datetime' has no attribute 'datetime'", MODULE_FOR_CLASS),
    ("'datetime.datetime' has no attribute 'timedelta'", MODULE_FOR_CLASS),
    ("'datetime.datetime' has no attribute 'timezone'", MODULE_FOR_CLASS),
    (
        "offset-naive and offset-aware",
        "Give both a zone, with `.replace(tzinfo=timezone.utc)` or `datetime.now(timezone.utc)`.",
    ),
    ("'decimal.Decimal' and 'float'", "Convert the float with `Decimal(str(x))`."),
    ("'float' and 'decimal.Decimal'", "Convert the float with `Decimal(str(x))`."),
    ("the JSON object must be str, bytes or bytearray, not ", "Inputs are parsed already: use the variable as it is."),
];

const UNREAD_DATE: [&str; 3] = ["does not match format", "unconverted data remains", "Invalid isoformat string"];

struct Advisor<'a> {
    /// Where the exception happened.
    span: Span,
    /// The record at fault, and the position of its input.
    record: Option<(usize, Found<'a>)>,
    reading: &'a Reading<'a>,
    search: &'a Search<'a>,
    source: &'a Source,
}

/// A better hint than the one that the error has, if there is one.
pub(super) fn hint<'a>(
    error: &RunError,
    (span, origin): (Span, Origin),
    reading: &'a Reading<'a>,
    search: &'a Search<'a>,
    source: &'a Source,
) -> Option<String> {
    let record = origin
        .as_record()
        .and_then(|number| Some((search.inputs.holder(number), search.inputs.record(number)?.found())));
    let (advisor, message) = (Advisor { span, record, reading, search, source }, error.message());
    let class = error.type_name().filter(|_| error.kind() == ErrorKind::Exception)?;
    let is_text_for_record =
        message.starts_with("string indices") || message.starts_with("'str' object has no attribute");
    if let Some((_, advice)) = ADVICE.iter().find(|(symptom, _)| {
        matches!(class, "TypeError" | "AttributeError") && message.contains(symptom) && !message.contains("NoneType")
    }) {
        return Some((*advice).into());
    }
    match class {
        "TypeError" | "AttributeError" if message.contains("NoneType") || message.ends_with("not None") => {
            advisor.null_field()
        }
        "TypeError" | "AttributeError" if is_text_for_record => advisor.envelope(),
        "AttributeError" if message.starts_with("'dict' object") && error.hint().is_none() => advisor.envelope_here(),
        "TypeError" if message.starts_with("unhashable type: 'slice'") => advisor.envelope_here(),
        "TypeError" | "AttributeError"
            if message.starts_with("list indices must be integers or slices, not str")
                || message.starts_with("'list' object has no attribute") =>
        {
            (error.hint().is_none() && !message.contains("attribute")
                || ["'get'", "'items'", "'keys'", "'values'"].iter().any(|name| message.ends_with(name)))
            .then(|| "This is a list, not an object. Loop over its items, or pick one by position.".into())
        }
        "TypeError" if message.starts_with("unhashable type") => advisor.container_as_key(message),
        "TypeError" if message.contains("str") => advisor.text_field(),
        "ValueError"
            if message.starts_with("could not convert")
                || message.starts_with("invalid literal")
                || message.contains("of type 'str'") =>
        {
            advisor.text_field()
        }
        "ValueError" if UNREAD_DATE.iter().any(|symptom| message.contains(symptom)) => advisor.unread_date(),
        "IndexError" => advisor.empty_list(),
        "NameError" if error.hint().is_none() => advisor.input_names(),
        "InvalidOperation" => advisor.text_field(),
        "KeyError" => advisor.sometimes_absent(message).or_else(|| advisor.unstarted_total()),
        _ => None,
    }
}

impl<'a> Advisor<'a> {
    /// The fields that the failed expression used.
    fn fields(&self) -> impl Iterator<Item = &'a (Span, Place<'a>)> {
        let Span { start, end } = self.span;
        self.reading
            .fields
            .iter()
            .filter(move |(span, place)| start <= span.start && span.end <= end && !place.split().1.is_empty())
            .take(64)
    }

    /// A field of the record at fault: `None` if it is no field of that record, and `Some(None)` if its key is absent.
    fn value_of(&self, place: &Place) -> Option<Option<Found<'a>>> {
        let (input, record) = self.record.filter(|(input, _)| place.input.is_none_or(|own| own == *input))?;
        let start = if place.is_in_record() || place.input.is_none() {
            record
        } else {
            Found::root(&self.search.inputs.0[input].response.0)
        };
        let mut keys =
            place.split().1.iter().filter_map(|step| if let Step::Key(key) = step { Some(*key) } else { None });
        Some(keys.try_fold(start, |object, key| object.member(key)))
    }

    fn null_field(&self) -> Option<String> {
        let null = self.fields().find(|(_, place)| self.value_of(place).flatten().is_some_and(Found::is_null));
        let absent = || {
            self.fields()
                .find(|(_, place)| place.input.is_some() && self.value_of(place).is_some_and(|value| value.is_none()))
        };
        let Some((span, place)) = null.or_else(absent) else { return self.mentioned_null() };
        let count =
            |test: fn(Found) -> bool, place: &Place| self.search.count(place, test).filter(|_| place.is_in_record());
        let records = Place { input: place.input, steps: place.split().0.to_vec() };
        let share = count(|_| true, &records).zip(count(|value| !value.is_null(), place));
        let share = share.map_or(String::new(), |(all, filled)| {
            format!(" ({} of {} records have no value for it)", number(all.saturating_sub(filled)), number(all))
        });
        let (name, state) = (place.field_name()?, if null.is_some() { "null" } else { "absent" });
        let example = self.search.example(place);
        let default = match example {
            Some(example) if example.is_object() => "{}",
            Some(example) if example.is_array() => "[]",
            Some(example) if example.text().is_some() => "\"\"",
            _ => "0",
        };
        let code = self
            .source
            .text()
            .get(span.start as usize..span.end as usize)
            .filter(|code| code.len() < 80 && code.ends_with([']', ')']) && *span != self.span);
        let fix = code.map_or(format!("`or {default}`"), |code| format!("`({code} or {default})`"));
        Some(format!("{name} is {state} in this record{share}. Leave such records out, or give a default with {fix}."))
    }

    /// For a value that was not followed: the null fields of the record whose keys the script has in quotes.
    fn mentioned_null(&self) -> Option<String> {
        let (_, record) = self.record?;
        let is_mentioned =
            |key: &str| ["\"", "'"].iter().any(|quote| self.source.text().contains(&format!("{quote}{key}{quote}")));
        let objects = record.nested_objects().into_iter();
        let nulls =
            objects.flat_map(|(_, object)| object.entries().take(256)).filter(|(_, value)| value.is_null()).take(64);
        let names: Vec<_> =
            nulls.filter(|(key, _)| is_mentioned(key)).take(4).map(|(key, _)| super::wording::field(key)).collect();
        let verb = if names.len() == 1 { "is" } else { "are" };
        (!names.is_empty()).then(|| {
            format!(
                "{} {verb} null in this record. Leave such records out, or give a default with `or`.",
                series(&names, "and")
            )
        })
    }

    /// The fields of the failed expression that hold text, each with that of the record at fault or else an example.
    fn texts(&self) -> Vec<(&'a Place<'a>, &'a str)> {
        let text_of = |place: &Place| self.value_of(place).flatten().or_else(|| self.search.example(place))?.text();
        self.fields().filter_map(|(_, place)| Some((place, text_of(place)?))).collect()
    }

    /// How many of a field's values are as the one at fault, as ` (2 of 8 records)`.
    fn share(&self, place: &Place, is_alike: fn(Found) -> bool) -> String {
        if !place.is_in_record() {
            return String::new();
        }
        let counts = self.search.count(place, is_alike).zip(self.search.count(place, |_| true));
        counts.map_or(String::new(), |(alike, all)| format!(" ({} of {} records)", number(alike), number(all)))
    }

    fn blank_field(&self, place: &Place) -> Option<String> {
        let (name, share) = (place.field_name()?, self.share(place, |value| value.text() == Some("")));
        Some(format!("{name} is empty text here{share}. Leave such records out, or give a default with `or`."))
    }

    fn unread_date(&self) -> Option<String> {
        let [(place, text)] = self.texts()[..] else { return None };
        if text.is_empty() {
            return self.blank_field(place);
        }
        let advice = match call_to_read_dates(self.search, place) {
            Some(call) => format!(" Read it with {call}."),
            None if dates::read(text).is_empty() => String::new(),
            None => " No one format reads all its values. Try dateutil.parser.parse.".into(),
        };
        Some(format!("{} is {} here.{advice}", place.field_name()?, quoted(text)))
    }

    fn empty_list(&self) -> Option<String> {
        let is_empty = |value: Found| value.is_array() && value.children().len() == 0;
        let (_, place) = self.fields().find(|(_, place)| self.value_of(place).flatten().is_some_and(is_empty))?;
        let (name, share) = (place.field_name()?, self.share(place, is_empty));
        Some(format!("{name} is an empty list in this record{share}. Test it before you index it."))
    }

    fn container_as_key(&self, message: &str) -> Option<String> {
        let (_, place) = self.fields().last()?;
        let (name, example) = (place.field_name()?, self.search.example(place)?);
        if example.is_array() && message.ends_with("'list'") {
            return Some(format!(
                "{name} is a list, which cannot be a key. Loop over its items, or use tuple() of it."
            ));
        }
        let keys: Vec<_> = example.entries().take(4).map(|(key, _)| format!("[{}]", quoted(key))).collect();
        (!keys.is_empty() && message.ends_with("'dict'"))
            .then(|| format!("{name} is an object, which cannot be a key. Use its {}.", series(&keys, "or")))
    }

    /// For `totals[key] += amount` with a key that has no total yet.
    fn unstarted_total(&self) -> Option<String> {
        let line = self.source.text().get(self.span.start as usize..)?.lines().next()?;
        let target = line.split_once("+=")?.0.trim_end();
        let fails_at_target = self.span.end - self.span.start >= target.len() as u32;
        let has_constant_key = target.ends_with("\"]") || target.ends_with("']");
        (fails_at_target && !has_constant_key).then(|| {
            "A new key has no value to add to. Use a collections.defaultdict, such as defaultdict(int).".into()
        })
    }

    fn input_names(&self) -> Option<String> {
        let names = self.search.inputs.0.iter().map(|input| &input.name).filter(|name| !name.contains('#'));
        let names: Vec<_> = names.take(12).cloned().collect();
        let subject = if names.len() == 1 { "input is" } else { "inputs are" };
        (!names.is_empty()).then(|| format!("The {subject} in {}.", series(&names, "and")))
    }

    fn text_field(&self) -> Option<String> {
        let texts = self.texts();
        if let Some((place, _)) = texts.iter().find(|(_, text)| text.is_empty()) {
            return self.blank_field(place);
        }
        let (place, text) =
            texts.iter().find(|(_, text)| number_in(text).is_some()).or(texts.first().filter(|_| texts.len() == 1))?;
        let advice = match (number_in(text), text.parse::<f64>()) {
            (Some(_), Ok(_)) => " Convert it with float() or Decimal().",
            (Some(_), Err(_)) => " Remove the symbols and separators, and then convert it with float() or Decimal().",
            (None, _) => "",
        };
        Some(format!("{} is the text {} here.{advice}", place.field_name()?, quoted(text)))
    }

    fn envelope(&self) -> Option<String> {
        let mut doubts = self.reading.doubts.iter().rev();
        let place = doubts.find_map(|(_, doubt)| match doubt {
            Doubt::TakenForList { place, was_counted: false } => Some(place),
            _ => None,
        })?;
        Some(match list_in_envelope(self.search, place) {
            Some((name, list, _)) => {
                format!("{name} is an object, so the loop went over its keys. Its records are in {list}.")
            }
            None => "A loop over an object gives its keys. For the records, loop over .values().".into(),
        })
    }

    fn envelope_here(&self) -> Option<String> {
        let Span { start, end } = self.span;
        let mut used = self.reading.fields.iter().filter(|(span, _)| start <= span.start && span.end <= end).take(64);
        let (name, list, _) = used.find_map(|(_, place)| list_in_envelope(self.search, place))?;
        Some(format!("{name} is an object, not a list. Its records are in {list}."))
    }

    /// For a key that other records have.
    fn sometimes_absent(&self, message: &str) -> Option<String> {
        let (_, place) = self.fields().filter(|(span, _)| *span == self.span).last()?;
        let key = place.last_key().filter(|key| place.is_in_record() && message.trim_matches('\'') == *key)?;
        let holders = Place { input: place.input, steps: place.steps.split_last()?.1.to_vec() };
        let (having, all) = (self.search.count(place, |_| true)?, self.search.count(&holders, Found::is_object)?);
        (1..all).contains(&having).then(|| {
            format!(
                "Only {} of {} records have {}. Use .get({}), with a default if one makes sense.",
                number(having),
                number(all),
                quoted(key),
                quoted(key)
            )
        })
    }
}
