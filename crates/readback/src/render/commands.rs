//! The commands that a session works with, and how its checks last ended.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ctx_digest::{ActKind, Outcome};
use ctx_text::document::Line;
use ctx_text::markdown::code;

use super::{Renderer, cite, command, edits_since};
use crate::session::{Check, Failure, InUse, Session};
use ctx_text::layout::Need;

/// This many passing checks get their time and their later edits.
const MAX_PASSES: usize = 3;
const MAX_COMMANDS: usize = 12;
/// A command that is no check is in use for this many requests after it last ran.
const COMMAND_TURNS: usize = 4;

impl Renderer<'_> {
    pub(super) fn commands(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("Commands in use", "command");
        let passes = telling_passes(session);
        for check in &passes {
            let at = check
                .at
                .map(|at| format!(" at {}", self.time(at)))
                .unwrap_or_default();
            let since = edits_since(check.files_edited_since);
            let line = Line::item(command(&check.command, 200))
                + format!(" passed{at}{since}{}", cite(check.line));
            self.page.line(Need::High, line.cited(check.line));
        }

        let is_new = |used: &&InUse| !self.page.has(&code(&used.command.brief(200)), Need::Urgent);
        let others = likeliest_again(session, &passes).into_iter().filter(is_new);
        let others: Vec<_> = others.take(MAX_COMMANDS).collect();
        if !others.is_empty() {
            let form = |limit: usize| {
                let label = if passes.is_empty() {
                    "Used"
                } else {
                    "Also used"
                };
                let mut line = Line::item(format!("{label}:")).cited(others[0].line);
                for (place, used) in others.iter().take(limit).enumerate() {
                    line =
                        line + if place == 0 { " " } else { " · " } + command(&used.command, 200);
                    if used.has_failed {
                        line = line + " (failed when it last ran)";
                    }
                }
                line
            };
            self.page.forms([
                (Need::High, form(4)),
                (Need::Medium, form(8)),
                (Need::Low, form(MAX_COMMANDS)),
            ]);
        }
    }
}

/// The latest checks that passed. That a few tests passed says nothing beside a newer or wider pass,
/// and no pass says anything once its pull request is merged.
fn telling_passes(session: &Session) -> Vec<&Check> {
    let merged = session
        .elsewhere
        .iter()
        .rfind(|it| it.kind == ActKind::Merged);
    let is_overtaken = |check: &Check| {
        let is_outdated = check.is_filtered && check.edited_since && session.is_tested();
        check.is_covered || is_outdated || merged.is_some_and(|it| it.quote.line > check.line)
    };
    let has_passed = |check: &&Check| check.status == Outcome::Passed && !check.is_formatter;
    let passes = session.checks.iter().filter(has_passed);
    let telling = passes.filter(|check| !is_overtaken(check));
    telling.take(MAX_PASSES).collect()
}

/// The commands that no other line shows, the likeliest to be needed again first.
fn likeliest_again<'a>(session: &'a Session, passes: &[&Check]) -> Vec<&'a InUse> {
    let is_shown = |used: &InUse| {
        let is_failing = |failure: &Failure| {
            failure.command == used.command || failure.step.as_ref() == Some(&used.command)
        };
        passes.iter().any(|check| check.command == used.command)
            || session.failing.iter().any(is_failing)
    };
    // A command that ran once, some requests ago, was for that occasion.
    let is_in_use = |used: &InUse| {
        if used.command.ends_with("--help") || used.command.ends_with("--version") {
            return false;
        }
        if !used.is_check && used.age > COMMAND_TURNS {
            return false;
        }
        let is_one_off = used.command.contains(['"', '\'']);
        let may_recur = used.is_check || !is_one_off;
        used.runs > 1 || (used.age <= 1 && may_recur) || (used.is_check && used.command.len() <= 40)
    };
    let mut commands: Vec<_> = session.commands.iter().enumerate().collect();
    commands.retain(|(_, used)| !is_shown(used) && is_in_use(used));
    commands.sort_by_key(|(recency, used)| {
        let habit = 6 * used.runs.min(4) + 6 * usize::from(used.is_check);
        Reverse(habit as isize - *recency as isize - used.command.len() as isize / 16)
    });

    let mut kept = Vec::new();
    let mut variants = BTreeMap::new();
    for (_, used) in commands {
        let known = variants.entry(without_details(&used.command)).or_insert(0);
        if used.is_check || (used.runs > 1 && *known < 3) || *known == 0 {
            kept.push(used);
            *known += 1;
        }
    }
    kept
}

/// The program and subcommand, which the variants of a command share.
fn without_details(command: &str) -> &str {
    let end = command.match_indices(' ').nth(1);
    end.map_or(command, |(end, _)| &command[..end])
}
