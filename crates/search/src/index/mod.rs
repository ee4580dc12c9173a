//! The index: segments of passages, and a manifest that names them and says what has been read.
//!
//! One process at a time writes it, and commits by replacing the manifest. Any other, or one whose
//! cache cannot be written, indexes what the stored index lacks in memory and searches both, so
//! nobody waits and no result is stale.
//!
//! No search library is used, because an agent's own transcript has grown before each of its
//! searches: tantivy builds and ranks as fast as this, but takes 10 ms or more to add one passage,
//! which is about as long as a whole search, and SQLite's FTS5 ranks common words 30 times slower.
//!
//! A session in a database that is edited in place, with no change to its time or length, is noticed
//! only by `ctx index`.

mod block;
mod builder;
mod manifest;
mod merge;
mod postings;
mod segment;
mod shelf;
mod writer;

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(crate) use manifest::{Entry, Manifest};
pub(crate) use postings::Postings;
pub(crate) use segment::{Rows, Run, Segment};
use serde::Serialize;
use shelf::Shelf;

use crate::Result;
use crate::corpus::Corpus;

/// The folder of the index, inside the cache.
const FOLDER: &str = "index";

/// How many passages come before one in its segment.
pub(crate) type Number = u32;

/// Takes the bytes read so far, and their total.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// What the index holds after an update, and what the update did.
#[derive(Debug, Default, Serialize)]
pub struct Summary {
    /// How many sessions, notes and exports the index covers.
    pub sources: usize,
    /// How many messages, commands and paragraphs the index holds.
    pub passages: u64,
    /// The sources that were new, longer or rewritten.
    pub updated: usize,
    /// How many sources were dropped from the index because they are gone.
    pub removed: usize,
    /// How much of the sources this update had to read.
    pub bytes_read: u64,
    /// Whether the index was built from nothing, on request or because no usable one was found.
    pub rebuilt: bool,
    /// Another process is writing the index, so this one left it alone.
    pub busy: bool,
    /// One message for each source, or part of one, that could not be read.
    pub warnings: Vec<String>,
}

/// Everything that is indexed at one moment.
#[derive(Default)]
pub(crate) struct View {
    /// In the order in which the manifest names them.
    pub segments: Vec<Segment>,
    pub manifest: Manifest,
    pub summary: Summary,
}

impl View {
    /// `None` if there is no index, or it is damaged or of another version.
    fn open(folder: &Path) -> Option<Self> {
        let manifest = Manifest::load(folder)?;
        let segments = manifest.files.iter().map(|file| file.open(folder).ok());
        Some(Self {
            segments: segments.collect::<Option<_>>()?,
            manifest,
            summary: Summary::default(),
        })
    }

    /// Reads every stored byte.
    fn is_sound(&self) -> bool {
        let mut all = self.segments.iter().zip(&self.manifest.files);
        all.all(|(segment, file)| segment.is_sound(file.whole))
    }

    fn take_in(&mut self, shelf: Shelf) -> io::Result<()> {
        for (file, segment) in shelf.finish()? {
            self.manifest.files.push(file);
            self.segments.push(segment);
        }
        Ok(())
    }

    /// Brings the index in `folder`, which this is a view of, up to date with `corpus`.
    fn commit(
        mut self,
        folder: &Path,
        corpus: &Corpus,
        trust: Trust,
        progress: Progress,
    ) -> io::Result<Self> {
        let shelf = Shelf::new(Some(folder));
        writer::catch_up(&mut self, corpus, trust, &shelf, progress)?;
        merge::reshelve(&mut self, &shelf)?;
        self.take_in(shelf)?;
        self.manifest.save(folder)?;
        Ok(self)
    }
}

/// How far the stored index is relied on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    /// Only what is read of it is checked.
    AsRead,
    /// All of it is checked first.
    IfSound,
    /// It is built again.
    Not,
}

fn open(folder: &Path, trust: Trust) -> Option<View> {
    match trust {
        Trust::AsRead => View::open(folder),
        Trust::IfSound => View::open(folder).filter(View::is_sound),
        Trust::Not => None,
    }
}

/// The right to write the index; `None` if another process has it.
fn lock(cache: &Path) -> io::Result<Option<File>> {
    ctx_files::create_private_folder(cache)?;
    #[cfg(unix)]
    fs::set_permissions(cache, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    let mut options = File::options();
    options.create(true).append(true).read(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.open(cache.join("index.lock"))?;
    Ok(file.try_lock().is_ok().then_some(file))
}

/// Brings the index in `cache` up to date with `corpus`, unless another process is doing so.
fn write(cache: &Path, corpus: &Corpus, trust: Trust, progress: Progress) -> Result<Option<View>> {
    let Some(_lock) = lock(cache)? else {
        return Ok(None);
    };
    let folder = cache.join(FOLDER);
    match open(&folder, trust).map(|stored| stored.commit(&folder, corpus, trust, progress)) {
        Some(Ok(view)) => return Ok(Some(view)),
        // A full disk, for one, is no reason to throw away a sound index.
        Some(Err(error)) if !block::is_damage(&error) => return Err(error.into()),
        Some(Err(error)) => tracing::debug!(%error, "building the index again"),
        None => tracing::debug!("building the index from nothing"),
    }
    ctx_files::optional(fs::remove_dir_all(&folder).or_else(|_| fs::remove_file(&folder)))?;
    ctx_files::create_private_folder(&folder)?;
    let mut empty = View::default();
    empty.summary.rebuilt = true;
    Ok(Some(empty.commit(&folder, corpus, trust, progress)?))
}

/// Brings the index up to date, checking every stored byte of it first.
pub fn update(cache: &Path, corpus: &Corpus, rebuild: bool, progress: Progress) -> Result<Summary> {
    let trust = if rebuild { Trust::Not } else { Trust::IfSound };
    let Some(mut view) = write(cache, corpus, trust, progress)? else {
        return Ok(Summary {
            busy: true,
            ..Summary::default()
        });
    };
    view.summary.warnings.extend(view.manifest.faults(corpus));
    let entries = view.manifest.entries.values();
    Ok(Summary {
        sources: entries.len(),
        passages: entries.map(|entry| entry.passages).sum(),
        ..view.summary
    })
}

/// The index of a cache, as it is stored. It can be opened while the corpus is listed.
pub struct Index<'a> {
    cache: &'a Path,
    stored: View,
}

impl<'a> Index<'a> {
    /// It is empty if `cache` has no usable index.
    pub fn open(cache: &'a Path) -> Self {
        let stored = View::open(&cache.join(FOLDER)).unwrap_or_default();
        Self { cache, stored }
    }

    /// Has `reader` read an index that covers `corpus`, and again a new one if that was damaged. Also
    /// returns a warning for each source, or part of one, that is missing from it.
    pub(crate) fn read<T>(
        self,
        corpus: &Corpus,
        progress: Progress,
        reader: impl Fn(&View) -> io::Result<T>,
    ) -> Result<(T, Vec<String>)> {
        let attempt = |stored, trust| -> Result<_> {
            let mut view = caught_up(stored, self.cache, corpus, trust, progress)?;
            let found = reader(&view)?;
            let mut warnings = std::mem::take(&mut view.summary.warnings);
            warnings.extend(view.manifest.faults(corpus));
            // The caller need not wait while an entry for each source is freed.
            let manifest = view.manifest;
            rayon::spawn(move || drop(manifest));
            Ok((found, warnings))
        };
        attempt(self.stored, Trust::AsRead).or_else(|error| {
            tracing::debug!(?error, "the index could not be read");
            attempt(View::default(), Trust::Not)
        })
    }
}

/// `view`, or a newer one, made to cover `corpus` as it is now.
fn caught_up(
    mut view: View,
    cache: &Path,
    corpus: &Corpus,
    trust: Trust,
    progress: Progress,
) -> Result<View> {
    if view.manifest.is_current(corpus) {
        return Ok(view);
    }
    match write(cache, corpus, trust, progress) {
        Ok(Some(view)) => return Ok(view),
        Ok(None) => {}
        Err(error) => {
            let cause = std::error::Error::source(&error)
                .map(ToString::to_string)
                .unwrap_or_default();
            view.summary.warnings.push(format!(
                "{error}: {cause}; searching without {}",
                cache.display()
            ));
        }
    }
    let shelf = Shelf::new(None);
    writer::catch_up(&mut view, corpus, trust, &shelf, progress)?;
    view.take_in(shelf)?;
    Ok(view)
}
