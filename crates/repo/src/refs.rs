//! Every look-up of a reference, in whichever format the repository keeps them.

use gix::ObjectId;
use gix::refs::FullName;
use jiff::Timestamp;

use crate::{Repo, Result, failed};

impl Repo {
    /// The checked-out branch, which may have no commit yet.
    pub(crate) fn head_branch(&self, git: &gix::Repository) -> Result<Option<FullName>> {
        match &self.reftable {
            Some(table) => Ok(table.branch()?.and_then(|name| name.try_into().ok())),
            None => git.head_name().map_err(failed),
        }
    }

    /// The checked-out commit; `None` before the first.
    pub(crate) fn head_id(&self, git: &gix::Repository) -> Result<Option<ObjectId>> {
        match &self.reftable {
            Some(table) => table.id_of("HEAD"),
            None => Ok(git.head().map_err(failed)?.id().map(gix::Id::detach)),
        }
    }

    /// The tree of the checked-out commit, which is empty before the first.
    pub(crate) fn head_tree(&self, git: &gix::Repository) -> Result<ObjectId> {
        let Some(head) = self.head_id(git)? else {
            return Ok(git.object_hash().empty_tree());
        };
        let commit = git.find_commit(head).map_err(failed)?;
        Ok(commit.tree_id().map_err(failed)?.detach())
    }

    /// The commit that the reference with the full name `name` leads to.
    pub(crate) fn tip(&self, git: &gix::Repository, name: &str) -> Option<ObjectId> {
        // A name that comes from a file must not be read as a revision, such as `main~2`.
        FullName::try_from(name).ok()?;
        match &self.reftable {
            Some(table) => commit_of(git, table.id_of(name).ok()??),
            None => Some(git.find_reference(name).ok()?.peel_to_commit().ok()?.id),
        }
    }

    /// The commit that a revision, as the user types it for git, names.
    pub(crate) fn revision(&self, git: &gix::Repository, revision: &str) -> Option<ObjectId> {
        let id = match &self.reftable {
            Some(table) => table.id_of(revision).ok()??,
            None => git.rev_parse_single(revision).ok()?.detach(),
        };
        commit_of(git, id)
    }

    /// The second and the message of the oldest entry in the log of `branch`.
    pub(crate) fn first_logged(
        &self,
        git: &gix::Repository,
        branch: &FullName,
    ) -> Option<(i64, String)> {
        let log = self.logged(git, &branch.as_bstr().to_string())?;
        log.into_iter().next()
    }

    /// When each stash was made, with its message, oldest first. All worktrees share them.
    pub fn stashes(&self) -> Vec<(Timestamp, String)> {
        let log = self.logged(&self.git(), "refs/stash").unwrap_or_default();
        let dated = |(second, message)| Some((Timestamp::from_second(second).ok()?, message));
        log.into_iter().filter_map(dated).collect()
    }

    /// The second and the message of each entry in the log of the reference `name`, oldest first.
    fn logged(&self, git: &gix::Repository, name: &str) -> Option<Vec<(i64, String)>> {
        if let Some(table) = &self.reftable {
            return table.logged(name);
        }
        let reference = git.find_reference(name).ok()?;
        let mut log = reference.log_iter();
        let entries = log.all().ok()??.flatten().filter_map(|entry| {
            let second = entry.signature.time().ok()?.seconds;
            Some((second, entry.message.to_string()))
        });
        Some(entries.collect())
    }

    /// The operation that gix cannot see, because git notes it in the reftable and not in a file.
    pub(crate) fn operation_in_reftable(&self) -> Option<&'static str> {
        let table = self.reftable.as_ref()?;
        let operations = [
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
        ];
        let (_, operation) = operations
            .into_iter()
            .find(|(name, _)| matches!(table.id_of(name), Ok(Some(_))))?;
        Some(operation)
    }
}

fn commit_of(git: &gix::Repository, id: ObjectId) -> Option<ObjectId> {
    Some(git.find_object(id).ok()?.peel_to_commit().ok()?.id)
}

/// The commit whose id starts with `id`. The text comes from files, so it is never read as a
/// revision, which could search all history.
pub(crate) fn resolve(git: &gix::Repository, id: &str) -> Option<ObjectId> {
    let padded = format!("{id:0<width$}", width = git.object_hash().len_in_hex());
    let padded = ObjectId::from_hex(padded.as_bytes()).ok()?;
    let prefix = gix::hash::Prefix::new(&padded, id.len()).ok()?;
    commit_of(git, git.objects.lookup_prefix(prefix, None).ok()??.ok()?)
}
