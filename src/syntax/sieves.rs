//! Finds the loops whose passes begin by testing a field of the loop's record.
//!
//! Most loops over records are filters. A record that such a test turns away needs no pass of its own, so the evaluator
//! goes over runs of them in a loop that does nothing else. The same holds for a record that is only picked from.

use super::tree::{
    Branch, Clause, CompareOp, Comparison, Expr, ExprKind, Form, Site, Slot, Stmt, StmtKind, Target, Way,
};

/// The first thing that a loop's guard tests.
#[derive(Debug)]
pub(crate) struct Sieve {
    /// The field, from the loop's record.
    pub(crate) way: Way,
    pub(crate) site: Site,
    pub(crate) test: Test,
    /// The answer of that test which fails the guard, whatever else the guard holds.
    pub(crate) failing: bool,
    /// The branches that a failing pass goes through, and which way.
    pub(crate) tallies: Vec<(Site, bool)>,
    /// Their steps.
    pub(crate) cost: u32,
}

#[derive(Debug)]
pub(crate) enum Test {
    Truth,
    /// A comparison with a constant or a variable.
    Form(Form),
    /// A comparison with a part of another variable, as in a join: `deal["account"] == account["id"]`.
    Against(Comparison, Comparand),
}

/// An operand that no pass can change while it is skipped, and that can be read without a side effect.
#[derive(Debug)]
pub(crate) struct Comparand {
    pub(crate) form: Form,
    /// The key, if it is a field.
    pub(crate) key: Option<Slot>,
}

impl Comparand {
    fn of(operand: &Expr, loop_variable: Slot) -> Option<Self> {
        let is_steady = match operand.form {
            Form::Captured(slot) | Form::Field(slot, _) | Form::InnerField(slot, ..) => slot != loop_variable,
            Form::Item(rows, index) => rows != loop_variable && index.slot != loop_variable,
            _ => false,
        };
        let key = if let ExprKind::Field(field) = &operand.kind { Some(field.key) } else { None };
        is_steady.then_some(Self { form: operand.form, key })
    }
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
            (ExprKind::Compare(CompareOp::Rich(op), operands, _), Form::Other) => {
                (&operands[0], Test::Against(*op, Comparand::of(&operands[1], variable.slot)?))
            }
            (_, Form::Other | Form::Fallback(_)) => return None,
            (ExprKind::Compare(_, operands, _), form) => (&operands[0], Test::Form(form)),
            _ => (first, Test::Truth),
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
            ([_], Some(sieve)) => sieve.tallies.len() == 1 && !matches!(sieve.test, Test::Against(..)),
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
