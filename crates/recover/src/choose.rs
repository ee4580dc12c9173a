//! Picks the session to recover, reading as little as it can.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use ctx_channel::PRIVATE_DEPTH;
use ctx_event::{Action, ChatKind, Conversation, Coverage, Kind};
use ctx_transcript::{Homes, Scope, Source};
use jiff::{SignedDuration, Timestamp};

use crate::{Context, Error, Result};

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
    conversation.events.iter().filter_map(ctx_event::Event::request).any(ctx_intent::is_substantive)
}

fn has_changes(conversation: &Conversation) -> bool {
    conversation.events.iter().any(|event| match &event.kind {
        Kind::Call(call) => {
            matches!(call.action, Action::Edit(_) | Action::Plan(_) | Action::Task { .. })
                || call.command().is_some_and(crate::shell::does_work)
        }
        kind => matches!(kind, Kind::Compaction { .. }),
    })
}

/// A lone "where were we?" and the looking around that it causes are no work. Nor is a first request, however it is
/// worded, to which the agent has so far only answered by turning to `ctx`.
fn has_work(conversation: &Conversation) -> bool {
    let commands = || conversation.events.iter().filter_map(|event| event.call()?.command());
    let is_recovering = || {
        conversation.events.iter().filter_map(ctx_event::Event::request).count() == 1
            && commands().flat_map(crate::shell::steps).any(|step| step.program() == "ctx")
    };
    has_changes(conversation)
        || (has_request(conversation) && (conversation.events.len() > MAX_RECOVERY_EVENTS || !is_recovering()))
}

/// The session with this path, id or start of an id, in any project.
pub fn find_session(homes: &Homes, scope: &Scope, name: &str) -> Result<Source> {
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
    let everywhere = Scope { roots: Vec::new(), subagents: true };
    for (scope, by_name) in [(scope, true), (&everywhere, true), (&everywhere, false)] {
        let mut found = ctx_transcript::find(homes, scope);
        found.sources.retain(|source| !by_name || source.about.id.contains(start));
        let mut matches: Vec<_> = found
            .confirmed(&everywhere)
            .filter(|source| !name.is_empty() && source.about.id.starts_with(name))
            .collect();
        let mut ids: Vec<_> = matches.iter().map(|source| source.about.id.clone()).collect();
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
pub fn subagents(homes: &Homes, parent: &Source, started: Option<Timestamp>) -> Vec<Source> {
    let everywhere = Scope { roots: Vec::new(), subagents: true };
    let mut found =
        ctx_transcript::find(homes, &Scope { roots: parent.about.folder.iter().cloned().collect(), subagents: true });
    found.sources.retain(|source| {
        source.agent() == parent.agent() && started.is_none_or(|start| source.modified.as_second() >= start.as_second())
    });
    let mut children: Vec<_> = found.confirmed(&everywhere).filter(|source| parent.is_parent_of(source)).collect();
    children.reverse();
    children
}

pub fn choose(context: Context, wanted: &Wanted) -> Result<Choice> {
    let scope = context.project.scope();
    let mut chooser = Chooser { context, scope: &scope, choice: Choice::default() };
    let (named, own_id) = match wanted {
        Wanted::Newest => (None, None),
        Wanted::Before { id } => (None, Some(id)),
        Wanted::ToClose { id } => (own_source(context.homes, &scope, id, None), Some(id)),
        Wanted::Named(name) => (Some(find_session(context.homes, &scope, name)?), None),
        Wanted::Own { id, path } => (own_source(context.homes, &scope, id, path.as_deref()), Some(id)),
    };
    let named = match (named, wanted) {
        (Some(source), Wanted::Named(_)) => Some((chooser.read(&source)?, source)),
        (Some(source), Wanted::ToClose { .. }) => {
            chooser.try_read(&source).filter(has_changes).map(|conversation| (conversation, source))
        }
        (Some(source), _) => chooser.try_read(&source).filter(has_work).map(|conversation| (conversation, source)),
        (None, _) => None,
    };
    if let Wanted::Named(name) = wanted
        && Path::new(name).is_file()
    {
        chooser.choice.named_path = Some(name.clone());
    }
    chooser.choice.is_own = named.is_some() && own_id.is_some();
    let chosen = named.or_else(|| chooser.newest(own_id.map(String::as_str)));
    if let Some((conversation, source)) = chosen.filter(|(conversation, _)| !conversation.events.is_empty()) {
        chooser.complete(conversation, &source);
    }
    Ok(chooser.choice)
}

/// Hooks name a transcript that may not exist yet, or only a stub of it.
fn own_source(homes: &Homes, scope: &Scope, id: &str, path: Option<&Path>) -> Option<Source> {
    let at_path = path.and_then(|path| {
        Source::open(path).ok()?.into_iter().find(|source| !source.in_database() || source.about.id == id)
    });
    at_path.filter(|source| source.size >= 1_000 || source.agent().id != "gemini").or_else(|| {
        let mut found = ctx_transcript::find(homes, scope);
        found.sources.retain(|source| !id.is_empty() && source.about.id.contains(&id[..id.floor_char_boundary(8)]));
        found.confirmed(scope).filter(|source| source.about.id == id).min_by_key(|source| source.size < 1_000)
    })
}

struct Chooser<'a> {
    context: Context<'a>,
    scope: &'a Scope,
    choice: Choice,
}

impl Chooser<'_> {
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
        keep_since(&mut conversation.events, |event| event, &mut conversation.coverage, since, self.context.clock);
        guard_private(&mut conversation, None, self.context.allow_private);
        Ok(conversation)
    }

    fn try_read(&mut self, source: &Source) -> Option<Conversation> {
        self.read(source).map_err(|error| self.choice.warnings.push(error.to_string())).ok()
    }

    fn root_of(&self, source: &Source) -> Option<usize> {
        source.about.folder.as_deref().and_then(|folder| self.scope.root_of(folder))
    }

    /// This worktree's newest session with real work; else another worktree's; else the newest with any request.
    fn newest(&mut self, own_id: Option<&str>) -> Option<(Conversation, Source)> {
        let mut found = ctx_transcript::find(self.context.homes, self.scope);
        found.sources.retain(|source| self.context.since.is_none_or(|since| source.modified >= since));
        self.choice.looked.clone_from(&found.looked);
        self.choice.warnings.extend(found.problems.iter().map(ToString::to_string));
        let (scope, mut idle) = (self.scope, None);
        for here in [true, false].into_iter().take(scope.roots.len()) {
            let mut seen = std::collections::HashSet::new();
            let mut sources = found.confirmed(scope).filter(|source| {
                let is_here = source.about.folder.as_deref().and_then(|folder| scope.root_of(folder)) == Some(0);
                let is_cron = source.about.chat.as_ref().is_some_and(|chat| chat.kind == ChatKind::Cron);
                is_here == here
                    && !is_cron
                    && Some(source.about.id.as_str()) != own_id
                    && (source.size < 1_000 || seen.insert(source.about.id.clone()))
            });
            let mut recent: Vec<_> =
                sources.by_ref().take(COMPARED).map(|source| (source.read_last(PEEK).ok(), source)).collect();
            recent.sort_by_key(|(end, source)| {
                Reverse(end.as_ref().and_then(Conversation::ended).unwrap_or(source.modified))
            });
            for source in recent.iter().map(|(_, source)| source.clone()).chain(sources).take(MAX_IDLE) {
                let Some(conversation) = self.try_read(&source) else { continue };
                if has_work(&conversation) {
                    self.choice.rivals = recent
                        .into_iter()
                        .filter_map(|(end, _)| end)
                        .filter(|end| is_rival(end, &conversation))
                        .collect();
                    return Some((conversation, source));
                }
                if idle.is_none() && conversation.events.iter().any(|event| event.request().is_some()) {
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
        unknown.filter(|source| !source.is_recognised()).for_each(|source| drop(self.try_read(&source)));
        idle
    }

    fn complete(&mut self, conversation: Conversation, source: &Source) {
        self.choice.place = match self.root_of(source) {
            Some(0) => Place::Here,
            Some(other) => Place::Worktree(self.scope.roots[other].clone()),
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
            self.choice.subagents =
                children.iter().rev().take(16).filter_map(|child| child.read_last(2 << 20).ok()).collect();
        }
        if !has_request(&conversation) && conversation.about.chat.is_none() {
            self.reach_back(&conversation);
        }
        (self.choice.conversation, self.choice.source) = (Some(conversation), Some(source.clone()));
    }

    fn reach_back(&mut self, conversation: &Conversation) {
        let scope = Scope { roots: conversation.about.folder.iter().cloned().collect(), subagents: false };
        let scope = if self.choice.place == Place::Here {
            Scope { roots: self.scope.roots[..1].to_vec(), ..scope }
        } else {
            scope
        };
        let Some(started) = conversation.started().filter(|_| !scope.roots.is_empty()) else { return };
        let found = ctx_transcript::find(self.context.homes, &scope);
        let is_before = |source: &Source| {
            source.about.id != conversation.about.id
                && source.read_last(PEEK).ok().and_then(|end| end.ended()).is_some_and(|end| end <= started)
        };
        for source in found.confirmed(&scope).take(MAX_IDLE).filter(is_before).take(MAX_EARLIER) {
            let earlier = self.try_read(&source);
            self.choice.earlier.extend(earlier);
            if self.choice.earlier.last().is_some_and(has_request) {
                break;
            }
        }
    }
}

fn is_rival(other: &Conversation, chosen: &Conversation) -> bool {
    let (Some(other_end), Some(start), Some(end)) = (other.ended(), chosen.started(), chosen.ended()) else {
        return false;
    };
    other.about.id != chosen.about.id && other_end > start && end.duration_since(other_end) < OVERLAP && has_work(other)
}

/// Keeps a session that mixes everyone's direct messages to one sender (the last, unless `asker` is given), and a
/// private chat to its latest messages.
pub(crate) fn guard_private(conversation: &mut Conversation, asker: Option<&str>, allow_private: bool) {
    let Some(chat) = conversation.about.chat.as_ref().filter(|chat| chat.is_private()) else { return };
    let sender_of = |event: &ctx_event::Event| match &event.kind {
        Kind::User { sender, .. } => Some(sender.as_ref().map(|sender| sender.id.clone())),
        _ => None,
    };
    if chat.kind == ChatKind::AllDirect {
        let asker =
            asker.map(|id| Some(id.to_owned())).or_else(|| conversation.events.iter().rev().find_map(sender_of));
        let mut speaker = None;
        conversation.events.retain(|event| {
            speaker = sender_of(event).or(speaker.take());
            match &event.kind {
                // A summary covers everyone's messages.
                Kind::Compaction { .. } | Kind::Reset => true,
                _ => speaker == asker,
            }
        });
        for event in &mut conversation.events {
            if let Kind::Compaction { summary } = &mut event.kind {
                summary.clear();
            }
        }
    }
    if !allow_private {
        conversation.coverage.cut =
            keep_latest(&mut conversation.events, |event| event).or(conversation.coverage.cut.take());
    }
}

/// Cuts a private chat to its latest messages, and says so if that drops any.
pub(crate) fn keep_latest<T>(items: &mut Vec<T>, event: impl Fn(&T) -> &ctx_event::Event) -> Option<String> {
    let (too_old, _) =
        items.iter().enumerate().rev().filter(|(_, item)| event(item).text().is_some()).nth(PRIVATE_DEPTH)?;
    items.drain(..=too_old);
    Some(format!("messages before the last {PRIVATE_DEPTH} of a private chat need --allow-private"))
}

pub(crate) fn keep_since<T>(
    items: &mut Vec<T>,
    event: impl Fn(&T) -> &ctx_event::Event,
    coverage: &mut Coverage,
    since: Timestamp,
    clock: &ctx_text::time::Clock,
) {
    if let Some(too_old) = items.iter().rposition(|item| event(item).at.is_some_and(|at| at < since)) {
        items.drain(..=too_old);
        coverage.cut = Some(format!("nothing before {} was read; --since reaches further back", clock.show(since)));
    }
}
