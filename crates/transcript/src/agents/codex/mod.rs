//! Codex: `sessions/YYYY/MM/DD/rollout-<time>-<thread>.jsonl`, possibly compressed, or continued in
//! a second file.

mod calls;
mod prompts;
mod records;
mod script;
mod subagents;
#[cfg(test)]
mod tests;

use std::path::Path;

use ctx_step::Agent;
use ctx_text::json::Json;
use serde_json::json;

use crate::lines::{self, Lines};
use crate::listing::{self, Listed};
use crate::spec::{Checked, Dialect, Format, Launch, Part, Registry, Shows, Spec, Wiring};
use crate::tools::Tool;
use crate::voice::Mark;
use crate::{Found, Homes, Scope, Source, decode};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "codex",
        name: "Codex",
    },
    session_variables: &["CODEX_THREAD_ID", "CODEX_SESSION_ID"],
    launch: Some(Launch {
        program: "codex",
        resume: Some(&["resume"]),
        prompt: Some(&[]),
    }),
    place: "`~/.codex/sessions/` and `archived_sessions/`, also as `.zst` (`CODEX_HOME`)",
    checked: Checked::Client,
    marks: &[
        Mark::Timer {
            tag: "heartbeat",
            words: "instructions",
        },
        Mark::Task {
            tag: "codex_delegation",
            words: "input",
        },
    ],
    wiring: Some(Wiring {
        project_folder: Some(".codex"),
        user_folder: Homes::codex,
        file: "hooks.json",
        after_project_install: "Codex runs a hook only once you trust it and the project: start \
            `codex` here and accept both. Until then `codex exec` skips it silently.",
        after_user_install: "Codex runs a hook only once you trust it: start `codex` and accept \
            it. Until then `codex exec` skips it silently.",
        checked: Checked::Client,
        ..Wiring::USUAL
    }),
    dialect: Dialect {
        shows: Some(Shows::SystemMessage),
        announces_compaction_early: false,
        // It runs the hooks of Claude Code's plugins.
        is_borrowing: |_, payload| {
            let transcript = payload["transcript_path"].as_str().map(Path::new);
            let name = transcript.and_then(|path| path.file_name()?.to_str());
            name.is_some_and(|name| name.starts_with("rollout-"))
        },
        ..Dialect::USUAL
    },
    registry: Some(Registry {
        project_file: ".codex/config.toml",
        user_file: |homes| homes.codex().join("config.toml"),
        key: "mcp_servers",
        // A server gets no other variables than those that its entry names.
        entry: |program| json!({ "command": program, "args": ["mcp"], "env_vars": Homes::VARIABLES }),
    }),
    find,
    format: Format {
        recognises,
        decoder: decode::resume::<records::Records>,
        eager: &[&["payload"], &["item"]],
        compaction_marks: &["\"compacted\""],
        earlier_part,
        forked_from,
        ..Format::PLAIN
    },
    tools: &[
        ("execcommand", Tool::Shell),
        ("shellcommand", Tool::Shell),
        ("localshell", Tool::Shell),
        ("container.exec", Tool::Shell),
        ("spawnagent", Tool::Delegate),
        ("wait", Tool::PollJob),
        ("waitagent", Tool::PollJob),
        ("closeagent", Tool::StopJob),
        ("interruptagent", Tool::StopJob),
        ("followuptask", Tool::WakeAgent),
        ("requestuserinput", Tool::Ask),
    ],
    ..Spec::PLAIN
};

const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];

fn recognises(record: &Json) -> bool {
    let is_oldest_header =
        record.get("id").exists() && record.any(&["instructions", "git"]).exists();
    record.any(&["payload", "record_type"]).exists() || is_oldest_header
}

/// The rollouts in `folder` whose names are `wanted`.
fn rollouts(folder: &Path, wanted: impl Fn(&str) -> bool + Sync) -> Vec<Listed> {
    let is_rollout = |name: &str| name.ends_with(".jsonl") || name.ends_with(".jsonl.zst");
    listing::below(folder, 3, &|name| is_rollout(name) && wanted(name))
}

/// The ids in a rollout's name: the thread's, then after a rewind the rollout's own.
fn ids_in(stem: &str) -> Option<&str> {
    stem.get("rollout-2026-01-01T00-00-00-".len()..)
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    for folder in FOLDERS.map(|name| homes.codex().join(name)) {
        if !found.look(&folder) {
            continue;
        }
        // A sub-agent's file is not named after its parent.
        let files = rollouts(&folder, |name| scope.subagents || scope.may_name(name));
        // These are of every project, so no number of them is enough.
        for file in found.newest_of(files, None) {
            let mut source = Source::file(&SPEC, file);
            if let Some(thread) = ids_in(&source.about.id).and_then(|ids| ids.split('_').next()) {
                source.about.id = thread.to_owned();
            }
            found.sources.push(source);
        }
    }
}

/// The folder that holds the sessions' folders, if the rollout at `path` is in one of them.
fn home_of(path: &Path) -> Option<&Path> {
    let is_top = |folder: &&Path| FOLDERS.iter().any(|name| folder.ends_with(name));
    path.ancestors().find(is_top)?.parent()
}

/// Threads are named in one file for all of them, in which the last entry counts.
fn thread_name(rollout: &Path, id: &str) -> Option<String> {
    let index = crate::document::text(&home_of(rollout)?.join("session_index.jsonl")).ok()?;
    let lines = index.lines().rev().filter(|line| line.contains(id));
    let mut entries = lines.filter_map(|line| Json::parse(line, &[]));
    let entry = entries.find(|entry| entry.get("id").is(id))?;
    entry.get("thread_name").string()
}

/// What the first line of a file says about the history before it.
struct Start {
    ordinal: i64,
    base: Option<Base>,
}

/// The rollout that another one continues, and where the part of it that still counts ends.
struct Base {
    id: String,
    end_ordinal: i64,
    end_offset: u64,
}

fn base_of(header: &Json) -> Option<Base> {
    let base = header.get("payload").get("history_base").open();
    Some(Base {
        id: base.get("thread_id").string()?,
        end_ordinal: base.get("end_ordinal_exclusive").int()?,
        end_offset: base.get("end_byte_offset").int()?.try_into().ok()?,
    })
}

fn start(path: &Path) -> Option<Start> {
    let mut lines = Lines::open(path, 0, 32 << 10).ok()?;
    let mut start = None;
    lines::records(lines.next().ok()??.bytes, &[&["payload"]], &mut |header| {
        start = Some(Start {
            ordinal: header.get("ordinal").int().unwrap_or(0),
            base: base_of(header),
        });
    });
    start
}

/// A fork repeats the headers of all its ancestors after its own, so the last one names the first.
fn forked_from(path: &Path) -> Option<String> {
    let mut lines = Lines::open(path, 0, 32 << 10).ok()?;
    let (mut ancestor, mut has_more) = (None, true);
    while has_more && let Ok(Some(line)) = lines.next() {
        has_more = false;
        lines::records(line.bytes, &[&["payload"]], &mut |header| {
            let parent = header.get("payload").get("forked_from_id").string();
            has_more = parent.is_some();
            ancestor = parent.or(ancestor.take());
        });
    }
    ancestor
}

/// A rewind or a fork starts a new file, which names the part of an older one that still counts.
fn earlier_part(path: &Path) -> Result<Option<Part>, ctx_step::Gap> {
    let Some(base) = start(path).and_then(|start| start.base) else {
        return Ok(None);
    };
    let folders = match home_of(path) {
        Some(home) => FOLDERS.map(|name| home.join(name)).to_vec(),
        None => vec![path.with_file_name("")],
    };

    let mut candidates = Vec::new();
    let all = folders.iter().flat_map(|folder| rollouts(folder, |_| true));
    for Listed { path: other, .. } in all {
        let name = other.file_name().unwrap_or_default().to_string_lossy();
        if other != path
            && name.contains(&base.id)
            && let Some(start) = start(&other)
            && start.ordinal < base.end_ordinal
        {
            // The id names one rollout; later ones of the same thread only begin with it.
            let is_named = name.contains(&format!("{}.", base.id));
            candidates.push((is_named, start.ordinal, other));
        }
    }
    match candidates.into_iter().max() {
        Some((.., earlier)) => Ok(Some((earlier, base.end_offset))),
        None => Err(ctx_step::Gap::EarlierFileMissing),
    }
}
