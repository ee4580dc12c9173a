mod list;
mod show;
pub(super) mod write;

use anyhow::Result;

use crate::app::App;

/// Write and read handovers: what one session tells the next
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Write(write::Args),
    List(list::Args),
    Show(show::Args),
}

pub(super) fn run(app: &App, command: Command) -> Result<()> {
    match command {
        Command::Write(args) => write::run(app, args),
        Command::List(args) => list::run(app, &args),
        Command::Show(args) => show::run(app, &args),
    }
}
