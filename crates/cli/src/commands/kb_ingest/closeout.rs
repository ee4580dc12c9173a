use std::path::Path;

use anyhow::{Context, Result};
use ctx_store::closeout::WAITING;
use ctx_store::pass::Report;
use serde_json::json;

use crate::app::App;

/// Record a finished pass in a closeout, which the next handover folds
///
/// Everything is checked before anything is written. One of --changed, --next and --body may be `-`, to read it from
/// standard input.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ctx kb-ingest closeout --pass-mode triage --reason \"unsorted sources\" --input OUTAGE-NOTES \\\n    \
    --changed \"Admitted the outage notes.\" --next \"Extract their evidence.\""
)]
pub struct Args {
    /// What the pass changed or found
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = crate::args::prose)]
    changed: String,
    /// The hint for the next pass, or `none`
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = crate::args::prose)]
    next: String,
    /// ingest, ask, ground or site-review
    #[arg(long, default_value = "ingest")]
    mode: String,
    /// For ingest: topic-page (the default), triage or evidence-only
    #[arg(long, value_name = "MODE")]
    pass_mode: Option<String>,
    /// Why this pass-mode; needed for triage and evidence-only
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// A source that was read, or the question of an ask pass; may be repeated
    #[arg(long = "input", value_name = "TEXT")]
    inputs: Vec<String>,
    /// The topic that was worked on
    #[arg(long, value_name = "SLUG")]
    topic: Option<String>,
    /// The pass's definition of done
    #[arg(long, value_name = "TEXT")]
    done_when: Option<String>,
    /// produced, extended, "deferred (WHY)" or not-applicable
    #[arg(long, value_name = "TEXT")]
    result: Option<String>,
    /// A Markdown file with further sections
    #[arg(long, value_name = "FILE")]
    body: Option<String>,
}

pub fn run(app: &App, args: Args) -> Result<()> {
    let Args { changed, next, mode, pass_mode, reason, inputs, topic, done_when, result, body } = args;
    let body = match body.as_deref() {
        None | Some("-") => body.unwrap_or_default(),
        Some(path) => ctx_text::file::read_text(Path::new(path)).with_context(|| format!("cannot read {path}"))?,
    };
    let mut report =
        Report { mode: mode.parse()?, pass_mode, reason, inputs, topic, done_when, result, changed, next, body };
    crate::args::fill_from_stdin([&mut report.changed, &mut report.next, &mut report.body])?;
    let project = app.project_with_warnings()?;
    let (store, placeholders) = (&project.store, &project.settings.placeholders);
    let writer = store.lock()?;
    let (name, text) = report.render(store, &app.origin(&project, None)?, &[], placeholders)?;
    writer.create(&format!("{WAITING}/{name}"), &text)?;
    let path = store.path(WAITING).join(&name).display().to_string();
    app.ui.result(&json!({ "path": path, "name": name }), || format!("wrote {path}\n"))
}
