//! Tells whether a branch has gone into the trunk: by a merge, a squash, a rebase or a fast-forward.

use std::collections::HashSet;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use jiff::Timestamp;

use crate::Repo;
use crate::patch::Patch;
use crate::trees::{changed_files, entry_at};

const TRUNK_NAMES: [&str; 4] = ["main", "master", "develop", "trunk"];
/// No more of a trunk's own commits than this are read.
const MAX_COMMITS: usize = 3_000;
/// A branch is compared with no more commits than this that may be its squash.
const MAX_SQUASHES: usize = 5;
/// A branch is known by no more of its files than this.
const MAX_FILES: usize = 20;
/// Resolving a conflict changes some lines, so this many in ten are enough.
const SAME_LINES_IN_TEN: usize = 8;

/// Work that was done on a branch.
pub struct BranchWork<'a> {
    /// The name of the branch.
    pub branch: &'a str,
    /// The pull requests that were opened for it.
    pub pull_requests: &'a [u32],
    /// Files that it changed, from the root.
    pub files: &'a [String],
    /// When it began.
    pub started: Timestamp,
    /// When it was last added to. An earlier merge does not hold all of it.
    pub last_worked: Timestamp,
}

/// A commit on the first-parent line of a trunk.
struct Landing {
    id: ObjectId,
    second: i64,
    subject: String,
    parents: Vec<ObjectId>,
}

/// A branch that others are merged into. Its commits are read only as far back as is asked.
struct Trunk {
    tip: ObjectId,
    /// The newest first.
    line: Vec<Landing>,
    next: Option<ObjectId>,
}

/// The trunks of a repository, local and remote.
pub struct Trunks {
    all: Vec<Trunk>,
    /// The tip of the remote's default branch.
    default: Option<ObjectId>,
}

/// Whether a branch of this name is one that work is merged into, or is no branch.
pub fn is_trunk_name(branch: &str) -> bool {
    branch == "HEAD" || TRUNK_NAMES.contains(&branch)
}

impl Landing {
    fn read(git: &gix::Repository, id: ObjectId) -> Option<Self> {
        let commit = git.find_commit(id).ok()?;
        Some(Self {
            id,
            second: commit.time().ok()?.seconds,
            subject: commit.message().ok()?.summary().to_string(),
            parents: commit.parent_ids().map(gix::Id::detach).collect(),
        })
    }

    /// Whether its subject is one that git or a forge gives the merge of `work`.
    fn names(&self, work: &BranchWork) -> bool {
        let subject = self.subject.as_str();
        let has_number = |number: &u32| {
            subject.ends_with(&format!("(#{number})"))
                || subject.starts_with(&format!("Merge pull request #{number} "))
        };
        work.pull_requests.iter().any(has_number) || merged_branch(subject) == Some(work.branch)
    }
}

/// The branch that the subject of a merge names as its source.
fn merged_branch(subject: &str) -> Option<&str> {
    if let Some(rest) = subject.strip_prefix("Merge pull request #") {
        let source = rest.split_once(" from ")?.1.split(' ').next()?;
        return Some(source.split_once('/')?.1);
    }
    if let Some(rest) = subject.strip_prefix("Merged in ") {
        return rest.split(' ').next();
    }
    let local = subject.strip_prefix("Merge branch '");
    let quoted = local.or(subject.strip_prefix("Merge remote-tracking branch 'origin/"))?;
    quoted.split('\'').next()
}

impl Trunk {
    fn read_back_to(&mut self, git: &gix::Repository, start: Timestamp) {
        let is_far_enough = |oldest: &Landing| oldest.second < start.as_second();
        while self.line.len() < MAX_COMMITS
            && !self.line.last().is_some_and(is_far_enough)
            && let Some(landing) = self.next.take().and_then(|id| Landing::read(git, id))
        {
            self.next = landing.parents.first().copied();
            self.line.push(landing);
        }
    }

    /// Its commits from `start` on, newest first. A first commit merges nothing, and is left out.
    fn since(&self, start: Timestamp) -> &[Landing] {
        let is_since = |it: &&Landing| it.second >= start.as_second() && !it.parents.is_empty();
        &self.line[..self.line.iter().take_while(is_since).count()]
    }

    fn holds(&self, git: &gix::Repository, work: &BranchWork, tip: Option<ObjectId>) -> bool {
        let later = self.since(work.last_worked);
        let is_its_merge = |it: &Landing| tip.is_some_and(|tip| it.parents[1..].contains(&tip));
        if later.iter().any(|it| it.names(work) || is_its_merge(it)) {
            return true;
        }
        let Some(tip) = tip else {
            // A branch is also gone once it has been renamed, so its work has to show.
            return if work.files.is_empty() {
                !later.is_empty()
            } else {
                changes_any(git, self.since(work.started), work.files)
            };
        };
        match later.iter().position(|it| it.id == tip) {
            Some(place) => changes_any(git, &later[place..], work.files),
            None => !later.is_empty() && self.has_squash_of(git, tip, later) == Some(true),
        }
    }

    /// Whether the lines that the branch at `tip` changed came in with one of the `later` commits.
    fn has_squash_of(
        &self,
        git: &gix::Repository,
        tip: ObjectId,
        later: &[Landing],
    ) -> Option<bool> {
        let base = git.merge_base(tip, self.tip).ok()??.detach();
        let tree_of = |id| Some(git.find_commit(id).ok()?.tree_id().ok()?.detach());
        let mut changed = Vec::new();
        changed_files(git, [tree_of(base), tree_of(tip)], "", &mut changed).ok()?;
        let files: Vec<_> = changed
            .into_iter()
            .map(|file| file.path)
            .take(MAX_FILES)
            .collect();
        let probe = files.get(..1)?;
        if !changes_any(git, later, probe) {
            return Some(false);
        }

        let own = patch_between(git, [base, tip], &files);
        let own: Vec<_> = own.lines(git).collect();
        let holds_its_lines = |landing: &Landing| {
            let theirs = patch_between(git, [base, landing.id], &files);
            let theirs: HashSet<_> = theirs.lines(git).collect();
            let shared = own.iter().filter(|line| theirs.contains(line)).count();
            shared > 0 && 10 * shared >= SAME_LINES_IN_TEN * own.len()
        };
        let committed = Landing::read(git, tip)?.second;
        let is_after_tip = |it: &&Landing| it.second >= committed;
        let touches = |it: &&Landing| changes_any(git, std::slice::from_ref(*it), probe);
        let squashes = later.iter().rev().filter(is_after_tip).filter(touches);
        // A rebase brings the work in several commits, which only the newest holds together.
        let newest = later.first().filter(is_after_tip);
        let mut tried = newest.into_iter().chain(squashes.take(MAX_SQUASHES));
        Some(tried.any(holds_its_lines))
    }
}

fn blob_at(git: &gix::Repository, commit: ObjectId, path: &str) -> Option<ObjectId> {
    Some(entry_at(git, commit, path).ok()??.id)
}

fn patch_between(git: &gix::Repository, commits: [ObjectId; 2], files: &[String]) -> Patch {
    let blobs = |path: &String| (path.clone(), commits.map(|id| blob_at(git, id, path)));
    Patch {
        files: files.iter().map(blobs).collect(),
        is_incomplete: false,
    }
}

/// Whether the `commits`, which follow one another and are newest first, change any of `files`.
fn changes_any(git: &gix::Repository, commits: &[Landing], files: &[String]) -> bool {
    let (Some(newest), Some(oldest)) = (commits.first(), commits.last()) else {
        return false;
    };
    let differs =
        |path: &String| blob_at(git, newest.id, path) != blob_at(git, oldest.parents[0], path);
    files.iter().any(differs)
}

impl Repo {
    /// The branches that work is merged into.
    pub fn trunks(&self) -> Trunks {
        let git = self.glance();
        let default = self.tip(&git, "refs/remotes/origin/HEAD");
        let mut tips = Vec::from_iter(default);
        for name in TRUNK_NAMES {
            for folder in ["refs/heads", "refs/remotes/origin"] {
                let tip = self.tip(&git, &format!("{folder}/{name}"));
                tips.extend(tip.filter(|tip| !tips.contains(tip)));
            }
        }
        let unread = |tip| Trunk {
            tip,
            line: Vec::new(),
            next: Some(tip),
        };
        Trunks {
            all: tips.into_iter().map(unread).collect(),
            default,
        }
    }

    /// Whether one of the `trunks` has taken `work` in.
    pub fn is_merged(&self, trunks: &mut Trunks, work: &BranchWork) -> bool {
        let git = self.glance();
        let remote = self.tip(&git, &format!("refs/remotes/origin/{}", work.branch));
        if is_trunk_name(work.branch) || (remote.is_some() && remote == trunks.default) {
            return false;
        }
        let local = self.tip(&git, &format!("refs/heads/{}", work.branch));
        trunks.all.iter_mut().any(|trunk| {
            trunk.read_back_to(&git, work.started.min(work.last_worked));
            trunk.holds(&git, work, local.or(remote))
        })
    }

    /// Whether the file at `path`, from the root, holds lines that the last commit lacks. Unlike a
    /// status, this looks at no other file.
    pub fn has_uncommitted_lines(&self, path: &str) -> bool {
        let Ok(text) = ctx_files::read_text(&self.root.join(path)) else {
            return false;
        };
        let committed = || {
            let git = self.glance();
            let blob = blob_at(&git, self.head_id(&git).ok()??, path)?;
            Some(git.find_blob(blob).ok()?.take_data())
        };
        match committed() {
            Some(bytes) => !ctx_files::decode(&bytes)
                .as_bytes()
                .lines()
                .eq(text.as_bytes().lines()),
            None => self.ignores(path).is_ok_and(|is_ignored| !is_ignored),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::merged_branch;

    #[test]
    fn a_merge_names_its_source_and_not_its_target() {
        for (subject, source) in [
            (
                "Merge pull request #7 from ann/fix/tides",
                Some("fix/tides"),
            ),
            ("Merge branch 'tides' into 'main'", Some("tides")),
            ("Merge branch 'main' into tides", Some("main")),
            ("Merge remote-tracking branch 'origin/tides'", Some("tides")),
            ("Merged in tides (pull request #7)", Some("tides")),
            ("Merge the tides", None),
        ] {
            assert_eq!(merged_branch(subject), source, "{subject}");
        }
    }
}
