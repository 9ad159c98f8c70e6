//! Goes over the records that a loop turns away or only picks from, without a pass for each.
//! `syntax/sieves.rs` finds such loops.

use super::conditions::{Truth, compare_glimpses};
use crate::response::same_text;
use crate::runtime::prelude::*;
use crate::runtime::value::{FieldCache, Glimpse, Record, Scratch};
use crate::syntax::sieves::{Comparand, Picking, Sieve, Test};
use crate::syntax::tree::{Branch, Expr, ExprKind, Form, Site};

impl Vm {
    /// Skips the items that fail the sieve, as the passes of the loop at `site` would. True if the next is known to get through.
    #[inline(always)]
    pub(super) fn sift(&mut self, iter: &Iter, sieve: &Sieve, site: Site) -> Result<bool> {
        let (skipped, gets_through) = match sieve.test {
            Test::Form(Form::TextTest(..)) if sieve.way.sites().is_empty() => self.sift_by_text(iter, sieve),
            Test::Truth if sieve.way.sites().is_empty() => self.sift_by_truth(iter, sieve),
            _ => self.sift_by_any(iter, sieve),
        };
        if skipped > 0 {
            self.tally_many(site, true, skipped);
            sieve.tallies.iter().for_each(|&(site, truth)| self.tally_many(site, truth, skipped));
            self.charge(skipped * (1 + sieve.cost as usize))?;
        }
        Ok(gets_through)
    }

    /// Does the passes of a comprehension that only picks, as far as that takes no call and `keep` takes the picks.
    #[inline(never)]
    pub(super) fn pick(
        &mut self,
        iter: &Iter,
        picking: &Picking,
        mut keep: impl FnMut(&mut Value) -> bool,
    ) -> Result<()> {
        let (sieve, [pick], mut kept) = (picking.clause.sieve.as_deref(), &mut *Scratch::new(), 0);
        let (passes, _) = iter.skip_records(
            #[inline(always)]
            |record| {
                if let Some(sieve) = sieve
                    && self.test_in_line(record, self.field_cache(sieve.site)?, sieve)? == sieve.failing
                {
                    return Some(true);
                }
                match &picking.field {
                    Some((way, site)) => {
                        self.follow(record, way)?.read_quickly(self.field_cache(*site)?, pick).then_some(())?
                    }
                    None => pick.put(record.to_value()),
                }
                keep(pick).then_some(())?;
                pick.vacate();
                kept += 1;
                Some(true)
            },
        );
        self.tally_many(picking.clause.site, true, passes);
        if let Some(guard) = picking.clause.conditions.first() {
            self.tally_many(guard.site, true, kept);
            self.tally_many(guard.site, false, passes - kept);
        }
        self.charge(passes * (1 + sieve.map_or(0, |sieve| sieve.cost as usize)) + kept * picking.cost as usize)
    }

    #[inline(always)]
    fn tally_many(&mut self, site: Site, truth: bool, count: usize) {
        self.sites[site as usize].tally[usize::from(truth)] += count as u64;
    }

    // Each kind of test has a copy of the loop, since most runs are too short to repay much setting up.
    #[inline(never)]
    fn sift_by_text(&self, iter: &Iter, sieve: &Sieve) -> (usize, bool) {
        #[inline(never)]
        fn is_same(a: &[u8], b: &[u8]) -> bool {
            same_text(a, b)
        }
        let Test::Form(Form::TextTest(is_wanted, wanted)) = &sieve.test else { return (0, false) };
        let wanted = wanted.as_bytes();
        self.sift_by(iter, sieve, #[inline(always)] |record, cache| {
            let is_equal = matches!(record.glimpse_cached(cache)?.0, Glimpse::Text(text) if text.len() == wanted.len() && is_same(text, wanted));
            Some(is_equal == *is_wanted)
        })
    }

    #[inline(never)]
    fn sift_by_truth(&self, iter: &Iter, sieve: &Sieve) -> (usize, bool) {
        self.sift_by(
            iter,
            sieve,
            #[inline(always)]
            |record, cache| Some(record.glimpse_cached(cache)?.0.is_true()),
        )
    }

    #[inline(never)]
    fn sift_by_any(&self, iter: &Iter, sieve: &Sieve) -> (usize, bool) {
        if let Test::Against(op, comparand) = &sieve.test {
            return self.sift_against(iter, sieve, *op, comparand);
        }
        self.sift_by(
            iter,
            sieve,
            #[inline(always)]
            |record, cache| self.test_for_sieve(record, cache, sieve),
        )
    }

    #[inline(never)]
    fn sift_against(&self, iter: &Iter, sieve: &Sieve, op: Comparison, comparand: &Comparand) -> (usize, bool) {
        let [right] = &mut *Scratch::new();
        let is_read = iter.has_many_records() && self.read_comparand(comparand, right);
        let Some((right, _)) = Glimpse::of(right).filter(|_| is_read) else { return (0, false) };
        self.sift_by(
            iter,
            sieve,
            #[inline(always)]
            |record, cache| compare_glimpses(self.follow(record, &sieve.way)?.glimpse_cached(cache)?.0, op, right),
        )
    }

    fn read_comparand(&self, Comparand { form, key }: &Comparand, out: &mut Value) -> bool {
        match *form {
            Form::Captured(slot) => self.peek_captured(slot, out),
            Form::Item(rows, index) => self.peek_item(rows, index, out),
            _ => self.peek_any_field(form, out) || key.is_some_and(|key| self.peek_own_field(form, key, out)),
        }
    }

    #[inline(never)]
    fn test_for_sieve(&self, record: Record, cache: &FieldCache, sieve: &Sieve) -> Option<bool> {
        self.test_in_line(record, cache, sieve)
    }

    #[inline(always)]
    fn test_in_line(&self, record: Record, cache: &FieldCache, sieve: &Sieve) -> Option<bool> {
        let (field, _) = self.follow(record, &sieve.way)?.glimpse_cached(cache)?;
        match &sieve.test {
            Test::Form(form) => Some(self.judge(field, form)?.0),
            Test::Truth => Some(field.is_true()),
            Test::Against(..) => None,
        }
    }

    #[inline(always)]
    fn sift_by(&self, iter: &Iter, sieve: &Sieve, test: impl Fn(Record, &FieldCache) -> Option<bool>) -> (usize, bool) {
        let Some(cache) = self.field_cache(sieve.site) else { return (0, false) };
        iter.skip_records(
            #[inline(always)]
            |record| Some(test(record, cache)? == sieve.failing),
        )
    }

    /// The truth of a loop's guard. Its first test is not made again if the pass `got_through` the sieve.
    #[inline(always)]
    pub(super) fn test_guard(&mut self, guard: &Branch, sieve: &Sieve, got_through: bool) -> Result<bool> {
        if got_through { self.test_branch_after(guard, !sieve.failing) } else { self.test_branch(guard) }
    }

    #[inline(always)]
    fn test_branch_after(&mut self, branch: &Branch, first: bool) -> Result<bool> {
        self.charge(branch.cost as usize)?;
        let truth = if matches!(branch.expr.form, Form::Other | Form::Fallback(_)) {
            self.test_after(&branch.expr, first)?.into()
        } else {
            first
        };
        Ok(self.tally(branch.site, truth))
    }

    /// The truth of an expression whose first test gave `first`.
    #[inline(never)]
    fn test_after(&mut self, expr: &Expr, first: bool) -> Result<Truth> {
        match &expr.kind {
            ExprKind::Not(operand) => Ok((!bool::from(self.test_after(operand, first)?)).into()),
            ExprKind::And(operands) | ExprKind::Or(operands) if let [operand, others @ ..] = &**operands => {
                let stops_at = matches!(expr.kind, ExprKind::Or(_));
                if self.test_branch_after(operand, first)? == stops_at {
                    Ok(stops_at.into())
                } else {
                    self.test_each(others, stops_at)
                }
            }
            _ => Ok(first.into()),
        }
    }
}
