//! Commits, and how they stand to a branch's upstream.

use std::collections::BTreeMap;

use gix::ObjectId;
use gix::revision::walk::Sorting;
use jiff::Timestamp;

use crate::{Repo, Result, failed, short};

/// The most files that are listed for one commit.
const MAX_FILES: usize = 2_000;

/// What a readback tells of one commit.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Commit {
    /// The short id.
    pub id: String,
    /// The first paragraph of its message, on one line.
    pub subject: String,
    /// When it was committed, which a rebase changes.
    pub at: Timestamp,
    /// What it changed. Empty for a first commit or a merge, which are no evidence of an edit.
    #[serde(skip)]
    pub files: Vec<String>,
}

impl Repo {
    /// Up to `limit` commits of this branch made at or after `since`, newest first, with their files.
    pub fn commits_after(&self, since: Timestamp, limit: usize) -> Result<Vec<Commit>> {
        let git = self.glance();
        let Some(head) = git.head().map_err(failed)?.id() else {
            return Ok(Vec::new());
        };
        let mut commits = Vec::new();
        for info in head
            .ancestors()
            .first_parent_only()
            .all()
            .map_err(failed)?
            .take(limit)
        {
            let found = info.map_err(failed)?.object().map_err(failed)?;
            let mut commit = describe(&found)?;
            if commit.at.as_second() < since.as_second() {
                break;
            }
            // A shallow clone lacks the parent of its oldest commit.
            if let [parent] = found.parent_ids().collect::<Vec<_>>()[..]
                && let Ok(parent) = git.find_commit(parent)
            {
                let trees =
                    [&parent, &found].map(|commit| commit.tree_id().ok().map(gix::Id::detach));
                let mut changes = Vec::new();
                changed_files(&git, trees, "", &mut changes)?;
                commit.files = changes.into_iter().map(|(path, _)| path).collect();
            }
            commits.push(commit);
        }
        Ok(commits)
    }

    /// Up to `limit` commits that HEAD has and `base` lacks, newest first; `None` if there is no such commit.
    pub fn commits_since(&self, base: &str, limit: usize) -> Result<Option<Vec<Commit>>> {
        let git = self.glance();
        let (Some(base), Ok(head)) = (resolve(&git, base), git.head_id()) else {
            return Ok(None);
        };
        if base == head {
            return Ok(Some(Vec::new()));
        }
        let walk = head
            .ancestors()
            .sorting(Sorting::ByCommitTime(Default::default()))
            .with_hidden([base]);
        let commits = walk
            .all()
            .map_err(failed)?
            .take(limit)
            .map(|info| describe(&info.map_err(failed)?.object().map_err(failed)?));
        commits.collect::<Result<_>>().map(Some)
    }

    /// Whether HEAD's history holds the commit `id`; `None` if the repository has no such commit.
    pub fn contains(&self, id: &str) -> Option<bool> {
        let git = self.glance();
        let (id, head) = (resolve(&git, id)?, git.head_id().ok()?);
        Some(id == head || git.is_ancestor(id, head).ok()?)
    }

    /// Whether there is a local branch of this name.
    pub fn has_branch(&self, name: &str) -> bool {
        self.glance()
            .find_reference(&format!("refs/heads/{name}"))
            .is_ok()
    }

    /// Whether the commit `id` is in HEAD's history, or in that of the local `branch`.
    pub fn is_on_a_branch(&self, id: &str, branch: Option<&str>) -> bool {
        let is_on_named = || {
            let git = self.git();
            let reference = git
                .find_reference(&format!("refs/heads/{}", branch?))
                .ok()?;
            let (id, tip) = (resolve(&git, id)?, reference.try_id()?);
            Some(id == tip || git.is_ancestor(id, tip).ok()?)
        };
        self.contains(id)
            .is_some_and(|is_in_head| is_in_head || is_on_named() == Some(true))
    }

    /// Whether the commit that added `path` has another author than the user. `None` if the file
    /// is not committed, was added long ago, or git does not know who the user is.
    pub fn was_added_by_another(&self, path: &str) -> Option<bool> {
        const MAX_COMMITS: usize = 200;
        let git = self.git();
        let own = git.config_snapshot().string("user.email")?.to_string();
        let has_file = |id: gix::Id| {
            let tree = id.object().ok()?.peel_to_tree().ok()?;
            tree.lookup_entry_by_path(path).ok()?.map(drop)
        };

        // Whichever parent has the file is nearer to the commit that added it.
        let mut commit = git.head_commit().ok()?;
        has_file(commit.id())?;
        for _ in 0..MAX_COMMITS {
            let Some(parent) = commit.parent_ids().find(|id| has_file(*id).is_some()) else {
                let author = commit.author().ok()?.email.to_string();
                return Some(!author.eq_ignore_ascii_case(&own));
            };
            commit = git.find_commit(parent.detach()).ok()?;
        }
        None
    }

    /// When the checked-out branch was started here, if its log says so. One taken from a remote is older than its log.
    pub fn branch_started(&self) -> Option<Timestamp> {
        let git = self.glance();
        let branch = git.head_ref().ok()??;
        let mut log = branch.log_iter();
        let first = log.all().ok()??.next()?.ok()?;
        let start = first.message.strip_prefix(b"branch: Created from ")?;
        let is_own = !start.ends_with(branch.name().shorten());
        Timestamp::from_second(first.signature.time().ok()?.seconds)
            .ok()
            .filter(|_| is_own)
    }

    /// How many commits (up to `limit`) the branch has that its upstream lacks; `None` without an upstream.
    pub fn unpushed(&self, limit: usize) -> Option<usize> {
        let git = self.glance();
        let branch = git.head_name().ok()??;
        let tracked = git
            .branch_remote_tracking_ref_name(branch.as_ref(), gix::remote::Direction::Fetch)
            .and_then(|name| name.ok());
        let name = tracked.map_or_else(
            || format!("refs/remotes/origin/{}", branch.shorten()),
            |name| name.as_bstr().to_string(),
        );
        let upstream = git
            .find_reference(name.as_str())
            .ok()?
            .try_id()?
            .to_string();
        drop(git);
        Some(self.commits_since(&upstream, limit).ok()??.len())
    }
}

/// Only a hexadecimal id is looked up: the text comes from files, and revision syntax can search all history.
pub(crate) fn resolve(git: &gix::Repository, id: &str) -> Option<ObjectId> {
    let id =
        Some(id).filter(|id| id.len() >= 4 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    Some(
        git.rev_parse_single(id)
            .ok()?
            .object()
            .ok()?
            .peel_to_commit()
            .ok()?
            .id,
    )
}

pub(crate) fn describe(commit: &gix::Commit) -> Result<Commit> {
    Ok(Commit {
        id: short(&commit.id),
        subject: commit.message().map_err(failed)?.summary().to_string(),
        at: Timestamp::from_second(commit.time().map_err(failed)?.seconds).map_err(failed)?,
        files: Vec::new(),
    })
}

/// Compares two trees by id alone. gix's own diff first loads the index and attributes, which costs more than this.
pub(crate) fn changed_files(
    git: &gix::Repository,
    trees: [Option<ObjectId>; 2],
    prefix: &str,
    out: &mut Vec<(String, [Option<ObjectId>; 2])>,
) -> Result<()> {
    let mut entries: BTreeMap<(String, bool), [Option<ObjectId>; 2]> = BTreeMap::new();
    for (side, id) in trees.into_iter().enumerate() {
        let Some(id) = id else { continue };
        for entry in git.find_tree(id).map_err(failed)?.iter() {
            let entry = entry.map_err(failed)?;
            entries
                .entry((entry.filename().to_string(), entry.mode().is_tree()))
                .or_default()[side] = Some(entry.object_id());
        }
    }
    for ((name, is_tree), ids) in entries.into_iter().filter(|(_, [old, new])| old != new) {
        match is_tree {
            _ if out.len() >= MAX_FILES => break,
            true => changed_files(git, ids, &format!("{prefix}{name}/"), out)?,
            false => out.push((format!("{prefix}{name}"), ids)),
        }
    }
    Ok(())
}
