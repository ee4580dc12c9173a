mod abort;
mod begin;
mod closeout;
mod status;

use anyhow::Result;
use ctx_store::pass::Report;

use crate::app::App;

/// Keep the books of a knowledge-base pass
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Begin(Box<begin::Args>),
    Closeout(Box<closeout::Args>),
    Abort(abort::Args),
    /// Show coverage, unfolded work and the hints for the next pass
    #[command(after_help = "Example:\n  ctx kb-ingest status")]
    Status,
}

pub(super) fn run(app: &App, command: Command) -> Result<()> {
    match command {
        Command::Begin(args) => begin::run(app, *args),
        Command::Closeout(args) => closeout::run(app, *args),
        Command::Abort(args) => abort::run(app, &args),
        Command::Status => status::run(app),
    }
}

/// What a pass declares of itself, at its start and at its end.
#[derive(clap::Args)]
struct PassArgs {
    /// ingest, ask, ground or site-review
    #[arg(long, default_value = "ingest")]
    mode: String,
    /// For ingest: topic-page (the default), triage or evidence-only
    #[arg(long, value_name = "MODE")]
    pass_mode: Option<String>,
    /// Why this pass-mode; a closeout needs it for triage, evidence-only and reopening a source
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// A source of the pass, or the question of an ask pass; may be repeated
    #[arg(long = "input", value_name = "TEXT")]
    inputs: Vec<String>,
    /// The topic of the pass
    #[arg(long, value_name = "SLUG")]
    topic: Option<String>,
    /// The pass's definition of done
    #[arg(long, value_name = "TEXT")]
    done_when: Option<String>,
}

impl PassArgs {
    fn report(self) -> Result<Report> {
        let Self {
            mode,
            pass_mode,
            reason,
            inputs,
            topic,
            done_when,
        } = self;
        Ok(Report {
            mode: mode.parse()?,
            pass_mode,
            reason,
            inputs,
            topic,
            done_when,
            ..Report::default()
        })
    }
}
