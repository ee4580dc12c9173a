use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ctx_channel::Export;
use ctx_store::exports;
use ctx_text::Complaint;
use ctx_text::brief;
use serde_json::json;

use crate::app::App;

fn lock(app: &App) -> PathBuf {
    app.cache().join("settings.lock")
}

fn real(path: &Path) -> PathBuf {
    ctx_files::path::real(path)
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_else(|_| path.to_owned())
}

pub(super) fn add(app: &App, path: &Path) -> Result<()> {
    let export = Export::at(path, &app.clock()?.zone)?;
    let (format, settings) = (export.format()?, app.user_settings());
    let text = export
        .path
        .to_str()
        .context("the settings can only hold a path that is valid Unicode")?;
    let added = exports::add(&settings, &lock(app), text, |entry| {
        real(&app.export_path(entry)) == export.path
    })
    .with_context(|| format!("cannot change {}", settings.display()))?;
    let verb = if added {
        "registered"
    } else {
        "already registered"
    };
    let value = json!({ "path": text, "platform": format.platform(), "format": format.name(), "added": added });
    app.ui.result(&value, || {
        format!("{verb}: {} ({})\n", brief(text, 500), format.name())
    })
}

pub(super) fn remove(app: &App, path: &Path) -> Result<()> {
    let (registered, settings) = (app.access(&app.project()?).exports, app.user_settings());
    let mut matches: Vec<_> = registered
        .iter()
        .filter(|entry| real(entry) == real(path))
        .collect();
    if matches.is_empty() {
        matches.extend(registered.iter().filter(|entry| entry.ends_with(path)));
        ensure!(
            matches.len() < 2,
            Complaint::new(format!("several exports are called {}", path.display()))
                .hint("give the whole path")
        );
    }
    let found = matches.pop().with_context(|| {
        Complaint::new(format!("{} is not registered", path.display()))
            .hint("`ctx channel list` shows what is")
    })?;
    exports::remove(&settings, &lock(app), |entry| {
        app.export_path(entry) == *found
    })
    .with_context(|| format!("cannot change {}", settings.display()))?;
    let text = found.display().to_string();
    app.ui.result(&json!({ "path": text }), || {
        format!("removed from your settings: {}\n", brief(&text, 500))
    })
}

pub(super) fn list(app: &App) -> Result<()> {
    let (project, clock) = (app.project_with_warnings()?, app.clock()?);
    let (mut exports, mut text) = (Vec::new(), String::new());
    for path in app.access(&project).exports {
        let format = Export::at(&path, &clock.zone).and_then(|export| export.format());
        let line = format.as_ref().map_or_else(ToString::to_string, |format| {
            format!("{} ({})", path.display(), format.name())
        });
        text += &format!(
            "{}- {}\n",
            if exports.is_empty() {
                "### Exports\n"
            } else {
                ""
            },
            brief(&line, 600)
        );
        exports.push(json!({
            "path": path.display().to_string(),
            "platform": format.as_ref().ok().map(|format| format.platform()),
            "format": format.as_ref().ok().map(|format| format.name()),
            "error": format.err().map(|error| error.to_string()),
        }));
    }
    let mut chats = Vec::new();
    for chat in ctx_sessions::known_chats(app.context(&project, &clock)) {
        let heading = if chats.is_empty() {
            "### Chats with a transcript\n"
        } else {
            ""
        };
        text += &format!(
            "{heading}- {}{}\n",
            brief(&chat.label(), 200),
            if chat.is_private() { ", private" } else { "" }
        );
        chats.push(json!({ "channel": chat.address.as_ref().map(ToString::to_string), "name": chat.name, "private": chat.is_private() }));
    }
    if text.is_empty() {
        text += "No export is registered; `ctx channel add PATH` registers one.\n";
    }
    app.ui
        .result(&json!({ "exports": exports, "chats": chats }), || text)
}
