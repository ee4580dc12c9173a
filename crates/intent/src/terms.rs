//! The words of a message that say what it is about.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::word::is_unspaced;

fn set(name: &str) -> &'static HashSet<&'static str> {
    const NAMES: [&str; 5] = [
        "stop-words",
        "asking-words",
        "work-words",
        "shipping-words",
        "plain-words",
    ];
    static SETS: [OnceLock<HashSet<&str>>; 5] = [const { OnceLock::new() }; 5];
    let n = NAMES.iter().position(|known| *known == name).unwrap_or(0);
    SETS[n].get_or_init(|| crate::phrases::vocabulary(NAMES[n]).collect())
}

/// Whether a lower-case word is too common to search for.
pub fn is_stop_word(word: &str) -> bool {
    set("stop-words").contains(word)
}

/// The key terms of `text` that name its subject. What a question asks for, as "colour" in "what
/// colour is it?", is not among them, since an answer seldom repeats that word.
pub fn subject_terms(text: &str) -> Vec<String> {
    let lower = text.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).collect();
    let is_asked_for = |term: &str| {
        words
            .windows(2)
            .any(|pair| ["what", "which"].contains(&pair[0]) && pair[1] == term)
    };
    let mut terms = key_terms(text);
    terms.retain(|term| is_distinctive(term) && !is_asked_for(term));
    terms
}

/// Whether a key term names a subject, so that an answer cannot do without it. Everyday verbs and
/// adjectives do not, nor do the pairs that a script without spaces is cut into.
pub fn is_distinctive(term: &str) -> bool {
    const ENDINGS: [&str; 6] = ["", "s", "es", "ed", "ing", "ly"];
    let is_listed = |word: &str| set("plain-words").contains(word);
    let is_plain = |stem: &str| {
        // "Using" has lost an "e", and "stopped" has doubled its "p".
        let undoubled = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1))];
        let has_ending = stem.len() < term.len();
        is_listed(stem) || (has_ending && (is_listed(&format!("{stem}e")) || is_listed(undoubled)))
    };
    let mut stems = ENDINGS
        .iter()
        .filter_map(|ending| term.strip_suffix(ending));
    !term.starts_with(is_unspaced) && !stems.any(is_plain)
}

/// The distinct, lower-case words of `text` without stop words and without the words of asking ("any news on").
/// Text without spaces gives pairs of characters.
pub fn key_terms(text: &str) -> Vec<String> {
    terms_without(
        &text[..text.floor_char_boundary(4_000)],
        &["stop-words", "asking-words"],
    )
}

/// Like [`key_terms`], for a whole document.
pub fn all_terms(text: &str) -> Vec<String> {
    terms_without(&text[..text.floor_char_boundary(200_000)], &["stop-words"])
}

/// The distinct words of `text` that are in none of the word `lists`.
pub(crate) fn terms_without(text: &str, lists: &[&str]) -> Vec<String> {
    let sets: Vec<_> = lists.iter().map(|name| set(name)).collect();
    let is_empty = |word: &str| sets.iter().any(|set| set.contains(word));
    let mut text = text.to_lowercase().replace('’', "'");
    if text.contains(is_unspaced) {
        // Without spaces, the empty words have to be cut out before the rest is paired.
        let mut empty: Vec<_> = sets
            .iter()
            .copied()
            .flatten()
            .copied()
            .filter(|word| word.starts_with(is_unspaced))
            .collect();
        empty.sort_by_key(|word| (std::cmp::Reverse(word.len()), *word));
        text = empty
            .into_iter()
            .fold(text, |text, word| text.replace(word, " "));
    }
    let mut terms = Vec::new();
    let chars: Vec<char> = text.chars().collect();
    for run in chars.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
        if is_unspaced(run[0]) {
            terms.extend(run.windows(2).map(String::from_iter));
        } else {
            let run = String::from_iter(run);
            let words = run
                .split(|c: char| !c.is_alphanumeric() && c != '\'')
                .map(|word| word.trim_matches('\'').trim_end_matches("'s"));
            terms.extend(
                words
                    .filter(|word| word.len() > 1 && !is_empty(&word.replace('\'', "")))
                    .map(str::to_owned),
            );
        }
    }
    let mut seen = HashSet::new();
    terms.retain(|term| seen.insert(term.clone()));
    terms
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_subject_is_left() {
        assert_eq!(
            super::key_terms("Any news on Ada's ledger-export, or didn't it happen?"),
            ["ada", "ledger", "export"]
        );
        assert_eq!(
            super::key_terms("之前那个退款接口做完了吗"),
            ["退款", "款接", "接口"]
        );
    }
}
