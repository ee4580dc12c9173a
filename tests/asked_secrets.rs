//! A password that the user gives because the agent asked for it.

use std::fs;

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks};

const PASSWORD: &str = "marmalade";

fn asking() -> Claude {
    Claude::new("aaaa1111", "09:00")
        .user("Set up the fares database.")
        .edits("fares.py")
        .ends("What is the database password?")
}

/// All that the commands which quote the session print, and all that they store.
fn shown_and_stored(sandbox: &Sandbox) -> String {
    let mut all = sandbox.remember();
    all += &sandbox.line("session show aaaa1111").ok();
    for flags in [&["search"][..], &["search", "--exact"]] {
        all += &sandbox.json(&[flags, &[PASSWORD]].concat())["hits"].to_string();
    }
    let kept = sandbox.json(&["session", "keep"]);
    let copy = fs::File::open(kept["sessions"][0]["path"].as_str().unwrap()).unwrap();
    all += &String::from_utf8(zstd::decode_all(copy).unwrap()).unwrap();
    let catalog = fs::read(sandbox.path("~/.cache/ctx/catalog.sqlite")).unwrap();
    all + &String::from_utf8_lossy(&catalog)
}

#[test]
fn a_reply_is_hidden_although_its_question_was_read_by_an_earlier_run() {
    let sandbox = Sandbox::new();
    asking().save(&sandbox);
    shown_and_stored(&sandbox);
    let answered = asking().user(PASSWORD).runs("make").user("Rebuild");
    answered.save(&sandbox);
    let all = shown_and_stored(&sandbox);
    assert_lacks(&all, &[PASSWORD]);
    assert_has(&all, &["Rebuild"]);
}

#[test]
fn a_reply_is_hidden_after_a_rewind_to_its_question() {
    let sandbox = Sandbox::new();
    let wrong = asking().user("apricot").ends("That did not work.");
    wrong.back_to(3).user(PASSWORD).save(&sandbox);
    assert_lacks(&shown_and_stored(&sandbox), &[PASSWORD, "apricot"]);
}

#[test]
fn the_result_of_a_question_tool_does_not_repeat_the_answer() {
    let sandbox = Sandbox::new();
    let question = "Which password should I use?";
    let mut session = Claude::new("aaaa1111", "09:00")
        .user("Set up the fares database.")
        .edits("fares.py")
        .calls(
            "AskUserQuestion",
            json!({ "questions": [{ "question": question }] }),
        )
        .result(
            &format!("User has answered: \"{question}\"=\"{PASSWORD}\"."),
            false,
        );
    session.rows[4]["toolUseResult"] = json!({ "answers": { question: PASSWORD } });
    session.save(&sandbox);
    let all = shown_and_stored(&sandbox);
    assert_lacks(&all, &[PASSWORD]);
    assert_has(&all, &[question]);
}
