//! What keeps an agent at work with nobody typing: the prompts of its own timers, and `/goal`.

use ctx_step::What;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use super::prompts::Origin;
use crate::decode::{Key, Out, Recent};

const TIMERS: &[&str] = &["ScheduleWakeup", "CronCreate"];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Standing {
    timer_prompts: Recent<Key, 64>,
    goal: Option<Key>,
}

impl Standing {
    pub(super) fn note_call(&mut self, tool: &str, input: &Json) {
        if TIMERS.contains(&tool) {
            self.timer_prompts
                .insert(Key::of(input.get("prompt").word().trim()));
        }
    }

    /// Whether the agent wrote `words` for a timer. A person may well type "continue" too.
    pub(super) fn is_timers(&self, words: &str, origin: Origin) -> bool {
        let key = Key::of(words.trim());
        let is_known = self.timer_prompts.find(|known| *known == key).is_some();
        match origin {
            Origin::Machine => is_known,
            Origin::Unstated => is_known && ctx_intent::is_substantive(words),
            Origin::Human | Origin::Channel => false,
        }
    }

    /// Takes a `goal_status`, which the host writes when a goal is set or cleared, and after each turn.
    pub(super) fn goal_status(&mut self, status: &Json, out: &mut Out) {
        let is_open = !status.get("met").is_true() && !status.get("failed").is_true();
        let condition = status.get("condition").str().filter(|_| is_open);
        let key = condition.as_deref().map(Key::of);
        if std::mem::replace(&mut self.goal, key) == key {
            return;
        }
        if let Some(condition) = &condition
            && status.get("sentinel").is_true()
        {
            out.user(&format!("/goal {condition}"), None);
        }
        out.tell(What::Goal(condition.as_deref()));
    }
}
