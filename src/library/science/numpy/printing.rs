//! `str` and `repr` of arrays: the brackets, the wrapping, and the elision of long axes.

use super::digits;
use super::scalar::Scalar;
use super::settings::PrintOptions;
use crate::library::science::prelude::*;

pub(super) fn write_text(vm: &mut Vm, array: &Array, out: &mut TextBuffer) -> Result<()> {
    if array.ndim() == 0 {
        return vm.write_text(out, &array.plain(array.layout.offset));
    }
    let options = PrintOptions::current(vm);
    write_body(vm, array, &options, " ", 0, options.line_width, out)
}

pub(super) fn write_repr(vm: &mut Vm, array: &Array, out: &mut TextBuffer) -> Result<()> {
    const PREFIX: &str = "array(";
    let (options, start) = (PrintOptions::current(vm), out.len());
    out.push_str(PREFIX)?;
    write_body(vm, array, &options, ", ", PREFIX.len(), options.line_width.saturating_sub(1), out)?;
    let mut extras = Vec::new();
    if array.size() == 0 && array.ndim() > 1 || array.size() > options.threshold {
        extras.push(format!("shape={}", shape_text(array.shape(), ", ")));
    }
    match array.dtype {
        DType::Bool | DType::Int64 | DType::Float64 if array.size() > 0 => {}
        DType::Str(_) => extras.push(format!("dtype='{}'", array.dtype)),
        dtype => extras.push(format!("dtype={dtype}")),
    }
    if !extras.is_empty() {
        let extras = extras.join(", ");
        let last_line = out[start..].rsplit('\n').next().unwrap_or_default().chars().count();
        let wraps = last_line + extras.len() + ", )".len() > options.line_width;
        write!(out, ",{}{extras}", if wraps { "\n      " } else { " " })?;
    }
    Ok(out.push(')')?)
}

/// Writes the brackets and the elements, on lines that start at `indent` and end by `width`.
pub(super) fn write_body(
    vm: &mut Vm,
    array: &Array,
    options: &PrintOptions,
    separator: &str,
    indent: usize,
    width: usize,
    out: &mut TextBuffer,
) -> Result<()> {
    if array.size() == 0 {
        return Ok(out.push_str("[]")?);
    }
    // An elided axis becomes two: which end, and how far from its start.
    let (mut shown, mut shape, mut elided) = (array.layout.with_axes([]), Shape::new(), Vec::new());
    for (&len, &stride) in array.shape().iter().zip(&array.layout.strides) {
        let is_elided = array.size() > options.threshold && len > options.edge_items.saturating_mul(2);
        let (ends, run) = if is_elided { (2, options.edge_items) } else { (1, len) };
        shown.push(ends, (len - run) as isize * stride);
        shown.push(run, stride);
        shape.push(ends * run);
        elided.push(is_elided);
    }
    let column = gather(vm, shown.positions()).and_then(|positions| array.read(vm, &positions))?;
    let words = words(vm, &column, options, array.ndim())?;
    let mut writer = Writer { out, words: words.iter(), shape: &shape, elided: &elided, separator };
    writer.axis(vm, 0, indent + 1, width)
}

/// The text of each element.
fn words(vm: &mut Vm, column: &Column, options: &PrintOptions, ndim: usize) -> Result<Items> {
    let len = column.len();
    if let Some(formatter) = options.formatter_for(column.dtype)? {
        return generate(vm, len, |vm, position| {
            let element = Scalar::create(vm, column.dtype, column.get(position))?;
            let word = vm.call_with(&formatter, &element)?;
            word.as_str().is_some().then_some(word).ok_or_else(|| Error::type_error("a formatter must return a string"))
        });
    }
    vm.charge(32 + 12 * len)?;
    match &column.data {
        Data::Floats(floats) => digits::aligned(vm, floats, options),
        Data::Bools(flags) => generate(vm, len, |_, position| {
            Value::str(if !flags[position] {
                "False"
            } else if ndim > 0 {
                " True"
            } else {
                "True"
            })
        }),
        Data::Ints(ints) => {
            let width = ints.iter().max().into_iter().chain(ints.iter().min()).map(|int| int.to_string().len()).max();
            generate(vm, len, |_, position| Value::str(&format!("{:1$}", ints[position], width.unwrap_or(0))))
        }
        Data::Values(values) => generate(vm, len, |vm, position| {
            let text = vm.repr(&values[position])?;
            match values[position] {
                Value::List(..) => Value::str(&format!("list({})", &*text)),
                _ => Value::from_buffer(text),
            }
        }),
    }
}

struct Writer<'a> {
    out: &'a mut TextBuffer,
    words: std::slice::Iter<'a, Value>,
    /// Of the elements that are shown.
    shape: &'a [usize],
    elided: &'a [bool],
    separator: &'a str,
}

impl<'a> Writer<'a> {
    fn next_word(&mut self) -> &'a str {
        self.words.next().and_then(Value::as_str).unwrap_or_default()
    }

    fn new_line(&mut self, vm: &mut Vm, breaks: usize, indent: usize) -> Result<()> {
        vm.charge(1 + (breaks + indent) / 16)?;
        self.out.push_fill('\n', breaks)?;
        Ok(self.out.push_fill(' ', indent)?)
    }

    fn axis(&mut self, vm: &mut Vm, axis: usize, indent: usize, width: usize) -> Result<()> {
        let Some(&len) = self.shape.get(axis) else {
            let word = self.next_word();
            return Ok(self.out.push_str(word)?);
        };
        let (gap, inner_axes) = (self.elided[axis].then_some(len / 2), self.shape.len() - axis - 1);
        let (mark, mut column) = (self.separator.trim_end(), indent);
        self.out.push('[')?;
        for entry in 0..len + usize::from(gap.is_some()) {
            vm.charge(1 + self.separator.len() / 16)?;
            if inner_axes > 0 {
                if entry > 0 {
                    self.out.push_str(mark)?;
                    self.new_line(vm, inner_axes, indent)?;
                }
                match Some(entry) == gap {
                    true => self.out.push_str("...")?,
                    false => self.axis(vm, axis + 1, indent + 1, width.saturating_sub(1))?,
                }
                continue;
            }
            let word = if Some(entry) == gap { "..." } else { self.next_word() };
            let word_width = word.split('\n').map(|line| line.chars().count()).max().unwrap_or(0);
            if entry > 0 {
                self.out.push_str(self.separator)?;
                column += self.separator.chars().count();
                if column + word_width + mark.len().max(1) > width || word.contains('\n') && column + word_width > width
                {
                    self.out.truncate(self.out.trim_end().len());
                    self.new_line(vm, 1, indent)?;
                    column = indent;
                }
            }
            for (number, line) in word.split('\n').enumerate() {
                if number > 0 {
                    self.new_line(vm, 1, column)?;
                }
                vm.charge_bytes(line.len())?;
                self.out.push_str(line)?;
            }
            let last_line = word.rsplit('\n').next().unwrap_or_default().chars().count();
            self.out.push_fill(' ', word_width - last_line)?;
            column += word_width;
        }
        Ok(self.out.push(']')?)
    }
}
