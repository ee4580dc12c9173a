use anyhow::Result;
use clap_complete::Shell;
use ctx_store::pass::Mode;
use ctx_workflow::{Event, Workflow};

use crate::app::App;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx completions bash > ~/.local/share/bash-completion/completions/ctx\n  ctx completions fish > ~/.config/fish/completions/ctx.fish\n  ctx completions zsh > ~/.zfunc/_ctx   # a folder in your fpath"
)]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// These values are parsed more loosely than clap would, so it is told of them only here.
fn with_choices(command: clap::Command) -> clap::Command {
    fn offer(
        group: clap::Command,
        verb: &str,
        argument: &str,
        values: &[&'static str],
    ) -> clap::Command {
        let values = clap::builder::PossibleValuesParser::new(values);
        let offered = |own: clap::Arg| {
            if own.get_id() == argument {
                own.value_parser(values.clone())
            } else {
                own
            }
        };
        group.mut_subcommand(verb, |verb| verb.mut_args(offered))
    }
    let modes = Mode::ALL.map(Mode::name);
    command
        .mut_subcommand("state", |group| {
            offer(
                offer(group, "init", "kind", Workflow::NAMES),
                "transition",
                "event",
                Event::NAMES,
            )
        })
        .mut_subcommand("kb-ingest", |group| {
            offer(
                offer(group, "begin", "mode", &modes),
                "closeout",
                "mode",
                &modes,
            )
        })
}

pub fn run(app: &App, args: &Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut with_choices(crate::command()),
        "ctx",
        &mut script,
    );
    app.ui.script(&String::from_utf8(script)?)
}
