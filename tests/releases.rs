//! Whatever a release stored opens whole. A folder of `fixtures/` was written by the release that it is named after, and
//! is never edited.

use serde_json::json;

use crate::support::{Sandbox, assert_has, repository};

/// A project with the store of `release`.
pub(crate) fn opened(release: &str) -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(), repository("tests/fixtures").join(release));
    let mut waiting = vec![folder.clone()];
    while let Some(path) = waiting.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => waiting.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => drop(sandbox.write(
                &format!(".context/{}", path.strip_prefix(&folder).unwrap().display()),
                std::fs::read(&path).unwrap(),
            )),
        }
    }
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
