//! Checks on `.context/` and its set-up. Each is a small function that yields findings, and none needs a healthy tree.

mod files;
mod finding;
mod records;
mod staged;

use ctx_repo::Repo;
use ctx_store::Store;
pub use finding::{Finding, Report, Status};
use jiff::Timestamp;
use rayon::prelude::*;
pub use staged::check_staged;

/// What is being checked.
pub struct Subject<'a> {
    pub store: &'a Store,
    pub repo: Option<&'a Repo>,
    pub now: Timestamp,
}

type Check = fn(&Subject) -> Vec<Finding>;

/// The checks of a store, by category.
const CHECKS: [(&str, Check); 3] =
    [("handovers", records::handovers), ("closeouts", records::closeouts), ("files", files::contents)];

/// Runs every check of the store, in parallel.
pub fn check(subject: &Subject) -> Vec<Finding> {
    CHECKS
        .par_iter()
        .flat_map(|(category, check)| finding::categorised(category, check(subject), subject.store.project()))
        .collect()
}
