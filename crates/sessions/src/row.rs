//! How every list shows a session.

use ctx_digest::Outline;
use ctx_text::Clean;
use ctx_text::document::{Line, Span};
use ctx_text::time::Clock;
use ctx_transcript::Source;
use jiff::Timestamp;

const MAX_NAME: usize = 72;
const MAX_BRANCH: usize = 48;

/// What tells a session from the others in a list.
#[derive(Clone, Debug)]
pub struct Row {
    /// The id of its agent.
    pub agent: &'static str,
    pub short_id: String,
    /// Its title, else its first real request. It is empty if that is withheld.
    pub name: Clean,
    /// The user's name for it, else the host's.
    pub title: Option<Clean>,
    /// The branch that it was last on.
    pub branch: Option<Clean>,
    /// When it was last active.
    pub ended: Timestamp,
}

impl Row {
    pub fn of(source: &Source, outline: &Outline) -> Self {
        Self {
            agent: source.agent().id,
            short_id: ctx_text::brief(ctx_step::short_id(&source.about.id), 60),
            name: outline.name.clone(),
            title: outline.title().cloned(),
            branch: outline.branch.clone(),
            ended: outline.ended.unwrap_or(source.modified),
        }
    }

    /// The same without anything that was said in the session.
    #[must_use]
    pub fn without_words(self) -> Self {
        Self {
            name: Clean::default(),
            title: None,
            ..self
        }
    }

    /// At most `max` bytes of its name, in quotes, if it has one.
    fn quoted_name(&self, max: usize) -> Option<String> {
        (!self.name.is_empty()).then(|| format!("\"{}\"", self.name.brief(max)))
    }

    /// `None` off a branch too.
    fn branch(&self) -> Option<String> {
        let branch = self.branch.as_ref().filter(|it| it.as_str() != "HEAD");
        branch.map(|it| it.brief(MAX_BRANCH).into())
    }

    /// `"Percent discounts" · discounts`, with a name that leaves the branch room within `width`.
    pub fn caption(&self, width: usize) -> String {
        const MARKS: usize = 5;
        let branch = self.branch();
        let room = width.saturating_sub(branch.as_ref().map_or(0, |it| it.len() + MARKS));
        let name = self.quoted_name(room.max(MAX_NAME / 2));
        Vec::from_iter(name.into_iter().chain(branch)).join(" · ")
    }

    /// `discounts · claude · 2 hours ago`.
    fn particulars(&self, clock: &Clock) -> String {
        let mut parts = Vec::from_iter(self.branch());
        parts.extend([self.agent.to_owned(), clock.ago(self.ended)]);
        parts.join(" · ")
    }

    /// Its name and its particulars, on one line.
    pub fn text(&self, clock: &Clock) -> String {
        match self.quoted_name(MAX_NAME) {
            Some(name) => format!("{name} · {}", self.particulars(clock)),
            None => self.particulars(clock),
        }
    }

    /// The same, after its id.
    pub fn with_id(&self, clock: &Clock) -> String {
        format!("{} {}", self.short_id, self.text(clock))
    }

    /// The two lines of a list's item: its id and name, then its `state` and particulars.
    pub fn lines(&self, state: &str, clock: &Clock) -> [Line; 2] {
        let name = self.quoted_name(MAX_NAME).map(|name| format!(" {name}"));
        let mut details = self.particulars(clock);
        if !state.is_empty() {
            details = format!("{state} · {details}");
        }
        [
            Line::item(Span::code(&self.short_id)) + name.unwrap_or_default(),
            Line::detail(details),
        ]
    }
}
