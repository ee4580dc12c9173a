//! Whole runs, from the command line and its output to the verdict.

use ctx_shell::Verdict::{Failed, NotRun, Passed, Unclear};
use ctx_shell::{Effect, Signs, Verdict, parse, verdicts};
use ctx_text::Clean;

/// The verdicts on the checks of `line`.
fn checks(line: &str, succeeded: bool, output: &str) -> Vec<Verdict> {
    let commands = parse(&Clean::new(line), "/p");
    let verdicts = verdicts(&commands, succeeded, &Signs::of(output));
    let all = commands.iter().zip(verdicts);
    all.filter_map(|(command, verdict)| command.check().map(|_| verdict))
        .collect()
}

#[test]
fn each_sample_run_gets_its_verdict_behind_a_pipe() {
    let mut wrong = Vec::new();
    for run in include_str!("runs.txt").split("\n$ ").skip(1) {
        let (head, output) = run.split_once('\n').unwrap();
        let (expected, command) = head.trim_end().split_once(' ').unwrap();
        let found = checks(&format!("{command} 2>&1 | tail"), true, output);
        if format!("{found:?}") != format!("[{expected}]") {
            wrong.push(format!("{head}: {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn checks_that_share_an_output_are_judged_by_their_own_lines() {
    for (line, succeeded, output, expected) in [
        (
            "ruff check . | tail; mypy . | tail; bandit -r . | tail",
            true,
            "Found 1 error.\nSuccess: no issues found in 5 source files",
            &[Failed, Passed, Unclear][..],
        ),
        (
            "markdownlint-cli2 a.md && textlint a.md && pytest",
            false,
            "Summary: 0 error(s)\n✖ 1 problem (1 error, 0 warnings, 0 infos)",
            &[Passed, Failed, NotRun],
        ),
        (
            "pytest | tail; npx vitest run | tail",
            true,
            "9 passed in 0.30s\n Tests  1 failed | 14 passed (15)",
            &[Passed, Failed],
        ),
        (
            "tsc > log; echo \"exit=$?\"; eslint . | tail; echo exit=${PIPESTATUS[0]}",
            true,
            "exit=0\nexit=1",
            &[Passed, Failed],
        ),
        (
            "pnpm typecheck | tail; pnpm lint | tail",
            true,
            "a.ts(60,5): error TS2741: Property 'id' is missing",
            &[Failed, Unclear],
        ),
        (
            "prettier --check . | tail; prettier --write .",
            true,
            "[warn] Code style issues found in 2 files.",
            &[Failed, Passed],
        ),
        ("tsc | tail; echo \"exit=$?\"", true, "exit=0", &[Unclear]),
        (
            "pytest tests/test_a.py",
            false,
            "FAIL Required test coverage of 80% not reached.\n5 passed in 3.92s",
            &[Unclear],
        ),
    ] {
        assert_eq!(checks(line, succeeded, output), expected, "{line}");
    }
}

#[test]
fn what_a_container_does_to_its_files_is_not_done_to_the_project() {
    for line in [
        "docker exec app rm kiln.py",
        "docker compose exec app sh -c 'rm kiln.py; git commit -am x; pytest'",
    ] {
        for command in parse(&Clean::new(line), "/p") {
            assert_eq!(command.writes, [""; 0], "{line}");
            assert_eq!(command.discards().count(), 0, "{line}");
            assert!(!matches!(command.effect, Effect::Git(_)), "{line}");
        }
    }
}
