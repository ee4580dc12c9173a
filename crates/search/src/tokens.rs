//! Splits text into the terms that are indexed and searched for.
//!
//! `parseConfigFile` and `parse_config_file` give their three words and, beside the first, the whole name. Scripts
//! without spaces give pairs of characters and, beside each, its first character.

use std::ops::Range;

use tantivy::tokenizer::{Language, Stemmer, TextAnalyzer, Token, TokenStream, Tokenizer};
use unicode_normalization::char::decompose_compatible;

/// Longer words are hashes or encoded data.
const MAX_WORD: usize = 64;

pub(crate) fn analyzer() -> TextAnalyzer {
    TextAnalyzer::builder(Splitter::default())
        .filter(Stemmer::new(Language::English))
        .build()
}

/// Whether a token stands beside the one of its position, and so is no part of a phrase.
pub(crate) fn is_extra(token: &Token) -> bool {
    token.position_length == 0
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

struct Span {
    range: Range<usize>,
    position: usize,
    extra: bool,
}

#[derive(Default)]
struct Spans {
    all: Vec<Span>,
    position: usize,
}

impl Spans {
    fn push(&mut self, range: Range<usize>, extra: bool) {
        if !range.is_empty() && range.len() <= MAX_WORD {
            self.all.push(Span {
                range,
                position: self.position,
                extra,
            });
            self.position += usize::from(!extra);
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

#[derive(Clone, Default)]
struct Splitter {
    token: Token,
}

struct Stream<'a> {
    text: &'a str,
    spans: std::vec::IntoIter<Span>,
    token: &'a mut Token,
}

impl Tokenizer for Splitter {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream<'a> {
        let mut spans = Spans {
            all: Vec::with_capacity(text.len() / 5),
            position: 0,
        };
        let (mut start, mut current) = (0, Class::Break);
        for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
            if class(c) != current {
                match current {
                    Class::Word => spans.word(&text[start..at], start),
                    Class::Unspaced => spans.unspaced(&text[start..at], start),
                    Class::Break => {}
                }
                (start, current) = (at, class(c));
            }
        }
        Stream {
            text,
            spans: spans.all.into_iter(),
            token: &mut self.token,
        }
    }
}

impl TokenStream for Stream<'_> {
    fn advance(&mut self) -> bool {
        let Some(Span {
            range,
            position,
            extra,
        }) = self.spans.next()
        else {
            return false;
        };
        let token = &mut *self.token;
        (
            token.offset_from,
            token.offset_to,
            token.position,
            token.position_length,
        ) = (range.start, range.end, position, usize::from(!extra));
        token.text.clear();
        for c in self.text[range].chars() {
            match c {
                '_' | '\u{300}'..='\u{36f}' => {}
                _ if c.is_ascii() => token.text.push(c.to_ascii_lowercase()),
                // Accents and full-width forms are dropped from Latin letters only; elsewhere a mark makes another letter.
                '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' | '\u{ff10}'..='\u{ff5a}' => {
                    decompose_compatible(c, |part| {
                        token
                            .text
                            .extend(part.to_lowercase().filter(|part| part.is_alphanumeric()));
                    });
                }
                _ => token.text.extend(c.to_lowercase()),
            }
        }
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}

#[cfg(test)]
mod tests {
    fn terms(text: &str) -> Vec<String> {
        let mut terms = Vec::new();
        super::analyzer().token_stream(text).process(&mut |token| {
            terms.push(format!(
                "{}{}",
                token.text,
                if super::is_extra(token) { "+" } else { "" }
            ));
        });
        terms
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
