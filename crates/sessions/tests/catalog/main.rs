//! Tests that the catalog only ever saves time, on generated transcripts.

#![cfg(test)]

mod changes;
mod database;
mod deadline;
mod inventory;
mod pieces;
mod story;

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use ctx_sessions::catalog::{Catalog, Fold, Folded};
use ctx_transcript::Source;
use tempfile::TempDir;

/// A scratch folder with one transcript and a cache.
struct Scratch(TempDir);

impl Scratch {
    fn with(transcript: impl AsRef<[u8]>) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        scratch.write(transcript);
        scratch
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("session.jsonl")
    }

    fn cache(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    fn database(&self) -> PathBuf {
        self.cache().join("catalog.sqlite")
    }

    fn write(&self, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(), bytes).unwrap();
    }

    fn append(&self, bytes: impl AsRef<[u8]>) {
        let mut file = fs::File::options().append(true).open(self.path()).unwrap();
        file.write_all(bytes.as_ref()).unwrap();
    }

    fn source(&self) -> Source {
        Source::open(&self.path()).unwrap().remove(0)
    }

    /// The catalog as a new process would open it.
    fn catalog(&self) -> Catalog {
        Catalog::at(self.cache(), 2_u64)
    }

    fn cached(&self) -> Folded {
        self.catalog().digest(&self.source(), None).unwrap()
    }

    fn at_once(&self) -> Folded {
        Fold::of(&self.source()).run(None).unwrap().0
    }

    /// Checks that `folded` is what folding at once and with no cache gives.
    #[track_caller]
    fn assert_is_right(&self, folded: &Folded) {
        let (found, expected) = (format!("{folded:#?}"), format!("{:#?}", self.at_once()));
        for (n, (found, expected)) in found.lines().zip(expected.lines()).enumerate() {
            assert_eq!(found, expected, "at line {n} of the fold");
        }
        assert_eq!(found.len(), expected.len());
    }
}

/// Whether any fact of the digest has `text` in it.
fn mentions(folded: &Folded, text: &str) -> bool {
    format!("{:?}", folded.digest).contains(text)
}
