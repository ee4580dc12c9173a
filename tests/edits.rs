//! An edit loses no byte and hides no text, or it is refused.

use std::fs;

use crate::support::{Sandbox, assert_has};

const TASKS: &str = ".context/TASKS.md";

#[test]
fn an_edit_that_would_spoil_the_file_is_refused() {
    let full = vec![b'a'; (16 << 20) - 4];
    let spoilable: [&[u8]; 4] = [
        b"- [ ] P\xc3\xa2t\xe9\n",
        b"\xef\xbb\xbf- [ ] Pat\xe9\n",
        b"-\0 \0a\0\n\0",
        &full,
    ];
    for old in spoilable {
        let sandbox = Sandbox::bare();
        let path = sandbox.write(TASKS, old);
        assert_has(&sandbox.line("add task 港").fails(1), &["TASKS.md"]);
        assert!(fs::read(path).unwrap() == old);
    }
}

#[test]
fn a_file_of_mixed_encodings_keeps_its_bytes() {
    let (sandbox, old) = (Sandbox::bare(), b"- [ ] P\xc3\xa2t\xe9\n");
    let path = sandbox.write(TASKS, old);
    sandbox.line("add task Sail").ok();
    let new = fs::read(path).unwrap();
    assert!(new.starts_with(b"- [ ] Sail") && new.ends_with(old));
}

#[test]
fn no_task_is_added_where_it_would_not_be_read() {
    for old in ["# Tasks\n\n```\nopen\n", "# Tasks\n\n<!-- open\n"] {
        let sandbox = Sandbox::bare();
        sandbox.write(TASKS, old);
        if sandbox.line("add task Sail").code == 0 {
            assert_has(&sandbox.json(&["remember"])["tasks"].to_string(), &["Sail"]);
        } else {
            assert_eq!(sandbox.read(TASKS), old);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_closeout_and_its_ledger_row_agree_whichever_sync_fails() {
    // Some containers do not let one process trace another.
    if !crate::support::has_program("strace")
        || Sandbox::bare().run("strace", &["true"], "").code != 0
    {
        return;
    }
    for nth in 1..=8 {
        let sandbox = Sandbox::bare();
        sandbox.line("init").ok();
        let fault = format!("-f -o /dev/null -e inject=fsync:error=EIO:when={nth}");
        let line = format!(
            "{fault} ctx kb-ingest closeout --pass-mode triage --reason new \
             --coverage CHART=admitted --changed Listed --next Read"
        );
        sandbox.run("strace", &line.split(' ').collect::<Vec<_>>(), "");
        sandbox.line("doctor --fix");
        let ledger = fs::read_to_string(sandbox.path(".context/kb/source-coverage.md"));
        let rows = ledger.unwrap_or_default().matches("CHART").count();
        assert_eq!(rows, sandbox.names("ingest/closeouts").len(), "sync {nth}");
        assert!(nth < 8 || rows == 1);
    }
}
