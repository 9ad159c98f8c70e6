//! Classes that are made at run time, and their instances.
//!
//! A class may derive from native types of two kinds. Its *layout*, such as `dict`, supplies the
//! [`base`](crate::runtime::value::Object::base) of each instance. A *mixin*, such as `Enum`, has `mixin` among
//! its table's operators, and only lends its rows.
//!
//! There are no metaclasses. What one would do, a mixin does in rows that take the class:
//!
//! | Row | Stands for |
//! |---|---|
//! | `__class_setup__` | finishing each new subclass |
//! | `__class_call__`, `__class_iter__`, `__class_len__`, `__class_contains__`, `__class_repr__`, `__class_setattr__` | that operation on the class |
//! | `__class_reassign__` | the body of a subclass assigning a name twice |
//! | `__mro_entries__` | the bases that naming the type brings in |
//! | `__subclasshook__` | `issubclass`, for a class that does not derive from the type |

mod class;
mod closure;
mod creation;
mod descriptors;
mod instance;
mod lookup;
mod shortcuts;
mod signature;
mod special;
mod storage;
mod symbols;

pub(crate) use class::Class;
pub(crate) use closure::{Closure, MethodBody};
pub(crate) use creation::{Definition, is_unsupported_in_class};
pub(crate) use descriptors::{CLASS_METHOD, Descriptor, PROPERTY, STATIC_METHOD, SUPER, Super};
pub(crate) use instance::Instance;
pub(crate) use lookup::{Member, Write};
pub(super) use shortcuts::{Callee, Glance, Recipe};
pub(crate) use signature::Signature;
use symbols::Named;
pub(super) use symbols::Symbols;
pub(crate) use symbols::{Symbol, SymbolId};
