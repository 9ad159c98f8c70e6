//! Which name or value was probably meant, for hints and warnings.

/// Longer texts are not compared, since the comparison is quadratic.
const LONGEST: usize = 64;

/// How two texts are alike, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    /// They differ only in case, blanks and punctuation.
    Spelling,
    /// They differ by this many edits besides, none of them to a digit.
    Typo(usize),
    /// The other has more words, or a longer ending: `Won` and `Closed Won`, `Telecom` and `Telecommunications`.
    Part,
}

/// A text that was looked for and not found.
pub(crate) struct Wanted<'a> {
    text: &'a str,
    folded: String,
}

fn folded(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'a> Wanted<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, folded: if text.len() > LONGEST { String::new() } else { folded(text) } }
    }

    /// `None` for the same text, and for one that is not alike.
    pub(crate) fn likeness(&self, other: &str) -> Option<Likeness> {
        if self.folded.is_empty() || other.len() > LONGEST || other == self.text {
            return None;
        }
        let (own, theirs) = (&self.folded, folded(other));
        let numbers = |text: &'_ str| {
            text.split(|c: char| !c.is_ascii_digit())
                .filter(|run| !run.is_empty())
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let (len, has_same_numbers) = (own.chars().count(), || numbers(self.text) == numbers(other));
        if *own == theirs {
            return has_same_numbers().then_some(Likeness::Spelling);
        }
        let negates = |long: &str, short: &str| {
            long.strip_suffix(short).is_some_and(|prefix| ["un", "in", "im", "ab"].contains(&prefix))
        };
        if negates(own, &theirs) || negates(&theirs, own) {
            return None;
        }
        let allowed = (len / 4).min(2);
        if own.len().abs_diff(theirs.len()) <= 2 * allowed
            && let edits = strsim::osa_distance(own, &theirs)
            && edits <= allowed
            && has_same_numbers()
        {
            return Some(Likeness::Typo(edits));
        }
        let is_word = || other.split(|c: char| !c.is_alphanumeric()).any(|word| folded(word) == *own);
        let is_stem = len >= 5 && theirs.starts_with(own) || theirs.chars().count() >= 5 && own.starts_with(&theirs);
        (len >= 3 && !own.contains(|c: char| c.is_ascii_digit()) && theirs.len() != own.len() && (is_stem || is_word()))
            .then_some(Likeness::Part)
    }

    pub(crate) fn nearest<'c>(&self, candidates: impl IntoIterator<Item = &'c str>) -> Option<(Likeness, &'c str)> {
        let alike = candidates.into_iter().filter_map(|candidate| Some((self.likeness(candidate)?, candidate)));
        alike.min_by_key(|&(likeness, candidate)| (likeness, candidate.len(), candidate))
    }
}

/// The hint for a name that was not found. Something has failed already, so two edits of a short name are worth a guess.
pub(crate) fn suggest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let (lowered, allowed, sought) = (wanted.to_lowercase(), (wanted.chars().count() / 2).min(2), Wanted::new(wanted));
    let scored = candidates.into_iter().filter(|&candidate| candidate != wanted).filter_map(|candidate| {
        let is_comparable = wanted.len() <= LONGEST && candidate.len().abs_diff(wanted.len()) <= 2 * allowed;
        let edits = is_comparable.then(|| strsim::osa_distance(&lowered, &candidate.to_lowercase()));
        let typo = edits.filter(|&edits| edits <= allowed).map(Likeness::Typo);
        let likeness = [sought.likeness(candidate), typo].into_iter().flatten().min()?;
        Some((likeness, edits.unwrap_or(usize::MAX), candidate))
    });
    scored.min().map(|(.., candidate)| format!("Did you mean '{}'?", candidate.escape_debug()))
}
