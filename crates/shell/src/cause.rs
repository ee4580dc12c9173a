//! Picks the line of a failed command's output that says why it failed.

use ctx_text::Clean;

use crate::output::{failed_task, is_diagnostic, is_log_line, split_task_prefix};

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
    const HEADS: &[&str] = &["--- FAIL", "FAILED ", "(fail) ", "CONFLICT (", "! ["];

    let lower = line[..line.floor_char_boundary(400)].to_lowercase();
    let has = |marks: &[&str]| marks.iter().any(|mark| lower.contains(mark));
    let is_framing = line.len() < 40 && FRAMING.iter().any(|start| lower.starts_with(start));
    let is_empty_field = line.len() < 40 && line.ends_with(": (none)");
    if is_framing || is_empty_field || !line.contains(char::is_alphabetic) {
        return None;
    }
    let is_success = ["--- PASS", "=== ", "ok ", "(pass)", "$ "]
        .iter()
        .any(|s| line.starts_with(s));
    Some(match line {
        _ if is_success => 0,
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
    let mut best: Option<(u8, &str)> = None;
    for line in output.split(['\n', '\r']) {
        let (_, line) = split_task_prefix(line.trim());
        let Some(weight) = explanatory_weight(line) else {
            continue;
        };
        // The first error causes those after it. With no error in sight, the last line says most.
        if best.is_none_or(|(known, _)| weight > known || (weight == known && weight <= 1)) {
            best = Some((weight, line));
        }
    }
    best.map(|(_, line)| line)
}

#[cfg(test)]
mod tests {
    use super::*;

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
            ("starting\nit broke", "it broke"),
            ("it broke\nError: (none)\nSignal: (none)", "it broke"),
        ] {
            assert_eq!(error_line(&Clean::new(output)).unwrap().as_str(), expected);
        }
    }
}
