//! Colours our Markdown for a terminal. It runs after the redaction gate, which strips every escape.
//!
//! pulldown-cmark finds the code spans and aho-corasick the matched words. Lines are painted one by
//! one, after any wrapping.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use ctx_text::spliced;
use owo_colors::{OwoColorize, Style};
use pulldown_cmark::{CowStr, Event, Parser};

/// The starts of lines that call for attention.
const LABELS: [(&str, Style); 10] = [
    ("- Failing:", Style::new().red().bold()),
    ("- To do", Style::new().yellow()),
    ("- Promised", Style::new().yellow()),
    ("Stopped", Style::new().red()),
    ("Next step:", Style::new().green().bold()),
    ("- error", Style::new().red().bold()),
    ("- warning", Style::new().yellow().bold()),
    ("- info", Style::new().blue()),
    ("+", Style::new().green()),
    ("Summary:", Style::new().bold()),
];

/// `text` in colour, with each of `words` highlighted where it occurs in a quotation.
pub(crate) fn markdown(text: &str, words: &[String]) -> String {
    let words = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(words.iter().filter(|word| !word.is_empty()))
        .ok();
    let lines: Vec<_> = text
        .split('\n')
        .map(|line| paint_line(line, words.as_ref()))
        .collect();
    lines.join("\n")
}

fn paint_line(line: &str, words: Option<&AhoCorasick>) -> String {
    if let Some((_, title)) = ctx_text::markdown::heading(line) {
        return title.bold().blue().to_string();
    }
    if let Some(quote) = line.strip_prefix("> ") {
        return format!("{} {}", "│".dimmed(), highlight(quote, words));
    }
    match LABELS.iter().find(|(label, _)| line.starts_with(label)) {
        Some((label, style)) => {
            format!(
                "{}{}",
                label.style(*style),
                with_painted_code(&line[label.len()..])
            )
        }
        None => with_painted_code(line),
    }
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

fn highlight(line: &str, words: Option<&AhoCorasick>) -> String {
    let Some(words) = words else {
        return line.to_owned();
    };
    let matches = words.find_iter(line).map(|found| {
        let word = &line[found.range()];
        (found.range(), word.bold().yellow().to_string())
    });
    spliced(line, matches.collect())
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
            assert_eq!(markdown(text, &[]), painted);
        }
    }

    #[test]
    fn the_longest_word_is_highlighted_in_quotations_only() {
        let words = ["", "cart", "carts"].map(str::to_owned);
        assert_eq!(
            markdown("cart\n> two carts", &words),
            format!("cart\n{} two {}", "│".dimmed(), "carts".bold().yellow())
        );
    }
}
