//! What the agent said it would do, checked against the later tool calls and git.

use ctx_event::{Action, Call, Event, Kind, Status};
use jiff::Timestamp;
use serde::Serialize;

use super::deeds::{Deed, clauses, deed, is_about_the_reply};
use super::failures::has_failed;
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
            .filter(|call| {
                call.command()
                    .is_some_and(|command| shell::steps(command).iter().any(&wanted))
            })
            .collect();
        runs.iter()
            .rfind(|call| call.status() == Some(Status::Ok))
            .or(runs.last())
            .copied()
    }

    /// Something happened that could have done it unseen: a command, a sub-agent or an unknown tool.
    fn is_opaque(&self) -> bool {
        self.calls.iter().any(|call| match &call.action {
            Action::Shell(command) => shell::steps(command).iter().any(|step| {
                step.purpose() == Purpose::Other && !["git", "gh"].contains(&step.program())
            }),
            Action::Delegate(_) => true,
            Action::Other(_) => call.tool.contains("__"),
            _ => false,
        })
    }

    fn absent(&self, why: &str) -> Finding {
        if self.is_opaque() {
            (Verdict::Unknown, None)
        } else {
            because(Verdict::NotDone, why)
        }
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
            let is_doubtful = call.hides_status()
                && ["error:", "fatal:", "failed", "rejected"]
                    .iter()
                    .any(|mark| call.output().contains(mark));
            Some(if is_doubtful {
                (Verdict::Unknown, None)
            } else {
                self.of_run(call, &words.join(" "))
            })
        };
        match deed {
            Deed::Edit(name) => self.edit(name),
            Deed::Commit => match (run(&["git", "commit"]), self.git) {
                (Some(done @ (Verdict::Done, _)), _) => done,
                (ran, Some(git)) => {
                    let mut later = git.commits_after(self.at).filter(|commit| {
                        self.edits.is_empty()
                            || self
                                .edits
                                .iter()
                                .any(|edit| commit.files.contains(&edit.path))
                    });
                    match (
                        later.next(),
                        self.edits
                            .iter()
                            .find(|edit| edit.state == FileState::Uncommitted),
                    ) {
                        (Some(commit), None) => {
                            because(Verdict::Done, format!("commit {}", commit.id))
                        }
                        (None, Some(edit)) => {
                            because(Verdict::NotDone, format!("{} is uncommitted", edit.path))
                        }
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
                (_, Some(0))
                    if self
                        .edits
                        .iter()
                        .all(|edit| edit.state != FileState::Uncommitted) =>
                {
                    because(Verdict::Done, "the upstream has every commit")
                }
                (_, Some(ahead @ 1..)) => because(
                    Verdict::NotDone,
                    format!("{} not pushed", ctx_text::count(ahead, "commit")),
                ),
                (ran, _) => ran.unwrap_or_else(|| self.absent("no push followed")),
            },
            Deed::Command(words) => run(words)
                .unwrap_or_else(|| self.absent(&format!("no {} followed", words.join(" ")))),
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
                || (!name.contains('.')
                    && path
                        .rsplit_once('.')
                        .is_some_and(|(stem, _)| is_same_file(stem, name)))
        };
        let by_command = || {
            self.last_run(|step| step.changed_paths().iter().any(|path| is_it(path)))
                .is_some_and(|call| call.status() == Some(Status::Ok))
        };
        if self
            .calls
            .iter()
            .flat_map(|call| call.edited())
            .any(|path| is_it(path))
            || by_command()
        {
            return because(Verdict::Done, format!("{name} was edited"));
        }
        let Some(git) = self.git else {
            return self.absent(&format!("no edit of {name} followed"));
        };
        if let Some(commit) = git
            .commits_after(self.at)
            .find(|commit| commit.files.iter().any(|path| is_it(path)))
        {
            // The commit may only hold what was edited before the promise.
            let verdict = if self.edits.iter().any(|edit| is_it(&edit.path)) {
                Verdict::Unknown
            } else {
                Verdict::Done
            };
            return because(verdict, format!("{name} changed in commit {}", commit.id));
        }
        match git.dirty.iter().find(|file| is_it(&file.path)) {
            Some(file)
                if git
                    .modified(&file.path)
                    .zip(self.at)
                    .is_none_or(|(modified, at)| modified > at) =>
            {
                because(
                    Verdict::Unknown,
                    format!("{} has changed, but no edit of it followed here", file.path),
                )
            }
            _ => because(Verdict::NotDone, format!("{name} is unchanged")),
        }
    }

    /// A promise that names no file, commit or test.
    fn vague(&self) -> Finding {
        let acted = self
            .calls
            .iter()
            .any(|call| !matches!(call.action, Action::Plan(_) | Action::Task { .. }));
        let changed_since = self.git.is_some_and(|git| {
            git.commits_after(self.at)
                .any(|commit| !commit.files.is_empty())
        });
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
        if has_agent {
            event.reply().is_some()
        } else {
            matches!(
                event.kind,
                Kind::User {
                    sender: Some(_),
                    ..
                }
            )
        }
    };
    let start = if has_agent {
        turn_start(events, TURNS)
    } else {
        0
    };
    let replies = events
        .iter()
        .enumerate()
        .skip(start)
        .filter(|(_, event)| is_own(event));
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
