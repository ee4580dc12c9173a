//! Who spoke, and what is already done elsewhere.

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column};

fn talk() -> Claude {
    Claude::new("aaaa1111", "09:00").user("Price the fares.")
}

fn queue(operation: &str, text: &str) -> Value {
    json!({"type": "queue-operation", "operation": operation, "content": text})
}

fn goal(is_met: bool) -> Value {
    let status = json!({"type": "goal_status", "met": is_met, "sentinel": true, "condition": "all tills work"});
    json!({"type": "attachment", "attachment": status})
}

#[test]
fn a_timers_prompt_is_not_the_users_however_it_leaves_the_queue() {
    let prompt = "Look at the checks, and merge if they pass.";
    for operation in ["dequeue", "remove"] {
        let sandbox = Sandbox::new();
        let armed = talk().calls("ScheduleWakeup", json!({"prompt": prompt}));
        let armed = armed.result("Scheduled.", false).ends("I am waiting.");
        let fired = armed
            .row(queue("enqueue", prompt))
            .row(queue(operation, ""));
        let row = json!({"type": "user", "isMeta": true, "message": {"content": prompt}});
        fired.row(row).runs("gh pr checks").save(&sandbox);
        let readback = sandbox.remember();
        assert_has(
            &readback,
            &[
                "> Price the fares.",
                "from a timer: Look at",
                "a message from a timer",
            ],
        );
        assert_lacks(&readback, &["user: Look at"]);
    }
}

#[test]
fn a_hosts_notices_and_an_apps_envelopes_are_no_requests() {
    let sandbox = Sandbox::new();
    let talk = talk().ends("Priced.").user("Unknown skill: fair");
    let talk = talk.user("Operation stopped by hook: The till is locked.");
    talk.user("<build-event>It broke.</build-event>")
        .save(&sandbox);
    let readback = sandbox.remember();
    assert_has(
        &readback,
        &["> Price the fares.", "from build-event: It broke."],
    );
    assert_lacks(&readback, &["Unknown skill", "is locked"]);
}

#[test]
fn an_envelope_that_opens_a_session_is_its_task() {
    let sandbox = Sandbox::new();
    let talk = Claude::new("aaaa1111", "09:00").user("<work_order>Price the fares.</work_order>");
    talk.edits("fares.py").save(&sandbox);
    assert_has(
        &sandbox.remember(),
        &["(from another agent or app)\n> Price the fares."],
    );
}

#[test]
fn a_goal_is_the_task_until_it_is_met() {
    let sandbox = Sandbox::new();
    let set = talk().ends("Priced.").row(goal(false)).edits("till.py");
    set.save(&sandbox);
    assert_eq!(
        sandbox.session()["last_request"]["text"],
        "/goal all tills work"
    );
    assert_has(&sandbox.remember(), &["### Goal and plan"]);
    set.row(goal(true)).save(&sandbox);
    assert_lacks(&sandbox.remember(), &["### Goal and plan"]);
}

#[test]
fn only_what_a_result_proves_is_already_done() {
    let sandbox = Sandbox::new();
    let address = "https://example.com/ferry/fares/issues/4";
    let talk = talk().prints("gh issue create --title Tax", address);
    let talk = talk.calls("mcp__chat__send_message", json!({"text": "Fares are up."}));
    let talk = talk.result("{\"ok\":true}", false);
    let talk = talk.calls("mcp__mail__send_email", json!({"body": "Sorry."}));
    talk.result("Refused.", true).save(&sandbox);
    let done = &sandbox.session()["elsewhere"];
    assert_eq!(column(done, "kind"), ["filed", "sent"]);
    assert_eq!(
        done[0],
        json!({"kind": "filed", "text": "filed issue #4 \"Tax\"", "url": address, "line": 3})
    );
    let section = "### Already done elsewhere\n- filed issue #4 \"Tax\" (L3)\n- sent message via chat \"Fares are up.\" (L5)\n";
    assert_has(&sandbox.remember(), &[section]);
}

#[test]
fn stashed_work_is_uncommitted_work() {
    let sandbox = Sandbox::new();
    sandbox.write("fares.py", "RATE = 1\n");
    sandbox.commit();
    sandbox.write("fares.py", "RATE = 2\n");
    sandbox.git(&["stash", "push", "-m", "new rate"]);
    assert_has(
        &sandbox.remember(),
        &["uncommitted work only in 1 stash", "new rate"],
    );
}

#[test]
fn a_staged_file_outside_a_sparse_checkout_is_uncommitted() {
    let sandbox = Sandbox::new();
    sandbox.write("fares/rate.py", "RATE = 1\n");
    for text in ["low\n", "high\n"] {
        sandbox.write("tides/table.txt", text);
        sandbox.commit();
    }
    sandbox.git(&["sparse-checkout", "set", "--sparse-index", "fares"]);
    sandbox.git(&["reset", "--soft", "HEAD~"]);
    assert_has(&sandbox.remember(), &["Uncommitted files: tides/table.txt"]);
}

#[test]
fn a_misspelt_file_name_breaks_no_promise() {
    let sandbox = Sandbox::new();
    for (edited, status) in [("timetable.py", "unknown"), ("tides.py", "not_done")] {
        let talk = talk().says("I'll update timetabel.py next.");
        talk.edits(edited).ends("Done.").save(&sandbox);
        assert_eq!(column(&sandbox.session()["promises"], "status"), [status]);
    }
}

#[test]
fn a_commit_from_before_a_promise_does_not_keep_it_wherever_it_stands_in_the_history() {
    let mut sandbox = Sandbox::new();
    for (time, file) in [("11:30", "fares.py"), ("09:00", "tides.py")] {
        sandbox.set_time(&format!("2026-03-04T{time}:00Z"));
        sandbox.write(file, "RATE = 1\n");
        sandbox.commit();
    }
    sandbox.set_time("2026-03-04T12:00:00Z");
    for (file, status) in [("tides.py", "not_done"), ("fares.py", "done")] {
        let talk = talk().runs("ls").says(&format!("I'll update {file} next."));
        talk.ends("Done.").save(&sandbox);
        assert_eq!(column(&sandbox.session()["promises"], "status"), [status]);
    }
}

#[test]
fn a_turn_of_aider_ends_however_its_usage_is_written() {
    let sandbox = Sandbox::new();
    let start = "# aider chat started at 2026-03-04 09:00:00\n\n> Aider v0.50.0  \n\n#### Price the fares.  \n\nThey are priced.\n\n";
    for end in [
        "",
        "> Tokens: 9k sent, 80 received.\nCost: $0.02 message.  \n",
    ] {
        sandbox.write(".aider.chat.history.md", format!("{start}{end}"));
        let session = sandbox.session();
        assert_eq!(session["state"], "finished");
        assert_eq!(session["last_reply"]["text"], "They are priced.");
    }
}
