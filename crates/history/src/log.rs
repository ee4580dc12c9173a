//! Commits, each with the sessions behind it.

use std::path::Path;

use ctx_digest::trail::LineKey;
use ctx_repo::log::{self, Listing, Logged, Selection};
use ctx_text::document::{Document, Line, Reader};
use ctx_text::time::Clock;
use ctx_text::{Clean, count};
use jiff::Timestamp;
use serde::Serialize;

use super::Error;
use super::evidence::Change;
use super::links::{self, Link, Quoted};
use ctx_sessions::Context;

pub(super) const SHALLOW: &str = "this is a shallow clone, so what its oldest commit changed is not known; `git fetch --unshallow` brings the rest";

/// A commit.
#[derive(Debug, Serialize)]
pub struct Entry {
    pub id: String,
    pub subject: Clean,
    author: Clean,
    pub at: Timestamp,
    /// The likeliest first.
    pub sessions: Vec<Link>,
    /// Its author is not the user.
    #[serde(skip)]
    pub is_anothers: bool,
}

/// What `ctx log` prints.
#[derive(Debug, Default, Serialize)]
pub struct Log {
    commits: Vec<Entry>,
    /// The limit left some out.
    more: bool,
    /// What could not be read.
    pub warnings: Vec<String>,
}

/// One line that names a commit.
pub(super) fn heading(
    id: &str,
    at: Timestamp,
    author: &Clean,
    subject: &Clean,
    clock: &Clock,
) -> String {
    format!(
        "{} · {} · {} · {}",
        &id[..7],
        clock.show(at),
        author.brief(60),
        subject.brief(200)
    )
}

/// Says that `unknown` commits were passed over, and that `incomplete` ones were not compared with edits.
fn gaps_of_partial_clone(unknown: usize, incomplete: usize) -> Vec<String> {
    let mut gaps = Vec::new();
    if unknown > 0 {
        gaps.push(format!(
            "this list leaves out {} that may have changed the path, since trees are missing, as in a partial clone; `git log -- PATH` fetches them",
            count(unknown, "commit")
        ));
    }
    if incomplete > 0 {
        gaps.push(format!(
            "the changes of {} are missing, as in a partial clone, so only an id or a subject can link a session there; `git log -p` fetches them",
            count(incomplete, "commit")
        ));
    }
    gaps
}

impl Log {
    /// The newest `limit` commits of `revision` since the start of `context` that changed `path`.
    pub fn gather(
        context: Context,
        revision: Option<&str>,
        path: Option<&Path>,
        limit: usize,
    ) -> Result<Self, Error> {
        let repo = super::repo(context.project)?;
        let path = path
            .map(|path| super::from_root(context.project, path))
            .transpose()?;
        let selection = Selection {
            revision,
            path: path.as_deref().filter(|path| !path.is_empty()),
            since: context.since,
            limit: limit.saturating_add(1),
        };
        let Listing { commits, unknown } = match repo.log(selection) {
            Err(empty @ log::Error::NoCommits) => {
                return Ok(Self {
                    warnings: vec![empty.to_string()],
                    ..Self::default()
                });
            }
            listing => listing?,
        };
        let mut warnings = Vec::from_iter(
            commits
                .iter()
                .any(|it| it.is_cut_off)
                .then(|| SHALLOW.to_owned()),
        );

        let (newer, older) = commits.split_at(commits.len() / 2);
        let additions = |commits: &[Logged]| repo.additions(commits, LineKey::of);
        let (newer, older) = rayon::join(|| additions(newer), || additions(older));
        let more = commits.len() > limit;
        let files = newer.into_iter().chain(older);
        let change = |(commit, added): (Logged, log::Additions<LineKey>)| Change {
            commit,
            files: added.files,
            is_incomplete: added.is_incomplete,
        };
        let mut changes: Vec<_> = commits.into_iter().zip(files).map(change).collect();
        let incomplete = changes.iter().take(limit).filter(|it| it.is_incomplete);
        warnings.extend(gaps_of_partial_clone(unknown, incomplete.count()));

        let links = links::find(context, &mut changes, false, &mut warnings);
        let entry = |(Change { commit, .. }, linked): (Change, Vec<links::Linked>)| Entry {
            subject: Clean::new(&commit.subject),
            author: Clean::new(&commit.author),
            at: commit.authored,
            is_anothers: commit.is_anothers,
            id: commit.id,
            sessions: linked.into_iter().map(|it| it.link).collect(),
        };
        let commits = changes
            .into_iter()
            .zip(links)
            .take(limit)
            .map(entry)
            .collect();
        Ok(Self {
            commits,
            more,
            warnings,
        })
    }

    /// The newest first.
    pub fn commits(&self) -> &[Entry] {
        &self.commits
    }

    /// Whether the limit left some out.
    pub fn has_more(&self) -> bool {
        self.more
    }

    /// As Markdown.
    pub fn document(&self, clock: &Clock, reader: Reader) -> Document {
        if self.commits.is_empty() {
            return Document::of("No commits.");
        }
        let mut document = reader.opening();
        let mut quoted = Quoted::default();
        for (place, commit) in self.commits.iter().enumerate() {
            let line = Line::item(heading(
                &commit.id,
                commit.at,
                &commit.author,
                &commit.subject,
                clock,
            ));
            if place == 0 {
                document.section(line);
            } else {
                document.push(line);
            }
            for link in &commit.sessions {
                document.extend(quoted.lines_of(link));
            }
        }
        let linked = self
            .commits
            .iter()
            .filter(|it| !it.sessions.is_empty())
            .count();
        let all = count(self.commits.len(), "commit");
        let more = if self.more {
            "; a higher limit shows older ones"
        } else {
            ""
        };
        document.section(reader.closing(&format!(
            "{linked} of {all} can be traced to a session{more}."
        )));
        document
    }
}
