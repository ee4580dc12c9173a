//! `ctx status`, and the dismissals and adoptions that change what it lists.

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column};

const STATE: &str = "~/.local/share/ctx/sessions.toml";

fn cut_off(id: &'static str, time: &str) -> Claude {
    Claude::new(id, time)
        .user("Price the fares.")
        .edits("fares.py")
}

fn listed(sandbox: &Sandbox) -> Vec<String> {
    column(&sandbox.json(&["status"])["sessions"], "id")
}

fn lose_cache(sandbox: &Sandbox) {
    std::fs::remove_dir_all(sandbox.path("~/.cache")).unwrap();
}

#[test]
fn what_was_cut_off_comes_first_then_what_fails_then_the_rest() {
    let sandbox = Sandbox::new();
    let todos = json!({ "todos": [{ "content": "Paint the ramp", "status": "pending" }] });
    cut_off("aaaa1111", "08:00").save(&sandbox);
    Claude::new("bbbb2222", "09:00")
        .user("Check the tides.")
        .fails("pytest", "1 failed")
        .ends("One test fails.")
        .save(&sandbox);
    Claude::new("cccc3333", "10:00")
        .user("Plan the refit.")
        .calls("TodoWrite", todos)
        .result("ok", false)
        .ends("Planned.")
        .save(&sandbox);
    cut_off("dddd4444", "11:00").ends("Done.").save(&sandbox);
    cut_off("eeee5555", "2026-02-10T09:00:00Z").save(&sandbox);

    let sessions = &sandbox.json(&["status"])["sessions"];
    assert_eq!(
        column(sessions, "id"),
        ["aaaa1111", "bbbb2222", "cccc3333", "eeee5555"]
    );
    assert_eq!(
        column(sessions, "state"),
        ["interrupted", "finished", "finished", "interrupted"]
    );
    assert_eq!(sessions[1]["agent"], "claude");
    assert_eq!(sessions[1]["last_request"], "Check the tides.");
    assert_eq!(
        sessions[1]["pending"],
        json!(["Failing: pytest (1 failed)"])
    );
    assert_eq!(sessions[2]["pending"], json!(["To do: Paint the ramp"]));

    let text = sandbox.line("status").ok();
    assert_has(&text, &["ctx resume aaaa1111", "Check the tides."]);
    assert_lacks(&text, &["dddd4444"]);
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_session_is_listed_with_its_branch_and_worktree() {
    let sandbox = Sandbox::new();
    let tree = sandbox.root.join("refit");
    sandbox.git(&["worktree", "add", "-q", tree.to_str().unwrap()]);
    cut_off("aaaa1111", "09:00")
        .in_folder(tree.clone())
        .with("gitBranch", "refit")
        .save(&sandbox);
    let session = &sandbox.json(&["status"])["sessions"][0];
    assert_eq!(session["branch"], "refit");
    assert_eq!(session["worktree"], json!(tree));
}

#[test]
fn all_covers_every_project_from_any_folder() {
    let mut sandbox = Sandbox::new();
    let other = sandbox.root.join("lighthouse");
    std::fs::create_dir(&other).unwrap();
    cut_off("aaaa1111", "09:00").save(&sandbox);
    cut_off("bbbb2222", "10:00").in_folder(other).save(&sandbox);
    let closeout = sandbox.closeout("08:00", "Tides.");
    assert_eq!(listed(&sandbox), ["aaaa1111"]);

    let ferry = std::mem::replace(&mut sandbox.project, sandbox.home.clone());
    let all = sandbox.json(&["status", "--all"]);
    assert_eq!(column(&all["sessions"], "id"), ["bbbb2222", "aaaa1111"]);
    assert_eq!(column(&all["closeouts"], "name"), [closeout]);
    assert_eq!(all["closeouts"][0]["project"], json!(ferry));
    assert_eq!(all["changes"], json!([]));
}

#[test]
fn a_dismissal_outlives_the_cache_and_can_be_undone() {
    let sandbox = Sandbox::new();
    cut_off("aaaa1111", "09:00").save(&sandbox);
    assert_has(&sandbox.start("new00001"), &["Price the fares."]);

    let dismissed = sandbox.json(&["session", "dismiss", "aaaa"]);
    assert_eq!(dismissed["id"], "aaaa1111");
    lose_cache(&sandbox);
    assert!(listed(&sandbox).is_empty());
    assert_lacks(&sandbox.start("new00002"), &["Price the fares."]);

    let undo = || sandbox.json(&["session", "dismiss", "aaaa", "--undo"])["changed"].clone();
    assert_eq!([undo(), undo()], [true, false]);
    assert_eq!(listed(&sandbox), ["aaaa1111"]);
    assert_has(&sandbox.line("session dismiss ffff").fails(1), &["ffff"]);
}

#[test]
fn new_work_ends_a_dismissal() {
    let sandbox = Sandbox::new();
    let talk = cut_off("aaaa1111", "09:00");
    talk.save(&sandbox);
    sandbox.line("session dismiss aaaa1111").ok();
    assert!(listed(&sandbox).is_empty());
    talk.user("Add refunds.").edits("refunds.py").save(&sandbox);
    assert_eq!(listed(&sandbox), ["aaaa1111"]);
}

#[test]
fn a_former_folder_is_named_without_its_words_until_it_is_adopted() {
    let sandbox = Sandbox::new();
    let old = sandbox.root.join("my café 2025");
    cut_off("aaaa1111", "09:00")
        .in_folder(old.clone())
        .save(&sandbox);
    assert_eq!(sandbox.session(), Value::Null);
    for text in [sandbox.remember(), sandbox.line("status").ok()] {
        assert_has(&text, &["aaaa1111", "my café 2025", "ctx session adopt"]);
        assert_lacks(&text, &["Price the fares."]);
    }

    let adopted = sandbox.json(&["session", "adopt", old.to_str().unwrap()]);
    assert_eq!(adopted["sessions"], 1);
    lose_cache(&sandbox);
    assert_eq!(sandbox.session()["id"], "aaaa1111");
    assert_eq!(listed(&sandbox), ["aaaa1111"]);
    // Its agent would not find it without its folder.
    let command = &sandbox.json(&["status"])["sessions"][0]["command"];
    assert_eq!(command, "ctx remember --session aaaa1111");
    let carried = sandbox.json(&["resume", "--in", "codex", "--print"]);
    assert_eq!(carried["folder"], json!(sandbox.project));

    let undone = sandbox.json(&["session", "adopt", old.to_str().unwrap(), "--undo"]);
    assert_eq!(undone["changed"], true);
    assert!(listed(&sandbox).is_empty());
}

#[test]
fn a_folder_that_cannot_be_a_former_one_is_not_adopted() {
    let sandbox = Sandbox::new();
    cut_off("aaaa1111", "09:00").save(&sandbox);
    for (folder, why) in [
        ("../unused", "no session ran in"),
        ("src", "part of this project already"),
        ("..", "holds this project"),
    ] {
        assert_has(&sandbox.ctx(&["session", "adopt", folder]).fails(1), &[why]);
    }
    assert!(!sandbox.path(STATE).exists());
}

#[test]
fn user_state_of_format_1_is_read() {
    let sandbox = Sandbox::new();
    let (old, removed) = (sandbox.root.join("barge"), sandbox.root.join("refit"));
    cut_off("aaaa1111", "08:00").save(&sandbox);
    cut_off("bbbb2222", "09:00").in_folder(old).save(&sandbox);
    cut_off("cccc3333", "10:00")
        .in_folder(removed)
        .save(&sandbox);
    assert_eq!(listed(&sandbox), ["aaaa1111"]);

    let state = r#"format = 1
worktrees = [["ROOT/my café", "ROOT/refit"]]

[dismissed]
aaaa1111 = "2026-03-04T08:02:00Z"

[adopted]
"ROOT/barge" = "ROOT/my café"
"#;
    let root = ctx_files::path::with_slashes(&sandbox.root);
    sandbox.write(STATE, state.replace("ROOT", &root));
    assert_eq!(listed(&sandbox), ["cccc3333", "bbbb2222"]);
}

#[test]
fn user_state_of_a_later_format_is_never_written_over() {
    let sandbox = Sandbox::new();
    cut_off("aaaa1111", "09:00").save(&sandbox);
    sandbox.write(STATE, "format = 2\n");
    let refusal = sandbox.line("session dismiss aaaa1111").fails(1);
    assert_has(&refusal, &["newer ctx"]);
    assert_eq!(sandbox.read(STATE), "format = 2\n");
    assert_eq!(listed(&sandbox), ["aaaa1111"]);
}

#[test]
fn a_dismissed_session_makes_way_for_an_older_one() {
    let sandbox = Sandbox::new();
    cut_off("aaaa1111", "08:00").save(&sandbox);
    cut_off("bbbb2222", "09:00").save(&sandbox);
    sandbox.line("session dismiss bbbb2222").ok();
    assert_has(&sandbox.line("resume --print").ok(), &["aaaa1111"]);
}

#[test]
fn a_folder_of_several_projects_is_not_adopted() {
    let sandbox = Sandbox::new();
    let old = sandbox.root.join("old");
    cut_off("aaaa1111", "08:00")
        .in_folder(old.join("ferry"))
        .save(&sandbox);
    cut_off("bbbb2222", "09:00")
        .in_folder(old.join("tram"))
        .save(&sandbox);
    let adopt = format!("session adopt {}", old.display());
    assert_has(&sandbox.line(&adopt).fails(1), &["several projects"]);
}

#[test]
fn a_continue_on_another_branch_takes_up_no_session() {
    for (branch, open) in [
        ("fares", &["bbbb2222"][..]),
        ("tides", &["bbbb2222", "aaaa1111"]),
    ] {
        let sandbox = Sandbox::new();
        cut_off("aaaa1111", "08:00")
            .with("gitBranch", "fares")
            .save(&sandbox);
        let sequel = Claude::new("bbbb2222", "09:00")
            .user("continue")
            .edits("tides.py");
        sequel.with("gitBranch", branch).save(&sandbox);
        assert_eq!(listed(&sandbox), open, "{branch}");
    }
}

#[test]
fn a_failure_that_a_continue_took_over_is_listed_until_it_is_mended() {
    let sandbox = Sandbox::new();
    let failed = cut_off("aaaa1111", "08:00").fails("pytest", "1 failed");
    failed.save(&sandbox);
    let sequel = Claude::new("bbbb2222", "09:00")
        .user("continue")
        .edits("fares.py");
    sequel.clone().ends("Edited.").save(&sandbox);
    let sessions = &sandbox.json(&["status"])["sessions"];
    assert_eq!(column(sessions, "id"), ["bbbb2222"]);
    assert_has(&sessions[0]["pending"].to_string(), &["pytest"]);

    sequel.runs("pytest").ends("Mended.").save(&sandbox);
    assert_eq!(listed(&sandbox), [""; 0]);
}

#[test]
fn a_failure_is_taken_over_across_a_scripts_run_however_long_ago() {
    let sandbox = Sandbox::new();
    let failed = cut_off("aaaa1111", "2026-02-01T08:00:00Z").fails("pytest", "1 failed");
    let script = Claude::new("cccc3333", "2026-02-01T09:00:00Z").user("Sum up the log.");
    let sequel = Claude::new("bbbb2222", "2026-02-01T10:00:00Z").user("continue");
    for session in [
        failed,
        script.ends("Summed.").with("entrypoint", "sdk-cli"),
        sequel.edits("fares.py").ends("Edited."),
    ] {
        session.save_long_ago(&sandbox);
    }
    cut_off("dddd4444", "11:00").ends("Done.").save(&sandbox);
    assert_eq!(listed(&sandbox), ["bbbb2222"]);
    let readback = sandbox.line("remember --session bbbb2222").ok();
    assert_has(&readback, &["Failing: `pytest`"]);
}

#[test]
fn what_a_continue_took_over_in_another_worktree_comes_from_the_catalog() {
    let mut sandbox = Sandbox::new();
    let failed = cut_off("aaaa1111", "08:00").fails("pytest", "1 failed");
    failed.save(&sandbox);
    let sequel = Claude::new("bbbb2222", "09:00").user("continue");
    sequel.edits("fares.py").ends("Edited.").save(&sandbox);
    sandbox.git(&["worktree", "add", "-q", "../tides"]);
    let status = ["-C", "../tides", "status"];
    assert_has(&sandbox.ctx(&status).ok(), &["bbbb2222", "pytest"]);

    sandbox.env.insert("CTX_LOG", "debug".to_owned());
    let log = sandbox.ctx(&status).stderr;
    assert_has(&log, &["took a digest from the catalog"]);
    assert_lacks(&log, &["folding a session"]);
}

#[test]
fn sessions_past_the_screen_are_counted_and_json_lists_them_in_order() {
    let sandbox = Sandbox::new();
    let ids = [
        "aaaa1111", "bbbb2222", "cccc3333", "dddd4444", "eeee5555", "ffff6666", "aaaa7777",
        "bbbb8888",
    ];
    for (place, id) in ids.into_iter().enumerate() {
        cut_off(id, &format!("09:{}", 50 - place)).save(&sandbox);
    }
    let screen = sandbox.line("status").ok();
    assert_has(
        &screen,
        &["ffff6666", "8 sessions with open work", "2 more"],
    );
    assert_lacks(&screen, &["aaaa7777"]);
    assert_eq!(listed(&sandbox), ids);
}
