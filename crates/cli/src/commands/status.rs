use anyhow::Result;
use ctx_readback::Overview;

use crate::app::App;
use crate::progress;

/// List what you were in the middle of
///
/// It shows each session with open work, the active changes and the unfolded closeouts, the most
/// pressing first, each with the command that continues it.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ctx status\n  ctx status --all")]
pub(crate) struct Args {
    /// Cover every project on this machine
    #[arg(long)]
    all: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project_with_warnings()?, app.clock()?);
    let context = app.context(&project, &clock);
    let gather = if args.all {
        Overview::of_machine
    } else {
        Overview::of_project
    };
    let mut overview = progress::shown("Reading sessions", |progress| gather(context, progress));
    for warning in &overview.warnings {
        app.ui.warn(warning);
    }
    if app.ui.json {
        overview.describe_all(context);
    }
    app.ui.document(&overview, || overview.document(&clock))
}
