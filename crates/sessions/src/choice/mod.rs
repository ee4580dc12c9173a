//! Picks the session to recover, and finds what belongs with it.

mod closing;
mod earlier;
mod lookup;
mod merges;
mod names;
mod rank;
mod strays;
mod survey;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::catalog::{Fold, Folded};
pub use ctx_digest::Wait;
use ctx_digest::{Digest, Limits};
use ctx_step::{About, Agent, Chat, Coverage, Gap};
use ctx_transcript::{Homes, Source};

pub use self::closing::Closings;
pub use self::lookup::{find_session, subagents};
pub use self::merges::Merges;
pub use self::rank::{Standing, open_work, state_of};
pub use self::strays::{Sign, Stray, search as search_strays};
pub use self::survey::{Candidate, Reach, Survey};
use crate::roots::Place;
use crate::withhold::{before, fold_within};
use crate::{Context, Result};

/// The edits of this many of the latest sub-agents count as their parent's.
const MAX_SUBAGENTS: usize = 16;
/// A fold stops this long before a hook's deadline, to leave time for the session's end.
const TIME_FOR_THE_END: Duration = Duration::from_millis(200);

/// Which session a caller is after.
#[derive(Clone, Debug, Default)]
pub enum Wanted {
    /// The one with real work that ranks first.
    #[default]
    Newest,
    /// The one with this id or path, whatever it holds.
    Named(String),
    /// The caller's own session if it holds work, else the one that ranks first.
    Own {
        /// The id that the agent gives the caller.
        id: String,
        /// Its transcript, if the agent names it.
        path: Option<PathBuf>,
    },
    /// The one that ranks first, other than the caller's own.
    Before {
        /// The id that the agent gives the caller.
        id: String,
    },
    /// The caller's own session if it has changed anything, else the one that ranks first.
    ToClose {
        /// The id that the agent gives the caller.
        id: String,
    },
}

impl Wanted {
    /// The session that the caller's shell names, else the one that ranks first.
    pub fn of_caller(homes: &Homes) -> Self {
        match homes.own_session() {
            Some(id) => Self::Own {
                id: id.to_owned(),
                path: None,
            },
            None => Self::Newest,
        }
    }
}

/// Why a session is wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Occasion {
    /// Somebody asked.
    #[default]
    Asked,
    /// A session starts, and is told only of recent work.
    Start,
    /// The user cleared the conversation, whose id is given if it is known.
    Clear(Option<String>),
    /// The caller's context was compacted, and other sessions are of no use to it.
    Compaction,
}

/// The session that is recovered.
#[derive(Debug)]
pub struct Chosen {
    pub agent: Agent,
    pub path: PathBuf,
    pub about: About,
    pub coverage: Coverage,
    pub digest: Digest,
    /// A chat that was put together from several sources has none.
    pub source: Option<Source>,
}

impl Chosen {
    /// The session `source`, as it was folded.
    pub fn of_fold(folded: Folded, source: &Source) -> Self {
        Self {
            agent: source.agent(),
            path: source.path.clone(),
            about: folded.summary.about,
            coverage: folded.summary.coverage,
            digest: folded.digest,
            source: Some(source.clone()),
        }
    }
}

/// A session to recover, or the reason why there is none.
#[derive(Debug, Default)]
pub struct Choice {
    pub chosen: Option<Chosen>,
    /// The path that it was asked for by, where discovery may not look.
    pub named_path: Option<String>,
    pub is_own: bool,
    pub place: Place,
    pub standing: Standing,
    /// The earliest of the sessions whose work it took up with a bare "continue".
    pub continues: Option<String>,
    /// The sessions that it continues, oldest first.
    pub earlier: Vec<Chosen>,
    pub subagents: Vec<Digest>,
    /// The project's other sessions with open work, the most pressing first.
    pub others: Vec<Candidate>,
    /// The size of the sessions that were too old to be looked at for `others`.
    pub older_bytes: u64,
    pub strays: Vec<Stray>,
    pub looked: Vec<PathBuf>,
    /// Why there is no transcript, if `looked` does not tell.
    pub absence: Option<String>,
    pub channel: Option<crate::chat::ChannelChoice>,
    /// What could not be read on the way.
    pub warnings: Vec<String>,
}

impl Choice {
    /// The id of the caller's own session, if that is the chosen one and holds nothing from before
    /// today.
    pub fn own_id_if_of_today(&self, clock: &ctx_text::time::Clock) -> Option<&str> {
        let own = self.chosen.as_ref().filter(|_| self.is_own)?;
        let began = clock.zone.to_datetime(own.digest.started?).date();
        (began == clock.today()).then_some(own.about.id.as_str())
    }

    /// Whether a session was chosen.
    pub fn has_session(&self) -> bool {
        self.chosen.is_some()
    }

    /// Whether it is the caller's own session, which then holds work.
    pub fn is_own(&self) -> bool {
        self.is_own
    }

    /// Whether it is the caller's own session and waits for a sub-agent, so that it cannot be the
    /// one that is asking.
    pub fn awaits_subagent(&self, now: jiff::Timestamp) -> Wait {
        match &self.chosen {
            Some(chosen) if self.is_own => chosen.digest.awaits_subagent(&self.subagents, now),
            _ => Wait::No,
        }
    }

    /// The path or id by which the same session can be asked for again, if there is one.
    pub fn name(&self) -> Option<&str> {
        let id = self.chosen.as_ref().map(|chosen| chosen.about.id.as_str());
        self.named_path.as_deref().or(id)
    }
}

/// Picks the session that is `wanted` on this `occasion`.
pub fn choose(context: Context, wanted: &Wanted, occasion: &Occasion) -> Result<Choice> {
    let mut chooser = Chooser {
        context,
        occasion,
        choice: Choice::default(),
    };
    match wanted {
        Wanted::Named(name) => chooser.named(name)?,
        Wanted::Newest => chooser.ranked(None),
        Wanted::Before { id } => chooser.ranked(Some(id)),
        Wanted::Own { id, path } => chooser.own(id, path.as_deref(), Digest::has_work),
        Wanted::ToClose { id } => chooser.own(id, None, Digest::has_changes),
    }
    chooser.complete();
    Ok(chooser.choice)
}

/// The session that is in a call to `ctx`, unless the session `named` is at work and so may be the
/// caller.
pub fn other_caller(context: Context, named: &str) -> Option<String> {
    let active = Survey::take(context, Reach::ThisMinute, None).candidates;
    let is_named_at_work = |it: &Candidate| {
        it.source.about.id == named && it.state(context.clock) == crate::State::Running
    };
    if active.iter().any(is_named_at_work) {
        return None;
    }
    let caller = active.iter().find(|it| it.is_asking(context.clock))?;
    Some(caller.source.about.id.clone())
}

/// The session with this id or path, else the one that `ctx remember` picks.
pub fn named_or_current(context: Context, name: Option<&str>) -> Result<Source> {
    if let Some(name) = name {
        return find_session(context, name);
    }
    let chosen = choose(context, &Wanted::of_caller(context.homes), &Occasion::Asked)?.chosen;
    chosen
        .and_then(|it| it.source)
        .ok_or(crate::Error::NoSession)
}

/// When a fold has to stop, in a hook.
pub(crate) fn fold_deadline(context: Context) -> Option<std::time::Instant> {
    context.deadline?.checked_sub(TIME_FOR_THE_END)
}

/// The fold of as much of a private chat as the caller may see.
fn fold_private(context: Context, source: &Source) -> Result<Folded> {
    let limits = Limits {
        since: context.since,
        allow_private: context.allow_private,
        ..Limits::default()
    };
    let read = fold_within(source, &limits, || Fold::of(source).start, Digest::add)?;
    Ok(Folded {
        digest: read.folded,
        summary: read.summary,
        is_partial: false,
        has_older: read.filter.has_older(),
    })
}

/// Whether a session that seems to have open work has none, because its branch has been merged.
fn is_merged(context: Context, merges: &mut Merges, outline: &ctx_digest::Outline) -> bool {
    outline.has_open_work()
        && state_of(&outline.end, outline.ended, false, context.clock) != crate::State::Running
        && merges.hold(context.project, outline)
}

struct Chooser<'a> {
    context: Context<'a>,
    occasion: &'a Occasion,
    choice: Choice,
}

impl Chooser<'_> {
    /// The limits on age and privacy apply before the fold, so such a digest is never a cached one.
    fn fold(&mut self, source: &Source) -> Result<Chosen> {
        let context = self.context;
        let deadline = fold_deadline(context);
        let mut folded = if source.about.chat.as_ref().is_some_and(Chat::is_private) {
            fold_private(context, source)?
        } else if context.since.is_some() {
            let fold = Fold {
                since: context.since,
                deadline,
                ..Fold::of(source)
            };
            fold.run(None)?.0
        } else {
            context.project.catalog().digest(source, deadline)?
        };
        if let Some(since) = context.since
            && folded.has_older
            && folded.summary.coverage.cut != Some(Gap::Private)
        {
            folded.summary.coverage.cut = Some(before(since, context.clock));
        }
        if folded.is_unreadable(source) {
            self.choice.warnings.push(survey::unreadable(source));
        }
        Ok(Chosen::of_fold(folded, source))
    }

    fn try_fold(&mut self, source: &Source) -> Option<Chosen> {
        match self.fold(source) {
            Ok(chosen) => Some(chosen),
            Err(error) => {
                self.choice.warnings.push(error.to_string());
                None
            }
        }
    }

    fn named(&mut self, name: &str) -> Result<()> {
        let source = find_session(self.context, name)?;
        let chosen = self.fold(&source)?;
        if is_merged(
            self.context,
            &mut Merges::default(),
            &chosen.digest.outline(),
        ) {
            self.choice.standing = Standing::Merged;
        }
        self.choice.chosen = Some(chosen);
        let is_found_by_id = || {
            let found = lookup::own_source(self.context, &source.about.id, None);
            found.is_some_and(|found| found.path == source.path)
        };
        if Path::new(name).is_file() && !is_found_by_id() {
            self.choice.named_path = Some(name.to_owned());
        }
        Ok(())
    }

    fn own(&mut self, id: &str, path: Option<&Path>, is_enough: fn(&Digest) -> bool) {
        let own = lookup::own_source(self.context, id, path);
        let own = own.and_then(|source| self.try_fold(&source));
        let Some(own) = own.filter(|own| is_enough(&own.digest)) else {
            tracing::debug!(id, "the caller's own session is missing or holds no work");
            return self.ranked(Some(id));
        };
        tracing::debug!(id, "chose the caller's own session");
        if *self.occasion != Occasion::Compaction {
            let survey = Survey::take(self.context, Reach::Lately, Some(&own.about.id));
            self.choice.older_bytes = survey.older_bytes;
            self.choice.others = rank::open_work(self.context, survey.candidates);
        }
        (self.choice.chosen, self.choice.is_own) = (Some(own), true);
    }

    fn ranked(&mut self, own_id: Option<&str>) {
        let reach = match self.occasion {
            Occasion::Start | Occasion::Clear(_) => Reach::ThisWeek,
            Occasion::Asked | Occasion::Compaction => Reach::Lately,
        };
        let mut survey = Survey::take(self.context, reach, own_id);
        if !survey.has_work() && reach == Reach::Lately && survey.older_bytes > 0 {
            survey = Survey::take(self.context, Reach::All, own_id);
        }
        self.choice.strays = strays::search(self.context, &mut survey, own_id);
        self.choice.looked = survey.looked;
        self.choice.warnings.extend(survey.warnings);

        self.choice.older_bytes = survey.older_bytes;

        let mut candidates = survey.candidates;
        let mut merges = Merges::default();
        while let Some(best) = rank::best(self.context, &candidates, self.occasion) {
            // Only the session that ranks first is held against git, and it may then rank lower.
            let first = &mut candidates[best];
            if first.standing == Standing::Open
                && is_merged(self.context, &mut merges, &first.outline)
            {
                first.standing = Standing::Merged;
                continue;
            }
            let best = candidates.remove(best);
            if let Some(chosen) = self.try_fold(&best.source) {
                tracing::debug!(id = chosen.about.id, "chose the session that ranks first");
                let is_caller = own_id.is_none() && best.is_asking(self.context.clock);
                (self.choice.chosen, self.choice.is_own) = (Some(chosen), is_caller);
                self.choice.standing = best.standing;
                break;
            }
        }
        self.choice.others = rank::open_work(self.context, candidates);
    }

    /// Whether a session from a folder above the project has edited its files and no others.
    fn has_only_worked_here(&self, chosen: &Chosen) -> bool {
        let project = self.context.project;
        let Some(folder) = &chosen.about.folder else {
            return false;
        };
        let edited = chosen.digest.files.edited();
        let mut paths = edited.iter().map(|(path, _)| folder.join(path.as_str()));
        project.root.starts_with(folder)
            && !edited.is_empty()
            && paths.all(|path| project.roots().place_of(&path) == Place::Here)
    }

    /// Adds where the chosen session ran, and the sessions that belong with it.
    fn complete(&mut self) {
        self.choice
            .chosen
            .take_if(|chosen| chosen.digest.is_empty());
        let Some(mut chosen) = self.choice.chosen.take() else {
            return;
        };
        let first = chosen.about.folder.as_deref();
        self.choice.place = match first {
            Some(_) => self
                .context
                .project
                .roots()
                .place_of_session(first, &chosen.digest.folder),
            None => Place::Here,
        };
        if self.choice.place == Place::Elsewhere && self.has_only_worked_here(&chosen) {
            self.choice.place = Place::Here;
        }
        let is_short = matches!(self.occasion, Occasion::Start | Occasion::Clear(_));
        if let Some(source) = &chosen.source
            && chosen.digest.calls.has_delegated
            && !is_short
        {
            let children = subagents(self.context, source, chosen.digest.started);
            let catalog = self.context.project.catalog();
            let deadline = fold_deadline(self.context);
            let latest = children.iter().rev().take(MAX_SUBAGENTS);
            let folded = latest.filter_map(|child| catalog.digest(child, deadline).ok());
            self.choice.subagents = folded.map(|folded| folded.digest).collect();
        }
        if chosen.about.chat.is_none() {
            self.reach_back(&mut chosen);
        }
        self.choice.chosen = Some(chosen);
    }
}
