//! Writes the answer of `ctx status`, on one screen.

use std::fmt::Write;

use ctx_text::markdown::code;
use ctx_text::time::Clock;
use ctx_text::{brief, count};

use super::header::stray_line;
use crate::Overview;
use crate::overview::{OpenSession, Waiting};

/// This many pending items of each session are shown.
const MAX_PENDING: usize = 2;

impl Overview {
    /// The overview as Markdown.
    pub fn render(&self, clock: &Clock) -> String {
        let mut sessions: Vec<_> = self
            .sessions
            .iter()
            .map(|it| self.session(it, clock))
            .collect();
        if !self.undescribed.is_empty() {
            let more = self.undescribed.len();
            sessions.push(format!(
                "- and {more} more (`--json` lists all; `ctx session dismiss ID` takes one off)"
            ));
        }
        let change = |change: &Waiting| {
            let (name, phase) = (
                brief(&change.name, 120),
                change.phase.as_deref().unwrap_or_default(),
            );
            format!("- {name} is in {phase}: {}", code(&change.command))
        };
        let closeouts = |same: &[Waiting]| {
            let (number, newest) = (count(same.len(), "closeout"), &same[same.len() - 1]);
            format!(
                "- {number}, the newest {}: {}",
                brief(&newest.name, 120),
                code(&newest.command)
            )
        };
        let by_project = self.closeouts.chunk_by(|a, b| a.project == b.project);
        let sections = [
            ("Sessions with open work", sessions),
            ("Active changes", self.changes.iter().map(change).collect()),
            ("Unfolded closeouts", by_project.map(closeouts).collect()),
            (
                "Sessions that may be this project's",
                self.possible_sessions.iter().map(stray_line).collect(),
            ),
        ];

        let filled = sections.iter().filter(|(_, lines)| !lines.is_empty());
        let texts: Vec<_> = filled
            .map(|(title, lines)| format!("### {title}\n{}\n", lines.join("\n")))
            .collect();
        match (texts.is_empty(), self.is_of_machine) {
            (false, _) => texts.join("\n"),
            (true, true) => "No project on this machine has open work.\n".to_owned(),
            (true, false) => {
                "This project has no open work; `ctx status --all` covers every project.\n"
                    .to_owned()
            }
        }
    }

    fn session(&self, session: &OpenSession, clock: &Clock) -> String {
        let id = brief(ctx_step::short_id(&session.id), 60);
        let mut parts = vec![
            format!("{} {id}", session.agent_name),
            session.state.name().to_owned(),
        ];
        parts.push(clock.ago(session.ended));
        parts.extend(
            session
                .branch
                .as_ref()
                .map(|branch| branch.brief(60).to_string()),
        );
        parts.extend(
            session
                .worktree
                .as_ref()
                .map(|root| format!("worktree {}", brief(root, 120))),
        );
        if self.is_of_machine {
            parts.extend(session.folder.as_ref().map(|folder| brief(folder, 120)));
        }

        let mut text = format!("- {}", parts.join(" · "));
        if let Some(request) = &session.last_request {
            let _ = match &session.request_behind {
                Some(behind) if request.len() <= 30 => {
                    write!(text, "\n  \"{request}\", after \"{}\"", behind.brief(90))
                }
                _ => write!(text, "\n  \"{}\"", request.brief(110)),
            };
        }
        for line in session.pending.iter().take(MAX_PENDING) {
            let _ = write!(text, "\n  {line}");
        }
        if let more @ 1.. = session.pending.len().saturating_sub(MAX_PENDING) {
            let _ = write!(text, " (and {more} more)");
        }
        let _ = write!(text, "\n  {}", code(&session.command));
        text
    }
}
