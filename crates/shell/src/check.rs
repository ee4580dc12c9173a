//! Tests, builds and lints, and when one run of them says all that another did.

use serde::{Deserialize, Serialize};

use crate::path::{is_within, resolve};

/// What a check looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CheckKind {
    /// It runs tests.
    Test,
    /// It compiles the code, or checks its types.
    Build,
    /// It runs a linter.
    Lint,
    /// It runs a formatter.
    Format,
    /// A project's task that runs several of the others, such as `make check`.
    Several,
}

/// Which of a project's tests are run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Suite {
    Usual,
    /// One that the usual run leaves out, such as `integration`.
    Named(String),
    /// The usual ones and the named ones.
    Everything,
}

/// One run of a check, and how much of the project it takes in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// What it looks for.
    pub kind: CheckKind,
    /// The tool that does the checking. `None` for a task, which may run any tool.
    tool: Option<String>,
    suite: Suite,
    folder: String,
    /// The files and folders that it is narrowed to, resolved from its folder.
    paths: Vec<String>,
    /// The names or patterns of the tests or packages that it is narrowed to.
    filters: Vec<String>,
    /// It is a lint with other rules than the project's, so what it finds is an answer, not a failure.
    pub is_query: bool,
}

/// Programs that run a project's own tasks.
const TASK_RUNNERS: &[&str] = &[
    "make", "just", "task", "mise", "npm", "pnpm", "yarn", "bun", "rake", "nx", "turbo", "gradle",
    "gradlew", "mvn", "mvnw", "composer", "tox", "nox", "poe",
];
/// Programs whose subcommand says which check is meant.
const TOOLCHAINS: &[&str] = &[
    "go",
    "cargo",
    "dotnet",
    "swift",
    "mix",
    "deno",
    "zig",
    "flutter",
    "dart",
    "bazel",
    "cabal",
    "stack",
    "sbt",
    "playwright",
    "rails",
    "next",
    "vite",
    "astro",
];
const INTERPRETERS: &[&str] = &[
    "python", "python3", "node", "tsx", "bash", "sh", "ruby", "php",
];
/// Options whose value narrows the tests by name.
const FILTER_OPTIONS: &[&str] = &[
    "-run",
    "-k",
    "-t",
    "-g",
    "--grep",
    "--filter",
    "--test-name-pattern",
    "--testNamePattern",
    "-p",
    "--package",
    "--test",
    "--tests",
    "-m",
    "-F",
];
/// Options that take a value and narrow nothing.
const VALUE_OPTIONS: &[&str] = &[
    "-count",
    "-timeout",
    "--timeout",
    "-parallel",
    "-o",
    "-j",
    "-n",
    "-c",
    "--config",
    "-s",
    "--reporter",
    "--features",
    "--target",
    "--profile",
    "--maxfail",
    "--tb",
    "-coverprofile",
    "--new-from-rev",
    "--project",
    "--color",
    "--format",
];
/// Options with which a linter sets the project's own choice of rules aside.
const RULE_OPTIONS: &[&str] = &[
    "--no-config",
    "--isolated",
    "--no-eslintrc",
    "--no-config-lookup",
    "--enable-only",
    "--disable-all",
];
const SUITES: &[&str] = &["integration", "e2e", "acceptance", "smoke", "slow", "bench"];

fn sets_rules(argument: &str) -> bool {
    let option = argument.split('=').next().unwrap_or_default();
    RULE_OPTIONS.contains(&option)
}

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric())
}

impl CheckKind {
    /// The kind that a task, subcommand or script of this name has.
    pub(crate) fn of_name(name: &str) -> Option<Self> {
        parts(name).find_map(|part| match part {
            "test" | "tests" | "nextest" | "spec" | "specs" | "e2e" | "suite" => Some(Self::Test),
            "build" | "compile" | "typecheck" | "types" | "tsc" => Some(Self::Build),
            "lint" | "clippy" | "vet" | "analyze" => Some(Self::Lint),
            "fmt" | "format" => Some(Self::Format),
            "check" | "verify" | "ci" | "validate" | "precommit" => Some(Self::Several),
            _ => None,
        })
    }

    fn of_program(program: &str) -> Option<Self> {
        Some(match program {
            "pytest" | "unittest" | "jest" | "vitest" | "mocha" | "rspec" | "phpunit" | "ctest"
            | "gotestsum" | "bats" | "ava" => Self::Test,
            "tsc" | "vue-tsc" | "mypy" | "pyright" | "cmake" | "ninja" | "xcodebuild" => {
                Self::Build
            }
            "eslint" | "ruff" | "flake8" | "pylint" | "golangci-lint" | "staticcheck" | "biome"
            | "rubocop" | "shellcheck" | "oxlint" | "actionlint" | "pre-commit" => Self::Lint,
            "gofmt" | "goimports" | "prettier" | "black" | "rustfmt" | "isort" => Self::Format,
            _ => return None,
        })
    }

    /// Whether passing this kind of check shows that the `other` kind would pass.
    fn implies(self, other: Self) -> bool {
        match self {
            _ if self == other => true,
            Self::Several => other != Self::Test,
            Self::Lint => other == Self::Format,
            Self::Test | Self::Build | Self::Format => false,
        }
    }
}

impl Check {
    /// The check that a command with these `words` is, if it is one.
    pub(crate) fn of(words: &[&str], folder: &str) -> Option<Self> {
        let (program, rest) = words.split_first()?;
        let (kind, tool, task, arguments) = if let Some(kind) = CheckKind::of_program(program) {
            let formats = rest.first() == Some(&"format");
            let kind = if formats { CheckKind::Format } else { kind };
            (kind, Some(*program), "", rest.to_vec())
        } else if TOOLCHAINS.contains(program) || words.starts_with(&["bun", "test"]) {
            let (verb, rest) = rest.split_first()?;
            let kind = match CheckKind::of_name(verb)? {
                CheckKind::Several => CheckKind::Build,
                // `go test -c` only compiles.
                CheckKind::Test if rest.contains(&"-c") => CheckKind::Build,
                kind => kind,
            };
            (kind, Some(*program), "", rest.to_vec())
        } else if words.starts_with(&["node", "--test"]) {
            (CheckKind::Test, Some(*program), "", words[2..].to_vec())
        } else if TASK_RUNNERS.contains(program) {
            let (task, arguments) = task_of(program, rest)?;
            (CheckKind::of_name(task)?, None, task, arguments)
        } else {
            let skipped = usize::from(INTERPRETERS.contains(program));
            let script = words.get(skipped)?.rsplit('/').next()?;
            let is_script = script.contains('.') && !script.contains(char::is_whitespace);
            let kind = CheckKind::of_name(script).filter(|_| is_script)?;
            (kind, Some(script), "", words[skipped + 1..].to_vec())
        };

        let mut check = Self {
            kind,
            tool: tool.map(str::to_owned),
            suite: suite_of_task(task),
            folder: folder.to_owned(),
            paths: Vec::new(),
            filters: Vec::new(),
            is_query: kind == CheckKind::Lint && arguments.iter().any(|it| sets_rules(it)),
        };
        check.narrow(&arguments);
        Some(check)
    }

    fn narrow(&mut self, arguments: &[&str]) {
        let mut arguments = arguments.iter().copied();
        while let Some(argument) = arguments.next() {
            let (option, joined) = match argument.split_once('=') {
                Some((option, value)) => (option, Some(value)),
                None => (argument, None),
            };
            let mut value = || joined.or_else(|| arguments.next()).unwrap_or_default();
            match option {
                "-tags" | "--tags" => self.suite = Suite::Named(value().to_owned()),
                "-c" if self.tool.as_deref() == Some("go") => {}
                "-s" | "-p" if self.tool.as_deref() != Some("cargo") => {}
                _ if FILTER_OPTIONS.contains(&option) => self.filters.push(value().to_owned()),
                _ if VALUE_OPTIONS.contains(&option) => drop(value()),
                "run" | "check" | "format" | "lint" | "discover" => {}
                _ if option.starts_with('-') || joined.is_some() => {}
                _ if option.parse::<u32>().is_ok() => {}
                _ => self.operand(argument),
            }
        }
        if self.paths.contains(&self.folder) {
            self.paths.clear();
        }
    }

    fn operand(&mut self, operand: &str) {
        let (path, test) = operand.split_once("::").unwrap_or((operand, ""));
        let is_name = !path.contains(['/', '.']) && self.tool.as_deref() != Some("pytest");
        if is_name {
            return self.filters.push(operand.to_owned());
        }
        self.paths
            .push(resolve(&self.folder, path.trim_end_matches("...")));
        if !test.is_empty() {
            self.filters.push(test.to_owned());
        }
    }

    /// Whether this run takes in everything that `earlier` did, however the two were spelled.
    pub fn covers(&self, earlier: &Self) -> bool {
        let is_as_wide = self.filters.is_empty()
            || (!earlier.filters.is_empty()
                && earlier.filters.iter().all(|name| self.selects(name)));
        is_as_wide
            && self.is_query == earlier.is_query
            && self.is_comparable(earlier)
            && self.reaches(earlier)
    }

    /// Whether the two runs use the same kind of tool on the same suite.
    pub fn is_comparable(&self, earlier: &Self) -> bool {
        let same_tool = self.tool.is_none() || earlier.tool.is_none() || self.tool == earlier.tool;
        // Tests and lints of a compiled language cannot pass unless it builds.
        let is_compiled = matches!(earlier.tool.as_deref(), Some("go" | "cargo" | "dotnet"));
        let compiles = earlier.kind == CheckKind::Build
            && is_compiled
            && matches!(self.kind, CheckKind::Test | CheckKind::Lint);
        let runs_everything = self.kind == CheckKind::Several && self.suite == Suite::Everything;
        let same_kind = self.kind.implies(earlier.kind) || compiles || runs_everything;

        let same_suite = match (&self.suite, &earlier.suite) {
            _ if earlier.kind != CheckKind::Test => true,
            (Suite::Everything, Suite::Named(name)) => name != "e2e",
            (Suite::Everything, _) => true,
            // A build tag adds tests to the usual ones.
            (Suite::Named(_), Suite::Usual) => self.tool.is_some(),
            (own, theirs) => own == theirs,
        };
        same_tool && same_kind && same_suite
    }

    fn reaches(&self, earlier: &Self) -> bool {
        if self.tool.is_none() && self.paths.is_empty() {
            return is_within(&earlier.folder, &self.folder);
        }
        let own = self.scope();
        let is_reached = |path: &String| own.iter().any(|wider| is_within(path, wider));
        earlier.scope().iter().all(is_reached)
    }

    fn scope(&self) -> &[String] {
        if self.paths.is_empty() {
            std::slice::from_ref(&self.folder)
        } else {
            &self.paths
        }
    }

    /// Whether one of its filters selects every test that the name or pattern `name` does.
    pub fn selects(&self, name: &str) -> bool {
        let is_literal = |text: &str| !text.bytes().any(|byte| b"| .^$()\\".contains(&byte));
        if let [filter] = &self.filters[..]
            && is_literal(filter)
            && is_literal(name)
        {
            return name.len() >= filter.len() && name.contains(filter.as_str());
        }
        let mut wanted = alternatives(name);
        wanted.all(|name| {
            let mut own = self.filters.iter().flat_map(|filter| alternatives(filter));
            own.any(|pattern| pattern.split(".*").all(|piece| name.contains(piece)))
        })
    }

    /// Whether it was told to run only some tests, by their names.
    pub fn is_filtered(&self) -> bool {
        !self.filters.is_empty()
    }
}

fn alternatives(pattern: &str) -> impl Iterator<Item = &str> {
    let pieces = pattern.split('|').flat_map(|piece| piece.split(" or "));
    pieces.map(|piece| piece.trim_matches(['^', '$', '(', ')', '\\']))
}

/// The task that a runner is told to run, and its other arguments. Bare `make` builds.
fn task_of<'a>(runner: &str, arguments: &[&'a str]) -> Option<(&'a str, Vec<&'a str>)> {
    let is_task = |place: &usize| {
        let word = arguments[*place];
        let is_value = *place > 0 && ["--filter", "-F", "-j"].contains(&arguments[place - 1]);
        !word.starts_with('-') && !word.contains('=') && word != "run" && !is_value
    };
    let Some(place) = (0..arguments.len()).find(is_task) else {
        return (runner == "make").then(|| ("build", Vec::new()));
    };
    let task = arguments[place];
    // `npm ci` installs, and `bun a/test.ts` runs a program.
    if (runner == "npm" && place == 0 && task == "ci") || task.contains(['/', '.']) {
        return None;
    }
    let rest = [&arguments[..place], &arguments[place + 1..]].concat();
    Some((task, rest))
}

fn suite_of_task(task: &str) -> Suite {
    if let Some(name) = parts(task).find(|part| SUITES.contains(part)) {
        Suite::Named(name.to_owned())
    } else if parts(task).any(|part| ["ci", "all", "full", "verify"].contains(&part)) {
        Suite::Everything
    } else {
        Suite::Usual
    }
}

#[cfg(test)]
mod tests {
    use ctx_text::Clean;

    use super::*;
    use crate::Effect;

    fn check(line: &str) -> Option<Check> {
        match crate::parse(&Clean::new(line), "/p").pop()?.effect {
            Effect::Check(check) => Some(check),
            _ => None,
        }
    }

    #[test]
    fn only_a_run_as_wide_covers_another() {
        for (later, earlier, covers) in [
            ("cargo test", "cargo test tax", true),
            ("cargo test tax", "cargo test", false),
            ("cargo test", "cargo build", true),
            ("cargo build", "cargo test", false),
            ("cd web && npm test", "cd api && npm test", false),
            (
                "pytest -q tests/",
                "python3 -m pytest tests/tax.py::a",
                true,
            ),
            ("npm test", "npm run test -- tax", true),
            ("npm run lint", "npm run test", false),
            ("make test", "go test ./tax -run TestRate -v", true),
            ("go test ./...", "make test", true),
            ("go test ./tax/...", "make test", false),
            (
                "go test -run 'TestA|TestB' ./x",
                "go test ./x -run TestB_One",
                true,
            ),
            ("make test", "go test -tags=integration ./x", false),
            ("make test-all", "make test-integration", true),
            ("ruff check .", "eslint src/", false),
            ("make lint", "ruff check a.py", true),
        ] {
            let (a, b) = (check(later).unwrap(), check(earlier).unwrap());
            assert_eq!(a.covers(&b), covers, "{later} after {earlier}");
        }
    }

    #[test]
    fn a_name_with_test_in_it_is_not_always_a_check() {
        for line in [
            "npm ci",
            "docker exec test ls",
            "node -e 'test()'",
            "go run ./test",
        ] {
            assert_eq!(check(line), None, "{line}");
        }
    }
}
