//! Checks on `.context/` and its set-up. Each is a small function that yields findings, and none needs a healthy tree.

mod agents;
mod changes;
mod claims;
mod evidence;
mod files;
mod finding;
mod fix;
mod freshness;
mod immutable;
mod knowledge;
mod ledger;
mod merges;
mod pages;
mod records;
pub mod setup;
mod staged;
pub mod stores;
mod subject;

pub use finding::{Finding, Report, Status};
pub use fix::fix;
pub use merges::mend_merges;
use rayon::prelude::*;
pub use staged::check_staged;
pub use subject::Subject;

type Check = fn(&Subject) -> Vec<Finding>;

/// The checks of a store, by category.
const CHECKS: [(&str, &[Check]); 8] = [
    ("handovers", &[records::handovers, records::ignored]),
    (
        "closeouts",
        &[
            records::closeouts,
            records::misnamed,
            records::passes,
            claims::closeouts,
            immutable::closeouts,
        ],
    ),
    (
        "ledger",
        &[
            ledger::rows,
            merges::ledger,
            ledger::against_closeouts,
            freshness::against_files,
        ],
    ),
    (
        "evidence",
        &[
            evidence::rows,
            merges::evidence,
            evidence::citations,
            evidence::numbered,
        ],
    ),
    ("topics", &[pages::pages, pages::index, pages::sub_pages]),
    (
        "knowledge",
        &[
            knowledge::themes,
            merges::knowledge,
            knowledge::size,
            knowledge::session_log,
        ],
    ),
    ("changes", &[changes::states, changes::active]),
    (
        "files",
        &[files::contents, files::settings, merges::missing_rules],
    ),
];

/// Runs every check of the store, in parallel.
pub fn check(subject: &Subject) -> Vec<Finding> {
    let run = |(category, checks): &(&'static str, &[Check])| {
        let findings = checks.par_iter().flat_map(|check| check(subject)).collect();
        finding::categorised(category, findings, subject.shown_from)
    };
    let mut findings: Vec<_> = CHECKS.par_iter().flat_map(run).collect();
    // Several checks may trip over one unreadable file.
    let mut seen = std::collections::HashSet::new();
    findings.retain(|finding| seen.insert((finding.name, finding.message.clone())));
    findings
}
