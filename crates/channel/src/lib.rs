//! Chat history from platforms' APIs and from exports.
//!
//! Every source pours its messages into a [`Window`], which keeps the few that the depth rules allow.
//! Memory grows with the number of an export's files, chats and users, but not with its messages.
//! This is the only crate that uses the network, and only through [`Access::read`].

mod export;
mod live;
mod platforms;
mod window;

use std::path::PathBuf;

pub use export::{Export, Format};
pub use live::{Access, Api, Token};
pub use window::{Depth, PRIVATE_DEPTH, Reading, Window, private_limit};

/// Why a chat could not be read at all. A read that is only cut short is a [`Reading`] with faults.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An export cannot be opened, is in no known format, or lacks the chat that was asked for.
    #[error("{}: {cause}", path.display())]
    Export {
        /// The file, folder or ZIP that was given.
        path: PathBuf,
        /// What is wrong with it, in words for the user.
        cause: String,
    },
    /// The platform needs a token, from the environment variable with this name.
    #[error("no token; set {0}")]
    NoToken(&'static str),
    /// The platform could not be reached, refused the request, or gave an answer that cannot be
    /// used.
    #[error("{0}")]
    Api(String),
    /// The platform did not answer in time.
    #[error("{0}")]
    TimedOut(String),
}

/// The result of reading a chat.
pub type Result<T> = std::result::Result<T, Error>;
