use anyhow::Result;
use serde_json::json;

use crate::app::App;

/// List the active changes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ctx state list --all")]
pub(crate) struct Args {
    /// List the archived ones too
    #[arg(long)]
    all: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let workspace = app.project()?.changes();
    workspace
        .problems
        .iter()
        .for_each(|problem| app.ui.warn(&problem.to_string()));
    let (mut values, mut text) = (Vec::new(), String::new());
    for (entry, change) in workspace
        .active()
        .into_iter()
        .chain(args.all.then(|| workspace.archived()).into_iter().flatten())
    {
        let (state, is_done) = (
            change.as_ref().ok().map(|change| &change.state),
            change.as_ref().is_ok_and(ctx_workflow::Change::is_done),
        );
        let abandoned = change
            .as_ref()
            .ok()
            .and_then(ctx_workflow::Change::abandoned_for);
        values.push(json!({
            "change": entry.name,
            "source": entry.kind,
            "folder": entry.folder,
            "phase": state.map(|state| state.phase),
            "workflow": state.map(|state| state.workflow),
            "archived": is_done,
            "abandoned": abandoned,
            "problem": change.as_ref().err(),
        }));
        let stands = match &change {
            Ok(_) if is_done => {
                abandoned.map_or("archived".to_owned(), |why| format!("abandoned ({why})"))
            }
            Ok(change) => format!(
                "{} ({} workflow)",
                change.state.phase, change.state.workflow
            ),
            Err(problem) => problem.to_string(),
        };
        text += &format!(
            "- {}\n",
            ctx_text::brief(
                &format!("{}: {stands} · {}", entry.name, entry.folder),
                1_000
            )
        );
    }
    app.ui.result(&json!({ "changes": values }), || {
        if text.is_empty() {
            "No active change; `ctx state init` starts one.\n".to_owned()
        } else {
            text
        }
    })
}
