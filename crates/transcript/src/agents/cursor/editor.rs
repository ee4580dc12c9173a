//! The sessions in the Cursor editor's database.
//!
//! It grows to gigabytes and holds credentials, so rows are only ever fetched by their keys.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ctx_step::{About, Ending, Status, What};
use ctx_text::json::Json;
use rusqlite::{Connection, OptionalExtension};

use crate::decode::{Last, Out, announces_a_call};
use crate::editors::Window;
use crate::spec::Spec;
use crate::{Found, Homes, Scope, Source, database, editors};

const DATABASE: &str = "state.vscdb";
/// A search for recent sessions reads this many of the last written, and of each window's own.
const RECENT: usize = 40;
/// The type of a message in the user's seat.
const USER: i64 = 1;

pub(super) fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let limit = found.enough.map(|_| RECENT);
    for user in editors::user_folders(homes, &["Cursor"]) {
        let path = user.join("globalStorage").join(DATABASE);
        found.add_shared(&super::SPEC, &path, || {
            sessions(&database::open(&path)?, &path, scope, limit)
        });
    }
}

pub(super) fn all_sessions(
    _: &Spec,
    db: &Connection,
    path: &Path,
) -> rusqlite::Result<Vec<Source>> {
    sessions(db, path, &Scope::default(), None)
}

fn value(db: &Connection, table: &str, key: &str) -> rusqlite::Result<Option<String>> {
    let query = format!("SELECT value FROM {table} WHERE key = ?1");
    let row = db.query_row(&query, [key], |row| Ok(database::text(row, 0)));
    Ok(row.optional()?.flatten())
}

fn composer(db: &Connection, id: &str) -> rusqlite::Result<Option<String>> {
    value(db, "cursorDiskKV", &format!("composerData:{id}"))
}

/// The ids of the sessions that a window lists, the latest first.
fn ids_in_window(storage: &Path) -> Option<Vec<String>> {
    let db = database::open(&storage.join(DATABASE)).ok()?;
    let text = value(&db, "ItemTable", "composer.composerData").ok()??;
    let window = Json::parse(&text, &[])?;
    let all = latest_first(&window);
    let listed = all.iter().map(|composer| composer.get("composerId"));
    let ids = window
        .get("selectedComposerIds")
        .items()
        .into_iter()
        .chain(listed);
    Some(ids.filter_map(|id| id.string()).collect())
}

fn sessions(
    db: &Connection,
    path: &Path,
    scope: &Scope,
    limit: Option<usize>,
) -> rusqlite::Result<Vec<Source>> {
    let limit = limit.unwrap_or(usize::MAX);
    // Each write gives a row a new number, and the index of keys alone answers this.
    let mut query = db.prepare(
        "SELECT substr(key, 14) FROM cursorDiskKV
         WHERE key > 'composerData:' AND key < 'composerData;' ORDER BY +rowid DESC",
    )?;
    let ids = query.query_map([], |row| row.get(0))?.flatten().take(limit);
    let mut wanted: HashMap<String, Vec<PathBuf>> = ids.map(|id| (id, Vec::new())).collect();

    let user_folder = path.ancestors().nth(2).unwrap_or(path);
    let windows: Vec<_> = editors::windows(user_folder).collect();
    for window in windows.iter().filter(|it| it.is_in(scope)) {
        let ids = ids_in_window(&window.storage).into_iter().flatten();
        for (n, id) in ids.enumerate() {
            if n < limit || wanted.contains_key(&id) {
                wanted.insert(id, window.folders.clone());
            }
        }
    }
    let mut room = limit;
    for (id, window) in indexed(db, &windows) {
        if let Some(folders) = wanted.get_mut(&id) {
            *folders = window.folders;
        } else if room > 0 && window.is_in(scope) {
            room -= 1;
            wanted.insert(id, window.folders);
        }
    }

    let mut sources = Vec::new();
    for (id, folders) in wanted {
        let text = composer(db, &id)?.unwrap_or_default();
        let Some(composer) = Json::parse(&text, &[]) else {
            continue;
        };
        let mut source = source(path, id, &composer);
        if source.about.folder.is_none() && !folders.is_empty() {
            source.set_window(&folders);
        }
        sources.push(source);
    }
    Ok(sources)
}

/// The sessions with a known window in the index that Cursor 3.0 to 3.11 keep, the latest first.
fn indexed(db: &Connection, windows: &[Window]) -> Vec<(String, Window)> {
    let text = value(db, "ItemTable", "composer.composerHeaders");
    let text = text.ok().flatten().unwrap_or_default();
    let index = Json::parse(&text, &[]).unwrap_or_default();
    let headers = latest_first(&index).into_iter();
    headers
        .filter_map(|it| Some((it.get("composerId").string()?, window_of(&it, windows)?)))
        .collect()
}

fn latest_first<'a>(index: &Json<'a>) -> Vec<Json<'a>> {
    let mut all = index.get("allComposers").items();
    all.sort_by_cached_key(|it| std::cmp::Reverse(it.any(&["lastUpdatedAt", "createdAt"]).int()));
    all
}

fn window_of(header: &Json, windows: &[Window]) -> Option<Window> {
    let id = header.get("workspaceIdentifier").get("id").string();
    let storage = PathBuf::from(id.unwrap_or_default());
    let folders = match named_folder(header) {
        Some(folder) => vec![folder],
        None => {
            let is_it = |it: &&Window| it.storage.file_name() == storage.file_name();
            windows.iter().find(is_it)?.folders.clone()
        }
    };
    (!folders.is_empty()).then_some(Window { storage, folders })
}

fn named_folder(composer: &Json) -> Option<PathBuf> {
    let uri = composer.get("workspaceIdentifier").get("uri");
    let path = uri.any(&["fsPath", "path"]).str()?;
    Some(super::without_slash_before_drive(&path).into())
}

fn source(path: &Path, id: String, composer: &Json) -> Source {
    let about = About {
        id,
        folder: named_folder(composer),
        parent: composer
            .get("subagentInfo")
            .get("parentComposerId")
            .string(),
        ..About::default()
    };
    let modified = composer.any(&["lastUpdatedAt", "createdAt"]).time();
    let size = headers(composer).len() as u64;
    let source = Source::row(&super::SPEC, path, about, modified, size);
    if composer.get("status").is("completed") {
        source.stamped_by_itself()
    } else {
        source
    }
}

/// One item for each message, in order. Older releases have the message itself there.
fn headers<'a>(composer: &Json<'a>) -> Vec<Json<'a>> {
    let lists = ["fullConversationHeadersOnly", "conversation"].into_iter();
    let mut lists = lists.map(|key| composer.get(key).items());
    lists.find(|list| !list.is_empty()).unwrap_or_default()
}

pub(super) fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let id = out.about().id.clone();
    let text = composer(db, &id)?.unwrap_or_default();
    let composer = Json::parse(&text, &[]).unwrap_or_default();
    let mut proposed = None;
    for header in headers(&composer) {
        let key = format!("bubbleId:{id}:{}", header.get("bubbleId").word());
        let stored = value(db, "cursorDiskKV", &key)?;
        let bubble = match &stored {
            Some(text) => Json::parse(text, &[]),
            None => Some(header).filter(|header| header.get("text").exists()),
        };
        out.next_row(bubble.as_ref().and_then(|it| it.get("createdAt").time()));
        match bubble {
            Some(bubble) => {
                message(&bubble, out);
                follow_plan(&bubble, &mut proposed, out);
            }
            None => out.damaged(),
        }
    }

    let is_answered = !matches!(out.last(), Last::Nothing | Last::Request(_));
    match &*composer.get("status").word() {
        "completed" if is_answered => out.end_turn(Ending::Finished),
        "aborted" if is_answered && !out.has_turn_ended() => out.end_turn(Ending::Interrupted),
        _ => {}
    }
    if !composer.get("todos").items().is_empty() {
        out.todos(&composer.get("todos"));
    }
    Ok(())
}

/// A `proposed` plan is approved by the message that the Build button sends.
fn follow_plan(bubble: &Json, proposed: &mut Option<String>, out: &mut Out) {
    let call = bubble.get("toolFormerData").open();
    if call.get("name").is("create_plan") {
        *proposed = ["rawArgs", "params"].into_iter().find_map(|key| {
            let arguments = call.get(key).word();
            Json::parse(&arguments, &[])?.get("plan").string()
        });
    } else if bubble.get("type").int() == Some(USER)
        && bubble.get("text").word().contains(super::BUILD)
        && let Some(text) = &proposed.take()
    {
        out.tell(What::Plan { text, path: None });
    }
}

fn message(bubble: &Json, out: &mut Out) {
    let text = bubble.get("text").word();
    if bubble.get("type").int() == Some(USER) {
        if !bubble.get("isSimulatedMsg").is_true() {
            out.user_or_image(&text, !bubble.get("images").items().is_empty());
        }
        return;
    }
    if !bubble.get("isThought").is_true() {
        out.reply(&text, !announces_a_call(&text));
    }
    let call = bubble.get("toolFormerData").open();
    if let Some(name) = call.get("name").str() {
        tool(&name, &call, out);
    }
}

fn tool(name: &str, call: &Json, out: &mut Out) {
    let id = &out.memory.cite.line.to_string();
    let has_arguments = call.get("rawArgs").word().len() > "{}".len();
    out.call(
        id,
        name,
        &call.get(if has_arguments { "rawArgs" } else { "params" }),
    );

    let text = call.get("result").word();
    let result = Json::parse(&text, &[]).unwrap_or_default();
    let was_refused = call.get("userDecision").is("rejected") || result.get("rejected").is_true();
    match &*call.get("status").word() {
        _ if was_refused => out.result(id, Status::Rejected, String::new),
        "completed" => {
            let code = result.any(&["exitCodeV2", "exitCode"]).int();
            out.returned(id, code, &result.get("output").word());
        }
        "error" => out.result(id, Status::Failed, || call.get("error").text()),
        "cancelled" => out.result(id, Status::Interrupted, String::new),
        _ => {}
    }
}
