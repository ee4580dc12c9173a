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
pub mod sources;
mod state;
pub mod withhold;

use std::path::PathBuf;
use std::time::Instant;

pub use chat::{Channel, Latest, choose_channel, known_chats, read_channel};
pub use choice::{Choice, Occasion, Wanted, choose, choose_on, other_caller};
use ctx_text::time::Clock;
use ctx_transcript::Homes;
use jiff::Timestamp;
pub use listing::{Listed, Listing, list};
pub use project::{Project, UserFolders};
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
pub enum Error {
    /// A transcript cannot be opened.
    #[error(transparent)]
    Transcript(#[from] ctx_transcript::Error),
    /// A chat cannot be read.
    #[error(transparent)]
    Channel(#[from] ctx_channel::Error),
    /// No session has this id or path.
    #[error("no session has the id or path `{0}`; `ctx session list --all` shows them")]
    NoSuchSession(String),
    /// The project has no session.
    #[error("this project has no session; `ctx session list --all` shows those of others")]
    NoSession,
    /// Several sessions' ids start with what was given.
    #[error("`{id}` is the start of several sessions' ids ({candidates}); give more of it")]
    AmbiguousSession {
        /// What was given.
        id: String,
        /// The ids that start with it.
        candidates: String,
    },
    /// The folder to work in cannot be reached.
    #[error("{}: {cause}", path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// Why it cannot be reached.
        cause: std::io::Error,
    },
    #[error(
        "this is a private chat; ask the user, then add --allow-private to store anything from it"
    )]
    /// Something of a private chat was to be stored without the user's word.
    Private,
}

/// The result of a recovery.
pub type Result<T> = std::result::Result<T, Error>;

/// Does `here` on this thread and `there` on another. Starting rayon's pool would cost more than it saves.
pub fn beside<A, B: Send>(here: impl FnOnce() -> A, there: impl FnOnce() -> B + Send) -> (A, B) {
    let mut other = None;
    // The scope waits for the work alone. Joining the thread would also wait for it to be torn down.
    let own = std::thread::scope(|threads| {
        threads.spawn(|| other = Some(there()));
        here()
    });
    (own, other.expect("the scope has waited for the work"))
}

impl Context<'_> {
    /// Lists the sessions that may be in `scope`. A hook has time for only the recent ones.
    pub fn find(&self, scope: &ctx_transcript::Scope) -> ctx_transcript::Found {
        match self.deadline {
            Some(_) => ctx_transcript::find_recent(self.homes, scope),
            None => ctx_transcript::find(self.homes, scope),
        }
    }
}
