//! The commonest shapes of expression, recognised once, so that the evaluator need not look for them on every pass.

use super::tree::{
    Arguments, BinaryOp, CompareOp, Comparison, Expr, ExprKind, Shortcut, Site, Slot, Static, Statics, Variable,
};

/// A shortcut to what an expression's kind says in full. The evaluator falls back on the kind when the values do not fit.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Form {
    /// A variable or a constant.
    Slot(Slot),
    /// A variable that lives in a cell.
    Captured(Slot),
    /// `record["key"]`, where the record is a variable.
    Field(Slot, Site),
    /// `record["outer"]["key"]` and deeper: the way to the inner record, and the last site.
    InnerField(Slot, Way, Site),
    /// `i + 1` or `i - 1`: a variable and a whole number other than zero.
    Offset(Slot, i32),
    /// `rows[i]`, with an index that is a variable, a constant or an offset.
    Item(Slot, Index),
    /// `rows[i][j]`, with two such indexes.
    ItemOfItem(Slot, Index, Index),
    /// Any other subscript of a variable.
    Entry,
    /// `... == "text"` if the flag is set, and otherwise `... != "text"`.
    TextTest(bool, ShortText),
    /// A comparison with a constant that a float holds exactly.
    NumberTest(Comparison, f64),
    /// `... is None` if the flag is set, and otherwise `... is not None`.
    NoneTest(bool),
    /// Any other comparison with a variable or a constant.
    SlotTest(Comparison, Slot),
    /// `... in ("a", "b")` if the flag is set, and otherwise `not in`. The slot has a few constants, all of them short texts.
    MemberTest(bool, Slot),
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `... or default`, where the default is a constant.
    Fallback(Slot),
    /// `text.strip().lower()`: a chain of methods and subscripts that are given only constants. It has a site of its own.
    Derived(Site),
    Call,
    MethodCall,
    GetField,
    Get,
    Append,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Index {
    pub(crate) slot: Slot,
    pub(crate) offset: i32,
}

/// The sites of the fields that lead from a record to one inside it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Way {
    len: u8,
    sites: [Site; 4],
}

impl Way {
    fn then(mut self, site: Site) -> Option<Self> {
        *self.sites.get_mut(usize::from(self.len))? = site;
        Some(Self { len: self.len + 1, ..self })
    }

    #[inline(always)]
    pub(crate) fn sites(&self) -> &[Site] {
        self.sites.get(..usize::from(self.len)).unwrap_or_default()
    }
}

/// A [`Form::MemberTest`] searches its constants at no charge.
const MOST_MEMBERS: usize = 8;
/// Each link of a [`Form::Derived`] goes back through all those before it at no charge.
const MOST_LINKS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ShortText {
    len: u8,
    bytes: [u8; 32],
}

impl ShortText {
    pub(crate) fn of(text: impl AsRef<[u8]>) -> Option<Self> {
        let (text, mut bytes) = (text.as_ref(), [0; 32]);
        bytes.get_mut(..text.len())?.copy_from_slice(text);
        (text.len() < bytes.len()).then_some(Self { len: text.len() as u8, bytes })
    }

    #[inline(always)]
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len) % self.bytes.len()]
    }
}

impl Expr {
    /// The constant that this loads, if it is one.
    pub(super) fn constant<'a>(&self, statics: &'a Statics) -> Option<(Slot, &'a Static)> {
        match &self.kind {
            ExprKind::Load(Variable { slot, name, .. }) if slot.is_static() && name.is_empty() => {
                Some((*slot, &statics[slot.index as usize]))
            }
            _ => None,
        }
    }

    /// What a method is called on, or a subscript is taken of.
    #[inline(always)]
    fn previous_link(&self) -> Option<&Self> {
        match &self.kind {
            ExprKind::MethodCall(call) => Some(&call.receiver),
            ExprKind::Item(operands) => Some(&operands[0]),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn start_of_chain(&self) -> &Self {
        std::iter::successors(Some(self), |link| link.previous_link()).last().unwrap_or(self)
    }

    /// Whether it has the shape of a [`Form::Derived`]. One link alone is as quick to do as to look up.
    pub(super) fn is_derivation(&self, statics: &Statics) -> bool {
        if !matches!(self.form, Form::MethodCall | Form::Other) {
            return false;
        }
        let is_constant = |operand: &Self| operand.constant(statics).is_some();
        let (mut link, mut links) = (self, 0);
        while let Some(previous) = link.previous_link() {
            let takes_constants = match &link.kind {
                ExprKind::MethodCall(call) => {
                    let Arguments { positional, plain, .. } = &call.arguments;
                    call.shortcut == Shortcut::None && *plain && positional.iter().all(is_constant)
                }
                ExprKind::Item(operands) if let ExprKind::Slice(bounds) = &operands[1].kind => {
                    bounds.iter().flatten().all(is_constant)
                }
                ExprKind::Item(operands) => is_constant(&operands[1]),
                _ => false,
            };
            if !takes_constants || links == MOST_LINKS {
                return false;
            }
            (link, links) = (previous, links + 1);
        }
        links > 1 && matches!(link.form, Form::Slot(_) | Form::Field(..) | Form::InnerField(..))
    }
}

impl Form {
    pub(super) fn of(kind: &ExprKind, statics: &Statics) -> Self {
        match kind {
            ExprKind::Load(variable) => Self::Slot(variable.slot),
            ExprKind::LoadCell(variable) => Self::Captured(variable.slot),
            ExprKind::Field(field) => match (field.container.form, field.container.form.as_field()) {
                (Self::Slot(record), _) => Self::Field(record, field.site),
                (_, Some((record, way, outer))) if let Some(way) = way.then(outer) => {
                    Self::InnerField(record, way, field.site)
                }
                _ => Self::Other,
            },
            ExprKind::Item(operands) => match (operands[0].form, operands[1].form.as_index()) {
                (Self::Slot(rows), Some(index)) => Self::Item(rows, index),
                (Self::Item(rows, row), Some(column)) => Self::ItemOfItem(rows, row, column),
                (Self::Slot(_), None) => Self::Entry,
                _ => Self::Other,
            },
            ExprKind::Binary(op, operands) => Self::of_offset(*op, operands, statics).unwrap_or(match op {
                BinaryOp::Add => Self::Add,
                BinaryOp::Subtract => Self::Subtract,
                BinaryOp::Multiply => Self::Multiply,
                BinaryOp::Divide => Self::Divide,
                _ => Self::Other,
            }),
            ExprKind::Compare(op, operands, _) => match (operands[1].constant(statics), op, operands[1].form) {
                (Some((_, right)), ..) if let Some(form) = Self::of_test(*op, right) => form,
                (Some((right, Static::Tuple(members))), CompareOp::In | CompareOp::NotIn, _)
                    if are_few_texts(members, statics) =>
                {
                    Self::MemberTest(*op == CompareOp::In, right)
                }
                (_, CompareOp::Rich(op), Self::Slot(right)) => Self::SlotTest(*op, right),
                _ => Self::Other,
            },
            ExprKind::Or(operands)
                if let [_, last] = &**operands
                    && let Some((default, _)) = last.expr.constant(statics) =>
            {
                Self::Fallback(default)
            }
            ExprKind::Call(_) => Self::Call,
            ExprKind::MethodCall(call) => match call.shortcut {
                Shortcut::None => Self::MethodCall,
                Shortcut::GetField(_) => Self::GetField,
                Shortcut::Get | Shortcut::GetTotal => Self::Get,
                Shortcut::Append => Self::Append,
            },
            _ => Self::Other,
        }
    }

    /// For a field of a variable at any depth: the variable, the way to the record that holds the field, and its site.
    pub(super) fn as_field(self) -> Option<(Slot, Way, Site)> {
        match self {
            Self::Field(record, site) => Some((record, Way::default(), site)),
            Self::InnerField(record, way, site) => Some((record, way, site)),
            _ => None,
        }
    }

    pub(crate) fn as_index(self) -> Option<Index> {
        match self {
            Self::Slot(slot) => Some(Index { slot, offset: 0 }),
            Self::Offset(slot, offset) => Some(Index { slot, offset }),
            _ => None,
        }
    }

    fn of_offset(op: BinaryOp, [left, right]: &[Expr; 2], statics: &Statics) -> Option<Self> {
        let (Self::Slot(slot), Some((_, Static::Int(amount)))) = (left.form, right.constant(statics)) else {
            return None;
        };
        let amount = i32::try_from(amount).ok().filter(|&amount| amount != 0)?;
        match op {
            BinaryOp::Add => Some(Self::Offset(slot, amount)),
            BinaryOp::Subtract => Some(Self::Offset(slot, amount.checked_neg()?)),
            _ => None,
        }
    }

    fn of_test(op: CompareOp, right: &Static) -> Option<Self> {
        Some(match (op, right) {
            (CompareOp::Is | CompareOp::IsNot, Static::None) => Self::NoneTest(op == CompareOp::Is),
            (CompareOp::Rich(op @ (Comparison::Equal | Comparison::NotEqual)), Static::Text(text)) => {
                Self::TextTest(op == Comparison::Equal, ShortText::of(&**text)?)
            }
            (CompareOp::Rich(op), Static::Int(int)) => Self::NumberTest(op, i32::try_from(int).ok()?.into()),
            (CompareOp::Rich(op), &Static::Float { bits }) => Self::NumberTest(op, f64::from_bits(bits)),
            _ => return None,
        })
    }
}

fn are_few_texts(members: &[u32], statics: &Statics) -> bool {
    let is_short_text = |&member: &u32| statics[member as usize].as_text().and_then(ShortText::of).is_some();
    members.len() <= MOST_MEMBERS && members.iter().all(is_short_text)
}
