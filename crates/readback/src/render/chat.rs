//! The sections that only the readback of a chat has. They stand in for the conversation, most of
//! which may be other people's talk.

use ctx_text::document::Line;
use ctx_text::one_line;

use super::{Renderer, by_place};
use crate::session::Session;
use ctx_text::layout::Need;

/// This many of the earlier requests get a line.
const MAX_EARLIER: usize = 12;

impl Renderer<'_> {
    pub(super) fn posts(&mut self, session: &Session) {
        self.page.section("Posted here from elsewhere", "post");
        for (place, post) in session.posts.iter().enumerate().rev() {
            let (from, quote) = (post.from.brief(60), &post.quote);
            let text = format!("{from}: \"{}\"{}", quote.text.brief(400), quote.cite());
            let line = self.timed_item(quote.at, &text).cited(quote.line);
            self.page
                .line(by_place(place, &[Need::Urgent, Need::Medium]), line);
        }
    }

    /// The first request and the latest ones, as lines of the section on the goal.
    pub(super) fn earlier_requests(&mut self, session: &Session) {
        let behind = session.turn.request_behind.as_ref();
        let all = session.earlier.iter().filter(|it| !it.is_choice);
        let all = all.map(|it| &it.quote);
        let requests: Vec<_> = all
            .filter(|it| behind.is_none_or(|behind| behind.age != it.age))
            .collect();
        for (place, request) in requests.iter().enumerate() {
            let need = match requests.len() - place {
                _ if place == 0 => Need::High,
                ..=4 => Need::Medium,
                5..=MAX_EARLIER => Need::Low,
                _ => continue,
            };
            let (text, cite) = (request.text.brief(260), request.cite());
            self.page.line(
                need,
                Line::item(format!("Asked earlier: \"{text}\"{cite}")).cited(request.line),
            );
        }
    }

    pub(super) fn last_words(&mut self, session: &Session) {
        self.page.section(
            "The agent's findings (its own account, not checked)",
            "finding",
        );
        if let Some(reply) = &session.turn.last_reply {
            let form = |max| {
                let words = one_line(&reply.text.ends(max));
                Line::prose(format!("Its last words{}:\n> {words}", reply.cite())).cited(reply.line)
            };
            self.page
                .forms([(Need::Medium, form(300)), (Need::Spare, form(1_000))]);
        }
    }

    /// The session's own agent still holds the summary, so only another reader is given it.
    pub(super) fn summary(&mut self, session: &Session) {
        self.page.section(
            "Summary at the last compaction (model-written, not checked)",
            "summary",
        );
        if let Some(summary) = session.summary.as_ref().filter(|_| !session.is_own) {
            let form = |max| {
                (Line::quote(&one_line(&summary.text.ends(max))) + summary.cite())
                    .cited(summary.line)
            };
            self.page
                .forms([(Need::Medium, form(400)), (Need::Spare, form(1_600))]);
        }
    }

    pub(super) fn timeline(&mut self, session: &Session) {
        if !self.readback.is_of_channel || session.timeline.len() < 2 {
            return;
        }
        self.page.section("Timeline", "timeline line");
        for (place, entry) in session.timeline.iter().enumerate() {
            let is_recent = place + 3 >= session.timeline.len();
            let line = self.timed_item(entry.at, &entry.text).cited(entry.line);
            self.page
                .line(if is_recent { Need::Low } else { Need::Spare }, line);
        }
    }
}
