//! The files that a session changed, and what git says of them now.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use ctx_event::Event;
use jiff::Timestamp;
use serde::Serialize;

use crate::repository::Git;
use crate::shell;

/// How many of the latest commands are searched for changes to the uncommitted files, and for how many files.
const MAX_COMMANDS: usize = 300;
const MAX_DIRTY: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FileState {
    Uncommitted,
    Committed,
    /// It is not there any more.
    Missing,
    /// Git has nothing to say: the file is ignored, outside the project or back as it was, or there is no git.
    Unknown,
}

#[derive(Debug, Serialize)]
pub(crate) struct Edit {
    /// From the project's root, if it is within it.
    pub path: String,
    pub state: FileState,
    pub at: Option<Timestamp>,
}

/// `path`, which was given in `folder`, from `root` if it is within it.
pub(crate) fn from_root(path: &str, folder: &Path, root: &Path) -> String {
    let mut full = PathBuf::new();
    for part in folder.join(path).components() {
        if part != Component::ParentDir || !full.pop() {
            full.push(part);
        }
    }
    // The agent may have reached the project through a link.
    let real = || {
        Some(
            folder
                .canonicalize()
                .ok()?
                .join(full.strip_prefix(folder).ok()?),
        )
    };
    let full = if full.starts_with(root) {
        full.clone()
    } else {
        real().unwrap_or_else(|| full.clone())
    };
    full.strip_prefix(root)
        .unwrap_or(&full)
        .to_string_lossy()
        .replace('\\', "/")
}

/// The most recently edited first. Sub-agents' edits and those made by shell commands come last.
pub(super) fn edits<'a>(
    events: &[&'a Event],
    delegated: impl Iterator<Item = &'a Event>,
    folder: &Path,
    root: &Path,
    git: Option<&Git>,
) -> Vec<Edit> {
    let (mut given, mut seen, mut edits) = (HashSet::new(), HashSet::new(), Vec::new());
    let mut add = |path: String, at: Option<Timestamp>| {
        if seen.insert(path.clone()) {
            let state = match git {
                Some(git) if git.is_dirty(&path) => FileState::Uncommitted,
                Some(git) if git.commit_of(&path, at).is_some() => FileState::Committed,
                Some(_) if root.join(&path).symlink_metadata().is_err() => FileState::Missing,
                _ => FileState::Unknown,
            };
            edits.push(Edit { path, state, at });
        }
    };
    let all: Vec<_> = events.iter().rev().copied().chain(delegated).collect();
    for event in &all {
        let paths = event
            .call()
            .map_or(&[][..], |call| call.edited())
            .iter()
            .filter(|path| given.insert(*path));
        paths.for_each(|path| add(from_root(path, folder, root), event.at));
    }
    if let Some(git) = git.filter(|git| !git.dirty.is_empty()) {
        let commands = all.iter().filter_map(|event| {
            Some((
                event.at,
                event
                    .call()
                    .filter(|call| call.status() == Some(ctx_event::Status::Ok))?
                    .command()?,
            ))
        });
        for (at, command) in commands.take(MAX_COMMANDS) {
            let changed: Vec<_> = shell::steps(command)
                .iter()
                .flat_map(shell::Step::changed_paths)
                .map(|path| from_root(&path, folder, root))
                .collect();
            let is_changed = |file: &&ctx_repo::DirtyFile| {
                changed
                    .iter()
                    .any(|path| !path.is_empty() && Path::new(&file.path).starts_with(path))
            };
            git.dirty
                .iter()
                .take(MAX_DIRTY)
                .filter(is_changed)
                .for_each(|file| add(file.path.clone(), at));
        }
    }
    edits
}
