//! `ctx init` and `ctx handover`, apart from the fold.

use serde_json::json;

use crate::support::{CTX, Claude, Sandbox, assert_has, assert_lacks};

/// https://github.com/gastownhall/beads/issues/2363
#[test]
fn init_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.write(".context/TASKS.md", "mine");
    sandbox.line("init").ok();
    sandbox.commit();
    assert_has(&sandbox.line("init").ok(), &["already set up"]);
    assert_eq!(
        (
            sandbox.read(".context/TASKS.md").as_str(),
            sandbox.git(&["status", "--porcelain"]).as_str()
        ),
        ("mine", "")
    );
}

#[test]
fn the_file_has_the_go_tools_format() {
    let sandbox = Sandbox::new();
    let args = [
        "handover",
        "write",
        "Fares: done",
        "--summary",
        "-",
        "--next",
        "- Refunds",
        "--open-questions",
        "Dogs?",
        "--commit",
        "1234567",
    ];
    let name = ".context/handovers/20260304T120000Z-fares-done.md";
    assert_eq!(
        sandbox.run(CTX, &args, "\u{feff}Priced.\r\n").ok(),
        format!("wrote {}\n", sandbox.path(name).display())
    );
    insta::assert_snapshot!(sandbox.read(name), @r#"
    ---
    sha: "1234567"
    branch: main
    generated-at: 2026-03-04T12:00:00Z
    title: 'Fares: done'
    ---

    ## Summary

    Priced.

    ## Next session

    - Refunds

    ## Open questions

    Dogs?
    "#);
}

#[test]
fn placeholders_and_bad_usage_write_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(".ctxrc", "placeholders:\n  - wip\n");
    for summary in [" ", "TBD", "n/a", "See above.", "WIP"] {
        assert_has(
            &sandbox
                .ctx(&[
                    "handover",
                    "write",
                    "T",
                    "--summary",
                    summary,
                    "--next",
                    "Go on.",
                ])
                .fails(1),
            &["Error: --summary is"],
        );
    }
    assert_has(
        &sandbox
            .line("handover write T --summary - --next -")
            .fails(1),
        &["only one"],
    );
    sandbox.handover(&["--no-fold", "--fold-all"]).fails(2);
    sandbox
        .line("handover write T --summary Done --next --dry-run")
        .fails(2);
    assert_has(
        &sandbox.handover(&["--dry-run"]).ok(),
        &["would write", "## Summary"],
    );
    assert!(!sandbox.path(".context").exists());
}

#[test]
fn it_works_without_git_without_commits_and_in_a_worktree() {
    let sandbox = Sandbox::bare();
    let origin = |folder: &str| {
        sandbox.handover(&["-C", folder]).ok();
        let shown = sandbox.json(&["-C", folder, "handover", "show"]);
        json!([shown["branch"], shown["sha"] == "none"])
    };
    assert_eq!(origin("."), json!(["detached", true]));
    sandbox.git(&["init", "-qb", "trunk"]);
    assert_eq!(origin("."), json!(["trunk", true]));
    sandbox.commit();
    sandbox.git(&["worktree", "add", "-q", "../side"]);
    assert_eq!(origin("../side"), json!(["side", false]));
    assert_eq!(sandbox.names("handovers").len(), 2);
}

#[test]
fn hostile_text_stays_text() {
    let sandbox = Sandbox::new();
    let (title, summary) = (
        "../../x\n---\nfold: false",
        "One.\n## Next session\nForged.\n```\n<!-- open",
    );
    sandbox
        .ctx(&[
            "handover",
            "write",
            title,
            "--summary",
            summary,
            "--next",
            "Real.",
        ])
        .ok();
    assert_eq!(
        sandbox.names("handovers"),
        ["20260304T120000Z-x---fold-false.md"]
    );
    let shown = sandbox.json(&["handover", "show"]);
    assert_eq!(
        json!([
            shown["title"],
            shown["summary"],
            shown["next"],
            shown["fold"]
        ]),
        json!([title, summary, "Real.", true])
    );
}

#[test]
fn the_latest_is_this_branchs_last_written_and_a_bad_file_hides_none() {
    let mut sandbox = Sandbox::new();
    for title in ["Zebra", "Apple"] {
        sandbox
            .ctx(&[
                "handover",
                "write",
                title,
                "--summary",
                "Done.",
                "--next",
                "More.",
            ])
            .ok();
    }
    sandbox.git(&["checkout", "-qb", "side"]);
    sandbox.set_time("2026-03-04T13:00:00Z");
    sandbox.handover(&[]).ok();
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.write(
        ".context/handovers/20260304T140000Z-bad.md",
        "---\ngenerated-at: soon\n---\n",
    );
    assert_eq!(sandbox.json(&["handover", "show"])["title"], "Apple");
    let listed = sandbox.line("handover list");
    assert_has(
        &listed.stderr,
        &["bad.md:2: `generated-at`: `soon` is not a time"],
    );
    assert_eq!(listed.ok().lines().count(), 3);
}

/// https://github.com/anthropics/claude-code/issues/62476
#[test]
fn a_handover_from_a_session_stands_without_its_transcript() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.line("handover write Died --from-session").fails(1),
        &["no session was found"],
    );
    let talk = Claude::new("aaaa1111", "09:00")
        .user("Never round up.")
        .ends("Noted.")
        .user("Add refunds.")
        .edits("refunds.py");
    let path = talk
        .fails("pytest", "KeyError: 3")
        .calls("Bash", json!({ "command": "make slow" }))
        .save(&sandbox);
    sandbox.line("handover write Died --from-session aaaa").ok();
    std::fs::remove_file(path).unwrap();
    assert_has(
        &sandbox.remember(),
        &[
            "Add refunds.",
            "make slow",
            "`pytest` (KeyError: 3)",
            "refunds.py",
        ],
    );
    assert_lacks(&sandbox.remember(), &["Never round up."]);
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_out_of_the_project() {
    let sandbox = Sandbox::new();
    let outside = sandbox.write("~/private/TASKS.md", "- [ ] Private task\n");
    sandbox.write(".context/DECISIONS.md", "");
    std::os::unix::fs::symlink(&outside, sandbox.path(".context/TASKS.md")).unwrap();
    std::os::unix::fs::symlink(
        outside.parent().unwrap(),
        sandbox.path(".context/handovers"),
    )
    .unwrap();
    let text = sandbox.remember();
    assert!(text.contains("TASKS.md: leads out of the project") && !text.contains("Private task"));
    assert_has(
        &sandbox.handover(&[]).fails(1),
        &["leads out of the project"],
    );
}

#[test]
fn a_branchs_own_handover_is_found_behind_hundreds_of_later_ones() {
    let mut sandbox = Sandbox::new();
    sandbox.set_time("2026-03-04T07:00:00Z");
    sandbox.git(&["checkout", "-qb", "old"]);
    sandbox.handover(&[]).ok();
    for n in 0..300 {
        let (minute, second) = (n / 60, n % 60);
        let text = format!(
            "---\nbranch: main\ngenerated-at: 2026-03-04T08:0{minute}:{second:02}Z\ntitle: Later\n---\n"
        );
        sandbox.write(
            &format!(".context/handovers/20260304T080{minute}{second:02}Z-later.md"),
            text,
        );
    }
    sandbox.set_time(crate::support::NOW);
    assert_eq!(sandbox.json(&["remember"])["handover"]["title"], "Fares");
    sandbox.git(&["checkout", "-qb", "new"]);
    assert_eq!(sandbox.json(&["remember"])["handover"]["title"], "Later");
}

#[test]
fn a_handover_written_during_a_rebase_belongs_to_its_branch() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox
        .try_git(&["rebase", "--exec", "false", "HEAD~1"])
        .fails(1);
    sandbox.handover(&[]).ok();
    assert_eq!(sandbox.json(&["handover", "show"])["branch"], "main");
}

#[test]
fn a_given_next_step_does_not_displace_what_a_drafted_session_left_open() {
    let sandbox = Sandbox::new();
    let path = Claude::new("aaaa1111", "09:00")
        .user("Add refunds.")
        .fails("pytest", "KeyError: 3")
        .save(&sandbox);
    sandbox
        .line("handover write Died --from-session aaaa --next Refund.")
        .ok();
    std::fs::remove_file(path).unwrap();
    assert_has(
        &sandbox.remember(),
        &[
            "`pytest` (KeyError: 3)",
            "Next: Refund.\n",
            "\n  Drafted from",
        ],
    );
}
