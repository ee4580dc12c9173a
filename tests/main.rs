//! Command tests. Each runs the real binary in a scratch home with a cleared environment and a fixed clock.

#![allow(clippy::unwrap_used)]

mod agents;
mod agreement;
mod asked_secrets;
mod authors;
mod bad_input;
mod changes;
mod channel_exports;
mod channel_live;
mod chats;
mod checkpoint;
mod choice;
mod claims;
mod clones;
mod closeouts;
mod compaction;
mod conversation;
mod doctor;
mod edits;
mod everyday;
mod fold;
mod handovers;
mod history;
mod hook_install;
mod hook_run;
mod jobs;
mod kb;
mod kept;
mod manual;
mod mcp;
mod merged_branches;
mod merges;
mod more_agents;
mod names;
mod noise;
mod other_writers;
mod packages;
mod partial_clones;
mod plugins;
mod prompts;
mod properties;
mod quoting;
mod reach;
mod recall;
mod redacted_names;
mod reftable;
mod releases;
mod remember;
mod report;
mod resume;
mod rewrites;
mod rules;
mod search;
mod sessions;
mod setup;
mod shells;
mod show;
mod status;
mod stories;
mod support;
mod systems;
mod teamwork;
mod terminal;
mod terminals;
mod whole_session;
mod wiring;

#[test]
fn every_test_file_is_a_module() {
    for entry in std::fs::read_dir(support::repository("tests")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if let Some(module) = name.strip_suffix(".rs").filter(|module| *module != "main") {
            assert!(
                include_str!("main.rs").contains(&format!("mod {module};")),
                "{name} is not run"
            );
        }
    }
}
