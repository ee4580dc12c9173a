//! Carries work from one agent to another, so that the new one gets the readback exactly once.
//!
//! The first prompt names a file that holds the readback. A hook may be missing or not yet trusted,
//! and every user of the machine can list a program's arguments. A note tells the new agent's start
//! hook to keep quiet.

use std::io;
use std::time::Duration;

use crate::Journal;
use ctx_readback::Readback;
use ctx_sessions::Project;
use ctx_text::marker;

/// An agent reads this much in one call: Claude Code cuts a command's output at 30,000 characters.
const CARRIED_BUDGET: usize = 28_000;
/// An agent may ask the user to log in or to trust the folder before its start hook runs.
const START_TAKES: Duration = Duration::from_secs(300);

fn note_name(agent: &str, project: &Project) -> String {
    format!("carried to {agent} in {:?}", project.root)
}

/// Saves the readback of the session `id`, and returns the first prompt of an agent that takes over.
pub fn carrying_prompt(journal: &Journal, readback: &Readback, id: &str) -> io::Result<String> {
    let file = journal.save_carried(id, &marker::wrap(&readback.render(CARRIED_BUDGET)))?;
    let directions = format!(
        "First read all of its readback, which is in the file {}\n\
        If that cannot be read, `ctx remember --session {} --budget {CARRIED_BUDGET}` prints it.",
        file.display(),
        ctx_text::shell_word(id)
    );
    let wrapped = marker::wrap_carried(id, &directions);
    Ok(format!("{wrapped}\nContinue."))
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
