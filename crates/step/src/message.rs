//! A message as a chat platform keeps it.

use jiff::Timestamp;

use crate::step::Cite;
use crate::{Author, Owned, OwnedStep, Sender};

/// What kind of author a message has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    /// A human being.
    #[default]
    Person,
    /// A bot user, or the account that the history was saved from.
    Agent,
    /// A webhook, a cron job or the like, which answers nobody.
    Integration,
}

/// One message of a chat.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Message {
    /// The name that the chat shows for its author.
    pub author: String,
    /// The words, as plain text.
    pub text: String,
    /// When it was sent.
    pub at: Timestamp,
    /// What kind of author it has.
    pub speaker: Speaker,
    /// The platform's id for it; empty if there is none.
    pub id: String,
    /// The thread or topic that it is in. The message that a thread hangs from has that id as its own.
    pub thread: Option<String>,
    /// How many replies hang from it, if the platform says.
    pub replies: usize,
    /// The chat that it is in, if it was read together with other chats.
    pub chat: Option<String>,
    /// Its line in an export, or its number where lines do not tell messages apart.
    #[serde(skip)]
    pub line: usize,
}

impl Message {
    /// `None` unless `step` is a message with a time.
    pub fn of_step(step: &OwnedStep) -> Option<Self> {
        let speaker = match step.what {
            Owned::Request { .. } => Speaker::Person,
            Owned::Reply { .. } => Speaker::Agent,
            _ => Speaker::Integration,
        };
        Some(Self {
            text: step.text()?.to_owned(),
            at: step.at?,
            author: step.author(),
            speaker,
            line: step.cite.line,
            ..Self::default()
        })
    }

    /// The same message as a step.
    pub fn into_step(self) -> OwnedStep {
        let Self { author, text, .. } = self;
        let what = match self.speaker {
            Speaker::Person => Owned::Request {
                text,
                sender: Some(Sender {
                    id: author.clone(),
                    name: author,
                }),
            },
            Speaker::Agent => Owned::Reply { text, closes: true },
            Speaker::Integration => Owned::Post {
                text,
                from: Author::Named(author),
            },
        };
        OwnedStep {
            cite: Cite::of_line(self.line.max(1)),
            at: Some(self.at),
            what,
        }
    }
}
