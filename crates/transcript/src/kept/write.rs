//! Writes the copy of a session, whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ctx_step::Step;
use serde::Serialize;
use serde_json::Value;
use tempfile::NamedTempFile;

use super::compare::{self, Change, Contents};
use super::files::{self, Lock};
use super::stored::{FORMAT, Header, Record};
use super::{find, store};
use crate::reader::Reader;
use crate::{Error, Homes, Result, Source};

const LEVEL: i32 = 9;

/// What keeping a session did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// A copy was written, or brought up to date.
    Written,
    /// The copy has all that the original has.
    Unchanged,
    /// The original has shrunk since it was kept, so the fuller copy stays.
    Shrunk,
}

/// A session that has just been kept.
#[derive(Debug)]
pub struct Kept {
    /// The file of its copy.
    pub path: PathBuf,
    /// What was done to that file.
    pub outcome: Outcome,
    /// Where the copy before it now is, if that holds something which the new one lacks.
    pub earlier: Option<PathBuf>,
}

/// Keeps a copy of `source`, which is identified.
pub fn keep(_: &Lock, homes: &Homes, source: &Source) -> Result<Kept> {
    let mut kept = Kept {
        path: files::path_of(homes, source),
        outcome: Outcome::Written,
        earlier: None,
    };
    let path = &kept.path;
    let failed = |error: io::Error| Error::new(path, error);
    if source.is_kept() {
        super::check(path)?;
        let has_original = find::original_of(&super::header(path)?).is_some();
        kept.outcome = if has_original && !super::is_earlier(&source.about) {
            Outcome::Shrunk
        } else {
            Outcome::Unchanged
        };
        return Ok(kept);
    }
    // Nothing can be read of a file whose header is damaged, so it counts as no copy.
    let exists = path.try_exists().map_err(failed)?;
    let known = if exists {
        super::header_if_sound(path)?
    } else {
        None
    };
    let Some(known) = known else {
        commit(stage(source, path).map_err(failed)?, path).map_err(failed)?;
        return Ok(kept);
    };
    let soundness = super::check(path);
    let seems_current = soundness.is_ok() && known.is_as_kept(source);
    if seems_current && known.ends.is_some() && known.ends == ends_of(source) {
        kept.outcome = Outcome::Unchanged;
        return Ok(kept);
    }

    // The new copy is compared, rather than its original, which its agent may be changing.
    let staged = stage(source, path).map_err(failed)?;
    let new = Contents::of(&super::source_of(staged.path(), &known, None)?)?;
    let old = Contents::of(&super::source_of(path, &known, None)?)?;
    match new.change_from(&old) {
        Change::Intact if seems_current && new == old => kept.outcome = Outcome::Unchanged,
        Change::Intact => commit(staged, path).map_err(failed)?,
        Change::Emptied | Change::Shrunk => {
            soundness?;
            kept.outcome = Outcome::Shrunk;
        }
        Change::Rewritten => {
            let (_, earlier) = files::next_version(path);
            fs::rename(path, &earlier).map_err(failed)?;
            commit(staged, path).map_err(failed)?;
            kept.earlier = Some(earlier);
        }
    }
    Ok(kept)
}

fn ends_of(source: &Source) -> Option<String> {
    if source.is_appended_to() {
        compare::ends(&source.path, source.size)
    } else {
        None
    }
}

fn commit(staged: NamedTempFile, path: &Path) -> io::Result<()> {
    staged.persist(path)?;
    ctx_files::sync_parent(path)
}

/// Writes the copy of `source` to a synced file beside `path`, which only its owner can read.
fn stage(source: &Source, path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.with_file_name("");
    ctx_files::create_private_folder(&folder)?;
    let mut file = NamedTempFile::with_prefix_in(files::UNFINISHED, &folder)?;
    let header = Header {
        format: FORMAT,
        agent: source.agent().id.to_owned(),
        about: store::about(source.about.clone()),
        original: source.path.clone(),
        is_row: source.in_database(),
        modified: source.modified,
        size: source.size,
        ends: ends_of(source),
    };
    // In a frame of its own, the header is read without unpacking any step.
    file.write_all(&zstd::encode_all(line_of(&header)?.as_slice(), LEVEL)?)?;
    let mut steps = zstd::Encoder::new(&mut file, LEVEL)?;
    steps.include_checksum(true)?;
    write_steps(source, &mut steps)?;
    steps.finish()?;

    let modified = source.modified.try_into().map_err(io::Error::other)?;
    file.as_file().set_modified(modified)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn write_steps(source: &Source, out: &mut impl Write) -> io::Result<()> {
    let mut written = Ok(());
    let mut write = |step: Step| {
        if written.is_ok() {
            let record = Record {
                line: step.cite.line,
                at: step.at,
                step: store::step(step.what),
            };
            written = line_of(&record).and_then(|line| out.write_all(&line));
        }
    };
    let mut reader = Reader::new(source).map_err(io::Error::other)?;
    while reader
        .advance(u64::MAX, &mut write)
        .map_err(io::Error::other)?
    {}
    let (summary, end) = reader.finish(&mut write);
    written?;
    out.write_all(&line_of(&Record {
        line: end.line,
        at: None,
        step: store::end(summary),
    })?)
}

/// `value` as a line of JSON in which every text has passed the redaction gate.
fn line_of(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut value: Value = serde_json::to_value(value)?;
    ctx_text::clean_strings(&mut value);
    Ok(format!("{value}\n").into_bytes())
}
