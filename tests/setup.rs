//! `ctx setup`, and what `hook install` says of its reach.

use crate::support::{Sandbox, assert_has, assert_lacks};

const OWN: &str = "{\n  \"theme\": \"dark\"\n}\n";

fn with_agents() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("~/.claude/settings.json", OWN);
    sandbox.write("~/.gemini/settings.json", OWN);
    sandbox.write("~/.pi/agent/settings.json", OWN);
    sandbox
}

#[test]
fn it_covers_every_agent_that_is_found_and_comes_off_again() {
    let sandbox = with_agents();
    assert_has(
        &sandbox.line("setup --dry-run").ok(),
        &["hook run gemini", "Nothing was changed."],
    );
    assert_eq!(sandbox.read("~/.gemini/settings.json"), OWN);

    assert_has(
        &sandbox.line("setup --compact").ok(),
        &["gets its compactions from ctx"],
    );
    assert_has(
        &sandbox.read("~/.gemini/settings.json"),
        &["hook run gemini", "mcpServers", "dark"],
    );
    assert_has(&sandbox.read("~/.claude.json"), &["\"mcp\""]);
    assert_has(
        &sandbox.read("~/.pi/agent/extensions/ctx-compact/index.js"),
        &["\"compact\""],
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");

    sandbox.line("setup --remove").ok();
    for folder in ["~/.claude", "~/.gemini", "~/.pi/agent"] {
        assert_eq!(sandbox.path(folder).read_dir().unwrap().count(), 1);
        assert_eq!(sandbox.read(&format!("{folder}/settings.json")), OWN);
    }
    assert!(!sandbox.path("~/.claude.json").exists());
}

#[test]
fn compaction_is_on_only_while_it_is_asked_for_and_doctor_says_so() {
    let sandbox = with_agents();
    let module = sandbox.path("~/.claude/skills/ctx-compact");
    let doctor = || sandbox.json(&["doctor"]).to_string();
    sandbox.line("setup claude").ok();
    assert!(!module.exists());
    sandbox.line("setup claude --compact").ok();
    assert_has(&doctor(), &["is on for claude, and has not run yet"]);
    let request = r#"{"session_id": "a", "last": {}}"#;
    sandbox
        .run(crate::support::CTX, &["hook", "compact", "claude"], request)
        .ok();
    assert_has(&doctor(), &["is on for claude, and last ran at 2026-03-04"]);

    assert_has(&sandbox.line("setup").ok(), &["its own compactions again"]);
    assert!(!module.exists());
    assert_has(&doctor(), &["is off for claude"]);
    assert_has(
        &sandbox.line("setup gemini --compact").fails(1),
        &["only Claude Code and pi"],
    );
}

#[test]
fn an_install_and_an_uninstall_say_what_they_do_not_cover() {
    let sandbox = with_agents();
    assert_has(
        &sandbox.line("hook install claude").ok(),
        &["only this checkout"],
    );
    sandbox.line("setup claude").ok();
    assert_has(
        &sandbox.line("setup --remove").ok(),
        &["`ctx hook uninstall claude`"],
    );
    sandbox.line("setup claude").ok();
    assert_has(
        &sandbox.line("hook uninstall claude").ok(),
        &["claude --user"],
    );
    assert_lacks(
        &sandbox.line("hook uninstall claude --user").ok(),
        &["still have it"],
    );
}

#[test]
fn removing_the_setup_names_a_server_that_the_project_still_has() {
    let sandbox = with_agents();
    sandbox.line("mcp install claude").ok();
    let remove = || {
        sandbox.line("setup claude").ok();
        sandbox.line("setup --remove").ok()
    };
    assert_has(&remove(), &["`ctx mcp uninstall claude`"]);
    sandbox.line("mcp uninstall claude").ok();
    assert_lacks(&remove(), &["mcp uninstall"]);
}
