//! The scripts for shells, and what they show on entering a project.

use std::time::Instant;

use anyhow::Result;
use ctx_recover::{Context, Readback, SHORT_BUDGET, Wanted};
use ctx_store::settings::Start;

use crate::app::App;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
    /// The session-start script for any other host
    Sh,
}

pub fn print_script(app: &App, shell: Shell) -> Result<()> {
    let assets = app.assets;
    app.ui
        .script([assets.bash, assets.zsh, assets.fish, assets.session_start][shell as usize])
}

/// Shows unfinished work, unless this shell has seen the project. Returns the project's root if it did.
pub fn enter(app: &App, deadline: Instant) -> Result<Option<String>> {
    let project = app.project()?;
    let root = project.root.display().to_string();
    let is_seen = app
        .homes
        .variable("CTX_SHELL_SEEN")
        .is_some_and(|seen| seen.lines().any(|line| line == root));
    if is_seen
        || project.settings.start == Start::Off
        || (project.git().is_none() && !project.store.exists(""))
    {
        return Ok(None);
    }
    let clock = app.clock()?;
    let context = Context {
        deadline: Some(deadline),
        ..app.context(&project, &clock)
    };
    let readback = Readback::gather(context, || ctx_recover::choose(context, &Wanted::Newest))?
        .without_settled_session();
    Ok(readback.has_unfinished_work().then(|| {
        app.ui.aside(&readback.render_short(SHORT_BUDGET));
        root
    }))
}
