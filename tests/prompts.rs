//! When recall finds something, and when the prompt hook speaks.

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has};

fn told(sandbox: &Sandbox, live: Claude, prompt: &str) -> String {
    sandbox.hook(
        "claude",
        &live.save(sandbox),
        "UserPromptSubmit",
        json!({ "prompt": prompt }),
    )
}

fn live(id: &'static str, said: &str) -> Claude {
    Claude::new(id, "09:30")
        .user("Paint the hull.")
        .edits("hull.py")
        .ends(said)
}

#[test]
fn recall_needs_the_words_that_name_the_subject() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "08:00")
        .user("The winch lint error is back.")
        .ends("I renamed the drum.")
        .save(&sandbox);
    Claude::new("bbbb2222", "09:00")
        .user("Fix the lint error.")
        .edits("a.py")
        .ends("Fixed the lint error.")
        .save(&sandbox);
    assert_has(
        &sandbox
            .ctx(&["recall", "how did we fix the winch lint error?"])
            .ok(),
        &["renamed the drum"],
    );
    assert_eq!(
        sandbox.json(&["recall", "how did we fix the anchor lint error?"])["found"],
        false
    );
}

#[test]
fn the_pr_is_named_only_to_a_session_that_has_named_none() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "08:00")
        .user("Ship the fares.")
        .edits("a.py")
        .ends("Opened PR #41.")
        .save(&sandbox);
    assert_has(
        &told(&sandbox, live("bbbb2222", "Painted."), "merge the PR"),
        &["PR #41", "aaaa1111"],
    );
    assert_eq!(
        told(
            &sandbox,
            live("cccc3333", "I opened PR #42."),
            "merge the PR"
        ),
        ""
    );
    assert_eq!(
        told(&sandbox, live("dddd4444", "Painted."), "fix the issue"),
        ""
    );
}

#[test]
fn a_live_session_is_told_of_yesterday_and_of_nothing_that_it_only_answers_or_pastes() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "08:00")
        .user("Yeah, grease the winch.")
        .edits("a.py")
        .ends("Greased.")
        .save(&sandbox);
    let pasted = "It printed:\nas we discussed, the winch is in the other session";
    let long = format!(
        "Grease the winch as we discussed. {}",
        "Then do it all again. ".repeat(25)
    );
    for prompt in ["yes", "yeah do it", pasted, &long] {
        assert_eq!(
            told(&sandbox, live("bbbb2222", "Shall I varnish it?"), prompt),
            "",
            "{prompt}"
        );
    }
    assert_has(
        &told(
            &sandbox,
            live("bbbb2222", "Painted."),
            "redo the fix we did yesterday",
        ),
        &["grease the winch"],
    );
}

#[test]
fn yesterday_means_yesterdays_session_and_not_the_latest() {
    let mut sandbox = Sandbox::new();
    let dated =
        |session: Claude, day: &str| session.with("timestamp", &format!("2026-03-{day}T09:40:00Z"));
    let of_day = |id, day, request: &str| dated(Claude::new(id, "09:00").user(request), day);
    of_day("aaaa1111", "04", "Grease the winch.")
        .edits("a.py")
        .save(&sandbox);
    of_day("bbbb2222", "05", "Reword the README.").save(&sandbox);
    sandbox.set_time("2026-03-05T12:00:00Z");
    let live = of_day("cccc3333", "05", "Paint the hull.");
    assert_has(
        &told(&sandbox, live, "revert the fix we did yesterday"),
        &["Grease the winch."],
    );
}
