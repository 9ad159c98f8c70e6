//! Reads pandas: what a frame's columns mean, and selecting from them. A series is read as one of its cells would be.

use super::calls::{Given, cleaned};
use super::meaning::{Cleanup, MAX_MEMBERS, Meaning, Note, Shape};
use super::{Reader, Relation};
use crate::report::places::{Place, Step};
use crate::report::wording::{counted, field, number};
use crate::syntax::Span;
use crate::syntax::tree::{BinaryOp, CompareOp, Comparison, Static};

/// The rows that went into a step and those that came out, if it ran once.
pub(super) type Rows = Option<(usize, Option<usize>)>;

#[derive(Clone, Default)]
pub(super) struct Table<'a> {
    /// Where the record of each row lies, while the columns are as in the response.
    pub(super) record: Option<Place<'a>>,
    /// What there is one row for.
    pub(super) noun: Option<String>,
    /// The columns that the script has made or changed.
    pub(super) columns: Vec<(&'a str, Meaning<'a>)>,
    /// For a series, what each cell means.
    pub(super) cell: Option<Meaning<'a>>,
    /// The columns that a list has picked.
    pub(super) picked: Option<String>,
    /// What the rows are grouped by.
    pub(super) key: Option<Meaning<'a>>,
}

impl Table<'_> {
    /// `4 accounts`, or `the accounts`.
    pub(super) fn counted(&self, rows: Option<usize>) -> String {
        let noun = self.noun.as_deref().unwrap_or("rows");
        rows.map_or_else(|| format!("the {noun}"), |rows| counted(rows as u64, noun))
    }
}

impl Meaning<'_> {
    pub(super) fn table(&self) -> Option<usize> {
        if let Shape::Table(index) = self.shape { Some(index) } else { None }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn add_table(&mut self, table: Table<'a>) -> Meaning<'a> {
        self.nodes_left = self.nodes_left.saturating_sub(table.columns.len() / 4);
        self.tables.push(table);
        Meaning::of(Shape::Table(self.tables.len() - 1))
    }

    /// Other cells for the same rows.
    pub(super) fn series_of(&mut self, table: usize, cell: Meaning<'a>) -> Meaning<'a> {
        let Table { noun, key, .. } = self.tables[table].clone();
        self.add_table(Table { noun, key, cell: Some(cell), ..Table::default() })
    }

    pub(super) fn series_among<const N: usize>(&self, values: [&Meaning; N]) -> Option<usize> {
        values.into_iter().filter_map(Meaning::table).find(|&table| self.tables[table].cell.is_some())
    }

    /// What each cell of a series means. A value that is no table is left as it is.
    pub(super) fn cell(&self, value: &Meaning<'a>) -> Meaning<'a> {
        value.table().map_or_else(|| value.clone(), |table| self.tables[table].cell.clone().unwrap_or_default())
    }

    /// Points to a step, whose result may be anything. It is most likely another table.
    pub(super) fn unknown_step(&mut self, table: usize, span: Span) -> Meaning<'a> {
        self.point_to(span);
        let cell = self.tables[table].cell.as_ref().map(|_| Meaning::default());
        self.add_table(Table { cell, ..Table::default() })
    }

    /// For code that may have changed any frame.
    pub(super) fn forget_tables(&mut self) {
        self.nodes_left = self.nodes_left.saturating_sub(self.tables.len() / 64);
        self.tables.iter_mut().for_each(|table| (table.record, table.columns) = (None, Vec::new()));
    }

    pub(super) fn column(&mut self, table: usize, name: &'a str) -> Meaning<'a> {
        self.reading.keys_used.insert(name);
        let Table { record, columns, .. } = &self.tables[table];
        if let Some((_, made)) = columns.iter().find(|(own, _)| *own == name) {
            return made.clone();
        }
        // `json_normalize` joins nested keys with dots.
        let places = record.iter().flat_map(|record| {
            [
                record.then(Step::Key(name)),
                name.split('.').fold(record.clone(), |place, key| place.then(Step::Key(key))),
            ]
        });
        let place = places.into_iter().find(|place| self.search.example(place).is_some());
        place.map(Meaning::at).unwrap_or_default().named(name.split('.').map(field).collect::<Vec<_>>().join("."))
    }

    /// The columns that an argument names, or the series that it is, as one value.
    pub(super) fn columns_named(&mut self, table: usize, given: &Meaning<'a>) -> Meaning<'a> {
        let each = match given.container().map(|index| &self.containers[index]) {
            Some(list) if list.is_fixed => {
                list.item.clone().unwrap_or_default().constants().iter().map(|name| name.as_text()).collect()
            }
            Some(_) => vec![None],
            None if given.table().is_some() => return self.cell(given),
            None => vec![given.text()],
        };
        let each: Vec<_> =
            each.into_iter().map(|name| name.map(|name| self.column(table, name)).unwrap_or_default()).collect();
        let names = each.iter().map(Meaning::operand).collect::<Option<Vec<_>>>().filter(|names| !names.is_empty());
        match &each[..] {
            [only] => only.clone(),
            _ => Meaning::derived(names.map(|names| names.join(" and ")), &each.iter().collect::<Vec<_>>()),
        }
    }

    pub(super) fn say_kept(&mut self, table: usize, rows: Rows, why: String, values: &[&Meaning<'a>], span: Span) {
        let all = self.tables[table].counted(rows.map(|rows| rows.0));
        let kept = rows.and_then(|rows| rows.1).map_or(String::new(), |kept| format!("{} of ", number(kept)));
        self.say(span, format!("kept {kept}{all} {why}"), values);
    }

    /// `table[key]`, and the same through `loc`.
    pub(super) fn select(&mut self, table: usize, key: &Meaning<'a>, rows: Rows, span: Span) -> Meaning<'a> {
        let own = self.tables[table].clone();
        if let Some(name) = key.text() {
            if own.cell.is_some() {
                return Meaning::derived(
                    own.cell.as_ref().and_then(Meaning::operand).map(|cell| format!("{cell} of {}", field(name))),
                    &[],
                );
            }
            let cell = self.column(table, name);
            return self.series_of(table, cell);
        }
        if let Some(condition) = self.series_among([key]).map(|_| self.cell(key)) {
            let is_flag = condition
                .data()
                .and_then(|data| self.search.example(&data.place))
                .is_some_and(|example| matches!(example.node, crate::response::Node::Bool(_)));
            let condition = if is_flag || matches!(condition.shape, Shape::Truth { .. }) {
                self.truth_of(condition)
            } else {
                Meaning::default()
            };
            let why = format!("where {}", self.condition_or_line(condition.name.clone(), span));
            self.say_kept(table, rows, why, &[&condition], span);
            return self.add_table(own);
        }
        let (first, second) = (self.item_at(key, 0), self.item_at(key, 1));
        if self.series_among([&first]).is_some() {
            let kept = self.select(table, &first, rows, span);
            return self.look_up(&kept, &second, [0, 0], span);
        }
        match self
            .columns_named(table, key)
            .name
            .filter(|_| key.container().is_some() && own.cell.is_none() && first.name.is_none())
        {
            Some(picked) => self.add_table(Table { picked: Some(picked), ..own }),
            None => self.unknown_step(table, span),
        }
    }

    pub(super) fn store_column(&mut self, table: usize, key: &Meaning<'a>, value: &Meaning<'a>, span: Span) {
        match key.text().filter(|_| self.guards.is_empty() && self.passes.is_empty()) {
            Some(name) => self.set_column(table, name, value, span),
            None => {
                self.point_to(span);
                self.forget_tables();
            }
        }
    }

    pub(super) fn set_column(&mut self, table: usize, name: &'a str, value: &Meaning<'a>, span: Span) {
        let cell = self.cell(value);
        if self.tables[table].columns.len() >= MAX_MEMBERS {
            self.forget_tables();
        }
        if cell.name.is_none() || matches!(cell.shape, Shape::Function(..)) {
            self.point_to(span);
        }
        let cell = match cell.shape {
            // A constant may be overwritten in some rows, and a summary has had its sentence.
            Shape::Constant(_) | Shape::Summary | Shape::Function(..) => Meaning::default(),
            _ => cell,
        };
        let columns = &mut self.tables[table].columns;
        columns.retain(|(own, _)| *own != name);
        columns.push((name, cell.called(&field(name))));
    }

    pub(super) fn table_attribute(&mut self, table: usize, name: &'a str) -> Meaning<'a> {
        const PARTS: &str = "year quarter month day hour minute date weekday dayofweek days";
        let own = self.tables[table].clone();
        match own.cell {
            _ if matches!(name, "loc" | "str" | "dt" | "values") => Meaning::of(Shape::Table(table)),
            Some(cell) if PARTS.split(' ').any(|part| part == name) => self.series_of(
                table,
                Meaning::derived(cell.operand().map(|cell| format!("the {name} of {cell}")), &[&cell]),
            ),
            None if name == "iloc" => self.add_table(Table::default()),
            None if let cell = self.column(table, name)
                && (cell.data().is_some() || own.columns.iter().any(|(made, _)| *made == name)) =>
            {
                self.series_of(table, cell)
            }
            _ => Meaning::default(),
        }
    }

    pub(super) fn table_arithmetic(
        &mut self,
        table: usize,
        op: BinaryOp,
        operands: [&Meaning<'a>; 2],
        span: Span,
    ) -> Meaning<'a> {
        let [left, right] = operands.map(|operand| self.cell(operand));
        let cell = match op {
            _ if self.tables[table].cell.is_none() => return self.unknown_step(table, span),
            BinaryOp::BitAnd | BinaryOp::BitOr => {
                Meaning::joined(&[self.truth_of(left), self.truth_of(right)], op == BinaryOp::BitAnd)
            }
            // One name cannot stand for two values.
            _ if left.name == right.name => Meaning::default(),
            _ => self.arithmetic(op, &left, &right, span),
        };
        self.series_of(table, cell)
    }

    /// What a method makes of each cell, if it works cell by cell and is known here.
    pub(super) fn cell_method(
        &mut self,
        cell: &Meaning<'a>,
        name: &str,
        given: &Given<'a>,
        span: Span,
    ) -> Option<Meaning<'a>> {
        let compared = |this: &mut Self, op, other: &Meaning<'a>| {
            this.comparison(cell, CompareOp::Rich(op), &this.cell(other), [0, 0], span)
        };
        let is_converted = |how: &str| Meaning::derived(cell.operand().map(|name| format!("{name} {how}")), &[cell]);
        Some(match (name, &given.positional[..]) {
            ("contains", [part])
                if given.has_only(&["na", "case", "regex"])
                    && part.text()?.chars().all(|c| c.is_alphanumeric() || c == ' ') =>
            {
                let minds_case = given.flag("case", true)?;
                if minds_case {
                    self.doubt_match(cell, Relation::Contains, part, [0, 0], span);
                }
                let mut claim = Meaning::claim(cell, ["contains", "does not contain"], Some(part));
                claim.notes.extend((!minds_case).then(|| Note::Assumption("ignoring case".into())));
                Some(claim).filter(|_| given.flag("na", false) == Some(false))?
            }
            _ if !given.has_only(&[]) => return None,
            ("lower" | "casefold", []) => cleaned(cell, Cleanup::Lower, "in lower case"),
            ("upper", []) => cleaned(cell, Cleanup::Upper, "in upper case"),
            ("strip", []) => cleaned(cell, Cleanup::Strip, "trimmed"),
            ("startswith" | "endswith", [part]) => self.affix(cell, name == "startswith", part, span),
            ("isna" | "isnull", []) => Meaning::claim(cell, ["is missing", "is present"], None),
            ("notna" | "notnull", []) => Meaning::claim(cell, ["is present", "is missing"], None),
            ("isin", [members]) if members.table().is_none() => {
                self.comparison(cell, CompareOp::In, members, [0, 0], span)
            }
            ("eq", [other]) => compared(self, Comparison::Equal, other),
            ("ne", [other]) => compared(self, Comparison::NotEqual, other),
            ("between", [low, high]) => Meaning::joined(
                &[compared(self, Comparison::GreaterEqual, low), compared(self, Comparison::LessEqual, high)],
                true,
            ),
            ("fillna", [default]) if default.only_constant().is_some() => {
                self.with_default(cell.clone(), default, ["missing", ""], [0, 0])
            }
            ("astype", [Meaning { shape: Shape::Library(kind), .. }]) if kind == "float" => {
                Meaning::derived(cell.name.clone(), &[cell])
            }
            ("abs", []) => is_converted("without its sign"),
            ("round", [places]) => is_converted(&format!("to {} places", places.integer()?)),
            ("to_period", [code]) => {
                Meaning::derived(Some(format!("the {} of {}", period_name(code)?, cell.operand()?)), &[cell])
            }
            _ => return None,
        })
    }

    /// Notes the clauses of a `query` that compare a column with some text, which may be misspelt.
    pub(super) fn doubt_query(&mut self, table: usize, query: &'a str, span: Span) {
        for (at, _) in query.match_indices("==").chain(query.match_indices("!=")).take(MAX_MEMBERS) {
            let (before, after) = (query[..at].trim_end(), query[at + 2..].trim_start());
            let name = match before.strip_suffix('`') {
                Some(quoted) => quoted.rsplit('`').next(),
                None => before.rsplit([' ', '(', '&', '|', '~']).next(),
            };
            let text = ['\'', '"'].into_iter().find_map(|quote| after.strip_prefix(quote)?.split(quote).next());
            if let Some((name, text)) = name.zip(text.filter(|text| !text.contains('\\')))
                && let Some(field) = self.column(table, name).data()
            {
                self.reading.keys_used.insert(text);
                self.doubt(span, super::Doubt::Queried(field.clone(), text));
            }
        }
    }
}

/// What to call one period of a frequency's code.
pub(super) fn period_name(code: &Meaning) -> Option<&'static str> {
    Some(match code.text()? {
        "Y" | "YE" | "YS" => "year",
        "Q" | "QE" | "QS" => "quarter",
        "M" | "ME" | "MS" => "month",
        "W" => "week",
        "D" => "day",
        "h" => "hour",
        _ => return None,
    })
}

impl Given<'_> {
    pub(super) fn has_only(&self, allowed: &[&str]) -> bool {
        !self.is_spread && self.keywords.iter().all(|(keyword, _)| allowed.contains(keyword))
    }

    /// `None` if the keyword is given and is no constant.
    pub(super) fn flag(&self, name: &str, default: bool) -> Option<bool> {
        self.keyword(name).map_or(Some(default), |given| {
            if let Static::Bool(flag) = given.only_constant()? { Some(*flag) } else { None }
        })
    }
}
