//! Lays out what a session has left open.
//!
//! A sub-agent, teammate or job stays listed until its host records an end. Monitors and timers owe no
//! result, so they leave no session unfinished.

use ctx_text::document::{Line, Topic};
use ctx_text::layout::Need;

use super::{Renderer, by_place};
use crate::session::{Claim, Kind};

const MAX_PROMISES: usize = 5;
/// A briefing has at most this many lines of each kind.
const MAX_IN_BRIEFING: usize = 3;

impl Renderer<'_> {
    pub(super) fn pending(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("Pending", "pending item");
        let limit = if self.is_briefing {
            MAX_IN_BRIEFING
        } else {
            usize::MAX
        };
        for kind in [
            Kind::Question,
            Kind::Failure,
            Kind::Job,
            Kind::Watch,
            Kind::Todo,
        ] {
            let claims = session.claims.iter().filter(|claim| claim.kind == kind);
            for (place, claim) in claims.clone().take(limit).enumerate() {
                self.page
                    .line(need(kind, place), claim.cited().about(topic(kind)));
            }
            let more = claims.count().saturating_sub(limit);
            if kind == Kind::Todo && more > 0 {
                let line = Line::item(format!("and {more} more to do"));
                self.page.line(Need::Medium, line);
            }
        }

        let is_told = |claim: &&Claim| {
            claim.kind == Kind::BrokenPromise
                || (claim.kind == Kind::UnsettledPromise && !self.is_briefing)
        };
        let promises: Vec<_> = session.claims.iter().filter(is_told).collect();
        let older = promises.len().saturating_sub(limit.min(MAX_PROMISES));
        for claim in &promises[older..] {
            self.page.line(need(claim.kind, 0), claim.cited());
        }
    }
}

fn topic(kind: Kind) -> Option<Topic> {
    match kind {
        Kind::Failure => Some(Topic::Failure),
        Kind::Job => Some(Topic::Job),
        Kind::Todo => Some(Topic::Todo),
        _ => None,
    }
}

/// How much the claim at `place` among those of its kind is needed.
fn need(kind: Kind, place: usize) -> Need {
    match kind {
        Kind::Question => Need::Urgent,
        Kind::Failure => by_place(place, &[Need::Urgent, Need::High, Need::Medium]),
        Kind::Job | Kind::Watch => by_place(place, &[Need::Urgent, Need::Urgent, Need::High]),
        Kind::Todo if place < 4 => Need::Urgent,
        Kind::Todo if place < 12 => Need::High,
        Kind::BrokenPromise => Need::High,
        Kind::Todo | Kind::UnsettledPromise => Need::Low,
    }
}
