//! Finds the agent's own undertakings in a reply, and the deeds that each one names.

use std::sync::LazyLock;

use ctx_text::Clean;
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use crate::mentions::file_names;

/// A promised action that evidence can settle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Deed {
    /// Change the file with this name.
    Edit(Clean),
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

/// What makes a sentence an undertaking, in lower case.
const OPENERS: &[&str] = &[
    "i'll ",
    "i will ",
    "i'm going to ",
    "i am going to ",
    "let me ",
    "next i ",
    "next, i ",
    "i still have to ",
    "i still need to ",
    "i'm about to ",
    "i plan to ",
    "我会",
    "我将",
    "接下来我",
    "下一步我",
];
/// Offers, conditions and refusals are no undertakings.
const HEDGES: &[&str] = &[
    "let me know",
    "if ",
    "once ",
    "when you",
    "after you",
    "unless ",
    "would you",
    "and i'll",
    "i'll not",
    "will not",
    "i'll leave",
    "i'll keep",
    "i'll wait",
    "i'll be ",
    "i'll stop",
    "i'll hold",
    "i'll avoid",
    "i'll only",
    "i'll need",
    "say the word",
    "如果",
];
const EDITING: &[&str] = &[
    "update",
    "edit",
    "add",
    "write",
    "create",
    "fix",
    "change",
    "modify",
    "document",
    "rewrite",
    "remove",
    "delete",
    "rename",
    "refactor",
    "implement",
    "patch",
    "bump",
    "更新",
    "修改",
    "添加",
    "补充",
];
const RUNNING: &[&str] = &["run", "rerun", "re-run", "running", "rerunning"];
const OTHER_VERBS: &[&str] = &["commit", "push", "open", "rebase", "merge", "then"];
/// Words that may stand between an opener and its verb.
const BEFORE_VERB: &str = "i ll will m am going to let me next now then and also first finally \
    just still need have go ahead about plan quickly";
/// After one of these, a file is a model, a source or a circumstance, and not what will change.
const CITING: &[&str] = &[
    "like",
    "described",
    "mentioned",
    "listed",
    "specified",
    "reported",
    "according",
    "per",
    "based",
    "from",
    "as",
    "similar",
    "following",
    "matching",
    "mirroring",
    "using",
    "for",
    "when",
    "whether",
    "where",
    "that",
    "which",
    "so",
    "because",
    "since",
];

fn lower(text: &str) -> String {
    text.to_lowercase().replace('’', "'").replace('\u{a0}', " ")
}

/// Where `phrase` starts a word of `text`. "The API will" does not hold "I will".
fn find_phrase(text: &str, phrase: &str) -> Option<usize> {
    if !text.contains(phrase) {
        return None;
    }
    let starts_word = |at: &usize| !text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric());
    text.match_indices(phrase)
        .map(|(at, _)| at)
        .find(starts_word)
}

fn opener_in(text: &str) -> Option<usize> {
    OPENERS
        .iter()
        .filter_map(|opener| find_phrase(text, opener))
        .min()
}

/// A quick test that spares most replies the splitting into sentences.
fn may_promise(reply: &str) -> bool {
    static CLUES: LazyLock<[Finder; 6]> =
        LazyLock::new(|| ["I'", "I’", "I ", "et me ", "i'll", "我"].map(Finder::new));
    CLUES
        .iter()
        .any(|clue| clue.find(reply.as_bytes()).is_some())
}

/// The clauses in which `reply` undertakes something.
pub(crate) fn clauses(reply: &str) -> Vec<&str> {
    let mut found = Vec::new();
    if !may_promise(reply) {
        return found;
    }
    let mut offers_options = false;
    for line in ctx_text::markdown::outside_code(reply).flat_map(str::lines) {
        let is_item = ctx_text::markdown::list_item(line).is_some();
        if !is_item && !line.trim().is_empty() {
            offers_options = introduces_options(line);
        }
        if (is_item && offers_options) || line.starts_with(['>', '|']) {
            continue;
        }
        for sentence in ctx_text::sentences(line).filter(|sentence| is_undertaking(sentence)) {
            let parts = split_at_verbs(sentence).into_iter();
            found.extend(parts.skip_while(|part| opener_in(&lower(part)).is_none()));
        }
    }
    found
}

fn introduces_options(line: &str) -> bool {
    const WORDS: &[&str] = &[
        "option",
        "either",
        "ways",
        "could",
        "would you",
        "want",
        "choose",
    ];
    let line = lower(line);
    WORDS.iter().any(|word| find_phrase(&line, word).is_some())
}

fn is_undertaking(sentence: &str) -> bool {
    if sentence.len() >= 600 || !may_promise(sentence) {
        return false;
    }
    let said = lower(sentence);
    let Some(opener) = opener_in(&said) else {
        return false;
    };
    let is_quoted = said[..opener].matches(['"', '`', '“']).count() % 2 == 1;
    let is_hedged = HEDGES
        .iter()
        .any(|hedge| find_phrase(&said, hedge).is_some());
    !is_quoted && !is_hedged && !said.ends_with('?')
}

/// Splits "fix a, run b and then push" before each verb.
fn split_at_verbs(sentence: &str) -> Vec<&str> {
    let is_verb = |word: &str, next: &str| {
        let is_listed = [EDITING, RUNNING, OTHER_VERBS]
            .iter()
            .any(|verbs| verbs.contains(&word));
        is_listed && !is_noun_phrase(word, next)
    };
    let (mut parts, mut start) = (Vec::new(), 0);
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

/// In "the diff, commit history and push events", the words that could be verbs are nouns.
fn is_noun_phrase(word: &str, next: &str) -> bool {
    const OBJECTS: &[&str] = &[
        "",
        "and",
        "the",
        "it",
        "this",
        "these",
        "that",
        "them",
        "a",
        "an",
        "to",
        "onto",
        "on",
        "everything",
        "all",
        "my",
        "your",
        "with",
        "again",
        "now",
        "both",
        "only",
        "changes",
    ];
    ["commit", "push", "rebase", "merge"].contains(&word) && !OBJECTS.contains(&next)
}

fn words(said: &str) -> Vec<&str> {
    let words = said.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.filter(|word| !word.is_empty()).collect()
}

/// The words of a clause from its verb on. "Check the commit" is no promise to commit.
fn from_verb(said: &str) -> Vec<&str> {
    let mut words = words(&said[opener_in(said).unwrap_or(0)..]);
    let is_lead = |word: &&&str| BEFORE_VERB.split(' ').any(|known| known == **word);
    words.drain(..words.iter().take_while(is_lead).count());
    words
}

/// "Let me explain" and "I'll use dollars below" are kept by the reply itself.
pub(crate) fn is_about_the_reply(clause: &str) -> bool {
    const SPEAKING: &str = "explain summarize summarise provide use show walk give describe list \
        outline assume answer present break clarify cover recap note focus treat call remember \
        reconsider rethink be make follow";
    let said = lower(clause);
    let verb = from_verb(&said).first().copied().unwrap_or_default();
    SPEAKING.split(' ').any(|known| known == verb) || said.ends_with(':')
}

/// The deeds that `clause`, which is a part of `reply`, names.
pub(crate) fn deeds(clause: &str, reply: &Clean) -> Vec<Deed> {
    let said = lower(clause);
    let mut words = from_verb(&said);
    // "Verify the fix by running the tests" is a promise to run them.
    if let Some(place) = words
        .windows(2)
        .position(|pair| pair[0] == "by" && RUNNING.contains(&pair[1]))
    {
        words.drain(..=place);
    }
    let verb = words.first().copied().unwrap_or_default();
    let has = |any: &[&str]| any.iter().any(|word| words.contains(word));

    match verb {
        "commit" => vec![Deed::Commit],
        "push" | "force-push" => vec![Deed::Push],
        "rebase" => vec![Deed::Rebase],
        "open" | "create" | "raise" | "submit" if names_pull_request(&words) => {
            vec![Deed::OpenPullRequest]
        }
        _ if RUNNING.contains(&verb) => {
            let tests = has(&["test", "tests", "suite", "specs", "pytest"]);
            let checks = has(&["build", "lint", "linter", "typecheck", "clippy"]);
            let named = [(tests, Deed::Test), (checks, Deed::Check)].into_iter();
            named
                .filter_map(|(is_named, deed)| is_named.then_some(deed))
                .collect()
        }
        _ if EDITING.contains(&verb)
            || EDITING.iter().any(|v| !v.is_ascii() && said.contains(v)) =>
        {
            let target = target_file(clause).map(|name| Deed::Edit(reply.part(name)));
            target.into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the object of the verb is a pull request, and not a "PR description".
fn names_pull_request(words: &[&str]) -> bool {
    let place = words
        .iter()
        .take(5)
        .position(|word| ["pr", "pull"].contains(word));
    let next = place.map(|place| words.get(place + 1).copied().unwrap_or_default());
    next.is_some_and(|next| {
        [
            "", "request", "for", "with", "now", "against", "to", "from", "and",
        ]
        .contains(&next)
    })
}

/// The first file that `clause` names, unless it is only cited.
fn target_file(clause: &str) -> Option<&str> {
    let name = file_names(clause).next()?;
    let before = lower(clause.split(name).next()?);
    (!words(&before).iter().any(|word| CITING.contains(word))).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deeds_in(reply: &str) -> Vec<Deed> {
        let reply = Clean::new(reply);
        clauses(&reply)
            .into_iter()
            .flat_map(|clause| deeds(clause, &reply))
            .collect()
    }

    #[test]
    fn a_sentence_is_split_into_its_deeds() {
        let reply = "It builds. I’ll fix src/a.rs, run the tests and then push. Shall I commit?";
        assert_eq!(
            clauses(reply),
            ["I’ll fix src/a.rs", "run the tests", "and then push."]
        );
        let edit = Deed::Edit(Clean::new("src/a.rs"));
        assert_eq!(deeds_in(reply), [edit, Deed::Test, Deed::Push]);
    }

    #[test]
    fn offers_nouns_and_other_subjects_are_no_deeds() {
        for reply in [
            "If you like, I'll push.",
            "Two options:\n1. I'll commit it as it is.\n2. You do.",
            "The API will push updates.",
            "Let me check the diff, commit history and push events.",
            "I'll add retries like the ones in b.py.",
            "I'll fix the prompt that shows when a.json exists.",
            "I'll create the PR description.",
            "It prints \"I'll commit\" at the end.",
        ] {
            assert_eq!(deeds_in(reply), [], "{reply}");
        }
    }
}
