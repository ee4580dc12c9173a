//! Finds a session by its id or path, and the sub-agents that it started.

use std::path::Path;

use ctx_transcript::{Homes, Scope, Source};
use jiff::Timestamp;

use crate::{Context, Error, Result};

/// The session with this path, id or start of an id, in any project.
pub(crate) fn find_session(context: Context, name: &str) -> Result<Source> {
    let path = Path::new(name);
    if path.is_file() || path.components().count() > 1 || path.extension().is_some() {
        let sessions = Source::open(path)?;
        return sessions
            .iter()
            .find(|source| source.about.parent.is_none())
            .or(sessions.first())
            .cloned()
            .ok_or_else(|| Error::NoSuchSession(name.to_owned()));
    }
    let start = &name[..name.floor_char_boundary(8)];
    let everywhere = Scope {
        roots: Vec::new(),
        subagents: true,
    };
    for (scope, by_name) in [
        (context.project.scope(), true),
        (&everywhere, true),
        (&everywhere, false),
    ] {
        let mut found = ctx_transcript::find(context.homes, scope);
        found
            .sources
            .retain(|source| !by_name || source.about.id.contains(start));
        let mut matches: Vec<_> = found
            .confirmed(&everywhere)
            .filter(|source| !name.is_empty() && source.about.id.starts_with(name))
            .collect();
        let mut ids: Vec<_> = matches
            .iter()
            .map(|source| source.about.id.clone())
            .collect();
        ids.sort();
        ids.dedup();
        if ids.len() > 1 && !ids.iter().any(|id| id == name) {
            return Err(Error::AmbiguousSession {
                id: name.to_owned(),
                candidates: ctx_text::brief(&ids.join(", "), 200),
            });
        }
        // Gemini writes a stub beside a session that it resumes.
        matches.sort_by_key(|source| (source.about.id != name, source.size < 1_000));
        if let Some(source) = matches.into_iter().next() {
            return Ok(source);
        }
    }
    Err(Error::NoSuchSession(name.to_owned()))
}

/// The sub-agents that `parent` started, oldest first.
pub(crate) fn subagents(homes: &Homes, parent: &Source, started: Option<Timestamp>) -> Vec<Source> {
    let everywhere = Scope {
        roots: Vec::new(),
        subagents: true,
    };
    let mut found = ctx_transcript::find(
        homes,
        &Scope {
            roots: parent.about.folder.iter().cloned().collect(),
            subagents: true,
        },
    );
    found.sources.retain(|source| {
        source.agent() == parent.agent()
            && started.is_none_or(|start| source.modified.as_second() >= start.as_second())
    });
    let mut children: Vec<_> = found
        .confirmed(&everywhere)
        .filter(|source| parent.is_parent_of(source))
        .collect();
    children.reverse();
    children
}

/// Hooks name a transcript that may not exist yet, or only a stub of it.
pub(crate) fn own_source(context: Context, id: &str, path: Option<&Path>) -> Option<Source> {
    let at_path = path.and_then(|path| {
        Source::open(path)
            .ok()?
            .into_iter()
            .find(|source| !source.in_database() || source.about.id == id)
    });
    at_path
        .filter(|source| source.size >= 1_000 || source.agent().id != "gemini")
        .or_else(|| {
            let scope = context.project.scope();
            let mut found = ctx_transcript::find(context.homes, scope);
            found.sources.retain(|source| {
                !id.is_empty() && source.about.id.contains(&id[..id.floor_char_boundary(8)])
            });
            found
                .confirmed(scope)
                .filter(|source| source.about.id == id)
                .min_by_key(|source| source.size < 1_000)
        })
}
