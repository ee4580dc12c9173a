//! Messages that follow one another in one place, and how some of them are shown as a hit.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::Matcher;
use ctx_step::{About, Author, Owned, OwnedStep};
use ctx_transcript::Source;
use jiff::Timestamp;

use super::Hit;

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

/// Messages that follow one another in one place.
#[derive(Clone, Debug, Default)]
pub(super) struct Stretch {
    pub source: String,
    pub messages: Vec<Message>,
}

/// The part of a long `text` that has most of the terms.
fn excerpt(text: &str, matcher: Option<&mut Matcher>) -> String {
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

impl Stretch {
    /// The message at `place` with what belongs to it: a request brings its reply, and a reply its request.
    pub(super) fn exchange(&self, place: usize) -> Vec<usize> {
        let part = |place: usize| self.messages.get(place).map(|message| message.part);
        match self.messages[place].part {
            Part::Request | Part::Post => {
                let replies: Range<usize> = place + 1
                    ..(place + 1..)
                        .find(|next| part(*next) != Some(Part::Reply))
                        .unwrap_or(place + 1);
                // In a chat between people, the answer is the next message.
                let answer = replies
                    .clone()
                    .next_back()
                    .or(Some(place + 1).filter(|next| {
                        part(*next) == Some(Part::Request)
                            && self.messages[*next].author != self.messages[place].author
                    }));
                let mut all: Vec<_> = [Some(place), replies.clone().next(), answer]
                    .into_iter()
                    .flatten()
                    .collect();
                all.dedup();
                all
            }
            Part::Reply => (0..place)
                .rev()
                .find(|before| part(*before) != Some(Part::Reply))
                .into_iter()
                .chain([place])
                .collect(),
            Part::Parent | Part::Note => vec![place],
        }
    }

    pub(super) fn hit(
        &self,
        centre: usize,
        places: &[usize],
        mut matcher: Option<&mut Matcher>,
    ) -> Hit {
        let mut line = |message: &Message| {
            let text = excerpt(&message.text, matcher.as_deref_mut());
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

/// `is_own` says that the asking agent can see what follows the last compaction or reset.
pub(super) fn stretch<'e>(
    source: String,
    steps: impl Iterator<Item = (&'e OwnedStep, &'e Path)>,
    is_own: bool,
) -> Stretch {
    let mut messages: Vec<Message> = Vec::new();
    for (step, path) in steps {
        let part = match &step.what {
            Owned::Request { .. } => Part::Request,
            Owned::Reply { .. } => Part::Reply,
            Owned::Post {
                from: Author::Quoted(_),
                ..
            } => Part::Parent,
            Owned::Post { .. } => Part::Post,
            Owned::Compaction | Owned::Reset => {
                messages
                    .iter_mut()
                    .rev()
                    .take_while(|message| message.in_context || message.part == Part::Post)
                    .for_each(|message| message.in_context = false);
                continue;
            }
            _ => continue,
        };
        let (author, text) = (step.author(), step.text().unwrap_or_default().to_owned());
        messages.push(Message {
            part,
            author,
            text,
            at: step.at,
            path: path.to_owned(),
            line: step.cite.line,
            in_context: is_own && part != Part::Post,
        });
    }
    Stretch { source, messages }
}

pub(super) fn of_session(
    source: &Source,
    about: &About,
    steps: &[OwnedStep],
    is_own: bool,
) -> Stretch {
    let name = match &about.chat {
        Some(chat) => chat.label(),
        None => format!(
            "{} session {}",
            source.agent().name,
            ctx_step::short_id(&about.id)
        ),
    };
    stretch(
        name,
        steps.iter().map(|step| (step, source.path.as_path())),
        is_own,
    )
}
