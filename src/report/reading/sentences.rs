//! Puts the sentences of the explanation together.

use super::Reader;
use super::meaning::{Meaning, Note, Shape};
use crate::report::wording::{counted, number, series};
use crate::syntax::Span;

const MAX_SENTENCES: usize = 12;
const MAX_LINES_NAMED: usize = 12;

impl Meaning<'_> {
    /// The clauses that end a sentence about the value, each after a comma.
    pub(super) fn assumptions(&self) -> String {
        self.notes
            .iter()
            .filter_map(|note| if let Note::Assumption(clause) = note { Some(format!(", {clause}")) } else { None })
            .collect()
    }
}

impl<'a> Reader<'a> {
    /// Sends the person to a step that is not described.
    pub(super) fn point_to(&mut self, span: Span) {
        if self.is_cited {
            self.undescribed.push(self.line(span));
        }
    }

    /// The name of a value, or else where to find it.
    pub(super) fn name_of(&self, value: &Meaning, span: Span) -> String {
        value.name.clone().unwrap_or_else(|| format!("the value on line {}", self.line(span)))
    }

    pub(super) fn condition_or_line(&self, condition: Option<String>, span: Span) -> String {
        condition.unwrap_or_else(|| format!("the test on line {} says so", self.line(span)))
    }

    /// The guards from the `first` on, as one condition.
    pub(super) fn guarded_by(&self, first: usize) -> Option<String> {
        let guards = self.guards.get(first..).filter(|guards| !guards.is_empty())?;
        let mut clauses: Vec<_> =
            guards.iter().map(|(guard, span)| self.condition_or_line(guard.clone(), *span)).collect();
        clauses.dedup();
        if clauses.len() > 1 {
            clauses
                .iter_mut()
                .filter(|clause| clause.contains(" or "))
                .for_each(|clause| *clause = format!("({clause})"));
        }
        Some(clauses.join(" and "))
    }

    /// ` for each of the accounts`, for a result that is made anew in each pass of the loop at this depth.
    pub(super) fn for_each(&self, depth: usize) -> String {
        let pass = depth.checked_sub(1).and_then(|outer| self.passes.get(outer));
        pass.map_or(String::new(), |pass| format!(" for each of the {}", pass.noun))
    }

    /// Adds a sentence, which starts in lower case, with the guards before it and the notes of the values that it names.
    pub(super) fn say(&mut self, span: Span, action: String, values: &[&Meaning<'a>]) {
        if !self.is_cited {
            return;
        }
        let all = Meaning::derived(None, values);
        self.define(&all, span);
        let mut sentence = match self.guarded_by(0) {
            Some(guards) => format!("Where {guards}, {action}{}.", all.assumptions()),
            None => format!("{action}{}.", all.assumptions()),
        };
        sentence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        self.add_sentence(span, sentence);
    }

    fn add_sentence(&mut self, span: Span, sentence: String) {
        let explanation = &mut self.reading.explanation;
        if explanation.contains(&sentence) {
        } else if explanation.len() < MAX_SENTENCES {
            explanation.push(sentence);
        } else {
            self.point_to(span);
        }
    }

    /// Says that a loop goes on with those of its items for which a condition holds, or without them.
    pub(super) fn say_filter(&mut self, verb: &str, condition: &Meaning<'a>, span: Span, [failed, held]: [u64; 2]) {
        let Some(pass) = self.passes.last() else { return };
        let verb = if matches!(condition.shape, Shape::Truth { is_join: true, .. }) && verb == "kept" {
            "matched"
        } else {
            verb
        };
        let looked_at = if pass.stops_early { " that were looked at" } else { "" };
        let (amount, caveat) = match self.stated(held) {
            Some(held) => {
                (format!("{} of {}{looked_at}", number(held), counted(failed + held, &pass.counted)), &*pass.caveat)
            }
            None => (format!("the {}", pass.counted), ""),
        };
        let was_silent = pass.said == Some(self.reading.explanation.len());
        let action = format!("{verb} {amount} where {}{caveat}", self.condition_or_line(condition.name.clone(), span));
        self.say(span, action, &[condition]);
        if let Some(pass) = self.passes.last_mut().filter(|_| was_silent) {
            pass.said = Some(self.reading.explanation.len());
        }
    }

    /// Describes a formula whose value is printed or returned, since nothing else will.
    pub(super) fn say_shown(&mut self, value: &Meaning<'a>, span: Span) {
        if value.shape == Shape::Formula
            || value.is_compound && !matches!(value.shape, Shape::Truth { .. } | Shape::Constant(_))
        {
            match &value.name {
                Some(name) => {
                    self.say(span, format!("worked out {name}{}", self.for_each(self.passes.len())), &[value])
                }
                None => self.point_to(span),
            }
        } else if let Some(index) = value.container().filter(|&index| self.containers[index].is_fixed) {
            let members = self.containers[index].members.clone().into_iter().map(|(_, member)| member);
            members.filter(|member| member.container().is_none()).for_each(|member| self.say_shown(&member, span));
        } else if self.is_cited {
            self.define(value, span);
        }
    }

    fn define(&mut self, value: &Meaning, span: Span) {
        for note in &value.notes {
            if let Note::Definition(definition) = note {
                self.add_sentence(span, definition.clone());
            }
        }
    }

    pub(super) fn conclude(&mut self, answer: Option<Meaning<'a>>) {
        if let Some((answer, last)) = answer.as_ref().zip(self.program.outline.last()) {
            self.say_shown(answer, last.span);
        }
        let cited = self.traced.cited.iter().map(|&position| self.program.outline[position].span);
        if self.reading.explanation.is_empty() && self.undescribed.is_empty() {
            self.is_cited = true;
            match (answer.filter(|answer| answer.constants().is_empty()), cited.clone().next_back()) {
                (Some(answer @ Meaning { name: Some(_), .. }), Some(span))
                    if answer.data().is_some() || matches!(answer.shape, Shape::Truth { .. }) =>
                {
                    let verb = if answer.data().is_some() { "read" } else { "checked whether" };
                    self.say(span, format!("{verb} {}", self.name_of(&answer, span)), &[&answer])
                }
                _ => cited.for_each(|span| self.point_to(span)),
            }
        }
        self.undescribed.sort_unstable();
        self.undescribed.dedup();
        let mut lines: Vec<_> = self.undescribed.iter().take(MAX_LINES_NAMED).map(ToString::to_string).collect();
        lines.extend((self.undescribed.len() > MAX_LINES_NAMED).then(|| "later ones".into()));
        let what = if self.reading.explanation.is_empty() { "what was done" } else { "the other steps" };
        if !lines.is_empty() {
            let plural = if lines.len() == 1 { "" } else { "s" };
            self.reading.explanation.push(format!("See line{plural} {} for {what}.", series(&lines, "and")));
        }
    }
}
