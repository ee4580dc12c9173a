//! The open items of the agent's todo list, and whether the work may have got ahead of the list.

use ctx_digest::End;
use ctx_event::TodoStatus;
use ctx_text::Clean;
use serde::Serialize;

use super::{Check, Edit, Evidence};

/// A todo that has not been listed for this many requests may have been done meanwhile.
const FORGOTTEN_TURNS: usize = 2;
/// An agent that has edited this many files without touching its list is not keeping it up.
const UNLISTED_FILES: usize = 3;

#[derive(Debug, Serialize)]
pub(crate) struct Todo {
    pub text: Clean,
    pub status: TodoStatus,
    pub line: Option<usize>,
    /// How many requests have come since the agent last listed it.
    #[serde(skip)]
    pub age: usize,
    /// Agents often finish an item and leave their list as it was, and there are signs of that.
    #[serde(skip)]
    pub may_be_outdated: bool,
}

impl Evidence<'_> {
    pub(super) fn todos(&self, edits: &[Edit], checks: &[Check]) -> Vec<Todo> {
        let (list, turn) = (&self.digest.todos, &self.digest.turn);
        let edited_after = |order: u64| {
            let is_later = |edit: &&Edit| !edit.is_aside && edit.order > order;
            edits.iter().filter(is_later).count()
        };
        let last_change = list.open().map(|todo| todo.said.mark.order).max();
        let is_neglected = last_change.is_some_and(|order| edited_after(order) >= UNLISTED_FILES);
        let is_tested = checks.iter().any(Check::vouches_for_the_work);
        let has_concluded = turn.end == End::Finished && turn.open_question().is_none();

        let describe = |todo: &ctx_digest::Todo| {
            let mark = todo.said.mark;
            let age = self.digest.requests - mark.turn;
            let has_tested_work_since = is_tested && edited_after(mark.order) > 0;
            let was_left_started = has_concluded && todo.status == TodoStatus::InProgress;
            Todo {
                text: todo.said.text.clone(),
                status: todo.status,
                line: self.line(mark),
                age,
                may_be_outdated: age >= FORGOTTEN_TURNS
                    || is_neglected
                    || has_tested_work_since
                    || was_left_started,
            }
        };
        list.open().map(describe).collect()
    }
}
