use std::path::PathBuf;

use anyhow::Result;
use ctx_workflow::Answer;

use crate::app::App;

/// Say whether a message should resume an active change
///
/// The answer is auto_resume, ask_user (with the question to ask), out_of_scope or none. Each exits 0.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo \"carry on with the refunds\" | ctx resume-probe . --stdin --json"
)]
pub(crate) struct Args {
    /// A folder of the project
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Read the message from standard input
    #[arg(long, required_unless_present = "utterance")]
    stdin: bool,
    /// The message, unless --stdin is given
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    utterance: Option<String>,
}

pub(super) fn run(app: &App, args: Args) -> Result<()> {
    let message = args
        .utterance
        .filter(|_| !args.stdin)
        .map_or_else(crate::args::stdin, Ok)?;
    let (project, clock) = (app.project_at(&args.dir)?, app.clock()?);
    let probe = ctx_workflow::probe(&project.changes(), &message, |change| {
        ctx_readback::recover_change(app.context(&project, &clock), change)
    });
    app.ui.result(&probe, || match probe.action {
        Answer::AutoResume => format!(
            "auto_resume: run `{}`\n",
            probe.next_command.as_deref().unwrap_or_default()
        ),
        Answer::AskUser => format!(
            "ask_user: {}\n",
            probe.question.as_deref().unwrap_or_default()
        ),
        Answer::OutOfScope => format!("out_of_scope ({})\n", probe.reason),
        Answer::None => "none: there is no active change\n".to_owned(),
    })
}
