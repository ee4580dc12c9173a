//! What `ctx hook run` tells an agent at each moment.

use serde_json::json;

use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks};

fn crashed() -> Claude {
    Claude::new("aaaa1111", "09:00")
        .user("Never round up.")
        .ends("Noted.")
        .user("Price the fares.")
        .fails("pytest", "KeyError: 3")
}

#[test]
fn a_compaction_brings_back_this_session_whole() {
    let sandbox = Sandbox::new();
    let own = crashed().save(&sandbox);
    Claude::new("bbbb2222", "11:00")
        .user("Style the tickets.")
        .save(&sandbox);
    let told = sandbox.hook(
        "claude",
        &own,
        "SessionStart",
        json!({ "source": "compact" }),
    );
    assert_has(
        &told,
        &[
            "Price the fares.",
            "Never round up.",
            "pytest",
            "still in progress",
        ],
    );

    // https://github.com/vshulcz/deja-vu/issues/480
    Claude::new("cccc3333", "11:30")
        .user(format!("{told}\nAdd refunds."))
        .save(&sandbox);
    assert_eq!(sandbox.session()["last_request"]["text"], "Add refunds.");
}

#[test]
fn a_start_is_told_briefly_unless_the_work_is_settled() {
    let mut sandbox = Sandbox::new();
    let new = crashed().save(&sandbox).with_file_name("new.jsonl");
    let start = |sandbox: &Sandbox| {
        sandbox.hook(
            "claude",
            &new,
            "SessionStart",
            json!({ "source": "startup" }),
        )
    };
    assert_has(
        &start(&sandbox),
        &[
            "Price the fares.",
            "pytest",
            "Ignore this if the new task is unrelated",
        ],
    );
    assert_has(&start(&sandbox), &["user: Never round up."]);
    assert_lacks(&start(&sandbox), &["### Sources"]);
    sandbox.write(".context/config.toml", "start = 'full'");
    assert_has(&start(&sandbox), &["### Sources"]);
    sandbox.write(".context/config.toml", "start = 'off'");
    assert_eq!(start(&sandbox), "");
    sandbox.write(".context/config.toml", "");
    sandbox.set_time("2026-03-12T12:00:00Z");
    assert_eq!(start(&sandbox), "");
    sandbox.set_time("2026-03-04T12:00:00Z");
    sandbox.handover(&["--no-fold"]).ok();
    assert_has(&start(&sandbox), &["pytest"]);
    sandbox.handover(&[]).ok();
    assert_has(&start(&sandbox), &["Next: Add refunds."]);
    assert_lacks(&start(&sandbox), &["pytest"]);
    sandbox.env.insert("CTX_HOOKS", "off".to_owned());
    assert_eq!(start(&sandbox), "");
}

#[test]
fn a_start_is_told_of_an_old_session_once_that_is_resumed() {
    let sandbox = Sandbox::new();
    let old = Claude::new("aaaa1111", "2025-03-04T09:00:00Z")
        .user("Price the fares.")
        .edits("fares.py");
    old.save_long_ago(&sandbox);
    assert_eq!(sandbox.start("bbbb2222"), "");

    let mut resumed = old.user("Add refunds.").edits("refunds.py");
    for row in resumed.rows.iter_mut().rev().take(3) {
        row["timestamp"] = json!("2026-03-04T11:00:00Z");
    }
    resumed.save(&sandbox);
    assert_has(&sandbox.start("cccc3333"), &["Add refunds."]);
}

#[test]
fn a_prompt_is_answered_once_and_only_when_the_context_cannot() {
    let sandbox = Sandbox::new();
    let old = crashed()
        .ends("The refund table is called ferry_refunds.")
        .save(&sandbox);
    let prompt = |path: &std::path::Path, text: &str| {
        sandbox.hook(
            "claude",
            path,
            "UserPromptSubmit",
            json!({ "prompt": text }),
        )
    };
    let new = old.with_file_name("new.jsonl");
    assert_eq!(prompt(&new, "add a continue statement"), "");
    assert_has(&prompt(&new, "continue"), &["Price the fares."]);
    assert_eq!(
        [
            prompt(&new, "continue"),
            prompt(&old, "continue"),
            prompt(&old, "what did we call the refund table?")
        ],
        ["", "", ""]
    );
    let other = Claude::new("bbbb2222", "11:00")
        .user("Style the tickets.")
        .ends("Styled.")
        .save(&sandbox);
    assert_has(
        &prompt(&other, "what did we call the refund table?"),
        &["ferry_refunds"],
    );
    assert_eq!(prompt(&other, "what did we call the refund table?"), "");
}

#[test]
fn a_compaction_is_answered_once_whether_or_not_it_was_announced() {
    let sandbox = Sandbox::new();
    let path = crashed().save(&sandbox);
    let prompt = || {
        sandbox.hook(
            "claude",
            &path,
            "UserPromptSubmit",
            json!({ "prompt": "Add refunds." }),
        )
    };
    assert_has(
        &sandbox.hook(
            "claude",
            &path,
            "SessionStart",
            json!({ "source": "compact" }),
        ),
        &["Price the fares."],
    );
    crashed().compacts().save(&sandbox);
    assert_eq!(prompt(), "");
    crashed()
        .compacts()
        .user("Add refunds.")
        .compacts()
        .save(&sandbox);
    assert_has(&prompt(), &["Never round up."]);
    assert_eq!(prompt(), "");
}

#[test]
fn gemini_is_told_by_the_next_hook_what_it_would_have_dropped() {
    let sandbox = Sandbox::new();
    crashed().save(&sandbox);
    let message =
        |id: &str, kind: &str, text: &str| json!({ "id": id, "type": kind, "content": text });
    let mut records = vec![json!({ "sessionId": "gem", "projectHash": "x" })];
    let path = sandbox.write(
        "~/.gemini/tmp/cafe/chats/gem.jsonl",
        crate::support::lines(records.clone()),
    );
    sandbox.write(
        "~/.gemini/tmp/cafe/.project_root",
        sandbox.project.to_str().unwrap(),
    );
    assert_eq!(
        sandbox.hook(
            "gemini",
            &path,
            "SessionStart",
            json!({ "source": "clear" })
        ),
        ""
    );
    assert_has(
        &sandbox.hook(
            "gemini",
            &path,
            "BeforeAgent",
            json!({ "prompt": "Style the tickets." }),
        ),
        &["Price the fares."],
    );
    records.extend([
        message("a", "user", "Style the tickets."),
        message("b", "user", "<state_snapshot>Lost.</state_snapshot>"),
    ]);
    std::fs::write(&path, crate::support::lines(records)).unwrap();
    assert_has(
        &sandbox.hook("gemini", &path, "AfterTool", json!({})),
        &["> Style the tickets."],
    );
    assert_eq!(
        sandbox.hook(
            "gemini",
            &path,
            "BeforeAgent",
            json!({ "prompt": "Go on." })
        ),
        ""
    );
}

#[test]
fn a_resume_is_told_only_what_changed_in_the_repository() {
    let sandbox = Sandbox::new();
    let path = crashed().save(&sandbox);
    let resume = || {
        sandbox.hook(
            "claude",
            &path,
            "SessionStart",
            json!({ "source": "resume" }),
        )
    };
    assert_eq!(resume(), "");
    sandbox.commit();
    assert_has(&resume(), &["Commit ", "\"Work\""]);
    assert_lacks(&resume(), &["Price the fares."]);
}

#[test]
fn a_hook_that_is_installed_twice_speaks_once() {
    let sandbox = Sandbox::new();
    let path = crashed().save(&sandbox);
    for command in ["hook install claude", "hook install claude --user"] {
        sandbox.line(command).ok();
    }
    let told = [0, 1].map(|_| {
        sandbox
            .hook(
                "claude",
                &path,
                "SessionStart",
                json!({ "source": "compact" }),
            )
            .is_empty()
    });
    assert_eq!(told, [false, true]);
}

/// https://github.com/thedotmack/claude-mem/issues/2392
#[test]
fn a_hook_exits_0_whatever_it_is_given_and_logs_why() {
    let sandbox = Sandbox::new();
    for (args, input) in [
        ("claude", ""),
        ("claude", "{\"hook_event_name\":7}"),
        ("nobody", "{}"),
        ("claude --bogus", "{}"),
        ("", "{}"),
        ("claude -C missing", "{}"),
    ] {
        let args: Vec<_> = ["hook", "run"]
            .into_iter()
            .chain(args.split_whitespace())
            .collect();
        assert_eq!(sandbox.run(CTX, &args, input).ok(), "");
    }
    let mut waiting = sandbox
        .command(CTX, &["hook", "run", "claude"])
        .spawn()
        .unwrap();
    let _never_closed = waiting.stdin.take();
    assert!(waiting.wait().unwrap().success());
    assert_has(
        &sandbox.line("hook status").ok(),
        &["last failed just now: it ran out of time"],
    );
}

#[test]
fn an_old_compaction_is_no_news_to_a_hook_that_has_lost_its_marks() {
    let sandbox = Sandbox::new();
    let talk = Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .compacts()
        .user("Add refunds.")
        .ends("Done.");
    let path = talk.user("Add receipts.").ends("Done.").save(&sandbox);
    assert_eq!(
        sandbox.hook(
            "claude",
            &path,
            "UserPromptSubmit",
            json!({ "prompt": "add dogs" })
        ),
        ""
    );
}
