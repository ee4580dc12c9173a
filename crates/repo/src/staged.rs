//! The bytes that the next commit would hold, and those of the last one.

use std::collections::BTreeMap;
use std::path::Path;

use gix::ObjectId;

use crate::trees::{changed_files, entry_at};
use crate::{Repo, Result, failed};

/// The version of one file in a commit or the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StagedFile(ObjectId);

/// Files by their path from the root.
pub type Staged = BTreeMap<String, StagedFile>;

impl Repo {
    /// Whether the index holds `path`, given from the root, or a link or submodule on the way to it.
    pub fn tracks(&self, path: &str) -> Result<bool> {
        let index = self.git().index_or_empty().map_err(failed)?;
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        let mut paths = folders.chain([path]);
        Ok(paths.any(|path| index.entry_by_path(path.into()).is_some()))
    }

    /// The staged regular files that `wanted` accepts. `git commit -a` and `git commit FILE` stage into an
    /// index of their own, which they name in `GIT_INDEX_FILE`; pass that as `index`.
    pub fn staged(&self, index: Option<&Path>, wanted: impl Fn(&str) -> bool) -> Result<Staged> {
        let git = self.git();
        let path = index.map_or_else(|| git.index_path(), |index| self.root.join(index));
        let index =
            gix::index::File::at_or_default(path, git.object_hash(), false, Default::default())
                .map_err(failed)?;
        let is_file = |entry: &&gix::index::Entry| {
            entry
                .mode
                .to_tree_entry_mode()
                .is_some_and(|mode| mode.is_blob())
                && !entry
                    .flags
                    .contains(gix::index::entry::Flags::INTENT_TO_ADD)
        };
        let files = index
            .entries()
            .iter()
            .filter(is_file)
            .map(|entry| (entry.path(&index).to_string(), StagedFile(entry.id)));
        Ok(files.filter(|(path, _)| wanted(path)).collect())
    }

    /// The regular files below `folder` in the last commit.
    pub fn committed(&self, folder: &str) -> Result<Staged> {
        let git = self.git();
        let root = git.find_tree(self.head_tree(&git)?).map_err(failed)?;
        let Some(entry) = root
            .lookup_entry_by_path(folder)
            .map_err(failed)?
            .filter(|entry| entry.mode().is_tree())
        else {
            return Ok(Staged::new());
        };
        let entries = git
            .find_tree(entry.object_id())
            .map_err(failed)?
            .traverse()
            .breadthfirst
            .files()
            .map_err(failed)?;
        let files = entries.into_iter().filter(|entry| entry.mode.is_blob());
        Ok(files
            .map(|entry| {
                (
                    format!("{folder}/{}", entry.filepath),
                    StagedFile(entry.oid),
                )
            })
            .collect())
    }

    /// Whether the bytes of `file` are here. A partial clone has not fetched those outside a sparse checkout.
    pub fn has_fetched(&self, file: StagedFile) -> bool {
        self.glance().has_object(file.0)
    }

    /// The bytes of each of `files`; `None` for one that is larger than `limit`.
    pub fn contents(
        &self,
        files: impl IntoIterator<Item = StagedFile>,
        limit: u64,
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let git = self.git();
        let read = |file: StagedFile| {
            let fits = git.find_header(file.0).map_err(failed)?.size() <= limit;
            fits.then(|| {
                git.find_blob(file.0)
                    .map(|mut blob| blob.take_data())
                    .map_err(failed)
            })
            .transpose()
        };
        files.into_iter().map(read).collect()
    }
}

/// A file's versions before and after a commit.
pub type Versions = [Option<StagedFile>; 2];

impl Repo {
    /// The regular file at `path` in the last commit.
    pub fn committed_file(&self, path: &str) -> Option<StagedFile> {
        let git = self.git();
        let entry = entry_at(&git, self.head_id(&git).ok()??, path).ok()??;
        entry.mode.is_blob().then_some(StagedFile(entry.id))
    }

    /// What each of the last `limit` commits changed below `folder`, newest first. Those that changed nothing there
    /// are left out, and so is all from the first whose trees a partial clone lacks.
    pub fn changes_below(
        &self,
        folder: &str,
        limit: usize,
    ) -> Result<Vec<BTreeMap<String, Versions>>> {
        let git = self.git();
        let Some(head) = self.head_id(&git)? else {
            return Ok(Vec::new());
        };
        let (mut commits, mut newer) = (Vec::new(), None);
        // A shallow clone ends in a commit that cannot be read.
        for commit in git
            .rev_walk([head])
            .first_parent_only()
            .all()
            .map_err(failed)?
            .take(limit)
            .map_while(|info| info.ok()?.object().ok())
        {
            let Ok(entry) = entry_at(&git, commit.id, folder) else {
                break;
            };
            let tree = entry
                .filter(|entry| entry.mode.is_tree())
                .map(|entry| entry.id);
            if newer.is_some() && newer != tree {
                let mut changes = Vec::new();
                if changed_files(&git, [tree, newer], &format!("{folder}/"), &mut changes).is_err()
                {
                    break;
                }
                commits.push(
                    changes
                        .into_iter()
                        .map(|file| (file.path, file.ids.map(|id| id.map(StagedFile))))
                        .collect(),
                );
            }
            if tree.is_none() {
                break;
            }
            newer = tree;
        }
        Ok(commits)
    }
}
