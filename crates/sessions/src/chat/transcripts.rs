//! What a chat agent's transcripts hold of a channel, with what was posted to it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ctx_digest::{Digest, Limits};
use ctx_step::{
    About, Address, Agent, Chat, ChatKind, Cite, Coverage, Gap, Owned, OwnedStep, Step,
};
use ctx_transcript::openclaw::{self, Post};
use ctx_transcript::{Scope, Source};
use jiff::Timestamp;

use crate::Context;
use crate::choice::Chosen;
use crate::withhold::{before, fold_within, note_private, retain_within};

/// At most this many transcripts of one channel are read: daily resets leave one a day.
const MAX_PARTS: usize = 400;

/// The sessions of the chat agents on this machine.
pub struct Chats {
    /// Identified, newest first.
    pub sessions: Vec<Source>,
    pub posts: Vec<Post>,
    pub looked: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// A step, and the file that it is in.
pub(crate) type Located = (OwnedStep, PathBuf);

/// Everything that is known to have been said in one place.
pub struct History {
    pub chat: Chat,
    /// Oldest first.
    pub steps: Vec<Located>,
    /// The newest session there, if there is one.
    pub session: Option<Source>,
    pub coverage: Coverage,
}

fn is_at(source: &Source, place: impl Fn(&Address) -> bool) -> bool {
    source
        .about
        .chat
        .as_ref()
        .and_then(|chat| chat.address.as_ref())
        .is_some_and(place)
}

impl Chats {
    pub fn read(context: Context) -> Self {
        let found = openclaw::sessions(context.homes);
        let sessions: Vec<_> = found
            .confirmed(&Scope {
                roots: Vec::new(),
                subagents: true,
                session: None,
            })
            .collect();
        let warnings = found.problems.iter().map(ToString::to_string).collect();
        Self {
            posts: openclaw::posts(context.homes, &sessions),
            sessions,
            looked: found.looked,
            warnings,
        }
    }

    /// `address`, with the id that a session has for it if it was given by name, as in `slack:#dev`.
    pub fn named(&self, address: &Address) -> Address {
        let chats = self
            .sessions
            .iter()
            .filter_map(|source| source.about.chat.as_ref());
        let named = chats.filter(|chat| {
            chat.name
                .as_ref()
                .is_some_and(|name| name.eq_ignore_ascii_case(&address.id))
        });
        let own = named
            .filter_map(|chat| chat.address.as_ref())
            .find(|own| own.platform == address.platform);
        Address {
            id: own.unwrap_or(address).id.clone(),
            ..address.clone()
        }
    }

    /// Whether a session shows `address` to be a group or channel.
    pub fn is_group(&self, address: &Address) -> bool {
        self.sessions.iter().any(|source| {
            !source.may_be_private()
                && is_at(source, |own| {
                    own.same_channel(address) || own.same_place(address)
                })
        })
    }

    /// The sessions held at `address`. For a direct chat, that includes those that mix everyone's messages.
    pub fn sessions_at(&self, address: &Address) -> Vec<&Source> {
        let mut own: Vec<_> = self
            .sessions
            .iter()
            .filter(|source| is_at(source, |own| own.same_place(address)))
            .collect();
        if own.is_empty() && address.thread.is_none() {
            // A forum has only topics.
            own.extend(
                self.sessions
                    .iter()
                    .filter(|source| is_at(source, |own| own.same_channel(address))),
            );
        }
        if !self.is_group(address) {
            own.extend(self.sessions.iter().filter(|source| {
                source
                    .about
                    .chat
                    .as_ref()
                    .is_some_and(|chat| chat.kind == ChatKind::AllDirect)
            }));
        }
        own
    }

    /// What was said at `address` since `since`, across resets and without the copies that forks and checkpoints hold.
    pub fn history(&self, address: &Address, since: Timestamp, allow_private: bool) -> History {
        let mut history = History::empty(Some(address.clone()));
        if self.is_group(address) {
            history.chat.kind = ChatKind::Group;
        }
        let limits = Limits {
            asker: Some(address.id.clone()),
            allow_private: true,
            ..Limits::default()
        };
        let mut seen = HashSet::new();
        let sessions = self.sessions_at(address).into_iter();
        for source in sessions.filter(|it| it.modified >= since).take(MAX_PARTS) {
            let mut steps = history.read_part(source, &limits);
            steps.retain(|step| seen.insert(identity(step)));
            let located = steps.into_iter().map(|step| (step, source.path.clone()));
            history.steps.extend(located);
        }
        for post in self.posts.iter().filter(|post| post.to.same_place(address)) {
            history.add_post(post);
        }
        history.steps.sort_by_key(|(step, _)| step.at);
        history.guard(allow_private);
        history
    }
}

/// What a step has in common with its copies in forks and checkpoints.
fn identity(step: &OwnedStep) -> impl std::hash::Hash + Eq + use<> {
    let content = match &step.what {
        Owned::Call { id, action, .. } => format!("{id} {action:?}"),
        Owned::Result { call, .. } | Owned::Ended { call, .. } => call.clone(),
        _ => step.text().unwrap_or_default().to_owned(),
    };
    (step.at, std::mem::discriminant(&step.what), content)
}

impl History {
    pub fn empty(address: Option<Address>) -> Self {
        let chat = Chat {
            kind: ChatKind::Private,
            address,
            name: None,
            key: None,
        };
        Self {
            chat,
            steps: Vec::new(),
            session: None,
            coverage: Coverage::default(),
        }
    }

    /// The steps of one of the chat's sessions, or none if it holds no message. Notes what that
    /// session tells of the chat.
    fn read_part(&mut self, source: &Source, limits: &Limits) -> Vec<OwnedStep> {
        let keep = |steps: &mut Vec<OwnedStep>, step: Step| steps.extend(OwnedStep::of(&step));
        let part = match fold_within(source, limits, Vec::new, keep) {
            Ok(part) => part,
            Err(error) => {
                self.coverage.cut = Some(Gap::Unreadable(error.to_string()));
                return Vec::new();
            }
        };
        self.coverage.damaged += part.summary.coverage.damaged;
        self.coverage.cut = part.summary.coverage.cut.or(self.coverage.cut.take());
        let mut steps = part.folded;
        if !steps.iter().any(|step| step.text().is_some()) {
            return Vec::new();
        }

        if self.chat.name.is_none() {
            self.chat.name = part.summary.about.chat.and_then(|chat| chat.name);
        }
        let is_newer = |known: &Source| source.is_current() && !known.is_current();
        if self.session.as_ref().is_none_or(is_newer) {
            self.session = Some(source.clone());
        }
        let was_reset = source.path.to_string_lossy().contains(".jsonl.reset.");
        if was_reset && let Some(&OwnedStep { cite, at, .. }) = steps.last() {
            let what = Owned::Reset;
            steps.push(OwnedStep { cite, at, what });
        }
        steps
    }

    /// Adds `post`, or gives its author to the step that mirrors it.
    fn add_post(&mut self, post: &Post) {
        let is_mirror = |step: &&mut OwnedStep| {
            let times = step.at.zip(post.at);
            let is_near = times.is_none_or(|(a, b)| a.duration_since(b).as_mins().abs() < 5);
            is_near && step.text() == Some(post.text.trim())
        };
        if let Some(mirror) = self.steps.iter_mut().map(|(step, _)| step).find(is_mirror) {
            if let Owned::Post { from, .. } = &mut mirror.what {
                from.clone_from(&post.from);
            }
            return;
        }
        let step = OwnedStep {
            cite: Cite::of_line(1),
            at: post.at,
            what: Owned::Post {
                text: post.text.clone(),
                from: post.from.clone(),
            },
        };
        self.steps.push((step, post.path.clone()));
    }

    /// Cuts a private chat to its latest messages, unless more is allowed.
    pub(super) fn guard(&mut self, allow_private: bool) {
        let limits = Limits {
            allow_private,
            ..Limits::default()
        };
        let filter = retain_within(&mut self.steps, limits, &self.chat);
        note_private(&filter, &mut self.coverage);
    }

    /// Leaves out what is older than `since`.
    pub(super) fn keep_since(&mut self, since: Timestamp, clock: &ctx_text::time::Clock) {
        let limits = Limits {
            since: Some(since),
            allow_private: true,
            ..Limits::default()
        };
        if retain_within(&mut self.steps, limits, &self.chat).has_older() {
            self.coverage.cut = Some(before(since, clock));
        }
    }

    /// Folds the chat, as a session to recover.
    pub(super) fn into_chosen(self) -> Chosen {
        let no_agent = Agent {
            id: "channel",
            name: "Channel",
        };
        let agent = self.session.as_ref().map_or(no_agent, Source::agent);
        let own_file = self.session.as_ref().map(|source| &source.path);
        let last_file = self.steps.last().map(|(_, path)| path);
        let path = own_file.or(last_file).cloned().unwrap_or_default();
        let about = About {
            chat: Some(self.chat),
            ..self.session.map(|source| source.about).unwrap_or_default()
        };
        let folder = about.folder.as_deref().map(Path::to_string_lossy);
        let mut digest = Digest::new(&folder.unwrap_or_default());
        for (mut step, file) in self.steps {
            // A citation opens the session's own file, so a line of any other file is no line of it.
            if file != path || about.id.is_empty() {
                step.cite = Cite::default();
            }
            step.lend(|step| digest.add(step));
        }
        Chosen {
            agent,
            path,
            about,
            coverage: self.coverage,
            digest,
            source: None,
        }
    }
}
