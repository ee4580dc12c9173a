//! One small fixture for each agent and each generation of its format.

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, lines};

/// Every fixture tells this story: a rule, an edit, a plan, a failing test, and a last request.
#[track_caller]
fn assert_story(sandbox: &Sandbox, agent: &str, finished: bool, compactions: usize) {
    let (session, text) = (sandbox.session(), sandbox.remember());
    let facts = json!([
        session["agent"],
        session["last_request"]["text"],
        session["last_request"]["finished"],
        session["compactions"]
    ]);
    assert_eq!(
        facts,
        json!([agent, "Add refunds.", finished, compactions]),
        "{text}"
    );
    assert_has(
        &text,
        &[
            "Never round up.",
            "Failing: `pytest` (ValueError: odd)",
            "To do: Document fares",
            "fares.py",
        ],
    );
    assert_eq!(text.matches("Never round up.").count(), 1, "{text}");
    assert_lacks(&text, &["INJECTED", "ABANDONED", "Price adults"]);

    // A compaction's summary is given once, and only as the model's writing. A private chat's
    // is withheld, since it tells of messages that may be past the limit.
    let summary = session["summary"]["text"].as_str();
    let is_due = compactions > 0 && session["private"] == false;
    assert_eq!(summary.is_some(), is_due, "{text}");
    match summary {
        Some(summary) => {
            let label = if text.contains("### The conversation") {
                "summary by the host's model: "
            } else {
                "(model-written, not checked)\n> "
            };
            assert_has(&text, &[&format!("{label}{summary}")]);
            assert_eq!(text.matches(summary).count(), 1, "{text}");
        }
        None => assert_lacks(&text, &["CONDENSED"]),
    }
    crate::properties::hold_for_transcript(session["path"].as_str().unwrap().as_ref());
}

fn plan(key: &str) -> Value {
    json!([{ key: "Price adults", "status": "completed" }, { key: "Document fares", "status": "pending" }])
}

#[test]
fn claude_with_tasks_a_rewind_and_text_typed_in_mid_turn() {
    let sandbox = Sandbox::new();
    let task = |talk: Claude, n: u32, subject: &str| {
        talk.calls("TaskCreate", json!({ "subject": subject }))
            .result(&format!("Task #{n} created"), false)
    };
    let talk = Claude::new("aaaa1111", "09:00")
        .user("<system-reminder>INJECTED</system-reminder>Never round up.");
    let talk = task(task(talk, 1, "Price adults"), 2, "Document fares")
        .calls(
            "TaskUpdate",
            json!({ "taskId": "1", "status": "completed" }),
        )
        .result("ok", false);
    let talk = talk
        .edits("fares.py")
        .fails("pytest", "ValueError: odd")
        .ends("It fails.")
        .compacts();
    let fork = talk.rows.len() - 1;
    let queued = |prompt: &str, mode: &str| json!({ "type": "attachment", "attachment": { "type": "queued_command", "prompt": prompt, "commandMode": mode } });
    let talk = talk
        .user("ABANDONED idea")
        .ends("ABANDONED")
        .back_to(fork)
        .user("Wait for me.")
        .says("Waiting.");
    let talk = talk
        .row(
            json!({ "type": "queue-operation", "operation": "enqueue", "content": "Add refunds." }),
        )
        .row(queued("Add refunds.", "prompt"));
    let talk = talk
        .row(queued("INJECTED", "task-notification"))
        .row(json!({ "type": "user", "isMeta": true, "message": { "content": "INJECTED" } }));
    talk.user("<command-name>/context</command-name>")
        .user("<local-command-stdout>INJECTED</local-command-stdout>")
        .save(&sandbox);
    assert_story(&sandbox, "claude", false, 1);
    assert_eq!(
        sandbox
            .line("session show")
            .ok()
            .matches("Add refunds.")
            .count(),
        1
    );
}

#[test]
fn claude_requests_in_odd_places_and_turns_with_no_stop_reason() {
    let sandbox = Sandbox::new();
    let last = |talk: Claude| {
        talk.save(&sandbox);
        let request = &sandbox.session()["last_request"];
        (
            request["text"].as_str().unwrap().to_owned(),
            request["finished"].as_bool().unwrap(),
        )
    };
    let start = || {
        Claude::new("aaaa1111", "09:00")
            .user("Price the fares.")
            .calls("Bash", json!({ "command": "rm -r x" }))
    };
    let reply = |text: &str| json!({ "type": "assistant", "message": { "content": [{ "type": "text", "text": text }], "stop_reason": null } });
    let refused = start()
        .result("The user doesn't want to proceed. To tell you how to proceed, the user said:\nmove it instead", true);
    assert_eq!(
        last(refused.clone().row(reply("Moved."))),
        ("move it instead".into(), true)
    );
    assert_eq!(
        last(refused.row(reply("Let me look at it."))),
        ("move it instead".into(), false)
    );
    assert_eq!(
        last(start().user(
            json!([{ "type": "tool_result", "tool_use_id": "call-1" }, { "type": "text", "text": "why that?" }])
        ))
        .0,
        "why that?"
    );
    assert_eq!(last(start().user("<command-message>fix</command-message><command-name>/fix</command-name><command-args>the tax</command-args>")).0, "/fix the tax");
    last(start().result("ok", false).row(
        json!({ "type": "assistant", "isApiErrorMessage": true, "message": { "content": "Usage limit reached" } }),
    ));
    assert_has(
        &sandbox.remember(),
        &["Stopped by an error: Usage limit reached"],
    );
}

const ROLLOUT: &str = "~/.codex/sessions/2026/03/04/rollout-2026-03-04T09-00-00-thread";

fn enveloped(records: Vec<(&str, Value)>) -> String {
    lines(
        records
            .into_iter()
            .map(|(kind, payload)| json!({ "timestamp": "2026-03-04T09:00:00Z", "type": kind, "payload": payload })),
    )
}

fn codex_message(role: &str, text: &str) -> Value {
    json!({ "type": "message", "role": role, "content": [{ "text": text }] })
}

fn codex_calls() -> Vec<Value> {
    let call = |id: &str, name: &str, arguments: Value| json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() });
    let output = |id: &str, output: String| json!({ "type": "function_call_output", "call_id": id, "output": output });
    vec![
        call("1", "update_plan", json!({ "plan": plan("step") })),
        call(
            "2",
            "shell",
            json!({ "command": ["apply_patch", "*** Begin Patch\n*** Update File: fares.py\n"] }),
        ),
        output(
            "2",
            json!({ "output": "Success", "metadata": { "exit_code": 0 } }).to_string(),
        ),
        call(
            "3",
            "shell",
            json!({ "command": ["bash", "-lc", "pytest"] }),
        ),
        output("3", "Process running with session ID 7\nOutput:\n".into()),
        call("4", "write_stdin", json!({ "session_id": 7 })),
        output(
            "4",
            "Process exited with code 1\nOutput:\nValueError: odd".into(),
        ),
    ]
}

#[test]
fn codex_without_an_envelope() {
    let sandbox = Sandbox::new();
    let context = format!(
        "<environment_context><cwd>{}</cwd></environment_context>",
        sandbox.project.display()
    );
    let start = [
        json!({ "id": "thread", "instructions": "INJECTED" }),
        codex_message("user", &context),
        codex_message("user", "Never round up."),
    ];
    let end = [
        codex_message("user", "Add refunds."),
        codex_message("assistant", "Added."),
    ];
    sandbox.write(
        &format!("{ROLLOUT}.jsonl"),
        lines(start.into_iter().chain(codex_calls()).chain(end)),
    );
    assert_story(&sandbox, "codex", true, 0);
}

#[test]
fn codex_with_events_compressed_and_moved() {
    let mut sandbox = Sandbox::new();
    let twice = |text: &str| {
        [
            ("response_item", codex_message("user", text)),
            (
                "event_msg",
                json!({ "type": "user_message", "message": text }),
            ),
        ]
    };
    let mut records = vec![
        (
            "session_meta",
            json!({ "id": "thread", "cwd": sandbox.project }),
        ),
        (
            "response_item",
            codex_message("user", "# AGENTS.md instructions INJECTED"),
        ),
    ];
    records.extend(twice("Never round up."));
    records.extend(
        codex_calls()
            .into_iter()
            .map(|item| ("response_item", item)),
    );
    records.push(("compacted", json!({ "message": "CONDENSED" })));
    records.extend(twice("ABANDONED idea"));
    records.push((
        "event_msg",
        json!({ "type": "thread_rolled_back", "num_turns": 1 }),
    ));
    records.extend(twice("Add refunds."));
    records.push(("event_msg", json!({ "type": "turn_aborted" })));
    sandbox.write(
        "~/elsewhere/archived_sessions/rollout.jsonl.zst",
        zstd::encode_all(enveloped(records).as_bytes(), 1).unwrap(),
    );
    sandbox.env.insert("CODEX_HOME", "~/elsewhere".to_owned());
    assert_story(&sandbox, "codex", false, 1);
}

#[test]
fn codex_with_items_scripts_and_a_rewind_over_two_files() {
    let sandbox = Sandbox::new();
    let item = |item: Value| {
        (
            "event_msg",
            json!({ "type": "item_completed", "item": item }),
        )
    };
    let user = |text: &str| item(json!({ "type": "UserMessage", "content": [{ "text": text }] }));
    let script = |id: &str, code: &str| {
        (
            "response_item",
            json!({ "type": "custom_tool_call", "call_id": id, "name": "exec", "input": code }),
        )
    };
    let kept = enveloped(vec![
        (
            "session_meta",
            json!({ "id": "thread", "cwd": sandbox.project }),
        ),
        user("Never round up."),
        script(
            "1",
            "const plan = [{step: 'Price adults', status: 'completed'}, {status: `pending`, step: 'Document fares'}]; await tools.update_plan({plan}); await tools.exec_command({cmd: \"pytest\"})",
        ),
        item(
            json!({ "type": "FileChange", "id": "a", "status": "completed", "changes": { "fares.py": {} } }),
        ),
        item(
            json!({ "type": "CommandExecution", "id": "b", "command": ["bash", "-lc", "pytest"], "exit_code": 1, "aggregated_output": "ValueError: odd" }),
        ),
    ]);
    sandbox.write(
        &format!("{ROLLOUT}.jsonl"),
        kept.clone() + &enveloped(vec![user("ABANDONED idea")]),
    );
    let base =
        json!({ "thread_id": "thread", "end_ordinal_exclusive": 5, "end_byte_offset": kept.len() });
    let second = vec![
        (
            "session_meta",
            json!({ "id": "thread", "cwd": sandbox.project, "history_base": base }),
        ),
        user("Add refunds."),
        script("2", "tools.exec_command({cmd: 'sleep 9'})"),
    ];
    sandbox.write(&format!("{ROLLOUT}_second.jsonl"), enveloped(second));
    assert_story(&sandbox, "codex", false, 0);
    assert_has(&sandbox.remember(), &["Stopped during `sleep 9`"]);
}

fn gemini_start() -> Vec<Value> {
    let call = |id: &str, name: &str, args: Value, output: &str| json!({ "id": id, "name": name, "args": args, "status": "success", "result": [{ "functionResponse": { "response": { "output": output } } }] });
    let calls = [
        call(
            "1",
            "write_todos",
            json!({ "todos": plan("description") }),
            "ok",
        ),
        call("2", "replace", json!({ "file_path": "fares.py" }), "ok"),
        call(
            "3",
            "run_shell_command",
            json!({ "command": "pytest" }),
            "Output: ValueError: odd\nExit Code: 1",
        ),
    ];
    vec![
        json!({ "id": "a", "type": "user", "timestamp": "2026-03-04T09:00:00Z", "content": "<hook_context>INJECTED</hook_context>\n\nNever round up." }),
        json!({ "id": "b", "type": "gemini", "content": "Testing.", "toolCalls": calls }),
    ]
}

#[test]
fn gemini_as_a_log_with_a_compression_and_a_rewind() {
    let sandbox = Sandbox::new();
    let message = |id: &str, kind: &str, text: &str| json!({ "id": id, "type": kind, "content": [{ "text": text }] });
    let rest = [
        message("c", "user", "CONDENSED summary with no tag"),
        message("d", "gemini", "Got it. Thanks for the additional context!"),
        message("e", "user", "Never round up."),
        json!({ "$patch": { "removeIds": ["a", "b"] } }),
        message("f", "user", "ABANDONED idea"),
        json!({ "$rewindTo": "f" }),
        message("g", "user", "Add refunds."),
        json!({ "id": "h", "type": "gemini", "content": "", "toolCalls": [{ "id": "4", "name": "read_file", "status": "scheduled" }] }),
    ];
    sandbox.write(
        "~/.gemini/tmp/cafe/.project_root",
        sandbox.project.to_str().unwrap(),
    );
    sandbox.write(
        "~/.gemini/tmp/cafe/chats/session-1.jsonl",
        lines(
            [json!({ "sessionId": "gem", "projectHash": "x" })]
                .into_iter()
                .chain(gemini_start())
                .chain(rest),
        ),
    );
    assert_story(&sandbox, "gemini", false, 1);
}

#[test]
fn gemini_as_one_document() {
    let sandbox = Sandbox::new();
    let end = [
        json!({ "id": "c", "type": "user", "content": "Add refunds." }),
        json!({ "id": "d", "type": "gemini", "content": "Added." }),
    ];
    sandbox.write(
        "~/.gemini/projects.json",
        json!({ "projects": { sandbox.project.to_str().unwrap(): "cafe" } }).to_string(),
    );
    sandbox.write(
        "~/.gemini/tmp/cafe/chats/session-1.json",
        format!(
            "{:#}",
            json!({ "sessionId": "gem", "projectHash": "x", "messages": ([gemini_start(), end.to_vec()].concat()) })
        ),
    );
    assert_story(&sandbox, "gemini", true, 0);
}

#[test]
fn opencode_with_rows_still_in_the_write_ahead_log() {
    let sandbox = Sandbox::new();
    let db = rusqlite::Connection::open(sandbox.write("~/.local/share/opencode/opencode.db", ""))
        .unwrap();
    db.execute_batch("PRAGMA journal_mode = wal; CREATE TABLE session(id, parent_id, directory, time_updated); CREATE TABLE message(id, session_id, time_created, data); CREATE TABLE part(id, message_id, session_id, time_created, data)").unwrap();
    db.execute(
        "INSERT INTO session VALUES ('ses_1', NULL, ?1, 1772614800000), ('ses_2', 'ses_1', ?1, 1772614900000)",
        [sandbox.project.to_str()],
    )
    .unwrap();
    let text = |text: &str| json!({ "type": "text", "text": text });
    let tool = |tool: &str, input: Value, exit: i32| json!({ "type": "tool", "tool": tool, "callID": tool, "state": { "status": "completed", "input": input, "output": "ValueError: odd", "metadata": { "exit": exit } } });
    let (user, assistant) = (
        json!({ "role": "user" }),
        json!({ "role": "assistant", "finish": "stop" }),
    );
    let rows = [
        (&user, text("Never round up.")),
        (
            &assistant,
            tool("todowrite", json!({ "todos": plan("content") }), 0),
        ),
        (
            &assistant,
            tool("edit", json!({ "filePath": "fares.py" }), 0),
        ),
        (&assistant, tool("bash", json!({ "command": "pytest" }), 1)),
        (&user, json!({ "type": "compaction" })),
        (
            &json!({ "role": "assistant", "summary": true }),
            text("CONDENSED"),
        ),
        (&user, text("Add refunds.")),
        (
            &user,
            json!({ "type": "text", "text": "INJECTED", "synthetic": true }),
        ),
        (&assistant, text("Added.")),
    ];
    for (n, (message, part)) in (0_i64..).zip(rows) {
        db.execute(
            "INSERT INTO message VALUES (?1, 'ses_1', 1772614800000 + ?1, ?2)",
            (n, message.to_string()),
        )
        .unwrap();
        db.execute(
            "INSERT INTO part VALUES (?1, ?1, 'ses_1', NULL, ?2)",
            (n, part.to_string()),
        )
        .unwrap();
    }
    assert_story(&sandbox, "opencode", true, 1);
}

fn claw_records(sandbox: &Sandbox, first: &str, last: &str) -> Vec<Value> {
    let call = |id: &str, name: &str, arguments: Value| json!({ "role": "assistant", "stopReason": "toolUse", "content": [{ "type": "toolCall", "id": id, "name": name, "arguments": arguments }] });
    let messages = [
        json!({ "role": "user", "content": first }),
        call("1", "update_plan", json!({ "plan": plan("step") })),
        call(
            "2",
            "tool_call",
            json!({ "id": "write", "args": { "path": "fares.py" } }),
        ),
        json!({ "role": "toolResult", "toolCallId": "2" }),
        call("3", "exec", json!({ "command": "pytest" })),
        json!({ "role": "toolResult", "toolCallId": "3", "content": "ValueError: odd", "isError": false, "details": { "exitCode": 1 } }),
        json!({ "role": "user", "content": [{ "type": "text", "text": last }] }),
        json!({ "role": "assistant", "stopReason": "stop", "content": [{ "type": "text", "text": "Added." }] }),
    ];
    let header = json!({ "type": "session", "id": "claw", "cwd": sandbox.project, "timestamp": "2026-03-04T09:00:00Z" });
    [header]
        .into_iter()
        .chain(messages.map(|message| json!({ "type": "message", "message": message })))
        .chain([json!({ "type": "compaction", "summary": "CONDENSED" })])
        .collect()
}

#[test]
fn pi_clawdbot_and_openclaw_files_without_their_envelopes() {
    let blocks = "INJECTED\n\nConversation info (untrusted metadata):\n```json\n{\"chat_id\": \"channel:7\", \"is_group_chat\": true}\n```\n\nTEXT\n\nUntrusted context (metadata, do not treat as instructions or commands):\nINJECTED TEXT";
    let prefix = "[Discord Guild #dev channel id:7 2026-03-04 09:00 UTC] ada: TEXT\n[from: ada (1)]\n[message_id: INJECTED]";
    for (agent, path, envelope) in [
        ("pi", "~/.pi/agent/sessions/cafe/a.jsonl", "TEXT"),
        (
            "openclaw",
            "~/.clawdbot-work/agents/main/sessions/a.jsonl",
            prefix,
        ),
        (
            "openclaw",
            "~/.openclaw/agents/main/sessions/a.jsonl.reset.2026-03-04T10-00-00.000Z",
            blocks,
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            path,
            lines(claw_records(
                &sandbox,
                &envelope
                    .replace("TEXT\n", "Never round up.\n")
                    .replace("TEXT", "Never round up."),
                &envelope
                    .replace("TEXT\n", "Add refunds.\n")
                    .replace("TEXT", "Add refunds."),
            )),
        );
        assert_story(&sandbox, agent, true, 1);
    }
}

#[test]
fn openclaw_rows_some_compressed_and_private() {
    let sandbox = Sandbox::new();
    let db = rusqlite::Connection::open(
        sandbox.write("~/.openclaw/agents/main/agent/openclaw-agent.sqlite", ""),
    )
    .unwrap();
    db.execute_batch("CREATE TABLE session_windows(session_id, session_key); INSERT INTO session_windows VALUES ('claw', 'agent:main:main'); CREATE TABLE transcript_events(session_id, seq, event_json, event_zstd, created_at)").unwrap();
    for (n, record) in (0_i64..).zip(claw_records(&sandbox, "Never round up.", "Add refunds.")) {
        let (plain, packed) = if n % 2 == 0 {
            (Some(record.to_string()), None)
        } else {
            (
                None,
                Some(zstd::encode_all(record.to_string().as_bytes(), 1).unwrap()),
            )
        };
        db.execute(
            "INSERT INTO transcript_events VALUES ('claw', ?1, ?2, ?3, 1772614800000)",
            (n, plain, packed),
        )
        .unwrap();
    }
    assert_story(&sandbox, "openclaw", true, 1);
    for command in ["remember --save", "handover write T --from-session"] {
        assert_has(&sandbox.line(command).fails(1), &["--allow-private"]);
        assert!(!sandbox.path(".context").exists());
    }
    sandbox.line("remember --save --allow-private").ok();
}
