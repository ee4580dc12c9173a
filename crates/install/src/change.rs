//! Planned changes to files.

use std::fs;
use std::path::{Path, PathBuf};

use ctx_files as file;
use ctx_files::Access;
use ctx_files::Encoding;

use crate::{Error, Result};

/// One change to one file.
#[derive(Debug)]
pub enum Change {
    /// Creates, rewrites or removes a file.
    Edit {
        /// The file.
        path: PathBuf,
        /// Its present text, or `None` if it does not exist.
        old: Option<String>,
        /// Its new text, or `None` if it is to be removed.
        new: Option<String>,
        /// How its text is encoded.
        encoding: Encoding,
        /// It is to be made executable.
        executable: bool,
    },
    /// Moves a file.
    Rename {
        /// Where it is.
        from: PathBuf,
        /// Where it goes.
        to: PathBuf,
    },
}

/// What an install or an uninstall would do.
#[derive(Debug, Default)]
pub struct Plan {
    /// The changes, in the order in which they are to be applied.
    pub changes: Vec<Change>,
    /// What the user must still do, or should know.
    pub notes: Vec<String>,
}

/// The text of a file with its line ends as they are, and how it is encoded.
pub(crate) fn read(path: &Path) -> Result<Option<(String, Encoding)>> {
    Ok(read_bytes(path)?.map(|bytes| Encoding::read(&bytes)))
}

fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    file::optional(file::read(path, file::MAX_DOCUMENT)).map_err(|error| Error::file(path, error))
}

/// Whether the file at `path` exists and has `text` in it.
pub(crate) fn holds(path: &Path, text: &str) -> Result<bool> {
    Ok(read(path)?.is_some_and(|(file, _)| file.contains(text)))
}

impl Plan {
    /// Plans to give `path` the text that `change` makes of its present one, if that differs.
    pub(crate) fn edit(
        &mut self,
        path: &Path,
        change: impl FnOnce(Option<&str>) -> Result<Option<String>>,
    ) -> Result<()> {
        // Some agents have their hooks and their servers in one file.
        if let Some(Change::Edit { new, .. }) = self.changes.iter_mut().find(|it| it.path() == path)
        {
            *new = change(new.as_deref())?;
            return Ok(());
        }
        let bytes = read_bytes(path)?;
        let (old, encoding) = bytes.as_deref().map(Encoding::read).unzip();
        let new = change(old.as_deref())?;
        if new != old {
            if let (Some(bytes), Some(new)) = (&bytes, &new) {
                Encoding::rewrite(bytes, new).map_err(|error| Error::file(path, error))?;
            }
            self.changes.push(Change::Edit {
                path: path.to_owned(),
                old,
                new,
                encoding: encoding.unwrap_or_default(),
                executable: false,
            });
        }
        Ok(())
    }
}

impl Change {
    /// The file that is changed, under its new name if it is moved.
    pub fn path(&self) -> &Path {
        match self {
            Self::Edit { path, .. } | Self::Rename { to: path, .. } => path,
        }
    }

    /// "created", "updated", "removed" or "moved".
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Edit { old: None, .. } => "created",
            Self::Edit { new: None, .. } => "removed",
            Self::Edit { .. } => "updated",
            Self::Rename { .. } => "moved",
        }
    }

    /// A unified diff. Of a file that is not ours it shows only our own text, since settings files
    /// hold tokens.
    pub fn diff(&self) -> String {
        match self {
            Self::Rename { from, to } => format!(
                "rename from {}\nrename to {}\n",
                from.display(),
                to.display()
            ),
            Self::Edit { path, old, new, .. } => {
                crate::diff::of(path, old.as_deref(), new.as_deref())
            }
        }
    }

    /// Makes the change on disk, unless the file is no longer as the plan found it. A new file gets
    /// `access`.
    pub(crate) fn apply(&self, access: Access) -> Result<()> {
        let applied = match self {
            Self::Rename { from, to } => fs::rename(from, to),
            Self::Edit {
                path,
                old,
                new,
                encoding,
                executable,
            } => {
                let found = read_bytes(path)?;
                let found = found.as_deref();
                if found.map(|bytes| Encoding::read(bytes).0) != *old {
                    return Err(Error::Changed(path.clone()));
                }
                let access = if *executable {
                    Access::Executable
                } else {
                    access
                };
                match new {
                    Some(text) => file::rewrite(path, found, &encoding.write(text), access),
                    None => fs::remove_file(path).map(|()| remove_empty_folders(path)),
                }
            }
        };
        applied.map_err(|error| match error.kind() {
            file::CHANGED => Error::Changed(self.path().to_owned()),
            _ => Error::file(self.path(), format!("cannot write: {error}")),
        })
    }
}

/// Removes the folders that were made for a skill or a plugin.
fn remove_empty_folders(file: &Path) {
    let is_named = |folder: &Path, names: &[&str]| names.iter().any(|name| folder.ends_with(name));
    let is_ours = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default();
        name.to_string_lossy().starts_with("ctx-")
    };
    for folder in file.ancestors().skip(1) {
        let is_made = is_ours(folder)
            || is_named(folder, &["skills", "extensions"])
            || folder
                .parent()
                .is_some_and(|it| it.ends_with("ctx-compact"));
        // A folder that holds anything else is not removed.
        if !is_made || fs::remove_dir(folder).is_err() {
            break;
        }
    }
}

/// Whether the system would run the file at `path`.
pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |metadata: &fs::Metadata| {
        std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
    };
    #[cfg(not(unix))]
    let may_run = |_: &fs::Metadata| true;
    path.metadata()
        .is_ok_and(|metadata| metadata.is_file() && may_run(&metadata))
}
