//! Cuts text to size without splitting a character.

use std::borrow::Cow;

const ELLIPSIS: &str = "…";

/// At most `max` bytes of `text`, ending in an ellipsis if anything was cut.
pub fn shorten(text: &str, max: usize) -> Cow<'_, str> {
    if text.len() <= max {
        return Cow::Borrowed(text);
    }
    let Some(room) = max.checked_sub(ELLIPSIS.len()) else {
        return Cow::Borrowed("");
    };
    let kept = &text[..text.floor_char_boundary(room)];
    let whole_words = kept
        .rfind(' ')
        .filter(|space| kept.len() - space <= 12 && *space > 0);
    Cow::Owned(format!(
        "{}{ELLIPSIS}",
        kept[..whole_words.unwrap_or(kept.len())].trim_end()
    ))
}

/// At most `max` bytes from both ends of `text`: a pasted log has its question before or after it.
pub fn head_and_tail(text: &str, max: usize) -> Cow<'_, str> {
    if text.len() <= max || max < 120 {
        return shorten(text, max);
    }
    let tail = &text[text.ceil_char_boundary(text.len() - max / 3)..];
    let start = tail
        .find('\n')
        .filter(|at| *at < tail.len() / 2)
        .or(tail.find(' ').filter(|at| *at < tail.len() / 2));
    let tail = tail[start.unwrap_or(0)..].trim_start();
    Cow::Owned(format!(
        "{}\n{ELLIPSIS}{tail}",
        shorten(text, max - tail.len() - 1 - ELLIPSIS.len())
    ))
}

/// `text` with every run of white space turned into one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// "1 commit", "2 commits".
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// The sentences of `text`, each with its closing mark. A line end also ends a sentence.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let ends = |&(at, c): &(usize, char)| match c {
            '\n' | '。' | '！' | '？' => true,
            '.' | '!' | '?' => {
                let abbreviated = ["e.g", "i.e", " vs", " etc"]
                    .iter()
                    .any(|short| rest[..at].ends_with(short));
                rest[at + 1..].starts_with(' ') && !abbreviated
            }
            _ => false,
        };
        let end = rest
            .char_indices()
            .find(ends)
            .map_or(rest.len(), |(at, c)| at + c.len_utf8());
        let (sentence, after) = rest.split_at(end);
        rest = after;
        (!sentence.is_empty()).then(|| sentence.trim_end())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn file_names_and_abbreviations_end_no_sentence() {
        let found: Vec<_> = sentences("Edit a.py, e.g. now. Then test!\n好。再来").collect();
        assert_eq!(
            found,
            ["Edit a.py, e.g. now.", "Then test!", "好。", "再来"]
        );
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// https://github.com/RightNow-AI/openfang/issues/74
        #[test]
        fn shortening_keeps_to_the_budget_and_to_whole_characters(text in "[a–好🙂 \n]{0,200}", max in 0usize..400) {
            let short = shorten(&text, max);
            prop_assert!(short.len() <= max && text.starts_with(short.trim_end_matches(ELLIPSIS)));
            prop_assert!(head_and_tail(&text, max).len() <= max);
        }
    }
}
