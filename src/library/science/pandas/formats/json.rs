//! `to_json`, whose text differs from that of `json.dumps` in its floats, its slashes and its spaces.

use super::delivered;
use crate::library::science::pandas::prelude::*;

pub(crate) static METHODS: &[Native] = array_natives! {
    /// The cells as JSON, by `columns`, `index`, `records`, `values` or `split`.
    ///
    /// >>> pandas.DataFrame({"a": [1 / 3]}).to_json(orient="records")
    /// '[{"a":0.3333333333}]'
    "to_json(self, path_or_buf=None, *, orient=None, date_format=None, double_precision=10, force_ascii=True, \
        date_unit='ms', default_handler=None, lines=False, index=None, indent=None)" => to_json;
};

struct Writer<'a> {
    out: TextBuffer,
    places: u32,
    is_ascii: bool,
    is_iso: bool,
    unit: time::Unit,
    fallback: Option<&'a Value>,
    indent: usize,
    depth: usize,
}

impl Writer<'_> {
    fn new_line(&mut self) -> Result<()> {
        if self.indent > 0 {
            self.out.push('\n')?;
            self.out.push_repeated(" ", self.indent.saturating_mul(self.depth))?;
        }
        Ok(())
    }

    /// An object if there are `keys`, and otherwise an array of `len` items.
    fn container(
        &mut self,
        vm: &mut Vm,
        keys: Option<&[Value]>,
        len: usize,
        mut item: impl FnMut(&mut Self, &mut Vm, usize) -> Result<()>,
    ) -> Result<()> {
        self.out.push(if keys.is_some() { '{' } else { '[' })?;
        self.out.push_str(if len == 0 && self.indent > 0 { "\n" } else { "" })?;
        self.depth += 1;
        for at in 0..len {
            vm.charge(8 + self.indent.saturating_mul(self.depth) / 16)?;
            self.out.push_str(if at > 0 { "," } else { "" })?;
            self.new_line()?;
            if let Some(keys) = keys {
                self.key(vm, &keys[at])?;
            }
            vm.nested(|vm| item(self, vm, at))?;
        }
        self.depth -= 1;
        self.new_line()?;
        Ok(self.out.push(if keys.is_some() { '}' } else { ']' })?)
    }

    fn key(&mut self, vm: &mut Vm, key: &Value) -> Result<()> {
        let text = match time::in_json(vm, key, self.is_iso, self.unit)? {
            Some(Value::None(_)) => Value::str("null")?,
            time => time.unwrap_or(key.clone()),
        };
        vm.text(&text).and_then(|text| self.text(vm, &text))?;
        Ok(self.out.push(':')?)
    }

    fn text(&mut self, vm: &mut Vm, text: &str) -> Result<()> {
        vm.charge(text.len() / 2)?;
        self.out.push('"')?;
        for c in text.chars() {
            match "\"\\/\u{8}\u{c}\n\r\t".find(c) {
                Some(at) => write!(self.out, "\\{}", &"\"\\/bfnrt"[at..=at])?,
                None if c < ' ' || self.is_ascii && !c.is_ascii() => {
                    c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(self.out, "\\u{unit:04x}"))?;
                }
                None => self.out.push(c)?,
            }
        }
        Ok(self.out.push('"')?)
    }

    fn float(&mut self, vm: &mut Vm, float: f64) -> Result<()> {
        let size = float.abs();
        if size > 1e16 || size < 1e-15 && size != 0.0 {
            return vm.write_formatted(&mut self.out, &Value::float(float), &format!(".{}g", self.places));
        }
        vm.charge(6)?;
        let scale = 10_u64.pow(self.places);
        let scaled = size.fract() * scale as f64;
        let rounds_up = scaled.fract() > 0.5 || scaled.fract() == 0.5 && (scaled < 1.0 || scaled as u64 % 2 == 1);
        let fraction = scaled as u64 + u64::from(rounds_up);
        write!(self.out, "{}{}", if float < 0.0 { "-" } else { "" }, size as u64 + fraction / scale)?;
        if self.places > 0 {
            let digits = format!("{:01$}", fraction % scale, self.places as usize);
            write!(self.out, ".{:0<1}", digits.trim_end_matches('0'))?;
        }
        Ok(())
    }

    fn value(&mut self, vm: &mut Vm, value: &Value) -> Result<()> {
        match plain(value) {
            value if is_missing(value) || value.as_float().is_some_and(f64::is_infinite) => {
                Ok(self.out.push_str("null")?)
            }
            Value::Bool(_, flag) => Ok(write!(self.out, "{flag}")?),
            Value::Float(_, float) => self.float(vm, *float),
            int if int.as_int().is_some() => vm.write_text(&mut self.out, int.base_or_self()),
            text if let Some(text) = text.as_str() => self.text(vm, text),
            _ if let Some(time) = time::in_json(vm, value, self.is_iso, self.unit)? => self.value(vm, &time),
            _ if let Some(dict) = value.as_dict() => {
                let (keys, values) = entries_of(vm, dict)?;
                self.container(vm, Some(&keys), keys.len(), |this, vm, at| this.value(vm, &values[at]))
            }
            _ if is_list_like(value) && !is_pandas(value) => vm.collect(value).and_then(|items| self.list(vm, &items)),
            _ if let Some(fallback) = self.fallback => {
                vm.call_with(fallback, value).and_then(|plainer| vm.nested(|vm| self.value(vm, &plainer)))
            }
            _ => Err(refuse(
                format_args!("`to_json` of a {}", value.type_name()),
                "Convert its column with astype(str).",
            )),
        }
    }

    fn list(&mut self, vm: &mut Vm, items: &[Value]) -> Result<()> {
        self.container(vm, None, items.len(), |this, vm, at| this.value(vm, &items[at]))
    }

    fn cell(&mut self, vm: &mut Vm, cells: &Cells, at: usize) -> Result<()> {
        cells.get(vm, at).and_then(|cell| self.value(vm, &cell))
    }

    /// A row of a series is its one cell.
    fn row(&mut self, vm: &mut Vm, frame: &Frame, keys: Option<&[Value]>, row: usize) -> Result<()> {
        if frame.is_series {
            return self.cell(vm, &frame.cells[0], row);
        }
        self.container(vm, keys, frame.width(), |this, vm, column| this.cell(vm, &frame.cells[column], row))
    }

    fn frame(&mut self, vm: &mut Vm, frame: &Frame, orient: &str, has_index: bool) -> Result<()> {
        let (rows, columns) = (frame.index.labels(vm)?, frame.columns.labels(vm)?);
        for (labels, is_keyed) in [
            (&frame.index, matches!(orient, "index" | "columns")),
            (&frame.columns, !matches!(orient, "split" | "values")),
        ] {
            if is_keyed && !labels.is_unique(vm)? {
                return Err(Error::value_error(format!("the labels must be unique for orient='{orient:.20}'")));
            }
        }
        let by_rows = |this: &mut Self, vm: &mut Vm, outer, inner| {
            this.container(vm, outer, frame.len(), |this, vm, row| this.row(vm, frame, inner, row))
        };
        match orient {
            "columns" if !frame.is_series => self.container(vm, Some(&columns), frame.width(), |this, vm, column| {
                this.container(vm, Some(&rows), frame.len(), |this, vm, row| this.cell(vm, &frame.cells[column], row))
            }),
            "index" | "columns" => by_rows(self, vm, Some(&rows), Some(&columns)),
            "records" => by_rows(self, vm, None, Some(&columns)),
            "values" => by_rows(self, vm, None, None),
            "split" => {
                let parts = [if frame.is_series { "name" } else { "columns" }, "index", "data"];
                let keys = Cells::texts(vm, parts.into_iter().filter(|&part| has_index || part != "index"))?;
                self.container(vm, Some(keys.values()), keys.len(), |this, vm, at| match keys.values()[at].as_str() {
                    Some("name") => this.value(vm, &frame.name()),
                    Some("columns") => this.list(vm, &columns),
                    Some("index") => this.list(vm, &rows),
                    _ => by_rows(this, vm, None, None),
                })
            }
            _ => Err(refuse(
                format_args!("`orient='{orient:.20}'`"),
                "What works is 'columns', 'index', 'records', 'values' or 'split'.",
            )),
        }
    }
}

#[allow(clippy::too_many_arguments, reason = "pandas' signature")]
fn to_json(
    vm: &mut Vm,
    (frame, this): This,
    target: Option<&Value>,
    orient: Option<&str>,
    date_format: Option<&str>,
    places: i64,
    is_ascii: bool,
    unit: time::Unit,
    fallback: Option<&Value>,
    has_lines: bool,
    has_index: Option<bool>,
    indent: Option<i64>,
) -> Result<Value> {
    let (orient, indent) = (orient.unwrap_or("columns"), indent.unwrap_or(0).max(0) as usize);
    let places = u32::try_from(places)
        .ok()
        .filter(|&places| places <= 15)
        .ok_or_else(|| Error::value_error("double_precision must be from 0 to 15"))?;
    let is_iso = choice("date_format", date_format.unwrap_or("epoch"), &[("epoch", false), ("iso", true)])?;
    if has_index.is_some_and(|has_index| orient != "split" && has_index != matches!(orient, "index" | "columns")) {
        return Err(Error::value_error(format!("this `index` is not valid when 'orient' is '{orient:.20}'")));
    }
    let mut writer = Writer { out: TextBuffer::new(), places, is_ascii, is_iso, unit, fallback, indent, depth: 0 };
    match (has_lines, orient) {
        (false, _) => writer.frame(vm, &frame, orient, has_index.unwrap_or(true))?,
        (true, "records") if indent == 0 => {
            let keys = frame.columns.labels(vm)?;
            (0..frame.len()).try_for_each(|row| {
                writer.row(vm, &frame, Some(&keys), row).and_then(|()| Ok(writer.out.push('\n')?))
            })?;
        }
        (true, _) => {
            return Err(Error::value_error("'lines' keyword only valid when 'orient' is records, with no indent"));
        }
    }
    let text = writer.out.into_value(vm)?;
    delivered(vm, text, this, target, "w")
}
