//! Tells whether a person drives a session, or a script or a schedule does.

use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use super::prompts::Origin;
use crate::decode::{Key, Out};
use crate::tags;

/// The entry point of `claude -p`.
pub(super) const SCRIPTED: &str = "sdk-cli";
/// The start of the entry points of the SDKs, which plugins use, and so do apps with a person at
/// the keys. A row's `promptSource` tells nothing, since it is `sdk` in the editor too.
const SDK: &str = "sdk-";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Driver {
    /// The letters of the first prompt. A timer repeats them, with another time or count.
    first_prompt: Option<Key>,
}

impl Driver {
    /// Takes a prompt before it is yielded. A session is a person's from their first prompt on.
    pub(super) fn prompt(&mut self, row: &Json, text: &str, origin: Origin, out: &mut Out) {
        let memory = &mut *out.memory;
        let is_first = memory.told == 0;
        let entry_point = row.get("entrypoint").word();
        let is_a_scripts = entry_point == SCRIPTED || is_scheduled(text);
        memory.is_scripted = is_a_scripts && (is_first || memory.is_scripted);

        let may_be_a_scripts = entry_point.starts_with(SDK) && origin != Origin::Human;
        memory.may_be_scripted =
            may_be_a_scripts && (is_first || memory.may_be_scripted) && self.is_as_first(text);
    }

    /// Takes a row that the host marks as no person's, which may still be what starts a scheduled run.
    pub(super) fn notice(text: &str, out: &mut Out) {
        out.memory.is_scripted |= out.memory.told == 0 && is_scheduled(text);
    }

    fn is_as_first(&mut self, text: &str) -> bool {
        let letters: String = text.chars().filter(|c| c.is_alphabetic()).collect();
        let letters = Key::of(letters);
        *self.first_prompt.get_or_insert(letters) == letters
    }
}

fn is_scheduled(text: &str) -> bool {
    let text = text.trim_start();
    tags::after_leading(text, "scheduled-task").is_some()
}
