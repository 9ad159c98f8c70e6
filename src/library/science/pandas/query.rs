//! `query` and `eval`: expressions in text, over the columns of a frame.
//!
//! They are Python's, but `and`, `or`, `not`, `in` and chained comparisons work cell by cell, `&` and `|` bind as
//! loosely as `and` and `or`, `@name` is a variable, and backticks quote a column's name.

use super::prelude::*;
use crate::library::science::numpy;

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// The rows for which an expression over the columns holds.
    ///
    /// >>> pandas.DataFrame({"a": [1, 2, 3]}).query("1 < a <= 2")["a"].tolist()
    /// [2]
    "query(self, expr, *, engine=None, local_dict=None, inplace=False)" => query;
    /// The value of an expression over the columns, or the frame after lines such as `total = a + b`.
    "eval(self, expr, *, engine=None, local_dict=None, inplace=False)" => evaluate;
};

const FUNCTIONS: &str = "abs arccos arccosh arcsin arcsinh arctan arctan2 arctanh ceil cos cosh exp expm1 floor log log10 log1p sin sinh sqrt tan tanh";

/// Longer symbols come before those that they start with.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::LessEqual),
    (">=", Comparison::GreaterEqual),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];
const SUMS: &[(&str, BinaryOp)] = &[("+", BinaryOp::Add), ("-", BinaryOp::Subtract)];
const PRODUCTS: &[(&str, BinaryOp)] =
    &[("*", BinaryOp::Multiply), ("//", BinaryOp::FloorDivide), ("/", BinaryOp::Divide), ("%", BinaryOp::Modulo)];

fn query(
    vm: &mut Vm,
    (frame, this): This,
    text: &str,
    _engine: &Value,
    variables: Option<Dict>,
    inplace: bool,
) -> Result<Value> {
    let mask = Evaluator { rest: text, frame: &frame, variables }.whole(vm)?;
    let rows = vm.get_attr(this, "loc").and_then(|rows| vm.get_item(&rows, &mask))?;
    Frame::of(&rows).map_or(Ok(rows), |rows| finish(vm, this, rows, inplace))
}

fn evaluate(
    vm: &mut Vm,
    (mut frame, this): This,
    text: &str,
    _engine: &Value,
    variables: Option<Dict>,
    inplace: bool,
) -> Result<Value> {
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    for line in lines() {
        let mut evaluator = Evaluator { rest: line, frame: &frame, variables };
        let Some(target) = evaluator.target() else {
            if inplace || lines().count() > 1 {
                return Err(Error::value_error(
                    "Cannot operate inplace, or on several lines, if there is no assignment",
                ));
            }
            return evaluator.whole(vm);
        };
        let (column, changed) = (evaluator.whole(vm)?, frame.clone().into_value(vm)?);
        vm.set_item(&changed, &Value::str(target)?, column)?;
        frame = Frame::of(&changed).unwrap_or(frame);
    }
    finish(vm, this, frame, inplace)
}

/// Works an expression out as it reads it.
struct Evaluator<'a, 'f> {
    rest: &'a str,
    frame: &'f Frame,
    variables: Option<Dict<'f>>,
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'a> Evaluator<'a, '_> {
    fn whole(&mut self, vm: &mut Vm) -> Result<Value> {
        vm.charge(8 + self.rest.len())?;
        let value = self.either(vm)?;
        if self.rest.trim().is_empty() { Ok(value) } else { Err(self.stuck()) }
    }

    fn stuck(&self) -> Error {
        refuse(
            format_args!("this expression, at `{:.40}`,", self.rest.trim()),
            "Put backticks around a column whose name has spaces, or select with a mask such as df[df['a'] > 1].",
        )
    }

    /// Takes a symbol or a whole word if it is next.
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let rest = self
            .rest
            .strip_prefix(token)
            .filter(|rest| !(token.starts_with(is_in_name) && rest.starts_with(is_in_name)));
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn name(&mut self) -> Option<&'a str> {
        let (name, rest) = match self.rest.trim_start() {
            text if let Some(quoted) = text.strip_prefix('`') => quoted.split_once('`')?,
            text if text.starts_with(|c: char| c.is_ascii_digit()) => return None,
            text => text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len())),
        };
        self.rest = rest;
        Some(name).filter(|name| !name.is_empty())
    }

    /// Takes `name =` if it is next.
    fn target(&mut self) -> Option<&'a str> {
        let start = self.rest;
        let target = self.name().filter(|_| !self.take("==") && self.take("="));
        if target.is_none() {
            self.rest = start;
        }
        target
    }

    /// Operands from left to right, with any of the operators between them.
    fn chain(
        &mut self,
        vm: &mut Vm,
        operators: &[(&str, BinaryOp)],
        operand: fn(&mut Self, &mut Vm) -> Result<Value>,
    ) -> Result<Value> {
        let mut value = operand(self, vm)?;
        while let Some(&(_, op)) = operators.iter().find(|(token, _)| self.take(token)) {
            let right = operand(self, vm)?;
            value = vm.binary(op, &value, &right)?;
        }
        Ok(value)
    }

    fn either(&mut self, vm: &mut Vm) -> Result<Value> {
        vm.charge(48)?;
        vm.nested(|vm| {
            self.chain(vm, &[("or", BinaryOp::BitOr), ("|", BinaryOp::BitOr)], |this, vm| {
                this.chain(vm, &[("and", BinaryOp::BitAnd), ("&", BinaryOp::BitAnd)], Self::negation)
            })
        })
    }

    fn negation(&mut self, vm: &mut Vm) -> Result<Value> {
        if self.take("not") {
            return vm.nested(|vm| self.negation(vm)).and_then(|value| opposite(vm, &value));
        }
        let (mut left, mut all) = (self.sum(vm)?, None);
        loop {
            let (op, is_membership) = match COMPARISONS.iter().find(|(token, _)| self.take(token)) {
                Some(&(_, op)) => (op, false),
                None if self.take("in") => (Comparison::Equal, true),
                None if self.take("not") => {
                    if self.take("in") {
                        (Comparison::NotEqual, true)
                    } else {
                        return Err(self.stuck());
                    }
                }
                None => return Ok(all.unwrap_or(left)),
            };
            let right = self.sum(vm)?;
            let holds_times = |value| Series::of(value).is_some_and(|series| series.cells.kind.time().is_some());
            let is_times_beside_text =
                [(&left, &right), (&right, &left)].iter().any(|(a, b)| holds_times(a) && b.as_str().is_some());
            // pandas looks for the text among the times, and so finds nothing.
            if op.is_equality() && is_times_beside_text {
                return Err(refuse(
                    "testing times for equality with text in a query",
                    "Write `df[df.day == '2025-01-31']`.",
                ));
            }
            let is_list = |value: &Value| value.as_list().is_some() || value.as_tuple().is_some();
            let holds = match is_membership || op.is_equality() && (is_list(&left) || is_list(&right)) {
                true => among(vm, &left, &right)
                    .and_then(|found| if op == Comparison::Equal { Ok(found) } else { opposite(vm, &found) })?,
                false => vm.compare(&left, op, &right)?,
            };
            all = Some(all.map_or(Ok(holds.clone()), |earlier| vm.binary(BinaryOp::BitAnd, &earlier, &holds))?);
            left = right;
        }
    }

    fn sum(&mut self, vm: &mut Vm) -> Result<Value> {
        self.chain(vm, SUMS, |this, vm| this.chain(vm, PRODUCTS, Self::signed))
    }

    fn signed(&mut self, vm: &mut Vm) -> Result<Value> {
        vm.nested(|vm| {
            if let Some(sign) = ["-", "+", "~"].into_iter().find(|sign| self.take(sign)) {
                let operand = self.signed(vm)?;
                return if sign == "~" {
                    opposite(vm, &operand)
                } else {
                    vm.unary(if sign == "-" { UnaryOp::Negate } else { UnaryOp::Plus }, &operand)
                };
            }
            let base = self.trailed(vm)?;
            if self.take("**") {
                self.signed(vm).and_then(|exponent| vm.binary(BinaryOp::Power, &base, &exponent))
            } else {
                Ok(base)
            }
        })
    }

    /// An atom with its attributes, calls and subscripts.
    fn trailed(&mut self, vm: &mut Vm) -> Result<Value> {
        let mut value = self.atom(vm)?;
        loop {
            vm.charge(8)?;
            value = if self.take(".") {
                let name = self.name().filter(|name| !name.starts_with('_')).ok_or_else(|| self.stuck())?;
                vm.get_attr(&value, name)?
            } else if self.take("(") {
                let mut keywords = MeteredVec::new();
                let positional = self.items(vm, ")", Some(&mut keywords))?;
                call_with_keywords(vm, &value, &positional, &keywords)?
            } else if self.take("[") {
                let [key] = &self.items(vm, "]", None)?[..] else { return Err(self.stuck()) };
                vm.get_item(&value, key)?
            } else {
                return Ok(value);
            };
        }
    }

    fn items(
        &mut self,
        vm: &mut Vm,
        close: &str,
        mut keywords: Option<&mut MeteredVec<(&'a str, Value)>>,
    ) -> Result<Items> {
        let mut items = Items::new();
        while !self.take(close) {
            match keywords.as_mut().and_then(|keywords| Some((self.target()?, keywords))) {
                Some((name, keywords)) => keywords.push((name, self.either(vm)?))?,
                None => items.push(self.either(vm)?)?,
            }
            if !self.take(",") && !self.rest.starts_with(close) {
                return Err(self.stuck());
            }
        }
        Ok(items)
    }

    fn atom(&mut self, vm: &mut Vm) -> Result<Value> {
        if self.take("[") {
            return Value::list(self.items(vm, "]", None)?);
        }
        if self.take("(") {
            let before = self.rest;
            let mut items = self.items(vm, ")", None)?;
            let has_comma = before[..before.len() - self.rest.len() - 1].trim_end().ends_with(',');
            return if items.len() == 1 && !has_comma { Ok(items.remove(0)) } else { Value::list(items) };
        }
        if self.take("@") {
            let name = self.name().ok_or_else(|| self.stuck())?;
            let given = self.variables.map(|variables| variables.get_text(name)).transpose()?.flatten();
            return given
                .map_or_else(|| vm.mentioned_variable(name), |given| Ok(Some(given)))?
                .ok_or_else(|| undefined("local variable", name));
        }
        if let Some(literal) = self.text()?.or_else(|| self.number()) {
            return Ok(literal);
        }
        let name = self.name().ok_or_else(|| self.stuck())?;
        self.named(vm, name)
    }

    fn text(&mut self) -> Hook<Value> {
        let (is_raw, quoted) = self.rest.strip_prefix('r').map_or((false, self.rest), |rest| (true, rest));
        let mut chars = quoted.chars();
        let Some(quote @ ('\'' | '"')) = chars.next() else { return Ok(None) };
        let mut text = TextBuffer::new();
        loop {
            match chars.next().ok_or_else(|| self.stuck())? {
                c if c == quote => break,
                '\\' => match chars.next().ok_or_else(|| self.stuck())? {
                    c @ ('\\' | '\'' | '"') if !is_raw => text.push(c)?,
                    c if !is_raw && "abfnrtvxuUN01234567\n".contains(c) => return Err(self.stuck()),
                    c => write!(text, "\\{c}")?,
                },
                c => text.push(c)?,
            }
        }
        self.rest = chars.as_str();
        Value::from_buffer(text).map(Some)
    }

    fn number(&mut self) -> Option<Value> {
        let bytes = self.rest.as_bytes();
        let is_inside = |at: usize| {
            bytes[at].is_ascii_digit()
                || b"._eE".contains(&bytes[at])
                || b"+-".contains(&bytes[at]) && at > 0 && b"eE".contains(&bytes[at - 1])
        };
        let (written, rest) = self.rest.split_at((0..bytes.len().min(400)).take_while(|&at| is_inside(at)).count());
        let digits =
            Some(written.replace('_', "")).filter(|_| written.starts_with(|c: char| c.is_ascii_digit() || c == '.'))?;
        let number = if digits.contains(['.', 'e', 'E']) {
            Value::float(digits.parse().ok()?)
        } else {
            Value::int(digits.parse().ok()?)
        };
        self.rest = rest;
        Some(number)
    }

    fn named(&mut self, vm: &mut Vm, name: &str) -> Result<Value> {
        let (label, index) = (Value::str(name)?, &self.frame.index);
        let level = index.level_named(vm, &label)?.map(|level| index.levels[level].cells.clone());
        let cells = match name {
            "True" | "False" => return Ok(Value::bool(name == "True")),
            "None" => return Ok(Value::NONE),
            _ if self.rest.starts_with('(') && FUNCTIONS.split(' ').any(|function| function == name) => {
                return Ok(vm.module_member(&numpy::MODULE, name)?.unwrap_or(Value::NONE));
            }
            _ if self.frame.columns.find(vm, &label)?.is_some() => {
                self.frame.cells[self.frame.column_position(vm, &label)?].clone()
            }
            _ if let Some(cells) = level => cells,
            "index" => index.cells(vm)?,
            "inf" | "Inf" => return Ok(Value::float(f64::INFINITY)),
            "Timestamp" => return Ok(vm.module_member(&super::MODULE, name)?.unwrap_or(Value::NONE)),
            _ => {
                let known = self.frame.columns.levels[0].cells.values().iter().take(200).filter_map(Value::as_str);
                vm.charge(200 + crate::budget::steps_to_suggest(name, known.clone().count()))?;
                let hint = crate::runtime::text::suggest(name, known)
                    .or_else(|| Some(format!("For a variable, write @{name:.40}.")));
                return Err(undefined("name", name).with_hint(hint));
            }
        };
        Series::new(index.clone(), cells, label).into_value(vm)
    }
}

fn undefined(what: &str, name: &str) -> Error {
    Error::new(&errors::UNDEFINED_VARIABLE, format!("{what} '{name:.80}' is not defined"))
}

fn opposite(vm: &mut Vm, value: &Value) -> Result<Value> {
    if let Value::Bool(origin, flag) = *value {
        Ok(Value::Bool(origin, !flag))
    } else {
        vm.unary(UnaryOp::Invert, value)
    }
}

/// `in`, with the column on either side. One text stands for a list of itself.
fn among(vm: &mut Vm, left: &Value, right: &Value) -> Result<Value> {
    let (column, members) = if is_pandas(left) { (left, right) } else { (right, left) };
    if !is_pandas(column) {
        return vm.contains(right, left).map(Value::bool);
    }
    let members = if is_list_like(members) { members.clone() } else { Value::list(listed(vm, members)?)? };
    vm.call_method(column, "isin", &[members])
}
