//! The types that a column's elements can have.

use std::fmt;

/// In order of promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DType {
    Bool,
    /// Stored in 64 bits, and wrapped after each operation.
    Int32,
    Int64,
    Float64,
    /// Text of at most this many characters. As the target of a cast, zero means as many as it takes.
    Str(u32),
    Object,
}

impl DType {
    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Int32 | Self::Int64)
    }

    /// Booleans count.
    pub(crate) fn is_numeric(self) -> bool {
        self <= Self::Float64
    }

    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Str(_))
    }

    /// The characters that numpy sets aside for an element as text.
    pub(crate) fn text_width(self) -> u32 {
        match self {
            Self::Bool => 5,
            Self::Int32 => 11,
            Self::Int64 => 21,
            Self::Float64 => 32,
            Self::Str(width) => width,
            Self::Object => 0,
        }
    }

    /// The dtype that holds the elements of both.
    pub(crate) fn promote(self, other: Self) -> Self {
        match self.max(other) {
            Self::Str(_) => Self::Str(self.text_width().max(other.text_width())),
            wider => wider,
        }
    }

    /// Whether numpy's `same_kind` rule lets a result of this dtype be stored in `target`.
    pub(crate) fn fits_kind(self, target: Self) -> bool {
        self <= target || self.is_integer() && target.is_integer() || self.is_text() && target.is_text()
    }

    pub(crate) fn repr(self) -> String {
        if self == Self::Object { "dtype('O')".into() } else { format!("dtype('{self}')") }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Bool => "bool",
            Self::Int32 => "int32",
            Self::Int64 => "int64",
            Self::Float64 => "float64",
            Self::Str(width) => return write!(out, "<U{width}"),
            Self::Object => "object",
        })
    }
}
