//! What is not committed.

use std::collections::BTreeMap;

use gix::status::{Item, Submodule, UntrackedFiles, index_worktree, tree_index};

use crate::{Repo, Result, failed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DirtyFile {
    /// From the root, with forward slashes.
    pub path: String,
    pub untracked: bool,
}

impl Repo {
    /// Staged, changed and untracked files, by path. Ignored files are left out.
    pub fn dirty_files(&self) -> Result<Vec<DirtyFile>> {
        let git = self.git();
        let status = git.status(gix::progress::Discard).map_err(failed)?;
        let items = status
            .untracked_files(UntrackedFiles::Files)
            .index_worktree_rewrites(None)
            .index_worktree_submodules(Submodule::AsConfigured { check_dirty: true })
            .tree_index_track_renames(tree_index::TrackRenames::Disabled)
            .into_iter(None)
            .map_err(failed)?;
        let mut files = BTreeMap::new();
        for item in items {
            let item = item.map_err(failed)?;
            if !matches!(&item, Item::IndexWorktree(change) if change.summary().is_none()) {
                let untracked = matches!(item, Item::IndexWorktree(index_worktree::Item::DirectoryContents { .. }));
                files.insert(item.location().to_string(), untracked);
            }
        }
        Ok(files.into_iter().map(|(path, untracked)| DirtyFile { path, untracked }).collect())
    }
}
