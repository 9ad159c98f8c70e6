//! A description of a response that is small enough for a prompt.
//!
//! [`summary`] reads every value once. A [`view`] is what is shown of that at one level of detail, and
//! the profile is the most detailed view that fits.

pub(crate) mod dates;
mod formats;
mod layout;
mod lines;
mod numerals;
mod prose;
mod summary;
mod texts;
mod view;

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::quoting::{cut, visible};
use super::{InputError, Response};
use summary::Summary;
use view::{DETAILS, Page};

/// What a model needs to know about a response to write a script for it, from [`Response::describe`].
///
/// `Display` gives the text for a prompt, and `Serialize` the same as JSON. Each is fitted to the size on its own,
/// the JSON as it is without indentation, and says what it left out. Both quote real values from the response.
#[derive(Clone)]
pub struct Profile {
    name: String,
    summary: Arc<Summary>,
    max_bytes: usize,
}

impl Response {
    /// Profiles the response, in time proportional to its size. `name` is the variable that scripts will know it by.
    ///
    /// ```
    /// let deals: puffadder::Response = r#"{"deals": [
    ///     {"stage": "Won", "amount": "$1,200.00", "closed": "2025-03-31"},
    ///     {"stage": "Lost", "amount": "$80.50", "closed": null}
    /// ]}"#.parse()?;
    ///
    /// let profile = deals.describe("crm").with_max_bytes(2000).to_string();
    ///
    /// assert!(profile.contains(r#"list at crm["deals"], 2 items"#));
    /// assert!(profile.contains(r#""closed" (50% null): str, date "%Y-%m-%d""#));
    /// # Ok::<(), puffadder::InputError>(())
    /// ```
    pub fn describe(&self, name: &str) -> Profile {
        let summary = Arc::new(Summary::of_document(&self.0));
        Profile { name: visible(cut(name, 200).0), summary, max_bytes: Profile::DEFAULT_MAX_BYTES }
    }

    /// The response, unless it holds prose: a text of 2,000 characters or more. The error says where.
    ///
    /// A script can count and search prose but cannot understand it, so a host may prefer to handle it another way.
    pub fn refuse_prose(self) -> Result<Self, InputError> {
        prose::find(&self.0).map_or(Ok(self), |message| Err(InputError::new(message)))
    }
}

impl Profile {
    /// The size that a profile has at most, unless the host sets another.
    pub const DEFAULT_MAX_BYTES: usize = 4000;

    /// Sets the size. To fit it, a profile shows fewer values, then none, and then fewer fields.
    #[must_use]
    pub fn with_max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// The most detailed page whose `size` is within the limit.
    fn fitted(&self, size: impl Fn(&Page) -> usize) -> Option<Page> {
        let fitting = |detail, reach| {
            Some(Page::new(&self.name, &self.summary, detail, reach)).filter(|page| size(page) <= self.max_bytes)
        };
        let [.., barest] = &DETAILS;
        DETAILS.iter().find_map(|detail| fitting(detail, usize::MAX)).or_else(|| {
            let (mut best, mut reach) = (fitting(barest, 0)?, 0);
            for step in (0..u16::BITS).rev().map(|bit| 1 << bit) {
                if let Some(page) = fitting(barest, reach + step) {
                    (best, reach) = (page, reach + step);
                }
            }
            Some(best)
        })
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NO_ROOM: &str = "Left out: everything.";
        match self.fitted(|page| lines::write(page).len()) {
            Some(page) => formatter.write_str(&lines::write(&page)),
            None => formatter.write_str(cut(NO_ROOM, self.max_bytes).0),
        }
    }
}

impl Serialize for Profile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A page with no room for even its first line is null.
        self.fitted(|page| serde_json::to_vec(page).map_or(usize::MAX, |json| json.len())).serialize(serializer)
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Profile").field("name", &self.name).finish_non_exhaustive()
    }
}
