//! Where a project keeps its changes: ours in `.context/changes/`, and Comet's wherever its settings say.

use std::path::{Path, PathBuf};

use ctx_files as file;
use ctx_files::fields::Fields;
use ctx_store::{Problem, Store};
use ctx_text::Complaint;

use crate::change::{Change, Kind};
use crate::{Error, Field, Result};

pub(crate) const CHANGES: &str = "changes";
pub(crate) const ARCHIVE: &str = "archive";
const COMET_SETTINGS: &str = ".comet/config.yaml";

/// The folder that changes' paths start from. Nothing outside it is read or listed.
#[derive(Clone, Debug)]
pub(crate) struct Root(pub PathBuf);

impl Root {
    pub(crate) fn text(&self, path: &str) -> Result<Option<String>, Problem> {
        let path = self.0.join(path);
        let read = file::read_text_inside(&self.0, &path);
        file::optional(read).map_err(|error| Problem::new(&path, error))
    }

    /// The text of a file that can be read and is not blank.
    pub(crate) fn filled(&self, path: &str) -> Option<String> {
        self.text(path).ok()?.filter(|text| !text.trim().is_empty())
    }

    /// Where `path` is on disk, unless it leads out of the root.
    pub(crate) fn inside(&self, path: &str) -> Option<PathBuf> {
        let path = self.0.join(path);
        file::check_inside(&self.0, &path).ok()?;
        Some(path)
    }

    pub(crate) fn has_file(&self, path: &str) -> bool {
        self.inside(path).is_some_and(|path| path.is_file())
    }

    /// The names of the folders in `path`, sorted, without hidden ones and those that a command would
    /// take for an option.
    pub(crate) fn folders(&self, path: &str) -> Vec<String> {
        let Some(Ok(entries)) = self.inside(path).map(std::fs::read_dir) else {
            return Vec::new();
        };
        let is_folder = |entry: &std::fs::DirEntry| match entry.file_type() {
            Ok(kind) if !kind.is_symlink() => kind.is_dir(),
            _ => file::check_inside(&self.0, &entry.path()).is_ok() && entry.path().is_dir(),
        };
        let mut names: Vec<_> = entries
            .flatten()
            .filter(is_folder)
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| !name.starts_with(['.', '-']))
            .collect();
        names.sort_unstable();
        names
    }
}

/// A change's folder, whether or not its state can be read.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The name of the folder, without the date that it gets in the archive.
    pub name: String,
    /// Which tool the change belongs to.
    pub kind: Kind,
    /// From the root.
    pub folder: String,
    pub(crate) root: Root,
    pub(crate) in_archive: bool,
}

impl Entry {
    /// Where the change's folder is on disk.
    pub fn path(&self) -> PathBuf {
        self.root.0.join(&self.folder)
    }

    /// Whether it is in the archive, or a change of its name is.
    pub(crate) fn has_archive_folder(&self) -> bool {
        let parent = self
            .folder
            .rsplit_once('/')
            .map_or("", |(parent, _)| parent);
        self.in_archive
            || self
                .root
                .folders(&format!("{parent}/{ARCHIVE}"))
                .iter()
                .any(|name| undated(name) == self.name)
    }
}

/// A folder's name without its date, and without the number that a second one of the same day has after it.
fn undated(name: &str) -> &str {
    let is_dated = name
        .get(..10)
        .is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok());
    name.get(11..).filter(|_| is_dated).map_or(name, |rest| {
        rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-')
    })
}

/// Whether `branch` is gone, and the last commit holds a `state_file` that is bound to it. That file can
/// only have come here with the branch's work.
fn has_landed(root: &Path, branch: &str, state_file: &Path) -> bool {
    let Ok(repo) = ctx_repo::Repo::open(root) else {
        return false;
    };
    let committed = || {
        let file = repo.committed_file(&repo.relative(state_file)?)?;
        let bytes = repo.contents([file], file::MAX_DOCUMENT).ok()?.pop()??;
        crate::native::parse(&ctx_files::decode(&bytes)).ok()
    };
    !repo.has_branch(branch)
        && committed().is_some_and(|state| state.is(Field::BoundBranch, branch))
}

/// The places in one project where changes are kept.
pub struct Workspace {
    /// Each folder of changes.
    places: Vec<(Kind, Root, String)>,
    comet: Root,
    /// False if Comet's settings turn off resuming from plain messages.
    pub(crate) resumes: bool,
    /// The root of the worktree, if merges are followed.
    worktree: Option<PathBuf>,
    /// Why Comet's settings could not be read, if they could not.
    pub problems: Vec<Problem>,
}

impl Workspace {
    /// `folder` is where the user is, within the project at `root`.
    pub fn new(store: &Store, root: &Path, folder: &Path) -> Self {
        let configured = folder
            .ancestors()
            .take_while(|above| above.starts_with(root))
            .find(|above| above.join(COMET_SETTINGS).exists());
        let comet = Root(configured.unwrap_or(root).to_owned());
        let own = (
            Kind::Ctx,
            Root(store.project().to_owned()),
            format!("{}/{CHANGES}", ctx_store::FOLDER),
        );
        let mut workspace = Self {
            places: vec![own],
            comet,
            resumes: true,
            worktree: None,
            problems: Vec::new(),
        };
        let mut folders = vec![
            "openspec/changes".to_owned(),
            "docs/openspec/changes".to_owned(),
        ];
        if configured.is_some()
            && let Err(problem) = workspace.configure(&mut folders)
        {
            workspace.problems.push(problem);
        }
        let kind = if configured.is_some() {
            Kind::Comet
        } else {
            Kind::Unconfigured
        };
        workspace.places.extend(
            folders
                .into_iter()
                .map(|folder| (kind, workspace.comet.clone(), folder)),
        );
        workspace
    }

    /// The same workspace, in which a change is no longer bound to a branch that was merged into the
    /// checked-out one and deleted. `root` is that of the worktree.
    #[must_use]
    pub fn following_merges(self, root: &Path) -> Self {
        Self {
            worktree: Some(root.to_owned()),
            ..self
        }
    }

    pub(crate) fn subject_of(&self, commit: &str) -> Option<String> {
        ctx_repo::Repo::open(self.worktree.as_ref()?)
            .ok()?
            .subject_of(commit)
    }

    fn read(&self, entry: Entry) -> Result<Change, Problem> {
        let mut change = Change::read(entry)?;
        if let (Some(root), Some(branch)) = (&self.worktree, change.state.get(Field::BoundBranch))
            && change.entry.kind == Kind::Ctx
            && !change.is_done()
            && has_landed(root, branch, &change.state_path())
        {
            change.state.clear(&[Field::BoundBranch]);
        }
        Ok(change)
    }

    fn configure(&mut self, folders: &mut Vec<String>) -> Result<(), Problem> {
        let text = self.comet.text(COMET_SETTINGS)?.unwrap_or_default();
        let mut read = || {
            let fields = Fields::parse(&text, 1)?;
            self.resumes = fields.flag("ambient_resume")?.unwrap_or(true);
            // A project that has changed its layout may have changes in both; the configured one is looked in first.
            if fields
                .nested("classic")?
                .text("artifact_layout")?
                .is_some_and(|layout| layout.eq_ignore_ascii_case("docs"))
            {
                folders.reverse();
            }
            let native = fields
                .nested("native")?
                .text("artifact_root")?
                .and_then(|root| Field::Plan.normal(&root).ok());
            let roots = native.map_or_else(
                || vec!["docs".to_owned(), ".".to_owned()],
                |root| vec![root],
            );
            folders.extend(roots.iter().map(|root| {
                format!("{}/comet/changes", root.trim_end_matches('/'))
                    .trim_start_matches("./")
                    .to_owned()
            }));
            Ok(())
        };
        read().map_err(|fault| Problem::at(self.comet.0.join(COMET_SETTINGS), fault))
    }

    fn entries(&self, in_archive: bool) -> impl Iterator<Item = Entry> {
        self.places.iter().flat_map(move |(kind, root, folder)| {
            let folder = if in_archive {
                format!("{folder}/{ARCHIVE}")
            } else {
                folder.clone()
            };
            let names = root
                .folders(&folder)
                .into_iter()
                .filter(|name| name != ARCHIVE);
            let entry = move |name: String| Entry {
                folder: format!("{folder}/{name}"),
                name: if in_archive {
                    undated(&name).to_owned()
                } else {
                    name
                },
                kind: *kind,
                root: root.clone(),
                in_archive,
            };
            names.map(entry).filter_map(Entry::confirmed)
        })
    }

    /// The changes that are not done, each with its state or why that cannot be read.
    pub fn active(&self) -> Vec<(Entry, Result<Change, Problem>)> {
        let read = self
            .entries(false)
            .map(|entry| (entry.clone(), self.read(entry)));
        read.filter(|(_, change)| !change.as_ref().is_ok_and(Change::is_done))
            .collect()
    }

    /// The changes in the archive folders, each with its state or why that cannot be read.
    pub fn archived(&self) -> Vec<(Entry, Result<Change, Problem>)> {
        self.entries(true)
            .map(|entry| (entry.clone(), self.read(entry)))
            .collect()
    }

    /// The change that Comet has selected.
    pub(crate) fn selected(&self) -> Option<String> {
        let selection: serde_json::Value =
            serde_json::from_str(&self.comet.filled(".comet/current-change.json")?).ok()?;
        selection["change"].as_str().map(str::to_owned)
    }

    /// The change called `name`: active, else the newest in the archive.
    pub fn find(&self, name: &str) -> Result<Change> {
        let is_named = |entry: &Entry| {
            entry.name.eq_ignore_ascii_case(name) || entry.folder.rsplit('/').next() == Some(name)
        };
        let age = |entry: &Entry| {
            let folder = entry.folder.rsplit('/').next().unwrap_or_default();
            (
                folder == name,
                folder.get(..10).map(str::to_owned),
                folder.len(),
                folder.to_owned(),
            )
        };
        match self
            .entries(false)
            .find(is_named)
            .or_else(|| self.entries(true).filter(is_named).max_by_key(age))
        {
            Some(entry) => Ok(self.read(entry)?),
            None => {
                let names: Vec<_> = self.entries(false).map(|entry| entry.name).collect();
                let known = if names.is_empty() {
                    "`ctx state init` starts one".to_owned()
                } else {
                    format!("there are {}", ctx_text::inline(names.join(", ")))
                };
                Err(Error::Refused(
                    Complaint::new(format!(
                        "there is no change `{}`",
                        ctx_text::brief(name, 80)
                    ))
                    .hint(known.clone()),
                ))
            }
        }
    }

    /// Like [`Workspace::find`], for a change that ctx may write.
    pub fn find_own(&self, name: &str) -> Result<Change> {
        let refusal = || {
            Error::Refused(
                Complaint::new(format!("{name} is a Comet change, which ctx only reads"))
                    .hint("change it with Comet"),
            )
        };
        Some(self.find(name)?)
            .filter(|change| change.entry.kind == Kind::Ctx)
            .ok_or_else(refusal)
    }

    /// The only active change; among several, the selected one or the only one bound to `branch`.
    pub fn current(&self, branch: Option<&str>) -> Result<Option<Change>> {
        let (mut active, selected) = (self.active(), self.selected());
        let names = active
            .iter()
            .map(|(entry, _)| ctx_text::inline(&entry.name))
            .collect::<Vec<_>>()
            .join(", ");
        let is_bound = |change: &Change| {
            branch.is_some()
                && change.state.get(Field::BoundBranch) == branch
                && !change.state.is(Field::Isolation, "current")
        };
        if active
            .iter()
            .any(|(entry, _)| Some(&entry.name) == selected.as_ref())
        {
            active.retain(|(entry, _)| Some(&entry.name) == selected.as_ref());
        } else if active
            .iter()
            .any(|(_, change)| change.as_ref().is_ok_and(is_bound))
        {
            active.retain(|(_, change)| change.as_ref().is_ok_and(is_bound));
        }
        match (active.pop(), active.is_empty()) {
            (Some(_), false) => Err(Error::Refused(
                Complaint::new(format!("several changes are active ({names})")).hint("name one"),
            )),
            (only, _) => Ok(only.map(|(_, change)| change).transpose()?),
        }
    }
}
