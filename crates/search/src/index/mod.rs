//! The index: a tantivy index of passages, whose commit names the manifest of what has been read.
//!
//! One process at a time writes it. Any other, or one whose cache cannot be written, indexes what the committed index
//! lacks in memory and searches both, so nobody waits and no result is stale.

mod layout;
mod manifest;
mod writer;

use std::fs::{self, File};
use std::path::Path;

pub(crate) use layout::Fields;
pub(crate) use manifest::{Entry, Manifest};
use serde::Serialize;
use tantivy::{Index, SegmentReader};

use crate::Result;
use crate::corpus::Corpus;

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
    pub segments: Vec<SegmentReader>,
    pub manifest: Manifest,
    pub summary: Summary,
}

fn segments(index: &Index) -> Result<(Vec<SegmentReader>, Option<String>)> {
    let metas = index.load_metas()?;
    let readers = metas
        .segments
        .into_iter()
        .map(|meta| SegmentReader::open(&index.segment(meta)));
    Ok((readers.collect::<tantivy::Result<_>>()?, metas.payload))
}

/// `None` if there is no index, or it is damaged or of another version.
fn open(folder: &Path) -> Option<(Index, View)> {
    let opened = || {
        // Opening a FIFO would wait for ever.
        fs::read_dir(folder)
            .ok()?
            .flatten()
            .all(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
            .then_some(())?;
        let index = layout::prepared(Index::open_in_dir(folder).ok()?);
        let (segments, payload) = segments(&index).ok()?;
        let manifest =
            Manifest::load(folder, &payload?).filter(|_| index.schema() == Fields::new().0)?;
        Some((
            index,
            View {
                segments,
                manifest,
                summary: Summary::default(),
            },
        ))
    };
    survive(opened).flatten()
}

/// tantivy checks no checksum as it reads, so damaged files can make it panic.
pub(crate) fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

/// The right to write the index; `None` if another process has it.
fn lock(cache: &Path) -> std::io::Result<Option<File>> {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(cache)?;
    #[cfg(unix)]
    fs::set_permissions(cache, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    let file = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(cache.join("index.lock"))?;
    Ok(file.try_lock().is_ok().then_some(file))
}

/// Brings the index in `cache` up to date with `corpus`, unless another process is doing so.
fn write(cache: &Path, corpus: &Corpus, rebuild: bool, progress: Progress) -> Result<Option<View>> {
    let Some(_lock) = lock(cache)? else {
        return Ok(None);
    };
    let folder = cache.join("index");
    let commit = |index: &Index, mut view: View| -> Result<View> {
        let work = view.manifest.plan(corpus, &mut view.summary);
        writer::write(index, Some(&folder), work, &mut view, progress)?;
        view.segments = segments(index)?.0;
        Ok(view)
    };
    let kept = open(&folder)
        .filter(|_| !rebuild)
        .and_then(|(index, view)| survive(|| commit(&index, view).ok()).flatten());
    let view = match kept {
        Some(view) => view,
        None => {
            ctx_text::file::optional(
                fs::remove_dir_all(&folder).or_else(|_| fs::remove_file(&folder)),
            )?;
            fs::create_dir(&folder)?;
            commit(
                &layout::create(Some(&folder))?,
                View {
                    summary: Summary {
                        rebuilt: true,
                        ..Summary::default()
                    },
                    ..View::default()
                },
            )?
        }
    };
    #[cfg(unix)]
    for path in fs::read_dir(&folder)?
        .flatten()
        .map(|entry| entry.path())
        .chain([folder, cache.join("index.lock")])
    {
        fs::set_permissions(
            &path,
            std::os::unix::fs::PermissionsExt::from_mode(if path.is_dir() { 0o700 } else { 0o600 }),
        )?;
    }
    Ok(Some(view))
}

/// Whether there is an index whose checksums do not hold. This reads all of it.
pub(crate) fn is_damaged(cache: &Path) -> bool {
    open(&cache.join("index")).is_some_and(|(index, _)| {
        survive(|| {
            index
                .validate_checksum()
                .is_ok_and(|damaged| damaged.is_empty())
        }) != Some(true)
    })
}

/// Brings the index up to date, checking every stored byte of it first.
pub fn update(cache: &Path, corpus: &Corpus, rebuild: bool, progress: Progress) -> Result<Summary> {
    let Some(mut view) = write(cache, corpus, rebuild || is_damaged(cache), progress)? else {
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

/// A view that covers `corpus` as it is now. With `distrust`, nothing that is stored is used.
pub(crate) fn view(
    cache: &Path,
    corpus: &Corpus,
    distrust: bool,
    progress: Progress,
) -> Result<View> {
    let mut view = open(&cache.join("index"))
        .filter(|_| !distrust)
        .map(|(_, view)| view)
        .unwrap_or_default();
    if view.manifest.is_current(corpus) {
        return Ok(view);
    }
    match write(cache, corpus, distrust, progress) {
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
    let (index, work) = (
        layout::create(None)?,
        view.manifest.plan(corpus, &mut view.summary),
    );
    writer::write(&index, None, work, &mut view, progress)?;
    view.segments.extend(segments(&index)?.0);
    Ok(view)
}
