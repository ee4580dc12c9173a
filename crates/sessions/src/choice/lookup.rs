//! Finds a session by its id or path, and the sub-agents that it started.

use std::path::Path;

use ctx_transcript::{Found, Scope, Source};
use jiff::Timestamp;

use crate::{Context, Error, Result};

const EVERYWHERE: Scope = Scope {
    roots: Vec::new(),
    subagents: true,
    session: None,
};

/// The sessions in `scope` whose files are named after `id`, identified.
fn named_after(context: Context, scope: &Scope, id: &str) -> Vec<Source> {
    let scope = scope.of_session(id);
    let is_likely = |source: &Source| scope.may_name(&source.about.id);
    identified(context, context.find(&scope), is_likely)
}

/// The sessions that were `found` and are wanted by their listing, identified.
fn identified(context: Context, found: Found, is_wanted: impl Fn(&Source) -> bool) -> Vec<Source> {
    let mut sources = found.sources;
    sources.retain(is_wanted);
    let listed = context.project.catalog().identify(sources, &mut Vec::new());
    listed.into_iter().map(|listed| *listed.source).collect()
}

/// The session with this path, id or start of an id, in any project, or else the one of this
/// project with this title, branch or pull request.
pub fn find_session(context: Context, name: &str) -> Result<Source> {
    let missing = || Error::NoSuchSession(name.to_owned());
    let path = Path::new(name);
    let open = || {
        let sessions = Source::open(path)?.into_iter();
        let first = sessions.min_by_key(|source| source.about.parent.is_some());
        first.ok_or_else(missing)
    };
    if path.is_file() || path.is_absolute() {
        return open();
    }
    if name.is_empty() {
        return Err(missing());
    }

    // A file's name usually holds the id, which spares opening the others.
    for scope in [context.project.scope(), &EVERYWHERE] {
        if let Some(source) = with_id(name, named_after(context, scope, name))? {
            return Ok(source);
        }
    }
    if let Some(source) = super::names::find(context, name)? {
        return Ok(source);
    }
    // A branch may have a slash or a dot too, so only an ending tells a mistyped file from one.
    let is_an_ending = |ending: &str| ending.bytes().all(|byte| byte.is_ascii_alphabetic());
    if path
        .extension()
        .and_then(|it| it.to_str())
        .is_some_and(is_an_ending)
    {
        return open();
    }
    let all = identified(context, context.find(&EVERYWHERE), |_| true);
    with_id(name, all)?.ok_or_else(missing)
}

/// The one of `sources` whose id is `name`, or starts with it.
fn with_id(name: &str, mut sources: Vec<Source>) -> Result<Option<Source>> {
    sources.retain(|source| source.about.id.starts_with(name));
    check_unique(name, &sources)?;
    let unlikeness = |source: &Source| (source.about.id != name, source.is_stub());
    Ok(sources.into_iter().min_by_key(unlikeness))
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
        session: None,
    };
    let scope = scope.of_session(&parent.about.id);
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

    let mut found = named_after(context, context.project.scope(), id);
    found.retain(|source| source.about.id == id);
    // An agent that has changed its folder is still filed under the one that it started in.
    if found.is_empty() && path.is_none() {
        found = named_after(context, &Scope::default(), id);
        found.retain(|source| source.about.id == id);
    }
    found.into_iter().min_by_key(Source::is_stub).or(named)
}
