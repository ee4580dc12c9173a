//! The last request, and what became of its turn.

use ctx_event::{Conversation, Ending, Event, Kind, Status};
use ctx_text::time::Clock;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::Quote;

/// An unfinished session that was written this recently may still be running. Nothing on disk says for sure.
const RUNNING: SignedDuration = SignedDuration::from_secs(45);
/// The most of one message that is kept.
const MAX_TEXT: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Finished,
    Interrupted,
    Running,
}

#[derive(Debug, Serialize)]
pub(crate) struct Request {
    pub text: String,
    /// Only that the turn ended normally, not that the work is done.
    pub finished: bool,
    pub at: Option<Timestamp>,
    pub from: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Turn {
    pub last_request: Option<Request>,
    pub state: State,
    /// The call that had not ended when the turn stopped.
    pub stopped_in: Option<String>,
    /// Why it stopped, if the transcript says.
    pub stopped_by: Option<String>,
    pub last_reply: Option<Quote>,
    /// What the agent had said before a bare "yes".
    pub answered: Option<Quote>,
    /// The last request with content, if the last one has none.
    pub request_behind: Option<Quote>,
    /// The places of the requests quoted here, which the earlier words leave out.
    #[serde(skip)]
    pub quoted: Vec<usize>,
}

impl Turn {
    pub fn new(
        events: &[&Event],
        conversation: &Conversation,
        is_own: bool,
        clock: &Clock,
    ) -> Self {
        let last = events.iter().rposition(|event| event.request().is_some());
        let (before, turn) = events.split_at(last.unwrap_or(0));
        let request = last.and_then(|last| events[last].request());
        let is_bare =
            request.is_some_and(|text| !ctx_intent::is_substantive(text) || refers_back(text));
        let behind = before
            .iter()
            .rposition(|event| event.request().is_some_and(ctx_intent::is_substantive))
            .filter(|_| is_bare);
        let answered = before
            .iter()
            .rev()
            .take_while(|event| event.request().is_none())
            .find_map(|event| Some(Quote::new(event, event.reply()?)));

        let end = turn.iter().rev().map(|event| &event.kind).find(|kind| {
            !matches!(
                kind,
                Kind::Compaction { .. } | Kind::Reset | Kind::Post { .. }
            )
        });
        let finished = matches!(
            end,
            Some(Kind::Assistant { closes: true, .. } | Kind::TurnEnd(Ending::Finished))
        );
        let stopped_by = match end {
            Some(Kind::TurnEnd(Ending::Interrupted)) => Some("the user".to_owned()),
            Some(Kind::TurnEnd(Ending::Failed(error))) => {
                Some(format!("an error: {}", ctx_text::brief(error, 160)))
            }
            _ => None,
        };
        let latest_calls = turn
            .iter()
            .rev()
            .take_while(|event| event.reply().is_none())
            .filter_map(|event| event.call())
            .take(8);
        let mut cut_off = latest_calls
            .enumerate()
            .filter(|(n, call)| match call.status() {
                None | Some(Status::Interrupted) => true,
                Some(status) => *n == 0 && status == Status::Rejected,
            });
        let is_fresh = conversation
            .ended()
            .is_some_and(|end| clock.age(end).abs() < RUNNING);
        Self {
            state: if finished {
                State::Finished
            } else if stopped_by.is_none() && (is_own || is_fresh) {
                State::Running
            } else {
                State::Interrupted
            },
            stopped_in: cut_off
                .next()
                .filter(|_| !finished)
                .map(|(_, call)| describe(call, conversation)),
            stopped_by,
            last_reply: turn
                .iter()
                .rev()
                .find_map(|event| Some(Quote::new(event, event.reply()?))),
            answered: answered.filter(|_| {
                is_bare
                    && request.is_some_and(|text| ctx_intent::is_bare(text) || refers_back(text))
            }),
            request_behind: behind
                .and_then(|place| Some(Quote::new(events[place], events[place].request()?))),
            quoted: last.into_iter().chain(behind).collect(),
            last_request: last.zip(request).map(|(last, text)| Request {
                text: ctx_text::head_and_tail(&ctx_text::clean(text), MAX_TEXT).into_owned(),
                finished,
                at: events[last].at,
                from: matches!(
                    events[last].kind,
                    Kind::User {
                        sender: Some(_),
                        ..
                    }
                )
                .then(|| events[last].author().to_owned()),
            }),
        }
    }
}

/// The call, with paths given from the session's folder.
fn describe(call: &ctx_event::Call, conversation: &Conversation) -> String {
    let text = match (call.command(), &conversation.about.folder) {
        (Some(command), _) => crate::shell::without_cd(command).to_owned(),
        (None, Some(folder)) => call
            .describe()
            .replace(&format!(" {}/", folder.display()), " "),
        (None, None) => call.describe(),
    };
    ctx_text::brief(&text, 2_000)
}

/// "did this happen?", or "yes, the second": short, and opening with an answer or pointing at something unnamed.
fn refers_back(text: &str) -> bool {
    text.len() <= 60
        && (ctx_intent::trigger(text).is_some()
            || text
                .split_once(',')
                .is_some_and(|(start, _)| ctx_intent::is_bare(start)))
}
