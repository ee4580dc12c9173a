//! What a session's sub-agents mean for it. They have digests of their own, so only times order them.

use jiff::{SignedDuration, Timestamp};

use crate::{Digest, End, Failure, Speaker};

/// A sub-agent that has recorded nothing for this long has probably been killed.
const LONGEST_COMPACTION: SignedDuration = SignedDuration::from_mins(20);
/// A sub-agent's failure counts until this many further requests have come.
const FAILURE_TURNS: usize = 3;

/// Whether a sub-agent in the foreground holds its parent up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wait {
    /// None does.
    #[default]
    No,
    /// One has not ended, but has long been silent.
    Perhaps,
    /// One is at work.
    Yes,
}

impl Digest {
    /// Whether the agent is held up by a sub-agent in the foreground at `now`. A call without its
    /// result is not enough: the session may have gone on without it, or been killed in it, and the
    /// result may be yet to be written.
    pub fn awaits_subagent(&self, subagents: &[Self], now: Timestamp) -> Wait {
        let signs_of_life = self.turn.request.iter().chain(&self.turn.reply);
        let latest = signs_of_life.chain(self.breaks.last());
        let order = latest.map(|said| said.mark.order).max().unwrap_or(0);
        let call = self.calls.delegation_after(order);
        let (Some(call), End::Open) = (call, &self.turn.end) else {
            return Wait::No;
        };
        let wait_for = |child: &Self| match child.ended {
            _ if child.turn.end != End::Open => Wait::No,
            Some(at) if now.duration_since(at) > LONGEST_COMPACTION => Wait::Perhaps,
            _ => Wait::Yes,
        };
        let started = subagents.iter().filter(|child| child.ended >= call.at);
        started.map(wait_for).max().unwrap_or(Wait::Yes)
    }

    /// The failed checks that sub-agents left behind, and that nobody has run the like of since. One
    /// that only looked, and came to its end, has told of them in its report.
    pub fn failures_of_subagents<'a>(&self, subagents: &'a [Self]) -> Vec<&'a Failure> {
        let has_left_work =
            |child: &&Self| child.turn.end != End::Finished || !child.files.edited().is_empty();
        let mut failures = Vec::new();
        for (place, child) in subagents
            .iter()
            .enumerate()
            .filter(|(_, it)| has_left_work(it))
        {
            let siblings = subagents[..place].iter().chain(&subagents[place + 1..]);
            let others: Vec<_> = siblings.chain([self]).collect();
            let stands = |failure: &&Failure| {
                let mut own = child.runs.checks.iter();
                own.any(|run| failure.is_of_kind(run.check.kind))
                    && self.requests_since(failure.mark.at) < FAILURE_TURNS
                    && !others.iter().any(|other| other.has_checked_since(failure))
            };
            failures.extend(child.runs.failures().filter(stands));
        }
        failures
    }

    fn requests_since(&self, at: Option<Timestamp>) -> usize {
        let messages = self.dialogue.messages().into_iter();
        let later = messages.filter(|message| message.said.mark.at > at);
        later
            .filter(|message| matches!(message.speaker, Speaker::User(_)))
            .count()
    }

    fn has_checked_since(&self, failure: &Failure) -> bool {
        let mut runs = self.runs.checks.iter();
        runs.any(|run| run.said.mark.at > failure.mark.at && failure.is_of_kind(run.check.kind))
    }
}
