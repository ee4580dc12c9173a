//! The lines that a commit added and removed, by which it is known again once its id has changed.

use std::collections::{BTreeMap, HashMap};

use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};

use crate::trees::{Changed, changed_files};

/// A larger file is generated or binary, and only counts as changed.
const MAX_FILE: u64 = 1 << 20;
/// The lines of no more files of one commit than this are compared.
const MAX_FILES: usize = 200;

/// A file's blob before and after a commit.
type Blobs = [Option<ObjectId>; 2];

/// The files that a commit changed against its first parent.
#[derive(Default)]
pub(crate) struct Patch {
    pub files: BTreeMap<String, Blobs>,
    /// A partial clone lacks a tree or a blob, so not all that changed is known.
    pub is_incomplete: bool,
}

/// A line that is not blank, and whether it was added rather than removed.
pub(crate) type LineChange = (BString, bool);

impl Patch {
    /// Empty for a merge, and for a commit whose parent a shallow clone lacks.
    pub(crate) fn of(git: &gix::Repository, commit: &gix::Commit) -> Self {
        let tree_of = |commit: &gix::Commit| commit.tree_id().ok().map(gix::Id::detach);
        let before = match commit.parent_ids().collect::<Vec<_>>()[..] {
            [] => None,
            [parent] if let Ok(parent) = git.find_commit(parent) => tree_of(&parent),
            _ => return Self::default(),
        };
        let mut files = Vec::new();
        let has_trees = changed_files(git, [before, tree_of(commit)], "", &mut files).is_ok();
        files.truncate(MAX_FILES);
        let is_here = |file: &Changed| {
            file.is_submodule || file.ids.iter().flatten().all(|id| git.has_object(id))
        };
        Self {
            is_incomplete: !has_trees || !files.iter().all(is_here),
            files: files
                .into_iter()
                .map(|file| (file.path, file.ids))
                .collect(),
        }
    }

    /// Each changed line with the path of its file, in no order. A line that only moved is none.
    pub(crate) fn lines<'a>(
        &'a self,
        git: &'a gix::Repository,
    ) -> impl Iterator<Item = (&'a str, LineChange)> {
        self.files.iter().flat_map(|(path, blobs)| {
            let lines = changed_lines(git, *blobs).into_iter();
            lines.map(move |line| (path.as_str(), line))
        })
    }
}

/// The text before and after. If either cannot be compared, as with a submodule or a file that is
/// large or missing, each stands as one line, which is its id.
fn texts(git: &gix::Repository, blobs: Blobs) -> [Vec<u8>; 2] {
    let read = |id: Option<ObjectId>| {
        let Some(id) = id else {
            return Some(Vec::new());
        };
        if git.find_header(id).ok()?.size() > MAX_FILE {
            return None;
        }
        Some(git.find_blob(id).ok()?.take_data())
    };
    match blobs.map(read) {
        [Some(old), Some(new)] => [old, new],
        _ => blobs.map(|id| id.map_or_else(Vec::new, |id| id.to_string().into_bytes())),
    }
}

/// What `key` makes of each distinct line that the new blob has and the old one lacks.
pub(crate) fn added_lines<K>(
    git: &gix::Repository,
    blobs: Blobs,
    key: fn(&[u8]) -> Option<K>,
) -> Vec<K> {
    let [old, new] = texts(git, blobs);
    let mut known: foldhash::HashSet<_> = old.lines().map(<[u8]>::trim_ascii).collect();
    let added = new.lines().filter(|line| known.insert(line.trim_ascii()));
    added.filter_map(key).collect()
}

fn changed_lines(git: &gix::Repository, blobs: Blobs) -> Vec<LineChange> {
    let [old, new] = texts(git, blobs);
    let mut counts: HashMap<&[u8], isize> = HashMap::new();
    for (text, sign) in [(&old, -1), (&new, 1)] {
        for line in text.lines().map(<[u8]>::trim_ascii) {
            *counts.entry(line).or_default() += sign;
        }
    }
    let changed = counts
        .into_iter()
        .filter(|(line, count)| *count != 0 && !line.is_empty());
    changed
        .map(|(line, count)| (line.into(), count > 0))
        .collect()
}
