//! The commit behind each line of a file.

use std::collections::HashMap;

use gix::ObjectId;
use gix::blame::BlameEntry;
use gix::bstr::ByteSlice;

use crate::log::{Describer, Error, Logged};
use crate::objects::{MAX_VERSION, Objects, Obstacle};
use crate::trees::entry_at;
use crate::{Repo, failed};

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
        let mut blame = Blame {
            origin_of_line: vec![0; text.lines().count()],
            ..Blame::default()
        };
        let entries = match hunks(&git, head, path, &text, Some(Default::default())) {
            Err(Error::Missing(_) | Error::TooLarge(_)) => {
                blame.ignores_renames = true;
                hunks(&git, head, path, &text, None)?
            }
            entries => entries?,
        };
        blame.text = text;

        let describer = Describer::of(&git);
        let mut places = HashMap::new();
        for entry in entries {
            let id = entry.commit_id;
            let origin = *places.entry(id).or_insert(blame.origins.len());
            if origin == blame.origins.len() {
                let commit = (!id.is_null())
                    .then(|| describer.describe(&git.find_commit(id).map_err(failed)?));
                let former = entry.source_file_name.as_ref().map(ToString::to_string);
                let name = former.unwrap_or_else(|| path.to_owned());
                blame.origins.push((commit.transpose()?, name));
            }
            if let Some(lines) = blame.origin_of_line.get_mut(entry.range_in_blamed_file()) {
                lines.fill(origin);
            }
        }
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

fn hunks(
    git: &gix::Repository,
    head: ObjectId,
    path: &str,
    text: &[u8],
    rewrites: Option<gix::diff::Rewrites>,
) -> Result<Vec<BlameEntry>, Error> {
    let options = gix::blame::Options {
        diff_algorithm: git.diff_algorithm().map_err(failed)?,
        ranges: gix::blame::BlameRanges::WholeFile,
        since: None,
        rewrites,
        debug_track_path: false,
    };
    let start = gix::blame::Start::Contents {
        first_suspect: head,
        contents: text.into(),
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
