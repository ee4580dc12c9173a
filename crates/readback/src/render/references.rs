//! The links and numbers that a session spoke of.

use ctx_text::brief;

use super::Renderer;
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
        items.retain(|item| !self.page.has(item, Need::Low) && !is_named_as_done(item, session));
        if !items.is_empty() {
            self.page.line(Need::Low, brief(&items.join(" · "), 400));
        }
    }
}

/// Whether `url` is that of something which the readback gives as done elsewhere.
fn is_named_as_done(url: &str, session: &Session) -> bool {
    session
        .elsewhere
        .iter()
        .any(|it| it.url.as_deref() == Some(url))
}
