//! Folds the steps of a session into its facts.
//!
//! A [`Digest`] is a pure fold: it knows no git, clock or file, so folding a session in pieces gives
//! the same digest as folding it at once. Every list in it has a limit, every foreign text in it is
//! [`Clean`], and every fact has the [`Mark`] of the step that showed it. Steps pass the [`Filter`]
//! before they reach it or any other fold.

mod authorship;
mod calls;
mod commits;
mod dialogue;
mod elsewhere;
mod files;
mod filter;
mod fold;
mod mentions;
mod name;
mod outline;
mod plan;
mod promises;
mod runs;
mod subagents;
mod todos;
mod tracker;
pub mod trail;
mod turn;

use std::ops::Range;

use ctx_step::Cite;
use ctx_text::Clean;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use crate::calls::{Calls, Job, Unread};
pub use crate::commits::{Commit, Commits, Milestone, MilestoneKind};
pub use crate::dialogue::{Dialogue, Speaker, Utterance};
pub use crate::elsewhere::{Act, ActKind, Elsewhere};
pub use crate::files::Files;
pub use crate::filter::{Filter, Limits};
pub use crate::mentions::Mentions;
pub use crate::outline::{Outline, Paths};
pub use crate::plan::Plan;
pub use crate::promises::{Deed, Progress, Promise, Promises};
pub use crate::runs::{CheckRun, Failure, Outcome, Runs, Used};
pub use crate::subagents::Wait;
pub use crate::todos::{Todo, Todos};
pub use crate::tracker::{Judged, Tracker};
pub use crate::turn::{End, Turn};

/// Where and when a fact was recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// How many steps had been folded by then. Unlike a time or a line, it orders any two facts.
    pub order: u64,
    /// The number of the request whose turn it was in, from 1.
    pub turn: usize,
    /// The time of its record, if the format has times. A number is far quicker to save and load
    /// than a date.
    #[serde(with = "jiff::fmt::serde::timestamp::nanosecond::optional")]
    pub at: Option<Timestamp>,
    line: usize,
    /// The byte of its file at which its record starts.
    offset: u64,
}

/// A text and where it was recorded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Said {
    /// The text.
    pub text: Clean,
    /// Where it was recorded.
    pub mark: Mark,
}

impl Said {
    /// The same, with at most `max` bytes from both ends of its text.
    fn ends(&self, max: usize) -> Self {
        Self {
            text: self.text.ends(max),
            mark: self.mark,
        }
    }
}

/// A message, with its author.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// Who it is from.
    pub from: Clean,
    /// What it says.
    pub said: Said,
}

/// What the user answered when the agent asked through a tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// The agent's question.
    pub question: Clean,
    /// What the user picked or typed.
    pub answer: Said,
}

/// The bounded, cited facts of one session.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest {
    /// The earliest time, since a resumed session may begin with records that were stamped anew.
    pub started: Option<Timestamp>,
    /// The time of the last step.
    pub ended: Option<Timestamp>,
    /// How many messages there were, whoever wrote them.
    pub messages: usize,
    /// How many requests there were.
    pub requests: usize,
    /// How many times the context was compacted.
    pub compactions: usize,
    /// The folder that the agent was last in.
    pub folder: Clean,
    /// The branch that it was last on.
    pub branch: Option<Clean>,
    /// The id of the session that it says it continues.
    pub continues: Option<Clean>,
    /// The last request, and what became of it.
    pub turn: Turn,
    /// The first request with content, which may be a slash command.
    pub opening: Option<Said>,
    /// What everybody said.
    pub dialogue: Dialogue,
    /// The user's latest answers to the agent's questions, oldest first.
    pub answers: Vec<Answer>,
    /// The host's standing goal, such as that of Codex's `/goal`.
    pub goal: Option<Said>,
    /// The last plan that the user approved.
    pub plan: Option<Plan>,
    /// The latest skills that were loaded, each under its name, oldest first.
    pub skills: Vec<Message>,
    /// The model-written summary of the last compaction.
    pub summary: Option<Said>,
    /// The agent's todo list.
    pub todos: Todos,
    /// The calls that have no result, and the results that the agent has not spoken of.
    pub calls: Calls,
    /// The commands that were run, and how they ended.
    pub runs: Runs,
    /// The commits and pushes.
    pub commits: Commits,
    /// What was opened, merged, filed, sent or published.
    pub elsewhere: Elsewhere,
    /// The files that were edited and read.
    pub files: Files,
    /// What the agent lately said that it would do.
    pub promises: Promises,
    /// The pull requests, issues, links and files that were spoken of.
    pub mentions: Mentions,
    /// The latest messages that came after a pause, oldest first.
    pub exchanges: Vec<Message>,
    /// The latest compactions and resets, oldest first.
    pub breaks: Vec<Said>,
    names: name::Names,
    steps: u64,
    /// Its first request asked to go on with earlier work.
    is_sequel: bool,
    last_message_at: Option<Timestamp>,
    /// The steps whose lines are known to be this session's, counted from its start.
    cited: Range<u64>,
}

impl Digest {
    /// The digest of a session that starts in `folder` and has no steps yet.
    pub fn new(folder: &str) -> Self {
        Self {
            folder: Clean::new(&ctx_shell::resolve("", folder)),
            cited: 0..u64::MAX,
            ..Self::default()
        }
    }

    /// The line at which `ctx session show` opens a fact, if that is known.
    pub fn line(&self, mark: Mark) -> Option<usize> {
        (mark.line > 0 && self.cited.contains(&mark.order)).then_some(mark.line)
    }

    /// Where the record of a fact starts, if that is known.
    pub fn cite(&self, mark: Mark) -> Option<Cite> {
        Some(Cite {
            line: self.line(mark)?,
            offset: mark.offset,
            ..Cite::default()
        })
    }

    /// Says that some steps are left out here, so that the lines of later ones are not known.
    pub fn skip_ahead(&mut self) {
        self.cited.end = self.steps + 1;
        // Whatever was open may have been settled in what is left out.
        self.calls.forget_open();
        self.runs.forget_failures();
        self.promises = Promises::default();
    }

    /// Says that the steps from here on are those of another session, which takes this one's work
    /// up. The lines, counts and messages so far are not that session's.
    pub fn hand_on(&mut self) {
        self.cited = self.steps + 1..u64::MAX;
        (self.started, self.messages, self.compactions) = (None, 0, 0);
        self.dialogue = Dialogue::default();
        self.names.hand_on();
    }

    /// Whether any step has told part of a conversation.
    pub fn is_empty(&self) -> bool {
        self.steps == 0
    }

    /// Whether the agent has changed, or tried to change, anything.
    pub fn has_changes(&self) -> bool {
        self.compactions > 0 || self.calls.has_changes() || self.runs.has_done_work
    }

    /// Whether it changed nothing, and either ended its turn or never got an answer.
    pub fn has_left_nothing(&self) -> bool {
        const REQUEST_AND_ITS_FAILURE: u64 = 2;
        let is_over = self.turn.end == End::Finished || self.steps <= REQUEST_AND_ITS_FAILURE;
        is_over && !self.has_changes()
    }

    /// Whether it holds a promise, a conflict or a failed push, which git may have settled since.
    pub fn has_claims_for_git(&self) -> bool {
        let mut failures = self.runs.failures();
        self.promises
            .all()
            .iter()
            .any(|promise| promise.progress != Progress::Kept)
            || failures.any(|failure| failure.is_conflict() || failure.is_push())
    }

    /// Whether there is work to recover. A lone "where were we?" and the looking around that it
    /// causes are none. Nor is a first request, however it is worded, to which the agent has so far
    /// only answered by turning to `ctx`.
    pub fn has_work(&self) -> bool {
        const MOST_STEPS_OF_A_RECOVERY: u64 = 30;
        if self.has_changes() {
            return true;
        }
        let is_recovering = self.requests == 1
            && self.steps <= MOST_STEPS_OF_A_RECOVERY
            && (self.runs.has_run_ctx || self.calls.is_running_ctx());
        self.opening.is_some() && !is_recovering
    }
}

/// Adds `item` to the end of `list`, and drops the oldest item if that makes more than `limit`.
fn push_within<T>(list: &mut Vec<T>, item: T, limit: usize) {
    if list.len() >= limit {
        list.remove(0);
    }
    list.push(item);
}

#[cfg(test)]
mod story;
