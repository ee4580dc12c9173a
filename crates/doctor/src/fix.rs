//! The repairs that cannot lose anything: finishing what a writer began, and refreshing a generated list.

use ctx_store::{Backlog, Problem, Store};
use jiff::Timestamp;

use crate::Finding;

/// Mends what it can of `findings`. Returns what it did, or failed to do.
pub fn fix(store: &Store, findings: &[Finding], now: Timestamp) -> Vec<Result<String, Problem>> {
    let has = |names: &[&str]| findings.iter().any(|finding| names.contains(&finding.name));
    let wanted = [
        has(&["closeout-interrupted"]),
        has(&["fold-interrupted", "closeout-copy"]),
        has(&["topics-stale"]),
    ];
    let writer = match wanted.contains(&true).then(|| store.lock()) {
        None => return Vec::new(),
        Some(Err(problem)) => return vec![Err(problem)],
        Some(Ok(writer)) => writer,
    };
    let finish_closeout = || {
        writer
            .finish_closeout()
            .map(|()| "advanced the ledger for an interrupted closeout".to_owned())
    };
    let finish_fold = || {
        let backlog = Backlog::read(&store.history()?, now)?;
        let copies = writer.archive(&backlog, &[])?;
        Ok(format!(
            "archived {} folded closeout(s), and removed {} identical to archived ones",
            backlog.interrupted.len(),
            copies.len()
        ))
    };
    let reindex = || {
        writer
            .reindex()
            .map(|_| "refreshed the list of topics".to_owned())
    };
    let repairs: [&dyn Fn() -> Result<String, Problem>; 3] =
        [&finish_closeout, &finish_fold, &reindex];
    repairs
        .into_iter()
        .zip(wanted)
        .filter(|(_, wanted)| *wanted)
        .map(|(repair, _)| repair())
        .collect()
}
