//! What has been read of each source, and what is left to do.

use std::cmp::Reverse;
use std::path::Path;
use std::{fs, io};

use ctx_sessions::catalog::Fingerprint;
use ctx_step::Rewinds;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::block;
use super::shelf::SegmentFile;
use super::{Summary, Trust};
use crate::corpus::{Corpus, Item, Label};

/// A hash of the code that decides what the index holds.
const VERSION: &str = env!("CODE_VERSION");
/// The file holds the manifest and then its checksum.
const NAME: &str = "manifest";
/// Only this many of the sessions that were last written keep their progress, since every search
/// reads the manifest. Any other that grows is decoded from its start, and still indexed only once.
const RESUMABLE: usize = 16;

/// What a source was like when it was last read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct State {
    size: u64,
    modified: i64,
    /// A session's stamp.
    stamp: Option<u64>,
}

impl State {
    pub(super) fn of(item: &Item) -> Self {
        Self {
            size: item.size(),
            modified: item.modified().as_microsecond(),
            stamp: match item {
                Item::Session(source) => Some(source.stamp()),
                _ => None,
            },
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// A rewritten source gets a new id, which orphans its old passages.
    pub id: u64,
    pub label: Label,
    /// `None` if it is only known to be another project's.
    pub state: Option<State>,
    pub fingerprint: Option<Fingerprint>,
    /// How many of the passages that a session gives for good are indexed.
    pub settled: u64,
    /// The hashes of the passages that were indexed before they settled.
    pub early: Vec<u64>,
    /// An encoded [`crate::fold::Progress`], which only an update has to decode.
    pub progress: Option<Vec<u8>>,
    pub rewinds: Rewinds,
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
        let known = self.entry.state.map_or(0, |state| state.size);
        self.item.size().saturating_sub(known)
    }
}

impl Entry {
    fn is_stale(&self, item: &Item, trust: Trust) -> bool {
        let Some(known) = self.state else {
            return true;
        };
        match item {
            // A kept copy gets another id, with no change to its file, when its original is rewritten.
            Item::Session(source)
                if source.is_kept()
                    && self.label.session != Some(ctx_text::brief(&source.about.id, 200)) =>
            {
                true
            }
            // Any write to a database can change the stamps of all its sessions, and a search must
            // not wait for them all.
            Item::Session(source) if source.in_database() && trust == Trust::AsRead => {
                known.size != source.size || known.modified != source.modified.as_microsecond()
            }
            _ => known != State::of(item),
        }
    }

    /// Whether `item`, which now has `label`, still starts with what was indexed of it.
    fn is_start_of(&self, item: &Item, label: &Label) -> bool {
        let Item::Session(source) = item else {
            return false;
        };
        self.label == *label && self.fingerprint.is_some_and(|it| it.still_fits(source))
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
        self.drop_old_progress();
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

    fn drop_old_progress(&mut self) {
        let entries = self.entries.values_mut();
        let mut resumable: Vec<_> = entries.filter(|it| it.progress.is_some()).collect();
        resumable.sort_by_key(|entry| Reverse(entry.state.map(|state| state.modified)));
        for entry in resumable.into_iter().skip(RESUMABLE) {
            entry.progress = None;
        }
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

    fn needs_reading(&self, corpus: &Corpus, item: &Item, trust: Trust) -> bool {
        self.entries
            .get(&*item.key())
            .is_none_or(|entry| entry.is_stale(item, trust) && corpus.holds(&entry.label))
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
        let is_unread = |item| self.needs_reading(corpus, item, Trust::AsRead);
        // If each item has its entry and there is no other, none can be gone.
        !corpus.items.par_iter().any(is_unread)
            && (self.entries.len() == corpus.items.len() || self.gone(corpus).is_empty())
    }

    /// Drops what is gone or rewritten, and says what to read.
    pub(super) fn plan(
        &mut self,
        corpus: &Corpus,
        trust: Trust,
        summary: &mut Summary,
    ) -> Vec<Unread> {
        for key in self.gone(corpus) {
            self.entries.remove(&key);
            summary.removed += 1;
        }
        let mut unread = Vec::new();
        let changed: Vec<_> = corpus
            .items
            .par_iter()
            .filter(|item| self.needs_reading(corpus, item, trust))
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
            let kept = old.filter(|old| old.is_start_of(&item, &label));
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
