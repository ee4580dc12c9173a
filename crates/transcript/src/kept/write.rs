//! Writes the copy of a session, whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use ctx_event::step::Step;
use serde::Serialize;
use serde_json::Value;

use super::record::{Record, Stored};
use super::{FORMAT, Header};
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

/// Keeps a copy of `source`, which is identified.
pub fn keep(homes: &Homes, source: &Source) -> Result<Outcome> {
    let path = super::path_of(homes, source);
    if source.is_kept() {
        return Ok(Outcome::Unchanged);
    }
    if path.exists() && is_sound(&path) {
        let known = super::header(&path)?;
        if (known.size, known.modified) == (source.size, source.modified) {
            return Ok(Outcome::Unchanged);
        }
        if known.original == source.path && known.size > source.size {
            return Ok(Outcome::Shrunk);
        }
    }
    write(source, &path).map_err(|error| Error::new(&path, error))?;
    Ok(Outcome::Written)
}

/// Whether the whole copy unpacks, which tests its checksum too.
fn is_sound(path: &Path) -> bool {
    let unpack = |file| zstd::stream::copy_decode(file, io::sink());
    ctx_text::file::open(path).and_then(unpack).is_ok()
}

fn write(source: &Source, path: &Path) -> io::Result<()> {
    let folder = path.with_file_name("");
    ctx_text::file::create_private_folder(&folder)?;
    // Only its owner can read a temporary file.
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    let header = Header {
        format: FORMAT,
        agent: source.agent().id.to_owned(),
        about: source.about.clone(),
        original: source.path.clone(),
        is_row: source.in_database(),
        modified: source.modified,
        size: source.size,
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
    file.persist(path)?;
    ctx_text::file::sync_parent(path)
}

fn write_steps(source: &Source, out: &mut impl Write) -> io::Result<()> {
    let mut written = Ok(());
    let mut write = |step: Step| {
        if written.is_ok() {
            let record = Record {
                line: step.cite.line,
                at: step.at,
                step: Stored::of(step.what),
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
        step: Stored::End(summary),
    })?)
}

/// `value` as a line of JSON in which every text has passed the redaction gate.
fn line_of(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut value: Value = serde_json::to_value(value)?;
    ctx_text::clean_strings(&mut value);
    Ok(format!("{value}\n").into_bytes())
}
