use anyhow::Result;
use ctx_store::Store;
use ctx_store::kb::catalogue::Topic;
use ctx_text::brief;
use serde_json::json;

use crate::app::App;

pub(super) fn run(app: &App, store: &Store) -> Result<()> {
    let mut problems = Vec::new();
    let topics = store.topic_summaries(&mut problems);
    let sources = store
        .ledger()
        .map_err(|problem| problems.push(problem))
        .unwrap_or_default();
    for problem in problems {
        app.ui.warn(&problem.to_string());
    }
    app.ui
        .result(&json!({ "topics": topics, "sources": sources }), || {
            let sources = sources
                .iter()
                .map(|row| brief(&format!("{}: {}", row.source, row.state), 300));
            let sections: [(_, Vec<_>); 2] = [
                ("Topics", topics.iter().map(describe).collect()),
                ("Sources", sources.collect()),
            ];
            let filled = sections.iter().filter(|(_, items)| !items.is_empty());
            let texts: Vec<_> = filled
                .map(|(title, items)| format!("## {title}\n- {}\n", items.join("\n- ")))
                .collect();
            if texts.is_empty() {
                return "The knowledge base is empty; `ctx kb topic new` starts a page.\n"
                    .to_owned();
            }
            texts.join("\n")
        })
}

fn describe(topic: &Topic) -> String {
    let mut parts = vec![topic.slug.clone()];
    parts.extend(topic.subject.clone());
    parts.extend(
        topic
            .confidence
            .as_ref()
            .map(|band| format!("confidence {band}")),
    );
    parts.push(ctx_text::count(topic.citations, "citation"));
    brief(&parts.join(" · "), 400)
}
