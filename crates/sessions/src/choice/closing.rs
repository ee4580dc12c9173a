//! Works out which sessions no longer wait for the user: handed over, dismissed or taken up.

use std::cell::OnceCell;

use ctx_digest::End;
use ctx_store::handover::{FOLDER, Handover};
use jiff::Timestamp;

use super::{Candidate, Standing};
use crate::roots::Place;
use crate::{Context, Project};

/// This many of the newest handovers are asked whether they close a session with no open work.
const MAX_HANDOVERS: usize = 64;
/// A hook has time for this many, for a session that has some.
const MAX_HANDOVERS_IN_HOOK: usize = 1_000;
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
        let since = last_worked(oldest);
        let open = candidates.iter().filter(|it| it.may_be_open());
        let open_since = open.map(last_worked).min();
        let closings = project.map(|it| Self::read(it, since, open_since, context));
        let worktrees = worktrees_of(candidates, context);
        let of_worktrees: Vec<_> = worktrees
            .iter()
            .map(|(place, it)| (place, Closings::read(it, since, open_since, context)))
            .collect();
        let personal = context.project.personal();
        for place in (0..candidates.len()).rev() {
            let candidate = &candidates[place];
            let source = &candidate.source;
            let beside = of_worktrees.iter().filter(|it| *it.0 == candidate.place);
            let is_handed_over = || {
                closings.iter().any(|it| it.closes(candidate, candidates))
                    || beside.clone().any(|it| it.1.closes(candidate, candidates))
            };
            let standing = if personal.is_dismissed(&source.about.id, last_worked(candidate)) {
                Standing::Dismissed
            } else if is_handed_over() {
                Standing::HandedOver
            } else if let Some(sequel) = sequel_of(candidate, &candidates[..place]) {
                let (newer, from_here) = candidates.split_at_mut(place);
                newer[sequel].take_up(&from_here[0]);
                Standing::TakenUp
            } else {
                continue;
            };
            let settled = &mut candidates[place];
            tracing::debug!(
                id = settled.source.about.id,
                ?standing,
                "a session is settled"
            );
            settled.standing = standing;
        }
    }

    /// Reads the newest handovers from `since` on, and all from `open_since` on.
    fn read(
        project: &'a Project,
        since: Timestamp,
        open_since: Option<Timestamp>,
        context: Context,
    ) -> Self {
        let mut list = Vec::new();
        if let Ok(history) = project.store.history() {
            let most = context
                .deadline
                .map_or(usize::MAX, |_| MAX_HANDOVERS_IN_HOOK);
            let newest = history.newest(MAX_HANDOVERS, since);
            let all = open_since.map(|start| history.newest(most, start));
            let longer = all.filter(|all| all.len() > newest.len());
            for handover in longer.unwrap_or(newest) {
                if handover.at <= context.clock.now && !handover.provenance.is_automatic {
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
        let most = if candidate.may_be_open() {
            usize::MAX
        } else {
            MAX_HANDOVERS
        };
        candidate.source.about.chat.is_none() && self.list.iter().take(most).any(closes)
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
        let files = between.flat_map(|commit| commit.files(repo));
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

/// Opening a session again, or leaving it, is no new work.
fn last_worked(candidate: &Candidate) -> Timestamp {
    candidate.outline.last_worked.unwrap_or(candidate.ended())
}

/// The other worktrees that hold open work, and may hold its handover.
fn worktrees_of(candidates: &[Candidate], context: Context) -> Vec<(Place, Project)> {
    let mut roots = Vec::new();
    for candidate in candidates.iter().filter(|it| it.may_be_open()) {
        if let Place::Worktree(root) = &candidate.place
            && !roots.contains(&root)
        {
            roots.push(root);
        }
    }
    roots.retain(|root| root.join(ctx_store::FOLDER).is_dir());
    let open = |root: &std::path::PathBuf| {
        let project = Project::discover(root, context.homes.home(), None).ok()?;
        Some((Place::Worktree(root.clone()), project))
    };
    roots.into_iter().filter_map(open).collect()
}

/// The place of the next session after it that ran where it did, if that began with "continue" and
/// then did this session's work, rather than that of another branch.
fn sequel_of(candidate: &Candidate, newer: &[Candidate]) -> Option<usize> {
    let is_next = |later: &Candidate| later.place == candidate.place && later.is_a_persons();
    let next = newer.iter().rposition(is_next)?;
    is_taken_up(candidate, &newer[next]).then_some(next)
}

fn is_taken_up(candidate: &Candidate, sequel: &Candidate) -> bool {
    let (own, theirs) = (&candidate.outline, &sequel.outline);
    let is_on_other_branch =
        own.branch.is_some() && theirs.branch.is_some() && own.branch != theirs.branch;
    theirs.is_sequel
        && theirs.has_changes
        && theirs.started >= own.ended
        && (!is_on_other_branch || theirs.edited.overlap(&own.edited))
}
