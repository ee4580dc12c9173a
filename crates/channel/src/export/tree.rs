//! The files of an export, whether it is one file, a folder or a ZIP.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use ctx_text::Complaint;
use zip::ZipArchive;

use super::stream::Stream;

const MAX_UNPACKED: u64 = 4 << 30;
/// No chat packs better than this. The ratio is only judged above [`SMALL`].
const MAX_RATIO: u64 = 500;
const SMALL: u64 = 64 << 20;
const MAX_FILES: usize = 500_000;
const MAX_DEPTH: usize = 5;

/// An archive, and the place of each path in it.
type Zip = (ZipArchive<BufReader<File>>, HashMap<PathBuf, usize>);

pub(super) struct Tree {
    zip: Option<Zip>,
    /// Sorted. They are within the ZIP if there is one.
    pub paths: Vec<PathBuf>,
}

/// Whether a file in a folder may hold messages, or tells which format was exported instead.
fn is_text(path: &Path) -> bool {
    let is_hidden = path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    !is_hidden
        && ["json", "jsonl", "ndjson", "html", "htm"]
            .iter()
            .any(|known| extension == *known)
}

/// The file at `path`, or the text files below it.
pub(super) fn on_disk(path: &Path) -> io::Result<Vec<(PathBuf, Metadata)>> {
    let metadata = path.metadata()?;
    if !metadata.is_dir() {
        return Ok(vec![(path.to_owned(), metadata)]);
    }
    let walk = ignore::WalkBuilder::new(path)
        .standard_filters(false)
        .hidden(true)
        .max_depth(Some(MAX_DEPTH))
        .build();
    let described = |entry: ignore::DirEntry| {
        let metadata = entry.metadata().ok().filter(Metadata::is_file)?;
        Some((entry.into_path(), metadata))
    };
    let files: Vec<_> = walk
        .flatten()
        .filter(|entry| is_text(entry.path()))
        .filter_map(described)
        .take(MAX_FILES + 1)
        .collect();
    if files.len() > MAX_FILES {
        return Err(io::Error::other(format!(
            "it has more than the limit of {MAX_FILES} files"
        )));
    }
    Ok(files)
}

impl Tree {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let mut magic = [0; 4];
        let is_zip = !path.is_dir()
            && ctx_files::open(path)?.read_exact(&mut magic).is_ok()
            && matches!(&magic, b"PK\x03\x04" | b"PK\x05\x06");
        let mut tree = if is_zip {
            Self::zipped(path)?
        } else {
            Self {
                zip: None,
                paths: on_disk(path)?.into_iter().map(|(path, _)| path).collect(),
            }
        };
        tree.paths.sort();
        Ok(tree)
    }

    /// Judges the sizes that the ZIP declares, before unpacking anything. No entry is read past its declared size.
    fn zipped(path: &Path) -> io::Result<Self> {
        let file = ctx_files::open(path)?;
        let packed = file.metadata()?.len();
        let zip = ZipArchive::new(BufReader::new(file)).map_err(|error| {
            io::Error::other(
                Complaint::new(format!("{error}"))
                    .hint("it may be cut short, so download it again"),
            )
        })?;
        let (mut places, mut unpacked) = (HashMap::new(), 0_u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            unpacked = unpacked.saturating_add(entry.size());
            // Windows PowerShell writes backslashes.
            let path = entry
                .name()
                .ok()
                .map(|name| PathBuf::from(name.replace('\\', "/")));
            places.extend(path.filter(|path| is_text(path)).map(|path| (path, index)));
        }
        if unpacked > MAX_UNPACKED || unpacked > SMALL.max(packed.saturating_mul(MAX_RATIO)) {
            return Err(io::Error::other(Complaint::new(format!("it unpacks to {} MiB, past the limit for a ZIP (4 GiB, and {MAX_RATIO} times its own size)", unpacked >> 20)).hint("if you trust it, unpack it and give the folder")));
        }
        Ok(Self {
            paths: places.keys().cloned().collect(),
            zip: Some((zip, places)),
        })
    }

    /// The text of a file in UTF-8, whichever byte-order mark it has.
    pub(super) fn text(&mut self, path: &Path) -> io::Result<impl Read + use<'_>> {
        let bytes: Box<dyn Read> = match &mut self.zip {
            Some((zip, places)) => {
                let entry = zip.by_index(*places.get(path).ok_or(io::ErrorKind::NotFound)?)?;
                let size = entry.size();
                Box::new(entry.take(size))
            }
            None => Box::new(ctx_files::open(path)?),
        };
        Ok(encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes))
    }

    pub(super) fn stream(&mut self, path: &Path) -> io::Result<Stream<'_>> {
        Ok(Stream::new(BufReader::with_capacity(
            64 << 10,
            self.text(path)?,
        )))
    }
}
