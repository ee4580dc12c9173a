//! Looks into commits' trees, and tells a file that is not there from one that a partial clone has
//! not fetched.

use std::cmp::Ordering;

use gix::ObjectId;
use gix::object::tree::EntryMode;
use gix::objs::tree::EntryRef;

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

fn entries_of<'a>(tree: &'a Option<gix::Tree>) -> Result<Vec<EntryRef<'a>>> {
    match tree {
        Some(tree) => Ok(tree.decode().map_err(failed)?.entries),
        None => Ok(Vec::new()),
    }
}

/// The names whose entries differ between two trees, each with whether it is a folder's and with
/// its entry on either side. Both trees are in git's order.
fn differing(before: &[EntryRef], after: &[EntryRef]) -> Vec<(String, bool, [Option<Entry>; 2])> {
    let mut found = Vec::new();
    let mut before = before.iter().peekable();
    let mut after = after.iter().peekable();
    loop {
        let order = match (before.peek(), after.peek()) {
            (Some(old), Some(new)) => old.cmp(new),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let sides = [
            before.next_if(|_| order.is_le()),
            after.next_if(|_| order.is_ge()),
        ];
        let Some(named) = sides[0].or(sides[1]) else {
            return found;
        };
        if sides[0].map(|it| it.oid) != sides[1].map(|it| it.oid) {
            let entry = |it: &EntryRef| Entry {
                id: it.oid.to_owned(),
                mode: it.mode,
            };
            let sides = sides.map(|side| side.map(entry));
            found.push((named.filename.to_string(), named.mode.is_tree(), sides));
        }
    }
}

/// Compares two trees by id alone. gix's own diff first loads the index and attributes, which costs more than this.
pub(crate) fn changed_files(
    git: &gix::Repository,
    trees: [Option<ObjectId>; 2],
    prefix: &str,
    out: &mut Vec<Changed>,
) -> Result<()> {
    let find = |id: Option<ObjectId>| id.map(|id| git.find_tree(id)).transpose().map_err(failed);
    let [before, after] = [find(trees[0])?, find(trees[1])?];
    for (name, is_tree, sides) in differing(&entries_of(&before)?, &entries_of(&after)?) {
        let ids = sides.map(|side| side.map(|entry| entry.id));
        match is_tree {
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
