//! Each host's wire format and installer.
//!
//! An installer only plans: it returns the [`Change`]s that it would make, which the caller shows or applies.

mod agent;
mod block;
mod change;
mod git;
mod journal;
mod json_settings;
mod plugin;
mod shell;
mod target;
pub mod wire;

use std::path::{Path, PathBuf};

pub use change::{Change, Plan, is_executable};
pub use journal::{Journal, Marks};
pub use target::{Level, Places, Target};

/// The files of `hooks/`, as the binary embeds them.
#[derive(Debug)]
pub struct Assets {
    pub pre_commit: &'static str,
    pub session_start: &'static str,
    pub bash: &'static str,
    pub zsh: &'static str,
    pub fish: &'static str,
    pub opencode: &'static str,
    /// Each file with its name in the folder.
    pub openclaw: &'static [(&'static str, &'static str)],
    pub skills: &'static [(&'static str, &'static str)],
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("{0}")]
    Refused(&'static str),
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

/// `text` as one word of a POSIX shell.
pub(crate) fn shell_word(text: &str) -> String {
    if text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c))
    {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
