//! What the words of a record say: a handover, a checkpoint or a file's name.

use crate::phrases::{self, List};

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric())
}

/// Whether `text` only stands in for what ought to have been written: "TBD", "see above".
pub fn is_placeholder(text: &str) -> bool {
    List::Placeholder.is(bare(text))
}

/// Whether the value of a label says that there is none so far.
pub fn is_unfilled(value: &str) -> bool {
    List::Unfilled.is(bare(value))
}

/// Whether a heading stands over tasks that are past.
pub fn is_past_heading(title: &str) -> bool {
    List::PastHeading.is_in(title)
}

/// Whether a key term belongs to a refusal, and names no other work.
pub fn is_refusal_word(term: &str) -> bool {
    List::RefusalWord.is(term)
}

/// The words of a path that say nothing about which work its file belongs to.
pub fn plain_file_words() -> impl Iterator<Item = &'static str> {
    phrases::vocabulary("plain-file-words")
}
