//! One small fixture for each of the further agents, and what is special to some of them.

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, lines};

const FIRST: &str = "Price the fares. Never round up.";
const LAST: &str = "Add refunds.";
const ERROR: &str = "ValueError: odd";
/// An hour before the sandbox's clock, in seconds.
const THEN: i64 = 1_772_622_000;

/// Every fixture tells this story: a rule, an edit, a run of the tests, and a last request that gets
/// no answer. `fails` says that the format stores the run's failure.
#[track_caller]
fn assert_story(sandbox: &Sandbox, agent: &str, fails: bool) {
    let (session, text) = (sandbox.session(), sandbox.remember());
    let request = &session["last_request"];
    let facts = json!([session["agent"], request["text"], request["finished"]]);
    assert_eq!(facts, json!([agent, LAST, false]), "{text}");
    assert_has(&text, &["Never round up.", "fares.py"]);
    assert_lacks(&text, &["INJECTED"]);
    let status = if fails { "failed" } else { "unknown" };
    assert_eq!(session["checks"][0]["status"], status, "{text}");
    assert_eq!(text.contains(ERROR), fails, "{text}");

    let (id, line) = (session["id"].as_str().unwrap(), request["line"].to_string());
    assert_has(
        &sandbox.ctx(&["session", "show", id, "--line", &line]).ok(),
        &[LAST],
    );
    assert_has(&sandbox.line("search round").ok(), &[agent]);
    assert_has(&sandbox.line("status").ok(), &[LAST]);
}

fn folder(sandbox: &Sandbox) -> &str {
    sandbox.project.to_str().unwrap()
}

fn dashed(sandbox: &Sandbox) -> String {
    folder(sandbox).replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

fn uri(sandbox: &Sandbox) -> String {
    let path = folder(sandbox).replace('\\', "/").replace(' ', "%20");
    format!("file:///{}", path.trim_start_matches('/'))
}

/// A database with these tables, in which each statement of `rows` is run with its values.
fn database(sandbox: &Sandbox, name: &str, tables: &str, rows: &[(&str, Value)]) {
    let db = rusqlite::Connection::open(sandbox.write(name, "")).unwrap();
    db.execute_batch(tables).unwrap();
    for (table, values) in rows {
        let values = values.as_array().unwrap();
        let cells = (0..values.len())
            .map(|n| format!("?1 ->> {n}"))
            .collect::<Vec<_>>();
        let insert = format!("INSERT INTO {table} VALUES ({})", cells.join(", "));
        db.execute(&insert, [json!(values).to_string()]).unwrap();
    }
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn used(id: &str, name: &str, input: Value) -> Value {
    json!({"type": "tool_use", "id": id, "name": name, "input": input})
}

fn message(role: &str, blocks: impl Into<Value>) -> Value {
    json!({"role": role, "content": blocks.into()})
}

fn returned(id: &str, content: impl Into<Value>) -> Value {
    json!({"type": "tool_result", "tool_use_id": id, "content": content.into()})
}

fn copilot_events(sandbox: &Sandbox) -> Vec<Value> {
    let event = |kind: &str, data: Value| json!({"type": kind, "id": "e", "data": data});
    let call = |id: &str, name: &str, arguments: Value, output: &str| {
        [
            event(
                "tool.execution_start",
                json!({"toolCallId": id, "toolName": name, "arguments": arguments}),
            ),
            event(
                "tool.execution_complete",
                json!({"toolCallId": id, "success": true, "result": {"content": output}}),
            ),
        ]
    };
    let mut events = vec![
        event(
            "session.start",
            json!({"sessionId": "c1", "version": 1, "context": {"cwd": folder(sandbox)}}),
        ),
        event(
            "user.message",
            json!({"content": FIRST, "transformedContent": "INJECTED"}),
        ),
    ];
    events.extend(call("a", "edit", json!({"path": "fares.py"}), ""));
    let output = format!("{ERROR}\n<shellId: 0 completed with exit code 1>");
    events.extend(call("b", "bash", json!({"command": "pytest"}), &output));
    events.extend(call("c", "sql", json!({"query": "INSERT INTO todos"}), ""));
    events.push(event("user.message", json!({"content": LAST})));
    events
}

const COPILOT: &str = "~/.copilot/session-state/c1/events.jsonl";

#[test]
fn copilot_with_the_todos_of_its_database() {
    let sandbox = Sandbox::new();
    sandbox.write(COPILOT, lines(copilot_events(&sandbox)));
    let todos = [
        ("todos", json!(["Tax", "done"])),
        ("todos", json!(["Tips", "blocked"])),
    ];
    let table = "CREATE TABLE todos (title, status)";
    database(
        &sandbox,
        "~/.copilot/session-state/c1/session.db",
        table,
        &todos,
    );
    assert_story(&sandbox, "copilot", true);
    assert_eq!(
        crate::support::column(&sandbox.session()["todos"], "text"),
        ["Tips"]
    );
}

#[test]
fn a_version_that_is_not_known_is_named() {
    let sandbox = Sandbox::new();
    let mut events = copilot_events(&sandbox);
    events[0]["data"]["version"] = json!(7);
    sandbox.write(COPILOT, lines(events.clone()));
    assert_has(&sandbox.remember(), &[LAST, "version 7"]);

    // With no message that can be read, an older session does not pass for the latest.
    Claude::new("aaaa1111", "09:00")
        .user("Paint it.")
        .save(&sandbox);
    sandbox.write(COPILOT, lines(events.drain(..1)));
    assert_has(&sandbox.line("remember").stderr, &["version 7", "Copilot"]);
}

#[test]
fn copilot_chat() {
    let sandbox = Sandbox::new();
    let storage = "~/.config/Code/User/workspaceStorage/1";
    sandbox.write(
        &format!("{storage}/workspace.json"),
        json!({"folder": uri(&sandbox)}).to_string(),
    );
    let terminal = json!({"kind": "terminal", "commandLine": {"original": "pytest"},
        "terminalCommandState": {"exitCode": 1}, "terminalCommandOutput": {"text": ERROR}});
    let response = json!([
        {"kind": "textEditGroup", "uri": {"path": sandbox.path("fares.py")}},
        {"kind": "toolInvocationSerialized", "toolId": "run_in_terminal", "toolSpecificData": terminal},
    ]);
    let log = [
        json!({"kind": 0, "v": {"version": 3, "requests": [{"message": {"text": FIRST}}]}}),
        json!({"kind": 2, "k": ["requests", 0, "response"], "v": response}),
        json!({"kind": 2, "k": ["requests"], "v": [{"message": {"text": "INJECTED"}}]}),
        json!({"kind": 2, "k": ["requests"], "i": 1, "v": [{"message": {"text": LAST}}]}),
    ];
    sandbox.write(&format!("{storage}/chatSessions/v1.jsonl"), lines(log));
    assert_story(&sandbox, "copilot-chat", true);
}

#[test]
fn cursor_stores_no_outcome_so_nothing_has_passed() {
    let sandbox = Sandbox::new();
    let row = |role: &str, block: Value| json!({"role": role, "message": {"content": [block]}});
    let rows = [
        row(
            "user",
            text(&format!(
                "<rules>INJECTED</rules><user_query>{FIRST}</user_query>"
            )),
        ),
        row("assistant", used("", "Write", json!({"path": "fares.py"}))),
        row("assistant", used("", "Shell", json!({"command": "pytest"}))),
        row("assistant", text("Done.")),
        row("user", text(LAST)),
    ];
    let name = dashed(&sandbox);
    sandbox.write(
        &format!(
            "~/.cursor/projects/{}/agent-transcripts/u1/u1.jsonl",
            name.trim_start_matches('-')
        ),
        lines(rows),
    );
    assert_story(&sandbox, "cursor", false);
    assert_has(&sandbox.line("status --all").ok(), &[LAST]);
}

#[test]
fn cursors_editor_with_a_bad_row() {
    let sandbox = Sandbox::new();
    let tool = |name: &str, input: Value| json!({"type": 2, "toolFormerData": {"name": name, "status": "completed", "rawArgs": input.to_string()}});
    let bubbles = [
        json!({"type": 1, "text": FIRST}),
        tool("search_replace", json!({"file_path": "fares.py"})),
        json!("{ torn"),
        tool("run_terminal_cmd", json!({"command": "pytest"})),
        json!({"type": 1, "text": LAST}),
    ];
    let headers: Vec<_> = (0..5).map(|n| json!({"bubbleId": n.to_string()})).collect();
    let composer = json!({"fullConversationHeadersOnly": headers, "lastUpdatedAt": THEN * 1000,
        "workspaceIdentifier": {"uri": {"fsPath": folder(&sandbox)}}});
    let mut rows = vec![
        ("cursorDiskKV", json!(["composerData:k1", composer])),
        ("cursorDiskKV", json!(["composerData:k2", null])),
    ];
    for (n, bubble) in bubbles.iter().enumerate() {
        rows.push(("cursorDiskKV", json!([format!("bubbleId:k1:{n}"), bubble])));
    }
    let table = "CREATE TABLE cursorDiskKV (key UNIQUE, value)";
    database(
        &sandbox,
        "~/.config/Cursor/User/globalStorage/state.vscdb",
        table,
        &rows,
    );
    assert_story(&sandbox, "cursor", false);
    assert_has(&sandbox.remember(), &["1 damaged line"]);
}

#[test]
fn cline() {
    let sandbox = Sandbox::new();
    let report =
        json!([{"result": ERROR, "error": "Command exited with code 1", "success": false}]);
    let messages = [
        message(
            "user",
            [text(&format!(
                "<user_input mode=\"act\">{FIRST}</user_input>"
            ))],
        ),
        message(
            "assistant",
            [used("a", "editor", json!({"path": "fares.py"}))],
        ),
        message("user", [returned("a", r#"{"success":true}"#)]),
        message(
            "assistant",
            [used("b", "run_commands", json!({"commands": ["pytest"]}))],
        ),
        message("user", [returned("b", report)]),
        message("user", [text("<hook_context>INJECTED</hook_context>")]),
        message("user", [text(LAST)]),
    ];
    let session = "~/.cline/data/sessions/s1/s1";
    sandbox.write(
        &format!("{session}.json"),
        json!({"cwd": folder(&sandbox)}).to_string(),
    );
    sandbox.write(
        &format!("{session}.messages.json"),
        json!({"messages": messages}).to_string(),
    );
    assert_story(&sandbox, "cline", true);
}

#[test]
fn roo_takes_no_tag_in_a_file_for_the_users() {
    let sandbox = Sandbox::new();
    let history = json!([
        message("user", [text(&format!("<task>{FIRST}</task>"))]),
        message(
            "assistant",
            [text("<write_to_file><path>fares.py</path></write_to_file>")]
        ),
        message(
            "user",
            [
                text("[write_to_file for 'fares.py'] Result:"),
                text("<task>INJECTED</task>")
            ]
        ),
        message(
            "assistant",
            [used("b", "execute_command", json!({"command": "pytest"}))]
        ),
        message(
            "user",
            [returned(
                "b",
                format!("Command executed. Exit code: 1\nOutput:\n{ERROR}")
            )]
        ),
        message(
            "assistant",
            [used("c", "attempt_completion", json!({"result": "Done."}))]
        ),
        message(
            "user",
            [returned(
                "c",
                format!("<user_message>{LAST}</user_message>")
            )]
        ),
    ]);
    let task = "~/.config/Code/User/globalStorage/rooveterinaryinc.roo-cline/tasks/t1";
    sandbox.write(
        &format!("{task}/api_conversation_history.json"),
        history.to_string(),
    );
    sandbox.write(
        &format!("{task}/history_item.json"),
        json!({"workspace": folder(&sandbox)}).to_string(),
    );
    assert_story(&sandbox, "roo", true);
}

#[test]
fn qwen() {
    let sandbox = Sandbox::new();
    let row = |kind: &str, part: Value, result: Value| json!({"type": kind, "cwd": folder(&sandbox), "message": {"parts": [part]}, "toolCallResult": result});
    let call = |id: &str, name: &str, args: Value| {
        row(
            "assistant",
            json!({"functionCall": {"id": id, "name": name, "args": args}}),
            json!(null),
        )
    };
    let rows = [
        row("user", json!({"text": FIRST}), json!(null)),
        call("a", "edit", json!({"file_path": "fares.py"})),
        row(
            "tool_result",
            json!({}),
            json!({"callId": "a", "status": "success"}),
        ),
        call("b", "run_shell_command", json!({"command": "pytest"})),
        row(
            "tool_result",
            json!({}),
            json!({"callId": "b", "status": "error", "resultDisplay": {"exitCode": 1, "output": ERROR}}),
        ),
        row("user", json!({"text": LAST}), json!(null)),
    ];
    sandbox.write(
        &format!("~/.qwen/projects/{}/chats/q1.jsonl", dashed(&sandbox)),
        lines(rows),
    );
    assert_story(&sandbox, "qwen", true);
}

fn kimi_session(sandbox: &Sandbox, more: &[Value]) {
    let said = |words: &str| json!({"type": "turn.prompt", "agentId": "main", "origin": {"kind": "user"}, "input": [text(words)]});
    let event = |event: Value| json!({"type": "context.append_loop_event", "event": event});
    let failure =
        json!({"isError": true, "output": format!("{ERROR}\nCommand failed with exit code: 1.")});
    let rows = [
        said(FIRST),
        event(
            json!({"type": "tool.call", "toolCallId": "a", "name": "Edit", "args": {"path": "fares.py"}}),
        ),
        event(json!({"type": "tool.result", "toolCallId": "a", "result": {}})),
        event(
            json!({"type": "tool.call", "toolCallId": "b", "name": "Bash", "args": {"command": "pytest"}}),
        ),
        event(json!({"type": "tool.result", "toolCallId": "b", "result": failure})),
        said(LAST),
    ];
    let session = "~/.kimi-code/sessions/wd_1/session_k1";
    sandbox.write(
        &format!("{session}/state.json"),
        json!({"cwd": folder(sandbox)}).to_string(),
    );
    sandbox.write(
        &format!("{session}/agents/main/wire.jsonl"),
        lines([&rows, more].concat()),
    );
}

#[test]
fn kimi_is_told_of_a_start_and_of_a_compaction_at_its_next_prompt() {
    let sandbox = Sandbox::new();
    kimi_session(&sandbox, &[]);
    assert_story(&sandbox, "kimi", true);

    let hook = |id: &str, event: &str| {
        let payload = json!({"hook_event_name": event, "session_id": id, "prompt": [text("Paint the deck.")]});
        sandbox
            .run(
                crate::support::CTX,
                &["hook", "run", "kimi"],
                &payload.to_string(),
            )
            .ok()
    };
    assert_eq!(hook("session_new", "SessionStart"), "");
    assert_has(
        &hook("session_new", "UserPromptSubmit"),
        &["{\"message\":", LAST],
    );
    assert_eq!(hook("session_new", "UserPromptSubmit"), "");

    assert_eq!(hook("session_k1", "UserPromptSubmit"), "");
    kimi_session(
        &sandbox,
        &[json!({"type": "context.apply_compaction", "summary": "So far."})],
    );
    assert_has(
        &hook("session_k1", "UserPromptSubmit"),
        &["Never round up."],
    );
}

#[test]
fn goose() {
    let sandbox = Sandbox::new();
    let call = |id: &str, name: &str, arguments: Value| json!({"type": "toolRequest", "id": id, "toolCall": {"value": {"name": name, "arguments": arguments}}});
    let result = |id: &str, value: Value| json!({"type": "toolResponse", "id": id, "toolResult": {"status": "success", "value": value}});
    let row = |role: &str, block: Value, is_visible: bool| {
        (
            "messages",
            json!([null, "20260304_1", role, [block], {"userVisible": is_visible}, THEN]),
        )
    };
    let rows = [
        ("sessions", json!(["20260304_1", folder(&sandbox)])),
        row("user", text(FIRST), true),
        row(
            "assistant",
            call("a", "write", json!({"path": "fares.py"})),
            true,
        ),
        row("user", result("a", json!({})), true),
        row(
            "assistant",
            call("b", "developer__shell", json!({"command": "pytest"})),
            true,
        ),
        row(
            "user",
            result(
                "b",
                json!({"content": [text(ERROR)], "structuredContent": {"exit_code": 1}}),
            ),
            true,
        ),
        row("user", text(LAST), true),
        row("user", text("INJECTED"), false),
    ];
    let tables = "CREATE TABLE sessions (id, working_dir);
        CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content_json, metadata_json, created_timestamp)";
    database(
        &sandbox,
        "~/.local/share/goose/sessions/sessions.db",
        tables,
        &rows,
    );
    assert_story(&sandbox, "goose", true);
    assert_has(&sandbox.remember(), &["show 20260304_1"]);
}

#[test]
fn droid() {
    let sandbox = Sandbox::new();
    let row = |message: Value| json!({"type": "message", "message": message});
    let rows = [
        json!({"type": "session_start", "cwd": folder(&sandbox)}),
        row(message(
            "user",
            [
                text("<system-reminder>INJECTED</system-reminder>"),
                text(FIRST),
                text("INJECTED"),
            ],
        )),
        row(message(
            "assistant",
            [
                used("a", "Create", json!({"file_path": "fares.py"})),
                used("b", "Execute", json!({"command": "pytest"})),
            ],
        )),
        row(message(
            "user",
            [returned("a", ""), returned("b", "collected 3 items")],
        )),
        row(message("user", [text(LAST)])),
    ];
    sandbox.write(
        &format!("~/.factory/sessions/{}/d1.jsonl", dashed(&sandbox)),
        lines(rows),
    );
    assert_story(&sandbox, "droid", false);
}

#[test]
fn aider_unless_its_history_came_with_the_clone() {
    let sandbox = Sandbox::new();
    let history = format!(
        "# aider chat started at 2026-03-04 09:00:00\n\n> aider --model INJECTED  \n\n#### {FIRST}  \n\n\
        #### Notes\n> Applied edit to INJECTED\n\n> Tokens: 1 sent  \n> Applied edit to fares.py  \n\n\
        #### /run pytest  \n\n#### {LAST}  \n"
    );
    let path = sandbox.write(
        ".aider.chat.history.md",
        history.replace("> Applied edit to INJECTED", "> Quoted."),
    );
    assert_story(&sandbox, "aider", false);

    sandbox.commit();
    assert_lacks(&sandbox.remember(), &[LAST]);
    assert_lacks(&sandbox.line("search round").ok(), &["Never"]);
    let named = sandbox.ctx(&["remember", "--session", path.to_str().unwrap()]);
    assert_has(&named.fails(1), &["git tracks it"]);
}

#[test]
fn amp() {
    let sandbox = Sandbox::new();
    let run = |id: &str, result: Value| json!({"type": "tool_result", "toolUseID": id, "run": {"status": "done", "result": result}});
    let messages = [
        message("user", [text(FIRST)]),
        message(
            "assistant",
            [
                used("a", "edit_file", json!({"path": "fares.py"})),
                used("b", "Bash", json!({"cmd": "pytest"})),
            ],
        ),
        message(
            "user",
            [
                run("a", json!({})),
                run("b", json!({"output": ERROR, "exitCode": 1})),
            ],
        ),
        message("user", [text(LAST)]),
    ];
    let thread =
        json!({"messages": messages, "env": {"initial": {"trees": [{"uri": uri(&sandbox)}]}}});
    sandbox.write("~/.local/share/amp/threads/T-1.json", thread.to_string());
    assert_story(&sandbox, "amp", true);
}

#[test]
fn continue_stores_no_pass() {
    let sandbox = Sandbox::new();
    let state = |name: &str, input: Value| json!({"toolCallId": name, "toolCall": {"function": {"name": name}}, "parsedArgs": input, "status": "done"});
    let calls = [
        state("MultiEdit", json!({"file_path": "fares.py"})),
        state("Bash", json!({"command": "pytest"})),
    ];
    let history = json!([
        {"message": message("user", FIRST)},
        {"message": message("assistant", ""), "toolCallStates": calls},
        {"message": message("user", LAST)},
    ]);
    let session = json!({"workspaceDirectory": uri(&sandbox), "history": history});
    sandbox.write("~/.continue/sessions/n1.json", session.to_string());
    assert_story(&sandbox, "continue", false);
}

#[test]
fn antigravity() {
    let sandbox = Sandbox::new();
    let row = |kind: &str, content: &str| json!({"step_index": 0, "source": "MODEL", "type": kind, "status": "DONE", "content": content});
    let twice = |text: &str| json!(text).to_string();
    let calls = json!([
        {"name": "run_command", "args": {"CommandLine": twice("pytest"), "Cwd": twice(folder(&sandbox))}},
        {"name": "write_to_file", "args": {"TargetFile": twice("fares.py")}},
    ]);
    let rows = [
        row(
            "USER_INPUT",
            &format!("<USER_REQUEST>{FIRST}</USER_REQUEST><META>INJECTED</META>"),
        ),
        json!({"type": "PLANNER_RESPONSE", "tool_calls": calls}),
        row(
            "RUN_COMMAND",
            &format!("The command failed with exit code: 1\nOutput:\n{ERROR}"),
        ),
        row("CODE_ACTION", "Created."),
        row("USER_INPUT", LAST),
    ];
    sandbox.write(
        "~/.gemini/antigravity-cli/brain/g1/.system_generated/logs/transcript.jsonl",
        lines(rows),
    );
    assert_story(&sandbox, "antigravity", true);
}

#[test]
fn grok() {
    let sandbox = Sandbox::new();
    let updates = [
        json!({"sessionUpdate": "user_message_chunk", "content": text(FIRST)}),
        json!({"sessionUpdate": "tool_call", "toolCallId": "a", "title": "write", "rawInput": {"file_path": "fares.py"}}),
        json!({"sessionUpdate": "tool_call_update", "toolCallId": "a", "status": "completed"}),
        json!({"sessionUpdate": "tool_call", "toolCallId": "b", "title": "bash", "rawInput": {"command": "pytest"}}),
        json!({"sessionUpdate": "tool_call_update", "toolCallId": "b", "status": "completed", "rawOutput": {"exit_code": 1, "output_for_prompt": ERROR}}),
        json!({"sessionUpdate": "user_message_chunk", "content": text(LAST)}),
    ];
    let rows = updates.map(|update| json!({"timestamp": THEN, "params": {"update": update}}));
    let name = folder(&sandbox)
        .replace('/', "%2F")
        .replace('\\', "%5C")
        .replace(':', "%3A");
    sandbox.write(
        &format!("~/.grok/sessions/{name}/x1/updates.jsonl"),
        lines(rows),
    );
    assert_story(&sandbox, "grok", true);
}

#[test]
fn zed() {
    let sandbox = Sandbox::new();
    let call = |name: &str, input: Value| json!({"ToolUse": {"id": name, "name": name, "raw_input": input.to_string()}});
    let results = json!({
        "edit_file": {"is_error": false, "content": {"Text": ""}},
        "terminal": {"is_error": false, "content": {"Text": format!("Command failed with exit code 1.\n```\n{ERROR}\n```")}},
    });
    let calls = [
        call("edit_file", json!({"path": "fares.py"})),
        call("terminal", json!({"command": "pytest"})),
    ];
    let thread = json!({"version": "0.3.0", "messages": [
        {"User": {"content": [{"Text": FIRST}]}},
        {"Agent": {"content": calls, "tool_results": results}},
        "Resume",
        {"User": {"content": [{"Text": LAST}]}},
    ]});
    let table = "CREATE TABLE threads (id, updated_at, data_type, data, folder_paths)";
    let folders = format!("{}\n/elsewhere", folder(&sandbox));
    let row = json!(["z1", "2026-03-04T11:00:00+00:00", "json", thread, folders]);
    database(
        &sandbox,
        "~/.local/share/zed/threads/threads.db",
        table,
        &[("threads", row)],
    );
    assert_story(&sandbox, "zed", true);
}

#[test]
fn crush_unless_its_database_came_with_the_clone() {
    let sandbox = Sandbox::new();
    let row = |role: &str, kind: &str, data: Value| {
        (
            "messages",
            json!(["m", "h1", role, [{"type": kind, "data": data}], THEN]),
        )
    };
    let rows = [
        ("sessions", json!(["h1", null, null, THEN])),
        row("user", "text", json!({"text": FIRST})),
        row(
            "assistant",
            "tool_call",
            json!({"id": "a", "name": "write", "input": r#"{"file_path":"fares.py"}"#}),
        ),
        row("tool", "tool_result", json!({"tool_call_id": "a"})),
        row(
            "assistant",
            "tool_call",
            json!({"id": "b", "name": "bash", "input": r#"{"command":"pytest"}"#}),
        ),
        row(
            "tool",
            "tool_result",
            json!({"tool_call_id": "b", "content": format!("{ERROR}\nExit code 1\n<cwd>/</cwd>")}),
        ),
        row("user", "text", json!({"text": LAST})),
    ];
    let tables = "CREATE TABLE sessions (id, parent_session_id, summary_message_id, updated_at);
        CREATE TABLE messages (id, session_id, role, parts, created_at)";
    database(&sandbox, ".crush/crush.db", tables, &rows);
    assert_story(&sandbox, "crush", true);
    sandbox.commit();
    assert_lacks(&sandbox.remember(), &[LAST]);
}

#[test]
fn hermes_across_a_compaction_and_without_other_peoples_chats() {
    let sandbox = Sandbox::new();
    let call = |name: &str, input: Value| json!([{"id": name, "function": {"name": name, "arguments": input.to_string()}}]);
    let row = |session: &str, role: &str, content: Value, calls: Value, id: &str| {
        (
            "messages",
            json!([null, session, role, content, calls, id, THEN]),
        )
    };
    let said = |session: &str, words: &str| row(session, "user", json!(words), json!(null), "");
    let session = |id: &str, source: &str, parent: Value, end: Value| {
        (
            "sessions",
            json!([id, source, folder(&sandbox), parent, end]),
        )
    };
    let rows = [
        session("e1", "cli", json!(null), json!("compression")),
        session("e2", "cli", json!("e1"), json!(null)),
        session("e3", "telegram", json!(null), json!(null)),
        said("e1", FIRST),
        row(
            "e1",
            "assistant",
            json!(""),
            call("patch", json!({"path": "fares.py"})),
            "",
        ),
        row("e1", "tool", json!({"success": true}), json!(null), "patch"),
        row(
            "e1",
            "assistant",
            json!(""),
            call("terminal", json!({"command": "pytest"})),
            "",
        ),
        row(
            "e1",
            "tool",
            json!({"output": ERROR, "exit_code": 1}),
            json!(null),
            "terminal",
        ),
        said("e2", FIRST),
        said("e2", "[CONTEXT COMPACTION] So far."),
        said("e2", LAST),
        said("e3", "INJECTED"),
    ];
    let tables = "CREATE TABLE sessions (id, source, cwd, parent_session_id, end_reason);
        CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, tool_calls, tool_call_id, timestamp)";
    database(&sandbox, "~/.hermes/state.db", tables, &rows);
    assert_story(&sandbox, "hermes", true);
    assert_eq!(sandbox.session()["messages"], 2);
}

#[test]
fn opencode_2_and_kilo_and_a_layout_that_is_not_known() {
    for agent in ["opencode", "kilo"] {
        let sandbox = Sandbox::new();
        let tool = |name: &str, input: Value, exit: Value| {
            let state = json!({"status": "completed", "input": input, "content": [text(ERROR)], "metadata": {"exit": exit}});
            json!({"type": "tool", "id": name, "name": name, "state": state})
        };
        let calls = [
            tool("edit", json!({"path": "fares.py"}), json!(0)),
            tool("shell", json!({"command": "pytest"}), json!(1)),
        ];
        let row = |n: i64, kind: &str, data: Value| {
            (
                "session_message",
                json!([n, "ses_1", kind, n, THEN * 1000, data]),
            )
        };
        let rows = [
            (
                "session_v2",
                json!(["ses_1", null, folder(&sandbox), THEN * 1000]),
            ),
            ("session_v2", json!([null, null, null, "never"])),
            row(1, "user", json!({"text": FIRST})),
            row(2, "assistant", json!({"content": calls})),
            row(3, "synthetic", json!({"text": "INJECTED"})),
            row(4, "user", json!({"text": LAST})),
        ];
        let tables = "CREATE TABLE session_v2 (id, parent_id, directory, time_updated);
            CREATE TABLE session_message (id, session_id, type, seq, time_created, data)";
        let name = format!("~/.local/share/{agent}/{agent}.db");
        database(&sandbox, &name, tables, &rows);
        assert_story(&sandbox, agent, true);

        database(
            &sandbox,
            &name,
            &format!("{tables}; CREATE TABLE session_v3 (id)"),
            &rows,
        );
        let output = sandbox.line("remember");
        assert_has(&output.stderr, &["session_v3"]);
        assert_lacks(&output.ok(), &[LAST]);
    }
}

#[test]
fn gemini_in_two_files_of_its_sandbox_is_one_session() {
    let sandbox = Sandbox::new();
    let project = "~/.cache/.gemini/tmp/ferry";
    sandbox.write(&format!("{project}/.project_root"), folder(&sandbox));
    for (time, words) in [("09", FIRST), ("10", LAST)] {
        let messages = [json!({"id": time, "type": "user", "content": words})];
        let file = json!({"sessionId": "f00dcafe-1", "projectHash": "", "messages": messages});
        sandbox.write(
            &format!("{project}/chats/session-{time}-f00dcafe.json"),
            format!("{file:#}"),
        );
    }
    let session = sandbox.session();
    assert_eq!(session["last_request"]["text"], LAST);
    assert_eq!(session["goal"]["text"], FIRST);
    assert!(session["goal"]["line"].as_u64() < session["last_request"]["line"].as_u64());
}
