//! An agent's own undertakings in a reply, and the acts that each one names.

use ctx_text::markdown::{list_item, outside_code};

use crate::mention::file_names;
use crate::message::Message;
use crate::phrases::{self, List};
use crate::word::{Word, as_typed};

/// A longer sentence is pasted, or is code.
const LONGEST_SENTENCE: usize = 600;

/// A promised action that evidence can settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act<'a> {
    /// Change the file with this name.
    Edit(&'a str),
    /// Make a commit.
    Commit,
    /// Push.
    Push,
    /// Rebase the branch.
    Rebase,
    /// Open a pull request.
    OpenPullRequest,
    /// Run the tests.
    Test,
    /// Run the build or the linter.
    Check,
}

/// A quick test that spares most text the splitting into sentences and words.
fn may_promise(text: &str) -> bool {
    ["I'", "I’", "I ", "et me ", "i'll", "我"]
        .iter()
        .any(|clue| text.contains(clue))
}

/// The clauses in which `reply` undertakes something.
pub fn undertakings(reply: &str) -> Vec<&str> {
    let mut found = Vec::new();
    if !may_promise(reply) {
        return found;
    }
    let mut lead_in = "";
    for line in outside_code(reply).flat_map(str::lines) {
        let is_item = list_item(line).is_some();
        if !is_item && !line.trim().is_empty() {
            lead_in = line;
        }
        if !may_promise(line) || line.starts_with(['>', '|']) {
            continue;
        }
        if is_item && is_option(line, lead_in, reply) {
            continue;
        }
        for sentence in ctx_text::sentences(line).filter(|sentence| is_undertaking(sentence)) {
            let parts = split_at_verbs(sentence).into_iter();
            found.extend(parts.skip_while(|part| !List::Opener.is_in(part)));
        }
    }
    found
}

/// Whether the list item `line` is for the user to pick. Such an item may be in the user's voice.
fn is_option(line: &str, lead_in: &str, reply: &str) -> bool {
    let asks = |text: &str| {
        text.trim_end_matches(['*', ' ', '\n'])
            .ends_with(['?', '？'])
    };
    List::Offer.is_in(lead_in) || asks(lead_in) || asks(reply) || line.contains("(I")
}

fn is_undertaking(sentence: &str) -> bool {
    if sentence.len() >= LONGEST_SENTENCE || !may_promise(sentence) || sentence.ends_with('?') {
        return false;
    }
    let words = as_typed(sentence);
    let Some(opener) = phrases::find(List::Opener, &words) else {
        return false;
    };
    !is_quoted(sentence, opener.start) && !Message::as_typed(sentence).has(List::Hedge)
}

/// Whether the word at `place` in `sentence` stands within quotation marks or backticks.
fn is_quoted(sentence: &str, place: usize) -> bool {
    let mut words = 0;
    for (marks_before, piece) in sentence.split(['"', '`', '“']).enumerate() {
        words += as_typed(piece).len();
        if words > place {
            return marks_before % 2 == 1;
        }
    }
    false
}

/// Splits "fix a, run b and then push" before each verb.
fn split_at_verbs(sentence: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, _) in sentence.match_indices(' ') {
        let mut words = sentence[at + 1..].split([' ', '.', ',', ':']);
        let [word, next, third] = [(); 3].map(|()| words.next().unwrap_or_default());
        let follows_comma = sentence[..at].ends_with([',', ';']);
        if (word == "and" && is_verb(next, third)) || (follows_comma && is_verb(word, next)) {
            parts.push(sentence[start..at].trim_end_matches([',', ';']));
            start = at + 1;
        }
    }
    parts.push(&sentence[start..]);
    parts
}

/// In "the diff, commit history and push events", the words that could be verbs are nouns. A word
/// with a capital in mid-sentence is a name.
fn is_verb(word: &str, next: &str) -> bool {
    let is_noun = List::VerbOrNoun.is(word) && !next.is_empty() && !List::Object.is(next);
    List::Verb.is(word) && !is_noun && !word.starts_with(char::is_uppercase)
}

/// The words of a clause from its verb on. "Check the commit" is no promise to commit.
fn from_verb(clause: &str) -> Vec<Word> {
    let mut words = as_typed(clause);
    if let Some(opener) = phrases::find(List::Opener, &words) {
        words.drain(..opener.start);
    }
    phrases::trim_start(List::BeforeVerb, &mut words);
    words
}

/// "Let me explain" and "I'll use dollars below" are kept by the reply itself.
pub fn is_about_the_reply(clause: &str) -> bool {
    clause.ends_with(':') || phrases::has(List::Speaking, &from_verb(clause))
}

/// Whether `clause` speaks of the agent's own list of things to do.
pub fn is_about_the_todo_list(clause: &str) -> bool {
    List::Todos.is_in(clause)
}

/// The acts that one of the [`undertakings`] names.
pub fn acts(clause: &str) -> Vec<Act<'_>> {
    let mut words = from_verb(clause);
    if let Some(by) = phrases::find(List::ByRunning, &words) {
        words.drain(..=by.start);
    }
    let mut candidates = &[
        (List::ToCommit, Act::Commit),
        (List::ToPush, Act::Push),
        (List::ToRebase, Act::Rebase),
        (List::ToOpenPullRequest, Act::OpenPullRequest),
    ][..];
    if phrases::opens(List::Running, &words) {
        candidates = &[(List::Tests, Act::Test), (List::Checks, Act::Check)];
    }
    let mut acts: Vec<_> = candidates
        .iter()
        .filter(|(list, _)| phrases::has(*list, &words))
        .map(|(_, act)| *act)
        .collect();
    let edits = phrases::opens(List::Editing, &words) || List::EditingAnywhere.is_in(clause);
    if acts.is_empty() && edits {
        acts.extend(target_file(clause).map(Act::Edit));
    }
    acts
}

/// The first file that `clause` names, unless it is only cited.
fn target_file(clause: &str) -> Option<&str> {
    let name = file_names(clause).next()?;
    let before = clause.split(name).next()?;
    (!List::Citing.is_in(before)).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn acts_in(reply: &str) -> Vec<Act<'_>> {
        undertakings(reply).into_iter().flat_map(acts).collect()
    }

    #[test]
    fn a_sentence_is_split_into_its_acts() {
        let reply = "It builds. I’ll fix src/a.rs, run the tests and then push. Shall I commit?";
        assert_eq!(
            undertakings(reply),
            ["I’ll fix src/a.rs", "run the tests", "and then push."]
        );
        assert_eq!(
            acts_in(reply),
            [Act::Edit("src/a.rs"), Act::Test, Act::Push]
        );
    }

    #[test]
    fn offers_nouns_and_other_subjects_are_no_acts() {
        for reply in [
            "If you like, I'll push.",
            "Two options:\n1. I'll commit it as it is.\n2. You do.",
            "Pick one:\n1. Merge\n2. Keep it, and I'll push it later",
            "Done.\n- Merge\n- I'll push it myself\n\nWhat now?",
            "I'll create a pull request template.",
            "The API will push updates.",
            "Let me check the diff, commit history and push events.",
            "I'll add retries like the ones in b.py.",
            "I'll fix the prompt that shows when a.json exists.",
            "I'll create the PR description.",
            "I'll update the guides and leave PLAN.md alone.",
            "It prints \"I'll commit\" at the end.",
        ] {
            assert_eq!(acts_in(reply), [], "{reply}");
        }
    }
}
