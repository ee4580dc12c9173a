//! Every judgement that is made from wording: what a message asks for, what a reply promises or
//! offers, and what a record says. The rules are here. The phrases, in every language, are data
//! in `phrases/` with their examples, and `phrases.rs` is the one matcher.

mod announcement;
mod mention;
mod message;
mod pasted;
mod phrases;
mod pick;
mod plan;
mod promise;
mod record;
mod terms;
mod word;
mod work;

pub use announcement::announces_a_call;
pub use mention::{Numbered, file_names, numbered, settles_an_issue};
use message::Message;
use phrases::{List, has};
pub use pick::{names_options, picked_options};
pub use plan::PlanHeading;
pub use promise::{Act, acts, is_about_the_reply, is_about_the_todo_list, undertakings};
pub use record::{is_past_heading, is_placeholder, is_refusal_word, is_unfilled, plain_file_words};
pub use terms::{all_terms, is_distinctive, is_stop_word, key_terms, subject_terms};
pub use word::is_unspaced;
pub use work::{Agreement, Clause, Stance, agreement, clauses};

/// Why a message implies context that the agent may not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// It says that the context was compacted or lost.
    Lost,
    /// It asks to go on, or where the work stood.
    Continuation,
    /// It refers to something from before that it does not name.
    Reference,
}

/// Judges the whole of `text`: "add a continue statement" is no trigger.
pub fn trigger(text: &str) -> Option<Trigger> {
    let text = text.trim();
    if text.starts_with("<summary>") && text.len() > 60 && !text.contains('?') {
        return Some(Trigger::Lost);
    }
    let message = Message::new(text);
    if message.has(List::FreshStart) {
        return None;
    }
    let says = |list| {
        message
            .clauses()
            .any(|clause| has(list, clause) && !has(List::Unrelated, clause))
    };
    // A long message, or one that names a file or a number, says what it is about.
    let is_vague = message.len() <= 24 && !message.names_something();
    if says(List::Lost) {
        Some(Trigger::Lost)
    } else if says(List::Recap)
        || (message.len() <= 40
            && message
                .clauses()
                .any(|clause| phrases::is_all(List::Continue, clause)))
        || (is_vague && says(List::ContinueWith))
    {
        Some(Trigger::Continuation)
    } else if says(List::Past)
        || (is_vague && says(List::Status))
        || referent_in(&message).is_some()
    {
        Some(Trigger::Reference)
    } else {
        None
    }
}

/// What a short order such as "merge the PR" takes for known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    /// "The PR".
    PullRequest,
    /// "The issue".
    Issue,
    /// "The branch".
    Branch,
}

/// The thing that `text` speaks of without saying which one it means.
pub fn referent(text: &str) -> Option<Referent> {
    referent_in(&Message::new(text))
}

fn referent_in(message: &Message) -> Option<Referent> {
    const SHORT: usize = 12;
    if message.len() > SHORT || message.names_something() {
        return None;
    }
    let lists = [
        (List::ThePullRequest, Referent::PullRequest),
        (List::TheIssue, Referent::Issue),
        (List::TheBranch, Referent::Branch),
    ];
    let found = lists.into_iter().find(|(list, _)| message.has(*list));
    found.map(|(_, referent)| referent)
}

/// Whether `text` speaks of another day or another conversation, which a live session does not
/// hold merely by being live.
pub fn looks_elsewhere(text: &str) -> bool {
    Message::new(text).has(List::Elsewhere)
}

/// Whether `text` asks for work on the code, rather than to go on or to commit, push or merge it.
pub fn asks_for_a_change(text: &str) -> bool {
    const SHORT: usize = 200;
    let is_command = text.starts_with(['/', '$']) && !text.trim().contains(' ');
    let subject = || terms::terms_without(text, &["stop-words", "shipping-words"]);
    text.len() > SHORT || (is_substantive(text) && !is_command && !subject().is_empty())
}

/// Whether `text` is short and speaks of "it" or "that one".
pub fn points_back(text: &str) -> bool {
    let message = Message::new(text);
    message.len() <= 12 && message.has(List::Pointer)
}

/// Whether `text` means nothing without what came before it: "yes", "3", "ok, continue", "thanks".
pub fn is_bare(text: &str) -> bool {
    text.len() <= 120
        && Message::new(text).clauses().all(|clause| {
            phrases::is_all(List::Assent, clause) || phrases::is_all(List::Continue, clause)
        })
}

/// Whether `text` asks for work of its own, rather than to go on or to be told where things stand.
pub fn is_substantive(text: &str) -> bool {
    const SHORT: usize = 160;
    let asks_for_context = || {
        let message = Message::new(text);
        let is_idle = |clause: &[word::Word]| {
            [List::Recap, List::Lost]
                .iter()
                .any(|list| has(*list, clause))
                || [List::Assent, List::Continue]
                    .iter()
                    .any(|list| phrases::is_all(*list, clause))
        };
        message.clauses().all(is_idle)
    };
    text.len() > SHORT || !asks_for_context()
}

/// Whether `text` has too few words to be understood by itself, as "all four" has.
pub fn is_terse(text: &str) -> bool {
    const FEW_WORDS: usize = 3;
    text.len() <= 24 && !text.starts_with('/') && text.split_whitespace().count() <= FEW_WORDS
}

/// Whether `text` is a question that names its subject: "what should we do about the cap?".
pub fn asks_about_something(text: &str) -> bool {
    text.ends_with('?') && !is_terse(text) && !subject_terms(text).is_empty()
}

/// Whether `text` is short, and opens with an answer or points at something that it does not name:
/// "yes, the second", "did this happen?".
pub fn refers_back(text: &str) -> bool {
    const SHORT: usize = 60;
    let opens_with_answer = || {
        let start = text.split_once(',').map(|(start, _)| start);
        start.is_some_and(is_bare)
    };
    text.len() <= SHORT && (trigger(text).is_some() || opens_with_answer())
}

/// The last question in the last paragraph of `reply`.
pub fn closing_question(reply: &str) -> Option<&str> {
    let paragraph = reply.trim_end().rsplit("\n\n").next()?;
    ctx_text::sentences(paragraph)
        .filter(|sentence| {
            sentence
                .trim_end_matches(['*', ' ', ')'])
                .ends_with(['?', '？'])
        })
        .last()
}

/// How much a sentence binds later work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// "It should …", "let's use …".
    Wish,
    /// "No, …", "… instead".
    Correction,
    /// "Never …", "only …", "make sure …".
    Rule,
}

/// How strongly `sentence` binds later work, or `None` if it sets no rule, correction or wish.
pub fn force(sentence: &str) -> Option<Force> {
    let message = Message::as_typed(sentence);
    let says = |list| {
        message.clauses().any(|clause| {
            has(list, clause)
                && !has(List::NoRule, clause)
                && has(list, &phrases::blanked(List::Description, clause))
        })
    };
    [
        (List::Rule, Force::Rule),
        (List::Correction, Force::Correction),
        (List::Wish, Force::Wish),
    ]
    .into_iter()
    .find(|(list, _)| says(*list))
    .map(|(_, force)| force)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triggers_in_many_languages() {
        for text in [
            "ok so where had we got to?",
            "pls contniue",
            "The conversation is being continued after a restart.",
            "Carry on.",
            "did that ever get merged?",
            "use the approach you suggested earlier",
            "any update on the deploy?",
            "继续吧",
            "我们之前聊到哪里了",
            "続きをお願いします",
            "어디까지 했지?",
            "où en étions-nous ?",
            "продолжай",
            "onde paramos?",
            "dove eravamo rimasti?",
            "waar waren we gebleven",
            "tiếp tục đi",
            "your context got wiped",
        ] {
            assert!(trigger(text).is_some(), "{text}");
        }
    }

    #[test]
    fn the_same_words_about_something_else_are_no_trigger() {
        for text in [
            "add a continue statement to the parser",
            "remember to close the file",
            "write a poem called Where Were We",
            "what does `git rebase --continue` do?",
            "is PR #12 merged?",
            "new topic: where were we told to put logs",
            "如何恢复被删除的分支",
            "rename total to sum in cart.py",
            "thanks",
            "",
            "select the orders from yesterday",
        ] {
            assert_eq!(trigger(text), None, "{text}");
        }
    }

    #[test]
    fn bare_answers_and_real_requests() {
        for text in [
            "yes",
            "3",
            "Yes, please do.",
            "ok, go on",
            "option B",
            "好的",
        ] {
            assert!(is_bare(text) && !is_substantive(text), "{text}");
        }
        assert!(!is_bare("Where were we?") && !is_substantive("Where were we?"));
        for text in [
            "yes, and add a test",
            "push",
            "Where were we? Add the index next.",
        ] {
            assert!(!is_bare(text) && is_substantive(text), "{text}");
        }
    }

    #[test]
    fn rules_outrank_corrections_and_wishes() {
        let forces = [
            "Do not touch the lock file.",
            "no, the other one",
            "it should be faster",
            "I don't know why",
            "nice work",
        ]
        .map(force);
        assert_eq!(
            forces,
            [
                Some(Force::Rule),
                Some(Force::Correction),
                Some(Force::Wish),
                None,
                None
            ]
        );
    }
}
