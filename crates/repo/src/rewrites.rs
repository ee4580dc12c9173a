//! Follows a commit through a rebase, an amend, a cherry-pick or a squash, each of which gives it
//! another id.
//!
//! In a partial clone, a squashed commit whose files are not fetched is known only if its message names
//! the old one.

use std::collections::HashSet;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::revision::walk::Sorting;

use crate::history::describe;
use crate::patch::Patch;
use crate::refs::resolve;
use crate::{Commit, Repo};

/// A rewritten commit is looked for among this many of the newest.
const MAX_SEARCHED: usize = 500;
/// No more of a branch's former commits than this are compared with its present ones.
const MAX_FORMER: usize = 50;
/// Resolving a conflict changes some lines, so this many in ten are enough.
const SAME_LINES_IN_TEN: usize = 8;
/// Our own records are often committed together with a rewrite, and say nothing of the work.
const RECORDS: &str = ".context/";

/// The commits that `tip` has and `base` lacks, newest first.
fn between(
    git: &gix::Repository,
    tip: ObjectId,
    base: Option<ObjectId>,
    limit: usize,
) -> Vec<gix::Commit<'_>> {
    let walk = git
        .rev_walk([tip])
        .sorting(Sorting::ByCommitTime(Default::default()));
    let infos = walk
        .with_hidden(base)
        .all()
        .into_iter()
        .flatten()
        .take(limit);
    infos.map_while(|info| info.ok()?.object().ok()).collect()
}

/// A commit with what it changed.
struct Change<'a> {
    commit: gix::Commit<'a>,
    patch: Patch,
}

impl<'a> Change<'a> {
    fn of(git: &gix::Repository, commit: gix::Commit<'a>) -> Self {
        let mut patch = Patch::of(git, &commit);
        let is_work = |path: &String| !path.contains(RECORDS);
        if patch.files.keys().any(is_work) {
            patch.files.retain(|path, _| is_work(path));
        }
        Self { commit, patch }
    }

    fn shares_a_file_with(&self, other: &Self) -> bool {
        self.patch
            .files
            .keys()
            .any(|path| other.patch.files.contains_key(path))
    }

    /// A rebase, an amend and a cherry-pick all keep who wrote a commit and when.
    fn is_redo_of(&self, old: &Self) -> bool {
        let signature = |commit: &gix::Commit| {
            let author = commit.author().ok()?;
            Some((author.email.to_owned(), author.time().ok()?.seconds))
        };
        let subject = |commit: &gix::Commit| Some(commit.message().ok()?.summary().into_owned());
        let (new, former) = (&self.commit, &old.commit);
        let is_amended = new.parent_ids().eq(former.parent_ids());
        let is_same_work = self.shares_a_file_with(old)
            || (old.patch.files.is_empty() && (is_amended || self.patch.files.is_empty()));
        signature(new) == signature(former)
            && is_same_work
            && (is_amended || subject(new) == subject(former))
    }

    /// Whether `wholes` together change most of the lines that this does.
    fn is_part_of(&self, git: &gix::Repository, wholes: &[Self]) -> bool {
        let related = wholes.iter().filter(|whole| whole.shares_a_file_with(self));
        let known: HashSet<_> = related.flat_map(|whole| whole.patch.lines(git)).collect();
        if known.is_empty() {
            return false;
        }
        let own: Vec<_> = self.patch.lines(git).collect();
        let shared = own.iter().filter(|line| known.contains(line)).count();
        shared > 0 && 10 * shared >= SAME_LINES_IN_TEN * own.len()
    }
}

/// Whether a message names the commit `id` as a squash or `cherry-pick -x` does, and not as a revert.
fn takes_in(commit: &gix::Commit, id: &str) -> bool {
    let says = |line: &[u8]| {
        let rest = line
            .strip_prefix(b"commit ")
            .or_else(|| line.strip_prefix(b"(cherry picked from commit "));
        rest.is_some_and(|rest| rest.starts_with(id.as_bytes()))
    };
    commit.message_raw_sloppy().lines().any(says)
}

impl Repo {
    /// Like [`Repo::contains`], but a commit also counts if it is there in a rewritten form. Where the
    /// repository lacks the old commit, as a new clone does, its `subject` can still tell.
    pub fn holds_work_of(&self, id: &str, subject: Option<&str>) -> Option<bool> {
        let contained = self.contains(id);
        if contained == Some(true) || id.len() < 4 {
            return contained;
        }
        let git = self.git();
        let old = resolve(&git, id);
        let newer = between(&git, self.head_id(&git).ok()??, old, MAX_SEARCHED);
        if newer.iter().any(|commit| takes_in(commit, id)) {
            return Some(true);
        }
        let Some(old) = old else {
            // A squash lists its commits' subjects, a line each. One word, such as "wip", is many
            // commits' subject.
            let subject = subject.filter(|subject| subject.trim().contains(' '));
            let is_subject = |line: &[u8]| {
                Some(line.trim_ascii().trim_start_with(|c| c == '*' || c == ' '))
                    == subject.map(str::as_bytes)
            };
            let has_subject =
                |commit: &gix::Commit| commit.message_raw_sloppy().lines().any(is_subject);
            return newer.iter().any(has_subject).then_some(true);
        };

        let old = Change::of(&git, git.find_commit(old).ok()?);
        let mut newer = newer.into_iter().map(|commit| Change::of(&git, commit));
        Some(newer.any(|new| new.is_redo_of(&old) || old.is_part_of(&git, &[new])))
    }

    /// Like [`Repo::commits_since`], without the commits that only rewrite `base` and those before it.
    pub fn new_commits_since(&self, base: &str, limit: usize) -> Option<Vec<Commit>> {
        let git = self.git();
        let (base, head) = (resolve(&git, base)?, self.head_id(&git).ok()??);
        if base == head {
            return Some(Vec::new());
        }
        let mut newer = between(&git, head, Some(base), limit);
        let former = between(&git, base, Some(head), MAX_FORMER);
        let former: Vec<_> = former
            .into_iter()
            .map(|commit| Change::of(&git, commit))
            .collect();
        if !former.is_empty() {
            let mut changes: Vec<_> = newer.into_iter().map(|it| Change::of(&git, it)).collect();
            // A commit that is there again in one piece is no part of a squash.
            let is_redone = |old: &Change| changes.iter().any(|new| new.is_redo_of(old));
            let (redone, squashed): (Vec<_>, Vec<_>) = former.into_iter().partition(is_redone);
            changes.retain(|new| {
                !redone.iter().any(|old| new.is_redo_of(old)) && !new.is_part_of(&git, &squashed)
            });
            newer = changes.into_iter().map(|change| change.commit).collect();
        }
        newer.iter().map(|commit| describe(commit).ok()).collect()
    }

    /// The subject of the commit `id`.
    pub fn subject_of(&self, id: &str) -> Option<String> {
        let git = self.git();
        let commit = git.find_commit(resolve(&git, id)?).ok()?;
        Some(describe(&commit).ok()?.subject)
    }
}
