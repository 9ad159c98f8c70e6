//! `re`, on a backtracking matcher of our own. The crates differ from Python on `$`, `\w` and empty
//! matches, and cannot be charged by the step.

mod classes;
mod flags;
mod found;
mod matcher;
mod parse;
mod pattern;
mod program;
mod scan;
mod source;
mod template;

use crate::runtime::prelude::*;
use matcher::Mode;
use pattern::{Subject, compile};

pub(crate) static MODULE: Module = Module {
    name: "re",
    natives: &[FUNCTIONS, flags::CONSTANTS],
    types: &[&[&pattern::PATTERN, &found::MATCH, &flags::REGEX_FLAG, &source::PATTERN_ERROR]],
    lacks: "DEBUG Scanner copyreg enum functools",
};

static FUNCTIONS: &[Native] = natives! {
    /// A `Pattern`. Patterns and texts are `str`; bytes are refused, as is nesting more than 100 deep.
    ///
    /// Differs: no warning is given for a possible nested set, or for a count or flags passed by position. Of two mistakes in a pattern, the other may be the one reported.
    Def "compile(pattern, flags=0)" => compile;
    /// The first match anywhere, or `None`.
    ///
    /// >>> re.search(r"\d+", "order 66")
    /// <re.Match object; span=(6, 8), match='66'>
    Def "search(pattern, string, flags=0)" => |vm: &mut Vm, pattern, text, flags| find(vm, pattern, text, flags, Mode::Search);
    /// The match at the start, or `None`.
    Def "match(pattern, string, flags=0)" => |vm: &mut Vm, pattern, text, flags| find(vm, pattern, text, flags, Mode::Match);
    /// The match of the whole text, or `None`.
    Def "fullmatch(pattern, string, flags=0)" => |vm: &mut Vm, pattern, text, flags| find(vm, pattern, text, flags, Mode::FullMatch);
    /// The text of every match, or of its groups.
    ///
    /// >>> re.findall(r"(\w)=(\d)", "a=1, b=2")
    /// [('a', '1'), ('b', '2')]
    Def "findall(pattern, string, flags=0)" => |vm: &mut Vm, pattern, text, flags| subject(vm, pattern, text, flags).and_then(|subject| scan::find_all(vm, &subject));
    /// An iterator of the matches.
    Def "finditer(pattern, string, flags=0)" => |vm: &mut Vm, pattern, text, flags| subject(vm, pattern, text, flags).map(scan::Scanner::new);
    /// The text between the matches, with the groups of each.
    Def "split(pattern, string, maxsplit=0, flags=0)" => |vm: &mut Vm, pattern, text, most, flags| subject(vm, pattern, text, flags).and_then(|subject| scan::split(vm, &subject, most));
    /// The text with each match replaced by a template, or by what a function returns for it.
    ///
    /// >>> re.sub(r"(\w+), (\w+)", r"\2 \1", "Lovelace, Ada")
    /// 'Ada Lovelace'
    Def "sub(pattern, repl, string, count=0, flags=0)" => |vm: &mut Vm, pattern, replacement, text, most, flags| Ok(substitute(vm, pattern, replacement, text, most, flags)?.0);
    /// The same, with the number of replacements.
    Def "subn(pattern, repl, string, count=0, flags=0)" => substitute;
    /// A pattern that matches exactly this text.
    Def "escape(pattern)" => escape;
    /// Empties the run's cache of compiled patterns.
    Def "purge()" => pattern::purge;
    /// Another name for `PatternError`.
    Getter "error()" => |_: &mut Vm| Ok(Value::of_type(&source::PATTERN_ERROR));
};

fn cited_pattern(vm: &mut Vm, pattern: &Value, flags: i64) -> Result<Value> {
    Ok(compile(vm, pattern, flags)?.with_origin(pattern.origin()))
}

fn subject(vm: &mut Vm, pattern: &Value, text: &Value, flags: i64) -> Result<Subject> {
    cited_pattern(vm, pattern, flags).and_then(|pattern| Subject::whole(vm, &pattern, text))
}

fn find(vm: &mut Vm, pattern: &Value, text: &Value, flags: i64, mode: Mode) -> Result<Value> {
    subject(vm, pattern, text, flags).and_then(|subject| scan::find_one(vm, subject, mode))
}

fn substitute(
    vm: &mut Vm,
    pattern: &Value,
    replacement: &Value,
    text: &Value,
    most: i64,
    flags: i64,
) -> Result<(Value, i64)> {
    cited_pattern(vm, pattern, flags).and_then(|pattern| scan::substitute(vm, &pattern, replacement, text, most))
}

fn escape(vm: &mut Vm, text: &str) -> Result<TextBuffer> {
    vm.charge(text.len() / 4)?;
    let mut out = TextBuffer::new();
    for c in text.chars() {
        if matches!(c, '\t'..='\r' | ' ' | '#' | '$' | '&' | '('..='+' | '-' | '.' | '?' | '['..='^' | '{'..='~') {
            out.push('\\')?;
        }
        out.push(c)?;
    }
    Ok(out)
}
