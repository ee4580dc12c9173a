//! Names the files of copies, and lets one process at a time change them.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::discover::entries;
use crate::{Error, Homes, Result, Scope, Source};

const ENDING: &str = ".kept.zst";
/// How long to wait for another process that keeps or removes sessions.
const PATIENCE: Duration = Duration::from_secs(30);
/// How the name of a copy starts while it is being written.
pub(super) const UNFINISHED: &str = ".tmp";

/// The folder of all copies, which has a folder for each folder that sessions ran in.
fn folder(homes: &Homes) -> PathBuf {
    homes.data().join("ctx/kept")
}

/// What the names of the copies of a session start with. Its only dot parts the agent from the id.
pub(super) fn stem(agent: &str, id: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if id.len() <= 100 && id.chars().all(is_plain) {
        format!("{agent}.{id}")
    } else {
        format!("{agent}.{}", ctx_text::sha256(id))
    }
}

/// Where the copy of an identified session is, or would be.
pub fn path_of(homes: &Homes, source: &Source) -> PathBuf {
    const MAX_NAME: usize = 200;
    if source.is_kept() {
        return source.path.clone();
    }
    let ran_in = source.about.folder.as_deref().unwrap_or(Path::new(""));
    let mut name = crate::spelling::dashed(&ran_in.to_string_lossy());
    name.truncate(MAX_NAME);
    if name.is_empty() {
        name.push_str("no-folder");
    }
    let stem = stem(source.agent().id, &source.about.id);
    folder(homes).join(name).join(stem + ENDING)
}

pub(crate) fn is_copy(path: &Path) -> bool {
    path.to_string_lossy().ends_with(ENDING)
}

/// What the name of a copy says: `AGENT.ID.kept.zst`, or `AGENT.ID.VERSION.kept.zst`.
pub(super) struct Name {
    pub agent: String,
    pub id: String,
    /// The number of an earlier version, from 1.
    pub version: Option<u32>,
}

impl Name {
    pub(super) fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut parts = name.split('.');
        Self {
            agent: parts.next().unwrap_or_default().to_owned(),
            id: parts.next().unwrap_or_default().to_owned(),
            version: parts.next().and_then(|number| number.parse().ok()),
        }
    }

    pub(super) fn stem(&self) -> String {
        stem(&self.agent, &self.id)
    }
}

/// The number and the path that the copy at `path` gets when it becomes an earlier version.
pub(super) fn next_version(path: &Path) -> (u32, PathBuf) {
    let stem = Name::of(path).stem();
    let names = entries(&path.with_file_name("")).map(|(_, path)| Name::of(&path));
    let own = names.filter(|name| name.stem() == stem);
    let last = own.filter_map(|name| name.version).max().unwrap_or(0);
    let number = last.saturating_add(1);
    (
        number,
        path.with_file_name(format!("{stem}.{number}{ENDING}")),
    )
}

fn files(homes: &Homes, scope: &Scope) -> impl Iterator<Item = (String, PathBuf)> {
    let folders = scope.folders_in(&folder(homes));
    folders.into_iter().flat_map(|folder| entries(&folder))
}

/// The copies of the sessions that may be in `scope`, with their earlier versions.
pub fn paths(homes: &Homes, scope: &Scope) -> Vec<PathBuf> {
    let paths = files(homes, scope).map(|(_, path)| path);
    paths.filter(|path| is_copy(path)).collect()
}

/// The right to write and remove copies.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock, and then removes what killed runs have left unfinished.
    pub fn take(homes: &Homes) -> Result<Self> {
        let path = folder(homes).with_extension("lock");
        let file = wait_for(&path).map_err(|error| Error::new(&path, error))?;
        for (name, path) in files(homes, &Scope::default()) {
            if name.starts_with(UNFINISHED) {
                fs::remove_file(&path).map_err(|error| Error::new(&path, error))?;
            }
        }
        Ok(Self { _file: file })
    }

    /// Removes the copy at `path`.
    pub fn remove(&self, path: &Path) -> Result<()> {
        fs::remove_file(path).map_err(|error| Error::new(path, error))
    }
}

fn wait_for(path: &Path) -> io::Result<File> {
    ctx_files::create_private_folder(&path.with_file_name(""))?;
    let file = File::create(path)?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(10));
            }
            Err(TryLockError::WouldBlock) => {
                let cause = "another ctx is still keeping sessions; try again when it has ended";
                return Err(io::Error::other(cause));
            }
        }
    }
}
