//! `pandas.errors`

use super::prelude::*;

macro_rules! errors {
    ($($class:ident $name:literal: $base:ident;)*) => {
        $(pub(crate) static $class: NativeType = NativeType::subclass("pandas.errors", $name, &exceptions::$base);)*
        static ALL: &[&NativeType] = &[$(&$class),*];
    };
}

errors! {
    DATA "DataError": EXCEPTION;
    EMPTY_DATA "EmptyDataError": VALUE_ERROR;
    INDEXING "IndexingError": EXCEPTION;
    INT_CASTING "IntCastingNaNError": VALUE_ERROR;
    INVALID_INDEX "InvalidIndexError": EXCEPTION;
    MERGE "MergeError": VALUE_ERROR;
    OUT_OF_BOUNDS_DATETIME "OutOfBoundsDatetime": VALUE_ERROR;
    PARSER "ParserError": VALUE_ERROR;
    PERFORMANCE "PerformanceWarning": WARNING;
    SPECIFICATION "SpecificationError": EXCEPTION;
    UNDEFINED_VARIABLE "UndefinedVariableError": NAME_ERROR;
}

pub(crate) static MODULE: Module = Module {
    name: "pandas.errors",
    natives: &[],
    types: &[ALL],
    lacks: "AbstractMethodError ChainedAssignmentError DtypeWarning DuplicateLabelError IncompatibleFrequency \
        NullFrequencyError OptionError OutOfBoundsTimedelta Pandas4Warning ParserWarning \
        UnsortedIndexError",
};
