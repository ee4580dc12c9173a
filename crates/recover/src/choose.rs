//! Picks the session to recover, reading as little as it can.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use ctx_event::{Action, ChatKind, Conversation, Kind};
use ctx_transcript::{Scope, Source};
use jiff::{SignedDuration, Timestamp};

use crate::lookup::{find_session, own_source, subagents};
use crate::withhold::{guard_private, keep_since};
use crate::{Context, Result};

/// File times can mislead, so this many of the most recently written sessions are ordered by their last record.
const COMPARED: usize = 6;
/// That record is looked for in this many bytes.
const PEEK: u64 = 48 << 10;
/// How many sessions without real work are passed over before the newest of them is taken.
const MAX_IDLE: usize = 50;
/// A session with more events than this has done more than recover another.
const MAX_RECOVERY_EVENTS: usize = 20;
/// A bare "yes" is followed back through this many transcripts before its own.
const MAX_EARLIER: usize = 2;
/// Sessions that were written within this time of each other's work are rivals.
const OVERLAP: SignedDuration = SignedDuration::from_mins(30);

/// Which session a caller is after.
#[derive(Clone, Debug, Default)]
pub enum Wanted {
    /// The newest with real work.
    #[default]
    Newest,
    /// The one with this id or path, whatever it holds.
    Named(String),
    /// The caller's own session if it holds work, else the newest that does.
    Own { id: String, path: Option<PathBuf> },
    /// The newest with real work, other than the caller's own.
    Before { id: String },
    /// The caller's own session if it has changed anything, else the newest other one with real work.
    ToClose { id: String },
}

/// Where a session ran, seen from the current project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Place {
    #[default]
    Here,
    Worktree(PathBuf),
    Elsewhere,
}

#[derive(Debug, Default)]
pub struct Choice {
    pub(crate) conversation: Option<Conversation>,
    pub(crate) source: Option<Source>,
    /// The path that it was asked for by, where discovery may not look.
    pub(crate) named_path: Option<String>,
    /// It is the caller's own session.
    pub(crate) is_own: bool,
    pub(crate) place: Place,
    /// The sessions before it, newest first, if it has no request of its own.
    pub(crate) earlier: Vec<Conversation>,
    pub(crate) subagents: Vec<Conversation>,
    /// The ends of other sessions that were active at the same time.
    pub(crate) rivals: Vec<Conversation>,
    pub(crate) looked: Vec<PathBuf>,
    /// Why there is no transcript, if `looked` does not tell.
    pub(crate) absence: Option<String>,
    pub(crate) channel: Option<crate::channel::ChannelChoice>,
    pub warnings: Vec<String>,
}

impl Choice {
    /// Whether it is the caller's own session, which then holds work.
    pub fn is_own(&self) -> bool {
        self.is_own
    }
}

pub(crate) fn has_request(conversation: &Conversation) -> bool {
    conversation
        .events
        .iter()
        .filter_map(ctx_event::Event::request)
        .any(ctx_intent::is_substantive)
}

fn has_changes(conversation: &Conversation) -> bool {
    conversation.events.iter().any(|event| match &event.kind {
        Kind::Call(call) => {
            matches!(
                call.action,
                Action::Edit(_) | Action::Plan(_) | Action::Task { .. }
            ) || call.command().is_some_and(crate::shell::does_work)
        }
        kind => matches!(kind, Kind::Compaction { .. }),
    })
}

/// A lone "where were we?" and the looking around that it causes are no work. Nor is a first request, however it is
/// worded, to which the agent has so far only answered by turning to `ctx`.
fn has_work(conversation: &Conversation) -> bool {
    let commands = || {
        conversation
            .events
            .iter()
            .filter_map(|event| event.call()?.command())
    };
    let is_recovering = || {
        conversation
            .events
            .iter()
            .filter_map(ctx_event::Event::request)
            .count()
            == 1
            && commands()
                .flat_map(crate::shell::steps)
                .any(|step| step.program() == "ctx")
    };
    has_changes(conversation)
        || (has_request(conversation)
            && (conversation.events.len() > MAX_RECOVERY_EVENTS || !is_recovering()))
}

pub fn choose(context: Context, wanted: &Wanted) -> Result<Choice> {
    let mut chooser = Chooser {
        context,
        choice: Choice::default(),
    };
    let (named, own_id) = match wanted {
        Wanted::Newest => (None, None),
        Wanted::Before { id } => (None, Some(id)),
        Wanted::ToClose { id } => (own_source(context, id, None), Some(id)),
        Wanted::Named(name) => (Some(find_session(context, name)?), None),
        Wanted::Own { id, path } => (own_source(context, id, path.as_deref()), Some(id)),
    };
    let named = match (named, wanted) {
        (Some(source), Wanted::Named(_)) => Some((chooser.read(&source)?, source)),
        (Some(source), Wanted::ToClose { .. }) => chooser
            .try_read(&source)
            .filter(has_changes)
            .map(|conversation| (conversation, source)),
        (Some(source), _) => chooser
            .try_read(&source)
            .filter(has_work)
            .map(|conversation| (conversation, source)),
        (None, _) => None,
    };
    if let Wanted::Named(name) = wanted
        && Path::new(name).is_file()
    {
        chooser.choice.named_path = Some(name.clone());
    }
    chooser.choice.is_own = named.is_some() && own_id.is_some();
    let chosen = named.or_else(|| chooser.newest(own_id.map(String::as_str)));
    if let Some((conversation, source)) =
        chosen.filter(|(conversation, _)| !conversation.events.is_empty())
    {
        chooser.complete(conversation, &source);
    }
    Ok(chooser.choice)
}

struct Chooser<'a> {
    context: Context<'a>,
    choice: Choice,
}

impl<'a> Chooser<'a> {
    fn scope(&self) -> &'a Scope {
        self.context.project.scope()
    }

    fn read(&mut self, source: &Source) -> Result<Conversation> {
        let mut conversation = source.read()?;
        if source.is_unreadable(&conversation) {
            self.choice.warnings.push(format!(
                "{}: no message could be read; it may be damaged or in a format that ctx does not know",
                source.path.display()
            ));
        }
        conversation.events.retain(|event| !event.rewound);
        let since = self.context.since.unwrap_or(Timestamp::MIN);
        keep_since(
            &mut conversation.events,
            |event| event,
            &mut conversation.coverage,
            since,
            self.context.clock,
        );
        guard_private(&mut conversation, None, self.context.allow_private);
        Ok(conversation)
    }

    fn try_read(&mut self, source: &Source) -> Option<Conversation> {
        self.read(source)
            .map_err(|error| self.choice.warnings.push(error.to_string()))
            .ok()
    }

    fn root_of(&self, source: &Source) -> Option<usize> {
        source
            .about
            .folder
            .as_deref()
            .and_then(|folder| self.scope().root_of(folder))
    }

    /// This worktree's newest session with real work; else another worktree's; else the newest with any request.
    fn newest(&mut self, own_id: Option<&str>) -> Option<(Conversation, Source)> {
        let mut found = ctx_transcript::find_recent(self.context.homes, self.scope());
        found.sources.retain(|source| {
            self.context
                .since
                .is_none_or(|since| source.modified >= since)
        });
        self.choice.looked.clone_from(&found.looked);
        self.choice
            .warnings
            .extend(found.problems.iter().map(ToString::to_string));
        let (scope, mut idle) = (self.scope(), None);
        for here in [true, false].into_iter().take(scope.roots.len()) {
            let mut seen = std::collections::HashSet::new();
            let mut sources = found.confirmed(scope).filter(|source| {
                let is_here = source
                    .about
                    .folder
                    .as_deref()
                    .and_then(|folder| scope.root_of(folder))
                    == Some(0);
                let is_cron = source
                    .about
                    .chat
                    .as_ref()
                    .is_some_and(|chat| chat.kind == ChatKind::Cron);
                is_here == here
                    && !is_cron
                    && Some(source.about.id.as_str()) != own_id
                    && (source.size < 1_000 || seen.insert(source.about.id.clone()))
            });
            let mut recent: Vec<_> = sources
                .by_ref()
                .take(COMPARED)
                .map(|source| (source.read_last(PEEK).ok(), source))
                .collect();
            recent.sort_by_key(|(end, source)| {
                Reverse(
                    end.as_ref()
                        .and_then(Conversation::ended)
                        .unwrap_or(source.modified),
                )
            });
            for source in recent
                .iter()
                .map(|(_, source)| source.clone())
                .chain(sources)
                .take(MAX_IDLE)
            {
                let Some(conversation) = self.try_read(&source) else {
                    continue;
                };
                if has_work(&conversation) {
                    self.choice.rivals = recent
                        .into_iter()
                        .filter_map(|(end, _)| end)
                        .filter(|end| is_rival(end, &conversation))
                        .collect();
                    return Some((conversation, source));
                }
                if idle.is_none()
                    && conversation
                        .events
                        .iter()
                        .any(|event| event.request().is_some())
                {
                    idle = Some((conversation, source));
                }
            }
        }
        let unknown = found
            .sources
            .iter()
            .take(COMPARED)
            .filter(|_| idle.is_none())
            .filter_map(|source| source.clone().identified().ok());
        unknown
            .filter(|source| !source.is_recognised())
            .for_each(|source| drop(self.try_read(&source)));
        idle
    }

    fn complete(&mut self, conversation: Conversation, source: &Source) {
        self.choice.place = match self.root_of(source) {
            Some(0) => Place::Here,
            Some(other) => Place::Worktree(self.scope().roots[other].clone()),
            None if source.about.folder.is_none() => Place::Here,
            None => Place::Elsewhere,
        };
        if conversation
            .events
            .iter()
            .filter_map(ctx_event::Event::call)
            .any(|call| matches!(call.action, Action::Delegate(_)))
        {
            let children = subagents(self.context.homes, source, conversation.started());
            self.choice.subagents = children
                .iter()
                .rev()
                .take(16)
                .filter_map(|child| child.read_last(2 << 20).ok())
                .collect();
        }
        if !has_request(&conversation) && conversation.about.chat.is_none() {
            self.reach_back(&conversation);
        }
        (self.choice.conversation, self.choice.source) = (Some(conversation), Some(source.clone()));
    }

    fn reach_back(&mut self, conversation: &Conversation) {
        let scope = Scope {
            roots: conversation.about.folder.iter().cloned().collect(),
            subagents: false,
        };
        let scope = if self.choice.place == Place::Here {
            Scope {
                roots: self.scope().roots[..1].to_vec(),
                ..scope
            }
        } else {
            scope
        };
        let Some(started) = conversation.started().filter(|_| !scope.roots.is_empty()) else {
            return;
        };
        let found = ctx_transcript::find(self.context.homes, &scope);
        let is_before = |source: &Source| {
            source.about.id != conversation.about.id
                && source
                    .read_last(PEEK)
                    .ok()
                    .and_then(|end| end.ended())
                    .is_some_and(|end| end <= started)
        };
        for source in found
            .confirmed(&scope)
            .take(MAX_IDLE)
            .filter(is_before)
            .take(MAX_EARLIER)
        {
            let earlier = self.try_read(&source);
            self.choice.earlier.extend(earlier);
            if self.choice.earlier.last().is_some_and(has_request) {
                break;
            }
        }
    }
}

fn is_rival(other: &Conversation, chosen: &Conversation) -> bool {
    let (Some(other_end), Some(start), Some(end)) =
        (other.ended(), chosen.started(), chosen.ended())
    else {
        return false;
    };
    other.about.id != chosen.about.id
        && other_end > start
        && end.duration_since(other_end) < OVERLAP
        && has_work(other)
}
