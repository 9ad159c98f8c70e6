//! `puffadder describe`

use std::io::{self, Write};
use std::process::ExitCode;

use indexmap::IndexMap;
use puffadder::{Interpreter, Notebook, Profile, Response, RunError};

use crate::inputs::Inputs;
use crate::options::parse_size;
use crate::run::{finish, show};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Prints one JSON object, with each profile under its input's name
    #[arg(long)]
    json: bool,
    /// The size of each profile at most
    #[arg(long, value_name = "SIZE", value_parser = parse_size, default_value_t = Profile::DEFAULT_MAX_BYTES)]
    max_bytes: usize,
}

pub fn describe(arguments: &Arguments) -> ExitCode {
    let responses = match read(&arguments.inputs) {
        Ok(responses) => responses,
        Err(error) => return show(&error.into(), arguments.json),
    };
    finish(write(&mut io::stdout().lock(), &responses, arguments), ExitCode::SUCCESS)
}

fn read(inputs: &Inputs) -> Result<Vec<(String, Response)>, RunError> {
    let responses = inputs.read()?;
    if responses.is_empty() {
        return Err(RunError::input("there is nothing to describe: name a file with -i NAME=FILE"));
    }
    // A profile is no use under a name that scripts cannot be given.
    let mut notebook = Notebook::new(Interpreter::new());
    responses.iter().try_for_each(|(name, response)| notebook.add_input(name, response.clone()))?;
    Ok(responses)
}

fn write(out: &mut impl Write, responses: &[(String, Response)], arguments: &Arguments) -> io::Result<()> {
    // What is written around a profile counts towards its size.
    let around = |name: &str| if arguments.json { name.len() + "{\"\":}\n".len() } else { "\n\n".len() };
    let profiles: IndexMap<_, _> = responses
        .iter()
        .map(|(name, response)| {
            (name, response.describe(name).with_max_bytes(arguments.max_bytes.saturating_sub(around(name))))
        })
        .collect();
    if arguments.json {
        serde_json::to_writer(&mut *out, &profiles)?;
        return writeln!(out);
    }
    writeln!(out, "{}", profiles.values().map(Profile::to_string).collect::<Vec<_>>().join("\n\n"))
}
