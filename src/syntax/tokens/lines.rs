//! Logical lines: their indentation, and whether `match` and `case` are keywords in them.

use rustpython_parser::Tok;
use rustpython_parser::text_size::TextRange;

use super::{Lexer, is_named};
use crate::syntax::{Refusal, Result};

#[derive(Clone, Copy, Default)]
struct Indentation {
    /// With a tab stop at every eighth column.
    columns: usize,
    /// With a tab as one column. Lines must compare alike by both measures.
    characters: usize,
}

#[derive(Clone, Copy, Default)]
struct Block {
    indentation: Indentation,
    holds_cases: bool,
}

impl Lexer<'_> {
    /// Reads all the source, or stops at a line that fits no block and tells why.
    pub(super) fn lines(&mut self) -> Result<Option<Refusal>> {
        let (mut blocks, mut follows_match) = (Vec::new(), false);
        while self.peek().is_some() {
            let (start, indentation) = (self.at, self.indentation()?);
            if self.peek() == Some(b'#') {
                self.skip_comment();
            }
            if self.eat(b'\n') || self.peek().is_none() {
                continue;
            }
            let block = match self.find_block(&mut blocks, Block { indentation, holds_cases: follows_match }, start) {
                Ok(block) => block,
                Err(misindented) => return Ok(Some(misindented)),
            };
            let first = self.tokens.len();
            self.code()?;
            follows_match = false;
            match &mut self.tokens[first..] {
                [(word, _), ..] if block.holds_cases && is_named(word, "case") => *word = Tok::Case,
                // No simple statement ends in a colon.
                [(word, _), .., (Tok::Colon, _)] if is_named(word, "match") => {
                    (*word, follows_match) = (Tok::Match, true)
                }
                _ => {}
            }
            // The parser would take the subject of `match x,:` for `x`.
            if let [(Tok::Match, start), .., (Tok::Comma, end), _] = self.tokens[first..] {
                self.tokens.insert(self.tokens.len() - 1, (Tok::Rpar, TextRange::empty(end.end())));
                self.tokens.insert(first + 1, (Tok::Lpar, TextRange::empty(start.end())));
            }
            let end = self.at;
            self.eat(b'\n');
            self.push(Tok::Newline, end);
        }
        blocks.iter().for_each(|_| self.insert(Tok::Dedent, self.at));
        Ok(None)
    }

    fn indentation(&mut self) -> Result<Indentation> {
        // Where backslashes join blank lines to the code, the first that is indented decides.
        let (mut columns, mut characters, mut joined_at) = (0, 0, None);
        loop {
            (columns, characters) = match self.peek() {
                Some(b' ') => (columns + 1, characters + 1),
                Some(b'\t') => ((columns / 8 + 1) * 8, characters + 1),
                Some(b'\x0c') => (0, 0),
                Some(b'\\') => {
                    joined_at = joined_at.or((columns > 0).then_some((columns, columns)));
                    self.join_lines()?;
                    continue;
                }
                _ => break,
            };
            self.at += 1;
        }
        let (columns, characters) = joined_at.unwrap_or((columns, characters));
        Ok(Indentation { columns, characters })
    }

    /// The block of the line that began at `start`. It is `new` if the line is indented further than the one before.
    fn find_block(&mut self, blocks: &mut Vec<Block>, new: Block, start: usize) -> Result<Block> {
        let (own, innermost) = (new.indentation, |blocks: &[Block]| blocks.last().copied().unwrap_or_default());
        let outer = innermost(blocks).indentation;
        if own.columns > outer.columns && own.characters > outer.characters {
            blocks.push(new);
            self.push(Tok::Indent, start);
        }
        while blocks.pop_if(|block| own.columns < block.indentation.columns).is_some() {
            self.insert(Tok::Dedent, self.at);
        }
        let found = innermost(blocks);
        if own.columns == found.indentation.columns && own.characters == found.indentation.characters {
            Ok(found)
        } else if own.columns < outer.columns && own.columns != found.indentation.columns {
            Err(Refusal::indentation(self.at, "unindent does not match any outer indentation level"))
        } else {
            Err(Refusal::raising("TabError", self.at, "inconsistent use of tabs and spaces in indentation"))
        }
    }
}
