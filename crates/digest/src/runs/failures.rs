//! The commands whose failure still stands, without the false starts that every session is full of.

use ctx_shell::{Check, CheckKind, Command, Effect, Git, Verdict};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::{Mark, push_within};

const MAX_FAILURES: usize = 16;
/// A failed check, push or merge counts for this many turns, and any other command for this many.
const LASTING_TURNS: usize = 12;
const OTHER_TURNS: usize = 2;
/// After this many further lines have run, the agent has found another way than a failed command.
const OTHER_LINES: usize = 3;

/// What has to succeed for a failure to be settled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Subject {
    /// One of these checks failed, in these tests and packages if the output named them.
    Checks {
        suspects: Vec<Check>,
        tests: Vec<Clean>,
        groups: Vec<Clean>,
    },
    Push,
    /// A merge or rebase stopped at a conflict.
    Conflict,
    /// Any other command, by its name.
    Command(String),
}

/// A command that failed, and that nothing has settled since.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The whole command line.
    pub line: Clean,
    /// The command in it that failed, if that is known.
    pub step: Option<Clean>,
    /// The line of its output that best says why.
    pub error: Option<Clean>,
    /// Where its result is.
    pub mark: Mark,
    subject: Subject,
    lines_since: usize,
}

impl Failure {
    /// Whether it is a merge or rebase that stopped at a conflict.
    pub fn is_conflict(&self) -> bool {
        self.subject == Subject::Conflict
    }

    /// Whether it is a push.
    pub fn is_push(&self) -> bool {
        self.subject == Subject::Push
    }

    pub(crate) fn is_of_kind(&self, kind: CheckKind) -> bool {
        let Subject::Checks { suspects, .. } = &self.subject else {
            return false;
        };
        suspects.iter().any(|suspect| suspect.kind == kind)
    }

    fn is_lasting(&self) -> bool {
        !matches!(self.subject, Subject::Command(_))
    }

    /// Whether `command` has settled the failure, or failed again and so replaces it.
    fn is_superseded_by(&self, command: &Command, verdict: Verdict, run: &Run) -> bool {
        let has_worked = matches!(verdict, Verdict::Passed | Verdict::Unclear);
        let has_failed = verdict == Verdict::Failed && !run.is_false_start();
        match (&self.subject, &command.effect) {
            (Subject::Checks { .. }, Effect::Check(_))
                if run.was_job && verdict == Verdict::Unclear =>
            {
                false
            }
            (Subject::Checks { suspects, .. }, Effect::Check(check)) if has_failed => {
                suspects.iter().any(|suspect| check.covers(suspect))
            }
            (Subject::Checks { .. }, Effect::Check(check)) if has_worked => {
                self.is_cleared_by(check, verdict, run)
            }
            (Subject::Push, Effect::Git(Git::Push)) => has_worked || has_failed,
            (Subject::Conflict, Effect::Git(git)) => match git {
                Git::Conclude | Git::Integrate { .. } => has_worked || run.has_conflict,
                // Git switches to no other branch while a conflict stands.
                Git::Switch(_) => verdict == Verdict::Passed,
                Git::Commit { .. } | Git::ResetBy(_) | Git::ResetTo(_) => has_worked,
                _ => false,
            },
            (Subject::Command(name), _) => verdict != Verdict::NotRun && command.name() == *name,
            _ => false,
        }
    }

    /// A run clears a failed check if it covers it, or if all that failed in it has now passed.
    fn is_cleared_by(&self, check: &Check, verdict: Verdict, run: &Run) -> bool {
        let Subject::Checks {
            suspects,
            tests,
            groups,
        } = &self.subject
        else {
            return false;
        };
        if suspects.iter().any(|suspect| settles(check, suspect)) {
            return true;
        }
        let is_named = !tests.is_empty() || !groups.is_empty();
        if verdict != Verdict::Passed || check.kind != CheckKind::Test || !is_named {
            return false;
        }

        let passed = run.passed_names();
        let is_comparable = suspects.iter().any(|suspect| check.is_comparable(suspect));
        let has_passed = |test: &Clean| {
            passed.contains(&test.as_str()) || (is_comparable && check.selects(test))
        };
        let tests_passed = !tests.is_empty() && tests.iter().all(has_passed);
        let groups_passed = !groups.is_empty()
            && !check.is_filtered()
            && groups.iter().all(|group| passed.contains(&group.as_str()));
        tests_passed || groups_passed
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Failures(Vec<Failure>);

impl Failures {
    pub(super) fn standing(&self) -> impl Iterator<Item = &Failure> {
        self.0.iter().rev()
    }

    pub(super) fn add(&mut self, run: &Run) {
        if !run.has_ended {
            return;
        }
        for failure in &mut self.0 {
            failure.lines_since += 1;
            failure.error.take_if(|error| restores_file_of(error, run));
        }
        self.0.retain(|failure| {
            let mut commands = run.commands();
            let is_left_behind = !failure.is_lasting() && failure.lines_since > OTHER_LINES;
            !is_left_behind
                && !commands
                    .any(|(command, verdict)| failure.is_superseded_by(command, verdict, run))
        });
        if !run.is_false_start()
            && let Some(failure) = failure_of(run)
        {
            push_within(&mut self.0, failure, MAX_FAILURES);
        }
    }

    pub(super) fn forget_stale(&mut self, now: Mark) {
        self.0.retain(|failure| {
            let turns = if failure.is_lasting() {
                LASTING_TURNS
            } else {
                OTHER_TURNS
            };
            now.turn - failure.mark.turn < turns
        });
    }
}

pub(super) fn failure_of(run: &Run) -> Option<Failure> {
    let commands: Vec<_> = run.commands().collect();
    let stands = |place: &usize| {
        let (command, verdict) = commands[*place];
        let later = &commands[place + 1..];
        verdict == Verdict::Failed && !later.iter().any(|later| mends(*later, command))
    };
    let places = (0..commands.len()).filter(stands);
    let mut failed: Vec<_> = places.map(|place| commands[place].0).collect();
    let kind = |command: &Command| command.check().map(|check| check.kind);
    // Among several suspects a check is the likeliest, and a formatter hardly ever fails.
    if failed
        .iter()
        .any(|command| kind(command).is_some_and(|kind| kind != CheckKind::Format))
    {
        failed.retain(|command| kind(command).is_some_and(|kind| kind != CheckKind::Format));
    }

    let main = failed.iter().rfind(|command| is_work(command))?;
    let subject = match &main.effect {
        Effect::Check(_) => Subject::Checks {
            suspects: failed
                .iter()
                .filter_map(|command| command.check().cloned())
                .collect(),
            tests: run.failed_tests.clone(),
            groups: run.failed_groups.clone(),
        },
        Effect::Git(_) if run.has_conflict => Subject::Conflict,
        Effect::Git(Git::Push) if failed.len() == 1 => Subject::Push,
        _ => Subject::Command(main.name()),
    };
    Some(Failure {
        line: run.line.clone(),
        step: (failed.len() == 1).then(|| Clean::new(&main.text).brief(500)),
        error: ctx_shell::error_line(run.output()),
        mark: run.mark,
        subject,
        lines_since: 0,
    })
}

/// Whether `run` restored or deleted a file that `error` names, so that the error may be gone.
fn restores_file_of(error: &str, run: &Run) -> bool {
    let commands = run.commands_that_ran();
    let mut paths = commands.flat_map(|(command, _)| command.discards());
    paths.any(|path| {
        ctx_intent::file_names(error).any(|named| ctx_shell::is_same_file(named, &path))
    })
}

/// Whether `later`, which worked, settles the failure of `failed`. A formatter is run on just the
/// files that were complained of, so it need not be as wide.
fn settles(later: &Check, failed: &Check) -> bool {
    later.covers(failed) || (failed.kind == CheckKind::Format && later.is_comparable(failed))
}

/// Whether a later command of the same line has settled the check that `failed`.
fn mends((later, verdict): (&Command, Verdict), failed: &Command) -> bool {
    let Some((later, failed)) = later.check().zip(failed.check()) else {
        return false;
    };
    let has_formatted = verdict == Verdict::Unclear && later.kind == CheckKind::Format;
    (verdict == Verdict::Passed || has_formatted) && settles(later, failed)
}

/// A look that says "no", a lint that was only a query and a file that could not be moved are no
/// open work.
fn is_work(command: &Command) -> bool {
    match &command.effect {
        Effect::Look | Effect::Scenery | Effect::Housekeeping => false,
        Effect::Git(Git::Other | Git::Switch(_)) => false,
        Effect::Check(check) => !check.is_query,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use ctx_step::Status;

    use crate::story::Story;

    fn failed_test() -> Story {
        let output = "--- FAIL: TestRate (0s)\nFAIL\tshop/tax\t0.1s";
        Story::new().user("Fix it.").fails("make test", output)
    }

    #[test]
    fn a_failure_is_settled_by_any_run_that_covers_it() {
        for (line, output) in [
            ("make lint && make test", ""),
            ("go test ./... | tail", "ok  \tshop/tax\t0.1s"),
            ("go test ./tax", "ok  \tshop/tax\t0.1s"),
            ("go test ./tax -run TestRate", "ok  \tshop/tax\t0.1s"),
        ] {
            assert!(
                failed_test().runs(line, output).failing().is_empty(),
                "{line}"
            );
        }
    }

    #[test]
    fn a_failure_outlives_runs_that_do_not_cover_it() {
        for (line, status, output) in [
            ("make lint", Status::Ok, ""),
            (
                "go test ./tax -run TestOther",
                Status::Ok,
                "ok  \tshop/tax\t0.1s",
            ),
            (
                "go test ./tax -run TestRate",
                Status::Ok,
                "ok  \tshop/tax\t[no tests to run]",
            ),
            ("make test", Status::Interrupted, ""),
            ("make test", Status::Unknown, "moved to the background"),
            (
                "make test --wrong",
                Status::Failed,
                "make: unrecognized option",
            ),
            ("make test && echo 'open", Status::Ok, ""),
        ] {
            let story = failed_test().command(line, status, output);
            assert_eq!(story.failing(), ["make test"], "{line}");
        }
    }

    #[test]
    fn formatting_the_files_settles_a_complaint_of_their_format() {
        let complaint = "1 file would be reformatted, 8 files would be left unchanged.";
        let story = Story::new().runs("black --check . | tail", complaint);
        assert_eq!(story.failing().len(), 1);
        assert!(story.runs("black tax.py", "").failing().is_empty());
        let at_once = Story::new().runs("black --check .; black -q . | tail", complaint);
        assert!(at_once.failing().is_empty());
    }

    #[test]
    fn the_users_own_run_counts_and_leaves_the_turn_as_it_was() {
        let story = failed_test()
            .stopped()
            .user_runs("make test", "ok  \tshop/tax\t0.1s");
        assert!(story.failing().is_empty());
        assert_eq!(story.digest.turn.end, crate::End::Interrupted);
        let story = story.user_runs("git push", "fatal: Authentication failed");
        assert_eq!(story.failing(), ["git push"]);
    }

    #[test]
    fn the_output_of_a_settled_failure_is_not_left_to_read() {
        let unread_after = |line| failed_test().runs(line, "").digest.calls.unread.len();
        assert_eq!(unread_after("make lint"), 2);
        assert_eq!(unread_after("go test ./..."), 1);
    }

    #[test]
    fn probes_and_false_starts_are_no_open_work() {
        let story = Story::new().fails("grep x y", "").fails("test -f a", "");
        let story = story.fails(
            "pytest nowhere/",
            "ERROR: file or directory not found: nowhere/",
        );
        let story = story.fails("ruff check --isolated .", "a.py:1:1: F401 unused");
        assert!(story.failing().is_empty());
    }

    #[test]
    fn a_go_file_that_is_checked_without_its_package_is_a_false_start() {
        let missing = "fares/cap.go:3:9: undefined: Zone";
        let failures = |line| Story::new().fails(line, missing).failing().len();
        assert_eq!(failures("go vet fares/cap.go"), 0);
        assert_eq!(failures("go vet ./fares"), 1);
    }

    #[test]
    fn an_error_in_a_file_that_was_then_restored_is_not_quoted() {
        let error_after = |line| {
            let story = Story::new().fails("go vet ./...", "fares/cap.go:3:9: unused zone");
            let runs = story.runs(line, "").digest.runs;
            runs.failures().next().unwrap().error.clone()
        };
        assert_eq!(error_after("git checkout -- fares/cap.go"), None);
        assert!(error_after("git checkout -- fares/till.go").is_some());
    }

    #[test]
    fn a_conflict_stands_until_the_merge_is_concluded() {
        let story = Story::new().fails("git merge main", "CONFLICT (content): in a.py");
        let story = story.runs("git add a.py", "");
        assert_eq!(story.failing(), ["git merge main"]);
        assert!(story.runs("git commit --no-edit", "").failing().is_empty());
    }
}
