mod check;
mod list;
mod write;

use std::process::ExitCode;

use anyhow::Result;

use crate::app::App;

/// Record where a change stands, and resume it at that phase
///
/// A change moves through open, design, build, verify and archive. Its files are in .context/changes/NAME/. Comet's
/// Classic changes are read in place, and never written.
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Check(check::Args),
    List(list::Args),
    #[command(flatten)]
    Write(write::Command),
}

pub(super) fn run(app: &App, command: Command) -> Result<ExitCode> {
    match command {
        Command::Check(args) => return check::run(app, &args),
        Command::List(args) => list::run(app, &args)?,
        Command::Write(command) => write::run(app, command)?,
    }
    Ok(ExitCode::SUCCESS)
}
