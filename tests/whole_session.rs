//! A readback rests on the whole session, cites it, and does not depend on the catalog.

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, column};

const CATALOG: &str = "~/.cache/ctx/catalog.sqlite";

fn opening() -> Claude {
    let todos = json!({ "todos": [{ "content": "Print the tariff", "status": "pending" }] });
    Claude::new("aaaa1111", "2026-03-03T09:00:00Z")
        .user("Price the fares.")
        .edits("fares.py")
        .ends("Priced.")
        .user("Good. Never round a fare up.")
        .prints("ruff check .", "All checks passed!")
        .calls("TodoWrite", todos)
        .result("ok", false)
        .ends("Noted.")
}

fn with_ending(talk: Claude) -> Claude {
    talk.user("Add refunds.")
        .edits("refunds.py")
        .fails("pytest", "AssertionError: 3 != 4")
        .says("One refund is off by one.")
}

#[test]
fn the_start_and_middle_of_a_long_session_survive() {
    let sandbox = Sandbox::new();
    let log = "the tide came in and went out\n".repeat(2_000);
    let mut talk = opening();
    for n in 0..150 {
        if n == 50 {
            talk = talk
                .user("Do not touch the tide tables.")
                .ends("Noted.")
                .compacts();
        }
        talk = talk
            .user(format!("What is in log {n}?"))
            .prints(&format!("cat {n}.log"), &log)
            .ends("Tides.");
    }
    let path = with_ending(talk).save(&sandbox);
    assert!(path.metadata().unwrap().len() > 8 << 20);

    let session = sandbox.session();
    assert_eq!(session["goal"]["text"], "Price the fares.");
    assert_eq!(session["goal"]["line"], 1);
    assert_eq!(session["compactions"], 1);
    assert_eq!(column(&session["todos"], "text"), ["Print the tariff"]);
    assert_has(
        &sandbox.remember(),
        &[
            "Price the fares.",
            "Never round a fare up.",
            "Do not touch the tide tables.",
        ],
    );
}

#[test]
fn the_state_of_the_catalog_changes_no_answer() {
    let sandbox = Sandbox::new();
    let answers = || ["remember", "status"].map(|command| sandbox.json(&[command]));
    opening().save(&sandbox);
    answers();
    with_ending(opening()).save(&sandbox);
    let grown = answers();
    assert_eq!(grown[0]["session"]["last_request"]["text"], "Add refunds.");
    assert_eq!(answers(), grown, "cached");

    let bytes = std::fs::read(sandbox.path(CATALOG)).unwrap();
    let cache = sandbox.path("~/.cache");
    let (cut, foreign) = (&bytes[..bytes.len() / 2], "no database ".repeat(500));
    for damaged in [cut, foreign.as_bytes()] {
        std::fs::remove_dir_all(&cache).unwrap();
        sandbox.write(CATALOG, damaged);
        assert_eq!(answers(), grown, "damaged");
    }
    std::fs::remove_dir_all(&cache).unwrap();
    assert_eq!(answers(), grown, "deleted");
    std::fs::remove_dir_all(&cache).unwrap();
    sandbox.write("~/.cache", "a file where the folder should be");
    assert_eq!(answers(), grown, "impossible");
}

#[test]
fn each_cited_line_opens_at_its_fact() {
    let sandbox = Sandbox::new();
    with_ending(opening()).save(&sandbox);
    let session = sandbox.session();
    let entry_at = |line: &Value| {
        let shown = sandbox.json(&["session", "show", "aaaa1111", "--line", &line.to_string()]);
        let mut entries = shown["entries"].as_array().unwrap().iter();
        // A result is shown with its call, which is on the line before it.
        let cited = line.as_u64().unwrap();
        let entry = entries.rfind(|entry| entry["line"] == cited || entry["line"] == cited - 1);
        entry
            .unwrap_or_else(|| panic!("no line {line} in {shown}"))
            .to_string()
    };
    let mut earlier = session["earlier"].as_array().unwrap().iter();
    let rule = earlier.find(|said| said["kind"] == "rule").unwrap();
    for (fact, words) in [
        (&session["goal"], "Price the fares."),
        (rule, "Never round a fare up."),
        (&session["last_request"], "Add refunds."),
        (&session["last_reply"], "off by one"),
        (&session["failing"][0], "pytest"),
        (&session["checks"][1], "ruff check ."),
    ] {
        assert_has(&fact.to_string(), &[words]);
        assert_has(&entry_at(&fact["line"]), &[words]);
    }

    let text = sandbox.remember();
    let words = text.split(|c: char| !c.is_alphanumeric());
    let cited: Vec<u64> = words
        .filter_map(|word| word.strip_prefix('L')?.parse().ok())
        .collect();
    assert!(cited.len() >= 3, "{text}");
    for line in cited {
        entry_at(&json!(line));
    }
}
