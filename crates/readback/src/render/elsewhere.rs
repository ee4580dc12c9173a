//! The section on what must not be done twice.

use ctx_digest::ActKind;
use ctx_sessions::State;
use ctx_text::document::Line;
use ctx_text::layout::Need;

use super::{Renderer, cite, some_of};
use crate::session::Done;

impl Renderer<'_> {
    /// A line for each kind of act, with the newest first.
    pub(super) fn elsewhere(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("Already done elsewhere", "outside act");
        let mut acts: Vec<_> = session.elsewhere.iter().rev().collect();
        acts.sort_by_key(|act| act.kind);
        acts.dedup_by(|a, b| a.kind == ActKind::Sent && a.quote.text == b.quote.text);
        for acts in acts.chunk_by(|a, b| a.kind == b.kind) {
            // Whoever takes up an unfinished turn is likeliest to repeat its acts.
            let fresh = acts.iter().filter(|act| act.quote.age == 0).count();
            let is_at_risk = fresh > 0 && session.turn.state != State::Finished;
            if is_at_risk {
                self.page.forms([
                    (Need::Urgent, line(acts, 2, 40)),
                    (Need::High, line(acts, fresh.clamp(2, 8), 60)),
                    (Need::Spare, line(acts, 12, 90)),
                ]);
            } else if !self.is_briefing {
                self.page.forms([
                    (Need::Medium, line(acts, 1, 50)),
                    (Need::Low, line(acts, 3, 60)),
                    (Need::Spare, line(acts, 8, 90)),
                ]);
            }
        }
    }
}

/// The first `limit` of `acts`, which are of one kind, with titles of at most `max` bytes.
fn line(acts: &[&Done], limit: usize, max: usize) -> Line {
    let newest = acts[0];
    let text = match newest.kind {
        ActKind::Pushed => format!("pushed{}", cite(newest.quote.line)),
        kind => {
            let all = acts.iter().map(|act| describe(act, max));
            format!("{} {}", kind.name(), some_of(all, limit))
        }
    };
    Line::item(text).cited(newest.quote.line)
}

fn describe(act: &Done, max: usize) -> String {
    let title = act
        .title
        .as_ref()
        .map(|it| format!(" \"{}\"", it.brief(max)));
    format!(
        "{}{}{}",
        act.object,
        title.unwrap_or_default(),
        cite(act.quote.line)
    )
}
