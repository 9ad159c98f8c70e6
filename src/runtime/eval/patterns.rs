//! The `match` statement.

use std::slice;

use super::assign::gather_starred;
use super::{Flow, Position};
use crate::runtime::ops::quick_equal;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Case, Expr, Name, Pattern, Target};

/// Captures wait here, because a pattern that fails halfway binds nothing.
type Captures<'p> = Vec<(&'p Target, Value)>;

/// The types whose one positional subpattern matches the whole subject, as in `int(n)`.
static MATCH_THEMSELVES: [&NativeType; 8] = [
    &types::INT,
    &types::FLOAT,
    &types::STR,
    &types::LIST,
    &types::TUPLE,
    &types::DICT,
    &types::SET,
    &types::FROZENSET,
];

impl Vm {
    #[inline(never)]
    pub(super) fn match_statement<const RESUMABLE: bool>(&mut self, subject: &Expr, cases: &[Case]) -> Result<Flow> {
        let outer = self.focus;
        let chosen = match self.resumed::<RESUMABLE>() {
            Some(position) => Some(position.index()),
            None => self.choose_case(subject, cases)?,
        };
        let flow = chosen.map_or(Ok(Flow::Next), |chosen| {
            self.block_at::<RESUMABLE>(&cases[chosen].body, || Position::Index(chosen))
        })?;
        if !outer.in_loop() {
            self.focus = outer;
        }
        Ok(flow)
    }

    fn choose_case(&mut self, subject: &Expr, cases: &[Case]) -> Result<Option<usize>> {
        let subject = self.eval(subject)?;
        self.note_condition(&subject);
        for (index, case) in cases.iter().enumerate() {
            let mut captures = Captures::new();
            let is_match = match self.matches_plainly(&case.pattern, &subject) {
                Some((is_match, tried)) => self.charge(tried).map(|()| is_match)?,
                None => self.matches(&case.pattern, &subject, &mut captures)?,
            };
            if is_match {
                captures.into_iter().try_for_each(|(target, mut value)| self.assign(target, &mut value))?;
                if case
                    .guard
                    .as_ref()
                    .map_or(Ok(true), |guard| self.charge(guard.cost as usize).and_then(|()| self.decide(guard)))?
                {
                    return Ok(Some(index));
                }
            }
        }
        Ok(None)
    }

    /// The answer for a pattern that is made of literals, as most are, and how many of them it has.
    #[inline(always)]
    fn matches_plainly(&self, pattern: &Pattern, subject: &Value) -> Option<(bool, usize)> {
        let literals = if let Pattern::Any(alternatives) = pattern { alternatives } else { slice::from_ref(pattern) };
        for literal in literals {
            let Pattern::Equal(literal) = literal else { return None };
            if quick_equal(subject, self.peek(literal)?)? {
                return Some((true, literals.len()));
            }
        }
        Some((false, literals.len()))
    }

    fn matches<'p>(&mut self, pattern: &'p Pattern, subject: &Value, captures: &mut Captures<'p>) -> Result<bool> {
        self.charge(1)?;
        match pattern {
            Pattern::Equal(value) => self.eval(value).and_then(|value| self.holds(subject, Comparison::Equal, &value)),
            Pattern::Identical(value) => Ok(subject.is(&self.eval(value)?)),
            Pattern::Bind(inner, target) => {
                let is_match = inner.as_ref().map_or(Ok(true), |inner| self.matches(inner, subject, captures))?;
                captures.extend(target.as_ref().map(|target| (target, subject.clone())));
                Ok(is_match)
            }
            Pattern::Any(alternatives) => {
                let before = captures.len();
                for alternative in alternatives {
                    if self.matches(alternative, subject, captures)? {
                        return Ok(true);
                    }
                    captures.truncate(before);
                }
                Ok(false)
            }
            Pattern::Sequence { items, starred } => self.matches_sequence(items, *starred, subject, captures),
            Pattern::Mapping { entries, rest } => self.matches_mapping(entries, rest.as_ref(), subject, captures),
            Pattern::Class { class, positional, attributes } => {
                self.matches_class(class, positional, attributes, subject, captures)
            }
        }
    }

    /// Tables name the mappings, and the sequences other than strings, with a pseudo-operator.
    fn takes_pattern(&mut self, subject: &Value, kind: &str) -> Result<bool> {
        let Some(instance) = subject.as_instance() else { return Ok(self.has_operator(subject.native_type(), kind)) };
        self.charge(4 * instance.info.ancestors.len())?;
        Ok(instance
            .info
            .ancestors
            .iter()
            .any(|ancestor| matches!(ancestor, Value::Type(_, class) if class.table(self.library).has_operator(kind))))
    }

    fn matches_sequence<'p>(
        &mut self,
        patterns: &'p [Pattern],
        starred: Option<usize>,
        subject: &Value,
        captures: &mut Captures<'p>,
    ) -> Result<bool> {
        let is_sequence = match subject {
            Value::Object(..) => self.takes_pattern(subject, "match_sequence")?,
            _ => matches!(subject, Value::List(..) | Value::Tuple(..)),
        };
        if !is_sequence {
            return Ok(false);
        }
        let (len, others) = (self.len(subject)?, patterns.len() - usize::from(starred.is_some()));
        if len < others || starred.is_none() && len > others {
            return Ok(false);
        }
        let mut items = self.collect(subject)?;
        if let Some(position) = starred.filter(|_| items.len() >= others) {
            gather_starred(&mut items, position, others)?;
        }
        for (pattern, item) in patterns.iter().zip(items.iter()) {
            if !self.matches(pattern, item, captures)? {
                return Ok(false);
            }
        }
        Ok(items.len() == patterns.len())
    }

    fn matches_mapping<'p>(
        &mut self,
        entries: &'p [(Expr, Pattern)],
        rest: Option<&'p Target>,
        subject: &Value,
        captures: &mut Captures<'p>,
    ) -> Result<bool> {
        let dict = subject.as_dict();
        if dict.is_none() && !(subject.as_object().is_some() && self.takes_pattern(subject, "match_mapping")?) {
            return Ok(false);
        }
        let remaining = rest
            .map(|_| match dict {
                Some(dict) => dict.copy(self),
                None => Value::dict(0, |copy| self.update_dict(copy, subject)),
            })
            .transpose()?;
        for (key, pattern) in entries {
            let [entry] = &mut *Scratch::new();
            if let (Some(record), Some(key), None) = (subject.as_record(), self.peek(key), rest)
                && record.read_key_quickly(key, entry)
            {
                if self.matches(pattern, entry, captures)? {
                    continue;
                }
                return Ok(false);
            }
            let key = self.eval(key)?;
            let found = match dict.filter(|_| subject.as_instance().is_none()) {
                Some(dict) => dict.get(self, &key)?,
                None => {
                    let absent = Value::plain_object()?;
                    Some(self.call_method(subject, "get", &[key.clone(), absent.clone()])?)
                        .filter(|found| !found.is(&absent))
                }
            };
            match found {
                Some(value) if self.matches(pattern, &value, captures)? => {}
                _ => return Ok(false),
            }
            remaining.as_ref().and_then(Value::as_dict).map(|remaining| remaining.remove(self, &key)).transpose()?;
        }
        captures.extend(rest.zip(remaining));
        Ok(true)
    }

    fn matches_class<'p>(
        &mut self,
        class: &Expr,
        positional: &'p [Pattern],
        attributes: &'p [(Name, Pattern)],
        subject: &Value,
        captures: &mut Captures<'p>,
    ) -> Result<bool> {
        let class = self.eval(class)?;
        if !class.native_type().extends(&types::TYPE) {
            return Err(Error::type_error("called match pattern must be a class"));
        }
        if !self.is_instance(subject, &class)? {
            return Ok(false);
        }
        // A search in vain takes long.
        let is_built_in = matches!(class, Value::Type(_, class) if MATCH_THEMSELVES.iter().any(|own| class.is(own)));
        let match_args =
            if positional.is_empty() || is_built_in { None } else { self.find_attr(&class, "__match_args__")? };
        let names = match_args.as_ref().and_then(Value::as_tuple).unwrap_or_default();
        let matches_itself =
            match_args.is_none() && MATCH_THEMSELVES.iter().any(|own| subject.native_type().extends(own));
        let accepted = if matches_itself { 1 } else { names.len() };
        if positional.len() > accepted {
            let (name, plural) = (self.get_attr(&class, "__name__")?, if accepted == 1 { "" } else { "s" });
            let name = name.as_str().unwrap_or_default();
            return Err(Error::type_error(format!(
                "{name}() accepts {accepted} positional sub-pattern{plural} ({} given)",
                positional.len()
            )));
        }
        if let ([whole], true) = (positional, matches_itself)
            && !self.matches(whole, subject, captures)?
        {
            return Ok(false);
        }
        let by_position = names.iter().map(|name| name.as_str().unwrap_or_default()).zip(positional);
        for (name, pattern) in by_position.chain(attributes.iter().map(|(name, pattern)| (&**name, pattern))) {
            match self.find_attr(subject, name)? {
                Some(value) if self.matches(pattern, &value, captures)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}
