//! The files that a session changed and read, and what git says of them now.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ctx_digest::{Digest, Mark};
use ctx_text::Clean;
use jiff::Timestamp;

use super::Evidence;
use crate::git::Git;
use ctx_sessions::Context;
use ctx_sessions::choice::{Choice, Chosen};
use ctx_sessions::roots::{Place, Roots};

/// No more of the uncommitted files than this are held against what commands named.
const MAX_DIRTY: usize = 500;
const MAX_READ: usize = 40;
/// Git is asked about no more of the submodules that a session worked in than this.
const MAX_SUBMODULES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileState {
    Uncommitted,
    Committed,
    /// It is not there any more.
    Missing,
    /// Git has nothing to say: the file is ignored, outside the project or back as it was, or there
    /// is no git.
    Unknown,
}

#[derive(Debug)]
pub(crate) struct Edit {
    /// From the root of the session's worktree, if it is within it.
    pub path: Clean,
    pub state: FileState,
    pub at: Option<Timestamp>,
    pub line: Option<usize>,
    /// Where it stands among the session's steps.
    pub order: u64,
    /// It was edited since the last request.
    pub is_of_last_turn: bool,
    /// It is the agent's own note, a scratch file or an edit that was thrown away, and no part of the work.
    pub is_aside: bool,
}

/// A file that was read, and not edited.
#[derive(Debug)]
pub(crate) struct Opened {
    pub path: Clean,
    pub line: Option<usize>,
    /// How many requests have come since.
    pub age: usize,
}

/// `path`, which was given in `folder`, from `root` if it is within it.
pub(crate) fn from_root(path: &str, folder: &Path, root: &Path) -> String {
    let full = ctx_shell::resolve(&folder.to_string_lossy(), path);
    ctx_files::path::below(&[root], Path::new(&full)).unwrap_or(full)
}

/// Whether `path` is in a folder for temporary files, or is one of an agent's own plans or notes.
pub(super) fn is_scratch(path: &str) -> bool {
    const TEMPORARY: &[&str] = &["/tmp/", "/private/", "/var/folders/", "/var/tmp/", "$"];
    const OF_WINDOWS: &[&str] = &[
        "/appdata/local/temp/",
        ":/windows/temp/",
        ":/temp/",
        ":/tmp/",
        "%temp%/",
        "%tmp%/",
    ];
    let lower = path.to_lowercase();
    is_agents_plan(path)
        || TEMPORARY.iter().any(|start| path.starts_with(start))
        || OF_WINDOWS.iter().any(|part| lower.contains(part))
}

fn is_agents_plan(path: &str) -> bool {
    is_in_hidden_folder_outside(path) && path.contains("/plans/")
}

/// Paths within the project are given from its root, so one with a root of its own is outside.
fn is_in_hidden_folder_outside(path: &str) -> bool {
    let has_root = path.starts_with(['/', '~']) || path.get(1..3) == Some(":/");
    has_root && path.contains("/.")
}

impl Edit {
    /// Whether it was made after a step of the session. A sub-agent's edit has only its time to go by.
    pub(super) fn is_after(&self, mark: Mark) -> bool {
        match self.order {
            0 => self.at > mark.at,
            order => order > mark.order,
        }
    }

    /// Its path without the folder.
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it is a plan in the agent's own folder.
    pub(crate) fn is_plan(&self) -> bool {
        self.is_aside && is_agents_plan(&self.path)
    }
}

/// Finds the worktree that each of a session's paths lies in.
pub(super) struct Locator<'a> {
    roots: &'a Roots,
    pub place: &'a Place,
    /// The folder that the session started in.
    pub folder: PathBuf,
    /// What paths are given from.
    root: PathBuf,
    /// The session has said where it ran.
    pub is_placed: bool,
    here: Option<&'a Git>,
    /// The other worktree that the session ran in, or last edited a file of.
    other: Option<Git>,
    /// The submodules that it edited or committed in, the innermost first.
    submodules: Vec<Git>,
}

fn submodules(context: Context, root: &Path, digest: &Digest) -> Vec<Git> {
    let edited = digest.files.edited();
    let committed = digest.commits.made.iter().map(|commit| &commit.folder);
    let paths: Vec<_> = committed.chain(edited.iter().map(|it| it.0)).collect();
    let mut roots = ctx_repo::submodules_of(root);
    roots.retain(|root| {
        paths
            .iter()
            .any(|it| Path::new(it.as_str()).starts_with(root))
    });
    let innermost_first = roots.iter().rev().take(MAX_SUBMODULES);
    innermost_first
        .filter_map(|root| Git::of_worktree(root, digest.started, context.deadline))
        .collect()
}

impl<'a> Locator<'a> {
    pub(super) fn new(
        context: Context<'a>,
        choice: &'a Choice,
        chosen: &Chosen,
        here: Option<&'a Git>,
    ) -> Self {
        let (roots, project_root) = (context.project.roots(), &context.project.root);
        let folder = chosen.about.folder.clone();
        let root = match &choice.place {
            Place::Here => project_root.clone(),
            Place::Worktree(root) => root.clone(),
            Place::Elsewhere => folder.clone().unwrap_or_default(),
        };
        let last_edit = chosen
            .digest
            .files
            .edited()
            .first()
            .map(|(path, _)| (*path).clone());
        let other = match (&choice.place, last_edit) {
            (Place::Here, Some(path)) if roots.scope.roots.len() > 1 => {
                roots.place_of(Path::new(path.as_str()))
            }
            (place, _) => place.clone(),
        };
        let other = match other {
            Place::Worktree(root) => {
                Git::of_worktree(&root, chosen.digest.started, context.deadline)
            }
            Place::Here | Place::Elsewhere => None,
        };
        let submodules = match choice.place {
            Place::Elsewhere => Vec::new(),
            _ => submodules(context, &root, &chosen.digest),
        };
        Self {
            submodules,
            roots,
            place: &choice.place,
            is_placed: folder.is_some(),
            folder: folder.unwrap_or_else(|| root.clone()),
            root,
            here: here.filter(|_| choice.place != Place::Elsewhere),
            other,
        }
    }

    /// The worktree that the session ran in.
    pub(super) fn own_git(&self) -> Option<&Git> {
        match self.place {
            Place::Here => self.here,
            Place::Worktree(_) => self.other.as_ref(),
            Place::Elsewhere => None,
        }
    }

    /// The root and the branch of the worktree that it went on to, without leaving its own folder.
    pub(super) fn other_worktree(&self) -> Option<(String, Option<String>)> {
        let other = self.other.as_ref().filter(|_| *self.place == Place::Here)?;
        let branch = other.repo.head().ok().and_then(|head| head.branch);
        Some((other.root().display().to_string(), branch))
    }

    /// Any worktree of the session's repository.
    pub(super) fn any_git(&self) -> Option<&Git> {
        self.own_git().or(self.here)
    }

    /// The submodule that holds the file or folder at `path`.
    pub(super) fn submodule_of(&self, path: &str) -> Option<&Git> {
        let mut all = self.submodules.iter();
        all.find(|git| Path::new(path).starts_with(git.root()))
    }

    /// `path` as it is shown.
    pub(super) fn shown(&self, path: &str) -> String {
        from_root(path, &self.folder, &self.root)
    }

    pub(super) fn is_in_repository(&self, folder: &str) -> bool {
        let folder = self.folder.join(folder);
        self.roots.place_of(&folder) != Place::Elsewhere
    }

    /// `path` as it is shown, and if git can speak for it, its worktree and its path from there.
    fn locate(&self, path: &str) -> (String, Option<(&Git, String)>) {
        let shown = from_root(path, &self.folder, &self.root);
        if let Some(git) = self.submodule_of(path) {
            return (
                shown,
                Some((git, from_root(path, &self.folder, git.root()))),
            );
        }
        let full = Path::new(path);
        if let Some(other) = &self.other
            && let Some(inside) = ctx_files::path::below(&[other.root()], full)
        {
            return (shown, Some((other, inside)));
        }
        if !ctx_shell::is_absolute(&shown) {
            return (shown.clone(), self.own_git().map(|git| (git, shown)));
        }

        // It may be this worktree's all the same, under a former name or seen from another one.
        let root = self.roots.own_root_of(full);
        let inside = root.and_then(|root| ctx_files::path::below(&[root], full));
        let Some(inside) = inside.filter(|_| *self.place != Place::Elsewhere) else {
            return (shown, None);
        };
        let shown = if *self.place == Place::Here {
            inside.clone()
        } else {
            shown
        };
        (shown, self.here.map(|git| (git, inside)))
    }

    fn edit(&self, path: &Clean, mark: Mark, digest: &Digest) -> Edit {
        let (shown, located) = self.locate(path);
        let state = match located {
            Some((git, path)) if git.is_dirty(&path) => FileState::Uncommitted,
            Some((git, path)) if git.has_committed(&path, mark.at) => FileState::Committed,
            Some((git, path)) if git.root().join(&path).symlink_metadata().is_err() => {
                FileState::Missing
            }
            _ => FileState::Unknown,
        };
        Edit {
            is_aside: state == FileState::Unknown
                && (is_scratch(&shown) || digest.files.was_discarded(path)),
            path: Clean::new(&shown),
            state,
            at: mark.at,
            line: digest.line(mark),
            order: mark.order,
            is_of_last_turn: mark.turn == digest.requests,
        }
    }

    /// The most recently edited first. Edits that were made by commands come last.
    pub(super) fn edits(&self, evidence: &Evidence) -> Vec<Edit> {
        let digest = evidence.digest;
        let own = digest.files.edited().into_iter();
        let mut edits: Vec<_> = own
            .map(|(path, mark)| self.edit(path, mark, digest))
            .collect();
        let asked = digest.turn.request.as_ref().and_then(|it| it.mark.at);
        for child in evidence.subagents {
            for (path, mark) in child.files.edited() {
                let edit = Edit {
                    line: None,
                    order: 0,
                    is_of_last_turn: asked.is_some() && mark.at >= asked,
                    ..self.edit(path, mark, child)
                };
                edits.insert(edits.partition_point(|known| known.at >= mark.at), edit);
            }
        }
        if let Some(git) = self.own_git() {
            for (named, mark) in digest.files.named_by_commands() {
                let named = from_root(named, &self.folder, &self.root);
                let dirty = git.dirty.iter().take(MAX_DIRTY);
                let changed = dirty
                    .filter(|file| !named.is_empty() && ctx_shell::is_within(&file.path, &named));
                let full = changed.map(|file| git.root().join(&file.path));
                edits.extend(
                    full.map(|path| self.edit(&Clean::new(&path.to_string_lossy()), mark, digest)),
                );
                let full = git.root().join(&named);
                if full.starts_with(git.root()) && full.is_file() {
                    let edit = self.edit(&Clean::new(&full.to_string_lossy()), mark, digest);
                    // Unless git has seen a change, it is a log or was written as it had been.
                    let is_aside = edit.state == FileState::Unknown;
                    edits.push(Edit { is_aside, ..edit });
                }
            }
        }
        let mut seen = HashSet::new();
        edits.retain(|edit| seen.insert(edit.path.clone()));
        edits
    }

    /// The files that were lately read and not edited, the latest first.
    pub(super) fn lately_read(&self, evidence: &Evidence) -> Vec<Opened> {
        let files = &evidence.digest.files;
        let edited: HashSet<_> = files.edited().into_iter().map(|(path, _)| path).collect();
        let changed = files.named_by_commands();
        let mut opened = Vec::new();
        for (path, mark) in files.lately_read() {
            if edited.contains(path) || opened.len() == MAX_READ {
                continue;
            }
            let shown = from_root(path, &self.folder, &self.root);
            let is_aside = is_scratch(&shown) || is_in_hidden_folder_outside(&shown);
            let may_have_moved = changed.iter().any(|(named, later)| {
                later.order > mark.order && ctx_shell::is_within(path, named)
            });
            if !is_aside && !may_have_moved {
                opened.push(Opened {
                    path: Clean::new(&shown),
                    line: evidence.line(mark),
                    age: evidence.digest.requests - mark.turn,
                });
            }
        }
        opened
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn temporary_files_and_plans_of_windows_are_scratch() {
        for (path, expected) in [
            (r"C:\Users\ann\AppData\Local\Temp\try.py", true),
            (r"C:\Users\ann\.claude\plans\fares.md", true),
            (r"C:\Users\ann\shop\temp\fares.py", false),
            (r"C:\Users\ann\shop\.github\plans\fares.md", false),
        ] {
            let root = Path::new(r"C:\Users\ann\shop");
            assert_eq!(is_scratch(&from_root(path, root, root)), expected, "{path}");
        }
    }
}
