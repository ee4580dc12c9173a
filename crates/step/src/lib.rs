//! The model of a conversation. Every source is read into these types, so nothing downstream knows a file format.

mod call;
mod chat;
mod message;
mod rewinds;
pub mod step;
pub mod telegram;

use std::path::PathBuf;

pub use crate::rewinds::Rewinds;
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
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct About {
    /// The session's id, as its agent gives it.
    pub id: String,
    /// Where the agent was started.
    pub folder: Option<PathBuf>,
    /// The git branch that it was last on.
    pub branch: Option<String>,
    /// For a sub-agent, the id or chat key of the session that started it.
    pub parent: Option<String>,
    /// The chat that it serves, for a chat agent.
    pub chat: Option<Chat>,
}

/// How much of a source was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Coverage {
    /// How many records were read.
    pub records: usize,
    /// Records that could not be read, or were past the size limit.
    pub damaged: usize,
    /// Why some of it is missing, if it is.
    pub cut: Option<String>,
}

/// A session as a list of events, for browsing and search.
#[derive(Clone, Debug)]
pub struct Conversation {
    /// The program that it was held in.
    pub agent: Agent,
    /// The file that it was read from.
    pub path: PathBuf,
    /// Whose and where it is.
    pub about: About,
    /// What happened, oldest first.
    pub events: Vec<Event>,
    /// How much of the source was read.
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

    /// The time of the last event or result.
    pub fn ended(&self) -> Option<Timestamp> {
        self.events.iter().rev().find_map(|event| {
            event
                .call()
                .and_then(|call| call.outcome.as_ref()?.at)
                .or(event.at)
        })
    }

    /// How many messages it holds, whoever wrote them.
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
    let starts_with = |is_wanted: fn(&u8) -> bool| id.as_bytes().iter().take(8).all(is_wanted);
    let starts_with_date = starts_with(u8::is_ascii_digit) && !id.contains('-');
    let is_generated = starts_with(u8::is_ascii_hexdigit) && !starts_with_date;
    let length = if starts_with_time {
        13
    } else if id.starts_with("session_") {
        16
    } else if is_generated {
        8
    } else {
        40
    };
    &id[..id.floor_char_boundary(length)]
}

/// One message, call or marker of a conversation.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// When it happened, if the format says.
    pub at: Option<Timestamp>,
    /// The line or row that holds it, from 1. It counts from where reading began.
    pub line: usize,
    /// The user went back to before this event.
    pub rewound: bool,
    /// What happened.
    pub kind: Kind,
}

/// The kinds of event.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A person's own words: never a summary, a sub-agent's prompt or injected text.
    User {
        /// The words.
        text: String,
        /// Who wrote them, where several people can.
        sender: Option<Sender>,
    },
    /// `closes` says that the turn ends with this reply, unless something follows it.
    Assistant {
        /// The words.
        text: String,
        /// The turn ends here, unless something follows.
        closes: bool,
    },
    /// Text from elsewhere: a cron job, another session, a parent agent, a thread's starter.
    Post {
        /// The words.
        text: String,
        /// Who they are from.
        from: String,
    },
    /// The options that the user picked when the agent asked.
    Choice(String),
    /// A tool call, with its result if it has one.
    Call(Call),
    /// The summary is model-written, and may be empty.
    Compaction {
        /// What the model kept of the earlier conversation.
        summary: String,
    },
    /// The conversation was cleared.
    Reset,
    /// A record of the host's that ends the turn.
    TurnEnd(Ending),
}

/// A person in a chat.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Sender {
    /// The platform's id for them.
    pub id: String,
    /// The name that the chat shows.
    pub name: String,
}

/// How a turn ended.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Ending {
    /// The agent had said all that it meant to.
    Finished,
    /// By the user.
    Interrupted,
    /// By an error, such as a usage limit.
    Failed(String),
}

impl Event {
    /// An event that has not been rewound.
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

    /// The text, if a person wrote it.
    pub fn request(&self) -> Option<&str> {
        self.text()
            .filter(|_| matches!(self.kind, Kind::User { .. }))
    }

    /// The text, if the agent wrote it.
    pub fn reply(&self) -> Option<&str> {
        self.text()
            .filter(|_| matches!(self.kind, Kind::Assistant { .. }))
    }

    /// The call, if it is one.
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
