//! Lists the sessions on this machine.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::spec::SPECS;
use crate::{Error, Homes, Source};

/// Which sessions are wanted.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The roots of a project's worktrees, its own first. Empty for every project.
    pub roots: Vec<PathBuf>,
    /// The sessions of sub-agents are wanted too.
    pub subagents: bool,
}

impl Scope {
    /// Which of the roots `folder` belongs to. A repository nested in one of them is another project.
    pub fn root_of(&self, folder: &Path) -> Option<usize> {
        let search = |folder: &Path| {
            let mut folders = folder
                .ancestors()
                .map(|folder| (self.roots.iter().position(|root| root == folder), folder));
            folders
                .find(|(root, folder)| root.is_some() || folder.join(".git").exists())?
                .0
        };
        search(folder).or_else(|| search(&folder.canonicalize().ok()?))
    }

    /// Whether an identified source is in scope.
    pub fn holds(&self, source: &Source) -> bool {
        let placed = || {
            source
                .about
                .folder
                .as_deref()
                .and_then(|folder| self.root_of(folder))
                .is_some()
        };
        (self.subagents || source.about.parent.is_none()) && (self.roots.is_empty() || placed())
    }
}

/// The outcome of looking for sessions.
#[derive(Debug, Default)]
pub struct Found {
    /// The most recently written first. Folder names only suggest a project; [`Found::confirmed`] checks.
    pub sources: Vec<Source>,
    /// The places that exist and were looked in.
    pub looked: Vec<PathBuf>,
    /// The places that exist and could not be read.
    pub problems: Vec<Error>,
    /// How many of one project folder's newest files are enough, if not all.
    pub(crate) enough: Option<usize>,
}

impl Found {
    /// Identifies the sources in parallel, a few at a time, and yields those that are in `scope`.
    pub fn confirmed<'a>(&'a self, scope: &'a Scope) -> impl Iterator<Item = Source> + 'a {
        let (mut rest, mut batch) = (self.sources.as_slice(), 4);
        let batches = std::iter::from_fn(move || {
            let (now, later) = rest.split_at(batch.min(rest.len()));
            (rest, batch) = (later, batch * 2);
            (!now.is_empty()).then_some(now)
        });
        let confirm = |source: &Source| {
            source
                .clone()
                .identified()
                .ok()
                .filter(|source| scope.holds(source))
        };
        batches.flat_map(move |batch| {
            batch
                .par_iter()
                .with_min_len(16)
                .filter_map(confirm)
                .collect::<Vec<_>>()
        })
    }

    /// Notes that `place` is looked in, if it exists.
    pub(crate) fn look(&mut self, place: &Path) -> bool {
        let exists = place.exists();
        self.looked.extend(exists.then(|| place.to_owned()));
        self.check(place);
        exists
    }

    /// Notes a folder that is there and cannot be listed.
    pub(crate) fn check(&mut self, folder: &Path) {
        let listed = ctx_text::file::optional(std::fs::read_dir(folder));
        self.problems
            .extend(listed.err().map(|error| Error::new(folder, error)));
    }
}

/// Lists the sessions that may be in `scope`, without reading a transcript.
pub fn find(homes: &Homes, scope: &Scope) -> Found {
    fill(Found::default(), homes, scope)
}

/// Like [`find`], but it may leave out all but the newest few hundred of a project.
pub fn find_recent(homes: &Homes, scope: &Scope) -> Found {
    fill(
        Found {
            enough: Some(500),
            ..Found::default()
        },
        homes,
        scope,
    )
}

fn fill(mut found: Found, homes: &Homes, scope: &Scope) -> Found {
    for spec in SPECS {
        (spec.find)(homes, scope, &mut found);
    }
    found.sources.retain(|source| source.size > 0);
    found
        .sources
        .sort_by_cached_key(|source| Reverse(source.modified));
    // Whoever wants the newest session must learn of one that is not to be had.
    let unreadable = |source: &Source| {
        Some(Error::new(
            &source.path,
            ctx_text::file::open(&source.path).err()?,
        ))
    };
    let problems: Vec<_> = found
        .sources
        .iter()
        .take(4)
        .filter_map(unreadable)
        .collect();
    if !problems.is_empty() {
        found
            .sources
            .retain(|source| problems.iter().all(|problem| problem.path != source.path));
        found.problems.extend(problems);
    }
    found
}

/// The names and paths in `folder`; none if it cannot be read.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| {
        (
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        )
    })
}

/// The files below `folder`, down to `depth` levels, whose names `wanted` accepts.
pub(crate) fn files(folder: &Path, depth: usize, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .max_depth(Some(depth))
        .build();
    walk.flatten()
        .filter(|entry| entry.depth() > 0 && wanted(&entry.file_name().to_string_lossy()))
        .map(ignore::DirEntry::into_path)
        .collect()
}
