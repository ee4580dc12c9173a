//! What only callers of release 0.1 use.

use ctx_hook::{Journal, Places};
use ctx_store::Problem;
use ctx_transcript::{Homes, Scope};
use jiff::Timestamp;

use crate::Finding;
use crate::setup::Surroundings;

/// Everything outside the store that [`check_setup`] looks at.
pub struct Setup<'a> {
    /// The folders in which hooks may be installed.
    pub places: &'a Places,
    /// The record of recent hook runs and their failures.
    pub journal: &'a Journal,
    /// The folders in which agents keep their transcripts.
    pub homes: &'a Homes,
    /// The folders that make a transcript this project's.
    pub scope: &'a Scope,
    /// What is wrong in the user's own settings.
    pub settings_problems: &'a [Problem],
    /// Whether the words after `ctx` start with a command that can be run.
    pub is_command: &'a (dyn Fn(&[&str]) -> bool + Sync),
    /// The time against which the age of a hook's failure is measured.
    pub now: Timestamp,
}

/// Checks the installed hooks, the user's settings, `PATH` and the project's newest transcripts.
pub fn check_setup(setup: &Setup) -> Vec<Finding> {
    let surroundings = Surroundings {
        site: &setup.places.into(),
        journal: setup.journal,
        homes: setup.homes,
        scope: setup.scope,
        settings_problems: setup.settings_problems,
        wants_checkpoint: false,
        is_command: setup.is_command,
        now: setup.now,
    };
    surroundings.check()
}
