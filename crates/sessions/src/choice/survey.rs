//! Lists a project's sessions, each with its outline.

use std::cmp::Reverse;
use std::path::PathBuf;

use crate::catalog::{Inventory, Listed};
use ctx_digest::Outline;
use ctx_step::ChatKind;
use ctx_text::time::Clock;
use ctx_transcript::{Found, Scope, Source};
use foldhash::{HashSet, HashSetExt};
use jiff::{SignedDuration, Timestamp};

use super::{Closings, Standing, fold_deadline, state_of};
use crate::roots::Place;
use crate::{Context, State};

pub(super) const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);
/// A listing of the newest sessions is too short if fewer of them than this are a person's.
const ENOUGH_OF_A_PERSONS: usize = 100;

type Progress<'a> = dyn Fn(u64, u64) + Sync + 'a;

/// How far back a survey goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    ThisMinute,
    ThisWeek,
    /// Two weeks back from the newest session, however old that is.
    Lately,
    All,
}

impl Reach {
    /// When the oldest session within reach was written, if there is a limit.
    fn start(self, newest: Timestamp, clock: &Clock) -> Option<Timestamp> {
        match self {
            Self::ThisMinute => clock.now.checked_sub(SignedDuration::from_mins(1)).ok(),
            Self::ThisWeek => clock.now.checked_sub(WEEK).ok(),
            Self::Lately => newest.min(clock.now).checked_sub(2 * WEEK).ok(),
            Self::All => None,
        }
    }
}

/// A session that holds at least one request.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub source: Box<Source>,
    pub outline: Box<Outline>,
    pub place: Place,
    pub standing: Standing,
    /// The sessions whose work it took up with a "continue", the newest first.
    pub took_up: Vec<Source>,
    /// One of those has pending work, which it may have left as it was.
    pub may_inherit: bool,
}

impl Candidate {
    pub fn ended(&self) -> Timestamp {
        self.outline.ended.unwrap_or(self.source.modified)
    }

    pub fn state(&self, clock: &Clock) -> State {
        state_of(&self.outline.end, self.outline.ended, false, clock)
    }

    /// Whether it is in a call to `ctx` right now. Some agents name no session to their shell, and
    /// this is how theirs is known.
    pub fn is_asking(&self, clock: &Clock) -> bool {
        self.outline.is_running_ctx && self.outline.has_work && self.state(clock) == State::Running
    }

    /// Whether a person ran it, rather than a script or a schedule.
    pub fn is_a_persons(&self) -> bool {
        let chat = self.source.about.chat.as_ref();
        !self.outline.is_scripted && !chat.is_some_and(|chat| chat.kind == ChatKind::Cron)
    }

    pub(super) fn is_a_persons_work(&self) -> bool {
        self.is_a_persons() && self.outline.has_work
    }

    /// Whether a person ran it, and it is known to be no private chat.
    pub fn may_be_offered(&self) -> bool {
        self.is_a_persons() && !self.source.may_be_private()
    }

    pub fn has_open_work(&self) -> bool {
        self.standing == Standing::Open && self.outline.has_open_work()
    }

    /// Whether it has open work, may have inherited some, or has a promise that only git can say is
    /// broken. Git may yet show that nothing of it is open.
    pub fn may_be_open(&self) -> bool {
        let outline = &self.outline;
        let has_news = outline.has_open_work() || (outline.has_work && outline.needs_git);
        (has_news || self.may_inherit) && self.standing == Standing::Open
    }
}

#[derive(Default)]
pub struct Survey {
    /// The newest first.
    pub candidates: Vec<Candidate>,
    /// The folders that were looked in.
    pub looked: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The size of the sessions that were left out for their age. It is the largest number if
    /// they were not even listed.
    pub older_bytes: u64,
    /// The listed sessions that are not the project's, the newest first and not outlined.
    pub(super) others: Vec<Listed>,
}

pub(super) fn unreadable(source: &Source) -> String {
    format!("{}: {}", source.path.display(), source.why_unreadable())
}

impl Survey {
    /// The sessions of the project, other than `own_id`.
    pub fn take(context: Context, reach: Reach, own_id: Option<&str>) -> Self {
        crate::threads::work_in_pool();
        let mut survey = Self::of_project(context, reach, &|_, _| {});
        Closings::mark(context, &mut survey.candidates);
        survey
            .candidates
            .retain(|candidate| Some(candidate.source.about.id.as_str()) != own_id);
        survey
    }

    /// The sessions of the project, without their standing. `progress` is told how many bytes of
    /// how many have been folded.
    pub fn of_project(context: Context, reach: Reach, progress: &Progress) -> Self {
        Self::of(context, context.project.scope(), reach, progress)
    }

    /// Like [`Survey::of_project`], for all sessions of every project.
    pub fn of_machine(context: Context, progress: &Progress) -> Self {
        Self::of(context, &Scope::default(), Reach::All, progress)
    }

    fn of(context: Context, scope: &Scope, reach: Reach, progress: &Progress) -> Self {
        let take_inventory = || context.project.catalog().inventory(&scope.roots);
        // What ranking the sessions will need is opened while they are listed.
        let prepare = || {
            context.project.git();
            take_inventory()
        };
        let earliest_start = reach.start(Timestamp::MIN, context.clock);
        let (inventory, found) = rayon::join(prepare, || match reach {
            Reach::All => ctx_transcript::find(context.homes, scope),
            _ => ctx_transcript::find_recent(context.homes, scope, earliest_start),
        });
        let newest = found.sources.first().map(|source| source.modified);
        let start = reach.start(newest.unwrap_or(Timestamp::MIN), context.clock);
        let is_cut_short = found.newest_left_out > start.max(context.since);

        let survey = Self::of_found(context, scope, inventory, found, start, progress);
        let persons = survey.candidates.iter().filter(|it| it.is_a_persons_work());
        if !is_cut_short || persons.count() >= ENOUGH_OF_A_PERSONS {
            return survey;
        }
        tracing::debug!("scripted runs fill the list of the newest sessions, so all are listed");
        let found = ctx_transcript::find(context.homes, scope);
        Self::of_found(context, scope, take_inventory(), found, start, progress)
    }

    /// Outlines those of the sessions that were `found` which were written since `start`.
    fn of_found(
        context: Context,
        scope: &Scope,
        mut inventory: Inventory,
        found: Found,
        start: Option<Timestamp>,
        progress: &Progress,
    ) -> Self {
        let catalog = context.project.catalog();
        let mut survey = Self {
            looked: found.looked,
            warnings: found.problems.iter().map(ToString::to_string).collect(),
            ..Self::default()
        };

        let mut sources = found.sources;
        sources.retain(|source| context.since.is_none_or(|since| source.modified >= since));
        if found.newest_left_out.is_some() {
            survey.older_bytes = u64::MAX;
        }
        sources.retain(|source| {
            let is_recent = Some(source.modified) >= start;
            if !is_recent {
                tracing::trace!(path = ?source.path, "not a recent session");
                inventory.pass_over(source);
                survey.older_bytes = survey.older_bytes.saturating_add(source.size.max(1));
            }
            is_recent
        });

        let mut listed = catalog.identify_from(&mut inventory, sources, &mut survey.warnings);
        if context.since.is_none() {
            inventory.pass_over_files(&found.left_out);
            catalog.forget_if_gone(inventory);
        }
        for other in listed.extract_if(.., |it| !may_be_in(scope, &it.source)) {
            tracing::trace!(path = ?other.source.path, "not a session of this project");
            survey.others.push(other);
        }
        catalog.outline(&mut listed, fold_deadline(context), progress);
        survey.add(context, listed, !scope.roots.is_empty());
        survey
    }

    /// Adds the outlined sessions that hold a request, or with `only_ours` those of the project.
    pub fn add(&mut self, context: Context, listed: Vec<Listed>, only_ours: bool) {
        let (mut seen, mut unread) = (HashSet::with_capacity(listed.len()), 0);
        self.candidates.reserve(listed.len());
        for Listed { source, outline } in listed {
            let Some(outline) = outline else {
                unread += 1;
                continue;
            };
            let newest = self.candidates.first().map(|it| it.source.modified);
            if outline.is_unreadable && newest <= Some(source.modified) {
                self.warnings.push(unreadable(&source));
            }
            let place = if only_ours {
                let first = source.about.folder.as_deref();
                context
                    .project
                    .roots()
                    .place_of_session(first, &outline.folder)
            } else {
                Place::Elsewhere
            };
            let is_empty = outline.request.is_none() && !outline.has_work;
            if is_empty || (only_ours && place == Place::Elsewhere) {
                tracing::debug!(path = ?source.path, is_empty, "passed over a session");
                continue;
            }
            // A rewind may leave an older file of the same session.
            if seen.insert((source.agent().id, source.about.id.clone())) {
                let standing = Standing::Open;
                self.candidates.push(Candidate {
                    source,
                    outline,
                    place,
                    standing,
                    took_up: Vec::new(),
                    may_inherit: false,
                });
            }
        }
        self.candidates
            .sort_by_cached_key(|candidate| Reverse(candidate.ended()));
        if unread > 0 {
            let sessions = ctx_text::count(unread, "other session");
            self.warnings.push(format!(
                "{sessions} could not be read in time; `ctx status` lists all"
            ));
        }
    }

    /// Whether any session holds a person's work. A script's does not end the search for one.
    pub fn has_work(&self) -> bool {
        self.candidates.iter().any(Candidate::is_a_persons_work)
    }
}

/// A session that its agent has filed under this project may have moved into it since its start.
fn may_be_in(scope: &Scope, source: &Source) -> bool {
    source.about.parent.is_none() && (source.is_filed_in_scope() || scope.holds(source))
}
