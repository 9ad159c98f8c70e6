//! Reading the text of a pattern or a template, and the error for a mistake in it.

use crate::runtime::exceptions::Exception;
use crate::runtime::prelude::*;
use crate::runtime::text::{unicode, write_quoted};

pub(super) static PATTERN_ERROR: NativeType = NativeType::new("re", "PatternError", &Table { natives: &[natives! {
    /// The error for a wrong pattern or template. It has `msg`, `pattern`, `pos`, `lineno` and `colno`.
    Def "PatternError(msg, pattern=None, pos=None)" => |vm: &mut Vm, message, pattern, position: Option<i64>| create_error(vm, message, pattern, position.map(|position| position.max(0) as usize));
}], ..Table::EMPTY }).extending(&exceptions::EXCEPTION);

fn create_error(vm: &mut Vm, message: &str, pattern: Option<&str>, position: Option<usize>) -> Result<Value> {
    let mut text = TextBuffer::new();
    text.push_str(message)?;
    let number = |number: usize| Value::int(number as i64);
    let (mut line, mut column) = (Value::NONE, Value::NONE);
    if let (Some(pattern), Some(position)) = (pattern, position) {
        vm.charge(pattern.len() / 8)?;
        let (row, offset) = pattern
            .chars()
            .take(position)
            .fold((1, 1), |(row, offset), c| if c == '\n' { (row + 1, 1) } else { (row, offset + 1) });
        write!(text, " at position {position}")?;
        if pattern.contains('\n') {
            write!(text, " (line {row}, column {offset})")?;
        }
        (line, column) = (number(row), number(offset));
    }
    vm.charge(24)?;
    let error = Exception::create(&PATTERN_ERROR, &[Value::from_buffer(text)?])?;
    let (pattern, position) = (pattern.map_or(Ok(Value::NONE), Value::str)?, position.map_or(Value::NONE, number));
    for (name, value) in
        [("msg", Value::str(message)?), ("pattern", pattern), ("pos", position), ("lineno", line), ("colno", column)]
    {
        vm.set_attr(&error, name, Some(&value))?;
    }
    Ok(error)
}

/// A mistake that has no one position.
pub(super) fn error(vm: &mut Vm, message: &str) -> Error {
    create_error(vm, message, None, None).map_or_else(|error| error, Error::raised)
}

pub(super) fn quoted(text: &str) -> Result<String> {
    let mut out = TextBuffer::new();
    write_quoted(&mut out, text).map(|()| out.into_string())
}

/// The character that a backslash and this letter stand for wherever they are not something else.
pub(super) fn control_char(letter: char) -> Option<char> {
    "abfnrtv\\".find(letter).map(|index| char::from(b"\x07\x08\x0c\n\r\t\x0b\\"[index]))
}

pub(super) struct Source<'a> {
    pub(super) vm: &'a mut Vm,
    text: &'a str,
    /// In bytes, as are the positions given to [`fail`](Self::fail).
    pub(super) at: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(vm: &'a mut Vm, text: &'a str) -> Self {
        Self { vm, text, at: 0 }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(super) fn next(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.at += c.len_utf8())
    }

    /// The next character, together with the one that it escapes if it is a backslash.
    pub(super) fn token(&mut self) -> Result<&'a str> {
        let start = self.at;
        if self.next() == Some('\\') {
            self.escaped()?;
        }
        Ok(self.since(start))
    }

    pub(super) fn eat(&mut self, c: char) -> bool {
        self.peek() == Some(c) && self.next().is_some()
    }

    /// The character after the backslash that has just been read.
    pub(super) fn escaped(&mut self) -> Result<char> {
        self.next().map_or_else(|| self.fail("bad escape (end of pattern)", self.at - 1), Ok)
    }

    pub(super) fn digits(&mut self, radix: u32, most: usize) -> &'a str {
        let start = self.at;
        self.at += self.rest().chars().take(most).take_while(|c| c.is_digit(radix)).count();
        self.since(start)
    }

    /// Reads the octal escape whose first digit has just been read.
    pub(super) fn octal(&mut self) -> Result<char> {
        let start = self.at - 1;
        self.digits(8, 2);
        let digits = self.since(start);
        u8::from_str_radix(digits, 8)
            .map(char::from)
            .or_else(|_| self.fail(&format!("octal escape value \\{digits} outside of range 0-0o377"), start - 1))
    }

    /// Whether the digit that has just been read starts an octal escape, rather than the number of a group.
    pub(super) fn is_at_octal(&self) -> bool {
        matches!(self.text.as_bytes()[self.at - 1..], [b'0', ..] | [b'1'..=b'7', b'0'..=b'7', b'0'..=b'7', ..])
    }

    /// Reads the number of a group, whose first digit has just been read.
    pub(super) fn group_number(&mut self, groups: usize) -> Result<usize> {
        let start = self.at - 1;
        self.digits(10, 1);
        let group = self.since(start).parse().unwrap_or(usize::MAX);
        if group > groups { self.fail(&format!("invalid group reference {group}"), start) } else { Ok(group) }
    }

    /// Reads up to and past `end`, and returns the name with its position.
    pub(super) fn name(&mut self, end: &str, what: &str) -> Result<(&'a str, usize)> {
        let start = self.at;
        loop {
            let name = self.since(start);
            match self.token()? {
                token if name.is_empty() && (token.is_empty() || token == end) => {
                    return self.fail(&format!("missing {what}"), start);
                }
                "" => return self.fail(&format!("missing {end}, unterminated name"), start),
                token if token == end => return Ok((name, start)),
                _ => {}
            }
        }
    }

    pub(super) fn check_group_name(&mut self, name: &str, position: usize) -> Result<()> {
        if unicode::is_identifier(name) {
            Ok(())
        } else {
            self.fail(&format!("bad character in group name {}", quoted(name)?), position)
        }
    }

    pub(super) fn bad_escape<T>(&mut self, start: usize) -> Result<T> {
        self.fail(&format!("bad escape {}", self.since(start)), start)
    }

    pub(super) fn fail<T>(&mut self, message: &str, offset: usize) -> Result<T> {
        let position = self.text.char_indices().take_while(|&(at, _)| at < offset).count();
        Err(Error::raised(create_error(self.vm, message, Some(self.text), Some(position))?))
    }
}
