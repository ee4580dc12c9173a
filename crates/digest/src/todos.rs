//! Replays the todo tools.

use ctx_step::{Action, Call, TodoStatus};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::{Mark, Said, push_within};

const MAX_TODOS: usize = 200;
const MAX_TEXT: usize = 500;

/// An item of the agent's todo list that is still open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Todo {
    /// What is to be done, and where it was last written down.
    pub said: Said,
    /// Whether it has been started.
    pub status: TodoStatus,
    /// The agent's id for it, or until it has one, the id of the call that added it.
    id: String,
}

impl Todo {
    fn new(text: &str, status: TodoStatus, id: &str, mark: Mark) -> Self {
        let text = Clean::new(text).brief(MAX_TEXT);
        Self {
            said: Said { text, mark },
            status,
            id: id.to_owned(),
        }
    }
}

/// The agent's todo list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Todos {
    items: Vec<Todo>,
    /// Where the list was last changed or confirmed.
    pub changed: Mark,
}

impl Todos {
    /// The open items, in the agent's order.
    pub fn open(&self) -> impl Iterator<Item = &Todo> {
        self.items
            .iter()
            .filter(|todo| todo.status != TodoStatus::Closed)
    }

    /// Applies `call` if it changes the list, and then returns the list as it was, in case the call
    /// fails.
    pub(crate) fn apply(&mut self, call: &Call, is_restated: bool, mark: Mark) -> Option<Self> {
        if !matches!(call.action, Action::Plan(_) | Action::Task { .. }) {
            return None;
        }
        let before = self.clone();
        self.changed = mark;
        let new = |text: &str, status: TodoStatus, id: &str| Todo::new(text, status, id, mark);
        match call.action {
            Action::Plan(list) => self.replace(list, mark),
            Action::Task {
                id,
                text: None,
                status: Some(status),
            } if is_restated => {
                if let Some(todo) = self.find(id) {
                    todo.status = *status;
                }
            }
            Action::Task { id, .. } if is_restated => {
                if let Some(todo) = self.find(call.id) {
                    todo.id.clone_from(id);
                }
            }
            Action::Task { id, text, status } => {
                // Ids start again once a list is finished, so a new item never changes an old one.
                let creates = call.tool.to_lowercase().contains("create");
                match (self.find(id), text) {
                    (Some(todo), _) if !creates => {
                        let text = text.as_deref().unwrap_or(&todo.said.text);
                        *todo = new(text, status.unwrap_or(todo.status), id);
                    }
                    (_, Some(text)) => {
                        let id = if id.is_empty() { call.id } else { id };
                        self.add(new(text, status.unwrap_or(TodoStatus::Pending), id));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Some(before)
    }

    pub(crate) fn replace(&mut self, list: &[ctx_step::Todo], mark: Mark) {
        let open = list.iter().filter(|todo| todo.status != TodoStatus::Closed);
        let kept = open.map(|todo| Todo::new(&todo.text, todo.status, "", mark));
        self.items = kept.take(MAX_TODOS).collect();
        self.changed = mark;
    }

    fn add(&mut self, todo: Todo) {
        if self.items.len() == MAX_TODOS {
            self.items.retain(|todo| todo.status != TodoStatus::Closed);
        }
        push_within(&mut self.items, todo, MAX_TODOS);
    }

    fn find(&mut self, id: &str) -> Option<&mut Todo> {
        self.items
            .iter_mut()
            .rfind(|todo| !id.is_empty() && todo.id == id)
    }
}
