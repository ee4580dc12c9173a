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
        let mut analyzer = tokens::analyzer();
        for (n, part) in parts.iter().enumerate() {
            let is_quoted = n % 2 == 1 && n + 1 < parts.len();
            let mut phrase = Vec::new();
            analyzer.token_stream(part).process(&mut |token| {
                let typed = &part[token.offset_from..token.offset_to];
                if tokens::is_extra(token) && typed.starts_with(tokens::is_unspaced) {
                    return;
                }
                phrase.extend(
                    (is_quoted && !tokens::is_extra(token))
                        .then(|| (token.position, token.text.clone())),
                );
                let list = if is_quoted || !is_stop_word(&typed.to_lowercase()) {
                    &mut terms
                } else {
                    &mut stop_words
                };
                list.extend((!list.contains(&token.text)).then(|| token.text.clone()));
            });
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
        let mut found = Vec::new();
        tokens::analyzer().token_stream(text).process(&mut |token| {
            found.extend(
                self.terms
                    .contains(&token.text)
                    .then_some(token.offset_from..token.offset_to),
            );
        });
        found
    }
}
