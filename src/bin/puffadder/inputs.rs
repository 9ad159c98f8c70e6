//! The flags that name input files.

use std::path::{Path, PathBuf};

use puffadder::{Response, RunError};

use crate::options::{is_stdin, read};

#[derive(clap::Args)]
pub struct Inputs {
    /// Binds the JSON in FILE to the variable NAME. FILE may be - for standard input
    #[arg(short = 'i', long = "input", value_name = "NAME=FILE", value_parser = parse_binding)]
    json_files: Vec<(String, PathBuf)>,
    /// Binds the UTF-8 text in FILE to the variable NAME, as one str
    #[arg(long = "text", value_name = "NAME=FILE", value_parser = parse_binding)]
    text_files: Vec<(String, PathBuf)>,
    /// Refuses an input that holds a text of 2,000 characters or more
    #[arg(long)]
    refuse_prose: bool,
}

impl Inputs {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.json_files.iter().chain(&self.text_files).map(|(_, path)| path)
    }

    pub fn refuses_prose(&self) -> bool {
        self.refuse_prose
    }

    pub fn read(&self) -> Result<Vec<(String, Response)>, RunError> {
        if self.paths().filter(|path| is_stdin(path)).count() > 1 {
            return Err(RunError::input("only one input can come from standard input"));
        }
        let mut responses = Vec::new();
        for (position, (name, path)) in self.json_files.iter().chain(&self.text_files).enumerate() {
            if responses.iter().any(|(earlier, _)| earlier == name) {
                return Err(RunError::input(format!("the input name {name} is given twice")));
            }
            responses.push((name.clone(), self.read_one(name, path, position >= self.json_files.len())?));
        }
        Ok(responses)
    }

    fn read_one(&self, name: &str, path: &Path, is_text: bool) -> Result<Response, RunError> {
        let fault = |cause: String| RunError::input(format!("{name} ({}): {cause}", path.display()));
        let bytes = read(path)?;
        let response = if is_text {
            let text = str::from_utf8(&bytes).map_err(|error| fault(format!("the text is not UTF-8: {error}")))?;
            Response::from_text(text.strip_prefix('\u{feff}').unwrap_or(text))
        } else {
            Response::from_slice(&bytes)
        };
        let response = if self.refuse_prose { response.and_then(Response::refuse_prose) } else { response };
        response.map_err(|error| fault(error.to_string()))
    }
}

fn parse_binding(text: &str) -> Result<(String, PathBuf), &'static str> {
    text.split_once('=').map(|(name, path)| (name.into(), path.into())).ok_or("expected NAME=FILE")
}
