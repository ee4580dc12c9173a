//! Picks the line of a failed command's output that says why it failed.

use ctx_text::Clean;

use crate::output::{failed_task, is_diagnostic, is_log_line, split_task_prefix};
use crate::tools::closings::{Closing, Says};

/// How well a line of output explains a failure. Framing and lines with no words are `None`.
fn explanatory_weight(line: &str) -> Option<u8> {
    const FRAMING: &[&str] = &[
        "node.js v",
        "exit code",
        "wall time",
        "chunk id",
        "process ",
        "original token",
        "command exited",
        "output:",
        "<untrusted",
        "</untrusted",
        "(no output)",
    ];
    const NAMED: &[&str] = &[
        "error:",
        "error[",
        "error ts",
        "exception:",
        "panicked",
        "panic:",
        "fatal:",
    ];
    const VAGUE: &[&str] = &[
        "fail",
        "error",
        "not found",
        "not recognized",
        "no such",
        "denied",
        "cannot",
        "timed out",
        "refused",
    ];
    const HEADS: &[&str] = &[
        "--- FAIL",
        "FAILED ",
        "(fail) ",
        "CONFLICT (",
        "! [",
        "[  FAILED  ]",
        "✘ Test ",
        "not ok ",
    ];

    let lower = line[..line.floor_char_boundary(400)].to_lowercase();
    let has = |marks: &[&str]| marks.iter().any(|mark| lower.contains(mark));
    let is_framing = line.len() < 40 && FRAMING.iter().any(|start| lower.starts_with(start));
    let is_empty_field = line.len() < 40 && line.ends_with(": (none)");
    let is_error_record =
        line.starts_with("+ CategoryInfo") || line.starts_with("+ FullyQualified");
    if is_framing || is_error_record || is_empty_field || !line.contains(char::is_alphabetic) {
        return None;
    }
    let is_success = ["--- PASS", "=== ", "ok ", "(pass)", "$ "]
        .iter()
        .any(|s| line.starts_with(s));
    Some(match line {
        _ if is_success || counts_no_errors(&lower) => 0,
        _ if failed_task("", line).is_some() => 2,
        // Python's unittest heads each report so, and gives the cause below it.
        _ if line.starts_with("ERROR: test") || line.starts_with("FAIL: test") => 3,
        _ if HEADS.iter().any(|head| line.starts_with(head)) && !line.starts_with("FAILED (") => 6,
        _ if is_diagnostic(line) => 5,
        _ if is_count_of_errors(&lower) => 2,
        _ if has(NAMED) && !is_log_line(line) => 4,
        _ if has(VAGUE) => 2,
        _ => 1,
    })
}

/// "0 failed" and "no errors" have a failure's words, and say the opposite.
fn counts_no_errors(lower: &str) -> bool {
    let words: Vec<_> = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let is_trouble = |word: &str| word.starts_with("error") || word.starts_with("fail");
    let is_denied = |place: usize| place > 0 && matches!(words[place - 1], "0" | "no");
    let mut troubles = (0..words.len())
        .filter(|place| is_trouble(words[*place]))
        .peekable();
    troubles.peek().is_some() && troubles.all(is_denied)
}

/// "error: found 2 errors" only sums up what other lines say.
fn is_count_of_errors(lower: &str) -> bool {
    let end = lower.trim_end_matches(['.', 's']);
    let count = end.strip_suffix(" error");
    count.is_some_and(|count| count.ends_with(|c: char| c.is_ascii_digit()))
}

/// The start of the line of `output` that best says why a command failed.
pub fn error_line(output: &Clean) -> Option<Clean> {
    cause_in(output).map(|line| output.part(line).brief(300))
}

/// Like [`error_line`], but all of that line.
pub fn cause_in(output: &str) -> Option<&str> {
    let (weight, line) = best_line(after_passes(output).unwrap_or(output))?;
    if weight >= 2 {
        return Some(line);
    }
    best_line(output).map(|(_, line)| line)
}

/// What follows the steps of a failed line that passed, if any did and anything follows. What a
/// step printed before it passed cannot explain the failure of a later one.
pub fn after_passes(output: &str) -> Option<&str> {
    let mut start = None;
    let mut end = 0;
    for line in output.split_inclusive(['\n', '\r']) {
        end += line.len();
        let line = line.trim();
        match Closing::of(line) {
            Some(closing) if matches!(closing.says, Says::Passed(_)) => start = Some(end),
            Some(closing) if closing.is_distinctive && closing.says != Says::NoTests => break,
            _ if weight_of(line).is_some_and(|(weight, _)| weight >= 5) => break,
            _ => {}
        }
    }
    Some(output[start?..].trim()).filter(|rest| !rest.is_empty())
}

/// The first error causes those after it. With no error in sight, the last line says most.
fn best_line(output: &str) -> Option<(u8, &str)> {
    let mut best: Option<(u8, &str)> = None;
    for (weight, line) in output.split(['\n', '\r']).filter_map(weight_of) {
        if best.is_none_or(|(known, _)| weight > known || (weight == known && weight <= 1)) {
            best = Some((weight, line));
        }
    }
    best
}

/// A line's weight, and the line without its task or frame.
fn weight_of(line: &str) -> Option<(u8, &str)> {
    let closing = Closing::of(line.trim());
    let (_, line) = split_task_prefix(line.trim());
    let line = line.trim_start_matches(['│', ' ']);
    let weight = explanatory_weight(line)?;
    let weight = match closing.map(|closing| (closing.says, closing.is_distinctive)) {
        Some((Says::Passed(_), _)) => 0,
        Some((Says::Uncovered, _)) => 3,
        Some((Says::Failed(_), true)) => 2,
        Some((Says::Failed(_), false)) => weight.max(2),
        Some((Says::NoTests, _)) | None => weight,
    };
    Some((weight, line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_passes_before_the_first_failure_are_skipped() {
        let output = "All checks passed!\nFAILED a.py::b\n1 failed in 0.1s\n0 issues.";
        let rest = "FAILED a.py::b\n1 failed in 0.1s\n0 issues.";
        assert_eq!(after_passes(output), Some(rest));
        assert_eq!(after_passes(rest), None);
    }

    #[test]
    fn the_first_real_error_explains_a_failure() {
        for (output, expected) in [
            (
                "Exit code 1\n[lint] $ x\na.go:1:2: unused\n[lint] ERROR task failed",
                "a.go:1:2: unused",
            ),
            (
                "FAIL: test_a\nAssertionError: 1 != 2\nFAILED (failures=1)",
                "AssertionError: 1 != 2",
            ),
            (
                "--- PASS: TestError\n--- FAIL: TestB (0s)\nFAIL",
                "--- FAIL: TestB (0s)",
            ),
            (
                "error: retrying\n9 passed in 0.30s\nerror: no such target",
                "error: no such target",
            ),
            (
                "Checked, 0 errors\n  12:4  error  Too long\n✖ 1 problem (1 error, 0 warnings)",
                "12:4 error Too long",
            ),
            (
                "FAIL Required test coverage of 80% not reached.\n50 passed in 3.92s",
                "FAIL Required test coverage of 80% not reached.",
            ),
            ("starting\nit broke", "it broke"),
            ("it broke\nError: (none)\nSignal: (none)", "it broke"),
        ] {
            assert_eq!(error_line(&Clean::new(output)).unwrap().as_str(), expected);
        }
    }
}
