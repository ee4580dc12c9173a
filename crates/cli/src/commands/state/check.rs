use std::process::ExitCode;

use anyhow::{Result, ensure};
use ctx_text::Complaint;
use ctx_workflow::Phase;
use serde_json::json;

use crate::app::App;

/// Print a change's phase, its fields and the one thing to do next
///
/// It exits 1 if PHASE is given and the change is in another.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx state check --recover\n  ctx state check add-refunds build"
)]
pub(crate) struct Args {
    /// The change's name [default: the active one]
    change: Option<String>,
    /// The phase that you take it to be in: open, design, build, verify or archive
    phase: Option<String>,
    /// Also print the files to reload, the checkpoint, and whose the uncommitted files are
    #[arg(long)]
    recover: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<ExitCode> {
    let expected: Option<Phase> = args.phase.as_deref().map(str::parse).transpose()?;
    let (project, clock) = (app.project()?, app.clock()?);
    let workspace = project.changes();
    workspace
        .problems
        .iter()
        .for_each(|problem| app.ui.warn(&problem.to_string()));
    let change = match &args.change {
        Some(name) => Some(workspace.find(name)?),
        None => workspace.current(project.head().branch.as_deref())?,
    };
    let Some(change) = change else {
        let nothing = json!({ "change": null, "phase": null, "action": null, "next_task": null, "dirty": [] });
        app.ui.result(&nothing, || {
            "No active change; `ctx state init` starts one.\n".to_owned()
        })?;
        return Ok(ExitCode::SUCCESS);
    };
    let recovery = ctx_readback::recover_change(app.context(&project, &clock), &change);
    app.ui.result(&recovery, || recovery.render(args.recover))?;
    let (name, phase) = (ctx_text::inline(change.name()), recovery.phase);
    ensure!(
        expected.is_none_or(|expected| expected == phase),
        Complaint::new(format!(
            "{name} is in {phase}, not {}",
            args.phase.as_deref().unwrap_or_default()
        ))
        .hint("go on from there")
    );
    Ok(ExitCode::SUCCESS)
}
