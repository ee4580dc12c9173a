//! Knows a project's sessions, caches their folds, and picks one.
//!
//! Nothing here writes into a project. It keeps the catalog up to date, and notes worktrees,
//! dismissals and adoptions in the user's data folder.

pub mod catalog;
pub mod chat;
pub mod choice;
pub mod keep;
mod listing;
pub mod manage;
mod project;
pub mod roots;
mod row;
pub mod sources;
mod state;
pub mod threads;
pub mod withhold;

use std::path::PathBuf;
use std::time::Instant;

pub use chat::{Channel, Latest, choose_channel, known_chats, read_channel};
pub use choice::{Choice, Occasion, Wanted, choose, other_caller};
use ctx_text::Complaint;
use ctx_text::time::Clock;
use ctx_transcript::Homes;
use jiff::Timestamp;
pub use listing::{Listed, Listing, list};
pub use project::{Project, UserFolders};
pub use row::Row;
pub use state::State;

/// What a recovery works from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The project that the user is in.
    pub project: &'a Project,
    /// Where the agents keep their data.
    pub homes: &'a Homes,
    /// The present time, and the user's zone.
    pub clock: &'a Clock,
    /// Nothing older is recovered.
    pub since: Option<Timestamp>,
    /// The user has allowed private chats to be read and stored.
    pub allow_private: bool,
    /// The platforms and exports that may be read. Without it, nothing uses the network.
    pub access: Option<&'a ctx_channel::Access>,
    /// What is not ready by then is reported as not read.
    pub deadline: Option<Instant>,
}

/// Why nothing can be recovered.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.complaint())]
pub enum Error {
    /// A transcript cannot be opened.
    Transcript(ctx_transcript::Error),
    /// A chat cannot be read.
    Channel(ctx_channel::Error),
    /// No session has this id, path, title, branch or pull request.
    NoSuchSession(String),
    /// The project has no session.
    NoSession,
    /// Several sessions' ids start with what was given.
    AmbiguousSession {
        /// What was given.
        id: String,
        /// The ids that start with it.
        candidates: String,
    },
    /// A title, a branch or a pull request fits several sessions.
    AmbiguousName {
        /// What was given.
        name: String,
        /// A line for each of them.
        choices: Vec<String>,
    },
    /// The folder to work in cannot be reached.
    Folder {
        /// The folder.
        path: PathBuf,
        /// Why it cannot be reached.
        cause: std::io::Error,
    },
    /// Something of a private chat was to be stored without the user's word.
    Private,
}

impl From<ctx_transcript::Error> for Error {
    fn from(error: ctx_transcript::Error) -> Self {
        Self::Transcript(error)
    }
}

impl From<ctx_channel::Error> for Error {
    fn from(error: ctx_channel::Error) -> Self {
        Self::Channel(error)
    }
}

impl Error {
    pub fn complaint(&self) -> Complaint {
        match self {
            Self::Transcript(error) => Complaint::new(error),
            Self::Channel(error) => error.complaint(),
            Self::NoSuchSession(name) => Complaint::new(format!(
                "no session has the id, title, branch or path `{name}`"
            ))
            .hint("`ctx session list --all` shows them"),
            Self::NoSession => Complaint::new("this project has no session")
                .hint("`ctx session list --all` shows those of others"),
            Self::AmbiguousSession { id, candidates } => Complaint::new(format!(
                "`{id}` is the start of several sessions' ids ({candidates})"
            ))
            .hint("give more of it"),
            Self::AmbiguousName { name, choices } => {
                let choices = choices.join("\n");
                Complaint::new(format!(
                    "`{name}` fits several sessions, so give an id:\n{choices}"
                ))
            }
            Self::Folder { path, cause } => Complaint::new(format!("{}: {cause}", path.display())),
            Self::Private => Complaint::new("this is a private chat")
                .hint("ask the user, then add --allow-private to store anything from it"),
        }
    }
}

/// The result of a recovery.
pub type Result<T> = std::result::Result<T, Error>;

impl Context<'_> {
    /// Lists the sessions that may be in `scope`. A hook has time for only the recent ones.
    pub fn find(&self, scope: &ctx_transcript::Scope) -> ctx_transcript::Found {
        match self.deadline {
            Some(_) => ctx_transcript::find_recent(self.homes, scope, None),
            None => ctx_transcript::find(self.homes, scope),
        }
    }
}
