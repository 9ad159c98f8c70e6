//! Turns the fuzzer's bytes into a series of calls, each of which may take the results of those before it.

use std::fmt::Write;
use std::sync::LazyLock;

use super::{Dice, Row, with_samples};
use crate::budget::stack;
use crate::runtime::Cause;
use crate::runtime::prelude::*;

const MAX_CALLS: usize = 64;

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(Row::all);

impl Dice for &[u8] {
    fn byte(&mut self) -> u8 {
        self.split_off_first().copied().unwrap_or(0)
    }
}

/// Makes the calls that `bytes` stand for, and returns what each gave and cost. Panics if memory stays held.
/// With `EXTREME_TRACE` set, it prints each call first.
pub fn call_natives(mut bytes: &[u8]) -> String {
    let (dice, mut transcript) = (&mut bytes, String::new());
    let is_traced = std::env::var_os("EXTREME_TRACE").is_some();
    let held = stack::with_room(|| {
        with_samples(|run| {
            let mut latest = Value::NONE;
            run.groups.push(vec![Value::NONE]);
            for _ in 0..MAX_CALLS {
                if dice.is_empty() {
                    break;
                }
                let call = match dice.below(8) {
                    0 => run.call_of_statement(dice, latest.clone()),
                    1 => {
                        let subject = run.draw(dice, [5, 8]);
                        run.call_of_statement(dice, subject)
                    }
                    choice => {
                        // The type of the latest result may be one that no module names.
                        let lineage = latest.base_or_self().native_type().lineage();
                        let members: Vec<_> = lineage.filter(|_| choice == 2).flat_map(Row::members).collect();
                        let row = dice.pick(if members.is_empty() { &ROWS } else { &members });
                        let receivers = run.receivers(row).filter(|receivers| !receivers.is_empty());
                        let receiver = receivers.map(|receivers| dice.pick(&receivers));
                        run.call_of_native(dice, row.native, receiver)
                    }
                };
                if is_traced {
                    eprintln!("{}", run.describe(&call));
                }
                let result = run.make(dice, &call);
                let steps = run.vm.steps.used();
                let outcome = match result.map_err(|error| error.into_details().cause) {
                    Ok(result) => {
                        latest = result;
                        run.groups.last_mut().unwrap().push(latest.clone());
                        run.show(&latest)
                    }
                    Err(Cause::Raised(exception)) => run.show(&exception),
                    Err(Cause::Message(_, message) | Cause::Unsupported(message)) => format!("{message:.60}"),
                    Err(Cause::Limit(limit)) => format!("{limit:?}"),
                };
                writeln!(transcript, "{steps} {outcome}").unwrap();
            }
        })
    });
    assert_eq!(held, 0, "memory is still held after\n{transcript}");
    transcript
}
