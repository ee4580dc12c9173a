//! Finds the commit in which a file, or something in it, first appeared.

use std::collections::HashMap;

use gix::ObjectId;

use crate::Repo;
use crate::history::parent_that;
use crate::refs::resolve;
use crate::trees::{Missing, entry_at};

/// The search stops at the commit that lies this far back.
const MAX_COMMITS: usize = 2_000;
const MAX_FILE: u64 = 16 << 20;

/// The commit that brought something in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Introduction {
    /// Its whole id.
    pub id: String,
    /// The second at which it was written, which a rebase keeps.
    pub authored: i64,
    /// The second at which it was committed.
    pub committed: i64,
}

fn blob_at(
    git: &gix::Repository,
    commit: ObjectId,
    path: &str,
) -> Result<Option<ObjectId>, Missing> {
    match entry_at(git, commit, path)?.filter(|entry| entry.mode.is_blob()) {
        Some(blob) if !git.has_object(blob.id) => Err(Missing),
        blob => Ok(blob.map(|blob| blob.id)),
    }
}

fn bytes_of(git: &gix::Repository, blob: ObjectId) -> Option<Vec<u8>> {
    if git.find_header(blob).ok()?.size() > MAX_FILE {
        return None;
    }
    Some(git.find_blob(blob).ok()?.take_data())
}

impl Repo {
    /// The oldest commit from which on the file at `path` has been as `holds` wants it. The side that
    /// is being merged in is searched too. `None` if the last commit's file is not so, or a partial clone
    /// lacks the versions that would tell.
    pub fn introduction(&self, path: &str, holds: &dyn Fn(&[u8]) -> bool) -> Option<Introduction> {
        let mut git = self.git();
        git.object_cache_size_if_unset(4 << 20);
        let mut verdicts = HashMap::new();
        let mut has_it = |commit: ObjectId| {
            let judge = |blob: &ObjectId| bytes_of(&git, *blob).is_some_and(|bytes| holds(&bytes));
            let blob = blob_at(&git, commit, path)?;
            Ok(blob.is_some_and(|blob| *verdicts.entry(blob).or_insert_with_key(judge)))
        };

        let merged = ctx_files::read_text(&git.git_dir().join("MERGE_HEAD")).unwrap_or_default();
        let merged = merged.lines().filter_map(|id| resolve(&git, id));
        let mut tips = std::iter::once(self.head_id(&git).ok()??).chain(merged);
        let mut commit = git
            .find_commit(tips.find(|tip| has_it(*tip) == Ok(true))?)
            .ok()?;
        for _ in 0..MAX_COMMITS {
            let Some(parent) = parent_that(&commit, &mut has_it).ok()? else {
                break;
            };
            commit = git.find_commit(parent).ok()?;
        }
        Some(Introduction {
            id: commit.id.to_string(),
            authored: commit.author().ok()?.time().ok()?.seconds,
            committed: commit.time().ok()?.seconds,
        })
    }

    /// The bytes of the file at `path` on the main branch of the remote `origin`, as last fetched.
    pub fn published_file(&self, path: &str) -> Option<Vec<u8>> {
        let git = self.git();
        let tip = ["HEAD", "main", "master"]
            .iter()
            .find_map(|name| self.tip(&git, &format!("refs/remotes/origin/{name}")))?;
        bytes_of(&git, blob_at(&git, tip, path).ok()??)
    }

    /// The bytes of the file at `path` in `commit`.
    pub fn file_in(&self, commit: &Introduction, path: &str) -> Option<Vec<u8>> {
        let git = self.git();
        bytes_of(&git, blob_at(&git, resolve(&git, &commit.id)?, path).ok()??)
    }
}
