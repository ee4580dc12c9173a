//! Commits with the lines that they added, and the commit behind each line of a file. This module is
//! internal and offers no stable interface.

use std::collections::HashMap;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::revision::walk::Sorting;
use jiff::Timestamp;

use crate::patch::Patch;
use crate::{Repo, failed};

/// Git takes a file for binary if it has a zero among this many bytes.
const SNIFFED: usize = 8_000;
const MAX_BLAMED: u64 = 32 << 20;

/// Why there is no log or blame.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The repository cannot be read.
    #[error(transparent)]
    Git(#[from] crate::Error),
    /// Nothing has been committed.
    #[error("this branch has no commits yet")]
    NoCommits,
    /// The revision names no commit.
    #[error("`{0}` is not a commit or a range of this repository; a path goes after `--`")]
    Revision(String),
    /// HEAD has no such file.
    #[error("{0} is not a committed file; `ctx search --file` lists the sessions that touched it")]
    Untracked(String),
    /// The file has no lines.
    #[error("{0} is a binary file; `ctx log -- FILE` lists its commits")]
    Binary(String),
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

/// A line of a file as it is in the worktree.
#[derive(Debug)]
pub struct BlamedLine {
    /// From 1.
    pub number: usize,
    /// Its bytes, without the line end.
    pub text: Vec<u8>,
    /// Its place in [`Blame::origins`].
    pub origin: usize,
}

/// Where the lines of a file came from.
#[derive(Debug, Default)]
pub struct Blame {
    /// Each commit, or `None` for what is not committed, with the file's path at that time.
    pub origins: Vec<(Option<Logged>, String)>,
    /// Every line, in order.
    pub lines: Vec<BlamedLine>,
}

/// Reads commits, with what all of them are compared to.
struct Describer {
    email: Option<String>,
    cut_off: Vec<ObjectId>,
}

impl Describer {
    fn of(git: &gix::Repository) -> Self {
        Self {
            email: git
                .config_snapshot()
                .string("user.email")
                .map(|it| it.to_string()),
            cut_off: crate::shallow::cut_off(git),
        }
    }

    fn describe(&self, commit: &gix::Commit) -> crate::Result<Logged> {
        let (brief, author) = (
            crate::history::describe(commit)?,
            commit.author().map_err(failed)?,
        );
        let is_other = |own: &String| !author.email.eq_ignore_ascii_case(own.as_bytes());
        Ok(Logged {
            id: commit.id.to_string(),
            subject: brief.subject,
            author: author.name.to_string(),
            authored: Timestamp::from_second(author.seconds()).unwrap_or(brief.at),
            committed: brief.at,
            is_anothers: self.email.as_ref().is_some_and(is_other),
            is_cut_off: self.cut_off.contains(&commit.id),
        })
    }
}

fn head(git: &gix::Repository) -> Result<ObjectId, Error> {
    let head = git.head().map_err(failed)?;
    head.id().map(gix::Id::detach).ok_or(Error::NoCommits)
}

/// The commit to start from, and the one whose history is left out.
fn ends(
    git: &gix::Repository,
    revision: Option<&str>,
) -> Result<(ObjectId, Option<ObjectId>), Error> {
    let Some(revision) = revision else {
        return Ok((head(git)?, None));
    };
    let commit = |name: &str| {
        let name = if name.is_empty() { "HEAD" } else { name };
        let object = git
            .rev_parse_single(name)
            .ok()
            .and_then(|id| id.object().ok());
        let commit = object.and_then(|object| object.peel_to_commit().ok());
        commit
            .map(|it| it.id)
            .ok_or_else(|| Error::Revision(revision.to_owned()))
    };
    match revision.split_once("..") {
        Some((hidden, tip)) => Ok((commit(tip)?, Some(commit(hidden)?))),
        None => Ok((commit(revision)?, None)),
    }
}

/// The id of what the commit `id` has at `path`.
fn entry_at(git: &gix::Repository, id: ObjectId, path: &str) -> Option<ObjectId> {
    let tree = git.find_commit(id).ok()?.tree().ok()?;
    Some(tree.lookup_entry_by_path(path).ok()??.object_id())
}

/// As for `git log`, a merge changes a path only if it differs from every parent's.
fn changes(git: &gix::Repository, commit: &gix::Commit, path: &str) -> bool {
    let own = entry_at(git, commit.id, path);
    let mut parents = commit.parent_ids().peekable();
    match parents.peek() {
        Some(_) => parents.all(|parent| entry_at(git, parent.detach(), path) != own),
        None => own.is_some(),
    }
}

impl Repo {
    /// A handle that remembers the objects that it has lately unpacked.
    fn git_with_cache(&self) -> gix::Repository {
        let mut git = self.git();
        git.object_cache_size_if_unset(4 << 20);
        git
    }

    /// The commits of `selection`, newest first.
    pub fn log(&self, selection: Selection) -> Result<Vec<Logged>, Error> {
        let git = self.git_with_cache();
        let ((tip, hidden), describer) = (ends(&git, selection.revision)?, Describer::of(&git));
        let walk = git
            .rev_walk([tip])
            .sorting(Sorting::ByCommitTime(Default::default()));
        let mut commits = Vec::new();
        for info in walk.with_hidden(hidden).all().map_err(failed)? {
            let commit = info.map_err(failed)?.object().map_err(failed)?;
            let logged = describer.describe(&commit)?;
            if commits.len() == selection.limit || Some(logged.committed) < selection.since {
                break;
            }
            if selection
                .path
                .is_none_or(|path| changes(&git, &commit, path))
            {
                commits.push(logged);
            }
        }
        Ok(commits)
    }

    /// For each of `commits`, its files with what `key` makes of the lines added to each. A merge
    /// has none.
    pub fn additions<K>(
        &self,
        commits: &[Logged],
        key: fn(&[u8]) -> Option<K>,
    ) -> Vec<Vec<(String, Vec<K>)>> {
        let git = self.git_with_cache();
        let of_commit = |logged: &Logged| {
            let id = ObjectId::from_hex(logged.id.as_bytes()).ok()?;
            let patch = Patch::of(&git, &git.find_commit(id).ok()?);
            let files = patch.0.into_iter();
            Some(
                files
                    .map(|(path, blobs)| (path, crate::patch::added_lines(&git, blobs, key)))
                    .collect(),
            )
        };
        commits
            .iter()
            .map(|it| of_commit(it).unwrap_or_default())
            .collect()
    }

    /// Where the lines of the file at `path`, given from the root, came from.
    pub fn blame(&self, path: &str) -> Result<Blame, Error> {
        let git = self.git_with_cache();
        let head = head(&git)?;
        let contents = self.text_to_blame(&git, head, path)?;
        let lines: Vec<_> = contents.lines().collect();
        let (mut blame, mut places) = (Blame::default(), HashMap::new());
        let describer = Describer::of(&git);
        for entry in hunks(&git, head, path, &contents)? {
            let id = entry.commit_id;
            let next = places.len();
            let origin = *places.entry(id).or_insert(next);
            if origin == next {
                let commit = (!id.is_null())
                    .then(|| describer.describe(&git.find_commit(id).map_err(failed)?));
                let former = entry.source_file_name.as_ref().map(ToString::to_string);
                blame.origins.push((
                    commit.transpose()?,
                    former.unwrap_or_else(|| path.to_owned()),
                ));
            }
            let numbered = lines
                .iter()
                .enumerate()
                .skip(entry.start_in_blamed_file as usize);
            blame.lines.extend(
                numbered
                    .take(entry.len.get() as usize)
                    .map(|(place, text)| BlamedLine {
                        number: place + 1,
                        text: text.to_vec(),
                        origin,
                    }),
            );
        }
        blame.lines.sort_by_key(|line| line.number);
        Ok(blame)
    }

    /// The file as the worktree has it, with the line ends that HEAD has; else as HEAD has it.
    fn text_to_blame(
        &self,
        git: &gix::Repository,
        head: ObjectId,
        path: &str,
    ) -> Result<Vec<u8>, Error> {
        let blob = entry_at(git, head, path).and_then(|id| git.find_blob(id).ok());
        let committed = blob
            .ok_or_else(|| Error::Untracked(path.to_owned()))?
            .take_data();
        let file = self.root.join(path);
        let is_plain =
            !file.is_symlink() && ctx_text::file::check_inside(&self.root, &file).is_ok();
        let contents = match is_plain.then(|| ctx_text::file::read(&file, MAX_BLAMED)) {
            Some(Ok(bytes)) if !committed.contains(&b'\r') => bytes.replace("\r\n", "\n"),
            Some(Ok(bytes)) => bytes,
            _ => committed,
        };
        if contents.iter().take(SNIFFED).any(|byte| *byte == 0) {
            return Err(Error::Binary(path.to_owned()));
        }
        Ok(contents)
    }
}

fn hunks(
    git: &gix::Repository,
    head: ObjectId,
    path: &str,
    contents: &[u8],
) -> crate::Result<Vec<gix::blame::BlameEntry>> {
    let options = gix::blame::Options {
        diff_algorithm: git.diff_algorithm().map_err(failed)?,
        ranges: gix::blame::BlameRanges::WholeFile,
        since: None,
        rewrites: Some(gix::diff::Rewrites::default()),
        debug_track_path: false,
    };
    let start = gix::blame::Start::Contents {
        first_suspect: head,
        contents: contents.into(),
    };
    let graph = git.commit_graph_if_enabled().map_err(failed)?;
    let mut cache = git.diff_resource_cache_for_tree_diff().map_err(failed)?;
    let objects = crate::shallow::Grafted::new(git);
    let outcome = gix::blame::file(&objects, start, graph, &mut cache, path.into(), options);
    Ok(outcome.map_err(failed)?.entries)
}
