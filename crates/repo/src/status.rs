//! What is not committed.

use std::collections::{BTreeMap, BTreeSet};

use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::index::entry::{Flags, Mode};
use gix::index::extension::Tree as CachedTree;
use gix::index::{Entry, State};
use gix::object::tree::EntryKind;

use crate::worktree::{self, DirtyFile};
use crate::{Repo, Result, failed};

/// Folders deeper than this are not compared with the last commit.
const MAX_DEPTH: usize = 256;

/// Compares the index with the last commit. gix's own comparison reads every tree; like git, this skips each folder
/// that the index knows to be unchanged.
struct Staging<'a> {
    git: &'a gix::Repository,
    index: &'a State,
    changed: Vec<String>,
}

impl Staging<'_> {
    /// `entries` are those below `prefix`.
    fn compare(
        &mut self,
        tree: Option<ObjectId>,
        cached: Option<&CachedTree>,
        mut entries: &[Entry],
        prefix: &BStr,
    ) -> Result<()> {
        let is_unchanged =
            cached.is_some_and(|cached| cached.num_entries.is_some() && Some(cached.id) == tree);
        // A sparse index has one entry for a whole folder.
        if let [only] = entries
            && only.mode.is_sparse()
            && only.path(self.index) == prefix
        {
            return self.compare_trees(tree, only.id, prefix);
        }
        if is_unchanged || prefix.find_iter("/").count() > MAX_DEPTH {
            return Ok(());
        }
        let mut committed = BTreeMap::new();
        if let Some(tree) = tree {
            for entry in self.git.find_tree(tree).map_err(failed)?.iter() {
                let entry = entry.map_err(failed)?;
                let name = [
                    entry.filename().as_bytes(),
                    if entry.mode().is_tree() { b"/" } else { b"" },
                ]
                .concat();
                committed.insert(name, (entry.object_id(), entry.mode().kind()));
            }
        }
        while let Some(first) = entries.first() {
            let path = first.path(self.index);
            let (count, folder) = match path[prefix.len()..]
                .find_byte(b'/')
                .map(|slash| &path[..=prefix.len() + slash])
            {
                Some(folder) => (
                    entries
                        .partition_point(|entry| entry.path(self.index).starts_with(folder))
                        .max(1),
                    Some(folder),
                ),
                None => (1, None),
            };
            let name = &folder.unwrap_or(path)[prefix.len()..];
            let old = committed.remove(name.as_bytes());
            if let Some(folder) = folder {
                let cached = cached.and_then(|cached| {
                    cached
                        .children
                        .iter()
                        .find(|child| child.name[..] == name[..name.len() - 1])
                });
                self.compare(old.map(|(id, _)| id), cached, &entries[..count], folder)?;
            } else if old
                != first
                    .mode
                    .to_tree_entry_mode()
                    .map(|mode| (first.id, mode.kind()))
                || first.stage_raw() != 0
            {
                self.changed.push(path.to_string());
            }
            entries = &entries[count..];
        }
        for (name, (id, _)) in committed {
            let path = BString::from([prefix.as_bytes(), &name].concat());
            if name.ends_with(b"/") {
                self.compare(Some(id), None, &[], path.as_ref())?;
            } else {
                self.changed.push(path.to_string());
            }
        }
        Ok(())
    }

    fn compare_trees(
        &mut self,
        committed: Option<ObjectId>,
        staged: ObjectId,
        prefix: &BStr,
    ) -> Result<()> {
        if committed == Some(staged) {
            return Ok(());
        }
        let old = committed.map(|tree| self.files_of(tree)).transpose()?;
        let new = self.files_of(staged)?;
        for (path, ..) in old.unwrap_or_default().symmetric_difference(&new) {
            self.changed.push(format!("{prefix}{path}"));
        }
        Ok(())
    }

    fn files_of(&self, tree: ObjectId) -> Result<BTreeSet<(BString, ObjectId, EntryKind)>> {
        let tree = self.git.find_tree(tree).map_err(failed)?;
        let all = tree.traverse().breadthfirst.files().map_err(failed)?;
        let files = all.into_iter().filter(|file| !file.mode.is_tree());
        Ok(files
            .map(|file| (file.filepath, file.oid, file.mode.kind()))
            .collect())
    }
}

impl Repo {
    /// Staged, changed and untracked files, by path. Ignored files, and the folders in `skipped`, are left out.
    pub fn dirty_files(&self, skipped: &[String]) -> Result<Vec<DirtyFile>> {
        let git = self.git();
        let mut index = gix::index::File::clone(&*git.index_or_empty().map_err(failed)?);
        let mut staging = Staging {
            git: &git,
            index: &index,
            changed: Vec::new(),
        };
        let tree = self.head_tree(&git)?;
        staging.compare(Some(tree), index.tree(), index.entries(), "".into())?;
        let prefixes: Vec<_> = skipped.iter().map(|folder| format!("{folder}/")).collect();
        let is_skipped = |path: &[u8]| {
            prefixes
                .iter()
                .any(|prefix| path.starts_with(prefix.as_bytes()))
        };
        let staged = staging
            .changed
            .into_iter()
            .filter(|path| !is_skipped(path.as_bytes()));
        let mut files: BTreeMap<_, _> = staged.map(|path| (path, false)).collect();

        if git.config_snapshot().boolean("core.sparseCheckout") == Some(true) {
            self.watch_files_outside_the_checkout(&git, &mut index)?;
        }
        let submodules = index
            .entries()
            .iter()
            .filter(|entry| entry.mode == Mode::COMMIT);
        for entry in submodules {
            for file in self.dirty_files_of_submodule(&entry.path(&index).to_string(), entry.id) {
                files.insert(file.path, file.untracked);
            }
        }

        index.remove_entries(|_, path, _| is_skipped(path));
        // The walk enters a folder that a pathspec excludes, but not one that it takes for a submodule.
        for folder in skipped {
            let (id, flags) = (
                git.object_hash().null(),
                Flags::UPTODATE | Flags::SKIP_WORKTREE,
            );
            index.dangerously_push_entry(
                Default::default(),
                id,
                flags,
                Mode::COMMIT,
                folder.as_str().into(),
            );
        }
        index.sort_entries();
        for file in worktree::changes(&git, &index).map_err(failed)? {
            files.entry(file.path).or_insert(file.untracked);
        }
        Ok(files
            .into_iter()
            .map(|(path, untracked)| DirtyFile { path, untracked })
            .collect())
    }

    /// What has changed in the submodule at `folder`, and that folder if it is not at the commit
    /// `recorded`. Empty for one that is not checked out, or cannot be read.
    fn dirty_files_of_submodule(&self, folder: &str, recorded: ObjectId) -> Vec<DirtyFile> {
        let root = self.root.join(folder);
        if root.is_symlink() || !root.join(".git").exists() {
            return Vec::new();
        }
        let Ok(repo) = Self::open(&root) else {
            return Vec::new();
        };
        let mut files = repo.dirty_files(&[]).unwrap_or_default();
        for file in &mut files {
            file.path = format!("{folder}/{}", file.path);
        }
        if repo
            .head_id(&repo.git())
            .is_ok_and(|head| head != Some(recorded))
        {
            files.push(DirtyFile {
                path: folder.to_owned(),
                untracked: false,
            });
        }
        files
    }

    /// A sparse checkout tells git to pass over the files that it leaves out. Like git, this compares
    /// those that are on disk all the same, since somebody has written them.
    fn watch_files_outside_the_checkout(
        &self,
        git: &gix::Repository,
        index: &mut State,
    ) -> Result<()> {
        let is_on_disk = |path: &BStr| {
            self.root
                .join(&*path.to_str_lossy())
                .symlink_metadata()
                .is_ok()
        };
        // A sparse index has one entry for a whole folder.
        let mut folders = Vec::new();
        index.remove_entries(|_, path, entry| {
            let is_written = entry.mode.is_sparse() && is_on_disk(path);
            folders.extend(is_written.then(|| (path.to_owned(), entry.id)));
            is_written
        });
        for (folder, tree) in folders {
            let files = git
                .find_tree(tree)
                .map_err(failed)?
                .traverse()
                .breadthfirst
                .files();
            for file in files
                .map_err(failed)?
                .into_iter()
                .filter(|file| !file.mode.is_tree())
            {
                let path = BString::from([folder.as_bytes(), &file.filepath].concat());
                index.dangerously_push_entry(
                    Default::default(),
                    file.oid,
                    Flags::SKIP_WORKTREE,
                    file.mode.into(),
                    path.as_ref(),
                );
            }
        }
        // With the absent files out of the index, the walk also enters a folder that was left out whole.
        index.remove_entries(|_, path, entry| {
            let is_left_out = entry.flags.contains(Flags::SKIP_WORKTREE);
            entry.flags.remove(Flags::SKIP_WORKTREE);
            is_left_out && !is_on_disk(path)
        });
        Ok(())
    }
}
