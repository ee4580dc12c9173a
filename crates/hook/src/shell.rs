//! What an interactive shell shows on entering a project.

use std::time::Instant;

use ctx_readback::Readback;
use ctx_sessions::{Occasion, Project, Result, Wanted};
use ctx_store::settings::Start;

use crate::Surroundings;

/// One line on the project's unfinished work, unless it has none or this shell has been shown it.
pub fn on_entering(
    project: &Project,
    surroundings: &dyn Surroundings,
    deadline: Instant,
) -> Result<Option<String>> {
    let (homes, root) = (surroundings.homes(), project.root.to_string_lossy());
    let seen = homes.variable("CTX_SHELL_SEEN").unwrap_or_default();
    let is_seen = seen.lines().any(|line| line == root);
    if is_seen || project.settings.start == Start::Off {
        return Ok(None);
    }
    if project.git().is_none() && !project.store.exists("") {
        return Ok(None);
    }

    let clock = surroundings.clock();
    let context = crate::context(project, homes, &clock, deadline);
    let choose = || ctx_sessions::choose(context, &Wanted::Newest, &Occasion::Start);
    let readback = Readback::gather_short(context, choose)?.without_settled_session();
    Ok(readback.reminder())
}
