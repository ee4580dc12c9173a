//! Git as teams use it: rewritten commits, deleted branches, sparse checkouts and submodules.

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, column};

fn commit(sandbox: &Sandbox, file: &str, subject: &str) {
    sandbox.write(file, format!("{subject}\n"));
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-qm", subject]);
}

fn git(sandbox: &Sandbox, lines: &[&str]) {
    for line in lines {
        sandbox.git(&line.split(' ').collect::<Vec<_>>());
    }
}

/// The ways in which the branch `fares` gets new ids, after which its work is checked out.
const REWRITES: [&[&str]; 3] = [
    &["rebase -q main"],
    &["switch -q main", "cherry-pick main..fares"],
    &[
        "switch -q main",
        "merge -q --squash fares",
        "commit -qm Squashed",
        "branch -qD fares",
    ],
];

/// `work` is done on `fares`, after one commit, while `main` gains a commit of its own.
fn on_a_branch(work: impl Fn(&Sandbox)) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.git(&["branch", "fares"]);
    sandbox.set_time("2026-03-04T07:00:00Z");
    commit(&sandbox, "tides.py", "Add tides");
    sandbox.git(&["switch", "-q", "fares"]);
    sandbox.set_time("2026-03-04T08:00:00Z");
    commit(&sandbox, "fares.py", "Halve the fares");
    work(&sandbox);
    sandbox.set_time("2026-03-04T09:00:00Z");
    sandbox
}

fn since_handover(sandbox: &Sandbox) -> Vec<String> {
    column(
        &sandbox.json(&["remember"])["repository"]["commits_since_handover"],
        "subject",
    )
}

#[test]
fn rewritten_commits_are_not_new_since_the_handover() {
    for rewrite in REWRITES {
        let sandbox = on_a_branch(|sandbox| drop(sandbox.handover(&[]).ok()));
        git(&sandbox, rewrite);
        assert_eq!(since_handover(&sandbox), ["Add tides"], "{rewrite:?}");
    }
    let sandbox = on_a_branch(|sandbox| drop(sandbox.handover(&[]).ok()));
    git(&sandbox, &["add -A", "commit -q --amend -m Reworded"]);
    commit(&sandbox, "fares.py", "Round them");
    assert_eq!(since_handover(&sandbox), ["Round them"]);
}

fn start_building(sandbox: &Sandbox) {
    sandbox.line("state init fares tweak").ok();
    sandbox.write(".context/changes/fares/proposal.md", "Halve them.\n");
    sandbox.write(".context/changes/fares/tasks.md", "- [ ] 1.1 Halve them\n");
    sandbox.line("state transition fares open-complete").ok();
    sandbox.line("state set fares isolation=branch build_mode=subagent-driven-development subagent_dispatch=confirmed").ok();
    sandbox
        .line("state checkpoint fares --stage task-review --commit HEAD")
        .ok();
    sandbox.commit();
}

#[test]
fn a_checkpoint_finds_its_commit_after_a_rewrite_and_in_a_new_clone() {
    let is_found = |sandbox: &Sandbox| {
        sandbox.json(&["state", "check", "fares", "--recover"])["commit_in_branch"] == true
    };
    for rewrite in REWRITES {
        let sandbox = on_a_branch(start_building);
        git(&sandbox, rewrite);
        assert!(is_found(&sandbox), "{rewrite:?}");
    }

    let mut sandbox = on_a_branch(start_building);
    git(
        &sandbox,
        &["rebase -q main", "clone -q --no-local . ../clone"],
    );
    sandbox.project = sandbox.root.join("clone");
    assert!(is_found(&sandbox));

    let sandbox = on_a_branch(start_building);
    git(&sandbox, &["switch -q main", "cherry-pick fares"]);
    assert!(!is_found(&sandbox));
}

#[test]
fn a_change_can_be_finished_once_its_branch_is_squashed_and_deleted() {
    let sandbox = on_a_branch(start_building);
    git(&sandbox, &REWRITES[2][..3]);
    sandbox.write(".context/changes/fares/tasks.md", "- [x] 1.1 Halve them\n");
    let finish = || sandbox.line("state transition fares build-complete");
    assert_has(
        &finish().fails(1),
        &["ctx state set fares isolation current"],
    );
    sandbox.git(&["branch", "-qD", "fares"]);
    finish().ok();
}

#[test]
fn no_setting_of_git_hides_a_sessions_work() {
    let hidings: [(&[&str], &str); 5] = [
        (&["config status.showUntrackedFiles no"], "deck/new.py"),
        (&["sparse-checkout set hold"], "deck/rail.py"),
        (&["sparse-checkout set --sparse-index hold"], "deck/rail.py"),
        (&["sparse-checkout set --sparse-index hold"], "deck/new.py"),
        (
            &[
                "-c protocol.file.allow=always submodule -q add ./ lib",
                "commit -qm Lib",
                "config submodule.lib.ignore all",
            ],
            "lib/deck/rail.py",
        ),
    ];
    for (setup, path) in hidings {
        let sandbox = Sandbox::new();
        commit(&sandbox, "deck/rail.py", "Add a rail");
        commit(&sandbox, "deck/bench.py", "Add a bench");
        git(&sandbox, setup);
        sandbox.write(path, "painted = True\n");
        Claude::new("aaaa1111", "09:00")
            .user("Paint it.")
            .edits(path)
            .save(&sandbox);
        let uncommitted = &sandbox.json(&["remember"])["repository"]["uncommitted"];
        assert_eq!(
            *uncommitted,
            json!([{ "path": path, "this_session": true }]),
            "{setup:?}"
        );
    }
}
