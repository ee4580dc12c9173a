//! The project that a folder belongs to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ctx_repo::Repo;
use ctx_store::handover::Handover;
use ctx_store::settings::Settings;
use ctx_store::{History, Store};
use ctx_transcript::Scope;

use crate::{Error, Result};

pub struct Project {
    /// The worktree's root; without git, the folder that holds `.context/`, or else the current one.
    pub root: PathBuf,
    pub store: Store,
    pub settings: Settings,
    /// Where the user is.
    folder: PathBuf,
    in_git: bool,
    repo: OnceLock<ctx_repo::Result<Arc<Repo>>>,
    scope: OnceLock<Scope>,
}

impl Project {
    /// The store is the nearest `.context/` within the worktree, so each part of a large repository may have its own.
    pub fn discover(folder: &Path, home: &Path, user_settings: Option<&Path>) -> Result<Self> {
        let folder = folder.canonicalize().map_err(|cause| Error::Folder {
            path: folder.to_owned(),
            cause,
        })?;
        let worktree = ctx_repo::root_of(&folder);
        let is_within = |above: &&Path| {
            worktree.map_or(*above != home || *above == folder, |root| {
                above.starts_with(root)
            })
        };
        let with_store = folder
            .ancestors()
            .take_while(is_within)
            .find(|above| above.join(ctx_store::FOLDER).symlink_metadata().is_ok());
        let store = Store::new(with_store.or(worktree).unwrap_or(&folder));
        Ok(Self {
            root: worktree.unwrap_or(store.project()).to_owned(),
            settings: Settings::load(user_settings, &store),
            store,
            in_git: worktree.is_some(),
            repo: OnceLock::new(),
            scope: OnceLock::new(),
            folder,
        })
    }

    /// Opens the repository on first use; `None` outside git.
    pub fn git(&self) -> Option<&ctx_repo::Result<Arc<Repo>>> {
        self.in_git.then(|| {
            self.repo
                .get_or_init(|| Repo::open(&self.root).map(Arc::new))
        })
    }

    /// The repository, if there is one that can be read.
    pub fn repo(&self) -> Option<&Arc<Repo>> {
        self.git()?.as_ref().ok()
    }

    /// The folders of handovers and archived records, as git names them. They only ever grow, so they are kept out of
    /// the status: looking at each file would make every readback as slow as the project is old.
    pub(crate) fn record_folders(&self) -> Vec<String> {
        let existing = [ctx_store::handover::FOLDER, ctx_store::closeout::ARCHIVE]
            .into_iter()
            .filter(|folder| self.store.exists(folder));
        existing
            .filter_map(|folder| self.repo()?.relative(&self.store.path(folder)))
            .collect()
    }

    pub fn head(&self) -> ctx_repo::Head {
        self.repo()
            .and_then(|repo| repo.head().ok())
            .unwrap_or_default()
    }

    /// This branch's newest handover, else the newest.
    pub fn latest_handover<'h>(
        &self,
        history: &'h History,
        now: jiff::Timestamp,
    ) -> Option<&'h Handover> {
        history.latest(
            self.head().branch.as_deref(),
            self.repo().and_then(|repo| repo.branch_started()),
            now,
        )
    }

    pub fn changes(&self) -> ctx_workflow::Workspace {
        ctx_workflow::Workspace::new(&self.store, &self.root, &self.folder)
    }

    pub fn name(&self) -> String {
        self.root
            .file_name()
            .unwrap_or(self.root.as_os_str())
            .to_string_lossy()
            .into_owned()
    }

    /// The sessions of this worktree, then of the repository's others.
    pub fn scope(&self) -> &Scope {
        self.scope.get_or_init(|| {
            let others = self
                .repo()
                .map(|repo| repo.other_worktrees())
                .unwrap_or_default();
            Scope {
                roots: std::iter::once(self.root.clone()).chain(others).collect(),
                subagents: false,
            }
        })
    }
}
