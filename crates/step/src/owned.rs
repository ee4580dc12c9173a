//! Steps that own their text, for a chat that is merged from several sources.

use jiff::Timestamp;

use crate::step::{Call, Cite, Lazy, Step, What};
use crate::{Action, Author, Ending, Sender, Status};

/// A [`Step`] that outlives its record. Its text is as raw as the step's.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnedStep {
    /// Where it is recorded.
    pub cite: Cite,
    /// When it happened, if the format says.
    pub at: Option<Timestamp>,
    /// What happened.
    pub what: Owned,
}

/// The kinds of [`What`] that a chat is made of. Each means what its namesake does.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "`What` describes each kind and field")]
pub enum Owned {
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
        from: Author,
    },
    Call {
        id: String,
        tool: String,
        action: Action,
    },
    Result {
        call: String,
        status: Status,
        output: String,
    },
    Ended {
        call: String,
        output: String,
    },
    Compaction,
    Summary(String),
    Reset,
    TurnEnd(Ending),
}

impl OwnedStep {
    /// `None` for a kind of step that chats do not have, such as a change of branch.
    pub fn of(step: &Step) -> Option<Self> {
        let what = match step.what {
            What::Request { text, sender } => Owned::Request {
                text: text.to_owned(),
                sender: sender.cloned(),
            },
            What::Reply { text, closes } => Owned::Reply {
                text: text.to_owned(),
                closes,
            },
            What::Post { text, from } => Owned::Post {
                text: text.to_owned(),
                from: from.clone(),
            },
            What::Call(ref call) => Owned::Call {
                id: call.id.to_owned(),
                tool: call.tool.to_owned(),
                action: call.action.clone(),
            },
            What::Result {
                call,
                status,
                output,
            } => Owned::Result {
                call: call.to_owned(),
                status,
                output: output.read(),
            },
            What::Ended { call, output } => Owned::Ended {
                call: call.to_owned(),
                output: output.read(),
            },
            What::Compaction => Owned::Compaction,
            What::Summary(text) => Owned::Summary(text.to_owned()),
            What::Reset => Owned::Reset,
            What::TurnEnd(ref ending) => Owned::TurnEnd(ending.clone()),
            _ => return None,
        };
        Some(Self {
            cite: step.cite,
            at: step.at,
            what,
        })
    }

    /// Hands it to `reader` as an ordinary step.
    pub fn lend<T>(&self, reader: impl FnOnce(Step) -> T) -> T {
        let read_output = |_| match &self.what {
            Owned::Result { output, .. } | Owned::Ended { output, .. } => output.clone(),
            _ => String::new(),
        };
        let what = match &self.what {
            Owned::Request { text, sender } => What::Request {
                text,
                sender: sender.as_ref(),
            },
            Owned::Reply { text, closes } => What::Reply {
                text,
                closes: *closes,
            },
            Owned::Post { text, from } => What::Post { text, from },
            Owned::Call { id, tool, action } => What::Call(Call::new(id, tool, action)),
            Owned::Result { call, status, .. } => What::Result {
                call,
                status: *status,
                output: Lazy(&read_output),
            },
            Owned::Ended { call, .. } => What::Ended {
                call,
                output: Lazy(&read_output),
            },
            Owned::Compaction => What::Compaction,
            Owned::Summary(text) => What::Summary(text),
            Owned::Reset => What::Reset,
            Owned::TurnEnd(ending) => What::TurnEnd(ending.clone()),
        };
        reader(Step {
            cite: self.cite,
            at: self.at,
            what,
        })
    }

    /// The text of a message, whoever wrote it.
    pub fn text(&self) -> Option<&str> {
        match &self.what {
            Owned::Request { text, .. } | Owned::Reply { text, .. } | Owned::Post { text, .. } => {
                Some(text)
            }
            _ => None,
        }
    }

    /// The text, if a person wrote it.
    pub fn request(&self) -> Option<&str> {
        match &self.what {
            Owned::Request { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Who a message is from, as it is shown.
    pub fn author(&self) -> String {
        self.lend(|step| step.what.author().to_owned())
    }
}
