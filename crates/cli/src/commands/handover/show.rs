use anyhow::{Context, Result, bail};
use ctx_store::handover::{FOLDER, Handover};
use ctx_text::Complaint;
use serde::Serialize;

use crate::app::App;

/// Print a handover
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ctx handover show\n  ctx handover show cart-totals")]
pub(crate) struct Args {
    /// Its file name, or part of its name or title [default: this branch's newest]
    name: Option<String>,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    handover: &'a Handover,
    path: String,
    text: &'a str,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let project = app.project()?;
    let history = project.store.history()?;
    let handover = match args.name.as_deref().filter(|name| *name != "latest") {
        None => project.latest_handover(&history, app.now()?),
        Some(name) => {
            let (all, part) = (
                history.all(),
                name.rsplit(['/', '\\'])
                    .next()
                    .unwrap_or(name)
                    .to_lowercase(),
            );
            if let Some(problem) = history
                .problems()
                .into_iter()
                .find(|problem| problem.file_name().to_lowercase() == part)
            {
                bail!(problem);
            }
            let exact = all.iter().find(|handover| {
                handover.name.to_lowercase().trim_end_matches(".md") == part.trim_end_matches(".md")
            });
            exact
                .or_else(|| {
                    all.iter().find(|handover| {
                        [&handover.name, &handover.texts.title]
                            .iter()
                            .any(|text| text.to_lowercase().contains(&part))
                    })
                })
                .copied()
        }
    };
    history
        .problems()
        .iter()
        .for_each(|problem| app.ui.warn(&problem.to_string()));
    let handover = handover.context(if history.is_empty() {
        Complaint::new("there is no handover yet").hint("`ctx handover write` makes one")
    } else {
        Complaint::new("no handover matches").hint("`ctx handover list` shows them")
    })?;
    let name = format!("{FOLDER}/{}", handover.name);
    let text = project.store.text(&name)?.unwrap_or_default();
    app.ui.result(
        &Shown {
            handover,
            path: project.store.path(&name).display().to_string(),
            text: &text,
        },
        || text.clone(),
    )
}
