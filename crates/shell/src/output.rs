//! What the output of a command line says about how it went.

use crate::tools::closings::{About, Closing, Says};
use crate::{CheckKind, Command};

/// No more names of tests than this are collected from one output.
const MAX_NAMES: usize = 2_000;

/// What an output shows, whatever the exit status was.
#[derive(Debug, Default)]
pub struct Signs<'a> {
    /// The tests that it reports as failed.
    pub failed_tests: Vec<&'a str>,
    /// The packages or files in which tests failed.
    pub failed_groups: Vec<&'a str>,
    /// The tests and packages that it reports as passed.
    pub passed: Vec<&'a str>,
    /// The command never got to its work: a wrong option, path or program.
    pub false_start: bool,
    /// A merge, rebase or similar stopped at a conflict.
    pub conflict: bool,
    pub(crate) output: &'a str,
    /// The closing lines of known tools, each once.
    pub(crate) closings: Vec<&'static Closing>,
    pub(crate) tests_failed: bool,
    pub(crate) tests_passed: bool,
    /// A runner found no test to run in at least one place.
    pub(crate) no_tests: bool,
    /// A compiler or linter complained.
    pub(crate) diagnostics: bool,
    /// The kinds of check that the complaints point to, where their form tells.
    pub(crate) complainers: Vec<CheckKind>,
    /// A tally of no known tool says that there are no errors.
    pub(crate) all_clear: bool,
    /// A task runner reported a failure, with the kind of the task if it named one.
    pub(crate) failed_task: Option<Option<CheckKind>>,
    pub(crate) push_refused: bool,
    pub(crate) pushed: bool,
    pub(crate) git_error: bool,
    pub(crate) committed: bool,
    pub(crate) nothing_to_commit: bool,
    /// A hook or a wrapper of git says that a commit did not go through.
    pub(crate) commit_refused: bool,
}

const FALSE_STARTS: &[&str] = &[
    "command not found",
    ": not found",
    "unknown flag",
    "unknown option",
    "unknown shorthand",
    "unknown command",
    "unrecognized option",
    "unrecognized arguments",
    "unrecognized subcommand",
    "parse error near",
    "syntax error near unexpected",
    "cannot find path",
    "parameter cannot be found",
    "running scripts is disabled",
    "no such service",
    "no such container",
    "not found in root project",
    "environmentlocationnotfound",
    "unexpected argument",
    "illegal option",
    "invalid option",
    "flag provided but not defined",
    "no such file or directory",
    "no matches found",
    "directory not found",
    "missing script",
    "script not found",
    "no rule to make target",
    "no task ",
    "does not contain main module",
    "cannot find main module",
    "matched no packages",
    "build constraints exclude all",
    "no non-test go files",
    "did not match any",
];
/// A false start says so at once. Further down, the same words are a real failure's cause.
const FALSE_START_LINES: usize = 4;

impl<'a> Signs<'a> {
    /// Reads `output`.
    pub fn of(output: &'a str) -> Self {
        let mut signs = Self::of_any_part(output);
        let mut first = lines(output).take(FALSE_START_LINES);
        signs.false_start =
            signs.failed_tests.is_empty() && !signs.diagnostics && first.any(is_false_start);
        signs
    }

    /// The signs that mean the same wherever in an output they stand.
    fn of_any_part(output: &'a str) -> Self {
        let mut signs = Self {
            output,
            ..Self::default()
        };
        for line in lines(output) {
            let closing = Closing::of(line);
            if let Some(closing) = closing {
                signs.read_closing(closing);
            }
            if closing.is_some_and(|closing| closing.is_distinctive) {
                continue;
            }
            let (task, line) = split_task_prefix(line);
            signs.read_test_line(line);
            signs.read_counts(line);
            signs.read_tool_line(task, line);
            signs.read_git_line(line);
        }
        signs.committed = committed(output).next().is_some();
        signs
    }

    /// Whether a status of 0 says all that there is to say of `commands`, whose output has this `end`.
    /// It does if it speaks for each of them, unless a summary says that no test was run.
    pub fn add_nothing_to_success(commands: &[Command], end: &str) -> bool {
        // Every such summary has one of these, and looking for them is far quicker than reading it.
        const OF_NO_TESTS: &[&str] = &["o test", "0 tests", "0 pass", "0 examples"];
        let may_lack_tests = || OF_NO_TESTS.iter().any(|words| end.contains(words));
        commands.iter().all(|command| command.is_exposed)
            && !end.contains('\x1b')
            && !(may_lack_tests() && Signs::of_any_part(end).no_tests)
    }

    fn read_closing(&mut self, closing: &'static Closing) {
        if !self
            .closings
            .iter()
            .any(|seen| std::ptr::eq(*seen, closing))
        {
            self.closings.push(closing);
        }
        match closing.says {
            _ if !closing.is_distinctive => {}
            Says::Passed(About::Tests) => self.tests_passed = true,
            Says::Failed(About::Tests) => self.tests_failed = true,
            Says::Failed(About::Code) => self.complain(closing.kind()),
            Says::Failed(About::Any) => self.failed_task = Some(self.failed_task.flatten()),
            Says::NoTests => self.no_tests = true,
            Says::Passed(_) | Says::Failed(About::Layout) | Says::Uncovered => {}
        }
    }

    fn complain(&mut self, kind: Option<CheckKind>) {
        self.diagnostics = true;
        if let Some(kind) = kind.filter(|kind| !self.complainers.contains(kind)) {
            self.complainers.push(kind);
        }
    }

    fn read_test_line(&mut self, line: &'a str) {
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or_default();
        if !matches!(
            first,
            "---"
                | "FAIL"
                | "FAILED"
                | "FAIL:"
                | "(fail)"
                | "ok"
                | "PASS"
                | "OK"
                | "test"
                | "panic:"
        ) {
            return;
        }
        match (first, words.next(), words.next()) {
            ("---", Some("FAIL:"), Some(name)) => self.test_failed(name),
            ("---", Some("PASS:"), Some(name)) => self.test_passed(name),
            ("test", Some(name), Some("...")) if line.ends_with("FAILED") => self.test_failed(name),
            ("test", Some(name), Some("...")) if line.ends_with("ok") => self.test_passed(name),
            ("FAILED" | "FAIL:", Some(name), _) if !name.starts_with('(') => self.test_failed(name),
            ("FAIL", Some(group), _) => {
                self.tests_failed = true;
                add(&mut self.failed_groups, group);
            }
            ("FAIL" | "FAILED" | "(fail)" | "panic:", ..) => self.tests_failed = true,
            ("ok", ..) if line.contains("[no tests to run]") => self.no_tests = true,
            ("ok" | "PASS", Some(group), _) => self.test_passed(group),
            ("OK", ..) => self.tests_passed = true,
            _ => {}
        }
    }

    fn test_failed(&mut self, name: &'a str) {
        self.tests_failed = true;
        add(&mut self.failed_tests, name);
    }

    fn test_passed(&mut self, name: &'a str) {
        self.tests_passed = true;
        add(&mut self.passed, name);
    }

    /// Reads a tally such as `3 passed, 1 failed` or `Found 2 errors`.
    fn read_counts(&mut self, line: &str) {
        const LONGEST_TALLY: usize = 160;
        // The name of a test that passed may have any words in it.
        let names_a_pass = line.starts_with(['✓', '✔', '√']) && line.ends_with("ms)");
        if line.len() > LONGEST_TALLY || is_log_line(line) || names_a_pass {
            return;
        }
        let mut words = line.split([' ', ',', ';', '(', ')', '.', ':']).peekable();
        while let Some(word) = words.next() {
            let Ok(count) = word.parse::<u32>() else {
                continue;
            };
            match (words.peek().copied().unwrap_or_default(), count) {
                ("failed" | "failing" | "fail" | "failures" | "failure", 1..) => {
                    self.tests_failed = true;
                }
                ("passed" | "passing" | "pass", 1..) => self.tests_passed = true,
                ("passed" | "passing" | "pass", 0) => self.no_tests = true,
                ("issues" | "issue" | "errors" | "error", 1..) => self.diagnostics = true,
                ("issues" | "errors" | "problems", 0) => self.all_clear = true,
                _ => {}
            }
        }
    }

    fn read_tool_line(&mut self, task: &str, line: &str) {
        if let Some(name) = failed_task(task, line) {
            let named_before = self.failed_task.flatten();
            self.failed_task = Some(named_before.or(CheckKind::of_name(name)));
        }
        if is_diagnostic(line) {
            const OF_COMPILERS: &[&str] = &["error[E", " error TS", " error CS", ": error: "];
            let is_compilers = OF_COMPILERS.iter().any(|mark| line.contains(mark));
            self.complain(is_compilers.then_some(CheckKind::Build));
        }
    }

    fn read_git_line(&mut self, line: &str) {
        self.conflict |=
            line.starts_with("CONFLICT (") || line.starts_with("error: could not apply");
        self.push_refused |= line.starts_with("! [") || line.starts_with("error: failed to push");
        self.git_error |= line.starts_with("fatal:") || line.starts_with("error:");
        self.commit_refused |= line.starts_with("FAILED: git commit")
            || (line.starts_with("husky - ") && line.contains("failed"));
        self.nothing_to_commit |= ["nothing to commit", "no changes added", "nothing added to"]
            .iter()
            .any(|start| line.starts_with(start));
        let first = line
            .trim_start_matches(['+', ' '])
            .split(' ')
            .next()
            .unwrap_or_default();
        let moves_branch = first.contains("..") || line.starts_with("* [new ");
        self.pushed |= (moves_branch && line.contains(" -> ") && !line.contains("-> origin/"))
            || line == "Everything up-to-date";
    }
}

fn add<'a>(names: &mut Vec<&'a str>, name: &'a str) {
    if names.len() < MAX_NAMES {
        names.push(name);
    }
}

/// The lines that are not blank.
fn lines(output: &str) -> impl Iterator<Item = &str> {
    let lines = output.split(['\n', '\r']).map(str::trim);
    lines.filter(|line| !line.is_empty())
}

/// Task runners put `[task] ` or `package:task: ` before each line of a task.
pub(crate) fn split_task_prefix(line: &str) -> (&str, &str) {
    match line
        .strip_prefix('[')
        .and_then(|rest| rest.split_once("] "))
    {
        Some((task, rest)) if !task.contains(' ') => (task, rest.trim_start()),
        _ => match line.split_once(": ") {
            Some((task, rest)) if is_task_of_package(task) => (task, rest.trim_start()),
            _ => ("", line),
        },
    }
}

fn is_task_of_package(name: &str) -> bool {
    name.split_once(':').is_some_and(|(package, task)| {
        !package.contains(['.', ' '])
            && !task.contains(' ')
            && !task.starts_with(':')
            && CheckKind::of_name(task).is_some()
    })
}

fn is_false_start(line: &str) -> bool {
    let (_, line) = split_task_prefix(line);
    let line = line[..line.floor_char_boundary(400)].to_lowercase();
    let is_syntax_error = line.starts_with("parsererror:") || line.starts_with("at line:");
    line.starts_with("usage:")
        || is_syntax_error
        || FALSE_STARTS.iter().any(|mark| line.contains(mark))
}

/// What the program under test logs may speak of errors while its test passes.
pub(crate) fn is_log_line(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or_default();
    let is_located = first.ends_with(':') && first.matches(':').count() >= 2;
    let is_dated = first.len() >= 10 && first.starts_with("20");
    // Go announces each test so. Pytest's summary has the signs at both ends.
    let announces_test = first == "===" && !line.ends_with("===");
    is_located || is_dated || line.starts_with(['{', '"', '/']) || announces_test
}

/// The name of the task that a runner's line reports as failed. It may be empty.
pub(crate) fn failed_task<'a>(task: &'a str, line: &'a str) -> Option<&'a str> {
    const BEFORE_NAME: &[&str] = &[
        "error: script \"",
        "error: Recipe `",
        "error: recipe `",
        "task: Failed to run task \"",
        "Execution failed for task '",
    ];
    if line.starts_with("ERROR task failed") {
        return Some(task);
    }
    if let Some(rest) = BEFORE_NAME
        .iter()
        .find_map(|start| line.strip_prefix(start))
    {
        return rest.split(['"', '`', '\'']).next();
    }
    if line.starts_with("make") && line.contains(": *** [") {
        return line.split(']').next()?.rsplit([' ', '[']).next();
    }
    None
}

/// `path:line:column: message`, unless it is only a warning or a note.
fn is_located_error(line: &str) -> bool {
    let mut parts = line.splitn(4, ':');
    let (Some(path), Some(row), Some(column), Some(message)) =
        (parts.next(), parts.next(), parts.next(), parts.next())
    else {
        return false;
    };
    let is_place = path.contains('.') && !path.contains(' ');
    let is_mild = [" warning", " note"]
        .iter()
        .any(|start| message.starts_with(start));
    is_place && row.parse::<u32>().is_ok() && column.parse::<u32>().is_ok() && !is_mild
}

pub(crate) fn is_diagnostic(line: &str) -> bool {
    const STARTS: &[&str] = &["error[E", "error: could not compile", "e: ", "CMake Error"];
    STARTS.iter().any(|start| line.starts_with(start))
        || (line.contains(':') && (is_located_error(line) || is_error_after_place(line)))
}

/// `A.java:3: error: …`, `A.cs(3,9): error CS0103: …`, and ESLint's `3:9  error  …`.
fn is_error_after_place(line: &str) -> bool {
    let Some((place, rest)) = line.split_once(' ') else {
        return false;
    };
    let rest = rest.trim_start_matches([' ', '-']);
    let ends_in_number = place
        .trim_end_matches([':', ')'])
        .ends_with(|c: char| c.is_ascii_digit());
    let is_place = ends_in_number && place.contains(':') && !place.starts_with("20");
    (is_place && (rest.starts_with("error:") || rest.starts_with("error ")))
        || line.contains(" error TS")
}

/// A commit, as `git commit` reports it.
#[derive(Debug, PartialEq, Eq)]
pub struct Committed<'a> {
    /// The branch that it was made on.
    pub branch: &'a str,
    /// Its short id.
    pub id: &'a str,
    /// The first line of its message.
    pub subject: &'a str,
}

/// The commits that `output` reports, in lines such as `[main 1a2b3c4] Add fares`.
pub fn committed(output: &str) -> impl Iterator<Item = Committed<'_>> {
    output.lines().filter_map(|line| {
        let (place, subject) = line.strip_prefix('[')?.split_once("] ")?;
        let (branch, id) = place.rsplit_once(' ')?;
        let is_id = id.len() >= 7 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then_some(Committed {
            branch: branch.trim_end_matches(" (root-commit)"),
            id,
            subject: subject.trim(),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_is_read_from_gits_own_report() {
        let output = "hook ran\n[fix/a (root-commit) 1a2b3c4] Add fares\n[lint] done";
        let expected = Committed {
            branch: "fix/a",
            id: "1a2b3c4",
            subject: "Add fares",
        };
        assert_eq!(committed(output).collect::<Vec<_>>(), [expected]);
    }
}
