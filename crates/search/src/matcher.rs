//! Tells which of a few terms a text holds, by stem and without an index.

use regex::{Regex, RegexBuilder};

use crate::tokens;

/// A few terms to look for by stem, in texts that are not indexed.
#[derive(Clone)]
pub struct Matcher {
    stems: Vec<String>,
    /// Most texts hold none of the terms, and this says so faster than stemming them.
    any: Option<Regex>,
}

impl Matcher {
    /// `words` are single lower-case words; the first 32 count.
    pub fn new(words: &[String]) -> Self {
        let (mut stems, mut starts) = (Vec::new(), Vec::new());
        for word in words.iter().take(32) {
            let first = tokens::of(word).into_iter().find(|token| !token.is_extra);
            let stem = first.map(|token| token.term(word));
            if let Some(stem) = stem.filter(|stem| !stems.contains(stem)) {
                // The stem of "happy" is "happi", so what is looked for is the start that the two share.
                let shared: String = word
                    .chars()
                    .zip(stem.chars())
                    .take_while(|(a, b)| a == b)
                    .map(|(a, _)| a)
                    .collect();
                starts.push(regex::escape(shared.trim_end_matches(['e', 'i'])));
                stems.push(stem);
            }
        }
        Self {
            any: RegexBuilder::new(&starts.join("|"))
                .case_insensitive(true)
                .build()
                .ok(),
            stems,
        }
    }

    /// How many distinct stems it looks for.
    pub fn len(&self) -> usize {
        self.stems.len()
    }

    /// Whether it has no stem to look for, so that no text matches.
    pub fn is_empty(&self) -> bool {
        self.stems.is_empty()
    }

    /// The terms, as the index spells them.
    pub(crate) fn stems(&self) -> &[String] {
        &self.stems
    }

    /// Bit `n` is set if `text` holds term `n`.
    pub fn terms_in(&self, text: &str) -> u32 {
        if self.is_empty() || self.any.as_ref().is_some_and(|any| !any.is_match(text)) {
            return 0;
        }
        let mut found = 0;
        let mut word = String::new();
        for token in tokens::of(text) {
            token.spell(text, &mut word);
            let may_be = |(n, stem): (usize, &String)| {
                found >> n & 1 == 0 && tokens::may_have_term(&word, stem)
            };
            if self.stems.iter().enumerate().any(may_be) {
                let term = tokens::term(&word);
                if let Some(n) = self.stems.iter().position(|stem| *stem == term) {
                    found |= 1 << n;
                }
            }
        }
        found
    }
}
