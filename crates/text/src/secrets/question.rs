//! A secret that is known as one only by the question that it answers.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::names::{self, Named};
use super::randomness::{is_hexadecimal, is_mostly_random};
use super::values::{is_made_up, is_ordinary, is_reference, looks_random, may_be_password};
use super::{REDACTED, clues, range_in};

/// In an answer of more words than this, `python3` is likelier than `hunter2`.
const SHORT_ANSWER: usize = 12;
const LONGEST_PASSPHRASE: usize = 8;

/// Words that ask to be given something.
const REQUESTS: &[&str] = &[
    "enter", "paste", "provide", "type", "send", "give", "share", "tell", "supply", "need",
    "needs", "needed", "require", "requires", "required", "reply", "let", "asks", "asking",
];
/// Words that ask for something only in a question.
const WHAT: &[&str] = &[
    "what",
    "which",
    "have",
    "know",
    "get",
    "lautet",
    "welches",
    "quel",
    "cuál",
    "qual",
    "какой",
    "wat",
    "jakie",
];
/// Words that make a question one about a secret, where they start it.
const ABOUT: &[&str] = &["how", "where", "why", "when", "who", "should", "shall"];
/// A secret's name before one of these words is the thing asked for. Before any other word it
/// describes something else, as in "password policy".
const AFTER_THE_NOUN: &[&str] = &[
    "for", "of", "to", "on", "in", "so", "and", "or", "that", "you", "i", "we", "do", "does",
    "did", "should", "shall", "would", "is", "here", "below", "please", "now", "again", "if",
    "when", "für", "de", "du", "da", "para", "pour", "от", "для", "voor",
];

/// What a question wants of a secret. It holds none of the question's words, and so may be stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Question(Wants);

/// The later a variant, the more of an answer it hides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Wants {
    #[default]
    Nothing,
    /// It speaks of a secret, and asks something else.
    Mention,
    Secret(Named),
}

/// The secrets that `sentence` has as nouns of their own, each with its place among the words.
fn nouns_in(sentence: &str) -> Vec<(usize, Named)> {
    let mut nouns = Vec::new();
    let mut start = 0;
    for clause in sentence.split([',', ';', '(', '—', '`']) {
        let words = names::words(clause);
        for place in 0..words.len() {
            let next = words.get(place + 1);
            if next.is_none_or(|next| AFTER_THE_NOUN.contains(&next.as_str()))
                && let Some(named) = names::last_noun(&words[..=place])
            {
                nouns.push((start + place, named));
            }
        }
        start += words.len();
    }
    nouns
}

struct Sentence {
    words: Vec<String>,
    is_question: bool,
    /// It is a mere label, such as `Password:`.
    is_label: bool,
}

impl Sentence {
    fn new(text: &str, stands_alone: bool) -> Self {
        const LONGEST_LABEL: usize = 4;
        let words = names::words(text);
        let end = text.trim_end_matches([' ', '\n', '*', '`', '"', ')']);
        let is_question = end.ends_with(['?', '？']);
        let is_open = end.ends_with([':', '：']) || (stands_alone && !end.ends_with('.'));
        Self {
            is_label: words.len() <= LONGEST_LABEL && (is_question || is_open),
            is_question,
            words,
        }
    }

    /// Whether it asks to be given the thing that its word at `place` names.
    fn asks_for(&self, place: usize) -> bool {
        const BEFORE: usize = 7;
        const AFTER: usize = 4;
        let near = &self.words[place.saturating_sub(BEFORE)..self.words.len().min(place + AFTER)];
        let is_asking = |word: &String| {
            REQUESTS.contains(&word.as_str()) || (self.is_question && WHAT.contains(&word.as_str()))
        };
        !ABOUT.contains(&self.words[0].as_str()) && (self.is_label || near.iter().any(is_asking))
    }

    /// Whether it asks for a thing that was named before it: "What is it?", "Paste it here."
    fn asks_for_it(&self) -> bool {
        let is_request = |pair: &[String]| {
            let is_what = self.is_question && self.words[0] == "what" && pair[0] == "is";
            pair[1] == "it" && (is_what || REQUESTS.contains(&pair[0].as_str()))
        };
        self.words.windows(2).any(is_request)
    }
}

/// The sentences and lines of `text`, each with the sign that ends it.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let ends_sentence = |(at, c): &(usize, char)| match c {
            '.' | '!' | '?' => rest[at + 1..].starts_with(' '),
            _ => "\n。？".contains(*c),
        };
        let end = rest.char_indices().find(ends_sentence);
        let (sentence, later) = rest.split_at(end.map_or(rest.len(), |(at, c)| at + c.len_utf8()));
        rest = later;
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// The words of `answer`, without the punctuation around them.
fn words(answer: &str) -> Vec<&str> {
    // Scripts without spaces run right up to a password.
    let is_gap = |c: char| c.is_whitespace() || c >= '\u{2e80}';
    let words = answer.split(is_gap).map(|word| {
        let word = word.trim_end_matches(['.', ',', ';', ':']);
        let word = word.trim_start_matches("**").trim_end_matches("**");
        word.trim_matches(['"', '\'', '`', '“', '”', '(', ')'])
    });
    words.filter(|word| !word.is_empty()).collect()
}

impl Question {
    /// What `text` asks for, in any of its sentences.
    pub fn of(text: &str) -> Self {
        let text = text.trim();
        if !clues::may_name_a_secret(text) {
            return Self::default();
        }
        let mut wants = Wants::Nothing;
        let mut earlier_noun = None;
        for part in sentences(text) {
            let is_naming = clues::may_name_a_secret(part);
            if !is_naming && earlier_noun.is_none() {
                continue;
            }
            let sentence = Sentence::new(part, part.len() == text.len());
            if let Some(named) = earlier_noun.take()
                && sentence.asks_for_it()
            {
                wants = wants.max(Wants::Secret(named));
            }
            if is_naming && super::nearby::names_a_secret(part) {
                wants = wants.max(Wants::Mention);
            }
            for (place, named) in nouns_in(part) {
                earlier_noun = Some(named);
                if sentence.asks_for(place) {
                    wants = wants.max(Wants::Secret(named));
                }
            }
        }
        Self(wants)
    }

    /// Whether it asks for a secret itself, as opposed to how one is kept or used.
    pub fn asks_for_a_secret(self) -> bool {
        matches!(self.0, Wants::Secret(_))
    }

    /// `answer` as it may be shown apart from this question.
    pub fn hide_in(self, answer: &str) -> Cow<'_, str> {
        if self.0 == Wants::Nothing {
            return Cow::Borrowed(answer);
        }
        let words = words(answer);
        if self.is_answered_by_all(answer, &words) {
            return Cow::Borrowed(REDACTED);
        }
        let mut edits = Vec::new();
        for (place, word) in words.iter().enumerate() {
            let is_given = place + 1 == words.len() && only_lead_in(&words[..place]);
            if self.is_answered_by(word, is_given, words.len() <= SHORT_ANSWER) {
                edits.push((range_in(answer, word), REDACTED.to_owned()));
            }
        }
        Cow::Owned(crate::spliced(answer, edits))
    }

    /// Whether `answer` is a password from end to end, with any signs and spaces in it.
    fn is_answered_by_all(self, answer: &str, words: &[&str]) -> bool {
        if self.0 < Wants::Secret(Named::Password)
            || answer.contains(|c| c == '\n' || c >= '\u{2e80}')
        {
            return false;
        }
        if let [word] = words {
            return self.is_answered_by(word, true, true);
        }
        let is_sentence =
            |word: &&str| is_ordinary(word) || is_reference(word) || word.contains(REDACTED);
        let is_phrase = (2..=LONGEST_PASSPHRASE).contains(&words.len())
            && !answer.contains([',', ':'])
            && !words.iter().filter(|word| **word != "and").any(is_sentence);
        let has_odd_word = words.iter().any(|word| looks_random(word));
        is_phrase && (self.0 == Wants::Secret(Named::Passphrase) || has_odd_word)
    }

    /// Whether `word` is a secret. `is_given` says that the answer offers nothing else.
    fn is_answered_by(self, word: &str, is_given: bool, is_in_short_answer: bool) -> bool {
        if is_reference(word) || word.contains(REDACTED) {
            return false;
        }
        let is_drawn = is_mostly_random(word) && !is_hexadecimal(word);
        match self.0 {
            Wants::Nothing => false,
            Wants::Mention => (is_in_short_answer && is_drawn) || (is_given && is_made_up(word)),
            Wants::Secret(named) => {
                is_drawn
                    || is_made_up(word)
                    || (is_in_short_answer && looks_random(word))
                    || (is_given && named != Named::Token && may_be_password(word))
            }
        }
    }
}

/// Whether `words` do no more than lead up to a value, as "it is" does.
fn only_lead_in(words: &[&str]) -> bool {
    const LEAD_INS: &[&str] = &[
        "it", "is", "it's", "it’s", "its", "that's", "sure", "ok", "okay", "yes", "here", "here's",
    ];
    let is_lead_in = |word: &&str| LEAD_INS.contains(&word.to_lowercase().as_str());
    let has_verb = words
        .last()
        .is_none_or(|last| last.ends_with('s') && !last.eq_ignore_ascii_case("yes"));
    has_verb && words.iter().all(is_lead_in)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_secret_in_an_answer_is_hidden() {
        for (question, before, secret, after) in [
            ("What is the admin password?", "", "hunter", ""),
            ("What is the password?", "", "Hunt3r and two", ""),
            ("Password:", "", "482913", ""),
            ("Database password", "", "$ummer2024!", ""),
            (
                "I need the sudo password to go on. I'll wait.",
                "",
                "hunter",
                "",
            ),
            (
                "Which password should I use for db1?",
                "It's ",
                "hunter",
                ".",
            ),
            (
                "Could you send me the password?",
                "Use `",
                "hunter2",
                "`, then run it.",
            ),
            (
                "Enter the key's passphrase.",
                "",
                "correct horse battery staple",
                "",
            ),
            ("Which token?", "use ", "q7Zk2mVb", ""),
            (
                "Please paste your API key.",
                "",
                "9f3c07be9f3c07be",
                "\nThen deploy.",
            ),
            ("The database has a password. What is it?", "", "hunter", ""),
            ("Do you have the password?", "", "Ab3/xY9kq", ""),
            ("Wie lautet das Passwort?", "", "hunter", ""),
            ("数据库密码是什么？", "是", "hunter2", "。"),
            ("The password was refused.", "", "Tr0ub4dor", ""),
        ] {
            let hidden = format!("{before}{REDACTED}{after}");
            let question = Question::of(question);
            assert_eq!(
                question.hide_in(&format!("{before}{secret}{after}")),
                hidden
            );
            assert_eq!(question.hide_in(&hidden), hidden);
        }
    }

    #[test]
    fn ordinary_answers_survive() {
        for (question, answer) in [
            ("Please paste the token.", "See **`app/api/v1/suites.py`**"),
            ("Which port?", "db2port"),
            ("How are passwords hashed?", "bcrypt"),
            ("Should I reset the password?", "tomorrow"),
            ("What is the password policy?", "strict"),
            ("I have changed the password. What next?", "refactor"),
            ("Which token comes next?", "semicolon"),
            ("What is the password?", "Continue."),
            ("What is the password?", "/compact"),
            ("What is the password?", "I don't know, ask bo@shop.test"),
            (
                "What is the password?",
                "It is in config/db2.env as DB2_PASSWORD",
            ),
            ("What is the password?", "不知道"),
            ("Enter the passphrase.", "skip this step"),
            (
                "The API key is refused. What do you see?",
                "c:\\Apps\\Shop2026>npm run dev\n> shop@0.1.0 dev",
            ),
        ] {
            assert_eq!(Question::of(question).hide_in(answer), answer);
        }
    }
}
