//! Keeps, lists and removes the user's copies of sessions.

use std::collections::HashSet;
use std::path::PathBuf;

use ctx_text::Complaint;
pub use ctx_transcript::kept::Outcome;
use ctx_transcript::kept::{self, Lock};
use ctx_transcript::{Scope, Source};
use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use crate::choice::named_or_current;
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
    /// The session that started it, if it is a sub-agent's, or that it is an earlier version of.
    pub parent: Option<String>,
    /// It holds what its parent's transcript held before that was rewritten.
    pub is_earlier: bool,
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
    fn at(path: PathBuf, outcome: Option<Outcome>) -> Self {
        let label = kept::label(&path);
        Self {
            agent: label.agent,
            is_earlier: kept::is_earlier(&label.about),
            id: label.about.id,
            parent: label.about.parent,
            folder: label.about.folder,
            at: label.modified,
            bytes: path.metadata().map_or(0, |file| file.len()),
            path,
            outcome,
        }
    }
}

impl Copies {
    fn new(mut sessions: Vec<Copy>, warnings: Vec<String>) -> Self {
        sessions.sort_by_key(|copy| (std::cmp::Reverse(copy.at), copy.is_earlier));
        Self { sessions, warnings }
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
            all.retain(|it| !kept::is_earlier(&it.about));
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
    let sources = sources(context, which)?;
    let homes = context.homes;
    let lock = Lock::take(homes)?;
    let keep = |source| kept::keep(&lock, homes, source);
    let results: Vec<_> = sources.par_iter().map(keep).collect();
    let mut sessions = Vec::new();
    let mut warnings = Vec::new();
    for result in results {
        match result {
            Ok(kept) => {
                sessions.push(Copy::at(kept.path, Some(kept.outcome)));
                let earlier = kept
                    .earlier
                    .map(|it| Copy::at(it, Some(Outcome::Unchanged)));
                sessions.extend(earlier);
            }
            Err(error) => warnings.push(error.to_string()),
        }
    }
    Ok(Copies::new(sessions, warnings))
}

fn all_copies(context: Context) -> Vec<Copy> {
    let paths = kept::paths(context.homes, &Scope::default());
    paths.into_iter().map(|path| Copy::at(path, None)).collect()
}

/// The copies of every project, with a warning for each that cannot be read whole.
pub fn list(context: Context) -> Copies {
    let sessions = all_copies(context);
    let faults = sessions
        .par_iter()
        .filter_map(|it| kept::check(&it.path).err());
    let warnings = faults.map(|error| error.to_string()).collect();
    Copies::new(sessions, warnings)
}

/// Removes the copy of the session whose id starts with `name`, with its earlier versions and the
/// copies of its sub-agents.
pub fn remove(context: Context, name: &str) -> std::result::Result<Copies, Complaint> {
    let lock = Lock::take(context.homes).map_err(|error| error.to_string())?;
    let all = all_copies(context);
    let id = whole_id(&all, name)?;
    let sessions = family(all, id);
    for copy in &sessions {
        lock.remove(&copy.path).map_err(|error| error.to_string())?;
    }
    let folders: Vec<_> = sessions
        .iter()
        .filter_map(|copy| copy.folder.clone())
        .collect();
    context.project.catalog().forget_deleted(&folders, &[]);
    Ok(Copies::new(sessions, Vec::new()))
}

/// Those of `copies` that are of the session `id`, or descend from it.
fn family(mut copies: Vec<Copy>, id: String) -> Vec<Copy> {
    let mut family = Vec::new();
    let mut ids = vec![id];
    while let Some(id) = ids.pop() {
        for copy in copies.extract_if(.., |it| it.id == id || it.parent.as_ref() == Some(&id)) {
            ids.push(copy.id.clone());
            family.push(copy);
        }
    }
    family
}

/// The id that starts with `name`, of a copy or of a session that has only earlier versions left.
fn whole_id(copies: &[Copy], name: &str) -> std::result::Result<String, Complaint> {
    let earlier = copies.iter().filter(|copy| copy.is_earlier);
    let parents = earlier.filter_map(|copy| copy.parent.as_deref());
    let mut ids: Vec<_> = copies.iter().map(|copy| &*copy.id).chain(parents).collect();
    ids.retain(|id| !name.is_empty() && id.starts_with(name));
    ids.sort_unstable();
    ids.dedup();
    match ids.as_slice() {
        [only] => Ok((*only).to_owned()),
        _ if ids.contains(&name) => Ok(name.to_owned()),
        [] => Err(
            Complaint::new(format!("no kept session has the id `{name}`"))
                .hint("`ctx session keep --list` shows them"),
        ),
        _ => Err(Complaint::new(format!(
            "`{name}` is the start of several kept sessions' ids"
        ))
        .hint("give more of it")),
    }
}
