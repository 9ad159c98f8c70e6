//! The definition of the tool, for function calling.

use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Interpreter;
use crate::report::size;

/// A tool for function calling, with one argument, `code`.
///
/// It serializes to `{"name", "description", "parameters"}`, which is the `function` of an OpenAI-style tool.
///
/// ```
/// let tool = puffadder::Interpreter::new().modules(["math", "statistics"]).tool();
///
/// assert_eq!(tool.name(), "run_python");
/// assert!(tool.description().contains("math, statistics"));
/// assert_eq!(tool.parameters()["required"][0], "code");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Tool {
    name: String,
    description: String,
    parameters: Value,
}

impl Tool {
    pub(crate) fn new(interpreter: &Interpreter, keeps_variables: bool) -> Self {
        let parameters = json!({
            "type": "object",
            "properties": {"code": {"type": "string", "description": "The Python script, without Markdown fences."}},
            "required": ["code"],
            "additionalProperties": false,
        });
        Self { name: "run_python".into(), description: describe(interpreter, keeps_variables), parameters }
    }

    /// `run_python`
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What scripts can use, and within which limits. It names the inputs, and leaves their contents to a
    /// [`Profile`](crate::Profile).
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The JSON Schema of the arguments.
    pub fn parameters(&self) -> &Value {
        &self.parameters
    }
}

fn describe(interpreter: &Interpreter, keeps_variables: bool) -> String {
    let mut lines = vec![
        "Runs a Python 3.13 script over the whole of the data, and returns its answer with the records behind it. \
         Use it for every count, sum, comparison or other calculation, instead of working from a sample."
            .to_owned(),
        "The answer is what the script prints and the value of its last expression. Keep it small: aggregate, and \
         never print whole inputs. After an error or a warning, correct the script and run it again."
            .into(),
        match keeps_variables {
            true => "Variables, functions and imports are kept from one call to the next.".into(),
            false => "Each call starts afresh: nothing is kept from the one before.".into(),
        },
    ];
    if !interpreter.inputs.is_empty() {
        let names: Vec<_> = interpreter.inputs.keys().map(String::as_str).collect();
        lines.push(format!(
            "The data is in these variables, already parsed, so never copy it into the script: {}.",
            names.join(", ")
        ));
    }
    if !interpreter.functions.is_empty() {
        lines.push(
            "These functions need no import. They return parsed JSON or text, and raise an exception on failure:"
                .into(),
        );
        lines.extend(interpreter.functions.values().map(|function| match function.doc().trim() {
            "" => format!("- {}", function.signature()),
            doc => format!("- {}: {}", function.signature(), doc.replace('\n', "\n  ")),
        }));
    }
    let modules: Vec<_> = interpreter.allowed_modules().iter().map(|module| module.name).collect();
    lines.push(match modules[..] {
        [] => "No module can be imported.".into(),
        _ => format!("Only these modules can be imported: {}.", modules.join(", ")),
    });
    let charts = if modules.contains(&"matplotlib.pyplot") { "each matplotlib figure, " } else { "" };
    lines.push(format!(
        "The user gets {charts}a table for each display(rows), and a download for each file written with open(name, \"w\")."
    ));
    lines.push("A script cannot reach the disk or the network, and has no input(), eval, exec or async.".into());
    let seconds = interpreter.now.and_then(|now| now.duration_since(std::time::UNIX_EPOCH).ok());
    let now = seconds.and_then(|since| DateTime::<Utc>::from_timestamp(since.as_secs().try_into().ok()?, 0));
    lines.extend(now.map(|now| format!("The current time is {now}.")));
    lines.push(describe_limits(interpreter, keeps_variables));
    lines.join("\n")
}

fn describe_limits(Interpreter { limits, functions, .. }: &Interpreter, keeps_variables: bool) -> String {
    let mut budgets = vec![
        format!("{} steps (about one for each operation)", limits.steps),
        format!("{} seconds", limits.timeout.as_secs_f64()),
        format!("{} of memory{}", size(limits.memory_bytes), if keeps_variables { " with what is kept" } else { "" }),
        format!("{} of output", size(limits.output_bytes)),
        format!("recursion {} deep", limits.call_depth),
    ];
    if !functions.is_empty() {
        budgets.push(format!(
            "{} calls to the functions above, returning {} in all",
            limits.host_calls,
            size(limits.host_bytes)
        ));
    }
    format!("Limits for a script: {}.", budgets.join(", "))
}
