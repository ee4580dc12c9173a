use serde_json::{Value, json};

use super::SPEC;
use crate::agents::table::check;

fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "message": {"content": content.into()}})
}

fn reply(content: impl Into<Value>) -> Value {
    json!({"type": "assistant", "message": {"content": content.into()}})
}

fn node(id: &str, parent: Option<&str>, mut row: Value) -> Value {
    (row["uuid"], row["parentUuid"]) = (json!(id), json!(parent));
    row
}

fn queue(operation: &str, text: &str) -> Value {
    json!({"type": "queue-operation", "operation": operation, "content": text})
}

fn attached(text: &str) -> Value {
    json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": text}})
}

fn call(id: &str, tool: &str) -> Value {
    reply(json!([{"type": "tool_use", "id": id, "name": tool, "input": {}}]))
}

fn result(id: &str, details: Value) -> Value {
    let mut row = user(json!([{"type": "tool_result", "tool_use_id": id, "content": ""}]));
    row["toolUseResult"] = details;
    row
}

fn error(id: &str, text: &str) -> Value {
    user(json!([{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": true}]))
}

#[test]
fn a_queued_request_is_told_once() {
    let tax = || queue("enqueue", "Add tax.");
    check(
        &SPEC,
        &[
            ("still waiting", vec![tax()], &["1 request Add tax."]),
            ("taken back", vec![tax(), queue("popAll", "Add tax.")], &[]),
            ("a command", vec![queue("enqueue", "/model")], &[]),
            (
                "sent as the next prompt",
                vec![tax(), queue("dequeue", ""), user("Add tax.")],
                &["3 request Add tax."],
            ),
            (
                "handed over in mid turn",
                vec![
                    tax(),
                    queue("remove", ""),
                    attached("Add tax."),
                    reply("Yes."),
                ],
                &["1 request Add tax.", "4 reply Yes."],
            ),
            (
                "attached before it is removed",
                vec![tax(), attached("Add tax."), queue("remove", "")],
                &["2 request Add tax."],
            ),
            (
                "joined with another",
                vec![tax(), queue("enqueue", "Push."), user("Add tax.\nPush.")],
                &["3 request Add tax.\nPush."],
            ),
        ],
    );
}

#[test]
fn only_a_request_in_place_of_another_is_a_rewind() {
    let after_start = |rows: &[Value]| {
        let start = [
            node("a", None, user("One.")),
            node("b", Some("a"), reply("Done.")),
        ];
        [&start, rows].concat()
    };
    let two = || node("c", Some("b"), user("Two."));
    let marker = json!({"type": "last-prompt", "rewound": true, "leafUuid": "b"});
    check(
        &SPEC,
        &[
            (
                "a second request below one reply",
                after_start(&[two(), node("d", Some("b"), user("Three."))]),
                &[
                    "1 request One.",
                    "2 reply Done.",
                    "3 request Two.",
                    "4 rewind to 3",
                    "4 request Three.",
                ],
            ),
            (
                "a second root",
                after_start(&[node("c", None, user("Two."))]),
                &[
                    "1 request One.",
                    "2 reply Done.",
                    "3 rewind to 1",
                    "3 request Two.",
                ],
            ),
            (
                "a marker, with no request yet",
                after_start(&[two(), marker]),
                &[
                    "1 request One.",
                    "2 reply Done.",
                    "3 request Two.",
                    "4 rewind to 3",
                ],
            ),
            (
                "parallel calls",
                after_start(&[
                    node("c", Some("b"), call("x", "Read")),
                    node("d", Some("b"), call("y", "Read")),
                ]),
                &[
                    "1 request One.",
                    "2 reply Done.",
                    "3 call x Read",
                    "4 call y Read",
                ],
            ),
            (
                "a repeated row",
                after_start(&[two(), two()]),
                &["1 request One.", "2 reply Done.", "3 request Two."],
            ),
        ],
    );
}

#[test]
fn plans_answers_and_images_are_steps() {
    let plan = json!({"plan": "# Tax", "filePath": "tax.md"});
    let refusal = "The user doesn't want to proceed. To tell you how, the user said:\nUse a table.";
    check(
        &SPEC,
        &[
            (
                "an approved plan",
                vec![call("x", "ExitPlanMode"), result("x", plan)],
                &[
                    "1 call x ExitPlanMode",
                    "2 result x Ok",
                    "2 plan # Tax in tax.md",
                ],
            ),
            (
                "a refused plan",
                vec![call("x", "ExitPlanMode"), error("x", refusal)],
                &[
                    "1 call x ExitPlanMode",
                    "2 result x Rejected",
                    "2 request Use a table.",
                ],
            ),
            (
                "a plan that opens a session",
                vec![user("Implement the following plan:\n\n# Tax")],
                &[
                    "1 request Implement the following plan: Tax",
                    "1 plan # Tax",
                ],
            ),
            (
                "an answer",
                vec![
                    call("x", "AskUserQuestion"),
                    result("x", json!({"answers": {"Up?": "Down"}})),
                ],
                &[
                    "1 call x AskUserQuestion",
                    "2 result x Ok",
                    "2 answer Up? Down",
                ],
            ),
            (
                "only an image",
                vec![user(json!([{"type": "image"}]))],
                &["1 request [an image]"],
            ),
        ],
    );
}

#[test]
fn a_background_job_ends_once() {
    let after_start = |rows: &[Value]| {
        let start = [
            call("x", "Bash"),
            result("x", json!({"backgroundTaskId": "j"})),
        ];
        [&start, rows].concat()
    };
    let notice = "<task-notification><task-id>j</task-id><status>completed</status>\
        <summary>It ended (exit code 2)</summary></task-notification>";
    let polled = json!({"task": {"task_id": "j", "status": "completed", "exitCode": 0}});
    check(
        &SPEC,
        &[
            (
                "a notice that is queued and then sent",
                after_start(&[queue("enqueue", notice), user(notice)]),
                &[
                    "1 call x Bash",
                    "2 background x as j",
                    "2 result x Unknown",
                    "3 result x Failed",
                ],
            ),
            (
                "a poll",
                after_start(&[call("y", "TaskOutput"), result("y", polled)]),
                &[
                    "1 call x Bash",
                    "2 background x as j",
                    "2 result x Unknown",
                    "3 call y TaskOutput",
                    "4 result y Ok",
                    "4 result x Ok",
                ],
            ),
            (
                "a stop",
                after_start(&[call("y", "TaskStop"), result("y", json!({"task_id": "j"}))]),
                &[
                    "1 call x Bash",
                    "2 background x as j",
                    "2 result x Unknown",
                    "3 call y TaskStop",
                    "4 result y Ok",
                    "4 result x Interrupted",
                ],
            ),
        ],
    );
}

#[test]
fn the_users_own_command_is_a_call() {
    let ran = || user("<bash-input>make</bash-input>");
    let printed = user("<bash-stdout></bash-stdout><bash-stderr>no</bash-stderr>");
    check(
        &SPEC,
        &[
            (
                "that ends",
                vec![ran(), printed],
                &["1 call !1 !", "2 ended !1"],
            ),
            (
                "that is stopped",
                vec![ran(), user("[Request interrupted by user]")],
                &["1 call !1 !", "2 result !1 Interrupted"],
            ),
        ],
    );
}
