//! Finds the loops whose passes begin by testing a field of the loop's record.
//!
//! Most loops over records are filters. A record that such a test turns away needs no pass of its own, so the evaluator
//! goes over runs of them in a loop that does nothing else. The same holds for a record that is only picked from.

use super::tree::{Branch, Clause, Expr, ExprKind, Form, Site, Stmt, StmtKind, Target, Way};

/// The first thing that a loop's guard tests.
#[derive(Debug)]
pub(crate) struct Sieve {
    /// The field, from the loop's record.
    pub(crate) way: Way,
    pub(crate) site: Site,
    /// The form of its comparison, or none if its truth is tested.
    pub(crate) test: Option<Form>,
    /// The answer of that test which fails the guard, whatever else the guard holds.
    pub(crate) failing: bool,
    /// The branches that a failing pass goes through, and which way.
    pub(crate) tallies: Vec<(Site, bool)>,
    /// Their steps.
    pub(crate) cost: u32,
}

impl Sieve {
    /// A pass gets past the `guard` if its truth is `wanted`.
    pub(super) fn of(target: &Target, guard: &Branch, wanted: bool) -> Option<Box<Self>> {
        let Target::Store(variable) = target else { return None };
        let (mut first, mut failing, mut tallies, mut cost) =
            (&guard.expr, !wanted, vec![(guard.site, !wanted)], guard.cost);
        loop {
            match (&first.kind, failing) {
                (ExprKind::Not(operand), _) => (first, failing) = (operand, !failing),
                (ExprKind::And(operands), false) | (ExprKind::Or(operands), true) => {
                    let operand = operands.first()?;
                    tallies.push((operand.site, failing));
                    (first, cost) = (&operand.expr, cost + operand.cost);
                }
                _ => break,
            }
        }
        let (field, test): (&Expr, _) = match (&first.kind, first.form) {
            (_, Form::SlotTest(_, right)) if right == variable.slot => return None,
            (_, Form::Other | Form::Fallback(_)) => return None,
            (ExprKind::Compare(_, operands, _), form) => (&operands[0], Some(form)),
            _ => (first, None),
        };
        let (record, way, site) = field.form.as_field()?;
        (record == variable.slot).then(|| Box::new(Self { way, site, test, failing, tallies, cost }))
    }
}

/// A comprehension that only picks from records, such as `[r["amount"] for r in rows if r["won"]]`.
#[derive(Clone, Copy)]
pub(crate) struct Picking<'a> {
    /// The innermost clause. If it has a condition, its sieve is the whole of that.
    pub(crate) clause: &'a Clause,
    /// The field that is picked, or none for the record itself.
    pub(crate) field: Option<(Way, Site)>,
    /// The steps for each pick.
    pub(crate) cost: u32,
}

impl<'a> Picking<'a> {
    pub(crate) fn of(clauses: &'a [Clause], element: &Branch) -> Option<Self> {
        let clause = clauses.last()?;
        let Target::Store(variable) = &clause.target else { return None };
        let (record, field) = match element.expr.form {
            Form::Slot(record) => (record, None),
            form => form.as_field().map(|(record, way, site)| (record, Some((way, site))))?,
        };
        let is_sifted = match (&*clause.conditions, &clause.sieve) {
            ([_], Some(sieve)) => sieve.tallies.len() == 1,
            (conditions, _) => conditions.is_empty(),
        };
        (is_sifted && record == variable.slot).then_some(Self { clause, field, cost: element.cost })
    }
}

/// For a loop's body that is one `if`, or begins with `if ...: continue`: that test, the truth with which a pass gets past it,
/// and what the pass then runs.
pub(crate) fn guard_of(body: &[Stmt]) -> Option<(&Branch, bool, &[Stmt])> {
    let [Stmt { kind: StmtKind::If(arms, otherwise), .. }, rest @ ..] = body else { return None };
    let ([(test, block)], []) = (&**arms, &**otherwise) else { return None };
    match (&**block, rest) {
        ([Stmt { kind: StmtKind::Continue, .. }], _) => Some((test, false, rest)),
        (_, []) => Some((test, true, block)),
        _ => None,
    }
}
