//! The project that a folder belongs to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::catalog::{CODE_VERSION, Catalog};
use ctx_repo::{LazyRepo, Repo};
use ctx_store::handover::Handover;
use ctx_store::personal::{Personal, PersonalFile};
use ctx_store::settings::Settings;
use ctx_store::{History, Store};
use ctx_transcript::Scope;

use crate::roots::Roots;
use crate::{Error, Result};

/// A handover that somebody wrote is looked for behind this many automatic checkpoints.
const BEHIND_CHECKPOINTS: usize = 500;

/// A worktree, its `.context/`, and what the user's own folders know of it.
pub struct Project {
    /// The worktree's root; without git, the folder that holds `.context/`, or else the current one.
    pub root: PathBuf,
    /// The nearest `.context/`, which need not exist.
    pub store: Store,
    /// The user's settings, with the project's on top.
    pub settings: Settings,
    /// Where the user is.
    pub folder: PathBuf,
    cache: Option<PathBuf>,
    catalog: Catalog,
    personal_file: PersonalFile,
    personal: OnceLock<Personal>,
    /// `None` outside git.
    repo: Option<Arc<LazyRepo>>,
    roots: OnceLock<Roots>,
}

/// The user's own folders.
pub struct UserFolders {
    /// Holds what can be worked out again.
    pub cache: PathBuf,
    /// Holds what cannot.
    pub data: PathBuf,
}

impl Project {
    /// The project of `folder`. Its store is the nearest `.context/` within the worktree, so each
    /// part of a large repository may have its own.
    pub fn discover(folder: &Path, home: &Path, user_settings: Option<&Path>) -> Result<Self> {
        let folder = ctx_files::path::real(folder).map_err(|cause| Error::Folder {
            path: folder.to_owned(),
            cause,
        })?;
        let worktree = ctx_repo::root_of(&folder);
        let is_within = |above: &&Path| match worktree {
            Some(root) => above.starts_with(root),
            None => *above != home || *above == folder,
        };
        let has_store = |above: &&Path| above.join(ctx_store::FOLDER).symlink_metadata().is_ok();
        let with_store = folder.ancestors().take_while(is_within).find(has_store);
        let store = Store::new(with_store.or(worktree).unwrap_or(&folder));
        Ok(Self {
            root: worktree.unwrap_or(store.project()).to_owned(),
            settings: Settings::load(user_settings, &store),
            store,
            cache: None,
            catalog: Catalog::default(),
            personal_file: PersonalFile::default(),
            personal: OnceLock::new(),
            repo: worktree.map(LazyRepo::at),
            roots: OnceLock::new(),
            folder,
        })
    }

    /// The same project, with a catalog and the user's dismissals and adoptions.
    #[must_use]
    pub fn with_user_folders(self, folders: UserFolders) -> Self {
        Self {
            catalog: Catalog::at(folders.cache.clone(), CODE_VERSION),
            cache: Some(folders.cache),
            personal_file: PersonalFile::in_folder(&folders.data),
            ..self
        }
    }

    /// The same project, with the catalog and the user's files of `other`.
    #[must_use]
    pub fn sharing_folders_of(self, other: &Self) -> Self {
        let catalog = |folder| Catalog::at(folder, CODE_VERSION);
        Self {
            catalog: other.cache.clone().map(catalog).unwrap_or_default(),
            cache: other.cache.clone(),
            personal_file: other.personal_file.clone(),
            ..self
        }
    }

    /// The folder of the catalog and the search index.
    pub fn cache(&self) -> Option<&Path> {
        self.cache.as_deref()
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub(crate) fn personal_file(&self) -> &PersonalFile {
        &self.personal_file
    }

    /// What the user has said of sessions and folders. A file that cannot be read says nothing.
    pub fn personal(&self) -> &Personal {
        self.personal.get_or_init(|| {
            self.personal_file
                .read()
                .unwrap_or_else(Personal::unreadable)
        })
    }

    /// Opens the repository on first use; `None` outside git.
    pub fn git(&self) -> Option<&ctx_repo::Result<Arc<Repo>>> {
        Some(self.repo.as_ref()?.open())
    }

    /// The repository, which may not be open yet; `None` outside git.
    pub fn lazy_repo(&self) -> Option<&Arc<LazyRepo>> {
        self.repo.as_ref()
    }

    /// The repository, if there is one that can be read.
    pub fn repo(&self) -> Option<&Arc<Repo>> {
        self.git()?.as_ref().ok()
    }

    /// The folders of handovers and archived records, as git names them. They only ever grow, so
    /// they are kept out of the status: looking at each file would make every readback as slow as
    /// the project is old.
    pub fn record_folders(&self) -> Vec<String> {
        [ctx_store::handover::FOLDER, ctx_store::closeout::ARCHIVE]
            .into_iter()
            .filter(|folder| self.store.exists(folder))
            .filter_map(|folder| ctx_repo::relative(&self.root, &self.store.path(folder)))
            .collect()
    }

    /// What is checked out. It is empty outside git. The branch is redacted, so that it equals what
    /// records and digests hold of it.
    pub fn head(&self) -> ctx_repo::Head {
        let head = self.repo().and_then(|repo| repo.head().ok());
        let mut head = head.unwrap_or_default();
        head.branch = head.branch.map(ctx_text::inline);
        head
    }

    /// This branch's newest handover, else the newest. An automatic checkpoint replaces none that
    /// somebody wrote, and counts only where there is no other.
    pub fn latest_handover<'h>(
        &self,
        history: &'h History,
        now: jiff::Timestamp,
    ) -> Option<&'h Handover> {
        let started = self.repo().and_then(|repo| repo.branch_started());
        let branch = self.head().branch;
        let latest = history.latest(branch.as_deref(), started, now)?;
        let is_automatic = |it: &Handover| !it.fold && it.provenance.is_automatic;
        if !is_automatic(latest) {
            return Some(latest);
        }
        let mut written = history.newest(BEHIND_CHECKPOINTS, jiff::Timestamp::MIN);
        written.retain(|it| it.at <= now && !is_automatic(it));
        let of_branch = written.iter().find(|it| it.branch == branch);
        Some(of_branch.or(written.first()).unwrap_or(&latest))
    }

    /// The long-running changes of this project.
    pub fn changes(&self) -> ctx_workflow::Workspace {
        ctx_workflow::Workspace::new(&self.store, &self.root, &self.folder)
            .following_merges(&self.root)
    }

    /// Whether git or a `.context/` marks it as a project, rather than any folder.
    pub fn is_marked(&self) -> bool {
        self.repo.is_some() || self.store.path("").is_dir()
    }

    /// The name of its root folder.
    pub fn name(&self) -> String {
        let name = self.root.file_name().unwrap_or(self.root.as_os_str());
        name.to_string_lossy().into_owned()
    }

    pub fn roots(&self) -> &Roots {
        self.roots.get_or_init(|| Roots::of(self))
    }

    /// The sessions of this worktree, then of the repository's others and of its former folders.
    pub fn scope(&self) -> &Scope {
        &self.roots().scope
    }
}
