//! Calls every native with extreme arguments, for a test and for the `natives` fuzz target.
//!
//! The natives come from the tables, so a new one is covered as soon as it is declared. A new type is
//! covered once some call returns an instance, and better with samples of its own in `extremes.py`.

#[cfg(fuzzing)]
pub(crate) mod fuzzing;
#[cfg(test)]
mod sweep;

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use super::LIBRARY;
use crate::Script;
use crate::budget::Steps;
use crate::runtime::Settings;
use crate::runtime::native::Receiver;
use crate::runtime::prelude::*;

const MEMORY_BYTES: usize = 2 << 20;
const STEPS_PER_CALL: u64 = 20_000;

static SAMPLES: LazyLock<Script> = LazyLock::new(|| Script::compile(include_str!("extremes.py")).unwrap());

/// Where choices come from: a seeded generator, or the fuzzer's bytes.
trait Dice {
    fn byte(&mut self) -> u8;

    fn below(&mut self, bound: usize) -> usize {
        let high = if bound > 256 { self.byte() } else { 0 };
        usize::from(u16::from_be_bytes([high, self.byte()])) % bound
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

/// Something to call, and the type that it is a member of.
#[derive(Clone, Copy)]
struct Row {
    #[cfg_attr(not(test), expect(dead_code, reason = "only the test names rows"))]
    owner: &'static str,
    class: Option<&'static NativeType>,
    native: &'static Native,
}

impl Row {
    /// The methods of a type, and the operators that it names.
    fn members(class: &'static NativeType) -> impl Iterator<Item = Self> {
        let table = class.table(&LIBRARY);
        let is_named = |native: &&Native| table.operators.split(' ').any(|name| name == native.name.trim_matches('_'));
        let natives = table.all_natives().chain(LIBRARY.operators.iter().filter(is_named));
        natives.map(move |native| Self { owner: class.name, class: Some(class), native })
    }

    /// Every native of a module, of a type that a module names, or of a sample's type.
    fn all() -> Vec<Self> {
        let modules = || [LIBRARY.builtins].into_iter().chain(LIBRARY.modules.iter().copied());
        let mut classes: Vec<_> = modules().flat_map(Module::all_types).collect();
        with_samples(|run| classes.extend(run.groups.iter().flatten().flat_map(|value| value.native_type().lineage())));
        let classes: BTreeMap<_, _> = classes.into_iter().map(|class| ((class.module, class.name), class)).collect();
        let function = |owner| move |native| Self { owner, class: None, native };
        let functions = modules().flat_map(|module| module.all_natives().map(function(module.name)));
        let operators = LIBRARY.operators.iter().map(function("object"));
        functions.chain(classes.into_values().flat_map(Self::members)).chain(operators).collect()
    }
}

struct Call {
    callee: Value,
    positional: Vec<Value>,
    keywords: Vec<(Value, Value)>,
}

/// A run in which the samples have been made.
struct Run {
    /// The samples, in groups of one kind.
    groups: Vec<Vec<Value>>,
    /// Functions of three arguments that do what only syntax can.
    statements: Vec<Value>,
    vm: Vm,
}

/// Calls `work` with fresh samples, and returns the bytes that the meter holds afterwards.
fn with_samples(work: impl FnOnce(&mut Run)) -> usize {
    let program = &SAMPLES.0.program;
    let meter = memory::Scope::enter(MEMORY_BYTES);
    let settings = Settings {
        steps: u64::MAX,
        memory_bytes: MEMORY_BYTES,
        call_depth: 100,
        output_bytes: 64 << 10,
        artifact_bytes: 256 << 10,
        prefers_png: false,
        timeout: Duration::MAX,
        cancel: None,
        now: SystemTime::UNIX_EPOCH,
        modules: LIBRARY.modules.to_vec(),
    };
    let mut vm = Vm::new(&LIBRARY, settings);
    let response = r#"[{"a": 1, "b": ["é"]}]"#.parse().unwrap();
    let groups = vm.load(program).and_then(|()| {
        let rows = vm.add_input("rows", &response)?;
        vm.set_global("rows", rows);
        vm.run(program)
    });
    let items = |tuple: &Value| tuple.as_tuple().unwrap().to_vec();
    let groups = groups.ok().flatten().expect("extremes.py fails: run it with the command to see why");
    let groups = items(&{ groups }).into_iter().map(|group| items(&group)).collect();
    let statements = items(&vm.global("STATEMENTS").unwrap());
    work(&mut Run { groups, statements, vm });
    meter.held()
}

impl Run {
    fn refuel(&mut self) {
        self.vm.steps = Steps::new(STEPS_PER_CALL, Duration::MAX, None);
    }

    /// What a row can be called on. `None` if it takes no receiver.
    fn receivers(&mut self, row: Row) -> Option<Vec<Value>> {
        let class = row.class.filter(|_| row.native.receiver != Receiver::None)?;
        if row.native.receiver == Receiver::Class {
            return Some(vec![Value::of_type(class)]);
        }
        self.vm.steps = Steps::new(u64::MAX, Duration::MAX, None);
        let has_class = |value: &&Value| {
            value.base_or_self().native_type().extends(class)
                || self.vm.extends(&value.class(), &Value::of_type(class)).is_ok_and(|extends| extends)
        };
        Some(self.groups.iter().flatten().filter(has_class).cloned().collect())
    }

    /// Arguments of one kind get past the type checks together, so most of a call's come from a few groups.
    fn favourites(&self, dice: &mut impl Dice) -> [usize; 2] {
        [dice.below(self.groups.len()), dice.below(3)]
    }

    fn draw(&self, dice: &mut impl Dice, favourites: [usize; 2]) -> Value {
        let group = match dice.below(8) {
            choice @ 0..5 => favourites[choice % 2],
            5 | 6 => dice.below(self.groups.len()),
            _ => return self.make_up(dice, favourites).unwrap_or(Value::NONE),
        };
        dice.pick(&self.groups[group])
    }

    /// A value that is not among the samples.
    fn make_up(&self, dice: &mut impl Dice, favourites: [usize; 2]) -> Result<Value> {
        let (kind, length) = (dice.below(6), dice.below(12));
        if kind >= 4 {
            // The items are of one group, and never made up themselves.
            let items: Vec<_> = (0..length % 5).map(|_| dice.pick(&self.groups[favourites[0]])).collect();
            return if kind == 4 { Value::tuple(items) } else { Value::list(Items::from_slice(&items)?) };
        }
        let bytes: Vec<_> = (0..length).map(|_| dice.byte()).collect();
        match kind {
            0 | 1 => Value::big(num_bigint::BigInt::from_signed_bytes_be(&bytes)),
            2 => Ok(Value::float(f64::from_be_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))))),
            _ => Value::str(&String::from_utf8_lossy(&bytes)),
        }
    }

    fn call_of_native(&self, dice: &mut impl Dice, native: &'static Native, receiver: Option<Value>) -> Call {
        let favourites = self.favourites(dice);
        let (mut positional, mut keywords) = (Vec::from_iter(receiver), Vec::new());
        let named = |name, value| Value::str(name).ok().map(|name| (name, value));
        for (index, parameter) in native.parameters.iter().enumerate().skip(positional.len()) {
            if parameter.default.is_some() && dice.below(3) > 0 {
                continue;
            }
            let value = self.draw(dice, favourites);
            if index == positional.len() && index < native.arity.positional {
                positional.push(value);
            } else {
                keywords.extend(named(parameter.name, value));
            }
        }
        if native.arity.rest {
            positional.extend((0..dice.below(4)).map(|_| self.draw(dice, favourites)));
        }
        if native.arity.keywords && dice.below(4) == 0 {
            keywords.extend(named(dice.pick(&["a", "key", "default"]), self.draw(dice, favourites)));
        }
        Call { callee: Value::Native(Origin::NONE, native), positional, keywords }
    }

    fn call_of_statement(&self, dice: &mut impl Dice, subject: Value) -> Call {
        let favourites = self.favourites(dice);
        let positional = vec![subject, self.draw(dice, favourites), self.draw(dice, favourites)];
        Call { callee: dice.pick(&self.statements), positional, keywords: Vec::new() }
    }

    fn make(&mut self, dice: &mut impl Dice, call: &Call) -> Result<Value> {
        self.refuel();
        let result = self.vm.call(&call.callee, Args { positional: &call.positional, keywords: &call.keywords })?;
        // What is lazy or callable does its work only now.
        let argument = self.draw(dice, [0, 2]);
        let _ = (self.vm.repr(&result), self.vm.hash(&result), self.vm.call_with(&result, &argument));
        let _ = self.vm.collect(&result);
        Ok(result)
    }

    fn show(&mut self, value: &Value) -> String {
        self.refuel();
        self.vm.repr(value).map_or("?".into(), |text| format!("{:.60}", &*text))
    }

    fn describe(&mut self, call: &Call) -> String {
        let mut arguments: Vec<_> = call.positional.iter().map(|value| self.show(value)).collect();
        for (name, value) in &call.keywords {
            arguments.push(format!("{}={}", name.as_str().unwrap(), self.show(value)));
        }
        format!("{}({})", self.show(&call.callee), arguments.join(", "))
    }
}
