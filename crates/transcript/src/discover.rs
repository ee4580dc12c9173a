//! Lists the sessions on this machine.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;

use crate::listing::{self, Listed};
use crate::spec::{SPECS, Spec};
use crate::{Error, Homes, Source, cloned, database, placing, spelling};

/// Which sessions are wanted.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The roots of a project's worktrees, its own first. Empty for every project.
    pub roots: Vec<PathBuf>,
    /// The sessions of sub-agents are wanted too.
    pub subagents: bool,
    /// Only the session whose id starts with this is wanted, so a listing may pass over others' files.
    pub session: Option<String>,
}

impl Scope {
    /// The same, narrowed to the session whose id starts as `id` does.
    #[must_use]
    pub fn of_session(&self, id: &str) -> Self {
        /// This much of an id is all that some agents put in a file's name.
        const IN_A_NAME: usize = 8;
        Self {
            session: Some(id[..id.floor_char_boundary(IN_A_NAME)].to_owned()),
            ..self.clone()
        }
    }

    /// Whether a file or a folder with this name, or a session with this id, may be a wanted one.
    pub fn may_name(&self, name: &str) -> bool {
        self.session.as_ref().is_none_or(|id| name.contains(id))
    }

    /// Which of the roots `folder` belongs to. A repository nested in one of them is another project.
    pub fn root_of(&self, folder: &Path) -> Option<usize> {
        self.root_as_spelt(folder)
            .or_else(|| self.root_as_spelt(&ctx_files::path::resolved(folder)?))
            .or_else(|| self.root_in_another_spelling(folder))
    }

    fn root_as_spelt(&self, folder: &Path) -> Option<usize> {
        let place_of = |above: &Path| self.roots.iter().position(|root| root == above);
        let place = folder.ancestors().find_map(place_of)?;
        let mut between = folder.ancestors().take_while(|it| *it != self.roots[place]);
        (!between.any(|it| it.join(".git").exists())).then_some(place)
    }

    fn root_in_another_spelling(&self, folder: &Path) -> Option<usize> {
        if !ctx_files::path::is_other_spelling_possible(folder) {
            return None;
        }
        let folder = ctx_files::path::common(folder);
        let roots: Vec<_> = self
            .roots
            .iter()
            .map(|it| ctx_files::path::common(it))
            .collect();
        let mut folders = folder.ancestors();
        folders.find_map(|folder| roots.iter().position(|root| root == folder))
    }

    /// Whether sessions that ran in `folder`, which may be unknown, are worth listing.
    pub(crate) fn may_hold(&self, folder: Option<&Path>) -> bool {
        let is_wanted = |folder: &Path| self.root_of(folder).is_some() || self.is_near(folder);
        self.roots.is_empty() || folder.is_some_and(is_wanted)
    }

    /// Whether a session may work on the project from `folder`, which is none of its own: a folder
    /// above it, or its path inside a container.
    fn is_near(&self, folder: &Path) -> bool {
        let is_above = |root: &PathBuf| root != folder && root.starts_with(folder);
        (folder.parent().is_some() && self.roots.iter().any(is_above))
            || self.container_of(folder).is_some()
    }

    /// The path that the project has inside a container, if `folder` is that or lies in it.
    pub fn container_of(&self, folder: &Path) -> Option<PathBuf> {
        let root = self.roots.first()?;
        // This spares reading the container's settings for most of a machine's sessions.
        if folder.components().nth(1) == root.components().nth(1) && folder.exists() {
            return None;
        }
        let mut mounts = placing::in_container(root).into_iter();
        // A folder that this machine has is another project.
        mounts.find(|mount| folder.starts_with(mount) && !mount.exists())
    }

    /// Whether an identified source that is not in scope may have worked on the project all the same.
    pub fn borders(&self, source: &Source) -> bool {
        let mut open = source.window.iter().flatten();
        let folder = source.about.folder.as_deref();
        open.any(|it| self.root_of(it).is_some()) || folder.is_some_and(|it| self.is_near(it))
    }

    /// The folders in `parent` that are named after the path of a root, or of a folder below or
    /// [near](Self::is_near) one.
    pub(crate) fn folders_in(&self, parent: &Path) -> Vec<PathBuf> {
        let mut folders = self.own_and_near_folders_in(parent);
        folders.own.append(&mut folders.near);
        folders.own
    }

    /// Like [`Self::folders_in`], with the two kinds apart.
    pub(crate) fn own_and_near_folders_in(&self, parent: &Path) -> Folders {
        // Agents cut a longer name, and add a hash.
        const SURELY_KEPT: usize = 150;
        let mut starts = dashed_names(self.roots.iter().map(PathBuf::as_path));
        for start in &mut starts {
            start.truncate(SURELY_KEPT);
        }
        let root = self.roots.first();
        let mounts = root.map(|it| placing::in_container(it)).unwrap_or_default();
        let above = root.into_iter().flat_map(|root| root.ancestors());
        let near = dashed_names(above.chain(mounts.iter().map(PathBuf::as_path)));

        let mut folders = Folders::default();
        for (name, folder) in entries(parent) {
            let name = spelling::dashed(&name);
            if starts.is_empty() || starts.iter().any(|start| name.starts_with(start)) {
                folders.own.push(folder);
            } else if !name.is_empty() && near.contains(&name) {
                folders.near.push(folder);
            }
        }
        folders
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

/// The folders in which an agent files the sessions of a project, and those from near it.
#[derive(Default)]
pub(crate) struct Folders {
    pub own: Vec<PathBuf>,
    pub near: Vec<PathBuf>,
}

fn dashed_names<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let variants = paths.flat_map(spelling::variants);
    variants.map(|path| spelling::dashed(&path)).collect()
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
    /// Older files are not wanted.
    pub(crate) since: Option<Timestamp>,
    /// The files that exist, and were left out for their number or their age.
    pub left_out: Vec<PathBuf>,
    /// When the newest of them was written.
    pub newest_left_out: Option<Timestamp>,
}

impl Found {
    fn of_recent(since: Option<Timestamp>) -> Self {
        Self {
            enough: Some(500),
            since,
            ..Self::default()
        }
    }

    /// An empty one with the same limits.
    fn alike(&self) -> Self {
        Self {
            enough: self.enough,
            since: self.since,
            ..Self::default()
        }
    }

    fn append(&mut self, mut other: Self) {
        // Most sessions are one agent's, and are not copied.
        if self.sources.is_empty() {
            std::mem::swap(&mut self.sources, &mut other.sources);
        }
        self.sources.append(&mut other.sources);
        self.looked.append(&mut other.looked);
        self.problems.append(&mut other.problems);
        self.left_out.append(&mut other.left_out);
        self.newest_left_out = self.newest_left_out.max(other.newest_left_out);
    }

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
        if exists {
            self.looked.push(place.to_owned());
            self.check(place);
        }
        exists
    }

    /// Adds the transcripts at those of `paths` that exist.
    pub(crate) fn add_files(
        &mut self,
        spec: &'static Spec,
        paths: impl IntoIterator<Item = PathBuf>,
    ) {
        self.add(spec, listing::each(paths.into_iter().collect()));
    }

    /// Adds the transcripts that were listed.
    pub(crate) fn add(&mut self, spec: &'static Spec, files: Vec<Listed>) {
        let source = |file| Source::file(spec, file);
        match files.len() {
            ..listing::MANY => self.sources.extend(files.into_iter().map(source)),
            _ => self.sources.par_extend(files.into_par_iter().map(source)),
        }
    }

    /// Keeps up to `most` of `files`, which are newest first, and none that is older than is wanted.
    pub(crate) fn newest_of(&mut self, mut files: Vec<Listed>, most: Option<usize>) -> Vec<Listed> {
        let recent = files.partition_point(|file| Some(file.modified) >= self.since);
        let kept = most.map_or(recent, |most| most.min(recent));
        let newest_left_out = files.get(kept).map(|file| file.modified);
        self.newest_left_out = self.newest_left_out.max(newest_left_out);
        let left_out = files.drain(kept..).map(|file| file.path);
        self.left_out.extend(left_out.map(ctx_files::path::native));
        files
    }

    /// Adds the sessions of the database at `path`, if there is one.
    pub(crate) fn add_rows(&mut self, spec: &'static Spec, path: &Path) {
        if let Some(rows) = &spec.format.database {
            self.add_shared(spec, path, || {
                (rows.sessions)(spec, &database::open(path)?, path)
            });
        }
    }

    /// Adds the sessions that `list` finds in the file at `path`, if there is one.
    pub(crate) fn add_shared<E: std::fmt::Display>(
        &mut self,
        spec: &Spec,
        path: &Path,
        list: impl FnOnce() -> Result<Vec<Source>, E>,
    ) {
        if !path.is_file() {
            return;
        }
        if spec.format.is_in_project
            && let Err(why) = cloned::check(path)
        {
            tracing::debug!(?path, why, "passed over a transcript in the project");
            return;
        }
        if !self.looked.iter().any(|place| path.starts_with(place)) {
            self.looked.push(path.to_owned());
        }
        let listed = ctx_files::contain(|| list().map_err(|error| error.to_string()));
        match listed.unwrap_or_else(|panic| Err(panic.to_string())) {
            Ok(sessions) => self.sources.extend(sessions),
            Err(error) => {
                let cause = format!("cannot list its sessions: {error}");
                self.problems.push(Error::new(path, cause));
            }
        }
    }

    /// Notes a folder that is there and cannot be listed.
    pub(crate) fn check(&mut self, folder: &Path) {
        let listed = ctx_files::optional(std::fs::read_dir(folder));
        self.problems
            .extend(listed.err().map(|error| Error::new(folder, error)));
    }
}

/// Lists the sessions that may be in `scope`, without reading a transcript.
pub fn find(homes: &Homes, scope: &Scope) -> Found {
    fill(Found::default(), SPECS, homes, scope)
}

/// Like [`find`], but it may leave out all but the newest few hundred of a project, and what was
/// written before `since`.
pub fn find_recent(homes: &Homes, scope: &Scope, since: Option<Timestamp>) -> Found {
    fill(Found::of_recent(since), SPECS, homes, scope)
}

impl Spec {
    /// Like [`find`], for this agent alone.
    pub fn find_all(&'static self, homes: &Homes, scope: &Scope) -> Found {
        fill(Found::default(), &[self], homes, scope)
    }

    /// Like [`find_recent`], for this agent alone.
    pub fn find_recent(&'static self, homes: &Homes, scope: &Scope) -> Found {
        fill(Found::of_recent(None), &[self], homes, scope)
    }
}

fn fill(mut found: Found, specs: &[&Spec], homes: &Homes, scope: &Scope) -> Found {
    // Each agent is given a `Found` of its own.
    let list = |spec: &&Spec| {
        let mut own = found.alike();
        if let Err(panic) = ctx_files::contain(|| (spec.find)(homes, scope, &mut own)) {
            let cause = format!("cannot list the sessions of {}: {panic}", spec.agent.id);
            own.problems.push(Error::new(homes.home(), cause));
        }
        own
    };
    // Most agents are not there, so this is not worth starting threads for.
    let lists: Vec<_> = match rayon::current_thread_index() {
        Some(_) => specs.par_iter().with_max_len(1).map(list).collect(),
        None => specs.iter().map(list).collect(),
    };
    for list in lists {
        found.append(list);
    }
    found.sources.retain(|source| source.size > 0);
    crate::kept::add_missing(&mut found, specs, homes, scope);
    found
        .sources
        .sort_by_cached_key(|source| Reverse(source.modified));
    // Whoever wants the newest session must learn of one that is not to be had.
    let unreadable = |source: &Source| {
        Some(Error::new(
            &source.path,
            ctx_files::open(&source.path).err()?,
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

/// The name of the folder that lies `levels` above the file at `path`.
pub(crate) fn folder_name(path: &Path, levels: usize) -> Option<String> {
    let name = path.ancestors().nth(levels)?.file_name()?;
    Some(name.to_string_lossy().into_owned())
}
