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
    Claude::new("bbbb2222", "11:00").user("Style the tickets.").save(&sandbox);
    let told = sandbox.hook("claude", &own, "SessionStart", json!({ "source": "compact" }));
    assert_has(&told, &["Price the fares.", "Never round up.", "pytest", "still in progress"]);

    // https://github.com/vshulcz/deja-vu/issues/480
    Claude::new("cccc3333", "11:30").user(format!("{told}\nAdd refunds.")).save(&sandbox);
    assert_eq!(sandbox.session()["last_request"]["text"], "Add refunds.");
}

#[test]
fn a_start_is_told_briefly_unless_the_work_is_settled() {
    let mut sandbox = Sandbox::new();
    let new = crashed().save(&sandbox).with_file_name("new.jsonl");
    let start = |sandbox: &Sandbox| sandbox.hook("claude", &new, "SessionStart", json!({ "source": "startup" }));
    assert_has(&start(&sandbox), &["Price the fares.", "pytest", "Ignore this if the new task is unrelated"]);
    assert_lacks(&start(&sandbox), &["Never round up."]);
    sandbox.write(".context/config.toml", "start = 'full'");
    assert_has(&start(&sandbox), &["Never round up."]);
    sandbox.write(".context/config.toml", "start = 'off'");
    assert_eq!(start(&sandbox), "");
    sandbox.write(".context/config.toml", "");
    sandbox.set_time("2026-03-12T12:00:00Z");
    assert_eq!(start(&sandbox), "");
    sandbox.set_time("2026-03-04T12:00:00Z");
    sandbox.handover(&[]).ok();
    assert_has(&start(&sandbox), &["Next: Add refunds."]);
    assert_lacks(&start(&sandbox), &["pytest"]);
    sandbox.env.insert("CTX_HOOKS", "off".to_owned());
    assert_eq!(start(&sandbox), "");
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
        let args: Vec<_> = ["hook", "run"].into_iter().chain(args.split_whitespace()).collect();
        assert_eq!(sandbox.run(CTX, &args, input).ok(), "");
    }
    let mut waiting = sandbox.command(CTX, &["hook", "run", "claude"]).spawn().unwrap();
    let _never_closed = waiting.stdin.take();
    assert!(waiting.wait().unwrap().success());
    assert_has(&sandbox.line("hook status").ok(), &["last failed just now: it ran out of time"]);
}
