//! The commits that a session made in its own repository, and that still stand.

use ctx_digest::Commit;
use ctx_text::Clean;
use jiff::Timestamp;

use super::Evidence;
use super::files::{Locator, is_scratch};
use crate::git::Git;

/// Only this many of the latest commits are checked and listed.
const MAX_COMMITS: usize = 20;

#[derive(Debug)]
pub(crate) struct Made {
    /// It is null only for an unchecked commit that git did not report, or may have rewritten.
    pub id: Option<Clean>,
    pub subject: Clean,
    /// Git says that it still stands. Otherwise the repository is not at hand.
    pub checked: bool,
    /// The folder that it was made in, if that is not the session's own.
    pub folder: Option<Clean>,
    pub at: Option<Timestamp>,
    pub line: Option<usize>,
    pub is_of_last_turn: bool,
}

impl Evidence<'_> {
    /// The oldest first.
    pub(super) fn commits(&self, locator: &Locator) -> Vec<Made> {
        let latest = self.digest.commits.made.iter().rev().take(MAX_COMMITS);
        let mut made: Vec<_> = latest
            .filter_map(|commit| self.commit(commit, locator))
            .collect();
        made.reverse();
        made.dedup_by(|later, earlier| later.id.is_some() && later.id == earlier.id);
        made
    }

    fn commit(&self, commit: &Commit, locator: &Locator) -> Option<Made> {
        let mark = commit.subject.mark;
        let mut made = Made {
            id: commit.id.clone(),
            subject: commit.subject.text.clone(),
            checked: false,
            folder: None,
            at: mark.at,
            line: self.line(mark),
            is_of_last_turn: mark.turn == self.digest.requests,
        };
        if let Some(git) = locator.submodule_of(&commit.folder) {
            made.id = Some(standing_id(commit, git)?);
            made.checked = true;
            made.folder = Some(Clean::new(&locator.shown(&git.root().to_string_lossy())));
            return Some(made);
        }
        if let Some(git) = locator.any_git().filter(|_| locator.is_placed) {
            let is_ours = commit.folder.contains('$') || locator.is_in_repository(&commit.folder);
            made.id = Some(standing_id(commit, git).filter(|_| is_ours)?);
            made.checked = true;
            return Some(made);
        }

        let own = ctx_shell::resolve("", &locator.folder.to_string_lossy());
        let is_inside = ctx_shell::is_within(&commit.folder, &own) || !locator.is_placed;
        let commits = &self.digest.commits;
        let is_in_trial =
            commits.is_in_new_repository(&commit.folder) && !commits.is_in_new_repository(&own);
        if is_in_trial || (!is_inside && is_scratch(&format!("{}/", commit.folder))) {
            return None;
        }
        made.id.take_if(|_| commit.may_be_rewritten);
        made.folder = (!is_inside).then(|| commit.folder.clone());
        Some(made)
    }
}

/// The id under which a commit stands now. After a rebase it is found by its subject.
fn standing_id(commit: &Commit, git: &Git) -> Option<Clean> {
    if let Some(id) = &commit.id
        && git.repo.is_on_a_branch(id, commit.branch.as_deref())
    {
        return Some(id.clone());
    }
    let mut recent = git.commits_after(None);
    let same = recent.find(|own| Clean::new(&own.subject).brief(200) == commit.subject.text)?;
    Some(Clean::new(&same.id))
}
