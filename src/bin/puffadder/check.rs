//! `puffadder check`

use std::io::{self, Write};
use std::process::ExitCode;

use puffadder::RunError;

use crate::options::Modules;
use crate::run::{ScriptArgument, exit_code, finish};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    script: ScriptArgument,
    /// Prints one JSON object, with `ok` and the list of `problems`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    modules: Modules,
}

pub fn check(arguments: &Arguments) -> ExitCode {
    let interpreter = arguments.modules.interpreter();
    let problems = arguments.script.read().map_or_else(|error| vec![error], |source| interpreter.check(&source));
    finish(write_problems(&mut io::stdout().lock(), &problems, arguments.json), exit_code(problems.first()))
}

fn write_problems(out: &mut impl Write, problems: &[RunError], as_json: bool) -> io::Result<()> {
    if as_json {
        return writeln!(out, "{{\"ok\":{},\"problems\":{}}}", problems.is_empty(), serde_json::to_string(problems)?);
    }
    if problems.is_empty() {
        return writeln!(out, "No problems found.");
    }
    problems.iter().try_for_each(|problem| writeln!(out, "{problem:#}"))
}
