//! What `ctx browse` shows: the machine's sessions, and for one of them its readback, its timeline
//! and the lines around a citation.

mod excerpt;

mod timeline;

use std::path::PathBuf;

use ctx_text::Clean;
use ctx_text::document::{self, Line, Role};
use ctx_transcript::Source;

pub use self::excerpt::excerpt;

pub use self::timeline::timeline;
use crate::Readback;
use crate::open::Examiner;
use ctx_sessions::choice::{Candidate, Closings, Standing, Survey};
use ctx_sessions::{Context, Project, Result, State, Wanted};

/// A screen has room for more than a prompt.
const BUDGET: usize = 30_000;

/// A session in the list.
#[derive(Debug)]
pub struct Row {
    /// The session, identified.
    pub source: Box<Source>,
    /// The place of its project in [`Sessions::projects`].
    pub project: usize,
    /// How its last turn stands.
    pub state: State,
    /// It has work that nothing has closed.
    pub is_open: bool,
    /// The user has taken it off `ctx status`.
    pub is_dismissed: bool,
    /// How every list shows it.
    pub listed: ctx_sessions::Row,
    /// Its last request with content.
    pub request: Clean,
}

/// The sessions that people ran on this machine, other than private chats.
#[derive(Debug, Default)]
pub struct Sessions {
    /// The root of each project: the current one, and then the most lately used.
    pub projects: Vec<PathBuf>,
    /// In the order of their projects, and then the newest first.
    pub rows: Vec<Row>,
    /// What could not be read.
    pub warnings: Vec<String>,
}

/// What a line of a page is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Nothing special.
    Plain,
    /// The title of what follows.
    Heading,
    /// A person's words.
    Request,
    /// Something that failed.
    Failure,
    /// A commit.
    Commit,
    /// A detail.
    Aside,
}

/// One line of a page, before it is wrapped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    /// What it says.
    pub text: Clean,
    /// What it is.
    pub tone: Tone,
    /// The line of the transcript that shows it.
    pub line: Option<usize>,
}

impl Fact {
    /// A line with this text, which passes the redaction gate.
    pub fn new(text: &str, tone: Tone, line: Option<usize>) -> Self {
        Self {
            text: Clean::new(text),
            tone,
            line,
        }
    }
}

/// The readback of `source`.
pub fn readback(context: Context, source: &Source) -> Result<Vec<Fact>> {
    let name = if source.in_database() {
        source.about.id.clone()
    } else {
        source.path.display().to_string()
    };
    let readback = Readback::gather(context, || {
        ctx_sessions::choose(
            context,
            &Wanted::Named(name),
            &ctx_sessions::Occasion::Asked,
        )
    })?;
    let mut facts = Vec::new();
    for section in readback.document(BUDGET).sections() {
        if !facts.is_empty() {
            facts.push(Fact::new("", Tone::Plain, None));
        }
        let shown = section.iter().filter(|line| line.role != Role::Title);
        facts.extend(shown.flat_map(rows));
    }
    Ok(facts)
}

/// The rows of `line` as the browser shows them, each of which opens its citation.
fn rows(line: &Line) -> Vec<Fact> {
    let (tone, text) = match (line.role, line.tone()) {
        (Role::Heading, _) => (Tone::Heading, line.plain()),
        (Role::Quote, _) => (Tone::Request, line.embedded()),
        (_, Some(document::Tone::Failure)) => (Tone::Failure, line.embedded()),
        _ => (Tone::Plain, line.embedded()),
    };
    text.lines()
        .map(|row| Fact::new(row, tone, line.citation))
        .collect()
}

impl Sessions {
    /// `progress` is told how many bytes of how many have been read.
    pub fn of_machine(context: Context, progress: &(dyn Fn(u64, u64) + Sync)) -> Self {
        let mut survey = Survey::of_machine(context, progress);
        survey.candidates.retain(|it| it.may_be_offered());
        let by_root = crate::overview::by_root(survey.candidates, context.project.personal());
        let mut groups: Vec<_> = by_root
            .into_iter()
            .map(|(root, all)| (PathBuf::from(root), all))
            .collect();
        groups.sort_by_key(|(root, all)| {
            std::cmp::Reverse((
                *root == context.project.root,
                all.first().map(Candidate::ended),
            ))
        });

        let mut sessions = Self {
            warnings: survey.warnings,
            ..Self::default()
        };
        let mut examiner = Examiner::new(context, true);
        let mut to_examine = crate::overview::MAX_COUNTED;
        for (place, (root, mut candidates)) in groups.into_iter().enumerate() {
            let project = Project::discover(&root, context.homes.home(), None).ok();
            Closings::mark_in(project.as_ref(), context, &mut candidates);
            for candidate in candidates {
                let is_open = if candidate.may_be_open() && to_examine > 0 {
                    to_examine -= 1;
                    examiner.is_open(&candidate)
                } else {
                    candidate.has_open_work()
                };
                sessions
                    .rows
                    .push(Row::of(candidate, place, is_open, context));
            }
            sessions.projects.push(root);
        }
        sessions
    }
}

impl Row {
    fn of(candidate: Candidate, project: usize, is_open: bool, context: Context) -> Self {
        let is_dismissed = candidate.standing == Standing::Dismissed;
        let is_open = is_open || (is_dismissed && candidate.outline.has_open_work());
        let state = candidate.state(context.clock);
        let Candidate {
            source, outline, ..
        } = candidate;
        Self {
            listed: ctx_sessions::Row::of(&source, &outline),
            source,
            project,
            state,
            is_open,
            is_dismissed,
            request: outline
                .request_behind
                .or(outline.request)
                .unwrap_or_default(),
        }
    }
}
