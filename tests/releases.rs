//! Whatever a release stored opens whole. A folder of `fixtures/` was written by the release that it is named after, and
//! is never edited.

use serde_json::json;

use crate::support::{Claude, Sandbox, assert_has, assert_lacks, repository};

/// Copies the files of the folder `fixture` into the folder `to` of a sandbox.
fn copy(fixture: &str, sandbox: &Sandbox, to: &str) {
    let folder = repository("tests/fixtures").join(fixture);
    let mut waiting = vec![folder.clone()];
    while let Some(path) = waiting.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => waiting.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => drop(sandbox.write(
                &format!("{to}/{}", path.strip_prefix(&folder).unwrap().display()),
                std::fs::read(&path).unwrap(),
            )),
        }
    }
}

/// A project with the store of `release`.
pub(crate) fn opened(release: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(release, &sandbox, ".context");
    sandbox
}

#[test]
fn a_store_of_0_1_opens_whole_and_takes_more() {
    let sandbox = opened("0.1");
    sandbox.line("doctor --strict").ok();
    let readback = sandbox.remember();
    assert_has(
        &readback,
        &[
            "Halfway through the refunds.",
            "Wrote the tide page.",
            "Not ingested: LOGBOOK",
            "Mend the gangway",
            "Fares are in cents",
            "Tides move the timetable",
            "add-refunds",
            "slow booking suite",
        ],
    );
    assert_has(
        &sandbox.line("handover list").ok(),
        &["Lunch", "Sources sorted"],
    );
    assert_has(
        &sandbox.line("kb-ingest status").ok(),
        &["ALMANAC", "topic-page-drafted", "skipped"],
    );
    assert_has(&sandbox.line("state list --all").ok(), &["fix-typo"]);
    let change = sandbox.json(&["state", "check", "--recover"]);
    assert_eq!(
        json!([
            change["action"],
            change["next_task"],
            change["checkpoint"]["stage"],
            change["checkpoint"]["unresolved"]
        ]),
        json!([
            "build-resume-checkpoint",
            "1.2 Mail the receipt",
            "task-review",
            ["No test for cash"]
        ])
    );
    assert_has(
        &sandbox.line("kb evidence Springs. --source ALMANAC").ok(),
        &["EV-002"],
    );
    assert_has(&sandbox.handover(&[]).ok(), &["folded 1 closeout"]);
}

#[test]
fn a_store_of_0_2_opens_whole() {
    let sandbox = opened("0.2");
    sandbox.line("doctor --strict").ok();
    assert_has(
        &sandbox.remember(),
        &[
            "AssertionError: 600 != 0",
            "Let infants ride free.",
            "Not ingested: LOGBOOK",
            "Mend the gangway",
            "Sail hourly",
            "Tides move the timetable",
            "infant-fares",
        ],
    );
    let session = Claude::new("aaaa1111", "11:00").user("Check the fares in cents.");
    session.save(&sandbox);
    assert_has(&sandbox.remember(), &["Fares are in cents"]);
    assert_has(
        &sandbox.line("kb-ingest status").ok(),
        &["ALMANAC", "topic-page-drafted"],
    );
}

#[test]
fn a_home_of_0_2_keeps_its_session_its_dismissal_and_its_hooks() {
    let sandbox = Sandbox::new();
    copy("0.2-home", &sandbox, "~");
    assert_has(
        &sandbox.line("remember --session 5c1e07aa").ok(),
        &[
            "Never change the adult fare.",
            "600 != 0), L12",
            "Transcript: whole",
        ],
    );
    let status = || sandbox.line("status --all").ok();
    assert_lacks(&status(), &["5c1e07aa"]);
    sandbox.line("session dismiss 5c1e07aa --undo").ok();
    assert_has(&status(), &["5c1e07aa"]);

    assert_lacks(&sandbox.line("doctor").ok(), &["hook-outdated"]);
    sandbox.line("setup --remove").ok();
    assert_lacks(
        &sandbox.all_text_in(&["~/.claude", "~/.claude.json", "~/.codex"]),
        &["ctx"],
    );
}
