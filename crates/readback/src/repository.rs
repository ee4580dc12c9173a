//! What a readback tells of the repository.

use std::collections::HashSet;

use ctx_repo::{Commit, DirtyFile, Repo};
use ctx_store::handover::Handover;
use ctx_text::Clean;
use jiff::Timestamp;

use crate::git::{Git, MAX_COMMITS};
use crate::session::Session;
use ctx_sessions::Project;
use ctx_sessions::roots::Place;

#[derive(Debug)]
pub(crate) struct Uncommitted {
    pub path: String,
    /// The recovered session edited it.
    pub this_session: bool,
}

#[derive(Debug)]
pub(crate) struct Repository {
    pub name: String,
    pub remote: Option<String>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// A merge, rebase or similar that is not finished.
    pub operation: Option<&'static str>,
    pub unpushed: Option<usize>,
    /// When each stash was made, with its message, oldest first.
    pub stashes: Vec<(Timestamp, Clean)>,
    /// Newest first; `None` without a handover, or if its commit is not here.
    pub commits_since_handover: Option<Vec<Commit>>,
    /// `None` if the status could not be read.
    pub uncommitted: Option<Vec<Uncommitted>>,
}

impl Repository {
    pub(crate) fn new(
        project: &Project,
        repo: &Repo,
        git: Option<&Git>,
        session: Option<&Session>,
        handover: Option<&Handover>,
    ) -> Self {
        let head = project.head();
        let here = session.filter(|session| session.place == Place::Here);
        let edits = here.iter().flat_map(|session| &session.files_edited);
        let edited: HashSet<_> = edits.map(|edit| edit.path.as_str()).collect();
        let attribute = |file: &DirtyFile| Uncommitted {
            path: file.path.clone(),
            this_session: edited.contains(file.path.as_str()),
        };
        let since = |handover: &Handover| {
            let sha = handover.sha.as_deref()?;
            repo.new_commits_since(sha, MAX_COMMITS).or_else(|| {
                // Another clone lacks a commit that was rewritten before it was pushed. The commit
                // that brought the handover stands in for it.
                let path = project
                    .store
                    .path(ctx_store::handover::FOLDER)
                    .join(&handover.name);
                let brought = repo.introduction(&repo.relative(&path)?, &|_| true)?;
                repo.new_commits_since(&brought.id, MAX_COMMITS)
            })
        };
        Self {
            name: project.name(),
            remote: repo.remote_name(),
            branch: head.branch,
            commit: head.commit,
            operation: repo.operation(),
            unpushed: git.and_then(|git| git.unpushed),
            stashes: repo
                .stashes()
                .into_iter()
                .map(|(at, message)| (at, Clean::new(&message)))
                .collect(),
            commits_since_handover: handover.and_then(since),
            uncommitted: git.map(|git| git.dirty.iter().map(attribute).collect()),
        }
    }
}
