//! Events, the store and git become a readback.
//!
//! [`choose`] picks a session, [`Readback::gather`] works out the facts, and [`Readback::render`] fits them into a
//! budget. Nothing here writes a file.

mod browse;
mod changes;
mod channel;
mod choose;
mod draft;
mod layout;
mod lookup;
mod news;
mod next_step;
mod notes;
mod project;
mod readback;
mod recall;
mod records;
mod render;
mod repository;
mod session;
mod shell;
mod sources;
mod withhold;

use std::path::PathBuf;
use std::time::Instant;

pub use browse::{Entry, EntryKind, Listed, Listing, Transcript, list};
pub use changes::recover_change;
pub use channel::{Channel, Latest, choose_channel, known_chats, read_channel};
pub use choose::{Choice, Wanted, choose};
use ctx_text::time::Clock;
use ctx_transcript::Homes;
use jiff::Timestamp;
pub use news::{Unseen, meanwhile, unseen};
pub use notes::corpus;
pub use project::Project;
pub use readback::Readback;
pub use recall::{Asked, Recall, SemanticSearch, recall};
pub use render::{BUDGET, SHORT_BUDGET};
pub use session::State;

/// What a recovery works from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub project: &'a Project,
    pub homes: &'a Homes,
    pub clock: &'a Clock,
    /// Nothing older is recovered.
    pub since: Option<Timestamp>,
    pub allow_private: bool,
    /// The platforms and exports that may be read. Without it, nothing uses the network.
    pub access: Option<&'a ctx_channel::Access>,
    /// What is not ready by then is reported as not read.
    pub deadline: Option<Instant>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Transcript(#[from] ctx_transcript::Error),
    #[error(transparent)]
    Channel(#[from] ctx_channel::Error),
    #[error("no session has the id or path `{0}`; `ctx session list --all` shows them")]
    NoSuchSession(String),
    #[error("this project has no session; `ctx session list --all` shows those of others")]
    NoSession,
    #[error("`{id}` is the start of several sessions' ids ({candidates}); give more of it")]
    AmbiguousSession { id: String, candidates: String },
    #[error("{}: {cause}", path.display())]
    Folder {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error(
        "this is a private chat; ask the user, then add --allow-private to store anything from it"
    )]
    Private,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Does `here` on this thread and `there` on another. Starting rayon's pool would cost more than it saves.
fn beside<A, B: Send>(here: impl FnOnce() -> A, there: impl FnOnce() -> B + Send) -> (A, B) {
    std::thread::scope(|threads| {
        let there = threads.spawn(there);
        (
            here(),
            there
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    })
}
