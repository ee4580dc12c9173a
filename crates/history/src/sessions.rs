//! The sessions that may have worked on a project's files, and those files' names in git.

use std::path::Path;

use ctx_transcript::{Scope, Source};
use jiff::Timestamp;

use ctx_sessions::{Context, Project};

/// Agents make worktrees in these folders of a project, and remove them before git is asked.
const WORKTREE_FOLDERS: [&str; 2] = [".claude/worktrees/", ".worktrees/"];

/// The sessions of the project that were written to from `since` on, with their sub-agents, newest
/// first. `with_nearby` adds those that may have worked on it from another folder, such as the one
/// above. What cannot be read is added to `warnings`.
pub(super) fn of_project(
    context: Context,
    scope: &Scope,
    since: Timestamp,
    with_nearby: bool,
    warnings: &mut Vec<String>,
) -> Vec<Source> {
    let scope = Scope {
        subagents: true,
        ..scope.clone()
    };
    let mut found = context.find(&scope);
    warnings.extend(found.problems.iter().map(ToString::to_string));
    found.sources.retain(|source| source.modified >= since);
    let listed = context.project.catalog().identify(found.sources, warnings);
    let is_wanted = |source: &Source| {
        (scope.holds(source)
            || source.is_filed_in_scope()
            || (with_nearby && scope.borders(source)))
            && (context.allow_private || !source.may_be_private())
    };
    listed
        .into_iter()
        .map(|it| *it.source)
        .filter(is_wanted)
        .collect()
}

/// The place in `sources` of the session that the user ran: that at `place`, or what started it.
pub(super) fn topmost(sources: &[Source], mut place: usize) -> usize {
    const MAX_DEPTH: usize = 8;
    for _ in 0..MAX_DEPTH {
        let child = &sources[place];
        let parent = || sources.iter().position(|it| it.is_parent_of(child));
        match child.about.parent.as_ref().and_then(|_| parent()) {
            Some(parent) => place = parent,
            None => break,
        }
    }
    place
}

/// `path` from the root of whichever of the project's worktrees holds it.
pub(super) fn within_project(project: &Project, path: &str) -> Option<String> {
    let name = ctx_files::path::below(&project.scope().roots, Path::new(path))?;
    let in_worktree = WORKTREE_FOLDERS
        .iter()
        .find_map(|folder| name.strip_prefix(folder));
    match in_worktree.map(|rest| rest.split_once('/').unwrap_or_default()) {
        Some((_, inner)) => Some(inner.to_owned()),
        None => Some(name),
    }
}
