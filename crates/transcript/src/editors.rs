//! The folders of VS Code and of the editors that are built on it.

use std::path::{Path, PathBuf};

use crate::discover::entries;
use crate::{Homes, Scope, document, spelling};

/// The editors that run VS Code's extensions.
pub(crate) const ALL: &[&str] = &["Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"];

/// The folder in which this system's applications keep their settings.
pub(crate) fn settings_folder(homes: &Homes) -> PathBuf {
    if cfg!(target_os = "macos") {
        homes.application_support()
    } else if cfg!(windows) {
        homes.folder("APPDATA", "AppData/Roaming")
    } else {
        homes.config()
    }
}

/// The `User` folders of `editors` that exist, with that of a remote window's server.
pub(crate) fn user_folders(homes: &Homes, editors: &[&str]) -> Vec<PathBuf> {
    let bases = [
        homes.config(),
        homes.application_support(),
        homes.folder("APPDATA", "AppData/Roaming"),
    ];
    let mut folders = Vec::new();
    for base in bases.iter().filter(|base| base.is_dir()) {
        folders.extend(editors.iter().map(|editor| base.join(editor).join("User")));
    }
    if editors.contains(&"Code") {
        folders.push(homes.home().join(".vscode-server/data/User"));
    }
    folders.retain(|folder| folder.is_dir());
    folders
}

/// What an editor stores for each window whose project is in `scope`, with that project.
pub(crate) fn workspaces(user_folder: &Path, scope: &Scope) -> Vec<(PathBuf, Option<PathBuf>)> {
    entries(&user_folder.join("workspaceStorage"))
        .map(|(_, storage)| (project_of(&storage), storage))
        .filter(|(project, _)| scope.may_hold(project.as_deref()))
        .map(|(project, storage)| (storage, project))
        .collect()
}

/// The folder that a window had open, or the first of several.
pub(crate) fn project_of(storage: &Path) -> Option<PathBuf> {
    document::peek(&storage.join("workspace.json"), |window| {
        if let Some(folder) = window.get("folder").str() {
            return spelling::path_of_uri(&folder);
        }
        let file = spelling::path_of_uri(&window.get("workspace").str()?)?;
        let settings = document::settings(&file);
        let folder = file
            .parent()?
            .join(settings["folders"][0]["path"].as_str()?);
        Some(ctx_files::path::real(&folder).unwrap_or(folder))
    })
}
