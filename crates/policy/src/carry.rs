//! Carries work from one agent to another, so that the new one gets the readback exactly once.
//!
//! The readback travels in the first prompt, because a hook may be missing or not yet trusted. A
//! note tells the new agent's start hook to keep quiet.

use std::time::Duration;

use ctx_hook::Journal;
use ctx_recover::{Project, Readback};
use ctx_text::marker;

/// The most of a readback that goes on a command line. Windows allows 8,191 characters in all.
const CARRIED_BUDGET: usize = 4_000;
/// An agent may ask the user to log in or to trust the folder before its start hook runs.
const START_TAKES: Duration = Duration::from_secs(300);

fn note_name(agent: &str, project: &Project) -> String {
    format!("carried to {agent} in {:?}", project.root)
}

/// The first prompt of an agent that takes over the session `id`.
pub fn carrying_prompt(readback: &Readback, id: &str) -> String {
    let mut text = readback.render(CARRIED_BUDGET);
    if text != readback.render(ctx_recover::BUDGET) {
        let id = ctx_text::shell_word(id);
        text.push_str(&format!(
            "`ctx remember --session {id}` shows more of it.\n"
        ));
    }
    format!("{}\nContinue.", marker::wrap(&text))
}

/// Tells the start hook of `agent` that its next session in `project` has its readback already.
pub fn announce_carried_work(journal: &Journal, agent: &str, project: &Project) {
    journal.leave_note(&note_name(agent, project), "");
}

/// Whether that was announced. It holds only for the first `session` that asks.
pub(crate) fn was_announced(
    journal: &Journal,
    agent: &str,
    project: &Project,
    session: &str,
) -> bool {
    journal
        .take_note(&note_name(agent, project), session, START_TAKES)
        .is_some()
}
