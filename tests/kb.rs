//! The knowledge-base pipeline: `ctx kb-ingest`, `ctx kb` and `ctx add`.

use crate::support::{CTX, Sandbox, assert_has, assert_lacks};

pub(crate) const LEDGER: &str = ".context/kb/source-coverage.md";
pub(crate) const PAGE: &str = ".context/kb/topics/tides/index.md";
const TRIAGE: &str =
    "kb-ingest closeout --pass-mode triage --reason unsorted --changed Sorted. --next Draft.";
const RUBRIC: &str = "Wrote it.\n\nCold-reader orientation:\n- Concept clear? yes\n- Why this kb cares clear? yes\n\
    - Canonical evidence reachable? yes\n- Boundaries clear? yes\nResult: pass";

/// Two passes, at 10:00 and 11:00: ALMANAC is comprehensive, LOGBOOK admitted and MENU skipped.
pub(crate) fn ingested() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set_time("2026-03-04T10:00:00Z");
    sandbox.line("init").ok();
    sandbox
        .line(&format!("{TRIAGE} --coverage ALMANAC=admitted --coverage LOGBOOK=admitted --coverage MENU=skipped"))
        .ok();
    sandbox.set_time("2026-03-04T11:00:00Z");
    sandbox.line("kb-ingest begin ALMANAC --topic tides").ok();
    for claim in ["Two tides a day.", "Springs follow the full moon."] {
        sandbox
            .ctx(&[
                "kb",
                "evidence",
                claim,
                "--source",
                "ALMANAC",
                "--confidence",
                "medium",
            ])
            .ok();
    }
    sandbox.line("kb topic new Tides").ok();
    sandbox.write(
        PAGE,
        sandbox.read(PAGE).replace("speculative", "medium") + "\nTwo a day [EV-001], [EV-002].\n",
    );
    sandbox
        .ctx(&[
            "kb-ingest",
            "closeout",
            "--topic",
            "tides",
            "--coverage",
            "ALMANAC=comprehensive",
            "--changed",
            RUBRIC,
            "--next",
            "Read the logbook.",
        ])
        .ok();
    sandbox.set_time(crate::support::NOW);
    sandbox
}

#[test]
fn an_aborted_pass_loses_nothing() {
    let sandbox = ingested();
    sandbox
        .line("kb-ingest begin --input LOGBOOK --topic currents")
        .ok();
    let died = ["on currents that began", "Not ingested: LOGBOOK"];
    let text = sandbox.remember();
    assert_has(&text, &died);
    assert_has(
        &text,
        &[
            "Sorted.",
            "Read the logbook.",
            "ALMANAC: admitted → comprehensive",
            "1 topic · 2 evidence rows · sources: 1 admitted, 1 comprehensive, 1 skipped",
        ],
    );
    assert_has(
        &sandbox.line("kb-ingest status").ok(),
        &[
            "Not ingested: LOGBOOK",
            "LOGBOOK: admitted\n  Next: Draft.",
            "Next pass hint: Read the logbook.",
        ],
    );

    sandbox.handover(&["--no-fold"]).ok();
    assert_has(&sandbox.line("remember --short").ok(), &died);
    assert_has(&sandbox.handover(&[]).ok(), &["folded 2 closeout(s)"]);
    let after = sandbox.json(&["remember"]);
    assert_eq!(
        [&after["closeouts"]["unfolded"], &after["kb"]["open_passes"]],
        [&serde_json::json!([]); 2]
    );
    assert_has(after["handover"]["open_questions"].as_str().unwrap(), &died);
    assert_has(
        &sandbox.read(LEDGER),
        &["| ALMANAC | tides | comprehensive | EV-001..EV-002 | none | none | 2026-03-04 |"],
    );
    assert_eq!(
        sandbox.line("doctor --strict").ok(),
        "Summary: 0 warnings, 0 errors\n"
    );
}

#[test]
fn a_false_or_illegal_claim_is_refused_whole() {
    let sandbox = ingested();
    sandbox.line("kb topic new Currents").ok();
    sandbox.commit();
    for (flags, said) in [
        (
            "--coverage LOGBOOK=discovered",
            "is admitted and cannot become discovered; choose from admitted, highlights-extracted",
        ),
        (
            "--coverage ALMANAC=admitted",
            "comprehensive, superseded, or reopened",
        ),
        (
            "--coverage LOGBOOK=skipped --coverage LOGBOOK=admitted",
            "is skipped and cannot become admitted",
        ),
        ("--coverage LOGBOOK=finished", "`finished` is not a state"),
        ("--coverage LOGBOOK", "not SOURCE=STATE"),
        (
            "--coverage LOGBOOK=topic-page-drafted --topic ghost",
            "kb/topics/ghost/index.md does not exist",
        ),
        (
            "--coverage LOGBOOK=comprehensive --topic currents",
            "is speculative",
        ),
        ("--residue LOGBOOK=maps", "--coverage does not"),
    ] {
        assert_has(
            &sandbox
                .line(&format!("{TRIAGE} --coverage NEW=admitted {flags}"))
                .fails(1),
            &[said],
        );
    }
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn superseding_and_reopening_leave_other_bytes_alone() {
    let sandbox = ingested();
    let text = format!(
        "\u{feff}{}\nA *note* below.\n",
        sandbox
            .read(LEDGER)
            .replace("| LOGBOOK | n/a |", "|`LOGBOOK`|n/a   |")
    )
    .replace('\n', "\r\n");
    sandbox.write(LEDGER, &text);
    sandbox
        .line(&format!(
            "{TRIAGE} --coverage almanac=superseded:ALMANAC-2 --coverage MENU=reopened --coverage ALMANAC-2=discovered"
        ))
        .ok();
    let expected = text
        .replace("comprehensive | EV-001..EV-002 | none", "superseded | EV-001..EV-002 | superseded by ALMANAC-2")
        .replace("skipped | none | unsorted | none | 2026-03-04 |", "admitted | none | reopened: unsorted | Draft. | 2026-03-04 |\r\n| ALMANAC-2 | n/a | discovered | none | none | Draft. | 2026-03-04 |");
    assert_eq!(sandbox.read(LEDGER), expected);
    sandbox.line("doctor --strict").ok();
}

#[test]
fn a_closeout_that_was_killed_is_whole_or_absent() {
    let sandbox = ingested();
    let row = "source = 'LOGBOOK'\ntopic = 'n/a'\nstate = 'skipped'\nevidence = 'none'\nresidue = 'none'\nnext_action = 'none'\nupdated = '2026-03-04'\nline = 6";
    let left = |name: &str| {
        sandbox.write(".context/state/passes.toml", format!("[closing]\ncloseout = '{name}'\nbegun = []\n[[closing.updates]]\nfrom = 'admitted'\n[closing.updates.row]\n{row}\n"))
    };
    left("never-written-closeout.md");
    sandbox.line("kb reindex").ok();
    assert_has(&sandbox.read(LEDGER), &["LOGBOOK | n/a | admitted"]);

    left(&sandbox.closeout("11:30", "Dropped the logbook."));
    assert_has(
        &sandbox.line("kb-ingest status").ok(),
        &["LOGBOOK: skipped"],
    );
    assert_has(&sandbox.line("doctor").ok(), &["closeout-interrupted"]);
    assert_lacks(
        &sandbox.line("doctor --fix").ok(),
        &["closeout-interrupted"],
    );
    assert_has(&sandbox.read(LEDGER), &["LOGBOOK | n/a | skipped"]);
}

#[test]
fn parallel_writers_get_different_evidence_ids() {
    let sandbox = Sandbox::new();
    let start = |_| {
        sandbox
            .command(
                CTX,
                &[
                    "kb",
                    "evidence",
                    "Ebb | flow\n| EV-900 |",
                    "--source",
                    "ALMANAC",
                ],
            )
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..12).map(start).collect();
    let mut ids: Vec<_> = children
        .into_iter()
        .map(|child| String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap())
        .collect();
    ids.sort();
    assert_eq!(
        ids,
        (1..=12).map(|n| format!("EV-{n:03}\n")).collect::<Vec<_>>()
    );
    sandbox.line("doctor --strict").ok();
}

#[test]
fn topics_nest_and_the_index_keeps_what_was_typed() {
    let sandbox = Sandbox::new();
    sandbox.line("kb topic new Sea").ok();
    sandbox.write(
        ".context/kb/index.md",
        sandbox
            .read(".context/kb/index.md")
            .replace("START -->\n", "START -->\nRead these first.\n"),
    );
    sandbox.line("kb topic new ../Sea/Rip: tides").ok();
    assert_has(
        &sandbox.read(".context/kb/index.md"),
        &["START -->\n- [`sea/rip-tides`](topics/sea/rip-tides/)\nRead these first.\n<!--"],
    );
    assert_has(&sandbox.line("kb topic new sea").fails(1), &["exists"]);
    sandbox.line("kb note Check the datum.").ok();
    assert_has(
        &sandbox.read(".context/ingest/findings.md"),
        &["- [2026-03-04T12:00:00Z] Check the datum.\n"],
    );
    sandbox.line("doctor --strict").ok();
}

#[test]
fn added_entries_go_on_top_and_reach_the_readback() {
    let sandbox = Sandbox::new();
    let old = "## [2026-01-01-000000] Old\n\n**Status**: Superseded\n\n## Themes\n\n- fares → [fares](decisions/fares.md)\n";
    sandbox.write(
        ".context/DECISIONS.md",
        format!("# Decisions\n\n<!--\n## [2026-02-02-000000] Sample\n-->\n{old}"),
    );
    sandbox.write(
        ".context/decisions/fares.md",
        "# fares\n\n## [2026-01-05-000000] Children ride free\n",
    );
    sandbox.write(
        ".context/TASKS.md",
        "# Tasks\r\n\r\n### Dock\r\n\r\n- [x] Sweep\r\n",
    );
    sandbox
        .ctx(&[
            "add",
            "decision",
            "Sail hourly\n## Themes",
            "--rationale",
            "Demand.",
        ])
        .ok();
    for line in [
        "task Paint --section dock --priority high",
        "task Hire --section Crew",
        "learning Fog --lesson Radar.",
        "convention Metric --section Units",
    ] {
        sandbox.line(&format!("add {line}")).ok();
    }
    assert_has(
        &sandbox.read(".context/DECISIONS.md"),
        &[
            "-->\n\n## [2026-03-04-120000] Sail hourly ## Themes\n",
            "Demand.\n<!-- ",
            &format!(" -->\n\n---\n\n{old}"),
        ],
    );
    assert_has(
        &sandbox.read(".context/TASKS.md"),
        &[
            "### Dock\r\n\r\n- [ ] Paint #priority:high #branch:main",
            "Sweep\r\n\r\n### Crew\r\n\r\n- [ ] Hire",
        ],
    );
    assert_eq!(
        sandbox.read(".context/CONVENTIONS.md"),
        "# Conventions\n\n## Units\n\n- Metric\n"
    );
    let text = sandbox.remember();
    assert_has(
        &text,
        &[
            "- Paint (high priority)",
            "Sail hourly",
            "Children ride free",
            "Fog — Radar.",
        ],
    );
    assert_lacks(&text, &["Sample", "Old", "Knowledge health"]);
    (0..20).for_each(|n| drop(sandbox.line(&format!("add decision D{n}")).ok()));
    assert_has(
        &sandbox.remember(),
        &["### Knowledge health\n- .context/DECISIONS.md has 22 decisions, more than 20"],
    );
}

#[test]
fn a_closeout_takes_over_its_beginning_and_leaves_unreported_sources_open() {
    let mut sandbox = ingested();
    sandbox
        .line("kb-ingest begin CHART BUOYS --pass-mode evidence-only --reason scraps")
        .ok();
    sandbox
        .line("kb-ingest closeout --changed Read. --next Draft. --coverage CHART=admitted")
        .ok();
    assert_has(
        &sandbox.remember(),
        &["leaves out some of its sources. Not ingested: BUOYS"],
    );
    let last = sandbox.names("ingest/closeouts").pop().unwrap();
    assert_has(
        &sandbox.read(&format!(".context/ingest/closeouts/{last}")),
        &["pass-mode: evidence-only", "Reason: scraps"],
    );
    sandbox.line("kb-ingest begin RADAR").ok();
    sandbox.set_time("2026-03-08T12:00:00Z");
    sandbox
        .line("kb-ingest closeout --changed Tidied. --next none")
        .ok();
    assert_has(&sandbox.remember(), &["it died. Not ingested: RADAR"]);
}

#[test]
fn a_ledger_in_several_tables_is_read_whole_and_typed_cells_survive() {
    let sandbox = ingested();
    let more = "\n## More\n\n| Source | State | EV coverage | Residue |\n|---|---|---|---|\n| FLYER | skipped | | |\n\
        | CHART | admitted | EV-007 (shared) | |\n| WIDE | admitted | | a|b |\n";
    sandbox.write(LEDGER, sandbox.read(LEDGER) + more);
    let close = |coverage: &str| sandbox.line(&format!("{TRIAGE} --coverage {coverage}"));
    assert_has(&close("FLYER=admitted").fails(1), &["FLYER is skipped"]);
    assert_has(
        &close("WIDE=skipped").fails(1),
        &["more cells than the header"],
    );
    assert_has(&close("LOGBOOK=superseded:LOGBOOK").fails(1), &["itself"]);
    assert_has(
        &sandbox
            .line("kb evidence Deep. --source CHART --confidence low")
            .ok(),
        &["EV-008"],
    );
    close("CHART=partially-ingested").ok();
    close("[MAP](https://example.com)=admitted").ok();
    assert_has(
        &sandbox.read(LEDGER),
        &["| CHART | partially-ingested | EV-007 (shared), EV-008 |"],
    );
    assert_eq!(sandbox.read(LEDGER).matches("MAP").count(), 1);
    sandbox.write(
        "body.md",
        "## Source-coverage updates\n- MENU: skipped → comprehensive\n",
    );
    assert_has(
        &sandbox.line(&format!("{TRIAGE} --body body.md")).fails(1),
        &["not legal"],
    );
    sandbox.write(
        PAGE,
        sandbox.read(PAGE) + "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n```\n",
    );
    assert_has(&sandbox.line("doctor").stdout, &["merge-conflict"]);
}
