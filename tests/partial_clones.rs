//! In a partial clone, `log` and `blame` are right or say what is missing, and fetch nothing.

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column, token};

const HALF: &str = "def child_fare(adult_fare):\n    discounted = adult_fare // 2\n    return round_to_cents(discounted)\n";
const DOGS: &str = "def dog_fare(deck_name):\n    surcharge = DECK_PRICES[deck_name]\n    return surcharge + DOG_BASE_FARE\n";

/// A clone of three commits: an agent's `fares.py`, a line added to it by hand, and the agent's `dogs.py`.
fn clone_with(filter: &str) -> Sandbox {
    let mut sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price children and dogs.")
        .calls("Write", json!({ "file_path": "fares.py", "content": HALF }))
        .result("ok", false)
        .calls("Write", json!({ "file_path": "dogs.py", "content": DOGS }))
        .result("ok", false)
        .save(&sandbox);
    for (time, subject, name, text) in [
        ("09:10", "Children", "fares.py", HALF),
        ("09:11", "By hand", "fares.py", &format!("{HALF}x = 1\n")),
        ("09:12", "Dogs", "dogs.py", DOGS),
    ] {
        sandbox.set_time(&format!("2026-03-04T{time}:00Z"));
        sandbox.write(name, text);
        sandbox.git(&["add", "-A"]);
        sandbox.git(&["commit", "-qm", subject]);
    }
    sandbox.git(&["config", "uploadpack.allowFilter", "true"]);
    let origin = sandbox.root.join("origin");
    std::fs::rename(&sandbox.project, &origin).unwrap();
    std::fs::create_dir(&sandbox.project).unwrap();
    let url = format!("file://{}", origin.display());
    sandbox.git(&["clone", "-q", "--filter", filter, &url, "."]);
    sandbox
}

fn linked_subjects(sandbox: &Sandbox) -> Vec<String> {
    let mut log = sandbox.json(&["log"]);
    let commits = log["commits"].as_array_mut().unwrap();
    commits.retain(|commit| commit["sessions"] != json!([]));
    column(&log["commits"], "subject")
}

#[test]
fn without_old_blobs_only_whole_commits_are_compared_with_edits() {
    let sandbox = clone_with("blob:none");
    let objects = sandbox.git(&["count-objects", "-v"]);
    assert_eq!(linked_subjects(&sandbox), ["Dogs"]);
    let gap = sandbox.line("log").stderr;
    assert_has(&gap, &["the changes of 2 commits are missing"]);
    assert_has(&sandbox.line("blame dogs.py").ok(), &["Dogs", "3 of 3"]);
    let error = sandbox.line("blame fares.py").fails(1);
    assert_has(&error, &["partial clone", "`git blame FILE`"]);
    assert_eq!(sandbox.git(&["count-objects", "-v"]), objects);

    sandbox.git(&["blame", "fares.py"]);
    assert_has(
        &sandbox.line("blame fares.py").ok(),
        &["Children", "By hand"],
    );
    assert_eq!(linked_subjects(&sandbox), ["Dogs", "Children"]);
    assert_eq!(sandbox.line("log").stderr, "");
}

#[test]
fn without_old_trees_the_log_of_a_path_counts_what_it_leaves_out() {
    let sandbox = clone_with("tree:0");
    let log = sandbox.line("log -- fares.py");
    assert_has(&log.stderr, &["leaves out 4 commits", "partial clone"]);
    assert_lacks(&log.ok(), &["Dogs"]);
    assert_has(&sandbox.line("blame dogs.py").fails(1), &["partial clone"]);

    sandbox.git(&["log", "--", "fares.py"]);
    let log = sandbox.json(&["log", "--limit", "9"]);
    assert_eq!(log["commits"].as_array().unwrap().len(), 4);
    let log = sandbox.line("log -- fares.py");
    assert_lacks(&log.stderr, &["leaves out"]);
    assert_has(&log.ok(), &["By hand", "Children", "of 2 commits"]);
}

#[test]
fn records_outside_a_sparse_checkout_block_no_commit_but_a_secret_does() {
    let mut sandbox = Sandbox::new();
    sandbox.line("init").ok();
    sandbox.commit();
    sandbox.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", sandbox.project.display());
    sandbox.git(&[
        "clone",
        "-q",
        "--filter=blob:none",
        "--sparse",
        &url,
        "../sparse",
    ]);
    sandbox.project = sandbox.root.join("sparse");

    let check = |text: &str| {
        sandbox.write(".context/notes.md", text);
        sandbox.git(&["add", "--sparse", ".context/notes.md"]);
        sandbox.line("doctor --staged")
    };
    assert_has(&check("Sail hourly.\n").ok(), &["this partial clone lacks"]);
    check(&token()).fails(1);
}

#[test]
fn a_rename_that_cannot_be_followed_is_warned_of() {
    let mut sandbox = Sandbox::new();
    sandbox.write("fares.py", HALF);
    sandbox.commit();
    sandbox.git(&["mv", "fares.py", "prices.py"]);
    sandbox.write("prices.py", format!("{HALF}x = 1\n"));
    sandbox.commit();
    sandbox.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", sandbox.project.display());
    sandbox.git(&["clone", "-q", "--filter=blob:none", &url, "../clone"]);
    sandbox.project = sandbox.root.join("clone");
    let warning = sandbox.line("blame prices.py").stderr;
    assert_has(&warning, &["renames were not followed"]);
}
