//! No closeout is lost, hidden or folded twice.

use std::fs;

use serde_json::json;

use crate::support::{CTX, Sandbox, assert_has};

const WAITING: &str = ".context/ingest/closeouts";
const ARCHIVE: &str = ".context/archive/closeouts";

fn folded(sandbox: &Sandbox, flags: &[&str]) -> serde_json::Value {
    serde_json::from_str::<serde_json::Value>(
        &sandbox.handover(&[flags, &["--json"]].concat()).ok(),
    )
    .unwrap()["folded"]
        .clone()
}

#[test]
fn a_fold_lists_each_closeout_and_keeps_its_bytes() {
    let sandbox = Sandbox::new();
    let name = sandbox.closeout("09:00", "Tides are unchanged.");
    let saved = format!(
        "\u{feff}\r\n{}",
        sandbox
            .read(&format!("{WAITING}/{name}"))
            .replace('\n', "\r\n")
            .replace("generated-at", "Generated At")
    );
    sandbox.write(&format!("{WAITING}/{name}"), &saved);
    assert_has(
        &sandbox.remember(),
        &[&name, "Tides are unchanged.", "Read the tide tables."],
    );
    assert_has(
        &sandbox.handover(&[]).ok(),
        &["folded 1 closeout(s); archived to "],
    );
    assert_eq!(sandbox.read(&format!("{ARCHIVE}/{name}")), saved);
    let listing = format!(
        "- `{name}`: mode=ground, pass-mode=refresh, generated-at=2026-03-04T09:00:00Z\n  - Changed: Tides are unchanged.\n"
    );
    assert_has(&sandbox.line("handover show").ok(), &[&listing]);
}

#[test]
fn checkpoints_other_branches_and_the_future_are_no_cursor() {
    let mut sandbox = Sandbox::new();
    sandbox.handover(&["--no-fold"]).ok();
    sandbox.git(&["checkout", "-qb", "side"]);
    sandbox.handover(&[]).ok();
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.set_time("2099-01-01T00:00:00Z");
    sandbox.handover(&[]).ok();
    sandbox.set_time("2026-03-04T13:00:00Z");
    let name = sandbox.closeout("09:00", "Late.");
    assert_eq!(
        (folded(&sandbox, &["--no-fold"]), folded(&sandbox, &[])),
        (json!([]), json!([name]))
    );
}

#[test]
fn a_stranded_closeout_is_named_until_it_is_adopted() {
    let sandbox = Sandbox::new();
    sandbox.handover(&[]).ok();
    let (late, same_second) = (
        sandbox.closeout("09:00", "Late."),
        sandbox.closeout("12:00", "On time."),
    );
    assert_has(&sandbox.handover(&[]).stderr, &["1 stranded", &late]);
    assert_eq!(sandbox.names("archive/closeouts"), [same_second]);
    for text in [sandbox.remember(), sandbox.line("doctor").ok()] {
        assert_has(&text, &[&late, "--fold-all"]);
    }
    sandbox.write(".context/config.toml", "\u{feff}Fold = \"ALL\"\r\n");
    assert_eq!(folded(&sandbox, &[]), json!([late]));
}

#[test]
fn a_malformed_closeout_waits_and_folds_once_mended() {
    let sandbox = Sandbox::new();
    let name = sandbox.closeout("09:00", "Tides.");
    let (path, good) = (
        format!("{WAITING}/{name}"),
        sandbox.read(&format!("{WAITING}/{name}")),
    );
    sandbox.write(&path, good.replace("2026-03-04T09:00:00Z", "03/04/2026"));
    assert_has(
        &sandbox.handover(&[]).stderr,
        &[
            "warning: 1 malformed closeout(s) skipped during fold:\n  ",
            &name,
            "line 7: `generated-at`: `03/04/2026` could be",
        ],
    );
    sandbox.write(&path, good);
    assert_eq!(folded(&sandbox, &[]), json!([name]));
}

#[test]
fn a_closeout_is_known_by_its_content() {
    let sandbox = Sandbox::new();
    let name = sandbox.closeout("12:00", "First.");
    let text = sandbox.read(&format!("{WAITING}/{name}"));
    sandbox.write(&format!("{WAITING}/twin-closeout.md"), &text);
    assert_eq!(folded(&sandbox, &[]), json!([name]));
    sandbox.write(
        &format!("{WAITING}/renamed-closeout.md"),
        text.replace('\n', "\r\n"),
    );
    sandbox.closeout("12:00", "Second, with the same name.");
    assert_eq!(folded(&sandbox, &[]), json!([name]));
    assert_eq!(
        sandbox.names("archive/closeouts"),
        [name.replace("-closeout", "-2-closeout"), name.clone()]
    );
    assert!(
        sandbox.read(&format!("{ARCHIVE}/{name}")) == text
            && sandbox.names("ingest/closeouts").is_empty()
    );
}

#[test]
fn a_secret_that_was_redacted_in_the_archive_does_not_come_back() {
    let sandbox = Sandbox::new();
    let name = sandbox.closeout("09:00", "Use hunter2 here.");
    sandbox.handover(&[]).ok();
    sandbox.write(
        &format!("{ARCHIVE}/{name}"),
        sandbox
            .read(&format!("{ARCHIVE}/{name}"))
            .replace("hunter2", "[REDACTED]"),
    );
    sandbox.closeout("09:00", "Use hunter2 here.");
    assert_eq!(
        (folded(&sandbox, &[]), sandbox.names("archive/closeouts")),
        (json!([]), vec![name])
    );
}

#[test]
fn an_interrupted_fold_is_finished_and_not_listed_again() {
    for recorded_hash in [true, false] {
        let sandbox = Sandbox::new();
        let name = sandbox.closeout("09:00", "Tides.");
        sandbox.handover(&[]).ok();
        fs::rename(
            sandbox.path(ARCHIVE).join(&name),
            sandbox.path(WAITING).join(&name),
        )
        .unwrap();
        let handover = format!(".context/handovers/{}", sandbox.names("handovers")[0]);
        sandbox.write(
            &handover,
            sandbox
                .read(&handover)
                .lines()
                .filter(|line| recorded_hash || !line.starts_with("  - "))
                .collect::<Vec<_>>()
                .join("\n"),
        );
        assert_has(&sandbox.line("doctor").ok(), &["fold-interrupted"]);
        assert_eq!(
            (folded(&sandbox, &[]), sandbox.names("archive/closeouts")),
            (json!([]), vec![name])
        );
    }
}

#[test]
fn parallel_writers_all_land_and_fold_once() {
    let sandbox = Sandbox::new();
    (10..40).for_each(|minute| drop(sandbox.closeout(&format!("09:{minute}"), "Tides.")));
    let writers: Vec<_> = (0..6)
        .map(|_| {
            sandbox
                .command(
                    CTX,
                    &[
                        "handover",
                        "write",
                        "T",
                        "--summary",
                        "Done.",
                        "--next",
                        "More.",
                    ],
                )
                .spawn()
                .unwrap()
        })
        .collect();
    assert!(
        writers
            .into_iter()
            .all(|writer| writer.wait_with_output().unwrap().status.success())
    );
    let listed = sandbox.json(&["handover", "list"]);
    let counts: Vec<_> = listed["handovers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|handover| handover["folded"].as_array().unwrap().len())
        .collect();
    assert_eq!(counts, [0, 0, 0, 0, 0, 30]);
}
