//! Turns a message into clauses of comparable words.

use crate::phrases::{self, List};
use crate::word::{Word, words};

/// Only this many bytes at each end of a message are judged; between them is pasted material.
const EDGE: usize = 1_000;
/// What ends a clause.
pub(crate) const SEPARATORS: [char; 16] = [
    '\n', ',', ';', ':', '!', '?', '—', '…', '，', '。', '！', '？', '；', '：', '、', '؟',
];

pub(crate) struct Message {
    clauses: Vec<Vec<Word>>,
    names_something: bool,
}

impl Message {
    /// With typos mended, and without code, quotations, titles and the politeness around each clause.
    pub(crate) fn new(text: &str) -> Self {
        let text = match text.len() {
            length if length > 2 * EDGE => format!(
                "{}\n{}",
                &text[..text.floor_char_boundary(EDGE)],
                &text[text.ceil_char_boundary(length - EDGE)..]
            ),
            _ => text.to_owned(),
        };
        let is_name = |word: &str| {
            let word = word.trim_end_matches(['.', '?', '!', ',']);
            word.contains(['`', '/', '_', '#', '=', '('])
                || word.contains(|c: char| c.is_ascii_digit())
                || word
                    .split_once('.')
                    .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic))
        };
        let mut clauses = split(
            &crate::pasted::without_output(&unquoted(&text)),
            phrases::respell,
        );
        for clause in &mut clauses {
            clause.truncate(
                phrases::find(List::Title, clause).map_or(clause.len(), |found| found.end),
            );
            phrases::trim(List::Filler, clause);
        }
        clauses.retain(|clause| !clause.is_empty());
        Self {
            clauses,
            names_something: text.split_whitespace().any(is_name),
        }
    }

    /// With every word as it stands.
    pub(crate) fn as_typed(text: &str) -> Self {
        Self {
            clauses: split(&text[..text.floor_char_boundary(EDGE)], Word::new),
            names_something: false,
        }
    }

    pub(crate) fn clauses(&self) -> impl Iterator<Item = &[Word]> {
        self.clauses.iter().map(Vec::as_slice)
    }

    pub(crate) fn has(&self, list: List) -> bool {
        self.clauses().any(|clause| phrases::has(list, clause))
    }

    pub(crate) fn len(&self) -> usize {
        self.clauses.iter().map(Vec::len).sum()
    }

    /// Whether it holds a path, an identifier or a number.
    pub(crate) fn names_something(&self) -> bool {
        self.names_something
    }
}

fn split(text: &str, word: impl Fn(&str) -> Word) -> Vec<Vec<Word>> {
    let text = text.replace(". ", "\n").replace(" - ", "\n");
    text.split(SEPARATORS)
        .map(|part| words(part, &word))
        .filter(|clause| !clause.is_empty())
        .collect()
}

/// `text` with each quotation and piece of code replaced by one word: what is quoted is talked about, not said.
pub(crate) fn unquoted(text: &str) -> String {
    let mut text = text.to_owned();
    for (open, close) in [
        ("```", "```"),
        ("`", "`"),
        ("\"", "\""),
        ("“", "”"),
        ("«", "»"),
        ("「", "」"),
        ("《", "》"),
        (" '", "'"),
    ] {
        if !text.contains(open) {
            continue;
        }
        let mut out = String::new();
        let mut rest = text.as_str();
        while let Some((before, (_, after))) = rest
            .split_once(open)
            .and_then(|(before, inside)| Some((before, inside.split_once(close)?)))
        {
            out.extend([before, " quoted "]);
            rest = after;
        }
        text = out + rest;
    }
    text
}
