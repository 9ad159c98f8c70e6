//! Hints for the errors that can be explained from the values at hand. `report/hints.rs` has those that need the script.

use super::prelude::*;
use super::text::suggest;

/// Looking for a hint is not charged, so it stops after this many entries.
const KEYS_SEARCHED: usize = 256;
const KEYS_LISTED: usize = 12;
const LONGEST_KEY_SHOWN: usize = 60;

fn shown(key: &str) -> String {
    let cut = key.floor_char_boundary(LONGEST_KEY_SHOWN);
    format!("'{}{}'", key[..cut].escape_debug(), if cut < key.len() { "..." } else { "" })
}

fn has_key(value: &Value, key: &str) -> bool {
    value.as_dict().is_some_and(|dict| matches!(dict.get_text(key), Ok(Some(_))))
}

impl Vm {
    /// For a key that `dict` lacks. An error that is about to be caught gets none.
    pub(super) fn hint_for_key(&mut self, dict: Dict, key: &Value) -> Option<String> {
        if self.handlers_active > 0 {
            return None;
        }
        let mut cursor = 0;
        let entries: Vec<_> =
            std::iter::from_fn(|| dict.next_entry(self, &mut cursor).ok()?).take(KEYS_SEARCHED).collect();
        let named = || entries.iter().filter_map(|(key, value)| Some((key.as_str()?, value)));
        let first_record = |value: &Value| value.item_at(0).filter(|item| item.as_dict().is_some());
        let Some(wanted) = key.as_str() else {
            let (list, _) = named().find(|(_, value)| first_record(value).is_some())?;
            return Some(format!("This is an object, not a list. Its list of records is at [{}].", shown(list)));
        };
        let further_in = named().find_map(|(name, value)| match first_record(value) {
            Some(record) if has_key(&record, wanted) => {
                Some(format!("The records in the list at [{}] have that key.", shown(name)))
            }
            _ => has_key(value, wanted).then(|| format!("It is one level down: [{}][{}].", shown(name), shown(wanted))),
        });
        further_in.or_else(|| suggest(wanted, named().map(|(name, _)| name))).or_else(|| {
            let listed: Vec<_> = named().take(KEYS_LISTED).map(|(name, _)| shown(name)).collect();
            let more = if dict.len() > listed.len() { " and more" } else { "" };
            (!listed.is_empty()).then(|| format!("The keys are {}{more}.", listed.join(", ")))
        })
    }
}

/// What a script most likely lacks when it uses one of these names unbound.
const MEANT_BY: [(&str, &str); 6] = [
    ("true", "Python writes it True."),
    ("false", "Python writes it False."),
    ("null", "Python writes it None."),
    ("np", "Did you forget `import numpy as np`?"),
    ("pd", "Did you forget `import pandas as pd`?"),
    ("plt", "Did you forget `import matplotlib.pyplot as plt`?"),
];

/// For an unbound name that is a module's, or that has a meaning by convention.
pub(super) fn hint_for_known_name(name: &str, modules: &[&'static Module]) -> Option<String> {
    let meant = MEANT_BY.iter().find(|(known, _)| *known == name).map(|(_, hint)| (*hint).into());
    meant.or_else(|| {
        modules.iter().any(|module| module.name == name).then(|| format!("Did you forget to import '{name}'?"))
    })
}

/// For an unbound name that a module has.
pub(super) fn hint_for_member(name: &str, modules: &[&'static Module]) -> Option<String> {
    let module = modules.iter().find(|module| module.names().any(|member| member == name))?;
    Some(format!("Did you forget `from {} import {name}`?", module.name))
}

pub(super) fn hint_for_attribute(owner: &Value, name: &str) -> Option<String> {
    has_key(owner, name).then(|| format!("It is a key, not an attribute: write [{}].", shown(name)))
}

/// What to use in place of the modules and built-ins that scripts most often reach for.
const SUBSTITUTES: &[(&str, &str)] = &[
    ("urllib.parse html", "Use re and the methods of str."),
    (
        "requests urllib urllib3 http httpx aiohttp socket",
        "Scripts have no network. The responses are in variables already.",
    ),
    (
        "os pathlib glob shutil tempfile subprocess input",
        "Scripts have no files or input. The responses are in variables already.",
    ),
    (
        "sklearn statsmodels",
        "Use statistics, which has linear_regression and correlation, or else scipy if it is listed.",
    ),
    ("numpy scipy", "Use statistics and math."),
    ("pandas polars pyspark duckdb sqlite3", "Use comprehensions, with collections.Counter and defaultdict to group."),
    ("matplotlib", "Return the numbers, or print them as a table."),
    ("seaborn plotly altair bokeh", "Use matplotlib.pyplot if it is listed, or else print the numbers as a table."),
    ("tabulate prettytable rich", "Lay the table out with f-string widths."),
    ("pytz tzlocal", "Use zoneinfo.ZoneInfo."),
    ("arrow pendulum dateparser", "Use datetime and dateutil.parser."),
    ("yaml toml tomllib pickle ujson orjson simplejson ast", "Use json."),
    ("regex", "Use re."),
    ("fuzzywuzzy rapidfuzz thefuzz Levenshtein", "Use difflib."),
    ("locale babel humanize", "Use format specs, such as f\"{amount:,.2f}\"."),
    ("logging traceback", "Use print."),
    ("attr attrs pydantic types", "Use dataclasses."),
    ("asyncio threading multiprocessing concurrent", "Use plain loops and functions."),
    ("eval exec compile", "Write the expression itself, or read data with json.loads."),
    ("globals locals", "The inputs are variables under their own names."),
    ("dir", "For the fields of a record, use list(record)."),
];

pub(crate) fn instead_of(name: &str) -> Option<String> {
    SUBSTITUTES.iter().find(|(names, _)| names.split(' ').any(|known| known == name)).map(|(_, hint)| (*hint).into())
}

/// The message and the hint for importing a module that is not among the `allowed`.
pub(crate) fn missing_module(name: &str, allowed: &[&'static Module]) -> (String, String) {
    let names: Vec<_> = allowed.iter().map(|module| module.name).collect();
    let missing = name.split('.').next().filter(|package| !names.contains(package)).unwrap_or(name);
    let advice = instead_of(name)
        .or_else(|| instead_of(missing))
        .or_else(|| suggest(name, names.iter().copied()))
        .map(|advice| advice + " ");
    let available = if names.is_empty() { "none".into() } else { names.join(", ") };
    (
        format!("No module named '{missing}'"),
        format!("{}The modules available are {available}.", advice.unwrap_or_default()),
    )
}
