//! The section on git and on the files that the session edited.

use ctx_text::{brief, count};

use super::{Renderer, some_of};
use crate::choose::Place;
use crate::layout::Need;
use crate::repository::{MAX_COMMITS, Repository};
use crate::session::{Edit, FileState};

fn commits(n: usize) -> String {
    if n >= MAX_COMMITS {
        format!("{n} or more commits")
    } else {
        count(n, "commit")
    }
}

/// The first `limit` of `edits`, with the state after each run of files that share it.
pub(crate) fn edited(edits: &[Edit], limit: usize) -> String {
    let mut shown: Vec<_> = edits.iter().take(limit).collect();
    shown.sort_by_key(|edit| edit.state as u8);
    let group = |group: &[&Edit]| {
        let state = match group[0].state {
            FileState::Uncommitted => " (uncommitted)",
            FileState::Committed => " (committed)",
            FileState::Missing => " (not on disk now)",
            FileState::Unknown => "",
        };
        format!(
            "{}{state}",
            group
                .iter()
                .map(|edit| brief(&edit.path, 200))
                .collect::<Vec<_>>()
                .join(", ")
        )
    };
    let text = shown
        .chunk_by(|a, b| a.state == b.state)
        .map(group)
        .collect::<Vec<_>>()
        .join("; ");
    if edits.len() > limit {
        format!("{text} and {} more", edits.len() - limit)
    } else {
        text
    }
}

impl Repository {
    /// `shop · main at 4be91c7`.
    pub(crate) fn position(&self) -> String {
        let branch = brief(self.branch.as_deref().unwrap_or("detached"), 100);
        let commit = self
            .commit
            .as_ref()
            .map_or(", no commits yet".to_owned(), |id| format!(" at {id}"));
        format!(
            "{} · {branch}{commit}",
            brief(self.remote.as_ref().unwrap_or(&self.name), 80)
        )
    }
}

impl Renderer<'_> {
    pub(super) fn repository(&mut self) {
        let session = self.readback.session.as_ref();
        // This folder's git says nothing of a session that ran somewhere else.
        let repository = self
            .readback
            .repository
            .as_ref()
            .filter(|_| session.is_none_or(|session| session.place != Place::Elsewhere));
        self.page.section("### Repository", "repository line");
        if let Some(repository) = repository {
            self.position(repository);
        } else if let Some(branch) = session.and_then(|session| session.branch.as_ref()) {
            self.page.line(
                Need::Medium,
                format!("The session was on {}", brief(branch, 100)),
            );
        }
        let edits = session.map_or(&[][..], |session| &session.files_edited);
        if !edits.is_empty() {
            let place = if session.is_some_and(|session| session.worktree.is_some()) {
                ", in its own worktree"
            } else {
                ""
            };
            let form = |limit| format!("Edited in this session{place}: {}", edited(edits, limit));
            self.page.forms([
                (Need::Urgent, form(3)),
                (Need::High, form(6)),
                (Need::Low, form(10)),
                (Need::Spare, form(15)),
            ]);
        }
        let mut others: Vec<_> = repository
            .iter()
            .flat_map(|repository| repository.uncommitted.iter().flatten())
            .filter(|file| !file.this_session)
            .collect();
        // Tools' own folders must not push the user's files out of sight.
        others.sort_by_key(|file| file.path.starts_with('.') && file.path.contains('/'));
        if !others.is_empty() {
            let label = if edits.is_empty() && session.is_none() {
                "Uncommitted files"
            } else {
                "Other uncommitted files"
            };
            let form = |limit| {
                format!(
                    "{label}: {}",
                    some_of(others.iter().map(|file| brief(&file.path, 200)), limit)
                )
            };
            self.page
                .forms([(Need::Medium, form(4)), (Need::Spare, form(12))]);
        }
    }

    fn position(&mut self, repository: &Repository) {
        let (session, handover) = (
            self.readback.session.as_ref(),
            self.readback.records.handover.as_ref(),
        );
        let mut parts = vec![repository.position()];
        parts.extend(
            repository
                .operation
                .map(|operation| format!("{operation} in progress")),
        );
        parts.extend(
            repository
                .unpushed
                .filter(|ahead| *ahead > 0)
                .map(|ahead| format!("{} not pushed", commits(ahead))),
        );
        parts.extend(
            repository
                .uncommitted
                .as_ref()
                .filter(|files| files.is_empty())
                .map(|_| "no uncommitted work".to_owned()),
        );
        let since = repository
            .commits_since_handover
            .as_deref()
            .unwrap_or_default();
        parts.extend(
            (!since.is_empty()).then(|| format!("{} since the handover", commits(since.len()))),
        );
        let branches = [
            (
                "the session",
                session.and_then(|session| session.branch.as_ref()),
            ),
            (
                "the handover",
                handover.and_then(|handover| handover.branch.as_ref()),
            ),
        ];
        for (who, branch) in branches {
            let moved = branch.filter(|branch| {
                Some(*branch) != repository.branch.as_ref()
                    && !["detached", "HEAD"].contains(&branch.as_str())
            });
            parts.extend(moved.map(|branch| format!("{who} was on {}", brief(branch, 100))));
        }
        self.page.line(Need::High, parts.join(" · "));
        if !since.is_empty() {
            let listed = since
                .iter()
                .map(|commit| format!("{} \"{}\"", commit.id, brief(&commit.subject, 70)));
            self.page.line(
                Need::Low,
                format!("Since the handover: {}", some_of(listed, 4)),
            );
        }
    }
}
