//! The files that agents keep by hand beside the ledger: the source map, questions, contradictions and decisions.

use ctx_files::table::Table;
use ctx_text::markdown::{heading, live_lines};

use crate::{Problem, Store};

/// The file, from `.context/`, that says where each source is.
pub const MAP: &str = "kb/source-map.md";
/// The file of open questions and the prefix of their ids, for [`Store::numbered`].
pub const QUESTIONS: (&str, &str) = ("kb/outstanding-questions.md", "Q-");
/// The file of contradictions and the prefix of their ids, for [`Store::numbered`].
pub const CONTRADICTIONS: (&str, &str) = ("kb/contradictions.md", "C-");
/// The file of domain decisions and the prefix of their ids, for [`Store::numbered`].
pub const DECISIONS: (&str, &str) = ("kb/domain-decisions.md", "DD-");

/// One row of the source map.
#[derive(Clone, Debug)]
pub struct Source {
    /// The short name by which the ledger and the evidence index refer to it.
    pub name: String,
    /// A path or an address.
    pub locator: String,
    /// Whether its claims have dates, so that its evidence rows need one.
    pub is_dated: bool,
    /// Its kind says that it is no file.
    pub is_remote: bool,
}

impl Store {
    /// The rows of the source map's first table with a locator column. Without one, there are none.
    pub fn source_map(&self) -> Result<Vec<Source>, Problem> {
        let Some(table) = Table::find(&self.text(MAP)?.unwrap_or_default(), &["locator"]) else {
            return Ok(Vec::new());
        };
        let name = ["short-name", "name", "source"]
            .iter()
            .find_map(|title| table.column(title))
            .or(Some(0));
        let source = |row: &ctx_files::table::Row| {
            let dated = row.name(table.column("dated")).to_lowercase();
            Source {
                name: row.name(name),
                is_remote: ["url", "mcp", "web"].iter().any(|kind| {
                    row.name(table.column("kind"))
                        .to_lowercase()
                        .starts_with(kind)
                }),
                locator: row.name(table.column("locator")),
                is_dated: !super::is_nothing(&dated)
                    && !["no", "false", "undated", "unknown"].contains(&dated.as_str()),
            }
        };
        Ok(table.rows.iter().map(source).collect())
    }

    /// The id and line of each entry in one of the numbered files, whether it is a heading or a table row.
    pub fn numbered(&self, (file, prefix): (&str, &str)) -> Result<Vec<(String, usize)>, Problem> {
        let entry = |line: ctx_text::markdown::Line| {
            let start = heading(line.text)
                .map(|(_, title)| title)
                .or(line.text.strip_prefix('|'))?;
            let digits = start
                .trim_start_matches([' ', '`', '*'])
                .strip_prefix(prefix)?
                .split(|c: char| !c.is_ascii_digit())
                .next()?;
            Some((
                format!("{prefix}{:03}", digits.parse::<u32>().ok()?),
                line.number,
            ))
        };
        Ok(live_lines(&self.text(file)?.unwrap_or_default())
            .filter_map(entry)
            .collect())
    }
}
