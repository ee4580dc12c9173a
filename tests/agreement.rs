//! Every command tells the same story about a session.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column};

const CHECK: &str = "pytest";

#[derive(Clone, Copy, Debug)]
enum Deed {
    Edit,
    Fail,
    Pass,
    ListTodo,
    StartJob,
}

fn deed() -> impl Strategy<Value = Deed> {
    use Deed::{Edit, Fail, ListTodo, Pass, StartJob};
    prop::sample::select(vec![Edit, Fail, Fail, Pass, ListTodo, StartJob])
}

fn story(deeds: &[Deed], last_words: Option<&str>) -> Claude {
    let todos = json!({ "todos": [{ "content": "Paint the ramp", "status": "pending" }] });
    let asked = Claude::new("aaaa1111", "09:00").user("Children pay half of the fare.");
    let mut story = asked.edits("fares.py");
    for deed in deeds {
        story = match deed {
            Deed::Edit => story.edits("fares.py"),
            Deed::Fail => story.fails(CHECK, "1 failed, 3 passed"),
            Deed::Pass => story.prints(CHECK, "4 passed in 0.1s"),
            Deed::ListTodo => story.calls("TodoWrite", todos.clone()).result("ok", false),
            Deed::StartJob => {
                story.prints("make ferry", "Command running in background with ID: b7.")
            }
        };
    }
    match last_words {
        Some(words) => story.ends(words),
        None => story,
    }
}

/// The items under "Pending" in a readback, without their citations and marks of code.
fn pending_in(readback: &str) -> Vec<String> {
    let citation = regex::Regex::new(r" \((job \w+, )?L\d+\)|, L\d+|`").unwrap();
    let lines = readback.lines().skip_while(|line| *line != "### Pending");
    let items = lines.skip(1).map_while(|line| line.strip_prefix("- "));
    items
        .map(|item| citation.replace_all(item, "").into_owned())
        .collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 12,
        max_shrink_iters: 20,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn commands_agree_about_a_generated_session(
        deeds in prop::collection::vec(deed(), 0..6),
        last_words in prop::sample::select(vec![
            None,
            Some("The fare is halved."),
            Some("The fare is halved. I'll update the README next."),
        ]),
    ) {
        let sandbox = Sandbox::new();
        sandbox.write("fares.py", "CHILD = 0.5\n");
        story(&deeds, last_words).save(&sandbox);
        let pending = pending_in(&sandbox.remember());
        let last_run = deeds.iter().rfind(|it| matches!(it, Deed::Fail | Deed::Pass));
        let is_failing = matches!(last_run, Some(Deed::Fail));
        prop_assert_eq!(pending.iter().any(|it| it.starts_with("Failing")), is_failing);

        let status = sandbox.json(&["status"]);
        let listed = &status["sessions"][0];
        if pending.is_empty() && last_words.is_some() {
            prop_assert!(listed.is_null());
        } else {
            prop_assert_eq!(&listed["pending"], &json!(pending));
        }

        let session = sandbox.session();
        let shown = sandbox.json(&["session", "show"]);
        let entries = shown["entries"].as_array().unwrap();
        let request = &session["last_request"];
        prop_assert_eq!(&entries[0]["text"], &request["text"]);
        prop_assert_eq!(&entries[0]["line"], &request["line"]);
        let last_check = entries.iter().rfind(|it| it["text"].as_str().unwrap().contains(CHECK));
        let shows_failure = last_check.is_some_and(|it| it["detail"].to_string().contains("failed"));
        prop_assert_eq!(shows_failure, is_failing);

        let found = sandbox.json(&["search", "children"]);
        prop_assert_eq!(&found["hits"][0]["session"], &session["id"]);
        prop_assert_eq!(&found["hits"][0]["line"], &request["line"]);

        let draft = sandbox.json(&["handover", "write", "Fares", "--from-session"]);
        let draft = draft["text"].as_str().unwrap().replace('`', "");
        prop_assert!(pending.iter().all(|it| draft.contains(it)), "{draft}");
        prop_assert_eq!(draft.contains("Failing"), is_failing);
    }
}

#[test]
fn a_push_that_went_through_later_is_open_work_nowhere() {
    let sandbox = Sandbox::new();
    let origin = sandbox.root.join("origin.git");
    let origin = origin.to_str().unwrap();
    sandbox.git(&["init", "-q", "--bare", origin]);
    sandbox.git(&["remote", "add", "origin", origin]);
    story(&[], None)
        .fails("git push origin main", "error: failed to push some refs")
        .ends("The push was rejected.")
        .save(&sandbox);
    Claude::new("bbbb2222", "10:00")
        .user("Paint the ramp.")
        .edits("ramp.css")
        .save(&sandbox);
    assert_has(&sandbox.line("status").ok(), &["Failing: `git push"]);

    sandbox.git(&["push", "-qu", "origin", "HEAD"]);
    for args in [&["status"][..], &["status", "--all"]] {
        assert_eq!(column(&sandbox.json(args)["sessions"], "id"), ["bbbb2222"]);
    }
    assert_lacks(&sandbox.remember(), &["aaaa1111"]);
}
