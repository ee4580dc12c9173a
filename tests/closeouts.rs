//! `ctx kb-ingest closeout`.

use crate::support::{CTX, Sandbox, assert_has};

const PASS: &str = "kb-ingest closeout --changed Sorted. --next Draft.";

#[test]
fn two_equal_passes_in_one_second_are_two_closeouts() {
    let sandbox = Sandbox::new();
    (0..2).for_each(|_| {
        drop(
            sandbox
                .line(&format!(
                    "{PASS} --pass-mode triage --reason unsorted --input TIDES"
                ))
                .ok(),
        );
    });
    let text = sandbox.read(".context/ingest/closeouts/20260304T120000Z-ingest-closeout.md");
    assert_has(
        &text,
        &[
            "mode: ingest\npass-mode: triage\nlife-stage: bootstrap\ngenerated-at: 2026-03-04T12:00:00Z\n",
            "- Result: topic-page: not-applicable",
            "## Inputs\n\n- TIDES",
        ],
    );
    assert_has(&sandbox.handover(&[]).ok(), &["folded 2 closeout(s)"]);
}

#[test]
fn the_body_adds_to_sections_and_text_cannot_forge_one() {
    let sandbox = Sandbox::new();
    let args = [
        "kb-ingest",
        "closeout",
        "--mode",
        "ask",
        "--changed",
        "Five.\n## Next pass hint\nForged.",
        "--next",
        "Real.",
        "--body",
        "-",
    ];
    sandbox
        .run(
            CTX,
            &args,
            "More.\n## gaps\nNo winter data.\n## Extra\nKept.",
        )
        .ok();
    let pass = &sandbox.json(&["remember"])["closeouts"]["unfolded"][0];
    assert_eq!(
        (pass["next"].as_str(), pass["changed"].as_str()),
        (Some("Real."), Some("Five. ## Next pass hint Forged. More."))
    );
    assert_has(
        &sandbox.read(".context/ingest/closeouts/20260304T120000Z-ask-closeout.md"),
        &["## Gaps\n\nNo winter data.", "## Extra\n\nKept."],
    );
}

#[test]
fn a_refusal_names_the_choices_and_writes_nothing() {
    let sandbox = Sandbox::new();
    for (flags, said) in [
        ("--mode note", "ingest, ask, ground, site-review"),
        ("--pass-mode refresh", "topic-page, triage, evidence-only"),
        ("--pass-mode triage", "needs --reason"),
        (
            "--topic ghost --result produced",
            "kb/topics/ghost/index.md, which does not exist",
        ),
        ("--result fine", "not-applicable"),
        ("--body missing.md", "cannot read missing.md"),
    ] {
        assert_has(&sandbox.line(&format!("{PASS} {flags}")).fails(1), &[said]);
    }
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_page_that_the_pass_did_not_touch_is_not_produced() {
    const PAGE: &str = ".context/kb/topics/tides/index.md";
    let mut sandbox = Sandbox::new();
    sandbox.write(PAGE, "# Tides\n");
    sandbox.commit();
    let mut result_at = |time: &str, begins: bool, edit: Option<&str>| {
        sandbox.set_time(&format!("2026-03-04T{time}:00:00Z"));
        if begins {
            sandbox
                .line("kb-ingest begin --topic tides --input TIDES")
                .ok();
        }
        if let Some(text) = edit {
            sandbox.write(PAGE, text);
        }
        sandbox
            .line(&format!("{PASS} --topic tides --input TIDES"))
            .ok();
        sandbox.read(&format!(
            ".context/ingest/closeouts/20260304T{time}0000Z-ingest-closeout.md"
        ))
    };
    let untouched = "deferred (the page was not changed)";
    assert_has(&result_at("13", false, None), &[untouched]);
    assert_has(
        &result_at("14", false, Some("# Tides\nHigh.\n")),
        &["produced"],
    );
    assert_has(&result_at("15", true, None), &[untouched]);
    assert_has(
        &result_at("16", true, Some("# Tides\nLow.\n")),
        &["produced"],
    );
}
