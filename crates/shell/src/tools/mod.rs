//! What is known of other programs, as three tables. To teach `ctx` a tool, add rows to them.

pub(crate) mod closings;
mod pattern;
pub(crate) mod runners;
pub(crate) mod wrappers;

/// `python3.12` as `python`.
fn unversioned(program: &str) -> &str {
    program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// Whether `word` is in a list that is separated by spaces.
pub(crate) fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
