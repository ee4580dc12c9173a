//! Colours Markdown that is no document, such as a stored file, by its syntax alone.
//!
//! It runs after the redaction gate, which strips every escape, and after any wrapping.

use std::ops::Range;

use ctx_text::spliced;
use owo_colors::OwoColorize;
use pulldown_cmark::{CowStr, Event, Parser};

/// `text` with its headings, quotations and code in colour.
pub(crate) fn markdown(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(paint_line).collect();
    lines.join("\n")
}

fn paint_line(line: &str) -> String {
    if let Some((_, title)) = ctx_text::markdown::heading(line) {
        return title.bold().blue().to_string();
    }
    match line.strip_prefix("> ") {
        Some(quote) => format!("{} {quote}", "│".dimmed()),
        None => with_painted_code(line),
    }
}

/// A unified diff, with its added lines in colour.
pub(crate) fn diff(text: &str) -> String {
    let lines = text.split('\n').map(|line| {
        if line.starts_with('+') {
            line.green().to_string()
        } else {
            paint_line(line)
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Where each code span of `line` is, with its code.
pub(crate) fn code_spans(line: &str) -> impl Iterator<Item = (Range<usize>, CowStr<'_>)> {
    // An indented line is a list's continuation here, not a code block.
    let text = line.trim_start();
    let indent = line.len() - text.len();
    let span = move |(event, range): (_, Range<usize>)| match event {
        Event::Code(code) => Some((range.start + indent..range.end + indent, code)),
        _ => None,
    };
    Parser::new(text).into_offset_iter().filter_map(span)
}

fn with_painted_code(line: &str) -> String {
    let spans = code_spans(line).map(|(range, code)| (range, code.as_ref().cyan().to_string()));
    spliced(line, spans.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_spans_are_painted_whatever_backticks_they_hold() {
        for (text, painted) in [
            ("- run `a` now\n", format!("- run {} now\n", "a".cyan())),
            ("    `` a`b ``", format!("    {}", "a`b".cyan())),
            ("a lone ` stays", "a lone ` stays".to_owned()),
            ("```sh", "```sh".to_owned()),
        ] {
            assert_eq!(markdown(text), painted);
        }
    }
}
