//! `numpy`. Natives of other packages that work on floats start from [`floats`].

mod arguments;
mod array;
mod calculus;
mod convert;
mod creation;
mod digits;
mod dtypes;
mod elementwise;
mod floats;
mod functional;
mod histograms;
mod indexing;
mod joining;
pub(super) mod linalg;
mod moments;
mod ndarray;
mod operators;
mod polynomials;
mod printing;
mod products;
mod quantiles;
pub(super) mod random;
mod reductions;
mod scalar;
mod selecting;
mod sets;
mod settings;
mod shapes;
mod sorting;
mod spans;
mod triangles;
mod ufuncs;

use super::prelude::*;
pub(crate) use arguments::{Axes, Size};
pub(crate) use array::Array;
pub(crate) use dtypes::Descriptor;
pub(crate) use floats::{Floats, bool_scalar, float_scalar, int_scalar};
pub(crate) use scalar::{Scalar, plain};
pub(crate) use spans::Span;

pub(super) static MODULE: Module = Module {
    name: "numpy",
    // Names are looked up in this order, so the commonest come first.
    natives: &[
        creation::FUNCTIONS,
        reductions::FUNCTIONS_TOO,
        CONSTANTS,
        ufuncs::FUNCTIONS,
        elementwise::FUNCTIONS_TOO,
        quantiles::FUNCTIONS,
        selecting::FUNCTIONS,
        reductions::FUNCTIONS,
        sorting::FUNCTIONS,
        sorting::FUNCTIONS_TOO,
        products::FUNCTIONS_TOO,
        ufuncs::ALIASES,
        moments::FUNCTIONS,
        calculus::FUNCTIONS,
        histograms::FUNCTIONS,
        polynomials::FUNCTIONS,
        sets::FUNCTIONS,
        joining::FUNCTIONS,
        joining::JOINERS,
        elementwise::FUNCTIONS,
        selecting::FUNCTIONS_TOO,
        shapes::FUNCTIONS,
        shapes::FUNCTIONS_TOO,
        products::FUNCTIONS,
        triangles::FUNCTIONS,
        functional::FUNCTIONS,
        dtypes::FUNCTIONS,
        settings::FUNCTIONS,
    ],
    types: &[
        &[&ndarray::NDARRAY, &dtypes::DTYPE, &ufuncs::UFUNC, &polynomials::POLY1D],
        &[&scalar::FLOAT64, &scalar::INT64, &scalar::INT32, &scalar::BOOL, &scalar::STR, &scalar::OBJECT],
        &[&scalar::GENERIC, &scalar::NUMBER, &scalar::INTEGER, &scalar::SIGNED, &scalar::UNSIGNED],
        &[&scalar::INEXACT, &scalar::FLOATING, &scalar::COMPLEX, &scalar::CHARACTER],
        scalar::ABSENT,
        &[&spans::TIMEDELTA64],
    ],
    lacks: "ScalarType angle apply_over_axes array_equiv array_repr asarray_chkfinite asfortranarray asmatrix \
        atleast_3d bartlett base_repr binary_repr bitwise_count bitwise_invert bitwise_left_shift \
        bitwise_right_shift blackman block bmat broadcast broadcast_arrays broadcast_shapes busday_count \
        busday_offset busdaycalendar byte can_cast cdouble char choose clongdouble common_type complex256 compress \
        conj conjugate copyto core csingle ctypeslib cumulative_prod cumulative_sum datetime_as_string \
        datetime_data diagflat dsplit dstack dtypes einsum einsum_path emath f2py fft flatiter flexible float128 \
        format_float_positional format_float_scientific frexp from_dlpack frombuffer fromfile fromfunction \
        frompyfunc fromregex fromstring genfromtxt get_include get_printoptions getbufsize geterr geterrcall half \
        hamming hanning heaviside histogramdd i0 imag index_exp indices info is_busday iscomplex iscomplexobj \
        isdtype isfortran isnat isreal isrealobj iterable kaiser kron ldexp little_endian load loadtxt logaddexp2 \
        long longdouble longlong ma mask_indices matrix matrix_transpose matvec may_share_memory memmap mgrid \
        min_scalar_type mintypecode modf nditer nested_iters nextafter ogrid packbits permute_dims piecewise place \
        poly polyadd polydiv polymul polynomial polysub promote_types put put_along_axis putmask ravel_multi_index \
        real_if_close rec recarray record require resize result_type rollaxis roots rot90 s_ save savetxt savez \
        savez_compressed sctypeDict setbufsize seterrcall shares_memory short show_config show_runtime sinc single \
        sort_complex spacing strings tensordot test testing trim_zeros typecodes typename ubyte uint uintc uintp \
        ulong ulonglong unique_all unique_counts unique_inverse unique_values unpackbits unstack unwrap ushort \
        vecdot vecmat void",
};

static CONSTANTS: &[Native] = natives! {
    /// Not a number.
    Getter "nan()" => |_: &mut Vm| Ok(Value::float(f64::NAN));
    /// Infinity.
    Getter "inf()" => |_: &mut Vm| Ok(f64::INFINITY);
    /// The ratio of a circle's circumference to its diameter.
    Getter "pi()" => |_: &mut Vm| Ok(std::f64::consts::PI);
    /// The base of natural logarithms.
    Getter "e()" => |_: &mut Vm| Ok(std::f64::consts::E);
    /// `None`, which adds an axis in a subscript.
    Getter "newaxis()" => |_: &mut Vm| Ok(());
    /// Euler's constant.
    Getter "euler_gamma()" => |_: &mut Vm| Ok(std::f64::consts::EULER_GAMMA);
    /// The true `numpy.bool`.
    Getter "True_()" => |vm: &mut Vm| bool_scalar(vm, true, Origin::NONE);
    /// The false `numpy.bool`.
    Getter "False_()" => |vm: &mut Vm| bool_scalar(vm, false, Origin::NONE);
    /// The same as `numpy.bool`.
    Getter "bool_()" => |_: &mut Vm| Ok(Value::of_type(&scalar::BOOL));
    /// The same as `int64`.
    Getter "int_()" => |_: &mut Vm| Ok(Value::of_type(&scalar::INT64));
    /// The same as `int64`.
    Getter "intp()" => |_: &mut Vm| Ok(Value::of_type(&scalar::INT64));
    /// The same as `int32`.
    Getter "intc()" => |_: &mut Vm| Ok(Value::of_type(&scalar::INT32));
    /// The same as `float64`.
    Getter "double()" => |_: &mut Vm| Ok(Value::of_type(&scalar::FLOAT64));
    /// The same as `float64`. numpy has removed this spelling.
    Getter "float_()" => |_: &mut Vm| Ok(Value::of_type(&scalar::FLOAT64));
    /// The same as `nan`. numpy has removed this spelling.
    Getter "NaN()" => |_: &mut Vm| Ok(Value::float(f64::NAN));
    /// The same as `inf`. numpy has removed this spelling.
    Getter "Inf()" => |_: &mut Vm| Ok(f64::INFINITY);
    /// The version of numpy whose answers these are.
    Getter "__version__()" => |_: &mut Vm| Ok("2.5.5");
};

pub(super) static EXCEPTIONS: Module = Module {
    name: "numpy.exceptions",
    natives: &[],
    types: &[&[&AXIS_ERROR, &RANK_WARNING]],
    lacks: "ComplexWarning DTypePromotionError ModuleDeprecationWarning TooHardError VisibleDeprecationWarning",
};

pub(super) static LIB: Module = Module {
    name: "numpy.lib",
    natives: &[],
    types: &[],
    lacks: "Arrayterator NumpyVersion add_docstring add_newdoc array_utils format introspect mixins npyio scimath tracemalloc_domain",
};

pub(super) static STRIDE_TRICKS: Module =
    Module { name: "numpy.lib.stride_tricks", natives: &[shapes::STRIDE_TRICKS], types: &[], lacks: "as_strided" };

pub(super) static TYPING: Module = Module {
    name: "numpy.typing",
    natives: &[natives! {
        /// For annotations.
        ///
        /// Differs: it is `ndarray` itself.
        Getter "NDArray()" => |_: &mut Vm| Ok(Value::of_type(&ndarray::NDARRAY));
        /// For annotations.
        Getter "ArrayLike()" => |_: &mut Vm| Ok(Value::of_type(&types::OBJECT));
        /// For annotations.
        Getter "DTypeLike()" => |_: &mut Vm| Ok(Value::of_type(&types::OBJECT));
    }],
    types: &[],
    lacks: "NBitBase",
};

static AXIS_ERROR: NativeType = NativeType::subclass("numpy.exceptions", "AxisError", &exceptions::VALUE_ERROR)
    .also_extending(&[&exceptions::INDEX_ERROR]);
static RANK_WARNING: NativeType = NativeType::subclass("numpy.exceptions", "RankWarning", &exceptions::RUNTIME_WARNING);

/// `np.name`
fn member(vm: &mut Vm, name: &str) -> Result<Value> {
    Ok(vm.module_member(&MODULE, name)?.unwrap_or(Value::NONE))
}

/// `np.name(*arguments)`
pub(crate) fn call(vm: &mut Vm, name: &str, arguments: &[Value]) -> Result<Value> {
    member(vm, name).and_then(|function| vm.call(&function, Args::of(arguments)))
}
