//! Replays the todo tools.

use ctx_event::{Action, Event, Status, Todo, TodoStatus};

/// The todos that are still open, in the agent's order.
pub(super) fn open(events: &[&Event]) -> Vec<Todo> {
    let mut todos: Vec<(&str, Todo)> = Vec::new();
    for call in events
        .iter()
        .filter_map(|event| event.call())
        .filter(|call| !matches!(call.status(), Some(Status::Failed | Status::Rejected)))
    {
        match &call.action {
            Action::Plan(list) => todos = list.iter().map(|todo| ("", todo.clone())).collect(),
            Action::Task { id, text, status } => match todos
                .iter_mut()
                .rfind(|(own, _)| !id.is_empty() && own == id)
            {
                // Ids start again once a list is finished.
                Some((_, todo)) if !call.tool.to_lowercase().contains("create") => {
                    todo.status = status.unwrap_or(todo.status);
                    text.iter().for_each(|text| todo.text.clone_from(text));
                }
                _ => todos.extend(text.clone().map(|text| {
                    (
                        id.as_str(),
                        Todo {
                            text,
                            status: status.unwrap_or(TodoStatus::Pending),
                        },
                    )
                })),
            },
            _ => {}
        }
    }
    let open = todos
        .into_iter()
        .map(|(_, todo)| todo)
        .filter(|todo| todo.status != TodoStatus::Closed);
    open.map(|todo| Todo {
        text: ctx_text::brief(&todo.text, 500),
        ..todo
    })
    .collect()
}
