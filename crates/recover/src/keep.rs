//! Keeps, lists and removes the user's copies of sessions. This module is internal and offers no
//! stable interface.

use std::collections::HashSet;
use std::path::PathBuf;

pub use ctx_transcript::kept::Outcome;
use ctx_transcript::{Scope, Source, kept};
use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use crate::browse::named_or_current;
use crate::choice::subagents;
use crate::{Context, Error, Result};

/// Which sessions to keep.
#[derive(Clone, Copy, Debug)]
pub enum Which<'a> {
    /// The one that `ctx remember` picks.
    Current,
    /// The one with this id or path.
    Named(&'a str),
    /// All of this project's.
    All,
}

/// A kept session.
#[derive(Debug, Serialize)]
pub struct Copy {
    /// The id of its agent.
    pub agent: String,
    /// Its whole id.
    pub id: String,
    /// The session that started it, if it is a sub-agent's.
    pub parent: Option<String>,
    /// The folder that it ran in.
    pub folder: Option<PathBuf>,
    /// When it was last written to.
    pub at: Timestamp,
    /// The file of the copy.
    pub path: PathBuf,
    /// The size of that file.
    pub bytes: u64,
    /// What keeping it has just done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
}

/// Some copies, and why others are missing.
#[derive(Debug, Default, Serialize)]
pub struct Copies {
    /// The newest first.
    pub sessions: Vec<Copy>,
    /// One for each session that could not be kept or read.
    pub warnings: Vec<String>,
}

impl Copy {
    fn at(path: PathBuf, outcome: Option<Outcome>) -> ctx_transcript::Result<Self> {
        let header = kept::header(&path)?;
        Ok(Self {
            agent: header.agent,
            id: header.about.id,
            parent: header.about.parent,
            folder: header.about.folder,
            at: header.modified,
            bytes: path.metadata().map_or(0, |file| file.len()),
            path,
            outcome,
        })
    }
}

impl FromIterator<ctx_transcript::Result<Copy>> for Copies {
    fn from_iter<I: IntoIterator<Item = ctx_transcript::Result<Copy>>>(results: I) -> Self {
        let mut copies = Self::default();
        for result in results {
            match result {
                Ok(copy) => copies.sessions.push(copy),
                Err(error) => copies.warnings.push(error.to_string()),
            }
        }
        copies
            .sessions
            .sort_by_key(|copy| std::cmp::Reverse(copy.at));
        copies
    }
}

fn sources(context: Context, which: Which) -> Result<Vec<Source>> {
    let source = match which {
        Which::All => {
            let scope = Scope {
                subagents: true,
                ..context.project.scope().clone()
            };
            let mut all: Vec<_> = context.find(&scope).confirmed(&scope).collect();
            all.retain(|it| !it.is_stub() && (context.allow_private || !it.may_be_private()));
            // A rewind may leave an older file of the same session.
            let mut seen = HashSet::new();
            all.retain(|it| seen.insert((it.agent().id, it.about.id.clone())));
            return Ok(all);
        }
        Which::Named(name) => named_or_current(context, Some(name))?,
        Which::Current => named_or_current(context, None)?,
    };
    if source.may_be_private() && !context.allow_private {
        return Err(Error::Private);
    }
    let mut all = subagents(context, &source, None);
    all.push(source);
    Ok(all)
}

/// Keeps sessions, each with its sub-agents.
pub fn keep(context: Context, which: Which) -> Result<Copies> {
    let homes = context.homes;
    let keep = |source: &Source| {
        let outcome = kept::keep(homes, source)?;
        Copy::at(kept::path_of(homes, source), Some(outcome))
    };
    let results: Vec<_> = sources(context, which)?.par_iter().map(keep).collect();
    Ok(results.into_iter().collect())
}

/// The copies of every project.
pub fn list(context: Context) -> Copies {
    let paths = kept::paths(context.homes, &Scope::default());
    paths.into_iter().map(|path| Copy::at(path, None)).collect()
}

/// Removes the copy of the session whose id starts with `name`, and those of its sub-agents.
pub fn remove(context: Context, name: &str) -> std::result::Result<Copies, String> {
    let mut sessions = list(context).sessions;
    let mut ids: Vec<_> = sessions.iter().map(|copy| copy.id.clone()).collect();
    ids.retain(|id| !name.is_empty() && id.starts_with(name));
    let id = match ids.as_slice() {
        [only] => only,
        _ if ids.iter().any(|id| id == name) => name,
        [] => {
            return Err(format!(
                "no kept session has the id `{name}`; `ctx session keep --list` shows them"
            ));
        }
        _ => {
            return Err(format!(
                "`{name}` is the start of several kept sessions' ids; give more of it"
            ));
        }
    };
    sessions.retain(|copy| copy.id == id || copy.parent.as_deref() == Some(id));
    for copy in &sessions {
        std::fs::remove_file(&copy.path)
            .map_err(|error| format!("{}: {error}", copy.path.display()))?;
    }
    let folders: Vec<_> = sessions
        .iter()
        .filter_map(|copy| copy.folder.clone())
        .collect();
    context.project.catalog().forget_deleted(&folders, &[]);
    Ok(Copies {
        sessions,
        warnings: Vec::new(),
    })
}
