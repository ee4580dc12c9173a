//! The conversation, quoted in order in the room that the state leaves.

mod quote;
mod share;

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
    label: String,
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
        let mut entries = Vec::new();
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
            let label = quote::label(message, conversation);
            entries.push(Entry {
                message,
                label,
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

    /// About the bytes that it takes with every message whole.
    pub(super) fn size(&self) -> usize {
        let sizes = self
            .entries
            .iter()
            .map(|it| it.label.len() + it.bid().text.len() + 2);
        sizes.sum::<usize>() + self.heading_size()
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
        if let Some(whole) = self.write(&claims, WHOLE, room) {
            return whole;
        }
        let mut best = Vec::new();
        let mut fitting = 1.0_f64;
        let mut too_large = WHOLE;
        for _ in 0..HALVINGS {
            let scale = (fitting * too_large).sqrt();
            match self.write(&claims, scale, room) {
                Some(text) => (best, fitting) = (text, scale),
                None => too_large = scale,
            }
        }
        best
    }

    /// The section at `scale`, unless that takes more than `room` bytes.
    fn write(&self, claims: &[Claim], scale: f64, room: usize) -> Option<Vec<Line>> {
        let mut lines = Vec::new();
        let mut size = self.heading_size();
        let mut left_out = LeftOut::of(self);
        let mut part = None;
        // The place of a message that is quoted above matters only to the reply that follows it.
        let mut place = None;
        for (entry, claim) in self.entries.iter().zip(claims) {
            let Some(body) = &entry.body else {
                place = Some(entry);
                continue;
            };
            let Some(bytes) = claim.at(scale) else {
                left_out.add(&entry.message.speaker);
                continue;
            };
            let start = lines.len();
            lines.extend(self.divider(part.replace(entry.message.part), entry.message.part));
            if let Some(above) = place.take() {
                lines.extend(above.lines("(quoted above)"));
            }
            let is_users = matches!(entry.message.speaker, Speaker::User(_));
            let text = if scale >= WHOLE || (is_users && body.substance().len() <= bytes) {
                body.whole()
            } else {
                &body.within(bytes)
            };
            lines.extend(entry.lines(text));
            size += size_of(&lines[start..]);
            if size > room {
                return None;
            }
        }
        if lines.is_empty() {
            return Some(lines);
        }
        let note = Vec::from_iter(left_out.line());
        (size + size_of(&note) <= room).then(|| [note, lines].concat())
    }

    /// The line that names a session, where the conversation runs through several.
    fn divider(&self, before: Option<usize>, part: usize) -> Option<Line> {
        let parts = &self.conversation.parts;
        let id = brief(short_id(&parts[part].id), 60);
        let is_new = before.unwrap_or(parts.len() - 1) != part;
        is_new.then(|| format!("(in {} session {id})", parts[part].agent).into())
    }
}

fn size_of(lines: &[Line]) -> usize {
    lines.iter().map(|line| line.embedded().len() + 1).sum()
}

impl Entry<'_> {
    /// The first row of `body` under the speaker's name, and its further rows as a quotation.
    fn lines(&self, body: &str) -> Vec<Line> {
        let mut rows = body.split(quote::NEXT_ROW);
        let first = format!("{} {}", self.label, rows.next().unwrap_or_default());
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

    fn line(&self) -> Option<Line> {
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
        Some(format!("({} left out)", counts.join(" and ")).into())
    }
}

/// Whether `summary`, which is on one line, has all of `message` word for word.
fn is_in(summary: &str, message: &Message) -> bool {
    (SHORTEST_IN_SUMMARY..summary.len()).contains(&message.text.len())
        && summary.contains(&one_line(&message.text))
}
