//! What is shown of a summary at one level of detail. It serializes to the JSON form of a profile.

use serde::{Serialize, Serializer};

use super::formats::Format;
use super::summary::{Fields, Kind, Lengths, Number, Numbers, Summary, Variant};
use super::texts::{MAX_SHOWN_CHARS, Texts};
use crate::response::quoting::{cut, quoted, visible};

/// A script needs a key whole, so keys are cut later than values.
const KEY_CHARS: usize = 80;
/// How far each plain field is from the one before it. Lists of records are one apart, so they are left out last.
const FIELD_DISTANCE: usize = 8;

pub(super) struct Detail {
    /// With up to this many different values, all are listed.
    all_values: usize,
    /// With more, this many of the commonest are.
    commonest: usize,
    chars: usize,
    has_counts: bool,
}

pub(super) static DETAILS: [Detail; 8] = [
    Detail { all_values: 60, commonest: 8, chars: 60, has_counts: true },
    Detail { all_values: 32, commonest: 6, chars: 60, has_counts: true },
    Detail { all_values: 32, commonest: 5, chars: 48, has_counts: false },
    Detail { all_values: 20, commonest: 4, chars: 40, has_counts: false },
    Detail { all_values: 12, commonest: 3, chars: 32, has_counts: false },
    Detail { all_values: 10, commonest: 1, chars: 24, has_counts: false },
    Detail { all_values: 5, commonest: 0, chars: 24, has_counts: false },
    Detail { all_values: 0, commonest: 0, chars: 24, has_counts: false },
];

/// A value from the response.
pub(super) enum Shown {
    Text { text: String, is_cut: bool },
    Number(Number),
    Bool(bool),
}

impl Shown {
    fn text(text: &str, most: usize) -> Self {
        let (text, is_cut) = cut(text, most);
        Self::Text { text: text.into(), is_cut }
    }
}

impl Serialize for Shown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text { text, is_cut } => serializer.serialize_str(&(visible(text) + if *is_cut { "…" } else { "" })),
            Self::Number(number) => number.serialize(serializer),
            Self::Bool(flag) => flag.serialize(serializer),
        }
    }
}

/// A fraction to two places. It is 0 or 1 only if it is exactly that.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Rate(pub(super) f64);

impl Rate {
    fn of(part: usize, whole: usize) -> Option<Self> {
        let rounded = (100.0 * part as f64 / whole as f64).round() / 100.0;
        (part > 0).then(|| Self(if part == whole { 1.0 } else { rounded.clamp(0.001, 0.999) }))
    }
}

#[derive(Serialize)]
pub(super) struct Page {
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) root: View,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) left_out: Vec<String>,
}

/// Declares a struct whose members are left out of the JSON while they are empty.
macro_rules! sparse {
    ($name:ident { $($(#[$attribute:meta])* $member:ident: $type:ty,)* }) => {
        #[derive(Default, Serialize)]
        pub(super) struct $name {
            $($(#[$attribute])* #[serde(skip_serializing_if = "is_empty")] pub(super) $member: $type,)*
        }
    };
}

fn is_empty<T>(member: &T) -> bool
where
    for<'a> &'a T: IntoIterator,
{
    member.into_iter().next().is_none()
}

sparse!(View {
    #[serde(rename = "type")]
    type_name: Option<&'static str>,
    /// For a variant, the key that tells it, by having one of `is` or by being there.
    when: Option<Shown>,
    is: Vec<Shown>,
    /// Of a field's objects, those without the key.
    missing: Option<Rate>,
    null: Option<Rate>,
    /// For one type among several, how many of the values have it.
    share: Option<Rate>,
    /// The Python expression for a list or a map of records.
    path: Option<String>,
    /// The items of all the lists, or the entries of all the maps.
    count: Option<usize>,
    /// The least and the greatest length, if there are several lists or maps, or the text is long.
    length: Option<[usize; 2]>,
    lines: Option<usize>,
    /// `prose`, `HTML` and the like.
    notes: Vec<&'static str>,
    empty: Option<Rate>,
    #[serde(rename = "true")]
    trues: Option<Rate>,
    range: Option<[Number; 2]>,
    formats: Vec<FormatView>,
    distinct: Option<usize>,
    /// Every value that occurs.
    values: Vec<Shown>,
    commonest: Vec<Shown>,
    /// How often each of `values` or `commonest` occurs.
    counts: Vec<usize>,
    examples: Vec<Shown>,
    types: Vec<View>,
    keys: Option<Box<View>>,
    items: Option<Box<View>>,
    positions: Vec<View>,
    #[serde(serialize_with = "as_map")]
    fields: Vec<(Shown, View)>,
    variants: Vec<View>,
    /// How many fields, positions or variants are not shown.
    more: Option<usize>,
});

sparse!(FormatView {
    kind: Option<&'static str>,
    patterns: Vec<String>,
    share: Option<Rate>,
    range: Option<[Shown; 2]>,
    order: Option<&'static str>,
    examples: Vec<Shown>,
});

fn as_map<S: Serializer>(fields: &[(Shown, View)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(key, view)| (key, view)))
}

impl Page {
    /// Fields that are further than `reach` from the root are left out.
    pub(super) fn new(name: &str, summary: &Summary, detail: &Detail, reach: usize) -> Self {
        let mut viewer = Viewer { detail, reach, omitted_parts: false, unread_parts: false, omitted_values: false };
        let root = viewer.summary(summary, &Place { path: name.into(), key: "", distance: 0 });
        let omissions = [
            (viewer.omitted_parts, "the fields counted as more, for lack of room"),
            (viewer.unread_parts, "what is nested too deep or too wide"),
            (viewer.omitted_values && detail.commonest > 0, "values other than the commonest, examples and ranges"),
            (viewer.omitted_values && detail.commonest == 0, "most values, for lack of room"),
        ];
        let left_out = omissions.into_iter().filter(|(applies, _)| *applies).map(|(_, what)| what.into());
        Self { name: name.into(), root, left_out: left_out.collect() }
    }
}

struct Place<'a> {
    path: String,
    /// The nearest key above.
    key: &'a str,
    distance: usize,
}

impl Place<'_> {
    /// A name for the index of the list here, which the lists around it have not used.
    fn index_name(&self) -> &'static str {
        ["i", "j", "k"].into_iter().find(|name| !self.path.contains(&format!("[{name}]"))).unwrap_or("n")
    }

    fn inside(&self, subscript: &str, further: usize) -> Self {
        Self { path: format!("{}[{subscript}]", self.path), key: self.key, distance: self.distance + further }
    }
}

struct Viewer<'a> {
    detail: &'a Detail,
    reach: usize,
    omitted_parts: bool,
    unread_parts: bool,
    omitted_values: bool,
}

impl Viewer<'_> {
    fn summary(&mut self, summary: &Summary, place: &Place) -> View {
        let view = match &summary.kinds[..] {
            [] => return View { type_name: Some("null"), ..View::default() },
            [(count, kind)] => self.kind(*count, kind, place),
            kinds => {
                let view = |(count, kind): &(usize, Kind)| View {
                    share: Rate::of(*count, summary.count),
                    ..self.kind(*count, kind, place)
                };
                View { type_name: Some("mixed"), types: kinds.iter().map(view).collect(), ..View::default() }
            }
        };
        View { null: Rate::of(summary.nulls, summary.count), ..view }
    }

    fn kind(&mut self, count: usize, kind: &Kind, place: &Place) -> View {
        let (type_name, view) = match kind {
            Kind::Bool { trues } if [0, count].contains(trues) => {
                ("bool", View { values: vec![Shown::Bool(*trues > 0)], ..View::default() })
            }
            Kind::Bool { trues } => ("bool", View { trues: Rate::of(*trues, count), ..View::default() }),
            Kind::Number(numbers @ Numbers { floats: 0, .. }) => ("int", self.numbers(count, numbers, place.key)),
            Kind::Number(numbers) if numbers.floats == count => ("float", self.numbers(count, numbers, place.key)),
            Kind::Number(numbers) => ("int or float", self.numbers(count, numbers, place.key)),
            Kind::Text(texts) => ("str", self.texts(count, texts)),
            Kind::List { lengths, items } => {
                ("list", self.collection(count, *lengths, items, place, place.index_name()))
            }
            Kind::Map { lengths, keys, values } => {
                let mut keys = View { type_name: Some("str"), ..self.texts(lengths.total, keys) };
                keys.notes.retain(|&note| note != "unique");
                ("dict", View { keys: Some(Box::new(keys)), ..self.collection(count, *lengths, values, place, "key") })
            }
            Kind::Rows(positions) => ("list", self.rows(positions, place)),
            Kind::Record(fields, variants) => ("dict", self.record(count, fields, variants, place)),
            Kind::Unread(type_name) => {
                self.unread_parts = true;
                (*type_name, View { notes: vec!["not examined"], ..View::default() })
            }
        };
        View { type_name: Some(type_name), ..view }
    }

    fn collection(&mut self, count: usize, lengths: Lengths, items: &Summary, place: &Place, subscript: &str) -> View {
        let inside = place.inside(subscript, usize::from(items.has_containers()));
        let is_shown = lengths.total > 0 && inside.distance <= self.reach;
        self.omitted_parts |= lengths.total > 0 && !is_shown;
        View {
            path: items.has_containers().then(|| place.path.clone()),
            count: Some(lengths.total),
            length: (count > 1).then_some([lengths.min, lengths.max]),
            items: is_shown.then(|| Box::new(self.summary(items, &inside))),
            ..View::default()
        }
    }

    fn rows(&mut self, positions: &[Summary], place: &Place) -> View {
        let places = (0..).map(|index| place.inside(&index.to_string(), (index + 1) * FIELD_DISTANCE));
        let reach = self.reach;
        let shown = positions.iter().zip(places).take_while(|(_, place)| place.distance <= reach);
        let shown: Vec<_> = shown.map(|(summary, place)| self.summary(summary, &place)).collect();
        let more = self.omit(positions.len() - shown.len());
        View { length: Some([positions.len(); 2]), positions: shown, more, ..View::default() }
    }

    fn omit(&mut self, count: usize) -> Option<usize> {
        self.omitted_parts |= count > 0;
        (count > 0).then_some(count)
    }

    fn record(&mut self, count: usize, fields: &Fields, variants: &[Variant], place: &Place) -> View {
        let mut view = self.fields(count, fields, place);
        for (position, variant) in variants.iter().enumerate() {
            let distance = place.distance + (position + 1) * FIELD_DISTANCE / 2;
            if distance > self.reach {
                view.more = self.omit(view.more.unwrap_or(0) + variants.len() - position);
                break;
            }
            view.variants.push(View {
                count: Some(variant.count),
                when: variant.key.as_ref().map(|key| Shown::text(key, KEY_CHARS)),
                is: variant.values.iter().map(|value| Shown::text(value, self.detail.chars.max(48))).collect(),
                ..self.fields(
                    variant.count,
                    &variant.fields,
                    &Place { path: place.path.clone(), key: place.key, distance },
                )
            });
        }
        view
    }

    fn fields(&mut self, count: usize, Fields { fields, unread }: &Fields, place: &Place) -> View {
        let (mut shown, mut distances) = (Vec::new(), [0; 2]);
        for (key, summary) in fields {
            let further = &mut distances[usize::from(summary.holds_records)];
            *further += if summary.holds_records { 1 } else { FIELD_DISTANCE };
            if place.distance + *further <= self.reach {
                let view = self.summary(summary, &Place { key, ..place.inside(&quoted(key, KEY_CHARS), *further) });
                shown.push((
                    Shown::text(key, KEY_CHARS),
                    View { missing: Rate::of(count - summary.count, count), ..view },
                ));
            }
        }
        View { more: self.omit(fields.len() - shown.len() + unread), fields: shown, ..View::default() }
    }

    fn numbers(&mut self, count: usize, numbers: &Numbers, key: &str) -> View {
        let distinct = numbers.values.len();
        let is_enum = distinct == 1 || (1..=self.detail.all_values.min(count / 2)).contains(&distinct);
        self.omitted_values |= self.detail.all_values == 0;
        let notes = [
            (numbers.not_finite > 0).then_some("some NaN or infinite"),
            numbers.range.and_then(|range| unix_time(key, range)),
        ];
        View {
            range: numbers.range.filter(|_| distinct != 1 && self.detail.all_values > 0),
            values: numbers.values.iter().filter(|_| is_enum).map(|&number| Shown::Number(number)).collect(),
            notes: notes.into_iter().flatten().collect(),
            ..View::default()
        }
    }

    fn texts(&mut self, count: usize, texts: &Texts) -> View {
        let Detail { all_values, commonest, chars, has_counts } = *self.detail;
        let is_unique = texts.distinct == count && count > 1;
        let notes = [
            (texts.is_prose, "prose"),
            (texts.has_html, "HTML"),
            (is_unique && all_values > 0, "unique"),
            (texts.is_uncounted, "more distinct than counted"),
        ];
        let mut view = View {
            notes: notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect(),
            length: (texts.chars.max > 100).then_some([texts.chars.min, texts.chars.max]),
            empty: Rate::of(texts.empty, count),
            ..View::default()
        };
        if let Some((lines, first)) = &texts.lines {
            let shown: Vec<_> =
                first.iter().take(commonest).map(|line| Shown::text(line, MAX_SHOWN_CHARS.min(4 * chars))).collect();
            self.omitted_values |= shown.len() < *lines;
            return View { lines: Some(*lines), examples: shown, ..view };
        }
        // A few stray numerals in a column of names are no format of it.
        let filled = count - texts.empty;
        let formatted: usize = texts.formats.iter().map(|format| format.count).sum();
        if formatted * 2 > filled {
            view.formats =
                texts.formats.iter().take(commonest.max(2)).map(|format| self.format(format, filled)).collect();
        }
        let is_explained = formatted >= filled && !view.formats.is_empty();
        let repeats = texts.distinct * 2 <= count;
        let most_listed = if is_explained {
            all_values.min(12)
        } else if repeats {
            all_values
        } else {
            all_values.min(20)
        };
        let listed =
            |most: usize| texts.common.iter().take(most).map(|(text, _)| Shown::text(text, chars)).collect::<Vec<_>>();
        if texts.distinct <= most_listed && (repeats || !is_explained) && texts.chars.max <= MAX_SHOWN_CHARS {
            view.values = listed(texts.distinct);
        } else if !is_explained {
            self.omitted_values = true;
            view.distinct = (!is_unique && count > 1 && all_values > 0).then_some(texts.distinct);
            let stand_out = texts.common.first().is_some_and(|&(_, top)| top >= 5 && top * 200 >= count);
            if (repeats || stand_out) && texts.chars.max <= MAX_SHOWN_CHARS {
                view.commonest = listed(texts.common.iter().take(commonest).filter(|&&(_, count)| count > 1).count());
            } else {
                view.examples = listed(commonest.div_ceil(4));
            }
        }
        if formatted < filled && !view.formats.is_empty() && view.values.is_empty() {
            view.examples = texts.unformatted.iter().take(commonest).map(|text| Shown::text(text, chars)).collect();
        }
        if has_counts && texts.distinct > 1 && texts.distinct < count {
            view.counts =
                texts.common.iter().take(view.values.len() + view.commonest.len()).map(|&(_, count)| count).collect();
        }
        view
    }

    fn format(&self, format: &Format, filled: usize) -> FormatView {
        let shown = |text: &String| Shown::text(text, MAX_SHOWN_CHARS);
        let has_values = self.detail.all_values > 0;
        FormatView {
            kind: Some(format.kind),
            patterns: format.patterns.clone(),
            share: Rate::of(format.count, filled).filter(|_| format.count < filled),
            range: format.range.as_ref().filter(|_| has_values).map(|range| range.each_ref().map(shown)),
            order: format.order,
            examples: format.examples.iter().take(self.detail.all_values).map(shown).collect(),
        }
    }
}

/// Numbers between 2000 and 2100 in seconds or milliseconds, under a key that speaks of time.
fn unix_time(key: &str, range: [Number; 2]) -> Option<&'static str> {
    let lowered = key.to_lowercase();
    let is_of_time =
        ["time", "date", "created", "updated", "modified", "expire", "epoch"].iter().any(|word| lowered.contains(word))
            || ["_at", "At", "_ts"].iter().any(|ending| key.ends_with(ending))
            || ["t", "ts"].contains(&key);
    let is_within = |unit: f64| range.iter().all(|end| (9.4e8..4.1e9).contains(&(end.as_float() / unit)));
    let units = [(1.0, "likely Unix seconds"), (1e3, "likely Unix milliseconds")];
    units.into_iter().find(|&(unit, _)| is_of_time && is_within(unit)).map(|(_, note)| note)
}
