//! Which of a project's sessions is recovered.

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column, token};

fn fares() -> Claude {
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .edits("fares.py")
}

fn tickets() -> Claude {
    Claude::new("bbbb2222", "10:00")
        .user("Style the tickets.")
        .edits("tickets.css")
}

fn open_sessions(sandbox: &Sandbox) -> Vec<String> {
    column(&sandbox.json(&["status"])["sessions"], "id")
}

#[test]
fn open_work_outranks_a_newer_session_that_is_done() {
    let sandbox = Sandbox::new();
    fares().save(&sandbox);
    tickets().ends("Styled.").save(&sandbox);
    assert_eq!(sandbox.session()["id"], "aaaa1111");
}

#[test]
fn this_branch_outranks_age_and_the_other_session_is_named() {
    let sandbox = Sandbox::new();
    sandbox.git(&["branch", "styling"]);
    fares().with("gitBranch", "main").save(&sandbox);
    tickets().with("gitBranch", "styling").save(&sandbox);
    let session = sandbox.session();
    assert_eq!(session["id"], "aaaa1111");
    assert_eq!(column(&session["rivals"], "id"), ["bbbb2222"]);
    assert_has(&sandbox.remember(), &["bbbb2222"]);
    sandbox.git(&["checkout", "-q", "styling"]);
    assert_eq!(sandbox.session()["id"], "bbbb2222");
}

#[test]
fn a_handover_closes_only_the_session_that_it_came_from() {
    for (closed, open) in [("aaaa1111", "bbbb2222"), ("bbbb2222", "aaaa1111")] {
        let mut sandbox = Sandbox::new();
        fares().save(&sandbox);
        tickets().save(&sandbox);
        sandbox
            .env
            .insert("CLAUDE_CODE_SESSION_ID", closed.to_owned());
        sandbox.handover(&[]).ok();
        sandbox.env.remove("CLAUDE_CODE_SESSION_ID");
        assert_eq!(open_sessions(&sandbox), [open]);
        assert_eq!(sandbox.session()["id"], open);

        sandbox
            .ctx(&["handover", "write", "Rest", "--from-session", open])
            .ok();
        assert!(open_sessions(&sandbox).is_empty());
    }
}

#[test]
fn a_clear_gets_the_session_of_its_own_terminal() {
    let sandbox = Sandbox::new();
    let cleared = fares().ends("Priced.").save(&sandbox);
    tickets().ends("Styled.").save(&sandbox);
    sandbox.hook(
        "claude",
        &cleared,
        "SessionEnd",
        json!({ "reason": "clear" }),
    );
    let successor = cleared.with_file_name("cccc3333.jsonl");
    let told = sandbox.hook(
        "claude",
        &successor,
        "SessionStart",
        json!({ "source": "clear" }),
    );
    assert_has(&told, &["Price the fares."]);
    assert_lacks(&told, &["Style the tickets."]);
}

#[test]
fn a_scripted_run_neither_displaces_the_user_nor_is_handed_their_work() {
    let mut sandbox = Sandbox::new();
    fares().save(&sandbox);
    tickets().with("entrypoint", "sdk-cli").save(&sandbox);
    assert_eq!(sandbox.session()["id"], "aaaa1111");
    assert_eq!(open_sessions(&sandbox), ["aaaa1111"]);
    assert_has(&sandbox.start("new00001"), &["Price the fares."]);

    sandbox
        .env
        .insert("CLAUDE_CODE_ENTRYPOINT", "sdk-cli".to_owned());
    assert_eq!(sandbox.start("new00002"), "");
}

#[test]
fn the_log_explains_the_choice_on_stderr_and_holds_no_secret() {
    let mut sandbox = Sandbox::new();
    fares().save(&sandbox);
    tickets().ends("Styled.").save(&sandbox);
    // The log names a caller's session that it cannot find.
    sandbox.env.insert("CLAUDE_CODE_SESSION_ID", token());
    let quiet = sandbox.line("remember");
    assert_eq!(quiet.stderr, "");

    sandbox.env.insert("CTX_LOG", "debug".to_owned());
    let logged = sandbox.line("remember");
    assert_eq!(logged.stdout, quiet.stdout);
    let choice = logged.stderr.lines().find(|line| line.contains("chose"));
    assert_has(choice.unwrap(), &["ranks first", "aaaa1111"]);
    assert_has(&logged.stderr, &["bbbb2222", "[REDACTED]"]);
    assert_lacks(&logged.stderr, &["ghp_"]);
}

#[test]
fn work_that_a_later_session_went_on_with_no_longer_outranks_it() {
    let sandbox = Sandbox::new();
    fares().save(&sandbox);
    tickets().edits("fares.py").ends("Styled.").save(&sandbox);
    assert_eq!(sandbox.session()["id"], "bbbb2222");
}

#[test]
fn a_new_session_is_told_of_four_others_and_the_number_of_the_rest() {
    let sandbox = Sandbox::new();
    let ids = [
        "aaaa1111", "bbbb2222", "cccc3333", "dddd4444", "eeee5555", "ffff6666", "aaaa7777",
    ];
    for (place, id) in ids.into_iter().enumerate() {
        Claude::new(id, &format!("09:{}", 50 - place))
            .user("Price the fares.")
            .edits(&format!("{id}.py"))
            .save(&sandbox);
    }
    for told in [sandbox.start("new00001"), sandbox.remember()] {
        assert_has(&told, &ids[..5]);
        assert_has(&told, &["and 2 more"]);
        assert_lacks(&told, &ids[5..]);
    }
    let readback = sandbox.json(&["remember"]);
    assert_eq!(column(&readback["other_sessions"], "id"), ids[1..]);
}

#[test]
fn a_start_takes_a_deleted_session_out_of_the_cache() {
    let sandbox = Sandbox::new();
    let deleted = fares().save(&sandbox);
    tickets().save(&sandbox);
    let cache_holds = |text: &str| {
        let bytes = std::fs::read(sandbox.home.join(".cache/ctx/catalog.sqlite")).unwrap();
        String::from_utf8_lossy(&bytes).contains(text)
    };
    sandbox.start("new00001");
    assert!(cache_holds("Price the fares."));

    std::fs::remove_file(deleted).unwrap();
    assert_lacks(&sandbox.start("new00002"), &["aaaa1111"]);
    assert!(!cache_holds("Price the fares."));
    assert!(cache_holds("Style the tickets."));
}

fn asked_through(entry_point: &str, prompts: &[&str]) -> Claude {
    let mut session = Claude::new("bbbb2222", "10:00");
    for prompt in prompts {
        session = session.user(*prompt).ends("It is.");
    }
    session
        .with("entrypoint", entry_point)
        .with("promptSource", "sdk")
}

#[test]
fn a_keep_alive_or_a_scheduled_run_does_not_displace_a_persons_session() {
    let task = "<scheduled-task name=\"tides\">\nUpdate the tide table.\n</scheduled-task>";
    for run in [
        asked_through("sdk-ts", &["Check the link: answer in one word."]),
        asked_through("sdk-py", &["Check the link, 1.", "Check the link, 2."]),
        asked_through("claude-desktop", &[task]).edits("tides.csv"),
    ] {
        let sandbox = Sandbox::new();
        fares().ends("Shall I go on?").save(&sandbox);
        run.save(&sandbox);
        assert_eq!(sandbox.session()["id"], "aaaa1111");
        assert_has(&sandbox.start("cccc3333"), &["Price the fares."]);
    }
}

#[test]
fn a_person_in_an_editor_or_an_app_is_no_script() {
    let question = "Explain how the tide table is built.";
    let task = "<scheduled-task name=\"tides\">Update the tide table.</scheduled-task>";
    for session in [
        asked_through("claude-vscode", &[question]),
        asked_through("sdk-ts", &[question]).edits("tides.csv"),
        asked_through("sdk-ts", &[question, "Describe the moon table too."]),
        asked_through("claude-desktop", &[task, question]),
    ] {
        let sandbox = Sandbox::new();
        fares().ends("Priced.").save(&sandbox);
        session.save(&sandbox);
        assert_eq!(sandbox.session()["id"], "bbbb2222");
    }
}

#[test]
fn no_number_of_scripted_runs_hides_a_persons_session() {
    for started in ["09:00", "2026-02-01T09:00:00Z"] {
        let sandbox = Sandbox::new();
        Claude::new("aaaa1111", started)
            .user("Price the fares.")
            .edits("fares.py")
            .save(&sandbox);
        for number in 0..510 {
            Claude::new(format!("run{number:05}").leak(), "10:00")
                .user("Label this booking.")
                .ends("Child.")
                .with("entrypoint", "sdk-cli")
                .save(&sandbox);
        }
        assert_eq!(sandbox.session()["id"], "aaaa1111");
    }
}
