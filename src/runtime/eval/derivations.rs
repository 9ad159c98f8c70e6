//! Remembers what chains such as `name.strip().lower()` made of a text, since records repeat a few texts many times.
//!
//! A chain starts from a `str` and is given only constants, so all that it touches is made by it, and it runs no script
//! code. Its result then depends on the text alone.

use crate::budget::BYTES_PER_STEP;
use crate::response::same_text;
use crate::runtime::ops::hash_bytes;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Expr, Form, ShortText, Site};

const ENTRIES: usize = 1 << 10;
/// A chain that runs fewer times than this does not repay the table.
const FIRST_REMEMBERED: u64 = 16;
/// A chain is given up once it has missed so often, beyond two misses for each hit.
const FREE_MISSES: u64 = 256;
/// The table and its texts count as the script's memory, so a script with less to spare goes without.
const SPARE_BYTES: usize = 16 << 20;

/// Each result is in the one entry that its text and its site pick.
#[derive(Default)]
pub(in crate::runtime) struct Derivations(MeteredVec<Option<(Site, ShortText, Value)>>);

impl Derivations {
    #[inline(always)]
    fn home(site: Site, text: &[u8]) -> usize {
        (hash_bytes(text) as usize).wrapping_add(site as usize) % ENTRIES
    }

    #[inline(always)]
    fn recall(&self, site: Site, text: &[u8]) -> Option<&Value> {
        let (known_site, known, result) = self.0.get(Self::home(site, text))?.as_ref()?;
        (*known_site == site && same_text(known.as_bytes(), text)).then_some(result)
    }

    fn remember(&mut self, site: Site, text: ShortText, result: &Value) -> Result<()> {
        let is_small = match result.text_bytes() {
            Some(text) => text.len() < BYTES_PER_STEP,
            None => matches!(result, Value::Bool(..) | Value::Int(..)),
        };
        if is_small && memory::available() >= SPARE_BYTES {
            self.0.grow_with(ENTRIES, || None)?;
            self.0[Self::home(site, text.as_bytes())] = Some((site, text, result.clone()));
        }
        Ok(())
    }
}

impl Vm {
    /// The site tallies misses as false and hits as true.
    #[inline(never)]
    pub(super) fn eval_derived(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        let Form::Derived(site) = expr.form else { return self.eval_any(expr, out) };
        let [misses, hits] = self.sites[site as usize].tally;
        // In an index loop, a slice can change the current record.
        if misses > FREE_MISSES + 2 * hits || self.focus.heeds_indexing() {
            return self.eval_any(expr, out);
        }
        self.recall_or_derive(expr, site, out)
    }

    #[inline(never)]
    fn recall_or_derive(&mut self, expr: &Expr, site: Site, out: &mut Value) -> Result<()> {
        let [spare] = &mut *Scratch::new();
        let source = self.glance(expr.start_of_chain(), spare).and_then(|source| {
            let text = source.text_bytes().filter(|text| text.len() < BYTES_PER_STEP);
            Some((text?, source.origin())).filter(|(_, origin)| !origin.is_none())
        });
        if let Some((text, origin)) = source
            && let Some(result) = self.derivations.recall(site, text)
        {
            out.put_copy(result);
            out.set_origin(origin);
            self.tally(site, true);
            return Ok(());
        }
        let source = source.and_then(|(text, origin)| Some((ShortText::of(text)?, origin)));
        self.tally(site, false);
        self.eval_any(expr, out)?;
        match source {
            // Only a result that cites what its text does can stand for that of another record.
            Some((text, origin))
                if out.origin() == origin && self.sites[site as usize].tally[0] >= FIRST_REMEMBERED =>
            {
                self.derivations.remember(site, text, out)
            }
            _ => Ok(()),
        }
    }
}
