//! Calls every native with extreme arguments. None may panic, or leave memory held.
//!
//! The natives come from the tables, so a new one is covered as soon as it is declared. A new type
//! needs one instance in [`SAMPLES`]. `EXTREME_CALLS=n` makes `n` calls of each native.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, SystemTime};

use super::LIBRARY;
use crate::Script;
use crate::budget::{Steps, stack};
use crate::runtime::Settings;
use crate::runtime::native::Receiver;
use crate::runtime::prelude::*;

const SAMPLES: &str = include_str!("extremes.py");
const MEMORY_BYTES: usize = 8 << 20;
const STEPS_PER_CALL: u64 = 20_000;

/// SplitMix64, seeded by the native's signature so that adding a native does not change the others' calls.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 33) as usize % bound
    }

    fn pick(&mut self, values: &[Value]) -> Value {
        values[self.below(values.len())].clone()
    }
}

/// Runs `work` with fresh samples, in groups of one kind, and returns the bytes that are held afterwards.
fn with_samples(script: &Script, work: impl FnOnce(&mut Vm, &[Vec<Value>])) -> usize {
    let meter = memory::Scope::enter(MEMORY_BYTES);
    let settings = Settings {
        steps: u64::MAX,
        memory_bytes: MEMORY_BYTES,
        call_depth: 100,
        output_bytes: usize::MAX,
        timeout: Duration::MAX,
        cancel: None,
        now: SystemTime::UNIX_EPOCH,
        modules: LIBRARY.modules.to_vec(),
    };
    let mut vm = Vm::new(&LIBRARY, settings);
    let response = r#"[{"a": 1, "b": ["é"]}]"#.parse().unwrap();
    let groups = vm.load(&script.0.program).and_then(|()| {
        let rows = vm.add_input("rows", &response)?;
        vm.set_global("rows", rows);
        vm.run(&script.0.program)
    });
    let items = |tuple: &Value| tuple.as_tuple().unwrap().to_vec();
    let groups: Vec<_> = items(&groups.ok().flatten().expect("the samples run")).iter().map(items).collect();
    work(&mut vm, &groups);
    drop((groups, vm));
    meter.held()
}

fn has_class(vm: &mut Vm, value: &Value, class: &'static NativeType) -> bool {
    value.base_or_self().native_type().extends(class)
        || vm.extends(&value.class(), &Value::of_type(class)).is_ok_and(|extends| extends)
}

/// Each native with the type whose table has it. Types that no module names are found through the samples.
fn all_natives(script: &Script) -> Vec<(&'static str, Option<&'static NativeType>, &'static Native)> {
    let modules = || [LIBRARY.builtins].into_iter().chain(LIBRARY.modules.iter().copied());
    let mut classes: Vec<_> = modules().flat_map(Module::all_types).collect();
    with_samples(script, |_, groups| {
        classes.extend(groups.iter().flatten().flat_map(|value| value.native_type().lineage()))
    });
    let classes: BTreeMap<_, _> = classes.into_iter().map(|class| ((class.module, class.name), class)).collect();
    let functions = modules().flat_map(|module| module.all_natives().map(|native| (module.name, None, native)));
    let methods = classes
        .into_values()
        .flat_map(|class| class.table(&LIBRARY).all_natives().map(move |native| (class.name, Some(class), native)));
    functions.chain(methods).chain(LIBRARY.operators.iter().map(|native| ("object", None, native))).collect()
}

/// Makes one call, and describes it if it panics.
fn call_once(
    vm: &mut Vm,
    dice: &mut Dice,
    groups: &[Vec<Value>],
    receiver: Option<Value>,
    native: &'static Native,
) -> Option<String> {
    // Arguments of one kind get past the type checks together, so most come from a few groups.
    let favourites = [dice.below(groups.len()), dice.below(3)];
    let draw = |dice: &mut Dice| {
        let group = favourites.get(dice.below(3)).copied().unwrap_or_else(|| dice.below(groups.len()));
        dice.pick(&groups[group])
    };
    let (mut positional, mut keywords) = (Vec::from_iter(receiver), Vec::new());
    for (index, parameter) in native.parameters.iter().enumerate().skip(positional.len()) {
        match parameter.default {
            Some(_) if dice.below(3) > 0 => {}
            _ if index == positional.len() && index < native.arity.positional => positional.push(draw(dice)),
            _ => keywords.extend(Value::str(parameter.name).ok().map(|name| (name, draw(dice)))),
        }
    }
    positional.extend((0..if native.arity.rest { dice.below(4) } else { 0 }).map(|_| draw(dice)));
    let refuel = |vm: &mut Vm| vm.steps = Steps::new(STEPS_PER_CALL, Duration::MAX, None);
    refuel(vm);
    let call = AssertUnwindSafe(|| {
        let result = vm.call_native(native, Args { positional: &positional, keywords: &keywords })?;
        // What is lazy or callable does its work only now.
        let _ = (vm.repr(&result), vm.hash(&result), vm.call_with(&result, &draw(dice)));
        vm.collect(&result).map(drop)
    });
    catch_unwind(call).err()?;
    refuel(vm);
    let named = keywords.iter().map(|(name, value)| (format!("{}=", name.as_str().unwrap()), value));
    let mut show = |value| vm.repr(value).map_or("?".into(), |text| format!("{:.40}", &*text));
    Some(
        positional
            .iter()
            .map(|value| (String::new(), value))
            .chain(named)
            .map(|(name, value)| name + &show(value))
            .collect::<Vec<_>>()
            .join(", "),
    )
}

#[test]
fn no_native_panics_or_leaks() {
    let calls = std::env::var("EXTREME_CALLS").map_or(40, |calls| calls.parse().unwrap());
    let script = Script::compile(SAMPLES).unwrap();
    let mut faults = Vec::new();
    stack::with_room(|| {
        for (owner, class, native) in all_natives(&script) {
            let mut dice = Dice(crate::runtime::ops::hash_text(native.signature) as u64);
            let mut fault = None;
            let held = with_samples(&script, |vm, groups| {
                let receivers: Vec<Value> = match (class, native.receiver) {
                    (Some(class), Receiver::Class) => vec![Value::of_type(class)],
                    (Some(class), Receiver::Instance) => {
                        groups.iter().flatten().filter(|value| has_class(vm, value, class)).cloned().collect()
                    }
                    _ => Vec::new(),
                };
                if class.is_some() && native.receiver == Receiver::Instance && receivers.is_empty() {
                    return fault = Some("the samples have no instance".into());
                }
                fault = (0..calls).find_map(|_| {
                    let receiver = (!receivers.is_empty()).then(|| dice.pick(&receivers));
                    call_once(vm, &mut dice, groups, receiver, native)
                        .map(|arguments| format!("panics on ({arguments})"))
                });
            });
            faults.extend(
                fault
                    .or((held > 0).then(|| "leaves memory held".into()))
                    .map(|fault| format!("{owner}.{}: {fault}", native.name)),
            );
        }
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
