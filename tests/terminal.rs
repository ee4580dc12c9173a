//! What a person at a terminal, or a script beside them, gets.

use serde_json::Value;

use crate::support::{Claude, Sandbox, assert_has, has_program, repository};

#[test]
fn a_failure_is_one_json_object() {
    let sandbox = Sandbox::new();
    for (line, says, hint) in [
        (
            "remember --session nobody --json",
            "no session has the id",
            "ctx session list --all",
        ),
        ("log --limit many --json", "invalid value 'many'", "--help"),
        ("browse --json", "needs a terminal", "ctx status"),
    ] {
        let failure: Value = serde_json::from_str(&sandbox.line(line).stdout).unwrap();
        assert_has(failure["error"]["message"].as_str().unwrap(), &[says]);
        assert_has(failure["error"]["hint"].as_str().unwrap(), &[hint]);
    }
    sandbox.write(".context/notes.md", "DB_PASSWORD=hunter2\n");
    let result: Value = serde_json::from_str(&sandbox.line("doctor --json").stdout).unwrap();
    assert_eq!(
        (&result["errors"], &result["error"]),
        (&1.into(), &Value::Null)
    );
}

#[test]
fn a_handovers_list_stays_a_list() {
    let sandbox = Sandbox::new();
    sandbox
        .ctx(&[
            "handover",
            "write",
            "Release",
            "--summary",
            "Built\nit.",
            "--next",
            "Then:\n1. Run the suite\n2. Tag v1",
        ])
        .ok();
    assert_has(
        &sandbox.remember(),
        &["Summary: Built it.\nNext: Then:\n  1. Run the suite\n  2. Tag v1\n"],
    );
}

#[test]
fn a_note_is_saved_once_and_is_something_to_recover() {
    let mut sandbox = Sandbox::new();
    let transcript = Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .edits("a.py")
        .save(&sandbox);
    sandbox.line("remember --save").ok();
    let note = sandbox.read(".context/memory/2026-03-04.md");
    sandbox.set_time("2026-03-04T11:00:00Z");
    sandbox.line("remember --save").ok();
    assert_eq!(sandbox.read(".context/memory/2026-03-04.md"), note);
    std::fs::remove_file(transcript).unwrap();
    assert_has(
        &sandbox.remember(),
        &["Price the fares.", "a note above says where work stood"],
    );
}

#[test]
fn shells_complete_values_and_session_ids() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .save(&sandbox);
    for (shell, file, script, offered) in [
        (
            "bash",
            "ctx.bash",
            "source \"$0\"; COMP_WORDS=(ctx resume a) COMP_CWORD=2; _clap_complete_ctx ctx a resume; echo $COMPREPLY",
            "aaaa1111",
        ),
        (
            "fish",
            "ctx.fish",
            "source $argv[1]; complete -C 'ctx session dismiss '",
            "aaaa1111",
        ),
        (
            "fish",
            "ctx.fish",
            "source $argv[1]; complete -C 'ctx remember --session '",
            "aaaa1111",
        ),
        (
            "fish",
            "ctx.fish",
            "source $argv[1]; complete -C 'ctx kb-ingest begin --pass-mode '",
            "triage",
        ),
    ] {
        if has_program(shell) {
            let path = repository("completions").join(file);
            assert_has(
                &sandbox
                    .run(shell, &["-c", script, path.to_str().unwrap()], "")
                    .ok(),
                &[offered],
            );
        }
    }
}
