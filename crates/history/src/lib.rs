//! Which session, and which request, lies behind a commit, a line or a file.

mod blame;
mod evidence;
mod files;
mod links;
mod log;
mod patches;
mod sessions;

use ctx_repo::Repo;
use ctx_text::Complaint;

pub use self::blame::Blame;
pub use self::files::{FileHit, FileHits, touching};
pub use self::links::Link;
pub use self::log::{Entry, Log};
use ctx_sessions::Project;

/// Why commits or lines cannot be traced.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.complaint())]
pub enum Error {
    /// Git has no answer.
    Git(ctx_repo::log::Error),
    /// There is no repository, or it cannot be read.
    NoRepository(Complaint),
    /// The range starts after the file's end.
    Range {
        /// The file.
        path: String,
        /// How many lines it has.
        lines: usize,
    },
    /// The path is a folder's.
    Folder(String),
    /// The path leads out of the project.
    Outside(String),
}

impl From<ctx_repo::log::Error> for Error {
    fn from(error: ctx_repo::log::Error) -> Self {
        Self::Git(error)
    }
}

impl Error {
    pub fn complaint(&self) -> Complaint {
        match self {
            Self::Git(error) => error.complaint(),
            Self::NoRepository(complaint) => complaint.clone(),
            Self::Range { path, lines } => Complaint::new(format!(
                "{path} has only {}",
                ctx_text::count(*lines, "line")
            ))
            .hint("give -L a range within it"),
            Self::Folder(path) => Complaint::new(format!("{path} is a folder"))
                .hint("`ctx log -- FOLDER` lists its commits"),
            Self::Outside(path) => Complaint::new(format!("{path} is outside this project"))
                .hint("run ctx there, or name that project with -C"),
        }
    }
}

fn repo(project: &Project) -> Result<&Repo, Error> {
    match project.git() {
        Some(Ok(repo)) => Ok(repo),
        Some(Err(error)) => Err(Error::NoRepository(error.to_string().into())),
        None => Err(Error::NoRepository(
            Complaint::new("this folder is not in a git repository")
                .hint("`ctx search --file` works without one"),
        )),
    }
}

/// A path that the user typed, as git names it. The root itself is the empty string.
fn from_root(project: &Project, typed: &std::path::Path) -> Result<String, Error> {
    let folder = ctx_shell::resolve("", &project.folder.to_string_lossy());
    let path = ctx_shell::resolve(&folder, &typed.to_string_lossy());
    sessions::within_project(project, &path)
        .ok_or_else(|| Error::Outside(typed.display().to_string()))
}
