//! Numbers for the names of attributes, so that a class can index what it knows of each.

use foldhash::HashMap;

use crate::runtime::prelude::*;

/// Scripts can look up any name, so only so many get a number, and only short ones.
const MAX_NUMBERED: usize = 4096;
/// Names that a script computes must leave room for those that it declares.
const MAX_COMPUTED: usize = 1024;
const MAX_NAME_BYTES: usize = 96;
const BYTES_PER_NAME: usize = MAX_NAME_BYTES + 96;

/// The number of a name, for as long as the run or the notebook lasts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct SymbolId(u32);

impl SymbolId {
    /// For a name that has no number, or none yet. Nothing is cached under it.
    pub(in crate::runtime) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A name with its number.
#[derive(Clone, Copy)]
pub(crate) struct Symbol<'a> {
    pub(crate) text: &'a str,
    pub(crate) id: SymbolId,
}

impl Symbol<'_> {
    /// Whether the name may have a meaning for the interpreter.
    #[inline(always)]
    pub(super) fn is_special(self) -> bool {
        self.text.starts_with("__")
    }
}

/// A symbol, or text whose number has to be looked up first.
pub(crate) trait Named<'a>: Copy {
    fn to_symbol(self, vm: &mut Vm) -> Result<Symbol<'a>>;
}

impl<'a> Named<'a> for Symbol<'a> {
    #[inline(always)]
    fn to_symbol(self, _: &mut Vm) -> Result<Self> {
        Ok(self)
    }
}

impl<'a> Named<'a> for &'a str {
    #[inline(always)]
    fn to_symbol(self, vm: &mut Vm) -> Result<Symbol<'a>> {
        vm.charge(1)?;
        Ok(Symbol { text: self, id: vm.symbols.number(self, MAX_COMPUTED)? })
    }
}

/// The names that have been numbered so far.
#[derive(Default)]
pub(in crate::runtime) struct Symbols {
    ids: HashMap<Box<str>, SymbolId>,
    held: Held,
}

impl Symbols {
    #[inline(never)]
    fn number(&mut self, name: &str, most: usize) -> Result<SymbolId> {
        if name.len() > MAX_NAME_BYTES {
            return Ok(SymbolId::NONE);
        }
        match self.ids.get(name) {
            Some(&id) => Ok(id),
            None if self.ids.len() >= most => Ok(SymbolId::NONE),
            None => {
                self.held.grow(BYTES_PER_NAME)?;
                let id = SymbolId(Reserved::End as u32 + self.ids.len() as u32);
                self.ids.insert(name.into(), id);
                Ok(id)
            }
        }
    }
}

impl Vm {
    /// The number of a name that is written in the code, or is that of a field.
    pub(crate) fn declare_symbol(&mut self, name: &str) -> Result<SymbolId> {
        self.charge(1).and_then(|()| self.symbols.number(name, MAX_NUMBERED))
    }
}

/// Declares the names that operations look up, whose numbers are fixed. A script that spells one out gets
/// another number for it, which only costs a second entry in a cache. One without the two leading underscores is
/// only for reading from classes, since its entry would not learn that instances have set the name.
macro_rules! special_names {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "the names of the constants")]
        enum Reserved {
            _None,
            $($constant,)*
            End,
        }

        impl Symbol<'static> {
            $(pub(crate) const $constant: Self =
                Self { text: $text, id: SymbolId(Reserved::$constant as u32) };)*
        }
    };
}

special_names! {
    NEW "__new__" INIT "__init__" POST_INIT "__post_init__" CALL "__call__"
    GET_ATTR "__getattr__" SET_ATTR "__setattr__" DEL_ATTR "__delattr__"
    GET "__get__" SET "__set__" DELETE "__delete__"
    REPR "__repr__" STR "__str__" FORMAT "__format__" BOOL "__bool__" HASH "__hash__"
    INDEX "__index__" FLOAT "__float__"
    LEN "__len__" GET_ITEM "__getitem__" SET_ITEM "__setitem__" DEL_ITEM "__delitem__"
    MISSING "__missing__" CONTAINS "__contains__"
    ITER "__iter__" REVERSED "__reversed__" NEXT "__next__"
    EQ "__eq__" NE "__ne__" LT "__lt__" LE "__le__" GT "__gt__" GE "__ge__"
    NEG "__neg__" POS "__pos__" INVERT "__invert__" ABS "__abs__"
    ADD "__add__" RADD "__radd__" IADD "__iadd__"
    SUB "__sub__" RSUB "__rsub__" ISUB "__isub__"
    MUL "__mul__" RMUL "__rmul__" IMUL "__imul__"
    TRUEDIV "__truediv__" RTRUEDIV "__rtruediv__" ITRUEDIV "__itruediv__"
    FLOORDIV "__floordiv__" RFLOORDIV "__rfloordiv__" IFLOORDIV "__ifloordiv__"
    MOD "__mod__" RMOD "__rmod__" IMOD "__imod__"
    POW "__pow__" RPOW "__rpow__" IPOW "__ipow__"
    LSHIFT "__lshift__" RLSHIFT "__rlshift__" ILSHIFT "__ilshift__"
    RSHIFT "__rshift__" RRSHIFT "__rrshift__" IRSHIFT "__irshift__"
    AND "__and__" RAND "__rand__" IAND "__iand__"
    OR "__or__" ROR "__ror__" IOR "__ior__"
    XOR "__xor__" RXOR "__rxor__" IXOR "__ixor__"
    MATMUL "__matmul__" RMATMUL "__rmatmul__" IMATMUL "__imatmul__"
    DIVMOD "__divmod__" RDIVMOD "__rdivmod__"
    CLASS_CALL "__class_call__" CLASS_GET_ITEM "__class_getitem__" CLASS_ITER "__class_iter__"
    CLASS_LEN "__class_len__" CLASS_CONTAINS "__class_contains__" CLASS_REPR "__class_repr__"
    CLASS_SET_ATTR "__class_setattr__"
    MEMBERS_BY_NAME "_member_map_" MEMBERS_BY_VALUE "_value2member_map_" TUPLE_FIELDS "_fields"
    DATACLASS_FIELDS "__dataclass_fields__"
}
