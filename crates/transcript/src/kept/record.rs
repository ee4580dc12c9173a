//! One line of a kept session: a step that owns its texts. The names here are those of the stored
//! format, and must not change within a format version.

use ctx_event::step::{Call, Lazy, What};
use ctx_event::{Action, Ending, Sender, Status, Todo};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::reader::Summary;

/// The most of one tool's arguments or output that is kept.
const MAX_TEXT: usize = 2 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// The line of the original transcript.
    pub line: usize,
    pub at: Option<Timestamp>,
    pub step: Stored,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stored {
    Request {
        text: String,
        sender: Option<Sender>,
    },
    Reply {
        text: String,
        closes: bool,
    },
    Post {
        text: String,
        from: String,
    },
    Call {
        id: String,
        tool: String,
        action: Action,
        folder: Option<String>,
        input: String,
        added: String,
    },
    Background {
        call: String,
        job: String,
    },
    Result {
        call: String,
        status: Option<Status>,
        output: String,
    },
    Todos(Vec<Todo>),
    Plan {
        text: String,
        path: Option<String>,
    },
    Answer {
        question: String,
        answer: String,
    },
    Goal(Option<String>),
    Moved(String),
    Branch(String),
    Compaction,
    Summary(String),
    Reset,
    TurnEnd(Ending),
    Rewind {
        to: usize,
    },
    Rejoin {
        line: usize,
    },
    Continues {
        session: String,
        afresh: bool,
    },
    /// The last record: what reading the original found out about it as a whole.
    End(Summary),
}

fn whole(text: Lazy) -> String {
    ctx_text::Clean::new(&text.read()).ends(MAX_TEXT).into()
}

impl Stored {
    pub fn of(what: What) -> Self {
        let own = str::to_owned;
        match what {
            What::Request { text, sender } => Self::Request {
                text: own(text),
                sender: sender.cloned(),
            },
            What::Reply { text, closes } => Self::Reply {
                text: own(text),
                closes,
            },
            What::Post { text, from } => Self::Post {
                text: own(text),
                from: own(from),
            },
            What::Call(call) => Self::Call {
                id: own(call.id),
                tool: own(call.tool),
                action: call.action.clone(),
                folder: call.folder.map(own),
                input: whole(call.input),
                added: whole(if matches!(call.action, Action::Edit(_)) {
                    call.added
                } else {
                    Lazy::EMPTY
                }),
            },
            What::Background { call, job } => Self::Background {
                call: own(call),
                job: own(job),
            },
            What::Result {
                call,
                status,
                output,
            } => Self::Result {
                call: own(call),
                status: Some(status),
                output: whole(output),
            },
            What::Ended { call, output } => Self::Result {
                call: own(call),
                status: None,
                output: whole(output),
            },
            What::Todos(list) => Self::Todos(list.to_vec()),
            What::Plan { text, path } => Self::Plan {
                text: own(text),
                path: path.map(own),
            },
            What::Answer { question, answer } => Self::Answer {
                question: own(question),
                answer: own(answer),
            },
            What::Goal(goal) => Self::Goal(goal.map(own)),
            What::Moved(folder) => Self::Moved(own(folder)),
            What::Branch(branch) => Self::Branch(own(branch)),
            What::Compaction => Self::Compaction,
            What::Summary(text) => Self::Summary(own(text)),
            What::Reset => Self::Reset,
            What::TurnEnd(ending) => Self::TurnEnd(ending),
            What::Rewind { to } => Self::Rewind { to },
            What::Rejoin { line } => Self::Rejoin { line },
            What::Continues { session, afresh } => Self::Continues {
                session: own(session),
                afresh,
            },
        }
    }

    /// Hands `tell` the step that it stands for, if it is one.
    pub fn tell(&self, tell: &mut dyn FnMut(What)) {
        match self {
            Self::Request { text, sender } => tell(What::Request {
                text,
                sender: sender.as_ref(),
            }),
            Self::Reply { text, closes } => tell(What::Reply {
                text,
                closes: *closes,
            }),
            Self::Post { text, from } => tell(What::Post { text, from }),
            Self::Call {
                id,
                tool,
                action,
                folder,
                input,
                added,
            } => tell(What::Call(Call {
                id,
                tool,
                action,
                folder: folder.as_deref(),
                input: Lazy(&|_| input.clone()),
                added: Lazy(&|_| added.clone()),
            })),
            Self::Background { call, job } => tell(What::Background { call, job }),
            Self::Result {
                call,
                status,
                output,
            } => {
                let output = Lazy(&|_| output.clone());
                tell(match *status {
                    Some(status) => What::Result {
                        call,
                        status,
                        output,
                    },
                    None => What::Ended { call, output },
                });
            }
            Self::Todos(list) => tell(What::Todos(list)),
            Self::Plan { text, path } => tell(What::Plan {
                text,
                path: path.as_deref(),
            }),
            Self::Answer { question, answer } => tell(What::Answer { question, answer }),
            Self::Goal(goal) => tell(What::Goal(goal.as_deref())),
            Self::Moved(folder) => tell(What::Moved(folder)),
            Self::Branch(branch) => tell(What::Branch(branch)),
            Self::Compaction => tell(What::Compaction),
            Self::Summary(text) => tell(What::Summary(text)),
            Self::Reset => tell(What::Reset),
            Self::TurnEnd(ending) => tell(What::TurnEnd(ending.clone())),
            Self::Rewind { to } => tell(What::Rewind { to: *to }),
            Self::Rejoin { line } => tell(What::Rejoin { line: *line }),
            Self::Continues { session, afresh } => tell(What::Continues {
                session,
                afresh: *afresh,
            }),
            Self::End(_) => {}
        }
    }
}
