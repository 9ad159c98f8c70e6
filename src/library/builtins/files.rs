//! `open`, on the run's artifacts, and `io.BytesIO`. Nothing here touches the disk.

use std::cell::{Cell, RefCell};

use super::Bytes;
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Opens a file in memory. What is written becomes an artifact, and only that can be read.
    ///
    /// Differs: there is no disk and there are no folders. Text is UTF-8, and the modes with `+` are refused.
    C "open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None)" => open, Itself;
};

static FILE: NativeType = NativeType::new("_io", "TextIOWrapper", &TABLE);
pub(crate) static BYTES_IO: NativeType = NativeType::new("_io", "BytesIO", &BYTES_IO_TABLE);

static METHODS: &[Native] = natives! {
    /// Up to `size` characters or bytes, or the rest.
    C "read(self, size=-1, /)" => |vm: &mut Vm, file: &File, size: Option<i64>| file.read(vm, size, false), Itself;
    /// The next line with its ending.
    C "readline(self, size=-1, /)" => |vm: &mut Vm, file: &File, size: Option<i64>| file.read(vm, size, true), Itself;
    /// The remaining lines.
    Subset "readlines(self, /)" => |vm: &mut Vm, (_, this): (&File, &Value)| vm.collect(this), Itself;
    /// Writes, and returns the number of characters or bytes.
    C "write(self, s, /)" => write, Itself;
    /// Writes each item, with nothing between them.
    C "writelines(self, lines, /)" => |vm: &mut Vm, file: &File, lines: &Value| vm.for_each(lines, |vm, line| write(vm, file, &line).map(drop)), Itself;
    /// The position, in bytes.
    C "tell(self, /)" => |_: &mut Vm, file: &File| Ok(file.open()?.position.get()), Itself;
    /// Moves the position. A file that is being written cannot move.
    C "seek(self, pos, whence=0, /)" => seek, Itself;
    /// Closes the file.
    C "close(self, /)" => close, Itself;
    /// Whether `close` has been called.
    Getter "closed(self)" => |_: &mut Vm, file: &File| Ok(file.is_closed.get()), Itself;
    /// Does nothing, since nothing is buffered.
    C "flush(self, /)" => |_: &mut Vm, file: &File| file.open().map(drop), Itself;
    /// The file itself.
    C "__enter__(self, /)" => |_: &mut Vm, (file, this): (&File, &Value)| file.open().map(|_| this.clone()), Itself;
    /// Closes the file.
    C "__exit__(self, /, *args)" => |vm: &mut Vm, file, _: Rest| close(vm, file), Itself;
};

static TABLE: Table = Table {
    natives: &[
        METHODS,
        natives! {
            /// The path that was opened.
            Getter "name(self)" => |_: &mut Vm, file: &File| Value::str(file.path().unwrap_or_default()), Itself;
        },
    ],
    operators: "iter next",
    lacks: "buffer detach encoding errors fileno isatty line_buffering mode newlines readable reconfigure seekable \
        truncate writable",
};

static BYTES_IO_TABLE: Table = Table {
    natives: &[
        natives! {
            /// A binary file in memory, which is not an artifact. What is read from it cites all that was written.
            ///
            /// >>> io.BytesIO(b"a\nb").readlines()
            /// [b'a\n', b'b']
            C "BytesIO(initial_bytes=None)" => create_buffer, Itself;
            /// All the bytes, wherever the position is.
            C "getvalue(self, /)" => |vm: &mut Vm, file: &File| {
                let position = file.position.replace(0);
                file.read(vm, None, false).inspect(|_| file.position.set(position))
            }, Itself;
        },
        METHODS,
    ],
    operators: "iter next",
    lacks: "detach fileno getbuffer isatty read1 readable readinto readinto1 seekable truncate writable",
};

enum Place {
    Artifact { path: Value, is_written: bool },
    Buffer(RefCell<MeteredVec<u8>>, Cell<Origin>),
}

struct File {
    place: Place,
    /// `None` for a binary file.
    text: Option<TextMode>,
    position: Cell<usize>,
    is_closed: Cell<bool>,
}

#[derive(Clone, Copy)]
struct TextMode {
    /// As it was given to `open`.
    newline: Option<&'static str>,
    has_signature: bool,
}

/// Its stamp stands for the content of all files, so that code which reads one cites the code that wrote it.
#[derive(Default)]
struct Contents;

const SIGNATURE: &[u8] = "\u{feff}".as_bytes();

fn open(
    vm: &mut Vm,
    path: &Value,
    mode: &str,
    _buffering: i64,
    encoding: Option<&str>,
    errors: Option<&str>,
    newline: Option<&str>,
) -> Result<File> {
    let Some(name) = path.as_str() else {
        return Err(match path.as_int() {
            Some(_) => Error::unsupported("opening a file descriptor"),
            None => Error::type_error(format!("expected str, bytes or os.PathLike object, not {}", path.type_name())),
        });
    };
    let is_binary = mode.contains('b');
    let action = mode.replacen(if is_binary { 'b' } else { 't' }, "", 1);
    if mode.contains('+') {
        return Err(Error::unsupported("opening a file for both reading and writing"));
    } else if !matches!(&*action, "r" | "w" | "a" | "x") {
        return Err(Error::value_error(format!("invalid mode: '{mode:.20}'")));
    } else if is_binary && encoding.or(errors).or(newline).is_some() {
        let argument = encoding.map(|_| "an encoding").or(errors.map(|_| "an errors")).unwrap_or("a newline");
        return Err(Error::value_error(format!("binary mode doesn't take {argument} argument")));
    }
    let has_signature = match &*encoding.unwrap_or("utf8").to_ascii_lowercase().replace(['-', '_'], "") {
        "utf8" => false,
        "utf8sig" => true,
        other => return Err(Error::unsupported(format_args!("the encoding `{other:.20}` in `open`"))),
    };
    let known = |newline| ["", "\n", "\r", "\r\n"].into_iter().find(|known| *known == newline);
    let illegal = |newline| Error::value_error(format!("illegal newline value: {newline:.20}"));
    let newline = newline.map(|newline| known(newline).ok_or_else(|| illegal(newline))).transpose()?;
    vm.state::<Contents>();
    let position = match (&*action, vm.read_file(name)) {
        ("r", content) => usize::from(content?.starts_with(SIGNATURE) && has_signature) * SIGNATURE.len(),
        ("x", Ok(_)) => {
            return Err(Error::new(&exceptions::FILE_EXISTS_ERROR, format!("[Errno 17] File exists: '{name}'")));
        }
        ("a", Ok(content)) => content.len(),
        _ => vm.write_file(name, &[], Origin::NONE).map(|()| 0)?,
    };
    Ok(File {
        place: Place::Artifact { path: path.clone(), is_written: action != "r" },
        text: (!is_binary).then_some(TextMode { newline, has_signature }),
        position: position.into(),
        is_closed: false.into(),
    })
}

fn create_buffer(vm: &mut Vm, initial: Option<&Value>) -> Result<Value> {
    let place = Place::Buffer(RefCell::default(), Cell::default());
    let file = File { place, text: None, position: 0.into(), is_closed: false.into() };
    initial.map(|initial| write(vm, &file, initial)).transpose()?;
    file.position.set(0);
    Value::object_of(&BYTES_IO, file)
}

impl File {
    fn open(&self) -> Result<&Self> {
        if self.is_closed.get() { Err(Error::value_error("I/O operation on closed file.")) } else { Ok(self) }
    }

    fn path(&self) -> Option<&str> {
        if let Place::Artifact { path, .. } = &self.place { path.as_str() } else { None }
    }

    fn with_content<T>(&self, vm: &mut Vm, work: impl FnOnce(&mut Vm, &[u8]) -> Result<T>) -> Result<T> {
        match &self.open()?.place {
            Place::Buffer(bytes, _) => work(vm, &bytes.borrow()),
            Place::Artifact { is_written: true, .. } => Err(Error::new(&exceptions::OS_ERROR, "not readable")),
            Place::Artifact { path, .. } => {
                vm.state::<Contents>();
                vm.read_file(path.as_str().unwrap_or_default()).and_then(|content| work(vm, &content))
            }
        }
    }

    fn read(&self, vm: &mut Vm, size: Option<i64>, is_line: bool) -> Result<Value> {
        let (start, most) = (self.position.get(), size.and_then(|size| size.try_into().ok()).unwrap_or(usize::MAX));
        let (value, len) = self.with_content(vm, |vm, content| {
            let rest = content.get(start..).unwrap_or_default();
            let taken = &rest[..self.extent(rest, most, is_line)];
            vm.charge(6 + taken.len() / 2)?;
            let Some(TextMode { newline, .. }) = self.text else {
                return Ok((Value::object(Bytes::new(taken)?)?, taken.len()));
            };
            let text = str::from_utf8(taken)
                .map_err(|_| Error::new(&exceptions::UNICODE_DECODE_ERROR, "'utf-8' codec can't decode the file"))?;
            memory::check(2 * text.len())?;
            let translated = newline.is_none().then(|| text.replace("\r\n", "\n").replace('\r', "\n"));
            Ok((Value::str(translated.as_deref().unwrap_or(text))?, taken.len()))
        })?;
        self.position.set(start + len);
        Ok(value.with_origin(match &self.place {
            Place::Buffer(_, origin) => origin.get(),
            Place::Artifact { path, .. } => vm.cited_by_file(path.as_str().unwrap_or_default(), start..start + len)?,
        }))
    }

    /// How many bytes make up the next `most` characters, or the next line if that is shorter.
    fn extent(&self, rest: &[u8], most: usize, is_line: bool) -> usize {
        let newline = self.text.map_or(Some("\n"), |mode| mode.newline);
        let (mut end, mut count) = (0, 0);
        while end < rest.len() && count < most {
            let is_pair = rest[end..].starts_with(b"\r\n");
            end += 1 + usize::from(is_pair && newline.is_none());
            count += 1;
            let ends_line = match newline {
                None => matches!(rest[end - 1], b'\n' | b'\r'),
                Some("") => !is_pair && matches!(rest[end - 1], b'\n' | b'\r'),
                Some(ending) => rest[..end].ends_with(ending.as_bytes()),
            };
            if is_line && ends_line {
                break;
            }
            end += rest[end..].iter().take_while(|&&byte| self.text.is_some() && byte & 0xC0 == 0x80).count();
        }
        end
    }

    fn put(&self, vm: &mut Vm, content: &[u8], origin: Origin) -> Result<()> {
        let start = self.position.get();
        match &self.place {
            Place::Artifact { is_written: false, .. } => return Err(Error::new(&exceptions::OS_ERROR, "not writable")),
            Place::Artifact { path, .. } => {
                vm.state::<Contents>();
                vm.append_to_file(path.as_str().unwrap_or_default(), content, origin)?;
            }
            Place::Buffer(..) if content.is_empty() => {}
            Place::Buffer(bytes, all) => {
                let (mut bytes, end) = (bytes.borrow_mut(), start.saturating_add(content.len()));
                memory::check(end.saturating_sub(bytes.len()))?;
                vm.charge((content.len() + start.saturating_sub(bytes.len())) / 8)?;
                bytes.grow_with(end, || 0)?;
                bytes[start..end].copy_from_slice(content);
                all.set(vm.join(all.get(), origin));
            }
        }
        self.position.set(start + content.len());
        Ok(())
    }
}

fn write(vm: &mut Vm, file: &File, value: &Value) -> Result<usize> {
    let origin = vm.cited_by(value).or(vm.current_record());
    let Some(mode) = file.open()?.text else {
        let complaint = || Error::type_error(format!("a bytes-like object is required, not '{}'", value.type_name()));
        let bytes: &[u8] = value.downcast::<Bytes>().ok_or_else(complaint)?;
        return file.put(vm, bytes, origin).map(|()| bytes.len());
    };
    let complaint = || Error::type_error(format!("write() argument must be str, not {}", value.type_name()));
    let text = value.as_indexed_str().ok_or_else(complaint)?;
    if mode.has_signature && file.position.get() == 0 {
        file.put(vm, SIGNATURE, Origin::NONE)?;
    }
    match mode.newline {
        Some(ending @ ("\r" | "\r\n")) => {
            memory::check(2 * text.len())?;
            file.put(vm, text.replace('\n', ending).as_bytes(), origin)?;
        }
        _ => file.put(vm, text.as_bytes(), origin)?,
    }
    text.char_count(vm)
}

fn seek(vm: &mut Vm, file: &File, offset: i64, whence: i64) -> Result<usize> {
    if matches!(file.place, Place::Artifact { is_written: true, .. }) {
        return Err(Error::unsupported("`seek` in a file that is being written"));
    }
    let len = file.with_content(vm, |_, content| Ok(content.len()))?;
    let start = match whence {
        0 if offset < 0 => return Err(Error::value_error(format!("negative seek value {offset}"))),
        0 => 0,
        1 => file.position.get(),
        2 => len,
        _ => return Err(Error::value_error(format!("invalid whence ({whence}, should be 0, 1 or 2)"))),
    };
    file.position.set((start as i64).saturating_add(offset).max(0) as usize);
    Ok(file.position.get())
}

fn close(_: &mut Vm, file: &File) -> Result<()> {
    file.is_closed.set(true);
    Ok(())
}

impl Object for File {
    fn class() -> &'static NativeType {
        &FILE
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &mut Vm, _: &Value) -> Result<Option<Value>> {
        let start = self.position.get();
        self.read(vm, None, true).map(|line| (self.position.get() > start).then_some(line))
    }
}
