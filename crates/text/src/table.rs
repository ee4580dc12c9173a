//! Markdown tables, read as people type them and edited a cell at a time.

use std::ops::Range;

use crate::markdown::{Line, live_lines, same_title};

#[derive(Clone, Debug)]
pub struct Table {
    pub header: Row,
    pub rows: Vec<Row>,
    /// The byte offset at which another row would go.
    pub end: usize,
}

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
    fn new(line: Line) -> Self {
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

    fn is_rule(&self) -> bool {
        self.cells.iter().all(|cell| {
            cell.contains(['-', '—', '–']) && cell.chars().all(|c| " \t:-—–".contains(c))
        })
    }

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
            |line: &Line| crate::markdown::is_conflict_marker(line.text) || line.text == "=======";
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

    pub fn column(&self, title: &str) -> Option<usize> {
        self.header
            .cells
            .iter()
            .position(|cell| same_title(cell, title))
    }

    /// `text` with `values` (column, text) set in `row`, or else in a new last row. All other bytes are kept.
    pub fn set(
        &self,
        text: &str,
        row: Option<&Row>,
        values: &[(&str, String)],
        newline: &str,
    ) -> String {
        let mut cells = row.map(|row| row.cells.clone()).unwrap_or_default();
        cells.resize(cells.len().max(self.header.width()), "  ".to_owned());
        for (title, value) in values {
            let Some(n) = self
                .column(title)
                .filter(|n| row.is_none_or(|row| row.text(Some(*n)) != *value))
            else {
                continue;
            };
            let is_padded = cells[n].ends_with("  ");
            let width = if is_padded {
                cells[n].chars().count() - 2
            } else {
                0
            };
            cells[n] = format!(" {:width$} ", escape(value));
        }
        let line = format!("|{}|", cells.join("|"));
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
    let mut out = String::new();
    for c in crate::one_line(text).chars() {
        // A backslash of the text's own would pair with ours and leave the pipe bare.
        let backslashes = out.len() - out.trim_end_matches('\\').len();
        out.push_str(match c {
            '|' if backslashes % 2 == 1 => "\\\\",
            '|' => "\\",
            _ => "",
        });
        out.push(c);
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
