//! The commit behind each line of a file.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use gix::ObjectId;
use gix::blame::{BlameEntry, Start};
use gix::bstr::ByteSlice;
use gix::diff::Rewrites;

use crate::log::{Describer, Error, Logged};
use crate::objects::{MAX_VERSION, Objects, Obstacle};
use crate::trees::entry_at;
use crate::{Repo, failed, ignored};

/// Git takes a file for binary if it has a zero among this many bytes.
const SNIFFED: usize = 8_000;
const MAX_LINES: usize = 500_000;

/// Where the lines of a file came from.
#[derive(Debug, Default)]
pub struct Blame {
    /// Each commit, or `None` for what is not committed, with the file's path at that time.
    pub origins: Vec<(Option<Logged>, String)>,
    /// The file as it is in the worktree.
    pub text: Vec<u8>,
    /// For each line, its place in `origins`.
    pub origin_of_line: Vec<usize>,
    /// A file that it may have been renamed from is missing or too large, so no rename was followed.
    pub ignores_renames: bool,
}

impl Blame {
    /// The bytes of each line, without its end.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.text.lines()
    }
}

impl Repo {
    /// Where the lines of the file at `path`, given from the root, came from.
    pub fn blame(&self, path: &str) -> Result<Blame, Error> {
        let git = self.git_with_cache();
        let head = self.head_id(&git)?.ok_or(Error::NoCommits)?;
        let text = self.text_to_blame(&git, head, path)?;
        let mut blame = Blame::default();
        let start = || Start::Contents {
            first_suspect: head,
            contents: text.as_slice().into(),
        };
        let mut lines = match origins(&git, start(), path, Some(Default::default())) {
            Err(Error::Missing(_) | Error::TooLarge(_)) => {
                blame.ignores_renames = true;
                origins(&git, start(), path, None)?
            }
            lines => lines?,
        };
        let rewrites = (!blame.ignores_renames).then(Default::default);
        look_past(
            &git,
            &ignored::revisions(&git, &self.root),
            rewrites,
            &mut lines,
        );

        let describer = Describer::of(&git);
        let mut places = HashMap::new();
        for line in lines {
            let id = line.commit;
            let origin = *places.entry(id).or_insert(blame.origins.len());
            if origin == blame.origins.len() {
                let commit = (!id.is_null())
                    .then(|| describer.describe(&git.find_commit(id).map_err(failed)?));
                blame
                    .origins
                    .push((commit.transpose()?, line.path.to_string()));
            }
            blame.origin_of_line.push(origin);
        }
        blame.origin_of_line.resize(text.lines().count(), 0);
        blame.text = text;
        Ok(blame)
    }

    /// The file as the worktree has it, with the line ends that HEAD has; else as HEAD has it.
    fn text_to_blame(
        &self,
        git: &gix::Repository,
        head: ObjectId,
        path: &str,
    ) -> Result<Vec<u8>, Error> {
        let missing = || Error::Missing(path.to_owned());
        let blob = entry_at(git, head, path)
            .map_err(|_| missing())?
            .filter(|entry| entry.mode.is_blob_or_symlink())
            .ok_or_else(|| Error::Untracked(path.to_owned()))?;
        let file = self.root.join(path);
        let is_plain = !file.is_symlink() && ctx_files::check_inside(&self.root, &file).is_ok();
        let is_large_on_disk = is_plain && file.metadata().is_ok_and(|it| it.len() > MAX_VERSION);
        let size = git.find_header(blob.id).map_err(|_| missing())?.size();
        if is_large_on_disk || size > MAX_VERSION {
            return Err(Error::TooLarge(path.to_owned()));
        }

        let committed = git.find_blob(blob.id).map_err(failed)?.take_data();
        let text = match is_plain.then(|| ctx_files::read(&file, MAX_VERSION)) {
            Some(Ok(bytes)) if !committed.contains(&b'\r') => bytes.replace("\r\n", "\n"),
            Some(Ok(bytes)) => bytes,
            _ => committed,
        };
        if text.iter().take(SNIFFED).any(|byte| *byte == 0) {
            return Err(Error::Binary(path.to_owned()));
        }
        if text.lines().count() > MAX_LINES {
            return Err(Error::TooLarge(path.to_owned()));
        }
        Ok(text)
    }
}

/// A line as the commit that brought it had it.
#[derive(Clone)]
struct Origin {
    commit: ObjectId,
    path: Rc<str>,
    /// Its index in that version of the file.
    line: usize,
}

/// Gives the `lines` that came from `ignored` commits the origins that they had before. Where the
/// history cannot be read, they keep their commit.
fn look_past(
    git: &gix::Repository,
    ignored: &HashSet<ObjectId>,
    rewrites: Option<Rewrites>,
    lines: &mut [Origin],
) {
    let mut known = HashMap::new();
    for line in lines {
        while ignored.contains(&line.commit) {
            let before = known
                .entry((line.commit, Rc::clone(&line.path)))
                .or_insert_with(|| origins_before(git, line, rewrites).unwrap_or_default());
            match before.get(&line.line) {
                Some(older) => *line = older.clone(),
                None => break,
            }
        }
    }
}

/// The earlier origins of the lines that the commit of `changed` changed in its file, by index.
fn origins_before(
    git: &gix::Repository,
    changed: &Origin,
    rewrites: Option<Rewrites>,
) -> Option<HashMap<usize, Origin>> {
    let commit = git.find_commit(changed.commit).ok()?;
    let parent = commit.parent_ids().next()?.detach();
    let old = version(git, parent, &changed.path)?;
    let new = version(git, changed.commit, &changed.path)?;
    let older = origins(git, Start::Commit(parent), &changed.path, rewrites).ok()?;
    let former = ignored::former_lines(&old, &new).into_iter();
    Some(
        former
            .filter_map(|(line, was)| Some((line, older.get(was)?.clone())))
            .collect(),
    )
}

fn version(git: &gix::Repository, commit: ObjectId, path: &str) -> Option<Vec<u8>> {
    let id = entry_at(git, commit, path).ok()??.id;
    if git.find_header(id).ok()?.size() > MAX_VERSION {
        return None;
    }
    Some(git.find_blob(id).ok()?.take_data())
}

/// The origin of each line of the file at `path`.
fn origins(
    git: &gix::Repository,
    start: Start,
    path: &str,
    rewrites: Option<Rewrites>,
) -> Result<Vec<Origin>, Error> {
    let mut entries = hunks(git, start, path, rewrites)?;
    entries.sort_by_key(|entry| entry.start_in_blamed_file);
    let mut lines = Vec::new();
    for entry in entries {
        let former = entry.source_file_name.as_ref().map(ToString::to_string);
        let path: Rc<str> = former.as_deref().unwrap_or(path).into();
        lines.extend(entry.range_in_source_file().map(|line| Origin {
            commit: entry.commit_id,
            path: Rc::clone(&path),
            line,
        }));
    }
    Ok(lines)
}

fn hunks(
    git: &gix::Repository,
    start: Start,
    path: &str,
    rewrites: Option<Rewrites>,
) -> Result<Vec<BlameEntry>, Error> {
    let options = gix::blame::Options {
        diff_algorithm: git.diff_algorithm().map_err(failed)?,
        ranges: gix::blame::BlameRanges::WholeFile,
        since: None,
        rewrites,
        debug_track_path: false,
    };
    let graph = git.commit_graph_if_enabled().map_err(failed)?;
    let mut cache = git.diff_resource_cache_for_tree_diff().map_err(failed)?;
    let objects = Objects::new(git);
    let outcome = gix::blame::file(&objects, start, graph, &mut cache, path.into(), options);
    match objects.obstacle() {
        Some(Obstacle::Missing) => Err(Error::Missing(path.to_owned())),
        Some(Obstacle::TooLarge) => Err(Error::TooLarge(path.to_owned())),
        None => Ok(outcome.map_err(failed)?.entries),
    }
}
