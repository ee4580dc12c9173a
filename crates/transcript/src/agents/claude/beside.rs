//! What Claude Code keeps beside a transcript, and what the transcript's place tells.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use ctx_step::About;
use ctx_text::json::Json;

use crate::lines::{self, Lines};
use crate::spelling;

const OPENING: &str = "<persisted-output>";
const CLOSING: &str = "</persisted-output>";
const OUTPUTS: &str = "tool-results";
/// Of a longer saved output, only this much of the end is read.
const MAX_OUTPUT: u64 = 32 << 20;
/// The host cuts a longer name of a project's folder, and adds a hash.
const SURELY_KEPT: usize = 150;

/// Whether an output that has this `end` only stands for a saved one.
pub(super) fn is_preview(end: &str) -> bool {
    end.trim_end().ends_with(CLOSING)
}

/// The folder in which the session at `transcript` saves long outputs. A sub-agent uses its parent's.
pub(super) fn saved_outputs(transcript: &Path) -> Option<PathBuf> {
    let mut above = transcript.ancestors().take(4);
    let session = match above.find(|folder| folder.ends_with("subagents")) {
        Some(subagents) => subagents.parent()?.to_owned(),
        None => transcript.with_extension(""),
    };
    let project = ctx_files::path::real(session.parent()?).ok()?;
    Some(project.join(session.file_name()?).join(OUTPUTS))
}

/// The whole output that `preview` stands for. A tool can print anything, so the preview gives only
/// the file's name. The file must lie in the session's own folder, with no link on the way.
pub(super) fn saved_output(transcript: &Path, preview: &str) -> Option<String> {
    let (before, notice) = preview.split_once(OPENING)?;
    let (_, stated) = notice
        .trim_start()
        .lines()
        .next()?
        .split_once("saved to: ")?;
    let mut parts = stated.trim().rsplit(['/', '\\']);
    let path = saved_outputs(transcript)?.join(parts.next()?);
    if parts.next()? != OUTPUTS || ctx_files::path::real(&path).ok()? != path {
        return None;
    }

    let mut file = ctx_files::open(&path).ok()?;
    let skipped = file.metadata().ok()?.len().saturating_sub(MAX_OUTPUT);
    file.seek(SeekFrom::Start(skipped)).ok()?;
    let mut bytes = Vec::new();
    file.take(MAX_OUTPUT).read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    if skipped > 0 {
        let (_, whole_lines) = text.split_once('\n')?;
        return Some(format!("{preview}\n{whole_lines}"));
    }
    Some(format!("{before}{text}"))
}

/// `/cd` moves a transcript to the new project's folder, and records that folder in a row. Only a
/// transcript that the host has filed under another folder than its first is searched for such a row.
pub(super) fn follow_move(transcript: &Path, about: &mut About) {
    let is_in_place = |folder: &PathBuf| is_filed_under(transcript, folder);
    let is_filed = crate::discover::folder_name(transcript, 2).is_some_and(|it| it == "projects");
    if !is_filed || about.parent.is_some() || about.folder.as_ref().is_none_or(is_in_place) {
        return;
    }
    let Ok(mut rows) = Lines::open(transcript, 0, 128 << 10) else {
        return;
    };
    let key = memchr::memmem::Finder::new("\"relocatedCwd\"");
    while let Ok(Some(line)) = rows.next() {
        if key.find(line.bytes).is_none() {
            continue;
        }
        lines::records(line.bytes, &[], &mut |row: &Json| {
            let folder = row.get("relocatedCwd").word();
            if row.get("type").is("relocated") && !folder.is_empty() {
                about.folder = Some(folder.into_owned().into());
            }
        });
        if about.folder.as_ref().is_some_and(is_in_place) {
            return;
        }
    }
}

fn is_filed_under(transcript: &Path, folder: &Path) -> bool {
    let filed = crate::discover::folder_name(transcript, 1).unwrap_or_default();
    let filed = spelling::dashed(&filed);
    let own = spelling::dashed(&folder.to_string_lossy());
    filed
        .bytes()
        .take(SURELY_KEPT)
        .eq(own.bytes().take(SURELY_KEPT))
}
