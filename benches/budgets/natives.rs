//! Measures every native on whichever large arguments it accepts.
//!
//! The natives are read from `docs/reference/`, which a test keeps equal to the tables.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{MAX_HEAP_RATIO, MAX_NANOSECONDS_PER_STEP, Work, Worst, section};

/// Natives that charge for quadratic work refuse the larger size at once.
const SIZES: [usize; 2] = [1_000, 30_000];
const TRIES: usize = 120;
const MOST_ACCEPTED: usize = 4;
const MOST_REFUSED: usize = 2;

struct Native {
    /// Such as `re.Pattern.split`.
    path: String,
    /// The type of `self`.
    receiver: Option<String>,
    /// `None` for an attribute.
    parameters: Option<Vec<String>>,
}

fn read_page(module: &str, natives: &mut Vec<Native>) {
    let page = std::fs::read_to_string(format!("{}/docs/reference/{module}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let prefix = if module == "builtins" { String::new() } else { format!("{module}.") };
    let mut class = None;
    for line in page.lines() {
        let Some((marker, row)) = line.split_once(" `").zip(line.split('`').nth(1)).map(|(start, row)| (start.0, row))
        else {
            continue;
        };
        if marker == "##" {
            class = Some(row);
        } else if marker == "-" {
            let (name, list) = row.split_once('(').map_or((row, None), |(name, list)| (name, list.strip_suffix(')')));
            let parameters: Option<Vec<_>> = list.map(|list| list.split(", ").map(String::from).collect());
            let owner = class.filter(|&class| class != name).map(|class| format!("{prefix}{class}"));
            let path = owner.as_ref().map_or(format!("{prefix}{name}"), |owner| format!("{owner}.{name}"));
            let takes_self = parameters.as_ref().is_none_or(|parameters| parameters[0] == "self");
            natives.push(Native { path, receiver: owner.filter(|_| takes_self), parameters });
        }
    }
}

impl Native {
    /// One call with arguments chosen by `attempt`.
    fn call(&self, attempt: usize, receivers: &[&str], samples: &[&str]) -> Work {
        let choose = |purpose: (usize, u8), bound: usize| {
            let mut hasher = DefaultHasher::new();
            (&self.path, attempt, purpose).hash(&mut hasher);
            hasher.finish() as usize % bound
        };
        let (mut values, mut arguments, mut by_name) = (Vec::new(), Vec::new(), false);
        for (position, parameter) in self.parameters.iter().flatten().enumerate() {
            let (name, has_default) =
                parameter.split_once('=').map_or((parameter.as_str(), false), |(name, _)| (name, true));
            if matches!(name, "" | "/" | "self" | "cls") || name.starts_with("**") {
                continue;
            }
            if name == "*" || has_default && choose((position, 0), 3) > 0 {
                by_name = true;
                continue;
            }
            let variable = format!("a{position}");
            // Neighbouring samples are of one kind, as the arguments of one call often are.
            let near = choose((0, 1), samples.len()) + choose((position, 2), 4);
            let chosen =
                [near, choose((position, 3), 8), choose((position, 3), samples.len())][choose((position, 4), 3)];
            values.push(format!("{variable} = {}", samples[chosen % samples.len()]));
            arguments.push(match name.starts_with('*') {
                true => {
                    [format!("*{variable}"), variable.clone(), format!("{variable}, {variable}")][attempt % 3].clone()
                }
                false if by_name => format!("{name}={variable}"),
                false => variable,
            });
            by_name |= name.starts_with('*');
        }
        let mut callee = self.path.clone();
        if !receivers.is_empty() {
            values.push(format!("self = {}", receivers[attempt % receivers.len()]));
            callee = format!("self.{}", self.path.rsplit('.').next().unwrap());
        }
        let arguments = self.parameters.as_ref().map_or(String::new(), |_| format!("({})", arguments.join(", ")));
        Work { setup: values.join("; "), statement: format!("result = {callee}{arguments}") }
    }

    fn measure(&self, samples: &[&str]) -> Worst {
        let prints_true = |setup: &str, test: &str| {
            Work { setup: setup.into(), statement: format!("print({test})") }.run(4, 1).0.stdout().ends_with("True\n")
        };
        let is_receiver = |sample: &&str| {
            self.receiver.as_ref().is_some_and(|class| prints_true("", &format!("isinstance({sample}, {class})")))
        };
        let receivers: Vec<_> = samples.iter().copied().filter(is_receiver).collect();
        let mut seen = std::collections::HashSet::new();
        let calls = (0..TRIES).map(|attempt| self.call(attempt, &receivers, samples));
        let (mut worst, mut accepted, mut refused) = (Worst::default(), 0, 0);
        for mut call in calls.filter(|call| seen.insert(call.setup.clone())) {
            let description = format!("{}: {}; {}", self.path, &call.statement["result = ".len()..], call.setup);
            let (report, _) = call.run(4, 1);
            // A call with the right types and a wrong value may have done much work, or quote a long argument.
            let count = match report.error().map(|error| error.type_name()) {
                None => &mut accepted,
                Some(None | Some("TypeError")) => continue,
                Some(_) => &mut refused,
            };
            *count += 1;
            if *count > if report.is_ok() { MOST_ACCEPTED } else { MOST_REFUSED } {
                continue;
            }
            if prints_true(&format!("{}\n{}", call.setup, call.statement), "hasattr(result, '__next__')") {
                call.statement += "\nfor _ in zip(range(n), result): pass";
            }
            call.statement = format!("try:\n {}\nexcept Exception: pass", call.statement.replace('\n', "\n "));
            worst.try_time(&call, SIZES, &description);
            worst.try_heap(&call, SIZES[1], &description);
        }
        worst
    }
}

pub fn measure(is_chosen: impl Fn(&str) -> bool) -> Vec<Worst> {
    let mut natives = Vec::new();
    puffadder::Interpreter::available_modules().chain(["builtins"]).for_each(|module| read_page(module, &mut natives));
    natives.retain(|native| is_chosen(&native.path));
    println!("\nTrying {} natives", natives.len());
    let samples: Vec<_> = section("arguments").collect();
    let measure = |native: &Native| {
        let worst = native.measure(&samples);
        // The whole takes minutes, so what is over a bound is shown as it is found.
        for ((figure, work), bound) in [(&worst.time, MAX_NANOSECONDS_PER_STEP), (&worst.heap, MAX_HEAP_RATIO)] {
            if *figure > bound {
                eprintln!("{figure:>9.2}  {work:.170}");
            }
        }
        worst
    };
    natives.iter().map(measure).collect()
}
