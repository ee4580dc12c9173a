//! The programs that run checks, and how their words say which check is meant.

use self::Picks::{Always, Task, Tasks, Verb};
use super::{lists, unversioned};
use crate::CheckKind::{self, Build, Format, Lint, Several, Test};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Picks {
    /// The program runs this kind of check, unless one of its own verbs says otherwise.
    Always(CheckKind),
    /// Its first operand is a subcommand of its own.
    Verb,
    /// Its first operand is one of the project's tasks, which may run any tool.
    Task,
    /// Each operand is such a task.
    Tasks,
}

#[derive(Debug)]
struct Runner {
    programs: &'static str,
    picks: Picks,
    /// Words that mean a kind to this program, beside the usual names. The empty word stands for
    /// no operand.
    verbs: &'static [(&'static str, CheckKind)],
    /// Options whose value narrows nothing.
    valued: &'static str,
    /// Options whose value narrows the run by name.
    filters: &'static str,
}

const fn runner(programs: &'static str, picks: Picks) -> Runner {
    Runner {
        programs,
        picks,
        verbs: &[],
        valued: "",
        filters: "",
    }
}

impl Runner {
    const fn verbs(self, verbs: &'static [(&'static str, CheckKind)]) -> Self {
        Self { verbs, ..self }
    }

    const fn valued(self, valued: &'static str) -> Self {
        Self { valued, ..self }
    }

    const fn filters(self, filters: &'static str) -> Self {
        Self { filters, ..self }
    }
}

#[rustfmt::skip]
const RUNNERS: &[Runner] = &[
    runner("pytest py.test", Always(Test)).valued("-p -W -r --cov-report --cov-fail-under --rootdir --durations --junitxml"),
    runner("unittest nose2 behave jest vitest mocha ava jasmine karma gotestsum ginkgo bats prove busted", Always(Test)),
    runner("rspec cucumber", Always(Test)).filters("-e --example --tag").valued("-f --seed"),
    runner("phpunit paratest pest behat", Always(Test)).filters("--testsuite --group"),
    runner("ctest", Always(Test)).filters("-R -L -E").valued("--test-dir -C --preset"),
    runner("invoke-pester", Always(Test)).filters("-Tag -TagFilter -FullNameFilter").valued("-Output"),
    runner("tox nox", Always(Test)).filters("-e -s --session"),
    runner("tsc vue-tsc tsgo svelte-check mypy pyright basedpyright webpack sphinx-build", Always(Build)),
    runner("cmake ninja msbuild", Always(Build)).valued("-B -S -G -C --build --preset"),
    runner("gcc g++ cc c++ clang clang++ javac kotlinc swiftc rustc", Always(Build)),
    runner("pdflatex xelatex lualatex latex latexmk tectonic", Always(Build)),
    runner("xcodebuild", Always(Build))
        .verbs(&[("test", Test), ("test-without-building", Test), ("build", Build), ("build-for-testing", Build)])
        .valued("-scheme -project -workspace -destination -configuration -sdk -target -derivedDataPath -resultBundlePath")
        .filters("-only-testing -testPlan"),
    runner("ruff biome", Always(Lint)).verbs(&[("format", Format)]),
    runner("eslint oxlint stylelint textlint markdownlint markdownlint-cli2 vale flake8 pylint bandit", Always(Lint)).valued("--max-warnings --ext"),
    runner("golangci-lint staticcheck rubocop standardrb phpstan psalm phpcs swiftlint ktlint detekt", Always(Lint)),
    runner("shellcheck actionlint hadolint yamllint tflint ansible-lint clang-tidy cppcheck luacheck", Always(Lint)),
    runner("pre-commit prek", Verb).verbs(&[("run", Lint)]),
    runner("gofmt gofumpt goimports prettier black rustfmt isort clang-format swiftformat shfmt stylua nixfmt", Always(Format)),

    runner("cargo", Verb).verbs(&[("llvm-cov", Test), ("tarpaulin", Test)]).valued("--manifest-path"),
    runner("dotnet", Verb).valued("-v --verbosity --configuration -f --framework -l --logger"),
    runner("swift", Verb).valued("--package-path"),
    runner("go mix deno zig flutter dart bazel bazelisk cabal stack dune gleam crystal lein forge meson", Verb),
    runner("playwright next vite astro nuxt ng hardhat mkdocs mdbook typst ty helm buf sqlfluff", Verb),
    runner("rails artisan manage.py django-admin", Verb),
    runner("cypress", Verb).verbs(&[("run", Test)]).filters("--spec"),
    runner("dbt", Verb).verbs(&[("build", Several)]).filters("-s --select"),
    runner("terraform tofu terragrunt", Verb).verbs(&[("plan", Several)]).valued("-var -var-file -out").filters("-target"),
    runner("nix", Verb).verbs(&[("flake check", Several)]),
    runner("docker podman", Verb).verbs(&[("compose build", Build), ("buildx build", Build)]).valued("-t --tag -f --file --build-arg --platform"),

    runner("npm pnpm yarn bun", Task).verbs(&[("t", Test)]).filters("-w --workspace"),
    runner("just task mise nx turbo lerna moon composer poe invoke pixi pdm hatch rye", Task),
    runner("make gmake", Tasks).verbs(&[("", Build), ("all", Build)]).valued("-f"),
    runner("rake ant sbt mill", Tasks),
    runner("gradle gradlew", Tasks).valued("-x --exclude-task -p --console"),
    runner("mvn mvnw mvnd", Tasks)
        .verbs(&[("package", Test), ("verify", Test), ("install", Test)])
        .valued("-f -P -T")
        .filters("-Dtest -Dit.test -pl"),
];

/// Options whose value narrows the run by name, whatever the tool.
const FILTERS: &str = "-run -k -t -g --grep --filter --test-name-pattern --testNamePattern \
    --package --test --tests -m -F";
/// Options whose value narrows nothing, whatever the tool.
const VALUED: &str = "-count -timeout --timeout -parallel -o -j -n -c --config --reporter \
    --features --target --profile --maxfail --tb -coverprofile --new-from-rev --project --color \
    --format";
const INTERPRETERS: &str = "python py node tsx bash sh ruby php perl pwsh powershell";

/// What an option does with the word after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Nothing,
    Value,
    Filter,
}

/// A command that was recognised as a check.
pub(crate) struct Invocation<'a> {
    pub kind: CheckKind,
    pub program: &'a str,
    /// The project's task, if the program only runs that.
    pub task: Option<&'a str>,
    /// The arguments, without those that named the check.
    pub arguments: Vec<&'a str>,
    runner: Option<&'static Runner>,
}

impl<'a> Invocation<'a> {
    pub(crate) fn of(words: &[&'a str]) -> Option<Self> {
        let (&program, rest) = words.split_first()?;
        match words {
            ["bun", "test", rest @ ..] | ["node" | "tsx", "--test", rest @ ..] => {
                Some(Self::plain(Test, program, rest))
            }
            // `npm ci` installs.
            ["npm", "ci", ..] => None,
            _ if lists(INTERPRETERS, unversioned(program)) => Self::of_script(rest),
            _ => match runner_of(program) {
                Some(runner) => runner.invocation(program, rest),
                None => Self::of_script(words),
            },
        }
    }

    fn of_script(words: &[&'a str]) -> Option<Self> {
        let (path, rest) = words.split_first()?;
        let script = path.rsplit(['/', '\\']).next()?;
        if let Some(runner) = runner_of(script) {
            return runner.invocation(script, rest);
        }
        let is_script = path.contains(['.', '/']) && !path.contains(char::is_whitespace);
        if !is_script || path.starts_with('-') {
            return None;
        }
        Some(Self::plain(CheckKind::of_name(script)?, script, rest))
    }

    fn plain(kind: CheckKind, program: &'a str, arguments: &[&'a str]) -> Self {
        Self {
            kind,
            program,
            task: None,
            arguments: arguments.to_vec(),
            runner: None,
        }
    }

    pub(crate) fn takes(&self, option: &str) -> Takes {
        match (self.program, option) {
            ("cargo", "-p") => Takes::Filter,
            ("go", "-c") => Takes::Nothing,
            _ => takes(self.runner, option),
        }
    }
}

/// Whether `program` is a tool of the table, rather than one of the project's scripts.
pub(crate) fn is_known(program: &str) -> bool {
    runner_of(program).is_some()
}

fn runner_of(program: &str) -> Option<&'static Runner> {
    let runs =
        |runner: &&Runner| runner.programs.contains(program) && lists(runner.programs, program);
    RUNNERS.iter().find(runs)
}

fn takes(runner: Option<&Runner>, option: &str) -> Takes {
    match runner {
        _ if !option.starts_with('-') => Takes::Nothing,
        Some(runner) if lists(runner.filters, option) => Takes::Filter,
        Some(runner) if lists(runner.valued, option) => Takes::Value,
        _ if lists(FILTERS, option) => Takes::Filter,
        _ if lists(VALUED, option) => Takes::Value,
        _ => Takes::Nothing,
    }
}

impl Runner {
    fn invocation<'a>(
        &'static self,
        program: &'a str,
        words: &[&'a str],
    ) -> Option<Invocation<'a>> {
        let operands = self.operands(words);
        let (kind, task, named_by) = match self.picks {
            Always(usual) => {
                let verb = operands
                    .iter()
                    .rev()
                    .find_map(|n| Some((self.own_verb(words[*n])?, *n)));
                match verb {
                    Some((kind, place)) => (kind, None, vec![place]),
                    None => (usual, None, Vec::new()),
                }
            }
            Verb => {
                let (kind, length) = self.subcommand(words, &operands)?;
                (kind, None, operands[..length].to_vec())
            }
            Task => {
                let place = *operands
                    .iter()
                    .find(|n| !lists("run run-script run-many", words[**n]))?;
                let task = words[place];
                // A package manager also starts the tools that it has installed.
                let is_typed_tool = is_known(task) && self.task_kind(task).is_none();
                if is_typed_tool {
                    return Invocation::of(&words[place..]);
                }
                (self.task_kind(task)?, Some(task), vec![place])
            }
            Tasks if operands.is_empty() => (self.own_verb("")?, Some(""), Vec::new()),
            Tasks => {
                let tasks = operands.iter().map(|place| words[*place]);
                let checks = tasks.filter_map(|task| Some((self.task_kind(task)?, task)));
                let (kind, task) = checks.min_by_key(|(kind, _)| rank(*kind))?;
                (kind, Some(task), operands)
            }
        };

        let others = (0..words.len()).filter(|place| !named_by.contains(place));
        let arguments: Vec<_> = others.map(|place| words[place]).collect();
        let only_compiles = arguments.iter().any(|word| skips_tests(program, word));
        Some(Invocation {
            kind: if kind == Test && only_compiles {
                Build
            } else {
                kind
            },
            program,
            task,
            arguments,
            runner: Some(self),
        })
    }

    /// The places of the words that are neither options nor their values.
    fn operands(&self, words: &[&str]) -> Vec<usize> {
        let is_operand = |place: &usize| {
            let word = words[*place];
            let is_value = *place > 0 && takes(Some(self), words[place - 1]) != Takes::Nothing;
            let is_count = word.parse::<u32>().is_ok();
            !word.starts_with(['-', '+', '$']) && !word.contains('=') && !is_value && !is_count
        };
        (0..words.len()).filter(is_operand).collect()
    }

    fn own_verb(&self, word: &str) -> Option<CheckKind> {
        let verb = self.verbs.iter().find(|(verb, _)| *verb == word);
        verb.map(|(_, kind)| *kind)
    }

    /// The kind of a subcommand, and the number of its words.
    fn subcommand(&self, words: &[&str], operands: &[usize]) -> Option<(CheckKind, usize)> {
        let first = words[*operands.first()?];
        let pair = operands
            .get(1)
            .map(|second| format!("{first} {}", words[*second]));
        if let Some(kind) = pair.and_then(|pair| self.own_verb(&pair)) {
            return Some((kind, 2));
        }
        if first.contains(['/', '.']) {
            return None;
        }
        let usual = match CheckKind::of_name(first) {
            Some(Several) => Some(Build),
            kind => kind,
        };
        Some((self.own_verb(first).or(usual)?, 1))
    }

    /// A name such as `bun a/test.ts` is a program, and no task.
    fn task_kind(&self, task: &str) -> Option<CheckKind> {
        if task.contains(['/', '.']) {
            return None;
        }
        self.own_verb(task)
            .or_else(|| CheckKind::of_name(&in_words(task)))
    }
}

/// Of several tasks in one command, that of the lowest rank says most.
fn rank(kind: CheckKind) -> u8 {
    match kind {
        Test => 0,
        Several => 1,
        Lint => 2,
        Build => 3,
        Format => 4,
    }
}

fn skips_tests(program: &str, argument: &str) -> bool {
    lists(
        "-DskipTests -DskipTests=true -Dmaven.test.skip=true",
        argument,
    ) || (program == "go" && argument == "-c")
}

/// `testDebugUnitTest` as `test-debug-unit-test`.
fn in_words(task: &str) -> String {
    let mut words = String::new();
    for c in task.chars() {
        if c.is_ascii_uppercase() {
            words.push('-');
        }
        words.push(c.to_ascii_lowercase());
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_program_is_recognised_by_its_own_row() {
        for runner in RUNNERS {
            for program in runner.programs.split(' ') {
                let kind_of = |verb: &str| {
                    let words = [program].into_iter().chain(verb.split_whitespace());
                    Invocation::of(&words.collect::<Vec<_>>()).map(|found| found.kind)
                };
                match runner.picks {
                    Always(kind) => assert_eq!(kind_of(""), Some(kind), "{program}"),
                    _ => assert_eq!(kind_of("test"), Some(Test), "{program}"),
                }
                for (verb, kind) in runner.verbs {
                    assert_eq!(kind_of(verb), Some(*kind), "{program} {verb}");
                }
            }
        }
    }
}
