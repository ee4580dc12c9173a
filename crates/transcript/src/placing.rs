//! Where a session belongs, if its own folder does not tell.

use std::path::{Path, PathBuf};

use ctx_step::{Action, Step, What};

use crate::{Source, document};

/// The folder of a session whose window had these `folders` open, or with none, unknown ones. It is
/// the one in which the session last edited a file, and otherwise the first.
pub(crate) fn by_edits(source: &Source, folders: &[PathBuf]) -> Option<PathBuf> {
    let mut edited = Vec::new();
    let read = source.steps(&mut |step: Step| {
        if let What::Call(call) = step.what
            && let Action::Edit(paths) = call.action
        {
            edited.extend(paths.iter().map(PathBuf::from));
        }
    });
    if let Err(error) = read {
        tracing::debug!(%error, "cannot tell a session's folder by its edits");
    }
    edited.retain(|file| file.is_absolute());

    let mut above = edited.iter().rev().flat_map(|file| file.ancestors());
    let found = if folders.is_empty() {
        let repository = above.find(|folder| folder.join(".git").exists());
        repository.or_else(|| edited.last()?.parent())
    } else {
        let open = above.find(|folder| folders.iter().any(|open| open == folder));
        open.or(folders.first().map(PathBuf::as_path))
    };
    found.map(Path::to_owned)
}

/// The paths that the project at `root` has inside its dev container.
pub(crate) fn in_container(root: &Path) -> Vec<PathBuf> {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let mut folders = vec![PathBuf::from(format!("/workspaces/{name}"))];
    for file in [".devcontainer/devcontainer.json", ".devcontainer.json"] {
        let file = root.join(file);
        if file.is_file()
            && ctx_files::check_inside(root, &file).is_ok()
            && let Some(folder) = document::settings(&file)["workspaceFolder"].as_str()
        {
            folders.push(
                folder
                    .replace("${localWorkspaceFolderBasename}", &name)
                    .into(),
            );
        }
    }
    folders
}
