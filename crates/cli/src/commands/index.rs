use anyhow::{Context as _, Result};
use ctx_text::count;
use indicatif::HumanBytes;

use crate::app::App;

/// Bring the search index up to date for every project
///
/// `ctx search` does this by itself for what it searches, so this only saves it the wait. The index is a cache and can
/// be deleted at any time.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ctx index --rebuild")]
pub(crate) struct Args {
    /// Read everything again
    #[arg(long)]
    rebuild: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project_with_warnings()?, app.clock()?);
    let access = app.access(&project);
    let context = ctx_sessions::Context {
        access: Some(&access),
        ..app.context(&project, &clock)
    };
    let (corpus, warnings) = ctx_search::corpus(context, true);
    let summary = crate::progress::shown("Indexing", |progress| {
        ctx_search::update(&app.cache(), &corpus, args.rebuild, progress)
    })
    .with_context(|| app.cache().display().to_string())?;
    warnings
        .iter()
        .chain(&summary.warnings)
        .for_each(|warning| app.ui.warn(warning));
    app.ui.result(&summary, || match summary.busy {
        true => "Another ctx is updating the index. Searches are complete meanwhile.\n".to_owned(),
        false => format!(
            "{} {} from {}; read {} of {}, and dropped {}.\n",
            if summary.rebuilt {
                "Built an index of"
            } else {
                "The index holds"
            },
            count(summary.passages as usize, "passage"),
            count(summary.sources, "source"),
            HumanBytes(summary.bytes_read),
            count(summary.updated, "source"),
            summary.removed,
        ),
    })
}
