//! What has been read of each source, and what is left to do.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use ctx_transcript::Position;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Summary;
use super::block;
use super::shelf::SegmentFile;
use crate::corpus::{Corpus, Item, Label};

/// Raise the number when the tokens, the readers or the redaction rules change within a release.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+5");
/// The file holds the manifest and then its checksum.
const NAME: &str = "manifest";
/// A file was only appended to if it is the same file, and this many bytes at its start and before the place read up to
/// are unchanged.
const SAMPLE: u64 = 4 << 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// A rewritten source gets a new id, which orphans its old passages.
    pub id: u64,
    pub label: Label,
    /// Its size and time of writing when it was last read; `None` if it is only known to be another project's.
    pub state: Option<(u64, i64)>,
    pub offset: u64,
    pub line: usize,
    pub fingerprint: u64,
    pub passages: u64,
    /// The length of the text of those passages.
    pub bytes: u64,
    /// What could not be read of it.
    pub faults: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: String,
    next_id: u64,
    pub(super) files: Vec<SegmentFile>,
    /// By [`Item::key`].
    pub entries: HashMap<String, Entry>,
}

/// A source that is to be read from where its entry says.
pub(super) struct Unread {
    pub item: Item,
    pub entry: Entry,
}

impl Unread {
    pub(super) fn bytes(&self) -> u64 {
        self.item.size().saturating_sub(self.entry.offset)
    }
}

pub(super) fn state(item: &Item) -> Option<(u64, i64)> {
    Some((item.size(), item.modified().as_microsecond()))
}

/// `None` if the file is now shorter than `offset`.
pub(super) fn fingerprint(path: &Path, offset: u64) -> Option<u64> {
    let mut file = ctx_files::open(path).ok()?;
    let mut bytes = vec![0; 2 * SAMPLE.min(offset) as usize];
    let (head, tail) = bytes.split_at_mut(SAMPLE.min(offset) as usize);
    file.read_exact(head)
        .and_then(|()| file.seek(SeekFrom::Start(offset - tail.len() as u64)))
        .and_then(|_| file.read_exact(tail))
        .ok()?;
    // Editors and `sed -i` put a new file in its place.
    let (metadata, mut hasher) = (file.metadata().ok()?, DefaultHasher::new());
    #[cfg(unix)]
    std::os::unix::fs::MetadataExt::ino(&metadata).hash(&mut hasher);
    (bytes, metadata.created().ok()).hash(&mut hasher);
    Some(hasher.finish())
}

impl Entry {
    pub(super) fn position(&self) -> Position {
        Position {
            offset: self.offset,
            line: self.line,
        }
    }

    fn is_stale(&self, item: &Item) -> bool {
        // A kept copy gets another id, with no change to its file, when its original is rewritten.
        let has_another_id = matches!(item, Item::Session(source) if source.is_kept()
            && self.label.session != Some(ctx_text::brief(&source.about.id, 200)));
        self.state != state(item) || has_another_id
    }

    fn is_start_of(&self, item: &Item) -> bool {
        let has_grown = self.state.is_some_and(|(size, _)| item.size() > size);
        has_grown
            && matches!(item, Item::Session(source) if source.is_appended_to())
            && fingerprint(item.path(), self.offset) == Some(self.fingerprint)
    }
}

impl Manifest {
    /// `None` if it is missing, damaged or of another version.
    pub(super) fn load(folder: &Path) -> Option<Self> {
        let bytes = ctx_files::read(&folder.join(NAME), 1 << 30).ok()?;
        let (bytes, checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(bytes).to_le_bytes() != *checksum {
            return None;
        }
        let manifest: Self = block::decode(bytes).ok()?;
        (manifest.version == VERSION).then_some(manifest)
    }

    /// Replaces the stored manifest, and removes every file that this one does not name.
    pub(super) fn save(&mut self, folder: &Path) -> io::Result<()> {
        VERSION.clone_into(&mut self.version);
        let mut bytes = block::encode(self)?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        ctx_files::replace(&folder.join(NAME), &bytes)?;
        for entry in fs::read_dir(folder)?.flatten() {
            let name = entry.file_name();
            if name != NAME && !self.files.iter().any(|file| name == *file.name) {
                // A file that cannot be removed now is tried again by the next update.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }

    /// What could not be read of the sources in `corpus`.
    pub(crate) fn faults(&self, corpus: &Corpus) -> Vec<String> {
        if self.entries.values().all(|entry| entry.faults.is_empty()) {
            return Vec::new();
        }
        // An export is read once for its public chats and once for its private ones.
        let once = |item: &&Item| !matches!(item, Item::Export { private: true, .. });
        let items = corpus.items.iter().filter(once);
        items
            .filter_map(|item| self.entries.get(&*item.key()))
            .filter(|entry| corpus.holds(&entry.label))
            .flat_map(|entry| entry.faults.clone())
            .collect()
    }

    fn needs_reading(&self, corpus: &Corpus, item: &Item) -> bool {
        self.entries
            .get(&*item.key())
            .is_none_or(|entry| entry.is_stale(item) && corpus.holds(&entry.label))
    }

    /// The keys of sources that no longer exist. Every export, and every session of a database, is listed whatever the
    /// scope.
    fn gone(&self, corpus: &Corpus) -> Vec<String> {
        if corpus.is_selection {
            return Vec::new();
        }
        let listed: HashSet<_> = corpus.items.iter().map(Item::key).collect();
        let databases: HashSet<_> = listed
            .iter()
            .filter_map(|key| Some(key.split_once('\n')?.0))
            .collect();
        let is_gone = |key: &&String| match key.split_once('\n') {
            Some((_, name)) if name.ends_with(crate::corpus::EXPORT_KEY) => true,
            Some((path, _)) => databases.contains(path) || !Path::new(path).exists(),
            None => Path::new(key)
                .metadata()
                .ok()
                .is_none_or(|metadata| metadata.len() == 0),
        };
        self.entries
            .keys()
            .filter(|key| !listed.contains(key.as_str()))
            .filter(is_gone)
            .cloned()
            .collect()
    }

    pub(super) fn is_current(&self, corpus: &Corpus) -> bool {
        !corpus
            .items
            .iter()
            .any(|item| self.needs_reading(corpus, item))
            && self.gone(corpus).is_empty()
    }

    /// Drops what is gone or rewritten, and says what to read.
    pub(super) fn plan(&mut self, corpus: &Corpus, summary: &mut Summary) -> Vec<Unread> {
        for key in self.gone(corpus) {
            self.entries.remove(&key);
            summary.removed += 1;
        }
        let mut unread = Vec::new();
        let changed: Vec<_> = corpus
            .items
            .par_iter()
            .filter(|item| self.needs_reading(corpus, item))
            .map(|item| (item.key().into_owned(), item.identified()))
            .collect();
        for (key, identified) in changed {
            let old = self.entries.remove(&key);
            let (item, label) = match identified {
                Ok(identified) => identified,
                Err(warning) => {
                    summary.warnings.push(warning);
                    continue;
                }
            };
            let kept = old.filter(|old| old.is_start_of(&item));
            self.next_id += u64::from(kept.is_none());
            let entry = Entry {
                label,
                ..kept.unwrap_or(Entry {
                    id: self.next_id,
                    ..Entry::default()
                })
            };
            if corpus.holds(&entry.label) {
                unread.push(Unread { item, entry });
            } else if entry.label.folder.is_some() {
                self.entries.insert(key, entry);
            }
        }
        unread
    }
}
