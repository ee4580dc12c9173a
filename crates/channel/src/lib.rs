//! Chat history from platforms' APIs and from exports.
//!
//! Every source pours its messages into a [`Window`], which keeps the few that the depth rules allow, so memory does
//! not grow with the source. This is the only crate that uses the network, and only through [`Access::read`].

mod export;
mod live;
mod platforms;
mod window;

use std::path::PathBuf;

pub use export::{Export, Format};
pub use live::{Access, Api, Token};
pub use window::{Depth, PRIVATE_DEPTH, Reading, Window, private_limit};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Export { path: PathBuf, cause: String },
    #[error("no token; set {0}")]
    NoToken(&'static str),
    #[error("{0}")]
    Api(String),
    #[error("{0}")]
    TimedOut(String),
}

pub type Result<T> = std::result::Result<T, Error>;
