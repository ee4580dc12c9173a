//! Finds the sessions whose work the chosen one took up.

use crate::catalog::Fold;
use ctx_digest::Digest;
use ctx_transcript::Source;

use super::survey::WEEK;
use super::{Candidate, Choice, Chooser, Chosen, Occasion, Reach, Survey, fold_deadline, lookup};
use crate::Context;
use crate::roots::Place;

/// A session is followed back through this many before it.
const MAX_EARLIER: usize = 4;

impl Candidate {
    /// Notes that it continues `earlier`. Nothing is taken over from a script or a chat.
    pub(super) fn take_up(&mut self, earlier: &Self) {
        if earlier.outline.is_scripted || earlier.source.about.chat.is_some() {
            return;
        }
        let all = std::iter::once(&*earlier.source).chain(&earlier.took_up);
        self.took_up = all.take(MAX_EARLIER).cloned().collect();
        self.may_inherit = earlier.outline.has_pending || earlier.may_inherit;
    }
}

impl Chosen {
    /// Adds the open work of the sessions that it `took_up`, as its readback would.
    pub fn inherit(&mut self, context: Context, took_up: &[Source]) {
        let mut chooser = Chooser {
            context,
            occasion: &Occasion::Asked,
            choice: Choice::default(),
        };
        let earlier: Vec<_> = took_up
            .iter()
            .map_while(|it| chooser.try_fold(it))
            .collect();
        chooser.take_over(self, &earlier);
    }
}

impl Chooser<'_> {
    /// Finds the sessions that `chosen` continues, and takes over their open work.
    pub(super) fn reach_back(&mut self, chosen: &mut Chosen) {
        let mut earlier: Vec<Chosen> = Vec::new();
        while earlier.len() < MAX_EARLIER
            && let Some(found) = self.predecessor(earlier.last().unwrap_or(chosen))
        {
            let is_found = |it: &Chosen| it.about.id == found.about.id;
            if is_found(chosen) || earlier.iter().any(is_found) {
                break;
            }
            earlier.push(found);
        }
        self.take_over(chosen, &earlier);
        self.choice.others.retain(|other| {
            let id = &other.source.about.id;
            earlier.iter().all(|it| it.about.id != *id)
        });
        earlier.reverse();
        self.choice.earlier = earlier;
    }

    /// If `chosen` has no request of its own, gives it the open work of `earlier`, which has the
    /// newest first.
    fn take_over(&mut self, chosen: &mut Chosen, earlier: &[Chosen]) {
        if chosen.digest.opening.is_none()
            && let Some(first) = earlier.iter().position(|it| it.digest.opening.is_some())
            && let Some(digest) = self.fold_onto(&earlier[..=first], chosen)
        {
            chosen.digest = digest;
            self.choice.continues = Some(earlier[first].about.id.clone());
        }
    }

    /// The digest of `earlier`, which has the newest first, and then of `chosen`.
    fn fold_onto(&self, earlier: &[Chosen], chosen: &Chosen) -> Option<Digest> {
        let (first, between) = earlier.split_last()?;
        let mut digest = first.digest.clone();
        for session in between.iter().rev().chain([chosen]) {
            digest.hand_on();
            let fold = Fold {
                start: digest,
                since: self.context.since,
                deadline: fold_deadline(self.context),
                ..Fold::of(session.source.as_ref()?)
            };
            digest = fold.run(None).ok()?.0.digest;
        }
        Some(digest)
    }

    /// The session that `later` says it continues. If it says none and has no request of its own,
    /// the last one before it in its place.
    fn predecessor(&mut self, later: &Chosen) -> Option<Chosen> {
        let source = match (&later.digest.continues, &later.digest.opening) {
            (Some(id), _) => lookup::own_source(self.context, id, None)?,
            (None, None) if self.context.since.is_none() => self.last_before(later)?,
            (None, _) => return None,
        };
        if source.about.chat.is_some() {
            return None;
        }
        self.try_fold(&source)
    }

    fn last_before(&self, later: &Chosen) -> Option<Source> {
        if self.choice.place == Place::Elsewhere {
            return None;
        }
        let started = later.digest.started?;
        let is_before = |candidate: &Candidate| {
            let outline = &candidate.outline;
            candidate.place == self.choice.place
                && outline.ended.is_some_and(|ended| ended <= started)
                && candidate.source.about.chat.is_none()
                && !outline.is_scripted
        };
        // What came before an old session is older still, and a hook has no time to read all that.
        let is_old = self.context.clock.now.duration_since(started) > WEEK;
        let reach = if is_old && self.context.deadline.is_none() {
            Reach::All
        } else {
            Reach::Lately
        };
        let survey = Survey::take(self.context, reach, Some(&later.about.id));
        let found = survey.candidates.into_iter().find(is_before)?;
        Some(Source::clone(&found.source))
    }
}
