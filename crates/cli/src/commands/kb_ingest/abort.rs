use anyhow::{Result, ensure};
use serde_json::json;

use crate::app::App;

/// Give up a pass that has begun, so that it is no longer reported
///
/// No closeout is written. What the pass has written stays, and its sources keep their state.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ctx kb-ingest abort\n  ctx kb-ingest abort QUEUE-MANUAL")]
pub(crate) struct Args {
    /// Its topic or one of its sources, if several passes are open
    words: Vec<String>,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let store = app.project()?.store;
    ensure!(
        !store.open_passes()?.is_empty(),
        "there is no open pass, so nothing was changed"
    );
    let pass = store.lock()?.abort_pass(&args.words.join(" "))?;
    app.ui.result(&json!({ "pass": pass }), || {
        let left = match pass.inputs.join(", ") {
            sources if sources.is_empty() => String::new(),
            sources => format!("; not ingested: {sources}"),
        };
        ctx_text::inline(format_args!("gave up the {} pass{left}", pass.pass_mode)) + "\n"
    })
}
