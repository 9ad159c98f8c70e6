//! `RegexFlag` and the module's constants.

use crate::runtime::prelude::*;
use crate::runtime::value::Side;

pub(super) const IGNORECASE: i64 = 2;
pub(super) const LOCALE: i64 = 4;
pub(super) const MULTILINE: i64 = 8;
pub(super) const DOTALL: i64 = 16;
pub(super) const UNICODE: i64 = 32;
pub(super) const VERBOSE: i64 = 64;
pub(super) const DEBUG: i64 = 128;
pub(super) const ASCII: i64 = 256;
const EVERY_BIT: i64 = 511;

/// In the order in which a `RegexFlag` shows them.
pub(super) static NAMES: [(i64, &str); 8] = [
    (ASCII, "ASCII"),
    (IGNORECASE, "IGNORECASE"),
    (LOCALE, "LOCALE"),
    (UNICODE, "UNICODE"),
    (MULTILINE, "MULTILINE"),
    (DOTALL, "DOTALL"),
    (VERBOSE, "VERBOSE"),
    (DEBUG, "DEBUG"),
];

pub(super) static CONSTANTS: &[Native] = natives! {
    /// No flag.
    Getter "NOFLAG()" => |vm: &mut Vm| flag(vm, 0);
    /// `\w`, `\d`, `\s`, `\b` and ignoring case know only ASCII.
    Getter "ASCII()" => |vm: &mut Vm| flag(vm, ASCII);
    /// Short for `ASCII`.
    Getter "A()" => |vm: &mut Vm| flag(vm, ASCII);
    /// Letters match in either case.
    Getter "IGNORECASE()" => |vm: &mut Vm| flag(vm, IGNORECASE);
    /// Short for `IGNORECASE`.
    Getter "I()" => |vm: &mut Vm| flag(vm, IGNORECASE);
    /// An error with a `str` pattern.
    Getter "LOCALE()" => |vm: &mut Vm| flag(vm, LOCALE);
    /// Short for `LOCALE`.
    Getter "L()" => |vm: &mut Vm| flag(vm, LOCALE);
    /// `^` and `$` match at every line.
    Getter "MULTILINE()" => |vm: &mut Vm| flag(vm, MULTILINE);
    /// Short for `MULTILINE`.
    Getter "M()" => |vm: &mut Vm| flag(vm, MULTILINE);
    /// `.` matches a newline too.
    Getter "DOTALL()" => |vm: &mut Vm| flag(vm, DOTALL);
    /// Short for `DOTALL`.
    Getter "S()" => |vm: &mut Vm| flag(vm, DOTALL);
    /// The default, as opposed to `ASCII`.
    Getter "UNICODE()" => |vm: &mut Vm| flag(vm, UNICODE);
    /// Short for `UNICODE`.
    Getter "U()" => |vm: &mut Vm| flag(vm, UNICODE);
    /// Blanks and comments in the pattern mean nothing.
    Getter "VERBOSE()" => |vm: &mut Vm| flag(vm, VERBOSE);
    /// Short for `VERBOSE`.
    Getter "X()" => |vm: &mut Vm| flag(vm, VERBOSE);
};

pub(super) static REGEX_FLAG: NativeType = NativeType::new("re", "RegexFlag", &Table { natives: &[natives! {
    /// An integer that shows the names of its bits. Combine flags with `|`.
    Def "RegexFlag(value)" => flag;
    /// The plain integer.
    Getter "value(self)" => |_: &mut Vm, flag: &Flag| Ok(flag.bits());
    /// The names of the bits, joined by `|`.
    Getter "name(self)" => |_: &mut Vm, flag: &Flag| Ok(Some(spell(flag.bits(), &NAMES, "")).filter(|name| !name.is_empty()));
}, CONSTANTS], operators: "or ror and rand xor rxor invert contains", lacks: "DEBUG" }).extending(&types::INT);

struct Flag(Value);

impl Flag {
    fn bits(&self) -> i64 {
        self.0.as_int().map_or(0, Int::saturated)
    }
}

/// Single flags are made once a run, so that `re.I is re.IGNORECASE`.
fn flag(vm: &mut Vm, bits: i64) -> Result<Value> {
    let make = |_: &mut Vm| Value::object(Flag(Value::int(bits)));
    match NAMES.iter().find(|(bit, _)| *bit == bits) {
        Some(entry) => vm.constant(std::ptr::from_ref(entry).addr(), make),
        None if bits < 0 => Err(Error::unsupported("a negative `RegexFlag`")),
        None => make(vm),
    }
}

pub(super) fn spell(bits: i64, names: &[(i64, &str)], prefix: &str) -> String {
    let mut parts: Vec<_> =
        names.iter().filter(|(bit, _)| bits & bit != 0).map(|(_, name)| format!("{prefix}{name}")).collect();
    let unnamed = names.iter().fold(bits, |rest, (bit, _)| rest & !bit);
    parts.extend((unnamed != 0).then(|| format!("{unnamed:#x}")));
    parts.join("|")
}

impl Object for Flag {
    fn class() -> &'static NativeType {
        &REGEX_FLAG
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn base(&self) -> Option<&Value> {
        Some(&self.0)
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(16)?;
        match self.bits() {
            0 => out.push_str("re.NOFLAG")?,
            bits if NAMES.iter().all(|(bit, _)| bits & bit == 0) => write!(out, "re.RegexFlag({bits})")?,
            bits => out.push_str(&spell(bits, &NAMES, "re."))?,
        }
        Ok(Some(()))
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, _: Side) -> Hook<Value> {
        let Some(Int::Small(other)) = other.as_int() else { return Ok(None) };
        match op {
            BinaryOp::BitOr => flag(vm, self.bits() | other).map(Some),
            BinaryOp::BitAnd => flag(vm, self.bits() & other).map(Some),
            BinaryOp::BitXor => flag(vm, self.bits() ^ other).map(Some),
            _ => Ok(None),
        }
    }

    fn unary(&self, vm: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        (op == UnaryOp::Invert).then(|| flag(vm, !self.bits() & EVERY_BIT)).transpose()
    }

    fn contains(&self, _: &mut Vm, _: &Value, item: &Value) -> Hook<bool> {
        Ok(item.downcast::<Self>().map(|item| item.bits() & self.bits() == item.bits()))
    }
}
