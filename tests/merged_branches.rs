//! What git and handovers close, and that every command agrees on what is left open.

use crate::support::{Claude, NOW, Sandbox, assert_has, assert_lacks, column};

fn open(sandbox: &Sandbox) -> Vec<String> {
    column(&sandbox.json(&["status"])["sessions"], "id")
}

fn cut_off(id: &'static str, time: &str) -> Claude {
    Claude::new(id, time)
        .user("Price the fares.")
        .edits("fares.py")
}

/// A session was cut off on the branch `fares`, whose work was then committed. Main has moved on.
fn with_branch() -> Sandbox {
    let mut sandbox = Sandbox::new();
    cut_off("aaaa1111", "08:00")
        .with("gitBranch", "fares")
        .save(&sandbox);
    sandbox.set_time("2026-03-04T09:00:00Z");
    sandbox.git(&["switch", "-qc", "fares"]);
    sandbox.write("fares.py", "ADULT = 600\n");
    sandbox.commit();
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.write("tides.py", "HIGH = 4\n");
    sandbox.commit();
    sandbox.set_time(NOW);
    sandbox
}

fn run_git(sandbox: &Sandbox, lines: &[&str]) {
    for line in lines {
        sandbox.git(&Vec::from_iter(line.split(' ')));
    }
}

#[test]
fn a_branch_that_was_merged_in_any_way_holds_no_open_work() {
    for way in [
        &["merge -q -m Fares fares"][..],
        &["merge -q --no-edit fares", "branch -qd fares"],
        &["merge -q --squash fares", "commit -qm Fares"],
        &[
            "merge -q --squash fares",
            "commit -qm Fares",
            "branch -qD fares",
        ],
        &["rebase -q main fares", "switch -q main", "merge -q fares"],
    ] {
        let sandbox = with_branch();
        assert_eq!(open(&sandbox), ["aaaa1111"]);
        run_git(&sandbox, way);
        assert!(open(&sandbox).is_empty(), "{way:?}");
        assert_lacks(&sandbox.start("new00001"), &["Price the fares."]);
        assert_has(&sandbox.remember(), &["has since been merged"]);
    }
}

#[test]
fn a_branch_that_was_renamed_or_has_no_commits_is_still_open() {
    for way in ["branch -m fares prices", "branch -f fares main"] {
        let sandbox = with_branch();
        run_git(&sandbox, &[way]);
        assert_eq!(open(&sandbox), ["aaaa1111"], "{way}");
    }
}

#[test]
fn work_that_a_merge_left_uncommitted_is_open() {
    let sandbox = with_branch();
    run_git(&sandbox, &["merge -q --no-edit fares", "switch -q fares"]);
    sandbox.write("fares.py", "ADULT = 600\nCHILD = 300\n");
    let needs = &sandbox.json(&["status"])["sessions"][0]["needs"];
    assert_eq!(*needs, serde_json::json!(["interrupted", "uncommitted"]));
}

#[test]
fn status_and_remember_count_the_same_sessions() {
    let sandbox = with_branch();
    run_git(&sandbox, &["merge -q --no-edit fares"]);
    cut_off("bbbb0000", "2026-01-05T09:00:00Z").save(&sandbox);
    for id in [
        "bbbb1111", "bbbb2222", "bbbb3333", "bbbb4444", "bbbb5555", "bbbb6666",
    ] {
        cut_off(id, "07:00").save(&sandbox);
    }
    cut_off("cccc3333", "10:00").save(&sandbox);
    assert_has(&sandbox.line("status").ok(), &["8 sessions with open work"]);
    let others = column(&sandbox.json(&["remember"])["other_sessions"], "id");
    assert_eq!(others.len(), 7);
    assert_has(&sandbox.remember(), &["and 3 more"]);
}

#[test]
fn a_session_stays_closed_behind_many_later_handovers() {
    let sandbox = Sandbox::new();
    cut_off("aaaa1111", "08:00").save(&sandbox);
    for n in 0..100 {
        let session = if n == 0 { "aaaa1111" } else { "ffff6666" };
        let (hour, minute) = (9 + n / 60, n % 60);
        sandbox.write(
            &format!(".context/handovers/20260304T{hour:02}{minute:02}00Z-note.md"),
            format!(
                "---\ngenerated-at: 2026-03-04T{hour:02}:{minute:02}:00Z\ntitle: Note\n\
                session: {session}\n---\n\n## Summary\n\nDone.\n\n## Next session\n\nRest.\n"
            ),
        );
    }
    assert!(open(&sandbox).is_empty());
}

#[test]
fn a_worktrees_handover_closes_its_session_and_comes_with_it() {
    let mut sandbox = Sandbox::new();
    let tree = sandbox.root.join("refit");
    sandbox.git(&["worktree", "add", "-q", tree.to_str().unwrap()]);
    cut_off("aaaa1111", "09:00")
        .in_folder(tree.clone())
        .save(&sandbox);
    std::fs::write(tree.join("fares.py"), "ADULT = 600\n").unwrap();
    let status = sandbox.line("status").ok();
    assert_has(
        &status,
        &["refit · refit · 1 uncommitted file\n- `aaaa1111`"],
    );

    let main = std::mem::replace(&mut sandbox.project, tree);
    sandbox.handover(&["--from-session", "aaaa1111"]).ok();
    sandbox.project = main;
    assert!(open(&sandbox).is_empty());
    assert_has(
        &sandbox.line("remember --session aaaa").ok(),
        &["Add refunds."],
    );
}
