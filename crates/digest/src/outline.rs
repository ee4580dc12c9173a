//! The little that choosing among sessions, and listing them, needs of each.

use ctx_text::Clean;
use jiff::Timestamp;
use jiff::fmt::serde::timestamp::nanosecond::optional as as_number;
use serde::{Deserialize, Serialize};

use crate::{Digest, End};

const MAX_REQUEST: usize = 300;

const MAX_FILES: usize = 6;

/// A session in a few hundred bytes. Thousands are loaded at once, so its times are saved as numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// The time of its first step.
    #[serde(with = "as_number")]
    pub started: Option<Timestamp>,
    /// The time of its last step.
    #[serde(with = "as_number")]
    pub ended: Option<Timestamp>,
    /// When it last took a request or edited a file.
    #[serde(with = "as_number")]
    pub last_worked: Option<Timestamp>,
    /// The folder that the agent was last in.
    pub folder: Clean,
    /// The branch that it was last on.
    pub branch: Option<Clean>,
    /// See [`Digest::name`].
    pub name: Clean,
    /// That name is a title.
    pub has_title: bool,
    /// The pull requests that it opened.
    pub opened: Vec<u32>,
    /// The pull requests that it spoke of, the latest first.
    pub mentioned: Vec<u32>,
    /// The start of the last request.
    pub request: Option<Clean>,
    /// The last request with content, if the last one has none.
    pub request_behind: Option<Clean>,
    /// How its last turn stands.
    pub end: End,
    /// The transcript ends with a failure, a background job or a todo.
    pub has_pending: bool,
    /// One of those is a failure.
    pub has_failure: bool,
    /// See [`Digest::has_claims_for_git`].
    pub needs_git: bool,
    /// The files that it edited last.
    pub edited: Paths,
    /// See [`Digest::is_empty`].
    pub is_empty: bool,
    /// See [`Digest::has_work`].
    pub has_work: bool,
    /// See [`Digest::has_changes`].
    pub has_changes: bool,
    /// Its first request asked to go on with earlier work.
    pub is_sequel: bool,
    /// Its last call is to `ctx` and has no result, so it may be the one that is asking.
    pub is_running_ctx: bool,
    /// A script started it. The digest does not know this, and leaves it to the caller.
    pub is_scripted: bool,
    /// It gave no message although it ought to have. This too is left to the caller.
    pub is_unreadable: bool,
}

/// A few redacted paths. They share one string, so that an outline loads faster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paths(String);

impl Paths {
    /// No system allows this in a path.
    const END: char = '\0';

    fn of<'a>(paths: impl Iterator<Item = &'a Clean>) -> Self {
        let mut joined = String::new();
        for path in paths.filter(|path| !path.contains(Self::END)) {
            joined.push_str(path);
            joined.push(Self::END);
        }
        Self(joined)
    }

    /// Each of the paths.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator(Self::END)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any path is also one of `other`.
    pub fn overlap(&self, other: &Self) -> bool {
        self.iter().any(|own| other.iter().any(|path| path == own))
    }
}

impl Outline {
    /// See [`Digest::title`].
    pub fn title(&self) -> Option<&Clean> {
        self.has_title.then_some(&self.name)
    }

    /// Whether its last turn did not end, or left something to do.
    pub fn has_open_work(&self) -> bool {
        self.has_work && (self.end != End::Finished || self.has_pending)
    }
}

impl Digest {
    /// The outline of the session.
    pub fn outline(&self) -> Outline {
        let has_failure = self.runs.failures().next().is_some();
        // A server that was started some requests ago is no open work.
        let mut jobs = self.calls.jobs().into_iter();
        let has_job =
            jobs.any(|job| job.kind.is_awaited() && job.said.mark.turn + 1 >= self.requests);

        let (request, edited) = (self.turn.request.as_ref(), self.files.edited());
        let last_edit = edited.first().and_then(|(_, mark)| mark.at);
        Outline {
            started: self.started,
            ended: self.ended,
            last_worked: request.and_then(|request| request.mark.at).max(last_edit),
            folder: self.folder.clone(),
            branch: self.branch.clone(),
            name: self.name(),
            has_title: self.title().is_some(),
            opened: self.elsewhere.pull_requests(),
            mentioned: self.mentions.pull_requests.clone(),
            request: request.map(|request| request.text.brief(MAX_REQUEST)),
            request_behind: self
                .turn
                .behind
                .as_ref()
                .map(|it| it.text.brief(MAX_REQUEST)),
            end: self.turn.end.clone(),
            has_pending: has_failure || has_job || self.todos.open().next().is_some(),
            has_failure,
            needs_git: self.has_claims_for_git(),
            edited: Paths::of(edited.iter().take(MAX_FILES).map(|(path, _)| *path)),
            is_empty: self.is_empty(),
            has_work: self.has_work(),
            has_changes: self.calls.has_changes() || self.runs.has_done_work,
            is_sequel: self.is_sequel,
            is_running_ctx: self.calls.is_running_ctx(),
            is_scripted: false,
            is_unreadable: false,
        }
    }
}
