//! The folders of VS Code and of the editors that are built on it.

use std::path::{Path, PathBuf};

use crate::discover::entries;
use crate::{Homes, Scope, document, spelling};

/// The editors that run VS Code's extensions.
pub(crate) const ALL: &[&str] = &[
    "Code",
    "Code - Insiders",
    "VSCodium",
    "Cursor",
    "Windsurf",
    "Kiro",
    "Trae",
    "Antigravity",
    "Positron",
];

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

/// The `User` folders of `editors` that exist, with those of their servers for remote windows.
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
    let servers = editors.iter().flat_map(|editor| servers_of(homes, editor));
    folders.extend(servers.map(|data| data.join("User")));
    folders.retain(|folder| folder.is_dir());
    folders
}

/// Where the servers of `editor` keep their data: under SSH, WSL, a container or a browser.
fn servers_of(homes: &Homes, editor: &str) -> Vec<PathBuf> {
    let in_home = |name: &str| homes.home().join(name).join("data");
    match editor {
        "Code" => vec![
            in_home(".vscode-server"),
            in_home(".vscode-remote"),
            in_home(".openvscode-server"),
            homes.data().join("code-server"),
        ],
        "Code - Insiders" => vec![in_home(".vscode-server-insiders")],
        _ => vec![in_home(&format!(".{}-server", editor.to_lowercase()))],
    }
}

/// What an editor stores for one window.
pub(crate) struct Window {
    pub storage: PathBuf,
    /// The folders that it had open. A remote window's server does not record them.
    pub folders: Vec<PathBuf>,
}

impl Window {
    pub(crate) fn at(storage: PathBuf) -> Self {
        let folders = folders_of(&storage).unwrap_or_default();
        Self { storage, folders }
    }

    pub(crate) fn is_in(&self, scope: &Scope) -> bool {
        scope.roots.is_empty() || self.folders.iter().any(|it| scope.may_hold(Some(it)))
    }
}

/// The windows of the editor that has this `User` folder.
pub(crate) fn windows(user_folder: &Path) -> impl Iterator<Item = Window> + use<> {
    entries(&user_folder.join("workspaceStorage")).map(|(_, storage)| Window::at(storage))
}

fn folders_of(storage: &Path) -> Option<Vec<PathBuf>> {
    document::peek(&storage.join("workspace.json"), |window| {
        if let Some(folder) = window.get("folder").str() {
            return Some(vec![spelling::path_of_uri(&folder)?]);
        }
        let file = spelling::path_of_uri(&window.get("workspace").str()?)?;
        let settings = document::settings(&file);
        let listed = settings["folders"].as_array()?.iter();
        Some(listed.filter_map(|it| listed_folder(&file, it)).collect())
    })
}

/// The folder that an entry of the workspace's `file` names.
fn listed_folder(file: &Path, entry: &serde_json::Value) -> Option<PathBuf> {
    let folder = match entry["path"].as_str() {
        Some(path) => file.parent()?.join(path),
        None => spelling::path_of_uri(entry["uri"].as_str()?)?,
    };
    Some(ctx_files::path::real(&folder).unwrap_or(folder))
}
