//! Lays out the answer of `ctx status`, on one screen.

use ctx_text::document::{Document, Line, Role, Span};
use ctx_text::time::Clock;
use ctx_text::{brief, count};

use super::header::stray_line;
use crate::Overview;
use crate::open::OpenSession;
use crate::overview::{Waiting, Worktree};

/// This many pending items of each session are shown.
const MAX_PENDING: usize = 2;

impl Overview {
    /// The overview, to be printed.
    pub fn document(&self, clock: &Clock) -> Document {
        let mut document = Document::default();
        if !self.sessions.is_empty() {
            document.section(self.total());
        }
        let mut without_sessions = Vec::new();
        for worktree in &self.worktrees {
            let own = self.sessions.iter().filter(|it| it.root == worktree.root);
            let lines: Vec<_> = own.flat_map(|it| session(it, clock)).collect();
            if lines.is_empty() {
                without_sessions.push(Line::item(heading(worktree)));
            }
            document.list(&heading(worktree), lines);
        }
        if let Some(more) = self.undescribed.in_words() {
            document.section(
                Line::prose(format!("Not shown: {more}. "))
                    + Span::code("--json")
                    + " lists all, and "
                    + Span::code("ctx session dismiss --before 2w")
                    + " takes old ones off.",
            );
        }
        document.list("Other worktrees with uncommitted files", without_sessions);
        let by_project = self.closeouts.chunk_by(|a, b| a.project == b.project);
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

    fn total(&self) -> Line {
        let rest = &self.undescribed;
        let total = count(self.sessions.len() + rest.candidates.len(), "session");
        let doubt = if rest.is_in_doubt { "Up to " } else { "" };
        Line::prose(format!("{doubt}{total} with open work"))
    }
}

/// `~/shop · main · 2 uncommitted files`.
fn heading(worktree: &Worktree) -> String {
    let mut parts = vec![brief(&worktree.name, 120)];
    parts.extend(worktree.branch.iter().map(|branch| brief(branch, 60)));
    if worktree.uncommitted > 0 {
        parts.push(count(worktree.uncommitted, "uncommitted file"));
    }
    if !worktree.root.is_dir() {
        parts.push("gone".to_owned());
    }
    parts.join(" · ")
}

fn session(session: &OpenSession, clock: &Clock) -> Vec<Line> {
    let mut lines = Vec::from(session.row.lines(&session.needs().join(", "), clock));
    lines.extend(last_request(session).map(Line::detail));
    let pending = &session.left.claims;
    let more = pending.len().saturating_sub(MAX_PENDING);
    for (place, claim) in pending.iter().take(MAX_PENDING).enumerate() {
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

/// `None` if the session's name is its last request.
fn last_request(session: &OpenSession) -> Option<String> {
    let is_news = |text: &&ctx_text::Clean| text.brief(40) != session.row.name.brief(40);
    let request = session.last_request.as_ref().filter(is_news)?;
    Some(match session.request_behind.as_ref().filter(is_news) {
        Some(behind) if request.len() <= 30 => {
            format!(
                "Last request: \"{request}\", after \"{}\"",
                behind.brief(50)
            )
        }
        _ => format!("Last request: \"{}\"", request.brief(80)),
    })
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
