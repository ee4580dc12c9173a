//! Whole outputs for typical sessions, so that every change of wording is reviewed.

use serde_json::json;

use crate::support::{Claude, Sandbox};

const FAILURE: &str = "FAILED test_fares.py::test_child - assert 600 == 300\n1 failed, 3 passed";

fn asked() -> Claude {
    Claude::new("aaaa1111", "09:00").user("Children pay half of the fare.")
}

fn edited() -> Claude {
    asked()
        .says("The fare table has no column for age, so I will add one.")
        .edits("fares.py")
}

/// Compares what each command prints for `story` with the snapshot `name`.
fn pin(name: &str, story: &Claude) {
    let sandbox = Sandbox::new();
    sandbox.write("fares.py", "CHILD = 0.5\n");
    let path = story.save(&sandbox);
    let mut all = String::new();
    for line in ["remember", "status", "session show", "search fare"] {
        all += &format!("$ ctx {line}\n{}\n", sandbox.line(line).ok());
    }
    let draft = sandbox.json(&["handover", "write", "Fares", "--from-session"]);
    all += &format!("The drafted handover:\n{}", draft["text"].as_str().unwrap());
    let all = all.replace(path.to_str().unwrap(), "TRANSCRIPT");
    insta::assert_snapshot!(name, all);
}

#[test]
fn finished() {
    let story = edited().prints("pytest", "4 passed in 0.1s");
    pin(
        "finished",
        &story.ends("Children pay half, and the tests pass."),
    );
}

#[test]
fn killed_in_a_command() {
    let story = edited().calls("Bash", json!({ "command": "python3 booking_suite.py" }));
    pin("killed_in_a_command", &story);
}

#[test]
fn failing() {
    pin(
        "failing",
        &edited().fails("pytest", FAILURE).ends("One test fails."),
    );
}

#[test]
fn failing_behind_a_pipe_and_edited_since() {
    let story = edited().prints("pytest 2>&1 | tail -2", FAILURE);
    pin(
        "failing_behind_a_pipe_and_edited_since",
        &story.edits("fares.py"),
    );
}

#[test]
fn stopped_by_the_user() {
    let story = edited().user("[Request interrupted by user]");
    pin("stopped_by_the_user", &story);
}

#[test]
fn open_question() {
    pin(
        "open_question",
        &edited().ends("Up to which age is one a child?"),
    );
}

#[test]
fn picked_option() {
    let offer = "Two ways:\n\n1. A flag on each fare\n2. A table of ages\n\nWhich one?";
    pin(
        "picked_option",
        &asked().ends(offer).user("let's try 2").edits("fares.py"),
    );
}

#[test]
fn remark_in_mid_turn() {
    let story = edited().user("Round down to whole cents while you are there.");
    pin("remark_in_mid_turn", &story.edits("fares.py"));
}

#[test]
fn todos() {
    let list = json!({ "todos": [
        { "content": "Add the age column", "status": "completed" },
        { "content": "Halve the fare", "status": "in_progress" },
        { "content": "Print it on the ticket", "status": "pending" },
    ] });
    pin(
        "todos",
        &edited().calls("TodoWrite", list).result("ok", false),
    );
}

#[test]
fn broken_promise() {
    let story = edited().ends("The fare is halved. I'll update the README next.");
    pin("broken_promise", &story);
}

#[test]
fn background_job() {
    let story = edited()
        .prints("make ferry", "Command running in background with ID: b7.")
        .ends("The build is running.");
    pin("background_job", &story);
}

#[test]
fn subagents_report() {
    let story = asked()
        .calls("Task", json!({ "description": "Read the tills" }))
        .result("Two tills have their own fare table.", false);
    pin("subagents_report", &story);
}

#[test]
fn approved_plan() {
    let plan =
        "Implement the following plan:\n\n# Half fares\n## 1. Add ages\n## 2. Halve the fare";
    let story = Claude::new("aaaa1111", "09:00").user(plan);
    pin("approved_plan", &story.edits("fares.py"));
}

#[test]
fn compacted() {
    let story = edited().ends("The fare is halved.").compacts();
    pin(
        "compacted",
        &story.user("Now let infants ride free on every route."),
    );
}

#[test]
fn rewound() {
    let story = edited().ends("The fare is halved.");
    let fork = story.rows.len() - 1;
    let story = story
        .user("Double every fare.")
        .ends("Doubled.")
        .back_to(fork);
    pin(
        "rewound",
        &story.user("Print the fare on the ticket.").ends("Printed."),
    );
}
