//! The open items of the agent's todo list, and whether the work may have got ahead of the list.

use ctx_digest::{End, Mark};
use ctx_step::TodoStatus;
use ctx_text::Clean;

use super::{Check, Edit, Evidence};

#[derive(Debug)]
pub(crate) struct Todo {
    pub text: Clean,
    pub status: TodoStatus,
    pub line: Option<usize>,
    /// How many requests have come since the agent last listed it.
    pub age: usize,
    /// Agents often finish an item and leave their list as it was, and there are signs of that.
    /// The signs are that later edits were committed or passed the tests while nothing fails, or that the
    /// item was started and the turn then ended with no question.
    pub may_be_outdated: bool,
    /// How many files were edited since the list last changed.
    pub files_edited_since: usize,
}

impl Evidence<'_> {
    pub(super) fn todos(&self, edits: &[Edit], checks: &[Check]) -> Vec<Todo> {
        let (list, turn) = (&self.digest.todos, &self.digest.turn);
        let is_later = |mark: Mark| mark.order > list.changed.order;
        let is_later_work = |edit: &&Edit| !edit.is_aside && edit.is_after(list.changed);
        let files_edited_since = edits.iter().filter(is_later_work).count();
        let last_commit = self.digest.commits.made.last();
        let is_wrapped_up = checks.iter().any(Check::vouches_for_the_work)
            || last_commit.is_some_and(|commit| is_later(commit.subject.mark));
        let is_failing = self.digest.runs.failures().next().is_some();
        let has_finished_work_since = files_edited_since > 0 && is_wrapped_up && !is_failing;
        let has_concluded = turn.end == End::Finished && turn.open_question().is_none();

        let describe = |todo: &ctx_digest::Todo| {
            let was_left_started = has_concluded && todo.status == TodoStatus::InProgress;
            Todo {
                text: todo.said.text.clone(),
                status: todo.status,
                line: self.line(todo.said.mark),
                age: self.digest.requests - todo.said.mark.turn,
                may_be_outdated: has_finished_work_since || was_left_started,
                files_edited_since,
            }
        };
        list.open().map(describe).collect()
    }
}
