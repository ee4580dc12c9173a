//! Parallel scan, index and ranking over conversations and notes.
//!
//! [`exact`] reads everything and needs no index. [`ranked`] uses one, which it brings up to date first.
//! The index is a cache, and is rebuilt when it cannot be opened or searched. Its checksums are only
//! read by [`update`] and before a search says that it found nothing, so until then damage that
//! raises no error can hide some of a search's hits.

mod corpus;
mod dates;
mod exact;
mod hit;
mod index;
mod matcher;
mod note;
mod passage;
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
    /// The index could not be built or searched.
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
