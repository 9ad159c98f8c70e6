//! Keyword arguments. Each is used, or remarked on if it is only cosmetic, or refused.

use std::ops::RangeInclusive;

use super::prelude::*;
use super::properties::set_property;

/// Arguments and properties that we lack, and that cannot change what a chart says.
const COSMETIC: &str = "agg_filter alignment barsabove borderpad bounds capstyle dash_capstyle dash_joinstyle drawedges \
    extend fillstyle fontproperties fontstretch fontvariant gapcolor handleheight handlelength handletextpad hatch_linewidth \
    hatchcolor interpolation joinstyle labelfontfamily linespacing markerfacecoloralt markerfirst metadata mode mutation_scale \
    numpoints path_effects pil_kwargs rotatelabels scatterpoints shadow sketch_params solid_capstyle solid_joinstyle stretch \
    variant wrap";

/// Those that make no difference to a picture that is drawn and laid out as ours are.
const IDLE: &str = "aa animated antialiased antialiaseds autolayout constrained_layout draggable emit fancybox gid in_layout \
    labelrotation_mode layout ma multialignment picker rasterized rotation_mode snap tight_layout url";

pub(crate) fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// Deals with an argument that nothing has used.
pub(super) fn pass_over(vm: &mut Vm, name: &str, value: &Value, owner: &str) -> Result<()> {
    vm.charge(80)?;
    if is_among(name, COSMETIC) {
        if vm.truth(value).unwrap_or(true) {
            remark_ignored(vm, name);
        }
    } else if !is_among(name, IDLE) {
        return Err(Error::unsupported(format_args!("the argument `{name:.60}` of {owner}")));
    }
    Ok(())
}

pub(crate) fn remark_ignored(vm: &mut Vm, what: &str) {
    vm.artifacts.remark(format!("`{what:.60}` was ignored. It changes only how the figure looks."));
}

pub(crate) fn invalid(name: &str, value: &str) -> Error {
    Error::value_error(format!("'{value:.60}' is not a valid value for {name}"))
}

/// The choice that a word names.
pub(crate) fn choose<T: Copy>(name: &str, word: &str, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|choice| is_among(word, choice.0)).map(|choice| choice.1).ok_or_else(|| invalid(name, word))
}

/// A number that says how something looks, brought into the range in which it can be drawn.
pub(crate) fn bounded(vm: &mut Vm, value: &Value, range: RangeInclusive<f64>) -> Result<f64> {
    match vm.to_float(value)? {
        number if number.is_nan() => Err(Error::value_error("cannot convert float NaN to a size or a position")),
        number => Ok(number.clamp(*range.start(), *range.end())),
    }
}

pub(crate) fn word(value: &Value) -> Result<String> {
    let complaint = || Error::type_error(format!("expected a str, not {}", value.type_name()));
    value.as_str().map(|text| format!("{text:.200}")).ok_or_else(complaint)
}

/// Exactly `N` items.
pub(crate) fn unpack<const N: usize>(vm: &mut Vm, value: &Value) -> Result<[Value; N]> {
    let items = vm.collect(value)?;
    let items: &[Value; N] =
        (*items).try_into().map_err(|_| Error::value_error(format!("expected {N} values, got {}", items.len())))?;
    Ok(items.clone())
}

/// One that is `None` counts as left out, which is nearly always what matplotlib takes it to mean.
#[derive(Default)]
pub(crate) struct Options(MeteredVec<(Value, Value)>);

impl FromArg<'_> for Options {
    fn expected() -> &'static str {
        "dict"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        let (Some(dict), mut options) = (value.as_dict(), Self::default()) else { return Ok(None) };
        dict.for_each(vm, |_, name, value| Ok(options.0.push((name, value))?))?;
        vm.charge(30 * options.0.len()).map(|()| Some(options))
    }
}

impl Options {
    /// Takes the argument that has any of the names.
    pub(crate) fn take(&mut self, names: &str) -> Option<Value> {
        let is_wanted = |name: &Value| is_among(name.as_str().unwrap_or_default(), names);
        self.0.retain(|(name, value)| !value.is_none() || !is_wanted(name));
        let position = self.0.iter().position(|(name, _)| is_wanted(name))?;
        Some(self.0.remove(position).1)
    }

    /// For the few arguments where `None` turns something off.
    pub(crate) fn is_none(&self, name: &str) -> bool {
        self.0.iter().any(|(own, value)| value.is_none() && own.as_str() == Some(name))
    }

    pub(crate) fn has(&self, names: &str) -> bool {
        self.each().any(|(name, _)| is_among(name, names))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.each().next().is_none()
    }

    pub(crate) fn skip(&mut self, names: &str) {
        while self.take(names).is_some() {}
    }

    pub(crate) fn flag(&mut self, vm: &mut Vm, names: &str) -> Hook<bool> {
        self.take(names).map(|value| vm.truth(&value)).transpose()
    }

    pub(crate) fn number(&mut self, vm: &mut Vm, names: &str, range: RangeInclusive<f64>) -> Hook<f64> {
        self.take(names).map(|value| bounded(vm, &value, range)).transpose()
    }

    pub(crate) fn word(&mut self, names: &str) -> Hook<String> {
        self.take(names).as_ref().map(word).transpose()
    }

    pub(crate) fn choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Hook<T> {
        self.word(name)?.map(|word| choose(name, &word, choices)).transpose()
    }

    pub(crate) fn colour(&mut self, vm: &mut Vm, names: &str) -> Hook<Colour> {
        self.take(names).map(|value| colour(vm, &value)).transpose()
    }

    /// An argument that is itself a dict of properties.
    pub(crate) fn nested(&mut self, vm: &mut Vm, names: &str) -> Result<Self> {
        let Some(value) = self.take(names) else { return Ok(Self::default()) };
        Self::from_arg(vm, &value)?
            .ok_or_else(|| Error::type_error(format!("'{}' object is not a mapping", value.type_name())))
    }

    /// The direction in which values run: `orientation`, or the older `vert`.
    pub(crate) fn orientation(&mut self, vm: &mut Vm) -> Result<usize> {
        let named = self.choice("orientation", &[("vertical", Y), ("horizontal", X)])?;
        Ok(self.flag(vm, "vert")?.map(usize::from).or(named).unwrap_or(Y))
    }

    /// Adds an argument, unless it is there already.
    pub(crate) fn or(mut self, name: &str, value: impl Into<Option<Value>>) -> Result<Self> {
        if let Some(value) = value.into().filter(|value| !self.has(name) && !value.is_none()) {
            self.skip(name);
            self.0.push((Value::str(name)?, value))?;
        }
        Ok(self)
    }

    pub(crate) fn and(mut self, others: &Self) -> Result<Self> {
        self.0.extend_from_slice(&others.0)?;
        Ok(self)
    }

    pub(crate) fn copy(&self) -> Result<Self> {
        Ok(Self(MeteredVec::from_slice(&self.0)?))
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0
            .iter()
            .filter(|(_, value)| !value.is_none())
            .map(|(name, value)| (name.as_str().unwrap_or_default(), value))
    }

    /// `receiver.name(*positional, **self)`
    pub(crate) fn call(&self, vm: &mut Vm, receiver: &Value, name: &str, positional: &[Value]) -> Result<Value> {
        let method = vm.get_attr(receiver, name)?;
        vm.nested(|vm| vm.call(&method, Args { positional, keywords: &self.0 }))
    }

    /// Sets each that is left as a property. `color` goes first, since others refine it.
    pub(crate) fn styled(&self, vm: &mut Vm, mut mark: Mark) -> Result<Mark> {
        for is_colour in [true, false] {
            for (name, value) in self.each().filter(|(name, _)| is_among(name, "color c") == is_colour) {
                set_property(vm, &mut mark, name, value)?;
            }
        }
        Ok(mark)
    }

    /// The part is not borrowed while values are read, which can run script code.
    pub(crate) fn apply(&self, vm: &mut Vm, part: &Node<Mark>) -> Result<()> {
        let mark = part.get().clone();
        let mark = self.styled(vm, mark)?;
        *part.edit() = mark;
        Ok(())
    }

    pub(crate) fn finish(self, vm: &mut Vm, function: &str) -> Result<()> {
        self.each().try_for_each(|(name, value)| pass_over(vm, name, value, &format!("`{function}`")))
    }
}

/// `set(name=value)` for an object whose properties each have a method.
pub(super) fn set_each(vm: &mut Vm, this: &Value, options: Options) -> Result<()> {
    options.0.iter().try_for_each(|(name, value)| {
        Options::default()
            .call(vm, this, &format!("set_{:.60}", name.as_str().unwrap_or_default()), std::slice::from_ref(value))
            .map(drop)
    })
}
