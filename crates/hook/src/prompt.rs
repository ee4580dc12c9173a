//! What a prompt that implies missing context is answered with.

use ctx_intent::Trigger;
use ctx_readback::Readback;
use ctx_search::Recall;
use ctx_sessions::{Choice, Context, Result, Wanted};
use ctx_text::marker;

use crate::{Hook, READBACK, budget};

const RECALL_BUDGET: usize = 4_000;
/// In a live session, a prompt of more bytes says what it is about, and shares words with any other.
const LONG_PROMPT: usize = 500;

impl Hook<'_> {
    pub(crate) fn prompt(&mut self, raw: &str) -> Result<Option<String>> {
        let prompt = marker::strip(raw);
        if prompt.starts_with("<task-notification") || self.shared.event.payload.is_scheduled() {
            return Ok(None);
        }
        // The prompt brings a readback with it, or names one as that of `ctx resume --in` does.
        let has_readback = prompt.len() < raw.len() && raw.contains(marker::HEADING);
        if has_readback || marker::carried_session(raw).is_some() {
            self.marks.tell(READBACK);
            (self.marks.deferred_resume, self.marks.deferred_start) = (None, false);
        }

        // After a session's first prompt, its context has whatever change it works on.
        let is_first = self.marks.tell("a first prompt");
        let takes_up_change =
            |context: Context| ctx_workflow::is_taken_up(&context.project.changes(), &prompt);
        let trigger = match ctx_intent::trigger(&prompt) {
            Some(trigger) => trigger,
            None if is_first && self.shared.context().is_ok_and(takes_up_change) => {
                Trigger::Continuation
            }
            None => return Ok(None),
        };
        if self.is_unattended() {
            return Ok(None);
        }
        tracing::debug!(?trigger, "the prompt implies missing context");

        let context = self.shared.context()?;
        let choice = ctx_sessions::choose(context, &self.own(), &ctx_sessions::Occasion::Asked)?;
        if let Some(referent) =
            ctx_intent::referent(&prompt).filter(|_| trigger == Trigger::Reference)
        {
            let meant = ctx_readback::referent(context, &choice, referent, &prompt);
            return Ok(meant.filter(|_| self.marks.tell(&format!("{referent:?}"))));
        }
        let looks_elsewhere = ctx_intent::looks_elsewhere(&prompt);
        let explains_itself = choice.is_own() && prompt.len() > LONG_PROMPT && !looks_elsewhere;
        let is_sought = names_a_subject(trigger, &prompt) && !explains_itself;
        if is_sought {
            let recall = ctx_search::recall_from(context, &prompt, &choice)?;
            if recall.is_about_its_terms() {
                return Ok(self.unseen_hits(context, recall));
            }
        }
        // What was looked for and not found is not answered with a session about something else.
        let may_be_meant = |choice: &Choice| !is_sought || ctx_readback::bears_on(choice, &prompt);
        if looks_elsewhere && let Some(id) = choice.own_id_if_of_today(context.clock) {
            let earlier = || {
                let meant = ctx_readback::session_meant(context, id, &prompt);
                let earlier =
                    ctx_sessions::choose(context, &meant, &ctx_sessions::Occasion::Asked)?;
                Ok(Some(earlier).filter(may_be_meant).unwrap_or_default())
            };
            return self.earlier_session_once(context, earlier);
        }
        let mut choice = choice;
        if !choice.is_own() {
            let names_a_day = !ctx_search::periods(&prompt, context.clock).is_empty();
            if names_a_day && let Wanted::Own { id, .. } = self.own() {
                let meant = ctx_readback::session_meant(context, &id, &prompt);
                if matches!(&meant, Wanted::Named(id) if choice.name() != Some(id)) {
                    choice = ctx_sessions::choose(context, &meant, &ctx_sessions::Occasion::Asked)?;
                }
            }
            if !may_be_meant(&choice) {
                return Ok(None);
            }
        }
        self.readback_once(context, trigger, choice.is_own(), || Ok(choice))
    }

    /// The short readback of the session before this one, unless it has been told.
    fn earlier_session_once(
        &mut self,
        context: Context,
        choose: impl FnOnce() -> Result<Choice>,
    ) -> Result<Option<String>> {
        if !self.marks.tell("the session before") {
            return Ok(None);
        }
        let choice = choose()?;
        if !choice.has_session() {
            return Ok(None);
        }
        Ok(self.brief(context, &Readback::gather(context, || Ok(choice))?))
    }

    /// The hits that the session can neither see nor has been told. If it can see one, it needs none.
    pub(crate) fn unseen_hits(&mut self, context: Context, mut recall: Recall) -> Option<String> {
        let is_known = recall.hits.iter().any(|hit| hit.in_context);
        recall
            .hits
            .retain(|hit| !is_known && self.marks.tell(&hit.text));
        (!recall.hits.is_empty()).then(|| recall.render(RECALL_BUDGET.min(budget(context))))
    }

    /// The readback, unless the session has had it, or `holds_work` of its own and has not said
    /// that it lost any.
    pub(crate) fn readback_once(
        &mut self,
        context: Context,
        trigger: Trigger,
        holds_work: bool,
        choose: impl FnOnce() -> Result<Choice>,
    ) -> Result<Option<String>> {
        if (holds_work && trigger != Trigger::Lost) || !self.marks.tell(READBACK) {
            return Ok(None);
        }
        let readback = Readback::gather(context, choose)?;
        Ok(self.render(context, &readback))
    }
}

/// Whether a prompt refers to something earlier in words that can be searched for.
pub(crate) fn names_a_subject(trigger: Trigger, prompt: &str) -> bool {
    let names_one = |term: &String| {
        ctx_intent::is_distinctive(term) || term.starts_with(ctx_intent::is_unspaced)
    };
    let terms = ctx_intent::key_terms(&ctx_search::without_days(prompt));
    trigger == Trigger::Reference && terms.iter().any(names_one)
}
