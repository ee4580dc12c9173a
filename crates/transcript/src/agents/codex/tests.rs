use serde_json::{Value, json};

use super::SPEC;
use crate::agents::table::check;

fn event(payload: Value) -> Value {
    json!({"type": "event_msg", "payload": payload})
}

fn item(payload: Value) -> Value {
    json!({"type": "response_item", "payload": payload})
}

fn user(text: &str) -> Value {
    event(json!({"type": "user_message", "message": text}))
}

/// A user's message as the model saw it.
fn seen(text: &str) -> Value {
    let content = json!([{"type": "input_text", "text": text}]);
    item(json!({"type": "message", "role": "user", "content": content}))
}

fn call(id: &str, name: &str, arguments: Value) -> Value {
    let arguments = arguments.to_string();
    item(json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}))
}

fn output(id: &str, text: &str) -> Value {
    item(json!({"type": "function_call_output", "call_id": id, "output": text}))
}

fn roll_back(turns: i64) -> Value {
    event(json!({"type": "thread_rolled_back", "num_turns": turns}))
}

fn goal(status: &str) -> Value {
    event(json!({"type": "thread_goal_updated", "goal": {"objective": "Ship.", "status": status}}))
}

#[test]
fn a_skills_text_is_no_request() {
    let rows = vec![seen("<skill>\n<name>ship</name>\nPush.\n</skill>")];
    check(&SPEC, &[("a skill", rows, &["1 skill ship"])]);
}

#[test]
fn a_sub_agent_ends_once_and_may_report_after_that() {
    let ended = json!({"type": "SubAgentActivity", "kind": "completed", "agent_path": "/root/tax"});
    let text = "Message Type: FINAL_ANSWER\nPayload:\nAgent errored: no quota";
    let content = json!([{"type": "input_text", "text": text}]);
    let report = item(json!({"type": "agent_message", "author": "/root/tax", "content": content}));
    let rows = vec![
        call("a", "spawn_agent", json!({"task_name": "tax"})),
        output("a", r#"{"task_name": "/root/tax"}"#),
        event(json!({"type": "item_completed", "item": ended})),
        report.clone(),
        report,
        call("b", "followup_task", json!({"target": "tax"})),
    ];
    let steps = &[
        "1 call a spawn_agent",
        "2 background a as /root/tax",
        "2 result a Unknown",
        "3 result a Ok",
        "4 result a Failed",
        "6 call b followup_task",
        "6 background a as tax",
    ];
    check(&SPEC, &[("a report after the end", rows, steps)]);
}

#[test]
fn requests_are_told_once_and_rolled_back_by_number() {
    let image = event(json!({"type": "user_message", "message": "", "images": ["data:"]}));
    check(
        &SPEC,
        &[
            (
                "written twice",
                vec![seen("One."), user("One.")],
                &["2 request One."],
            ),
            ("with no event", vec![seen("One.")], &["1 request One."]),
            (
                "injected",
                vec![seen("# AGENTS.md instructions for /shop")],
                &[],
            ),
            ("only an image", vec![image], &["1 request [an image]"]),
            (
                "two rollbacks",
                vec![user("One."), user("Two."), roll_back(1), roll_back(1)],
                &[
                    "1 request One.",
                    "2 request Two.",
                    "3 rewind to 2",
                    "4 rewind to 1",
                ],
            ),
            (
                "too long a rollback",
                vec![seen("One."), user("One."), roll_back(9)],
                &["2 request One.", "3 rewind to 2"],
            ),
            (
                "an empty rollback",
                vec![user("One."), roll_back(0)],
                &["1 request One."],
            ),
        ],
    );
}

#[test]
fn plans_goals_and_answers_are_steps() {
    let plan =
        || event(json!({"type": "item_completed", "item": {"type": "Plan", "text": "# Tax"}}));
    let questions = json!({"questions": [{"id": "q", "question": "Up?"}]});
    let answers = r#"{"answers":{"q":{"answers":["Down"]}}}"#;
    check(
        &SPEC,
        &[
            (
                "an approved plan",
                vec![plan(), user("Implement the plan.")],
                &["2 request Implement the plan.", "2 plan # Tax"],
            ),
            (
                "a refused plan",
                vec![plan(), user("Do not implement the plan.")],
                &["2 request Do not implement the plan."],
            ),
            (
                "a plan that was rolled back",
                vec![user("Plan it."), plan(), roll_back(1), user("ok")],
                &["1 request Plan it.", "3 rewind to 1", "4 request ok"],
            ),
            (
                "a goal that is met",
                vec![goal("active"), goal("active"), goal("complete")],
                &["1 request /goal Ship.", "1 goal Ship.", "3 goal cleared"],
            ),
            (
                "the agent's own goal",
                vec![call("x", "create_goal", json!({})), goal("active")],
                &["1 call x create_goal", "2 goal Ship."],
            ),
            (
                "an answer",
                vec![
                    call("x", "request_user_input", questions),
                    output("x", answers),
                ],
                &[
                    "1 call x request_user_input",
                    "2 answer Up? Down",
                    "2 result x Ok",
                ],
            ),
        ],
    );
}

#[test]
fn a_poll_settles_the_call_that_started_the_process() {
    let polled = |text: &str| {
        vec![
            call("x", "exec_command", json!({"cmd": "make"})),
            output("x", "Process running with session ID 7"),
            call("y", "write_stdin", json!({"session_id": 7})),
            output("y", text),
        ]
    };
    check(
        &SPEC,
        &[
            (
                "it failed",
                polled("Process exited with code 2\nOutput:\nno"),
                &[
                    "1 call x exec_command",
                    "2 background x as 7",
                    "2 result x Unknown",
                    "4 result x Failed",
                ],
            ),
            (
                "it runs on",
                polled("Process running with session ID 7"),
                &[
                    "1 call x exec_command",
                    "2 background x as 7",
                    "2 result x Unknown",
                    "4 result x Unknown",
                ],
            ),
            (
                "it is gone",
                polled("write_stdin failed: no such process"),
                &[
                    "1 call x exec_command",
                    "2 background x as 7",
                    "2 result x Unknown",
                    "4 result x Interrupted",
                ],
            ),
        ],
    );
}

fn script(id: &str, code: &str) -> Value {
    item(json!({"type": "custom_tool_call", "call_id": id, "name": "exec", "input": code}))
}

fn printed(id: &str, value: &Value) -> Value {
    output(
        id,
        &format!("Script completed\nWall time 0.1 seconds\nOutput:\n{value}"),
    )
}

#[test]
fn a_scripts_commands_end_as_their_receipts_say() {
    let run = "text(await tools.exec_command({cmd: 'make'}));";
    let twice = run.repeat(2);
    let ended = |code: i64| json!({"exit_code": code, "output": ""});
    let settled = json!([{"status": "fulfilled", "value": ended(0)}, {"value": ended(2)}]);
    check(
        &SPEC,
        &[
            (
                "several at once",
                vec![script("s", &twice), printed("s", &settled)],
                &[
                    "1 call s/0 exec_command",
                    "1 call s/1 exec_command",
                    "2 result s/0 Ok",
                    "2 result s/1 Failed",
                ],
            ),
            (
                "too few to tell whose",
                vec![script("s", &twice), printed("s", &ended(0))],
                &[
                    "1 call s/0 exec_command",
                    "1 call s/1 exec_command",
                    "2 result s/0 Unknown",
                    "2 result s/1 Unknown",
                ],
            ),
            (
                "in a later poll",
                vec![
                    script("s", run),
                    printed("s", &json!({"session_id": 7, "output": ""})),
                    script("t", "text(await tools.write_stdin({session_id: 7}))"),
                    printed("t", &ended(1)),
                ],
                &[
                    "1 call s/0 exec_command",
                    "2 background s/0 as 7",
                    "2 result s/0 Unknown",
                    "4 result s/0 Failed",
                ],
            ),
        ],
    );
}

#[test]
fn the_users_own_command_is_one_call() {
    let ran = json!({"type": "CommandExecution", "source": "user_shell", "command": ["sh", "-lc", "make"], "exit_code": 2});
    let ran = event(json!({"type": "item_completed", "item": ran}));
    let told = || {
        seen(
            "<user_shell_command>\n<command>\nmake\n</command>\n<result>\nExit code: 2\nOutput:\nno\n</result>\n</user_shell_command>",
        )
    };
    let steps = &["1 call !1 !", "1 result !1 Failed"][..];
    check(
        &SPEC,
        &[
            ("written twice", vec![ran, told()], steps),
            ("with no item", vec![told()], steps),
        ],
    );
}
