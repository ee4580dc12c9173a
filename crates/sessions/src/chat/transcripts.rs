//! What a chat agent's transcripts hold of a channel, with what was posted to it.

use std::collections::HashSet;
use std::path::PathBuf;

use ctx_step::{About, Address, Agent, Chat, ChatKind, Conversation, Coverage, Event, Kind};
use ctx_transcript::openclaw::{self, Post};
use ctx_transcript::{Scope, Source};
use jiff::Timestamp;

use crate::Context;
use crate::withhold::{guard_private, keep_latest};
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

/// An event, and the file that it is in.
pub(crate) type Located = (Event, PathBuf);

/// Everything that is known to have been said in one place.
pub struct History {
    pub chat: Chat,
    /// Oldest first.
    pub events: Vec<Located>,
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
        let mut seen = HashSet::new();
        for source in self
            .sessions_at(address)
            .into_iter()
            .filter(|source| source.modified >= since)
            .take(MAX_PARTS)
        {
            let Ok(mut part) = source
                .read_whole()
                .map_err(|error| history.coverage.cut = Some(error.to_string()))
            else {
                continue;
            };
            guard_private(&mut part, Some(&address.id), true);
            history.coverage.damaged += part.coverage.damaged;
            history.coverage.cut = part.coverage.cut.or(history.coverage.cut);
            if !part.events.iter().any(|event| event.text().is_some()) {
                continue;
            }
            history.chat.name = history
                .chat
                .name
                .or(part.about.chat.and_then(|chat| chat.name));
            if history.session.is_none()
                || source.is_current() && !history.session.as_ref().is_some_and(Source::is_current)
            {
                history.session = Some(source.clone());
            }
            let is_new = |event: &Event| {
                !event.rewound
                    && seen.insert((
                        event.at,
                        std::mem::discriminant(&event.kind),
                        event.text().map_or_else(
                            || event.call().map(|call| call.describe()),
                            |text| Some(text.to_owned()),
                        ),
                    ))
            };
            let was_reset = source.path.to_string_lossy().contains(".jsonl.reset.");
            let reset = part
                .events
                .last()
                .filter(|_| was_reset)
                .map(|last| Event::new(last.at, last.line, Kind::Reset));
            history.events.extend(
                part.events
                    .into_iter()
                    .chain(reset)
                    .filter(is_new)
                    .map(|event| (event, source.path.clone())),
            );
        }
        for post in self.posts.iter().filter(|post| post.to.same_place(address)) {
            let is_mirror = |(event, _): &&mut Located| {
                let is_near = event
                    .at
                    .zip(post.at)
                    .is_none_or(|(a, b)| a.duration_since(b).as_mins().abs() < 5);
                is_near && event.text() == Some(post.text.trim())
            };
            match history.events.iter_mut().find(is_mirror) {
                Some((
                    Event {
                        kind: Kind::Post { from, .. },
                        ..
                    },
                    _,
                )) => from.clone_from(&post.from),
                Some(_) => {}
                None => history.events.push((
                    Event::new(
                        post.at,
                        1,
                        Kind::Post {
                            text: post.text.clone(),
                            from: post.from.clone(),
                        },
                    ),
                    post.path.clone(),
                )),
            }
        }
        history.events.sort_by_key(|(event, _)| event.at);
        if history.chat.is_private() && !allow_private {
            history.coverage.cut =
                keep_latest(&mut history.events, |(event, _)| event).or(history.coverage.cut);
        }
        history
    }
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
            events: Vec::new(),
            session: None,
            coverage: Coverage::default(),
        }
    }
    pub fn into_conversation(self) -> Conversation {
        let agent = self.session.as_ref().map_or(
            Agent {
                id: "channel",
                name: "Channel",
            },
            Source::agent,
        );
        let path = self
            .session
            .as_ref()
            .map(|source| &source.path)
            .or(self.events.last().map(|(_, path)| path))
            .cloned()
            .unwrap_or_default();
        let about = About {
            chat: Some(self.chat),
            ..self.session.map(|source| source.about).unwrap_or_default()
        };
        // A citation opens the session's own file, so a line of any other file is no line of it.
        let cited = |(event, file): Located| Event {
            line: if file == path && !about.id.is_empty() {
                event.line
            } else {
                0
            },
            ..event
        };
        let events = self.events.into_iter().map(cited).collect();
        Conversation {
            agent,
            path,
            about,
            events,
            coverage: self.coverage,
        }
    }
}
