//! How each command of a line ended.
//!
//! A line has one exit status and one output. The status speaks only for the commands that can
//! decide it, and the output has to speak for those behind a pipe or before a `;`.

use crate::evidence::Evidence;
use crate::{Command, Effect, Git, Signs};

/// How one command of a line ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Its exit status or its output says that it succeeded.
    Passed,
    /// It failed, or is one of a chain that failed with no sign of where.
    Failed,
    /// It ran to its end with no sign of failure, and none of success.
    Unclear,
    /// It did not run, may not have run, or found nothing to check.
    NotRun,
}

/// The verdict on each of `commands`, given whether their line exited with 0 and what it printed.
pub fn verdicts(commands: &[Command], succeeded: bool, signs: &Signs) -> Vec<Verdict> {
    // Windows PowerShell fails a line whose program merely wrote to a redirected stderr.
    if !succeeded && signs.output.contains("NativeCommandError") {
        let verdicts = verdicts_without_status(commands, signs);
        if verdicts.contains(&Verdict::Passed) {
            return verdicts;
        }
    }
    let by_output = |place: usize| by_output(place, commands, signs, commands[place].is_exposed);
    let mut verdicts: Vec<_> = (0..commands.len()).map(by_output).collect();

    let exposed: Vec<_> = (0..commands.len())
        .filter(|n| commands[*n].is_exposed)
        .collect();
    let suspects = if succeeded {
        Vec::new()
    } else {
        suspects(commands, &exposed, &verdicts)
    };
    let first_suspect = suspects.first().copied().unwrap_or(commands.len());
    for place in exposed {
        if place < first_suspect && (succeeded || !suspects.is_empty()) {
            // A wrapper of git may exit with 0 although a hook refused the commit.
            let is_commit = matches!(commands[place].effect, Effect::Git(Git::Commit { .. }));
            verdicts[place] = match verdicts[place] {
                Verdict::NotRun => Verdict::NotRun,
                Verdict::Failed if is_commit && signs.commit_refused => Verdict::Failed,
                _ => Verdict::Passed,
            };
        }
    }

    // A probe among the suspects may be all that failed.
    let has_probe = suspects.iter().any(|n| commands[*n].effect == Effect::Look);
    for place in first_suspect..commands.len() {
        verdicts[place] = match suspects.contains(&place) {
            true if has_probe && suspects.len() > 1 => Verdict::Unclear,
            true if Evidence::of(place, commands, signs).is_excused() => Verdict::Unclear,
            true => Verdict::Failed,
            false if verdicts[place] == Verdict::Failed && !commands[place].is_exposed => {
                Verdict::Failed
            }
            false => Verdict::NotRun,
        };
    }
    verdicts
}

/// The verdict on each of `commands`, where their line's exit status is not stored. As behind a
/// pipe, the output has to speak for each.
pub fn verdicts_without_status(commands: &[Command], signs: &Signs) -> Vec<Verdict> {
    let places = 0..commands.len();
    places
        .map(|place| by_output(place, commands, signs, false))
        .collect()
}

/// The commands that can have given a line its failing status, in order.
fn suspects(commands: &[Command], exposed: &[usize], by_output: &[Verdict]) -> Vec<usize> {
    let places = || exposed.iter().copied();
    if let Some(shown) = places().find(|n| by_output[*n] == Verdict::Failed) {
        // The output does not say which of several runs of one tool it comes from.
        let tool = |n: usize| {
            commands[n]
                .check()
                .map(|check| (&check.program, check.kind))
        };
        let is_alike = |n: &usize| by_output[*n] == Verdict::Failed && tool(*n) == tool(shown);
        return places().filter(is_alike).collect();
    }

    // A chain stops at its first failure, so whatever shows a success clears all before it.
    let cleared = by_output
        .iter()
        .rposition(|verdict| *verdict == Verdict::Passed);
    let mut suspects: Vec<_> = places()
        .filter(|n| cleared.is_none_or(|cleared| *n > cleared))
        .filter(|n| commands[*n].effect != Effect::Scenery)
        .collect();
    // A run can report passing tests and still fail, as on a coverage limit.
    if suspects.is_empty() {
        suspects.extend(cleared.filter(|cleared| commands[*cleared].is_exposed));
    }
    suspects
}

/// What the output alone says of a command. `has_status` says that the line's status speaks for it.
fn by_output(place: usize, commands: &[Command], signs: &Signs, has_status: bool) -> Verdict {
    let command = &commands[place];
    let (failed, passed) = match &command.effect {
        Effect::Check(_) => {
            let evidence = Evidence::of(place, commands, signs);
            let failed = evidence.shows_failure();
            if !failed && (evidence.found_nothing() || (signs.false_start && !has_status)) {
                return Verdict::NotRun;
            }
            (failed, evidence.shows_pass())
        }
        Effect::Git(Git::Push) => {
            let has_hidden_error = signs.git_error && !signs.pushed && !has_status;
            (signs.push_refused || has_hidden_error, signs.pushed)
        }
        Effect::Git(Git::Integrate { .. } | Git::Conclude) => (signs.conflict, false),
        Effect::Git(Git::Commit { .. }) => {
            let has_stopped = signs.nothing_to_commit || signs.commit_refused;
            (has_stopped && !signs.committed, signs.committed)
        }
        _ => (false, false),
    };
    if failed {
        Verdict::Failed
    } else if passed {
        Verdict::Passed
    } else if command.is_uncertain {
        Verdict::NotRun
    } else {
        Verdict::Unclear
    }
}

#[cfg(test)]
mod tests {
    use ctx_text::Clean;

    use super::Verdict::*;
    use super::*;

    #[test]
    fn each_command_gets_only_what_the_evidence_shows() {
        let lint_error = "a.go:1:2: unused\n[lint] ERROR task failed";
        for (line, succeeded, output, expected) in [
            ("make lint && make test", true, "", &[Passed, Passed][..]),
            (
                "make fmt && make lint && make test",
                false,
                lint_error,
                &[Passed, Failed, NotRun],
            ),
            (
                "make lint && make test",
                false,
                "--- FAIL: TestA",
                &[Passed, Failed],
            ),
            ("make lint && make test", false, "?", &[Failed, Failed]),
            ("make lint | tail", true, lint_error, &[Failed, Passed]),
            (
                "pytest\necho done",
                true,
                "1 failed in 1s",
                &[Failed, Passed],
            ),
            ("pytest | tail", true, "3 passed in 1s", &[Passed, Passed]),
            ("pytest | tail", true, "collecting", &[Unclear, Passed]),
            ("go test | grep FAIL", false, "", &[Unclear, Failed]),
            (
                "go test -run X",
                true,
                "ok  \ta\t[no tests to run]",
                &[NotRun],
            ),
            ("go build && grep x y", false, "", &[Unclear, Unclear]),
            (
                "git push | tail",
                true,
                "! [rejected] a -> a",
                &[Failed, Passed],
            ),
            (
                "git commit && git push",
                false,
                "[a 1a2b3c4] X\nfatal: no",
                &[Passed, Failed],
            ),
            ("git commit -m X", true, "FAILED: git commit", &[Failed]),
            ("npm test &", true, "", &[NotRun]),
        ] {
            let commands = crate::parse(&Clean::new(line), "");
            let found = verdicts(&commands, succeeded, &Signs::of(output));
            assert_eq!(found, expected, "{line} printing {output:?}");
        }
    }
}
