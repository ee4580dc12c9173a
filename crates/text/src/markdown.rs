//! The lines of Markdown: headings, list items, check boxes and labels, outside code and comments.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// An item of a list, with the lines that it is wrapped over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// The number of its first line, from 1.
    pub line: usize,
    /// All of it on one line, with its bullet.
    pub text: String,
    /// The bytes of its lines, with the last one's line end.
    pub range: Range<usize>,
}

/// The items of every list in `text`, outside comments and code. An indented line goes on with the
/// item before it.
pub fn items(text: &str) -> Vec<Item> {
    let (mut items, mut next_line) = (Vec::<Item>::new(), 0);
    for line in live_lines(text) {
        let is_indented = line.text.starts_with([' ', '\t']);
        if list_item(line.text).is_some() || check_box(line.text).is_some() {
            items.push(Item {
                line: line.number,
                text: line.text.to_owned(),
                range: line.start..line.end,
            });
        } else if let Some(item) = items.last_mut()
            && is_indented
            && line.number == next_line
        {
            item.text.extend([" ", line.text.trim_start()]);
            item.range.end = line.end;
        } else {
            continue;
        }
        next_line = line.number + 1;
    }
    items
}

/// A line of a document.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counts from 1.
    pub number: usize,
    /// The byte offset of its start.
    pub start: usize,
    /// The byte offset of the next line.
    pub end: usize,
    /// The line without its line end or trailing white space.
    pub text: &'a str,
}

/// The lines of `text` outside code fences and HTML comments. A fence or comment that is never closed hides nothing.
pub fn live_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut hidden = hidden_ranges(text).into_iter().peekable();
    let mut end = 0;
    (1..)
        .zip(text.split_inclusive('\n'))
        .filter_map(move |(number, line)| {
            let start = end;
            end += line.len();
            while hidden.next_if(|range| range.end <= start).is_some() {}
            let first = end - line.trim_start().len();
            let is_hidden = hidden.peek().is_some_and(|range| {
                range.contains(&start) || (first < end && range.contains(&first))
            });
            (!is_hidden).then(|| Line {
                number,
                start,
                end,
                text: line.trim_end(),
            })
        })
}

/// The stretches of a message that stand outside triple backticks. People type these in mid-line and
/// leave them open, so unlike [`live_lines`] this does not go by Markdown's rules.
pub fn outside_code(message: &str) -> impl Iterator<Item = &str> {
    message.split("```").step_by(2)
}

fn hidden_ranges(text: &str) -> Vec<Range<usize>> {
    if !["```", "~~~", "<!--"]
        .iter()
        .any(|opener| text.contains(opener))
    {
        return Vec::new();
    }
    let is_closed_fence = |block: &str| {
        block
            .trim_end()
            .rsplit_once('\n')
            .is_some_and(|(_, last)| is_fence(last))
    };
    let is_comment = |block: &str| block.trim_start().starts_with("<!--") && block.contains("-->");
    let hidden = Parser::new(text)
        .into_offset_iter()
        .filter(|(event, range)| match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                is_closed_fence(&text[range.clone()])
            }
            Event::Start(Tag::HtmlBlock) => is_comment(&text[range.clone()]),
            _ => false,
        });
    hidden.map(|(_, range)| range).collect()
}

/// Whether `line` opens or closes a block of code.
pub fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~")
}

/// The level and title of a heading line.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let line = Some(line.trim_start()).filter(|trimmed| line.len() - trimmed.len() < 4)?;
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    let spaced = title.starts_with(char::is_whitespace) || level > 1;
    ((1..=6).contains(&level) && spaced)
        .then(|| (level, title.trim().trim_end_matches(" ##").trim()))
}

/// Whether two titles or labels are the same but for case, spacing and punctuation.
pub fn same_title(a: &str, b: &str) -> bool {
    let letters = |text| {
        str::chars(text)
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
    };
    letters(a).eq(letters(b))
}

/// The text of a list item.
pub fn list_item(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if numbered.len() < line.len() {
        numbered.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+', '•'])
    }?;
    rest.starts_with([' ', '\t', '\u{a0}', '['])
        .then(|| rest.trim())
}

/// The mark (a space if open) and text of a `- [ ] task` line.
pub fn check_box(line: &str) -> Option<(char, &str)> {
    let (mark, text) = list_item(line)?.strip_prefix('[')?.split_once(']')?;
    let mut marks = mark.trim().chars();
    let mark = marks.next().unwrap_or(' ').to_ascii_lowercase();
    (marks.next().is_none() && !mark.is_ascii_digit() && !text.starts_with('('))
        .then(|| (mark, text.trim()))
}

/// The label and value of a `Label: value` line, bulleted or not, bold or not.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    let (label, value) = list_item(line).unwrap_or(line).split_once([':', '：'])?;
    Some((
        label.trim().trim_matches(['*', '_', '`']),
        value.trim_start_matches("**").trim(),
    ))
}

/// The value of the first line of `text` with one of `labels`.
pub fn label_value<'a>(text: &'a str, labels: &[&str]) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(labelled);
    pairs
        .find(|(label, _)| labels.iter().any(|wanted| same_title(label, wanted)))
        .map(|(_, value)| value)
}

/// One line of `text` as a code span, whatever backticks it holds.
pub fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// `text` as a block quote, without its blank lines.
pub fn quote(text: &str) -> String {
    let lines: Vec<_> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| format!("> {}", line.trim_end()))
        .collect();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn check_boxes_as_typed() {
        let found = ["- [ ] a", "  * [X] a", "1. [] a", "-[-] a", "- [a](link)"].map(check_box);
        assert_eq!(
            found,
            [
                Some((' ', "a")),
                Some(('x', "a")),
                Some((' ', "a")),
                Some(('-', "a")),
                None
            ]
        );
    }
}
