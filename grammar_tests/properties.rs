//! Seeded properties, checked against models that share no code with the interpreter.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use puffadder::{ErrorKind, Interpreter, Limits, Response};
use serde_json::Value;

use crate::{succeeded, with_small_inputs};

fn printed(script: &str) -> String {
    succeeded(Interpreter::new().run(script)).stdout().trim_end().into()
}

/// Integers of every size that `i128` can multiply, with the edges of `i64` among them.
fn integer() -> impl Strategy<Value = i128> {
    let edge = || {
        (-2..=2_i128, any::<bool>())
            .prop_map(|(offset, is_negative)| (if is_negative { -(1 << 63) } else { 1 << 63 }) + offset)
    };
    prop_oneof![-9..9_i128, any::<i32>().prop_map(i128::from), any::<i64>().prop_map(i128::from), edge()]
}

/// The positions of a slice, by the definition in the language reference.
fn model_slice(len: i64, start: Option<i64>, stop: Option<i64>, step: i64) -> Vec<i64> {
    let (low, high) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let resolve = |bound: Option<i64>, default| {
        bound.map_or(default, |bound| (if bound < 0 { bound + len } else { bound }).max(low).min(high))
    };
    let (start, stop) =
        if step > 0 { (resolve(start, low), resolve(stop, high)) } else { (resolve(start, high), resolve(stop, low)) };
    (0..)
        .map(|n| start + n * step)
        .take_while(|&position| if step > 0 { position < stop } else { position > stop })
        .collect()
}

fn json_value() -> impl Strategy<Value = Value> {
    // These floats survive `serde_json`'s own parser, which is not exact.
    let float = any::<i32>().prop_map(|n| Value::from(f64::from(n) / 8.0));
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        float,
        "(?s).{0,8}".prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 64, 10, |inner| {
        let object = prop::collection::vec(("[a-d]{0,2}", inner.clone()), 0..10).prop_map(Value::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..6).prop_map(Value::from), object]
    })
}

const BUSY_SCRIPT: &str = r#"
import json, statistics
def by(key):
    groups = {}
    for a in accounts:
        a["seen"] = groups.setdefault(a[key], [])
        a["seen"].append(a)
    yield from sorted(groups.items(), key=lambda pair: (-len(pair[1]), pair[0]))
try:
    text = json.dumps({name: statistics.mean(a["growth"] for a in rows) for name, rows in by("type")})
    print(text.upper().split(","), {n**40 for n in range(20)}, f"{1 / 3:>40.30f}")
finally:
    result = json.loads(text)
result
"#;

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn integer_arithmetic_matches_i128(a in integer(), b in integer(), shift in 0..60_u32) {
        prop_assume!(b != 0);
        let quotient = a / b - i128::from(a % b != 0 && (a < 0) != (b < 0));
        let expected = [a + b, a - b, a * b, quotient, a - quotient * b, a & b, a | b, a ^ b, a << shift, a >> shift, -a, !a, i128::from(a < b)];
        let script = format!("a, b, s = {a}, {b}, {shift}\nprint([a + b, a - b, a * b, a // b, a % b, a & b, a | b, a ^ b, a << s, a >> s, -a, ~a, +(a < b)])");
        prop_assert_eq!(printed(&script), format!("{expected:?}"));
    }

    #[test]
    fn slices_match_the_model(len in 0..9_i64, start in prop::option::of(-12..12_i64), stop in prop::option::of(-12..12_i64), step in -4..5_i64) {
        prop_assume!(step != 0);
        let [from, to] = [start, stop].map(|bound| bound.map_or(String::new(), |bound| bound.to_string()));
        let slice = format!("[{from}:{to}:{step}]");
        let script = format!("r = range({len})\ntext = ''.join(chr(0x7e + n) for n in r)\n\
            print(list(r){slice}, list(tuple(r){slice}), list(r{slice}), [ord(c) - 0x7e for c in text{slice}])");
        prop_assert_eq!(printed(&script), vec![format!("{:?}", model_slice(len, start, stop, step)); 4].join(" "));
    }

    #[test]
    fn json_survives_a_response_the_json_module_and_the_result(value in json_value()) {
        let interpreter = Interpreter::new().input("data", Response::from_serialize(&value).unwrap());
        let report = succeeded(interpreter.run("import json\n[data, json.loads(json.dumps(data)), json.dumps(data, indent=1)]"));
        let (direct, reloaded, text): (Value, Value, String) = report.deserialize().unwrap();
        prop_assert_eq!([direct, reloaded, serde_json::from_str(&text).unwrap()], [value.clone(), value.clone(), value]);
    }

    #[test]
    fn floats_survive_a_response_and_repr(float in any::<f64>().prop_filter("finite", |float| float.is_finite())) {
        let interpreter = Interpreter::new().input("x", format!("{float:e}").parse().unwrap());
        prop_assert_eq!(interpreter.run("float(repr(x))").deserialize::<f64>().unwrap().to_bits(), float.to_bits());
    }

    /// A run that leaves memory held is reported as `internal`, so this also shows that every stop frees everything.
    #[test]
    fn budgets_always_hold(steps in 0..2500_u64, memory in 0..24_000_usize) {
        for limits in [Limits::default().with_steps(steps), Limits::default().with_memory_bytes(memory)] {
            let report = with_small_inputs().limits(limits).run(BUSY_SCRIPT);
            prop_assert!(report.error().is_none_or(|error| error.kind() == ErrorKind::Limit), "{:?}", report.error());
            prop_assert!(report.usage().steps <= steps || limits != Limits::default().with_steps(steps));
            prop_assert!(report.usage().peak_memory_bytes <= memory || limits != Limits::default().with_memory_bytes(memory));
        }
    }
}
