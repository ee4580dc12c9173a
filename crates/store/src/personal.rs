//! What the user has said of sessions and folders, and what git has since forgotten of worktrees.
//!
//! None of it can be worked out again, so it lives in the user's data folder and not in the cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ctx_files as file;
use ctx_files::{Lock, PATIENCE};
use ctx_text::Complaint;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Problem;

const FILE: &str = "sessions.toml";
const FORMAT: u32 = 1;

/// The contents of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Personal {
    format: u32,
    /// The roots of each repository's worktrees, among them those that have been removed.
    worktrees: Vec<Vec<PathBuf>>,
    /// Each dismissed session, with the time of its last step by then.
    dismissed: BTreeMap<String, Timestamp>,
    /// Each former folder of a project, with the project's root.
    adopted: BTreeMap<PathBuf, PathBuf>,
    #[serde(skip)]
    problem: Option<Problem>,
}

impl Personal {
    /// Stands for a file that cannot be read.
    pub fn unreadable(problem: Problem) -> Self {
        Self {
            problem: Some(problem),
            ..Self::default()
        }
    }

    /// Why the file could not be read, if it could not.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }

    /// Dismisses the session `id`, whose last step was at `ended`. Returns whether that is news.
    pub fn dismiss(&mut self, id: &str, ended: Timestamp) -> bool {
        self.dismissed.insert(id.to_owned(), ended) != Some(ended)
    }

    /// Takes a dismissal back. Returns whether there was one.
    pub fn undismiss(&mut self, id: &str) -> bool {
        self.dismissed.remove(id).is_some()
    }

    /// Whether the session `id` was dismissed, and has done nothing since.
    pub fn is_dismissed(&self, id: &str, ended: Timestamp) -> bool {
        self.dismissed
            .get(id)
            .is_some_and(|dismissed| ended <= *dismissed)
    }

    /// Makes `folder` a former folder of the project at `root`, with all that it had adopted.
    pub fn adopt(&mut self, folder: &Path, root: &Path) {
        for project in self
            .adopted
            .values_mut()
            .filter(|project| *project == folder)
        {
            root.clone_into(project);
        }
        self.adopted.insert(folder.to_owned(), root.to_owned());
        self.adopted.remove(root);
    }

    /// Takes back the adoption of `folder` by the project at `root`.
    pub fn disown(&mut self, folder: &Path, root: &Path) {
        self.adopted
            .retain(|former, project| former != folder || project != root);
    }

    /// The root of the project that has adopted `folder`, or a folder above it.
    pub fn adopter_of(&self, folder: &Path) -> Option<&Path> {
        let root = folder.ancestors().find_map(|above| self.adopted.get(above));
        root.map(PathBuf::as_path)
    }

    /// The folders that the project at `root` has had before.
    pub fn former_folders(&self, root: &Path) -> Vec<PathBuf> {
        let own = self.adopted.iter().filter(|(_, project)| *project == root);
        own.map(|(folder, _)| folder.clone()).collect()
    }

    /// Whether `roots` are all known as worktrees of one repository.
    pub fn knows_worktrees(&self, roots: &[PathBuf]) -> bool {
        self.worktrees
            .iter()
            .any(|known| roots.iter().all(|root| known.contains(root)))
    }

    /// Notes that `roots` are worktrees of one repository, and of no other.
    pub fn add_worktrees(&mut self, roots: &[PathBuf]) {
        let mut all = roots.to_vec();
        all.extend(self.removed_worktrees(roots));
        for known in &mut self.worktrees {
            known.retain(|root| !all.contains(root));
        }
        self.worktrees.retain(|known| known.len() > 1);
        self.worktrees.push(all);
    }

    /// The worktrees that were once seen beside the `present` ones, and whose folder is gone.
    pub fn removed_worktrees(&self, present: &[PathBuf]) -> Vec<PathBuf> {
        let is_ours = |known: &&Vec<PathBuf>| present.iter().any(|root| known.contains(root));
        let known = self.worktrees.iter().filter(is_ours).flatten();
        known
            .filter(|root| !present.contains(root) && !root.exists())
            .cloned()
            .collect()
    }
}

/// Where the user's state is kept. By default nowhere, so that it reads as empty.
#[derive(Clone, Debug, Default)]
pub struct PersonalFile(Option<PathBuf>);

impl PersonalFile {
    /// The file in the user's data folder.
    pub fn in_folder(folder: &Path) -> Self {
        Self(Some(folder.join(FILE)))
    }

    /// Reads it. A file of a later format is refused, so that it is never written over.
    pub fn read(&self) -> Result<Personal, Problem> {
        let Some(path) = &self.0 else {
            return Ok(Personal::default());
        };
        let text =
            file::optional(file::read_text(path)).map_err(|error| Problem::new(path, error))?;
        let personal: Personal = toml::from_str(&text.unwrap_or_default()).map_err(|error| {
            Problem::of(
                path,
                Complaint::new(error.message().to_string()).hint("mend it, or move it aside"),
            )
        })?;
        if personal.format > FORMAT {
            return Err(Problem::of(
                path,
                Complaint::new("it was written by a newer ctx").hint("update this one"),
            ));
        }
        Ok(personal)
    }

    /// Applies `change`, after any other writer. Returns whether that changed anything.
    pub fn change(&self, change: impl FnOnce(&mut Personal)) -> Result<bool, Problem> {
        self.change_within(PATIENCE, change)
    }

    /// Applies `change` if that takes no waiting and works. What is noted so is noted again the
    /// next time that it is seen.
    pub fn note(&self, change: impl FnOnce(&mut Personal)) {
        let _ = self.change_within(Duration::ZERO, change);
    }

    fn change_within(
        &self,
        patience: Duration,
        change: impl FnOnce(&mut Personal),
    ) -> Result<bool, Problem> {
        let Some(path) = &self.0 else {
            return Err(Problem::new(FILE, "there is no data folder to keep it in"));
        };
        let failed = |error: std::io::Error| Problem::new(path, format!("cannot write: {error}"));
        file::create_private_folder(&path.with_file_name("")).map_err(failed)?;
        let _lock = Lock::file(&path.with_extension("lock"), patience).map_err(failed)?;

        let old = self.read()?;
        let mut new = old.clone();
        change(&mut new);
        if new == old {
            return Ok(false);
        }
        new.format = FORMAT;
        let text = toml::to_string(&new).map_err(|error| Problem::new(path, error))?;
        file::replace(path, text.as_bytes())
            .map(|()| true)
            .map_err(failed)
    }
}
