//! `pprint`.

mod flat;
mod layout;

use crate::runtime::prelude::*;
use layout::Page;

pub(in crate::library::stdlib) static MODULE: Module = Module {
    name: "pprint",
    natives: &[natives! {
        /// Prints a value, with containers that do not fit broken over lines. A value that contains itself is refused.
        ///
        /// Differs: keys of one type that cannot be ordered keep their order, where CPython sorts them by address.
        Def "pprint(object, stream=None, indent=1, width=80, depth=None, *, compact=False, sort_dicts=True, underscore_numbers=False)"
            => |vm: &mut Vm, value, stream, indent, width, depth, compact, sorts, underscores| Printer::new(indent, width, depth, stream, [compact, sorts, underscores])?.print(vm, value), Itself;
        /// What `pprint` would print, without the last newline.
        ///
        /// >>> pprint.pformat({"b": [1, 2], "a": None})
        /// "{'a': None, 'b': [1, 2]}"
        Def "pformat(object, indent=1, width=80, depth=None, *, compact=False, sort_dicts=True, underscore_numbers=False)"
            => |vm: &mut Vm, value, indent, width, depth, compact, sorts, underscores| Printer::new(indent, width, depth, &Value::NONE, [compact, sorts, underscores])?.format(vm, value), First;
        /// `pprint`, but dicts keep their order.
        Def "pp(object, stream=None, indent=1, width=80, depth=None, *, compact=False, sort_dicts=False, underscore_numbers=False)"
            => |vm: &mut Vm, value, stream, indent, width, depth, compact, sorts, underscores| Printer::new(indent, width, depth, stream, [compact, sorts, underscores])?.print(vm, value), Itself;
        /// The value on one line, with dicts sorted.
        Def "saferepr(object)" => |vm: &mut Vm, value| flat::Flat::new(&Printer::new(1, 80, None, &Value::NONE, [false, true, false])?).text(vm, value, 0);
    }],
    types: &[&[&PRETTY_PRINTER]],
    lacks: "isreadable isrecursive",
};

static PRETTY_PRINTER: NativeType = NativeType::new(
    "pprint",
    "PrettyPrinter",
    &Table {
        natives: &[natives! {
            /// The options of `pprint`, kept for several calls. Subclasses are refused.
            Def "PrettyPrinter(indent=1, width=80, depth=None, stream=None, *, compact=False, sort_dicts=True, underscore_numbers=False)"
                => |_: &mut Vm, indent, width, depth, stream, compact, sorts, underscores| Printer::new(indent, width, depth, stream, [compact, sorts, underscores]), Itself;
            /// Prints a value.
            Def "pprint(self, object)" => |vm: &mut Vm, printer, value| plain(printer)?.print(vm, value), Itself;
            /// The value as text.
            Def "pformat(self, object)" => |vm: &mut Vm, printer, value| plain(printer)?.format(vm, value);
        }],
        operators: "",
        lacks: "format isreadable isrecursive",
    },
);

/// Keeps sums of columns far from overflow. No line that fits in memory is as long.
const WIDEST: i64 = 1 << 40;

struct Printer {
    indent: i64,
    width: i64,
    depth: i64,
    stream: Value,
    is_compact: bool,
    sorts_dicts: bool,
    groups_digits: bool,
}

impl Object for Printer {
    fn class() -> &'static NativeType {
        &PRETTY_PRINTER
    }
}

fn plain<'a>((printer, this): (&'a Printer, &Value)) -> Result<&'a Printer> {
    super::refuse_subclass(this, "pprint.PrettyPrinter").map(|()| printer)
}

impl Printer {
    fn new(
        indent: i64,
        width: i64,
        depth: Option<i64>,
        stream: &Value,
        [is_compact, sorts_dicts, groups_digits]: [bool; 3],
    ) -> Result<Self> {
        match (indent, depth.unwrap_or(i64::MAX), width) {
            (..0, _, _) => Err(Error::value_error("indent must be >= 0")),
            (_, ..=0, _) => Err(Error::value_error("depth must be > 0")),
            (_, _, 0) => Err(Error::value_error("width must be != 0")),
            (_, depth, _) => Ok(Self {
                indent: indent.min(WIDEST),
                width: width.clamp(-WIDEST, WIDEST),
                depth,
                stream: stream.clone(),
                is_compact,
                sorts_dicts,
                groups_digits,
            }),
        }
    }

    fn format(&self, vm: &mut Vm, value: &Value) -> Result<TextBuffer> {
        Ok(Page::of(vm, self, value)?.text)
    }

    /// Each line cites the values that are on it.
    fn print(&self, vm: &mut Vm, value: &Value) -> Result<()> {
        let (page, mut start) = (Page::of(vm, self, value)?, 0);
        let pieces = page.citations.iter().flat_map(|(span, origin)| [(span.start, Origin::NONE), (span.end, *origin)]);
        for (end, origin) in pieces.chain([(page.text.len(), Origin::NONE)]) {
            self.emit(vm, &page.text[start..end], origin)?;
            start = end;
        }
        self.emit(vm, "\n", if page.citations.is_empty() { vm.current_record() } else { Origin::NONE })
    }

    fn emit(&self, vm: &mut Vm, text: &str, origin: Origin) -> Result<()> {
        vm.charge(1)?;
        match &self.stream {
            _ if text.is_empty() => Ok(()),
            Value::None(_) => vm.print(text, origin),
            stream => {
                vm.nested(|vm| vm.call_method(stream, "write", &[Value::str(text)?.with_origin(origin)])).map(drop)
            }
        }
    }
}
