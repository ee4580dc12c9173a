//! The lines that a commit added and removed, by which it is known again once its id has changed.

use std::collections::{BTreeMap, HashMap};

use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};

use crate::history::changed_files;

/// A larger file is generated or binary, and only counts as changed.
const MAX_FILE: u64 = 1 << 20;
/// The lines of no more files of one commit than this are compared.
const MAX_FILES: usize = 200;

/// A file's blob before and after a commit.
type Blobs = [Option<ObjectId>; 2];

/// The files that a commit changed against its first parent.
#[derive(Default)]
pub(crate) struct Patch(pub BTreeMap<String, Blobs>);

/// A line that is not blank, and whether it was added rather than removed.
pub(crate) type LineChange = (BString, bool);

impl Patch {
    /// Empty for a merge, and for a commit whose parent a shallow clone lacks.
    pub fn of(git: &gix::Repository, commit: &gix::Commit) -> Self {
        let read = || {
            let before = match commit.parent_ids().collect::<Vec<_>>()[..] {
                [] => None,
                [parent] => Some(git.find_commit(parent).ok()?.tree_id().ok()?.detach()),
                _ => return None,
            };
            let mut files = Vec::new();
            changed_files(
                git,
                [before, Some(commit.tree_id().ok()?.detach())],
                "",
                &mut files,
            )
            .ok()?;
            Some(files.into_iter().take(MAX_FILES).collect())
        };
        Self(read().unwrap_or_default())
    }

    /// Each changed line with the path of its file, in no order. A line that only moved is none.
    pub fn lines<'a>(
        &'a self,
        git: &'a gix::Repository,
    ) -> impl Iterator<Item = (&'a str, LineChange)> {
        self.0.iter().flat_map(|(path, blobs)| {
            let lines = changed_lines(git, *blobs).into_iter();
            lines.map(move |line| (path.as_str(), line))
        })
    }
}

fn texts(git: &gix::Repository, blobs: Blobs) -> [Vec<u8>; 2] {
    blobs.map(|id| {
        let Some(id) = id else { return Vec::new() };
        let fits = git
            .find_header(id)
            .is_ok_and(|header| header.size() <= MAX_FILE);
        let blob = fits.then(|| git.find_blob(id).ok()).flatten();
        // A submodule or a large file stands as one line, which is its id.
        blob.map_or_else(|| id.to_string().into_bytes(), |mut blob| blob.take_data())
    })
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
