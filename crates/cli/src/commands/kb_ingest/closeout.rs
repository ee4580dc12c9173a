use std::path::Path;

use anyhow::{Context, Result};
use ctx_store::closeout::WAITING;
use ctx_store::pass::Report;
use serde_json::json;

use crate::app::App;

/// Record a finished pass in a closeout, and advance the coverage ledger
///
/// Everything is checked before anything is written. One of --changed, --next and --body may be `-`, to read it from
/// standard input. The next handover folds the closeout.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ctx kb-ingest closeout --pass-mode triage --reason \"unsorted sources\" \\\n    \
    --coverage OUTAGE-NOTES=admitted --changed \"Admitted the notes.\" --next \"Extract their evidence.\""
)]
pub(crate) struct Args {
    /// What the pass changed or found
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = crate::args::prose)]
    changed: String,
    /// The hint for the next pass, or `none`
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = crate::args::prose)]
    next: String,
    #[command(flatten)]
    pass: super::PassArgs,
    /// produced, extended, "deferred (WHY)" or not-applicable
    #[arg(long, value_name = "TEXT")]
    result: Option<String>,
    /// A source's new state; may be repeated
    ///
    /// The states, in order: discovered, admitted, highlights-extracted, partially-ingested, topic-page-drafted,
    /// comprehensive. A source may also become skipped or superseded:SUCCESSOR, and a finished one reopened.
    #[arg(long, value_name = "SOURCE=STATE")]
    coverage: Vec<String>,
    /// What was left out of a source in --coverage; may be repeated
    #[arg(long, value_name = "SOURCE=TEXT", value_parser = residue)]
    residue: Vec<(String, String)>,
    /// A Markdown file with further sections
    #[arg(long, value_name = "FILE")]
    body: Option<String>,
}

fn residue(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(source, text)| (source.trim().to_owned(), text.to_owned()))
        .ok_or("write it as SOURCE=TEXT")
}

pub(super) fn run(app: &App, args: Args) -> Result<()> {
    let Args {
        changed,
        next,
        pass,
        result,
        coverage,
        residue,
        body,
    } = args;
    let coverage = coverage
        .iter()
        .map(|text| text.parse())
        .collect::<Result<_, _>>()?;
    let mut report = Report {
        result,
        changed,
        next,
        coverage,
        residue,
        body: body.unwrap_or_default(),
        ..pass.report()?
    };
    let file = Some(report.body.clone()).filter(|path| !path.is_empty() && path != "-");
    crate::args::fill_from_stdin([&mut report.changed, &mut report.next, &mut report.body])?;
    if let Some(path) = file {
        report.body = ctx_files::read_text(Path::new(&path))
            .with_context(|| format!("cannot read {path}"))?;
    }

    let project = app.project_with_warnings()?;
    let writer = project.store.lock()?;
    let closed = writer.close_pass(
        &report,
        &app.origin(&project, None)?,
        &project.settings.placeholders,
        &|path| is_as_committed(&project, path),
    )?;
    app.ui.warn_all(&closed.warnings);
    let path = project
        .store
        .path(WAITING)
        .join(&closed.name)
        .display()
        .to_string();
    app.ui.result(
        &json!({ "path": path, "name": closed.name, "coverage": closed.coverage }),
        || {
            closed
                .coverage
                .iter()
                .fold(format!("wrote {path}\n"), |text, line| {
                    format!("{text}{line}\n")
                })
        },
    )
}

fn is_as_committed(project: &ctx_sessions::Project, path: &Path) -> bool {
    let Some(repo) = project.repo() else {
        return false;
    };
    let (Some(name), Ok(dirty)) = (repo.relative(path), repo.dirty_files(&[])) else {
        return false;
    };
    repo.committed_file(&name).is_some() && !dirty.iter().any(|file| file.path == name)
}
