use anyhow::Result;
use ctx_store::Backlog;
use ctx_store::closeout::Closeout;
use ctx_store::kb::{Summary, is_nothing};
use ctx_text::brief;
use serde_json::json;

use crate::app::App;

pub(super) fn run(app: &App) -> Result<()> {
    let (store, clock) = (app.project()?.store, app.clock()?);
    let mut problems = Vec::new();
    let summary = Summary::read(&store, &mut problems);
    let backlog = Backlog::read(&store.history()?, clock.now)?;
    problems
        .iter()
        .chain(&backlog.malformed)
        .for_each(|problem| app.ui.warn(&problem.to_string()));

    let listed = |closeouts: &[Closeout]| {
        closeouts
            .iter()
            .map(|closeout| json!({ "name": closeout.name, "next": closeout.hint() }))
            .collect::<Vec<_>>()
    };
    let mut value = serde_json::to_value(&summary)?;
    value["unfolded"] = listed(&backlog.unfolded).into();
    value["stranded"] = listed(&backlog.stranded).into();
    value["malformed"] = json!(backlog.malformed);
    app.ui.result(&value, || {
        let detail = |label: &str, text: &str| {
            if is_nothing(text) {
                String::new()
            } else {
                format!("\n  {label}: {}", brief(text, 300))
            }
        };
        let sources = summary.sources.iter().map(|row| {
            let topic = row
                .topics()
                .next()
                .map(|_| format!(" ({})", row.topic))
                .unwrap_or_default();
            format!(
                "{}{topic}: {}{}{}",
                row.source,
                row.state,
                detail("Left out", &row.residue),
                detail("Next", &row.next_action)
            )
        });
        let closeout = |closeout: &Closeout| {
            format!(
                "{}{}",
                ctx_text::inline(&closeout.name),
                detail("Next pass hint", closeout.hint().unwrap_or_default())
            )
        };
        let sections: [(_, Vec<_>); 4] = [
            (
                "Passes without a closeout",
                summary
                    .open_passes
                    .iter()
                    .map(|pass| pass.describe(&clock.ago(pass.at)))
                    .collect(),
            ),
            ("Coverage", sources.collect()),
            (
                "Unfolded closeouts",
                backlog.unfolded.iter().map(closeout).collect(),
            ),
            (
                "Stranded closeouts",
                backlog.stranded.iter().map(closeout).collect(),
            ),
        ];
        let counts = Some(summary.counts()).filter(|counts| !counts.is_empty());
        let sections = sections
            .iter()
            .filter(|(_, items)| !items.is_empty())
            .map(|(title, items)| format!("\n## {title}\n- {}\n", items.join("\n- ")));
        format!(
            "{}\n{}",
            counts.as_deref().unwrap_or("The knowledge base is empty."),
            sections.collect::<String>()
        )
    })
}
