//! Compares the worktree with the index.
//!
//! gix's status iterator would start one more thread, and look for submodules in three places.
//! In a small repository that costs as much as the comparison, so the step below it is called.

use std::sync::atomic::AtomicBool;

use gix::bstr::BStr;
use gix::dir::walk::EmissionMode;
use gix::status::Submodule;
use gix::status::index_worktree::{BuiltinSubmoduleStatus, Options};
use gix::status::plumbing::index_as_worktree::traits::{FastEq, SubmoduleStatus};
use gix::status::plumbing::index_as_worktree_with_renames::{Entry, Recorder};

/// A file that differs from the last commit, in the index or in the worktree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DirtyFile {
    /// From the root, with forward slashes.
    pub path: String,
    /// Whether git does not track the file yet.
    pub untracked: bool,
}

/// Tells whether a submodule is at another commit. It is `None` where there are no submodules.
#[derive(Clone)]
struct Submodules(Option<BuiltinSubmoduleStatus>);

impl Submodules {
    fn of(git: &gix::Repository) -> gix::Result<Self> {
        let only_commits = Submodule::Given {
            ignore: gix::submodule::config::Ignore::Dirty,
            check_dirty: false,
        };
        let status = BuiltinSubmoduleStatus::new(git.clone().into_sync(), only_commits)?;
        Ok(Self(Some(status)))
    }
}

impl SubmoduleStatus for Submodules {
    type Output = gix::submodule::Status;

    fn status(
        &mut self,
        entry: &gix::index::Entry,
        path: &BStr,
    ) -> gix::Result<Option<Self::Output>> {
        match &mut self.0 {
            Some(submodules) => submodules.status(entry, path),
            None => Ok(None),
        }
    }
}

/// The files that are changed, deleted or untracked.
pub(crate) fn changes(
    git: &gix::Repository,
    index: &gix::index::State,
    has_submodules: bool,
) -> gix::Result<Vec<DirtyFile>> {
    let submodules = if has_submodules {
        Submodules::of(git)?
    } else {
        Submodules(None)
    };
    let options = Options {
        // A new file is uncommitted work, whether or not the user wants git to list it.
        dirwalk_options: Some(
            git.dirwalk_options()?
                .emit_untracked(EmissionMode::Matching),
        ),
        ..Options::default()
    };

    let mut found = Recorder {
        records: Vec::new(),
    };
    git.index_worktree_status(
        index,
        None::<&BStr>,
        &mut found,
        FastEq,
        submodules,
        &mut gix::progress::Discard,
        &AtomicBool::new(false),
        options,
    )?;
    let changed = found
        .records
        .iter()
        .filter(|entry| entry.summary().is_some());
    let file = |entry: &Entry<_, _>| DirtyFile {
        path: entry.destination_rela_path().to_string(),
        untracked: matches!(entry, Entry::DirectoryContents { .. }),
    };
    Ok(changed.map(file).collect())
}
