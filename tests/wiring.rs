//! The hooks of the further agents, and the MCP server's place in each agent's settings.

use serde_json::{Value, json};

use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks, has_program};

fn with_work() -> Sandbox {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .save(&sandbox);
    sandbox
}

fn hook(sandbox: &Sandbox, agent: &str, payload: &Value) -> Value {
    let reply = sandbox
        .run(CTX, &["hook", "run", agent], &payload.to_string())
        .ok();
    // A line of progress may come first.
    serde_json::from_str(reply.lines().last().unwrap_or_default()).unwrap_or_default()
}

#[test]
fn each_agent_is_answered_in_its_own_dialect() {
    let sandbox = with_work();
    let start = json!({"hook_event_name": "SessionStart", "session_id": "1", "source": "new"});
    let cursors = json!({"hook_event_name": "sessionStart", "conversation_id": "1", "workspace_roots": [sandbox.project]});
    let clines = json!({"agent_id": "a", "sessionContext": {"rootSessionId": "1"}, "workspaceRoots": [sandbox.project]});
    for (agent, payload, field) in [
        ("copilot", &start, "/additionalContext"),
        ("qwen", &start, "/hookSpecificOutput/additionalContext"),
        ("droid", &start, "/hookSpecificOutput/additionalContext"),
        ("cursor", &cursors, "/additional_context"),
        ("cline", &clines, "/contextModification"),
    ] {
        let reply = hook(&sandbox, agent, payload);
        assert_has(
            reply.pointer(field).unwrap().as_str().unwrap(),
            &["Price the fares."],
        );
    }
    assert_eq!(hook(&sandbox, "cline", &clines), Value::Null);
}

#[test]
fn an_agent_that_runs_claudes_hooks_gets_one_readback_in_its_own_shape() {
    let mut sandbox = with_work();
    sandbox.env.insert("COPILOT_CLI", "1".to_owned());
    let start = json!({"hook_event_name": "SessionStart", "session_id": "1", "source": "new"});
    assert!(hook(&sandbox, "claude", &start)["additionalContext"].is_string());
    assert_eq!(hook(&sandbox, "copilot", &start), Value::Null);
    assert_eq!(
        hook(
            &sandbox,
            "claude",
            &json!({"hookEventName": "session_start"})
        ),
        Value::Null
    );
    assert_lacks(&sandbox.line("hook status").ok(), &["failed"]);
}

#[test]
fn half_an_emoji_does_not_silence_the_hook() {
    let payload = r#"{"hook_event_name":"UserPromptSubmit","session_id":"1","prompt":"where were we? \ud83d"}"#;
    let reply = with_work()
        .run(CTX, &["hook", "run", "claude"], payload)
        .ok();
    assert_has(&reply, &["Price the fares."]);
}

#[test]
fn an_install_and_its_undoing_leave_the_settings_as_they_were_and_show_none_of_them() {
    let toml = "# mine\r\nkey = \"xyzzy\"\r\n\r\n[models.a]\r\nid = \"xyzzy\"\r\n";
    let json = "{\n  // mine\n  \"version\": 1,\n  \"key\": \"xyzzy\"\n}\n";
    for (group, agent, file, text, entry) in [
        (
            "hook",
            "kimi",
            "~/.kimi-code/config.toml",
            toml,
            "[[hooks]]\r\nevent = \"SessionStart\"",
        ),
        (
            "hook",
            "kimi",
            "~/.kimi-code/config.toml",
            "hooks = [{ event = \"Stop\", command = \"xyzzy\" }] # mine\n",
            "hook run kimi",
        ),
        (
            "hook",
            "cursor",
            "~/.cursor/hooks.json",
            json,
            "\"beforeSubmitPrompt\": [",
        ),
        (
            "hook",
            "qwen",
            "~/.qwen/settings.json",
            json,
            "hook run qwen",
        ),
        ("mcp", "claude", "~/.claude.json", json, "\"mcpServers\""),
        (
            "mcp",
            "codex",
            "~/.codex/config.toml",
            toml,
            "[mcp_servers.ctx]",
        ),
        (
            "mcp",
            "opencode",
            "~/.config/opencode/opencode.jsonc",
            json,
            "\"local\"",
        ),
        (
            "mcp",
            "zed",
            if cfg!(windows) {
                "~/AppData/Roaming/Zed/settings.json"
            } else {
                "~/.config/zed/settings.json"
            },
            json,
            "\"context_servers\"",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, text);
        let shown = sandbox
            .line(&format!("{group} install {agent} --user --dry-run"))
            .ok();
        assert_lacks(&shown, &["xyzzy"]);
        sandbox
            .line(&format!("{group} install {agent} --user"))
            .ok();
        assert_has(&sandbox.read(file), &[entry]);
        assert_has(
            &sandbox
                .line(&format!("{group} install {agent} --user"))
                .ok(),
            &["already"],
        );
        sandbox
            .line(&format!("{group} uninstall {agent} --user"))
            .ok();
        assert_eq!(sandbox.read(file), text);
    }
}

#[test]
fn settings_that_cannot_be_edited_are_neither_changed_nor_quoted() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.kimi-code/config.toml", "key = xyzzy\n");
    let error = sandbox.line("hook install kimi").fails(1);
    assert_has(&error, &["not valid TOML on line 1"]);
    assert_lacks(&error, &["xyzzy"]);

    sandbox.write(
        ".mcp.json",
        r#"{"mcpServers": {"ctx": {"command": "other"}}}"#,
    );
    assert_has(
        &sandbox.line("mcp install claude").fails(1),
        &["another server"],
    );
    assert_has(
        &sandbox.line("mcp uninstall claude").ok(),
        &["not installed"],
    );
    assert_has(
        &sandbox.line("mcp install goose").ok(),
        &["paste", "\"mcp\""],
    );
}

#[test]
fn droids_own_hooks_are_not_shadowed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".factory/settings.json",
        r#"{"hooks": {"Stop": [{"hooks": [{"command": "say"}]}]}}"#,
    );
    sandbox.line("hook install droid").ok();
    assert!(!sandbox.path(".factory/hooks.json").exists());
    assert_has(
        &sandbox.read(".factory/settings.json"),
        &["say", "hook run droid"],
    );
}

fn outdated(sandbox: &Sandbox) -> bool {
    sandbox
        .line("doctor --json")
        .stdout
        .contains("hook-outdated")
}

fn settings(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

#[test]
fn droids_older_file_is_mended_and_no_event_of_the_user_is_replaced() {
    let sandbox = Sandbox::new();
    let hooks = |command| json!({"hooks": {"SessionStart": [{"hooks": [{"command": command}]}]}});
    let older = hooks("ctx hook run droid || exit 0").to_string();
    sandbox.write(".factory/hooks.json", older);
    sandbox.write(".factory/settings.json", hooks("say").to_string());
    assert!(outdated(&sandbox));

    sandbox.line("hook install droid").ok();
    assert!(!outdated(&sandbox));
    let bare = settings(&sandbox, ".factory/hooks.json");
    let mut events: Vec<_> = bare.as_object().unwrap().keys().collect();
    events.sort();
    assert_eq!(events, ["SessionEnd", "UserPromptSubmit"]);
    assert_has(
        &sandbox.read(".factory/settings.json"),
        &["say", "hook run droid"],
    );

    sandbox.line("hook uninstall droid").ok();
    assert_eq!(settings(&sandbox, ".factory/settings.json"), hooks("say"));
}

#[cfg(unix)]
#[test]
fn clines_hook_moves_to_where_its_editor_looks() {
    let sandbox = Sandbox::new();
    let older = "#!/bin/sh\n# Installed by `ctx hook install`.\nctx hook run cline\n";
    let former = sandbox.script("~/.cline/hooks/PostToolUse", older);
    assert!(outdated(&sandbox));
    sandbox.line("hook install cline --user").ok();
    assert!(!former.exists() && !outdated(&sandbox));

    sandbox.write(".clinerules", "Round fares down.\n");
    sandbox.line("hook install cline").ok();
    assert_has(
        &sandbox.read(".cline/hooks/PostToolUse"),
        &["hook run cline"],
    );
}

#[test]
fn clines_editor_is_told_of_the_session_before_its_own() {
    let sandbox = with_work();
    let session = "~/.cline/data/sessions/s1/s1";
    let manifest = json!({"cwd": sandbox.project, "source": "vscode"});
    sandbox.write(&format!("{session}.json"), manifest.to_string());
    let asked =
        json!({"role": "user", "content": [{"type": "text", "text": "Rename the ferries."}]});
    let messages = json!({"version": 1, "messages": [asked]});
    sandbox.write(&format!("{session}.messages.json"), messages.to_string());
    let payload = json!({"taskId": "conv_1_a", "workspaceRoots": [sandbox.project]});
    let reply = hook(&sandbox, "cline", &payload).to_string();
    assert_has(&reply, &["Price the fares."]);
    assert_lacks(&reply, &["Rename the ferries."]);
}

#[test]
fn cursor_gets_one_readback_after_it_announces_a_compaction() {
    let sandbox = Sandbox::new();
    let older = json!({"hooks": {"sessionStart": [{"command": "ctx hook run cursor"}]}});
    sandbox.write(".cursor/hooks.json", older.to_string());
    assert!(outdated(&sandbox));
    sandbox.line("hook install cursor").ok();
    assert!(!outdated(&sandbox));

    let asked = json!({"role": "user", "message": {"content": [{"type": "text", "text": "Price the fares."}]}});
    let transcript = sandbox.write("~/c1.jsonl", format!("{asked}\n"));
    let fire = |event: &str| {
        let payload = json!({"hook_event_name": event, "conversation_id": "c1",
            "transcript_path": transcript, "workspace_roots": [sandbox.project]});
        hook(&sandbox, "cursor", &payload)
    };
    assert_eq!(fire("postToolUse"), Value::Null);
    assert_eq!(fire("preCompact"), Value::Null);
    assert_has(
        &fire("postToolUse")["additional_context"].to_string(),
        &["Price the fares."],
    );
    assert_eq!(fire("postToolUse"), Value::Null);
}

#[test]
fn a_prompt_through_the_sdk_is_a_persons_and_a_timers_is_not() {
    let sandbox = with_work();
    for (source, is_answered) in [("schedule_wakeup", false), ("sdk", true)] {
        let payload = json!({"hook_event_name": "UserPromptSubmit", "session_id": source,
            "prompt": "Where were we?", "source": source});
        let reply = hook(&sandbox, "claude", &payload).to_string();
        assert_eq!(reply.contains("Price the fares."), is_answered, "{source}");
    }
}

#[test]
fn codex_passes_on_the_variables_that_move_a_store() {
    let mut sandbox = Sandbox::new();
    let older = "[mcp_servers.ctx]\ncommand = \"ctx\"\nargs = [\"mcp\"]\nenv_vars = [\"MINE\"]\n";
    sandbox.write(".codex/config.toml", older);
    let moved = sandbox.path("~/claude").display().to_string();
    sandbox.env.insert("CLAUDE_CONFIG_DIR", moved);
    assert!(outdated(&sandbox));
    sandbox.line("mcp install codex").ok();
    assert!(!outdated(&sandbox));
    assert_has(&sandbox.read(".codex/config.toml"), &["MINE", "CODEX_HOME"]);
}

#[test]
fn each_hook_manager_is_told_in_its_own_syntax() {
    for (file, text, advice) in [
        ("prek.toml", "", "[[repos.hooks]]"),
        ("lefthook.json", "{}", "\"commands\""),
        (".config/lefthook.yaml", "", "run: ctx doctor"),
        (
            "package.json",
            r#"{"simple-git-hooks": {}}"#,
            "uses simple-git-hooks",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, text);
        let output = sandbox.line("hook install git");
        assert_has(&(output.stdout + &output.stderr), &[file, advice]);
    }
}

#[cfg(unix)]
#[test]
fn clines_script_runs() {
    let sandbox = with_work();
    sandbox.line("hook install cline --user").ok();
    let script = sandbox.path("~/Documents/Cline/Hooks/PostToolUse");
    let reply = sandbox
        .run(script.to_str().unwrap(), &[], r#"{"taskId": "1"}"#)
        .ok();
    assert_has(&reply, &["contextModification", "Price the fares."]);
}

#[test]
fn pi_and_opencode_2_get_their_text_with_the_first_prompt() {
    if !has_program("node") {
        return;
    }
    let sandbox = with_work();
    sandbox.line("hook install pi opencode kilo").ok();
    assert_has(&sandbox.read(".kilo/plugins/ctx.js"), &[r#""run", "kilo""#]);
    sandbox.write("~/pi.mjs", sandbox.read(".pi/extensions/ctx.ts"));
    sandbox.write("~/opencode.mjs", sandbox.read(".opencode/plugins/ctx.js"));
    let host = r#"
        import pi from "./pi.mjs";
        import opencode from "./opencode.mjs";
        const on = {}, add = (name, handler) => (on[name] = handler), cwd = process.cwd();
        pi({ on: add });
        const sessionManager = { getSessionId: () => "1", getSessionFile: () => undefined, getEntries: () => [] };
        await on.session_start({ reason: "startup" }, { cwd, sessionManager });
        console.log((await on.before_agent_start({ prompt: "Paint it." }, { cwd, sessionManager })).message.content);

        async function* subscribe() { yield { type: "session.created", data: { sessionID: "2" } }; }
        await opencode.setup({ location: { directory: cwd }, session: { hook: add }, event: { subscribe } });
        await new Promise(setImmediate);
        const request = { sessionID: "2", system: [] };
        await on.context(request);
        console.log(request.system[0].text);"#;
    let host = sandbox.write("~/host.mjs", host);
    let printed = sandbox.run("node", &[host.to_str().unwrap()], "").ok();
    assert_eq!(
        printed.matches("> Price the fares.").count(),
        2,
        "{printed}"
    );
}

#[test]
fn doctor_says_how_each_agent_stands() {
    let sandbox = with_work();
    sandbox.write("~/.continue/sessions/sessions.json", "[]");
    assert_has(
        &sandbox.line("doctor").ok(),
        &[
            "Claude Code: ctx reads its 1 session here, and its hook is not installed",
            "Continue: it has no session in this project",
            "ctx mcp install continue",
        ],
    );
}
