//! What git says now: the evidence that a transcript is checked against.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use ctx_repo::{Commit, DirtyFile, Repo};
use ctx_store::handover::Handover;
use jiff::Timestamp;
use serde::Serialize;

use crate::Project;
use crate::session::Session;

/// Commits are counted up to this many.
pub(crate) const MAX_COMMITS: usize = 100;
/// The files of this many of the latest commits are looked at.
const MAX_EXAMINED: usize = 30;
/// Outside a hook, the status is waited for this long.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(30);

/// `git status`, running beside the reading of the transcript.
pub(crate) struct PendingStatus(mpsc::Receiver<ctx_repo::Result<Vec<DirtyFile>>>);

impl PendingStatus {
    pub fn start(repo: &Arc<Repo>, skipped: Vec<String>) -> Self {
        let (repo, (sender, receiver)) = (Arc::clone(repo), mpsc::channel());
        std::thread::spawn(move || sender.send(repo.dirty_files(&skipped)));
        Self(receiver)
    }

    pub fn wait(self, deadline: Option<Instant>) -> Result<Vec<DirtyFile>, String> {
        let patience = deadline.map_or(PATIENCE, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        });
        self.0
            .recv_timeout(patience)
            .map_err(|_| "its status took too long")?
            .map_err(|error| error.to_string())
    }
}

pub(crate) struct Git {
    root: PathBuf,
    /// Sorted by path.
    pub dirty: Vec<DirtyFile>,
    /// Those made since the session began, newest first.
    commits: Vec<Commit>,
    pub unpushed: Option<usize>,
}

impl Git {
    pub fn new(repo: &Repo, dirty: Vec<DirtyFile>, session_start: Option<Timestamp>) -> Self {
        let commits = session_start
            .and_then(|start| repo.commits_after(start, MAX_EXAMINED).ok())
            .unwrap_or_default();
        Self {
            root: repo.root().to_owned(),
            dirty,
            commits,
            unpushed: repo.unpushed(MAX_COMMITS),
        }
    }

    pub fn is_dirty(&self, path: &str) -> bool {
        self.dirty
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .is_ok()
    }

    pub fn commits_after(&self, at: Option<Timestamp>) -> impl Iterator<Item = &Commit> {
        self.commits
            .iter()
            .filter(move |commit| at.is_none_or(|at| commit.at.as_second() >= at.as_second()))
    }

    /// The newest commit after `at` that changed `path`.
    pub fn commit_of(&self, path: &str, at: Option<Timestamp>) -> Option<&Commit> {
        self.commits_after(at)
            .find(|commit| commit.files.iter().any(|file| file == path))
    }

    pub fn modified(&self, path: &str) -> Option<Timestamp> {
        self.root
            .join(path)
            .metadata()
            .ok()?
            .modified()
            .ok()?
            .try_into()
            .ok()
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Uncommitted {
    pub path: String,
    /// The recovered session edited it.
    pub this_session: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Repository {
    pub name: String,
    pub remote: Option<String>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// A merge, rebase or similar that is not finished.
    pub operation: Option<&'static str>,
    pub unpushed: Option<usize>,
    /// Newest first; `None` without a handover, or if its commit is not here.
    pub commits_since_handover: Option<Vec<Commit>>,
    /// `None` if the status could not be read.
    pub uncommitted: Option<Vec<Uncommitted>>,
}

impl Repository {
    pub fn new(
        project: &Project,
        repo: &Repo,
        git: Option<&Git>,
        session: Option<&Session>,
        handover: Option<&Handover>,
    ) -> Self {
        let head = project.head();
        let here = session.filter(|session| session.place == crate::choose::Place::Here);
        let edited: std::collections::HashSet<_> = here
            .iter()
            .flat_map(|session| &session.files_edited)
            .map(|edit| &edit.path)
            .collect();
        let attribute = |file: &DirtyFile| Uncommitted {
            path: file.path.clone(),
            this_session: edited.contains(&file.path),
        };
        Self {
            name: project.name(),
            remote: repo.remote_name(),
            branch: head.branch,
            commit: head.commit,
            operation: repo.operation(),
            unpushed: git.and_then(|git| git.unpushed),
            commits_since_handover: handover.and_then(|handover| {
                repo.commits_since(handover.sha.as_deref()?, MAX_COMMITS)
                    .ok()?
            }),
            uncommitted: git.map(|git| git.dirty.iter().map(attribute).collect()),
        }
    }
}
