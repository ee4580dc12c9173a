//! Keeps a tool's result within what a model's context can take.

use ctx_text::marker::CLOSING;

/// Claude Code takes 25,000 tokens of one result, and code runs to as little as two bytes a token.
pub(super) const MAX_RESULT: usize = 40_000;

/// The arguments of a tool.
pub(super) trait Bounded {
    /// How to get what a long result leaves out.
    const FOR_THE_REST: &str;

    fn most_bytes(&self) -> usize {
        MAX_RESULT
    }
}

/// The lines of `text` that fit in `most` bytes, and `for_the_rest` if any do not.
pub(super) fn fit(text: String, most: usize, for_the_rest: &str) -> String {
    if text.len() <= most {
        return text;
    }
    let start = &text[..text.floor_char_boundary(most)];
    let kept = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
    let (shown, all) = (kept.lines().count(), text.lines().count());
    format!("{kept}\n\n{CLOSING} this result is cut after {shown} of {all} lines. {for_the_rest}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_result_ends_at_a_line_and_says_how_to_go_on() {
        let text = "één\ntwee\ndrie\n";
        assert_eq!(fit(text.to_owned(), 16, "Ask again."), text);
        assert_eq!(
            fit(text.to_owned(), 13, "Ask again."),
            "één\ntwee\n\nNext step: this result is cut after 2 of 3 lines. Ask again.\n"
        );
    }
}
