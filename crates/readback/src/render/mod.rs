//! Lays a readback out as a document within a budget.
//!
//! Every foreign text is put on one line or in a block quote, so that none can pass for a part of
//! the readback. A new section is a method of [`Renderer`], and a line in [`Readback::document`].

mod changes;
mod chat;
mod commands;
mod conversation;
mod elsewhere;
mod header;
mod intent;
mod overview;
mod pending;
mod records;
mod references;
mod repository;
mod request;
mod skills;
mod told;

use ctx_text::document::{Document, Line, Span};
use ctx_text::{Clean, count, shorten};
use jiff::Timestamp;

use self::conversation::{Quoted, Section};
pub(crate) use self::header::MAX_OTHERS;
pub(crate) use self::repository::edited;
pub use self::told::Told;
use crate::Readback;
use crate::session::Session;
use ctx_sessions::sources::{Extent, SourceNote};
use ctx_text::layout::{Need, Page};

/// With our tags around it, this stays under the 10,000 bytes that hosts accept from a hook.
pub const BUDGET: usize = 9_500;
/// With our tags around it, this stays under 2,000 bytes.
pub const SHORT_BUDGET: usize = 1_950;

/// The state's less urgent lines leave this share of the room to the conversation, if it needs that.
const CONVERSATION_PERCENT: usize = 65;
/// Room that is held back for the count of what was left out.
const LEFT_OUT: usize = 140;

/// How a session stands whose whole context a readback is about to replace.
#[derive(Clone, Copy, Debug)]
pub struct Replacement {
    /// The last request is a new prompt, which the host puts after the readback.
    pub prompt_follows: bool,
    /// The agent is in mid-turn, and is asked for its next step at once.
    pub turn_goes_on: bool,
}

struct Renderer<'a> {
    readback: &'a Readback,
    session: Option<&'a Session>,
    page: Page,
    budget: usize,
    /// It is what a new session is told unasked, which has only the first few sections.
    is_briefing: bool,
    /// Set if it is all that the agent will have.
    replacement: Option<Replacement>,
    /// The messages whose start the state has.
    quoted: Vec<Quoted<'a>>,
}

impl Readback {
    /// [`Readback::document`] as Markdown for a hook or a tool.
    pub fn render(&self, budget: usize) -> String {
        self.document(budget).embedded()
    }

    /// [`Readback::briefing`] as Markdown for a hook or a tool.
    pub fn render_short(&self, budget: usize) -> String {
        self.briefing(budget).embedded()
    }

    /// The whole readback, in at most `budget` bytes.
    pub fn document(&self, budget: usize) -> Document {
        self.whole(Renderer::new(self, budget, false), &self.next_step)
    }

    /// The readback as an agent's whole new context, in at most `budget` bytes.
    pub fn new_context(&self, replacement: Replacement, budget: usize) -> Document {
        let next_step = if replacement.prompt_follows {
            "the context was compacted, and the user's new message follows."
        } else if replacement.turn_goes_on {
            "the context was compacted in mid-turn. Nothing has interrupted the turn, and it goes \
            on from the last message above."
        } else {
            &self.next_step
        };
        let mut out = Renderer::new(self, budget, false);
        out.replacement = Some(replacement);
        self.whole(out, next_step)
    }

    /// Whether it is of the caller's own session, and all of that could be read.
    pub fn is_all_of_own_session(&self) -> bool {
        let transcript = self.sources.first();
        self.session.as_ref().is_some_and(|session| session.is_own)
            && transcript.is_some_and(|it| it.state == Extent::Whole)
    }

    fn whole(&self, mut out: Renderer, next_step: &str) -> Document {
        let budget = out.budget;
        let chat = out.session.filter(|session| session.is_chat());
        out.header();
        out.last_request();
        out.pending();
        out.changes();
        out.other_sessions();
        if let Some(chat) = chat {
            out.posts(chat);
        }
        out.goal_and_plan();
        out.skills();
        if let Some(chat) = chat {
            out.earlier_requests(chat);
        }
        out.rules();
        out.commands();
        if let Some(chat) = chat {
            out.last_words(chat);
            out.summary(chat);
        }
        out.elsewhere();
        out.repository();
        out.handover(true);
        out.closeouts(true);
        out.knowledge_base(true);
        out.tasks();
        out.entries();
        out.knowledge_health();
        if let Some(chat) = chat {
            out.timeline(chat);
        }
        out.references();
        out.unreadable();
        out.texts_of_skills();

        let sources: Vec<_> = self.sources.iter().map(describe).collect();
        let sources = sources.join(" · ").replacen("transcript", "Transcript", 1);
        let sources = Clean::new(&sources).start(budget / 5);
        let next_step = Clean::new(next_step).start(budget / 5);
        let ending = |note: &str| {
            let mut ending = Document::of(Line::heading("Sources"));
            ending.push(format!("{sources}{note}"));
            ending.section(Line::next_step() + next_step.as_str());
            ending
        };

        let room = budget.saturating_sub(ending("").size() + 1);
        let conversation = out.conversation();
        let reserved = LEFT_OUT.min(budget / 6);
        let (state, room, note) = match out.fit_state(conversation.as_ref(), room) {
            (state, left_out) if left_out.is_empty() || reserved == 0 => {
                (state, room, String::new())
            }
            _ => {
                let room = room.saturating_sub(reserved);
                let (state, left_out) = out.fit_state(conversation.as_ref(), room);
                (state, room, left_out_note(&left_out, reserved))
            }
        };
        let mut document = with_conversation(state, conversation, room);
        document.append(ending(&note));
        document
    }

    /// What a new session is told: enough to know that there is something to take up, and how to
    /// get the rest.
    pub fn briefing(&self, budget: usize) -> Document {
        let budget = budget.min(SHORT_BUDGET);
        let mut out = Renderer::new(self, budget, true);
        out.header();
        out.last_request();
        out.pending();
        out.changes();
        out.elsewhere();
        out.other_sessions();
        out.handover(false);
        out.closeouts(false);
        out.knowledge_base(false);

        let mut ending = Document::default();
        if let Some(transcript) = self.sources.first()
            && (transcript.state == Extent::Partial || !self.has_news())
        {
            ending.section(Clean::new(&describe(transcript)).start(budget / 8).as_str());
        }
        ending.section(
            Line::next_step()
                + Span::code("ctx remember")
                + " shows the rest. Ignore this if the new task is unrelated.",
        );
        let room = budget.saturating_sub(ending.size() + 1);
        let conversation = out.conversation();
        let (state, _) = out.fit_state(conversation.as_ref(), room);
        let mut document = with_conversation(state, conversation, room);
        document.append(ending);
        document
    }
}

/// `state`, and as much of the `conversation` as brings it to `room` bytes.
fn with_conversation(mut state: Document, conversation: Option<Section>, room: usize) -> Document {
    if let Some(conversation) = conversation {
        state.append(conversation.fit(room - state.size()));
    }
    state
}

/// Counts what did not fit, in at most `room` bytes.
fn left_out_note(counts: &[String], room: usize) -> String {
    const COMMAND: &str = " (`ctx remember --json`)";
    let note = format!(" · left out: {}", counts.join(", "));
    format!(
        "{}{COMMAND}",
        shorten(&note, room.saturating_sub(COMMAND.len()))
    )
}

fn describe(note: &SourceNote) -> String {
    let (name, detail) = (note.name, note.detail.as_deref());
    match note.state {
        Extent::Whole => format!("{name}: {}", detail.unwrap_or("whole")),
        Extent::Partial => format!("{name}: partial ({})", detail.unwrap_or_default()),
        Extent::Missing => format!("{name}: missing ({})", detail.unwrap_or_default()),
    }
}

/// The first `limit` of `items`, and how many more there are.
fn some_of(items: impl ExactSizeIterator<Item = String>, limit: usize) -> String {
    let more = items.len().saturating_sub(limit);
    let shown = items.take(limit).collect::<Vec<_>>().join(", ");
    if more > 0 {
        format!("{shown} and {more} more")
    } else {
        shown
    }
}

/// ` (L412)`, or nothing for a fact whose line is not known.
pub(crate) fn cite(line: Option<usize>) -> String {
    line.map(|line| format!(" (L{line})")).unwrap_or_default()
}

impl crate::session::Quote {
    /// Like [`cite`], or the id of a chat's message.
    pub(crate) fn cite(&self) -> String {
        match &self.message {
            Some(id) => format!(" (message {id})"),
            None => cite(self.line),
        }
    }
}

/// Like [`cite`], with the age of a fact that later requests may have overtaken.
pub(crate) fn cite_with_age(line: Option<usize>, age: usize) -> String {
    const RECENT_REQUESTS: usize = 2;
    match line {
        _ if age <= RECENT_REQUESTS => cite(line),
        Some(line) => format!(" (L{line}, {age} requests ago)"),
        None => format!(" ({age} requests ago)"),
    }
}

/// The start of a command, as code.
fn command(text: &Clean, max: usize) -> Span {
    Span::code(text.brief(max))
}

/// "1 file edited since", or nothing if none was.
fn edits_since(files: usize) -> String {
    if files == 0 {
        String::new()
    } else {
        format!(", {} edited since", count(files, "file"))
    }
}

/// A need for each of the first places in a list, with the last one for all further places.
fn by_place(place: usize, needs: &[Need]) -> Need {
    needs[place.min(needs.len() - 1)]
}

impl<'a> Renderer<'a> {
    fn new(readback: &'a Readback, budget: usize, is_briefing: bool) -> Self {
        Self {
            readback,
            session: readback.session.as_ref(),
            page: Page::recovered(),
            budget,
            is_briefing,
            replacement: None,
            quoted: Vec::new(),
        }
    }

    /// A chat's readback has no such section.
    fn conversation(&self) -> Option<Section<'a>> {
        let session = self.session.filter(|session| !session.is_chat())?;
        Some(Section::new(session, self))
    }

    /// The state within its share of `room` bytes, and a count of its lines that did not fit.
    fn fit_state(&self, conversation: Option<&Section>, room: usize) -> (Document, Vec<String>) {
        let most = room * CONVERSATION_PERCENT / 100;
        let reserved = conversation.map_or(0, |it| it.size_up_to(most));
        let first = if self.is_briefing {
            Need::Urgent
        } else {
            Need::Medium
        };
        self.page
            .fit((room - reserved).max(self.page.size(first).min(room)))
    }

    /// A time within the session, whose first line has given its day unless it spans several.
    fn time(&self, at: Timestamp) -> String {
        let clock = &self.readback.clock;
        let day = |at| clock.zone.to_datetime(at).date();
        match self
            .session
            .and_then(|session| session.started.zip(session.ended))
        {
            Some((start, end)) if day(start) == day(end) => clock.show_after(start, at),
            _ => clock.show(at),
        }
    }

    /// A list item that starts with its time, if it has one.
    fn timed_item(&self, at: Option<Timestamp>, text: &str) -> Line {
        match at {
            Some(at) => Line::item(format!("{} {text}", self.time(at))),
            None => Line::item(text),
        }
    }
}
