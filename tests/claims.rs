//! The readback claims only what the evidence shows, and quotes only a person as the user.

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column};

fn talk() -> Claude {
    Claude::new("aaaa1111", "09:00").user("Price the fares.")
}

fn recovered(sandbox: &Sandbox, talk: &Claude) -> Value {
    talk.save(sandbox);
    sandbox.session()
}

#[test]
fn a_failure_is_settled_only_by_a_pass_that_covers_it() {
    let sandbox = Sandbox::new();
    for (failed, passed, is_settled) in [
        ("pytest tests/test_fares.py", "pytest", true),
        ("pytest tests/test_fares.py", "python -m pytest tests", true),
        ("cargo test -p fares", "cargo test --workspace", true),
        ("pytest", "pytest tests/test_fares.py", false),
        (
            "pytest tests/test_fares.py",
            "pytest tests/test_tides.py",
            false,
        ),
        ("cargo test", "cargo build", false),
    ] {
        let talk = talk().fails(failed, "1 failed").runs(passed);
        let failing = column(&recovered(&sandbox, &talk)["failing"], "command");
        let expected = if is_settled { vec![] } else { vec![failed] };
        assert_eq!(failing, expected, "after `{passed}`");
    }
}

#[test]
fn a_pipe_or_a_following_command_hides_no_failure() {
    let sandbox = Sandbox::new();
    for command in [
        "pytest 2>&1 | tail -3",
        "pytest; echo over",
        "pytest || true",
    ] {
        let failed = talk().prints(command, "====== 2 failed, 5 passed in 0.31s ======");
        let session = recovered(&sandbox, &failed);
        assert_eq!(column(&session["failing"], "command"), [command]);
        assert_eq!(column(&session["checks"], "status"), ["failed"]);

        let passed = failed.prints(command, "====== 7 passed in 0.29s ======");
        assert_eq!(recovered(&sandbox, &passed)["failing"], json!([]));
    }
}

#[test]
fn a_run_that_has_not_ended_settles_nothing() {
    let sandbox = Sandbox::new();
    let talk = talk()
        .fails("pytest", "1 failed")
        .prints("pytest", "Command running in background with ID: j42");
    let session = recovered(&sandbox, &talk);
    assert_eq!(column(&session["failing"], "command"), ["pytest"]);
    assert_eq!(column(&session["background"], "id"), ["j42"]);
}

#[test]
fn a_pass_is_dated_against_later_edits() {
    let sandbox = Sandbox::new();
    let passed = talk()
        .edits("fares.py")
        .prints("pytest", "7 passed in 0.29s");
    let check = &recovered(&sandbox, &passed)["checks"][0];
    assert_eq!(check["status"], "passed");
    assert_eq!(check["edited_since"], false);
    let check = &recovered(&sandbox, &passed.edits("fares.py"))["checks"][0];
    assert_eq!(check["edited_since"], true);
}

#[test]
fn a_commit_counts_only_if_it_happened_and_still_stands() {
    let mut sandbox = Sandbox::new();
    sandbox.set_time("2026-03-04T09:04:00Z");
    sandbox.write("fares.py", "x");
    sandbox.git(&["add", "-A"]);
    let report = sandbox.git(&["commit", "-m", "Add fares"]);
    let id = sandbox.git(&["rev-parse", "--short", "HEAD"]);
    sandbox.set_time(crate::support::NOW);

    let talk = talk()
        .fails("git commit -m 'Try fares'", "pre-commit: trailing space")
        .prints("git commit -m 'Add fares'", &report)
        .prints("git commit --dry-run -m 'Rehearse'", "On branch main");
    let commits = &recovered(&sandbox, &talk)["commits"];
    assert_eq!(column(commits, "subject"), ["Add fares"]);
    assert_eq!(commits[0]["id"], id.trim());
    assert_eq!(commits[0]["checked"], true);

    sandbox.git(&["reset", "-q", "HEAD~"]);
    assert_eq!(sandbox.session()["commits"], json!([]));
}

#[test]
fn without_its_repository_a_reported_commit_is_shown_as_not_checked() {
    let sandbox = Sandbox::bare();
    let talk = talk()
        .fails("git commit -m 'Try fares'", "pre-commit: trailing space")
        .prints("git commit -m 'Add fares'", "[main 1a2b3c4] Add fares");
    let commits = &recovered(&sandbox, &talk)["commits"];
    assert_eq!(column(commits, "id"), ["1a2b3c4"]);
    assert_eq!(commits[0]["checked"], false);

    let undone = talk.runs("git reset --hard HEAD~1");
    assert_eq!(recovered(&sandbox, &undone)["commits"], json!([]));
}

#[test]
fn an_approved_plan_is_given_as_a_plan_and_not_as_the_users_words() {
    let sandbox = Sandbox::new();
    let plan = "# Zones\n\nNever charge for a dog.\n\n1. Draw the zones\n2. Price each zone\n";
    let talk = Claude::new("aaaa1111", "09:00")
        .user(format!("Implement the following plan:\n\n{plan}"))
        .edits("zones.py")
        .ends("Drawn.")
        .user("Now price them.");
    let session = recovered(&sandbox, &talk);
    assert_eq!(session["plan"]["title"], "Zones");
    assert_eq!(
        session["plan"]["steps"],
        json!(["1. Draw the zones", "2. Price each zone"])
    );
    for field in ["goal", "earlier", "last_request"] {
        assert_lacks(&session[field].to_string(), &["dog", "Draw the zones"]);
    }
}

#[test]
fn a_skills_body_and_an_editors_preamble_are_not_the_users_words() {
    let sandbox = Sandbox::new();
    let body = json!({ "role": "user", "content": "Always deploy on Fridays." });
    let talk = talk()
        .ends("Priced.")
        .user("<ide_opened_file>Never close galley.py</ide_opened_file>Add refunds.")
        .calls("Skill", json!({ "skill": "ship" }))
        .result("Launching skill: ship", false)
        .row(json!({ "type": "user", "isMeta": true, "message": body }))
        .edits("refunds.py");
    let session = recovered(&sandbox, &talk);
    assert_eq!(session["last_request"]["text"], "Add refunds.");
    assert_lacks(&session.to_string(), &["Fridays", "galley"]);
}

#[test]
fn a_turn_that_ran_its_stop_hooks_has_ended() {
    let stopped = json!({ "type": "system", "subtype": "stop_hook_summary" });
    let session = recovered(&Sandbox::new(), &talk().edits("fares.py").row(stopped));
    assert_eq!(session["state"], "finished");
}

#[test]
fn a_short_pytest_summary_behind_a_pipe_is_a_failure() {
    let talk = talk().prints("pytest | tail -1", "=== 2 failed, 5 passed in 0.31s ===");
    let failing = column(&recovered(&Sandbox::new(), &talk)["failing"], "command");
    assert_eq!(failing, ["pytest | tail -1"]);
}

#[test]
fn an_edit_that_was_thrown_away_is_not_told() {
    let sandbox = Sandbox::bare();
    let talk = talk().edits("fares.py").edits("tides.py");
    talk.runs("git restore tides.py").save(&sandbox);
    let text = sandbox.remember();
    assert!(
        text.contains("Edited in this session: fares.py\n"),
        "{text}"
    );
}

#[test]
fn a_secret_that_a_key_or_a_question_names_is_not_shown() {
    let sandbox = Sandbox::new();
    let login = json!({ "host": "ferryhost", "password": "plainword" });
    let answer = json!({
        "type": "user",
        "message": { "role": "user", "content": [{ "type": "tool_result", "tool_use_id": "ask" }] },
        "toolUseResult": { "answers": { "What is the admin password?": "plainword" } },
    });
    let ask = json!([{ "type": "tool_use", "id": "ask", "name": "AskUserQuestion", "input": {} }]);
    let talk = talk().calls("mcp__db__login", login).result("ok", false);
    let talk = talk.row(json!({ "type": "assistant", "message": { "content": ask } }));
    let session = recovered(&sandbox, &talk.row(answer));
    assert_eq!(column(&session["answers"], "answer"), ["[REDACTED]"]);

    let found = sandbox.line("search --exact ferryhost").ok();
    assert!(found.contains("[REDACTED]"), "{found}");
    assert_lacks(&found, &["plainword"]);
}

#[test]
fn a_long_run_that_found_no_test_has_not_passed() {
    let output = "collecting \\n \"é\"\n".repeat(100) + "no tests ran in 0.01s";
    let session = recovered(&Sandbox::new(), &talk().prints("pytest", &output));
    assert_eq!(session["checks"], json!([]));
}

fn readback(talk: &Claude) -> String {
    let sandbox = Sandbox::new();
    talk.save(&sandbox);
    sandbox.remember()
}

#[test]
fn a_plan_that_a_later_request_overtook_is_called_an_earlier_one() {
    let plan = "Implement the following plan:\n\n# Fares\n1. Add a table";
    let talk = Claude::new("aaaa1111", "09:00")
        .user(plan)
        .edits("fares.py");
    assert_has(&readback(&talk), &["Approved plan \"Fares\""]);
    let text = readback(&talk.ends("Done.").user("Now paint the ramp red."));
    assert_has(
        &text,
        &["An earlier plan \"Fares\", approved 1 request ago"],
    );
}

#[test]
fn an_interrupted_turn_is_not_credited_with_an_earlier_turns_work() {
    let done = talk()
        .edits("fares.py")
        .prints("pytest", "1 passed")
        .ends("Priced.");
    let text = readback(&done.user("Paint the ramp."));
    assert_has(&text, &["did not complete, with no new edit recorded"]);
}

#[test]
fn a_terse_answer_comes_with_the_question() {
    let text = readback(
        &talk()
            .ends("Rounding and tax are wrong. Which shall I mend?")
            .user("all four"),
    );
    assert_has(
        &text,
        &["L2 agent: Rounding and tax are wrong. Which shall I mend?"],
    );
}

#[test]
fn a_todo_that_tested_work_has_followed_is_in_doubt() {
    let todos = json!({ "todos": [{ "content": "Add the table", "status": "pending" }] });
    let edited = talk()
        .calls("TodoWrite", todos)
        .result("ok", false)
        .edits("fares.py");
    assert_lacks(&readback(&edited), &["perhaps done"]);
    assert_has(
        &readback(&edited.prints("pytest", "1 passed")),
        &["perhaps done since"],
    );
}

#[test]
fn a_command_in_use_that_never_worked_says_so() {
    let talk = talk()
        .fails("go build ./fares", "a.go:1:2: undefined: x")
        .prints("go vet ./...", "");
    assert_has(
        &readback(&talk),
        &["`go build ./fares` (failed when it last ran)"],
    );
}

#[test]
fn a_command_in_use_is_not_called_failed_once_a_wider_run_has_passed() {
    let talk = talk()
        .fails("go test ./fares -run TestCap", "--- FAIL: TestCap (0.00s)")
        .prints("go test ./...", "ok  \tshop/fares\t0.01s");
    let readback = readback(&talk);
    assert_has(&readback, &["`go test ./fares -run TestCap`"]);
    assert_lacks(&readback, &["failed when it last ran"]);
}

#[test]
fn a_call_that_came_back_with_the_hosts_complaint_is_not_where_the_turn_stopped() {
    let talk = talk()
        .calls("Grep", json!({ "pattern": "cap", "path": "tolls" }))
        .result("<tool_use_error>Path does not exist</tool_use_error>", true);
    assert_lacks(&readback(&talk), &["Stopped during"]);
}

#[test]
fn a_todo_that_a_listing_shows_as_completed_is_closed() {
    let listed = json!({
        "type": "user",
        "message": { "content": [{ "type": "tool_result", "tool_use_id": "call-5", "content": "" }] },
        "toolUseResult": { "tasks": [
            { "id": "1", "subject": "Cap the day", "status": "completed" },
            { "id": "2", "subject": "Cap the week", "status": "pending" },
        ] },
    });
    let talk = talk()
        .calls("TaskCreate", json!({ "subject": "Cap the day" }))
        .result("Task #1 created successfully", false)
        .calls("TaskCreate", json!({ "subject": "Cap the week" }))
        .result("Task #2 created successfully", false)
        .calls("TaskList", json!({}))
        .row(listed);
    let readback = readback(&talk);
    assert_has(&readback, &["To do: Cap the week"]);
    assert_lacks(&readback, &["Cap the day"]);
}

#[test]
fn a_stop_hook_that_is_under_way_shows_that_the_turn_ended() {
    let hook = json!({ "type": "progress", "data": { "hookEvent": "Stop" } });
    let talk = talk().says("Priced. Let me know what follows:").row(hook);
    assert_has(&readback(&talk), &["Last request: finished"]);
}

#[test]
fn a_started_todo_says_that_later_work_may_have_overtaken_it() {
    let todos = json!({ "todos": [{ "content": "Cap the day", "status": "in_progress" }] });
    let talk = talk()
        .calls("TodoWrite", todos)
        .result("ok", false)
        .calls("Task", json!({ "description": "Review" }))
        .result("The cap is wrong.", false)
        .edits("cap.go");
    let cut_off = readback(&talk);
    assert_lacks(&cut_off, &["perhaps done"]);
    assert_has(&readback(&talk.ends("Capped.")), &["perhaps done"]);
}

#[test]
fn a_todo_is_doubted_only_after_tested_work_since_its_list_changed() {
    let list = |talk: Claude| {
        let todos = json!({ "todos": [{ "content": "Test the cap", "status": "pending" }] });
        talk.calls("TodoWrite", todos).result("ok", false)
    };
    let edited = list(talk()).edits("cap.go");
    let untested = readback(&edited);
    assert_has(&untested, &["1 file edited since the list changed"]);
    assert_lacks(&untested, &["perhaps done"]);
    let tested = edited.runs("go test ./...");
    assert_has(&readback(&tested), &["perhaps done"]);
    assert_lacks(
        &readback(&list(tested)),
        &["perhaps done", "since the list"],
    );
}

#[test]
fn a_conflict_is_to_be_concluded_and_not_run_again() {
    let conflict = "CONFLICT (content): Merge conflict in cap.go";
    let sandbox = Sandbox::new();
    sandbox.write("cap.go", "<<<<<<<");
    talk()
        .fails("git merge zones", conflict)
        .edits("cap.go")
        .save(&sandbox);
    let readback = sandbox.remember();
    assert_has(&readback, &["edited since, and not yet concluded"]);
    assert_lacks(&readback, &["run again"]);
}

#[test]
fn work_that_a_job_set_off_is_not_blamed_on_the_answered_request() {
    let notice =
        "<task-notification><task-id>b1</task-id><status>completed</status></task-notification>";
    let talk = talk()
        .prints("make fares", "Command running in background with ID: b1.")
        .ends("It is running.")
        .user(notice)
        .edits("cap.go");
    let readback = readback(&talk);
    assert_has(&readback, &["The agent ended its turn on it."]);
    assert_lacks(&readback, &["the turn for"]);
}

#[test]
fn a_file_that_has_moved_is_not_lately_read() {
    let read = talk()
        .calls("Read", json!({ "file_path": "tolls/cap.go" }))
        .result("ok", false);
    assert_has(&readback(&read), &["Lately read: tolls/cap.go"]);
    assert_lacks(&readback(&read.runs("mv tolls fares")), &["tolls/cap.go"]);
}

#[test]
fn a_session_from_elsewhere_names_the_folder_that_it_ended_in() {
    let sandbox = Sandbox::new();
    let moved = json!({ "type": "system", "cwd": "/srv/tolls" });
    let path = talk().with("cwd", "/srv/ferry").row(moved).save(&sandbox);
    let path = path.to_str().unwrap();
    let readback = sandbox.ctx(&["remember", "--session", path]).ok();
    assert_has(&readback, &["in /srv/ferry, and last in /srv/tolls"]);
}

#[test]
fn an_edit_is_committed_by_any_later_commit_but_not_by_a_merge() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .edits("early.py")
        .edits("late.py")
        .edits("theirs.py")
        .save(&sandbox);
    sandbox.git(&["checkout", "-qb", "theirs"]);
    sandbox.write("theirs.py", "");
    sandbox.commit();
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.write("early.py", "");
    sandbox.commit();
    sandbox.commit();
    let who = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"];
    sandbox.git(&[&who[..], &["merge", "-q", "--no-edit", "theirs"]].concat());
    sandbox.write("late.py", "");
    sandbox.commit();
    let edits = &sandbox.session()["files_edited"];
    assert_eq!(
        ["path", "state"].map(|key| crate::support::column(edits, key)),
        [
            ["theirs.py", "late.py", "early.py"],
            ["unknown", "committed", "committed"]
        ]
    );
}
