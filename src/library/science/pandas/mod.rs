//! `pandas`. `model/` has the data, `objects.rs` and `indexes.rs` make Python types of it, and every other file is a
//! family of methods.
//!
//! To add a family, declare its rows with `array_natives!`, and list the table in `objects.rs` (for series, frames or
//! both), `indexes.rs`, `grouping/mod.rs` or here.

mod applying;
mod arguments;
mod arrays;
mod assignment;
mod binning;
mod categories;
mod concatenation;
mod construction;
mod counting;
mod delegating;
mod dtypes;
mod errors;
mod export;
mod formats;
mod grouping;
mod index_methods;
mod indexes;
mod intervals;
mod kernels;
mod labels;
mod merging;
mod missing;
mod model;
mod na;
mod normalize;
mod numpy_calls;
mod objects;
mod operators;
mod options;
mod pivots;
mod printing;
mod query;
mod reductions;
mod reshaping;
mod selection;
mod sorting;
mod statistics;
mod strings;
mod time;
mod values;
mod windows;

use prelude::*;

/// What nearly every file of pandas needs.
pub(crate) mod prelude {
    pub(crate) use super::arguments::*;
    pub(crate) use super::delegating::*;
    pub(crate) use super::dtypes::Dtype;
    pub(crate) use super::kernels::*;
    pub(crate) use super::model::*;
    pub(crate) use super::objects::Handle;
    pub(crate) use super::time::TimeKind;
    pub(super) use super::{errors, time};
    pub(crate) use crate::library::science::numpy::plain;
    pub(in crate::library::science) use crate::library::science::prelude::*;
    pub(crate) use crate::runtime::native::IntoValue;
}

pub(super) static MODULE: Module = Module {
    name: "pandas",
    natives: &[
        missing::FUNCTIONS,
        values::FUNCTIONS,
        concatenation::FUNCTIONS,
        merging::FUNCTIONS,
        normalize::FUNCTIONS,
        pivots::FUNCTIONS,
        reshaping::FUNCTIONS,
        binning::FUNCTIONS,
        counting::FUNCTIONS,
        selection::CONSTANTS,
        dtypes::FUNCTIONS,
        options::FUNCTIONS,
        CONSTANTS,
        time::CONSTANTS,
        time::TO_DATETIME,
        time::TO_TIMEDELTA,
        time::RANGES,
        formats::READ_CSV,
    ],
    types: &[
        &[&objects::DATA_FRAME, &objects::SERIES, &intervals::INTERVAL, &dtypes::CATEGORICAL_DTYPE],
        &[&indexes::INDEX, &indexes::RANGE_INDEX, &indexes::MULTI_INDEX],
        &[
            &arrays::CATEGORICAL,
            &grouping::GROUPER,
            &grouping::NAMED_AGG,
            &indexes::CATEGORICAL_INDEX,
            &indexes::INTERVAL_INDEX,
        ],
        time::TYPES,
    ],
    lacks: "ArrowDtype DatetimeTZDtype ExcelFile ExcelWriter Flags Float32Dtype HDFStore Int16Dtype Int32Dtype \
        Int8Dtype IntervalDtype NamedFunc PeriodDtype SparseDtype UInt16Dtype UInt32Dtype UInt64Dtype UInt8Dtype \
        arrays col compat core describe_option eval from_dummies interval_range io lreshape array merge_asof merge_ordered \
        plotting read_clipboard read_excel read_feather read_fwf read_hdf read_html read_iceberg read_json read_table read_orc \
        read_parquet read_pickle read_sas read_spss read_sql read_sql_query read_sql_table read_stata read_xml \
        set_eng_float_format show_versions test testing to_pickle util wide_to_long",
};

static CONSTANTS: &[Native] = natives! {
    /// The missing value of the nullable dtypes.
    Getter "NA()" => na::value;
    /// The version of pandas whose answers these are.
    Getter "__version__()" => |_: &mut Vm| Ok("3.1.2");
};

pub(super) static API: Module = Module {
    name: "pandas.api",
    natives: &[],
    types: &[],
    lacks: "executors extensions indexers interchange internals",
};

/// The types that scripts meet without naming them.
pub(super) static TYPING: Module = Module {
    name: "pandas.api.typing",
    natives: &[],
    types: &[
        &[&objects::ND_FRAME, &arrays::EXTENSION_ARRAY, &categories::ACCESSOR],
        &[&grouping::GROUP_BY, &grouping::SERIES_GROUP_BY, &grouping::FRAME_GROUP_BY],
        time::UNNAMED_TYPES,
        windows::TYPES,
        &[&strings::STRING_METHODS],
    ],
    lacks: "Expression JsonReader NoDefault SASReader StataReader",
};

pub(super) use arguments::is_pandas;
pub(super) use dtypes::TYPES;
pub(super) use errors::MODULE as ERRORS;
pub(super) use kernels::Operation;
pub(super) use model::Frame;
pub(super) use numpy_calls::{
    Deferring, as_array, element_wise, keeping_labels, labelled_across, refuse_spans_beside_integers, reversed_series,
};
pub(super) use time::{OFFSETS, TSERIES};
