//! Compaction by `ctx`, and the line that a person is shown.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks, column};

fn working() -> Claude {
    let skill = "Base directory for this skill: /skills/careful-fares\n\nRound last of all.";
    Claude::new("aaaa1111", "11:40")
        .user("Price the fares.")
        .row(json!({ "type": "user", "isMeta": true, "message": { "content": skill } }))
        .calls("Read", json!({ "file_path": "tariff.md" }))
        .result("Adults pay 6.", false)
        .edits("fares.py")
        .fails("pytest", "KeyError: 3")
}

/// What `ctx` answers when asked to compact `talk`, with `fields` changed in the request.
fn compact(sandbox: &Sandbox, talk: &Claude, fields: &Value) -> Value {
    let last = talk.rows.last().unwrap();
    let mut request = json!({
        "session_id": "aaaa1111",
        "transcript_path": talk.save(sandbox),
        "automatic": true,
        "last": { "id": last["uuid"], "role": "user", "has_results": last["message"]["content"].is_array() },
    });
    for (key, value) in fields.as_object().unwrap() {
        request[key] = value.clone();
    }
    let answer = sandbox.run(CTX, &["hook", "compact", "claude"], &request.to_string());
    serde_json::from_str(&answer.ok()).unwrap()
}

fn context(answer: &Value) -> &str {
    answer["context"]
        .as_str()
        .unwrap_or_else(|| panic!("{answer}"))
}

fn start_hook(sandbox: &Sandbox, transcript: &Path) -> String {
    sandbox.hook(
        "claude",
        transcript,
        "SessionStart",
        json!({ "source": "compact" }),
    )
}

#[test]
fn in_mid_turn_it_restores_what_the_host_would_have_and_says_that_the_turn_goes_on() {
    let typed = format!(
        "And mind the ramp. {}It is steep.",
        "It is wet. ".repeat(300)
    );
    let queued = json!({ "type": "queued_command", "prompt": typed });
    let talk = working()
        .prints("make ferry", "Command running in background with ID: b7.")
        .row(json!({ "type": "attachment", "attachment": queued }));
    let last = json!({ "last": { "id": "row-9", "role": "user", "has_results": true } });
    let answer = compact(&Sandbox::new(), &talk, &last);
    assert_has(
        context(&answer),
        &[
            &typed,
            "> Round last of all.",
            "Lately read: tariff.md",
            "`make ferry`",
            "Nothing has interrupted the turn",
        ],
    );
    assert_eq!(answer["keeps_last"], false);
    assert_eq!(
        answer["notice"],
        "ctx restored 2 of your messages, 1 failing command and 1 background job"
    );
}

#[test]
fn a_prompt_that_the_model_has_not_seen_is_kept_and_not_quoted() {
    let talk = working().ends("One test fails.").user("Paint the ramp.");
    let answer = compact(&Sandbox::new(), &talk, &json!({}));
    assert_eq!(answer["keeps_last"], true);
    assert_has(
        context(&answer),
        &["Price the fares.", "new message follows"],
    );
    assert_lacks(context(&answer), &["Paint the ramp."]);
}

#[test]
fn on_any_doubt_the_host_makes_its_own_summary_and_the_hook_adds_to_it() {
    let sandbox = Sandbox::new();
    let talk = working();
    let path = talk.save(&sandbox);
    for (fields, why) in [
        (json!({ "instructions": "Keep the tests." }), "instructions"),
        (json!({ "agent_id": "a7" }), "sub-agent"),
        (json!({ "transcript_path": null }), "no transcript"),
        (
            json!({ "transcript_path": "/gone.jsonl" }),
            "lacks the last",
        ),
        (
            json!({ "last": { "id": "never-written" } }),
            "lacks the last",
        ),
        (json!({ "last": 7 }), "not a request"),
    ] {
        let answer = compact(&sandbox, &talk, &fields);
        assert_has(answer["declined"].as_str().unwrap(), &[why]);
    }
    assert_has(&start_hook(&sandbox, &path), &["Price the fares."]);

    let damaged = format!(
        "{{\"type\": \"us\n{}",
        std::fs::read_to_string(&path).unwrap()
    );
    let other = sandbox.write("~/aaaa1111.jsonl", damaged);
    let answer = compact(&sandbox, &talk, &json!({ "transcript_path": other }));
    assert_has(answer["declined"].as_str().unwrap(), &["whole"]);
}

#[test]
fn it_arrives_once_and_is_never_nested_or_taken_for_the_users_words() {
    let sandbox = Sandbox::new();
    let first = compact(&sandbox, &working(), &json!({}));
    assert_eq!(start_hook(&sandbox, &working().save(&sandbox)), "");

    let replaced = |talk: Claude, text: &str| {
        talk.row(json!({ "type": "system", "subtype": "compact_boundary" }))
            .row(json!({ "type": "user", "rowSource": "hook", "message": { "content": text } }))
    };
    let copy =
        json!({ "type": "user", "copyOf": "row-0", "message": { "content": "Price the fares." } });
    let talk = replaced(working(), context(&first))
        .row(copy)
        .edits("fares.py");
    let talk = replaced(talk, "Another tool's summary.").edits("fares.py");
    let second = compact(&sandbox, &talk, &json!({}));
    assert_eq!(context(&second).matches("Recovered context").count(), 1);
    assert_eq!(
        column(&sandbox.session()["conversation"], "text"),
        ["Price the fares."]
    );
}

#[test]
fn its_budget_and_its_notice_are_settings() {
    let sandbox = Sandbox::new();
    let mut talk = working();
    for n in 0..80 {
        talk = talk.says(&format!("Berth {n}: {}", "It is dry. ".repeat(60)));
    }
    let talk = talk.edits("fares.py");
    let size = || context(&compact(&sandbox, &talk, &json!({}))).len();
    assert!((28_000..=32_000).contains(&size()));
    sandbox.write(
        "~/.config/ctx/config.toml",
        "compact_budget = 8000\nquiet = true\n",
    );
    assert!((7_000..=8_000).contains(&size()));
    assert_eq!(compact(&sandbox, &talk, &json!({}))["notice"], Value::Null);
}

#[test]
fn a_hook_shows_the_person_a_line_in_its_hosts_way() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .fails("pytest", "KeyError: 3")
        .save(&sandbox);
    let reply = |host: &str| {
        let start = json!({ "hook_event_name": "SessionStart", "session_id": host, "cwd": sandbox.project });
        sandbox
            .run(CTX, &["hook", "run", host], &start.to_string())
            .ok()
    };
    let notice = "ctx restored 1 of your messages and 1 failing command";
    assert_has(
        &reply("claude"),
        &[&format!(r#""systemMessage":"{notice}""#)],
    );
    assert_has(
        &reply("copilot"),
        &[&format!(
            "{{\"type\":\"progress\",\"message\":\"{notice}\"}}\n"
        )],
    );
    assert_lacks(&reply("qwen"), &[notice]);
    sandbox.write(".context/config.toml", "quiet = true");
    assert_lacks(&reply("codex"), &[notice]);
}
