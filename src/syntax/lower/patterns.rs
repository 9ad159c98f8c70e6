//! Lowers `match` statements, and checks the names that their patterns capture.

use std::collections::BTreeSet;

use rustpython_parser::ast;

use super::scopes::Role;
use super::{Lowerer, span_of};
use crate::syntax::tree::{Case, Pattern, StmtKind, Target};
use crate::syntax::{Refusal, Result, Span};

type Captured<'a> = BTreeSet<&'a str>;

impl Lowerer<'_> {
    pub(super) fn match_statement(&mut self, node: &ast::StmtMatch) -> Result<StmtKind> {
        let subject = self.expr(&node.subject)?;
        let mut remaining = node.cases.len();
        let cases = self.each(&node.cases, |this, case| {
            remaining -= 1;
            if remaining > 0 && case.guard.is_none() {
                refuse_catch_all(&case.pattern)?;
            }
            // Patterns are charged as they are tried.
            let (pattern, _) = this.costed(|this| this.pattern(&case.pattern, &mut Captured::new()))?;
            let guard = case.guard.as_deref().map(|guard| this.condition(guard)).transpose()?;
            Ok(Case { pattern, guard, body: this.block(&case.body)? })
        })?;
        Ok(StmtKind::Match(subject, cases))
    }

    fn pattern<'p>(&mut self, pattern: &'p ast::Pattern, captured: &mut Captured<'p>) -> Result<Pattern> {
        let span = span_of(pattern);
        Ok(match pattern {
            ast::Pattern::MatchValue(node) => Pattern::Equal(self.expr(&node.value)?),
            ast::Pattern::MatchSingleton(node) => {
                Pattern::Identical(self.literal(&node.value, span).map(|kind| self.node(kind, span))?)
            }
            ast::Pattern::MatchAs(node) => {
                let inner =
                    node.pattern.as_deref().map(|inner| self.pattern(inner, captured).map(Box::new)).transpose()?;
                Pattern::Bind(inner, self.capture(node.name.as_deref(), captured, span)?)
            }
            ast::Pattern::MatchStar(node) => Pattern::Bind(None, self.capture(node.name.as_deref(), captured, span)?),
            ast::Pattern::MatchOr(node) => self.alternatives(&node.patterns, captured, span)?,
            ast::Pattern::MatchSequence(node) => {
                if node.patterns.iter().filter(|item| item.is_match_star()).count() > 1 {
                    return Err(Refusal::invalid(span, "multiple starred names in sequence pattern"));
                }
                let starred = node.patterns.iter().position(ast::Pattern::is_match_star);
                Pattern::Sequence {
                    items: self.each(&node.patterns, |this, item| this.pattern(item, captured))?,
                    starred,
                }
            }
            ast::Pattern::MatchMapping(node) => {
                let entries = node
                    .keys
                    .iter()
                    .zip(&node.patterns)
                    .map(|(key, value)| Ok((self.expr(key)?, self.pattern(value, captured)?)));
                Pattern::Mapping {
                    entries: entries.collect::<Result<_>>()?,
                    rest: self.capture(node.rest.as_deref(), captured, span)?,
                }
            }
            ast::Pattern::MatchClass(node) => {
                let class = self.expr(&node.cls)?;
                let positional = self.each(&node.patterns, |this, item| this.pattern(item, captured))?;
                let named = node.kwd_attrs.iter().zip(&node.kwd_patterns);
                let attributes = named.map(|(name, value)| Ok((name.as_str().into(), self.pattern(value, captured)?)));
                Pattern::Class { class, positional, attributes: attributes.collect::<Result<_>>()? }
            }
        })
    }

    fn alternatives<'p>(
        &mut self,
        alternatives: &'p [ast::Pattern],
        captured: &mut Captured<'p>,
        span: Span,
    ) -> Result<Pattern> {
        alternatives.iter().rev().skip(1).try_for_each(refuse_catch_all)?;
        let mut common: Option<Captured> = None;
        let lowered = self.each(alternatives, |this, alternative| {
            let mut names = Captured::new();
            let lowered = this.pattern(alternative, &mut names)?;
            if *common.get_or_insert_with(|| names.clone()) != names {
                return Err(Refusal::invalid(span, "alternative patterns bind different names"));
            }
            Ok(lowered)
        })?;
        common.into_iter().flatten().try_for_each(|name| note_capture(name, captured, span))?;
        Ok(Pattern::Any(lowered))
    }

    fn capture<'p>(
        &mut self,
        name: Option<&'p str>,
        captured: &mut Captured<'p>,
        span: Span,
    ) -> Result<Option<Target>> {
        let Some(name) = name else { return Ok(None) };
        note_capture(name, captured, span)?;
        Ok(Some(self.name_target(name, Role::Bound)))
    }
}

fn note_capture<'p>(name: &'p str, captured: &mut Captured<'p>, span: Span) -> Result<()> {
    if captured.insert(name) {
        Ok(())
    } else {
        Err(Refusal::invalid(span, format!("multiple assignments to name '{name}' in pattern")))
    }
}

/// Refuses a pattern that always matches, for use where others follow it.
fn refuse_catch_all(pattern: &ast::Pattern) -> Result<()> {
    match pattern {
        ast::Pattern::MatchAs(ast::PatternMatchAs { pattern: Some(inner), .. }) => refuse_catch_all(inner),
        ast::Pattern::MatchAs(node) => {
            let what = node.name.as_ref().map_or("wildcard".into(), |name| format!("name capture '{name}'"));
            Err(Refusal::invalid(span_of(pattern), format!("{what} makes remaining patterns unreachable")))
        }
        ast::Pattern::MatchOr(node) => node.patterns.iter().try_for_each(refuse_catch_all),
        _ => Ok(()),
    }
}
