//! Work that goes on after its call has returned.
//!
//! All of it has one lifecycle. A [`crate::What::Background`] says that it is out, and a
//! [`crate::What::Result`] of the same call that it has ended. An agent may be sent out again, and
//! may report after its end.

/// What goes on in the background.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum JobKind {
    /// A command line.
    Command,
    /// A sub-agent.
    Agent,
    /// An agent that stays at hand between its tasks. It is out only while it has one.
    Teammate,
    /// A script that runs agents.
    Workflow,
    /// A watch that reports events until it is stopped.
    Monitor,
    /// A prompt that the agent has scheduled for itself.
    Timer,
}

impl JobKind {
    /// Whether a result is owed. A monitor or a timer is only in place.
    pub fn is_awaited(self) -> bool {
        !matches!(self, Self::Monitor | Self::Timer)
    }

    /// Whether it is done by agents, who report in words and can be sent out again.
    pub fn is_delegated(self) -> bool {
        matches!(self, Self::Agent | Self::Teammate | Self::Workflow)
    }
}
