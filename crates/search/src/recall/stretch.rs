//! Messages that follow one another in one place, and how some of them are shown as a hit.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use ctx_step::{Step, What};
use ctx_transcript::Source;
use jiff::Timestamp;

use super::Hit;
use crate::{Matcher, Passage, Role};

/// The most of one message in a hit.
pub(super) const MAX_MESSAGE: usize = 700;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Request,
    Reply,
    /// From a cron job or another session.
    Post,
    /// The message that a thread hangs from, or that a reply quotes.
    Parent,
    Note,
}

impl Part {
    pub(super) fn of(role: Role) -> Self {
        match role {
            Role::User => Self::Request,
            Role::Assistant => Self::Reply,
            Role::Note => Self::Note,
            _ => Self::Post,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Message {
    pub part: Part,
    pub author: String,
    pub text: String,
    pub at: Option<Timestamp>,
    pub path: PathBuf,
    pub line: usize,
    pub in_context: bool,
}

impl Message {
    /// A passage of the file at `path`, which the asking agent cannot see.
    pub(super) fn of(passage: Passage, path: &Path) -> Self {
        let author = passage.author.unwrap_or_default();
        Self {
            part: if author.is_quoted {
                Part::Parent
            } else {
                Part::of(passage.role)
            },
            author: author.name,
            text: passage.text,
            at: passage.at,
            path: path.to_owned(),
            line: passage.line,
            in_context: false,
        }
    }
}

/// Messages that follow one another in one place.
#[derive(Clone, Debug, Default)]
pub(super) struct Stretch {
    pub source: String,
    pub messages: Vec<Message>,
}

/// The part of a long `text` that has most of the terms.
fn excerpt(text: &str, matcher: Option<&Matcher>) -> String {
    let text = ctx_text::clean(text);
    let best = matcher
        .filter(|_| text.len() > MAX_MESSAGE)
        .and_then(|matcher| {
            ctx_text::sentences(&text)
                .min_by_key(|sentence| Reverse(matcher.terms_in(sentence).count_ones()))
        });
    match best
        .and_then(|sentence| text.find(sentence))
        .filter(|start| *start > MAX_MESSAGE / 2)
    {
        Some(start) => format!("…{}", ctx_text::brief(&text[start..], MAX_MESSAGE)),
        None => ctx_text::one_line(&ctx_text::head_and_tail(&text, MAX_MESSAGE)),
    }
}

/// The message at `place` with what belongs to it: a request brings its reply, and a reply its
/// request. In a chat between people the answer is the next request, if `is_next_by_another`.
pub(super) fn exchange(
    place: usize,
    part: impl Fn(usize) -> Option<Part>,
    is_next_by_another: bool,
) -> Vec<usize> {
    let is_reply = |place: &usize| part(*place) == Some(Part::Reply);
    match part(place) {
        Some(Part::Request | Part::Post) => match (place + 1..).take_while(is_reply).count() {
            0 if is_next_by_another && part(place + 1) == Some(Part::Request) => {
                vec![place, place + 1]
            }
            0 => vec![place],
            1 => vec![place, place + 1],
            replies => vec![place, place + 1, place + replies],
        },
        Some(Part::Reply) => {
            let request = (0..place).rfind(|before| !is_reply(before));
            request.into_iter().chain([place]).collect()
        }
        _ => vec![place],
    }
}

impl Stretch {
    /// The places of the [`exchange`] that the message at `place` is in.
    pub(super) fn exchange(&self, place: usize) -> Vec<usize> {
        let author = |place: usize| self.messages.get(place).map(|message| &message.author);
        let part = |place: usize| self.messages.get(place).map(|message| message.part);
        exchange(place, part, author(place) != author(place + 1))
    }

    pub(super) fn hit(&self, centre: usize, places: &[usize], matcher: Option<&Matcher>) -> Hit {
        let line = |message: &Message| {
            let text = excerpt(&message.text, matcher);
            if message.part == Part::Note {
                text
            } else {
                format!("{}: {text}", ctx_text::brief(&message.author, 60))
            }
        };
        let own = &self.messages[centre];
        Hit {
            text: places
                .iter()
                .map(|place| line(&self.messages[*place]))
                .collect::<Vec<_>>()
                .join("\n"),
            source: ctx_text::brief(&self.source, 200),
            at: own.at,
            path: own.path.display().to_string(),
            line: own.line,
            in_context: places.iter().all(|place| self.messages[*place].in_context),
        }
    }
}

/// Folds steps that have passed the filter into a stretch.
#[derive(Default)]
pub(super) struct Collector {
    messages: Vec<Message>,
    /// How many of them came before the last compaction or reset.
    out_of_context: usize,
}

impl Collector {
    /// Adds a step of the file at `path`.
    pub(super) fn add(&mut self, step: &Step, path: &Path) {
        if matches!(step.what, What::Compaction | What::Reset) {
            self.out_of_context = self.messages.len();
        } else if let Some(passage) = Passage::of_message(step) {
            self.messages.push(Message::of(passage, path));
        }
    }

    /// `is_own` says that the asking agent can see what follows the last compaction or reset.
    pub(super) fn finish(self, source: String, is_own: bool) -> Stretch {
        let mut messages = self.messages;
        for message in &mut messages[self.out_of_context..] {
            message.in_context = is_own && message.part != Part::Post;
        }
        Stretch { source, messages }
    }
}

/// What a hit calls the session or chat of `source`.
pub(super) fn name_of(source: &Source) -> String {
    match &source.about.chat {
        Some(chat) => chat.label(),
        None => {
            let id = ctx_step::short_id(&source.about.id);
            format!("{} session {id}", source.agent().name)
        }
    }
}
