//! Chat history from platforms' APIs and from exports.
//!
//! Every source pours its messages into a [`Window`], which keeps the few that the depth rules allow.
//! Memory grows with the number of an export's files, chats and users, but not with its messages.
//! This is the only crate that uses the network, and only through [`Access::read`].
//!
//! Telegram and Signal are never asked: they have no history API for bots, and `getUpdates` or
//! `signal-cli receive` would take messages away from the running bot.

mod export;
mod live;
mod platforms;
mod window;

use ctx_text::Complaint;
use std::path::PathBuf;

pub use export::{Export, Format};
pub use live::{Access, Api, Token};
pub use window::{Depth, Reading, Window};

/// Why a chat could not be read at all. A read that is only cut short is a [`Reading`] with faults.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.complaint())]
pub enum Error {
    /// An export cannot be opened, is in no known format, or lacks the chat that was asked for.
    Export {
        /// The file, folder or ZIP that was given.
        path: PathBuf,
        /// What is wrong with it, in words for the user.
        cause: Complaint,
    },
    /// The platform needs a token, from the environment variable with this name.
    NoToken(&'static str),
    /// The platform could not be reached, refused the request, or gave an answer that cannot be
    /// used.
    Api(Complaint),
    /// The platform did not answer in time.
    TimedOut(String),
}

impl Error {
    pub fn complaint(&self) -> Complaint {
        match self {
            Self::Export { path, cause } => cause.clone().after(format!("{}: ", path.display())),
            Self::NoToken(variable) => Complaint::new("no token").hint(format!("set {variable}")),
            Self::Api(complaint) => complaint.clone(),
            Self::TimedOut(cause) => Complaint::new(cause),
        }
    }
}

/// The result of reading a chat.
pub type Result<T> = std::result::Result<T, Error>;
