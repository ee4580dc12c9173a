//! The session's commands: what fails, how its checks stand, and what still runs.

use ctx_digest::{CheckRun, Mark, Outcome};
use ctx_step::JobKind;
use ctx_text::Clean;
use jiff::Timestamp;

use super::{Edit, Evidence};

/// Only this many of the latest failures are listed.
const MAX_FAILURES: usize = 5;
/// A background command that has gone unmentioned for this many turns has been forgotten.
const JOB_TURNS: usize = 6;

#[derive(Debug)]
pub(crate) struct Failure {
    /// The whole command line.
    pub command: Clean,
    /// The command in it that failed, if that is known.
    pub step: Option<Clean>,
    pub error: Option<Clean>,
    pub at: Option<Timestamp>,
    /// Files were edited after it, so it may pass by now.
    pub edited_since: bool,
    pub line: Option<usize>,
    /// A later check has passed, which is not known to cover it.
    pub has_later_pass: bool,
    /// It is a merge or rebase that waits at a conflict, and is not to be run again.
    pub is_conflict: bool,
    /// A sub-agent ran it.
    pub is_delegated: bool,
}

#[derive(Debug)]
pub(crate) struct Check {
    pub command: Clean,
    pub status: Outcome,
    pub edited_since: bool,
    pub files_edited_since: usize,
    pub at: Option<Timestamp>,
    pub line: Option<usize>,
    /// It is a formatter, whose passing says nothing of the work.
    pub is_formatter: bool,
    /// It runs tests, and so says more of the work than a build or a lint does.
    pub is_test: bool,
    /// It ran only some tests, by their names.
    pub is_filtered: bool,
    /// It ran only some tests, and a run that takes them in has passed since the last edit.
    pub is_covered: bool,
    /// It ran after the last request.
    pub is_of_last_turn: bool,
}

#[derive(Debug)]
pub(crate) struct InUse {
    pub command: Clean,
    pub runs: usize,
    pub line: Option<usize>,
    pub is_check: bool,
    /// Its last run failed.
    pub has_failed: bool,
    /// How many requests have come since it last ran.
    pub age: usize,
}

/// Work in the background that has not ended.
#[derive(Debug)]
pub(crate) struct Job {
    pub id: Clean,
    pub kind: JobKind,
    pub text: Clean,
    pub line: Option<usize>,
}

impl Check {
    /// Whether it is a run of tests that passed after the last edit.
    pub(crate) fn vouches_for_the_work(&self) -> bool {
        self.is_test && self.status == Outcome::Passed && !self.edited_since
    }
}

fn edited_since(edits: &[Edit], mark: Mark) -> usize {
    edits
        .iter()
        .filter(|edit| !edit.is_aside)
        .filter(|edit| edit.is_after(mark))
        .count()
}

impl Evidence<'_> {
    /// The failures that still stand, newest first.
    pub(super) fn failures(&self, edits: &[Edit]) -> Vec<Failure> {
        let is_settled_by_now = |failure: &ctx_digest::Failure| {
            self.git.is_some_and(|git| {
                (failure.is_conflict() && git.repo.operation().is_none() && git.dirty.is_empty())
                    || (failure.is_push() && git.unpushed == Some(0))
            })
        };
        let describe = |failure: &ctx_digest::Failure| Failure {
            command: failure.line.clone(),
            step: failure.step.clone(),
            error: failure.error.clone(),
            at: failure.mark.at,
            edited_since: edited_since(edits, failure.mark) > 0,
            line: self.line(failure.mark),
            is_conflict: failure.is_conflict(),
            is_delegated: false,
            has_later_pass: self.digest.runs.has_passed_its_like(failure),
        };
        let standing = self
            .digest
            .runs
            .failures()
            .filter(|it| !is_settled_by_now(it));
        let mut failures: Vec<_> = standing.map(describe).collect();
        for failure in self.digest.failures_of_subagents(self.subagents) {
            let mut edits = edits.iter().filter(|edit| !edit.is_aside);
            let place = failures.partition_point(|known| known.at > failure.mark.at);
            let delegated = Failure {
                edited_since: edits.any(|edit| edit.at > failure.mark.at),
                line: None,
                has_later_pass: false,
                is_delegated: true,
                ..describe(failure)
            };
            if failures.iter().all(|known| known.command != failure.line) {
                failures.insert(place, delegated);
            }
        }
        failures.truncate(MAX_FAILURES);
        failures
    }

    /// The latest first.
    pub(super) fn checks(&self, edits: &[Edit]) -> Vec<Check> {
        let runs = &self.digest.runs.checks;
        let is_current = |run: &&CheckRun| {
            run.outcome == Outcome::Passed && edited_since(edits, run.said.mark) == 0
        };
        let current: Vec<_> = runs.iter().filter(is_current).collect();
        let describe = |run: &CheckRun| {
            let is_wider =
                |other: &&CheckRun| !other.check.is_filtered() && other.check.covers(&run.check);
            let mark = run.said.mark;
            let files_edited_since = edited_since(edits, mark);
            Check {
                command: run.said.text.clone(),
                status: run.outcome,
                edited_since: files_edited_since > 0,
                files_edited_since,
                at: mark.at,
                line: self.line(mark),
                is_formatter: run.check.kind == ctx_shell::CheckKind::Format,
                is_test: run.check.kind == ctx_shell::CheckKind::Test,
                is_filtered: run.check.is_filtered(),
                is_covered: run.check.is_filtered() && current.iter().any(is_wider),
                is_of_last_turn: mark.turn == self.digest.requests,
            }
        };
        runs.iter().rev().map(describe).collect()
    }

    /// The latest first.
    pub(super) fn commands(&self) -> Vec<InUse> {
        let describe = |used: ctx_digest::Used| InUse {
            line: self.line(used.said.mark),
            age: self.digest.requests - used.said.mark.turn,
            command: used.said.text,
            runs: used.runs,
            is_check: used.is_check,
            has_failed: used.has_failed,
        };
        let used = self.digest.runs.in_use(&self.digest.calls);
        used.into_iter().map(describe).collect()
    }

    pub(super) fn jobs(&self, now: Timestamp) -> Vec<Job> {
        let is_forgotten = |job: &ctx_digest::Job| {
            job.kind == JobKind::Command && self.digest.requests - job.said.mark.turn > JOB_TURNS
        };
        let mut jobs = self.digest.calls.jobs();
        jobs.retain(|job| !job.has_lapsed(now) && !is_forgotten(job));
        let describe = |job: ctx_digest::Job| Job {
            id: job.id,
            kind: job.kind,
            line: self.line(job.said.mark),
            text: job.said.text,
        };
        jobs.into_iter().map(describe).collect()
    }
}
