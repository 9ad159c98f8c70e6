//! Reads the methods and the functions of pandas that filter, join, sort, group and sum up.

use super::Reader;
use super::calls::Given;
use super::meaning::{Meaning, Note, Shape};
use super::tables::{Rows, Table, period_name};
use crate::report::places::Found;
use crate::report::wording::{counted, cut_to, field, number};
use crate::syntax::Span;

/// Methods that sum a column up, and what their result is called.
const SUMMARIES: [(&str, &str); 11] = [
    ("sum", "total"),
    ("mean", "mean"),
    ("median", "median"),
    ("min", "smallest"),
    ("max", "largest"),
    ("std", "sample standard deviation"),
    ("var", "sample variance"),
    ("count", "count"),
    ("nunique", "number of different values"),
    ("first", "first"),
    ("last", "last"),
];

/// Methods that change only how the cells are held or shown.
const RESHAPERS: &str = "copy to_dict tolist to_list to_string to_markdown to_csv to_json to_frame to_numpy item items reset_index sort_index";

impl<'a> Reader<'a> {
    /// `None` for a function that is not pandas', or is not known here.
    pub(super) fn table_function(&mut self, name: &str, given: &Given<'a>, span: Span) -> Option<Meaning<'a>> {
        let first = given.positional.first()?;
        Some(match (name, first.table(), &given.positional[..]) {
            ("pandas.DataFrame" | "pandas.json_normalize" | "pandas.Series", None, [list])
                if given.has_only(&["columns", "name"]) =>
            {
                let items = self.items_of(list, span);
                let record = items.item.data().filter(|data| data.place.input.is_some()).map(|data| data.place.clone());
                let noun =
                    Some(items.noun).filter(|noun| noun != super::loops::UNKNOWN_NOUN && !noun.starts_with("keys of"));
                if record.is_none() && name != "pandas.Series" {
                    self.point_to(span);
                }
                self.add_table(Table {
                    record,
                    noun,
                    cell: (name == "pandas.Series").then_some(items.item),
                    ..Table::default()
                })
            }
            ("pandas.to_datetime" | "pandas.to_numeric", Some(table), [_])
                if given.has_only(&["errors", "format", "utc"]) =>
            {
                let cell = self.cell(first);
                let mut converted = Meaning::derived(cell.name.clone(), &[&cell]);
                if let Some(name) = cell
                    .operand()
                    .filter(|_| given.keyword("errors").is_some_and(|errors| errors.text() != Some("raise")))
                {
                    converted.note(Note::Assumption(format!("counting an unreadable {name} as missing")));
                }
                self.series_of(table, converted)
            }
            ("pandas.merge", Some(table), [_, other]) => self.joined_tables(table, other, given, None, span)?,
            ("len", Some(table), [_]) if self.tables[table].key.is_none() => {
                let rows = self.tables[table].counted(None);
                self.say(span, format!("counted {rows}"), &[]);
                Meaning::of(Shape::Summary).named(format!("the number of {}", rows.trim_start_matches("the ")))
            }
            ("round", Some(_), _) => first.clone(),
            _ if name.starts_with("pandas.") && given.positional.iter().any(|part| part.table().is_some()) => {
                self.point_to(span);
                self.add_table(Table::default())
            }
            _ => return None,
        })
    }

    pub(super) fn table_method(
        &mut self,
        table: usize,
        name: &'a str,
        given: &Given<'a>,
        rows: Rows,
        span: Span,
    ) -> Meaning<'a> {
        let rows = rows.filter(|_| !self.is_shared);
        let of_cells = self.tables[table].cell.clone().and_then(|cell| self.cell_method(&cell, name, given, span));
        let known = match of_cells {
            Some(cell) => Some(self.series_of(table, cell)),
            None if given.is_spread => None,
            None => self.step(table, name, given, rows, span),
        };
        let result = known.unwrap_or_else(|| self.unknown_step(table, span));
        if given.keyword("inplace").is_some() || matches!(name, "insert" | "pop" | "update") {
            self.tables[table] = result.table().map(|changed| self.tables[changed].clone()).unwrap_or_default();
        }
        result
    }

    fn step(&mut self, table: usize, name: &'a str, given: &Given<'a>, rows: Rows, span: Span) -> Option<Meaning<'a>> {
        let mut own = self.tables[table].clone();
        let (first, all) = (given.positional.first(), own.counted(rows.map(|rows| rows.0)));
        let columns = |this: &mut Self, keyword| match given.keyword(keyword).or(first) {
            Some(given) => Some(this.columns_named(table, given)),
            None => this.tables[table].cell.clone(),
        };
        let is_plain = given.positional.len() <= 1 && own.key.is_none();
        match name {
            _ if RESHAPERS.split(' ').any(|reshaper| reshaper == name) => {
                if let Some(cell) = own.cell.clone() {
                    self.say_shown(&cell, span);
                }
                own.cell = own.cell.filter(|_| !matches!(name, "reset_index" | "to_frame"));
                if name.starts_with("to") && name != "to_frame" || name.starts_with("item") {
                    return Some(Meaning::default());
                }
            }
            "round" if own.cell.is_none() => (own.record, own.columns) = (None, Vec::new()),
            "set_index" if given.has_only(&["inplace"]) => {}
            "assign" if is_plain && first.is_none() => {
                let changed = self.add_table(own);
                for (name, value) in &given.keywords {
                    self.set_column(changed.table()?, name, value, span);
                }
                return Some(changed);
            }
            "query" if is_plain => {
                let query = first?.text()?;
                self.doubt_query(table, query, span);
                self.say_kept(
                    table,
                    rows,
                    format!("where `{}`", cut_to(&query.replace(['\n', '`'], " "), 120)),
                    &[],
                    span,
                );
            }
            "dropna" if is_plain && first.is_none() && given.has_only(&["subset", "inplace"]) => {
                let columns =
                    columns(self, "subset").unwrap_or_else(|| Meaning::default().named("every column".to_owned()));
                self.say_kept(table, rows, format!("that have {}", columns.operand()?), &[&columns], span);
            }
            "drop_duplicates" if is_plain && given.has_only(&["subset", "keep", "inplace", "ignore_index"]) => {
                let columns =
                    columns(self, "subset").unwrap_or_else(|| Meaning::default().named("distinct row".to_owned()));
                let end = given
                    .keyword("keep")
                    .map_or(Some("first"), Meaning::text)
                    .filter(|end| matches!(*end, "first" | "last"))?;
                self.say_kept(
                    table,
                    rows,
                    format!("by taking the {end} of each {}", columns.operand()?),
                    &[&columns],
                    span,
                );
            }
            "sort_values" if is_plain && given.has_only(&["by", "ascending", "inplace", "ignore_index", "kind"]) => {
                let (key, ascends) = (columns(self, "by")?, given.flag("ascending", true)?);
                self.say(
                    span,
                    format!(
                        "sorted {all} by {}, {} first",
                        key.operand()?,
                        if ascends { "smallest" } else { "largest" }
                    ),
                    &[&key],
                );
                self.doubt_order(&key, None, span);
            }
            "head" | "tail" if is_plain => {
                let count = number(
                    rows.and_then(|rows| rows.1)
                        .map(|kept| kept as i64)
                        .or(first.map_or(Some(5), Meaning::integer).filter(|&count| count >= 0))?,
                );
                self.say(
                    span,
                    format!("took the {} {count} of {all}", if name == "head" { "first" } else { "last" }),
                    &[],
                );
            }
            "nlargest" | "nsmallest" if own.key.is_none() && given.has_only(&["columns"]) => {
                let key = given
                    .positional
                    .get(1)
                    .or(given.keyword("columns"))
                    .map(|by| self.columns_named(table, by))
                    .or(own.cell.clone())?;
                self.say_kept(
                    table,
                    Some(rows.filter(|rows| rows.1.is_some())?),
                    format!("with the {} {}", &name[1..], key.operand()?),
                    &[&key],
                    span,
                );
            }
            "merge" if is_plain => return self.joined_tables(table, first?, given, rows, span),
            "groupby" if is_plain && given.has_only(&["by", "as_index", "sort", "observed", "dropna"]) => {
                let mut key = columns(self, "by")
                    .filter(|_| own.cell.is_none() || first.is_some_and(|by| by.table().is_some()))?;
                if given.flag("dropna", true)? && self.has_nulls(&key) {
                    key.note(Note::Assumption(format!("leaving out those with no {}", key.operand()?)));
                }
                own.key = Some(key);
            }
            "resample" if is_plain && given.has_only(&["on"]) => {
                let times = given.keyword("on").map_or(Some("the index".into()), |on| on.text().map(field))?;
                own.key = Some(Meaning::default().named(format!("the {} of {times}", period_name(first?)?)));
            }
            "value_counts" if first.is_none() && given.has_only(&["sort", "ascending"]) && own.key.is_none() => {
                let key = own.cell.clone()?;
                return self.summarised(Table { key: Some(key), ..own }, &[("size", Meaning::default())], rows, span);
            }
            "agg" | "aggregate" if given.positional.len() <= 1 => {
                let wanted = self.aggregations(table, given)?;
                return self.summarised(own, &wanted, rows, span);
            }
            _ if first.is_none()
                && given.has_only(&["numeric_only"])
                && (own.cell.is_some() || own.record.is_some() || own.key.is_some()) =>
            {
                let column = own
                    .cell
                    .clone()
                    .unwrap_or_else(|| Meaning::default().named(own.picked.clone().unwrap_or("each column".into())));
                return self.summarised(own, &[(name, column)], rows, span);
            }
            _ => return None,
        }
        Some(self.add_table(own))
    }

    pub(super) fn has_nulls(&self, value: &Meaning) -> bool {
        let is_plain = value.assumptions().is_empty();
        value
            .data()
            .filter(|_| is_plain)
            .is_some_and(|data| self.search.count(&data.place, Found::is_null).is_some_and(|nulls| nulls > 0))
    }

    /// The summaries that `agg` is asked for, each with its column.
    fn aggregations(&mut self, table: usize, given: &Given<'a>) -> Option<Vec<(&'a str, Meaning<'a>)>> {
        let (own, mut asked) = (self.tables[table].cell.clone(), Vec::new());
        for how in given.positional.iter().chain(given.keywords.iter().map(|(_, how)| how)) {
            match (&own, how.container().map(|index| self.containers[index].clone())) {
                (Some(cell), _) => asked.push((how.clone(), cell.clone())),
                (None, Some(pair)) if !given.keywords.is_empty() && pair.members.len() == 2 => {
                    asked.push((self.item_at(how, 1), self.column(table, self.item_at(how, 0).text()?)));
                }
                _ => return None,
            }
        }
        let mut wanted = Vec::new();
        for (how, column) in asked {
            let names = how
                .container()
                .filter(|&index| self.containers[index].is_fixed)
                .map_or(Some(how.clone()), |index| self.containers[index].item.clone())?;
            for name in Some(names.constants()).filter(|names| !names.is_empty())? {
                wanted.push((name.as_text()?, column.clone()));
            }
        }
        Some(wanted)
    }

    fn summarised(
        &mut self,
        table: Table<'a>,
        wanted: &[(&str, Meaning<'a>)],
        rows: Rows,
        span: Span,
    ) -> Option<Meaning<'a>> {
        let all = table.counted(rows.map(|rows| rows.0));
        let by = table.key.as_ref().map_or(Some(String::new()), |key| Some(format!(", by {}", key.operand()?)))?;
        let mut sentences = Vec::new();
        for (method, column) in wanted {
            let (mut column, summary) =
                (column.clone(), SUMMARIES.iter().find(|summary| summary.0 == *method).map(|summary| summary.1));
            let is_condition = matches!(column.shape, Shape::Truth { .. });
            let (action, result) = match (*method, column.operand()) {
                ("size", _) => (format!("counted {all}"), "count".into()),
                ("sum", _) if is_condition => {
                    (format!("counted those of {all} where {}", column.name.as_ref()?), "count".into())
                }
                ("mean", _) if is_condition => {
                    (format!("took the share of {all} where {}", column.name.as_ref()?), "share".into())
                }
                ("count", name) => (format!("counted those of {all} that have {}", name?), "count".into()),
                ("sum", name) => (format!("added up {} over {all}", name.as_ref()?), format!("total {}", name?)),
                (_, name) => (
                    format!("took the {} of {} over {all}", summary?, name.as_ref()?),
                    format!("{} of {}", summary?, name?),
                ),
            };
            if !matches!(*method, "size" | "count") && self.has_nulls(&column) {
                column.note(Note::Assumption(format!("skipping a missing {}", column.operand()?)));
            }
            sentences.push((action, result, column));
        }
        for (action, _, column) in &sentences {
            self.say(span, format!("{action}{by}"), &[column].into_iter().chain(&table.key).collect::<Vec<_>>());
        }
        let result = if let [(_, name, _)] = &sentences[..] {
            Some(Meaning::of(Shape::Summary).named(name.clone()))
        } else {
            None
        };
        let is_single = table.cell.is_some() || wanted.first().is_some_and(|first| first.0 == "size");
        match (result.filter(|_| is_single), &table.key) {
            (Some(result), None) => Some(result),
            (cell, key) => {
                Some(self.add_table(Table { cell, noun: key.as_ref().map(|_| "groups".into()), ..Table::default() }))
            }
        }
    }

    fn joined_tables(
        &mut self,
        left: usize,
        right: &Meaning<'a>,
        given: &Given<'a>,
        rows: Rows,
        span: Span,
    ) -> Option<Meaning<'a>> {
        let right = right
            .table()
            .filter(|_| given.has_only(&["on", "left_on", "right_on", "how", "suffixes", "indicator", "validate"]))?;
        let keys = [(left, "left_on"), (right, "right_on")]
            .map(|(table, own)| given.keyword(own).or(given.keyword("on")).map(|on| self.columns_named(table, on)));
        let [Some(own), Some(theirs)] = keys else { return None };
        let (ours, others) = (self.tables[left].counted(rows.map(|rows| rows.0)), self.tables[right].counted(None));
        let unmatched = match given.keyword("how").map_or(Some("inner"), Meaning::text)? {
            "inner" => "leaving out those with no match".into(),
            "left" => "keeping those with no match".into(),
            "right" => format!("keeping all {others}"),
            "outer" => "keeping all of both".into(),
            _ => return None,
        };
        let on = if own.name == theirs.name {
            own.operand()?
        } else {
            format!("{} and {}", own.operand()?, theirs.operand()?)
        };
        let after = rows
            .and_then(|rows| rows.1)
            .map_or(String::new(), |after| format!(", which gave {}", counted(after as u64, "rows")));
        self.say(span, format!("joined {ours} to {others} on {on}, {unmatched}{after}"), &[&own, &theirs]);
        if let (Some(own), Some(theirs), Some((1.., Some(0)))) = (own.data(), theirs.data(), rows) {
            self.doubt(span, super::Doubt::Unjoined(own.clone(), theirs.clone()));
        }
        Some(self.add_table(Table::default()))
    }
}
