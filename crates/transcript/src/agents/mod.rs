//! One module per agent. A new agent is a module with a [`Spec`], and a line in [`SPECS`].

mod claude;
mod codex;
mod gemini;
pub mod openclaw;
mod opencode;
mod pi;
#[cfg(test)]
mod table;

use crate::spec::Spec;

/// Every agent that `ctx` knows. A file of unknown origin goes to the first that recognises it.
pub static SPECS: &[&Spec] = &[
    &claude::SPEC,
    &codex::SPEC,
    &gemini::SPEC,
    &opencode::SPEC,
    &openclaw::SPEC,
    &pi::SPEC,
];

/// The ids of the agents whose transcripts can be read.
pub fn agent_ids() -> impl Iterator<Item = &'static str> {
    SPECS.iter().map(|spec| spec.agent.id)
}
