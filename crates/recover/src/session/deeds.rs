//! Finds the promises in a reply, and the deed that each one names.

use super::references::file_names;
use crate::shell::Purpose;

/// A promise that evidence can settle.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Deed {
    Edit(String),
    Commit,
    Push,
    Run(Purpose),
    /// A command that starts with these words.
    Command(&'static [&'static str]),
}

const OPENERS: [&str; 15] = [
    "i still have to ",
    "i'll ",
    "i will ",
    "i'm going to ",
    "i am going to ",
    "let me ",
    "next i ",
    "next, i ",
    "i still need to ",
    "i'm about to ",
    "i plan to ",
    "我会",
    "我将",
    "接下来我",
    "下一步我",
];

/// Offers, conditions and refusals are no promises.
const HEDGES: [&str; 15] = [
    "let me know",
    "if you",
    "once you",
    "when you",
    "unless you",
    "would you",
    "and i'll",
    "i'll not",
    "will not",
    "i'll leave",
    "i'll keep",
    "i'll wait",
    "i'll be ",
    "i'll stop",
    "如果",
];

const EDITING: [&str; 21] = [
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

const OTHER_VERBS: [&str; 9] = [
    "commit", "push", "run", "rerun", "re-run", "open", "rebase", "merge", "then",
];

fn lower(text: &str) -> String {
    text.to_lowercase().replace('’', "'").replace('\u{a0}', " ")
}

/// The clauses in which `reply` promises something, one deed each.
pub(super) fn clauses(reply: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for sentence in reply
        .split("```")
        .step_by(2)
        .flat_map(ctx_text::sentences)
        .filter(|sentence| sentence.len() < 600 && !sentence.starts_with('>'))
    {
        let said = lower(sentence);
        let opens = |text: &str| OPENERS.iter().any(|opener| text.contains(opener));
        if !opens(&said) || said.ends_with('?') || HEDGES.iter().any(|hedge| said.contains(hedge)) {
            continue;
        }
        let mut start = 0;
        let mut parts = Vec::new();
        for (at, _) in sentence.match_indices(' ') {
            let mut words = sentence[at + 1..].split([' ', '.', ',']);
            let (word, next) = (
                words.next().unwrap_or_default(),
                words.next().unwrap_or_default(),
            );
            let is_verb = |word: &str| EDITING.contains(&word) || OTHER_VERBS.contains(&word);
            if (word == "and" && is_verb(next))
                || (sentence[..at].ends_with([',', ';']) && is_verb(word))
            {
                parts.push(sentence[start..at].trim_end_matches([',', ';']));
                start = at + 1;
            }
        }
        parts.push(&sentence[start..]);
        found.extend(parts.into_iter().skip_while(|part| !opens(&lower(part))));
    }
    found
}

/// The verb comes right after the opener; "check the commit" is no promise to commit.
fn verb(said: &str) -> &str {
    const BEFORE_VERB: &str = "i ll will m am going to let me next now then and also first finally just still need have go ahead about plan quickly";
    let words: Vec<_> = said
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty())
        .collect();
    let opener = words
        .iter()
        .position(|word| ["i", "let"].contains(word))
        .unwrap_or(0);
    words[opener..]
        .iter()
        .find(|word| !BEFORE_VERB.split(' ').any(|known| known == **word))
        .copied()
        .unwrap_or_default()
}

/// "Let me explain" and "I'll use dollars below" are kept by the reply itself.
pub(super) fn is_about_the_reply(clause: &str) -> bool {
    const SPEAKING: &str = "explain summarize summarise provide use show walk give describe list outline assume answer present break clarify cover recap note focus treat call remember";
    let said = lower(clause);
    SPEAKING.split(' ').any(|known| known == verb(&said)) || said.ends_with(':')
}

pub(super) fn deed(clause: &str) -> Option<Deed> {
    let said = lower(clause);
    let words: Vec<_> = said
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .collect();
    let has = |any: &[&str]| {
        any.iter()
            .any(|word| words.contains(word) || (!word.is_ascii() && said.contains(word)))
    };

    let verb = verb(&said);
    // "The bug described in README.md" is not in that file.
    let is_only_cited = [
        "described",
        "mentioned",
        "listed",
        "specified",
        "reported",
        "according",
        "per",
        "based",
    ]
    .iter()
    .any(|word| words.contains(word));
    match verb {
        _ if is_only_cited && EDITING.contains(&verb) => None,
        "commit" => Some(Deed::Commit),
        "push" => Some(Deed::Push),
        "rebase" => Some(Deed::Command(&["git", "rebase"])),
        "open" | "create" | "raise" | "submit" if has(&["pr"]) || said.contains("pull request") => {
            Some(Deed::Command(&["gh", "pr", "create"]))
        }
        "run" | "rerun" | "re-run" if has(&["test", "tests", "suite", "specs", "pytest"]) => {
            Some(Deed::Run(Purpose::Test))
        }
        "run" | "rerun" | "re-run" if has(&["build", "lint", "linter", "typecheck", "clippy"]) => {
            Some(Deed::Run(Purpose::Check))
        }
        _ if EDITING.contains(&verb) || (!said.is_ascii() && has(&EDITING)) => file_names(clause)
            .next()
            .map(|name| Deed::Edit(name.to_owned())),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_split_into_its_deeds() {
        let found = clauses(
            "It builds. I’ll fix src/a.rs, run the tests and then push. If you like, I'll add more. Shall I commit?",
        );
        assert_eq!(
            found,
            ["I’ll fix src/a.rs", "run the tests", "and then push."]
        );
        let deeds: Vec<_> = found.into_iter().filter_map(deed).collect();
        assert_eq!(
            deeds,
            [
                Deed::Edit("src/a.rs".into()),
                Deed::Run(Purpose::Test),
                Deed::Push
            ]
        );
    }

    #[test]
    fn looking_at_a_thing_is_no_promise_to_change_it() {
        assert_eq!(
            [
                "Let me check the last commit.",
                "I'll read a.md.",
                "I'll fix the bug described in a.md."
            ]
            .map(deed),
            [None, None, None]
        );
        assert!(
            is_about_the_reply("Let me explain it.")
                && !is_about_the_reply("I'll next reject refunds.")
        );
    }
}
