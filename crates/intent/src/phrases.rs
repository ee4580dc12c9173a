//! Matches the phrase lists in `phrases/`, whose syntax `phrases/english.txt` describes.
//!
//! This runs on every prompt, so a list is indexed by its first words only when it is first used, and a phrase is
//! compiled only when a message has its first word.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;

use crate::word::{Word, words};

const FILES: [&str; 4] = [
    include_str!("../phrases/work.txt"),
    include_str!("../phrases/english.txt"),
    include_str!("../phrases/european.txt"),
    include_str!("../phrases/asian.txt"),
];

/// A gap in a phrase stands for up to this many words.
const GAP: usize = 5;

macro_rules! lists {
    ($($list:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum List { $($list,)* }
        const NAMES: &[&str] = &[$($name,)*];
    };
}

lists! {
    Filler "filler",
    Title "title",
    FreshStart "fresh-start",
    Unrelated "unrelated",
    Lost "lost",
    Recap "recap",
    Continue "continue",
    ContinueWith "continue-with",
    Past "past",
    Status "status",
    ThePullRequest "the-pull-request",
    TheIssue "the-issue",
    TheBranch "the-branch",
    Elsewhere "elsewhere",
    Pointer "pointer",
    Assent "assent",
    Rule "rule",
    Correction "correction",
    Wish "wish",
    NoRule "no-rule",
    Description "description",
    Decline "decline",
    NoDecline "no-decline",
    GoOn "go-on",
    GoOnWith "go-on-with",
    Question "question",
    Request "request",
    Work "work",
    Fix "fix",
    OtherWork "other-work",
    TheOther "the-other",
    NewThing "new-thing",
    Report "report",
    Confirmed "confirmed",
    Unconfirmed "unconfirmed",
    Tentative "tentative",
}

/// The lines under `[name]` in every file.
pub(crate) fn lines(name: &str) -> impl Iterator<Item = &'static str> {
    static SECTIONS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        FILES
            .iter()
            .flat_map(|file| file.split("\n[").skip(1))
            .filter_map(|section| section.split_once(']'))
            .collect()
    });
    let sections = SECTIONS.iter().filter(move |(own, _)| *own == name);
    sections
        .flat_map(|(_, text)| text.lines())
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

enum Part {
    Start,
    End,
    Gap,
    Gerund,
    Any {
        choices: Vec<Vec<Word>>,
        optional: bool,
    },
}

fn choices(text: &str, out: &mut Vec<Vec<Word>>) {
    for choice in text.split('|') {
        match choice.strip_prefix('@') {
            Some(name) => lines(name).for_each(|line| choices(line, out)),
            None => {
                let mut sequence = Vec::new();
                words(choice, |word| sequence.push(Word::new(word)));
                out.extend(Some(sequence).filter(|sequence| !sequence.is_empty()));
            }
        }
    }
}

fn part(text: &str) -> Part {
    match text {
        "^" => Part::Start,
        "$" => Part::End,
        "*" => Part::Gap,
        "-ing" => Part::Gerund,
        _ => {
            let mut all = Vec::new();
            choices(text.trim_end_matches('?'), &mut all);
            Part::Any {
                choices: all,
                optional: text.ends_with('?'),
            }
        }
    }
}

struct Phrase {
    line: &'static str,
    parts: OnceLock<Vec<Part>>,
}

impl Phrase {
    fn parts(&self) -> &[Part] {
        self.parts
            .get_or_init(|| self.line.split_whitespace().map(part).collect())
    }
}

#[derive(Default)]
struct Compiled {
    phrases: Vec<Phrase>,
    by_first_word: HashMap<Word, Vec<usize>>,
}

/// The words that a match of the phrase in `line` can start with.
fn first_words(line: &str) -> Vec<Word> {
    let mut first = Vec::new();
    for part in line.split_whitespace().map(part) {
        let Part::Any { choices, optional } = part else {
            continue;
        };
        first.extend(choices.iter().map(|choice| choice[0]));
        if !optional {
            break;
        }
    }
    first
}

fn compiled(list: List) -> &'static Compiled {
    static LISTS: [OnceLock<Compiled>; NAMES.len()] = [const { OnceLock::new() }; NAMES.len()];
    LISTS[list as usize].get_or_init(|| {
        let mut compiled = Compiled::default();
        for (n, line) in lines(NAMES[list as usize]).enumerate() {
            for word in first_words(line) {
                let known = compiled.by_first_word.entry(word).or_default();
                known.extend((known.last() != Some(&n)).then_some(n));
            }
            let parts = OnceLock::new();
            compiled.phrases.push(Phrase { line, parts });
        }
        compiled
    })
}

/// Where the longest match of `phrase` that starts at `at` ends.
fn end_of(phrase: &[Part], clause: &[Word], at: usize) -> Option<usize> {
    let Some((first, rest)) = phrase.split_first() else {
        return Some(at);
    };
    let then = |next: usize| end_of(rest, clause, next);
    match first {
        Part::Start => (at == 0).then(|| then(at))?,
        Part::End => (at == clause.len()).then(|| then(at))?,
        Part::Gap => (at..=clause.len().min(at + GAP)).filter_map(then).max(),
        Part::Gerund => clause
            .get(at)
            .filter(|word| word.ends_in_ing)
            .and_then(|_| then(at + 1)),
        Part::Any { choices, optional } => {
            let lengths = choices
                .iter()
                .filter(|choice| clause[at..].starts_with(choice))
                .map(Vec::len);
            lengths
                .chain(optional.then_some(0))
                .filter_map(|length| then(at + length))
                .max()
        }
    }
}

fn longest_at(list: List, clause: &[Word], at: usize) -> Option<usize> {
    let list = compiled(list);
    list.by_first_word
        .get(clause.get(at)?)?
        .iter()
        .filter_map(|n| end_of(list.phrases[*n].parts(), clause, at))
        .max()
        .filter(|end| *end > at)
}

/// The first phrase of `list` in `clause`.
pub(crate) fn find(list: List, clause: &[Word]) -> Option<Range<usize>> {
    (0..clause.len()).find_map(|at| Some(at..longest_at(list, clause, at)?))
}

/// `clause` with the phrases of `list` blanked out, so that no other list matches their words.
pub(crate) fn blanked(list: List, clause: &[Word]) -> Vec<Word> {
    let mut words = clause.to_vec();
    for at in 0..clause.len() {
        if let Some(end) = longest_at(list, clause, at) {
            words[at..end].fill(Word::new("_"));
        }
    }
    words
}

/// Whether `clause` is nothing but phrases of `list`, with assent or politeness between them.
pub(crate) fn is_all(list: List, clause: &[Word]) -> bool {
    let (mut at, mut found) = (0, false);
    while at < clause.len() {
        let own = longest_at(list, clause, at);
        let Some(end) = own
            .or_else(|| longest_at(List::Filler, clause, at))
            .or_else(|| longest_at(List::Assent, clause, at))
        else {
            return false;
        };
        (at, found) = (end, found || own.is_some());
    }
    found
}

/// Removes the phrases of `list` from both ends of `clause`.
pub(crate) fn trim(list: List, clause: &mut Vec<Word>) {
    while let Some(end) = longest_at(list, clause, 0) {
        clause.drain(..end);
    }
    while let Some(start) = (clause.len().saturating_sub(GAP)..clause.len())
        .find(|at| longest_at(list, clause, *at) == Some(clause.len()))
    {
        clause.truncate(start);
    }
}

/// The word that `typed` stands for: a known short form, or a key word with one slip in it.
pub(crate) fn respell(typed: &str) -> Word {
    static SHORT_FORMS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        lines("short-forms")
            .flat_map(str::split_whitespace)
            .filter_map(|pair| pair.split_once('='))
            .collect()
    });
    static KEY_WORDS: LazyLock<Vec<&str>> =
        LazyLock::new(|| lines("spelling").flat_map(str::split_whitespace).collect());
    let is_slip_of = |word: &&str| {
        let is_inflected = || {
            typed
                .strip_prefix(word)
                .is_some_and(|ending| ["s", "d", "r"].contains(&ending))
        };
        // One slip leaves the second letter or the last one as it was.
        let may_be_near = typed.as_bytes().get(1) == word.as_bytes().get(1)
            || typed.bytes().next_back() == word.bytes().next_back();
        typed.len().abs_diff(word.len()) <= 1
            && typed.bytes().next() == word.bytes().next()
            && may_be_near
            && !is_inflected()
            && strsim::osa_distance(typed, word) <= 1
    };
    let short = SHORT_FORMS
        .iter()
        .find(|(short, _)| *short == typed)
        .map(|(_, word)| *word);
    let meant = || {
        if typed.len() < 5 {
            return None;
        }
        let meant = KEY_WORDS.iter().copied().find(is_slip_of)?;
        (!KEY_WORDS.contains(&typed)).then_some(meant)
    };
    Word::new(short.or_else(meant).unwrap_or(typed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_can_match() {
        for name in NAMES {
            assert!(lines(name).next().is_some(), "[{name}] is empty");
            for line in lines(name) {
                let phrase: Vec<_> = line.split_whitespace().map(part).collect();
                assert!(
                    !phrase.iter().any(
                        |part| matches!(part, Part::Any { choices, .. } if choices.is_empty())
                    ),
                    "{line}"
                );
                assert!(
                    matches!(
                        phrase.iter().find(|part| !matches!(part, Part::Start)),
                        Some(Part::Any { .. })
                    ),
                    "{line}"
                );
            }
        }
    }
}
