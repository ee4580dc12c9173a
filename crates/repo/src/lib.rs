//! Facts from git, through gix. Nothing here writes to a repository or fetches. The `git` program is
//! run only to look up references that are in the reftable format, and on Windows by gix, to find
//! the system's settings.
//!
//! gix reads git's own settings and environment variables. Like `git status`, [`Repo::dirty_files`] runs
//! a clean filter that those settings define, such as Git LFS's, which may itself do either.

mod authors;
mod blame;
mod history;
mod ignored;
pub mod log;
mod merged;
mod objects;
mod origins;
mod patch;
mod refs;
mod reftable;
mod rewrites;
mod staged;
mod status;
mod submodules;
mod trees;
mod worktree;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub use blame::Blame;
use gix::bstr::ByteSlice;
pub use history::Commit;
pub use merged::{BranchWork, Trunks, is_trunk_name};
pub use origins::Introduction;
pub use staged::{Staged, StagedFile, Versions};
pub use submodules::submodules_of;
pub use worktree::DirtyFile;

/// Files that gix opens without asking what kind they are.
const OPENED_BY_GIX: [&str; 8] = [
    ".git/HEAD",
    ".git/config",
    ".git/index",
    ".git/info/exclude",
    ".git/packed-refs",
    ".git/shallow",
    ".gitattributes",
    ".gitignore",
];

/// The bytes of unpacked objects that are kept. The questions about a session's commits walk the same ones.
const OBJECT_CACHE: usize = 2 << 20;

/// Why a repository could not be read, in words for the user.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot read the git repository: {0}")]
pub struct Error(String);

/// The result of reading from a repository.
pub type Result<T> = std::result::Result<T, Error>;

/// gix has an error type per operation; callers only ever show them.
fn failed(error: impl std::fmt::Display) -> Error {
    Error(error.to_string())
}

/// One worktree of a repository.
pub struct Repo {
    git: gix::ThreadSafeRepository,
    /// Each new handle fills a decompressor's buffers, so short questions share this one.
    shared: Mutex<gix::Repository>,
    root: PathBuf,
    /// `None` if the references are in files, which gix reads.
    reftable: Option<reftable::Reftable>,
}

/// A worktree that is opened by the first thread to need it.
pub struct LazyRepo {
    root: PathBuf,
    repo: OnceLock<Result<Arc<Repo>>>,
}

impl LazyRepo {
    /// The worktree whose root is `root`.
    pub fn at(root: &Path) -> Arc<Self> {
        Arc::new(Self {
            root: root.to_owned(),
            repo: OnceLock::new(),
        })
    }

    /// What [`Repo::open`] gives for it.
    pub fn open(&self) -> &Result<Arc<Repo>> {
        self.repo
            .get_or_init(|| Repo::open(&self.root).map(Arc::new))
    }
}

/// What is checked out.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Head {
    /// `None` off a branch.
    pub branch: Option<String>,
    /// The short id; `None` before the first commit.
    pub commit: Option<String>,
}

fn short(id: &gix::oid) -> String {
    id.to_hex_with_len(7).to_string()
}

/// The root of the worktree that holds `folder`, found without opening the repository.
pub fn root_of(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|folder| folder.join(".git/HEAD").exists() || folder.join(".git").is_file())
}

/// `path` as git names it in the worktree at `root`.
pub fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter();
    let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}

/// Whether [`Repo::other_worktrees`] may find any for the worktree at `root`, told without opening it.
pub fn may_have_other_worktrees(root: &Path) -> bool {
    let git = root.join(".git");
    let is_own_folder = git.symlink_metadata().is_ok_and(|it| it.is_dir());
    !is_own_folder || git.join("worktrees").exists()
}

impl Repo {
    /// Opens the worktree whose root is `root`.
    pub fn open(root: &Path) -> Result<Self> {
        // Opening a FIFO would wait for ever.
        let is_special = |name: &&str| {
            root.join(name)
                .metadata()
                .is_ok_and(|it| !it.is_file() && !it.is_dir())
        };
        if let Some(name) = OPENED_BY_GIX.into_iter().find(is_special) {
            return Err(failed(format!("{name} is not a regular file")));
        }
        // Like git, this does not check the index's own checksum, which takes longer than reading it.
        let overrides = ["index.skipHash=true"];
        let options = gix::open::Options::default().config_overrides(overrides);
        let git = gix::ThreadSafeRepository::open_opts(root, options).map_err(failed)?;
        let mut shared = git.to_thread_local();
        shared.object_cache_size_if_unset(OBJECT_CACHE);
        Ok(Self {
            reftable: reftable::Reftable::of(&shared),
            shared: Mutex::new(shared),
            git,
            root: root.to_owned(),
        })
    }

    /// A handle of its own, for work that takes long or calls other methods.
    fn git(&self) -> gix::Repository {
        self.git.to_thread_local()
    }

    /// The shared handle. No other method may be called while it is held.
    fn glance(&self) -> MutexGuard<'_, gix::Repository> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The top folder of this worktree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What is checked out. During a rebase, the branch is the one being rebased.
    pub fn head(&self) -> Result<Head> {
        let git = self.glance();
        // A rebase works off its branch until it is done.
        let rebased = |folder: &str| {
            let name = ctx_files::read_text(&git.git_dir().join(folder).join("head-name"));
            Some(name.ok()?.trim().strip_prefix("refs/heads/")?.to_owned())
        };
        let rebased = || rebased("rebase-merge").or_else(|| rebased("rebase-apply"));
        let branch = self.head_branch(&git)?;
        Ok(Head {
            branch: branch
                .map(|name| name.shorten().to_string())
                .or_else(rebased),
            commit: self.head_id(&git)?.map(|id| short(&id)),
        })
    }

    /// The merge, rebase or similar that is waiting to be finished.
    pub fn operation(&self) -> Option<&'static str> {
        use gix::state::InProgress::*;
        let Some(state) = self.glance().state() else {
            return self.operation_in_reftable();
        };
        Some(match state {
            Rebase | RebaseInteractive | ApplyMailboxRebase => "rebase",
            Merge => "merge",
            CherryPick | CherryPickSequence => "cherry-pick",
            Revert | RevertSequence => "revert",
            Bisect => "bisect",
            ApplyMailbox => "git am",
        })
    }

    /// `owner/name` of the remote `origin`, without its host or credentials.
    pub fn remote_name(&self) -> Option<String> {
        let url = self
            .glance()
            .config_snapshot()
            .string("remote.origin.url")?
            .to_string();
        let mut parts = url
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .rsplit(['/', ':']);
        let (name, owner) = (parts.next()?, parts.next()?);
        (url.contains(':') && !owner.contains('@')).then(|| format!("{owner}/{name}"))
    }

    /// The roots of the repository's other worktrees.
    pub fn other_worktrees(&self) -> Vec<PathBuf> {
        let git = self.glance();
        let common = ctx_files::path::real(git.common_dir()).ok();
        let main = common
            .as_deref()
            .filter(|folder| folder.ends_with(".git"))
            .and_then(Path::parent)
            .map(Path::to_owned);
        let linked = git
            .worktrees()
            .unwrap_or_default()
            .into_iter()
            .filter_map(|worktree| worktree.base().ok());
        let roots = main
            .into_iter()
            .chain(linked)
            .map(|root| ctx_files::path::real(&root).unwrap_or(root));
        roots.filter(|root| *root != self.root).collect()
    }

    /// The folder that git runs hooks from, which `core.hooksPath` may move.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        let git = self.glance();
        let configured = git
            .config_snapshot()
            .trusted_path("core.hooksPath")
            .map_err(failed)?;
        Ok(match configured {
            Some(folder) => self.root.join(folder),
            None => ctx_files::path::real(git.common_dir())
                .map_err(failed)?
                .join("hooks"),
        })
    }

    /// Whether that folder is set in the user's or the system's settings, and is the same for every
    /// repository.
    pub fn has_global_hooks(&self) -> bool {
        let git = self.glance();
        let settings = git.config_snapshot();
        let is_own = |section: &gix::config::file::Metadata| {
            section.source.kind() == gix::config::source::Kind::Repository
        };
        let is_set_here = settings
            .plumbing()
            .string_filter("core.hooksPath", is_own)
            .is_some();
        let folder = settings.trusted_path("core.hooksPath").ok().flatten();
        !is_set_here && folder.is_some_and(|folder| folder.is_absolute())
    }

    /// `path` as git names it: from the root, with forward slashes.
    pub fn relative(&self, path: &Path) -> Option<String> {
        relative(&self.root, path)
    }

    /// Whether git would ignore a new file at `path`, given from the root.
    pub fn ignores(&self, path: &str) -> Result<bool> {
        let git = self.git();
        let index = gix::index::State::new(git.object_hash());
        let source = gix::worktree::stack::state::ignore::Source::WorktreeThenIdMappingIfNotSkipped;
        let mut rules = git.excludes(&index, None, source).map_err(failed)?;
        Ok(rules
            .at_entry(path.as_bytes().as_bstr(), None)
            .map_err(failed)?
            .is_excluded())
    }
}
