//! Finds and reads agents' transcripts, one module per agent.
//!
//! [`find`] lists sessions without opening them, [`Source::identified`] reads the head of one, and [`Source::read`] its
//! end. Readers never fail on what a file holds: damage is skipped and counted.

mod agents;
mod ahead;
mod builder;
mod compaction;
mod database;
mod discover;
mod homes;
mod lines;
mod listing;
mod read;
mod source;
mod tools;

use std::path::PathBuf;

pub use agents::{agent_ids, openclaw};
pub use builder::Detail;
pub use compaction::compacted_since;
pub use discover::{Found, Scope, find, find_recent};
pub use homes::Homes;
pub use read::{Position, WINDOW};
pub use source::Source;

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub cause: String,
}

impl Error {
    pub(crate) fn new(path: &std::path::Path, cause: impl ToString) -> Self {
        Self {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
}

pub type Result<T> = std::result::Result<T, Error>;
