//! What a session has left open: a question, failures, background jobs, todos and promises.

use ctx_step::TodoStatus;
use ctx_text::{brief, count};

use super::{Renderer, by_place, cite, cite_with_age, command};
use crate::session::{Failure, Job, Promise, Session, Verdict};
use ctx_text::layout::Need;

const MAX_PROMISES: usize = 5;

impl Renderer<'_> {
    /// At most `limit` lines of each kind.
    pub(super) fn pending(&mut self, limit: usize) {
        let Some(session) = self.session else { return };
        self.page.section("### Pending", "pending item");
        if let Some(question) = &session.turn.open_question {
            let line = format!(
                "- Asked, no answer yet: \"{}\"{}",
                question.text,
                question.cite()
            );
            self.page.line(Need::Urgent, line);
        }
        for (place, failure) in session.failing.iter().take(limit).enumerate() {
            self.page.line(
                by_place(place, &[Need::Urgent, Need::High, Need::Medium]),
                failing(failure),
            );
        }
        for (place, job) in session.background.iter().rev().take(limit).enumerate() {
            self.page.line(
                by_place(place, &[Need::Urgent, Need::Urgent, Need::High]),
                waiting(job),
            );
        }
        self.todos(session, limit);
        self.promises(session, limit);
    }

    fn todos(&mut self, session: &Session, limit: usize) {
        let mut last_line = None;
        for (place, todo) in session.todos.iter().take(limit).enumerate() {
            let need = match place {
                0..4 => Need::Urgent,
                4..12 => Need::High,
                _ => Need::Low,
            };
            let label = if todo.status == TodoStatus::InProgress {
                "To do (started)"
            } else {
                "To do"
            };
            let is_new_line = std::mem::replace(&mut last_line, todo.line) != todo.line;
            let line = if is_new_line {
                cite_with_age(todo.line, todo.age)
            } else {
                String::new()
            };
            let doubt = match todo.files_edited_since {
                _ if todo.may_be_outdated => "; not ticked off, but perhaps done since".to_owned(),
                files @ 1.. if place == 0 => {
                    format!("; {} edited since the list changed", count(files, "file"))
                }
                _ => String::new(),
            };
            self.page.line(
                need,
                format!("- {label}: {}{line}{doubt}", todo.text.start(200)),
            );
        }
        if session.todos.len() > limit {
            self.page.line(
                Need::Medium,
                format!("- and {} more to do", session.todos.len() - limit),
            );
        }
    }

    /// A kept promise is no news. One with no evidence either way is, if the agent ended on it.
    fn promises(&mut self, session: &Session, limit: usize) {
        let is_whole = limit == usize::MAX;
        let is_worth_telling = |promise: &&Promise| match promise.status {
            Verdict::NotDone => true,
            Verdict::Unknown => is_whole && promise.deferred && session.channel.is_some(),
            Verdict::Done => false,
        };
        let latest = session.promises.iter().rev().filter(is_worth_telling);
        let latest: Vec<_> = latest.take(limit.min(MAX_PROMISES)).collect();
        for promise in latest.into_iter().rev() {
            let (verdict, need) = match promise.status {
                Verdict::NotDone => ("not done", Need::High),
                Verdict::Unknown | Verdict::Done => ("outcome unknown", Need::Low),
            };
            let evidence = promise
                .evidence
                .as_ref()
                .map(|why| format!(" ({})", brief(why, 100)));
            let (evidence, text) = (evidence.unwrap_or_default(), promise.text.start(160));
            self.page.line(
                need,
                format!(
                    "- Promised, {verdict}{evidence}: \"{text}\"{}",
                    cite(promise.line)
                ),
            );
        }
    }
}

/// A short line is shown whole. Of a long one, the command that failed says more.
fn failing(failure: &Failure) -> String {
    const SHORT: usize = 120;
    let shown = match &failure.step {
        Some(step) if failure.command.len() > SHORT => step,
        _ => &failure.command,
    };
    let error = failure
        .error
        .as_ref()
        .map(|error| format!(" ({})", error.start(160)));
    let line = failure.line.map(|line| format!(", L{line}"));
    let since = if failure.is_conflict && failure.edited_since {
        "; edited since, and not yet concluded"
    } else if failure.is_conflict {
        "; stopped there, and not yet concluded"
    } else if failure.has_later_pass {
        "; not run again, though a narrower or different check has passed since"
    } else if failure.edited_since {
        "; edited since, and not run again"
    } else {
        ""
    };
    let (error, line) = (error.unwrap_or_default(), line.unwrap_or_default());
    format!("- Failing: {}{error}{line}{since}", command(shown, 200))
}

fn waiting(job: &Job) -> String {
    let line = job
        .line
        .map(|line| format!(", L{line}"))
        .unwrap_or_default();
    if job.is_agent() {
        format!(
            "- Sub-agent, no report yet: \"{}\" ({}{line})",
            job.text.brief(120),
            job.id
        )
    } else {
        format!(
            "- In the background, no result yet: {} (job {}{line})",
            command(&job.text, 160),
            job.id
        )
    }
}
