//! What a message with no subject of its own refers to.

use super::Hit;
use super::rungs::{LATEST, Ladder};
use super::stretch::Part;

impl Ladder<'_> {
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
