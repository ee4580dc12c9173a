//! Markdown tables, read as people type them and edited a cell at a time.
//!
//! pulldown-cmark reads only strict GitHub tables, and would lose rows of a ledger that was edited by
//! hand. Given such tables, version 0.13 finds none without a rule below the header or with a rule
//! of long dashes, stops at a blank line between rows, and takes a merge conflict's markers for rows.
//! It also pads short rows and drops extra cells, which the checks and the editor must see.

use std::ops::Range;

use ctx_text::markdown::{Line, live_lines, same_title};

/// A table in a document, with the place of each row so that one can be edited alone.
#[derive(Clone, Debug)]
pub struct Table {
    /// The row that names the columns.
    pub header: Row,
    /// The rows of data, without the rule below the header or any conflict markers.
    pub rows: Vec<Row>,
    /// The byte offset at which another row would go.
    pub end: usize,
}

/// One line of a table, split into cells.
#[derive(Clone, Debug)]
pub struct Row {
    /// Counts from 1.
    pub line: usize,
    /// Where its text is, without the line end.
    pub range: Range<usize>,
    /// Each cell as it was typed, with its padding and escapes.
    cells: Vec<String>,
}

impl Row {
    /// Splits `line` at each pipe that is not escaped.
    pub fn new(line: Line) -> Self {
        let text = line.text.trim_start();
        let (mut cells, mut escaped) = (vec![String::new()], false);
        for c in text.strip_prefix('|').unwrap_or(text).chars() {
            match cells.last_mut() {
                Some(cell) if c != '|' || escaped => cell.push(c),
                _ => cells.push(String::new()),
            }
            escaped = c == '\\' && !escaped;
        }
        cells.pop_if(|last| last.is_empty());
        Self {
            line: line.number,
            range: line.start..line.start + line.text.len(),
            cells,
        }
    }

    /// Whether it is the line of dashes below a header.
    pub fn is_rule(&self) -> bool {
        self.cells.iter().all(|cell| {
            cell.contains(['-', '—', '–']) && cell.chars().all(|c| " \t:-—–".contains(c))
        })
    }

    /// How many cells were typed, which may be more or fewer than the header has.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The text of a cell; empty if the row or the table lacks that column.
    pub fn text(&self, column: Option<usize>) -> String {
        column
            .and_then(|n| self.cells.get(n))
            .map(|cell| cell.trim().replace("\\|", "|"))
            .unwrap_or_default()
    }

    /// Like [`Row::text`], without the emphasis, code marks or link that people put around a name.
    pub fn name(&self, column: Option<usize>) -> String {
        let text = self.text(column);
        let text = text
            .strip_prefix('[')
            .and_then(|link| link.split_once("]("))
            .map_or(&*text, |(label, _)| label);
        text.trim_matches(['`', '*', ' ']).to_owned()
    }
}

impl Table {
    /// The first table in `text` that has all of `columns`.
    pub fn find(text: &str, columns: &[&str]) -> Option<Self> {
        Self::all(text, columns).into_iter().next()
    }

    /// Every table in `text` that has all of `columns`. Blank lines between rows do not end one.
    pub fn all(text: &str, columns: &[&str]) -> Vec<Self> {
        let lines: Vec<_> = live_lines(text)
            .filter(|line| !line.text.is_empty())
            .collect();
        let mut tables: Vec<Self> = Vec::new();
        let after = |end: usize| &lines[lines.partition_point(|line| line.start < end)..];
        while let Some(table) =
            Self::first(after(tables.last().map_or(0, |table| table.end)), columns)
        {
            tables.push(table);
        }
        tables
    }

    fn first(lines: &[Line], columns: &[&str]) -> Option<Self> {
        let mut lines = lines.iter().copied().peekable();
        let mut table = lines.find_map(|line| {
            let table = line.text.contains('|').then(|| Self {
                header: Row::new(line),
                rows: Vec::new(),
                end: line.end,
            })?;
            columns
                .iter()
                .all(|column| table.column(column).is_some())
                .then_some(table)
        })?;
        let is_conflict =
            |line: &Line| crate::document::is_conflict_marker(line.text) || line.text == "=======";
        while let Some(line) = lines.next_if(|line| is_conflict(line) || line.text.contains('|')) {
            let row = Row::new(line);
            let is_prose = line.start > table.end
                && !line.text.trim_start().starts_with('|')
                && row.width() < table.header.width();
            let heads_another = !table.rows.is_empty()
                && line.start > table.end
                && lines
                    .peek()
                    .is_some_and(|next| next.text.contains('|') && Row::new(*next).is_rule());
            if !is_conflict(&line) && (is_prose || heads_another) {
                break;
            }
            table.end = line.end;
            table
                .rows
                .extend(Some(row).filter(|row| !row.is_rule() && !is_conflict(&line)));
        }
        Some(table)
    }

    /// The place of the first column with this title, ignoring case and punctuation.
    pub fn column(&self, title: &str) -> Option<usize> {
        self.header
            .cells
            .iter()
            .position(|cell| same_title(cell, title))
    }

    /// The line, without its end, of `row` or else of a new row, with `values` (column, text) set.
    pub fn row_text(&self, row: Option<&Row>, values: &[(&str, String)]) -> String {
        let mut cells = row.map(|row| row.cells.clone()).unwrap_or_default();
        cells.resize(cells.len().max(self.header.width()), "  ".to_owned());
        for (title, value) in values {
            let Some(n) = self.column(title) else {
                continue;
            };
            if row.is_some_and(|row| row.text(Some(n)) == *value) {
                continue;
            }
            let is_padded = cells[n].ends_with("  ");
            let width = if is_padded {
                cells[n].chars().count() - 2
            } else {
                0
            };
            cells[n] = format!(" {:width$} ", escape(value));
        }
        format!("|{}|", cells.join("|"))
    }

    /// `text` with `values` (column, text) set in `row`, or else in a new last row. All other bytes are kept.
    pub fn set(
        &self,
        text: &str,
        row: Option<&Row>,
        values: &[(&str, String)],
        newline: &str,
    ) -> String {
        let line = self.row_text(row, values);
        match row {
            Some(row) => format!(
                "{}{line}{}",
                &text[..row.range.start],
                &text[row.range.end..]
            ),
            None => {
                let (before, after) = text.split_at(self.end);
                format!(
                    "{before}{}{line}{newline}{after}",
                    if before.ends_with('\n') { "" } else { newline }
                )
            }
        }
    }
}

fn escape(text: &str) -> String {
    let (mut out, mut is_escaped) = (String::new(), false);
    for c in ctx_text::one_line(text).chars() {
        // A backslash of the text's own would pair with ours and leave the pipe bare.
        if c == '|' {
            out.push_str(if is_escaped { "\\\\" } else { "\\" });
        }
        out.push(c);
        is_escaped = c == '\\' && !is_escaped;
    }
    out
}

/// The two lines that start a table.
pub fn header(columns: &[&str]) -> String {
    format!(
        "| {} |\n|{}\n",
        columns.join(" | "),
        "---|".repeat(columns.len())
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(text: &str, title: &str) -> Vec<String> {
        let table = Table::find(text, &["Name", "State"]).unwrap();
        table
            .rows
            .iter()
            .map(|row| row.name(table.column(title)))
            .collect()
    }

    #[test]
    fn loose_tables_read_like_clean_ones() {
        for text in [
            "| Name | State |\n|---|---|\n| a | x |\n| b | y |\n",
            "name|STATE\n:--|--:\n`a`|x\n**b**|y",
            "<!--\n| Name | State |\n| c | z |\n-->\nA | in prose.\n\n| State | Name |\r\n| x | [a](a.md) |\r\n\r\n  | y | b\r\n",
            "| Name | State |\n|—|—|\n<<<<<<< HEAD\n| a | x |\n=======\n| b | y |\n>>>>>>> other\n",
            "| Name | State |\n|-|-|\n| a | x |\n| b | y |\n\n| Other | Table |\n|-|-|\n| c | z |\n",
        ] {
            assert_eq!(
                [column(text, "Name"), column(text, "State")],
                [["a", "b"], ["x", "y"]],
                "{text}"
            );
        }
    }

    #[test]
    fn a_value_stays_in_its_cell_and_other_bytes_stay() {
        let text = "Intro\r\n| Name | State     |\r\n|-|-|\r\n|a| old       |\r\n|b|y|";
        let table = Table::find(text, &["Name"]).unwrap();
        let changed = table.set(
            text,
            table.rows.first(),
            &[("Name", "a".into()), ("State", "new".into())],
            "\r\n",
        );
        assert_eq!(changed, text.replace("old", "new"));
        let added = table.set(
            text,
            None,
            &[("Name", "c|d\n\\|e".into()), ("State", "z".into())],
            "\r\n",
        );
        assert_eq!(column(&added, "State"), ["old", "y", "z"]);
    }
}
