//! An unknown command runs `ctx-NAME` from `PATH`, as in git.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};
use ctx_text::Complaint;

use crate::app::App;

pub(super) fn run(app: &App, words: &[OsString]) -> Result<ExitCode> {
    let Some((name, arguments)) = words.split_first() else {
        bail!("no command was given")
    };
    let name = name.to_string_lossy();
    let is_path = name.contains(['/', '\\']);
    let program = if is_path {
        None
    } else {
        app.find_program(&format!("ctx-{name}"))
    };
    let Some(program) = program else {
        let cli = crate::command();
        let similar = cli
            .get_subcommands()
            .map(|command| (strsim::jaro(&name, command.get_name()), command.get_name()))
            .filter(|(score, _)| *score > 0.75);
        match similar.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, meant)) => bail!(
                Complaint::new(format!("`{name}` is not a ctx command"))
                    .hint(format!("did you mean `ctx {meant}`?"))
            ),
            None => bail!(
                Complaint::new(format!("`{name}` is not a ctx command"))
                    .hint("`ctx --help` lists them")
            ),
        }
    };
    let json = app.ui.json.then_some("--json");
    let status = Command::new(&program)
        .args(json)
        .args(arguments)
        .status()
        .with_context(|| format!("cannot run {}", program.display()))?;
    Ok(status
        .code()
        .and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from))
}
