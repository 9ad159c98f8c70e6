//! Measures every native on whichever large arguments it accepts.
//!
//! The natives are read from `docs/reference/`, which a test keeps equal to the tables.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::work::Work;
use crate::{Figures, read, section};

const TRIES: usize = 60;
const MOST_ACCEPTED: usize = 3;
const MOST_REFUSED: usize = 1;

/// The sections of `work.txt` that hold samples.
const PACKAGES: [&str; 4] = ["python", "numpy", "pandas", "matplotlib"];

struct Native {
    /// Such as `re.Pattern.split`.
    path: String,
    /// The type of `self`.
    receiver: Option<String>,
    /// `None` for an attribute.
    parameters: Option<Vec<String>>,
}

/// What a native's calls are made of.
struct Samples<'a> {
    receivers: &'a [&'a str],
    any: &'a [&'a str],
    by_parameter: &'a HashMap<&'a str, Vec<&'a str>>,
}

fn read_page(module: &str, natives: &mut Vec<Native>) {
    let page = read(&format!("docs/reference/{module}.md"));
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
    fn package(&self) -> &'static str {
        let package = self.path.split('.').next().unwrap().replace("scipy", "numpy");
        PACKAGES.into_iter().find(|&known| known == package).unwrap_or("python")
    }

    /// One call with arguments chosen by `attempt`.
    fn call(&self, attempt: usize, samples: &Samples) -> Work {
        let choose = |purpose: (usize, usize), bound: usize| {
            let mut hasher = DefaultHasher::new();
            (&self.path, purpose).hash(&mut hasher);
            hasher.finish() as usize % bound
        };
        let (mut values, mut arguments, mut by_name) = (Vec::new(), Vec::new(), false);
        let parameters = self.parameters.as_deref().unwrap_or_default();
        for (position, parameter) in parameters.iter().enumerate() {
            let roll = |purpose, bound| choose((attempt, 8 * position + purpose), bound);
            let (name, default) = parameter.split_once('=').unwrap_or((parameter, ""));
            if matches!(name, "" | "/" | "self" | "cls") || name.starts_with("**") || name.contains('\'') {
                continue;
            }
            // The more parameters there are, the likelier that one of them spoils the call.
            let is_left_out = match name.starts_with('*') {
                true => name == "*" || roll(0, 4) == 0,
                false => !default.is_empty() && roll(0, 2 + parameters.len() / 3) > 0,
            };
            if is_left_out {
                by_name = true;
                continue;
            }
            // Neighbouring samples are of one kind, as the arguments of one call often are.
            let near = choose((attempt, usize::MAX), samples.any.len()) + roll(1, 4);
            let any = [near, roll(2, 8), roll(2, samples.any.len())][roll(3, 3)] % samples.any.len();
            let value = match (default, samples.by_parameter.get(name)) {
                ("True", _) => "False",
                ("False", _) => "True",
                (_, Some(fitting)) if roll(4, 4) > 0 => fitting[roll(5, fitting.len())],
                _ => samples.any[any],
            };
            let variable = format!("a{position}");
            values.push(format!("{variable} = {value}"));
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
        if !samples.receivers.is_empty() {
            let chosen = choose((attempt, usize::MAX - 1), samples.receivers.len());
            values.push(format!("self = {}", samples.receivers[chosen]));
            callee = format!("self.{}", self.path.rsplit('.').next().unwrap());
        }
        let arguments = self.parameters.as_ref().map_or(String::new(), |_| format!("({})", arguments.join(", ")));
        Work { setup: values.join("; "), statement: format!("out = {callee}{arguments}") }
    }

    /// The figures of its calls, and whether any was accepted.
    fn measure(&self, samples: &Samples) -> (Figures, bool) {
        let mut seen = HashSet::new();
        let calls = (0..TRIES).map(|attempt| self.call(attempt, samples));
        let (mut figures, mut accepted, mut refused) = (Figures::default(), 0, 0);
        for mut call in calls.filter(|call| seen.insert(call.line())) {
            let statement = format!("{}\nprint(hasattr(out, '__next__'))", call.statement);
            let report = Work { statement, ..call.clone() }.attempt();
            match report.error().map(|error| error.type_name()) {
                None => accepted += 1,
                // A call with the right types and a wrong value may have done much work, or quote a long argument.
                Some(Some(name)) if name != "TypeError" && refused < MOST_REFUSED => refused += 1,
                Some(_) => continue,
            }
            if report.stdout().ends_with("True\n") {
                call.statement += "\nfor _ in zip(range(n), out): pass";
            }
            call.statement = format!("try:\n {}\nexcept Exception: pass", call.statement.replace('\n', "\n "));
            figures.try_sizes(&call);
            if accepted == MOST_ACCEPTED {
                break;
            }
        }
        (figures, accepted > 0)
    }
}

/// The samples that are instances of a class.
fn instances(class: &str) -> Vec<&'static str> {
    let is_instance = |sample: &&str| {
        let work = Work { setup: String::new(), statement: format!("print(isinstance({sample}, {class}))") };
        work.attempt().stdout() == "True\n"
    };
    PACKAGES.into_iter().flat_map(section).filter(is_instance).collect()
}

/// Reads lines of `name name: sample ¦ sample`.
fn samples_by_parameter(package: &str) -> HashMap<&'static str, Vec<&'static str>> {
    let lines = section(&format!("{package} parameters")).map(|line| line.split_once(": ").expect(line));
    lines.flat_map(|(names, samples)| names.split(' ').map(|name| (name, samples.split(" ¦ ").collect()))).collect()
}

pub fn measure(is_chosen: impl Fn(&str) -> bool) -> Vec<Figures> {
    for sample in PACKAGES.into_iter().flat_map(section) {
        let work = Work { setup: format!("sample = {sample}"), statement: "pass".into() };
        assert_eq!(work.attempt().error(), None, "{sample}");
    }
    let mut natives = Vec::new();
    puffadder::Interpreter::available_modules().chain(["builtins"]).for_each(|module| read_page(module, &mut natives));
    natives.retain(|native| is_chosen(&native.path));
    println!("\nTrying {} natives", natives.len());
    let (mut receivers, mut results, mut never_accepted) = (HashMap::new(), Vec::new(), Vec::new());
    for native in &natives {
        let of_class = || native.receiver.as_deref().map_or(Vec::new(), instances);
        let (figures, was_accepted) = native.measure(&Samples {
            receivers: receivers.entry(&native.receiver).or_insert_with(of_class),
            any: &section(native.package()).collect::<Vec<_>>(),
            by_parameter: &samples_by_parameter(native.package()),
        });
        results.push(figures);
        never_accepted.extend((!was_accepted).then_some(native.path.as_str()));
    }
    println!("\n{} accepted none of their calls: {}", never_accepted.len(), never_accepted.join(" "));
    results
}
