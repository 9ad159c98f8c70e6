//! `textwrap`.

use super::{attribute, attributes, lines_with_ends, refuse_subclass};
use crate::runtime::prelude::*;
use crate::runtime::text::unicode::{is_alphanumeric, is_decimal, is_space};
use crate::runtime::value::Attributes;

pub(in crate::library::stdlib) static MODULE: Module = Module {
    name: "textwrap",
    natives: &[natives! {
        /// The text as lines of at most `width` characters. The keywords are those of `TextWrapper`.
        ///
        /// >>> textwrap.wrap("net revenue, year-over-year", 14)
        /// ['net revenue,', 'year-over-year']
        Def "wrap(text, width=70, **kwargs)" => |vm: &mut Vm, text, width, keywords| with_wrapper(vm, "wrap", text, width, keywords), First;
        /// The wrapped lines as one string.
        Def "fill(text, width=70, **kwargs)" => |vm: &mut Vm, text, width, keywords| with_wrapper(vm, "fill", text, width, keywords), First;
        /// The text on one line, with words dropped from its end until it fits.
        Def "shorten(text, width, **kwargs)" => shorten, First;
        /// The text without the indentation that all its lines share.
        Def "dedent(text)" => dedent;
        /// The text with a prefix on each line that is not blank, or that `predicate` accepts.
        Def "indent(text, prefix, predicate=None)" => indent;
    }],
    types: &[&[&TEXT_WRAPPER]],
    lacks: "re",
};

static TEXT_WRAPPER: NativeType = NativeType::new(
    "textwrap",
    "TextWrapper",
    &Table {
        natives: &[natives! {
            /// Options for wrapping, which are also its attributes. Subclasses are refused.
            Def "TextWrapper(width=70, initial_indent='', subsequent_indent='', expand_tabs=True, replace_whitespace=True, fix_sentence_endings=False, break_long_words=True, drop_whitespace=True, break_on_hyphens=True, tabsize=8, *, max_lines=None, placeholder=' [...]')"
                => |vm: &mut Vm, a, b, c, d, e, f, g, h, i, j, k, l| TextWrapper::new(vm, [a, b, c, d, e, f, g, h, i, j, k, l]), Itself;
            /// The text as a list of lines.
            Def "wrap(self, text)" => wrap;
            /// The wrapped lines as one string.
            Def "fill(self, text)" => |vm: &mut Vm, wrapper, text| wrap(vm, wrapper, text).and_then(|lines| join(vm, "\n", Value::list(lines)?));
        }],
        operators: "",
        lacks: "sentence_end_re unicode_whitespace_trans wordsep_re wordsep_simple_re",
    },
);

struct TextWrapper {
    attributes: Attributes,
}

impl Object for TextWrapper {
    fn class() -> &'static NativeType {
        &TEXT_WRAPPER
    }

    super::attribute_hooks!();
}

impl TextWrapper {
    fn new(vm: &mut Vm, options: [&Value; 12]) -> Result<Self> {
        let names = vm
            .find_constructor(&TEXT_WRAPPER)
            .into_iter()
            .flat_map(|native| native.parameters)
            .map(|parameter| parameter.name);
        Ok(Self { attributes: attributes(vm, names.zip(options))? })
    }

    fn flag(&self, vm: &mut Vm, name: &str) -> Result<bool> {
        vm.truth(&attribute(&self.attributes, name)?)
    }

    fn number(&self, vm: &mut Vm, name: &str) -> Result<i64> {
        match attribute(&self.attributes, name)? {
            Value::Float(..) => Err(Error::unsupported(format_args!("a float for `{name}` in `textwrap`"))),
            number => Ok(vm.to_index(&number)?.clamp(i64::MIN / 4, i64::MAX / 4)),
        }
    }

    fn chars(&self, vm: &mut Vm, name: &str) -> Result<MeteredVec<char>> {
        chars_of(vm, &attribute(&self.attributes, name)?)
    }
}

fn chars_of(vm: &mut Vm, value: &Value) -> Result<MeteredVec<char>> {
    let text = value.as_str().ok_or_else(|| Error::type_error(format!("expected str, got '{}'", value.type_name())))?;
    vm.charge(2 + text.len())?;
    let mut chars = MeteredVec::new();
    Ok(text.chars().try_for_each(|c| chars.push(c)).map(|()| chars)?)
}

fn join(vm: &mut Vm, separator: &str, parts: Value) -> Result<Value> {
    vm.call_method(&Value::str(separator)?, "join", &[parts])
}

fn with_wrapper(vm: &mut Vm, method: &str, text: &Value, width: &Value, keywords: Dict) -> Result<Value> {
    let wrapper = vm.call_spreading(&Value::of_type(&TEXT_WRAPPER), std::slice::from_ref(width), keywords)?;
    vm.call_method(&wrapper, method, std::slice::from_ref(text))
}

fn shorten(vm: &mut Vm, text: &Value, width: &Value, keywords: Dict) -> Result<Value> {
    if keywords.get_text("max_lines")?.is_some() {
        return Err(Error::type_error("textwrap.TextWrapper() got multiple values for keyword argument 'max_lines'"));
    }
    keywords.insert_text(vm, "max_lines", Value::int(1))?;
    let words = vm.call_method(text, "strip", &[]).and_then(|text| vm.call_method(&text, "split", &[]))?;
    join(vm, " ", words).and_then(|text| with_wrapper(vm, "fill", &text, width, keywords))
}

/// Lines are broken only at ASCII whitespace, so that a no-break space holds.
fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

fn is_blank(chunk: &[char]) -> bool {
    chunk.iter().copied().all(is_space)
}

fn trim_end(chars: &[char]) -> &[char] {
    &chars[..chars.iter().rposition(|&c| !is_space(c)).map_or(0, |last| last + 1)]
}

fn trim_start(chars: &[char]) -> &[char] {
    &chars[chars.iter().position(|&c| !is_space(c)).unwrap_or(chars.len())..]
}

/// The end of the run of blanks, the dash, or the word or hyphenated part of one that begins at `start`.
fn chunk_end(text: &[char], start: usize, splits_hyphens: bool) -> usize {
    if is_gap(text[start]) || !splits_hyphens {
        return start + text[start..].iter().take_while(|&&c| is_gap(c) == is_gap(text[start])).count();
    }
    let near =
        |at: usize, offset: isize| at.checked_add_signed(offset).and_then(|at| text.get(at)).copied().unwrap_or(' ');
    let is_word = |c: char| c == '_' || is_alphanumeric(c);
    let is_letter = |at, offset| is_word(near(at, offset)) && !is_decimal(near(at, offset));
    // Two or more hyphens between words are a dash.
    let dash_end = |at: usize| {
        let follows_word = near(at, 0) == '-' && (is_word(near(at, -1)) || "!\"'&.,?".contains(near(at, -1)));
        follows_word
            .then(|| at + text[at..].iter().take_while(|&&c| c == '-').count())
            .filter(|&end| end - at >= 2 && is_word(near(end, 0)))
    };
    let splits_after = |at: usize| {
        near(at, 0) == '-'
            && is_letter(at, -1)
            && (is_letter(at, -2) || near(at, -2) == '-' && is_letter(at, -3))
            && is_letter(at, 1)
            && (is_letter(at, 2) || near(at, 2) == '-' && is_letter(at, 3))
    };
    let word_end = |at: usize| {
        if splits_after(at) { Some(at + 1) } else { (is_gap(near(at, 0)) || dash_end(at).is_some()).then_some(at) }
    };
    dash_end(start).or_else(|| (start + 1..).find_map(word_end)).unwrap_or(text.len())
}

fn ends_sentence(chunk: &[char]) -> bool {
    let chunk = chunk.strip_suffix(&['\n']).unwrap_or(chunk);
    matches!(chunk, [.., 'a'..='z', '.' | '!' | '?'] | [.., 'a'..='z', '.' | '!' | '?', '"' | '\''])
}

fn wrap(vm: &mut Vm, (wrapper, this): (&TextWrapper, &Value), text: &Value) -> Result<Items> {
    refuse_subclass(this, "textwrap.TextWrapper")?;
    let expands_tabs = wrapper.flag(vm, "expand_tabs")?;
    let text = if expands_tabs {
        vm.call_method(text, "expandtabs", &[attribute(&wrapper.attributes, "tabsize")?])?
    } else {
        text.clone()
    };
    let mut text = chars_of(vm, &text)?;
    if wrapper.flag(vm, "replace_whitespace")? {
        text.iter_mut().filter(|c| is_gap(**c)).for_each(|c| *c = ' ');
    }
    let splits_hyphens = attribute(&wrapper.attributes, "break_on_hyphens")?.is(&Value::bool(true));
    let (mut chunks, mut start, widens) = (MeteredVec::<&[char]>::new(), 0, wrapper.flag(vm, "fix_sentence_endings")?);
    while start < text.len() {
        let chunk = &text[start..chunk_end(&text, start, splits_hyphens)];
        start += chunk.len();
        chunks.push(if widens && chunk == [' '] && chunks.last().is_some_and(|last| ends_sentence(last)) {
            &[' ', ' ']
        } else {
            chunk
        })?;
    }
    chunks.reverse();
    Layout::of(vm, wrapper)?.lines(vm, chunks)
}

struct Layout {
    width: i64,
    /// For the first line, and for the others.
    indents: [MeteredVec<char>; 2],
    breaks_words: bool,
    prefers_hyphens: bool,
    drops_blanks: bool,
    /// The most lines, and what stands for the text that is left out.
    cut: Option<(i64, MeteredVec<char>)>,
}

/// The chunks of one line.
#[derive(Default)]
struct Line<'a> {
    chunks: MeteredVec<&'a [char]>,
    len: i64,
}

impl<'a> Line<'a> {
    fn push(&mut self, chunk: &'a [char]) -> Result<()> {
        self.len += chunk.len() as i64;
        Ok(self.chunks.push(chunk)?)
    }

    fn pop(&mut self) {
        self.len -= self.chunks.pop().map_or(0, |chunk| chunk.len() as i64);
    }

    fn ends_blank(&self) -> bool {
        self.chunks.last().is_some_and(|chunk| is_blank(chunk))
    }

    fn text(&self, vm: &mut Vm, indent: &[char]) -> Result<Value> {
        vm.charge(3 + (indent.len() + self.len as usize) / 8)?;
        let mut text = TextBuffer::new();
        indent.iter().chain(self.chunks.iter().copied().flatten()).try_for_each(|&c| text.push(c))?;
        Value::from_buffer(text)
    }
}

impl Layout {
    fn of(vm: &mut Vm, wrapper: &TextWrapper) -> Result<Self> {
        let is_cut = !attribute(&wrapper.attributes, "max_lines")?.is_none();
        let layout = Self {
            width: wrapper.number(vm, "width")?,
            indents: [wrapper.chars(vm, "initial_indent")?, wrapper.chars(vm, "subsequent_indent")?],
            breaks_words: wrapper.flag(vm, "break_long_words")?,
            prefers_hyphens: wrapper.flag(vm, "break_on_hyphens")?,
            drops_blanks: wrapper.flag(vm, "drop_whitespace")?,
            cut: if is_cut {
                Some((wrapper.number(vm, "max_lines")?, wrapper.chars(vm, "placeholder")?))
            } else {
                None
            },
        };
        match &layout.cut {
            _ if layout.width <= 0 => Err(Error::value_error(format!("invalid width {} (must be > 0)", layout.width))),
            Some((most, placeholder))
                if (layout.indents[usize::from(*most > 1)].len() + trim_start(placeholder).len()) as i64
                    > layout.width =>
            {
                Err(Error::value_error("placeholder too large for max width"))
            }
            _ => Ok(layout),
        }
    }

    /// `chunks` are in reverse.
    fn lines(&self, vm: &mut Vm, mut chunks: MeteredVec<&[char]>) -> Result<Items> {
        let mut lines = Items::new();
        while let Some(first) = chunks.last() {
            vm.charge(2 + (first.len() - trim_start(first).len()) / 8)?;
            let indent = &self.indents[usize::from(!lines.is_empty())];
            let room = self.width - indent.len() as i64;
            if self.drops_blanks && !lines.is_empty() && is_blank(first) {
                chunks.pop();
            }
            let line = self.fill_line(&mut chunks, room)?;
            if line.chunks.is_empty() {
                continue;
            }
            let is_last = match *chunks {
                [] => true,
                [only] => self.drops_blanks && is_blank(only),
                _ => false,
            };
            if let Some((most, placeholder)) = &self.cut
                && lines.len() as i64 + 1 >= *most
                && !(is_last && line.len <= room)
            {
                return self.cut_short(vm, lines, line, indent, placeholder);
            }
            lines.push(line.text(vm, indent)?)?;
        }
        Ok(lines)
    }

    fn fill_line<'a>(&self, chunks: &mut MeteredVec<&'a [char]>, room: i64) -> Result<Line<'a>> {
        let mut line = Line::default();
        while let Some(&chunk) = chunks.last().filter(|chunk| line.len + chunk.len() as i64 <= room) {
            chunks.pop();
            line.push(chunk)?;
        }
        match chunks.last_mut().filter(|chunk| chunk.len() as i64 > room) {
            Some(long) if self.breaks_words && (room < 1 || line.len < room) => {
                let fits = if room < 1 { 1 } else { (room - line.len) as usize };
                let hyphen = long
                    .get(..fits)
                    .filter(|_| self.prefers_hyphens && long.len() > fits)
                    .and_then(|head| head.iter().rposition(|&c| c == '-'));
                let end = hyphen.filter(|&at| long[..at].iter().any(|&c| c != '-')).map_or(fits, |at| at + 1);
                let (head, tail) = long.split_at(end.min(long.len()));
                *long = tail;
                line.push(head)?;
            }
            Some(&mut long) if line.chunks.is_empty() => {
                chunks.pop();
                line.push(long)?;
            }
            _ => {}
        }
        if self.drops_blanks && line.ends_blank() {
            line.pop();
        }
        Ok(line)
    }

    /// Puts the placeholder after the last word that leaves room for it.
    fn cut_short<'a>(
        &self,
        vm: &mut Vm,
        mut lines: Items,
        mut line: Line<'a>,
        indent: &[char],
        placeholder: &'a [char],
    ) -> Result<Items> {
        let fits = |len: usize| (len + placeholder.len()) as i64 <= self.width;
        while !line.chunks.is_empty() && (line.ends_blank() || !fits(indent.len() + line.len as usize)) {
            line.pop();
        }
        let previous =
            lines.last().filter(|_| line.chunks.is_empty()).map(|previous| chars_of(vm, previous)).transpose()?;
        let previous = previous.as_deref().map(trim_end).filter(|previous| fits(previous.len()));
        if previous.is_some() {
            lines.pop();
        }
        line.push(if line.chunks.is_empty() && previous.is_none() { trim_start(placeholder) } else { placeholder })?;
        lines.push(line.text(vm, previous.unwrap_or(indent))?)?;
        Ok(lines)
    }
}

fn dedent(vm: &mut Vm, text: &str) -> Result<TextBuffer> {
    vm.charge(text.len())?;
    fn indentation(line: &str) -> Option<&str> {
        line.find(|c| c != ' ' && c != '\t').map(|end| &line[..end])
    }
    let shared = text
        .split('\n')
        .filter_map(indentation)
        .reduce(|a, b| &a[..a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()]);
    let mut out = TextBuffer::new();
    for (index, line) in text.split('\n').enumerate() {
        out.push_str(if index > 0 { "\n" } else { "" })?;
        out.push_str(indentation(line).map_or("", |_| &line[shared.map_or(0, str::len)..]))?;
    }
    Ok(out)
}

fn indent(vm: &mut Vm, text: &str, prefix: &str, predicate: Option<&Value>) -> Result<TextBuffer> {
    let mut out = TextBuffer::new();
    for line in lines_with_ends(text) {
        vm.charge(1 + line.len() / 8)?;
        let is_wanted = match predicate {
            Some(predicate) => vm.call_with(predicate, &Value::str(line)?).and_then(|answer| vm.truth(&answer))?,
            None => !line.chars().all(is_space),
        };
        out.push_str(if is_wanted { prefix } else { "" })?;
        out.push_str(line)?;
    }
    Ok(out)
}
