//! Commits, and how they stand to a branch's upstream.

use std::sync::OnceLock;

use gix::ObjectId;
use gix::revision::walk::Sorting;
use jiff::Timestamp;

use crate::refs::resolve;
use crate::trees::{Missing, changed_files, entry_at};
use crate::{Repo, Result, failed, short};

/// What a readback tells of one commit.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Commit {
    /// The short id.
    pub id: String,
    /// The first paragraph of its message, on one line.
    pub subject: String,
    /// When it was committed, which a rebase changes.
    pub at: Timestamp,
    /// The ids of its parent and of itself. A first commit, a merge and the oldest commit of a shallow
    /// clone have none, and are no evidence of an edit.
    #[serde(skip)]
    step: Option<[ObjectId; 2]>,
    #[serde(skip)]
    files: OnceLock<Vec<String>>,
}

impl Commit {
    /// What it changed in `repo`. It is empty for a commit with no single parent, and where a partial
    /// clone lacks its trees.
    pub fn files(&self, repo: &Repo) -> &[String] {
        let read = || {
            let git = repo.glance();
            let tree_of = |id| Some(git.find_commit(id).ok()?.tree_id().ok()?.detach());
            let [before, after] = self.step?.map(tree_of);
            let mut changes = Vec::new();
            changed_files(&git, [Some(before?), after], "", &mut changes).ok()?;
            Some(changes.into_iter().map(|file| file.path).collect())
        };
        self.files.get_or_init(|| read().unwrap_or_default())
    }
}

impl Repo {
    /// Up to `limit` commits of this branch made at or after `since`, newest first.
    pub fn commits_after(&self, since: Timestamp, limit: usize) -> Result<Vec<Commit>> {
        let git = self.glance();
        let Some(head) = self.head_id(&git)? else {
            return Ok(Vec::new());
        };
        let mut commits = Vec::new();
        for info in git
            .rev_walk([head])
            .first_parent_only()
            .all()
            .map_err(failed)?
            .take(limit)
        {
            let found = info.map_err(failed)?.object().map_err(failed)?;
            let commit = describe(&found)?;
            if commit.at.as_second() < since.as_second() {
                break;
            }
            commits.push(commit);
        }
        Ok(commits)
    }

    /// Whether `commits`, which follow each other in [`Repo::commits_after`], have left the file at `path`
    /// changed. Only the ends of each stretch between merges are compared, whatever their number.
    pub fn has_changed(&self, commits: &[Commit], path: &str) -> bool {
        let git = self.glance();
        let differs = |stretch: &[Commit]| {
            let before = entry_at(&git, stretch.last()?.step?[0], path).ok()?;
            let after = entry_at(&git, stretch.first()?.step?[1], path).ok()?;
            Some(before.map(|it| it.id) != after.map(|it| it.id))
        };
        let mut stretches = commits.split(|commit| commit.step.is_none());
        stretches.any(|stretch| differs(stretch) == Some(true))
    }

    /// Up to `limit` commits that HEAD has and `base` lacks, newest first; `None` if there is no such commit.
    pub(crate) fn commits_since(&self, base: &str, limit: usize) -> Result<Option<Vec<Commit>>> {
        let git = self.glance();
        let (Some(base), Ok(Some(head))) = (resolve(&git, base), self.head_id(&git)) else {
            return Ok(None);
        };
        if base == head {
            return Ok(Some(Vec::new()));
        }
        let walk = git
            .rev_walk([head])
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
        let id = resolve(&git, id)?;
        let head = self.head_id(&git).ok()??;
        Some(id == head || git.is_ancestor(id, head).ok()?)
    }

    /// Whether there is a local branch of this name.
    pub fn has_branch(&self, name: &str) -> bool {
        self.tip(&self.glance(), &format!("refs/heads/{name}"))
            .is_some()
    }

    /// Whether the commit `id` is in HEAD's history, or in that of the local `branch`.
    pub fn is_on_a_branch(&self, id: &str, branch: Option<&str>) -> bool {
        let is_on_named = || {
            let git = self.git();
            let tip = self.tip(&git, &format!("refs/heads/{}", branch?))?;
            let id = resolve(&git, id)?;
            Some(id == tip || git.is_ancestor(id, tip).ok()?)
        };
        self.contains(id)
            .is_some_and(|is_in_head| is_in_head || is_on_named() == Some(true))
    }

    /// Whether the commit that added `path` has another author than the user. `None` if the file
    /// is not committed, was added long ago or in trees that a partial clone lacks, or git does not know who the user is.
    pub fn was_added_by_another(&self, path: &str) -> Option<bool> {
        const MAX_COMMITS: usize = 200;
        let git = self.git();
        let has_file = |id: ObjectId| entry_at(&git, id, path).map(|entry| entry.is_some());

        // Whichever parent has the file is nearer to the commit that added it.
        let mut commit = git.find_commit(self.head_id(&git).ok()??).ok()?;
        if has_file(commit.id) != Ok(true) {
            return None;
        }
        for _ in 0..MAX_COMMITS {
            let Some(parent) = parent_that(&commit, has_file).ok()? else {
                return crate::authors::Authors::of(&git).is_another(commit.author().ok()?);
            };
            commit = git.find_commit(parent).ok()?;
        }
        None
    }

    /// When the checked-out branch was started here, if its log says so. One taken from a remote is older than its log.
    pub fn branch_started(&self) -> Option<Timestamp> {
        let git = self.glance();
        let branch = self.head_branch(&git).ok()??;
        let (second, message) = self.first_logged(&git, &branch)?;
        let start = message.strip_prefix("branch: Created from ")?;
        if start.as_bytes().ends_with(branch.shorten()) {
            return None;
        }
        Timestamp::from_second(second).ok()
    }

    /// How many commits (up to `limit`) the branch has that its upstream lacks; `None` without an upstream.
    pub fn unpushed(&self, limit: usize) -> Option<usize> {
        let git = self.glance();
        let branch = self.head_branch(&git).ok()??;
        let tracked = git
            .branch_remote_tracking_ref_name(branch.as_ref(), gix::remote::Direction::Fetch)
            .and_then(|name| name.ok());
        let name = tracked.map_or_else(
            || format!("refs/remotes/origin/{}", branch.shorten()),
            |name| name.as_bstr().to_string(),
        );
        let upstream = self.tip(&git, &name)?.to_string();
        drop(git);
        Some(self.commits_since(&upstream, limit).ok()??.len())
    }
}

/// The first parent of `commit` that passes `test`.
pub(crate) fn parent_that(
    commit: &gix::Commit,
    mut test: impl FnMut(ObjectId) -> std::result::Result<bool, Missing>,
) -> std::result::Result<Option<ObjectId>, Missing> {
    for parent in commit.parent_ids().map(gix::Id::detach) {
        if test(parent)? {
            return Ok(Some(parent));
        }
    }
    Ok(None)
}

pub(crate) fn describe(commit: &gix::Commit) -> Result<Commit> {
    let step = match commit.parent_ids().collect::<Vec<_>>()[..] {
        [parent] if parent.header().is_ok() => Some([parent.detach(), commit.id]),
        _ => None,
    };
    Ok(Commit {
        id: short(&commit.id),
        subject: commit.message().map_err(failed)?.summary().to_string(),
        at: Timestamp::from_second(commit.time().map_err(failed)?.seconds).map_err(failed)?,
        step,
        files: OnceLock::new(),
    })
}
