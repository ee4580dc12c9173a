//! What a session has done outside its own folder, and a successor must not do twice.
//!
//! A call only names an act. It is noted once a result shows that it took effect.

mod commands;
mod merges;
mod tools;

use ctx_step::{Call, Lazy, Status};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::{Mark, push_within};

const MAX_ACTS: usize = 60;
const MAX_WAITING: usize = 32;
const MAX_TITLE: usize = 160;
const PULL_REQUEST: &str = "PR";

/// The kinds of act, in the order in which they are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ActKind {
    /// Commits went to a remote.
    Pushed,
    /// A pull request.
    Opened,
    /// A pull request.
    Merged,
    /// A pull request or an issue.
    Closed,
    /// An issue or a ticket.
    Filed,
    /// A package, an image, a release or a post.
    Published,
    /// A message, a mail, a comment or a review.
    Sent,
    /// A repository, a page or an event.
    Created,
    /// A record was written, and the tool does not say whether it is new.
    Saved,
}

impl ActKind {
    /// Whether it takes the session's own changes a step further.
    pub fn is_of_the_work(self) -> bool {
        matches!(self, Self::Pushed | Self::Opened | Self::Merged)
    }

    /// The word for it, in text and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pushed => "pushed",
            Self::Opened => "opened",
            Self::Merged => "merged",
            Self::Closed => "closed",
            Self::Filed => "filed",
            Self::Published => "published",
            Self::Sent => "sent",
            Self::Created => "created",
            Self::Saved => "saved",
        }
    }
}

/// One thing that was done elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Act {
    /// What was done.
    pub kind: ActKind,
    /// What it was done to, as in `PR #7`.
    pub object: Clean,
    /// The title or the first words of that.
    pub title: Option<Clean>,
    /// Its address, if the result gave one.
    pub url: Option<Clean>,
    /// Where the result is.
    pub mark: Mark,
}

impl Act {
    /// An act of which nothing more is known.
    pub fn new(kind: ActKind, object: &str, mark: Mark) -> Self {
        Self {
            kind,
            object: Clean::new(object).brief(80),
            title: None,
            url: None,
            mark,
        }
    }

    fn titled(self, title: Option<&str>) -> Self {
        let title = title.filter(|it| !it.trim().is_empty());
        Self {
            title: title.map(|it| Clean::new(it).brief(MAX_TITLE)),
            ..self
        }
    }

    /// The same at `url`, whose number the object takes if it has none.
    fn at(mut self, url: &str) -> Self {
        if let Some(number) = number_in(url).filter(|_| !self.object.contains('#')) {
            self.object = Clean::new(&format!("{} #{number}", self.object));
        }
        self.url = Some(Clean::new(url));
        self
    }
}

/// The number of the pull request or issue at `url`.
fn number_in(url: &str) -> Option<u32> {
    let parts = ["/pull/", "/pulls/", "/merge_requests/", "/issues/"];
    parts
        .iter()
        .find_map(|part| crate::mentions::number_after(url, part))
}

/// The acts of a session.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Elsewhere {
    /// The latest acts, oldest first. Pushes are with the commits, since git can overtake them.
    pub acts: Vec<Act>,
    /// The acts of the tools that have no result yet, by the ids of their calls.
    waiting: Vec<(String, Act)>,
    /// The pull requests that the session tried to merge, with no proof that it did.
    tried_merges: Vec<u32>,
}

impl Elsewhere {
    /// The numbers of the pull requests that it opened. One that was merged keeps its address.
    pub(crate) fn pull_requests(&self) -> Vec<u32> {
        let acts = self
            .acts
            .iter()
            .filter(|act| act.object.starts_with(PULL_REQUEST));
        acts.filter_map(|act| number_in(act.url.as_deref()?))
            .collect()
    }

    pub(crate) fn call(&mut self, call: &Call, mark: Mark) {
        if let Some(act) = tools::intended(call, mark) {
            self.waiting.retain(|(id, _)| id != call.id);
            push_within(&mut self.waiting, (call.id.to_owned(), act), MAX_WAITING);
        }
    }

    /// Takes the result of the call `id`, and returns the act that it proves.
    pub(crate) fn result(
        &mut self,
        id: &str,
        status: Option<Status>,
        output: Lazy,
        mark: Mark,
    ) -> Option<Act> {
        let place = self.waiting.iter().position(|(known, _)| known == id)?;
        let (_, intended) = self.waiting.remove(place);
        let act = tools::proven(Act { mark, ..intended }, status, &output.read())?;
        self.add(act.clone());
        Some(act)
    }

    /// A pull request that is merged or closed is no longer told as opened.
    fn add(&mut self, mut act: Act) {
        let is_numbered = act.object.contains('#');
        let ends_it = matches!(act.kind, ActKind::Merged | ActKind::Closed);
        let is_earlier_state = |known: &Act| {
            let is_same = known.object == act.object
                && (known.url == act.url || known.url.is_none() || act.url.is_none());
            is_same && (known.kind == ActKind::Opened || known.kind == act.kind)
        };
        if is_numbered
            && ends_it
            && let Some(place) = self.acts.iter().rposition(is_earlier_state)
        {
            if self.acts[place].kind == act.kind {
                return;
            }
            let opened = self.acts.remove(place);
            act.title = opened.title;
            act.url = act.url.or(opened.url);
        }
        push_within(&mut self.acts, act, MAX_ACTS);
    }
}
