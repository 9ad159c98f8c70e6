//! Bounds the depth of the tree from the tokens alone, because the parser recurses as it builds and drops it.

use rustpython_parser::Tok;

use super::tokens::Token;
use super::{Refusal, Result};

const MAX_DEPTH: usize = 500;

/// The depth of the expression being read inside one pair of brackets.
#[derive(Default)]
struct Group {
    /// Operators that nest what follows them, such as `lambda` and `else`, since the last comma.
    prefixes: usize,
    /// Operators in the current operand of `and`, `or` or a comparison. Each may add a level.
    operators: usize,
    /// The deepest bracketed group in that operand.
    deepest_child: usize,
    /// The deepest operand since the last comma.
    deepest_operand: usize,
    /// The deepest item before the last comma.
    deepest_item: usize,
    /// Lambdas whose parameters are still being read, where a comma does not end the item.
    open_lambdas: usize,
}

impl Group {
    fn depth(&self) -> usize {
        self.deepest_item.max(self.prefixes + self.deepest_operand.max(self.operators + self.deepest_child))
    }

    fn end_operand(&mut self) {
        self.deepest_operand = self.deepest_operand.max(self.operators + self.deepest_child);
        (self.operators, self.deepest_child) = (0, 0);
    }
}

/// An upper bound on the depth of the tree, to within a small factor.
pub(super) fn bound(tokens: &[Token]) -> Result<usize> {
    let (mut group, mut outer_groups) = (Group::default(), Vec::new());
    // Each `elif` nests the rest of its chain one level deeper.
    let (mut block_depth, mut elifs, mut outer_blocks) = (0, 0, Vec::new());
    let (mut deepest, mut at_line_start) = (0, true);
    for (token, range) in tokens {
        if at_line_start && !matches!(token, Tok::Elif | Tok::Else | Tok::Indent | Tok::Dedent) {
            elifs = 0;
        }
        at_line_start = matches!(token, Tok::Newline | Tok::Indent | Tok::Dedent);
        match token {
            Tok::Name { .. } | Tok::Int { .. } | Tok::Float { .. } | Tok::Complex { .. } | Tok::String { .. } => {}
            Tok::True | Tok::False | Tok::None => {}
            Tok::Indent => {
                outer_blocks.push((block_depth, elifs));
                block_depth += std::mem::take(&mut elifs) + 2;
            }
            Tok::Dedent => (block_depth, elifs) = outer_blocks.pop().unwrap_or_default(),
            Tok::Elif => elifs += 1,
            Tok::Newline | Tok::Semi if outer_groups.is_empty() => group = Group::default(),
            Tok::Lpar | Tok::Lsqb | Tok::Lbrace => {
                group.operators += 1;
                outer_groups.push(std::mem::take(&mut group));
            }
            Tok::Rpar | Tok::Rsqb | Tok::Rbrace => {
                let depth = group.depth() + 1;
                group = outer_groups.pop().unwrap_or_default();
                group.deepest_child = group.deepest_child.max(depth);
            }
            Tok::Comma if group.open_lambdas == 0 => group = Group { deepest_item: group.depth(), ..Group::default() },
            Tok::And | Tok::Or => group.end_operand(),
            Tok::Lambda => {
                group.open_lambdas += 1;
                group.prefixes += 2;
            }
            Tok::Colon if group.open_lambdas > 0 => group.open_lambdas -= 1,
            Tok::If | Tok::Else | Tok::For | Tok::Yield | Tok::ColonEqual => group.prefixes += 1,
            _ => group.operators += 1,
        }
        deepest = deepest.max(block_depth + elifs + outer_groups.len() + group.depth());
        if deepest > MAX_DEPTH {
            return Err(Refusal::too_large(*range, format!("the script is nested more than {MAX_DEPTH} levels deep")));
        }
    }
    Ok(deepest)
}
