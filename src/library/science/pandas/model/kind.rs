//! pandas' dtypes, and how each is stored.

use std::fmt;
use std::rc::Rc;

use crate::library::science::pandas::intervals::Closed;
use crate::library::science::pandas::prelude::*;

/// The masked kinds are pandas' nullable ones, whose missing value is `pd.NA`.
#[derive(Clone)]
pub(crate) enum Kind {
    Bool,
    /// Of so many bits, stored in 64.
    Int(u8),
    Float,
    /// Strings, with a float NaN for a missing one.
    Str,
    Object,
    /// Stored as integers, with [`MISSING`].
    MaskedBool,
    /// The dtype's name. Stored with [`MISSING`].
    MaskedInt(&'static str),
    MaskedFloat,
    MaskedStr,
    /// `Interval` objects, with a float NaN for a missing one.
    Interval {
        of_floats: bool,
        closed: Closed,
    },
    /// Positions among the categories, or [`MISSING`].
    Category(Rc<Categories>),
    /// Ticks, or [`MISSING`].
    Time(TimeKind),
}

pub(crate) struct Categories {
    /// Distinct, and none missing.
    pub(crate) labels: Cells,
    pub(crate) is_ordered: bool,
}

impl Categories {
    /// The size of the integers in which pandas keeps the codes.
    pub(crate) fn code_bits(&self) -> u8 {
        [8, 16, 32].into_iter().find(|bits| self.labels.len() < (1 << (bits - 1)) - 1).unwrap_or(64)
    }
}

impl Kind {
    pub(crate) const INT: Self = Self::Int(64);
    pub(crate) const MASKED_INT: Self = Self::MaskedInt("Int64");

    pub(crate) fn category(labels: Cells, is_ordered: bool) -> Self {
        Self::Category(Rc::new(Categories { labels: labels.citing(Origin::NONE), is_ordered }))
    }

    pub(crate) fn of_numpy(dtype: DType) -> Self {
        match dtype {
            DType::Bool => Self::Bool,
            DType::Int32 => Self::Int(32),
            DType::Int64 => Self::INT,
            DType::Float64 => Self::Float,
            DType::Str(_) => Self::Str,
            DType::Object => Self::Object,
        }
    }

    /// Booleans count.
    pub(crate) fn is_numeric(&self) -> bool {
        self.is_bool() || self.is_number()
    }

    pub(crate) fn is_number(&self) -> bool {
        self.is_integer() || self.is_float()
    }

    pub(crate) fn is_bool(&self) -> bool {
        matches!(self, Self::Bool | Self::MaskedBool)
    }

    pub(crate) fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_) | Self::MaskedInt(_))
    }

    pub(crate) fn is_float(&self) -> bool {
        matches!(self, Self::Float | Self::MaskedFloat)
    }

    pub(crate) fn is_text(&self) -> bool {
        matches!(self, Self::Str | Self::MaskedStr)
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self, Self::Object)
    }

    pub(crate) fn is_masked(&self) -> bool {
        matches!(self, Self::MaskedBool | Self::MaskedInt(_) | Self::MaskedFloat | Self::MaskedStr)
    }

    /// Nullable numbers and booleans, but not nullable text.
    pub(crate) fn is_masked_number(&self) -> bool {
        self.is_masked() && self.is_numeric()
    }

    pub(crate) fn categories(&self) -> Option<&Categories> {
        if let Self::Category(categories) = self { Some(categories) } else { None }
    }

    pub(crate) fn time(&self) -> Option<&TimeKind> {
        if let Self::Time(time) = self { Some(time) } else { None }
    }

    /// The nullable counterpart.
    pub(crate) fn masked(&self) -> Self {
        match self {
            Self::Bool => Self::MaskedBool,
            Self::Int(_) => Self::MASKED_INT,
            Self::Float => Self::MaskedFloat,
            Self::Str => Self::MaskedStr,
            other => other.clone(),
        }
    }

    pub(crate) fn unmasked(&self) -> Self {
        match self {
            Self::MaskedBool => Self::Bool,
            Self::MaskedInt(_) => Self::INT,
            Self::MaskedFloat => Self::Float,
            Self::MaskedStr => Self::Str,
            other => other.clone(),
        }
    }

    /// The kind that this one becomes when a cell goes missing.
    pub(crate) fn with_missing(&self) -> Self {
        match self {
            Self::Bool => Self::Object,
            Self::Int(_) => Self::Float,
            other => other.clone(),
        }
    }

    /// The kind that holds the cells of both.
    pub(crate) fn common(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            (Self::Category(own), _) => own.labels.kind.common(other),
            (_, Self::Category(theirs)) => self.common(&theirs.labels.kind),
            (Self::Int(a), Self::Int(b)) => Self::Int(*a.max(b)),
            (Self::Int(_) | Self::Float, Self::Int(_) | Self::Float) => Self::Float,
            (Self::Time(a), Self::Time(b)) => time::common(a, b).map_or(Self::Object, Self::Time),
            _ if self.is_masked() || other.is_masked() => self.unmasked().common(&other.unmasked()).masked(),
            _ => Self::Object,
        }
    }

    /// `Object` if there are none.
    pub(crate) fn common_to<'a>(columns: impl IntoIterator<Item = &'a Cells>) -> Self {
        columns.into_iter().map(|cells| cells.kind.clone()).reduce(|a, b| a.common(&b)).unwrap_or(Self::Object)
    }
}

/// Kinds are equal when their stored cells mean the same.
impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::MaskedInt(a), Self::MaskedInt(b)) => a == b,
            (Self::Time(a), Self::Time(b)) => a == b,
            (Self::Interval { of_floats: a, closed: x }, Self::Interval { of_floats: b, closed: y }) => {
                a == b && x == y
            }
            (Self::Category(a), Self::Category(b)) => {
                Rc::ptr_eq(a, b) || a.is_ordered == b.is_ordered && a.labels.is_plainly(&b.labels)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Bool => "bool",
            Self::Int(bits) => return write!(out, "int{bits}"),
            Self::Float => "float64",
            Self::Str => "str",
            Self::Object => "object",
            Self::MaskedBool => "boolean",
            Self::MaskedInt(name) => name,
            Self::MaskedFloat => "Float64",
            Self::MaskedStr => "string",
            Self::Interval { of_floats, closed } => {
                return write!(out, "interval[{}64, {}]", if *of_floats { "float" } else { "int" }, closed.name());
            }
            Self::Category(_) => "category",
            Self::Time(time) => return write!(out, "{time}"),
        })
    }
}
