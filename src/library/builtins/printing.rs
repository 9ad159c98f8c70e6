//! The built-ins that turn values into text.

use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Adds the values to the run's printed text. `flush` has no effect, since nothing is buffered.
    C "print(*args, sep=None, end=None, file=None, flush=False)" => print, Itself;
    /// The value as it would be written in a script.
    ///
    /// Differs: functions, iterators and plain objects are shown without an address.
    C "repr(obj, /)" => Vm::repr;
    /// The `repr` with everything beyond ASCII escaped.
    C "ascii(obj, /)" => |vm: &mut Vm, value: &Value| vm.convert(value, 'a');
    /// The value laid out by a format spec.
    ///
    /// >>> format(1234.5, ",.2f")
    /// '1,234.50'
    C "format(value, format_spec='', /)" => format, First;
};

fn print(
    vm: &mut Vm,
    Rest(values): Rest,
    separator: &Value,
    end: &Value,
    file: Option<&Value>,
    _flush: bool,
) -> Result<()> {
    let (separator, end) = (text_or("sep", separator, " ")?, text_or("end", end, "\n")?);
    let (mut line, mut flushed) = (TextBuffer::new(), 0);
    for (position, value) in values.iter().enumerate() {
        vm.charge(1 + separator.len() / 32)?;
        // With a line for each value, each line cites its own value.
        if position > 0 && file.is_none() && separator.contains('\n') {
            vm.print(separator, Origin::NONE)?;
        } else if position > 0 {
            line.push_str(separator)?;
        }
        // An object's `__str__` may print or raise, and what comes before it is out by then.
        if file.is_none() && !line.is_empty() && value.as_instance().is_some() {
            let origin = vm.cited_by_all(&values[flushed..position]);
            vm.print(&std::mem::take(&mut line), origin)?;
            flushed = position;
        }
        vm.write_text(&mut line, value)?;
        if file.is_none() && separator.contains('\n') {
            let origin = vm.cited_by(value).or(vm.current_record());
            vm.print(&std::mem::take(&mut line), origin)?;
        }
    }
    line.push_str(end)?;
    let origin = vm.cited_by_all(values).or(vm.current_record());
    match file {
        Some(file) => vm.call_method(file, "write", &[Value::from_buffer(line)?.with_origin(origin)]).map(drop),
        None => vm.print(&line, origin),
    }
}

fn text_or<'a>(name: &str, value: &'a Value, default: &'a str) -> Result<&'a str> {
    let text = if value.is_none() { Some(default) } else { value.as_str() };
    text.ok_or_else(|| Error::type_error(format!("{name} must be None or a string, not {}", value.type_name())))
}

pub(super) fn format(vm: &mut Vm, value: &Value, spec: &str) -> Result<TextBuffer> {
    let mut out = TextBuffer::new();
    vm.write_formatted(&mut out, value, spec).map(|()| out)
}
