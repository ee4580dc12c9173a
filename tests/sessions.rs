//! `ctx session list` and `ctx session show`.

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, lines};

#[test]
fn a_sub_agent_is_folded_under_its_parent_and_its_edits_count() {
    let sandbox = Sandbox::new();
    let talk = Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .calls("Agent", json!({ "description": "Find users" }));
    let path = talk
        .result("ok", false)
        .fails("make", "Error: no rule")
        .ends("Priced.")
        .save(&sandbox);
    let child = Claude::new("aaaa1111", "09:01")
        .user("List the users of fare().")
        .edits("users.md")
        .ends("Only the kiosk.")
        .rows
        .into_iter()
        .map(|mut row| {
            (row["isSidechain"], row["agentId"], row["cwd"]) =
                (json!(true), json!("b7"), json!(sandbox.project));
            row
        });
    sandbox.write(
        path.with_extension("")
            .join("subagents/agent-b7.jsonl")
            .to_str()
            .unwrap(),
        lines(child),
    );
    insta::assert_snapshot!(sandbox.line("session list").ok(), @r#"
    - `aaaa1111` "Price the fares."
      finished · claude · 2 hours ago · 1 sub-agent
    "#);
    let shown = sandbox.line("session show aaaa").ok();
    assert_has(
        &shown,
        &[
            "### user · 09:00 · line 1\n> Price the fares.",
            "- Sub-agent (`ctx session show agent-b7`): \"List the users of fare().\" → \"Only the kiosk.\"",
            "- `make` → failed: Error: no rule",
        ],
    );
    assert_has(
        &sandbox.line("session show agent-b7").ok(),
        &["### parent agent"],
    );
    assert_eq!(sandbox.session()["files_edited"][0]["path"], "users.md");
}

#[test]
fn a_long_session_comes_in_pages() {
    let sandbox = Sandbox::new();
    (0..30)
        .fold(Claude::new("aaaa1111", "09:00"), |talk, n| {
            talk.user(format!("Question {n}."))
                .ends(&"word ".repeat(300))
        })
        .save(&sandbox);
    let first = sandbox.line("session show").ok();
    assert_has(
        &first,
        &[
            "Question 0.",
            "Page 1 of 3. Next: `ctx session show aaaa1111 --page 2`",
        ],
    );
    assert_lacks(&first, &["Question 29."]);
    assert_has(
        &sandbox.line("session show --page last").ok(),
        &["Question 29."],
    );
    assert_has(
        &sandbox.line("session show --line 41").ok(),
        &["line 41\n> Question 20."],
    );
    assert_has(
        &sandbox.line("session show --page 9").fails(1),
        &["only 3 pages"],
    );
}

#[test]
fn an_unclear_id_is_refused() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("One thing.")
        .save(&sandbox);
    Claude::new("aaaa2222", "10:00")
        .in_folder(sandbox.root.join("other"))
        .user("Another thing.")
        .save(&sandbox);
    Claude::new("aaaa2333", "10:00")
        .in_folder(sandbox.root.join("other"))
        .user("A third.")
        .save(&sandbox);
    assert_eq!(
        sandbox.json(&["session", "list"])["sessions"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(
        sandbox.json(&["session", "list", "--all"])["sessions"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    assert_has(
        &sandbox.line("remember --session aaaa2").fails(1),
        &["aaaa2222, aaaa2333"],
    );
    assert_has(
        &sandbox.line("session show ffff").fails(1),
        &["ctx session list"],
    );
}
