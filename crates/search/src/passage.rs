//! A passage: the unit that every search finds.

use ctx_step::{Author, Step, What};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Who or what a passage came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A person's message, or their answer to the agent's question.
    User,
    /// An agent's reply.
    Assistant,
    /// A command, an error line or, in an exact search, any tool's arguments and output.
    Tool,
    /// Text from a cron job or another session, or a compaction's summary.
    Other,
    /// A paragraph of a note or of a record in the store.
    Note,
}

impl Role {
    /// Every role, in the order of declaration.
    pub const ALL: [Self; 5] = [
        Self::User,
        Self::Assistant,
        Self::Tool,
        Self::Other,
        Self::Note,
    ];

    /// The lowercase word that stands for the role in flags and JSON.
    pub fn name(self) -> &'static str {
        ["user", "assistant", "tool", "other", "note"][self as usize]
    }
}

/// One message, command or paragraph. Its text has not passed the redaction gate yet.
#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    /// Who or what wrote the text.
    pub role: Role,
    /// Where the passage starts in its source, counted from 1.
    pub line: usize,
    /// When it was written, if the source says.
    pub at: Option<Timestamp>,
    /// The words as the source holds them, secrets included.
    pub text: String,
    /// Who wrote it, if it is a message of a session.
    #[serde(skip)]
    pub(crate) author: Option<Byline>,
}

/// Who a message is from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Byline {
    pub name: String,
    /// The message is one that a thread hangs from, or that a reply quotes.
    pub is_quoted: bool,
}

impl Passage {
    /// The passage of a step that is a message or an approved plan.
    pub(crate) fn of_message(step: &Step) -> Option<Self> {
        let (role, text) = match step.what {
            What::Request { text, .. } => (Role::User, text),
            What::Reply { text, .. } => (Role::Assistant, text),
            What::Post { text, .. } | What::Plan { text, .. } => (Role::Other, text),
            _ => return None,
        };
        let author = Byline {
            name: step.what.author().to_owned(),
            is_quoted: matches!(
                step.what,
                What::Post {
                    from: Author::Quoted(_),
                    ..
                }
            ),
        };
        Some(Self {
            author: Some(author),
            ..Self::new(role, step.cite.line, step.at, text.to_owned())
        })
    }

    /// A passage with no author.
    pub fn new(role: Role, line: usize, at: Option<Timestamp>, text: String) -> Self {
        Self {
            role,
            line,
            at,
            text,
            author: None,
        }
    }
}
