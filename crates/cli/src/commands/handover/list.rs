use anyhow::Result;
use ctx_store::handover::Handover;
use ctx_text::brief;
use serde_json::json;

use crate::app::App;

/// List the handovers, newest first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ctx handover list --limit 5")]
pub(crate) struct Args {
    /// List at most this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project()?, app.clock()?);
    let history = project.store.history()?;
    let mut handovers = history.all();
    handovers.truncate(args.limit.unwrap_or(usize::MAX));
    history
        .problems()
        .iter()
        .for_each(|problem| app.ui.warn(&problem.to_string()));
    let line = |handover: &&Handover| {
        let folded = match handover.folded.len() {
            _ if !handover.fold => " (checkpoint)".to_owned(),
            0 => String::new(),
            n => format!(" (folded {n})"),
        };
        let branch = brief(handover.branch.as_deref().unwrap_or("-"), 60);
        format!(
            "- `{}` · {} · {branch} · {}{folded}\n",
            ctx_text::inline(&handover.name),
            clock.show(handover.at),
            brief(&handover.texts.title, 100)
        )
    };
    app.ui.result(&json!({ "handovers": handovers }), || {
        if handovers.is_empty() {
            "No handovers yet; `ctx handover write` makes one.\n".to_owned()
        } else {
            handovers.iter().map(line).collect()
        }
    })
}
