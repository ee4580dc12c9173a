//! Groups the lines of a Markdown file into headings, paragraphs, list items and rows.
//!
//! A strict parser would lose what people type: `•` bullets, `-[ ]`, `##Title`, a list that is
//! indented like code, and everything after a fence or a comment that is never closed.

use ctx_files::document::Document;
use ctx_files::table::Row;
use ctx_text::markdown::{self, Line};
use ctx_text::{marker, one_line};

/// Headings and titles of columns are repeated for each block, so a file could fill any memory.
const MAX_BLOCKS: usize = 5_000;
const MAX_TITLED_COLUMNS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Heading(usize),
    Prose,
    /// An item of an outermost list. The lists within it are in parentheses.
    Item,
    /// A row of a table, with each cell after the title of its column.
    Row,
}

pub(super) struct Block {
    pub shape: Shape,
    pub text: String,
    pub line: usize,
    /// A line of dashes parts it from the block before.
    pub follows_divider: bool,
}

/// The blocks of `text`, without its front matter, comments and conflict markers.
pub(super) fn read(text: &str) -> Vec<Block> {
    let text = ctx_files::document::without_conflict_markers(text);
    let body_line = match Document::parse(&text) {
        Ok(document) if text.starts_with("---") => document.body_line,
        _ => 1,
    };
    let lines: Vec<_> = markdown::live_lines(&text).map(unquoted).collect();

    let mut reader = Reader::default();
    let mut read_to = 0;
    let mut next_number = 1;
    for (place, line) in lines.iter().enumerate() {
        if reader.blocks.len() >= MAX_BLOCKS {
            let notice = format!("(The file is too long, and was read up to line {next_number}.)");
            reader.start(Shape::Heading(1), &notice, line.number);
            return reader.finish();
        }
        if line.number >= body_line {
            reader.hidden(&text[read_to..line.start], next_number);
            reader.line(*line, lines.get(place + 1).copied());
        }
        read_to = line.end;
        next_number = line.number + 1;
    }
    reader.hidden(&text[read_to..], next_number);
    reader.finish()
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    /// The last block goes on in the next line.
    is_open: bool,
    has_divider: bool,
    /// The indent of the current item, and then of each list that is open within it.
    indents: Vec<usize>,
    /// The current list follows a paragraph, so another such paragraph may follow it.
    has_lead_in: bool,
    /// The titles of the current table's columns.
    header: Option<Vec<String>>,
}

impl Reader {
    fn line(&mut self, line: Line, next: Option<Line>) {
        let words = without_comment(line.text).trim();
        let is_indented = self.indents.first().is_some_and(|own| indent(line) > *own);
        if !words.contains('|') {
            self.header = None;
        }

        if words.is_empty() {
            self.is_open = false;
        } else if is_rule(words) {
            self.underline(words);
        } else if let Some((level, title)) = markdown::heading(line.text) {
            self.start(Shape::Heading(level), without_comment(title), line.number);
        } else if let Some(item) = item_words(words) {
            self.item(item, line);
        } else if !is_indented && self.is_in_table(words, next) {
            self.row(line);
        } else if is_indented || (self.is_open && !self.leads_into_list(words, next)) {
            self.append(" ", words);
            self.is_open = true;
        } else {
            self.start(Shape::Prose, words, line.number);
        }
    }

    /// Takes the code among the lines that [`markdown::live_lines`] leaves out. It belongs to the
    /// paragraph or item before it.
    fn hidden(&mut self, text: &str, number: usize) {
        let text = marker::remove_blocks(text, "<!--", "-->");
        for line in text.lines().map(str::trim) {
            if line.is_empty() || line.starts_with("```") || line.starts_with("~~~") {
                continue;
            }
            let code = markdown::code(line);
            match self.blocks.last().map(|last| last.shape) {
                Some(Shape::Prose | Shape::Item) => self.append(" ", &code),
                _ => self.start(Shape::Prose, &code, number),
            }
            self.is_open = false;
        }
    }

    /// A line of dashes makes a heading of the paragraph that it touches, and otherwise divides.
    fn underline(&mut self, rule: &str) {
        if let Some(last) = self.blocks.last_mut()
            && self.is_open
            && last.shape == Shape::Prose
            && rule.starts_with(['=', '-'])
        {
            last.shape = Shape::Heading(if rule.starts_with('=') { 1 } else { 2 });
        } else {
            self.has_divider |= rule.len() >= 3;
        }
        self.is_open = false;
    }

    fn item(&mut self, words: &str, line: Line) {
        let indent = indent(line);
        // One stray space before a bullet does not nest it.
        if self.indents.first().is_none_or(|own| indent <= own + 1) {
            self.start(Shape::Item, words, line.number);
            self.indents.push(indent);
            return;
        }
        while self.indents.len() > 2 && self.indents.last() > Some(&indent) {
            self.close_list();
        }
        if self.indents.last() < Some(&indent) {
            self.indents.push(indent);
            self.append(" (", words);
        } else {
            self.append("; ", words);
        }
        self.is_open = true;
    }

    fn is_in_table(&self, words: &str, next: Option<Line>) -> bool {
        let is_above_rule =
            next.is_some_and(|next| next.text.contains('|') && Row::new(next).is_rule());
        words.contains('|') && (self.header.is_some() || words.starts_with('|') || is_above_rule)
    }

    fn row(&mut self, line: Line) {
        let row = Row::new(line);
        let Some(header) = &self.header else {
            let columns = 0..row.width().min(MAX_TITLED_COLUMNS);
            let titles = columns.map(|column| super::as_lead(&row.text(Some(column))));
            self.header = Some(titles.collect());
            return;
        };
        if row.is_rule() {
            return;
        }
        let mut cells = Vec::new();
        for column in 0..row.width() {
            let cell = row.text(Some(column));
            let title = header.get(column).map_or("", String::as_str);
            if !cell.is_empty() {
                cells.push(super::joined([title, &cell]));
            }
        }
        self.start(Shape::Row, &cells.join("; "), line.number);
    }

    /// Whether a line that touches the item before it heads the next list instead of going on with
    /// that item.
    fn leads_into_list(&self, words: &str, next: Option<Line>) -> bool {
        let is_label = self.has_lead_in
            && !words.starts_with(char::is_lowercase)
            && !super::ends_in_punctuation(words)
            && next.is_some_and(|next| item_words(next.text).is_some());
        !self.indents.is_empty() && (super::is_unfinished(words) || is_label)
    }

    fn start(&mut self, shape: Shape, words: &str, line: usize) {
        self.close_item();
        if shape != Shape::Item {
            self.has_lead_in = shape == Shape::Prose;
        }
        self.is_open = matches!(shape, Shape::Prose | Shape::Item);
        self.blocks.push(Block {
            shape,
            text: words.to_owned(),
            line,
            follows_divider: std::mem::take(&mut self.has_divider),
        });
    }

    fn append(&mut self, joint: &str, words: &str) {
        if let Some(last) = self.blocks.last_mut() {
            last.text.extend([joint, words]);
        }
    }

    fn close_list(&mut self) {
        self.indents.pop();
        self.append(")", "");
    }

    fn close_item(&mut self) {
        while self.indents.len() > 1 {
            self.close_list();
        }
        self.indents.clear();
    }

    fn finish(mut self) -> Vec<Block> {
        self.close_item();
        for block in &mut self.blocks {
            block.text = one_line(&block.text);
        }
        self.blocks.retain(|block| !block.text.is_empty());
        self.blocks
    }
}

/// `line` without the marks of a block quote.
fn unquoted(mut line: Line) -> Line {
    while let Some(rest) = line.text.strip_prefix('>') {
        line.text = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

fn without_comment(text: &str) -> &str {
    match text.rsplit_once("<!--") {
        Some((words, _)) if text.ends_with("-->") => words,
        _ => text,
    }
}

fn indent(line: Line) -> usize {
    let spaces = line.text.chars().take_while(|c| c.is_whitespace());
    spaces.map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// Whether a line only divides or underlines, or is a bullet with no words.
fn is_rule(words: &str) -> bool {
    words.chars().all(|c| "-=*_ ".contains(c))
}

/// The words of a list item, without a plain check box. Any other mark may mean something.
fn item_words(line: &str) -> Option<&str> {
    match markdown::check_box(line) {
        Some((' ' | 'x', words)) => Some(words),
        _ => markdown::list_item(line),
    }
}
