//! `import` and `from ... import`.

use crate::budget::steps_to_suggest;
use crate::runtime::prelude::*;
use crate::runtime::text::suggest;
use crate::syntax::tree::{Import, ImportBinding};

const MOST_MISSING: usize = 10;

impl Vm {
    /// Keeps the name for a warning, in case the script goes on, and charges for the error's hint.
    fn note_missing(&mut self, name: &str) -> Result<()> {
        if self.missing_modules.len() < MOST_MISSING && self.missing_modules.iter().all(|known| known != name) {
            self.missing_modules.push(name.into());
        }
        self.charge(steps_to_suggest(name, self.modules.len()))
    }

    #[inline(never)]
    pub(super) fn import(&mut self, Import { module: name, binding }: &Import) -> Result<()> {
        self.charge(48)?;
        let module = self.find_module(name).or_else(|error| self.note_missing(name).and(Err(error)))?;
        match binding {
            ImportBinding::Module(target) => {
                self.module_object(module).and_then(|mut object| self.assign(target, &mut object))
            }
            ImportBinding::Package(target) => {
                let package = self.find_module(name.split('.').next().unwrap_or(name))?;
                self.module_object(package).and_then(|mut object| self.assign(target, &mut object))
            }
            ImportBinding::Members(members) => members.iter().try_for_each(|(member, target)| {
                let found = self.module_member(module, member)?;
                self.charge(if found.is_none() { steps_to_suggest(member, module.names().count()) } else { 0 })?;
                let mut value = found.ok_or_else(|| {
                    Error::new(&exceptions::IMPORT_ERROR, format!("cannot import name '{member}' from '{name}'"))
                        .with_hint(suggest(member, module.names()))
                })?;
                self.assign(target, &mut value)
            }),
            ImportBinding::Everything => {
                self.starred_modules.retain(|starred| starred.name != module.name);
                self.starred_modules.push(module);
                module.names().filter(|member| !member.starts_with('_')).try_for_each(|member| {
                    self.charge(1)?;
                    if (self.global_slots.contains_key(member) || self.unmentioned_globals.contains_key(member))
                        && let Some(value) = self.module_member(module, member)?
                    {
                        self.set_global(member, value);
                    }
                    Ok(())
                })
            }
        }
    }
}
