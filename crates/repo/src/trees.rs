//! Looks into commits' trees, and tells a file that is not there from one that a partial clone has
//! not fetched.

use std::collections::BTreeMap;

use gix::ObjectId;
use gix::object::tree::EntryMode;

use crate::{Result, failed};

/// The most files that are listed for one commit.
const MAX_FILES: usize = 2_000;

/// An object that the repository refers to and does not hold, as is usual in a partial clone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Missing;

/// A file, a folder or a submodule in a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub id: ObjectId,
    pub mode: EntryMode,
}

/// What the commit `id` has at `path`. A commit that a shallow clone lacks has nothing.
pub(crate) fn entry_at(
    git: &gix::Repository,
    id: ObjectId,
    path: &str,
) -> std::result::Result<Option<Entry>, Missing> {
    let Ok(commit) = git.find_commit(id) else {
        return Ok(None);
    };
    let mut entry = Entry {
        id: commit.tree_id().map_err(|_| Missing)?.detach(),
        mode: gix::object::tree::EntryKind::Tree.into(),
    };
    for name in path.split('/').filter(|name| !name.is_empty()) {
        if !entry.mode.is_tree() {
            return Ok(None);
        }
        let tree = git.find_tree(entry.id).map_err(|_| Missing)?;
        let Some(inner) = tree.find_entry(name) else {
            return Ok(None);
        };
        entry = Entry {
            id: inner.object_id(),
            mode: inner.mode(),
        };
    }
    Ok(Some(entry))
}

/// A file that differs between two trees.
pub(crate) struct Changed {
    pub path: String,
    /// Its object before and after.
    pub ids: [Option<ObjectId>; 2],
    /// Its objects are commits of another repository.
    pub is_submodule: bool,
}

/// Compares two trees by id alone. gix's own diff first loads the index and attributes, which costs more than this.
pub(crate) fn changed_files(
    git: &gix::Repository,
    trees: [Option<ObjectId>; 2],
    prefix: &str,
    out: &mut Vec<Changed>,
) -> Result<()> {
    let mut entries: BTreeMap<(String, bool), [Option<Entry>; 2]> = BTreeMap::new();
    for (side, id) in trees.into_iter().enumerate() {
        let Some(id) = id else { continue };
        for entry in git.find_tree(id).map_err(failed)?.iter() {
            let entry = entry.map_err(failed)?;
            let key = (entry.filename().to_string(), entry.mode().is_tree());
            entries.entry(key).or_default()[side] = Some(Entry {
                id: entry.object_id(),
                mode: entry.mode(),
            });
        }
    }
    for ((name, is_tree), sides) in entries {
        let ids = sides.map(|side| side.map(|entry| entry.id));
        match is_tree {
            _ if ids[0] == ids[1] => {}
            _ if out.len() >= MAX_FILES => break,
            true => changed_files(git, ids, &format!("{prefix}{name}/"), out)?,
            false => out.push(Changed {
                path: format!("{prefix}{name}"),
                ids,
                is_submodule: sides.iter().flatten().any(|entry| entry.mode.is_commit()),
            }),
        }
    }
    Ok(())
}
