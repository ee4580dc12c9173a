//! The commits of a report, from git's log and from what sessions say that they made.

use ctx_history::{Entry, Log};
use ctx_sessions::{Context, Project};
use ctx_text::Clean;
use ctx_transcript::Source;
use jiff::Timestamp;
use serde::Serialize;

use super::MAX_COMMITS;
use super::work::{Part, Work};

#[derive(Clone, Debug, Serialize)]
pub(super) struct Commit {
    /// Null for a commit that git did not report to its session, in a repository that is not at hand.
    pub id: Option<String>,
    pub subject: Clean,
    #[serde(skip)]
    pub at: Option<Timestamp>,
    /// The id of each session behind it, with the line of the first request that had a share in it.
    #[serde(skip)]
    pub causes: Vec<(String, usize)>,
}

impl From<&Entry> for Commit {
    fn from(entry: &Entry) -> Self {
        let links = entry.sessions.iter();
        Self {
            id: Some(entry.id.clone()),
            subject: entry.subject.clone(),
            at: Some(entry.at),
            causes: links
                .map(|link| (link.id.clone(), link.first_line))
                .collect(),
        }
    }
}

impl Commit {
    pub(super) fn is_of(&self, source: &Source) -> bool {
        self.causes.iter().any(|(id, _)| *id == source.about.id)
    }

    /// Git gives a session only the start of an id.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (&self.id, &other.id) {
            (Some(one), Some(other)) => one.starts_with(other) || other.starts_with(one),
            _ => self.subject == other.subject && self.at == other.at,
        }
    }
}

/// The branch at which `range` ends, if it is named or checked out.
pub(super) fn branch_of(project: &Project, range: &str) -> Option<Clean> {
    let tip = range.rsplit("..").next().unwrap_or(range);
    match tip.trim_start_matches('.') {
        "" | "HEAD" => project.head().branch.as_deref().map(Clean::new),
        name => project.repo()?.has_branch(name).then(|| Clean::new(name)),
    }
}

/// The commits that a session made from `since` on and that still stand, the newest first.
pub(super) fn made_in(part: &Part, since: Timestamp) -> impl Iterator<Item = Commit> {
    let made = part.session.commits.iter().rev();
    let in_period = made.filter(move |made| made.at.is_none_or(|at| at >= since));
    in_period.map(|made| Commit {
        id: made.id.as_ref().map(ToString::to_string),
        subject: made.subject.clone(),
        at: made.at,
        causes: Vec::new(),
    })
}

/// Adds what only git's log shows: the commits that the user made of a session's edits, and those
/// of the checked-out branch that they made with no session.
pub(super) fn add_logged(context: Context, all: &mut Vec<Work>) {
    let project = context.project;
    let checked_out = project.head().branch.as_deref().map(Clean::new);
    if !all.iter().any(|work| work.branch == checked_out) {
        all.push(Work::new(project, checked_out.clone()));
    }
    for place in 0..all.len() {
        let branch = all[place].branch.clone();
        // A branch that was merged and deleted has no log of its own.
        let Ok(log) = Log::gather(context, branch.as_deref(), None, MAX_COMMITS) else {
            continue;
        };
        for entry in log.commits() {
            let commit = Commit::from(entry);
            let is_by_hand = commit.causes.is_empty() && !entry.is_anothers;
            let owner = all.iter().position(|work| work.is_behind(&commit));
            let owner = owner.or((is_by_hand && branch == checked_out).then_some(place));
            if let Some(owner) = owner {
                all[owner].commits.retain(|other| !other.is_same(&commit));
                all[owner].commits.push(commit);
            }
        }
    }
}
