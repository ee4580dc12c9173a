//! What a user's words ask the index for.

use std::ops::Range;

use ctx_text::time::Clock;
use jiff::Timestamp;

use crate::{Error, Result, dates, tokens};

/// Terms past this many are ignored.
const MAX_TERMS: usize = 48;

/// The terms, quoted phrases and dates of a ranked search.
#[derive(Debug)]
pub struct Query {
    /// Distinct; a hit has at least one of them.
    pub(crate) terms: Vec<String>,
    /// A hit has every one of these, as terms with their positions.
    pub(crate) phrases: Vec<Vec<(usize, String)>>,
    /// The days that the words name. What was said then ranks higher.
    pub(crate) periods: Vec<Range<Timestamp>>,
}

impl Query {
    /// Stop words are dropped, unless they are quoted or there is nothing else.
    pub fn parse(words: &str, clock: &Clock, is_stop_word: impl Fn(&str) -> bool) -> Result<Self> {
        let words = words.replace(['“', '”'], "\"");
        let parts: Vec<_> = words.split('"').collect();
        let (mut terms, mut stop_words, mut phrases) = (Vec::new(), Vec::new(), Vec::new());
        for (n, part) in parts.iter().enumerate() {
            let is_quoted = n % 2 == 1 && n + 1 < parts.len();
            let mut phrase = Vec::new();
            for token in tokens::of(part) {
                let (typed, term) = (&part[token.range.clone()], token.term(part));
                if token.is_extra && typed.starts_with(tokens::is_unspaced) {
                    continue;
                }
                if is_quoted && !token.is_extra {
                    phrase.push((token.position, term.clone()));
                }
                let list = if is_quoted || !is_stop_word(&typed.to_lowercase()) {
                    &mut terms
                } else {
                    &mut stop_words
                };
                if !list.contains(&term) {
                    list.push(term);
                }
            }
            phrases.extend((!phrase.is_empty()).then_some(phrase));
        }
        let mut terms = if terms.is_empty() { stop_words } else { terms };
        terms.truncate(MAX_TERMS);
        if terms.is_empty() {
            return Err(Error::Query(
                "there is no word to search for; --exact finds punctuation",
            ));
        }
        Ok(Self {
            terms,
            phrases,
            periods: dates::periods(&words, clock),
        })
    }

    /// Where its terms are in `text`.
    pub(crate) fn matches(&self, text: &str) -> Vec<Range<usize>> {
        let tokens = tokens::of(text).into_iter();
        let found = tokens.filter(|token| self.terms.contains(&token.term(text)));
        found.map(|token| token.range).collect()
    }
}
