//! Adds a task, decision, learning or convention to its file, and keeps every other byte.

use ctx_text::markdown::{Line, heading, live_lines, same_title};

use crate::entries::Kind;
use crate::{Origin, Problem, Result, Writer, meaningful, merging, tasks};

/// The file, from `.context/`, that lists how things are done in the project.
pub const CONVENTIONS: &str = "CONVENTIONS.md";

/// A text that says something, on one line.
pub(crate) fn line(label: &str, text: &str) -> Result<String> {
    Ok(ctx_text::one_line(&meaningful(label, text, &[])?))
}

pub(crate) fn stamp(origin: &Origin) -> String {
    origin.at.strftime("%Y-%m-%d-%H%M%S").to_string()
}

fn is_themes(line: &Line) -> bool {
    heading(line.text).is_some_and(|(_, title)| same_title(title, "Themes"))
}

/// How many lines of `text` are neither blank nor in a comment or code block.
fn lines_read(text: &str) -> usize {
    live_lines(text)
        .filter(|line| !line.text.is_empty())
        .count()
}

/// `old` with `block` before `line`, or at its end, set off by blank lines.
fn with_block(old: &str, line: Option<Line>, block: &str, newline: &str) -> String {
    let (before, after) = old.split_at(line.map_or(old.len(), |line| line.start));
    let ends = before[before.trim_end().len()..].matches('\n').count();
    let gap = "\n".repeat(2_usize.saturating_sub(ends));
    format!(
        "{before}{}{after}",
        format!("{gap}{block}\n{}", if after.is_empty() { "" } else { "\n" })
            .replace('\n', newline)
    )
}

/// `old` with the list item `item` before the line `next`, or at its end.
fn with_item_before(old: &str, next: Option<Line>, item: &str, newline: &str) -> String {
    match next {
        Some(next) if ctx_text::markdown::list_item(next.text).is_some() => {
            let (before, after) = old.split_at(next.start);
            format!("{before}{item}{newline}{after}")
        }
        _ => with_block(old, next, item, newline),
    }
}

/// `old` with the list item `item` at the top of `section`, or of the first list. A new section has the heading `marks`.
fn with_item(old: &str, section: Option<&str>, marks: &str, item: &str, newline: &str) -> String {
    let lines: Vec<_> = live_lines(old)
        .filter(|line| !line.text.is_empty())
        .collect();
    let themes = lines.iter().position(is_themes).unwrap_or(lines.len());
    let is_item = |line: &Line| ctx_text::markdown::list_item(line.text).is_some();
    let place = match section {
        Some(name) => lines
            .iter()
            .position(|line| {
                heading(line.text)
                    .is_some_and(|(level, title)| level > 1 && same_title(title, name))
            })
            .map(|n| n + 1),
        None => lines[..themes].iter().position(is_item),
    };
    match (place.map(|n| lines.get(n).copied()), section) {
        (Some(next), _) => with_item_before(old, next, item, newline),
        (None, Some(name)) => with_block(
            old,
            lines.get(themes).copied(),
            &format!("{marks} {name}\n\n{item}"),
            newline,
        ),
        (None, None) => with_block(old, lines.get(themes).copied(), item, newline),
    }
}

impl Writer<'_> {
    /// Edits a root file, which starts with `title` if it is new.
    fn edit_root(
        &self,
        file: &str,
        title: &str,
        change: impl FnOnce(&str, &str) -> String,
    ) -> Result<()> {
        self.edit(file, |old, newline| {
            let start = if old.trim().is_empty() {
                format!("# {title}{newline}")
            } else {
                old.to_owned()
            };
            let new = change(&start, newline);
            if lines_read(&new) <= lines_read(&start) {
                let cause = "a comment or code block that is never closed would hide the new text";
                return Err(Problem::new(self.store.path(file), cause).into());
            }
            Ok::<_, crate::Error>(new)
        })?;
        Ok(self.allow_merges()?)
    }

    /// Adds an open task at the top of `section`, or of the first list, tagged with where and when
    /// it was added.
    pub fn add_task(
        &self,
        text: &str,
        priority: Option<&str>,
        section: Option<&str>,
        session: Option<&str>,
        origin: &Origin,
    ) -> Result<()> {
        let session = session.map(|id| id.chars().take(8).collect::<String>());
        let tags = [
            ("priority", priority),
            ("session", session.as_deref()),
            ("branch", Some(&origin.branch)),
            ("commit", Some(&origin.sha)),
            ("added", Some(&stamp(origin))),
        ]
        .map(|(name, value)| {
            value.map(|value| format!(" #{name}:{}", ctx_text::brief(value, 200).replace(' ', "-")))
        });
        let item = format!(
            "- [ ] {}{}",
            line("the task", text)?,
            tags.into_iter().flatten().collect::<String>()
        );
        let section = section.map(|name| line("--section", name)).transpose()?;
        self.edit_root(tasks::FILE, "Tasks", |old, newline| {
            with_item(old, section.as_deref(), "###", &item, newline)
        })
    }

    /// Adds a list item at the top of `section`, which is created if it is missing. With none it goes
    /// at the top of the file, since the first list may stand under "Never".
    pub fn add_convention(&self, text: &str, section: Option<&str>) -> Result<()> {
        let item = format!("- {}", line("the convention", text)?);
        let section = section.map(|name| line("--section", name)).transpose()?;
        self.edit_root(CONVENTIONS, "Conventions", |old, newline| {
            if section.is_some() {
                return with_item(old, section.as_deref(), "##", &item, newline);
            }
            let first = crate::statements::first_line(old).unwrap_or(usize::MAX);
            let next = live_lines(old).find(|line| line.number >= first);
            with_item_before(old, next, &item, newline)
        })
    }

    /// Adds a decision or learning above the others. `parts` are its paragraphs by label; a decision repeats its title.
    pub fn add_entry(
        &self,
        kind: Kind,
        title: &str,
        parts: &[(&str, Option<&str>)],
        origin: &Origin,
    ) -> Result<()> {
        let mut block = format!("## [{}] {}", stamp(origin), line("the title", title)?);
        let mut paragraphs = Vec::new();
        for (label, text) in parts {
            if let Some(text) = text {
                let text = line(&format!("--{}", label.to_lowercase()), text)?;
                paragraphs.push(format!("**{label}**: {text}"));
            }
        }
        let seal = merging::seal(&format!("{block} {paragraphs:?} {}", origin.branch));
        for paragraph in paragraphs {
            block.push_str(&format!("\n\n{paragraph}\n{seal}"));
        }
        let name = if kind == Kind::Decision {
            "Decisions"
        } else {
            "Learnings"
        };
        self.edit_root(kind.file(), name, |old, newline| {
            let is_entry = |line: &Line| {
                heading(line.text).is_some_and(|(level, title)| {
                    level > 1 && title.starts_with(|c: char| "[~".contains(c) || c.is_ascii_digit())
                })
            };
            let next = live_lines(old).find(|line| is_entry(line) || is_themes(line));
            with_block(
                old,
                next,
                &if next.is_some() {
                    format!("{block}\n\n---")
                } else {
                    block
                },
                newline,
            )
        })
    }
}
