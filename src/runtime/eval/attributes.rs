//! Reads and writes attributes, through what each site remembers.

use crate::runtime::native::{Receiver, Style};
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Expr, Site};

impl Vm {
    /// The member of the value's type with this name, if the value is an instance and the type has one.
    #[inline(always)]
    pub(super) fn cached_member(&mut self, site: Site, value: &Value, name: &str) -> Option<&'static Native> {
        let class = value.native_type();
        match self.sites[site as usize].member {
            Some((cached, native)) if cached.is(class) => Some(native),
            _ if matches!(value, Value::Type(..) | Value::Function(..)) => None,
            _ => self
                .find_member(class, name)
                .inspect(|&native| self.sites[site as usize].member = Some((class, native))),
        }
    }

    /// A native of a module, or one such as `date.fromisoformat` that takes its type as its first argument.
    #[inline(always)]
    pub(super) fn static_member(&mut self, site: Site, owner: &Value, name: &str) -> Option<&'static Native> {
        let address = match owner {
            Value::Type(..) => owner.address(),
            Value::Object(..) if owner.native_type().is(&types::MODULE) => owner.address(),
            _ => return None,
        };
        match self.sites[site as usize].static_member {
            Some((cached, native)) if cached == address => Some(native),
            _ => self
                .find_static_member(owner, name)
                .inspect(|&native| self.sites[site as usize].static_member = Some((address, native))),
        }
    }

    #[inline(never)]
    fn find_static_member(&self, owner: &Value, name: &str) -> Option<&'static Native> {
        match owner {
            Value::Type(_, class) => self.find_member(class, name).filter(|native| native.receiver == Receiver::Class),
            _ => owner.as_module()?.native(name),
        }
    }

    #[inline(never)]
    pub(super) fn eval_attribute(&mut self, site: Site, owner_expr: &Expr, name: &str, out: &mut Value) -> Result<()> {
        let [owner] = &mut *Scratch::new();
        self.eval_into(owner_expr, owner)?;
        self.read_attribute(site, owner, name, out)
    }

    #[inline(always)]
    pub(super) fn read_attribute(&mut self, site: Site, owner: &Value, name: &str, out: &mut Value) -> Result<()> {
        if let Some(instance) = owner.as_instance()
            && instance.read_own(self, site, name, out)?
        {
            out.inherit(owner.origin());
            return self.charge(1);
        }
        if owner.as_composite().is_none()
            && let Some(native) = self.cached_member(site, owner, name)
            && (native.style, native.receiver) == (Style::Getter, Receiver::Instance)
        {
            return self
                .charge(1)
                .and_then(|()| self.call_native_into(native, Args::of(std::slice::from_ref(owner)), out));
        }
        if matches!(owner, Value::Object(..))
            && let Some(native) = self.static_member(site, owner, name)
        {
            out.put_result(self.module_native(native))?;
            out.inherit(owner.origin());
            return self.charge(2);
        }
        let found = match self.own_attr(owner, name)? {
            Some(found) => found,
            None => match self.cached_member(site, owner, name) {
                Some(native) => self.bind_member(native, owner, true)?,
                None => self.type_attr(owner, name)?.ok_or_else(|| self.no_such_attribute(owner, name))?,
            },
        };
        out.put(found);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn assign_attribute(
        &mut self,
        site: Site,
        owner_expr: &Expr,
        name: &str,
        value: &mut Value,
    ) -> Result<()> {
        let [owner] = &mut *Scratch::new();
        self.eval_into(owner_expr, owner)?;
        self.move_to_attribute(site, owner, name, value)
    }

    #[inline(always)]
    pub(super) fn move_to_attribute(&mut self, site: Site, owner: &Value, name: &str, value: &mut Value) -> Result<()> {
        match owner.as_instance() {
            Some(instance) if instance.replace_own(self, site, name, value)? => self.charge(2),
            _ => self.set_attr(owner, name, Some(value)).map(|()| value.vacate()),
        }
    }
}
