use anyhow::Result;
use clap_complete::Shell;
use serde_json::json;

use crate::app::App;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx completions bash > ~/.local/share/bash-completion/completions/ctx\n  ctx completions fish > ~/.config/fish/completions/ctx.fish"
)]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(app: &App, args: &Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::command(), "ctx", &mut script);
    let script = String::from_utf8(script)?;
    if app.ui.json { app.ui.result(&json!({ "script": script }), String::new) } else { app.ui.raw(&script) }
}
