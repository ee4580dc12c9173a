//! Finds and reads agents' transcripts, one module per agent.
//!
//! [`find`] lists sessions without opening them, and [`Source::identified`] reads the head of one.
//! A [`reader::Reader`] yields a session's steps, and [`Source::steps`] does so in one call.
//! What a file holds never makes a read fail: damage is skipped and counted.

mod added;
mod agents;
mod cloned;
mod compaction;
mod database;
mod decode;
mod discover;
mod document;
mod editors;
mod homes;
pub mod kept;
mod lines;
mod listing;
mod placing;
pub mod reader;
mod source;
pub mod spec;
mod spelling;
mod steps;
mod tags;
mod todos;
mod tools;
mod voice;

use std::path::PathBuf;

pub use agents::{agent_ids, openclaw};
pub use compaction::compacted_since;
pub use discover::{Found, Scope, find, find_recent};
pub use homes::Homes;
pub use reader::Position;
pub use source::{Head, Source};
pub use spelling::path_of_uri;

/// A transcript or a folder of them that cannot be opened.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    /// The file or folder.
    pub path: PathBuf,
    /// Why it cannot be opened.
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

/// Does `work` on the file at `path`, and blames that file for a panic.
fn contain<T>(path: &std::path::Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    ctx_files::contain(work)
        .unwrap_or_else(|panic| Err(Error::new(path, format!("cannot be read: {panic}"))))
}

/// The result of opening a transcript.
pub type Result<T> = std::result::Result<T, Error>;
