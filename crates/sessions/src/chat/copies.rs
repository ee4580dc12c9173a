//! Tells whether one record of a chat holds a message of another.
//!
//! The two differ in more than time: a platform shows a mention as a name, renders Markdown, and splits a long reply.

use ctx_step::{Message, Speaker};
use jiff::{SignedDuration, Timestamp};

/// A request may wait this long in the agent's queue.
const NEAR: SignedDuration = SignedDuration::from_mins(10);
/// A text with fewer letters is only the copy of an equal one.
const DISTINCT: usize = 12;

pub(super) struct Copies {
    /// By time. A message that has been matched as a whole is emptied, since "ok" can be said twice.
    known: Vec<(Timestamp, String)>,
}

fn letters(text: &str) -> String {
    let words = text
        .split_whitespace()
        .filter(|word| !word.starts_with('@') && !word.starts_with("<@"));
    let letters: String = words
        .flat_map(str::chars)
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect();
    if letters.is_empty() {
        text.trim().to_owned()
    } else {
        letters
    }
}

impl Copies {
    pub(super) fn new<'a>(known: impl Iterator<Item = (Timestamp, &'a str)>) -> Self {
        let mut known: Vec<_> = known.map(|(at, text)| (at, letters(text))).collect();
        known.sort_by_key(|(at, _)| *at);
        Self { known }
    }

    pub(super) fn holds(&mut self, message: &Message) -> bool {
        let own = letters(&message.text);
        let start = self
            .known
            .partition_point(|(at, _)| message.at.duration_since(*at) > NEAR);
        let end = self
            .known
            .partition_point(|(at, _)| at.duration_since(message.at) <= NEAR);
        let near = &mut self.known[start..end];
        let equal = near
            .iter_mut()
            .filter(|(_, text)| *text == own)
            .min_by_key(|(at, _)| at.duration_since(message.at).abs());
        if let Some((_, text)) = equal {
            text.clear();
            return true;
        }
        let is_in = |part: &str, whole: &str| part.len() >= DISTINCT && whole.contains(part);
        // A person may quote a known text and add to it, so in their message it has to be a whole line.
        let adds_little = |text: &str| {
            message.speaker != Speaker::Person
                || message.text.lines().any(|line| letters(line) == text)
        };
        near.iter()
            .any(|(_, text)| is_in(&own, text) || (is_in(text, &own) && adds_little(text)))
    }
}
