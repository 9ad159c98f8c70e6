//! What the earlier scripts of a notebook left in the variables that this one names.
//!
//! Their code is gone, so the values themselves are looked at, before the script can change them.

use super::meaning::{Container, Meaning, Shape};
use super::{Binding, Reader};
use crate::library::LIBRARY;
use crate::report::places::Place;
use crate::report::records::kind_of;
use crate::response::Node;
use crate::runtime::Vm;
use crate::runtime::value::{Value, types};
use crate::syntax::tree::{Program, Static};

/// Looking is not charged, so this is all the records that are looked at for one script.
const MAX_RECORDS: usize = 1 << 20;

pub(crate) struct Carried {
    name: String,
    content: Content,
}

enum Content {
    /// A module or a member of one, by its full name.
    Library(String),
    /// A list of objects of the inputs, by their record numbers.
    Records(Vec<u32>),
    /// A frame of pandas.
    Table,
    /// It is at least not the built-in of that name.
    Other,
}

impl Carried {
    pub(crate) fn all(vm: &mut Vm, program: &Program) -> Vec<Self> {
        let mut records_left = MAX_RECORDS;
        let carried = |item: &Static| {
            let Static::Global(name) = item else { return None };
            let value = vm.global(name).filter(|_| program.source.text().contains(&**name))?;
            let content = match &value {
                Value::List(_, list) if list.items().len() <= records_left => {
                    records_left -= list.items().len();
                    list.items().iter().map(Value::record_number).collect::<Option<_>>().map(Content::Records)
                }
                _ if value.type_name() == "DataFrame" => Some(Content::Table),
                _ => library_name(vm, &value).map(Content::Library),
            };
            Some(Self { name: name.to_string(), content: content.unwrap_or(Content::Other) })
        };
        program.statics.iter().filter_map(carried).collect()
    }
}

fn library_name(vm: &mut Vm, value: &Value) -> Option<String> {
    let (module, member) = match value {
        Value::Type(_, class) => (class.module, class.name),
        Value::Native(_, native) => {
            let mut modules = [LIBRARY.builtins].into_iter().chain(LIBRARY.modules.iter().copied());
            (modules.find(|module| module.all_natives().any(|own| std::ptr::eq(own, *native)))?.name, native.name)
        }
        _ if value.native_type().is(&types::MODULE) => {
            return Some(vm.get_attr(value, "__name__").ok()?.as_str()?.into());
        }
        _ => return None,
    };
    Some(if module == "builtins" { member.into() } else { format!("{module}.{member}") })
}

impl<'a> Reader<'a> {
    pub(super) fn carry(&mut self, Carried { name, content }: &'a Carried) {
        let meaning = match content {
            _ if self.inputs.contains_key(&**name) => return,
            Content::Table => self.add_table(Default::default()),
            Content::Library(name) => Meaning::of(Shape::Library(name.clone())),
            Content::Records(numbers) if let Some(place) = self.place_of_all(numbers) => self.create(Container {
                item: Some(Meaning::at(place)),
                noun: Some(name.clone()),
                ..Container::default()
            }),
            _ => Meaning::default(),
        };
        self.globals.insert(name, Binding { meaning: meaning.named(name.clone()), depth: 0, start: None });
    }

    /// The one place that all these records are at.
    fn place_of_all(&self, numbers: &[u32]) -> Option<Place<'a>> {
        let (inputs, first) = (self.search.inputs, *numbers.first()?);
        let position = inputs.holder(first);
        let input = inputs.0.get(position)?;
        let document = &*input.response.0;
        let list_of = |number: u32| match document.parent(number - input.records.start) {
            Some((Node::Array(list), _)) => Some(list),
            _ => None,
        };
        let (steps, list) = (kind_of(document, first - input.records.start), list_of(first));
        let is_there = |number: &u32| {
            input.records.contains(number)
                && (list.is_some() && list_of(*number) == list
                    || kind_of(document, number - input.records.start) == steps)
        };
        numbers.iter().all(is_there).then(|| Place { input: Some(position), steps: steps.clone() })
    }
}
