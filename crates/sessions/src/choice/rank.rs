//! Orders a project's sessions by how likely each is to be the one that the user means.

use std::cmp::Reverse;
use std::path::Path;

use ctx_digest::End;
use ctx_text::time::Clock;
use foldhash::HashMap;
use jiff::{SignedDuration, Timestamp};

use super::{Candidate, Occasion};
use crate::roots::Place;
use crate::{Context, State};

/// An unfinished session that was written this recently may still be running. Nothing on disk says
/// for sure.
const RUNNING: SignedDuration = SignedDuration::from_secs(45);
/// Open work outranks a session that is newer by up to this much.
const OPEN_WORK_LASTS: SignedDuration = SignedDuration::from_hours(24);

/// Whether a session's open work still waits for the user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    #[default]
    Open,
    /// A handover has closed it.
    HandedOver,
    /// The user has dismissed it.
    Dismissed,
    /// A later session began by going on with it.
    TakenUp,
    /// Its branch has been merged. Git is asked this only of a session that is to be shown.
    Merged,
}

/// `is_own` says that the session's agent is the caller, and so is certainly running.
pub fn state_of(end: &End, ended: Option<Timestamp>, is_own: bool, clock: &Clock) -> State {
    let is_fresh = ended.is_some_and(|ended| clock.age(ended).abs() < RUNNING);
    match end {
        End::Finished => State::Finished,
        End::Open if is_own || is_fresh => State::Running,
        _ => State::Interrupted,
    }
}

/// What counts in a session's favour. An earlier field outweighs all later ones.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    has_work: bool,
    is_a_persons: bool,
    is_the_callers: bool,
    is_not_dismissed: bool,
    /// It is not another terminal's, while the user has open work of their own.
    is_not_live_elsewhere: bool,
    is_in_worktree: bool,
    is_in_subproject: bool,
    is_on_branch: bool,
    is_in_subfolder: bool,
    is_pressing: bool,
    ended: Timestamp,
}

struct Judge<'a> {
    context: Context<'a>,
    occasion: &'a Occasion,
    branch: Option<String>,
    /// Whether the repository has each branch that has been asked about.
    branches: HashMap<&'a str, bool>,
    newest: Timestamp,
    /// A session that ended earlier is not pressing.
    recent_from: Timestamp,
    /// For each file that a person's recent sessions edited, when the last of them started. Older
    /// sessions do not matter, since none can have started after recent work ended.
    last_editor_start: HashMap<&'a str, Option<Timestamp>>,
    /// The user has a session with open work that is not running.
    has_waiting_work: bool,
}

impl<'a> Judge<'a> {
    fn new(context: Context<'a>, candidates: &'a [Candidate], occasion: &'a Occasion) -> Self {
        let own = candidates
            .iter()
            .find(|it| it.outline.has_work && it.is_a_persons());
        let newest = own.map_or(Timestamp::MIN, Candidate::ended);
        let mut judge = Self {
            context,
            occasion,
            branch: context.project.head().branch,
            branches: HashMap::default(),
            last_editor_start: HashMap::default(),
            newest,
            recent_from: newest
                .checked_sub(OPEN_WORK_LASTS)
                .unwrap_or(Timestamp::MIN),
            has_waiting_work: false,
        };
        for candidate in candidates {
            if judge.is_recent(candidate) && candidate.is_a_persons() {
                for path in candidate.outline.edited.iter() {
                    let last = judge.last_editor_start.entry(path).or_default();
                    *last = candidate.outline.started.max(*last);
                }
            }
        }
        judge.has_waiting_work = candidates.iter().any(|candidate| {
            judge.is_pressing(candidate) && candidate.state(context.clock) != State::Running
        });
        judge
    }

    fn merit(&mut self, candidate: &'a Candidate) -> Merit {
        let project = self.context.project;
        let is_running = candidate.state(self.context.clock) == State::Running;
        let after_clear = matches!(self.occasion, Occasion::Clear(_));
        let was_cleared = was_cleared(candidate, self.occasion);
        let is_asking =
            *self.occasion == Occasion::Asked && candidate.is_asking(self.context.clock);
        // A conversation can only be cleared between two turns.
        let is_live_elsewhere = if after_clear {
            candidate.outline.end == End::Open
        } else {
            is_running && self.has_waiting_work
        };
        let first = candidate.source.about.folder.as_deref();
        let is_here = |folder: &Path| project.roots().place_of(folder) == Place::Here;
        Merit {
            has_work: candidate.outline.has_work,
            is_a_persons: candidate.is_a_persons() || was_cleared,
            is_the_callers: was_cleared || is_asking,
            is_not_dismissed: candidate.standing != Standing::Dismissed,
            is_not_live_elsewhere: !is_live_elsewhere,
            is_in_worktree: candidate.place == Place::Here || first.is_some_and(is_here),
            is_in_subproject: self.ran_below(candidate, project.store.project()),
            is_on_branch: self.is_on_branch(candidate),
            is_in_subfolder: self.ran_below(candidate, &project.folder),
            is_pressing: !after_clear && self.is_pressing(candidate),
            ended: candidate.ended(),
        }
    }

    /// Whether it started in `folder` or edited a file there. Every session is below the root.
    fn ran_below(&self, candidate: &Candidate, folder: &Path) -> bool {
        let edited = candidate.outline.edited.iter().map(Path::new);
        let mut places = candidate
            .source
            .about
            .folder
            .as_deref()
            .into_iter()
            .chain(edited);
        folder == self.context.project.root || places.any(|place| place.starts_with(folder))
    }

    /// A session whose branch is unknown, or has been merged and deleted, belongs to no other.
    fn is_on_branch(&mut self, candidate: &'a Candidate) -> bool {
        let (Some(own), Some(theirs)) = (&self.branch, &candidate.outline.branch) else {
            return true;
        };
        if own == theirs.as_str() || candidate.place != Place::Here {
            return true;
        }
        let repo = self.context.project.repo();
        let exists = || repo.is_some_and(|repo| repo.has_branch(theirs));
        !*self.branches.entry(theirs).or_insert_with(exists)
    }

    /// Whether its open work is recent, and was neither stopped by the user nor done by a later
    /// session.
    fn is_pressing(&self, candidate: &Candidate) -> bool {
        let outline = &candidate.outline;
        let was_dropped = outline.end == End::Interrupted && candidate.ended() < self.newest;
        let was_edited_later = |path| {
            let last = self.last_editor_start.get(path);
            last.is_some_and(|started| *started > outline.ended)
        };
        candidate.has_open_work()
            && candidate.is_a_persons()
            && self.is_recent(candidate)
            && !was_dropped
            && !outline.edited.iter().any(was_edited_later)
    }

    fn is_recent(&self, candidate: &Candidate) -> bool {
        candidate.ended() >= self.recent_from
    }
}

/// Whether the user has just cleared this session, which shows that it was theirs.
fn was_cleared(candidate: &Candidate, occasion: &Occasion) -> bool {
    matches!(occasion, Occasion::Clear(Some(id)) if candidate.source.about.id == *id)
}

/// The place in `candidates` of the one that ranks first.
pub(super) fn best(
    context: Context,
    candidates: &[Candidate],
    occasion: &Occasion,
) -> Option<usize> {
    // A script's run is given to somebody who asks and has no other, and never offered by a hook.
    let is_eligible = |candidate: &Candidate| {
        candidate.is_a_persons()
            || was_cleared(candidate, occasion)
            || (candidate.outline.is_scripted && *occasion == Occasion::Asked)
    };
    let mut judge = Judge::new(context, candidates, occasion);
    let eligible = candidates
        .iter()
        .enumerate()
        .filter(|(_, it)| is_eligible(it));
    let merits = eligible.map(|(place, candidate)| {
        let merit = judge.merit(candidate);
        tracing::debug!(id = candidate.source.about.id, ?merit, "weighed a session");
        (merit, Reverse(place))
    });
    merits.max().map(|(_, Reverse(place))| place)
}

/// The candidates that a person may have left with open work, the newest first.
pub fn open_work(context: Context, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.retain(|candidate| {
        let is_quotable = context.allow_private || !candidate.source.may_be_private();
        candidate.may_be_open() && candidate.is_a_persons() && is_quotable
    });
    candidates
}
