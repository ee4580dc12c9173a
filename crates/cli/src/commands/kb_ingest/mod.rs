mod closeout;

use anyhow::Result;

use crate::app::App;

/// Keep the books of a knowledge-base pass
#[derive(clap::Subcommand)]
pub enum Command {
    Closeout(Box<closeout::Args>),
}

pub fn run(app: &App, command: Command) -> Result<()> {
    match command {
        Command::Closeout(args) => closeout::run(app, *args),
    }
}
