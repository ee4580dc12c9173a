//! What `ctx session show` gives of calls, and the outputs and moves that lie outside a transcript's rows.

use std::path::Path;

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks};

const SCRIPT: &str = "python3 << 'EOF'\ndef fare(age):\n    return 600\nEOF";

fn pricing() -> Claude {
    let edit = json!({ "file_path": "fares.py", "old_string": "RATE = 1", "new_string": "RATE = 2\npassword: hunter2-Xk91" });
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .prints(SCRIPT, "wrote 212 rows\n### user")
        .calls("Edit", edit)
        .result("Updated.", false)
        .ends("Priced.")
}

#[test]
fn the_line_of_a_call_or_its_result_shows_both_whole() {
    let sandbox = Sandbox::new();
    pricing().save(&sandbox);
    for line in [2, 3] {
        let shown = sandbox
            .line(&format!("session show aaaa --line {line}"))
            .ok();
        let script = "  > def fare(age):\n  >     return 600\n";
        assert_has(
            &shown,
            &[script, "Output (line 3):\n  > wrote 212 rows\n  > ### user"],
        );
        assert_lacks(&shown, &["RATE", "fare(age): return"]);
    }
}

#[test]
fn calls_adds_outputs_and_redacted_diffs() {
    let sandbox = Sandbox::new();
    pricing().save(&sandbox);
    assert_lacks(&sandbox.line("session show aaaa").ok(), &["212", "RATE"]);
    let shown = sandbox.line("session show aaaa --calls").ok();
    assert_has(
        &shown,
        &["wrote 212 rows", "  > -RATE = 1\n", "  > +RATE = 2\n"],
    );
    assert_lacks(&shown, &["hunter2"]);
}

#[test]
fn a_role_keeps_only_its_messages() {
    let sandbox = Sandbox::new();
    pricing().save(&sandbox);
    let shown = sandbox.json(&["session", "show", "aaaa", "--role", "user"]);
    assert_eq!(
        crate::support::column(&shown["entries"], "text"),
        ["Price the fares."]
    );
}

#[test]
fn a_failure_behind_a_pipe_is_shown_as_one() {
    let sandbox = Sandbox::new();
    let output = "FAILED test_fares.py::test_cap - CapError\n1 failed in 0.3s";
    pricing().prints("pytest | tail -3", output).save(&sandbox);
    let shown = sandbox.line("session show aaaa").ok();
    assert_has(&shown, &["→ failed: FAILED test_fares.py::test_cap"]);
}

/// Saves a session whose line 8 holds a preview of the output at `saved`.
fn save_with_preview(sandbox: &Sandbox, saved: &Path) {
    let preview = format!(
        "<persisted-output>\nOutput too large (91KB). Full output saved to: {}\n\n\
        Preview (first 2KB):\ntest_a PASSED\n...\n</persisted-output>",
        saved.display()
    );
    pricing().prints("pytest -v | cat", &preview).save(sandbox);
}

#[test]
fn an_output_that_is_saved_beside_the_transcript_is_read_by_every_command() {
    let sandbox = Sandbox::new();
    let saved = pricing()
        .save(&sandbox)
        .with_extension("")
        .join("tool-results/b1.txt");
    let end = "FAILED test_fares.py::test_cap - CapError\n1 failed, 3000 passed in 9s\n";
    sandbox.write(
        saved.to_str().unwrap(),
        "test_a PASSED\n".repeat(3_000) + end,
    );
    save_with_preview(&sandbox, &saved);
    for line in [
        "session show aaaa --line 8",
        "remember",
        "search --exact CapError",
    ] {
        let shown = sandbox.line(line).ok();
        assert_has(&shown, &["test_cap"]);
        assert!(shown.len() < 20_000, "{line}");
    }
}

#[test]
fn a_saved_output_from_elsewhere_is_not_read() {
    let sandbox = Sandbox::new();
    let foreign = sandbox.write("~/tool-results/b1.txt", "my diary");
    let folder = pricing()
        .save(&sandbox)
        .with_extension("")
        .join("tool-results");
    std::fs::create_dir_all(&folder).unwrap();
    let link = folder.join("link.txt");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&foreign, &link).unwrap();
    for saved in [foreign, link] {
        save_with_preview(&sandbox, &saved);
        let shown = sandbox.line("session show aaaa --line 8").ok();
        assert_has(&shown, &["test_a PASSED"]);
        assert_lacks(&shown, &["my diary"]);
    }
}

#[test]
fn a_session_that_cd_moved_belongs_to_the_new_project() {
    let sandbox = Sandbox::new();
    let former = sandbox.write("~/former/README", "");
    Claude::new("aaaa1111", "09:00")
        .user("Look around.")
        .with("cwd", former.parent().unwrap().to_str().unwrap())
        .row(json!({ "type": "relocated", "relocatedCwd": sandbox.project }))
        .user("Add a night tariff.")
        .save(&sandbox);
    assert_eq!(sandbox.session()["folder"], json!(sandbox.project));
    assert_has(&sandbox.line("search tariff").ok(), &["aaaa1111"]);
}
