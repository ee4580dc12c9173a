//! Our marked block in somebody else's script.

use std::ops::Range;

pub(crate) const OPEN: &str = "# >>> ctx >>>";
pub(crate) const CLOSE: &str = "# <<< ctx <<<";

/// Where the block is, with the end of its last line.
pub(crate) fn find(script: &str) -> Option<Range<usize>> {
    let close = script.find(CLOSE)?;
    let end = script[close..]
        .find('\n')
        .map_or(script.len(), |at| close + at + 1);
    Some(script[..close].rfind(OPEN)?..end)
}

/// `script` with `block` in place of the old one, or else at the start of the line at byte `at`.
pub(crate) fn put(script: &str, block: &str, at: usize) -> String {
    let range = find(script).unwrap_or(at..at);
    let before = &script[..range.start];
    format!(
        "{before}{}{block}{}",
        if before.is_empty() || before.ends_with('\n') {
            ""
        } else {
            "\n"
        },
        &script[range.end..]
    )
}

pub(crate) fn remove(script: &str) -> String {
    find(script).map_or_else(
        || script.to_owned(),
        |range| format!("{}{}", &script[..range.start], &script[range.end..]),
    )
}
