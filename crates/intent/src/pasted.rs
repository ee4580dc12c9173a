//! Tells what a person pasted into a message from what they typed.

/// A line that ends in a colon and has one of these introduces a program's output.
const INTRODUCTIONS: [&str; 16] = [
    "print", "output", "error", "says", "said", "shows", "got", "get", "log", "trace", "fail",
    "warning", "terminal", "see this", "message", "returns",
];
/// What programs, prompts and quotations start their lines with.
const OUTPUT_STARTS: [&str; 17] = [
    "error:", "error[", "warning:", "hint:", "note:", "fatal:", "remote:", "npm ", "//", "$ ", ">",
    "⎿", "⏺", "│", "|", "[", "@@",
];

fn introduces_output(line: &str) -> bool {
    line.ends_with(':') && INTRODUCTIONS.iter().any(|word| line.contains(word))
}

/// Code is indented, and what is copied from a terminal's interface is padded to its width.
fn is_padded(line: &str) -> bool {
    const PADDING: &str = "    ";
    line.starts_with(PADDING) || line.ends_with(PADDING)
}

/// `text` without the lines that look like a program's, and without the paragraph that follows
/// words such as "it printed:". A message of one line is all typed.
pub(crate) fn without_output(text: &str) -> String {
    if !text.trim().contains('\n') {
        return text.to_owned();
    }
    let mut typed = String::new();
    let mut is_in_output = false;
    let mut has_output = false;
    for line in text.lines() {
        let lower = line.trim().to_lowercase();
        if lower.is_empty() {
            is_in_output &= !has_output;
        } else if is_in_output {
            has_output = true;
        } else if !is_padded(line) && !OUTPUT_STARTS.iter().any(|it| lower.starts_with(it)) {
            typed.extend([line, "\n"]);
            is_in_output = introduces_output(&lower);
            has_output = false;
        }
    }
    typed
}
