//! Finds the sessions whose work the chosen one took up.

use ctx_catalog::Fold;
use ctx_transcript::Source;

use super::{Candidate, Chooser, Chosen, Reach, Survey, fold_deadline, lookup};
use crate::roots::Place;

/// A session is followed back through this many before it.
const MAX_EARLIER: usize = 4;

impl Chooser<'_> {
    /// A session with no request of its own is folded onto the ones before it.
    pub(super) fn reach_back(&mut self, chosen: &mut Chosen) -> Option<()> {
        if self.context.since.is_some() {
            return None;
        }
        let mut chain = vec![chosen.source.clone()?];
        let mut first = self.predecessor(chosen, &chain)?;
        while first.digest.words.opening.is_none() {
            chain.push(first.source.clone()?);
            first = self.predecessor(&first, &chain)?;
        }

        let mut digest = first.digest;
        for source in chain.iter().rev() {
            digest.hand_on();
            let fold = Fold {
                start: digest,
                deadline: fold_deadline(self.context),
                ..Fold::of(source)
            };
            digest = fold.run(None).ok()?.0.digest;
        }
        chosen.digest = digest;
        let id = first.about.id;
        self.choice
            .others
            .retain(|other| other.source.about.id != id);
        self.choice.continues = Some(id);
        Some(())
    }

    /// The session that `later` says it continues, or else the last one before it in its place.
    fn predecessor(&mut self, later: &Chosen, chain: &[Source]) -> Option<Chosen> {
        let source = match &later.digest.continues {
            Some(id) => lookup::own_source(self.context, id, None)?,
            None => self.last_before(later)?,
        };
        let is_loop = chain.iter().any(|it| it.about.id == source.about.id);
        if is_loop || chain.len() > MAX_EARLIER || source.about.chat.is_some() {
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
        let survey = Survey::take(self.context, Reach::Lately, Some(&later.about.id));
        let found = survey.candidates.into_iter().find(is_before)?;
        Some(Source::clone(&found.source))
    }
}
