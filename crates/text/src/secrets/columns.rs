//! The cells of a table's column that is headed by a secret's name.
//!
//! Tables are taken as people and programs print them: with bars (Markdown, psql, mysql), as CSV or
//! TSV, or lined up with spaces.

use super::names::{Named, secret_named_by};
use super::randomness::{is_a_name, is_hexadecimal};
use super::values::{is_made_up, is_reference, looks_random, may_be_password};
use super::{Secret, range_in};

/// A longer line is no table's header.
const MAX_HEADER: usize = 1_000;
/// Beside a column with one of these in its heading, even a plain word is somebody's password.
const ACCOUNTS: &[&str] = &["user", "login", "account", "mail", "host", "name", "role"];

/// What parts the cells of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Sign(char),
    /// Two spaces or more.
    Aligned,
}

const LAYOUTS: [Layout; 7] = [
    Layout::Sign('|'),
    Layout::Sign('│'),
    Layout::Sign('┃'),
    Layout::Sign('\t'),
    Layout::Sign(','),
    Layout::Sign(';'),
    Layout::Aligned,
];

impl Layout {
    fn cells(self, line: &str) -> Vec<&str> {
        let Self::Sign(sign) = self else {
            let cells = line.split("  ").map(str::trim);
            return cells.filter(|cell| !cell.is_empty()).collect();
        };
        let mut is_quoted = false;
        let mut previous = sign;
        let parts = line.split(|c| {
            if c == '"' && self.is_csv() && (is_quoted || [sign, '"'].contains(&previous)) {
                is_quoted = !is_quoted;
            }
            let is_escaped = std::mem::replace(&mut previous, c) == '\\';
            c == sign && !is_quoted && !is_escaped
        });
        parts.map(str::trim).collect()
    }

    fn is_csv(self) -> bool {
        matches!(self, Self::Sign(',' | ';'))
    }

    /// Whether `line` is a row like `header`, and so may belong to its table.
    fn is_row(self, line: &str, header: &[&str]) -> bool {
        let cells = self.cells(line).len();
        match self {
            Self::Sign(_) => cells == header.len(),
            Self::Aligned => cells >= header.len().min(2) && !is_row_count(line),
        }
    }
}

/// The `(2 rows)` that ends a table of psql.
fn is_row_count(line: &str) -> bool {
    line.starts_with('(') && (line.ends_with(" row)") || line.ends_with(" rows)"))
}

/// Whether `line` is a border, or the line below a header.
fn is_rule(line: &str) -> bool {
    let is_drawn = |c: char| ('─'..='╿').contains(&c);
    line.contains(|c| "-=─━═".contains(c))
        && line.chars().all(|c| "-=+|: \t".contains(c) || is_drawn(c))
}

/// `line` without the number that an agent's tool puts before each line of a file.
fn without_number(line: &str) -> &str {
    let rest = line.trim_start_matches(' ');
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_tab = rest.strip_prefix('\t').filter(|it| !it.contains('\t'));
    rest.strip_prefix('→').or(after_tab).unwrap_or(line)
}

/// `cell` without the quotes or emphasis around it.
fn bare(cell: &str) -> &str {
    let inside = |mark: &&str| cell.strip_prefix(*mark)?.strip_suffix(*mark);
    let marks = ["**", "`", "\"", "'"];
    marks.iter().find_map(inside).unwrap_or(cell)
}

fn is_heading(cell: &str) -> bool {
    const MOST_WORDS: usize = 4;
    let is_in_heading = |c: char| c.is_alphanumeric() || " _-./#()?>".contains(c);
    cell.chars().all(is_in_heading) && cell.split_whitespace().count() <= MOST_WORDS
}

/// A column of secrets.
struct Column {
    place: usize,
    /// How many characters of its line come before the heading.
    indent: usize,
    named: Named,
}

struct Table<'a> {
    layout: Layout,
    header: Vec<&'a str>,
    columns: Vec<Column>,
    lists_accounts: bool,
}

fn indent_of(cell: &str, line: &str) -> usize {
    line[..range_in(line, cell).start].chars().count()
}

impl<'a> Table<'a> {
    /// The table that `line` heads, if it has a column of secrets.
    fn headed_by(line: &'a str, layout: Layout, has_rule: bool) -> Option<Self> {
        let header = layout.cells(line);
        let is_alone = header.len() < 2 && !(has_rule && layout == Layout::Aligned);
        // A list of arguments ends with its sign, where a table's header does not.
        let is_code = layout.is_csv() && header.last().is_some_and(|last| last.is_empty());
        if is_alone || is_code || !header.iter().all(|cell| is_heading(bare(cell))) {
            return None;
        }
        let mut columns = Vec::new();
        for (place, cell) in header.iter().enumerate() {
            if let Some(named) = secret_named_by(bare(cell)) {
                let indent = indent_of(cell, line);
                columns.push(Column {
                    place,
                    indent,
                    named,
                });
            }
        }
        let lower = line.to_lowercase();
        let is_spaced_list = layout.is_csv() && line.contains(", ");
        let lists_accounts =
            header.len() > 1 && !is_spaced_list && ACCOUNTS.iter().any(|word| lower.contains(word));
        (!columns.is_empty()).then_some(Self {
            layout,
            header,
            columns,
            lists_accounts,
        })
    }

    fn cell<'b>(&self, row: &'b str, column: &Column) -> Option<&'b str> {
        let cells = self.layout.cells(row);
        if cells.len() == self.header.len() {
            return Some(bare(cells[column.place]));
        }
        // Some cells are empty, or so wide that one space is left between them.
        let mut words = row.split_whitespace();
        words.find(|word| indent_of(word, row) == column.indent)
    }

    fn is_secret(&self, value: &str, named: Named) -> bool {
        const SHORTEST_KEY: usize = 16;
        if value.contains(' ') {
            let is_mixed = |word| is_made_up(word) && !is_reference(word);
            return named != Named::Token && value.split(' ').any(is_mixed);
        }
        if is_reference(value) {
            return false;
        }
        if is_made_up(value) {
            return true;
        }
        match named {
            Named::Token if is_hexadecimal(value) => value.len() >= SHORTEST_KEY,
            Named::Token => looks_random(value) && !is_a_name(value),
            _ => looks_random(value) || (self.lists_accounts && may_be_password(value)),
        }
    }

    /// Adds the secrets in the rows that `lines` start with, and returns how many lines they take.
    fn read(&self, text: &str, lines: &[&str], secrets: &mut Vec<Secret>) -> usize {
        let is_own = |line: &&&str| is_rule(line) || self.layout.is_row(line, &self.header);
        let rows: Vec<_> = lines.iter().take_while(is_own).collect();
        for row in rows.iter().filter(|row| !is_rule(row)) {
            for column in &self.columns {
                if let Some(value) = self.cell(row, column)
                    && self.is_secret(value, column.named)
                {
                    secrets.push(Secret {
                        kind: "secret in a table",
                        range: range_in(text, value),
                    });
                }
            }
        }
        rows.len()
    }
}

/// Adds the secrets of the tables in `text`. `clues` are the places, in order, of words that may
/// name a secret; only their lines can be headers.
pub(super) fn find(text: &str, clues: &[usize], secrets: &mut Vec<Secret>) {
    let lines: Vec<_> = text.lines().map(without_number).collect();
    let mut unread = 0;
    for clue in clues {
        let place = lines.partition_point(|line| range_in(text, line).end <= *clue);
        if place < unread || place + 1 >= lines.len() {
            continue;
        }
        unread = place + 1;
        let line = lines[place];
        if line.len() > MAX_HEADER {
            continue;
        }
        let below = &lines[place + 1..];
        let has_rule = is_rule(below[0]);
        let above = lines[..place].iter().rfind(|line| !is_rule(line));
        for layout in LAYOUTS {
            let Some(table) = Table::headed_by(line, layout, has_rule) else {
                continue;
            };
            // A row that names a secret, in a table of fields, heads nothing.
            let is_inner = above.is_some_and(|above| layout.is_row(above, &table.header));
            if has_rule || !is_inner || layout != Layout::Sign('|') {
                unread += table.read(text, below, secrets);
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{REDACTED, redact};

    #[test]
    fn a_column_is_hidden_in_every_layout() {
        for table in [
            "| host | user | **Password** |\n|---|---|---|\n| db1 | admin | `{}` |\n| db2 | bob | {} |\n\nDone",
            " id | usename | passwd\n----+---------+-------\n  1 | admin   | {}\n(1 row)",
            "+------+----------+\n| user | password |\n+------+----------+\n| bob  | {} |\n+------+----------+",
            "│ user │ db_password │\n├──────┼─────┤\n│ bob │ {} │",
            "name,password,note\r\n\"Lee, Bo\",{},first\r\nAl,\"{}\",\r\n",
            "     1→password;login\n     2→{};bob",
            "     1\tuser,pwd\n     2\tbob,{}",
            "user\tPasswort\nbob\t{}",
            "USER   NOTE    PASSWORD\nbob    first   {}\nalice          {}",
        ] {
            for password in ["hunter", "Tr0ub4dor!x"] {
                let hidden = table.replace("{}", REDACTED);
                assert_eq!(redact(&table.replace("{}", password)), hidden);
                assert_eq!(redact(&hidden), hidden);
            }
        }
    }

    #[test]
    fn a_key_or_a_lone_column_is_hidden_if_it_looks_like_one() {
        for table in [
            "service,region,owner,API key,note\nmaps,eu,bo,{},new",
            " password\n----------\n {}\n(1 row)",
        ] {
            let hidden = table.replace("{}", REDACTED);
            assert_eq!(redact(&table.replace("{}", "q7Zk2mVb4x")), hidden);
        }
    }

    #[test]
    fn other_tables_and_code_survive() {
        for text in [
            "| user | password |\n|---|---|\n| bob | required |\n| al | (none) |\n| jo | see the vault |\n| cy | $DB_PW |",
            "| field | type |\n|---|---|\n| password | username |\n| address2 | text |",
            "| user | password changed |\n|---|---|\n| bob | March2024 |",
            "| model | token |\n|---|---|\n| small | 128000 |\n| large | identifier |",
            "NAME   SECRET\nshop   shop-tls-2024",
            "connect(\n  user, password,\n  host, timeout,\n)",
            "user,password\nThat is all.\nbob,hunter",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
