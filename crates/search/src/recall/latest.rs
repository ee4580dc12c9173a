//! What a message with no subject of its own refers to.

use std::ops::Range;

use ctx_sessions::choice::{Candidate, Reach, Survey};
use jiff::Timestamp;

use super::Hit;
use super::judge::MAX_HITS;
use super::rungs::{LATEST, Ladder, read_other};
use super::stretch::{Part, Stretch};

pub(super) fn is_within(days: &[Range<Timestamp>], at: Option<Timestamp>) -> bool {
    at.is_some_and(|at| days.iter().any(|day| day.contains(&at)))
}

/// The requests for work that `stretch` had on those `days`, each with its answer.
fn work_of_days(stretch: &Stretch, days: &[Range<Timestamp>]) -> Vec<Hit> {
    let asks_for_work = |place: &usize| {
        let message = &stretch.messages[*place];
        message.part == Part::Request
            && is_within(days, message.at)
            && ctx_intent::asks_for_a_change(&message.text)
            && ctx_intent::trigger(&message.text).is_none()
    };
    let places = (0..stretch.messages.len()).filter(asks_for_work);
    let hits = places.map(|place| stretch.hit(place, &stretch.exchange(place), None));
    hits.take(MAX_HITS).collect()
}

impl Ladder<'_> {
    /// What "what did we do on Monday?" refers to: the first request that each session had on those
    /// `days`, the latest session first, and then their further requests.
    pub(super) fn of_days(&self, days: &[Range<Timestamp>]) -> Vec<Hit> {
        let context = self.context;
        let reach = context.deadline.map_or(Reach::All, |_| Reach::Lately);
        let mut sessions = Survey::of_project(context, reach, &|_, _| {}).candidates;
        let was_active = |it: &Candidate| {
            let began = it.outline.started.unwrap_or(it.ended());
            days.iter()
                .any(|day| began < day.end && it.ended() >= day.start)
        };
        sessions.retain(|it| it.may_be_offered() && was_active(it));
        sessions.sort_by_key(|it| !it.outline.has_changes);

        let stretches = sessions
            .iter()
            .filter_map(|it| read_other(&it.source, context));
        let work = stretches.map(|stretch| work_of_days(&stretch, days));
        let work = work.filter(|hits| !hits.is_empty()).take(MAX_HITS);
        let mut hits: Vec<_> = work.flat_map(|hits| hits.into_iter().enumerate()).collect();
        hits.sort_by_key(|(place, _)| *place);
        hits.into_iter().map(|(_, hit)| hit).collect()
    }

    /// Whether something was posted here since the last request.
    pub(super) fn has_fresh_post(&self) -> bool {
        self.own
            .messages
            .iter()
            .rev()
            .take_while(|message| message.part != Part::Request)
            .any(|message| message.part == Part::Post)
    }

    /// What a message with no subject of its own refers to: its thread's parent, the newest posts, the last exchanges.
    pub(super) fn latest(&self) -> Vec<Hit> {
        let own = &self.own;
        let places = || (0..own.messages.len()).rev();
        let of = |part: Part| places().filter(move |place| own.messages[*place].part == part);
        let is_thread = self.parent.is_some();
        let parents = of(Part::Parent)
            .filter(|place| is_thread || place + 1 == own.messages.len())
            .take(1);
        let mut hits: Vec<_> = parents
            .map(|place| own.hit(place, &[place], None))
            .collect();
        if let Some(parent) = self.parent.as_ref().filter(|_| hits.is_empty()) {
            let began = own
                .messages
                .iter()
                .find(|message| !parent.messages.iter().any(|theirs| theirs.at == message.at))
                .and_then(|message| message.at);
            let before = parent
                .messages
                .iter()
                .rposition(|message| began.is_none() || message.at <= began);
            hits.extend(before.map(|place| parent.hit(place, &parent.exchange(place), None)));
        }
        let mut recent: Vec<_> = of(Part::Post)
            .take(2)
            .filter(|place| place + LATEST >= own.messages.len())
            .collect();
        recent.extend(
            of(Part::Request)
                .filter(|place| {
                    ctx_intent::is_substantive(&own.messages[*place].text)
                        && ctx_intent::trigger(&own.messages[*place].text).is_none()
                })
                .take(2),
        );
        recent.extend(places().next().filter(|last| {
            !recent
                .iter()
                .any(|place| own.exchange(*place).contains(last))
        }));
        recent.sort_by_key(|place| std::cmp::Reverse(*place));
        hits.extend(
            recent
                .into_iter()
                .map(|place| own.hit(place, &own.exchange(place), None)),
        );
        hits
    }

    /// With no conversation at all, the latest handover is what "where were we?" can mean.
    pub(super) fn latest_elsewhere(&self) -> Vec<Hit> {
        let (project, now) = (self.context.project, self.context.clock.now);
        let Ok(history) = project.store.history() else {
            return Vec::new();
        };
        let hit = |handover: &ctx_store::handover::Handover| Hit {
            text: format!(
                "{}\nNext: {}",
                ctx_text::brief(&handover.texts.summary, 700),
                ctx_text::brief(&handover.texts.next, 700)
            ),
            source: format!(
                "handover \"{}\"",
                ctx_text::brief(&handover.texts.title, 100)
            ),
            at: Some(handover.at),
            path: project
                .store
                .path(ctx_store::handover::FOLDER)
                .join(&handover.name)
                .display()
                .to_string(),
            line: 1,
            in_context: false,
        };
        project
            .latest_handover(&history, now)
            .map(hit)
            .into_iter()
            .collect()
    }
}
