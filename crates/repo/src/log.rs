//! Commits with the lines that they added.

use ctx_text::Complaint;
use gix::ObjectId;
use gix::revision::walk::Sorting;
use jiff::Timestamp;

use crate::authors::Authors;
use crate::history::parent_that;
use crate::patch::{Patch, added_lines};
use crate::trees::{Missing, entry_at};
use crate::{Repo, failed};

/// Why there is no log or blame.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.complaint())]
pub enum Error {
    /// The repository cannot be read.
    Git(crate::Error),
    /// Nothing has been committed.
    NoCommits,
    /// The revision names no commit.
    Revision(String),
    /// HEAD has no such file.
    Untracked(String),
    /// The file has no lines.
    Binary(String),
    /// The file, or its history, is past a limit.
    TooLarge(String),
    /// A version of the file, or a tree on the way to one, is not in the repository.
    Missing(String),
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Git(error)
    }
}

impl Error {
    pub fn complaint(&self) -> Complaint {
        match self {
Self::Git(error) => Complaint::new(error),
Self::NoCommits => Complaint::new("this branch has no commits yet"),
Self::Revision(name) => Complaint::new(format!("`{name}` is not a commit or a range of this repository")).hint("a path goes after `--`"),
Self::Untracked(path) => Complaint::new(format!("{path} is not a committed file")).hint("`ctx search --file` lists the sessions that touched it"),
Self::Binary(path) => Complaint::new(format!("{path} is a binary file")).hint("`ctx log -- FILE` lists its commits"),
Self::TooLarge(path) => Complaint::new(format!("{path} is past blame's limit of 16 MiB or 500,000 lines, or of 512 MiB for all its versions")).hint("`ctx log -- FILE` lists its commits"),
Self::Missing(path) => Complaint::new(format!("part of the history of {path} is missing, as in a partial clone, and ctx never fetches")).hint("`git blame FILE` fetches it"),
        }
    }
}

/// A commit, as a log tells of it.
#[derive(Clone, Debug)]
pub struct Logged {
    /// The whole id.
    pub id: String,
    /// The first paragraph of its message, on one line.
    pub subject: String,
    /// The author's name.
    pub author: String,
    /// When it was first made. A rebase and an amend keep this.
    pub authored: Timestamp,
    /// When it was last rewritten.
    pub committed: Timestamp,
    /// Git knows the user's address, and the author has another.
    pub is_anothers: bool,
    /// A shallow clone lacks its parents, so what it changed is not known.
    pub is_cut_off: bool,
}

/// Which commits are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Selection<'a> {
    /// A revision or a range `A..B`; by default HEAD.
    pub revision: Option<&'a str>,
    /// Only those that changed this file or folder, given from the root.
    pub path: Option<&'a str>,
    /// Only those committed from then on.
    pub since: Option<Timestamp>,
    /// The most that are wanted.
    pub limit: usize,
}

/// The commits that a [`Selection`] asks for.
#[derive(Debug, Default)]
pub struct Listing {
    /// Newest first.
    pub commits: Vec<Logged>,
    /// How many were passed over because a partial clone lacks the trees that tell whether they
    /// changed the path.
    pub unknown: usize,
}

/// What a commit added.
#[derive(Debug)]
pub struct Additions<K> {
    /// Each file that it changed, with the lines that it added.
    pub files: Vec<(String, Vec<K>)>,
    /// A partial clone lacks some of its objects, so no lines are given, and perhaps no files.
    pub is_incomplete: bool,
}

/// Reads commits, with what all of them are compared to.
pub(crate) struct Describer {
    authors: Authors,
    cut_off: Vec<ObjectId>,
}

impl Describer {
    pub(crate) fn of(git: &gix::Repository) -> Self {
        Self {
            authors: Authors::of(git),
            cut_off: crate::objects::cut_off(git),
        }
    }

    pub(crate) fn describe(&self, commit: &gix::Commit) -> crate::Result<Logged> {
        let (brief, author) = (
            crate::history::describe(commit)?,
            commit.author().map_err(failed)?,
        );
        Ok(Logged {
            id: commit.id.to_string(),
            subject: brief.subject,
            author: self.authors.name(author),
            authored: Timestamp::from_second(author.seconds()).unwrap_or(brief.at),
            committed: brief.at,
            is_anothers: self.authors.is_another(author) == Some(true),
            is_cut_off: self.cut_off.contains(&commit.id),
        })
    }
}

/// As for `git log`, a merge changes a path only if it differs from every parent's.
fn changes(git: &gix::Repository, commit: &gix::Commit, path: &str) -> Result<bool, Missing> {
    let id_in = |commit| Ok(entry_at(git, commit, path)?.map(|entry| entry.id));
    let own = id_in(commit.id)?;
    if commit.parent_ids().next().is_none() {
        return Ok(own.is_some());
    }
    let unchanged = parent_that(commit, |parent| Ok(id_in(parent)? == own))?;
    Ok(unchanged.is_none())
}

fn additions_of<K>(
    git: &gix::Repository,
    logged: &Logged,
    key: fn(&[u8]) -> Option<K>,
) -> Additions<K> {
    let id = ObjectId::from_hex(logged.id.as_bytes()).ok();
    let commit = id.and_then(|id| git.find_commit(id).ok());
    let patch = commit.map(|it| Patch::of(git, &it)).unwrap_or_default();
    let mut files = Vec::new();
    for (path, blobs) in patch.files {
        let lines = if patch.is_incomplete {
            Vec::new()
        } else {
            added_lines(git, blobs, key)
        };
        files.push((path, lines));
    }
    Additions {
        files,
        is_incomplete: patch.is_incomplete,
    }
}

impl Repo {
    /// A handle that remembers the objects that it has lately unpacked.
    pub(crate) fn git_with_cache(&self) -> gix::Repository {
        let mut git = self.git();
        git.object_cache_size_if_unset(4 << 20);
        git
    }

    /// The commit to start from, and the one whose history is left out.
    fn ends(
        &self,
        git: &gix::Repository,
        revision: Option<&str>,
    ) -> Result<(ObjectId, Option<ObjectId>), Error> {
        let head = self.head_id(git)?;
        let Some(revision) = revision else {
            return Ok((head.ok_or(Error::NoCommits)?, None));
        };
        let commit = |name: &str| {
            let id = if name.is_empty() {
                head
            } else {
                self.revision(git, name)
            };
            id.ok_or_else(|| Error::Revision(revision.to_owned()))
        };
        match revision.split_once("..") {
            Some((hidden, tip)) => Ok((commit(tip)?, Some(commit(hidden)?))),
            None => Ok((commit(revision)?, None)),
        }
    }

    /// The commits of `selection`.
    pub fn log(&self, selection: Selection) -> Result<Listing, Error> {
        let git = self.git_with_cache();
        let (tip, hidden) = self.ends(&git, selection.revision)?;
        let describer = Describer::of(&git);
        let walk = git
            .rev_walk([tip])
            .sorting(Sorting::ByCommitTime(Default::default()));
        let mut listing = Listing::default();
        for info in walk.with_hidden(hidden).all().map_err(failed)? {
            let commit = info.map_err(failed)?.object().map_err(failed)?;
            let logged = describer.describe(&commit)?;
            if listing.commits.len() == selection.limit || Some(logged.committed) < selection.since
            {
                break;
            }
            match selection.path.map(|path| changes(&git, &commit, path)) {
                None | Some(Ok(true)) => listing.commits.push(logged),
                Some(Ok(false)) => {}
                Some(Err(Missing)) => listing.unknown += 1,
            }
        }
        Ok(listing)
    }

    /// For each of `commits`, its files with what `key` makes of the lines added to each. A merge
    /// has none.
    pub fn additions<K>(
        &self,
        commits: &[Logged],
        key: fn(&[u8]) -> Option<K>,
    ) -> Vec<Additions<K>> {
        let git = self.git_with_cache();
        commits
            .iter()
            .map(|it| additions_of(&git, it, key))
            .collect()
    }
}
