//! Matches a call's arguments to parameters, for natives and script functions alike, and words the mistakes.

use super::Receiver;
use crate::runtime::prelude::*;
use crate::runtime::text::suggest;
use crate::syntax::tree::Arity;

pub(crate) trait Parameters {
    /// The function's name in error messages.
    fn display_name(&self) -> &str;
    fn arity(&self) -> Arity;
    fn parameter(&self, index: usize) -> &str;
    fn default(&self, index: usize) -> Result<Option<Value>>;

    /// For a function that CPython has in C, what it takes before the call's own arguments.
    fn c_receiver(&self) -> Option<Receiver> {
        None
    }

    /// The signature, if it leaves out parameters that the real function has.
    fn subset_signature(&self) -> Option<&str> {
        None
    }
}

/// What goes to `*args` and `**kwargs`.
pub(crate) struct Extra<'a> {
    pub(crate) positional: &'a [Value],
    /// A dict, if the function has `**kwargs`.
    pub(crate) keywords: Option<Value>,
}

/// Fills `named`, which has an unbound slot for each named parameter.
pub(crate) fn bind<'a>(
    vm: &mut Vm,
    function: &impl Parameters,
    args: Args<'a>,
    named: &mut [Value],
) -> Result<Extra<'a>> {
    let arity = function.arity();
    let call = Call { function, args };
    vm.charge(4 + arity.named / 2 + args.keywords.len() * (1 + arity.named / 8))?;
    let (given, positional) = args.positional.split_at(args.positional.len().min(arity.positional));
    named[..given.len()].clone_from_slice(given);
    let keywords = arity.keywords.then(Value::empty_dict).transpose()?;
    for (key, value) in args.keywords {
        let name = key.as_str().unwrap_or_default();
        match (
            (arity.positional_only..arity.named).find(|&index| function.parameter(index) == name),
            keywords.as_ref().and_then(Value::as_dict),
        ) {
            (Some(index), _) if named[index].is_unbound() => named[index] = value.clone(),
            (Some(index), _) => return Err(call.given_twice(index)),
            (None, Some(keywords)) => keywords.insert(vm, key, value.clone())?,
            (None, None) => {
                vm.charge(crate::budget::steps_to_suggest(name, arity.named))?;
                return Err(call.unexpected_keyword(name));
            }
        }
    }
    if !positional.is_empty() && !arity.rest {
        return Err(call.too_many());
    }
    let mut missing = Vec::new();
    for (index, slot) in named.iter_mut().enumerate().skip(given.len()).filter(|(_, slot)| slot.is_unbound()) {
        match function.default(index)? {
            Some(default) => *slot = default,
            None => missing.push(index),
        }
    }
    if missing.is_empty() { Ok(Extra { positional, keywords }) } else { Err(call.missing(&missing)) }
}

struct Call<'a> {
    function: &'a dyn Parameters,
    args: Args<'a>,
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

impl Call<'_> {
    /// Leading parameters that C functions leave out when they count.
    fn uncounted(&self) -> usize {
        usize::from(self.function.c_receiver().is_some_and(|receiver| receiver != Receiver::None))
    }

    fn required(&self) -> usize {
        (0..self.function.arity().positional)
            .take_while(|&index| matches!(self.function.default(index), Ok(None)))
            .count()
    }

    fn takes_no_keywords(&self) -> bool {
        let arity = self.function.arity();
        self.function.c_receiver().is_some() && arity.positional_only == arity.named
    }

    /// `list.append` for a method, and the bare name for a function.
    fn qualified_name(&self) -> String {
        match (self.function.c_receiver(), self.args.positional.first()) {
            (Some(Receiver::Instance), Some(receiver)) => {
                format!("{}.{}", receiver.base_or_self().type_name(), self.function.display_name())
            }
            _ => self.function.display_name().to_owned(),
        }
    }

    fn given_twice(&self, index: usize) -> Error {
        let (name, parameter) = (self.function.display_name(), self.function.parameter(index));
        Error::type_error(match self.function.c_receiver() {
            Some(_) => format!(
                "argument for {name}() given by name ('{parameter}') and position ({})",
                index + 1 - self.uncounted()
            ),
            None => format!("{name}() got multiple values for argument '{parameter}'"),
        })
    }

    fn beyond_subset(&self, argument: std::fmt::Arguments) -> Option<Error> {
        let hint = format!("What works is `{}`.", self.function.subset_signature()?);
        Some(Error::unsupported(format_args!("{argument} of `{}`", self.function.display_name())).with_hint(Some(hint)))
    }

    fn unexpected_keyword(&self, keyword: &str) -> Error {
        if let Some(refusal) = self.beyond_subset(format_args!("the argument `{keyword}`")) {
            return refusal;
        }
        let (name, arity) = (self.function.display_name(), self.function.arity());
        if self.takes_no_keywords() {
            return Error::type_error(format!("{}() takes no keyword arguments", self.qualified_name()));
        }
        if self.function.c_receiver().is_none()
            && (0..arity.positional_only).any(|index| self.function.parameter(index) == keyword)
        {
            return Error::type_error(format!(
                "{name}() got some positional-only arguments passed as keyword arguments: '{keyword}'"
            ));
        }
        let known = (arity.positional_only..arity.named).map(|index| self.function.parameter(index));
        Error::type_error(format!("{name}() got an unexpected keyword argument '{keyword}'"))
            .with_hint(suggest(keyword, known))
    }

    /// The count that a C function with only positional parameters complains of.
    fn wrong_count(&self) -> Error {
        let [least, most, given] = [self.required(), self.function.arity().positional, self.args.positional.len()]
            .map(|count| count.saturating_sub(self.uncounted()));
        let (bound, count) = match least == most && !self.function.arity().rest {
            true => ("", least),
            false if given < least => ("at least ", least),
            false => ("at most ", most),
        };
        Error::type_error(match (bound, count) {
            _ if self.args.positional.len() < self.uncounted() => {
                format!("unbound method {}() needs an argument", self.function.display_name())
            }
            ("", 0) => format!("{}() takes no arguments ({given} given)", self.qualified_name()),
            ("", 1) => format!("{}() takes exactly one argument ({given} given)", self.qualified_name()),
            _ => format!(
                "{} expected {bound}{count} argument{}, got {given}",
                self.function.display_name(),
                plural(count)
            ),
        })
    }

    fn too_many(&self) -> Error {
        if let Some(refusal) = self.beyond_subset(format_args!("the last positional argument")) {
            return refusal;
        }
        if self.takes_no_keywords() {
            return self.wrong_count();
        }
        let (name, arity) = (self.function.display_name(), self.function.arity());
        let (least, most, given) =
            (self.required(), arity.positional - self.uncounted(), self.args.positional.len() - self.uncounted());
        let is_given = |&index: &usize| {
            self.args.keywords.iter().any(|(key, _)| key.as_str() == Some(self.function.parameter(index)))
        };
        let given_was = match ((arity.positional..arity.named).filter(is_given).count(), given) {
            (0, 1) => "1 was".into(),
            (0, _) => format!("{given} were"),
            (named, _) => format!(
                "{given} positional argument{} (and {named} keyword-only argument{}) were",
                plural(given),
                plural(named)
            ),
        };
        Error::type_error(match self.function.c_receiver() {
            Some(_) if most == 0 => format!("{name}() takes no positional arguments"),
            Some(_) if arity.named > arity.positional => {
                format!("{name}() takes at most {most} positional argument{} ({given} given)", plural(most))
            }
            Some(_) => format!("{name}() takes at most {most} argument{} ({given} given)", plural(most)),
            None if least == most => {
                format!("{name}() takes {most} positional argument{} but {given_was} given", plural(most))
            }
            None => format!("{name}() takes from {least} to {most} positional arguments but {given_was} given"),
        })
    }

    fn missing(&self, missing: &[usize]) -> Error {
        let (name, arity, first) = (self.function.display_name(), self.function.arity(), missing[0]);
        if self.function.c_receiver().is_some() {
            if first < arity.positional_only.max(self.uncounted()) {
                return self.wrong_count();
            }
            let (parameter, position) = (self.function.parameter(first), first + 1 - self.uncounted());
            return Error::type_error(format!("{name}() missing required argument '{parameter}' (pos {position})"));
        }
        let is_positional = first < arity.positional;
        let of_first_kind = missing.iter().filter(|&&index| (index < arity.positional) == is_positional);
        let names: Vec<_> = of_first_kind.map(|&index| format!("'{}'", self.function.parameter(index))).collect();
        let list = match &names[..] {
            [first, second] => format!("{first} and {second}"),
            [others @ .., last] if !others.is_empty() => format!("{}, and {last}", others.join(", ")),
            _ => names.concat(),
        };
        let kind = if is_positional { "positional" } else { "keyword-only" };
        Error::type_error(format!(
            "{name}() missing {} required {kind} argument{}: {list}",
            names.len(),
            plural(names.len())
        ))
    }
}
