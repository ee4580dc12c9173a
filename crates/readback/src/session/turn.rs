//! The last request, and what became of its turn.

use ctx_digest::End;
use ctx_sessions::State;
use ctx_text::Clean;
use ctx_text::time::Clock;

use super::{Evidence, Quote};
use ctx_sessions::choice::state_of;

const THE_USER: &str = "the user";
const UNKNOWN: &str = "unknown";

#[derive(Debug)]
pub(crate) struct Request {
    pub quote: Quote,
    /// Only that the turn ended normally, not that the work is done.
    pub finished: bool,
    pub from: Option<Clean>,
}

#[derive(Debug)]
pub(crate) struct Turn {
    pub last_request: Option<Request>,
    pub state: State,
    /// The word for `state`, or "unknown" if the turn may have ended in what was not read.
    pub state_name: &'static str,
    /// The request had its answer, and what has not ended is work that a job or a post set off.
    pub was_woken: bool,
    /// The sender of that post.
    pub prompted_by: Option<Clean>,
    /// The call that had not ended when the turn stopped.
    pub stopped_in: Option<Clean>,
    pub stopped_in_line: Option<usize>,
    /// Why it stopped, if the transcript says.
    pub stopped_by: Option<String>,
    pub last_reply: Option<Quote>,
    /// The last request was typed while the agent worked on the one behind it.
    pub is_remark: bool,
    /// The call that the user stopped or refused just before the last request.
    pub stopped_before: Option<Quote>,
    /// What the agent had said before a bare "yes".
    pub answered: Option<Quote>,
    /// The agent's options that the last request picks.
    pub options: Vec<Quote>,
    /// The last request with content, if the last one has none.
    pub request_behind: Option<Quote>,
    /// The agent's question that the user has not answered.
    pub open_question: Option<Quote>,
}

impl Evidence<'_> {
    pub(super) fn turn(&self, is_own: bool, clock: &Clock) -> Turn {
        let turn = &self.digest.turn;
        let finished = turn.end == End::Finished;
        let last_words = turn.reply.as_ref().or(turn.request.as_ref());
        let since = last_words.map_or(0, |said| said.mark.order);
        let stopped_in = self
            .digest
            .calls
            .unanswered_after(since)
            .or(turn.cut_off.clone());
        let stopped_in = if finished { None } else { stopped_in };
        let state = state_of(&turn.end, self.digest.ended, is_own, clock);
        let asked = turn
            .request
            .as_ref()
            .filter(|it| self.line(it.mark).is_none());
        let asked = self.channel.zip(asked.and_then(|it| it.mark.at));
        let is_unknown =
            !finished && asked.is_some_and(|(channel, at)| channel.may_hide_answer(at));
        Turn {
            last_request: turn.request.as_ref().map(|request| Request {
                quote: self.quote(request),
                finished,
                from: turn.from.clone(),
            }),
            state,
            state_name: if is_unknown { UNKNOWN } else { state.name() },
            was_woken: !finished && (turn.woken.is_some() || turn.prompted_by.is_some()),
            prompted_by: turn.prompted_by.clone(),
            stopped_in_line: stopped_in.as_ref().and_then(|call| self.line(call.mark)),
            stopped_in: stopped_in.map(|call| call.text),
            stopped_by: match &turn.end {
                End::Interrupted => Some(THE_USER.to_owned()),
                End::Failed(error) => Some(format!("an error: {error}")),
                End::Open | End::Finished => None,
            },
            last_reply: turn.reply.as_ref().map(|said| self.quote(said)),
            is_remark: turn.is_remark,
            stopped_before: turn.cut_off_before.as_ref().map(|it| self.quote(it)),
            answered: turn.answered.as_ref().map(|said| self.quote(said)),
            options: turn.picked.iter().map(|said| self.quote(said)).collect(),
            request_behind: turn.behind.as_ref().map(|said| self.quote(said)),
            open_question: turn.open_question().map(|said| self.quote(&said)),
        }
    }
}

impl Turn {
    pub(crate) fn is_unknown(&self) -> bool {
        self.state_name == UNKNOWN
    }

    pub(crate) fn was_stopped_by_user(&self) -> bool {
        self.stopped_by.as_deref() == Some(THE_USER)
    }
}
