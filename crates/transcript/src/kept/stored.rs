//! The lines of a copy in format 1.
//!
//! These types are the format. They name nothing of the model, so that the model can change, and
//! they may only gain kinds of record, and fields that have a default.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub(super) const FORMAT: u32 = 1;

/// What the first line holds in every format.
#[derive(Deserialize)]
pub(super) struct Version {
    pub format: u32,
}

/// The first line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    pub format: u32,
    /// The id of the agent.
    pub agent: String,
    pub about: About,
    /// The file that held the session.
    pub original: PathBuf,
    /// Whether that file held other sessions too.
    pub is_row: bool,
    /// When the original was last written.
    pub modified: Timestamp,
    /// The original's bytes, or rows.
    pub size: u64,
    /// A hash of both ends of the original, if that is a file which only grows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ends: Option<String>,
}

/// Every later line.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// The line of the original transcript.
    pub line: usize,
    pub at: Option<Timestamp>,
    pub step: Step,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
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
        #[serde(default)]
        kind: JobKind,
        #[serde(default)]
        until: Option<Timestamp>,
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
    Title {
        text: String,
        is_users: bool,
    },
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
    Skill {
        name: String,
        text: String,
    },
    Overwrites {
        call: String,
        former: String,
    },
    /// The last record: what reading the original found out about it as a whole.
    End {
        about: About,
        is_scripted: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        may_be_scripted: bool,
        coverage: Coverage,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct About {
    pub id: String,
    pub folder: Option<PathBuf>,
    pub branch: Option<String>,
    pub parent: Option<String>,
    pub chat: Option<Chat>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Chat {
    pub kind: ChatKind,
    pub address: Option<Address>,
    pub name: Option<String>,
    pub key: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum ChatKind {
    Group,
    Private,
    AllDirect,
    Cron,
    Subagent,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Address {
    pub platform: String,
    pub id: String,
    pub thread: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Coverage {
    pub records: usize,
    pub damaged: usize,
    pub cut: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Sender {
    pub id: String,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Action {
    Shell(String),
    Edit(Vec<String>),
    Read(String),
    Plan(Vec<Todo>),
    Task {
        id: String,
        text: Option<String>,
        status: Option<TodoStatus>,
    },
    Delegate(String),
    Send {
        platform: Option<String>,
        to: String,
        text: String,
    },
    Other(String),
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) enum JobKind {
    #[default]
    Command,
    Agent,
    Teammate,
    Workflow,
    Monitor,
    Timer,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Status {
    Ok,
    Failed,
    Rejected,
    Interrupted,
    Unknown,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Todo {
    pub text: String,
    pub status: TodoStatus,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TodoStatus {
    Pending,
    InProgress,
    Closed,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Ending {
    Finished,
    Interrupted,
    Failed(String),
}
