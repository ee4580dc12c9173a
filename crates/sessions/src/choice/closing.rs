//! Works out which sessions no longer wait for the user: handed over, dismissed or taken up.

use std::cell::OnceCell;

use ctx_digest::End;
use ctx_store::handover::{FOLDER, Handover};
use jiff::Timestamp;

use super::{Candidate, Standing};
use crate::{Context, Project};

/// No more of the newest handovers than this are asked which session they close.
const MAX_HANDOVERS: usize = 64;
/// This many of the commits after a session are looked at for signs of other work.
const MAX_COMMITS: usize = 30;

struct Closing {
    handover: Handover,
    /// Whether git says that somebody else wrote it.
    is_anothers: OnceCell<bool>,
}

/// The recent handovers of a project.
pub struct Closings<'a> {
    project: &'a Project,
    list: Vec<Closing>,
}

impl<'a> Closings<'a> {
    /// Gives each of a project's `candidates`, which are newest first, its standing.
    pub fn mark(context: Context<'a>, candidates: &mut [Candidate]) {
        Self::mark_in(Some(context.project), context, candidates);
    }

    /// Like [`Closings::mark`], for the sessions of any `project`, or of one that is gone.
    pub fn mark_in(project: Option<&'a Project>, context: Context, candidates: &mut [Candidate]) {
        let Some(oldest) = candidates.last() else {
            return;
        };
        let since = oldest.outline.last_worked.unwrap_or(oldest.ended());
        let closings = project.map(|project| Self::read(project, since, context.clock.now));
        let personal = context.project.personal();
        for place in 0..candidates.len() {
            let candidate = &candidates[place];
            let source = &candidate.source;
            let standing = if personal.is_dismissed(&source.about.id, candidate.ended()) {
                Standing::Dismissed
            } else if closings
                .as_ref()
                .is_some_and(|it| it.closes(candidate, candidates))
            {
                Standing::HandedOver
            } else if is_taken_up(candidate, &candidates[..place]) {
                Standing::TakenUp
            } else {
                continue;
            };
            tracing::debug!(id = source.about.id, ?standing, "a session is settled");
            candidates[place].standing = standing;
        }
    }

    fn read(project: &'a Project, since: Timestamp, now: Timestamp) -> Self {
        let mut list = Vec::new();
        if let Ok(history) = project.store.history() {
            for handover in history.newest(MAX_HANDOVERS, since) {
                if handover.at <= now && !handover.provenance.is_automatic {
                    list.push(Closing {
                        handover: handover.clone(),
                        is_anothers: OnceCell::new(),
                    });
                }
            }
        }
        Self { project, list }
    }

    fn closes(&self, candidate: &Candidate, all: &[Candidate]) -> bool {
        let outline = &candidate.outline;
        let Some(last_worked) = outline.last_worked else {
            return false;
        };
        let id = &candidate.source.about.id;
        let closes = |closing: &Closing| {
            let Closing { handover, .. } = closing;
            if handover.at.as_second() < last_worked.as_second() {
                return false;
            }
            let drafted_from = handover
                .texts
                .summary
                .split_once(ctx_store::handover::DRAFTED_FROM);
            let is_its_own = match (&closing.handover.provenance.session, drafted_from) {
                (Some(session), _) => session == id,
                (None, Some((_, source))) => source.contains(ctx_step::short_id(id)),
                // A checkpoint closes no turn that died, unless it was drafted from it.
                (None, None) if !handover.fold && outline.end != End::Finished => false,
                (None, None) => self.seems_to_be_of(closing, candidate, all),
            };
            let died_later = outline.end != End::Finished
                && candidate.ended().as_second() > handover.at.as_second();
            is_its_own && (handover.fold || !died_later)
        };
        candidate.source.about.chat.is_none() && self.list.iter().any(closes)
    }

    /// A handover that names no session is taken for this one's only if nothing suggests another
    /// author or other work.
    fn seems_to_be_of(&self, closing: &Closing, candidate: &Candidate, all: &[Candidate]) -> bool {
        let (handover, outline) = (&closing.handover, &candidate.outline);
        let is_of_other_branch = match (&outline.branch, &handover.branch) {
            (Some(own), Some(theirs)) => own.as_str() != theirs && theirs != "detached",
            _ => false,
        };
        let has_worked_since = |other: &Candidate| {
            other.outline.has_work
                && other.is_a_persons()
                && other.ended() > candidate.ended()
                && other
                    .outline
                    .started
                    .is_some_and(|started| started <= handover.at)
        };
        !is_of_other_branch
            && !all.iter().any(has_worked_since)
            && !*closing
                .is_anothers
                .get_or_init(|| self.is_anothers(handover))
            && !self.has_unrelated_commits(candidate, handover)
    }

    fn is_anothers(&self, handover: &Handover) -> bool {
        let path = self.project.store.path(FOLDER).join(&handover.name);
        let repo = self.project.repo();
        repo.and_then(|repo| repo.was_added_by_another(&repo.relative(&path)?)) == Some(true)
    }

    /// Whether commits were made between the session and the handover, and none has its edits.
    fn has_unrelated_commits(&self, candidate: &Candidate, handover: &Handover) -> bool {
        let (Some(repo), edited) = (self.project.repo(), &candidate.outline.edited) else {
            return false;
        };
        let commits = repo
            .commits_after(candidate.ended(), MAX_COMMITS)
            .unwrap_or_default();
        let between = commits.iter().filter(|commit| commit.at <= handover.at);
        let files = between.flat_map(|commit| &commit.files);
        let mut files = files
            .filter(|file| !file.contains(ctx_store::FOLDER))
            .peekable();
        let is_edited = |file: &String| {
            edited
                .iter()
                .any(|path| ctx_shell::is_same_file(path, file))
        };
        !edited.is_empty() && files.peek().is_some() && !files.any(is_edited)
    }
}

/// Whether the next session after it, in the same place, began with "continue" and then did this
/// session's work, rather than that of another branch.
fn is_taken_up(candidate: &Candidate, newer: &[Candidate]) -> bool {
    let is_next = |later: &&Candidate| later.place == candidate.place && later.is_a_persons();
    let next = newer.iter().rfind(is_next);
    let Some(sequel) = next.filter(|next| next.outline.is_sequel) else {
        return false;
    };
    let (own, theirs) = (&candidate.outline, &sequel.outline);
    let is_on_other_branch =
        own.branch.is_some() && theirs.branch.is_some() && own.branch != theirs.branch;
    let shares_a_file = theirs.edited.overlap(&own.edited);
    (shares_a_file || !is_on_other_branch) && theirs.has_changes && theirs.started >= own.ended
}
