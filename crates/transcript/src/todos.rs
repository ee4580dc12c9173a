//! Reads a todo list, which agents keep as a list of items or as a checklist in Markdown.

use ctx_step::{Todo, TodoStatus};
use ctx_text::Clean;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use crate::decode::Key;

/// The items of `list`, unless it is neither a list nor a text.
pub(crate) fn list(list: &Json) -> Option<Vec<Todo>> {
    if let Some(text) = list.str() {
        // A model may encode its list a second time.
        return match Json::parse(&text, &[]) {
            Some(inner @ Json::Array(_)) => self::list(&inner),
            _ => Some(checklist(&text)),
        };
    }
    let list = list.open();
    matches!(list, Json::Array(_)).then(|| list.items().iter().filter_map(item).collect())
}

fn item(item: &Json) -> Option<Todo> {
    let text = item.any(&["content", "step", "title", "description", "text"]);
    Some(Todo {
        text: text.string()?,
        status: status(&item.get("status").word()),
    })
}

/// The items in lines such as `- [x] Add tax` and `2. [in_progress] Test it`.
pub(crate) fn checklist(text: &str) -> Vec<Todo> {
    let is_bullet = |c: char| c.is_ascii_digit() || " \t-*+.)".contains(c);
    let item = |line: &str| {
        let boxed = line.trim_start_matches(is_bullet).strip_prefix('[')?;
        let (mark, text) = boxed.split_once("] ")?;
        Some(Todo {
            text: text.trim().to_owned(),
            status: status(mark),
        })
    };
    text.lines().filter_map(item).collect()
}

/// What a status word, or the mark in a checklist's box, means.
pub(crate) fn status(word: &str) -> TodoStatus {
    match word.to_lowercase().trim_start_matches("todo_status_") {
        "in_progress" | "inprogress" | "in-progress" | "-" | "~" => TodoStatus::InProgress,
        "completed" | "done" | "closed" | "cancelled" | "canceled" | "deleted" | "x" => {
            TodoStatus::Closed
        }
        _ => TodoStatus::Pending,
    }
}

/// A list whose calls may say `merge`, and then hold only the items that change.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Merged(Vec<(Key, Clean, TodoStatus)>);

impl Merged {
    const MAX_ITEMS: usize = 200;

    /// Applies the `input` of a call, and returns the whole list.
    pub(crate) fn apply(&mut self, input: &Json) -> Vec<Todo> {
        if !input.get("merge").is_true() {
            self.0.clear();
        }
        for change in input.get("todos").items() {
            let id = Key::of(change.any(&["id", "content"]).string());
            let text = change.get("content").string().map(|text| Clean::new(&text));
            let new_status = change.get("status").str().map(|word| status(&word));
            if let Some((_, old_text, old_status)) = self.0.iter_mut().find(|it| it.0 == id) {
                *old_status = new_status.unwrap_or(*old_status);
                *old_text = text.unwrap_or_else(|| old_text.clone());
            } else if let Some(text) = text.filter(|_| self.0.len() < Self::MAX_ITEMS) {
                self.0
                    .push((id, text, new_status.unwrap_or(TodoStatus::Pending)));
            }
        }
        let todo = |(_, text, status): &(Key, Clean, TodoStatus)| Todo {
            text: text.to_string(),
            status: *status,
        };
        self.0.iter().map(todo).collect()
    }
}
