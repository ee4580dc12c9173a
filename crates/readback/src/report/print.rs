//! Lays a report out for readers who have neither the transcripts nor this machine.

use std::path::Path;

use ctx_digest::Outcome;
use ctx_text::count;
use ctx_text::document::{Document, Line, Role, Span};
use ctx_text::time::Clock;

use super::Report;
use super::commits::Commit;
use super::work::{Check, Member, Work};

/// Of one session, this many requests are shown after its first.
const FURTHER_REQUESTS: usize = 4;
/// Only the latest checks of a branch are shown.
const MAX_CHECKS: usize = 6;

impl Report {
    /// One titled part for each branch.
    pub fn document(&self, clock: &Clock) -> Document {
        if self.work.is_empty() {
            return Document::of("Nothing to report.");
        }
        let mut document = Document::default();
        for work in &self.work {
            document.section(Line::new(Role::Title, self.heading(work)));
            let sessions = work.sessions.iter();
            let asked = sessions.flat_map(|member| asked(work, member, clock));
            document.list("Asked", asked.collect());
            let decisions = work.decisions.iter().map(|it| Line::item(it.as_str()));
            document.list("Decided", decisions.collect());
            document.list("Commits", work.commits.iter().map(commit).collect());
            let latest = &work.checks[work.checks.len().saturating_sub(MAX_CHECKS)..];
            document.list("Checks", latest.iter().map(check).collect());
            document.list("Left to do", work.pending.clone());
        }
        document
    }

    fn heading(&self, work: &Work) -> String {
        let project = Path::new(&work.project).file_name().unwrap_or_default();
        let project = ctx_text::brief(&project.to_string_lossy(), 100);
        match &work.branch {
            Some(branch) if self.is_of_machine => format!("{project}: {}", branch.brief(100)),
            Some(branch) => branch.brief(100).to_string(),
            None => project,
        }
    }
}

/// The session under its title or its first request, with its further requests below.
fn asked(work: &Work, member: &Member, clock: &Clock) -> Vec<Line> {
    let requests = work.requests.iter().filter(|it| it.session == member.id);
    let mut requests = requests.map(|it| format!("\"{}\"", it.text.brief(240)));
    let title = member.title.as_ref().map(ToString::to_string);
    let Some(lead) = title.or_else(|| requests.next()) else {
        return Vec::new();
    };
    let mut source = format!("{} {}", member.agent_name, ctx_step::short_id(&member.id));
    if let Some(ended) = member.ended {
        source += &format!(", {}", clock.zone.to_datetime(ended).date());
    }
    let mut lines = vec![Line::item(format!("{lead} ({source})"))];
    let below = |text: String| Line::detail(format!("- {text}"));
    lines.extend(requests.by_ref().take(FURTHER_REQUESTS).map(below));
    let left_out = requests.count();
    if left_out > 0 {
        lines.push(below(format!("and {}", count(left_out, "later request"))));
    }
    lines
}

fn commit(commit: &Commit) -> Line {
    let subject = commit.subject.brief(200);
    match &commit.id {
        Some(id) => Line::item(format!("{} {subject}", id.get(..7).unwrap_or(id))),
        None => Line::item(subject.as_str()),
    }
}

fn check(check: &Check) -> Line {
    let outcome = match check.status {
        Outcome::Passed => " passed",
        Outcome::Failed => " failed",
        Outcome::Unknown => " ran, and its outcome is not known",
    };
    let doubt = if check.edited_since {
        "; files were edited since"
    } else {
        ""
    };
    Line::item(Span::code(check.command.brief(160))) + outcome + doubt
}
