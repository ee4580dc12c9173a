//! Wraps Markdown that is no document, such as a stored file, between words.

use std::ops::Range;

use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter};

/// Stands for a space at which no line may end.
pub(crate) const GLUE: &str = "\u{a0}";
/// A line that is indented this far is code.
const CODE: &str = "    ";

/// Breaks only at spaces, so that no path, address or flag is cut.
pub(crate) fn options(width: usize) -> Options<'static> {
    Options::new(width)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false)
}

/// `text` with no line of words wider than `width`. A quotation, a heading and an item of a list go
/// on under their own mark. Code and tables stay as they are.
pub(crate) fn markdown(text: &str, width: usize) -> String {
    let mut is_fenced = false;
    let line = |line: &str| {
        is_fenced ^= line.starts_with("```");
        let stays = is_fenced || line.starts_with(CODE) || line.starts_with('|');
        if stays || display_width(line) <= width {
            line.to_owned()
        } else {
            wrapped(line, width)
        }
    };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

fn wrapped(line: &str, width: usize) -> String {
    let (indent, text) = line.split_at(line.len() - line.trim_start_matches(' ').len());
    let mark = match text.split_inclusive(' ').next().unwrap_or_default() {
        mark @ ("> " | "## " | "### ") => mark,
        "- " => "  ",
        _ => "",
    };
    let later = format!("{indent}{mark}");
    // A command is kept on one line where it fits, so that it can be copied.
    let fits = |span: &Range<usize>| display_width(&line[span.clone()]) + later.len() + 4 <= width;
    let spans = crate::paint::code_spans(line).filter(|(span, _)| fits(span));
    let glued = spans.map(|(span, _)| (span.clone(), line[span].replace(' ', GLUE)));
    let line = ctx_text::spliced(line, glued.collect());
    textwrap::fill(&line, options(width).subsequent_indent(&later)).replace(GLUE, " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_go_on_under_their_mark_and_commands_stay_whole() {
        for (text, wrapped) in [
            (
                "> one two three four five six",
                "> one two three four\n> five six",
            ),
            (
                "- then please run `ctx a b` now",
                "- then please run\n  `ctx a b` now",
            ),
            (
                "see /a/very/long/path/that/is/not/cut",
                "see\n/a/very/long/path/that/is/not/cut",
            ),
            (
                "    code stays as wide as it is",
                "    code stays as wide as it is",
            ),
        ] {
            assert_eq!(super::markdown(text, 24), wrapped);
        }
    }
}
