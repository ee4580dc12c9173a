//! What a message says about work that is under way: go on with it, leave it, or neither.

use crate::message::{Message, SEPARATORS, unquoted};
use crate::phrases::{self, List, has};

/// What a clause wants done about the work that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// "Don't resume", "leave it for later".
    Declines,
    /// "Continue", "next task", with nothing else said.
    GoesOn,
    /// "Finish the export": it goes on with whatever its terms name.
    GoesOnWith,
    /// It asks for an answer rather than for work.
    Asks,
    /// Any other request or remark.
    Tells,
}

/// One clause of a message.
#[derive(Clone, Debug)]
pub struct Clause {
    /// Whether it declines the work, goes on with it, or does neither.
    pub stance: Stance,
    /// In lower case, without quotations.
    pub text: String,
    /// Its key terms, without the words that any piece of work is spoken of in.
    pub terms: Vec<String>,
    /// It speaks of tasks, plans, designs or reviews.
    pub is_about_work: bool,
    /// It asks for a repair.
    pub asks_for_fix: bool,
    /// It speaks of starting or dropping something, or of another's work on it, which is not going on with it.
    pub changes_course: bool,
    /// It speaks of "the other one".
    pub means_other: bool,
    /// It asks for something that does not exist yet.
    pub asks_for_new: bool,
}

/// The clauses of `text` that say something.
pub fn clauses(text: &str) -> Vec<Clause> {
    // A name in backticks is meant; any other quotation is only talked about.
    let text = text[..text.floor_char_boundary(4_000)]
        .to_lowercase()
        .replace("```", "\"")
        .replace('`', "");
    let replaced = |text: String, list: &str, with: &str| {
        let words = phrases::vocabulary(list);
        words.fold(text, |text, word| {
            text.replace(&word.replace('_', " "), with)
        })
    };
    let text = replaced(replaced(unquoted(&text), "except", "\nnot "), "turn", "\n");
    text.replace(". ", "\n")
        .replace(" - ", "\n")
        .split_inclusive(SEPARATORS)
        .filter_map(clause)
        .collect()
}

fn clause(text: &str) -> Option<Clause> {
    let message = Message::new(text);
    let words = message.clauses().next()?;
    let has = |list| message.has(list);
    let stance = if (has(List::Decline) || Message::as_typed(text).has(List::Decline))
        && !has(List::NoDecline)
    {
        Stance::Declines
    } else if phrases::is_all(List::Continue, words) || has(List::GoOn) {
        Stance::GoesOn
    } else if has(List::Unrelated) && !has(List::GoOnWith) {
        Stance::Asks
    } else if has(List::Recap)
        || has(List::ContinueWith)
        || (has(List::GoOnWith) && !has(List::Question))
    {
        Stance::GoesOnWith
    } else if has(List::Question) || (text.trim_end().ends_with(['?', '？']) && !has(List::Request))
    {
        Stance::Asks
    } else {
        Stance::Tells
    };
    Some(Clause {
        stance,
        terms: crate::terms::terms_without(text, &["stop-words", "asking-words", "work-words"]),
        text: text.trim().to_owned(),
        is_about_work: has(List::Work),
        asks_for_fix: has(List::Fix),
        changes_course: has(List::OtherWork)
            || has(List::FreshStart)
            || (has(List::Report) && !has(List::Request)),
        means_other: has(List::TheOther),
        asks_for_new: has(List::NewThing),
    })
}

/// What a line of notes says of an approach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// It says that the user has agreed.
    Confirmed,
    /// It says that the user has not confirmed it.
    Unconfirmed,
    /// It calls something pending or a candidate, which need not be the approach.
    Tentative,
}

/// The last thing that `line` says on whether the user has agreed.
pub fn agreement(line: &str) -> Option<Agreement> {
    // `Confirmed: no` is one statement.
    let message = Message::as_typed(
        &line
            .replace([':', '：', '|'], " ")
            .replace("? ", " ")
            .replace("[ ]", "not"),
    );
    let said = message.clauses().filter_map(|clause| {
        match (has(List::Unconfirmed, clause), has(List::Tentative, clause)) {
            (true, _) => Some(Agreement::Unconfirmed),
            (_, true) => Some(Agreement::Tentative),
            _ => has(List::Confirmed, clause).then_some(Agreement::Confirmed),
        }
    });
    said.reduce(|earlier, later| {
        if later == Agreement::Tentative {
            earlier
        } else {
            later
        }
    })
}
