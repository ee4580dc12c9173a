//! What git says now: the evidence that a transcript is checked against.

use std::path::Path;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use ctx_repo::{Commit, DirtyFile, Repo};
use ctx_sessions::Project;
use jiff::Timestamp;

/// Commits are counted up to this many.
pub(crate) const MAX_COMMITS: usize = 100;
/// The files of this many of the latest commits are looked at.
const MAX_EXAMINED: usize = 30;
/// Outside a hook, the status is waited for this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// `git status`, running beside the reading of the transcript.
pub(crate) struct PendingStatus(mpsc::Receiver<ctx_repo::Result<Vec<DirtyFile>>>);

impl PendingStatus {
    pub(crate) fn start(repo: &Arc<Repo>, skipped: Vec<String>) -> Self {
        let (repo, (sender, receiver)) = (Arc::clone(repo), mpsc::channel());
        // Without a thread the sender is dropped, and the status is not known.
        let _ = ctx_sessions::threads::start(move || drop(sender.send(repo.dirty_files(&skipped))));
        Self(receiver)
    }

    pub(crate) fn wait(self, deadline: Option<Instant>) -> Result<Vec<DirtyFile>, String> {
        let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
        match self.0.recv_timeout(deadline.map_or(PATIENCE, left)) {
            Ok(status) => status.map_err(|error| error.to_string()),
            Err(_) => Err("its status took too long".to_owned()),
        }
    }
}

/// The uncommitted files of `project`. `None` outside git, or if git cannot tell by `deadline`.
pub(crate) fn dirty_files(project: &Project, deadline: Option<Instant>) -> Option<Vec<DirtyFile>> {
    let status = PendingStatus::start(project.repo()?, project.record_folders());
    status.wait(deadline).ok()
}

/// One worktree, with its status.
pub(crate) struct Git {
    pub repo: Arc<Repo>,
    /// Sorted by path.
    pub dirty: Vec<DirtyFile>,
    pub unpushed: Option<usize>,
    session_start: Option<Timestamp>,
    /// Those made since the session began, newest first.
    commits: OnceLock<Vec<Commit>>,
}

impl Git {
    pub(crate) fn new(
        repo: &Arc<Repo>,
        dirty: Vec<DirtyFile>,
        session_start: Option<Timestamp>,
    ) -> Self {
        Self {
            repo: Arc::clone(repo),
            dirty,
            unpushed: repo.unpushed(MAX_COMMITS),
            session_start,
            commits: OnceLock::new(),
        }
    }

    /// The worktree of `project`, if it has one and its `dirty` files are known.
    pub(crate) fn of_project(
        project: &Project,
        dirty: Option<&Vec<DirtyFile>>,
        session_start: Option<Timestamp>,
    ) -> Option<Self> {
        Some(Self::new(project.repo()?, dirty?.clone(), session_start))
    }

    /// Another worktree of the repository. `None` if it is gone, or too slow.
    pub(crate) fn of_worktree(
        root: &Path,
        session_start: Option<Timestamp>,
        deadline: Option<Instant>,
    ) -> Option<Self> {
        let repo = Arc::new(Repo::open(root).ok()?);
        let dirty = PendingStatus::start(&repo, Vec::new())
            .wait(deadline)
            .ok()?;
        Some(Self::new(&repo, dirty, session_start))
    }

    pub(crate) fn root(&self) -> &Path {
        self.repo.root()
    }

    pub(crate) fn is_dirty(&self, path: &str) -> bool {
        self.dirty
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .is_ok()
    }

    /// The session's commits from `at` on, newest first.
    pub(crate) fn commits_after(&self, at: Option<Timestamp>) -> &[Commit] {
        let read = || {
            self.repo
                .commits_after(self.session_start?, MAX_EXAMINED)
                .ok()
        };
        let commits = self.commits.get_or_init(|| read().unwrap_or_default());
        let is_after =
            |commit: &Commit| at.is_none_or(|at| commit.at.as_second() >= at.as_second());
        let oldest = commits.iter().rposition(is_after);
        &commits[..oldest.map_or(0, |place| place + 1)]
    }

    /// Whether the commits from `at` on have changed `path`.
    pub(crate) fn has_committed(&self, path: &str, at: Option<Timestamp>) -> bool {
        self.repo.has_changed(self.commits_after(at), path)
    }

    pub(crate) fn modified(&self, path: &str) -> Option<Timestamp> {
        let modified = self.root().join(path).metadata().ok()?.modified().ok()?;
        modified.try_into().ok()
    }
}
