//! Declaring functions that are written in Rust.
//!
//! A row of [`natives!`] gives the documentation, the Python signature and a plain Rust function.
//! Binding, the allowlist and the reference all come from it. The compiler parses the signature and
//! checks it against the function's arity.

mod bind;
mod convert;
mod signature;

use smallvec::SmallVec;

use super::prelude::*;
use crate::response::same_text;
use crate::syntax::tree::Arity;
pub(crate) use bind::{Parameters, bind};
pub(crate) use convert::{Body, FromArg, IntoValue, Omittable, Rest, Slots, arity_of};
pub(crate) use signature::{Literal, Parameter, count_named, count_positional, parse_parameters};

/// Declares a table of natives.
///
/// ```text
/// /// Splits around `sep`, or around whitespace.
/// ///
/// /// >>> "a,b,c".split(",", maxsplit=1)
/// /// ['a', 'b,c']
/// C "split(self, /, sep=None, maxsplit=-1)" => split;
/// ```
///
/// - The first word is the [`Style`]. After the function may come `, First` or `, Itself`: see [`Cites`].
/// - A first parameter named `self` makes a method, and `cls` a class method.
/// - Defaults are literals. `...` means that the argument may be left out; take it as an [`Omittable`].
/// - The function takes the `Vm` and then one [`FromArg`] for each parameter: a [`Rest`] for `*args`
///   and a [`Dict`] for `**kwargs`. It returns a `Result` of anything that is [`IntoValue`].
/// - Examples are run by the tests. A paragraph that starts with `Differs:` goes into the list of differences.
macro_rules! natives {
    ($($(#[doc = $doc:literal])+ $style:ident $signature:expr => $body:expr $(, $cites:ident)?;)*) => {
        &[$({
            use $crate::runtime::native as native;
            const PARAMETERS: &[native::Parameter] = &native::parse_parameters::<{ native::count_named($signature) }>($signature);
            const POSITIONAL: usize = native::count_positional($signature);
            native::Native::declare(
                native::Declaration {
                    signature: $signature,
                    #[cfg(test)]
                    doc: concat!($($doc, "\n"),+),
                    style: native::Style::$style,
                    cites: [$(native::Cites::$cites,)? native::Cites::Operands][0],
                    call: {
                        // Unlike a closure's, its symbol names the table, for profiles and for the order of the code.
                        fn call_row(
                            vm: &mut $crate::runtime::Vm,
                            positional: &[$crate::runtime::value::Value],
                            bound: &[&$crate::runtime::value::Value],
                            out: &mut $crate::runtime::value::Value,
                            row: &'static native::Native,
                        ) -> $crate::runtime::Result<()> {
                            if let steps @ 1.. = const { native::Style::$style.steps() } {
                                vm.charge(steps)?;
                            }
                            let slots = &mut native::Slots::new(row, (PARAMETERS, POSITIONAL), positional, bound);
                            native::Body::invoke($body, vm, slots, out)
                        }
                        call_row
                    },
                },
                PARAMETERS,
                native::arity_of(&$body),
            )
        }),*]
    };
}
pub(crate) use natives;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// Written in C in CPython, which decides how a wrong call is worded.
    C,
    /// Written in Python in CPython.
    Def,
    /// The real function has more parameters than the row. An argument beyond the row's is `unsupported`, by name.
    #[cfg_attr(not(feature = "science"), allow(dead_code))]
    Subset,
    /// Read without a call: a property of a type, or a constant of a module or a type.
    Getter,
}

impl Style {
    /// The steps for a call, however small its arguments. What is long in Python is seldom short here.
    pub(crate) const fn steps(self) -> usize {
        match self {
            Self::C | Self::Getter => 0,
            Self::Def => 4,
            Self::Subset => 32,
        }
    }
}

/// What the result of a native cites.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cites {
    /// All the arguments with their contents, and whatever was drawn from iterators among them.
    Operands,
    /// Only the first argument, because the others are widths or precisions.
    First,
    /// Whatever the function gave it. For natives that select, group, count or store.
    Itself,
}

/// What a method takes before the arguments of the call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Receiver {
    None,
    Instance,
    Class,
}

pub(crate) struct Declaration {
    pub(crate) signature: &'static str,
    #[cfg(test)]
    pub(crate) doc: &'static str,
    pub(crate) style: Style,
    pub(crate) cites: Cites,
    pub(crate) call: Entry,
}

/// It takes the arguments as [`Slots::new`] does, the place for the result, and the row, which only errors need.
type Entry = fn(&mut Vm, &[Value], &[&Value], &mut Value, &'static Native) -> Result<()>;

/// The keywords of a native with so many named parameters are bound on the stack.
const FEW_PARAMETERS: usize = 10;

pub(crate) struct Native {
    pub(crate) name: &'static str,
    pub(crate) declaration: Declaration,
    pub(crate) arity: Arity,
    pub(crate) parameters: &'static [Parameter],
    pub(crate) receiver: Receiver,
    /// With so many arguments and no keywords, a call needs no binding: the rest have ready-made defaults.
    unbound_counts: std::ops::Range<usize>,
    /// The parameters from this one on all have ready-made defaults.
    first_ready_made: usize,
}

impl Native {
    /// Whether it is called on an instance.
    #[inline(always)]
    pub(super) fn is_method(&self) -> bool {
        self.receiver == Receiver::Instance && self.style != Style::Getter
    }

    /// Whether it is read from an instance.
    #[inline(always)]
    pub(super) fn is_property(&self) -> bool {
        self.receiver == Receiver::Instance && self.style == Style::Getter
    }
}

impl std::ops::Deref for Native {
    type Target = Declaration;

    #[inline(always)]
    fn deref(&self) -> &Declaration {
        &self.declaration
    }
}

/// The members of a type.
pub(crate) struct Table {
    pub(crate) natives: &'static [&'static [Native]],
    /// The operator methods that the type has, without their underscores: `"len iter add"`. Two more words
    /// have no method: `class_getitem` allows `list[int]`, and `match_sequence` allows sequence patterns.
    /// Two count only as the first word: `mixin` (see `runtime/classes`), and `binds` for a callable that becomes a method in a class.
    pub(crate) operators: &'static str,
    /// What the real type has and this one does not, separated by spaces.
    pub(crate) lacks: &'static str,
}

impl Table {
    pub(crate) const EMPTY: Self = Self { natives: &[], operators: "", lacks: "" };
    /// For a type whose instances are iterators and nothing more.
    pub(crate) const ITERATOR: Self = Self { operators: "iter next", ..Self::EMPTY };

    pub(crate) fn all_natives(&self) -> impl Iterator<Item = &'static Native> + use<> {
        self.natives.iter().copied().flatten()
    }
}

/// The arguments of a call. Keyword names are strings.
#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub(crate) positional: &'a [Value],
    pub(crate) keywords: &'a [(Value, Value)],
}

impl<'a> Args<'a> {
    #[inline(always)]
    pub(crate) fn of(positional: &'a [Value]) -> Self {
        Self { positional, keywords: &[] }
    }
}

impl Parameters for Native {
    fn display_name(&self) -> &str {
        self.name
    }

    fn arity(&self) -> Arity {
        self.arity
    }

    fn parameter(&self, index: usize) -> &str {
        self.parameters[index].name
    }

    fn default(&self, index: usize) -> Result<Option<Value>> {
        self.parameters[index].default.map(Literal::to_value).transpose()
    }

    fn c_receiver(&self) -> Option<Receiver> {
        (!matches!(self.style, Style::Def | Style::Subset)).then_some(self.receiver)
    }

    fn subset_signature(&self) -> Option<&str> {
        (self.style == Style::Subset).then_some(self.signature)
    }
}

impl Vm {
    /// Calls a native and makes its result cite what the native declares.
    pub(crate) fn call_native(&mut self, native: &'static Native, args: Args) -> Result<Value> {
        let mut result = Value::UNBOUND;
        self.call_native_into(native, args, &mut result).map(|()| result)
    }

    pub(super) fn call_native_into(&mut self, native: &'static Native, args: Args, out: &mut Value) -> Result<()> {
        self.call_native_in_line(native, args, out)
    }

    #[inline(always)]
    pub(super) fn call_native_in_line(&mut self, native: &'static Native, args: Args, out: &mut Value) -> Result<()> {
        let mut origin = Origin::NONE;
        match native.cites {
            Cites::Itself => return self.bind_and_call(native, args, out),
            Cites::First => origin = args.positional.first().map_or(origin, |first| self.cited_by(first)),
            Cites::Operands => {
                origin = self.cited_by_all(args.positional);
                for (_, value) in args.keywords {
                    let cited = self.cited_by(value);
                    origin = self.join(origin, cited);
                }
            }
        }
        let outer = self.gathered.replace(origin);
        let result = self.bind_and_call(native, args, out);
        let origin = std::mem::replace(&mut self.gathered, outer).unwrap_or(origin);
        self.cite(out, origin);
        result.map_err(|error| error.blaming(args.positional))
    }

    #[inline(always)]
    fn bind_and_call(&mut self, native: &'static Native, args: Args, out: &mut Value) -> Result<()> {
        if args.keywords.is_empty() && native.unbound_counts.contains(&args.positional.len()) {
            return (native.call)(self, args.positional, &[], out, native);
        }
        self.bind_keywords_and_call(native, args, out)
    }

    /// Copies no argument. It leaves mistakes, and defaults that have to be made, to the general binding.
    #[inline(never)]
    fn bind_keywords_and_call(&mut self, native: &'static Native, args: Args, out: &mut Value) -> Result<()> {
        let (arity, mut bound) = (native.arity, [const { &Value::UNBOUND }; FEW_PARAMETERS]);
        let given = args.positional.len().min(arity.positional);
        if arity.named > FEW_PARAMETERS || arity.keywords || args.positional.len() > given && !arity.rest {
            return self.bind_slowly_and_call(native, args, out);
        }
        let first = given.max(arity.positional_only);
        for (name, value) in args.keywords {
            let name = name.as_exact_str().unwrap_or_default().as_bytes();
            let is_named = |parameter: &Parameter| same_text(parameter.name.as_bytes(), name);
            match native.parameters[first..].iter().position(is_named).map(|offset| &mut bound[first + offset]) {
                Some(place) if place.is_unbound() => *place = value,
                _ => return self.bind_slowly_and_call(native, args, out),
            }
        }
        if (given..native.first_ready_made)
            .any(|index| bound[index].is_unbound() && !native.parameters[index].is_ready_made())
        {
            return self.bind_slowly_and_call(native, args, out);
        }
        self.charge(2 + args.keywords.len())?;
        (native.call)(self, args.positional, &bound, out, native)
    }

    #[inline(never)]
    fn bind_slowly_and_call(&mut self, native: &'static Native, args: Args, out: &mut Value) -> Result<()> {
        let mut named: SmallVec<[Value; 6]> = (0..native.arity.named).map(|_| Value::UNBOUND).collect();
        let extra = bind(self, native, args, &mut named)?;
        named.extend(extra.keywords);
        // A generator is quicker to run while there is only one handle to it.
        named[..args.positional.len().min(native.arity.positional)].iter_mut().for_each(Value::vacate);
        let bound: SmallVec<[&Value; 6]> = named.iter().collect();
        (native.call)(self, args.positional, &bound, out, native)
    }
}
