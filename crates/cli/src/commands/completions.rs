use anyhow::{Context, Result};
use clap::ValueHint;
use clap_complete::env::Shells;
use clap_complete::{ArgValueCandidates, CompleteEnv, CompletionCandidate, Shell};
use ctx_install::Assets;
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

/// A script sets this to the name of its shell when it asks the program for completions.
const VARIABLE: &str = "CTX_COMPLETE";
/// The ids of this many sessions are offered, the newest first.
const SESSIONS: usize = 20;
/// Zsh loads a script from `fpath` at the first Tab, and clap's would only answer from the second.
const ZSH_FIRST_TAB: &str =
    "if [[ $funcstack[1] == _ctx ]]; then _clap_dynamic_completer_ctx \"$@\"; fi\n";

/// The values of the argument `id` of the command `name`, where they are parsed more loosely than
/// clap would, so that it is told of them only here.
fn choices(name: &str, id: &str) -> Vec<&'static str> {
    match (name, id) {
        ("init", "kind" | "workflow") => Workflow::NAMES.to_vec(),
        ("transition", "event") => Event::NAMES.to_vec(),
        ("checkpoint", "stage") => Stage::NAMES.to_vec(),
        ("begin" | "closeout", "mode") => Mode::all().map(Mode::name).collect(),
        ("begin" | "closeout", "pass_mode") => {
            Mode::all().flat_map(Mode::pass_modes).copied().collect()
        }
        ("evidence", "confidence") => vec!["high", "medium", "low", "speculative"],
        ("show", "page") => vec!["last", "all"],
        ("closeout", "result") => vec!["produced", "extended", "deferred", "not-applicable"],
        (_, "agents") => ctx_transcript::agent_ids().collect(),
        _ => Vec::new(),
    }
}

fn session_ids(assets: &'static Assets) -> Result<Vec<CompletionCandidate>> {
    let app = App::new(Default::default(), assets);
    let project = app.project()?;
    let clock = app.clock()?;
    let listing = ctx_sessions::list(app.context(&project, &clock), false, None, SESSIONS);
    let offer = |session: &ctx_sessions::Listed| {
        let id = super::session::plain_id(session)?;
        let row = ctx_text::inline(session.row.text(&clock));
        Some(CompletionCandidate::new(id.trim_end()).help(Some(row.into())))
    };
    Ok(listing.sessions.iter().filter_map(offer).collect())
}

fn takes_a_path(argument: &clap::Arg) -> bool {
    let names = argument.get_value_names().unwrap_or_default();
    names
        .iter()
        .any(|name| matches!(name.as_str(), "PATH" | "FILE" | "CHANNEL"))
}

/// Tells `argument` of the command `name` what to offer.
fn with_offer(argument: clap::Arg, name: &str, assets: &'static Assets) -> clap::Arg {
    let id = argument.get_id().as_str();
    if matches!(
        (name, id),
        (_, "session" | "from_session") | ("keep", "remove")
    ) {
        return argument.add(ArgValueCandidates::new(move || {
            session_ids(assets).unwrap_or_default()
        }));
    }
    let values = choices(name, id);
    if !values.is_empty() {
        argument.add(ArgValueCandidates::new(move || {
            values.iter().map(CompletionCandidate::new).collect()
        }))
    } else if takes_a_path(&argument) {
        argument.value_hint(ValueHint::AnyPath)
    } else {
        argument
    }
}

fn with_offers(command: clap::Command, assets: &'static Assets) -> clap::Command {
    let name = command.get_name().to_owned();
    command
        .mut_args(|argument| with_offer(argument, &name, assets))
        .mut_subcommands(|inner| with_offers(inner, assets))
}

/// If a completion script has started this process, prints what it asks for and exits.
pub(crate) fn answer_if_asked(assets: &'static Assets) {
    let command = || {
        let mut command = crate::command();
        command.build();
        with_offers(command, assets)
    };
    CompleteEnv::with_factory(command).var(VARIABLE).complete();
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    // Clap's own script gives the typed line to `Invoke-Expression`, so a Tab would run parts of it.
    if args.shell == Shell::PowerShell {
        return app.ui.script(include_str!("completions.ps1"));
    }
    let shells = Shells::builtins();
    let completer = shells
        .completer(&args.shell.to_string())
        .with_context(|| format!("ctx has no completions for {}", args.shell))?;
    let mut script = Vec::new();
    completer.write_registration(VARIABLE, "ctx", "ctx", "ctx", &mut script)?;
    let mut script = format!("{}\n", String::from_utf8(script)?.trim());
    if args.shell == Shell::Zsh {
        script += ZSH_FIRST_TAB;
    }
    app.ui.script(&script)
}
