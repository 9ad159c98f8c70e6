//! The seeded test: no call may panic, allocate far past the budget, or leave memory behind.
//! `EXTREME_CALLS=n` makes `n` calls of each native.

use std::collections::{HashMap, HashSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Call, Dice, MEMORY_BYTES, Row, Run, with_samples};
use crate::budget::stack;
use crate::runtime::ops::hash_text;
use crate::runtime::prelude::*;

/// SplitMix64.
struct Seeded(u64);

impl Dice for Seeded {
    fn byte(&mut self) -> u8 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 56) as u8
    }
}

type Checked<T> = std::result::Result<T, String>;

fn calls_of_each() -> usize {
    std::env::var("EXTREME_CALLS").map_or(15, |calls| calls.parse().unwrap())
}

fn attempt(run: &mut Run, dice: &mut Seeded, call: &Call) -> Checked<Option<Value>> {
    catch_unwind(AssertUnwindSafe(|| run.make(dice, call).ok())).map_err(|_| format!("{} panics", run.describe(call)))
}

/// Does `work` with fresh samples, and checks the memory that it used.
fn check(mut work: impl FnMut(&mut Run) -> Checked<()>) -> Checked<()> {
    let (mut outcome, mut held) = (Ok(()), 0);
    let mut measure = || allocation_counter::measure(|| held = with_samples(|run| outcome = work(run)));
    // Only what is left a second time is a leak: some tables are filled once for the whole process.
    let heap = Some(measure()).filter(|heap| heap.bytes_current <= 0).unwrap_or_else(measure);
    outcome?;
    match (held, heap.bytes_current, heap.bytes_max as usize) {
        (1.., ..) | (_, 1.., _) => Err(format!("leaves {held} bytes on the meter, {} on the heap", heap.bytes_current)),
        (.., peak) if peak > MEMORY_BYTES * 3 / 2 + (1 << 20) => Err(format!("allocates {peak} bytes")),
        _ => Ok(()),
    }
}

/// For each type, the first row that returned an instance.
type Makers = HashMap<*const NativeType, Row>;

/// Calls a row many times, and returns the results. `None` if there is nothing to call it on.
fn call_row(run: &mut Run, row: Row, makers: &Makers) -> Checked<Option<Vec<Value>>> {
    let mut receivers = run.receivers(row);
    if let (Some([]), Some(class)) = (receivers.as_deref(), row.class) {
        let Some(maker) = makers.get(&std::ptr::from_ref(class)) else { return Ok(None) };
        let made = call_row(run, *maker, makers)?;
        run.groups.extend(made);
        receivers = run.receivers(row);
    }
    // Each native has its own seed, so that adding one does not change the calls of the others.
    let dice = &mut Seeded((hash_text(row.owner) ^ hash_text(row.native.signature)) as u64);
    let mut results = Vec::new();
    for _ in 0..calls_of_each() {
        let receiver = receivers.as_ref().map(|receivers| dice.pick(receivers));
        let call = run.call_of_native(dice, row.native, receiver);
        let is_new = |result: &Value| results.iter().all(|kept: &Value| !kept.native_type().is(result.native_type()));
        let result = attempt(run, dice, &call)?.filter(is_new);
        results.extend(result);
    }
    Ok(Some(results))
}

#[test]
fn no_native_panics_or_leaks() {
    let mut faults = Vec::new();
    stack::with_room(|| {
        let mut rows = VecDeque::from(Row::all());
        let mut known: HashSet<_> = rows.iter().filter_map(|row| row.class).map(std::ptr::from_ref).collect();
        let (mut makers, mut waiting) = (Makers::new(), Vec::new());
        while let Some(row) = rows.pop_front() {
            let (mut made, mut has_receiver) = (Vec::with_capacity(256), true);
            let outcome = check(|run| {
                let results = call_row(run, row, &makers)?;
                has_receiver = results.is_some();
                made.extend(results.iter().flatten().flat_map(|result| result.base_or_self().native_type().lineage()));
                Ok(())
            });
            faults.extend(outcome.err().map(|fault| format!("{}.{}: {fault}", row.owner, row.native.name)));
            waiting.extend((!has_receiver).then_some(row));
            for class in made {
                makers.entry(class).or_insert(row);
                rows.extend(known.insert(class).then(|| Row::members(class)).into_iter().flatten());
                rows.extend(waiting.extract_if(.., |row| row.class.is_some_and(|own| own.is(class))));
            }
        }
        faults.extend(
            waiting.iter().map(|row| format!("{}.{}: add a sample to extremes.py", row.owner, row.native.name)),
        );
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_statement_panics_or_leaks() {
    stack::with_room(|| {
        let mut sizes = Vec::new();
        with_samples(|run| sizes.extend(run.groups.iter().map(Vec::len)));
        let samples = sizes.iter().enumerate().flat_map(|(group, &size)| (0..size).map(move |index| (group, index)));
        let check_sample = |(group, index): (usize, usize)| {
            let outcome = check(|run| {
                let (dice, sample) = (&mut Seeded((group << 16 | index) as u64), run.groups[group][index].clone());
                (0..3 * calls_of_each()).try_for_each(|_| {
                    let call = run.call_of_statement(dice, sample.clone());
                    attempt(run, dice, &call).map(drop)
                })
            });
            outcome.err().map(|fault| format!("sample {index} of group {group}: {fault}"))
        };
        let faults: Vec<_> = samples.filter_map(check_sample).collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    });
}
