//! Lays out the answer of `ctx status`, on one screen.

use ctx_text::document::{Document, Line, Role, Span};
use ctx_text::time::Clock;
use ctx_text::{brief, count};

use super::header::stray_line;
use crate::Overview;
use crate::open::OpenSession;
use crate::overview::Waiting;

/// This many pending items of each session are shown.
const MAX_PENDING: usize = 2;

impl Overview {
    /// The overview, to be printed.
    pub fn document(&self, clock: &Clock) -> Document {
        let sessions = self.sessions.iter();
        let mut sessions: Vec<_> = sessions.flat_map(|it| self.session(it, clock)).collect();
        if !self.undescribed.is_empty() {
            sessions.push(
                Line::item(format!("and {} (", crate::open::more(&self.undescribed)))
                    + Span::code("--json")
                    + " lists all; "
                    + Span::code("ctx session dismiss ID")
                    + " takes one off)",
            );
        }
        let by_project = self.closeouts.chunk_by(|a, b| a.project == b.project);

        let mut document = Document::default();
        document.list("Sessions with open work", sessions);
        document.list("Active changes", self.changes.iter().map(change).collect());
        document.list("Unfolded closeouts", by_project.map(closeouts).collect());
        document.list(
            "Sessions that may be this project's",
            self.possible_sessions.iter().map(stray_line).collect(),
        );
        if !document.sections().is_empty() {
            document
        } else if self.is_of_machine {
            Document::of("No project on this machine has open work.")
        } else {
            Document::of(
                Line::prose("This project has no open work; ")
                    + Span::code("ctx status --all")
                    + " covers every project.",
            )
        }
    }

    fn session(&self, session: &OpenSession, clock: &Clock) -> Vec<Line> {
        let id = brief(ctx_step::short_id(&session.id), 60);
        let mut parts = vec![
            format!("{} {id}", session.agent_name),
            session.state.name().to_owned(),
            clock.ago(session.ended),
        ];
        if let Some(branch) = &session.branch {
            parts.push(branch.brief(60).into());
        }
        if let Some(root) = &session.worktree {
            parts.push(format!("worktree {}", brief(root, 120)));
        }
        if self.is_of_machine {
            parts.extend(session.folder.as_ref().map(|folder| brief(folder, 120)));
        }

        let mut lines = vec![Line::item(parts.join(" · "))];
        if let Some(request) = &session.last_request {
            lines.push(Line::detail(match &session.request_behind {
                Some(behind) if request.len() <= 30 => {
                    format!("\"{request}\", after \"{}\"", behind.brief(90))
                }
                _ => format!("\"{}\"", request.brief(110)),
            }));
        }
        let more = session.pending.len().saturating_sub(MAX_PENDING);
        for (place, claim) in session.pending.iter().take(MAX_PENDING).enumerate() {
            let mut line = claim.uncited();
            line.role = Role::Detail;
            if more > 0 && place + 1 == MAX_PENDING {
                line = line + format!(" (and {more} more)");
            }
            lines.push(line);
        }
        lines.push(Line::detail(session.command.clone()));
        lines
    }
}

fn change(change: &Waiting) -> Line {
    let name = brief(&change.name, 120);
    let phase = change.phase.as_deref().unwrap_or_default();
    Line::item(format!("{name} is in {phase}: ")) + change.command.clone()
}

/// One line for the closeouts of one project.
fn closeouts(same: &[Waiting]) -> Line {
    let number = count(same.len(), "closeout");
    let newest = &same[same.len() - 1];
    let name = brief(&newest.name, 120);
    Line::item(format!("{number}, the newest {name}: ")) + newest.command.clone()
}
