//! `io.StringIO`.

use std::cell::{Cell, RefCell};

use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;

pub(crate) static MODULE: Module = Module {
    name: "io",
    natives: &[natives! {
        /// Seeks from the start.
        Getter "SEEK_SET()" => |_: &mut Vm| Ok(0_i64);
        /// Seeks from the current position.
        Getter "SEEK_CUR()" => |_: &mut Vm| Ok(1_i64);
        /// Seeks from the end.
        Getter "SEEK_END()" => |_: &mut Vm| Ok(2_i64);
    }],
    types: &[&[&STRING_IO, &crate::library::builtins::BYTES_IO]],
    lacks: "BlockingIOError BufferedIOBase BufferedRWPair BufferedRandom BufferedReader BufferedWriter DEFAULT_BUFFER_SIZE \
        FileIO IOBase IncrementalNewlineDecoder RawIOBase TextIOBase TextIOWrapper UnsupportedOperation abc open open_code text_encoding",
};

static STRING_IO: NativeType = NativeType::new("_io", "StringIO", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// A text file in memory. What is read from it cites what was written to that place.
        ///
        /// >>> list(io.StringIO("a\nb"))
        /// ['a\n', 'b']
        C "StringIO(initial_value='', newline=...)" => create, Itself;
        /// All the text, wherever the position is.
        C "getvalue(self, /)" => |vm: &mut Vm, file: &StringIo| file.open()?.text(vm, 0, usize::MAX), Itself;
        /// Up to `size` characters, or the rest.
        C "read(self, size=-1, /)" => |vm: &mut Vm, file: &StringIo, size| file.open()?.read(vm, limit(size)), Itself;
        /// The next line with its ending, or no more of it than `size` characters.
        C "readline(self, size=-1, /)" => |vm: &mut Vm, file: &StringIo, size| file.open()?.read_line(vm, limit(size)), Itself;
        /// The remaining lines, or as many as it takes to pass `hint` characters.
        C "readlines(self, hint=-1, /)" => read_lines, Itself;
        /// Writes at the position, and returns the number of characters.
        C "write(self, s, /)" => write, Itself;
        /// Writes each string, with nothing between them.
        C "writelines(self, lines, /)" => |vm: &mut Vm, file: &StringIo, lines: &Value| file.open().and_then(|file| vm.for_each(lines, |vm, line| write(vm, file, &line).map(drop))), Itself;
        /// The position, in characters.
        C "tell(self, /)" => |_: &mut Vm, file: &StringIo| Ok(file.open()?.position.get());
        /// Moves the position.
        C "seek(self, pos, whence=0, /)" => seek, Itself;
        /// Cuts the text off at `pos`, or at the position, which stays where it is.
        C "truncate(self, pos=None, /)" => truncate, Itself;
        /// Discards the text.
        C "close(self, /)" => close, Itself;
        /// Whether `close` has been called.
        Getter "closed(self)" => |_: &mut Vm, file: &StringIo| Ok(file.is_closed.get()), Itself;
        /// Does nothing.
        C "flush(self, /)" => |_: &mut Vm, _: &StringIo| Ok(()), Itself;
        /// True.
        C "readable(self, /)" => is_capable, Itself;
        /// True.
        C "writable(self, /)" => is_capable, Itself;
        /// True.
        C "seekable(self, /)" => is_capable, Itself;
        /// False.
        C "isatty(self, /)" => |vm: &mut Vm, file| Ok(!is_capable(vm, file)?), Itself;
        /// The file itself.
        C "__enter__(self, /)" => |_: &mut Vm, (file, this): (&StringIo, &Value)| file.open().map(|_| this.clone()), Itself;
        /// Closes the file.
        C "__exit__(self, /, *args)" => |vm: &mut Vm, file, _: Rest| close(vm, file), Itself;
    }],
    operators: "iter next",
    lacks: "detach encoding errors fileno line_buffering newlines",
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Newline {
    /// Every kind of line ending is stored as `\n`.
    Translated,
    /// Every kind ends a line, and is kept.
    Any,
    /// `\n` is stored as this, and only this ends a line.
    Only(&'static str),
}

struct StringIo {
    chars: RefCell<MeteredVec<(char, Origin)>>,
    position: Cell<usize>,
    newline: Newline,
    is_closed: Cell<bool>,
    /// What everything that was ever written cites.
    written: Cell<Origin>,
    attributes: Attributes,
}

fn limit(size: Option<i64>) -> usize {
    size.and_then(|size| size.try_into().ok()).unwrap_or(usize::MAX)
}

impl StringIo {
    fn open(&self) -> Result<&Self> {
        if self.is_closed.get() { Err(Error::value_error("I/O operation on closed file")) } else { Ok(self) }
    }

    fn text(&self, vm: &mut Vm, start: usize, most: usize) -> Result<Value> {
        let chars = self.chars.borrow();
        let rest = chars.get(start..).unwrap_or_default();
        let wanted = &rest[..most.min(rest.len())];
        vm.charge(4 + wanted.len() / 4)?;
        let (mut text, mut all) = (TextBuffer::new(), Origin::NONE);
        text.reserve(wanted.len())?;
        for run in wanted.chunk_by(|a, b| a.1 == b.1) {
            vm.charge(1)?;
            all = vm.join(all, run[0].1);
            run.iter().try_for_each(|&(c, _)| text.push(c))?;
        }
        Ok(Value::from_buffer(text)?.with_origin(all))
    }

    fn remaining(&self) -> usize {
        self.chars.borrow().len().saturating_sub(self.position.get())
    }

    fn read(&self, vm: &mut Vm, most: usize) -> Result<Value> {
        let count = most.min(self.remaining());
        self.text(vm, self.position.replace(self.position.get() + count), count)
    }

    fn read_line(&self, vm: &mut Vm, most: usize) -> Result<Value> {
        let chars = self.chars.borrow();
        let mut rest =
            chars.get(self.position.get()..).unwrap_or_default().iter().take(most).map(|&(c, _)| c).peekable();
        let mut count = 0;
        while let Some(c) = rest.next() {
            let is_pair =
                c == '\r' && matches!(self.newline, Newline::Any | Newline::Only("\r\n")) && rest.peek() == Some(&'\n');
            count += 1 + usize::from(is_pair);
            if is_pair
                || matches!(
                    (c, self.newline),
                    ('\n', Newline::Translated | Newline::Any | Newline::Only("\n"))
                        | ('\r', Newline::Any | Newline::Only("\r"))
                )
            {
                break;
            }
        }
        self.read(vm, count)
    }

    fn put(&self, text: &str, origin: Origin) -> Result<()> {
        let (mut chars, mut at) = (self.chars.borrow_mut(), self.position.get());
        let mut store = |c: char| {
            match chars.get_mut(at) {
                Some(place) => *place = (c, origin),
                None => chars.grow_with(at, || ('\0', Origin::NONE)).and_then(|()| chars.push((c, origin)))?,
            }
            at += 1;
            Ok::<_, Error>(())
        };
        let mut rest = text.chars().peekable();
        while let Some(c) = rest.next() {
            match (c, self.newline) {
                ('\r', Newline::Translated) if rest.peek() == Some(&'\n') => {}
                ('\r', Newline::Translated) => store('\n')?,
                ('\n', Newline::Only(ending)) => ending.chars().try_for_each(&mut store)?,
                _ => store(c)?,
            }
        }
        self.position.set(at);
        Ok(())
    }
}

impl Object for StringIo {
    fn class() -> &'static NativeType {
        &STRING_IO
    }

    fn type_name(&self) -> Option<&str> {
        Some("_io.StringIO")
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&Value::None(self.written.get()));
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &mut Vm, _: &Value) -> Result<Option<Value>> {
        (self.open()?.remaining() > 0).then(|| self.read_line(vm, usize::MAX)).transpose()
    }

    super::attribute_hooks!();
}

fn create(vm: &mut Vm, initial: &Value, Omittable(newline): Omittable<&Value>) -> Result<StringIo> {
    let newline = match newline.map(|newline| (newline, newline.as_str())) {
        None | Some((_, Some("\n"))) => Newline::Only("\n"),
        Some((Value::None(_), _)) => Newline::Translated,
        Some((_, Some(""))) => Newline::Any,
        Some((_, Some("\r"))) => Newline::Only("\r"),
        Some((_, Some("\r\n"))) => Newline::Only("\r\n"),
        Some((other, Some(_))) => {
            return Err(Error::value_error(format!("illegal newline value: {}", &*vm.repr(other)?)));
        }
        Some((other, None)) => {
            return Err(Error::type_error(format!("newline must be str or None, not {}", other.type_name())));
        }
    };
    let file = StringIo {
        chars: RefCell::default(),
        position: 0.into(),
        newline,
        is_closed: false.into(),
        written: Origin::NONE.into(),
        attributes: Attributes::default(),
    };
    if initial.as_str().is_some() {
        write(vm, &file, initial)?;
        file.position.set(0);
    } else if !initial.is_none() {
        return Err(Error::type_error(format!("initial_value must be str or None, not {}", initial.type_name())));
    }
    Ok(file)
}

fn write(vm: &mut Vm, file: &StringIo, value: &Value) -> Result<Value> {
    let Some(text) = value.as_indexed_str() else {
        return Err(Error::type_error(format!("string argument expected, got '{}'", value.type_name())));
    };
    file.open()?;
    let gap = file.position.get().saturating_sub(file.chars.borrow().len());
    if !text.is_empty() {
        vm.charge(3 + gap / 8 + text.len() / 3)?;
        let origin = vm.cited_by(value).or(vm.current_record());
        file.written.set(vm.join(file.written.get(), origin));
        file.put(&text, origin)?;
    }
    Ok(Value::int(text.char_count(vm)? as i64).with_origin(value.origin()))
}

fn read_lines(vm: &mut Vm, file: &StringIo, hint: Option<i64>) -> Result<Items> {
    let (mut lines, start, most) = (Items::new(), file.open()?.position.get(), limit(hint.filter(|&hint| hint > 0)));
    while file.remaining() > 0 && file.position.get() - start <= most {
        lines.push(file.read_line(vm, usize::MAX)?)?;
    }
    Ok(lines)
}

fn seek(_: &mut Vm, file: &StringIo, position: i64, whence: i64) -> Result<usize> {
    file.open()?.position.set(match (whence, position) {
        (..0 | 3.., _) => return Err(Error::value_error(format!("Invalid whence ({whence}, should be 0, 1 or 2)"))),
        (0, ..0) => return Err(Error::value_error(format!("Negative seek position {position}"))),
        (0, _) => position as usize,
        (1, 0) => file.position.get(),
        (_, 0) => file.chars.borrow().len(),
        _ => return Err(Error::new(&exceptions::OS_ERROR, "Can't do nonzero cur-relative seeks")),
    });
    Ok(file.position.get())
}

fn truncate(_: &mut Vm, file: &StringIo, size: Option<i64>) -> Result<usize> {
    let size = size.unwrap_or(file.open()?.position.get() as i64);
    let size = usize::try_from(size).map_err(|_| Error::value_error(format!("Negative size value {size}")))?;
    let mut chars = file.chars.borrow_mut();
    if size < chars.len() {
        chars.drain_from(size);
    }
    Ok(size)
}

fn close(_: &mut Vm, file: &StringIo) -> Result<()> {
    file.is_closed.set(true);
    file.chars.take();
    Ok(())
}

fn is_capable(_: &mut Vm, file: &StringIo) -> Result<bool> {
    file.open().map(|_| true)
}
