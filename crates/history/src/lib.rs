//! Which session, and which request, lies behind a commit, a line or a file.

mod blame;
mod evidence;
mod files;
mod links;
mod log;
mod sessions;

use ctx_repo::Repo;

pub use self::blame::Blame;
pub use self::files::{FileHit, FileHits, touching};
pub use self::log::Log;
use ctx_sessions::Project;

/// Why commits or lines cannot be traced.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Git has no answer.
    #[error(transparent)]
    Git(#[from] ctx_repo::log::Error),
    /// There is no repository, or it cannot be read.
    #[error("{0}")]
    NoRepository(String),
    /// The range starts after the file's end.
    #[error("{path} has only {}; give -L a range within it", ctx_text::count(*lines, "line"))]
    Range {
        /// The file.
        path: String,
        /// How many lines it has.
        lines: usize,
    },
    /// The path is a folder's.
    #[error("{0} is a folder; `ctx log -- FOLDER` lists its commits")]
    Folder(String),
    /// The path leads out of the project.
    #[error("{0} is outside this project; run ctx there, or name that project with -C")]
    Outside(String),
}

fn repo(project: &Project) -> Result<&Repo, Error> {
    match project.git() {
        Some(Ok(repo)) => Ok(repo),
        Some(Err(error)) => Err(Error::NoRepository(error.to_string())),
        None => Err(Error::NoRepository(
            "this folder is not in a git repository; `ctx search --file` works without one"
                .to_owned(),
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
