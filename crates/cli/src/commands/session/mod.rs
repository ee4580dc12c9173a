mod list;
mod show;

use anyhow::Result;

use crate::app::App;

/// List and read agents' sessions
#[derive(clap::Subcommand)]
pub enum Command {
    List(list::Args),
    Show(show::Args),
}

pub fn run(app: &App, command: Command) -> Result<()> {
    match command {
        Command::List(args) => list::run(app, &args),
        Command::Show(args) => show::run(app, &args),
    }
}

pub fn agent_parser() -> clap::builder::PossibleValuesParser {
    ctx_transcript::agent_ids().collect::<Vec<_>>().into()
}
