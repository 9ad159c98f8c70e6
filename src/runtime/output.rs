//! The sink for printed text, which remembers what each line cites.

use super::prelude::*;
use crate::budget::Limit;

#[derive(Debug, Default)]
pub(crate) struct Printed {
    pub(crate) text: String,
    /// What went to `sys.stderr`.
    pub(crate) errors: String,
    /// Line numbers, counted from 1 and ascending, with what was printed on them. Lines that cite nothing are absent.
    pub(crate) lines: Vec<(u32, Origin)>,
    finished_lines: u32,
}

impl Vm {
    /// Charges the budget that printed text and the result share.
    pub(crate) fn charge_output(&mut self, bytes: usize) -> Result<()> {
        self.output_left = self.output_left.checked_sub(bytes).ok_or(Limit::Output)?;
        self.charge_bytes(bytes)
    }

    pub(crate) fn print_error(&mut self, text: &str) -> Result<()> {
        self.charge_output(text.len()).map(|()| self.printed.errors.push_str(text))
    }

    pub(crate) fn print(&mut self, text: &str, origin: Origin) -> Result<()> {
        self.charge_output(text.len())?;
        self.printed.text.push_str(text);
        for piece in text.split_inclusive('\n') {
            self.charge(1)?;
            let line = self.printed.finished_lines.saturating_add(1);
            match self.printed.lines.last_mut() {
                _ if origin.is_none() || piece == "\n" => {}
                Some((last, cited)) if *last == line => *cited = self.unions.join(*cited, origin),
                _ => self.printed.lines.push((line, origin)),
            }
            if piece.ends_with('\n') {
                self.printed.finished_lines = line;
            }
        }
        Ok(())
    }
}
