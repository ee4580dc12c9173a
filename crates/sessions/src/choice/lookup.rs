//! Finds a session by its id or path, and the sub-agents that it started.

use std::path::Path;

use ctx_transcript::{Found, Scope, Source};
use jiff::Timestamp;

use crate::{Context, Error, Result};

const EVERYWHERE: Scope = Scope {
    roots: Vec::new(),
    subagents: true,
};

/// The start of an id, which is all that some agents put in a file's name.
fn start_of(id: &str) -> &str {
    &id[..id.floor_char_boundary(8)]
}

/// The sessions that were `found` and are wanted by their listing, identified.
fn identified(context: Context, found: Found, is_wanted: impl Fn(&Source) -> bool) -> Vec<Source> {
    let mut sources = found.sources;
    sources.retain(is_wanted);
    let listed = context.project.catalog().identify(sources, &mut Vec::new());
    listed.into_iter().map(|listed| *listed.source).collect()
}

/// The session with this path, id or start of an id, in any project.
pub fn find_session(context: Context, name: &str) -> Result<Source> {
    let missing = || Error::NoSuchSession(name.to_owned());
    let path = Path::new(name);
    if path.is_file() || path.components().count() > 1 || path.extension().is_some() {
        let sessions = Source::open(path)?.into_iter();
        return sessions
            .min_by_key(|source| source.about.parent.is_some())
            .ok_or_else(missing);
    }
    if name.is_empty() {
        return Err(missing());
    }

    // A file's name usually holds the id, which spares opening the others.
    let searches = [
        (context.project.scope(), true),
        (&EVERYWHERE, true),
        (&EVERYWHERE, false),
    ];
    for (scope, by_name) in searches {
        let is_likely = |source: &Source| !by_name || source.about.id.contains(start_of(name));
        let mut matches = identified(context, context.find(scope), is_likely);
        matches.retain(|source| source.about.id.starts_with(name));
        check_unique(name, &matches)?;
        let unlikeness = |source: &Source| (source.about.id != name, source.is_stub());
        if let Some(source) = matches.into_iter().min_by_key(unlikeness) {
            return Ok(source);
        }
    }
    Err(missing())
}

fn check_unique(name: &str, matches: &[Source]) -> Result<()> {
    let mut ids: Vec<_> = matches
        .iter()
        .map(|source| source.about.id.as_str())
        .collect();
    ids.sort_unstable();
    ids.dedup();
    if ids.len() > 1 && !ids.contains(&name) {
        return Err(Error::AmbiguousSession {
            id: name.to_owned(),
            candidates: ctx_text::brief(&ids.join(", "), 200),
        });
    }
    Ok(())
}

/// The sub-agents that `parent` has started since `started`, oldest first.
pub fn subagents(context: Context, parent: &Source, started: Option<Timestamp>) -> Vec<Source> {
    let scope = Scope {
        roots: parent.about.folder.iter().cloned().collect(),
        subagents: true,
    };
    let may_be_child = |source: &Source| {
        let is_recent =
            started.is_none_or(|start| source.modified.as_second() >= start.as_second());
        (is_recent && source.path != parent.path) || source.in_database()
    };
    let mut found = parent.spec().find_recent(context.homes, &scope);
    if found.newest_left_out > started {
        found = parent.spec().find_all(context.homes, &scope);
    }
    let mut children = identified(context, found, may_be_child);
    children.retain(|source| parent.is_parent_of(source));
    children.reverse();
    children
}

/// The caller's own session. A hook may name a transcript that does not exist yet, or only a stub.
pub(super) fn own_source(context: Context, id: &str, path: Option<&Path>) -> Option<Source> {
    let at_path = path
        .and_then(|path| Source::open(path).ok())
        .unwrap_or_default();
    let is_own = |source: &Source| !source.in_database() || source.about.id == id;
    let named = at_path.into_iter().find(is_own);
    if named.as_ref().is_some_and(|source| !source.is_stub()) || id.is_empty() {
        return named;
    }

    let is_likely = |source: &Source| source.about.id.contains(start_of(id));
    let mut found = identified(context, context.find(context.project.scope()), is_likely);
    found.retain(|source| source.about.id == id);
    // An agent that has changed its folder is still filed under the one that it started in.
    if found.is_empty() && path.is_none() {
        found = identified(context, context.find(&Scope::default()), is_likely);
        found.retain(|source| source.about.id == id);
    }
    found.into_iter().min_by_key(Source::is_stub).or(named)
}
