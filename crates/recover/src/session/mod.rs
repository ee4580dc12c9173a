//! The facts of one session.

mod deeds;
mod edits;
mod failures;
mod promises;
mod references;
mod timeline;
mod todos;
mod turn;
mod words;

use std::path::PathBuf;

use ctx_event::{Conversation, Event, Kind, Todo};
pub(crate) use edits::{Edit, FileState, from_root};
pub(crate) use failures::Failure;
use jiff::Timestamp;
pub(crate) use promises::{Promise, Verdict};
pub(crate) use references::References;
use serde::Serialize;
pub use turn::State;
pub(crate) use turn::Turn;
pub(crate) use words::Excerpt;

use crate::Context;
use crate::choose::{Choice, Place};
use crate::repository::Git;

/// Words from a transcript, and when they were said.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Quote {
    pub text: String,
    pub at: Option<Timestamp>,
}

impl Quote {
    fn new(event: &Event, text: &str) -> Self {
        Self {
            text: ctx_text::clean(text).into_owned(),
            at: event.at,
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Post {
    pub from: String,
    #[serde(flatten)]
    pub quote: Quote,
}

#[derive(Debug, Serialize)]
pub(crate) struct Rival {
    pub agent: &'static str,
    pub id: String,
    pub ended: Option<Timestamp>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Session {
    pub agent: &'static str,
    #[serde(skip)]
    pub agent_name: &'static str,
    pub id: String,
    /// The command that shows all of it.
    #[serde(skip)]
    pub show: String,
    pub path: String,
    pub folder: Option<String>,
    /// Set if it ran in another worktree of this repository.
    pub worktree: Option<String>,
    pub channel: Option<String>,
    pub platform: Option<String>,
    pub private: bool,
    pub branch: Option<String>,
    pub started: Option<Timestamp>,
    pub ended: Option<Timestamp>,
    pub messages: usize,
    pub compactions: usize,
    #[serde(flatten)]
    pub turn: Turn,
    pub failing: Vec<Failure>,
    pub todos: Vec<Todo>,
    pub promises: Vec<Promise>,
    pub files_edited: Vec<Edit>,
    pub earlier: Vec<Excerpt>,
    pub posts: Vec<Post>,
    pub timeline: Vec<Quote>,
    pub references: References,
    pub rivals: Vec<Rival>,
    /// The session whose work a bare "continue" took up; its open work is included.
    pub continues: Option<String>,
    #[serde(skip)]
    pub place: Place,
    /// The caller is this session's agent.
    #[serde(skip)]
    pub is_own: bool,
}

impl Session {
    /// `git` is consulted only if the session ran in this worktree.
    pub fn new(
        context: Context,
        choice: &Choice,
        conversation: &Conversation,
        git: Option<&Git>,
    ) -> Self {
        let git = git.filter(|_| choice.place == Place::Here);
        let events: Vec<&Event> = choice
            .earlier
            .iter()
            .rev()
            .chain([conversation])
            .flat_map(|part| &part.events)
            .collect();
        let folder = conversation.about.folder.clone();
        let root: PathBuf = match &choice.place {
            Place::Here => context.project.root.clone(),
            Place::Worktree(root) => root.clone(),
            Place::Elsewhere => folder.clone().unwrap_or_default(),
        };
        let turn = Turn::new(&events, conversation, choice.is_own, context.clock);
        let delegated = choice.subagents.iter().flat_map(|child| &child.events);

        let chat = conversation.about.chat.as_ref();
        let untranscribed = choice
            .channel
            .as_ref()
            .and_then(|channel| channel.handle.as_deref());
        let (earlier, (files_edited, mut promises)) = crate::beside(
            || words::excerpts(&events, &turn),
            || {
                let edits = edits::edits(
                    &events,
                    delegated,
                    folder.as_deref().unwrap_or(&root),
                    &root,
                    git,
                );
                let promises = promises::promises(&events, &edits, git);
                (edits, promises)
            },
        );
        // A platform's history shows no tool calls, so their absence proves nothing.
        for promise in promises.iter_mut().filter(|_| untranscribed.is_some()) {
            (promise.status, promise.evidence) = (Verdict::Unknown, None);
        }
        let post = |event: &&Event| match &event.kind {
            Kind::Post { text, from } => Some(Post {
                from: from.clone(),
                quote: Quote::new(event, text),
            }),
            _ => None,
        };
        let rival = |other: &Conversation| Rival {
            agent: other.agent.id,
            id: other.about.id.clone(),
            ended: other.ended(),
        };
        Self {
            agent: conversation.agent.id,
            agent_name: conversation.agent.name,
            id: conversation.about.id.clone(),
            show: match untranscribed {
                Some(channel) => format!("ctx channel read {}", ctx_text::brief(channel, 300)),
                None => format!(
                    "ctx session show {}",
                    ctx_text::brief(
                        choice
                            .named_path
                            .as_deref()
                            .unwrap_or(conversation.short_id()),
                        300
                    )
                ),
            },
            platform: choice
                .channel
                .as_ref()
                .map(|channel| channel.platform.clone()),
            path: conversation.path.display().to_string(),
            folder: folder.map(|folder| folder.display().to_string()),
            worktree: matches!(choice.place, Place::Worktree(_))
                .then(|| root.display().to_string()),
            channel: chat.map(ctx_event::Chat::label),
            private: chat.is_some_and(ctx_event::Chat::is_private),
            branch: conversation.about.branch.clone(),
            started: conversation.started(),
            ended: conversation.ended(),
            messages: conversation.messages(),
            compactions: conversation
                .events
                .iter()
                .filter(|event| matches!(event.kind, Kind::Compaction { .. }))
                .count(),
            failing: failures::failures(&events),
            todos: todos::open(&events),
            promises,
            earlier,
            posts: events.iter().rev().filter_map(post).take(5).collect(),
            timeline: timeline::timeline(&events, choice.channel.is_some()),
            references: References::new(&events, &files_edited),
            rivals: choice.rivals.iter().map(rival).collect(),
            continues: choice
                .earlier
                .last()
                .map(|earlier| earlier.about.id.clone()),
            place: choice.place.clone(),
            is_own: choice.is_own,
            files_edited,
            turn,
        }
    }

    pub fn short_id(&self) -> String {
        ctx_text::brief(ctx_event::short_id(&self.id), 60)
    }

    /// When the session last took a request or changed a file.
    pub fn last_worked(&self) -> Option<Timestamp> {
        self.files_edited
            .iter()
            .map(|edit| edit.at)
            .chain([self
                .turn
                .last_request
                .as_ref()
                .and_then(|request| request.at)])
            .max()
            .flatten()
    }

    pub fn broken_promises(&self) -> impl DoubleEndedIterator<Item = &Promise> {
        self.promises
            .iter()
            .filter(|promise| promise.status == Verdict::NotDone)
    }
}

/// The place of the `n`th request from the end (1 is the last), or 0 if there are fewer.
fn turn_start(events: &[&Event], n: usize) -> usize {
    events
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, event)| event.request().is_some())
        .nth(n - 1)
        .map_or(0, |(place, _)| place)
}
