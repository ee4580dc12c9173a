//! The readback says each thing once, leaves out what is overtaken, and gives a follow-up its context.

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, state_of};

const FINDING: &str =
    "The cap is applied before the discount, so that a child can pay more than an adult does.";

fn talk(opening: &str) -> Claude {
    Claude::new("aaaa1111", "09:00").user(opening)
}

fn readback(talk: &Claude) -> String {
    let sandbox = Sandbox::new();
    talk.save(&sandbox);
    sandbox.remember()
}

#[test]
fn a_request_names_the_call_that_was_refused_before_it() {
    let refusal = "The user doesn't want to proceed with this tool use. the user said:\ntoo slow";
    let talk = talk("Price the fares.")
        .calls("Bash", json!({ "command": "make soak" }))
        .result(refusal, true);
    let wanted = "> too slow\nIt came after the user stopped `make soak` (L2)";
    assert_has(&readback(&talk), &[wanted]);
}

#[test]
fn a_failing_command_and_a_rule_in_the_goal_are_said_once() {
    let preamble = "Price the fares for each of the zones. ".repeat(7);
    let talk = talk(&format!("{preamble}Never round a fare up."))
        .ends("Priced.")
        .user("Run the tests of the till.")
        .fails("go test ./... 2>&1", "--- FAIL: TestCap (0.00s)");
    let readback = readback(&talk);
    assert_eq!(readback.matches("Never round a fare up.").count(), 1);
    assert_lacks(&readback, &["Used:", "Since then"]);
}

#[test]
fn a_build_that_was_the_wrong_one_is_not_in_use() {
    let talk = talk("Price the fares.")
        .fails("go build ./fares", "a.go:1:2: undefined: x")
        .prints("go test -c ./fares", "");
    assert_lacks(&state_of(&readback(&talk)), &["go build"]);
}

#[test]
fn an_old_pass_of_a_few_tests_gives_way_to_a_newer_one() {
    let talk = talk("Price the fares.")
        .runs("go test ./fares -run TestCap")
        .edits("till/till.go")
        .runs("go test ./till");
    assert_lacks(&readback(&talk), &["TestCap` passed"]);
}

#[test]
fn a_call_that_the_host_refused_was_not_stopped_by_the_user() {
    let talk = talk("Price the fares.")
        .calls("Read", json!({ "file_path": "cap.go" }))
        .result(
            "<tool_use_error>File does not exist.</tool_use_error>",
            true,
        )
        .user("The cap is in the fare table.");
    assert_lacks(&readback(&talk), &["It came after"]);
}

#[test]
fn a_plan_in_draft_is_named_and_counts_as_written() {
    let talk = talk("Plan the refunds.").edits("/home/kim/.claude/plans/refunds.md");
    let readback = readback(&talk);
    assert_has(
        &readback,
        &["no approval recorded: /home/kim/.claude/plans/refunds.md"],
    );
    assert_lacks(&readback, &["no new edit"]);
}

#[test]
fn the_next_step_of_a_cut_off_turn_says_that_its_edits_are_unchecked() {
    let talk = talk("Price the fares.").edits("fares.go");
    assert_has(&readback(&talk), &["no check of its edits is recorded"]);
}

#[test]
fn options_that_are_listed_without_spaces_are_all_picked() {
    let offered = "**1. Cap the day** first\n2. Cap the week\n3. Cap the month";
    let picked = |request| state_of(&readback(&talk("Commit this.").ends(offered).user(request)));
    assert_has(
        &picked("do 1,3"),
        &["\"Cap the day first\"", "Cap the month"],
    );
    assert_lacks(
        &picked("do 1,3"),
        &["Cap the week", "The request before it"],
    );
    assert_has(&picked("do all 3"), &["the day", "the week", "the month"]);
    assert_lacks(&picked("do the other 2"), &["agent's option"]);
    assert_lacks(&picked("cap it at 1,000"), &["agent's option"]);
}

#[test]
fn the_request_before_a_yes_is_the_one_just_before_it() {
    let pushed = || talk("Commit and push the fares.").ends("Pushed.");
    let asked = pushed().user("now, what should we do re: roundFare?");
    let agreed = asked.ends("Shall I drop it?").user("yes");
    assert_has(&readback(&agreed), &["The request before it: \"now, what"]);

    let twice = pushed().user("yes").ends("Shall I tag it?").user("yes");
    assert_has(&readback(&twice), &["An earlier request: \"Commit"]);
}

fn commits(talk: Claude) -> Claude {
    talk.prints("git commit -am Cap", "[main 1a2b3c4] Cap\n 1 file changed")
}

/// The readback of a session whose repository is not at hand.
fn from_elsewhere(talk: Claude) -> String {
    let sandbox = Sandbox::new();
    let path = talk.in_folder("/srv/ferry".into()).save(&sandbox);
    let path = path.to_str().unwrap();
    sandbox.ctx(&["remember", "--session", path]).ok()
}

#[test]
fn a_pull_request_is_named_once_and_counts_as_progress() {
    let address = "https://github.com/ferry/fares/pull/12";
    let pushed = || commits(talk("Ship the cap.").edits("cap.go")).runs("git push");
    assert_has(&from_elsewhere(pushed()), &["a commit and a push followed"]);
    let opened = from_elsewhere(pushed().prints("gh pr create --fill", address));
    assert_has(&opened, &["opened PR #12", "a push and a pull request"]);
    assert_lacks(&state_of(&opened), &[address]);
}

#[test]
fn a_plan_in_draft_is_named() {
    let reported = talk("Plan the caps.")
        .calls("Task", json!({ "description": "Read the fares" }))
        .result(FINDING, false);
    assert_has(&readback(&reported), &[FINDING]);
    let drafted = readback(&reported.edits("/home/ann/.claude/plans/caps.md"));
    assert_has(&drafted, &["It drafted a plan"]);
}
