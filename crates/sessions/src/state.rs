//! How a session's last turn stands.

use serde::Serialize;

/// How the last turn of a session stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It ended normally.
    Finished,
    /// It was stopped, or the agent died in it.
    Interrupted,
    /// It has not ended, and the agent seems to be alive.
    Running,
}

impl State {
    /// The word for it in text and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Interrupted => "interrupted",
            Self::Running => "running",
        }
    }
}
