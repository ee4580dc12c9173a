//! `ctx doctor`.

use crate::kb::{LEDGER, PAGE, ingested};
#[cfg(unix)]
use crate::support::{CTX, Claude};
use crate::support::{Sandbox, assert_has, assert_lacks, token};

/// https://github.com/gastownhall/beads/issues/806
#[test]
fn one_bad_file_hides_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write(".context/handovers/broken.md", "no front matter");
    sandbox.write(
        ".context/ingest/closeouts/a-closeout.md",
        "---\nsha: a\nsha: b\n---\n",
    );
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
    assert_has(
        &sandbox.line("doctor --staged").fails(1),
        &["LEARNINGS.md:1"],
    );
    sandbox.git(&["commit", "-qm", "Leak"]);
    sandbox.write("app/.context/TASKS.md", "- [ ] Fine\n");
    sandbox.git(&["add", "app/.context/TASKS.md"]);
    assert_has(
        &sandbox.line("doctor --staged").ok(),
        &["1 warnings, 0 errors"],
    );
}

/// The names of the warnings and errors, each of which must have a place and a fix.
fn problems(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json(&["doctor"]);
    let found = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|result| ["warning", "error"].contains(&result["status"].as_str().unwrap()));
    found
        .inspect(|result| {
            assert!(
                ["file", "line", "fix"]
                    .iter()
                    .all(|key| !result[key].is_null()),
                "{result}"
            );
        })
        .map(|result| result["name"].as_str().unwrap().to_owned())
        .collect()
}

const EVIDENCE: &str = ".context/kb/evidence-index.md";
const FIRST: &str = ".context/ingest/closeouts/20260304T100000Z-ingest-closeout.md";
const SECOND: &str = ".context/ingest/closeouts/20260304T110000Z-ingest-closeout.md";

#[test]
fn each_contradiction_has_its_finding() {
    let sandbox = ingested();
    sandbox.write(
        ".context/kb/source-map.md",
        "| short-name | locator | dated |\n|-|-|-|\n| ALMANAC | https://example.com | no |\n",
    );
    assert_eq!(problems(&sandbox), [""; 0]);
    for (file, old, new, name) in [
        (
            FIRST,
            "Declared: triage",
            "Declared: evidence-only",
            "pass-mode-contradicted",
        ),
        (FIRST, "## Pass-mode", "## Notes", "pass-mode-missing"),
        (FIRST, "mode: ingest", "mode: digest", "closeout-mode"),
        (FIRST, "not-applicable", "fine", "result-unknown"),
        (
            FIRST,
            "none surfaced",
            "I saw nothing of note.",
            "adjacency-prose",
        ),
        (
            FIRST,
            "MENU: skipped",
            "MENU: comprehensive -> skipped",
            "illegal-transition",
        ),
        (SECOND, "[tides]", "[ghost]", "page-missing"),
        (SECOND, "Cold-reader orientation:", "", "rubric-missing"),
        (
            SECOND,
            "Boundaries clear? yes",
            "Boundaries clear? no",
            "rubric-failed",
        ),
        (LEDGER, "| skipped |", "| done |", "ledger-unknown-state"),
        (
            LEDGER,
            "| admitted |",
            "| partially-ingested |",
            "ledger-disagrees",
        ),
        (
            LEDGER,
            "| admitted |",
            "| discovered |",
            "illegal-transition",
        ),
        (LEDGER, "| skipped |", "| superseded |", "successor-missing"),
        (LEDGER, "| none | unsorted ", "", "ledger-short-row"),
        (LEDGER, "| MENU", "| logbook", "ledger-duplicate"),
        (LEDGER, "| State |", "| Phase |", "ledger-malformed"),
        (LEDGER, "2026-03-04", "soon", "ledger-date"),
        (LEDGER, "| MENU", "<<<<<<< HEAD\n| MENU", "merge-conflict"),
        (
            PAGE,
            "verified: TBD",
            "verified: 2026-03-09",
            "ledger-stale",
        ),
        (
            PAGE,
            "Confidence: medium",
            "Confidence: speculative",
            "comprehensive-unsupported",
        ),
        (
            PAGE,
            "Confidence: medium",
            "Confidence: high",
            "confidence-too-high",
        ),
        (PAGE, "[EV-002]", "TBD-cite", "confidence-too-high"),
        (
            PAGE,
            "Confidence: medium",
            "Confidence: sure",
            "band-unknown",
        ),
        (PAGE, "Subject: Tides\n", "", "status-missing"),
        (PAGE, "agent-ingested", "hand-authored", "author-unknown"),
        (PAGE, "[EV-002]", "[EV-009]", "citation-unresolved"),
        (PAGE, "[EV-002]", "[EV-2]", "evidence-id"),
        (EVIDENCE, "| EV-002", "| EV-001", "evidence-duplicate"),
        (EVIDENCE, "medium", "firm", "band-unknown"),
        (
            ".context/kb/source-map.md",
            "| no |",
            "| yes |",
            "evidence-undated",
        ),
        (
            ".context/kb/source-map.md",
            "https://example.com",
            "docs/almanac.md",
            "source-missing",
        ),
        (
            ".context/kb/index.md",
            "- [`tides`](topics/tides/)",
            "",
            "topics-stale",
        ),
        (
            ".context/kb/topics/tides/neaps.md",
            "",
            "# Neaps",
            "sub-page-unlinked",
        ),
        (
            ".context/kb/contradictions.md",
            "",
            "## C-001: a\n| C-1 | b |",
            "id-duplicate",
        ),
        (
            ".context/ingest/SESSION_LOG.md",
            "",
            "- [2026-03-04 sha=abc] read",
            "session-log",
        ),
        (
            ".context/ingest/closeouts/pass.md",
            "",
            "text",
            "closeout-misnamed",
        ),
        (
            ".context/LEARNINGS.md",
            "",
            "- fog → [fog](learnings/fog.md)\n",
            "theme-missing",
        ),
        (".context/config.toml", "", "fold = 3\n", "bad-setting"),
        ("~/.config/ctx/config.toml", "", "start =", "bad-setting"),
        (
            ".gitignore",
            "",
            ".context/handovers/*\n",
            "handovers-ignored",
        ),
        (".claude/settings.json", "", "{", "hook-unreadable"),
        (
            ".claude/settings.json",
            "",
            r#"{"hooks":{"Stop":[{"hooks":[{"command":"cd . && ctx system check"}]}]}}"#,
            "hook-unknown-command",
        ),
        (
            ".claude/settings.json",
            "",
            r#"{"hooks":{"Stop":[{"hooks":[{"command":"'/no such/ctx' hook run claude"}]}]}}"#,
            "hook-program-missing",
        ),
    ] {
        let before = std::fs::read_to_string(sandbox.path(file)).ok();
        sandbox.write(
            file,
            before.clone().unwrap_or_default().replacen(old, new, 1),
        );
        let found = problems(&sandbox);
        assert!(
            found.iter().any(|found| found == name),
            "{name} is not among {found:?}"
        );
        match before {
            Some(text) => drop(sandbox.write(file, text)),
            None => std::fs::remove_file(sandbox.path(file)).unwrap(),
        }
    }
}

#[test]
fn a_committed_closeout_may_only_be_redacted_or_mended() {
    let sandbox = ingested();
    let original = sandbox.read(FIRST).replace("Sorted.", &token());
    sandbox.write(FIRST, &original);
    let malformed = sandbox.write(
        ".context/ingest/closeouts/20260304T090000Z-ground-closeout.md",
        "no front matter",
    );
    sandbox.commit();
    sandbox.write(
        FIRST,
        original
            .replace(&token(), "[REDACTED]")
            .replace('\n', "\r\n"),
    );
    assert!(malformed.ends_with(sandbox.closeout("09:00", "Mended.")));
    assert_eq!(problems(&sandbox), [""; 0]);

    // An edit is seen through the move to the archive, and after it was committed itself.
    let (kept, archived) = (sandbox.read(SECOND), SECOND.replace("ingest/", "archive/"));
    sandbox.handover(&[]).ok();
    sandbox.write(&archived, kept.replace("logbook", "menu"));
    sandbox.git(&["add", "-A"]);
    assert_has(
        &sandbox.line("doctor --staged").fails(1),
        &["closeout-edited"],
    );
    sandbox.commit();
    assert_eq!(problems(&sandbox), ["closeout-edited"]);
    sandbox.write(&archived, kept);
    assert_eq!(problems(&sandbox), [""; 0]);
    std::fs::remove_file(sandbox.path(&archived)).unwrap();
    assert_eq!(problems(&sandbox), ["closeout-deleted", "ledger-disagrees"]);
}

#[test]
fn a_source_that_changes_after_its_row_is_stale() {
    let mut sandbox = ingested();
    sandbox.write(
        ".context/kb/source-map.md",
        "| short-name | locator |\n|-|-|\n| ALMANAC | almanac.txt |\n",
    );
    sandbox.write("almanac.txt", "Tides.");
    sandbox.set_time("2026-03-06T12:00:00Z");
    sandbox.commit();
    assert_eq!(problems(&sandbox), [""; 0]);
    sandbox.write("almanac.txt", "New tides.");
    sandbox.commit();
    assert_eq!(problems(&sandbox), ["ledger-stale"]);
}

#[cfg(unix)]
#[test]
fn the_set_up_is_checked_too() {
    let mut sandbox = Sandbox::new();
    let transcript = Claude::new("future", "09:00").user("Hi").save(&sandbox);
    assert_has(
        &sandbox.line("doctor --strict").ok(),
        &["the claude hook is not installed"],
    );
    sandbox.line("hook install claude git").ok();
    assert_has(
        &sandbox.line("doctor").ok(),
        &["[agent-found]", "Summary: 0 warnings, 0 errors\n"],
    );
    std::fs::write(transcript, "{\"format\":9}\n").unwrap();
    sandbox
        .run(CTX, &["hook", "run", "claude"], "not JSON")
        .ok();
    let other = sandbox.script("~/bin/ctx", "#!/bin/sh\n");
    sandbox
        .env
        .insert("PATH", other.parent().unwrap().display().to_string());
    assert_eq!(
        problems(&sandbox),
        ["hook-failing", "other-ctx", "transcript-unreadable"]
    );
}

#[cfg(unix)]
#[test]
fn a_launcher_of_this_release_is_no_other_ctx() {
    let mut sandbox = Sandbox::new();
    let launcher = sandbox.script("~/bin/ctx", &format!("#!/bin/sh\nexec '{CTX}' \"$@\"\n"));
    let older = sandbox.script("~/old/ctx", "#!/bin/sh\necho 'ctx 0.1.0 (ctx-toolkit)'\n");
    for (first, expected) in [(launcher, &[][..]), (older, &["other-ctx"])] {
        let folder = first.parent().unwrap().display().to_string();
        sandbox.env.insert("PATH", folder);
        assert_eq!(problems(&sandbox), expected);
    }
}
