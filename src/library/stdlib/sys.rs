//! The parts of `sys` that say nothing about the host.

use crate::library::builtins::exit;
use crate::library::named_tuple::NamedTuple;
use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "sys",
    natives: &[natives! {
        /// The largest index.
        Getter "maxsize()" => |_: &mut Vm| Ok(i64::MAX);
        /// The largest code point.
        Getter "maxunicode()" => |_: &mut Vm| Ok(0x10FFFF_i64);
        /// The limits of `float`.
        Getter "float_info()" => float_info;
        /// The version of Python that puffadder follows: 3.13.0.
        Getter "version_info()" => version_info;
        /// A list of one empty string: scripts have no arguments.
        Getter "argv()" => |_: &mut Vm| Ok(Items::from_slice(&[Value::str("")?])?);
        /// Writes to the run's printed text.
        Getter "stdout()" => |_: &mut Vm| Ok(Stream::Output);
        /// Writes to the report's `stderr`.
        Getter "stderr()" => |_: &mut Vm| Ok(Stream::Errors);
        /// Ends the script, by raising `SystemExit`. With `None` or 0 the run succeeds.
        C "exit(status=None, /)" => exit, Itself;
        /// The string itself.
        C "intern(string, /)" => |_: &mut Vm, (_, text): (Str, &Value)| Ok(text.clone()), Itself;
        /// How deep calls may go.
        C "getrecursionlimit()" => |vm: &mut Vm| Ok(i64::from(vm.call_depth()));
        /// Sets how deep calls may go.
        ///
        /// Differs: it cannot go beyond the host's limit.
        C "setrecursionlimit(limit, /)" => set_recursion_limit;
    }],
    types: &[],
    lacks: "abiflags activate_stack_trampoline addaudithook api_version audit base_exec_prefix base_prefix \
        breakpointhook builtin_module_names byteorder call_tracing copyright deactivate_stack_trampoline \
        displayhook dont_write_bytecode exc_info excepthook exception exec_prefix executable flags \
        float_repr_style get_asyncgen_hooks get_coroutine_origin_tracking_depth get_int_max_str_digits \
        getallocatedblocks getdefaultencoding getdlopenflags getfilesystemencodeerrors getfilesystemencoding \
        getprofile getrefcount getsizeof getswitchinterval gettrace getunicodeinternedsize hash_info hexversion \
        implementation int_info is_finalizing is_stack_trampoline_active meta_path modules monitoring orig_argv \
        path path_hooks path_importer_cache platform platlibdir prefix pycache_prefix set_asyncgen_hooks \
        set_coroutine_origin_tracking_depth set_int_max_str_digits setdlopenflags setprofile setswitchinterval \
        settrace stdin stdlib_module_names thread_info unraisablehook version warnoptions",
};

static FLOAT_INFO: NativeType = NativeType::subclass("sys", "sys.float_info", &types::TUPLE);
static VERSION_INFO: NativeType = NativeType::subclass("sys", "sys.version_info", &types::TUPLE);

fn float_info(_: &mut Vm) -> Result<Value> {
    let fields = &[
        "max",
        "max_exp",
        "max_10_exp",
        "min",
        "min_exp",
        "min_10_exp",
        "dig",
        "mant_dig",
        "epsilon",
        "radix",
        "rounds",
    ];
    let (float, int) = (Value::float, Value::int);
    let values = [
        float(f64::MAX),
        int(1024),
        int(308),
        float(f64::MIN_POSITIVE),
        int(-1021),
        int(-307),
        int(15),
        int(53),
        float(f64::EPSILON),
        int(2),
        int(1),
    ];
    NamedTuple::create(&FLOAT_INFO, fields, values)
}

fn version_info(_: &mut Vm) -> Result<Value> {
    let values = [Value::int(3), Value::int(13), Value::int(0), Value::str("final")?, Value::int(0)];
    NamedTuple::create(&VERSION_INFO, &["major", "minor", "micro", "releaselevel", "serial"], values)
}

fn set_recursion_limit(vm: &mut Vm, limit: i64) -> Result<()> {
    if limit < 1 {
        return Err(Error::value_error("recursion limit must be greater or equal than 1"));
    }
    vm.set_call_depth(u32::try_from(limit).unwrap_or(u32::MAX));
    Ok(())
}

static STREAM: NativeType = NativeType::new(
    "_io",
    "TextIOWrapper",
    &Table {
        natives: &[natives! {
            /// Writes text, and returns its length.
            C "write(self, text, /)" => write, Itself;
            /// Writes each string.
            C "writelines(self, lines, /)" => write_lines, Itself;
            /// Does nothing, since nothing is buffered.
            C "flush(self, /)" => |_: &mut Vm, _: &Stream| Ok(());
        }],
        operators: "",
        lacks: "buffer close encoding fileno isatty reconfigure",
    },
);

enum Stream {
    Output,
    Errors,
}

impl Object for Stream {
    fn class() -> &'static NativeType {
        &STREAM
    }

    fn has_unstamped_state() -> bool {
        false
    }
}

fn write(vm: &mut Vm, stream: &Stream, (text, value): (Str, &Value)) -> Result<usize> {
    match stream {
        Stream::Output => vm.print(&text, value.origin().or(vm.current_record()))?,
        Stream::Errors => vm.print_error(&text)?,
    }
    text.char_count(vm)
}

fn write_lines(vm: &mut Vm, (_, stream): (&Stream, &Value), lines: &Value) -> Result<()> {
    vm.for_each(lines, |vm, line| vm.call_method(stream, "write", &[line]).map(drop))
}
