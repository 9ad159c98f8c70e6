//! Saves artifacts and the page: the only files that the command writes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use puffadder::{Report, RunError};

#[derive(clap::Args)]
pub struct Destinations {
    /// Saves the figures, tables and files in this folder. A name that is taken gets a number
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Replaces files in the --out-dir that have the same names
    #[arg(long, requires = "out_dir")]
    overwrite: bool,
    /// Writes one self-contained page with the answer, its figures and its sources
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Destinations {
    /// Fails before the script runs, if that can be foreseen.
    pub fn prepare(&self) -> Result<(), RunError> {
        if let Some(folder) = &self.out_dir {
            fs::create_dir_all(folder)
                .map_err(|error| RunError::input(format!("cannot create {}: {error}", folder.display())))?;
        }
        let has_no_folder = |page: &Path| page.parent().is_some_and(|up| !up.as_os_str().is_empty() && !up.is_dir());
        match &self.html {
            Some(page) if page.is_dir() || has_no_folder(page) => {
                Err(RunError::input(format!("cannot write the page to {}", page.display())))
            }
            _ => Ok(()),
        }
    }

    /// Adds where each artifact went to `paths`, up to any failure.
    pub fn save(&self, report: &Report, paths: &mut Vec<PathBuf>) -> io::Result<()> {
        let naming = |path: &Path, error: io::Error| io::Error::other(format!("{}: {error}", path.display()));
        if let Some(page) = &self.html {
            fs::write(page, report.to_html()).map_err(|error| naming(page, error))?;
        }
        let Some(folder) = &self.out_dir else { return Ok(()) };
        for artifact in report.artifacts() {
            let saved = self.create(folder, artifact.name()).and_then(|(mut file, path)| {
                file.write_all(artifact.content())?;
                Ok(path)
            });
            paths.push(saved.map_err(|error| naming(&folder.join(artifact.name()), error))?);
        }
        Ok(())
    }

    /// Only ever makes a new file, so that a link in the folder cannot lead a write out of it.
    fn create(&self, folder: &Path, name: &str) -> io::Result<(File, PathBuf)> {
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let (mut path, mut number) = (folder.join(name), 1);
        if self.overwrite && self.html.as_ref() != Some(&path) && path.symlink_metadata().is_ok() {
            fs::remove_file(&path)?;
        }
        loop {
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                created => return created.map(|file| (file, path)),
            }
            path = folder.join(format!("{stem}-{number}{extension}"));
        }
    }
}
