//! Work that goes on in the background is listed for as long as it is out, and no longer.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, column, lines};

const SESSION: &str = "aaaa1111";

fn talk() -> Claude {
    Claude::new(SESSION, "11:40").user("Price the fares.")
}

/// A call whose result has these `details`.
fn called(talk: Claude, tool: &str, input: Value, details: Value) -> Claude {
    let mut talk = talk.calls(tool, input).result("ok", false);
    talk.rows.last_mut().unwrap()["toolUseResult"] = details;
    talk
}

fn with_agent(talk: Claude, id: &str) -> Claude {
    let details = json!({"isAsync": true, "agentId": id});
    called(talk, "Agent", json!({"description": "Audit"}), details)
}

fn notice(id: &str, status: &str, report: &str) -> String {
    format!(
        "<task-notification><task-id>{id}</task-id><status>{status}</status>\
        <summary>{report}</summary></task-notification>"
    )
}

fn recovered(talk: &Claude) -> Value {
    let sandbox = Sandbox::new();
    talk.save(&sandbox);
    sandbox.session()
}

fn still_out(talk: &Claude) -> Vec<String> {
    column(&recovered(talk)["background"], "id")
}

/// Saves `talk` with a sub-agent's transcript at `place` below its folder of sub-agents.
fn save_family(sandbox: &Sandbox, talk: &Claude, child: Claude, place: &str) -> std::path::PathBuf {
    let parent = talk.save(sandbox);
    let mut rows = child.with("agentId", "a1").rows;
    for row in &mut rows {
        row["isSidechain"] = json!(true);
        row["cwd"] = json!(sandbox.project);
    }
    let path = parent.with_extension("").join("subagents").join(place);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, lines(rows)).unwrap();
    parent
}

#[test]
fn every_notice_of_a_message_counts_and_a_resumed_agent_is_out_again() {
    let talk = with_agent(with_agent(talk(), "a1"), "a2");
    assert_eq!(still_out(&talk), ["a1", "a2"]);
    let both = notice("a1", "completed", "All sound.") + &notice("a2", "failed", "No quota.");
    let talk = talk.user(both.as_str()).user(both);
    assert!(still_out(&talk).is_empty());

    let message = "Agent \"a1\" had no active task; resumed in the background.";
    let resumed = json!({"success": true, "message": message});
    let talk = called(talk, "SendMessage", json!({"to": "a1"}), resumed);
    assert_eq!(still_out(&talk), ["a1"]);
    let session = recovered(&talk.user(notice("a1", "completed", "One flaw.")));
    assert_eq!(
        column(&session["findings"], "text"),
        ["One flaw.", "(failed) No quota.", "All sound."]
    );
}

#[test]
fn a_teammate_is_awaited_only_while_it_has_a_task() {
    let mut talk = talk();
    for name in ["tax", "till", "bell"] {
        let details = json!({"status": "teammate_spawned", "name": name});
        talk = called(talk, "Agent", json!({"description": name}), details);
    }
    let talk = talk.user(
        "<teammate-message teammate_id=\"tax\">Rates are in.</teammate-message>\n\
        <teammate-message teammate_id=\"till\">{\"type\":\"idle_notification\"}</teammate-message>",
    );
    assert_eq!(still_out(&talk), ["bell"]);
    assert!(!recovered(&talk).to_string().contains("idle_notification"));
    let talk = called(talk, "TeamDelete", json!({}), json!({"success": true}));
    assert!(still_out(&talk).is_empty());
}

#[test]
fn timers_and_monitors_last_until_they_fire_or_their_time_is_up() {
    let watch = |talk, details| called(talk, "Monitor", json!({"description": "log"}), details);
    let talk = watch(talk(), json!({"taskId": "short", "timeoutMs": 60_000}));
    let talk = watch(talk, json!({"taskId": "long", "persistent": true}));
    let once = json!({"cron": "50 11 4 3 *", "prompt": "Look at the till.", "recurring": false});
    let talk = called(talk, "CronCreate", once, json!({"id": "once"}));
    assert_eq!(still_out(&talk), ["long", "once"]);
    assert_eq!(still_out(&talk.user("Look at the till.")), ["long"]);
}

#[test]
fn only_timers_outlast_a_restart_of_the_host() {
    let timer = json!({"cron": "0 * * * *", "prompt": "Look at the till."});
    let talk = called(
        with_agent(talk(), "a1"),
        "CronCreate",
        timer,
        json!({"id": "t1"}),
    );
    let mut talk = talk.with("version", "2.1.1").user("Now add refunds.");
    talk.rows.last_mut().unwrap()["version"] = json!("2.1.2");
    assert_eq!(still_out(&talk), ["t1"]);
}

#[test]
fn a_workflows_broken_build_is_its_sessions_until_somebody_builds_again() {
    let sandbox = Sandbox::new();
    let details = json!({"taskId": "w1", "workflowName": "port"});
    let talk = called(talk(), "Workflow", json!({"script": "x"}), details);
    let child = Claude::new(SESSION, "11:43")
        .user("Port it.")
        .edits("tax.rs");
    let child = child.fails("cargo build", "error: could not compile `till`");
    let place = "workflows/run/agent-a1.jsonl";
    save_family(&sandbox, &talk, child, place);
    let text = sandbox.remember();
    assert_has(
        &text,
        &[
            "Workflow, no result yet: \"port\"",
            "tax.rs",
            "run by a sub-agent",
        ],
    );

    let talk = (0..6).fold(talk, |talk, _| talk.says("Waiting."));
    talk.runs("cargo build").save(&sandbox);
    assert_eq!(sandbox.session()["failing"], json!([]));
}

fn after_compaction(sandbox: &Sandbox, transcript: &Path) -> String {
    let source = json!({"source": "compact"});
    sandbox.hook("claude", transcript, "SessionStart", source)
}

#[test]
fn a_compaction_is_the_parents_unless_a_sub_agent_holds_it_up() {
    let waiting = talk().calls("Agent", json!({"description": "Audit"}));
    let at_work = Claude::new(SESSION, "11:50").user("Audit.").runs("ls");
    for (talk, child, is_parents) in [
        (waiting.clone(), at_work.clone(), false),
        (waiting.clone(), at_work.clone().ends("Sound."), true),
        (waiting.says("I will do it myself."), at_work, true),
    ] {
        let sandbox = Sandbox::new();
        let path = save_family(&sandbox, &talk, child, "agent-a1.jsonl");
        let told = after_compaction(&sandbox, &path);
        assert_eq!(told.contains("Price the fares."), is_parents, "{told}");
    }
}

#[test]
fn a_parent_whose_sub_agent_was_killed_gets_its_readback_with_a_warning() {
    let sandbox = Sandbox::new();
    let talk = Claude::new(SESSION, "09:00").user("Price the fares.");
    let talk = talk.calls("Agent", json!({"description": "Audit"}));
    let child = Claude::new(SESSION, "09:02").user("Audit.").runs("ls");
    let path = save_family(&sandbox, &talk, child, "agent-a1.jsonl");
    let told = after_compaction(&sandbox, &path);
    assert_has(&told, &["Price the fares.", "If you are a sub-agent"]);
}

#[test]
fn picking_from_what_the_plans_turn_offered_keeps_the_plan_current() {
    let sandbox = Sandbox::new();
    Claude::new(SESSION, "11:40")
        .user("Implement the following plan:\n\n# Audit the till\n\n1. Read it.\n2. List flaws.")
        .ends("Flaws:\n\n1. The fare is wrong.\n2. The till is slow.\n3. The bell rings twice.")
        .user("Fix 1-3")
        .save(&sandbox);
    assert_has(&sandbox.remember(), &["Approved plan \"Audit the till\""]);
}
