//! `Pattern`: compiling, the cache, and the text that a pattern is applied to.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::flags::{self, ASCII, DEBUG, UNICODE};
use super::found::Place;
use super::matcher::Mode;
use super::parse::parse;
use super::program::Program;
use super::scan;
use super::source::Source;
use crate::runtime::prelude::*;

const MAX_PATTERN_BYTES: usize = 1 << 22;
/// What a byte of a pattern can come to as a tree and as a program, with their spare capacity.
const MEMORY_PER_BYTE: usize = 320;
const STEPS_PER_BYTE: usize = 16;
/// The cache starts again when it has this many patterns, or this much of their text.
const CACHED_PATTERNS: usize = 512;
const CACHED_BYTES: usize = 1 << 16;

pub(super) static PATTERN: NativeType = NativeType::new("re", "Pattern", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// The first match anywhere, or `None`.
        C "search(self, /, string, pos=0, endpos=...)" => |vm: &mut Vm, pattern, text, start, end| find(vm, pattern, text, start, end, Mode::Search);
        /// The match at the start, or `None`.
        ///
        /// Differs: with `pos` past `endpos` there is never a match, not even an empty one.
        C "match(self, /, string, pos=0, endpos=...)" => |vm: &mut Vm, pattern, text, start, end| find(vm, pattern, text, start, end, Mode::Match);
        /// The match of the whole text, or `None`.
        C "fullmatch(self, /, string, pos=0, endpos=...)" => |vm: &mut Vm, pattern, text, start, end| find(vm, pattern, text, start, end, Mode::FullMatch);
        /// The text of every match, or of its groups.
        C "findall(self, /, string, pos=0, endpos=...)" => |vm: &mut Vm, pattern, text, start, end| Subject::within(vm, pattern, text, start, end).and_then(|subject| scan::find_all(vm, &subject));
        /// An iterator of the matches.
        C "finditer(self, /, string, pos=0, endpos=...)" => |vm: &mut Vm, pattern, text, start, end| Subject::within(vm, pattern, text, start, end).map(scan::Scanner::new);
        /// The text between the matches, with the groups of each.
        C "split(self, /, string, maxsplit=0)" => |vm: &mut Vm, pattern, text, most| Subject::whole(vm, pattern, text).and_then(|subject| scan::split(vm, &subject, most));
        /// The text with each match replaced by a template, or by what a function returns for it.
        C "sub(self, /, repl, string, count=0)" => |vm: &mut Vm, pattern, replacement, text, most| Ok(scan::substitute(vm, pattern, replacement, text, most)?.0);
        /// The same, with the number of replacements.
        C "subn(self, /, repl, string, count=0)" => scan::substitute;
        /// The text of the pattern.
        Getter "pattern(self)" => |_: &mut Vm, Pattern(pattern): &Pattern| Ok(pattern.source.clone());
        /// The flags, with those set inside the pattern.
        Getter "flags(self)" => |_: &mut Vm, Pattern(pattern): &Pattern| Ok(pattern.flags);
        /// The number of groups.
        Getter "groups(self)" => |_: &mut Vm, Pattern(pattern): &Pattern| Ok(pattern.program.groups);
        /// The number of each named group.
        ///
        /// Differs: it is a new dict, not a read-only `mappingproxy`.
        Getter "groupindex(self)" => |vm: &mut Vm, Pattern(pattern): &Pattern| pattern.by_name(vm, |_, group| Ok(Value::int(group as i64)));
    }],
    operators: "class_getitem",
    lacks: "scanner",
};

pub(super) struct Compiled {
    source: Value,
    flags: i64,
    pub(super) program: Program,
    /// In the order of the groups.
    pub(super) names: IndexMap<String, usize, foldhash::fast::RandomState>,
    /// The same names, to be the keys of dicts.
    keys: Vec<Value>,
    _held: Held,
}

impl Compiled {
    fn new(vm: &mut Vm, text: &str, flags: i64) -> Result<Self> {
        if flags & DEBUG != 0 {
            return Err(Error::unsupported("`re.DEBUG`"));
        }
        if text.len() > MAX_PATTERN_BYTES {
            return Err(Error::unsupported(format_args!("a pattern of more than {MAX_PATTERN_BYTES} bytes")));
        }
        vm.charge(STEPS_PER_BYTE * (text.len() + 2))?;
        let held = Held::new(memory::shared::<Self>() + MEMORY_PER_BYTE * (text.len() + 1))?;
        let parsed = parse(Source::new(vm, text), flags)?;
        let mut names: IndexMap<_, _, _> =
            parsed.names.iter().map(|(&name, &group)| (name.to_owned(), group)).collect();
        names.sort_unstable_by(|_, a, _, b| a.cmp(b));
        let (root, groups, flags) = (parsed.root, parsed.groups, parsed.flags);
        let keys = names.keys().map(|name| Value::str(name)).collect::<Result<_>>()?;
        let program = Program::compile(vm, root, groups)?;
        Ok(Self { source: Value::str(text)?, flags, program, names, keys, _held: held })
    }

    /// A dict with a value for each named group.
    pub(super) fn by_name(&self, vm: &mut Vm, value: impl Fn(&mut Vm, usize) -> Result<Value>) -> Result<Value> {
        Value::dict(self.names.len(), |dict| {
            self.names.iter().zip(&self.keys).try_for_each(|((name, &group), key)| {
                vm.charge(2 + name.len() / 16)?;
                value(vm, group).and_then(|value| dict.insert(vm, key, value))
            })
        })
    }
}

pub(super) struct Pattern(Rc<Compiled>);

/// Writes no more than the first `most` characters of a `repr`.
pub(super) fn write_cut_short(vm: &mut Vm, out: &mut TextBuffer, value: &Value, most: usize) -> Result<()> {
    vm.repr(value)?.chars().take(most).try_for_each(|c| Ok(out.push(c)?))
}

impl Object for Pattern {
    fn class() -> &'static NativeType {
        &PATTERN
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_self_contained() -> bool {
        true
    }

    fn type_name(&self) -> Option<&str> {
        Some("re.Pattern")
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(16)?;
        out.push_str("re.compile(")?;
        write_cut_short(vm, out, &self.0.source, 200)?;
        if self.0.flags != UNICODE {
            let mut names = flags::NAMES;
            names.sort_by_key(|&(bit, _)| bit == ASCII);
            write!(out, ", {}", flags::spell(self.0.flags & !UNICODE, &names, "re."))?;
        }
        Ok(Some(out.push(')')?))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash_items(&[self.0.source.clone(), Value::int(self.0.flags)]).map(Some)
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some(Self(other)) = other.downcast() else { return Ok(None) };
        Ok(op.of_equality(self.0.flags == other.flags && vm.same_or_equal(&self.0.source, &other.source)?))
    }
}

#[derive(Default)]
struct Cache {
    /// By the hash of their text and by their flags.
    patterns: HashMap<(i64, i64), Value>,
    text_bytes: usize,
}

pub(super) fn purge(vm: &mut Vm) -> Result<()> {
    vm.unstamped_state::<RefCell<Cache>>().take();
    Ok(())
}

fn refuse_bytes(value: &Value) -> Result<()> {
    if matches!(value.base_or_self().type_name(), "bytes" | "bytearray") {
        Err(Error::unsupported("`re` on bytes"))
    } else {
        Ok(())
    }
}

pub(super) fn compile(vm: &mut Vm, pattern: &Value, flags: i64) -> Result<Value> {
    let Some(text) = pattern.as_str() else {
        refuse_bytes(pattern)?;
        return match pattern.downcast::<Pattern>() {
            Some(_) if flags == 0 => Ok(pattern.clone()),
            Some(_) => Err(Error::value_error("cannot process flags argument with a compiled pattern")),
            None => Err(Error::type_error("first argument must be string or compiled pattern")),
        };
    };
    vm.charge(2 + text.len() / 32)?;
    let (cache, key) = (vm.unstamped_state::<RefCell<Cache>>(), (vm.hash(pattern.base_or_self())?, flags));
    let is_wanted =
        |cached: &&Value| cached.downcast().is_some_and(|Pattern(cached)| cached.source.as_str() == Some(text));
    if let Some(cached) = cache.borrow().patterns.get(&key).filter(is_wanted) {
        return Ok(cached.clone());
    }
    let compiled = Value::object(Pattern(Rc::new(Compiled::new(vm, text, flags)?)))?;
    let Cache { patterns, text_bytes: bytes } = &mut *cache.borrow_mut();
    if patterns.len() >= CACHED_PATTERNS || *bytes > CACHED_BYTES {
        patterns.clear();
        *bytes = 0;
    }
    *bytes += text.len();
    patterns.insert(key, compiled.clone());
    Ok(compiled)
}

/// A pattern, and the stretch of a text that it is applied to.
pub(super) struct Subject {
    pub(super) pattern: Rc<Compiled>,
    pub(super) pattern_value: Value,
    pub(super) value: Value,
    pub(super) start: Place,
    /// In bytes. Counting the characters of a long text would cost more than most searches of it.
    pub(super) end: usize,
    pub(super) is_one_byte_a_char: bool,
    /// What the pattern and the text cite.
    pub(super) origin: Origin,
}

impl Subject {
    pub(super) fn whole(vm: &mut Vm, pattern: &Value, value: &Value) -> Result<Self> {
        Self::within(vm, pattern, value, 0, Omittable(None))
    }

    #[inline]
    fn within(vm: &mut Vm, pattern: &Value, value: &Value, start: i64, Omittable(end): Omittable<i64>) -> Result<Self> {
        let Some(Pattern(compiled)) = pattern.downcast() else {
            return Err(Error::type_error(format!("expected a 're.Pattern' object, got '{}'", pattern.type_name())));
        };
        let Some(text) = value.as_indexed_str() else {
            refuse_bytes(value)?;
            return Err(Error::type_error(format!(
                "expected string or bytes-like object, got '{}'",
                value.type_name()
            )));
        };
        let mut up_to = |position: i64| if position > 0 { text.substring(vm, 0, position as usize) } else { Ok("") };
        let (before, end) = (up_to(start)?, end.map_or(Ok(text.as_str()), up_to)?.len());
        let is_one_byte_a_char = text.is_one_byte_a_char();
        let chars = if is_one_byte_a_char || before.is_empty() { before.len() } else { before.chars().count() };
        let start = Place { bytes: before.len(), chars };
        let origin = vm.cited_by(value);
        let origin = vm.join(origin, pattern.origin());
        Ok(Self {
            pattern: compiled.clone(),
            pattern_value: pattern.clone(),
            value: value.base_or_self().clone(),
            start,
            end,
            is_one_byte_a_char,
            origin,
        })
    }

    /// The text up to the end. What lies before the start still counts for anchors and look-behinds.
    #[inline]
    pub(super) fn text(&self) -> &str {
        &self.value.as_exact_str().unwrap_or_default()[..self.end]
    }
}

fn find(vm: &mut Vm, pattern: &Value, text: &Value, start: i64, end: Omittable<i64>, mode: Mode) -> Result<Value> {
    Subject::within(vm, pattern, text, start, end).and_then(|subject| scan::find_one(vm, subject, mode))
}
