//! What is left to do, as the closing line of a readback says it.

use ctx_text::count;

use crate::Readback;
use crate::session::{Session, State, Verdict};

impl Readback {
    /// Whether a turn was cut off, or left a failure, a todo or a promise behind, or a closeout waits.
    pub fn has_unfinished_work(&self) -> bool {
        let is_open = |session: &Session| {
            session.turn.state != State::Finished || open_work(session).is_some()
        };
        self.session.as_ref().is_some_and(is_open)
            || self.records.has_open_work()
            || !self.changes.is_empty()
    }

    /// It describes and asks. History is never turned into an order.
    pub(crate) fn next_step(&self) -> String {
        let session = self
            .session
            .as_ref()
            .filter(|session| session.is_own || !self.is_handed_over());
        let asked = |session: &Session| {
            session.turn.last_reply.as_ref().is_some_and(|reply| {
                reply
                    .text
                    .trim_end_matches(['*', ' '])
                    .ends_with(['?', '？'])
            })
        };
        match (session, session.map(|session| session.turn.state)) {
            (Some(session), Some(State::Running)) if session.is_own => {
                "the last request is still in progress.".to_owned()
            }
            (_, Some(State::Running)) => {
                "that session may still be running. If it has died, continue, retry or clarify its last request."
                    .to_owned()
            }
            (_, Some(State::Interrupted)) => {
                "the last request did not complete. Continue, retry or clarify?".to_owned()
            }
            (Some(session), _) if let Some(open) = open_work(session) => {
                format!("the last turn ended, but {open}. Take that up, or ask the user?")
            }
            (Some(session), _) if asked(session) => {
                "the last reply asked the user a question, which has no answer yet.".to_owned()
            }
            _ if self.is_of_channel && self.session.is_none() => {
                "nothing of this chat was recovered, for the reason under Sources. Mend that, or ask the user?"
                    .to_owned()
            }
            _ if let [only] = &self.changes[..] => {
                format!("the change {} is in {}. Resume it with its recovery action?", only.change, only.phase)
            }
            _ if !self.changes.is_empty() => "ask the user which change to resume.".to_owned(),
            _ if !self.records.kb.open_passes.is_empty() => {
                "a pass has no closeout. Run it again, or record that with `ctx handover write`?".to_owned()
            }
            _ if !self.records.closeouts.unfolded.is_empty() => {
                "closeouts are waiting. Go on from the last hint, or fold them with `ctx handover write`.".to_owned()
            }
            (Some(session), _) if session.promises.iter().any(|it| it.deferred && it.status == Verdict::Unknown) => {
                "the last turn ended. Check whether what was promised has been done?".to_owned()
            }
            (Some(_), _) => "the last turn ended and nothing is known to be pending.".to_owned(),
            _ if self.records.handover.is_some() => "the handover names one; confirm it with the user.".to_owned(),
            _ if !self.records.tasks.is_empty() => "ask the user which open task to take up.".to_owned(),
            _ => "there is nothing to recover; ask the user what to work on.".to_owned(),
        }
    }
}

fn open_work(session: &Session) -> Option<String> {
    let counts = [
        (session.failing.len(), "failing command"),
        (session.todos.len(), "todo"),
        (session.broken_promises().count(), "promise"),
    ];
    let parts: Vec<_> = counts
        .iter()
        .filter(|(n, _)| *n > 0)
        .map(|(n, noun)| count(*n, noun))
        .collect();
    (!parts.is_empty()).then(|| format!("work is open ({})", parts.join(", ")))
}
