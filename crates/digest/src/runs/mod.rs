//! The commands of a session: which are in use, how its checks stand, and what is still failing.

mod failures;
mod run;

use ctx_shell::{Check, CheckKind, Command, Effect, Verdict};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

pub use self::failures::Failure;
use self::failures::Failures;
pub(crate) use self::run::Run;
use crate::{Calls, Mark, Said, push_within};

const MAX_CHECKS: usize = 24;
const MAX_USED: usize = 64;
/// A longer command is a one-off script, which nobody types again.
const LONGEST_REUSED: usize = 200;

/// How the last run of a check ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It ended, and its status or output says that it passed.
    Passed,
    /// It ended, and its status or output says that it failed.
    Failed,
    /// It was stopped, is still running, or left no sign of how it went.
    Unknown,
}

/// The last run of a test, build or lint that no later run covers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckRun {
    /// The command as it was typed, and where its result is.
    pub said: Said,
    /// How it ended.
    pub outcome: Outcome,
    /// What it checks.
    pub check: Check,
}

/// A command that the agent may need again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Used {
    /// The command as it was typed, and where it last ran.
    pub said: Said,
    /// How many times it ran.
    pub runs: usize,
    /// It is a test, build or lint.
    pub is_check: bool,
    /// Its last run failed, and no wider run has passed since.
    pub has_failed: bool,
}

/// What a session's commands have shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runs {
    /// The latest checks, oldest first.
    pub checks: Vec<CheckRun>,
    used: Vec<Used>,
    failures: Failures,
    pub(crate) has_done_work: bool,
    pub(crate) has_run_ctx: bool,
}

impl Runs {
    /// The failures that still stand, newest first.
    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.failures.standing()
    }

    /// Whether a check of the same kind has passed since `failure`, without settling it.
    pub fn has_passed_its_like(&self, failure: &Failure) -> bool {
        self.checks.iter().any(|run| {
            run.outcome == Outcome::Passed
                && run.said.mark.order > failure.mark.order
                && failure.is_of_kind(run.check.kind)
        })
    }

    /// The commands in use, the latest first. Those among `calls` that still run count too.
    pub fn in_use(&self, calls: &Calls) -> Vec<Used> {
        let mut all = self.clone();
        for (command, mark) in calls.open_commands() {
            if !all.used.iter().any(|used| *used.said.text == command.text) {
                all.note_use(&command, false, mark);
            }
        }
        all.used.into_iter().rev().collect()
    }

    pub(crate) fn add(&mut self, run: &Run) {
        for (command, verdict) in run.commands() {
            self.has_run_ctx |= command.word(0) == "ctx";
            self.has_done_work |= !matches!(command.effect, Effect::Look | Effect::Scenery);
            if verdict != Verdict::Failed || !run.is_false_start() {
                self.note_use(
                    command,
                    verdict == Verdict::Failed && run.has_one_suspect(),
                    run.mark,
                );
            }
            if let Effect::Check(check) = &command.effect {
                self.note_check(command, check, verdict, run);
            }
        }
        self.failures.add(run);
    }

    fn note_check(&mut self, command: &Command, check: &Check, verdict: Verdict, run: &Run) {
        let outcome = match verdict {
            Verdict::Failed if run.is_false_start() => return,
            Verdict::NotRun if run.has_ended => return,
            Verdict::Passed => Outcome::Passed,
            Verdict::Failed if run.has_one_suspect() => Outcome::Failed,
            _ => Outcome::Unknown,
        };
        if outcome == Outcome::Passed {
            self.clear_covered(check);
        }
        let text = Clean::new(&command.text).brief(LONGEST_REUSED);
        self.checks.retain(|earlier| match outcome {
            Outcome::Unknown => earlier.said.text != text,
            // A narrower run that fails shows that the wider pass no longer holds.
            Outcome::Failed if earlier.outcome == Outcome::Passed => {
                earlier.check.kind != check.kind || !check.is_comparable(&earlier.check)
            }
            _ => !check.covers(&earlier.check),
        });
        let new = CheckRun {
            said: Said {
                text,
                mark: run.mark,
            },
            outcome,
            check: check.clone(),
        };
        push_within(&mut self.checks, new, MAX_CHECKS);
    }

    /// A command no longer counts as having failed once a wider check of its kind has `passed`.
    /// A build or lint that failed its only run may just have been the wrong one, and is forgotten.
    fn clear_covered(&mut self, passed: &Check) {
        let is_covered =
            |run: &&CheckRun| passed.kind == run.check.kind && passed.covers(&run.check);
        for run in self.checks.iter().filter(is_covered) {
            let is_same = |used: &Used| used.said.text == run.said.text;
            if run.check.kind != CheckKind::Test {
                let was_one_try = |used: &Used| used.has_failed && used.runs == 1;
                self.used
                    .retain(|used| !(is_same(used) && was_one_try(used)));
            }
            if let Some(used) = self.used.iter_mut().find(|used| is_same(used)) {
                used.has_failed = false;
            }
        }
    }

    fn note_use(&mut self, command: &Command, has_failed: bool, mark: Mark) {
        if !is_reusable(command) {
            return;
        }
        let known = self
            .used
            .iter()
            .position(|used| *used.said.text == command.text);
        let known = known.map(|place| self.used.remove(place));
        if self.used.len() == MAX_USED {
            let once = self
                .used
                .iter()
                .take(MAX_USED / 2)
                .position(|used| used.runs == 1);
            self.used.remove(once.unwrap_or(0));
        }
        let (text, runs) = match known {
            Some(known) => (known.said.text, known.runs + 1),
            None => (Clean::new(&command.text), 1),
        };
        self.used.push(Used {
            said: Said { text, mark },
            runs,
            has_failed,
            is_check: matches!(command.effect, Effect::Check(_)),
        });
    }

    pub(crate) fn forget_stale(&mut self, now: Mark) {
        self.failures.forget_stale(now);
    }

    pub(crate) fn forget_failures(&mut self) {
        self.failures = Failures::default();
        self.checks.clear();
    }
}

/// Whether a command is one of the project's own, which an agent would otherwise have to find out
/// again. Everybody knows git and gh.
fn is_reusable(command: &Command) -> bool {
    let is_own = match command.effect {
        Effect::Check(_) => true,
        Effect::Other | Effect::Look => {
            !command.is_filter && !command.is_everyday() && command.words.len() > 1
        }
        _ => false,
    };
    is_own
        && !command.has_input
        && command.text.len() <= LONGEST_REUSED
        && !command.text.contains('\n')
}
