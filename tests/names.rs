//! What sessions are called, and the names and times by which they are asked for.

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column, lines};

fn cut_off(id: &'static str, time: &str, request: &str) -> Claude {
    Claude::new(id, time).user(request).edits("fares.py")
}

fn titled(mut talk: Claude, title: &str) -> Claude {
    talk.rows
        .push(json!({ "type": "ai-title", "aiTitle": title }));
    talk
}

fn resumed(sandbox: &Sandbox, name: &str) -> serde_json::Value {
    sandbox.json(&["resume", name, "--print"])["session"].clone()
}

#[test]
fn the_users_title_outranks_the_hosts_and_the_first_real_request_stands_in() {
    let sandbox = Sandbox::new();
    let mut named = cut_off("aaaa1111", "08:00", "Price the fares.");
    named
        .rows
        .push(json!({ "type": "custom-title", "customTitle": "farehunt" }));
    titled(named, "Pricing").save(&sandbox);
    let mut plain = cut_off("bbbb2222", "09:00", "commit")
        .user("Paint the ramp.")
        .user("push");
    plain
        .rows
        .push(json!({ "type": "summary", "summary": "Another's", "leafUuid": "x" }));
    plain.save(&sandbox);

    for command in [&["status"][..], &["session", "list"]] {
        let sessions = &sandbox.json(command)["sessions"];
        assert_eq!(sessions[0]["title"], json!(null));
        assert_eq!(sessions[1]["title"], "farehunt");
        let rows = ["`bbbb2222` \"Paint the ramp.\"", "`aaaa1111` \"farehunt\""];
        assert_has(&sandbox.ctx(command).ok(), &rows);
    }
    let readback = sandbox.line("remember --session farehunt").ok();
    assert_has(&readback, &["Claude Code aaaa1111 \"farehunt\""]);
}

#[test]
fn codex_names_its_threads_in_an_index() {
    let sandbox = Sandbox::new();
    let header = json!({ "id": "cccc3333", "cwd": sandbox.project });
    let request = json!({ "type": "user_message", "message": "Price the fares." });
    let rollout = [("session_meta", header), ("event_msg", request)].map(|(kind, payload)| {
        json!({ "timestamp": "2026-03-04T09:00:00Z", "type": kind, "payload": payload })
    });
    let path = "~/.codex/sessions/2026/03/04/rollout-2026-03-04T09-00-00-cccc3333.jsonl";
    sandbox.write(path, lines(rollout));
    let names = [
        ("cccc3333", "Old"),
        ("cccc3333", "Fares"),
        ("dddd4444", "Tides"),
    ];
    let index = names.map(|(id, name)| json!({ "id": id, "thread_name": name }));
    sandbox.write("~/.codex/session_index.jsonl", lines(index));
    assert_eq!(sandbox.session()["title"], "Fares");
}

#[test]
fn a_title_a_branch_or_a_pull_request_names_a_session() {
    let sandbox = Sandbox::new();
    let opener = cut_off("aaaa1111", "08:00", "Price the fares.")
        .prints(
            "gh pr create --fill",
            "https://github.com/example/ferry/pull/58",
        )
        .with("gitBranch", "fix/v1.2");
    titled(opener, "Night ferry fares").save(&sandbox);
    titled(
        cut_off("bbbb2222", "09:00", "Review PR #58."),
        "Ferry review",
    )
    .save(&sandbox);

    for name in ["night", "FARES ferr", "fix/v1.2", "#58"] {
        assert_eq!(resumed(&sandbox, name), "aaaa1111", "{name}");
    }
    let choices = sandbox.line("resume ferry --print").fails(1);
    assert_has(
        &choices,
        &[
            "aaaa1111 \"Night ferry fares\"",
            "bbbb2222 \"Ferry review\"",
        ],
    );
    assert_has(
        &sandbox.line("resume fix/none").fails(1),
        &["no session has"],
    );
}

#[test]
fn resume_passes_flags_on_and_names_a_branch_that_is_not_checked_out() {
    let sandbox = Sandbox::new();
    sandbox.git(&["branch", "fares"]);
    let talk = cut_off("aaaa1111", "09:00", "Price the fares.");
    talk.with("gitBranch", "fares").save(&sandbox);
    let output = sandbox.ctx(&["resume", "--print", "--", "--model", "big one"]);
    assert_has(
        &output.stdout,
        &["claude --resume aaaa1111 --model 'big one'"],
    );
    assert_has(
        &output.stderr,
        &["now has main checked out", "git switch fares"],
    );
    sandbox.git(&["switch", "-q", "fares"]);
    assert_eq!(sandbox.line("resume --print").stderr, "");
}

#[test]
fn several_sessions_are_dismissed_by_name_or_by_age() {
    let sandbox = Sandbox::new();
    cut_off("aaaa1111", "2026-03-02T09:00:00Z", "Price the fares.").save(&sandbox);
    cut_off("bbbb2222", "08:00", "Paint the ramp.").save(&sandbox);
    cut_off("cccc3333", "09:00", "Check the tides.").save(&sandbox);
    let open = || column(&sandbox.json(&["status"])["sessions"], "id");

    sandbox.line("session dismiss ramp nonesuch").fails(1);
    sandbox.line("session dismiss --before yesterday").ok();
    assert_eq!(open(), ["cccc3333", "bbbb2222"]);
    sandbox.line("session dismiss ramp cccc").ok();
    sandbox
        .line("session dismiss --before yesterday --undo")
        .ok();
    assert_eq!(open(), ["aaaa1111"]);
}

#[test]
fn recall_takes_a_weekday_for_a_date_and_offers_no_other_days_work() {
    let sandbox = Sandbox::new();
    let monday = cut_off("aaaa1111", "2026-03-02T09:00:00Z", "Price the fares.");
    monday.ends("Priced.").save(&sandbox);
    cut_off("bbbb2222", "09:00", "Paint the ramp.")
        .ends("Painted.")
        .save(&sandbox);
    let hits = |message| column(&sandbox.json(&["recall", message])["hits"], "text");

    let priced = ["user: Price the fares.\nassistant: Priced."];
    assert_eq!(hits("what did we do on Monday?"), priced);
    assert_eq!(hits("the fares we did on Monday"), priced);
    assert!(hits("what did we do yesterday?").is_empty());
    assert!(hits("did you renew that licence?").is_empty());
}

#[test]
fn a_prompt_about_something_else_brings_no_unrelated_session() {
    let sandbox = Sandbox::new();
    cut_off("aaaa1111", "09:00", "Paint the ramp.").save(&sandbox);
    let told = |prompt: &str| {
        let transcript = sandbox.path("~/new00001.jsonl");
        sandbox.hook(
            "claude",
            &transcript,
            "UserPromptSubmit",
            json!({ "prompt": prompt }),
        )
    };
    for prompt in [
        "Add an option to resume the upload where it left off.",
        "Use the lighthouse schema we discussed.",
    ] {
        assert_lacks(&told(prompt), &["ramp"]);
    }
    assert_has(&told("Pick up where we left off."), &["Paint the ramp."]);
}
