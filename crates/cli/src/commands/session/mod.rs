mod adopt;
mod dismiss;
mod keep;
pub(super) mod list;
pub(super) mod show;

use anyhow::Result;

pub(super) use self::list::plain_id;
use crate::app::App;

/// List, read, keep, dismiss and adopt agents' sessions
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    List(list::Args),
    Show(show::Args),
    Keep(keep::Args),
    Dismiss(dismiss::Args),
    Adopt(adopt::Args),
}

pub(super) fn run(app: &App, command: Command) -> Result<()> {
    match command {
        Command::List(args) => list::run(app, &args),
        Command::Show(args) => show::run(app, &args),
        Command::Keep(args) => keep::run(app, &args),
        Command::Dismiss(args) => dismiss::run(app, &args),
        Command::Adopt(args) => adopt::run(app, &args),
    }
}

pub(super) fn agent_parser() -> clap::builder::PossibleValuesParser {
    ctx_transcript::agent_ids().collect::<Vec<_>>().into()
}
