//! Sessions kept as files: current ones, and those left by a reset, a delete or a compaction.

use std::collections::HashMap;
use std::path::Path;

use ctx_step::{Chat, ChatKind};
use ctx_text::json::Json;

use super::{SPEC, keys};
use crate::agents::pi;
use crate::{Found, Source, database, listing};

/// The index grows with every session's prompt snapshot.
const MAX_INDEX: u64 = 256 << 20;

/// The chat and parent of each file or session id that the indexes of an agent's folder name.
struct Index(HashMap<String, (Chat, Option<String>)>);

impl Index {
    fn read(agent: &Path) -> Self {
        let mut known = HashMap::new();
        let text = ctx_files::read(&agent.join("sessions/sessions.json"), MAX_INDEX)
            .map(|bytes| ctx_files::decode(&bytes))
            .unwrap_or_default();
        for (key, entry) in Json::parse(&text, &[]).unwrap_or_default().fields() {
            let entry = entry.open();
            let file = entry
                .get("sessionFile")
                .string()
                .and_then(|path| path.rsplit(['/', '\\']).next().map(str::to_owned));
            for name in [
                file,
                entry
                    .get("sessionId")
                    .string()
                    .map(|id| format!("{id}.jsonl")),
            ]
            .into_iter()
            .flatten()
            {
                known.entry(name).or_insert_with(|| {
                    (
                        keys::chat_of_entry(&key, &entry),
                        entry.get("spawnedBy").string(),
                    )
                });
            }
        }
        let path = agent.join("agent/openclaw-agent.sqlite");
        let archives = || -> rusqlite::Result<Vec<(String, String)>> {
            database::open(&path)?
                .prepare("SELECT session_id, session_key FROM session_transcript_archives")?
                .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
                .collect()
        };
        for (id, key) in path
            .is_file()
            .then(archives)
            .and_then(Result::ok)
            .unwrap_or_default()
        {
            known.insert(format!("{id}.jsonl"), (keys::chat_of(&key), None));
        }
        Self(known)
    }

    /// An archive or checkpoint belongs to the chat of the file that it was made from.
    fn describe(&self, source: &mut Source) {
        let name = source
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let stem = name
            .split(".jsonl")
            .next()
            .and_then(|stem| stem.split(".checkpoint.").next())
            .unwrap_or_default();
        if let Some((chat, parent)) = self.0.get(&format!("{stem}.jsonl")) {
            source.about.parent = parent.clone().filter(|_| chat.kind == ChatKind::Subagent);
            source.about.chat = Some(chat.clone());
        }
    }
}

pub(super) fn find(agent: &Path, found: &mut Found) {
    let is_transcript = |name: &str| {
        name.contains(".jsonl")
            && !name.contains(".trajectory.")
            && !name.ends_with(".lock")
            && !name.ends_with(".tmp")
    };
    let files = ["sessions", "session-sqlite-import-archive"]
        .iter()
        .flat_map(|folder| listing::below(&agent.join(folder), 1, &is_transcript));
    let mut sources: Vec<_> = files.map(|file| Source::file(&SPEC, file)).collect();
    if !sources.is_empty() {
        let index = Index::read(agent);
        for source in &mut sources {
            index.describe(source);
        }
        found.sources.append(&mut sources);
    }
}

/// A file that lies in no OpenClaw state folder and names no chat is pi's.
pub(super) fn complete(source: &mut Source) {
    match source.path.ancestors().skip(2).take(2).find(|agent| {
        agent
            .parent()
            .is_some_and(|agents| agents.ends_with("agents"))
    }) {
        Some(agent) => Index::read(agent).describe(source),
        None if source.about.chat.is_none() => source.spec = &pi::SPEC,
        None => {}
    }
}
