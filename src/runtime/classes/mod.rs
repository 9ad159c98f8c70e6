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
mod creation;
mod descriptors;
mod instance;
mod special;

pub(crate) use class::{Class, Member};
pub(crate) use creation::{Definition, is_unsupported_in_class};
pub(crate) use descriptors::{CLASS_METHOD, Closure, Descriptor, PROPERTY, STATIC_METHOD, SUPER, Super};
pub(crate) use instance::Instance;
