//! The fields of an indexed passage.

use std::path::Path;

use jiff::Timestamp;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::store::{Compressor, ZstdCompressor};
use tantivy::{Index, IndexSettings, TantivyDocument};

use crate::passage::Passage;
use crate::{Result, tokens};

const TOKENIZER: &str = "ctx";

#[derive(Clone, Copy)]
pub(crate) struct Fields {
    pub text: Field,
    /// The id of its entry in the manifest.
    pub source: Field,
    /// How many passages of its source come before it.
    pub place: Field,
    pub line: Field,
    pub role: Field,
    /// In seconds; 0 if unknown.
    pub time: Field,
}

impl Fields {
    pub fn new() -> (Schema, Self) {
        let mut schema = Schema::builder();
        let indexing = TextFieldIndexing::default()
            .set_tokenizer(TOKENIZER)
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let fields = Self {
            text: schema.add_text_field(
                "text",
                TextOptions::default().set_indexing_options(indexing) | STORED,
            ),
            source: schema.add_u64_field("source", INDEXED | FAST),
            place: schema.add_u64_field("place", FAST),
            line: schema.add_u64_field("line", FAST),
            role: schema.add_u64_field("role", FAST),
            time: schema.add_u64_field("time", FAST),
        };
        (schema.build(), fields)
    }

    /// The text of `passage` has been cleaned.
    pub fn document(&self, source: u64, place: u64, passage: &Passage) -> TantivyDocument {
        let mut document = TantivyDocument::with_capacity(passage.text.len() + 64);
        document.add_text(self.text, &passage.text);
        let time = passage.at.map_or(0, |at| {
            at.max(Timestamp::UNIX_EPOCH).as_second().unsigned_abs()
        });
        for (field, value) in [
            (self.source, source),
            (self.place, place),
            (self.line, passage.line as u64),
            (self.role, passage.role as u64),
            (self.time, time),
        ] {
            document.add_u64(field, value);
        }
        document
    }
}

pub(super) fn prepared(index: Index) -> Index {
    index.tokenizers().register(TOKENIZER, tokens::analyzer());
    index
}

/// An empty index in `folder`, or in memory.
pub(super) fn create(folder: Option<&Path>) -> Result<Index> {
    let settings = IndexSettings {
        docstore_compression: Compressor::Zstd(ZstdCompressor {
            compression_level: Some(1),
        }),
        docstore_blocksize: 32 << 10,
        ..IndexSettings::default()
    };
    let builder = Index::builder().schema(Fields::new().0).settings(settings);
    Ok(prepared(match folder {
        Some(folder) => builder.create_in_dir(folder)?,
        None => builder.create_in_ram()?,
    }))
}
