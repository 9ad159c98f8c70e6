//! Reads and writes attributes, through what each site remembers.

use std::rc::Rc;

use super::StaticMember;
use crate::runtime::classes::{Glance, Symbol, SymbolId, Write};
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

    /// A member of a module, or a native that is read from its type, such as `date.fromisoformat` or `object.__setattr__`.
    #[inline(always)]
    pub(super) fn static_member(&mut self, site: Site, owner: &Value, name: &str) -> Option<StaticMember> {
        let address = match owner {
            Value::Type(..) => owner.address(),
            Value::Object(..) if owner.native_type().is(&types::MODULE) => owner.address(),
            _ => return None,
        };
        match self.sites[site as usize].static_member {
            Some((cached, member)) if cached == address => Some(member),
            _ => self
                .find_static_member(owner, name)
                .inspect(|&member| self.sites[site as usize].static_member = Some((address, member))),
        }
    }

    #[inline(never)]
    fn find_static_member(&self, owner: &Value, name: &str) -> Option<StaticMember> {
        if let Value::Type(_, class) = owner {
            return self.find_member(class, name).map(StaticMember::Native);
        }
        let module = owner.as_module()?;
        module.native(name).map(StaticMember::Native).or_else(|| module.class(name).map(StaticMember::Type))
    }

    /// What a member of a module stands for.
    pub(super) fn read_static_member(&mut self, module: Origin, member: StaticMember, out: &mut Value) -> Result<()> {
        match member {
            StaticMember::Native(native) => out.put_result(self.module_native(native))?,
            StaticMember::Type(class) => out.put(Value::of_type(class)),
        }
        out.inherit(module);
        self.charge(2)
    }

    #[inline(always)]
    pub(super) fn symbol_at<'a>(&mut self, site: Site, name: &'a str) -> Result<Symbol<'a>> {
        let mut id = self.sites[site as usize].symbol;
        if id == SymbolId::NONE {
            id = self.declare_symbol(name)?;
            self.sites[site as usize].symbol = id;
        }
        Ok(Symbol { text: name, id })
    }

    #[inline(never)]
    pub(super) fn eval_attribute(&mut self, site: Site, owner_expr: &Expr, name: &str, out: &mut Value) -> Result<()> {
        match self.peek(owner_expr).map(|owner| self.glance_at_attribute(site, owner, name, out)) {
            Some(Glance::Value) => self.charge(1),
            Some(Glance::Getter) => self.eval_property(owner_expr, out),
            Some(Glance::Nothing) if self.glance_at_constant(site, owner_expr, out) => self.charge(2),
            _ => self.eval_any_attribute(site, owner_expr, name, out),
        }
    }

    /// Reads a module's constant or class, such as `math.pi`, that the site has read before. False if it takes more.
    #[inline(always)]
    fn glance_at_constant(&self, site: Site, owner: &Expr, out: &mut Value) -> bool {
        let (Some(Value::Object(origin, module)), Some((address, member))) =
            (self.peek(owner), self.sites.get(site as usize).and_then(|site| site.static_member))
        else {
            return false;
        };
        match member {
            _ if address != Rc::as_ptr(module).addr() => return false,
            StaticMember::Type(class) => out.put(Value::of_type(class)),
            StaticMember::Native(native) => match self.constants.get(&std::ptr::from_ref(native).addr()) {
                Some(constant) => out.put_copy(constant),
                None => return false,
            },
        }
        out.inherit(*origin);
        true
    }

    /// Replaces the getter in `out` with its result. The owner is a variable.
    #[inline(never)]
    fn eval_property(&mut self, owner_expr: &Expr, out: &mut Value) -> Result<()> {
        let [owner] = &mut *Scratch::new();
        self.peek(owner_expr).into_iter().for_each(|value| owner.put_copy(value));
        self.call_getter(owner, out)
    }

    #[inline(always)]
    fn call_getter(&mut self, owner: &Value, out: &mut Value) -> Result<()> {
        if let Value::Function(_, getter) = out.take() {
            out.put_result(self.call_function_on(&getter, owner, Args::of(&[])))?;
            out.inherit(owner.origin());
        }
        Ok(())
    }

    #[inline(never)]
    fn eval_any_attribute(&mut self, site: Site, owner_expr: &Expr, name: &str, out: &mut Value) -> Result<()> {
        let [owner] = &mut *Scratch::new();
        self.eval_into(owner_expr, owner)?;
        match (self.sites[site as usize].member, &*owner) {
            // `day.month`, say.
            (Some((class, getter)), Value::Object(_, object))
                if object.is_self_contained && class.is(owner.native_type()) && getter.is_property() =>
            {
                self.charge(1)?;
                self.call_native_in_line(getter, Args::of(std::slice::from_ref(owner)), out)
            }
            _ => self.read_attribute(site, owner, name, out),
        }
    }

    /// Looks at an attribute of a script's class, or of an instance of one, by what the class has cached.
    #[inline(always)]
    fn glance_at_attribute(&self, site: Site, owner: &Value, name: &str, out: &mut Value) -> Glance {
        let Some(site) = self.sites.get(site as usize).filter(|_| owner.involves_script_class()) else {
            return Glance::Nothing;
        };
        let glance = match owner.as_instance() {
            Some(instance) => instance.glance(self, site.symbol, out),
            None if let Some(class) = owner.as_class() => {
                class.glance(self, Symbol { text: name, id: site.symbol }, out)
            }
            None => Glance::Nothing,
        };
        if glance == Glance::Value {
            out.inherit(owner.origin());
        }
        glance
    }

    #[inline(always)]
    pub(super) fn read_attribute(&mut self, site: Site, owner: &Value, name: &str, out: &mut Value) -> Result<()> {
        match self.glance_at_attribute(site, owner, name, out) {
            Glance::Value => return self.charge(1),
            Glance::Getter => return self.call_getter(owner, out),
            Glance::Nothing => {}
        }
        if owner.as_composite().is_none()
            && let Some(native) = self.cached_member(site, owner, name)
            && native.is_property()
        {
            return self
                .charge(1)
                .and_then(|()| self.call_native_into(native, Args::of(std::slice::from_ref(owner)), out));
        }
        if matches!(owner, Value::Object(..))
            && let Some(member) = self.static_member(site, owner, name)
        {
            return self.read_static_member(owner.origin(), member, out);
        }
        self.read_any_attribute(site, owner, name, out)
    }

    #[inline(never)]
    fn read_any_attribute(&mut self, site: Site, owner: &Value, name: &str, out: &mut Value) -> Result<()> {
        let found = match self.own_attr_at(site, owner, name)? {
            Some(found) => found,
            None => match self.cached_member(site, owner, name) {
                Some(native) => self.bind_member(native, owner, true)?,
                None => self.type_attr(owner, name)?.ok_or_else(|| self.no_such_attribute(owner, name))?,
            },
        };
        out.put(found);
        Ok(())
    }

    /// [`own_attr`](Self::own_attr), which for scripts' classes and their instances uses the site's number of the name.
    #[inline(always)]
    fn own_attr_at(&mut self, site: Site, owner: &Value, name: &str) -> Hook<Value> {
        let found = if let Some(instance) = owner.as_instance() {
            let name = self.charge(2).and_then(|()| self.symbol_at(site, name))?;
            self.nested(|vm| instance.read_attr(vm, owner, name))?
        } else if let Some(class) = owner.as_class() {
            let name = self.charge(2).and_then(|()| self.symbol_at(site, name))?;
            Some(self.nested(|vm| class.read_attr(vm, owner, name))?)
        } else {
            None
        };
        match found {
            Some(found) => Ok(Some(found.inheriting(owner.origin()))),
            None => self.own_attr(owner, name),
        }
    }

    #[inline(never)]
    pub(super) fn assign_attribute(
        &mut self,
        site: Site,
        owner_expr: &Expr,
        name: &str,
        value: &mut Value,
    ) -> Result<()> {
        if let Some(owner) = self.peek(owner_expr)
            && self.move_to_attribute_quickly(site, owner, value)?
        {
            return self.charge(2);
        }
        let [owner] = &mut *Scratch::new();
        self.eval_into(owner_expr, owner)?;
        self.move_to_attribute(site, owner, name, value)
    }

    #[inline(always)]
    fn move_to_attribute_quickly(&self, site: Site, owner: &Value, value: &mut Value) -> Result<bool> {
        let Some(instance) = owner.as_instance() else { return Ok(false) };
        instance.store_quickly(self, owner, self.sites[site as usize].symbol, Write::Assignment, value)
    }

    #[inline(always)]
    pub(super) fn move_to_attribute(&mut self, site: Site, owner: &Value, name: &str, value: &mut Value) -> Result<()> {
        if self.move_to_attribute_quickly(site, owner, value)? {
            return self.charge(2);
        }
        self.move_to_any_attribute(site, owner, name, value)
    }

    #[inline(never)]
    fn move_to_any_attribute(&mut self, site: Site, owner: &Value, name: &str, value: &mut Value) -> Result<()> {
        if owner.as_instance().is_some() {
            self.symbol_at(site, name)?;
        }
        self.set_attr(owner, name, Some(value)).map(|()| value.vacate())
    }
}
