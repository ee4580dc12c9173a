//! Reads and writes `.context/`: handovers, closeouts, the fold, tasks, decisions and notes.
//!
//! Reading goes through a [`Store`] and yields what could be read together with a [`Problem`] for each file that could
//! not. Writing goes through a [`Writer`], which holds the lock. Handovers and closeouts are created
//! under a free name and then only moved to the archive; a waiting copy of an archived closeout is
//! removed. [`Writer::edit`] is for the other files, and trusts its caller to name no record.
//!
//! Three writes lie outside `.context/` and take a lock of their own: [`exports`] edits the user's
//! settings, [`personal`] keeps the user's session state, and [`notes::save_in`] appends to a note
//! in an agent's workspace.

pub mod add;
mod backlog;
pub mod closeout;
pub mod entries;
pub mod exports;
mod files;
pub mod fold;
pub mod handover;
mod health;
mod history;
mod init;
pub mod kb;
pub mod matching;
pub mod merging;
mod mode;
pub mod names;
pub mod notes;
mod outcome;
pub mod pass;
pub mod personal;
pub mod rubric;
pub mod rules;
pub mod settings;
mod statements;
pub mod tasks;
mod writer;

use ctx_text::Complaint;
use std::path::{Path, PathBuf};

pub use backlog::Backlog;
pub use files::{FOLDER, Store};
pub use history::History;
pub use outcome::Outcome;
pub use writer::Writer;

/// Something wrong with a file, or with reaching it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Problem {
    /// The file or folder at fault.
    pub path: PathBuf,
    /// The line at fault, counted from 1, if the problem is in the file's text.
    pub line: Option<usize>,
    /// What is wrong, in words for the user.
    pub cause: String,
    /// The next step, if the cause does not imply one.
    #[serde(skip)]
    pub hint: Option<String>,
}

impl Problem {
    /// A problem with a file as a whole, which may come with a next step.
    pub fn of(path: impl Into<PathBuf>, complaint: impl Into<Complaint>) -> Self {
        let Complaint { cause, hint } = complaint.into();
        Self {
            hint,
            ..Self::new(path, cause)
        }
    }

    pub fn complaint(&self) -> Complaint {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let path = ctx_text::inline(self.path.display());
        Complaint {
            cause: format!("{path}{line}: {}", ctx_text::inline(&self.cause)),
            hint: self.hint.clone(),
        }
    }

    /// A problem with a file as a whole, such as one that cannot be opened.
    pub fn new(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self {
            path: path.into(),
            line: None,
            cause: cause.to_string(),
            hint: None,
        }
    }

    /// A problem at the line of `path` that `fault` names.
    pub fn at(path: impl Into<PathBuf>, fault: ctx_files::Fault) -> Self {
        Self {
            path: path.into(),
            line: Some(fault.line),
            cause: fault.cause,
            hint: None,
        }
    }

    /// The last part of the path, which is how a handover lists a closeout that it skipped.
    pub fn file_name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// The same problem, with its path given from `root` if it is below it.
    pub fn relative_to(&self, root: &Path) -> Self {
        Self {
            path: ctx_files::path::shortened(root, &self.path),
            ..self.clone()
        }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.complaint().fmt(f)
    }
}

impl std::error::Error for Problem {}

/// Why a write to the store did not happen.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.complaint())]
pub enum Error {
    /// A file could not be read, understood or written.
    File(Problem),
    /// The request was not valid, and nothing was written.
    Refused(Complaint),
}

impl From<Problem> for Error {
    fn from(error: Problem) -> Self {
        Self::File(error)
    }
}

impl Error {
    pub fn complaint(&self) -> Complaint {
        match self {
            Self::File(problem) => problem.complaint(),
            Self::Refused(complaint) => complaint.clone(),
        }
    }
}

/// The result of a write to the store.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Where and when a record is written.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The commit that is checked out, or `none` if there is none.
    pub sha: String,
    /// The branch that is checked out, or `detached`.
    pub branch: String,
    /// The time that the record is stamped with.
    pub at: jiff::Timestamp,
}

impl Origin {
    /// Off a branch the branch is `detached`; with no commit the sha is `none`. Both are redacted.
    pub fn new(sha: Option<String>, branch: Option<String>, at: jiff::Timestamp) -> Self {
        Self {
            sha: sha.map_or_else(|| "none".to_owned(), |sha| ctx_text::brief(&sha, 200)),
            branch: branch.map_or_else(|| "detached".to_owned(), ctx_text::inline),
            at: ctx_text::time::whole_second(at),
        }
    }
}

/// Cleans a text that a record needs, and refuses one that says nothing.
pub(crate) fn meaningful(label: &str, text: &str, placeholders: &[String]) -> Result<String> {
    let text = ctx_text::clean(text).trim().to_owned();
    let bare = |text: &str| {
        ctx_text::one_line(text.trim_matches(|c: char| !c.is_alphanumeric())).to_lowercase()
    };
    let said = bare(&text);
    if text.is_empty() {
        Err(Error::Refused(format!("{label} is empty").into()))
    } else if said.is_empty()
        || ctx_intent::is_placeholder(&said)
        || placeholders.iter().any(|known| bare(known) == said)
    {
        Err(Error::Refused(
            Complaint::new(format!("{label} is a placeholder ({text:?})"))
                .hint("write what the next session needs to know"),
        ))
    } else {
        Ok(text)
    }
}
