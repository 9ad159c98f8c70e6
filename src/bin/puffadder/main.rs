//! The `puffadder` command. It uses only the crate's public API.

mod check;
mod describe;
mod inputs;
mod mcp;
mod options;
mod run;
mod saving;
mod transport;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use puffadder::RunError;

/// A short-lived process spends much of its time faulting in fresh memory, which this allocator does in large pages.
/// The library itself sets no allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs Python over JSON responses, within budgets, and cites the records behind the answer.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Runs a script
    Run(run::Arguments),
    /// Lists all that a script uses and puffadder lacks, without running it
    Check(check::Arguments),
    /// Profiles responses, so that a model can write a script without reading them
    Describe(describe::Arguments),
    /// Serves a notebook to an MCP client, on standard input and output
    Mcp(mcp::Arguments),
}

fn main() -> ExitCode {
    // A thread of our own has a stack that is large enough on every platform, and whose bounds are
    // known without reading the process's memory map.
    let worker = std::thread::Builder::new().stack_size(16 << 20).spawn(dispatch);
    worker.map_or_else(|_| dispatch(), |worker| worker.join().unwrap_or(ExitCode::from(4)))
}

fn dispatch() -> ExitCode {
    match Cli::try_parse() {
        Ok(Cli { command: Command::Run(arguments) }) => run::run(&arguments),
        Ok(Cli { command: Command::Check(arguments) }) => check::check(&arguments),
        Ok(Cli { command: Command::Describe(arguments) }) => describe::describe(&arguments),
        Ok(Cli { command: Command::Mcp(arguments) }) => mcp::serve(&arguments),
        // Whoever asked for JSON is going to parse what comes back, even after a mistake in the flags.
        Err(error) if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") => {
            let message = error.to_string();
            let first_paragraph = message.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            run::show(&RunError::input(first_paragraph).into(), true)
        }
        Err(error) => error.exit(),
    }
}
