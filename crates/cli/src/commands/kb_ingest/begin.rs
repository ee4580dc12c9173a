use anyhow::Result;
use serde_json::json;

use crate::app::App;

/// Record that a pass has started
///
/// This is optional. If the pass dies before its closeout, `ctx remember` then says so, and names the sources that
/// count as not ingested.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ctx kb-ingest begin --input QUEUE-MANUAL --topic queue-retries"
)]
pub(crate) struct Args {
    /// The same as --input
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,
    #[command(flatten)]
    pass: super::PassArgs,
}

pub(super) fn run(app: &App, args: Args) -> Result<()> {
    let mut report = args.pass.report()?;
    report.inputs.extend(args.sources);
    let (project, clock) = (app.project()?, app.clock()?);
    let writer = project.store.lock()?;
    let pass = writer.begin_pass(&report, &app.origin(&project, None)?)?;
    for other in project
        .store
        .open_passes()?
        .iter()
        .filter(|other| **other != pass)
    {
        app.ui.warn(&other.describe(&clock.ago(other.at)));
    }
    app.ui.result(&json!({ "pass": pass }), || {
        format!(
            "began the {} pass; end it with `ctx kb-ingest closeout`\n",
            pass.pass_mode
        )
    })
}
