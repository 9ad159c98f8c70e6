//! `import` and `from ... import`.

use crate::budget::steps_to_suggest;
use crate::runtime::prelude::*;
use crate::runtime::text::suggest;
use crate::syntax::tree::{Import, ImportBinding};

impl Vm {
    #[inline(never)]
    pub(super) fn import(&mut self, Import { module: name, binding }: &Import) -> Result<()> {
        self.charge(48)?;
        let found = self.find_module(name);
        self.charge(if found.is_err() { steps_to_suggest(name, self.modules.len()) } else { 0 })?;
        let module = found?;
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
