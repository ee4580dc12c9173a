//! Parallel scan, index and ranking over conversations and notes.
//!
//! [`exact`] reads everything and needs no index. [`ranked`] uses one, which it brings up to date first.
//! The index is a cache, and is rebuilt when a part of it cannot be read or fails its checksum.

mod bm25;
mod corpus;
mod dates;
mod exact;
mod hit;
mod index;
mod matcher;
mod note;
mod passage;
mod phrase;
mod query;
mod rank;
mod sieve;
mod tokens;

pub use corpus::{Corpus, Filter, Item};
pub use dates::periods;
pub use exact::exact;
pub use hit::{Hit, Results, add_context};
pub use index::{Progress, Summary, update};
pub use matcher::Matcher;
pub use note::NoteFile;
pub use passage::{Passage, Role};
pub use query::Query;
pub use rank::ranked;

/// Why a search or an update of the index failed as a whole. One unreadable source is only a
/// warning.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Never returned. It is kept for callers written against release 0.1.0, which can name it.
    #[cfg(feature = "tantivy-error")]
    #[error("cannot index")]
    Index(#[from] tantivy::TantivyError),
    /// The cache folder could not be created, locked or written.
    #[error("cannot write the index")]
    Io(#[from] std::io::Error),
    /// The words cannot be searched for, for the reason given.
    #[error("{0}")]
    Query(&'static str),
}

/// The result of a search or of an update of the index.
pub type Result<T> = std::result::Result<T, Error>;
