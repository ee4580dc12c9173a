mod compact;
mod install;
mod run;
mod shell;
mod status;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
pub(crate) use run::{misused, run};

use crate::app::App;

/// Install and run the hooks that make recovery automatic
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Add the hook to an agent, to git or to a shell
    ///
    /// Existing settings keep their comments, order, links and other tools' hooks.
    #[command(
        after_help = "Examples:\n  ctx hook install claude --user\n  ctx hook install git\n  ctx hook install --dry-run   # for whatever is found on this machine"
    )]
    Install(install::Args),
    /// Remove the hook, and nothing else
    #[command(after_help = "Example:\n  ctx hook uninstall claude --user")]
    Uninstall(install::Args),
    /// Say which hooks are installed and when each last ran
    #[command(after_help = "Example:\n  ctx hook status")]
    Status,
    /// Print the script that shows unfinished work on entering a project
    #[command(after_help = "Example:\n  eval \"$(ctx hook shell bash)\"")]
    Shell {
        /// The shell to print it for
        shell: shell::Shell,
    },
    /// Answer a host's hook event, read as JSON from standard input
    ///
    /// Hosts run this; you need not. It always exits 0, and prints what it has after one second. CTX_HOOKS=off silences it.
    #[command(
        after_help = "Example:\n  echo '{\"hook_event_name\":\"SessionStart\",\"source\":\"startup\"}' | ctx hook run claude"
    )]
    Run {
        /// The host that is calling
        agent: String,
        /// The `; exit 0` that ends an installed command, which `cmd.exe` takes for arguments
        #[arg(hide = true, value_parser = [";", "exit", "0"])]
        ending: Vec<String>,
    },
    /// Answer a host that asks for its compaction, as JSON on standard input
    ///
    /// The module that `ctx setup --compact` installs runs this; you need not.
    #[command(after_help = "Example:\n  ctx hook compact claude < request.json")]
    Compact {
        /// The host that is calling
        #[arg(value_parser = ctx_install::compactor::COMPACTORS.each_ref().map(|it| it.agent))]
        agent: String,
    },
}

pub(crate) fn dispatch(app: &App, command: Command) -> Result<ExitCode> {
    match command {
        Command::Install(args) => return install::run(app, &args, true),
        Command::Uninstall(args) => return install::run(app, &args, false),
        Command::Shell { shell } => shell::print_script(app, shell)?,
        Command::Compact { agent } => compact::run(app, &agent)?,
        Command::Status => status::run(app)?,
        Command::Run { agent, .. } => return Ok(run(app, &agent)),
    }
    Ok(ExitCode::SUCCESS)
}
