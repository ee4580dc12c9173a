//! The list of sessions that `ctx session list` prints.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::catalog::Listed as Outlined;
use ctx_step::Chat;
use ctx_transcript::{Scope, Source};
use jiff::Timestamp;
use serde::Serialize;

use crate::choice::state_of;
use crate::roots::Place;
use crate::{Context, Row, State};

/// One session in a list.
#[derive(Debug, Serialize)]
pub struct Listed {
    /// The id of its agent.
    pub agent: &'static str,
    /// Its whole id.
    pub id: String,
    /// The user's name for it, else the host's, unless that is private.
    pub title: Option<String>,
    /// The branch that it was last on.
    pub branch: Option<String>,
    /// How a list shows it.
    #[serde(skip)]
    pub row: Row,
    /// The file that holds it.
    pub path: String,
    /// The folder that it started in.
    pub folder: Option<String>,
    /// Set if it ran in another worktree of this repository.
    pub worktree: Option<String>,
    /// It ran in this project.
    pub in_project: bool,
    /// The chat that it serves.
    pub channel: Option<String>,
    /// When it was last active.
    pub ended: Timestamp,
    /// The start of its last request, unless that is private.
    pub last_request: Option<String>,
    /// How its last turn stands, if it has had a request.
    pub state: Option<State>,
    /// The ids of the sub-agents that it started.
    pub subagents: Vec<String>,
}

/// The newest sessions.
pub struct Listing {
    /// The newest first.
    pub sessions: Vec<Listed>,
    /// How many older sessions the limit left out.
    pub more: usize,
    /// What could not be read.
    pub warnings: Vec<String>,
}

/// The newest sessions of this project, or with `everywhere` of the machine.
pub fn list(context: Context, everywhere: bool, agent: Option<&str>, limit: usize) -> Listing {
    let scope = Scope {
        roots: if everywhere {
            Vec::new()
        } else {
            context.project.scope().roots.clone()
        },
        subagents: true,
        session: None,
    };
    let mut found = ctx_transcript::find(context.homes, &scope);
    found.sources.retain(|source| {
        agent.is_none_or(|id| source.agent().id == id)
            && context.since.is_none_or(|since| source.modified >= since)
    });
    let mut warnings: Vec<_> = found.problems.iter().map(ToString::to_string).collect();
    let catalog = context.project.catalog();
    let mut all = catalog.identify(found.sources, &mut warnings);
    if agent.is_none() && context.since.is_none() {
        catalog.forget_deleted(&scope.roots, &all);
    }
    all.retain(|it| {
        it.source.is_recognised() && (it.source.is_filed_in_scope() || scope.holds(&it.source))
    });

    let (children, mut parents): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|it| it.source.about.parent.is_some());
    let mut seen = HashSet::new();
    parents.retain(|Outlined { source, .. }| {
        source.is_stub() || seen.insert((source.agent().id, source.about.id.clone()))
    });
    let more = parents.len().saturating_sub(limit);
    parents.truncate(limit);
    catalog.outline(&mut parents, None, &|_, _| {});

    let children: Vec<_> = children.into_iter().map(|child| *child.source).collect();
    let mut sessions: Vec<_> = parents
        .iter()
        .filter_map(|it| describe(context, it, &children))
        .collect();
    sessions.retain(|session| everywhere || session.in_project);
    sessions.sort_by_key(|session| Reverse(session.ended));
    Listing {
        sessions,
        more,
        warnings,
    }
}

/// `None` for a session in which nothing was said.
fn describe(context: Context, listed: &Outlined, children: &[Source]) -> Option<Listed> {
    let (source, outline) = (&listed.source, listed.outline.as_ref()?);
    let about = &source.about;
    let place = context
        .project
        .roots()
        .place_of_session(about.folder.as_deref(), &outline.folder);
    let may_quote = context.allow_private || !about.chat.as_ref().is_some_and(Chat::is_private);
    let state = state_of(&outline.end, outline.ended, false, context.clock);
    let own_children = children.iter().filter(|child| source.is_parent_of(child));
    let mut row = Row::of(source, outline);
    if !may_quote {
        row = row.without_words();
    }
    (!outline.is_empty).then(|| Listed {
        title: row.title.clone().map(String::from),
        branch: row.branch.clone().map(String::from),
        row,
        agent: source.agent().id,
        id: about.id.clone(),
        path: source.path.display().to_string(),
        folder: about
            .folder
            .as_ref()
            .map(|folder| folder.display().to_string()),
        in_project: place != Place::Elsewhere,
        worktree: match place {
            Place::Worktree(root) => Some(root.display().to_string()),
            Place::Here | Place::Elsewhere => None,
        },
        channel: about.chat.as_ref().map(Chat::label),
        ended: outline.ended.unwrap_or(source.modified),
        state: outline.request.is_some().then_some(state),
        last_request: outline
            .request
            .clone()
            .filter(|_| may_quote)
            .map(String::from),
        subagents: own_children.map(|child| child.about.id.clone()).collect(),
    })
}
