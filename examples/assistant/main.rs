//! The whole loop: a question, the data's profile, a model's script, a retry after an error, and a cited answer.
//!
//!     OPENAI_BASE_URL=http://localhost:8000/v1 OPENAI_MODEL=my-model cargo run --example assistant -- \
//!         "How much ARR do our customers bring?" accounts=examples/responses/accounts.json
//!
//! Any endpoint with OpenAI's chat completions and function calling will do. It is sent the profiles and the
//! reports, which quote the data, so there is no default. `OPENAI_API_KEY` is sent too, if it is set.

mod model;
#[cfg(test)]
mod scripted;

use std::error::Error;
use std::process::ExitCode;

use model::Model;
use puffadder::{Interpreter, Notebook, Report, Response, RunError};
use serde_json::{Value, json};

const MAX_TURNS: usize = 8;
const REPORT_BYTES: usize = 8000;
const SOURCES_SHOWN: usize = 5;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Answer {
    text: String,
    /// The last script that succeeded and cited anything. The sources come from it, never from what the model says.
    evidence: Option<Report>,
}

fn main() -> ExitCode {
    let Err(error) = answer_command_line() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn answer_command_line() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let question = arguments.next().ok_or("usage: assistant QUESTION NAME=FILE...")?;
    let read = |binding: String| {
        let (name, path) = binding.split_once('=').ok_or("expected NAME=FILE")?;
        let bytes = std::fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?;
        Ok((name.to_owned(), Response::from_slice(&bytes)?))
    };
    let inputs = arguments.map(read).collect::<Result<Vec<_>>>()?;
    let setting = |name| std::env::var(name).map_err(|_| format!("set {name}"));
    let model = Model::new(&setting("OPENAI_BASE_URL")?, &setting("OPENAI_MODEL")?, setting("OPENAI_API_KEY").ok());
    println!("{}", present(&answer(&model, &question, inputs)?));
    Ok(())
}

fn answer(model: &Model, question: &str, inputs: Vec<(String, Response)>) -> Result<Answer> {
    let mut notebook = Notebook::new(Interpreter::new());
    let mut profiles = Vec::new();
    for (name, response) in inputs {
        profiles.push(response.describe(&name).to_string());
        notebook.add_input(name, response)?;
    }
    let tool = notebook.tool();
    let mut messages = vec![
        json!({"role": "system", "content": "Answer from the data, with the tool. Never estimate from a profile."}),
        json!({"role": "user", "content": format!("{}\n\nQuestion: {question}", profiles.join("\n\n"))}),
    ];
    let mut evidence = None;
    for _ in 0..MAX_TURNS {
        let reply = model.complete(&messages, &tool)?;
        let calls = reply["tool_calls"].as_array().cloned().unwrap_or_default();
        if calls.is_empty() {
            return Ok(Answer { text: reply["content"].as_str().ok_or("the model said nothing")?.into(), evidence });
        }
        messages.push(reply);
        for call in calls {
            // A failure goes back like any other report, and the model's next call is the retry.
            let report = script_of(&call, tool.name()).map_or_else(Report::from, |script| notebook.run(&script));
            messages.push(json!({"role": "tool", "tool_call_id": call["id"], "content": report.render(REPORT_BYTES)}));
            if report.is_ok() && report.citations().records().len() > 0 {
                evidence = Some(report);
            }
        }
    }
    Err(format!("the model had no answer after {MAX_TURNS} turns").into())
}

fn script_of(call: &Value, tool: &str) -> std::result::Result<String, RunError> {
    let function = &call["function"];
    let arguments: Option<Value> = function["arguments"].as_str().and_then(|text| serde_json::from_str(text).ok());
    let script = arguments.filter(|_| function["name"] == tool).and_then(|found| Some(found["code"].as_str()?.into()));
    script.ok_or_else(|| RunError::input(format!(r#"call {tool} with {{"code": "..."}}"#)))
}

fn present(Answer { text, evidence }: &Answer) -> String {
    let Some(report) = evidence else { return format!("{text}\n\nNo record backs this answer.") };
    let records = report.citations().records();
    let count = records.len();
    let shown: Vec<_> = records.take(SOURCES_SHOWN).map(|record| record.to_string()).collect();
    format!("{text}\n\nFrom {count} records: {}{}", shown.join(", "), if count > shown.len() { ", ..." } else { "" })
}
