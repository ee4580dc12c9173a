//! Reads and rewrites files as people save them: in any encoding, with their fields, tables and
//! sections, and without hanging on a FIFO, filling memory or leaving half a file.

pub mod document;
mod encoding;
mod fault;
pub mod fields;
mod lock;
mod panics;
pub mod path;
pub mod table;

pub use encoding::{Encoding, decode, with_line_ends_of};
pub use fault::{Fault, line_of};
pub use panics::{Panic, contain};

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub use self::lock::{Lock, PATIENCE};

/// The most that a document (a record, note or settings file) may hold.
pub const MAX_DOCUMENT: u64 = 16 << 20;

/// Opens a regular file. Opening a FIFO would wait for a writer, so the kind is checked first.
pub fn open(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::other("not a regular file"))
    }
}

/// Reads a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = open(path)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Err(io::Error::other(format!(
            "larger than the limit of {} MiB",
            limit >> 20
        )));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a document as people save it; see [`crate::decode`].
pub fn read_text(path: &Path) -> io::Result<String> {
    read(path, MAX_DOCUMENT).map(|bytes| crate::decode(&bytes))
}

/// Turns "not found" into `None`.
pub fn optional<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Fails if `path`, or the nearest folder above it that exists, leads out of `project` or into
/// `.git`. A clone may bring any link. `project` must be a canonical path.
pub fn check_inside(project: &Path, path: &Path) -> io::Result<()> {
    for existing in path.ancestors() {
        if optional(existing.symlink_metadata())?.is_none() {
            continue;
        }
        let real = path::real(existing)
            .map_err(|error| io::Error::other(format!("cannot be followed: {error}")))?;
        if let Ok(rest) = real.strip_prefix(project)
            && !rest.iter().any(|part| part.eq_ignore_ascii_case(".git"))
        {
            return Ok(());
        }
        break;
    }
    Err(io::Error::other(
        "leads out of the project, so it is not followed",
    ))
}

/// Like [`read_text`], for a file that may have come with a clone; see [`check_inside`].
pub fn read_text_inside(project: &Path, path: &Path) -> io::Result<String> {
    check_inside(project, path)?;
    read_text(path)
}

/// Makes `folder` and those above it, if they are missing, so that only their owner can enter them.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// The start of the name of a file that is still being written.
pub const TEMPORARY_PREFIX: &str = ".ctx-tmp-";

/// Who may use a file that is written. One that exists keeps its permissions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only its owner.
    Private,
    /// Whoever the umask allows, as for any file of a project.
    Shared,
    /// Like `Shared`, for a script. It never has its name without being executable.
    Executable,
}

#[cfg(unix)]
impl Access {
    /// The permissions of a new file, before the umask.
    fn of_new_file(self) -> fs::Permissions {
        std::os::unix::fs::PermissionsExt::from_mode(match self {
            Self::Private => 0o600,
            Self::Shared => 0o666,
            Self::Executable => 0o777,
        })
    }
}

/// Lets whoever may read a file run it too.
fn runnable(permissions: fs::Permissions) -> fs::Permissions {
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        let mode = permissions.mode();
        fs::Permissions::from_mode(mode | (mode & 0o444) >> 2)
    };
    permissions
}

/// Writes `bytes` to a synced temporary file beside `path`.
fn stage(path: &Path, bytes: &[u8], access: Access) -> io::Result<tempfile::NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let kept = optional(fs::metadata(path))?.map(|old| old.permissions());
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if kept.is_none() {
        builder.permissions(access.of_new_file());
    }
    let mut file = builder.prefix(TEMPORARY_PREFIX).tempfile_in(folder)?;
    file.as_file_mut().write_all(bytes)?;
    match kept {
        Some(kept) if access == Access::Executable => {
            file.as_file().set_permissions(runnable(kept))?;
        }
        Some(kept) => file.as_file().set_permissions(kept)?,
        None => {}
    }
    file.as_file().sync_all()?;
    Ok(file)
}

/// Creates an owner-only file whole or not at all. Fails with `AlreadyExists` rather than replace one.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_with(path, bytes, Access::Private)
}

/// Like [`create`], for a file that others may use.
pub fn create_with(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    stage(path, bytes, access)?.persist_noclobber(path)?;
    sync_parent(path)
}

/// The file that `path` leads to, which need not exist.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    if let Some(real) = optional(path::real(path))? {
        return Ok(real);
    }
    Ok(match fs::read_link(path) {
        Ok(target) => path.with_file_name("").join(target),
        Err(_) => path.to_owned(),
    })
}

/// Replaces a file that only we write, whole or not at all. A link stays a link, permissions are
/// kept, and a new file is owner-only.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = target_of(path)?;
    stage(&path, bytes, Access::Private)?.persist(&path)?;
    sync_parent(&path)
}

/// Like [`replace`], for a document that other programs write too. `old` is what `new` was made
/// from, and the file is left alone unless it still holds that. The error is then [`CHANGED`].
pub fn rewrite(path: &Path, old: Option<&[u8]>, new: &[u8], access: Access) -> io::Result<()> {
    let path = target_of(path)?;
    // Syncing is slow, so it comes before the check and not between that and the rename.
    let staged = stage(&path, new, access)?;
    check_unchanged(&path, old)?;
    staged.persist(&path)?;
    sync_parent(&path)
}

/// The kind of error that says that another program has changed a file since it was read.
pub const CHANGED: io::ErrorKind = io::ErrorKind::ResourceBusy;

/// Fails with [`CHANGED`] unless the document at `path` holds `old`, or with `None` is missing.
fn check_unchanged(path: &Path, old: Option<&[u8]>) -> io::Result<()> {
    if optional(read(path, MAX_DOCUMENT))?.as_deref() == old {
        return Ok(());
    }
    let cause =
        ctx_text::Complaint::new("another program changed it meanwhile, so it was left as it is")
            .hint("try again");
    Err(io::Error::new(CHANGED, cause))
}

/// Makes the name of `path` survive a power cut, where the platform can.
pub fn sync_parent(path: &Path) -> io::Result<()> {
    match path
        .parent()
        .filter(|folder| cfg!(unix) && !folder.as_os_str().is_empty())
    {
        Some(folder) => File::open(folder)?.sync_all(),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_has_changed_since_it_was_read_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings");
        fs::write(&path, "theirs").unwrap();
        for old in [None, Some(&b"before"[..])] {
            let error = rewrite(&path, old, b"ours", Access::Shared).unwrap_err();
            assert_eq!(error.kind(), CHANGED);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        rewrite(&path, Some(b"theirs"), b"both", Access::Shared).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"both");
    }
}
