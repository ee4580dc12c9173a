//! The note files that can be searched, and the corpus of a search.

use std::path::Path;

use crate::{Corpus, Item, NoteFile};
use ctx_transcript::{Scope, openclaw};

use ctx_sessions::choice::subagents;
use ctx_sessions::{Context, Project};

fn is_markdown(name: &str) -> bool {
    name.to_lowercase().ends_with(".md")
}

/// The Markdown files of the project's store.
pub(crate) fn of_store(project: &Project) -> Vec<NoteFile> {
    let names = project.store.walk("").into_iter().filter(|name| {
        is_markdown(name) && !name.starts_with("state/") && !name.starts_with("templates/")
    });
    names
        .filter_map(|name| NoteFile::new(project.store.path(&name), false))
        .collect()
}

/// `memory/2026-03-04-some-slug.md` is written at a reset, from whatever chat was reset.
fn is_reset_note(name: &str) -> bool {
    name.get(..10)
        .is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
        && name[10..].starts_with('-')
}

/// Whether a reset note is of a private chat other than `own`, or of the session that mixes them all.
pub(crate) fn is_of_others(note: &NoteFile, own: &ctx_step::Address) -> bool {
    let text = ctx_files::read_text(&note.path).unwrap_or_default();
    let chat = ctx_text::markdown::label_value(&text, &["Session Key"]).map(openclaw::chat_of);
    chat.is_some_and(|chat| {
        chat.is_private()
            && !chat
                .address
                .is_some_and(|address| address.same_channel(own))
    })
}

/// The notes of an agent's workspace. `MEMORY.md` and `USER.md` are private only `from_group`.
pub(crate) fn of_workspace(workspace: &Path, from_group: bool) -> Vec<NoteFile> {
    fn below(folder: &Path, depth: usize, out: &mut Vec<NoteFile>) {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if depth > 0
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && !name.starts_with('.')
            {
                below(&entry.path(), depth - 1, out);
            } else if is_markdown(&name) {
                out.extend(NoteFile::new(entry.path(), is_reset_note(&name)));
            }
        }
    }
    let mut notes: Vec<_> = ["MEMORY.md", "USER.md"]
        .iter()
        .filter_map(|name| NoteFile::new(workspace.join(name), from_group))
        .collect();
    below(&workspace.join("memory"), 4, &mut notes);
    notes
}

/// What a search covers: this project's sessions and notes, or with `everywhere` every session and workspace.
/// Registered exports are part of both. Also the problems met in listing them.
pub fn corpus(context: Context, everywhere: bool) -> (Corpus, Vec<String>) {
    let project = context.project;
    let scope = Scope {
        roots: if everywhere {
            Vec::new()
        } else {
            project.scope().roots.clone()
        },
        subagents: true,
        session: None,
    };
    let found = context.find(&scope);
    let workspaces = openclaw::workspaces(context.homes)
        .into_iter()
        .filter(|workspace| {
            everywhere || ctx_files::path::real(workspace).is_ok_and(|real| real == project.root)
        });
    let notes = of_store(project)
        .into_iter()
        .chain(workspaces.flat_map(|workspace| of_workspace(&workspace, false)))
        .filter(|note| note.size > 0);
    let mut items: Vec<_> = found.sources.into_iter().map(Item::Session).collect();
    items.extend(notes.map(Item::Note));
    let mut problems: Vec<_> = found.problems.iter().map(ToString::to_string).collect();
    for path in context.access.iter().flat_map(|access| &access.exports) {
        match ctx_channel::Export::at(path, &context.clock.zone) {
            Ok(export) => items.extend([false, true].map(|private| Item::Export {
                export: export.clone(),
                private,
            })),
            Err(error) => {
                problems.push(format!("{error}; `ctx channel remove` forgets this export"));
            }
        }
    }
    let corpus = Corpus {
        items,
        scope,
        is_selection: false,
    };
    (corpus, problems)
}

/// What a search of the session `name` covers: itself, its sub-agents and those that it continues.
pub fn corpus_of_session(context: Context, name: &str) -> ctx_sessions::Result<Corpus> {
    let choice = ctx_sessions::choose(
        context,
        &ctx_sessions::Wanted::Named(name.to_owned()),
        &ctx_sessions::Occasion::Asked,
    )?;
    let mut sources = Vec::new();
    for session in choice.earlier.iter().chain(&choice.chosen) {
        let Some(source) = &session.source else {
            continue;
        };
        sources.push(source.clone());
        if session.digest.calls.has_delegated {
            sources.extend(subagents(context, source, session.digest.started));
        }
    }
    Ok(Corpus {
        items: sources.into_iter().map(Item::Session).collect(),
        scope: Scope::default(),
        is_selection: true,
    })
}
