//! Looks for phrases in what somebody wrote.

/// Whether `sentence` has one of the lower-case `phrases` as whole words.
pub(crate) fn has_any(sentence: &str, phrases: &[&str]) -> bool {
    let words = sentence.to_lowercase().replace('’', "'");
    let is_whole = |(at, phrase): (usize, &str)| {
        !words[..at].ends_with(char::is_alphanumeric)
            && !words[at + phrase.len()..].starts_with(char::is_alphanumeric)
    };
    phrases
        .iter()
        .any(|phrase| words.contains(phrase) && words.match_indices(phrase).any(is_whole))
}
