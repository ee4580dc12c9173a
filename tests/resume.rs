//! `ctx resume`, against stand-ins for the agents that record how they were started.

#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, token};

/// Uses only the shell's own commands, since nothing else is on `PATH`.
const STAND_IN: &str =
    "#!/bin/sh\nprintf '%s\\0' \"${0##*/}\" \"$(pwd -P)\" \"$@\" > \"$HOME/started\"\nexit 7\n";

/// A sandbox whose `PATH` holds nothing but stand-ins for `programs`.
fn with_agents(programs: &[&str]) -> Sandbox {
    let mut sandbox = Sandbox::new();
    for program in programs {
        sandbox.script(&format!("~/bin/{program}"), STAND_IN);
    }
    let folder = sandbox.path("~/bin").display().to_string();
    sandbox.env.insert("PATH", folder);
    sandbox
}

/// The stand-in's name, its folder and its arguments. Its exit code must be the command's.
fn started_by(sandbox: &Sandbox, line: &str) -> Vec<String> {
    sandbox.line(line).fails(7);
    let record = sandbox.read("~/started");
    record.split_terminator('\0').map(str::to_owned).collect()
}

/// The file that a first prompt names.
fn carried_file(prompt: &str) -> &Path {
    let (_, rest) = prompt.split_once("in the file ").unwrap();
    Path::new(rest.lines().next().unwrap())
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, line: &str, pieces: &[&str]) {
    assert_has(&sandbox.line(line).fails(1), pieces);
    assert!(!sandbox.path("~/started").exists());
}

fn cut_off(id: &'static str) -> Claude {
    Claude::new(id, "09:00")
        .user("Price the fares.")
        .edits("fares.py")
}

#[test]
fn its_own_agent_resumes_it_in_the_folder_where_it_began() {
    let sandbox = with_agents(&["claude"]);
    let folder = sandbox.path("deck");
    std::fs::create_dir(&folder).unwrap();
    cut_off("aaaa1111-0000")
        .in_folder(folder.clone())
        .save(&sandbox);
    let expected = [
        "claude",
        folder.to_str().unwrap(),
        "--resume",
        "aaaa1111-0000",
    ];
    for line in ["resume", "resume aaaa", "resume --in claude"] {
        assert_eq!(started_by(&sandbox, line), expected, "{line}");
    }
}

#[test]
fn another_agent_gets_the_readback_in_a_file_that_only_its_owner_can_read() {
    let sandbox = with_agents(&["codex", "gemini"]);
    let request = "Price the $(echo > gotcha) fares; it's \"urgent\".";
    cut_off("aaaa1111")
        .user(format!("{request} {}", token()))
        .save(&sandbox);

    let codex = started_by(&sandbox, "resume --in codex");
    assert_eq!(codex[..2], ["codex", sandbox.project.to_str().unwrap()]);
    assert_eq!(codex.len(), 3);
    assert_lacks(&codex[2], &["fares"]);
    let file = carried_file(&codex[2]);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
    let readback = std::fs::read_to_string(file).unwrap();
    assert_has(&readback, &["Recovered context", request]);
    assert_lacks(&readback, &["ghp_"]);
    let gemini = started_by(&sandbox, "resume --in gemini");
    assert_eq!(gemini[2..], ["--prompt-interactive", &codex[2]]);
    assert!(!sandbox.path("gotcha").exists());
}

#[test]
fn print_starts_nothing_and_gives_a_line_that_a_shell_can_run() {
    let sandbox = with_agents(&["claude", "codex"]);
    cut_off("aaaa1111").save(&sandbox);
    let plan = sandbox.json(&["resume", "--print"]);
    assert_eq!(plan["program"], "claude");
    assert_eq!(plan["arguments"], json!(["--resume", "aaaa1111"]));
    assert_eq!(plan["folder"], json!(sandbox.project));

    let line = sandbox.line("resume --in codex --print").ok();
    assert!(!sandbox.path("~/started").exists());
    sandbox.run("/bin/sh", &["-c", &line], "").fails(7);
    let by_shell = sandbox.read("~/started");
    assert_eq!(
        by_shell.split_terminator('\0').collect::<Vec<_>>(),
        started_by(&sandbox, "resume --in codex")
    );
}

#[test]
fn what_cannot_be_resumed_is_refused_with_the_reason() {
    let sandbox = with_agents(&["claude"]);
    assert_refused(&sandbox, "resume", &["no session to resume"]);
    cut_off("aaaa1111").save(&sandbox);
    assert_refused(&sandbox, "resume --in codex", &["`codex` is not on PATH"]);
    cut_off("aaaa2222").save(&sandbox);
    assert_refused(&sandbox, "resume aaaa", &["aaaa1111", "aaaa2222"]);

    Claude::new("bbbb3333", "11:58")
        .user("Style the tickets.")
        .edits("tickets.css")
        .save(&sandbox);
    assert_refused(&sandbox, "resume bbbb", &["still running"]);
    cut_off("cccc4444")
        .in_folder(sandbox.root.join("scrapped"))
        .save(&sandbox);
    assert_refused(&sandbox, "resume cccc", &["is gone", "--in"]);
}

#[test]
fn the_new_session_continues_the_carried_one_and_not_the_newest() {
    let sandbox = with_agents(&["codex"]);
    cut_off("aaaa1111").save(&sandbox);
    Claude::new("bbbb2222", "10:00")
        .user("Paint the funnel.")
        .edits("funnel.css")
        .ends("Painted.")
        .save(&sandbox);
    let prompt = started_by(&sandbox, "resume aaaa --in codex").remove(2);

    Claude::new("cccc3333", "11:00")
        .user(prompt)
        .edits("fares.py")
        .save(&sandbox);
    let session = &sandbox.json(&["remember", "--session", "cccc"])["session"];
    assert_eq!(session["continues"], "aaaa1111");
    assert_eq!(session["goal"]["text"], "Price the fares.");
}

#[test]
fn the_new_agents_start_hook_does_not_repeat_the_readback() {
    let sandbox = with_agents(&["codex"]);
    cut_off("aaaa1111").save(&sandbox);
    let start = |name: &str| {
        let startup = json!({ "source": "startup" });
        sandbox.hook("codex", &sandbox.path(name), "SessionStart", startup)
    };
    sandbox.line("resume --in codex --print").ok();
    assert_has(&start("~/before.jsonl"), &["Price the fares."]);
    started_by(&sandbox, "resume --in codex");
    assert_eq!(start("~/carried.jsonl"), "");
    assert_has(&start("~/after.jsonl"), &["Price the fares."]);
}
