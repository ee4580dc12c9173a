//! The model of a conversation. Every source is read into these types, so nothing downstream knows a file format.

mod call;
mod chat;
mod message;

use std::path::PathBuf;

pub use call::{Action, Call, Outcome, Status, Todo, TodoStatus};
pub use chat::{Address, Chat, ChatKind};
use jiff::Timestamp;
pub use message::{Message, Speaker};

/// The program that a conversation was held in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent {
    /// As in flags and JSON: `claude`.
    pub id: &'static str,
    /// As people say it: `Claude Code`.
    pub name: &'static str,
}

/// What a source says about a conversation as a whole.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub id: String,
    /// Where the agent was started.
    pub folder: Option<PathBuf>,
    pub branch: Option<String>,
    /// For a sub-agent, the id or chat key of the session that started it.
    pub parent: Option<String>,
    pub chat: Option<Chat>,
}

/// How much of a source was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Coverage {
    pub records: usize,
    /// Records that could not be read, or were past the size limit.
    pub damaged: usize,
    /// Why some of it is missing, if it is.
    pub cut: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub agent: Agent,
    pub path: PathBuf,
    pub about: About,
    pub events: Vec<Event>,
    pub coverage: Coverage,
}

impl Conversation {
    /// The start of the id, as it is shown and typed. Ids that begin with a time need more to be unique.
    pub fn short_id(&self) -> &str {
        short_id(&self.about.id)
    }

    /// The earliest time, since a resumed session may begin with records that were stamped anew.
    pub fn started(&self) -> Option<Timestamp> {
        self.events.iter().filter_map(|event| event.at).min()
    }

    pub fn ended(&self) -> Option<Timestamp> {
        self.events.iter().rev().find_map(|event| {
            event
                .call()
                .and_then(|call| call.outcome.as_ref()?.at)
                .or(event.at)
        })
    }

    pub fn messages(&self) -> usize {
        self.events
            .iter()
            .filter(|event| event.text().is_some())
            .count()
    }
}

/// See [`Conversation::short_id`].
pub fn short_id(id: &str) -> &str {
    let starts_with_time = id.starts_with("ses_") || (id.len() == 36 && id.as_bytes()[14] == b'7');
    let is_generated = id.bytes().take(8).all(|byte| byte.is_ascii_hexdigit());
    let length = if starts_with_time {
        13
    } else if is_generated {
        8
    } else {
        40
    };
    &id[..id.floor_char_boundary(length)]
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub at: Option<Timestamp>,
    /// The line or row that holds it, from 1. It counts from where reading began.
    pub line: usize,
    /// The user went back to before this event.
    pub rewound: bool,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A person's own words: never a summary, a sub-agent's prompt or injected text.
    User {
        text: String,
        sender: Option<Sender>,
    },
    /// `closes` says that the turn ends with this reply, unless something follows it.
    Assistant {
        text: String,
        closes: bool,
    },
    /// Text from elsewhere: a cron job, another session, a parent agent, a thread's starter.
    Post {
        text: String,
        from: String,
    },
    /// The options that the user picked when the agent asked.
    Choice(String),
    Call(Call),
    /// The summary is model-written, and may be empty.
    Compaction {
        summary: String,
    },
    /// The conversation was cleared.
    Reset,
    TurnEnd(Ending),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sender {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// By the user.
    Interrupted,
    /// By an error, such as a usage limit.
    Failed(String),
}

impl Event {
    pub fn new(at: Option<Timestamp>, line: usize, kind: Kind) -> Self {
        Self {
            at,
            line,
            rewound: false,
            kind,
        }
    }

    /// The text of a message, whoever wrote it.
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::User { text, .. } | Kind::Assistant { text, .. } | Kind::Post { text, .. } => {
                Some(text)
            }
            _ => None,
        }
    }

    pub fn request(&self) -> Option<&str> {
        self.text()
            .filter(|_| matches!(self.kind, Kind::User { .. }))
    }

    pub fn reply(&self) -> Option<&str> {
        self.text()
            .filter(|_| matches!(self.kind, Kind::Assistant { .. }))
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            Kind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// Who a message is from, as it is shown.
    pub fn author(&self) -> &str {
        match &self.kind {
            Kind::User {
                sender: Some(sender),
                ..
            } => &sender.name,
            Kind::User { .. } | Kind::Choice(_) => "user",
            Kind::Post { from, .. } => from,
            _ => "assistant",
        }
    }
}
