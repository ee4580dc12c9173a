//! Matches the phrase lists in `phrases/`, whose syntax `phrases/english.txt` describes.
//!
//! This runs on every prompt, so a list is indexed by its first words only when it is first used, and a phrase is
//! compiled only when a message has its first word.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use strum::{EnumCount, EnumIter, IntoStaticStr};

use crate::word::{Word, as_typed};

const FILES: [&str; 6] = [
    include_str!("../phrases/replies.txt"),
    include_str!("../phrases/records.txt"),
    include_str!("../phrases/work.txt"),
    include_str!("../phrases/english.txt"),
    include_str!("../phrases/european.txt"),
    include_str!("../phrases/asian.txt"),
];

/// A gap in a phrase stands for up to this many words.
const GAP: usize = 5;

/// The lists of phrases. Each stands in the files under its name in kebab case.
#[derive(Clone, Copy, Debug, EnumCount, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum List {
    Filler,
    Title,
    FreshStart,
    Unrelated,
    Lost,
    Recap,
    Continue,
    ContinueWith,
    Past,
    Status,
    ThePullRequest,
    TheIssue,
    TheBranch,
    Elsewhere,
    Pointer,
    Assent,
    Rule,
    Correction,
    Wish,
    NoRule,
    Description,
    Decline,
    NoDecline,
    GoOn,
    GoOnWith,
    Question,
    Request,
    Work,
    Fix,
    OtherWork,
    TheOther,
    NewThing,
    Report,
    Confirmed,
    Unconfirmed,
    Tentative,
    Opener,
    Hedge,
    Offer,
    BeforeVerb,
    Editing,
    EditingAnywhere,
    Running,
    ByRunning,
    Verb,
    VerbOrNoun,
    Object,
    ToCommit,
    ToPush,
    ToRebase,
    ToOpenPullRequest,
    Tests,
    Checks,
    Citing,
    Speaking,
    Todos,
    Announcement,
    UnderWay,
    Condition,
    LetMeKnow,
    LetMe,
    Ordinal,
    AfterOrdinal,
    Label,
    LetterLabel,
    BeforeALetter,
    AfterAPick,
    BeforeACount,
    BeforeARange,
    PlanDivider,
    PlanBackground,
    PlanVerification,
    PlanStep,
    PullRequestWord,
    IssueWord,
    ClosingWord,
    FixingWord,
    Placeholder,
    Unfilled,
    PastHeading,
    RefusalWord,
}

impl List {
    /// Whether `text` is one phrase of this list, with not even a mark around it.
    pub(crate) fn is(self, text: &str) -> bool {
        let words = as_typed(text);
        text.starts_with(char::is_alphanumeric)
            && text.ends_with(char::is_alphanumeric)
            && longest_at(self, &words, 0) == Some(words.len())
    }

    /// Whether a phrase of this list is in `text`, which is taken as one clause.
    pub(crate) fn is_in(self, text: &str) -> bool {
        has(self, &as_typed(text))
    }
}

/// The phrases under `[name]` in every file.
pub(crate) fn lines(name: &str) -> impl Iterator<Item = &'static str> {
    section(name).filter(|line| !line.starts_with(['>', '!']))
}

/// The words under `[name]`, for a list of single words that are looked up and not matched.
pub(crate) fn vocabulary(name: &str) -> impl Iterator<Item = &'static str> {
    lines(name).flat_map(str::split_whitespace)
}

/// The phrases and the examples under `[name]` in every file.
fn section(name: &str) -> impl Iterator<Item = &'static str> {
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
    AnyWord {
        optional: bool,
    },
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
                let sequence = as_typed(choice);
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
        "+" => Part::AnyWord { optional: false },
        "+?" => Part::AnyWord { optional: true },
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
    by_first_word: HashMap<u64, Vec<usize>>,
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
    static LISTS: [OnceLock<Compiled>; List::COUNT] = [const { OnceLock::new() }; List::COUNT];
    LISTS[list as usize].get_or_init(|| {
        let mut compiled = Compiled::default();
        for (n, line) in lines(list.into()).enumerate() {
            for word in first_words(line) {
                let known = compiled.by_first_word.entry(word.hash).or_default();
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
        Part::AnyWord { optional } => {
            let taken = clause.get(at).and_then(|_| then(at + 1));
            let left = if *optional { then(at) } else { None };
            taken.max(left)
        }
        Part::Any { choices, optional } => {
            let lengths = choices
                .iter()
                .filter(|choice| starts_with(&clause[at..], choice))
                .map(Vec::len);
            lengths
                .chain(optional.then_some(0))
                .filter_map(|length| then(at + length))
                .max()
        }
    }
}

fn starts_with(clause: &[Word], choice: &[Word]) -> bool {
    clause.len() >= choice.len()
        && choice
            .iter()
            .zip(clause)
            .all(|(own, typed)| own.matches(*typed))
}

fn longest_at(list: List, clause: &[Word], at: usize) -> Option<usize> {
    let list = compiled(list);
    list.by_first_word
        .get(&clause.get(at)?.hash)?
        .iter()
        .filter_map(|n| end_of(list.phrases[*n].parts(), clause, at))
        .max()
        .filter(|end| *end > at)
}

/// The first phrase of `list` in `clause`.
pub(crate) fn find(list: List, clause: &[Word]) -> Option<Range<usize>> {
    (0..clause.len()).find_map(|at| Some(at..longest_at(list, clause, at)?))
}

/// Whether a phrase of `list` is in `clause`.
pub(crate) fn has(list: List, clause: &[Word]) -> bool {
    find(list, clause).is_some()
}

/// Whether `clause` starts with a phrase of `list`.
pub(crate) fn opens(list: List, clause: &[Word]) -> bool {
    longest_at(list, clause, 0).is_some()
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
    let mut at = 0;
    let mut found = false;
    while at < clause.len() {
        let own = longest_at(list, clause, at);
        let Some(end) = own
            .or_else(|| longest_at(List::Filler, clause, at))
            .or_else(|| longest_at(List::Assent, clause, at))
        else {
            return false;
        };
        at = end;
        found |= own.is_some();
    }
    found
}

/// Removes the phrases of `list` from the start of `clause`.
pub(crate) fn trim_start(list: List, clause: &mut Vec<Word>) {
    while let Some(end) = longest_at(list, clause, 0) {
        clause.drain(..end);
    }
}

/// Removes the phrases of `list` from both ends of `clause`.
pub(crate) fn trim(list: List, clause: &mut Vec<Word>) {
    trim_start(list, clause);
    while let Some(start) = (clause.len().saturating_sub(GAP)..clause.len())
        .find(|at| longest_at(list, clause, *at) == Some(clause.len()))
    {
        clause.truncate(start);
    }
}

/// The word that `typed` stands for: a known short form, or a key word with one slip in it.
pub(crate) fn respell(typed: &str) -> Word {
    static SHORT_FORMS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        vocabulary("short-forms")
            .filter_map(|pair| pair.split_once('='))
            .collect()
    });
    static KEY_WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| vocabulary("spelling").collect());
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
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn every_list_has_examples_and_judges_them_rightly() {
        let mut wrong = Vec::new();
        for list in List::iter() {
            let has_example = section(list.into()).any(|line| line.starts_with('>'));
            assert!(has_example, "{list:?} has no example");
            for line in section(list.into()) {
                if let Some(example) = line.strip_prefix(['>', '!'])
                    && list.is_in(example) != line.starts_with('>')
                {
                    wrong.push((list, line));
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:?}");
    }

    #[test]
    fn every_phrase_can_match() {
        for name in List::iter().map(<&str>::from) {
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
