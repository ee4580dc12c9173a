//! Compares the worktree with the index.
//!
//! gix's status iterator would start one more thread, and look for submodules in three places.
//! In a small repository that costs as much as the comparison, so the step below it is called.

use std::sync::atomic::AtomicBool;

use gix::bstr::BStr;
use gix::dir::walk::EmissionMode;
use gix::status::index_worktree::Options;
use gix::status::plumbing::index_as_worktree::traits::{FastEq, SubmoduleStatus};
use gix::status::plumbing::index_as_worktree_with_renames::{Entry, Recorder};

/// Fewer files than this are compared sooner than more threads are started.
const MANY_FILES: usize = 2_000;

/// A file that differs from the last commit, in the index or in the worktree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DirtyFile {
    /// From the root, with forward slashes.
    pub path: String,
    /// Whether git does not track the file yet.
    pub untracked: bool,
}

/// Leaves submodules to the caller, since gix cannot read the references of every one.
#[derive(Clone)]
struct SkipSubmodules;

impl SubmoduleStatus for SkipSubmodules {
    type Output = gix::submodule::Status;

    fn status(&mut self, _: &gix::index::Entry, _: &BStr) -> gix::Result<Option<Self::Output>> {
        Ok(None)
    }
}

/// The files that are changed, deleted or untracked.
pub(crate) fn changes(
    git: &gix::Repository,
    index: &gix::index::State,
) -> gix::Result<Vec<DirtyFile>> {
    let options = Options {
        // A new file is uncommitted work, whether or not the user wants git to list it.
        dirwalk_options: Some(
            git.dirwalk_options()?
                .emit_untracked(EmissionMode::Matching),
        ),
        thread_limit: (index.entries().len() < MANY_FILES).then_some(1),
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
        SkipSubmodules,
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
