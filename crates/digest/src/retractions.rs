//! The wordings with which a user takes back a rule, or has work undone.

use crate::phrases::has_any;

/// A longer text may have these words from a paste.
const LONGEST: usize = 400;

/// The words of a retraction that do not say what is retracted.
pub(crate) const OF_TAKING_BACK: &[&str] = &[
    "actually",
    "forget",
    "ignore",
    "scratch",
    "disregard",
    "said",
    "rule",
    "mind",
    "never",
    "earlier",
    "fine",
    "okay",
    "longer",
    "applies",
    "take",
    "back",
    "changed",
    "all",
    "may",
];

/// Whether `sentence` withdraws something that the user said.
pub(crate) fn takes_back(sentence: &str) -> bool {
    const RETRACTIONS: &[&str] = &[
        "scratch that",
        "forget that",
        "forget what i said",
        "ignore what i said",
        "ignore that",
        "disregard",
        "i take that back",
        "changed my mind",
        "no longer applies",
        "after all",
        "you can now",
        "you may now",
        "actually you can",
        "actually, you can",
        "is fine now",
        "never mind",
    ];
    sentence.len() <= LONGEST && has_any(sentence, RETRACTIONS)
}

/// Whether a request asks for recent work to be undone.
pub(crate) fn undoes_work(request: &str) -> bool {
    let mut clauses = request.split([',', '.', ';', '\n']);
    request.len() <= LONGEST && clauses.any(|it| speaks_of_undoing(it) && !forbids(it))
}

/// Whether `sentence` has a phrase such as "roll back".
pub(crate) fn speaks_of_undoing(sentence: &str) -> bool {
    const UNDOING: &[&str] = &[
        "let's go back",
        "lets go back",
        "roll back",
        "roll it back",
        "revert that",
        "revert it",
        "revert this",
        "revert the",
        "undo that",
        "undo it",
        "undo this",
    ];
    has_any(sentence, UNDOING)
}

/// Whether `sentence` says what not to do.
pub(crate) fn forbids(sentence: &str) -> bool {
    const BANS: &[&str] = &[
        "no", "not", "don't", "dont", "never", "avoid", "only", "keep",
    ];
    has_any(sentence, BANS)
}
