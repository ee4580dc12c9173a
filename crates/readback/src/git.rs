//! What git says now: the evidence that a transcript is checked against.

use std::path::Path;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use ctx_repo::{Commit, DirtyFile, LazyRepo, Repo};
use ctx_sessions::Project;
use jiff::Timestamp;

/// Commits are counted up to this many.
pub(crate) const MAX_COMMITS: usize = 100;
/// The files of this many of the latest commits are looked at.
const MAX_EXAMINED: usize = 30;
/// Outside a hook, the status is waited for this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// `git status`, running beside the reading of the transcript.
pub(crate) struct PendingStatus {
    repo: Arc<LazyRepo>,
    dirty: mpsc::Receiver<ctx_repo::Result<Vec<DirtyFile>>>,
}

impl PendingStatus {
    /// `None` outside git.
    pub(crate) fn of_project(project: &Project) -> Option<Self> {
        Some(Self::start(project.lazy_repo()?, project.record_folders()))
    }

    fn start(repo: &Arc<LazyRepo>, skipped: Vec<String>) -> Self {
        let (theirs, (sender, dirty)) = (Arc::clone(repo), mpsc::channel());
        let read = move || theirs.open().clone()?.dirty_files(&skipped);
        // Without a thread the sender is dropped, and the status is not known.
        let _ = ctx_sessions::threads::start(move || drop(sender.send(read())));
        let repo = Arc::clone(repo);
        Self { repo, dirty }
    }

    /// The worktree with its status. Its commits are read while that is waited for.
    pub(crate) fn into_git(
        self,
        session_start: Option<Timestamp>,
        deadline: Option<Instant>,
    ) -> Result<Git, String> {
        let repo = self.repo.open().as_ref().map_err(ToString::to_string)?;
        let mut git = Git::new(repo, Vec::new(), session_start);
        git.commits();
        git.dirty = self.wait(deadline)?;
        Ok(git)
    }

    pub(crate) fn wait(self, deadline: Option<Instant>) -> Result<Vec<DirtyFile>, String> {
        let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
        match self.dirty.recv_timeout(deadline.map_or(PATIENCE, left)) {
            Ok(status) => status.map_err(|error| error.to_string()),
            Err(_) => Err("its status took too long".to_owned()),
        }
    }
}

/// The uncommitted files of `project`. `None` outside git, or if git cannot tell by `deadline`.
pub(crate) fn dirty_files(project: &Project, deadline: Option<Instant>) -> Option<Vec<DirtyFile>> {
    PendingStatus::of_project(project)?.wait(deadline).ok()
}

/// Git's times are whole seconds.
fn is_after(commit: &Commit, at: Option<Timestamp>) -> bool {
    at.is_none_or(|at| commit.at.as_second() >= at.as_second())
}

/// One worktree, with its status.
pub(crate) struct Git {
    pub repo: Arc<Repo>,
    /// Sorted by path.
    pub dirty: Vec<DirtyFile>,
    pub unpushed: Option<usize>,
    session_start: Option<Timestamp>,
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
        let status = PendingStatus::start(&LazyRepo::at(root), Vec::new());
        status.into_git(session_start, deadline).ok()
    }

    pub(crate) fn root(&self) -> &Path {
        self.repo.root()
    }

    pub(crate) fn is_dirty(&self, path: &str) -> bool {
        self.dirty
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .is_ok()
    }

    /// Those made since the session began, newest first.
    fn commits(&self) -> &[Commit] {
        let read = || {
            self.repo
                .commits_after(self.session_start?, MAX_EXAMINED)
                .ok()
        };
        self.commits.get_or_init(|| read().unwrap_or_default())
    }

    /// The session's commits from `at` on, newest first.
    pub(crate) fn commits_after(&self, at: Option<Timestamp>) -> impl Iterator<Item = &Commit> {
        self.commits().iter().filter(move |it| is_after(it, at))
    }

    /// Whether the commits from `at` on have changed `path`. Their times need not be in order, so
    /// each unbroken run of them is asked about.
    pub(crate) fn has_committed(&self, path: &str, at: Option<Timestamp>) -> bool {
        let mut runs = self.commits().split(|commit| !is_after(commit, at));
        runs.any(|run| self.repo.has_changed(run, path))
    }

    pub(crate) fn modified(&self, path: &str) -> Option<Timestamp> {
        let modified = self.root().join(path).metadata().ok()?.modified().ok()?;
        modified.try_into().ok()
    }
}
