//! One file per command. A command resolves its inputs, calls a library and prints the result.

mod add;
mod blame;
mod browse;
mod channel;
pub(crate) mod completions;
mod doctor;
mod external;
mod handover;
pub(crate) mod hook;
mod index;
mod init;
mod kb;
mod kb_ingest;
mod log;
mod mcp;
mod recall;
mod remember;
mod report;
mod resume;
mod resume_probe;
mod search;
mod session;
mod setup;
mod state;
mod status;
mod task;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;

use crate::app::App;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    Remember(remember::Args),
    Status(status::Args),
    Resume(resume::Args),
    Report(report::Args),
    Browse(browse::Args),
    Recall(recall::Args),
    Search(search::Args),
    Log(log::Args),
    Blame(blame::Args),
    #[command(subcommand)]
    Session(session::Command),
    #[command(subcommand)]
    Channel(channel::Command),
    #[command(subcommand)]
    Handover(handover::Command),
    #[command(subcommand)]
    KbIngest(kb_ingest::Command),
    #[command(subcommand)]
    Kb(kb::Command),
    #[command(subcommand)]
    Add(add::Command),
    #[command(subcommand)]
    Task(task::Command),
    #[command(subcommand)]
    State(state::Command),
    ResumeProbe(resume_probe::Args),
    /// Create .context/ in this project, keeping every file that exists
    #[command(after_help = "Example:\n  ctx init")]
    Init,
    Setup(setup::Args),
    Doctor(doctor::Args),
    #[command(subcommand)]
    Hook(hook::Command),
    Mcp(mcp::Args),
    Index(index::Args),
    Completions(completions::Args),
    #[command(external_subcommand)]
    External(Vec<OsString>),
}

pub(crate) fn run(app: &App, command: Command) -> Result<ExitCode> {
    if !matches!(command, Command::Hook(hook::Command::Run { .. })) {
        app.enter_folder()?;
    }
    if matches!(
        command,
        Command::Add(_)
            | Command::Kb(_)
            | Command::KbIngest(_)
            | Command::Handover(_)
            | Command::State(_)
    ) {
        let secret = std::env::args_os()
            .find_map(|word| ctx_text::secrets::find(&word.to_string_lossy()).pop());
        secret.inspect(|secret| {
            app.ui.warn(&format!(
                "what looks like a secret ({}) is left out as [REDACTED]",
                secret.kind
            ));
        });
    }
    match command {
        Command::Remember(args) => remember::run(app, &args)?,
        Command::Status(args) => status::run(app, &args)?,
        Command::Resume(args) => return resume::run(app, &args),
        Command::Report(args) => report::run(app, &args)?,
        Command::Browse(_) => return browse::run(app),
        Command::Recall(args) => recall::run(app, &args)?,
        Command::Search(args) => search::run(app, &args)?,
        Command::Log(args) => log::run(app, &args)?,
        Command::Blame(args) => blame::run(app, &args)?,
        Command::Index(args) => index::run(app, &args)?,
        Command::Session(command) => session::run(app, command)?,
        Command::Channel(command) => channel::run(app, command)?,
        Command::Handover(command) => handover::run(app, command)?,
        Command::KbIngest(command) => kb_ingest::run(app, command)?,
        Command::Kb(command) => kb::run(app, command)?,
        Command::Add(command) => add::run(app, command)?,
        Command::Task(command) => task::run(app, command)?,
        Command::State(command) => return state::run(app, command),
        Command::ResumeProbe(args) => resume_probe::run(app, args)?,
        Command::Mcp(args) => return mcp::run(app, &args),
        Command::Completions(args) => completions::run(app, &args)?,
        Command::Init => init::run(app)?,
        Command::Setup(args) => return setup::run(app, &args),
        Command::Doctor(args) => return doctor::run(app, &args),
        Command::Hook(command) => return hook::dispatch(app, command),
        Command::External(words) => return external::run(app, &words),
    }
    Ok(ExitCode::SUCCESS)
}
