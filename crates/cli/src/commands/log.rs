use std::path::PathBuf;

use anyhow::Result;
use ctx_history::Log;
use ctx_sessions::{Context, Project};
use ctx_text::time::{Clock, Since};

use crate::app::App;

pub(super) const DEFAULT_LIMIT: usize = 20;

/// List commits, each with the session and the request behind it
///
/// The link is worked out from the transcripts on disk, with no set-up, and survives a rebase, an amend or a squash.
/// Where the evidence is too weak, no session is named.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx log\n  ctx log main..HEAD\n  ctx log --since 2w -- src/cart.py"
)]
pub(crate) struct Args {
    /// A revision, or a range such as main..HEAD [default: HEAD]
    #[arg(value_name = "REV")]
    pub revision: Option<String>,
    /// Print at most this many commits
    #[arg(long, short = 'n', value_name = "N", default_value_t = DEFAULT_LIMIT)]
    pub limit: usize,
    /// List nothing older than this: a length such as 3d, or a date
    #[arg(long, value_name = "WHEN")]
    pub since: Option<Since>,
    /// List only the commits that changed this file or folder
    #[arg(last = true)]
    pub path: Option<PathBuf>,
}

impl Args {
    pub(crate) fn gather(&self, app: &App, project: &Project, clock: &Clock) -> Result<Log> {
        let context = Context {
            since: self.since.map(|since| since.start(clock)),
            ..app.context(project, clock)
        };
        Ok(Log::gather(
            context,
            self.revision.as_deref(),
            self.path.as_deref(),
            self.limit,
        )?)
    }
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project()?, app.clock()?);
    let log = args.gather(app, &project, &clock)?;
    app.ui.warn_all(&log.warnings);
    app.ui.document(&log, || log.document(&clock, app.reader()))
}
