//! Access to the files of one `.context/` folder. No file is read or written through a link that
//! leads out of the project.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use ctx_files as file;
use ctx_files::MAX_DOCUMENT;

use crate::Problem;

/// The name of the store's folder in a project's root.
pub const FOLDER: &str = ".context";

/// How deep [`Store::walk`] goes.
const MAX_DEPTH: usize = 32;

/// A `.context/` folder, which need not exist. Names are given from that folder, with forward slashes.
#[derive(Debug)]
pub struct Store {
    project: PathBuf,
    folder: PathBuf,
    /// Files to read in place of the disk; `None` stands for one that is too large.
    snapshot: Option<BTreeMap<String, Option<Vec<u8>>>>,
}

impl Store {
    /// The store of the project at `root`, which must be a canonical path.
    pub fn new(root: &Path) -> Self {
        Self {
            project: root.to_owned(),
            folder: root.join(FOLDER),
            snapshot: None,
        }
    }

    /// A store that reads `files`, such as the staged ones, instead of the disk.
    pub fn snapshot(root: &Path, files: BTreeMap<String, Option<Vec<u8>>>) -> Self {
        Self {
            snapshot: Some(files),
            ..Self::new(root)
        }
    }

    /// Whether this store reads a fixed set of files, so that the disk says nothing about them.
    pub fn is_snapshot(&self) -> bool {
        self.snapshot.is_some()
    }

    /// The root of the project, which holds `.context/`.
    pub fn project(&self) -> &Path {
        &self.project
    }

    /// Where `name` is on disk. Links are not checked, so read through [`Store::bytes`] instead.
    pub fn path(&self, name: &str) -> PathBuf {
        if name.is_empty() {
            self.folder.clone()
        } else {
            ctx_files::path::native(self.folder.join(name))
        }
    }

    /// Whether there is a file or folder at `name`. A link counts, but nothing beyond one that
    /// leads out of the project.
    pub fn exists(&self, name: &str) -> bool {
        match &self.snapshot {
            Some(files) => files.contains_key(name) || !self.walk(name).is_empty(),
            None => {
                let path = self.path(name);
                let is_inside = |folder| file::check_inside(&self.project, folder).is_ok();
                path.symlink_metadata().is_ok() && path.parent().is_some_and(is_inside)
            }
        }
    }

    /// The path of `name`, unless it or its nearest existing folder leads out of the project or into `.git`.
    pub(crate) fn checked(&self, name: &str) -> Result<PathBuf, Problem> {
        let path = self.path(name);
        if let Err(error) = file::check_inside(&self.project, &path) {
            let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok());
            return Err(Problem::new(existing.unwrap_or(&path), error));
        }
        let mut parts = Path::new(name).components();
        if !parts.all(|part| matches!(part, Component::Normal(_))) {
            let cause = "leads out of the project, so it is not followed";
            return Err(Problem::new(path, cause));
        }
        Ok(path)
    }

    /// The bytes of `name`, or `None` if there is no such file.
    pub fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        let read = match &self.snapshot {
            Some(files) => files
                .get(name)
                .map(|bytes| {
                    bytes
                        .clone()
                        .ok_or_else(|| io::Error::other("larger than the limit of 16 MiB"))
                })
                .transpose(),
            None => file::optional(file::read(&self.checked(name)?, MAX_DOCUMENT)),
        };
        read.map_err(|error| Problem::new(self.path(name), error))
    }

    /// The text of `name`, or `None` if there is no such file.
    pub fn text(&self, name: &str) -> Result<Option<String>, Problem> {
        Ok(self.bytes(name)?.map(|bytes| ctx_files::decode(&bytes)))
    }

    /// Parses a file that was just listed.
    pub(crate) fn parse<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, ctx_files::Fault>,
    ) -> Result<T, Problem> {
        let text = self
            .text(name)?
            .ok_or_else(|| Problem::new(self.path(name), "was moved while it was being read"))?;
        parse(&text).map_err(|fault| Problem::at(self.path(name), fault))
    }

    /// The names directly in `folder` that end in `suffix` (in any case), sorted. Hidden files are left out.
    pub fn list(&self, folder: &str, suffix: &str) -> Result<Vec<String>, Problem> {
        let mut names = match &self.snapshot {
            Some(_) => self
                .walk(folder)
                .iter()
                .map(|name| name[folder.len() + 1..].to_owned())
                .filter(|name| !name.contains('/'))
                .collect(),
            None => {
                let entries = file::optional(fs::read_dir(self.checked(folder)?))
                    .map_err(|error| Problem::new(self.path(folder), error))?;
                entries
                    .into_iter()
                    .flatten()
                    .flatten()
                    .filter_map(|entry| entry.file_name().into_string().ok())
                    .collect::<Vec<_>>()
            }
        };
        names.retain(|name| {
            !name.starts_with('.') && crate::names::strip_suffix(name, suffix).is_some()
        });
        names.sort_unstable();
        Ok(names)
    }

    /// Everything below `folder` but folders, sorted. A link is listed, not entered.
    pub fn walk(&self, folder: &str) -> Vec<String> {
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        if let Some(files) = &self.snapshot {
            return files
                .range(prefix.clone()..)
                .map(|(name, _)| name)
                .take_while(|name| name.starts_with(&prefix))
                .cloned()
                .collect();
        }
        let mut names = Vec::new();
        let entries = self
            .checked(folder)
            .ok()
            .and_then(|path| fs::read_dir(path).ok());
        for entry in entries.into_iter().flatten().flatten() {
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type().is_ok_and(|kind| kind.is_dir())
                && name.matches('/').count() < MAX_DEPTH
            {
                names.extend(self.walk(&name));
            } else {
                names.push(name);
            }
        }
        names.sort_unstable();
        names
    }
}
