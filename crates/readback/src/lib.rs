//! Checks a session's facts against git, and lays the claims out.
//!
//! [`Readback::gather`] works out the facts, and [`Readback::document`] fits them into a budget.

mod browse;
mod changes;
mod draft;
pub mod explore;
mod git;
mod json;
mod news;
mod next_step;
mod open;
mod overview;
mod readback;
mod records;
mod referent;
mod render;
mod report;
mod repository;
mod session;

pub use browse::{Entry, EntryKind, Expand, Transcript};
pub use changes::recover_change;
pub use news::{Unseen, meanwhile, unseen};
pub use overview::Overview;
pub use readback::Readback;
pub use referent::{bears_on, referent, session_meant};
pub use render::{BUDGET, Replacement, SHORT_BUDGET, Told};
pub use report::Report;
