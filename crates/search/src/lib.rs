//! Parallel scan, index and ranking over conversations and notes.
//!
//! [`exact`] reads everything and needs no index. [`ranked`] uses one, which it brings up to date first.
//! The index is a cache, and is rebuilt when a part of it cannot be read or fails its checksum.

mod bm25;
mod corpus;
mod dates;
mod exact;
mod fold;
mod hit;
mod index;
mod matcher;
mod note;
mod passage;
mod phrase;
mod posts;
mod query;
mod rank;
pub mod recall;
mod scope;
mod sieve;
mod tokens;

pub use corpus::{Corpus, Filter, Item};
pub use dates::{periods, without_days};
pub use exact::exact;
pub use hit::{Hit, Results, add_context};
pub use index::{Index, Progress, Summary, update};
pub use matcher::Matcher;
pub use note::NoteFile;
pub use passage::{Passage, Role};
pub use posts::{add_posts, is_chat_workspace};
pub use query::Query;
pub use rank::ranked;
pub use recall::{Asked, Recall, SemanticSearch, recall, recall_from};
pub use scope::{corpus, corpus_of_session};

/// Why a search or an update of the index failed as a whole. One unreadable source is only a
/// warning.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The cache folder could not be created, locked or written.
    #[error("cannot write the index")]
    Io(#[from] std::io::Error),
    /// The words cannot be searched for, for the reason given.
    #[error("{0}")]
    Query(&'static str),
}

/// The result of a search or of an update of the index.
pub type Result<T> = std::result::Result<T, Error>;
