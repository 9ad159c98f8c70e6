//! The cited statements as text.

use serde::Serialize;

use crate::syntax::tree::{Program, Stmt, StmtKind};

/// A top-level statement that an answer depends on, or several that share a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CodeBlock {
    first_line: usize,
    last_line: usize,
    text: String,
}

impl CodeBlock {
    /// Its first line, counted from 1.
    pub fn first_line(&self) -> usize {
        self.first_line
    }

    /// The last line that is part of the block.
    pub fn last_line(&self) -> usize {
        self.last_line
    }

    /// Its source.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// `cited` has the positions of statements, in order.
pub(super) fn blocks(program: &Program, cited: &[usize]) -> Vec<CodeBlock> {
    // These change how the rest is compiled.
    let is_future =
        |statement: &Stmt| matches!(&statement.kind, StmtKind::Import(import) if &*import.module == "__future__");
    let futures = (0..cited.last().copied().unwrap_or(0)).filter(|&position| is_future(&program.body[position]));
    let mut spans: Vec<_> =
        futures.chain(cited.iter().copied()).map(|position| program.outline[position].span).collect();
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    let mut blocks: Vec<CodeBlock> = Vec::new();
    for span in spans {
        let text = program.source.text().get(span.start as usize..span.end as usize).unwrap_or_default().trim_end();
        let first_line = program.source.line_of(span.start);
        let last_line = first_line + text.matches('\n').count();
        match blocks.last_mut() {
            Some(block) if block.last_line == first_line => {
                block.text.extend(["; ", text]);
                block.last_line = last_line;
            }
            _ => blocks.push(CodeBlock { first_line, last_line, text: text.into() }),
        }
    }
    blocks
}
