//! Reads `TASKS.md`.

use ctx_text::markdown;

use crate::{Problem, Store};

/// The file, from `.context/`, that holds the project's tasks as check boxes.
pub const FILE: &str = "TASKS.md";

/// A task that is neither done nor skipped.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Task {
    /// Without its tags.
    pub text: String,
    /// The line of its check box, counted from 1.
    pub line: usize,
    /// The value of its `#priority` tag, in lower case.
    pub priority: Option<String>,
    /// Whether its box or one of its tags says that it has been started.
    pub in_progress: bool,
    /// Whether it has a `#blocked` tag.
    pub blocked: bool,
}

const TAGS: [&str; 9] = [
    "priority",
    "session",
    "branch",
    "commit",
    "added",
    "started",
    "done",
    "in-progress",
    "blocked",
];

fn tag(word: &str) -> Option<(String, &str)> {
    let word = word.trim_matches('`').strip_prefix('#')?;
    let (name, value) = word.split_once(':').unwrap_or((word, ""));
    Some((name.to_lowercase(), value)).filter(|(name, _)| TAGS.contains(&name.as_str()))
}

impl Store {
    /// The tasks that are neither done nor skipped: those in progress first, then by priority.
    pub fn open_tasks(&self) -> Result<Vec<Task>, Problem> {
        let text = self.text(FILE)?.unwrap_or_default();
        let task = |item: &markdown::Item| {
            let (mark, text) =
                markdown::check_box(&item.text).filter(|(mark, _)| " /~>".contains(*mark))?;
            let value = |wanted: &str| {
                text.split_whitespace()
                    .filter_map(tag)
                    .find(|(name, _)| name == wanted)
                    .map(|(_, value)| value.to_lowercase())
            };
            Some(Task {
                text: text
                    .split_whitespace()
                    .filter(|word| tag(word).is_none())
                    .collect::<Vec<_>>()
                    .join(" "),
                line: item.line,
                priority: value("priority"),
                in_progress: mark != ' '
                    || value("in-progress").is_some()
                    || value("started").is_some(),
                blocked: value("blocked").is_some(),
            })
        };
        let mut tasks: Vec<_> = markdown::items(&text)
            .iter()
            .filter_map(task)
            .filter(|task| !task.text.is_empty())
            .collect();
        tasks.sort_by_key(|task| {
            (
                !task.in_progress,
                task.priority.as_deref() != Some("high"),
                task.priority.as_deref() == Some("low"),
            )
        });
        Ok(tasks)
    }
}
