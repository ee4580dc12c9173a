//! The conversation, quoted in order in the room that the state leaves.

mod quote;
mod share;

use std::borrow::Cow;
use std::cell::OnceCell;

use ctx_digest::Speaker;
use ctx_step::short_id;
use ctx_text::document::{Document, Line, Role, Topic};
use ctx_text::{brief, one_line};

use self::quote::Body;
use self::share::{Bid, Claim};
use super::{BUDGET, Renderer};
use crate::session::{Conversation, Message, Quote, Session};

const HEADING: &str = "The conversation (shortened; what the agent says is not checked)";
const SHORT_HEADING: &str = "The conversation (shortened, not checked)";
/// A shorter message may be in a summary by chance.
const SHORTEST_IN_SUMMARY: usize = 24;

/// At this scale every message is whole.
const WHOLE: f64 = 1e12;

/// The start of a message that the state has quoted.
pub(super) struct Quoted<'a> {
    pub of: &'a Quote,
    pub bytes: usize,
}

impl Quoted<'_> {
    /// The part of `message` that follows what is quoted, if this is of that message.
    fn rest_of<'a>(&self, message: &'a Message) -> Option<&'a str> {
        let is_same_line = self.of.line.is_none() || self.of.line == message.line;
        let rest = message.text.strip_prefix(&self.of.text[..self.bytes])?;
        (is_same_line && self.of.at == message.at).then(|| rest.trim())
    }
}

/// A message that the reader lacks.
struct Entry<'a> {
    message: &'a Message,
    conversation: &'a Conversation,
    label: OnceCell<String>,
    /// What the state has not quoted of it. With nothing left, the entry only marks its place.
    body: Option<Body<'a>>,
    is_begun_above: bool,
}

/// The messages that a reader lacks, ready to be fitted.
pub(super) struct Section<'a> {
    conversation: &'a Conversation,
    heading: &'static str,
    entries: Vec<Entry<'a>>,
    /// How many messages the reader holds in its own summary.
    in_summary: usize,
}

impl<'a> Section<'a> {
    pub(super) fn new(session: &'a Session, renderer: &Renderer) -> Self {
        let Renderer {
            quoted,
            is_briefing,
            budget,
            ..
        } = renderer;
        let conversation = &session.conversation;
        // A new context takes the place of the host's last summary too.
        let is_summary_held = renderer.replacement.is_none();
        let summary = session.held_summary.as_deref();
        let summary = summary.filter(|_| is_summary_held).map(one_line);
        let mut entries = Vec::with_capacity(conversation.messages.len());
        let mut in_summary = 0;
        for message in &conversation.messages {
            if message.speaker == Speaker::Call && *budget <= BUDGET {
                continue;
            }
            let rest = quoted.iter().find_map(|it| it.rest_of(message));
            let body = match rest {
                Some("") => None,
                Some(rest) => Some(Body::new(
                    format!("(begun above) …{rest}"),
                    &message.speaker,
                )),
                None if summary.as_ref().is_some_and(|it| is_in(it, message)) => {
                    in_summary += 1;
                    continue;
                }
                None => Some(Body::new(message.text.as_str(), &message.speaker)),
            };
            entries.push(Entry {
                message,
                conversation,
                label: OnceCell::new(),
                body,
                is_begun_above: rest.is_some(),
            });
        }
        Self {
            conversation,
            heading: if *is_briefing { SHORT_HEADING } else { HEADING },
            entries,
            in_summary,
        }
    }

    /// About the bytes that it takes with every message whole, or `most` if that is less.
    pub(super) fn size_up_to(&self, most: usize) -> usize {
        let mut size = self.heading_size();
        for entry in self.entries.iter().rev() {
            if size >= most {
                break;
            }
            size += entry.label().len() + entry.bid().text.len() + 2;
        }
        size.min(most)
    }

    /// The bytes of the heading, with the blank line before it.
    fn heading_size(&self) -> usize {
        Line::heading(self.heading).embedded().len() + 2
    }

    /// The section, in at most `room` bytes with the blank line before it. It is empty if no message fits.
    pub(super) fn fit(&self, room: usize) -> Document {
        let mut allowed = room;
        loop {
            let mut document = Document::default();
            document.list(self.heading, self.lines(allowed));
            // The gate may lengthen a line, where cutting a message made it look like a secret.
            let excess = (document.size() + 1).saturating_sub(room);
            if excess == 0 || document.sections().is_empty() {
                return document;
            }
            allowed = allowed.saturating_sub(excess);
        }
    }

    fn lines(&self, room: usize) -> Vec<Line> {
        /// This many halvings of the scale's logarithm find it to within a thousandth.
        const HALVINGS: usize = 15;
        let bids: Vec<_> = self.entries.iter().map(Entry::bid).collect();
        let claims = share::claims(&bids, room);
        let mut best = self.draft(&claims, WHOLE, room);
        if best.is_none() {
            let mut fitting = 1.0_f64;
            let mut too_large = WHOLE;
            for _ in 0..HALVINGS {
                let scale = (fitting * too_large).sqrt();
                match self.draft(&claims, scale, room) {
                    Some(rows) => (best, fitting) = (Some(rows), scale),
                    None => too_large = scale,
                }
            }
        }
        best.into_iter().flatten().flat_map(Row::lines).collect()
    }

    /// The section at `scale`, unless that takes more than `room` bytes. It is put together from its
    /// end, so that no try has to shorten messages that are too old for the room.
    fn draft(&self, claims: &[Claim], scale: f64, room: usize) -> Option<Vec<Row<'_>>> {
        let mut quoted = Vec::new();
        let mut size = self.heading_size();
        let mut left_out = LeftOut::of(self);
        for (place, entry) in self.entries.iter().enumerate().rev() {
            let Some(body) = &entry.body else {
                continue;
            };
            let Some(bytes) = claims[place].at(scale) else {
                left_out.add(&entry.message.speaker);
                continue;
            };
            let is_users = matches!(entry.message.speaker, Speaker::User(_));
            let text = if scale >= WHOLE || (is_users && body.substance().len() <= bytes) {
                body.whole().into()
            } else {
                body.within(bytes)
            };
            let row = Row::Message(entry, text);
            size += row.size();
            if size > room {
                return None;
            }
            quoted.push((place, row));
        }
        if quoted.is_empty() {
            return Some(Vec::new());
        }

        let mut rows = Vec::from_iter(left_out.note());
        rows.extend(self.with_places(quoted.into_iter().rev()));
        let size = self.heading_size() + rows.iter().map(Row::size).sum::<usize>();
        (size <= room).then_some(rows)
    }

    /// The rows of messages, which come with their places among the entries, and between them those
    /// that tell where the conversation has got to.
    fn with_places<'s>(&'s self, quoted: impl Iterator<Item = (usize, Row<'s>)>) -> Vec<Row<'s>> {
        let mut rows = Vec::new();
        let mut part = None;
        let mut next = 0;
        for (place, row) in quoted {
            let own_part = self.entries[place].message.part;
            rows.extend(self.divider(part.replace(own_part), own_part));
            // The place of a message that is quoted above matters only to the reply that follows it.
            let above = self.entries[next..place]
                .iter()
                .rfind(|it| it.body.is_none());
            rows.extend(above.map(|it| Row::Message(it, "(quoted above)".into())));
            rows.push(row);
            next = place + 1;
        }
        rows
    }

    /// The line that names a session, where the conversation runs through several.
    fn divider(&self, before: Option<usize>, part: usize) -> Option<Row<'_>> {
        let parts = &self.conversation.parts;
        if before.unwrap_or(parts.len() - 1) == part {
            return None;
        }
        let id = brief(short_id(&parts[part].id), 60);
        Some(Row::Note(format!(
            "(in {} session {id})",
            parts[part].agent
        )))
    }
}

/// A part of the section, which can be measured without being laid out.
enum Row<'a> {
    Message(&'a Entry<'a>, Cow<'a, str>),
    Note(String),
}

impl Row<'_> {
    fn size(&self) -> usize {
        match self {
            Self::Message(entry, body) => entry.label().len() + 1 + body.len() + 1,
            Self::Note(note) => note.len() + 1,
        }
    }

    fn lines(self) -> Vec<Line> {
        match self {
            Self::Message(entry, body) => entry.lines(&body),
            Self::Note(note) => vec![note.into()],
        }
    }
}

impl Entry<'_> {
    fn label(&self) -> &str {
        let make = || quote::label(self.message, self.conversation);
        self.label.get_or_init(make)
    }

    /// The first row of `body` under the speaker's name, and its further rows as a quotation.
    fn lines(&self, body: &str) -> Vec<Line> {
        let mut rows = body.split(quote::NEXT_ROW);
        let first = format!("{} {}", self.label(), rows.next().unwrap_or_default());
        let is_users = matches!(self.message.speaker, Speaker::User(_));
        let topic = (is_users && !self.is_begun_above).then_some(Topic::UsersMessage);
        let mut lines = vec![Line::prose(first).cited(self.message.line).about(topic)];
        let further: Vec<_> = rows.collect();
        if !further.is_empty() {
            lines.push(Line::new(Role::Quote, further.join("\n")).cited(self.message.line));
        }
        lines
    }

    fn bid(&self) -> Bid<'_> {
        Bid {
            speaker: &self.message.speaker,
            text: self.body.as_ref().map_or("", Body::substance),
            may_bind: self.message.may_bind,
        }
    }
}

/// Counts the messages that are not given.
struct LeftOut {
    of_user: usize,
    of_agent: usize,
    in_summary: usize,
}

impl LeftOut {
    fn of(section: &Section) -> Self {
        Self {
            of_user: section.conversation.dropped_of_user,
            of_agent: section.conversation.dropped_of_others,
            in_summary: section.in_summary,
        }
    }

    fn add(&mut self, speaker: &Speaker) {
        match speaker {
            Speaker::User(_) => self.of_user += 1,
            Speaker::Call | Speaker::Result(_) => {}
            _ => self.of_agent += 1,
        }
    }

    fn note<'a>(&self) -> Option<Row<'a>> {
        let mut counts = Vec::new();
        for (number, what) in [
            (self.of_user, "of the user's messages"),
            (self.of_agent, "of the agent's messages"),
            (self.in_summary, "that the summary holds"),
        ] {
            if number > 0 {
                counts.push(format!("{number} {what}"));
            }
        }
        if counts.is_empty() {
            return None;
        }
        Some(Row::Note(format!("({} left out)", counts.join(" and "))))
    }
}

/// Whether `summary`, which is on one line, has all of `message` word for word.
fn is_in(summary: &str, message: &Message) -> bool {
    /// Most messages are ruled out by a start that is short enough for a fast search.
    const START: usize = 32;
    let text = message.text.as_str();
    (SHORTEST_IN_SUMMARY..summary.len()).contains(&text.len())
        && summary.contains(&one_line(&text[..text.floor_char_boundary(START)]))
        && summary.contains(&one_line(text))
}
