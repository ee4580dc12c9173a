//! The model of a session. Every source is read into steps, so nothing downstream knows a file format.

mod call;
mod chat;
mod gap;
mod job;
mod message;
mod owned;
mod rewinds;
mod step;
pub mod telegram;

use std::path::PathBuf;

pub use crate::rewinds::Rewinds;
pub use call::{Action, Status, Todo, TodoStatus};
pub use chat::{Address, Chat, ChatKind};
pub use gap::{Gap, PRIVATE_DEPTH};
pub use job::JobKind;
pub use message::{Message, Speaker};
pub use owned::{Owned, OwnedStep};
pub use step::{Call, Cite, Extent, IMAGE_ONLY, Lazy, Step, What};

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
    pub cut: Option<Gap>,
}

impl Coverage {
    /// Whether the read met a version of its format that is not known.
    pub fn has_unknown_version(&self) -> bool {
        matches!(self.cut, Some(Gap::UnknownVersion { .. }))
    }
}

/// The start of an id, as it is shown and typed. Ids that begin with a time need more to be unique.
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

/// Who a post is from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Author {
    /// Another session of the same agent.
    AnotherSession,
    /// A sub-agent that this session started.
    Subagent,
    /// The agent that started this session.
    ParentAgent,
    /// Another thread or an app, whose post is the session's task and starts a turn.
    Delegator,
    /// The author of what a message hangs from, as it is shown: a thread's start, or the message
    /// that is replied to.
    Quoted(String),
    /// A person, bot or job, as it is shown.
    Named(String),
}

impl Author {
    /// The author, as it is shown.
    pub fn name(&self) -> &str {
        match self {
            Self::AnotherSession => "another session",
            Self::Subagent => "sub-agent",
            Self::ParentAgent => "parent agent",
            Self::Delegator => "another agent or app",
            Self::Quoted(name) | Self::Named(name) => name,
        }
    }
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
