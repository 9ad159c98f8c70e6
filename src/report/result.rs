//! Converts a run's result to JSON, with what each part of it cites.

use indexmap::IndexMap;

use super::{Json, JsonObject};
use crate::runtime::prelude::*;

/// Hosts serialize and drop the result recursively, on stacks of their own.
const MAX_NESTING: usize = 256;

/// What a member occupies in the report, which is far more than its few bytes of JSON.
const BYTES_PER_MEMBER: usize = size_of::<Json>() + size_of::<Origins>();

#[derive(Clone, Debug, Default)]
pub(super) struct Answer {
    pub(super) value: Json,
    pub(super) origins: Origins,
}

/// What a value cites, and the same for each of its members in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Origins {
    pub(super) origin: Origin,
    pub(super) members: Box<[Origins]>,
}

pub(super) fn convert(vm: &mut Vm, value: &Value) -> Result<Answer> {
    Converter { held: Held::default(), depth: 0, is_argument: false }.convert(vm, value)
}

/// An argument of a host function, and what it cites. What would change its meaning as JSON is refused.
pub(crate) fn convert_argument(vm: &mut Vm, value: &Value) -> Result<(Json, Origin)> {
    let answer = Converter { held: Held::default(), depth: 0, is_argument: true }.convert(vm, value)?;
    Ok((answer.value, answer.origins.origin))
}

struct Converter {
    held: Held,
    depth: usize,
    is_argument: bool,
}

impl Converter {
    fn charge_size(&self, vm: &mut Vm, bytes: usize) -> Result<()> {
        if self.is_argument { vm.charge_bytes(bytes) } else { vm.charge_output(bytes) }
    }

    fn subject(&self) -> &'static str {
        if self.is_argument { "the argument" } else { "the result" }
    }

    fn convert(&mut self, vm: &mut Vm, value: &Value) -> Result<Answer> {
        if self.depth > MAX_NESTING {
            return Err(Error::value_error(format!(
                "{} contains itself, or is nested more than {MAX_NESTING} deep",
                self.subject()
            )));
        }
        vm.charge(2)?;
        self.charge_size(vm, 2)?;
        self.held.grow(BYTES_PER_MEMBER)?;
        self.depth += 1;
        let answer = match vm.ask(value, |vm, object| object.to_result(vm, value))? {
            Some(substitute) => self.convert(vm, &substitute.or_origin(value.origin())),
            None => self.convert_plain(vm, value),
        };
        self.depth -= 1;
        answer
    }

    fn convert_plain(&mut self, vm: &mut Vm, value: &Value) -> Result<Answer> {
        let json = match value.base_or_self() {
            Value::None(_) => Json::Null,
            Value::Bool(_, flag) => Json::Bool(*flag),
            Value::Int(_, int) => self
                .charge_size(vm, int.unsigned_abs().checked_ilog10().unwrap_or(0) as usize)
                .map(|()| Json::Int(*int))?,
            Value::Float(_, float) if self.is_argument && !float.is_finite() => {
                return Err(Error::value_error("Out of range float values are not JSON compliant"));
            }
            Value::Float(_, float) => self.charge_size(vm, 8).map(|()| Json::from_float(*float))?,
            Value::BigInt(_, big) if let Ok(unsigned) = u64::try_from(&big.value) => Json::Unsigned(unsigned),
            Value::List(..) | Value::Tuple(..) | Value::Set(..) => return self.array(vm, value),
            base if let Some(dict) = base.as_dict() => return self.object(vm, value, dict),
            base if let Some(text) = base.as_str() => Json::Text(self.text(vm, text)?),
            base @ Value::BigInt(..) => vm.repr(base).and_then(|digits| self.text(vm, &digits)).map(Json::Text)?,
            _ if self.is_argument => {
                return Err(Error::type_error(format!(
                    "Object of type {} is not JSON serializable",
                    value.type_name()
                )));
            }
            _ => vm.repr(value).and_then(|repr| self.text(vm, &repr)).map(Json::Text)?,
        };
        Ok(Answer { value: json, origins: Origins { origin: vm.cited_by(value), members: Box::default() } })
    }

    fn text(&mut self, vm: &mut Vm, text: &str) -> Result<String> {
        self.charge_size(vm, text.len())?;
        self.held.grow(memory::block(text.len()))?;
        Ok(text.into())
    }

    fn array(&mut self, vm: &mut Vm, container: &Value) -> Result<Answer> {
        let len = vm.len(container.base_or_self())?;

        self.held.grow(2 * memory::block(1))?;
        memory::check(len * BYTES_PER_MEMBER)?;
        let (mut values, mut members, mut origin) = (Vec::with_capacity(len), Vec::with_capacity(len), Origin::NONE);
        vm.for_each(&container.base_or_self().clone().or_origin(container.origin()), |vm, item| {
            let member = self.convert(vm, &item)?;
            origin = vm.join(origin, member.origins.origin);
            values.push(member.value);
            members.push(member.origins);
            Ok(())
        })?;
        Ok(Answer {
            value: Json::Array(values),
            origins: Origins { origin: origin.or(container.origin()), members: members.into() },
        })
    }

    fn object(&mut self, vm: &mut Vm, container: &Value, dict: Dict) -> Result<Answer> {
        self.held.grow(8 * memory::block(1))?;
        memory::check(dict.len() * BYTES_PER_MEMBER)?;
        let (mut values, mut members, mut origin) =
            (IndexMap::with_capacity(dict.len()), Vec::with_capacity(dict.len()), Origin::NONE);
        dict.for_each(vm, |vm, key, value| {
            let name = self.key(vm, &key)?;
            if values.contains_key(&name) {
                return Err(Error::value_error(format!("two keys of {} are both {name:?} as text", self.subject())));
            }
            let member = self.convert(vm, &value.inheriting(container.origin()))?;
            let cited = if member.origins.origin.is_none() { vm.cited_by(&key) } else { member.origins.origin };
            origin = vm.join(origin, cited);
            values.insert(name, member.value);
            members.push(member.origins);
            Ok(())
        })?;
        // An input record cites itself and what was written into it, not the records nested in it.
        let origin =
            if matches!(dict, Dict::Record(_)) { vm.cited_by(container) } else { origin.or(container.origin()) };
        Ok(Answer { value: Json::Object(JsonObject(values)), origins: Origins { origin, members: members.into() } })
    }

    /// A scalar key is written as `json.dumps` writes it, and any other as `str` does.
    fn key(&mut self, vm: &mut Vm, key: &Value) -> Result<String> {
        self.held.grow(size_of::<(u64, String)>())?;
        let substitute = vm.ask(key, |vm, object| object.to_result(vm, key))?;
        match substitute.as_ref().filter(|substitute| !substitute.can_hold_values()).unwrap_or(key) {
            Value::None(_) => self.text(vm, "null"),
            Value::Bool(_, flag) => self.text(vm, if *flag { "true" } else { "false" }),
            key if let Some(text) = key.as_str() => self.text(vm, text),
            key => vm.text(key).and_then(|text| self.text(vm, &text)),
        }
    }
}
