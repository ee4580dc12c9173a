//! Splits text into the terms that are indexed and searched for.
//!
//! `parseConfigFile` and `parse_config_file` give their three words and, beside the first, the whole name. Scripts
//! without spaces give pairs of characters and, beside each, its first character.

use std::ops::Range;

use frostem::{Algorithm, Stemmer};
use unicode_normalization::char::decompose_compatible;

/// Longer words are hashes or encoded data.
const MAX_WORD: usize = 64;

/// One word of a text.
pub(crate) struct Token {
    pub range: Range<usize>,
    /// How many words come before it, not counting extra ones.
    pub position: usize,
    /// Whether it stands beside the word of its position, and so is no part of a phrase.
    pub is_extra: bool,
}

impl Token {
    /// Sets `word` to this part of `text`, in lower case and without accents or underscores.
    pub(crate) fn spell(&self, text: &str, word: &mut String) {
        word.clear();
        for c in text[self.range.clone()].chars() {
            match c {
                '_' | '\u{300}'..='\u{36f}' => {}
                _ if c.is_ascii() => word.push(c.to_ascii_lowercase()),
                // Accents and full-width forms are dropped from Latin letters only. Elsewhere a
                // mark makes another letter.
                '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' | '\u{ff10}'..='\u{ff5a}' => {
                    decompose_compatible(c, |part| {
                        word.extend(part.to_lowercase().filter(|part| part.is_alphanumeric()));
                    });
                }
                _ => word.extend(c.to_lowercase()),
            }
        }
    }

    /// The term that this part of `text` is indexed under.
    pub(crate) fn term(&self, text: &str) -> String {
        let mut word = String::new();
        self.spell(text, &mut word);
        term(&word)
    }
}

/// The term that a word from [`Token::spell`] is indexed under.
pub(crate) fn term(word: &str) -> String {
    Stemmer::new(Algorithm::English).stem(word).into_owned()
}

/// Whether `word` may be indexed under `term`, which is told much sooner than its own term. A stem
/// has its word's first letter, and differs from its start in the last two at most: "dying" gives "die".
pub(crate) fn may_have_term(word: &str, term: &str) -> bool {
    let sure = term.len().saturating_sub(2).max(1).min(term.len());
    word.as_bytes().starts_with(&term.as_bytes()[..sure])
}

/// The words of `text`, in order.
pub(crate) fn of(text: &str) -> Vec<Token> {
    let mut tokens = Tokens {
        all: Vec::with_capacity(text.len() / 5),
        position: 0,
    };
    let (mut start, mut current) = (0, Class::Break);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        if class(c) != current {
            match current {
                Class::Word => tokens.word(&text[start..at], start),
                Class::Unspaced => tokens.unspaced(&text[start..at], start),
                Class::Break => {}
            }
            (start, current) = (at, class(c));
        }
    }
    tokens.all
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Break,
    Word,
    Unspaced,
}

fn class(c: char) -> Class {
    match c {
        _ if c.is_ascii() => {
            if c.is_ascii_alphanumeric() || c == '_' {
                Class::Word
            } else {
                Class::Break
            }
        }
        '\u{e00}'..='\u{e7f}'
        | '\u{3041}'..='\u{30fa}'
        | '\u{30fc}'
        | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' => Class::Unspaced,
        '\u{300}'..='\u{36f}' | '\u{900}'..='\u{963}' => Class::Word,
        _ if c.is_alphanumeric() => Class::Word,
        _ => Class::Break,
    }
}

pub(crate) fn is_unspaced(c: char) -> bool {
    class(c) == Class::Unspaced
}

struct Tokens {
    all: Vec<Token>,
    position: usize,
}

impl Tokens {
    fn push(&mut self, range: Range<usize>, is_extra: bool) {
        if !range.is_empty() && range.len() <= MAX_WORD {
            self.all.push(Token {
                range,
                position: self.position,
                is_extra,
            });
            self.position += usize::from(!is_extra);
        }
    }

    fn word(&mut self, word: &str, at: usize) {
        let bytes = word.as_bytes();
        let starts_part = |n: &usize| {
            let (before, own, after) = (
                bytes[n - 1],
                bytes[*n],
                bytes.get(n + 1).copied().unwrap_or(b' '),
            );
            // `HTTPServer` has two parts, but `URLs` has one.
            let ends_acronym = before.is_ascii_uppercase()
                && after.is_ascii_lowercase()
                && (after != b's' || n + 2 < bytes.len());
            before == b'_'
                || (own.is_ascii_uppercase() && (before.is_ascii_lowercase() || ends_acronym))
        };
        let mut start = 0;
        for next in (1..bytes.len()).filter(starts_part).chain([bytes.len()]) {
            if start == 0 && next < bytes.len() {
                self.push(at..at + bytes.len(), true);
            }
            self.push(
                at + start..at + start + word[start..next].trim_end_matches('_').len(),
                false,
            );
            start = next;
        }
    }

    fn unspaced(&mut self, run: &str, at: usize) {
        let mut chars = run
            .char_indices()
            .map(|(start, c)| at + start..at + start + c.len_utf8())
            .peekable();
        while let Some(own) = chars.next() {
            self.push(own.clone(), own.len() < run.len());
            chars
                .peek()
                .into_iter()
                .for_each(|next| self.push(own.start..next.end, false));
        }
    }
}

#[cfg(test)]
mod tests {
    fn terms(text: &str) -> Vec<String> {
        let marked =
            |token: &super::Token| token.term(text) + if token.is_extra { "+" } else { "" };
        super::of(text).iter().map(marked).collect()
    }

    #[test]
    fn no_word_is_ruled_out_for_its_own_term() {
        let starts = [
            "", "d", "sk", "cr", "hop", "prob", "relat", "gener", "id", "ug", "é",
        ];
        let endings = "ying ies ied ys ly ily ably ability ibilities ational ization iveness ology \
            ologist icate ingly eed ancy ousness ping";
        for start in starts {
            for word in endings.split(' ').map(|ending| format!("{start}{ending}")) {
                let term = super::term(&word);
                assert!(super::may_have_term(&word, &term), "{word} gives {term}");
            }
        }
        assert!(!super::may_have_term("short", "shadow"));
    }

    #[test]
    fn identifiers_and_paths_are_split_and_stemmed() {
        assert_eq!(
            terms("src/tax_rates.rs HTTPClient URLs Café"),
            [
                "src",
                "taxrat+",
                "tax",
                "rate",
                "rs",
                "httpclient+",
                "http",
                "client",
                "url",
                "cafe"
            ]
        );
    }

    /// https://github.com/Gentleman-Programming/engram/issues/140
    #[test]
    fn text_without_spaces_gives_pairs_even_beside_an_identifier() {
        assert_eq!(
            terms("修复bug的接口"),
            [
                "修+", "修复", "复+", "bug", "的+", "的接", "接+", "接口", "口+"
            ]
            .map(String::from)
        );
        assert_eq!(terms("税"), ["税"]);
    }
}
