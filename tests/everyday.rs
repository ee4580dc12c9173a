//! The commands that spare people from editing `.context/` by hand.

use serde_json::json;

use crate::support::{Sandbox, assert_has, assert_lacks, column};

#[test]
fn a_task_is_completed_by_its_words_and_no_other_byte_changes() {
    let sandbox = Sandbox::new();
    let old =
        "# Tasks\r\n\r\n- [ ] Paint the deck\r\n* [ ] Paint the rail #priority:high\r\n  twice\r\n";
    sandbox.write(".context/TASKS.md", old);
    assert_eq!(
        column(&sandbox.json(&["task", "list"])["tasks"], "text"),
        ["Paint the rail twice", "Paint the deck"]
    );
    for words in ["paint", "oil the winch"] {
        let refusal = sandbox.line(&format!("task complete {words}")).fails(1);
        assert_has(
            &refusal,
            &["Paint the deck (line 3)", "Paint the rail twice (line 4)"],
        );
    }
    assert_eq!(sandbox.read(".context/TASKS.md"), old);

    sandbox.line("task complete RAIL").ok();
    let ticked = "* [x] Paint the rail #priority:high #done:2026-03-04-120000";
    assert_eq!(
        sandbox.read(".context/TASKS.md"),
        old.replace("* [ ] Paint the rail #priority:high", ticked)
    );
    assert_eq!(
        column(&sandbox.json(&["task", "list", "--all"])["tasks"], "status"),
        ["open", "done"]
    );
    sandbox.line("task complete --line 3").ok();
    assert_eq!(sandbox.json(&["task", "list"])["tasks"], json!([]));
}

#[test]
fn a_task_of_the_same_words_under_another_parent_stays_open() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".context/TASKS.md",
        "- [ ] Deck\n  - [ ] Test it\n- [ ] Rail\n  - [ ] Test it\n",
    );
    sandbox.line("task complete --line 2").ok();
    assert_eq!(
        column(&sandbox.json(&["task", "list"])["tasks"], "text"),
        ["Deck", "Rail", "Test it"]
    );
    sandbox.line("doctor --strict").ok();
}

#[test]
fn a_superseded_decision_leaves_the_readback() {
    let sandbox = Sandbox::new();
    sandbox
        .ctx(&[
            "add",
            "decision",
            "Burn diesel",
            "--rationale",
            "It is cheap.",
        ])
        .ok();
    let before = sandbox.read(".context/DECISIONS.md");
    assert_has(
        &sandbox.line("add decision Sail --supersedes coal").fails(1),
        &["Burn diesel"],
    );
    assert_eq!(sandbox.read(".context/DECISIONS.md"), before);

    sandbox
        .line("add decision Sail --rationale Free. --supersedes diesel")
        .ok();
    let entries = &sandbox.json(&["remember"])["entries"];
    assert_eq!(
        [column(entries, "title"), column(entries, "gist")],
        [["Sail"], ["Free."]]
    );
    assert_lacks(&sandbox.remember(), &["diesel"]);
    assert_has(
        &sandbox.read(".context/DECISIONS.md"),
        &[
            "It is cheap.",
            "\n~~Superseded by [2026-03-04-120000] Sail~~",
        ],
    );
}

#[test]
fn an_abandoned_change_is_archived_with_its_reason() {
    let sandbox = Sandbox::new();
    sandbox.line("state init refunds").ok();
    assert_has(
        &sandbox
            .line("state abandon refund --reason Dropped")
            .fails(1),
        &["refunds"],
    );
    sandbox.line("state abandon refunds --reason Dropped").ok();
    assert_eq!(sandbox.json(&["status"])["changes"], json!([]));
    assert_eq!(
        column(
            &sandbox.json(&["state", "list", "--all"])["changes"],
            "abandoned"
        ),
        ["Dropped"]
    );
    sandbox.line("doctor --strict").ok();
    sandbox.line("state init refunds").ok();
}

#[test]
fn an_aborted_pass_is_no_longer_reported() {
    let sandbox = Sandbox::new();
    sandbox.line("kb-ingest begin ALMANAC").ok();
    sandbox.line("kb-ingest begin LOGBOOK").ok();
    assert_has(
        &sandbox.line("kb-ingest abort").fails(1),
        &["ALMANAC", "LOGBOOK"],
    );
    sandbox.line("kb-ingest abort almanac").ok();
    assert_lacks(&sandbox.remember(), &["ALMANAC"]);
    assert_has(&sandbox.line("kb-ingest abort").ok(), &["LOGBOOK"]);
    assert_has(&sandbox.line("kb-ingest abort").fails(1), &["no open pass"]);
}

#[test]
fn the_knowledge_base_is_listed_and_shown() {
    let sandbox = Sandbox::new();
    sandbox.line("kb topic new High tides").ok();
    sandbox.line("kb topic new Low tides").ok();
    sandbox.line("kb evidence Noon. --source ALMANAC").ok();
    let page = ".context/kb/topics/high-tides/index.md";
    sandbox.write(page, sandbox.read(page) + "At noon [EV-001].\n");
    assert_eq!(
        column(&sandbox.json(&["kb", "list"])["topics"], "slug"),
        ["high-tides", "low-tides"]
    );
    assert_has(
        &sandbox.line("kb show high").ok(),
        &["At noon", "- EV-001: Noon. (ALMANAC; low)"],
    );
    assert_eq!(
        column(&sandbox.json(&["kb", "show", "ev-1"])["evidence"], "claim"),
        ["Noon."]
    );
    assert_has(
        &sandbox.line("kb show tides").fails(1),
        &["high-tides", "low-tides"],
    );
}

#[test]
fn doctor_covers_the_stores_below_and_the_files_that_it_is_given() {
    let sandbox = Sandbox::new();
    let leak = "harbour/.context/notes.md";
    sandbox.write(leak, "DB_PASSWORD=hunter2\n");
    sandbox.write("harbour/.context/TASKS.md", "- [ ] Moor\n");
    sandbox.commit();
    assert_has(
        &sandbox.line("doctor").fails(1),
        &[&format!("error: {leak}:1:")],
    );
    assert_eq!(sandbox.line("doctor --staged").ok(), "");
    assert_has(&sandbox.ctx(&["doctor", "--files", leak]).fails(1), &[leak]);
    assert_has(
        &sandbox
            .line("doctor --files harbour/.context/TASKS.md")
            .ok(),
        &["warning: "],
    );
}

#[test]
fn an_install_says_what_a_hook_manager_needs_and_how_far_a_global_folder_reaches() {
    for (file, entry) in [
        ("lefthook.yml", "run: ctx doctor --staged"),
        (".pre-commit-config.yaml", "entry: ctx doctor --files"),
        (".husky/pre-commit", "add the line `ctx doctor --staged`"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, "# theirs\n");
        assert_has(&sandbox.line("hook install git").ok(), &[file, entry]);
    }
    let sandbox = Sandbox::new();
    assert_lacks(
        &sandbox.line("hook install git").ok(),
        &["every repository"],
    );
    sandbox.git(&["config", "--global", "core.hooksPath", "~/hooks"]);
    assert_has(
        &sandbox.line("hook install git").ok(),
        &["every repository"],
    );
}
