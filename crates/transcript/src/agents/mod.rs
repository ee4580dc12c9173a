//! One module per agent. A new agent is a module with a [`Spec`], and a line in [`SPECS`].

mod aider;
mod amp;
mod antigravity;
mod claude;
mod cline;
mod codex;
mod continue_dev;
mod copilot;
mod copilot_chat;
mod crush;
mod cursor;
mod droid;
mod gemini;
mod goose;
mod grok;
mod hermes;
mod kilo;
mod kimi;
pub mod openclaw;
mod opencode;
mod pi;
mod qwen;
mod roo;
#[cfg(test)]
mod table;
mod zed;

use crate::spec::Spec;

/// Every agent that `ctx` knows. A file of unknown origin goes to the first that recognises it.
pub static SPECS: &[&Spec] = &[
    &claude::SPEC,
    &codex::SPEC,
    &gemini::SPEC,
    &opencode::SPEC,
    &openclaw::SPEC,
    &pi::SPEC,
    &copilot::SPEC,
    &copilot_chat::SPEC,
    &cursor::SPEC,
    &kilo::SPEC,
    &cline::SPEC,
    &roo::SPEC,
    &qwen::SPEC,
    &goose::SPEC,
    &droid::SPEC,
    &kimi::SPEC,
    &aider::SPEC,
    &amp::SPEC,
    &continue_dev::SPEC,
    &antigravity::SPEC,
    &grok::SPEC,
    &zed::SPEC,
    &crush::SPEC,
    &hermes::SPEC,
];

/// The ids of the agents whose transcripts can be read.
pub fn agent_ids() -> impl Iterator<Item = &'static str> {
    SPECS.iter().map(|spec| spec.agent.id)
}
