//! The text of a pattern to a tree, with the flags already applied to each node.

use foldhash::HashMap;

use super::classes::{Case, Category, CharSet, Single};
use super::flags::{ASCII, DOTALL, IGNORECASE, LOCALE, MULTILINE, UNICODE, VERBOSE};
use super::source::{Source, control_char, quoted};
use crate::runtime::prelude::*;

/// The tree is walked and dropped by recursion.
const MAX_NESTING: usize = 100;
pub(super) const UNLIMITED: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Start,
    LineStart,
    End,
    EndOrFinalNewline,
    LineEnd,
    Boundary { wanted: bool, ascii: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

#[derive(Clone, Copy)]
pub(super) struct Times {
    pub(super) min: usize,
    pub(super) max: usize,
    pub(super) greed: Greed,
}

pub(super) enum Node {
    Single(Single),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Either(Vec<Node>),
    Group(usize, Box<Node>),
    Atomic(Box<Node>),
    Repeat(Box<Node>, Times),
    /// `behind` has the least and the most characters that the body of a look-behind can match.
    Look {
        body: Box<Node>,
        behind: Option<(usize, usize)>,
        negated: bool,
    },
    Reference(usize, Case),
    Conditional(usize, Box<[Node; 2]>),
}

pub(super) struct Parsed<'a> {
    pub(super) root: Node,
    pub(super) flags: i64,
    /// Not counting the whole match.
    pub(super) groups: usize,
    pub(super) names: HashMap<&'a str, usize>,
}

pub(super) fn parse<'a>(source: Source<'a>, flags: i64) -> Result<Parsed<'a>> {
    let mut parser = Parser {
        source,
        flags,
        widths: vec![None],
        names: HashMap::default(),
        depth: 0,
        first_group_behind: None,
        conditions: Vec::new(),
    };
    let root = parser.alternatives()?;
    let Parser { mut source, flags, widths, names, conditions, .. } = parser;
    if flags & LOCALE != 0 {
        return Err(Error::value_error("cannot use LOCALE flag with a str pattern"));
    }
    if flags & ASCII != 0 && flags & UNICODE != 0 {
        return Err(Error::value_error("ASCII and UNICODE flags are incompatible"));
    }
    if source.peek().is_some() {
        return source.fail("unbalanced parenthesis", source.at);
    }
    if let Some((group, position)) = conditions.into_iter().find(|&(group, _)| group >= widths.len()) {
        return source.fail(&format!("invalid group reference {group}"), position);
    }
    Ok(Parsed {
        root,
        flags: if flags & ASCII == 0 { flags | UNICODE } else { flags },
        groups: widths.len() - 1,
        names,
    })
}

struct Parser<'a> {
    source: Source<'a>,
    flags: i64,
    /// The width of each group, once it is closed.
    widths: Vec<Option<(usize, usize)>>,
    names: HashMap<&'a str, usize>,
    depth: usize,
    /// Inside a look-behind, the number of the first group that it opens.
    first_group_behind: Option<usize>,
    /// The groups that conditionals name, which may come later, with where they are named.
    conditions: Vec<(usize, usize)>,
}

/// What an escape or a member of a set stands for. A code may be a surrogate, which matches nothing.
enum Member {
    Code(u32),
    Category(Category),
}

impl Parser<'_> {
    fn has(&self, flag: i64) -> bool {
        self.flags & flag != 0
    }

    fn case(&self) -> Case {
        match (self.has(IGNORECASE), self.has(ASCII)) {
            (false, _) => Case::Exact,
            (true, true) => Case::Ascii,
            (true, false) => Case::Unicode,
        }
    }

    fn alternatives(&mut self) -> Result<Node> {
        let mut options = vec![self.sequence(self.depth == 0)?];
        while self.source.eat('|') {
            options.push(self.sequence(false)?);
        }
        Ok(if options.len() == 1 { options.remove(0) } else { Node::Either(options) })
    }

    fn sequence(&mut self, starts_pattern: bool) -> Result<Node> {
        let mut items = Vec::new();
        while let Some(c) = self.source.peek().filter(|c| !matches!(c, '|' | ')')) {
            let start = self.source.at;
            self.source.next();
            let item = match c {
                ' ' | '\t'..='\r' if self.has(VERBOSE) => continue,
                '#' if self.has(VERBOSE) => {
                    while !matches!(self.source.token()?, "" | "\n") {}
                    continue;
                }
                '*' | '+' | '?' | '{' => match self.times(c)? {
                    None => self.member_node(Member::Code('{'.into()))?,
                    Some(times) => match items.pop() {
                        None | Some(Node::Anchor(_)) => return self.source.fail("nothing to repeat", start),
                        Some(Node::Repeat(..)) => return self.source.fail("multiple repeat", start),
                        Some(body) => Node::Repeat(Box::new(body), times),
                    },
                },
                '(' => match self.parenthesis(start, starts_pattern && items.is_empty())? {
                    Some(node) => node,
                    None => continue,
                },
                '[' => self.set(start)?,
                '\\' => self.escape(start)?,
                '.' => Node::Single(if self.has(DOTALL) { Single::Any } else { Single::AnyButNewline }),
                '^' => Node::Anchor(if self.has(MULTILINE) { Anchor::LineStart } else { Anchor::Start }),
                '$' => Node::Anchor(if self.has(MULTILINE) { Anchor::LineEnd } else { Anchor::EndOrFinalNewline }),
                _ => self.member_node(Member::Code(c.into()))?,
            };
            items.push(item);
        }
        Ok(Node::Sequence(items))
    }

    /// The rest of a quantifier. A brace that does not start one is an ordinary character.
    fn times(&mut self, first: char) -> Result<Option<Times>> {
        let (min, max) = match first {
            '*' => (0, UNLIMITED),
            '+' => (1, UNLIMITED),
            '?' => (0, 1),
            _ => {
                let start = self.source.at;
                let low = self.source.digits(10, usize::MAX);
                let high = if self.source.eat(',') { self.source.digits(10, usize::MAX) } else { low };
                if self.source.at == start || !self.source.eat('}') {
                    self.source.at = start;
                    return Ok(None);
                }
                let count = |digits: &str, default| match digits.parse::<u32>() {
                    _ if digits.is_empty() => Ok(default),
                    Ok(count) if count < u32::MAX => Ok(count as usize),
                    _ => Err(Error::overflow("the repetition number is too large")),
                };
                let (min, max) = (count(low, 0)?, count(high, UNLIMITED)?);
                if max < min {
                    return self.source.fail("min repeat greater than max repeat", start);
                }
                (min, max)
            }
        };
        let greed = if self.source.eat('?') {
            Greed::Lazy
        } else if self.source.eat('+') {
            Greed::Possessive
        } else {
            Greed::Greedy
        };
        Ok(Some(Times { min, max, greed }))
    }

    fn set_node(&mut self, ranges: Vec<(u32, u32)>, categories: Vec<Category>, negated: bool) -> Result<Node> {
        // Building a set tests all of ASCII.
        self.source.vm.charge(if self.has(IGNORECASE) { 256 } else { 64 })?;
        Ok(Node::Single(Single::Set(Box::new(CharSet::new(ranges, categories, negated, self.case())))))
    }

    fn member_node(&mut self, member: Member) -> Result<Node> {
        match member {
            Member::Category(category) => self.set_node(Vec::new(), vec![category], false),
            Member::Code(code) => match (char::from_u32(code), self.case()) {
                (None, _) => self.set_node(Vec::new(), Vec::new(), false),
                (Some(c), case) if case == Case::Exact || c.is_ascii() && !c.is_ascii_alphabetic() => {
                    Ok(Node::Single(Single::Char(c)))
                }
                (Some(c), case) => Ok(Node::Single(Single::Folded(case.fold(c), case))),
            },
        }
    }

    fn escape(&mut self, start: usize) -> Result<Node> {
        Ok(match self.source.escaped()? {
            'A' => Node::Anchor(Anchor::Start),
            'Z' => Node::Anchor(Anchor::End),
            c @ ('b' | 'B') => Node::Anchor(Anchor::Boundary { wanted: c == 'b', ascii: self.has(ASCII) }),
            '1'..='9' if !self.source.is_at_octal() => {
                let group = self.source.group_number(self.widths.len() - 1)?;
                self.reference(group, start)?
            }
            c => {
                let member = self.escaped_member(c, start)?;
                self.member_node(member)?
            }
        })
    }

    /// An escape that means the same inside a set and outside.
    fn escaped_member(&mut self, c: char, start: usize) -> Result<Member> {
        let source = &mut self.source;
        Ok(Member::Code(match c {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => {
                return Ok(Member::Category(Category { letter: c, ascii: self.has(ASCII) }));
            }
            'x' | 'u' | 'U' => {
                let wanted = match c {
                    'x' => 2,
                    'u' => 4,
                    _ => 8,
                };
                let digits = source.digits(16, wanted);
                match u32::from_str_radix(digits, 16) {
                    _ if digits.len() < wanted => {
                        return source.fail(&format!("incomplete escape {}", source.since(start)), start);
                    }
                    Ok(code) if code <= char::MAX.into() => code,
                    _ => return source.bad_escape(start),
                }
            }
            'N' if !source.eat('{') => return source.fail("missing {", source.at),
            'N' => {
                let (name, _) = source.name("}", "character name")?;
                match super::super::unicodedata::named(source.vm, name)? {
                    Some(c) => c.into(),
                    None => return source.fail(&format!("undefined character name {}", quoted(name)?), start),
                }
            }
            '0'..='7' => source.octal()?.into(),
            _ => match control_char(c) {
                None if c.is_ascii_alphanumeric() => return source.bad_escape(start),
                control => control.unwrap_or(c).into(),
            },
        }))
    }

    fn reference(&mut self, group: usize, position: usize) -> Result<Node> {
        if self.widths[group].is_none() {
            return self.source.fail("cannot refer to an open group", position);
        }
        self.check_reference_from_behind(group)?;
        Ok(Node::Reference(group, self.case()))
    }

    fn check_reference_from_behind(&mut self, group: usize) -> Result<()> {
        let message = match self.first_group_behind {
            Some(_) if self.widths.get(group).is_none_or(Option::is_none) => "cannot refer to an open group",
            Some(first) if group >= first => "cannot refer to group defined in the same lookbehind subpattern",
            _ => return Ok(()),
        };
        self.source.fail(message, self.source.at)
    }

    /// The next member of the set that opened at `start`, and the token that it begins with.
    fn set_member(&mut self, start: usize) -> Result<(Member, String)> {
        let at = self.source.at;
        match self.source.next() {
            None => self.source.fail("unterminated character set", start),
            Some('\\') => {
                let c = self.source.escaped()?;
                Ok((self.escaped_member(c, at)?, format!("\\{c}")))
            }
            Some(c) => Ok((Member::Code(c.into()), c.into())),
        }
    }

    fn set(&mut self, start: usize) -> Result<Node> {
        let (mut ranges, mut categories, negated) = (Vec::new(), Vec::new(), self.source.eat('^'));
        while ranges.is_empty() && categories.is_empty() || !self.source.eat(']') {
            let (member, first_token) = self.set_member(start)?;
            let is_range = !self.source.rest().starts_with("-]") && self.source.eat('-');
            match (member, is_range.then(|| self.set_member(start)).transpose()?) {
                (Member::Code(code), None) => ranges.push((code, code)),
                (Member::Category(category), None) if categories.contains(&category) => {}
                (Member::Category(category), None) => categories.push(category),
                (Member::Code(low), Some((Member::Code(high), _))) if low <= high => ranges.push((low, high)),
                (_, Some((_, last_token))) => {
                    let range = format!("{first_token}-{last_token}");
                    return self.source.fail(&format!("bad character range {range}"), self.source.at - range.len());
                }
            }
        }
        self.set_node(ranges, categories, negated)
    }

    /// Whatever starts with `(`. Comments and flags for the whole pattern leave no node.
    fn parenthesis(&mut self, start: usize, starts_pattern: bool) -> Result<Option<Node>> {
        if !self.source.eat('?') {
            return self.capture(start).map(Some);
        }
        let mut kind = self.source.token()?;
        let is_cut_short = kind.is_empty() || matches!(kind, "P" | "<") && self.source.token()?.is_empty();
        if is_cut_short {
            return self.source.fail("unexpected end of pattern", self.source.at);
        }
        kind = self.source.since(start + "(?".len());
        Ok(Some(match kind {
            ":" => Node::Sequence(vec![self.body(start)?]),
            ">" => Node::Atomic(Box::new(self.body(start)?)),
            "=" | "!" => Node::Look { body: Box::new(self.body(start)?), behind: None, negated: kind == "!" },
            "<=" | "<!" => {
                let outer = self.first_group_behind;
                self.first_group_behind.get_or_insert(self.widths.len());
                let body = self.body(start)?;
                self.first_group_behind = outer;
                Node::Look { behind: Some(self.width(&body)), body: Box::new(body), negated: kind == "<!" }
            }
            "P<" => {
                let (name, position) = self.source.name(">", "group name")?;
                self.source.check_group_name(name, position)?;
                let group = self.widths.len();
                if let Some(earlier) = self.names.insert(name, group) {
                    let message =
                        format!("redefinition of group name {} as group {group}; was group {earlier}", quoted(name)?);
                    return self.source.fail(&message, position);
                }
                self.capture(start)?
            }
            "P=" => {
                let (name, position) = self.source.name(")", "group name")?;
                let group = self.named_group(name, position)?;
                self.reference(group, position)?
            }
            "(" => self.conditional(start)?,
            "#" => loop {
                match self.source.token()? {
                    "" => return self.source.fail("missing ), unterminated comment", start),
                    ")" => return Ok(None),
                    _ => {}
                }
            },
            _ if kind == "-" || flag_of(kind).is_some() => return self.inline_flags(start, kind, starts_pattern),
            _ => return self.source.fail(&format!("unknown extension ?{kind}"), start + 1),
        }))
    }

    fn named_group(&mut self, name: &str, position: usize) -> Result<usize> {
        self.source.check_group_name(name, position)?;
        match self.names.get(name) {
            Some(&group) => Ok(group),
            None => self.source.fail(&format!("unknown group name {}", quoted(name)?), position),
        }
    }

    /// Parses what is inside the parenthesis that opened at `start`, and closes it.
    fn enclosed<T>(&mut self, start: usize, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(Error::unsupported(format_args!("a pattern nested more than {MAX_NESTING} deep")));
        }
        // Parsing recurses without the `Vm`, so make sure of some stack at each level.
        self.source.vm.nested(|_| Ok(()))?;
        self.depth += 1;
        let parsed = inside(self)?;
        self.depth -= 1;
        if self.source.eat(')') { Ok(parsed) } else { self.source.fail("missing ), unterminated subpattern", start) }
    }

    fn body(&mut self, start: usize) -> Result<Node> {
        self.enclosed(start, Self::alternatives)
    }

    fn capture(&mut self, start: usize) -> Result<Node> {
        let group = self.widths.len();
        self.widths.push(None);
        let body = self.body(start)?;
        self.widths[group] = Some(self.width(&body));
        Ok(Node::Group(group, Box::new(body)))
    }

    fn conditional(&mut self, start: usize) -> Result<Node> {
        let (name, position) = self.source.name(")", "group name")?;
        let group = match name.parse::<usize>() {
            _ if !name.bytes().all(|byte| byte.is_ascii_digit()) => self.named_group(name, position)?,
            Ok(0) => return self.source.fail("bad group number", position),
            Ok(group) => group,
            Err(_) => return self.source.fail(&format!("invalid group reference {name}"), position),
        };
        self.conditions.push((group, position));
        self.check_reference_from_behind(group)?;
        self.enclosed(start, |parser| {
            let yes = parser.sequence(false)?;
            let no = if parser.source.eat('|') { parser.sequence(false)? } else { Node::Sequence(Vec::new()) };
            if parser.source.peek() == Some('|') {
                return parser.source.fail("conditional backref with more than two branches", parser.source.at);
            }
            Ok(Node::Conditional(group, Box::new([yes, no])))
        })
    }

    /// Reads a flag's letter or one of `ends`.
    fn flag_token(&mut self, ends: &str, complaint: &str) -> Result<char> {
        let (at, token) = (self.source.at, self.source.token()?);
        match token.chars().next() {
            Some(c) if ends.contains(c) || flag_of(token).is_some() => Ok(c),
            c => self.source.fail(if c.is_some_and(char::is_alphabetic) { "unknown flag" } else { complaint }, at),
        }
    }

    fn inline_flags(&mut self, start: usize, first: &str, starts_pattern: bool) -> Result<Option<Node>> {
        const ALPHABETS: i64 = ASCII | UNICODE | LOCALE;
        let flag_of = |c: char| flag_of(c.encode_utf8(&mut [0; 4]));
        let (mut on, mut off, mut c) = (0, 0, first.chars().next().unwrap_or_default());
        while let Some(flag) = flag_of(c) {
            on |= flag;
            if flag == LOCALE {
                return self.source.fail("bad inline flags: cannot use 'L' flag with a str pattern", self.source.at);
            } else if (on & ALPHABETS).count_ones() > 1 {
                return self.source.fail("bad inline flags: flags 'a', 'u' and 'L' are incompatible", self.source.at);
            }
            c = self.flag_token(")-:", "missing -, : or )")?;
        }
        if c == ')' {
            self.flags |= on;
            return if starts_pattern {
                Ok(None)
            } else {
                self.source.fail("global flags not at the start of the expression", start)
            };
        }
        if c == '-' {
            c = self.flag_token("", "missing flag")?;
            while let Some(flag) = flag_of(c) {
                if flag & ALPHABETS != 0 {
                    return self
                        .source
                        .fail("bad inline flags: cannot turn off flags 'a', 'u' and 'L'", self.source.at);
                }
                off |= flag;
                c = self.flag_token(":", "missing :")?;
            }
        }
        if on & off != 0 {
            return self.source.fail("bad inline flags: flag turned on and off", self.source.at - 1);
        }
        let outer = self.flags;
        self.flags = (if on & ALPHABETS == 0 { outer } else { outer & !ALPHABETS } | on) & !off;
        let body = self.body(start)?;
        self.flags = outer;
        Ok(Some(Node::Sequence(vec![body])))
    }

    /// The least and the most characters that `node` can match.
    fn width(&self, node: &Node) -> (usize, usize) {
        let any_of = |options: &[Node]| {
            options
                .iter()
                .map(|option| self.width(option))
                .fold((UNLIMITED, 0), |all, one| (all.0.min(one.0), all.1.max(one.1)))
        };
        match node {
            Node::Single(_) => (1, 1),
            Node::Anchor(_) | Node::Look { .. } => (0, 0),
            Node::Sequence(items) => items
                .iter()
                .map(|item| self.width(item))
                .fold((0, 0), |all, one| (one.0.saturating_add(all.0), one.1.saturating_add(all.1))),
            Node::Either(options) => any_of(options),
            Node::Conditional(_, options) => any_of(&**options),
            Node::Atomic(body) => self.width(body),
            Node::Group(group, _) | Node::Reference(group, _) => self.widths[*group].unwrap_or((0, UNLIMITED)),
            Node::Repeat(body, times) => {
                let (least, most) = self.width(body);
                (least.saturating_mul(times.min), most.saturating_mul(times.max))
            }
        }
    }
}

fn flag_of(letter: &str) -> Option<i64> {
    Some(match letter {
        "a" => ASCII,
        "i" => IGNORECASE,
        "L" => LOCALE,
        "m" => MULTILINE,
        "s" => DOTALL,
        "u" => UNICODE,
        "x" => VERBOSE,
        _ => return None,
    })
}
