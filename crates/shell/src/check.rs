//! Tests, builds and lints, and when one run of them says all that another did.

use serde::{Deserialize, Serialize};

use crate::path::{is_within, resolve};
use crate::tools::runners::{Invocation, Takes};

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
    /// The program or script that was run.
    pub(crate) program: String,
    /// The program only ran one of the project's tasks, which may run any tool.
    pub(crate) is_task: bool,
    suite: Suite,
    folder: String,
    /// The files and folders that it is narrowed to, resolved from its folder.
    paths: Vec<String>,
    /// The names or patterns of the tests or packages that it is narrowed to.
    filters: Vec<String>,
    /// It was asked a question, as a lint is with other rules than the project's, so what it finds
    /// is an answer and no failure.
    pub is_query: bool,
}

/// Options that set the project's own choice of rules aside, or make the exit status an answer.
const QUERY_OPTIONS: &[&str] = &[
    "-detailed-exitcode",
    "--no-config",
    "--isolated",
    "--no-eslintrc",
    "--no-config-lookup",
    "--enable-only",
    "--disable-all",
];
const COMPILING: &[&str] = &[
    "go",
    "cargo",
    "dotnet",
    "swift",
    "xcodebuild",
    "gradle",
    "gradlew",
    "mvn",
    "mvnw",
    "sbt",
    "mix",
];
const SUITES: &[&str] = &["integration", "e2e", "acceptance", "smoke", "slow", "bench"];

fn makes_query(argument: &str) -> bool {
    let option = argument.split('=').next().unwrap_or_default();
    QUERY_OPTIONS.contains(&option)
}

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric())
}

impl CheckKind {
    /// The kind that a task, subcommand or script of this name has.
    pub(crate) fn of_name(name: &str) -> Option<Self> {
        if name.contains("type-check") || name.contains("check-types") {
            return Some(Self::Build);
        }
        parts(name).find_map(|part| match part {
            "test" | "tests" | "nextest" | "spec" | "specs" | "e2e" | "suite" => Some(Self::Test),
            "build" | "compile" | "assemble" | "typecheck" | "types" | "tsc" => Some(Self::Build),
            "lint" | "ktlint" | "checkstyle" | "credo" | "clippy" | "vet" | "analyze" => {
                Some(Self::Lint)
            }
            "fmt" | "format" | "spotless" => Some(Self::Format),
            "check" | "verify" | "ci" | "validate" | "precommit" => Some(Self::Several),
            _ => None,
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
        let run = Invocation::of(words)?;
        let mut check = Self {
            kind: run.kind,
            program: run.program.to_owned(),
            is_task: run.task.is_some(),
            suite: suite_of_task(run.task.unwrap_or_default(), run.kind),
            folder: folder.to_owned(),
            paths: Vec::new(),
            filters: Vec::new(),
            is_query: run.kind != CheckKind::Test && run.arguments.iter().any(|it| makes_query(it)),
        };
        check.narrow(&run);
        Some(check)
    }

    fn narrow(&mut self, run: &Invocation) {
        let mut arguments = run.arguments.iter().copied();
        while let Some(argument) = arguments.next() {
            let (option, joined) = match argument.split_once(['=', ':']) {
                Some((option, value)) if argument.starts_with('-') => (option, Some(value)),
                _ => (argument, None),
            };
            let mut value = || joined.or_else(|| arguments.next()).unwrap_or_default();
            match (option, run.takes(option)) {
                ("-tags" | "--tags", _) => self.suite = Suite::Named(value().to_owned()),
                (_, Takes::Filter) => self.filters.push(value().to_owned()),
                (_, Takes::Value) => drop(value()),
                ("run" | "check" | "format" | "lint" | "discover" | "clean" | "analyse", _) => {}
                _ if option.starts_with(['-', '+']) || argument.contains('=') => {}
                _ if option.parse::<u32>().is_ok() => {}
                _ => self.operand(argument),
            }
        }
        if self.paths.contains(&self.folder) {
            self.paths.clear();
        }
    }

    /// Whether it runs single files or named tests, which cannot meet a limit on all coverage.
    pub(crate) fn is_sample(&self) -> bool {
        let is_file = |path: &String| path.rsplit('/').next().is_some_and(|it| it.contains('.'));
        self.is_filtered() || self.paths.iter().any(is_file)
    }

    fn operand(&mut self, operand: &str) {
        let (path, test) = operand.split_once("::").unwrap_or((operand, ""));
        let reads_sources =
            !self.is_task && matches!(self.kind, CheckKind::Lint | CheckKind::Format);
        let takes_folders = reads_sources || self.program == "pytest";
        let is_name = !path.contains(['/', '\\', '.']) && !takes_folders;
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
        let same_tool = self.is_task || earlier.is_task || self.program == earlier.program;
        // Tests and lints of a compiled language cannot pass unless it builds.
        let is_compiled = COMPILING.contains(&earlier.program.as_str());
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
            (Suite::Named(_), Suite::Usual) => !self.is_task,
            (own, theirs) => own == theirs,
        };
        same_tool && same_kind && same_suite
    }

    fn reaches(&self, earlier: &Self) -> bool {
        if self.is_task && self.paths.is_empty() {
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
        let is_special =
            |byte| matches!(byte, b'|' | b' ' | b'.' | b'^' | b'$' | b'(' | b')' | b'\\');
        let is_literal = |text: &str| !text.bytes().any(is_special);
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

fn suite_of_task(task: &str, kind: CheckKind) -> Suite {
    if let Some(name) = parts(task).find(|part| SUITES.contains(part)) {
        Suite::Named(name.to_owned())
    } else if kind != CheckKind::Build
        && parts(task).any(|part| ["ci", "all", "full", "verify"].contains(&part))
    {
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
            ("ruff check api", "ruff check api/fares.py", true),
            ("ruff check web", "ruff check api/fares.py", false),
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
            (
                "./gradlew clean test",
                "./gradlew test --tests TaxTest",
                true,
            ),
            ("mvn -Dtest=TaxTest test", "mvn test", false),
            ("mvn -q clean verify", "mvn test", true),
            ("mvn install -DskipTests", "mvn test", false),
            (
                "ctest --test-dir build",
                "ctest --test-dir build -R tax",
                true,
            ),
            (
                "xcodebuild -scheme A test -only-testing:A/Tax",
                "xcodebuild -scheme A test",
                false,
            ),
            ("terraform plan", "terraform validate", true),
            ("terraform validate", "terraform plan", false),
            ("pnpm vitest run", "npx vitest run tax.test.ts", true),
            ("conda run -n a pytest -p no:cacheprovider", "pytest", true),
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
            "docker run -d test pytest",
            "docker exec db psql -c test",
            "command -v pytest",
            "terraform apply",
            "pre-commit install",
        ] {
            assert_eq!(check(line), None, "{line}");
        }
    }
}
