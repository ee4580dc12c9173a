//! The section on git, and on the commits and files of the session.

use ctx_text::document::Line;
use ctx_text::{Clean, brief, count};

use super::{Renderer, cite, some_of};
use crate::git::MAX_COMMITS;
use crate::repository::Repository;
use crate::session::{Edit, FileState, Made, Opened, Session};
use ctx_sessions::State;
use ctx_sessions::roots::Place;
use ctx_text::layout::Need;

/// This many of the session's latest commits get a line.
const SHOWN_COMMITS: usize = 4;
const SHOWN_MILESTONES: usize = 3;

fn commits(number: usize) -> String {
    if number >= MAX_COMMITS {
        format!("{number} or more commits")
    } else {
        count(number, "commit")
    }
}

/// `paths`, with a folder that several of them share written once: `src/{a.rs, b.rs}`.
fn grouped<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    const LONG_FOLDER: usize = 30;
    let paths: Vec<_> = paths.collect();
    let first = paths.first().copied().unwrap_or_default();
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    let shared = folders.find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    match shared {
        Some(shared) if shared.len() > LONG_FOLDER && paths.len() > 1 => {
            let inside = by_folder(paths.iter().map(|path| &path[shared.len()..]));
            format!("{}{{{inside}}}", brief(shared, 200))
        }
        _ => by_folder(paths.into_iter()),
    }
}

fn by_folder<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    let mut folders: Vec<(&str, Vec<String>)> = Vec::new();
    for path in paths {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        match folders.iter_mut().find(|(known, _)| *known == folder) {
            Some((_, names)) => names.push(brief(name, 120)),
            None => folders.push((folder, vec![brief(name, 120)])),
        }
    }
    let spell = |(folder, names): (&str, Vec<String>)| match (brief(folder, 200), names.join(", "))
    {
        (folder, all) if names.len() > 1 && !folder.is_empty() => format!("{folder}{{{all}}}"),
        (folder, all) => format!("{folder}{all}"),
    };
    folders
        .into_iter()
        .map(spell)
        .collect::<Vec<_>>()
        .join(", ")
}

/// The first `limit` of `edits`, with the state after each run of files that share it.
pub(crate) fn edited(edits: &[&Edit], limit: usize) -> String {
    let mut shown = edits[..limit.min(edits.len())].to_vec();
    shown.sort_by_key(|edit| edit.state);
    let group = |group: &[&Edit]| {
        let state = match group[0].state {
            FileState::Uncommitted => " (uncommitted)",
            FileState::Committed => " (committed)",
            FileState::Missing => " (not on disk now)",
            FileState::Unknown => "",
        };
        format!(
            "{}{state}",
            grouped(group.iter().map(|edit| edit.path.as_str()))
        )
    };
    let groups: Vec<_> = shown
        .chunk_by(|a, b| a.state == b.state)
        .map(group)
        .collect();
    match edits.len().saturating_sub(limit) {
        0 => groups.join("; "),
        more => format!("{} and {more} more", groups.join("; ")),
    }
}

impl Repository {
    /// `shop · main at 4be91c7`.
    pub(crate) fn position(&self) -> String {
        let name = brief(self.remote.as_ref().unwrap_or(&self.name), 80);
        let branch = brief(self.branch.as_deref().unwrap_or("detached"), 100);
        match &self.commit {
            Some(id) => format!("{name} · {branch} at {id}"),
            None => format!("{name} · {branch}, no commits yet"),
        }
    }
}

impl Renderer<'_> {
    pub(super) fn repository(&mut self) {
        // This folder's git says nothing of a session that ran somewhere else.
        let is_elsewhere = self
            .session
            .is_some_and(|session| session.place == Place::Elsewhere);
        let repository = self.readback.repository.as_ref().filter(|_| !is_elsewhere);
        self.page.section("Repository", "repository line");
        if let Some(repository) = repository {
            self.position(repository);
        } else if let Some(branch) = self.session.and_then(branch_of_its_work) {
            self.page.line(
                Need::Medium,
                format!("The session was on {}", branch.brief(100)),
            );
        }
        if let Some(session) = self.session {
            self.commits(session);
            self.files(session);
        }
        if let Some(repository) = repository {
            self.other_uncommitted(repository);
        }
    }

    fn position(&mut self, repository: &Repository) {
        let mut parts = vec![repository.position()];
        parts.extend(
            repository
                .operation
                .map(|operation| format!("{operation} in progress")),
        );
        if let Some(ahead @ 1..) = repository.unpushed {
            parts.push(format!("{} not pushed", commits(ahead)));
        }
        let is_clean = repository.uncommitted.as_ref().is_some_and(Vec::is_empty);
        match self.stashes(repository) {
            Some(stashes) if is_clean => parts.push(format!("uncommitted work only in {stashes}")),
            Some(stashes) => parts.push(stashes),
            None if is_clean => parts.push("no uncommitted work".to_owned()),
            None => {}
        }
        let since = repository
            .commits_since_handover
            .as_deref()
            .unwrap_or_default();
        if !since.is_empty() {
            parts.push(format!("{} since the handover", commits(since.len())));
        }

        let handover = self.readback.records.handover.as_ref();
        for (who, branch) in [
            (
                "the session",
                self.session.and_then(|session| session.branch.as_deref()),
            ),
            (
                "the handover",
                handover.and_then(|handover| handover.branch.as_deref()),
            ),
        ] {
            let is_other = branch != repository.branch.as_deref();
            if let Some(branch) =
                branch.filter(|name| is_other && !["detached", "HEAD"].contains(name))
            {
                parts.push(format!("{who} was on {}", brief(branch, 100)));
            }
        }
        self.page.line(Need::High, parts.join(" · "));

        let own = self.session.map_or(&[][..], |session| &session.commits);
        let is_own = |id: &str| {
            own.iter()
                .any(|made| made.id.as_ref().is_some_and(|own| own.starts_with(id)))
        };
        let others: Vec<_> = since.iter().filter(|commit| !is_own(&commit.id)).collect();
        if !others.is_empty() {
            let listed = others
                .iter()
                .map(|commit| format!("{} \"{}\"", commit.id, brief(&commit.subject, 70)));
            self.page.line(
                Need::Low,
                format!("Since the handover: {}", some_of(listed, 4)),
            );
        }
    }

    /// The number of stashes, and the newest one's message unless it is older than the session.
    fn stashes(&self, repository: &Repository) -> Option<String> {
        let (at, message) = repository.stashes.last()?;
        let number = match repository.stashes.len() {
            1 => "1 stash".to_owned(),
            several => format!("{several} stashes"),
        };
        if Some(*at) < self.session.and_then(|session| session.started) {
            return Some(format!("{number} from before the session"));
        }
        Some(format!("{number} (newest: \"{}\")", message.brief(70)))
    }

    fn commits(&mut self, session: &Session) {
        if let Some(last) = session.commits.last() {
            let label = if last.checked {
                "Committed"
            } else {
                "Committed (by its results, not checked)"
            };
            let form = |limit: usize, max: usize| {
                let latest = session
                    .commits
                    .iter()
                    .rev()
                    .map(|commit| describe(commit, max));
                Line::prose(format!("{label}: {}", some_of(latest, limit))).cited(last.line)
            };
            self.page.forms([
                (Need::High, form(3, 50)),
                (Need::Low, form(SHOWN_COMMITS, 90)),
            ]);
        }
        let skipped = session.milestones.len().saturating_sub(SHOWN_MILESTONES);
        let milestones = session.milestones.iter().skip(skipped);
        let milestones: Vec<_> = milestones
            .map(|it| format!("{}{}", it.text.brief(110), cite(it.line)))
            .collect();
        if let Some(last) = session.milestones.last() {
            self.page.line(
                Need::Medium,
                Line::prose(format!("It {}", milestones.join(", "))).cited(last.line),
            );
        }
    }

    fn files(&mut self, session: &Session) {
        let edits: Vec<_> = session
            .files_edited
            .iter()
            .filter(|edit| !edit.is_aside)
            .collect();
        if !edits.is_empty() {
            let place = if session.worktree.is_some() {
                ", in its own worktree"
            } else {
                ""
            };
            let unlisted = if session.has_unlisted_edits {
                ", and older ones"
            } else {
                ""
            };
            let form = |limit| {
                Line::prose(format!(
                    "Edited in this session{place}: {}{unlisted}",
                    edited(&edits, limit)
                ))
                .cited(edits[0].line)
            };
            self.page.forms([
                (Need::Urgent, form(3)),
                (Need::High, form(8)),
                (Need::Medium, form(16)),
                (Need::Low, form(30)),
            ]);
        }
        self.lately_read(session);
    }

    /// What was read for edits that are finished, or for a much earlier request, is not needed again.
    fn lately_read(&mut self, session: &Session) {
        const READ_TURNS: usize = 3;
        let is_at_rest = session.turn.state == State::Finished && session.todos.is_empty();
        let last_edit = session.files_edited.iter().find(|edit| !edit.is_aside);
        let was_used = |file: &Opened| last_edit.is_some_and(|edit| edit.line > file.line);
        // A host gives their names back after a compaction of its own, but not after ours.
        let is_wanted = self.replacement.is_some();
        if is_at_rest && session.has_new_changes() && !is_wanted {
            return;
        }
        let is_settled = (is_at_rest || session.is_tested()) && !is_wanted;
        let files = session.files_read.iter();
        let recent = files.filter(|file| file.age <= READ_TURNS && !(is_settled && was_used(file)));
        let paths: Vec<_> = recent.map(|file| file.path.as_str()).collect();
        if !paths.is_empty() {
            let form = |limit: usize| {
                format!(
                    "Lately read: {}",
                    grouped(paths.iter().copied().take(limit))
                )
            };
            self.page
                .forms([(Need::Medium, form(6)), (Need::Low, form(20))]);
        }
    }

    fn other_uncommitted(&mut self, repository: &Repository) {
        let uncommitted = repository.uncommitted.iter().flatten();
        let mut others: Vec<_> = uncommitted.filter(|file| !file.this_session).collect();
        // Tools' own folders must not push the user's files out of sight.
        others.sort_by_key(|file| file.path.starts_with('.') && file.path.contains('/'));
        if !others.is_empty() {
            let label = if self.session.is_some() {
                "Other uncommitted files"
            } else {
                "Uncommitted files"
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
}

/// The branch of the session's folder, unless its latest work was in another folder, or a milestone
/// names the branch.
fn branch_of_its_work(session: &Session) -> Option<&Clean> {
    let last_edit = session.files_edited.iter().find(|edit| !edit.is_aside);
    let works_elsewhere = last_edit.is_some_and(|edit| ctx_shell::is_absolute(&edit.path));
    let branch = session
        .branch
        .as_ref()
        .filter(|name| !works_elsewhere && name.as_str() != "HEAD")?;
    let mut latest = session.milestones.iter().rev().take(SHOWN_MILESTONES);
    let is_named = latest.any(|milestone| milestone.text.ends_with(branch.as_str()));
    (!is_named).then_some(branch)
}

fn describe(commit: &Made, max: usize) -> String {
    let id = commit
        .id
        .as_ref()
        .map(|id| format!("{id} "))
        .unwrap_or_default();
    let folder = commit
        .folder
        .as_ref()
        .and_then(|folder| folder.rsplit('/').next());
    let folder = folder
        .map(|name| format!(" in the other folder {}", brief(name, 60)))
        .unwrap_or_default();
    format!(
        "{id}\"{}\"{folder}{}",
        commit.subject.brief(max),
        cite(commit.line)
    )
}
