use anyhow::Result;
use serde_json::json;

use crate::app::App;

/// Take a session off `ctx status` and out of the start hook, until it has new work
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ctx session dismiss 3f2a91c0\n  ctx session dismiss 3f2a91c0 --undo"
)]
pub(crate) struct Args {
    /// The session's id, or the start of it
    #[arg(value_name = "ID")]
    session: String,
    /// Bring it back
    #[arg(long)]
    undo: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project()?, app.clock()?);
    let context = app.context(&project, &clock);
    let (id, changed) = ctx_sessions::manage::dismiss(context, &args.session, args.undo)?;
    let result = json!({ "id": id, "dismissed": !args.undo, "changed": changed });
    let short = ctx_text::shell_word(ctx_step::short_id(&id));
    app.ui.result(&result, || match (args.undo, changed) {
        (false, _) => {
            format!("dismissed {short}; `ctx session dismiss {short} --undo` brings it back\n")
        }
        (true, true) => format!("brought {short} back\n"),
        (true, false) => format!("{short} was not dismissed\n"),
    })
}
