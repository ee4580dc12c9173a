//! Writes a readback as Markdown within a budget.
//!
//! Every foreign text is put on one line or in a block quote, so that none can pass for a part of the readback.

mod changes;
mod records;
mod repository;
mod session;

use ctx_text::marker::{CLOSING, HEADING, NOTICE};
use ctx_text::{brief, count, shorten};
use jiff::Timestamp;

pub(crate) use self::repository::edited;
use crate::Readback;
use crate::layout::{Need, Page};
use crate::sources::{Extent, SourceNote};

/// With our tags around it, this stays under the 10,000 bytes that hosts accept from a hook.
pub const BUDGET: usize = 9_500;
/// With our tags around it, this stays under 2,000 bytes.
pub const SHORT_BUDGET: usize = 1_950;

/// Room that is held back for the count of what was left out.
const LEFT_OUT: usize = 140;

struct Renderer<'a> {
    readback: &'a Readback,
    page: Page,
    budget: usize,
}

impl Readback {
    pub fn render(&self, budget: usize) -> String {
        let mut out = Renderer::new(self, budget);
        out.last_request();
        out.pending(usize::MAX);
        out.changes();
        out.posts();
        out.rest_of_request();
        out.earlier_words();
        out.last_reply();
        out.repository();
        out.handover(true);
        out.closeouts(true);
        out.knowledge_base(true);
        out.tasks();
        out.entries();
        out.knowledge_health();
        out.timeline();
        out.references();
        out.unreadable();

        let sources = self
            .sources
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join(" · ");
        let sources = format!(
            "\n### Sources\n{}",
            shorten(&sources.replacen("transcript", "Transcript", 1), budget / 5)
        );
        let closing = format!("\n\n{CLOSING} {}\n", shorten(&self.next_step, budget / 6));
        let show = self
            .session
            .as_ref()
            .map(|session| ctx_text::markdown::code(&session.show))
            .unwrap_or_default();
        let reserved = (LEFT_OUT + show.len()).min(budget / 6);
        let (text, mut left_out) = out
            .page
            .fit(budget.saturating_sub(sources.len() + closing.len() + reserved));
        let mut command = "`ctx remember --json`".to_owned();
        if let Some(session) = &self.session {
            let quoted: std::collections::HashSet<_> = session
                .earlier
                .iter()
                .map(|excerpt| excerpt.message)
                .collect();
            let others = session.messages.saturating_sub(
                quoted.len()
                    + session.turn.quoted.len()
                    + session.posts.len()
                    + usize::from(session.turn.last_reply.is_some()),
            );
            if others > 0 {
                command = if left_out.is_empty() || budget < 1_000 {
                    show
                } else {
                    format!("{show}, {command}")
                };
                left_out.insert(0, count(others, "older message"));
            }
        }
        let counts = shorten(
            &left_out.join(", "),
            reserved.saturating_sub(command.len() + 18),
        )
        .into_owned();
        let left_out = if counts.is_empty() {
            String::new()
        } else {
            format!(" · left out: {counts} ({command})")
        };
        finish(format!("{text}{sources}{left_out}{closing}"), budget)
    }

    /// What a new session is told: enough to know that there is something to take up, and how to get the rest.
    pub fn render_short(&self, budget: usize) -> String {
        let budget = budget.min(SHORT_BUDGET);
        let mut out = Renderer::new(self, budget);
        out.last_request();
        out.pending(3);
        out.changes();
        out.handover(false);
        out.closeouts(false);
        out.knowledge_base(false);
        let gap = self
            .sources
            .first()
            .filter(|transcript| transcript.state == Extent::Partial || !self.has_news());
        let gap = gap
            .map(|note| format!("\n{}\n", shorten(&describe(note), budget / 8)))
            .unwrap_or_default();
        let closing = format!(
            "{gap}\n{CLOSING} `ctx remember` shows the rest. Ignore this if the new task is unrelated.\n"
        );
        finish(
            out.page.fit(budget.saturating_sub(closing.len())).0 + &closing,
            budget,
        )
    }
}

/// Every part was cleaned before it was cut; this catches a secret that only joining them has made whole.
fn finish(text: String, budget: usize) -> String {
    shorten(&ctx_text::clean(&text), budget).into_owned()
}

fn describe(note: &SourceNote) -> String {
    match (note.state, &note.detail) {
        (Extent::Whole, None) => format!("{}: whole", note.name),
        (Extent::Whole, Some(detail)) => format!("{}: {detail}", note.name),
        (Extent::Partial, detail) => format!(
            "{}: partial ({})",
            note.name,
            detail.as_deref().unwrap_or_default()
        ),
        (Extent::Missing, detail) => format!(
            "{}: missing ({})",
            note.name,
            detail.as_deref().unwrap_or_default()
        ),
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

impl<'a> Renderer<'a> {
    fn new(readback: &'a Readback, budget: usize) -> Self {
        let mut out = Self {
            readback,
            page: Page::default(),
            budget,
        };
        out.page.section(HEADING, "");
        let Some(session) = &readback.session else {
            out.page.line(Need::Essential, NOTICE);
            return out;
        };
        let clock = &readback.clock;
        let platform = session
            .platform
            .as_deref()
            .map(crate::channel::platform_name);
        let agent = (!session.id.is_empty() || platform.is_none())
            .then(|| format!("{} {}", session.agent_name, session.short_id()));
        let name = format!(
            "{NOTICE} {}",
            agent
                .into_iter()
                .chain(platform)
                .collect::<Vec<_>>()
                .join(" · ")
        );
        let mut parts = vec![name.clone()];
        parts.extend(session.channel.iter().map(|channel| brief(channel, 100)));
        if let (Some(start), Some(end)) = (session.started, session.ended) {
            let (from, to) = (clock.show(start), clock.show_after(start, end));
            parts.push(format!(
                "{}, {}",
                if from.ends_with(&to) {
                    from
                } else {
                    format!("{from}–{to}")
                },
                clock.ago(end)
            ));
        }
        parts.push(count(session.messages, "message"));
        parts.extend((session.compactions > 0).then(|| count(session.compactions, "compaction")));
        out.page
            .forms([(Need::Essential, name), (Need::Urgent, parts.join(" · "))]);
        out.provenance(session);
        out
    }

    /// A time within the session, whose first line has given its day unless it spans several.
    fn time(&self, at: Option<Timestamp>) -> String {
        let span = self
            .readback
            .session
            .as_ref()
            .and_then(|session| session.started.zip(session.ended));
        let day = |at| self.readback.clock.zone.to_datetime(at).date();
        self.time_after(
            span.filter(|(start, end)| day(*start) == day(*end))
                .map(|(start, _)| start),
            at,
        )
    }

    fn time_after(&self, known: Option<Timestamp>, at: Option<Timestamp>) -> String {
        let clock = &self.readback.clock;
        at.map(|at| known.map_or_else(|| clock.show(at), |known| clock.show_after(known, at)))
            .unwrap_or_default()
    }

    /// A list item that starts with its time, if it has one.
    fn timed_item(&self, at: Option<Timestamp>, text: &str) -> String {
        at.map_or_else(
            || format!("- {text}"),
            |_| format!("- {} {text}", self.time(at)),
        )
    }
}
