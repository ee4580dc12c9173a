//! The lines with which tools say how a run went.

use self::About::{Any, Code, Layout, Tests};
use self::Says::{Failed, NoTests, Passed, Uncovered};
use super::pattern;
use super::runners::Invocation;
use crate::{CheckKind, Command};

/// A longer line is no tool's summary.
const LONGEST: usize = 240;

/// The part of a tool's work that a line speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum About {
    Tests,
    /// A build, a check of types or a lint.
    Code,
    /// The work of a formatter.
    Layout,
    /// Whatever the tool was asked to do.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Says {
    Passed(About),
    Failed(About),
    NoTests,
    /// The tests ran less of the code than the project demands.
    Uncovered,
}

#[derive(Debug)]
pub(crate) struct Closing {
    /// The programs that print it. A second word is an option without which it proves nothing.
    tools: &'static [&'static str],
    pub says: Says,
    pattern: &'static str,
    /// It means the same from a task or a script, whose tool is not known.
    pub is_distinctive: bool,
    #[cfg_attr(not(test), expect(dead_code))]
    sample: &'static str,
}

/// A line that only these tools print.
const fn line(
    tools: &'static [&'static str],
    says: Says,
    pattern: &'static str,
    sample: &'static str,
) -> Closing {
    Closing {
        tools,
        says,
        pattern,
        is_distinctive: true,
        sample,
    }
}

/// A line that any program might print, and that counts only for these tools.
const fn common(
    tools: &'static [&'static str],
    says: Says,
    pattern: &'static str,
    sample: &'static str,
) -> Closing {
    Closing {
        is_distinctive: false,
        ..line(tools, says, pattern, sample)
    }
}

const PYTEST: &[&str] = &["pytest", "py.test"];
const UNITTEST: &[&str] = &["unittest", "manage.py", "django-admin"];
const PYRIGHT: &[&str] = &["pyright", "basedpyright"];
const PACKAGES: &[&str] = &["npm", "pnpm", "yarn"];
const STYLISH: &[&str] = &["eslint", "stylelint", "textlint"];
const TSC: &[&str] = &["tsc", "vue-tsc", "tsgo"];
const GRADLE: &[&str] = &["gradle", "gradlew", "ant"];
const MAVEN: &[&str] = &["mvn", "mvnw", "mvnd"];
const APPLE: &[&str] = &["swift", "xcodebuild"];
const DOTNET: &[&str] = &["dotnet", "msbuild"];
const DART: &[&str] = &["dart", "flutter"];
const PHPUNIT: &[&str] = &["phpunit", "paratest"];
const RAILS: &[&str] = &["rails", "rake"];
const RUBOCOP: &[&str] = &["rubocop", "standardrb"];
const BAZEL: &[&str] = &["bazel", "bazelisk"];
const TERRAFORM: &[&str] = &["terraform", "tofu", "terragrunt"];
const TEX: &[&str] = &["pdflatex", "xelatex", "lualatex", "latex", "latexmk"];
/// Without this option TeX writes its output in spite of errors.
const STRICT_TEX: &[&str] = &[
    "pdflatex -halt-on-error",
    "xelatex -halt-on-error",
    "lualatex -halt-on-error",
];

/// The first row that matches a line decides what it says. Plain tallies, such as `3 passed`, are
/// read from any tool and need a row only to say whose they are.
#[rustfmt::skip]
static CLOSINGS: &[Closing] = &[
    // Python
    line(PYTEST, Uncovered, "FAIL Required test coverage", "FAIL Required test coverage of 80% not reached. Total coverage: 41.00%"),
    line(PYTEST, Uncovered, "ERROR: Coverage failure:", "ERROR: Coverage failure: total of 41 is less than fail-under=80"),
    line(PYTEST, Failed(Tests), "{+} failed{} in {n}.{n}s", "==== 1 failed, 11 passed in 0.31s ===="),
    line(PYTEST, Failed(Tests), "{+} passed,{} {+} error{} in {n}.{n}s", "5 passed, 1 warning, 2 errors in 3.99s"),
    line(PYTEST, Failed(Tests), "{+} error{} in {n}.{n}s", "1 error in 0.12s"),
    line(PYTEST, Failed(Tests), "Interrupted: {+} error", "!!!!!!!! Interrupted: 1 error during collection !!!!!!!!"),
    line(PYTEST, Passed(Tests), "{+} passed{} in {n}.{n}s", "728 passed, 2 skipped, 12 warnings in 5.36s"),
    line(PYTEST, NoTests, "no tests ran", "==== no tests ran in 0.01s ===="),
    line(UNITTEST, NoTests, "Ran 0 tests", "Ran 0 tests in 0.000s"),
    line(UNITTEST, Failed(Tests), "FAILED ({}={+}", "FAILED (failures=1)"),
    line(&["tox"], Passed(Any), "congratulations :)", "  congratulations :) (4.20 seconds)"),
    line(&["tox"], Failed(Any), "evaluation failed :(", "  evaluation failed :( (0.58 seconds)"),
    line(&["nox"], Failed(Any), "nox > Session {} failed", "nox > Session tests failed."),
    common(&["nox"], Passed(Any), "nox > Session {} was successful", "nox > Session tests was successful."),
    line(&["mypy"], Passed(Code), "Success: no issues", "Success: no issues found in 5 source files"),
    line(&["mypy"], Failed(Code), "Found {+} error{} in {n} file{} (", "Found 2 errors in 1 file (checked 5 source files)"),
    line(PYRIGHT, Passed(Code), "0 errors, {n} warning", "0 errors, 1 warning, 0 informations"),
    line(PYRIGHT, Failed(Code), "{+} error{}, {n} warning{}, {n} information", "2 errors, 0 warnings, 0 informations"),
    line(&["ruff", "ty"], Passed(Code), "All checks passed", "All checks passed!"),
    line(&["ruff"], Passed(Code), "Found {n} error{} fixed, 0 remaining)", "Found 3 errors (3 fixed, 0 remaining)."),
    line(&["ruff", "biome"], Failed(Code), "Found {+} error.$", "Found 1 error."),
    line(&["ruff", "biome", "tsc"], Failed(Code), "Found {+} errors.$", "Found 4 errors."),
    line(&["ruff"], Failed(Code), "Found {+} error{} remaining)", "Found 3 errors (1 fixed, 2 remaining)."),
    line(&["black", "ruff"], Failed(Layout), "{+} file{} would be reformatted", "1 file would be reformatted, 1 file would be left unchanged."),
    line(&["black"], Failed(Layout), "{+} file{} fail{} to reformat", "1 file failed to reformat."),
    line(&["black", "ruff"], Passed(Layout), "{+} file{} left unchanged", "201 files would be left unchanged."),
    line(&["ruff"], Passed(Layout), "{+} file{} already formatted", "12 files already formatted"),
    line(&["pylint"], Passed(Code), "Your code has been rated at 10.00/10", "Your code has been rated at 10.00/10"),
    common(&["bandit"], Passed(Code), "No issues identified.", "No issues identified."),
    common(&["bandit"], Failed(Code), "Issue: [B{n}", ">> Issue: [B101:assert_used] Use of assert detected."),
    common(&["pre-commit", "prek"], Failed(Any), "- exit code: {+}", "- exit code: 1"),
    common(&["pre-commit", "prek"], Failed(Any), "- files were modified by this hook", "- files were modified by this hook"),
    line(&["mkdocs"], Failed(Code), "Aborted with {+} warning", "Aborted with 2 warnings in strict mode!"),
    line(&["mkdocs"], Passed(Code), "INFO - Documentation built in", "INFO    -  Documentation built in 1.20 seconds"),
    common(&["sphinx-build"], Passed(Code), "build succeeded", "build succeeded, 2 warnings."),

    // JavaScript
    line(&["jest"], Failed(Tests), "Test Suites: {+} failed", "Test Suites: 1 failed, 3 passed, 4 total"),
    line(&["jest", "pest", "artisan"], Failed(Tests), "Tests: {+} failed", "Tests:       1 failed, 8 passed, 9 total"),
    line(&["jest", "pest", "artisan"], Passed(Tests), "Tests: {+} passed", "Tests:       9 passed, 9 total"),
    line(&["jest"], Uncovered, "Jest: {} coverage threshold for", "Jest: \"global\" coverage threshold for lines (80%) not met: 50%"),
    line(&["jest", "ctest"], NoTests, "No tests {}found", "No tests were found!!!"),
    line(&["vitest"], Failed(Tests), "Test Files {+} failed", " Test Files  1 failed | 3 passed (4)"),
    line(&["vitest"], Failed(Tests), "Tests {+} failed", "      Tests  1 failed | 14 passed (15)"),
    line(&["vitest"], Failed(Tests), "Errors {+} error", "     Errors  1 error"),
    line(&["vitest"], Passed(Tests), "Tests {+} passed", "      Tests  15 passed (15)"),
    line(&["vitest"], Uncovered, "ERROR: Coverage for {} does not meet", "ERROR: Coverage for lines (50%) does not meet global threshold (80%)"),
    line(&["vitest"], NoTests, "No test files found", "No test files found, exiting with code 1"),
    line(&["node", "tsx"], Failed(Tests), "fail {+}$", "# fail 1"),
    line(&["node", "tsx"], Passed(Tests), "pass {+}$", "ℹ pass 1"),
    line(&["cypress"], Passed(Tests), "All specs passed!", "    ✔  All specs passed!      00:02     3     3     -     -     -"),
    line(&["cypress"], Failed(Tests), "{+} of {n} failed (", "    ✖  1 of 2 failed (50%)    00:05     3     2     1     -     -"),
    line(&["jasmine"], Passed(Tests), "{+} spec{}, 0 failures", "9 specs, 0 failures"),
    line(&["karma", "ng"], Passed(Tests), "TOTAL: {+} SUCCESS", "TOTAL: 9 SUCCESS"),
    line(&["karma", "ng"], Failed(Tests), "TOTAL: {+} FAILED", "TOTAL: 1 FAILED, 8 SUCCESS"),
    line(TSC, Failed(Code), "Found {+} error{} in ", "Found 2 errors in the same file, starting at: src/a.ts:3"),
    line(STYLISH, Failed(Code), "{+} problem{} ({+} error", "✖ 1 problem (1 error, 0 warnings)"),
    line(&["eslint"], Failed(Code), "ESLint found too many warnings", "ESLint found too many warnings (maximum: 0)."),
    line(&["biome"], Failed(Any), "Some errors were emitted", "  × Some errors were emitted while running checks."),
    line(&["oxlint"], Passed(Code), "Found {n} warning{} and 0 errors", "Found 0 warnings and 0 errors."),
    line(&["oxlint"], Failed(Code), "Found {n} warning{} and {+} error", "Found 0 warnings and 2 errors."),
    line(&["svelte-check"], Passed(Code), "svelte-check found 0 errors", "svelte-check found 0 errors and 0 warnings"),
    line(&["prettier"], Passed(Layout), "All matched files use Prettier", "All matched files use Prettier code style!"),
    line(&["prettier"], Failed(Layout), "Code style issues found", "[warn] Code style issues found in 2 files. Run Prettier with --write to fix."),
    line(&["markdownlint-cli2"], Passed(Code), "Summary: 0 error", "Summary: 0 error(s)"),
    line(&["markdownlint-cli2"], Failed(Code), "Summary: {+} error", "Summary: 3 error(s)"),
    line(&["vite"], Passed(Code), "built in {n}", "✓ built in 1.52s"),
    line(&["vite"], Failed(Code), "error during build:", "error during build:"),
    line(&["next"], Failed(Code), "Failed to compile.", "Failed to compile."),
    line(&["next"], Passed(Code), "No ESLint warnings or errors", "✔ No ESLint warnings or errors"),
    line(&["webpack"], Passed(Code), "webpack {} compiled successfully", "webpack 5.90.0 compiled successfully in 812 ms"),
    line(PACKAGES, Failed(Any), "npm ERR!", "npm ERR! Test failed.  See above for more details."),
    line(PACKAGES, Failed(Any), "npm error", "npm error Lifecycle script `test` failed with error:"),
    line(PACKAGES, Failed(Any), "ELIFECYCLE", " ELIFECYCLE  Test failed. See above for more details."),
    line(PACKAGES, Failed(Any), "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL", " ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  web@1.0.0 test: `vitest run`"),
    line(PACKAGES, Failed(Any), "error Command failed with exit code", "error Command failed with exit code 1."),
    line(&["nx", "lerna"], Passed(Any), "NX Successfully ran target", " NX   Successfully ran target test for project web"),
    line(&["nx", "lerna"], Failed(Any), "NX Running target{} failed", " NX   Running target test for project web failed"),
    line(&["turbo"], Failed(Any), "ERROR run failed:", " ERROR  run failed: command  exited (1)"),

    // Rust, Go, Zig
    line(&["cargo"], Failed(Tests), "test result: FAILED", "test result: FAILED. 8 passed; 1 failed; 0 ignored"),
    line(&["cargo"], Passed(Tests), "test result: ok. {+} passed", "test result: ok. 9 passed; 0 failed; 0 ignored"),
    line(&["cargo"], Failed(Tests), "error: test {}failed", "error: test failed, to rerun pass `--lib`"),
    line(&["cargo"], Passed(Code), "Finished `", "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.52s"),
    line(&["golangci-lint"], Passed(Code), "0 issues.$", "0 issues."),
    line(&["golangci-lint"], Failed(Code), "{+} issues:$", "2 issues:"),
    line(&["gotestsum"], Passed(Tests), "DONE {+} tests in", "DONE 9 tests in 0.412s"),
    common(&["zig"], Failed(Any), "error: the following build command failed", "error: the following build command failed with exit code 1:"),

    // The JVM
    line(GRADLE, Passed(Any), "BUILD SUCCESSFUL", "BUILD SUCCESSFUL in 9s"),
    line(GRADLE, Failed(Any), "BUILD FAILED", "BUILD FAILED in 9s"),
    line(GRADLE, Failed(Any), "FAILURE: Build ", "FAILURE: Build failed with an exception."),
    line(MAVEN, Passed(Any), "BUILD SUCCESS$", "[INFO] BUILD SUCCESS"),
    line(MAVEN, Failed(Any), "BUILD FAILURE", "[INFO] BUILD FAILURE"),
    line(MAVEN, Failed(Any), "Failed to execute goal", "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.1:compile"),
    line(MAVEN, Failed(Any), "Re-run Maven using the -X switch", "[ERROR] Re-run Maven using the -X switch to enable full debug logging."),
    line(MAVEN, Failed(Any), "[Help {n}] http", "[ERROR] [Help 1] http://cwiki.apache.org/confluence/display/MAVEN/MojoFailureException"),
    line(MAVEN, Failed(Tests), "Tests run: {n}, Failures: {+}", "[ERROR] Tests run: 9, Failures: 1, Errors: 0, Skipped: 0"),
    line(MAVEN, Failed(Tests), "Tests run: {n}, Failures: 0, Errors: {+}", "[ERROR] Tests run: 9, Failures: 0, Errors: 2, Skipped: 0"),
    line(MAVEN, Passed(Tests), "Tests run: {+}, Failures: 0, Errors: 0, Skipped: {n}$", "[INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 0"),
    line(&["sbt"], Failed(Tests), "Tests: succeeded {n}, failed {+}", "[info] Tests: succeeded 1, failed 1, canceled 0, ignored 0, pending 0"),
    line(&["sbt"], Passed(Tests), "Tests: succeeded {+}, failed 0", "[info] Tests: succeeded 2, failed 0, canceled 0, ignored 0, pending 0"),
    common(&["sbt"], Passed(Any), "[success] Total time:", "[success] Total time: 3 s"),
    common(&["sbt"], Failed(Any), "[error] Total time:", "[error] Total time: 3 s"),
    line(&["lein"], Passed(Tests), "0 failures, 0 errors.$", "0 failures, 0 errors."),

    // Swift and Xcode
    line(APPLE, Passed(Tests), "Test run with {+} test{} passed", "✔ Test run with 9 tests in 2 suites passed after 0.120 seconds."),
    line(APPLE, Failed(Tests), "Test run with {n} test{} failed", "✘ Test run with 1 test failed after 0.003 seconds with 1 issue."),
    line(APPLE, NoTests, "Test run with 0 tests", "✔ Test run with 0 tests passed after 0.001 seconds."),
    line(APPLE, NoTests, "Executed 0 tests", "Executed 0 tests, with 0 failures (0 unexpected) in 0.000 (0.001) seconds"),
    line(APPLE, Failed(Tests), "Executed {n} test{} {+} failure", "Executed 9 tests, with 1 test skipped and 2 failures (0 unexpected) in 0.1 (0.1) seconds"),
    line(APPLE, Passed(Tests), "Executed {+} test{} 0 failures", "Executed 9 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds"),
    line(APPLE, Passed(Tests), "TEST {}SUCCEEDED **", "** TEST SUCCEEDED **"),
    line(APPLE, Failed(Tests), "TEST {}FAILED **", "** TEST FAILED **"),
    line(APPLE, Passed(Code), "BUILD SUCCEEDED **", "** BUILD SUCCEEDED **"),
    line(APPLE, Failed(Any), "** BUILD FAILED **", "** BUILD FAILED **"),
    line(APPLE, Failed(Any), "The following build commands failed:", "The following build commands failed:"),
    line(APPLE, Passed(Code), "Build complete!", "Build complete! (0.09s)"),
    line(&["swiftlint"], Passed(Code), "Done linting! Found {n} violation{}, 0 serious", "Done linting! Found 1 violation, 0 serious in 11 files."),
    line(&["swiftlint"], Failed(Code), "Done linting! Found {n} violation{}, {+} serious", "Done linting! Found 2 violations, 1 serious in 4 files."),

    // .NET and PowerShell
    line(DOTNET, Passed(Tests), "Passed! - Failed: 0,", "Passed!  - Failed:     0, Passed:     9, Skipped:     0, Total:     9"),
    line(DOTNET, Failed(Tests), "Failed! - Failed:", "Failed!  - Failed:     1, Passed:     8, Skipped:     0, Total:     9"),
    line(DOTNET, Passed(Tests), "Test summary: total: {+}{} failed: 0", "Test summary: total: 38, failed: 0, succeeded: 38, skipped: 0, duration: 0.9s"),
    line(DOTNET, Failed(Tests), "Test summary: total: {} failed: {+}", "Test summary: total: 1; failed: 1; succeeded: 0; skipped: 0; duration: 8,7s"),
    line(DOTNET, Passed(Tests), "Test Run Successful.", "Test Run Successful."),
    line(DOTNET, Failed(Tests), "Test Run Failed.", "Test Run Failed."),
    line(DOTNET, NoTests, "No test matches the given", "No test matches the given testcase filter `Cooling` in Kiln.Tests.dll"),
    line(DOTNET, Passed(Code), "Build succeeded", "Build succeeded in 1.9s"),
    line(DOTNET, Passed(Code), "0 Error(s)$", "    0 Error(s)"),
    line(DOTNET, Failed(Code), "{+} Error(s)$", "    2 Error(s)"),
    line(DOTNET, Failed(Code), "Build FAILED.", "Build FAILED."),
    line(DOTNET, Failed(Any), "Build failed with {+} error", "Build failed with 1 error(s) in 2.1s"),
    line(&["invoke-pester"], Failed(Tests), "Tests Passed: {n}, Failed: {+}", "Tests Passed: 21, Failed: 1, Skipped: 0, Inconclusive: 0, NotRun: 0"),
    line(&["invoke-pester"], Passed(Tests), "Tests Passed: {+}, Failed: 0", "Tests Passed: 16, Failed: 0, Skipped: 0, Inconclusive: 0, NotRun: 0"),

    // C and C++
    line(&["ctest"], Passed(Tests), "100% tests passed", "100% tests passed, 0 tests failed out of 9"),
    line(&["ctest"], Failed(Tests), "{n}% tests passed, {+} test", "89% tests passed, 1 tests failed out of 9"),
    line(&["ctest"], Failed(Tests), "Errors while running CTest", "Errors while running CTest"),
    line(&["ctest"], Failed(Tests), "The following tests FAILED:", "The following tests FAILED:"),
    line(&[], Passed(Tests), "[ PASSED ] {+} test", "[  PASSED  ] 9 tests."),
    line(&[], Failed(Tests), "[ FAILED ]", "[  FAILED  ] 1 test, listed below:"),
    line(&[], Failed(Tests), "{+} FAILED TEST", " 1 FAILED TEST"),
    line(&["meson"], Failed(Tests), "Fail: {+}$", "Fail:               1"),
    common(&["meson"], Passed(Tests), "Fail: 0$", "Fail:               0"),
    line(&["ninja", "cmake", "meson"], Failed(Code), "ninja: build stopped:", "ninja: build stopped: subcommand failed."),
    line(&["ninja", "cmake", "meson"], Passed(Code), "ninja: no work to do", "ninja: no work to do."),
    line(&["cmake"], Failed(Code), "-- Configuring incomplete", "-- Configuring incomplete, errors occurred!"),
    common(&["cmake"], Passed(Code), "[100%] Built target", "[100%] Built target kiln"),
    line(&["gcc", "g++", "cc"], Failed(Code), "collect2: error:", "collect2: error: ld returned 1 exit status"),
    line(BAZEL, Failed(Any), "ERROR: Build did NOT complete successfully", "ERROR: Build did NOT complete successfully"),
    line(BAZEL, Passed(Code), "INFO: Build completed successfully", "INFO: Build completed successfully, 4 total actions"),
    line(BAZEL, Failed(Tests), "Executed {n} out of {} {+} fail", "Executed 2 out of 2 tests: 1 test passes and 1 fails locally."),
    line(BAZEL, Passed(Tests), "Executed {n} out of {}: {+} test{} pass", "Executed 2 out of 2 tests: 2 tests pass."),

    // Dart, Ruby, PHP, Elixir, Perl, R, Haskell, shell
    line(DART, Failed(Tests), "+{n}{}: Some tests failed", "00:09 +683 ~1 -5: Some tests failed."),
    line(DART, Passed(Tests), "+{+}{}: All {}tests passed!", "00:03 +9: All tests passed!"),
    line(DART, Passed(Code), "No issues found!", "No issues found! (ran in 1.2s)"),
    line(&[], Passed(Tests), "All tests passed (", "All tests passed (20 assertions in 9 test cases)"),
    line(&["rspec"], Failed(Tests), "{n} example{}, {+} error", "0 examples, 0 failures, 1 error occurred outside of examples"),
    line(&["rspec"], Failed(Tests), "{n} example{}, {+} failure", "9 examples, 1 failure"),
    line(&["rspec"], Passed(Tests), "{+} example{}, 0 failures", "9 examples, 0 failures"),
    line(&["rspec"], NoTests, "0 examples, 0 failures", "0 examples, 0 failures"),
    line(RAILS, Passed(Tests), "{+} {} assertions, 0 failures, 0 errors", "19 runs, 59 assertions, 0 failures, 0 errors, 0 skips"),
    line(RAILS, Failed(Tests), "{+} {} assertions, {n} failures, {n} errors", "30 runs, 132 assertions, 0 failures, 2 errors, 0 skips"),
    line(&["rake"], Failed(Any), "rake aborted!", "rake aborted!"),
    line(RUBOCOP, Passed(Code), "{n} file{} inspected, no offenses", "48 files inspected, no offenses detected"),
    line(RUBOCOP, Failed(Code), "{n} file{} inspected, {+} offense{} detected$", "48 files inspected, 2 offenses detected"),
    line(RUBOCOP, Failed(Code), "{n} file{} inspected, {+} offense{} autocorrectable", "4 files inspected, 2 offenses detected, 1 offense autocorrectable"),
    line(PHPUNIT, Passed(Tests), "OK ({+} test", "OK (5 tests, 22 assertions)"),
    line(PHPUNIT, Passed(Tests), "OK, but ", "OK, but there were issues!"),
    line(PHPUNIT, Failed(Tests), "FAILURES!$", "FAILURES!"),
    line(PHPUNIT, Failed(Tests), "ERRORS!$", "ERRORS!"),
    line(PHPUNIT, Failed(Tests), "Tests: {n}, Assertions: {} Failures: {+}", "Tests: 9, Assertions: 20, Failures: 1."),
    line(PHPUNIT, Failed(Tests), "Tests: {n}, Assertions: {n}, Errors: {+}", "Tests: 9, Assertions: 20, Errors: 1."),
    line(PHPUNIT, NoTests, "No tests executed", "No tests executed!"),
    line(&["phpstan"], Passed(Code), "[OK] No errors", " [OK] No errors"),
    line(&["phpstan"], Failed(Code), "[ERROR] Found {+} error", " [ERROR] Found 2 errors"),
    line(&["mix", "bats"], Passed(Tests), "{+} {}test{}, 0 failures", "1 doctest, 9 tests, 0 failures"),
    line(&["prove"], Passed(Tests), "Result: PASS$", "Result: PASS"),
    line(&["prove"], Failed(Tests), "Result: FAIL$", "Result: FAIL"),
    line(&[], Failed(Tests), "[ FAIL {+} | WARN", "[ FAIL 2 | WARN 0 | SKIP 0 | PASS 54 ]"),
    line(&[], Passed(Tests), "[ FAIL 0 | WARN {} PASS {+}", "[ FAIL 0 | WARN 0 | SKIP 0 | PASS 56 ]"),
    line(&["cabal", "stack"], Failed(Tests), "Test suite {}: FAIL$", "Test suite kiln-test: FAIL"),
    line(&["cabal", "stack"], Passed(Tests), "Test suite {}: PASS$", "Test suite kiln-test: PASS"),
    line(&[], Failed(Tests), "not ok {n}", "not ok 1 - cools"),
    line(&["shellcheck"], Failed(Code), "https://www.shellcheck.net/wiki/SC", "  https://www.shellcheck.net/wiki/SC2086 -- Double quote to prevent globbing ..."),

    // Infrastructure, data and documents
    line(TERRAFORM, Passed(Code), "Success! The configuration is valid", "Success! The configuration is valid."),
    line(TERRAFORM, Passed(Any), "No changes. Your infrastructure matches", "No changes. Your infrastructure matches the configuration."),
    line(TERRAFORM, Passed(Any), "Plan: {}{n} to add,", "Plan: 1 to add, 0 to change, 0 to destroy."),
    line(&["helm"], Passed(Code), "{+} chart(s) linted, 0 chart(s) failed", "1 chart(s) linted, 0 chart(s) failed"),
    line(&["helm"], Failed(Code), "Error: {n} chart(s) linted", "Error: 1 chart(s) linted, 1 chart(s) failed"),
    line(&["docker", "podman"], Failed(Code), "ERROR: failed to {}solve:", "ERROR: failed to solve: process \"/bin/sh -c make\" did not complete successfully: exit code: 2"),
    line(&["dbt"], Failed(Any), "Done. PASS={n} WARN={n} ERROR={+}", "06:00:01  Done. PASS=3 WARN=0 ERROR=1 SKIP=4 TOTAL=8"),
    line(&["dbt"], Passed(Any), "Done. PASS={+} WARN={n} ERROR=0", "16:15:21  Done. PASS=15 WARN=0 ERROR=0 SKIP=0 TOTAL=15"),
    line(TEX, Failed(Code), "! ==> Fatal error occurred", "!  ==> Fatal error occurred, no output PDF file produced!"),
    common(TEX, Failed(Code), "! ", "! Undefined control sequence."),
    common(STRICT_TEX, Passed(Code), "Output written on ", "Output written on main.pdf (49 pages, 864762 bytes)."),
    line(&["latexmk"], Passed(Code), "Latexmk: All targets {} are up-to-date", "Latexmk: All targets (main.pdf) are up-to-date"),
    line(&[], Failed(Any), "ERROR conda.cli.main_run:", "ERROR conda.cli.main_run:execute(148): `conda run pytest -q` failed. (See above for error)"),
    common(TERRAFORM, Failed(Any), "Error: ", "│ Error: Unsupported argument"),
    common(&["nix"], Failed(Any), "error:", "error: flake 'path:/kiln' does not provide attribute 'checks'"),
];

impl About {
    pub(crate) fn bears_on(self, kind: CheckKind) -> bool {
        match self {
            Self::Any => true,
            Self::Tests => kind == CheckKind::Test,
            Self::Code => matches!(kind, CheckKind::Build | CheckKind::Lint),
            Self::Layout => kind == CheckKind::Format,
        }
    }
}

impl Closing {
    /// The row for a line of output. A pattern that starts with a sign may also match the line
    /// with its decoration, and such a match is the closer one.
    pub(crate) fn of(line: &str) -> Option<&'static Self> {
        if line.len() > LONGEST {
            return None;
        }
        let bare = without_decoration(line);
        let decorated = if bare.len() < line.len() {
            Self::starting(line)
        } else {
            None
        };
        decorated.or_else(|| Self::starting(bare))
    }

    fn starting(line: &str) -> Option<&'static Self> {
        let first = *line.as_bytes().first()?;
        CLOSINGS.iter().find(|closing| {
            let may_match = match closing.pattern.as_bytes() {
                [b'{', ..] => first.is_ascii_digit(),
                start => start.first() == Some(&first),
            };
            may_match && pattern::matches(closing.pattern, line)
        })
    }

    /// The kind of check that its tool runs, if that is always the same.
    pub(crate) fn kind(&self) -> Option<CheckKind> {
        Invocation::of(self.tools.get(..1)?).map(|run| run.kind)
    }

    /// Whether the tool that `command` names prints this line.
    pub(crate) fn is_of(&self, command: &Command) -> bool {
        let Some(check) = command.check() else {
            return false;
        };
        self.tools.iter().any(|tool| match tool.split_once(' ') {
            Some((tool, option)) => {
                tool == check.program && command.words.iter().any(|word| word.ends_with(option))
            }
            None => *tool == check.program,
        })
    }
}

/// A line without the task, time, frame or symbol that stands before its words.
fn without_decoration(line: &str) -> &str {
    let (_, line) = crate::output::split_task_prefix(line);
    let line = match line.split_once(' ') {
        Some((first, rest)) if is_time(first) => rest,
        _ => line,
    };
    line.trim_start_matches(is_decoration)
}

/// Unicode counts the sign for information as a letter.
fn is_decoration(c: char) -> bool {
    " \t=*#>!ℹ".contains(c) || !(c.is_ascii() || c.is_alphabetic())
}

fn is_time(word: &str) -> bool {
    word.contains(':')
        && word
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b':')
}

#[cfg(test)]
mod tests {
    use ctx_text::Clean;

    use super::*;
    use crate::Signs;

    #[test]
    fn each_sample_is_matched_by_its_own_row() {
        let is_misread = |closing: &&Closing| {
            let found = Closing::of(closing.sample.trim());
            found.map(|found| found.pattern) != Some(closing.pattern)
        };
        let misread: Vec<_> = CLOSINGS.iter().filter(is_misread).collect();
        assert!(misread.is_empty(), "{misread:#?}");
    }

    #[test]
    fn a_run_without_tests_is_never_taken_for_a_plain_pass() {
        let commands = crate::parse(&Clean::new("make test"), "");
        for closing in CLOSINGS.iter().filter(|closing| closing.says == NoTests) {
            let is_plain = Signs::add_nothing_to_success(&commands, closing.sample);
            assert!(!is_plain, "{}", closing.sample);
        }
    }
}
