//! Codex: `sessions/YYYY/MM/DD/rollout-<time>-<thread>.jsonl`, possibly compressed or continued in a second file.

mod records;
mod script;

use std::path::{Path, PathBuf};

use ctx_event::Agent;

use super::Format;
use crate::discover::files;
use crate::lines::{self, Lines};
use crate::{Found, Homes, Scope, Source};

pub(super) static FORMAT: Format = Format {
    agent: Agent {
        id: "codex",
        name: "Codex",
    },
    find,
    recognises: |record| {
        record.any(&["payload", "record_type"]).exists()
            || (record.get("id").exists() && record.any(&["instructions", "git"]).exists())
    },
    decoder: || Box::<records::Records>::default(),
    eager: &["payload", "item"],
    compaction_marks: &["\"compacted\""],
    earlier_part,
    ..Format::PLAIN
};

const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];

fn rollouts(folder: &Path) -> Vec<PathBuf> {
    files(folder, 4, |name| {
        name.ends_with(".jsonl") || name.ends_with(".jsonl.zst")
    })
}

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    for folder in FOLDERS.map(|name| homes.codex().join(name)) {
        if found.look(&folder) {
            found
                .sources
                .extend(
                    Source::files(&FORMAT, rollouts(&folder))
                        .into_iter()
                        .map(|mut source| {
                            let thread = source
                                .about
                                .id
                                .get("rollout-2026-01-01T00-00-00-".len()..)
                                .and_then(|ids| ids.split('_').next());
                            source.about.id = thread.unwrap_or(&source.about.id).to_owned();
                            source
                        }),
                );
        }
    }
}

/// What the first line of a file says about the history before it.
struct Start {
    ordinal: i64,
    /// The thread, and the ordinal and byte offset at which its part ends.
    base: Option<(String, i64, u64)>,
}

fn start(path: &Path) -> Option<Start> {
    let mut start = None;
    lines::records(
        Lines::open(path, 0, 32 << 10).ok()?.next().ok()??.bytes,
        &["payload"],
        &mut |record| {
            let base = record.get("payload").get("history_base").open();
            let base = || {
                Some((
                    base.get("thread_id").string()?,
                    base.get("end_ordinal_exclusive").int()?,
                    base.get("end_byte_offset").int()?.try_into().ok()?,
                ))
            };
            start = Some(Start {
                ordinal: record.get("ordinal").int().unwrap_or(0),
                base: base(),
            });
        },
    );
    start
}

/// A rewind starts a new file, which names the part of an older one that still counts.
fn earlier_part(path: &Path) -> Result<Option<(PathBuf, u64)>, String> {
    let Some((thread, end_ordinal, end_offset)) = start(path).and_then(|start| start.base) else {
        return Ok(None);
    };
    let home = path
        .ancestors()
        .find(|folder| FOLDERS.iter().any(|name| folder.ends_with(name)))
        .and_then(Path::parent);
    let folders = home.map_or_else(
        || vec![path.with_file_name("")],
        |home| FOLDERS.map(|name| home.join(name)).to_vec(),
    );
    let is_of_thread = |other: &PathBuf| {
        other != path
            && other
                .file_name()
                .is_some_and(|name| name.to_string_lossy().contains(&thread))
    };
    let candidates = folders
        .iter()
        .flat_map(|folder| rollouts(folder))
        .filter(is_of_thread);
    let earlier = candidates
        .filter_map(|other| Some((start(&other)?.ordinal, other)))
        .filter(|(ordinal, _)| *ordinal < end_ordinal)
        .max();
    earlier
        .map(|(_, other)| Some((other, end_offset)))
        .ok_or_else(|| "the file from before a rewind is missing".to_owned())
}
