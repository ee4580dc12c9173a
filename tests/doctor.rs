//! `ctx doctor`.

use crate::support::{Sandbox, assert_has, assert_lacks, token};

/// https://github.com/gastownhall/beads/issues/806
#[test]
fn one_bad_file_hides_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write(".context/handovers/broken.md", "no front matter");
    sandbox.write(".context/ingest/closeouts/a-closeout.md", "---\nsha: a\nsha: b\n---\n");
    let unfolded = sandbox.closeout("09:00", "Tides.");
    sandbox.line("doctor").ok();
    sandbox.line("doctor --strict").fails(1);
    sandbox.write(".context/kb/notes.md", format!("one\ntwo {}\n", token()));
    let said = sandbox.line("doctor").fails(1);
    assert_has(
        &said,
        &[
            "handovers/broken.md:1: no front matter",
            "a-closeout.md:3: malformed: `sha` is given twice",
            &unfolded,
            "kb/notes.md:2: holds a secret (GitHub token)",
            "Summary: 2 warnings, 1 errors",
        ],
    );
    assert_lacks(&said, &["ghp_"]);
}

#[test]
fn staged_bytes_are_judged_and_old_errors_block_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("app/.context/LEARNINGS.md", token());
    sandbox.line("doctor --staged").ok();
    sandbox.git(&["add", "-A"]);
    sandbox.write("app/.context/LEARNINGS.md", "clean");
    assert_has(&sandbox.line("doctor --staged").fails(1), &["LEARNINGS.md:1"]);
    sandbox.git(&["commit", "-qm", "Leak"]);
    sandbox.write("app/.context/TASKS.md", "- [ ] Fine\n");
    sandbox.git(&["add", "app/.context/TASKS.md"]);
    assert_has(&sandbox.line("doctor --staged").ok(), &["1 warnings, 0 errors"]);
}
