//! The scripts for shells.

use anyhow::Result;

use crate::app::App;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Shell {
    Bash,
    Zsh,
    Fish,
    /// The session-start script for any other host
    Sh,
}

pub(super) fn print_script(app: &App, shell: Shell) -> Result<()> {
    let assets = app.assets;
    app.ui
        .script([assets.bash, assets.zsh, assets.fish, assets.session_start][shell as usize])
}
