mod exports;
mod read;

use std::path::PathBuf;

use anyhow::Result;

use crate::app::App;

/// Read a chat on Slack, Discord, Telegram or Signal, and register exports
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Read(read::Args),
    /// Register a chat export, so that search and recall cover it
    ///
    /// Its path goes into your own settings. Nothing is copied, and nothing is written to the project.
    #[command(after_help = "Example:\n  ctx channel add ~/Downloads/slack-export.zip")]
    Add {
        /// A file, folder or ZIP
        export: PathBuf,
    },
    /// Forget a registered export; its files stay
    #[command(after_help = "Example:\n  ctx channel remove ~/Downloads/slack-export.zip")]
    Remove {
        /// Its path, or just its file name
        export: PathBuf,
    },
    /// List the registered exports, and the chats that an agent has sessions in
    #[command(after_help = "Example:\n  ctx channel list")]
    List,
}

pub(super) fn run(app: &App, command: Command) -> Result<()> {
    match command {
        Command::Read(args) => read::run(app, &args),
        Command::Add { export } => exports::add(app, &export),
        Command::Remove { export } => exports::remove(app, &export),
        Command::List => exports::list(app),
    }
}
