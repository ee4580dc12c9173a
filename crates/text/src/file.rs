//! Opens and replaces files without hanging on a FIFO, filling memory or leaving half a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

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
        let real = existing
            .canonicalize()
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

/// Writes `bytes` to a synced, owner-only temporary file beside `path`.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .tempfile_in(folder)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Creates `path` whole or not at all. Fails with `AlreadyExists` rather than replace a file.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(path, bytes)?.persist_noclobber(path)?;
    sync_parent(path)
}

/// Replaces `path` whole or not at all. A link stays a link, and permissions are kept.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, bytes, None)
}

/// Like [`replace`], for a script. It never has its name without being executable.
pub fn replace_executable(path: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg(unix)]
    let permissions = Some(std::os::unix::fs::PermissionsExt::from_mode(0o755));
    #[cfg(not(unix))]
    let permissions = None;
    replace_with(path, bytes, permissions)
}

fn replace_with(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    let dangling = || {
        fs::read_link(path).map_or_else(
            |_| path.to_owned(),
            |target| path.with_file_name("").join(target),
        )
    };
    let path = optional(fs::canonicalize(path))?.unwrap_or_else(dangling);
    let file = stage(&path, bytes)?;
    let kept = optional(fs::metadata(&path))?.map(|old| old.permissions());
    if let Some(permissions) = permissions.or(kept) {
        file.as_file().set_permissions(permissions)?;
    }
    file.persist(&path)?;
    sync_parent(&path)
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
