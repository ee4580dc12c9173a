//! The commands that a session works with, and how its checks last ended.

use std::cmp::Reverse;

use ctx_digest::Outcome;

use super::{Renderer, cite, command, edits_since};
use crate::layout::Need;
use crate::session::{Check, InUse, Session};

/// This many passing checks get their time and their later edits.
const MAX_PASSES: usize = 3;
const MAX_COMMANDS: usize = 14;

impl Renderer<'_> {
    pub(super) fn commands(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("### Commands in use", "command");
        let passes = session
            .checks
            .iter()
            .filter(|check| check.status == Outcome::Passed);
        let passes: Vec<_> = passes.take(MAX_PASSES).collect();
        for check in &passes {
            let at = check
                .at
                .map(|at| format!(" at {}", self.time(at)))
                .unwrap_or_default();
            let since = edits_since(check.files_edited_since);
            let line = format!(
                "- {} passed{at}{since}{}",
                command(&check.command, 200),
                cite(check.line)
            );
            self.page.line(Need::High, line);
        }

        let others = likeliest_again(session, &passes);
        if !others.is_empty() {
            let form = |limit: usize| {
                let shown = others
                    .iter()
                    .take(limit)
                    .map(|used| command(&used.command, 200));
                format!("- Also used: {}", shown.collect::<Vec<_>>().join(" · "))
            };
            self.page.forms([
                (Need::High, form(4)),
                (Need::Medium, form(8)),
                (Need::Low, form(MAX_COMMANDS)),
            ]);
        }
    }
}

/// The commands that no other line shows, the likeliest to be needed again first.
fn likeliest_again<'a>(session: &'a Session, passes: &[&Check]) -> Vec<&'a InUse> {
    let is_shown = |used: &InUse| {
        let is_failing = |failure: &crate::session::Failure| failure.command == used.command;
        passes.iter().any(|check| check.command == used.command)
            || session.failing.iter().any(is_failing)
    };
    // A command that ran once, some requests ago, was for that occasion.
    let is_in_use = |used: &InUse| {
        used.runs > 1 || used.age <= 1 || (used.is_check && used.command.len() <= 40)
    };
    let mut commands: Vec<_> = session.commands.iter().enumerate().collect();
    commands.retain(|(_, used)| !is_shown(used) && is_in_use(used));
    commands.sort_by_key(|(recency, used)| {
        let habit = 6 * used.runs.min(4) + 6 * usize::from(used.is_check);
        Reverse(habit as isize - *recency as isize - used.command.len() as isize / 16)
    });
    commands.into_iter().map(|(_, used)| used).collect()
}
