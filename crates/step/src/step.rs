//! The steps of a session.
//!
//! A decoder yields steps in order and never changes one that it has yielded. What a later record
//! corrects is a step of its own: a result, a second statement of a call, or a rewind. Steps borrow
//! raw text from their record, so whoever keeps any of it must redact it first.

use jiff::Timestamp;

use crate::{Action, Ending, Event, Kind, Sender, Status, Todo};

/// Stands for the text of a request that is only an image.
pub const IMAGE_ONLY: &str = "[an image]";

/// Who an approved plan is from, in a conversation.
pub const APPROVED_PLAN: &str = "approved plan";

/// Where a step is recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Cite {
    /// Which of the session's files holds it, from 0. Most sessions have only one.
    pub source: usize,
    /// Its line or row, from 1 and counted on through all of the session's files. 0 if it has none.
    pub line: usize,
    /// The byte of that file at which its record starts.
    pub offset: u64,
}

/// A text that is decoded only if somebody reads it. Most tool output is never read.
#[derive(Clone, Copy)]
pub struct Lazy<'a>(pub &'a dyn Fn(Extent) -> String);

/// How much of a text its reader needs. It may be given more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All of it.
    Whole,
    /// Its last few lines.
    End,
}

impl Lazy<'_> {
    /// No text.
    pub const EMPTY: Self = Lazy(&|_| String::new());

    /// Decodes the text.
    pub fn read(self) -> String {
        self.0(Extent::Whole)
    }

    /// Decodes at least its last few lines. They are not to be kept, since a secret may have been
    /// parted from its name.
    pub fn read_end(self) -> String {
        self.0(Extent::End)
    }
}

/// One thing that happened in a session.
#[derive(Clone)]
pub struct Step<'a> {
    /// Where it is recorded.
    pub cite: Cite,
    /// When it happened, if the format says.
    pub at: Option<Timestamp>,
    /// What happened.
    pub what: What<'a>,
}

/// The kinds of step.
#[derive(Clone)]
pub enum What<'a> {
    /// A person's own words, which start a turn.
    Request {
        /// The words, without whatever the host wrapped around them.
        text: &'a str,
        /// Who wrote them, where several people can.
        sender: Option<&'a Sender>,
    },
    /// The agent's words.
    Reply {
        /// The words.
        text: &'a str,
        /// The turn ends here, unless something follows.
        closes: bool,
    },
    /// Text from neither the user nor this agent: a scheduled job, another agent, a thread's start.
    Post {
        /// The words.
        text: &'a str,
        /// Who they are from.
        from: &'a str,
    },
    /// A tool call. One with a known id states that call again, more exactly.
    Call(Call<'a>),
    /// A call goes on in the background. Its end is a later [`What::Result`].
    Background {
        /// The id of the call.
        call: &'a str,
        /// What the host calls the job.
        job: &'a str,
    },
    /// An edit replaces a whole file. Its result follows.
    Overwrites {
        /// The id of the call.
        call: &'a str,
        /// What the file held before.
        former: Lazy<'a>,
    },
    /// How a call ended. After [`Status::Unknown`], another result may follow.
    Result {
        /// The id of the call.
        call: &'a str,
        /// How it ended.
        status: Status,
        /// What it printed or reported.
        output: Lazy<'a>,
    },
    /// A call came to its end, and the format does not store whether it succeeded.
    Ended {
        /// The id of the call.
        call: &'a str,
        /// What it printed, if that is stored.
        output: Lazy<'a>,
    },
    /// The whole todo list, where the host keeps it apart from the calls.
    Todos(&'a [Todo]),
    /// A plan that the agent wrote and the user approved.
    Plan {
        /// The plan, as Markdown.
        text: &'a str,
        /// The file that the host saved it to.
        path: Option<&'a str>,
    },
    /// The user answered a question that the agent asked through a tool.
    Answer {
        /// The agent's question.
        question: &'a str,
        /// What the user picked or typed.
        answer: &'a str,
    },
    /// The host's standing goal was set, or with `None` was met or cleared.
    Goal(Option<&'a str>),
    /// The agent's working folder is now this one.
    Moved(&'a str),
    /// The checked-out branch is now this one.
    Branch(&'a str),
    /// The host compacted the context.
    Compaction,
    /// The model-written summary of the compaction before it.
    Summary(&'a str),
    /// The conversation was cleared.
    Reset,
    /// The turn ended.
    TurnEnd(Ending),
    /// The user went back, and abandoned every line from this one up to the step's own.
    Rewind {
        /// The first line that no longer stands.
        to: usize,
    },
    /// The conversation goes on from a line that seemed abandoned. So what was taken for a rewind
    /// was a second terminal on the same session, and the words of both stand.
    Rejoin {
        /// The line that it goes on from.
        line: usize,
    },
    /// What follows is the sequel to another session.
    Continues {
        /// That session's id.
        session: &'a str,
        /// What came before in this transcript is no part of it.
        afresh: bool,
    },
}

/// A tool call, as a step.
#[derive(Clone)]
pub struct Call<'a> {
    /// Ties it to its result.
    pub id: &'a str,
    /// The agent's name for the tool.
    pub tool: &'a str,
    /// What it does.
    pub action: &'a Action,
    /// The folder that it was told to run in, if that is not the session's.
    pub folder: Option<&'a str>,
    /// Every text in its arguments.
    pub input: Lazy<'a>,
    /// The lines that an edit puts into its files, as far as its arguments tell.
    pub added: Lazy<'a>,
}

impl Event {
    /// Tells the event as steps, for a conversation that was put together from several sources.
    pub fn replay(&self, sink: &mut dyn FnMut(Step)) {
        let mut tell = |line: usize, at: Option<Timestamp>, what: What| {
            let cite = Cite {
                line,
                ..Cite::default()
            };
            sink(Step { cite, at, what });
        };
        let what = match &self.kind {
            Kind::User { text, sender } => What::Request {
                text,
                sender: sender.as_ref(),
            },
            Kind::Assistant { text, closes } => What::Reply {
                text,
                closes: *closes,
            },
            Kind::Post { text, from } if from == APPROVED_PLAN => What::Plan { text, path: None },
            Kind::Post { text, from } => What::Post { text, from },
            Kind::Choice(text) => {
                let (question, answer) = text.rsplit_once(" → ").unwrap_or(("", text));
                What::Answer { question, answer }
            }
            Kind::Reset => What::Reset,
            Kind::TurnEnd(ending) => What::TurnEnd(ending.clone()),
            Kind::Compaction { summary } => {
                tell(self.line, self.at, What::Compaction);
                What::Summary(summary)
            }
            Kind::Call(call) => {
                let step = Call {
                    id: "",
                    tool: &call.tool,
                    action: &call.action,
                    folder: None,
                    input: Lazy(&|_| call.input.clone()),
                    added: Lazy::EMPTY,
                };
                tell(self.line, self.at, What::Call(step));
                if let Some(outcome) = &call.outcome {
                    let result = What::Result {
                        call: "",
                        status: outcome.status,
                        output: Lazy(&|_| outcome.output.clone()),
                    };
                    tell(self.line, outcome.at, result);
                }
                return;
            }
        };
        tell(self.line, self.at, what);
    }
}
