use anyhow::Result;
use ctx_store::Store;
use ctx_store::kb::catalogue::{Evidence, Shown};
use ctx_store::kb::is_nothing;
use ctx_text::brief;

use crate::app::App;

/// Print a topic's page, a source or a row of evidence
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ctx kb show dead letters\n  ctx kb show EV-007")]
pub(crate) struct Args {
    /// An evidence id, or words from the name of a topic or a source
    #[arg(required = true)]
    words: Vec<String>,
}

pub(super) fn run(app: &App, store: &Store, args: &Args) -> Result<()> {
    let shown = store.look_up(&args.words.join(" "))?;
    app.ui.result(&shown, || render(&shown))
}

fn render(shown: &Shown) -> String {
    let mut parts = Vec::new();
    parts.extend(
        shown
            .text
            .as_ref()
            .map(|page| format!("{}\n", page.trim_end())),
    );
    if let Some(row) = &shown.source {
        let mut text = format!(
            "## {}\n",
            brief(&format!("{}: {}", row.source, row.state), 300)
        );
        for (label, cell) in [
            ("Topic", &row.topic),
            ("Left out", &row.residue),
            ("Next", &row.next_action),
            ("Updated", &row.updated),
        ] {
            if !is_nothing(cell) {
                text += &format!("- {label}: {}\n", brief(cell, 500));
            }
        }
        parts.push(text);
    }
    if !shown.evidence.is_empty() {
        let rows: String = shown.evidence.iter().map(describe).collect();
        parts.push(format!("## Evidence\n{rows}"));
    }
    parts.join("\n")
}

fn describe(row: &Evidence) -> String {
    let mut details = vec![
        format!("{} {}", row.source, row.locator).trim().to_owned(),
        row.confidence.clone(),
    ];
    if !row.former_ids.is_empty() {
        details.push(format!(
            "closeouts from before a merge cite it as {}",
            row.former_ids.join(" or ")
        ));
    }
    format!(
        "- {}: {} ({})\n",
        row.id,
        brief(&row.claim, 1_000),
        brief(&details.join("; "), 500)
    )
}
