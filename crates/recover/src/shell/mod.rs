//! What a shell command does, as far as its words tell.

mod syntax;

use self::syntax::join;
pub(crate) use self::syntax::steps;

/// One simple command of a command line, without launchers, variables and redirections.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Step {
    pub words: Vec<String>,
    /// It reads from a pipe, so it only filters what the step before it did.
    pub filters: bool,
    /// The files that it redirects output to.
    pub writes: Vec<String>,
    /// Where an earlier `cd` of the same line has gone.
    pub folder: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Test,
    /// A build, lint or type check.
    Check,
    /// It only looks at something.
    Lookup,
    Other,
}

impl Step {
    fn drop_launchers(&mut self) {
        loop {
            let words: Vec<_> = self.words.iter().take(3).map(String::as_str).collect();
            let skipped = match words[..] {
                [
                    "sudo" | "time" | "env" | "npx" | "bunx" | "uvx" | "nice" | "command" | "do"
                    | "then" | "if" | "!" | "{",
                    ..,
                ] => 1,
                ["timeout", _, ..]
                | ["uv" | "poetry" | "pipenv", "run", ..]
                | ["bundle" | "pnpm", "exec", ..] => 2,
                [python, "-m", _] if python.contains("python") => 2,
                [word, ..] if word.contains('=') || word.starts_with('-') => 1,
                _ => break,
            };
            self.words.drain(..skipped);
        }
        if let Some(program) = self.words.first_mut() {
            *program = program.rsplit('/').next().unwrap_or_default().to_owned();
        }
        match self.program() {
            "git" if self.word(1) == "-C" || self.word(1) == "-c" => {
                self.words.drain(1..self.words.len().min(3));
                self.drop_launchers();
            }
            "npm" | "pnpm" | "yarn" | "bun" | "mise" if self.word(1) == "run" => {
                drop(self.words.remove(1))
            }
            _ => {}
        }
    }

    fn word(&self, n: usize) -> &str {
        self.words.get(n).map_or("", String::as_str)
    }

    pub fn program(&self) -> &str {
        self.word(0)
    }

    pub fn starts_with(&self, words: &[&str]) -> bool {
        words
            .iter()
            .enumerate()
            .all(|(n, word)| self.word(n) == *word)
    }

    /// How many words name what is run, as opposed to what it is run on.
    fn name_length(&self) -> usize {
        const INTERPRETERS: [&str; 9] = [
            "python", "node", "tsx", "ts-node", "bash", "sh", "ruby", "perl", "php",
        ];
        let is_subcommand = |word: &str| {
            word.starts_with(char::is_alphabetic)
                && word
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-:".contains(c))
        };
        match self.program() {
            program if is_test_runner(program) || LOOKUPS.contains(&program) => 1,
            program
                if INTERPRETERS.contains(
                    &program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'),
                ) =>
            {
                2
            }
            "gh" | "docker" if is_subcommand(self.word(2)) => 3,
            _ => 1 + usize::from(is_subcommand(self.word(1))),
        }
    }

    fn name(&self) -> &[String] {
        &self.words[..self.name_length().min(self.words.len())]
    }

    pub fn purpose(&self) -> Purpose {
        const CHECKS: [&str; 22] = [
            "build",
            "lint",
            "check",
            "typecheck",
            "clippy",
            "vet",
            "fmt",
            "compile",
            "verify",
            "ci",
            "tsc",
            "eslint",
            "mypy",
            "pyright",
            "ruff",
            "flake8",
            "golangci",
            "biome",
            "make",
            "cmake",
            "gradlew",
            "mvn",
        ];
        let parts = || {
            self.name()
                .iter()
                .flat_map(|word| word.split(|c: char| !c.is_alphanumeric()))
        };
        match (self.program(), self.word(1)) {
            (
                "git",
                "status" | "diff" | "log" | "show" | "branch" | "rev-parse" | "remote" | "config"
                | "grep" | "ls-files" | "blame",
            )
            | ("ctx", _) => Purpose::Lookup,
            _ if self.is_rehearsal() => Purpose::Lookup,
            ("sed", flag) if flag.starts_with("-i") => Purpose::Other,
            (program, _) if LOOKUPS.contains(&program) => {
                if self.writes.is_empty() {
                    Purpose::Lookup
                } else {
                    Purpose::Other
                }
            }
            ("git" | "gh", _) => Purpose::Other,
            (program, _)
                if is_test_runner(program)
                    || parts().any(|part| {
                        ["test", "tests", "nextest", "suite", "e2e"].contains(&part)
                    }) =>
            {
                Purpose::Test
            }
            _ if parts().any(|part| CHECKS.contains(&part)) => Purpose::Check,
            _ => Purpose::Other,
        }
    }

    /// It is told not to do what it names.
    pub fn is_rehearsal(&self) -> bool {
        self.words.iter().any(|word| {
            [
                "--dry-run",
                "--no-run",
                "--collect-only",
                "--list",
                "--listTests",
                "--help",
                "--version",
            ]
            .contains(&word.as_str())
        })
    }

    pub fn is_check(&self) -> bool {
        matches!(self.purpose(), Purpose::Test | Purpose::Check)
    }

    /// What narrows a test or check: its arguments other than flags and "everything".
    fn targets(&self) -> Vec<&str> {
        let arguments = self
            .words
            .iter()
            .skip(self.name_length())
            .map(String::as_str);
        arguments
            .filter(|word| {
                !word.starts_with('-')
                    && ![".", "./...", "discover", "run"].contains(word)
                    && word.parse::<u32>().is_err()
            })
            .collect()
    }

    /// Whether this step is another go at `earlier`. A narrower test says nothing of a wider one.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let (own, theirs) = (self.targets(), earlier.targets());
        let covers = || {
            own.is_empty()
                || (!theirs.is_empty()
                    && theirs
                        .iter()
                        .all(|target| own.iter().any(|own| target.starts_with(own))))
        };
        let same_folder = self
            .folder
            .as_ref()
            .zip(earlier.folder.as_ref())
            .is_none_or(|(own, theirs)| is_same_file(own, theirs));
        let implies_build =
            self.purpose() == Purpose::Test && earlier.starts_with(&[self.program(), "build"]);
        let is_again =
            self.name() == earlier.name() && self.is_rehearsal() == earlier.is_rehearsal();
        if earlier.is_check() {
            same_folder && (implies_build || (is_again && covers()))
        } else {
            is_again
        }
    }

    /// The files and folders that its words say it changes, from where the command line began.
    pub fn changed_paths(&self) -> Vec<String> {
        let operands = |skipped: usize| {
            self.words
                .iter()
                .skip(skipped)
                .filter(|word| !word.starts_with('-'))
                .collect::<Vec<_>>()
        };
        let named = match (self.program(), self.word(1)) {
            ("cp" | "ln", _) => operands(1).pop().into_iter().collect(),
            ("mv" | "rm" | "touch" | "tee" | "chmod", _) => operands(1),
            ("git", "mv" | "rm") => operands(2),
            ("sed" | "perl", flag) if flag.starts_with('-') && flag.contains('i') => operands(2),
            _ => Vec::new(),
        };
        self.writes
            .iter()
            .chain(named)
            .filter(|path| *path != ".")
            .map(|path| join(self.folder.as_deref(), path))
            .collect()
    }
}

const LOOKUPS: [&str; 24] = [
    "ls", "cat", "head", "tail", "grep", "rg", "find", "fd", "which", "type", "test", "[", "diff",
    "wc", "stat", "file", "pwd", "sed", "awk", "jq", "tree", "nl", "pgrep", "lsof",
];

fn is_test_runner(program: &str) -> bool {
    [
        "pytest", "unittest", "jest", "vitest", "mocha", "rspec", "phpunit", "ctest", "tox",
    ]
    .contains(&program)
}

/// Whether two paths can name the same file, when one may be given from further down.
pub(crate) fn is_same_file(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|path| path.trim_start_matches("./"));
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short)
            .is_some_and(|start| start.is_empty() || start.ends_with(['/', '\\']))
    };
    ends_with(a, b) || ends_with(b, a)
}

/// Drops a leading `cd` to an absolute path, which agents repeat before every command.
pub(crate) fn without_cd(command: &str) -> &str {
    command
        .strip_prefix("cd /")
        .and_then(|rest| rest.split_once(" && "))
        .filter(|(path, _)| !path.contains([' ', '\n']))
        .map_or(command, |(_, rest)| rest)
}

/// Whether `command` does more than look around.
pub(crate) fn does_work(command: &str) -> bool {
    steps(command)
        .iter()
        .any(|step| !step.filters && step.purpose() != Purpose::Lookup)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(command: &str) -> Step {
        steps(command).remove(0)
    }

    #[test]
    fn scenery_quotes_and_heredocs_are_no_steps() {
        let found = steps(
            "cd x && CI=1 npx jest 'a; b' 2>&1 | tail -5; cat > out.txt <<EOF\nrm -rf y\nEOF\ngit -C x push # now",
        );
        let programs: Vec<_> = found
            .iter()
            .map(|step| (step.words.join(" "), step.filters))
            .collect();
        assert_eq!(
            programs,
            [
                ("jest a; b".into(), false),
                ("tail -5".into(), true),
                ("cat".into(), false),
                ("git push".into(), false)
            ]
        );
        assert_eq!(
            [&found[2], &first("cp -r a b"), &found[0]].map(Step::changed_paths),
            [vec!["x/out.txt"], vec!["b"], vec![]]
        );
    }

    #[test]
    fn only_a_run_as_wide_repeats_a_test() {
        for (later, earlier, repeats) in [
            ("cargo test", "cargo test tax", true),
            ("cargo test tax", "cargo test", false),
            ("cargo test --no-run", "cargo test", false),
            ("cargo test", "cargo build", true),
            ("cd web && npm test", "cd api && npm test", false),
            (
                "pytest -q tests/",
                "python3 -m pytest tests/tax.py::a",
                true,
            ),
            ("npm test", "npm run test -- tax", true),
            ("npm run lint", "npm run test", false),
            ("git commit -m b", "git commit -m a", true),
            ("node app.js", "node -e 'x()'", false),
        ] {
            assert_eq!(
                first(later).repeats(&first(earlier)),
                repeats,
                "{later} after {earlier}"
            );
        }
    }
}
