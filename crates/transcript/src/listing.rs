//! The sizes and times of files, of which one project may have thousands.

use std::fs::{DirEntry, Metadata};
use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;

/// Fewer files, or fewer folders, are not worth starting threads for.
pub(crate) const MANY: usize = 500;
const MANY_FOLDERS: usize = 24;

/// A regular file.
pub(crate) struct Listed {
    pub path: PathBuf,
    pub modified: Timestamp,
    pub size: u64,
    pub stamp: Stamp,
}

/// Changes whenever a file is written or replaced, even if its old time is put back.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Stamp(u64);

impl Stamp {
    pub(crate) fn of(facts: impl Hash) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(facts))
    }

    pub(crate) fn number(self) -> u64 {
        self.0
    }
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> impl Hash {
    use std::os::unix::fs::MetadataExt;
    (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> impl Hash {
    metadata.created().ok()
}

impl Listed {
    fn new(path: PathBuf, metadata: &Metadata) -> Option<Self> {
        let modified = Timestamp::try_from(metadata.modified().ok()?).unwrap_or_default();
        metadata.is_file().then_some(Self {
            path,
            modified,
            size: metadata.len(),
            stamp: Stamp::of((metadata.len(), modified, identity(metadata))),
        })
    }

    pub(crate) fn at(path: PathBuf) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Self::new(path, &metadata)
    }

    /// Asking the open folder about an entry is several times faster than looking up its whole path.
    fn of(entry: &DirEntry) -> Option<Self> {
        let metadata = entry.metadata().ok()?;
        if metadata.is_symlink() {
            Self::at(entry.path())
        } else {
            Self::new(entry.path(), &metadata)
        }
    }
}

/// The files at those of `paths` that exist.
pub(crate) fn each(paths: Vec<PathBuf>) -> Vec<Listed> {
    match paths.len() {
        ..MANY => paths.into_iter().filter_map(Listed::at).collect(),
        _ => paths.into_par_iter().filter_map(Listed::at).collect(),
    }
}

/// The files in `folder` and `depth` levels below it whose names are `wanted`, the last written first.
pub(crate) fn below(
    folder: &Path,
    depth: usize,
    wanted: &(impl Fn(&str) -> bool + Sync),
) -> Vec<Listed> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let (files, rest): (Vec<_>, Vec<_>) =
        entries.partition(|entry| entry.file_name().to_str().is_some_and(wanted));
    let mut listed: Vec<_> = match files.len() {
        ..MANY => files.iter().filter_map(Listed::of).collect(),
        _ => files
            .into_par_iter()
            .filter_map(|entry| Listed::of(&entry))
            .collect(),
    };
    let is_folder = |entry: &&DirEntry| depth > 0 && entry.file_type().is_ok_and(|it| it.is_dir());
    let folders: Vec<_> = rest.iter().filter(is_folder).collect();
    let list = |folder: &&DirEntry| below(&folder.path(), depth - 1, wanted);
    if folders.len() < MANY_FOLDERS {
        listed.extend(folders.iter().flat_map(list));
    } else {
        listed.par_extend(folders.par_iter().flat_map_iter(list));
    }
    listed.sort_unstable_by_key(|file| std::cmp::Reverse(file.modified));
    listed
}
