//! The handover that a hook writes by itself.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Claude, Sandbox, assert_has, column};

const SETTINGS: &str = "~/.config/ctx/config.toml";
const ON: &str = "checkpoint = true\n";

fn turned_on() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, ON);
    sandbox
}

fn talk() -> Claude {
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .edits("fares.py")
}

/// Ends the session, and returns the names of all handovers.
fn end(sandbox: &Sandbox, transcript: &Path) -> Vec<String> {
    let reason = json!({ "reason": "other" });
    assert_eq!(sandbox.hook("claude", transcript, "SessionEnd", reason), "");
    sandbox.names("handovers")
}

fn compact(sandbox: &Sandbox, transcript: &Path) -> Vec<String> {
    let source = json!({ "source": "compact" });
    let told = sandbox.hook("claude", transcript, "SessionStart", source);
    assert_has(&told, &["Price the fares."]);
    sandbox.names("handovers")
}

#[test]
fn it_is_off_by_default_and_a_project_cannot_turn_it_on() {
    let sandbox = Sandbox::new();
    let transcript = talk().compacts().save(&sandbox);
    compact(&sandbox, &transcript);
    end(&sandbox, &transcript);
    assert!(!sandbox.path(".context").exists());

    sandbox.write(".context/config.toml", ON);
    assert!(compact(&sandbox, &transcript).is_empty());
    assert!(end(&sandbox, &transcript).is_empty());
    assert_has(&sandbox.line("doctor").stdout, &["only your own settings"]);
}

#[test]
fn the_same_work_is_never_written_twice_and_new_work_replaces_nothing() {
    let mut sandbox = turned_on();
    let first = compact(&sandbox, &talk().compacts().save(&sandbox));
    assert_eq!(first.len(), 1);
    let path = format!(".context/handovers/{}", first[0]);
    let text = sandbox.read(&path);
    assert_has(&text, &["automatic: true", "aaaa1111", "Price the fares."]);

    sandbox.set_time("2026-03-04T12:30:00Z");
    let again = talk().compacts().compacts();
    assert_eq!(compact(&sandbox, &again.save(&sandbox)), first);
    assert_eq!(end(&sandbox, &again.save(&sandbox)), first);

    let later = again.user("Add refunds.").edits("refunds.py");
    assert_eq!(end(&sandbox, &later.save(&sandbox)).len(), 2);
    assert_eq!(sandbox.read(&path), text);
}

#[test]
fn it_closes_no_session_and_folds_no_closeout() {
    let sandbox = turned_on();
    let closeout = sandbox.closeout("08:00", "Tides.");
    assert_eq!(end(&sandbox, &talk().save(&sandbox)).len(), 1);
    let status = sandbox.json(&["status"]);
    assert_eq!(column(&status["sessions"], "id"), ["aaaa1111"]);
    assert_eq!(column(&status["closeouts"], "name"), [closeout]);
    assert_has(&sandbox.start("new00001"), &["interrupted"]);
}

#[test]
fn it_is_skipped_while_another_writer_holds_the_lock() {
    let sandbox = turned_on();
    let transcript = talk().save(&sandbox);
    let lock = std::fs::File::open(sandbox.write(".context/state/lock", "")).unwrap();
    lock.lock().unwrap();
    assert!(end(&sandbox, &transcript).is_empty());
    drop(lock);
    assert_eq!(end(&sandbox, &transcript).len(), 1);
}

#[test]
fn doctor_names_an_install_without_the_end_event_while_it_is_on() {
    for (file, mend) in [
        (".claude/settings.json", "hook install claude"),
        ("~/.claude/settings.json", "hook install claude --user"),
    ] {
        let sandbox = Sandbox::new();
        let runs =
            |command: &str| json!([{ "hooks": [{ "type": "command", "command": command }] }]);
        let ours = runs("ctx hook run claude ; exit 0");
        let hooks =
            json!({ "SessionStart": ours, "UserPromptSubmit": ours, "SessionEnd": runs("tidy") });
        let fixes = || {
            let report = sandbox.json(&["doctor"]);
            let results = report["results"].as_array().unwrap().iter();
            let outdated = results.filter(|result| result["name"] == "hook-outdated");
            column(&outdated.cloned().collect::<Value>(), "fix")
        };
        sandbox.write(SETTINGS, ON);
        assert!(fixes().is_empty());
        sandbox.write(file, json!({ "hooks": hooks }).to_string());
        assert_eq!(fixes(), [format!("run `ctx {mend}`")]);
        sandbox.write(SETTINGS, "");
        assert!(fixes().is_empty());

        sandbox.write(SETTINGS, ON);
        sandbox.line(mend).ok();
        assert!(fixes().is_empty());
    }
}

#[test]
fn it_does_not_stand_in_for_a_handover_that_somebody_wrote() {
    let sandbox = turned_on();
    sandbox
        .line("handover write Tides --summary Charted. --next Sail.")
        .ok();
    assert_eq!(end(&sandbox, &talk().save(&sandbox)).len(), 2);
    assert_eq!(sandbox.json(&["remember"])["handover"]["title"], "Tides");
}
