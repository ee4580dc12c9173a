//! The command line of `ctx`. This is the only crate that prints, or reads the environment or the
//! time of day. The exceptions are gix and ureq, which read git's and the proxy variables, and
//! waits and deadlines, which use the monotonic clock.

mod app;
mod args;
mod commands;
mod failure;
mod help;
mod logging;
mod paint;
mod plans;
mod progress;
mod terminal;
mod ui;
mod wrap;

use std::process::ExitCode;

use clap::Parser;
pub use ctx_install::Assets;

use crate::app::App;
use crate::args::Cli;

/// The commands and their flags, from which help, man pages and completions are made. A command
/// has its flags and subcommands only once it is built, so that a run pays for no other.
pub fn command() -> clap::Command {
    help::grouped(<Cli as clap::CommandFactory>::command())
}

/// Runs the command that the arguments name.
pub fn main(assets: &'static Assets) -> ExitCode {
    const PANICKED: u8 = 101;
    logging::log_panics();
    ctx_files::contain(|| run(assets)).unwrap_or_else(|panic| {
        let app = App::new(Default::default(), assets);
        app.ui.failure(&failure::complaint(&panic.into()));
        ExitCode::from(PANICKED)
    })
}

fn run(assets: &'static Assets) -> ExitCode {
    commands::completions::answer_if_asked(assets);
    if let Some(setting) = std::env::var("CTX_LOG")
        .ok()
        .filter(|setting| !setting.is_empty())
    {
        logging::start(&setting);
    }
    let words: Vec<_> = std::env::args_os().collect();
    // A hook is spared even the cost of parsing.
    if let [_, hook, run, agent] = &words[..]
        && [hook, run] == ["hook", "run"]
        && let Some(agent) = agent.to_str().filter(|it| !it.starts_with('-'))
    {
        return commands::hook::run(&App::new(Default::default(), assets), agent);
    }
    let cli = match Cli::try_parse_from(&words) {
        Ok(cli) => cli,
        // To a host, exit 2 means "block the prompt".
        Err(error)
            if error.use_stderr()
                && words
                    .windows(2)
                    .any(|pair| pair[0] == "hook" && pair[1] == "run") =>
        {
            return commands::hook::misused(
                &App::new(Default::default(), assets),
                &error.to_string(),
            );
        }
        Err(error) => {
            // Only a run that prints help pays for laying it out.
            let error = command()
                .try_get_matches_from(&words)
                .err()
                .unwrap_or(error);
            return ui::usage(&error, words.iter().any(|word| word == "--json"));
        }
    };
    let app = App::new(cli.global, assets);
    match commands::run(&app, cli.command) {
        Ok(code) => code,
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            app.ui.failure(&failure::complaint(&error));
            ExitCode::FAILURE
        }
    }
}
