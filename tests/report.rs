//! `ctx report`.

use serde_json::json;

use crate::history::writes;
use crate::support::{Claude, Sandbox, assert_has, assert_lacks, column};

/// Adds to `session` an edit of `path` and its commit, which is made at `time`.
fn committing(sandbox: &mut Sandbox, session: Claude, path: &str, time: &str) -> Claude {
    let subject = format!("Change {path}");
    sandbox.write(path, "changed\n");
    sandbox.set_time(&format!("2026-03-04T{time}:00Z"));
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-qm", &subject]);
    let id = sandbox.git(&["rev-parse", "--short", "HEAD"]);
    sandbox.set_time("2026-03-04T12:00:00Z");
    session.edits(path).prints(
        &format!("git commit -am '{subject}'"),
        &format!("[main {}] {subject}", id.trim()),
    )
}

#[test]
fn a_range_has_only_the_requests_behind_its_commits() {
    let mut sandbox = Sandbox::new();
    let session = Claude::new("aaaa1111", "09:00").user("Paint the gangway.");
    let session = committing(&mut sandbox, session, "gangway.py", "09:04").ends("Painted.");
    sandbox.git(&["switch", "-qc", "fares"]);
    let session = session.user("Let children pay half.");
    committing(&mut sandbox, session, "fares.py", "09:10")
        .prints("pytest -q", "12 passed in 0.3s")
        .ends("Halved.")
        .user("Now rename the harbour table.")
        .ends("Which name?")
        .save(&sandbox);

    let work = &sandbox.json(&["report", "HEAD~1..fares"])["work"];
    assert_eq!(column(work, "branch"), ["fares"]);
    assert_eq!(
        work[0]["sessions"],
        json!([{ "agent": "claude", "id": "aaaa1111" }])
    );
    assert_eq!(
        column(&work[0]["requests"], "text"),
        ["Let children pay half."]
    );
    assert_eq!(column(&work[0]["commits"], "subject"), ["Change fares.py"]);
    assert_eq!(column(&work[0]["checks"], "status"), ["passed"]);
    assert_eq!(
        sandbox.line("report HEAD..HEAD").ok(),
        "Nothing to report.\n"
    );
}

#[test]
fn a_commit_has_each_request_whose_lines_it_adds_and_none_that_only_edited_its_files() {
    let (bell, toll) = ("ring_the_bell(twice)\n", "toll = rate * distance\n");
    let fare = "child_fare = adult_fare / 2\nround_down(child_fare)\n";
    let session = Claude::new("aaaa1111", "09:00").user("Ring the bell.");
    let session = writes(session, "bell.py", bell).ends("Written.");
    let session = session.user("Raise the tolls.");
    let session = writes(session, "tolls.py", toll).ends("Written.");
    let session = session.user("Let children pay half.");
    let session = writes(session, "fares.py", fare).ends("Written.");

    let mut sandbox = Sandbox::new();
    sandbox.write("bell.py", bell);
    sandbox.set_time("2026-03-04T09:04:00Z");
    sandbox.commit();
    sandbox.write("bell.py", format!("{bell}added_by_hand(later)\n"));
    sandbox.write("tolls.py", toll);
    sandbox.write("fares.py", fare);
    sandbox.set_time("2026-03-04T09:20:00Z");
    sandbox.commit();
    session.save(&sandbox);

    let work = &sandbox.json(&["report", "HEAD~1..HEAD"])["work"];
    assert_eq!(
        column(&work[0]["requests"], "text"),
        ["Raise the tolls.", "Let children pay half."]
    );
}

#[test]
fn a_failure_that_a_later_session_mended_is_not_left_to_do() {
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Let children pay half.")
        .edits("fares.py")
        .fails("pytest -q", "1 failed in 0.3s")
        .fails("cargo test", "test result: FAILED. 0 passed; 1 failed")
        .save(&sandbox);
    Claude::new("bbbb2222", "10:00")
        .user("Mend the rounding of fares.")
        .edits("fares.py")
        .prints("pytest -q", "12 passed in 0.3s")
        .ends("Mended.")
        .save(&sandbox);

    let report = sandbox.line("report").ok();
    let (done, left) = report.split_once("### Left to do").unwrap();
    assert_has(
        done,
        &[
            "- \"Let children pay half.\" (Claude Code aaaa1111, 2026-03-04)",
            "- `cargo test` failed; files were edited since\n- `pytest -q` passed\n",
        ],
    );
    assert_has(left, &["cargo test"]);
    assert_lacks(left, &["pytest"]);
    assert_lacks(&sandbox.line("report --since 150m").ok(), &["children"]);
}

#[test]
fn what_is_pasted_has_no_live_html_and_no_home_folder() {
    let sandbox = Sandbox::new();
    let notes = sandbox.path("~/notes.txt").display().to_string();
    Claude::new("aaaa1111", "09:00")
        .user(format!("Add <img src=x> and ![a](b) as {notes} says."))
        .edits("page.html")
        .ends("Added.")
        .save(&sandbox);
    let report = sandbox.line("report --all").ok();
    assert_has(&report, &["as ~", "notes.txt says"]);
    assert_lacks(&report, &[&notes, " <img", " ![a]"]);

    let export = sandbox
        .line("session show aaaa1111 --calls --page all")
        .ok();
    assert_has(&export, &["· 2026-03-04 09:0", "as ~"]);
    assert_lacks(&export, &[&notes, ".jsonl"]);
}
