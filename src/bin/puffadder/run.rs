//! `puffadder run`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use puffadder::{ErrorKind, Json, Limits, Report, RunError};

use crate::options::{Options, is_stdin, read};
use crate::saving::Destinations;

/// How many of the cited records, and of their inputs, are named on standard error.
const RECORDS_SHOWN: usize = 5;
const INPUTS_SHOWN: usize = 8;

#[derive(clap::Args)]
pub struct ScriptArgument {
    /// The script's file, or - for standard input
    #[arg(required_unless_present = "code", conflicts_with = "code")]
    script: Option<PathBuf>,
    /// The script itself
    #[arg(short, long, allow_hyphen_values = true)]
    code: Option<String>,
}

impl ScriptArgument {
    pub fn read(&self) -> Result<String, RunError> {
        let Some(path) = &self.script else { return Ok(self.code.clone().unwrap_or_default()) };
        String::from_utf8(read(path)?)
            .map_err(|error| RunError::input(format!("the script {} is not UTF-8: {error}", path.display())))
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    script: ScriptArgument,
    /// Prints the whole report as one JSON object, also for a failed run
    #[arg(long)]
    json: bool,
    /// Lists up to N pointers a place and N places in the JSON report [default: 100 and 200]
    #[arg(long, value_name = "N")]
    max_citations: Option<usize>,
    /// Draws figures as PNG instead of SVG
    #[arg(long)]
    png: bool,
    #[command(flatten)]
    destinations: Destinations,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: &Arguments) -> ExitCode {
    let prepare = || {
        if arguments.script.script.iter().chain(arguments.options.inputs.paths()).filter(|path| is_stdin(path)).count()
            > 1
        {
            return Err(RunError::input("only one of the script and its inputs can come from standard input"));
        }
        arguments.destinations.prepare()?;
        let listing = |count| Limits::default().with_listed_pointers(count).with_listed_places(count);
        let limits = arguments.max_citations.map_or_else(Limits::default, listing);
        Ok((arguments.script.read()?, arguments.options.interpreter(limits)?.png_figures(arguments.png)))
    };
    let report = match prepare() {
        Ok((source, interpreter)) => interpreter.run(&source),
        Err(error) => return show(&error.into(), arguments.json),
    };
    let mut paths = Vec::new();
    let saved = arguments.destinations.save(&report, &mut paths);
    finish(saved, show_with_paths(&report, arguments.json, &paths))
}

/// Writes the report, and returns the exit code for it.
pub fn show(report: &Report, as_json: bool) -> ExitCode {
    show_with_paths(report, as_json, &[])
}

/// `paths` has where the artifacts were saved, in their order.
fn show_with_paths(report: &Report, as_json: bool, paths: &[PathBuf]) -> ExitCode {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    let written = if as_json { write_json(&mut stdout, report, paths) } else { write_answer(&mut stdout, report) }
        .and_then(|()| stdout.flush());
    let remarked =
        written.and_then(|()| if as_json { Ok(()) } else { write_remarks(&mut io::stderr().lock(), report, paths) });
    finish(remarked, exit_code(report.error()))
}

/// The exit code, unless the output could not be written.
pub fn finish(written: io::Result<()>, code: ExitCode) -> ExitCode {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            // If standard error is what failed, there is nobody left to tell.
            let _ = writeln!(io::stderr(), "cannot write the output: {error}");
            ExitCode::from(4)
        }
        _ => code,
    }
}

pub fn exit_code(error: Option<&RunError>) -> ExitCode {
    ExitCode::from(match error.map(RunError::kind) {
        None => 0,
        Some(ErrorKind::Syntax | ErrorKind::Exception | ErrorKind::Unsupported) => 1,
        Some(ErrorKind::Input) => 2,
        Some(ErrorKind::Limit) => 3,
        Some(_) => 4,
    })
}

fn write_json(out: &mut impl Write, report: &Report, paths: &[PathBuf]) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct WithPaths<'a> {
        #[serde(flatten)]
        report: &'a Report,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        saved: Vec<String>,
    }

    let saved = paths.iter().map(|path| path.display().to_string()).collect();
    serde_json::to_writer(&mut *out, &WithPaths { report, saved })?;
    writeln!(out)
}

fn write_answer(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let printed = report.stdout();
    out.write_all(printed.as_bytes())?;
    match report.value() {
        Json::Null => Ok(()),
        value if printed.is_empty() || printed.ends_with('\n') => writeln!(out, "{value:#}"),
        value => writeln!(out, "\n{value:#}"),
    }
}

fn write_remarks(out: &mut impl Write, report: &Report, paths: &[PathBuf]) -> io::Result<()> {
    out.write_all(report.stderr().as_bytes())?;
    report.warnings().iter().try_for_each(|warning| writeln!(out, "warning: {warning}"))?;
    for (position, artifact) in report.artifacts().iter().enumerate() {
        match paths.get(position) {
            Some(path) => writeln!(out, "Saved {}", path.display())?,
            None => writeln!(out, "Made {}, which --out-dir saves", artifact.name())?,
        }
    }
    if let Some(error) = report.error() {
        return writeln!(out, "{error:#}");
    }
    if !report.explanation().is_empty() {
        writeln!(out, "{}", report.explanation().join(" "))?;
    }
    let (citations, mut records) = (report.citations(), report.citations().records());
    for record in records.by_ref().take(RECORDS_SHOWN) {
        writeln!(out, "  {record}{}", record.label().map(|label| format!("  {label}")).unwrap_or_default())?;
    }
    if records.len() > 0 {
        writeln!(out, "  ...")?;
    }
    let coverage: Vec<_> = citations.coverage().iter().map(ToString::to_string).collect();
    let at_most = if citations.is_approximate() { "at most " } else { "" };
    match &coverage[..] {
        [] => Ok(()),
        few if few.len() <= INPUTS_SHOWN => writeln!(out, "Based on {at_most}{}", few.join(", and ")),
        many => writeln!(out, "Based on {at_most}{}, and more", many[..INPUTS_SHOWN].join(", ")),
    }
}
