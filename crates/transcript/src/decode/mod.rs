//! What every decoder is, and the [`Out`] through which it yields steps.
//!
//! A decoder's state is small and can be saved after any record. It never holds raw foreign text,
//! because the catalog stores it.

mod asked;
pub(crate) mod blocks;
mod jobs;
mod out;
mod recent;
mod tree;

use std::hash::{BuildHasher, Hash};
use std::path::Path;

use ctx_text::json::Json;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::jobs::Start;
pub(crate) use self::out::{Held, Last, Memory, Out};
pub(crate) use self::recent::Recent;
pub(crate) use ctx_intent::announces_a_call;

/// Turns records into steps. It may be started at any record of a file.
pub(crate) trait Decoder {
    fn record(&mut self, record: &Json, out: &mut Out);

    /// Yields what the decoder holds back for a record that has not come yet.
    fn finish(&mut self, _: &mut Out) {}

    /// Yields what the files beside the transcript at this path know, after its last record.
    fn add_side_files(&self, _: &Path, _: &mut Out) {}
}

/// A decoder whose state can be saved.
pub(crate) trait Resumable: Decoder {
    fn save(&self) -> Option<Vec<u8>>;
}

impl<D: Decoder + Serialize> Resumable for D {
    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(self).ok()
    }
}

/// The decoder of a format that has no file of records.
impl Decoder for () {
    fn record(&mut self, _: &Json, _: &mut Out) {}
}

/// A new decoder, or one in the state `saved`. `None` if that state cannot be read.
pub(crate) fn resume<D>(saved: Option<&[u8]>) -> Option<Box<dyn Resumable>>
where
    D: Decoder + Default + Serialize + DeserializeOwned + 'static,
{
    let decoder: D = match saved {
        Some(bytes) => postcard::from_bytes(bytes).ok()?,
        None => D::default(),
    };
    Some(Box::new(decoder))
}

/// Stands for an id or a text in a decoder's state, where only equality matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
pub(crate) struct Key(u64);

impl Key {
    pub(crate) fn of(value: impl Hash) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(value))
    }

    pub(crate) fn number(self) -> u64 {
        self.0
    }
}
