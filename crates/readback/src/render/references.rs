//! The links and numbers that a session spoke of.

use ctx_digest::MilestoneKind;
use ctx_text::brief;

use super::Renderer;
use super::repository::SHOWN_MILESTONES;
use crate::session::Session;
use ctx_text::layout::Need;

/// Links and numbers are given until this many requests have named none.
const REFERENCE_TURNS: usize = 5;

impl Renderer<'_> {
    /// Only the latest links and numbers are given, and none that another line has.
    pub(super) fn references(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("References", "reference line");
        let references = &session.references;
        if references.age > REFERENCE_TURNS {
            return;
        }
        let mut items: Vec<_> = references
            .urls
            .iter()
            .take(2)
            .map(ToString::to_string)
            .collect();
        items.dedup_by(|older, newer| newer.starts_with(older.as_str()));
        let numbers = [
            ("PR", &references.pull_requests),
            ("issue", &references.issues),
        ];
        for (kind, number) in numbers
            .into_iter()
            .filter_map(|(kind, all)| Some((kind, all.first()?)))
        {
            let in_address = format!("/{number}");
            if !items.iter().any(|url| url.contains(&in_address)) {
                items.push(format!("{kind} #{number}"));
            }
        }
        items.retain(|item| !self.page.has(item, Need::Low) && !is_named_as_opened(item, session));
        if !items.is_empty() {
            self.page.line(Need::Low, brief(&items.join(" · "), 400));
        }
    }
}

/// Whether `url` is that of a pull request which the readback says that the session opened.
fn is_named_as_opened(url: &str, session: &Session) -> bool {
    let number = url
        .rsplit_once("/pull/")
        .and_then(|(_, it)| it.parse().ok());
    let mut shown = session.milestones.iter().rev().take(SHOWN_MILESTONES);
    number.is_some_and(|number| shown.any(|it| it.kind == MilestoneKind::Opened(number)))
}
