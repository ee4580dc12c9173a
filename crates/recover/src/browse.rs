//! Sessions for a reader to browse: a list of them, and one as a conversation.

use std::path::PathBuf;

use ctx_event::{Agent, Conversation, Ending, Event, Kind, Status};
use ctx_text::{brief, clean, count};
use ctx_transcript::{Detail, Position, Scope, Source};
use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use crate::lookup::{find_session, subagents};
use crate::session::Turn;
use crate::withhold::guard_private;
use crate::{Context, Error, Result, State, Wanted};

#[derive(Debug, Serialize)]
pub struct Listed {
    pub agent: &'static str,
    pub id: String,
    pub path: String,
    pub folder: Option<String>,
    /// Set if it ran in another worktree of this repository.
    pub worktree: Option<String>,
    pub in_project: bool,
    pub channel: Option<String>,
    pub ended: Timestamp,
    pub last_request: Option<String>,
    pub state: Option<State>,
    /// The ids of the sub-agents that it started.
    pub subagents: Vec<String>,
}

pub struct Listing {
    pub sessions: Vec<Listed>,
    /// How many older sessions the limit left out.
    pub more: usize,
    pub warnings: Vec<String>,
}

/// The newest sessions of this project, or with `everywhere` of the machine.
pub fn list(context: Context, everywhere: bool, agent: Option<&str>, limit: usize) -> Listing {
    let own = context.project.scope();
    let scope = Scope {
        roots: if everywhere {
            Vec::new()
        } else {
            own.roots.clone()
        },
        subagents: true,
    };
    let mut found = ctx_transcript::find(context.homes, &scope);
    found.sources.retain(|source| {
        agent.is_none_or(|id| source.agent().id == id)
            && context.since.is_none_or(|since| source.modified >= since)
    });
    let (children, mut parents): (Vec<_>, Vec<_>) = found
        .confirmed(&scope)
        .partition(|source| source.about.parent.is_some());
    let mut seen = std::collections::HashSet::new();
    parents.retain(|source| {
        source.is_recognised()
            && (source.size < 1_000 || seen.insert((source.agent().id, source.about.id.clone())))
    });
    let (clock, allow_private) = (context.clock, context.allow_private);
    let describe = |source: &Source| -> ctx_transcript::Result<Option<Listed>> {
        let mut end = source.read_last(256 << 10)?;
        if end.coverage.cut.is_some() && !end.events.iter().any(|event| event.request().is_some()) {
            end = source.read()?;
        }
        let turn = Turn::new(
            &end.events
                .iter()
                .filter(|event| !event.rewound)
                .collect::<Vec<_>>(),
            &end,
            false,
            clock,
        );
        let root = source
            .about
            .folder
            .as_deref()
            .and_then(|folder| own.root_of(folder));
        let may_quote = allow_private
            || !end
                .about
                .chat
                .as_ref()
                .is_some_and(ctx_event::Chat::is_private);
        Ok((!end.events.is_empty()).then(|| Listed {
            agent: end.agent.id,
            id: end.about.id.clone(),
            path: end.path.display().to_string(),
            folder: end
                .about
                .folder
                .as_ref()
                .map(|folder| folder.display().to_string()),
            worktree: root
                .filter(|root| *root > 0)
                .map(|root| own.roots[root].display().to_string()),
            in_project: root.is_some(),
            channel: end.about.chat.as_ref().map(ctx_event::Chat::label),
            ended: end.ended().unwrap_or(source.modified),
            state: turn.last_request.is_some().then_some(turn.state),
            last_request: turn
                .last_request
                .filter(|_| may_quote)
                .map(|request| brief(&request.text, 500)),
            subagents: children
                .iter()
                .filter(|child| source.is_parent_of(child))
                .map(|child| child.about.id.clone())
                .collect(),
        }))
    };
    let mut listing = Listing {
        sessions: Vec::new(),
        more: parents.len().saturating_sub(limit),
        warnings: found.problems.iter().map(ToString::to_string).collect(),
    };
    for described in parents
        .par_iter()
        .take(limit)
        .map(describe)
        .collect::<Vec<_>>()
    {
        match described {
            Ok(session) => listing.sessions.extend(session),
            Err(error) => listing.warnings.push(error.to_string()),
        }
    }
    listing
        .sessions
        .sort_by_key(|session| std::cmp::Reverse(session.ended));
    listing
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Message,
    Call,
    Subagent,
    /// A compaction, reset or interruption.
    Marker,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    pub kind: EntryKind,
    /// For a sub-agent, its id.
    pub author: String,
    pub text: String,
    /// How a call or a sub-agent ended.
    pub detail: Option<String>,
    pub at: Option<Timestamp>,
    pub line: usize,
    pub rewound: bool,
}

/// A whole session, ready to be shown.
pub struct Transcript {
    pub agent: Agent,
    pub id: String,
    pub path: PathBuf,
    pub entries: Vec<Entry>,
    /// What could not be read.
    pub gaps: Vec<String>,
}

impl Transcript {
    pub fn read(context: Context, name: Option<&str>) -> Result<Self> {
        let source = match name {
            Some(name) => find_session(context, name)?,
            None => {
                let own = context.homes.own_session().map(|id| Wanted::Own {
                    id: id.to_owned(),
                    path: None,
                });
                crate::choose(context, &own.unwrap_or_default())?
                    .source
                    .ok_or(Error::NoSession)?
            }
        };
        let mut transcript = Self {
            agent: source.agent(),
            id: source.about.id.clone(),
            path: source.path.clone(),
            entries: Vec::new(),
            gaps: Vec::new(),
        };
        let mut damaged = 0;
        let mut add = |mut part: Conversation| {
            guard_private(&mut part, None, context.allow_private);
            damaged += part.coverage.damaged;
            transcript.gaps.extend(part.coverage.cut.take());
            transcript
                .entries
                .extend(part.events.iter().filter_map(entry));
        };
        // Only the reader of a session's end follows it back into earlier files.
        let end = source.read()?;
        if end.coverage.cut.is_none() || source.in_database() || end.about.chat.is_some() {
            add(end)
        } else {
            _ = source.scan(Position::default(), Detail::Brief, add)?
        }
        transcript
            .gaps
            .extend((damaged > 0).then(|| format!("{} skipped", count(damaged, "damaged line"))));
        let started = transcript.entries.iter().find_map(|entry| entry.at);
        for child in subagents(context.homes, &source, started)
            .iter()
            .filter_map(|child| child.read().ok())
        {
            transcript.fold(&child);
        }
        Ok(transcript)
    }

    /// Puts a sub-agent's task and answer where it began.
    fn fold(&mut self, child: &Conversation) {
        let task = child
            .events
            .iter()
            .find_map(Event::text)
            .unwrap_or_default();
        // Older releases of Claude Code warm up sub-agents that never get a task.
        if task == "Warmup" {
            return;
        }
        let place = self
            .entries
            .iter()
            .rposition(|entry| entry.at <= child.started())
            .map_or(0, |before| before + 1);
        let line = place
            .checked_sub(1)
            .map_or(1, |before| self.entries[before].line);
        let detail = child
            .events
            .iter()
            .rev()
            .find_map(Event::reply)
            .map(|answer| format!("\"{}\"", brief(answer, 400)));
        let author = brief(ctx_event::short_id(&child.about.id), 60);
        self.entries.insert(
            place,
            Entry {
                kind: EntryKind::Subagent,
                author,
                text: brief(task, 200),
                detail,
                at: child.started(),
                line,
                rewound: false,
            },
        );
    }
}

fn entry(event: &Event) -> Option<Entry> {
    let marker = |text: &str| (EntryKind::Marker, brief(text, 200), None);
    let (kind, text, detail) = match &event.kind {
        Kind::User { text, .. } | Kind::Assistant { text, .. } | Kind::Post { text, .. } => {
            (EntryKind::Message, clean(text).into_owned(), None)
        }
        Kind::Call(call) if call.tool.is_empty() => return None,
        Kind::Call(call) => {
            let detail = match call.status() {
                Some(Status::Ok | Status::Unknown) => None,
                Some(Status::Failed) => {
                    Some(call.error_line().map_or("failed".to_owned(), |line| {
                        format!("failed: {}", brief(line, 200))
                    }))
                }
                Some(Status::Rejected) => Some("refused".to_owned()),
                Some(Status::Interrupted) => Some("interrupted".to_owned()),
                None => Some("no result".to_owned()),
            };
            (EntryKind::Call, brief(&call.describe(), 200), detail)
        }
        Kind::Choice(text) => marker(&format!("the user chose: {text}")),
        Kind::Compaction { .. } => marker("context compacted"),
        Kind::Reset => marker("context cleared"),
        Kind::TurnEnd(Ending::Interrupted) => marker("interrupted by the user"),
        Kind::TurnEnd(Ending::Failed(error)) => marker(&format!("stopped by an error: {error}")),
        Kind::TurnEnd(Ending::Finished) => return None,
    };
    Some(Entry {
        kind,
        author: event.author().to_owned(),
        text,
        detail,
        at: event.at,
        line: event.line,
        rewound: event.rewound,
    })
}
