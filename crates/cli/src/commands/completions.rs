use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use ctx_store::pass::Mode;
use ctx_workflow::{Event, Stage, Workflow};

use crate::app::App;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx completions bash > ~/.local/share/bash-completion/completions/ctx\n  ctx completions fish > ~/.config/fish/completions/ctx.fish\n  ctx completions zsh > ~/.zfunc/_ctx   # a folder in your fpath"
)]
pub(crate) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// Stands for the ids of sessions in a generated script, until it is replaced by what lists them.
const SESSIONS: &str = "CTX_SESSION_IDS";
const LIST_SESSIONS: &str = "ctx session list --ids 2>/dev/null";

/// The values of the argument `id` of the command `name`, where they are parsed more loosely than
/// clap would, so that it is told of them only here.
fn choices(name: &str, id: &str) -> Vec<&'static str> {
    match (name, id) {
        (_, "session" | "from_session") | ("keep", "remove") => vec![SESSIONS],
        ("init", "kind" | "workflow") => Workflow::NAMES.to_vec(),
        ("transition", "event") => Event::NAMES.to_vec(),
        ("checkpoint", "stage") => Stage::NAMES.to_vec(),
        ("begin" | "closeout", "mode") => Mode::ALL.map(Mode::name).to_vec(),
        ("begin" | "closeout", "pass_mode") => Mode::ALL
            .iter()
            .flat_map(|mode| mode.pass_modes())
            .copied()
            .collect(),
        ("evidence", "confidence") => vec!["high", "medium", "low", "speculative"],
        ("show", "page") => vec!["last", "all"],
        ("closeout", "result") => vec!["produced", "extended", "deferred", "not-applicable"],
        (_, "agents") => ctx_transcript::agent_ids().collect(),
        _ => Vec::new(),
    }
}

fn with_choices(command: clap::Command) -> clap::Command {
    let name = command.get_name().to_owned();
    let offer = |argument: clap::Arg| match choices(&name, argument.get_id().as_str()) {
        values if values.is_empty() => argument,
        values => argument.value_parser(PossibleValuesParser::new(values)),
    };
    command.mut_args(offer).mut_subcommands(with_choices)
}

/// clap gives fish no values of positional arguments. `condition` says that `command` has been typed.
fn fish_positionals(command: &clap::Command, condition: &str) -> String {
    let values = command
        .get_positionals()
        .flat_map(clap::Arg::get_possible_values);
    let values: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
    let mut lines = String::new();
    if !values.is_empty() {
        lines += &format!(
            "complete -c ctx -n \"{condition}\" -f -a \"{}\"\n",
            values.join(" ")
        );
    }
    for inner in command.get_subcommands() {
        let condition = match (condition, inner.get_name()) {
            (_, "help") => continue,
            ("", name) => format!("__fish_ctx_using_subcommand {name}"),
            (_, name) => format!("{condition}; and __fish_seen_subcommand_from {name}"),
        };
        lines += &fish_positionals(inner, &condition);
    }
    lines
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (mut command, mut script) = (with_choices(crate::command()), Vec::new());
    clap_complete::generate(args.shell, &mut command, "ctx", &mut script);
    let script = String::from_utf8(script)?;
    app.ui.script(&match args.shell {
        Shell::Bash => script.replace(SESSIONS, &format!("$({LIST_SESSIONS})")),
        Shell::Zsh => script.replace(
            &format!("({SESSIONS})"),
            &format!("{{compadd -- $({LIST_SESSIONS})}}"),
        ),
        Shell::Fish => (script + &fish_positionals(&command, ""))
            .replace(SESSIONS, &format!("({LIST_SESSIONS})")),
        _ => script,
    })
}
