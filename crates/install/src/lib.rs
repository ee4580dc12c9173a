//! Plans edits to hosts' settings.
//!
//! An installer only plans: it returns the [`Change`]s that it would make, which the caller shows
//! or applies. What differs between agents comes from their specs.

mod agent;
mod apply;
mod block;
mod call;
mod change;
pub mod compactor;
mod diff;
mod git;
mod handlers;
pub mod host;
mod json_settings;
mod managers;
pub mod mcp;
mod plugin;
pub mod setup;
mod shell;
pub mod site;
mod tables;
mod toml_settings;

use ctx_text::Complaint;
use std::path::{Path, PathBuf};

pub use apply::apply;
pub use change::{Change, Plan, is_executable};
pub use ctx_transcript::spec::Assets;

/// The event that an agent sends when a session ends.
const END_EVENT: &str = "SessionEnd";

/// For whom a hook is installed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// It runs in one project.
    Project,
    /// It runs in all of the user's projects.
    User,
}

/// Why a hook cannot be installed, removed or looked for.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.complaint())]
pub enum Error {
    /// A file cannot be read, understood or written.
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Complaint,
    },
    /// Another program has changed this file since the plan was made.
    Changed(PathBuf),
    /// The hook has no place here, for this reason.
    Refused(&'static str),
}

impl Error {
    pub fn complaint(&self) -> Complaint {
        match self {
            Self::File { path, cause } => cause
                .clone()
                .after(format!("{}: ", ctx_text::inline(path.display()))),
            Self::Changed(path) => Complaint::new(format!(
                "{}: another program keeps changing it, so it was left as it is",
                ctx_text::inline(path.display())
            ))
            .hint("try again when that has ended"),
            Self::Refused(why) => Complaint::new(why),
        }
    }
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File {
            path: path.to_owned(),
            cause: Complaint::new(cause),
        }
    }

    /// A settings file that we cannot edit, for the reason `why`.
    pub(crate) fn left_alone(path: &Path, why: &str) -> Self {
        Self::file(path, format!("{why}; it was left as it is"))
    }
}

/// The result of working on a hook.
pub type Result<T> = std::result::Result<T, Error>;
