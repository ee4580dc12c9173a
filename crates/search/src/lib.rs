//! Parallel scan, index and ranking over conversations and notes.
//!
//! [`exact`] reads everything and needs no index. [`ranked`] uses one, which it brings up to date first; the index is a
//! cache, so whatever is wrong with it costs time and never a result.

mod corpus;
mod dates;
mod exact;
mod hit;
mod index;
mod matcher;
mod note;
mod query;
mod rank;
mod tokens;

pub use corpus::{Corpus, Filter, Item, Passage, Role};
pub use exact::exact;
pub use hit::{Hit, Results, add_context};
pub use index::{Progress, Summary, update};
pub use matcher::Matcher;
pub use note::NoteFile;
pub use query::Query;
pub use rank::ranked;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot index")]
    Index(#[from] tantivy::TantivyError),
    #[error("cannot write the index")]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Query(&'static str),
}

pub type Result<T> = std::result::Result<T, Error>;
