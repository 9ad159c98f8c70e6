//! The sink for artifacts: the figures, tables and files that a script makes. They exist only in memory.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::prelude::*;
use crate::budget::Limit;

/// What an artifact costs beyond its content, which bounds how many there can be.
const BYTES_PER_ARTIFACT: usize = 4096;
const MAX_PATH_BYTES: usize = 1024;
const MAX_NAME_BYTES: usize = 120;
#[cfg(feature = "charts")]
const MAX_REMARKS: usize = 10;

#[derive(Clone, Debug, Default)]
pub(crate) enum Form {
    #[default]
    File,
    /// The content is CSV.
    Table { markdown: String, header: Vec<String>, first_rows: Vec<Vec<String>>, rows: usize },
    /// The content is an image, and this is the chart as data.
    #[cfg_attr(not(feature = "charts"), allow(dead_code))]
    Figure(serde_json::Value),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Made {
    /// A plain file name that no other artifact has, whatever the case of its letters.
    pub(crate) name: String,
    pub(crate) content: Arc<Vec<u8>>,
    pub(crate) form: Arc<Form>,
    pub(crate) origin: Origin,
}

struct Entry {
    made: Made,
    /// Where each stretch of the content ends, and what it cites.
    stretches: Vec<(usize, Origin)>,
    size: usize,
    /// An earlier script of the notebook wrote it, so it is neither reported nor charged again.
    is_inherited: bool,
}

#[derive(Default)]
pub(crate) struct Artifacts {
    /// By the path that the script gave.
    entries: IndexMap<String, Entry>,
    lowercase_names: HashSet<String>,
    bytes_left: usize,
    /// How many changes there have been, which tells code citations that a statement made one.
    pub(super) changes: usize,
    /// How many artifacts of each stem have been given a number.
    numbered: IndexMap<&'static str, usize>,
    /// Where an artifact is not quite what the script asked for.
    pub(crate) remarks: Vec<String>,
    /// The host wants figures as PNG.
    #[cfg_attr(not(feature = "charts"), allow(dead_code))]
    pub(crate) prefers_png: bool,
    /// Finishes what is still open when the script ends. It is told whether the script succeeded.
    on_end: Option<fn(&mut Vm, bool) -> Result<()>>,
}

impl Artifacts {
    /// Starts a script. It can read the latest files of those before it, up to a budget's worth.
    pub(super) fn renew(&mut self, budget: usize, prefers_png: bool) {
        let mut kept: usize = self.entries.values().map(|entry| entry.size).sum();
        self.entries.retain(|_, entry| {
            entry.is_inherited = true;
            let is_kept = kept <= budget;
            if !is_kept {
                kept -= entry.size;
                self.lowercase_names.remove(&entry.made.name.to_lowercase());
            }
            is_kept
        });
        (self.bytes_left, self.prefers_png) = (budget, prefers_png);
    }

    /// What this script has made, in order.
    pub(crate) fn made(&self) -> Vec<Made> {
        self.entries.values().filter(|entry| !entry.is_inherited).map(|entry| entry.made.clone()).collect()
    }

    /// A path such as `figure-1.svg` that nothing has been written to.
    pub(crate) fn next_path(&mut self, stem: &'static str, extension: &str) -> String {
        let number = self.numbered.entry(stem).or_default();
        loop {
            *number += 1;
            let path = format!("{stem}-{number}.{extension}");
            if !self.entries.contains_key(&path) {
                return path;
            }
        }
    }

    /// Notes work on an artifact that is still open. `finish` is called when the script ends.
    #[cfg(feature = "charts")]
    pub(crate) fn keep_open(&mut self, finish: fn(&mut Vm, bool) -> Result<()>) {
        (self.on_end, self.changes) = (Some(finish), self.changes + 1);
    }

    #[cfg(feature = "charts")]
    pub(crate) fn remark(&mut self, message: String) {
        if self.remarks.len() < MAX_REMARKS && !self.remarks.contains(&message) {
            self.remarks.push(message);
        }
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Limit::Artifacts)?;
        self.changes += 1;
        Ok(())
    }
}

impl Vm {
    /// Writes a whole file in memory, in place of any at that path. It becomes an artifact that cites `origin`.
    pub(crate) fn write_file(&mut self, path: &str, content: &[u8], origin: Origin) -> Result<()> {
        self.write_artifact(path, content, origin, Form::File, 0)
    }

    /// `form_bytes` is about what `form` occupies.
    pub(crate) fn write_artifact(
        &mut self,
        path: &str,
        content: &[u8],
        origin: Origin,
        form: Form,
        form_bytes: usize,
    ) -> Result<()> {
        let key = key(path)?;
        self.charge(100)?;
        let size = BYTES_PER_ARTIFACT.saturating_add(form_bytes);
        let earlier = self.artifacts.entries.get(key).map(|entry| (entry.made.name.clone(), entry.refund()));
        let (name, refund) = earlier.map_or_else(|| self.unused_name(key).map(|name| (name, 0)), Ok)?;
        self.artifacts.bytes_left += refund;
        self.artifacts.spend(size).inspect_err(|_| self.artifacts.bytes_left -= refund)?;
        self.artifacts.lowercase_names.insert(name.to_lowercase());
        let made = Made { name, form: Arc::new(form), ..Made::default() };
        self.artifacts.entries.insert(key.into(), Entry { made, stretches: Vec::new(), size, is_inherited: false });
        // An artifact that does not fit is not reported as an empty one.
        self.append_to_file(path, content, origin).inspect_err(|_| self.remove_artifact(path))
    }

    pub(crate) fn append_to_file(&mut self, path: &str, content: &[u8], origin: Origin) -> Result<()> {
        let key = key(path)?;
        let Some(entry) = self.artifacts.entries.get(key) else { return self.write_file(path, content, origin) };
        let inherited = if entry.is_inherited { entry.size } else { 0 };
        let is_new_stretch = entry.stretches.last().is_none_or(|last| last.1 != origin);
        let size = content.len() + usize::from(is_new_stretch) * size_of::<(usize, Origin)>();
        self.charge_bytes(inherited + size + key.len())?;
        self.artifacts.spend(inherited + size)?;
        let entry = &mut self.artifacts.entries[key];
        Arc::make_mut(&mut entry.made.content).extend_from_slice(content);
        entry.stretches.truncate(entry.stretches.len() - usize::from(!is_new_stretch));
        entry.stretches.push((entry.made.content.len(), origin));
        entry.made.origin = self.unions.join(entry.made.origin, origin);
        (entry.size, entry.is_inherited) = (entry.size + size, false);
        Ok(())
    }

    pub(crate) fn remove_artifact(&mut self, path: &str) {
        if let Some(entry) = key(path).ok().and_then(|key| self.artifacts.entries.shift_remove(key)) {
            self.artifacts.bytes_left += entry.refund();
            self.artifacts.lowercase_names.remove(&entry.made.name.to_lowercase());
        }
    }

    /// The content of a file that the script wrote. Any other path is a `FileNotFoundError`.
    pub(crate) fn read_file(&mut self, path: &str) -> Result<Arc<Vec<u8>>> {
        self.charge_bytes(path.len())?;
        self.artifacts.entries.get(key(path)?).map(|entry| entry.made.content.clone()).ok_or_else(|| {
            let hint = "A script can read only the files that it wrote. The responses are in variables already.";
            no_such_file(path).with_hint(Some(hint.into()))
        })
    }

    /// What some bytes of a file cite.
    pub(crate) fn cited_by_file(&mut self, path: &str, bytes: std::ops::Range<usize>) -> Result<Origin> {
        let stretches = self.artifacts.entries.get(key(path)?).map_or(&[][..], |entry| &entry.stretches);
        let first = stretches.partition_point(|stretch| stretch.0 <= bytes.start);
        let end = stretches.len().min(stretches.partition_point(|stretch| stretch.0 < bytes.end) + 1);
        let within = stretches.get(first..end).unwrap_or_default();
        let origin = within.iter().fold(Origin::NONE, |all, stretch| self.unions.join(all, stretch.1));
        self.charge(within.len()).map(|()| origin)
    }

    fn unused_name(&mut self, path: &str) -> Result<String> {
        let name = plain_name(path);
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let (mut candidate, mut number) = (name.clone(), 1);
        while self.artifacts.lowercase_names.contains(&candidate.to_lowercase()) {
            self.charge(20)?;
            number += 1;
            candidate = format!("{stem}-{number}{extension}");
        }
        Ok(candidate)
    }

    /// Has the library finish the artifacts that are still open.
    pub(crate) fn end_artifacts(&mut self, has_succeeded: bool) -> Result<()> {
        self.artifacts.on_end.take().map_or(Ok(()), |finish| finish(self, has_succeeded))
    }
}

impl Entry {
    fn refund(&self) -> usize {
        if self.is_inherited { 0 } else { self.size }
    }
}

fn no_such_file(path: &str) -> Error {
    Error::new(&exceptions::FILE_NOT_FOUND_ERROR, format!("[Errno 2] No such file or directory: '{path}'"))
}

fn key(path: &str) -> Result<&str> {
    match path {
        _ if path.len() > MAX_PATH_BYTES => Err(Error::new(&exceptions::OS_ERROR, "[Errno 36] File name too long")),
        _ if path.contains('\0') => Err(Error::value_error("embedded null byte")),
        "" => Err(no_such_file(path)),
        _ => Ok(path.trim_start_matches("./")),
    }
}

/// The last part of a path, as a name that is an ordinary, visible file on every system.
fn plain_name(path: &str) -> String {
    let last = path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default();
    let safe = |c: char| if c.is_alphanumeric() || " ._-+,()".contains(c) { c } else { '_' };
    let name: String = last.chars().map(safe).collect();
    let name = name.trim_start_matches(['.', ' ', '-']).trim_end_matches(['.', ' ']);
    let (stem, extension) = name.split_at(name.rfind('.').filter(|dot| name.len() - dot <= 12).unwrap_or(name.len()));
    let stem = &stem[..stem.floor_char_boundary(MAX_NAME_BYTES)];
    let first = stem.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = matches!(first.trim_end_matches(char::is_numeric), "CON" | "PRN" | "AUX" | "NUL" | "COM" | "LPT");
    match stem {
        "" => format!("file{extension}"),
        _ if is_device => format!("_{stem}{extension}"),
        _ => format!("{stem}{extension}"),
    }
}
