//! What the agent said it would do, checked against the later tool calls and git.

use ctx_event::{Action, Call, Event, Kind, Status};
use jiff::Timestamp;
use serde::Serialize;

use super::failures::{has_failed, hides_status};
use super::references::file_names;
use super::{Edit, FileState, turn_start};
use crate::repository::Git;
use crate::shell::{self, Purpose, Step, is_same_file};

/// Promises are taken from this many of the last turns, and at most this many of their replies.
const TURNS: usize = 4;
const REPLIES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Done,
    NotDone,
    Unknown,
}

#[derive(Debug, Serialize)]
pub(crate) struct Promise {
    /// One clause, in the agent's words.
    pub text: String,
    pub status: Verdict,
    pub evidence: Option<String>,
    pub at: Option<Timestamp>,
    /// It was left for later as a turn ended, rather than said on the way to doing it.
    #[serde(skip)]
    pub deferred: bool,
}

/// A promise that evidence can settle.
#[derive(Debug, PartialEq, Eq)]
enum Deed {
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
const OTHER_VERBS: [&str; 9] = ["commit", "push", "run", "rerun", "re-run", "open", "rebase", "merge", "then"];

fn lower(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}

/// The clauses in which `reply` promises something, one deed each.
fn clauses(reply: &str) -> Vec<&str> {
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
            let (word, next) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
            let is_verb = |word: &str| EDITING.contains(&word) || OTHER_VERBS.contains(&word);
            if (word == "and" && is_verb(next)) || (sentence[..at].ends_with([',', ';']) && is_verb(word)) {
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
    let words: Vec<_> =
        said.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty()).collect();
    let opener = words.iter().position(|word| ["i", "let"].contains(word)).unwrap_or(0);
    words[opener..]
        .iter()
        .find(|word| !BEFORE_VERB.split(' ').any(|known| known == **word))
        .copied()
        .unwrap_or_default()
}

/// "Let me explain" and "I'll use dollars below" are kept by the reply itself.
fn is_about_the_reply(clause: &str) -> bool {
    const SPEAKING: &str = "explain summarize summarise provide use show walk give describe list outline assume answer present break clarify cover recap note focus treat call remember";
    let said = lower(clause);
    SPEAKING.split(' ').any(|known| known == verb(&said)) || said.ends_with(':')
}

fn deed(clause: &str) -> Option<Deed> {
    let said = lower(clause);
    let words: Vec<_> = said.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    let has = |any: &[&str]| any.iter().any(|word| words.contains(word) || (!word.is_ascii() && said.contains(word)));

    let verb = verb(&said);
    // "The bug described in README.md" is not in that file.
    let is_only_cited = ["described", "mentioned", "listed", "specified", "reported", "according", "per", "based"]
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
        _ if EDITING.contains(&verb) || (!said.is_ascii() && has(&EDITING)) => {
            file_names(clause).next().map(|name| Deed::Edit(name.to_owned()))
        }
        _ => None,
    }
}

struct Evidence<'a> {
    /// The calls after the promise.
    calls: Vec<&'a Call>,
    at: Option<Timestamp>,
    edits: &'a [Edit],
    git: Option<&'a Git>,
}

type Finding = (Verdict, Option<String>);

fn because(verdict: Verdict, why: impl Into<String>) -> Finding {
    (verdict, Some(why.into()))
}

impl Evidence<'_> {
    fn last_run(&self, wanted: impl Fn(&Step) -> bool) -> Option<&Call> {
        let runs: Vec<_> = self
            .calls
            .iter()
            .copied()
            .filter(|call| call.command().is_some_and(|command| shell::steps(command).iter().any(&wanted)))
            .collect();
        runs.iter().rfind(|call| call.status() == Some(Status::Ok)).or(runs.last()).copied()
    }

    /// Something happened that could have done it unseen: a command, a sub-agent or an unknown tool.
    fn is_opaque(&self) -> bool {
        self.calls.iter().any(|call| match &call.action {
            Action::Shell(command) => shell::steps(command)
                .iter()
                .any(|step| step.purpose() == Purpose::Other && !["git", "gh"].contains(&step.program())),
            Action::Delegate(_) => true,
            Action::Other(_) => call.tool.contains("__"),
            _ => false,
        })
    }

    fn absent(&self, why: &str) -> Finding {
        if self.is_opaque() { (Verdict::Unknown, None) } else { because(Verdict::NotDone, why) }
    }

    fn of_run(&self, call: &Call, name: &str) -> Finding {
        match call.status() {
            Some(Status::Ok) => because(Verdict::Done, format!("{name} ran")),
            Some(Status::Failed) => because(Verdict::NotDone, format!("{name} failed")),
            Some(Status::Rejected) => because(Verdict::NotDone, format!("{name} was refused")),
            _ => because(Verdict::Unknown, format!("{name} has no result")),
        }
    }

    fn judge(&self, deed: &Deed) -> Finding {
        let run = |words: &[&str]| {
            let call = self.last_run(|step| step.starts_with(words) && !step.is_rehearsal())?;
            let is_doubtful = hides_status(call)
                && ["error:", "fatal:", "failed", "rejected"].iter().any(|mark| call.output().contains(mark));
            Some(if is_doubtful { (Verdict::Unknown, None) } else { self.of_run(call, &words.join(" ")) })
        };
        match deed {
            Deed::Edit(name) => self.edit(name),
            Deed::Commit => match (run(&["git", "commit"]), self.git) {
                (Some(done @ (Verdict::Done, _)), _) => done,
                (ran, Some(git)) => {
                    let mut later = git.commits_after(self.at).filter(|commit| {
                        self.edits.is_empty() || self.edits.iter().any(|edit| commit.files.contains(&edit.path))
                    });
                    match (later.next(), self.edits.iter().find(|edit| edit.state == FileState::Uncommitted)) {
                        (Some(commit), None) => because(Verdict::Done, format!("commit {}", commit.id)),
                        (None, Some(edit)) => because(Verdict::NotDone, format!("{} is uncommitted", edit.path)),
                        (None, None) if git.commits_after(self.at).next().is_none() => {
                            ran.unwrap_or_else(|| because(Verdict::NotDone, "no commit since"))
                        }
                        _ => (Verdict::Unknown, None),
                    }
                }
                (ran, None) => ran.unwrap_or_else(|| self.absent("no commit followed")),
            },
            Deed::Push => match (run(&["git", "push"]), self.git.and_then(|git| git.unpushed)) {
                (Some(done @ (Verdict::Done, _)), _) => done,
                (_, Some(0)) if self.edits.iter().all(|edit| edit.state != FileState::Uncommitted) => {
                    because(Verdict::Done, "the upstream has every commit")
                }
                (_, Some(ahead @ 1..)) => {
                    because(Verdict::NotDone, format!("{} not pushed", ctx_text::count(ahead, "commit")))
                }
                (ran, _) => ran.unwrap_or_else(|| self.absent("no push followed")),
            },
            Deed::Command(words) => {
                run(words).unwrap_or_else(|| self.absent(&format!("no {} followed", words.join(" "))))
            }
            Deed::Run(purpose) => match self.last_run(|step| step.purpose() == *purpose) {
                Some(call) if has_failed(call) => because(Verdict::Done, "it ran and failed"),
                Some(call) => self.of_run(call, "it"),
                None if self.last_run(Step::is_check).is_some() => (Verdict::Unknown, None),
                None => self.absent("no such run followed"),
            },
        }
    }

    fn edit(&self, name: &str) -> Finding {
        // "the README" names README.md.
        let is_it = |path: &str| {
            is_same_file(path, name)
                || (!name.contains('.') && path.rsplit_once('.').is_some_and(|(stem, _)| is_same_file(stem, name)))
        };
        let by_command = || {
            self.last_run(|step| step.changed_paths().iter().any(|path| is_it(path)))
                .is_some_and(|call| call.status() == Some(Status::Ok))
        };
        if self.calls.iter().flat_map(|call| call.edited()).any(|path| is_it(path)) || by_command() {
            return because(Verdict::Done, format!("{name} was edited"));
        }
        let Some(git) = self.git else { return self.absent(&format!("no edit of {name} followed")) };
        if let Some(commit) = git.commits_after(self.at).find(|commit| commit.files.iter().any(|path| is_it(path))) {
            // The commit may only hold what was edited before the promise.
            let verdict =
                if self.edits.iter().any(|edit| is_it(&edit.path)) { Verdict::Unknown } else { Verdict::Done };
            return because(verdict, format!("{name} changed in commit {}", commit.id));
        }
        match git.dirty.iter().find(|file| is_it(&file.path)) {
            Some(file) if git.modified(&file.path).zip(self.at).is_none_or(|(modified, at)| modified > at) => {
                because(Verdict::Unknown, format!("{} has changed, but no edit of it followed here", file.path))
            }
            _ => because(Verdict::NotDone, format!("{name} is unchanged")),
        }
    }

    /// A promise that names no file, commit or test.
    fn vague(&self) -> Finding {
        let acted = self.calls.iter().any(|call| !matches!(call.action, Action::Plan(_) | Action::Task { .. }));
        let changed_since =
            self.git.is_some_and(|git| git.commits_after(self.at).any(|commit| !commit.files.is_empty()));
        if acted || changed_since {
            (Verdict::Unknown, None)
        } else {
            because(Verdict::NotDone, "no tool call followed")
        }
    }
}

/// The promises of the last turns, oldest first.
pub(super) fn promises(events: &[&Event], edits: &[Edit], git: Option<&Git>) -> Vec<Promise> {
    // In a chat between people, it is they who promise.
    let has_agent = events.iter().any(|event| event.reply().is_some());
    let is_own = |event: &Event| {
        if has_agent { event.reply().is_some() } else { matches!(event.kind, Kind::User { sender: Some(_), .. }) }
    };
    let start = if has_agent { turn_start(events, TURNS) } else { 0 };
    let replies = events.iter().enumerate().skip(start).filter(|(_, event)| is_own(event));
    let replies = replies.filter_map(|(place, event)| Some((place, event.text()?)));
    let (mut promises, mut deeds) = (Vec::new(), Vec::new());
    for (place, reply) in replies.rev().take(REPLIES) {
        let later = &events[place + 1..];
        let deferred = !later
            .iter()
            .take_while(|event| !matches!(event.kind, Kind::User { .. }))
            .any(|event| event.call().is_some());
        let evidence = Evidence {
            calls: later.iter().filter_map(|event| event.call()).collect(),
            at: events[place].at,
            edits,
            git,
        };
        for clause in clauses(&ctx_text::clean(reply)).into_iter().rev() {
            let (status, evidence) = match deed(clause) {
                Some(deed) if deeds.contains(&deed) => continue,
                Some(deed) => {
                    let finding = evidence.judge(&deed);
                    deeds.push(deed);
                    finding
                }
                None if deferred && !is_about_the_reply(clause) => evidence.vague(),
                None => continue,
            };
            promises.push(Promise {
                text: ctx_text::brief(clause, 300),
                status,
                evidence,
                at: events[place].at,
                deferred,
            });
        }
    }
    promises.reverse();
    promises
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_split_into_its_deeds() {
        let found = clauses(
            "It builds. I’ll fix src/a.rs, run the tests and then push. If you like, I'll add more. Shall I commit?",
        );
        assert_eq!(found, ["I’ll fix src/a.rs", "run the tests", "and then push."]);
        let deeds: Vec<_> = found.into_iter().filter_map(deed).collect();
        assert_eq!(deeds, [Deed::Edit("src/a.rs".into()), Deed::Run(Purpose::Test), Deed::Push]);
    }

    #[test]
    fn looking_at_a_thing_is_no_promise_to_change_it() {
        assert_eq!(
            ["Let me check the last commit.", "I'll read a.md.", "I'll fix the bug described in a.md."].map(deed),
            [None, None, None]
        );
        assert!(is_about_the_reply("Let me explain it.") && !is_about_the_reply("I'll next reject refunds."));
    }
}
