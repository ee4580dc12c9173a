//! The submodules of a worktree.

use std::path::{Component, Path, PathBuf};

/// The roots of the submodules that are checked out below `root`, each before its own submodules.
pub fn submodules_of(root: &Path) -> Vec<PathBuf> {
    let list = ctx_files::read_text_inside(root, &root.join(".gitmodules")).unwrap_or_default();
    let mut roots = Vec::new();
    for path in list.lines().filter_map(listed_path) {
        let folder = root.join(path);
        let is_real = folder
            .ancestors()
            .take_while(|it| *it != root)
            .all(|it| !it.is_symlink());
        if is_real && folder.join(".git").exists() && !roots.contains(&folder) {
            let inner = submodules_of(&folder);
            roots.push(folder);
            roots.extend(inner);
        }
    }
    roots
}

/// The path that a line of `.gitmodules` gives, if it leads down from the root.
fn listed_path(line: &str) -> Option<&Path> {
    let (key, value) = line.split_once('=')?;
    let path = Path::new(value.trim().trim_matches('"'));
    let leads_down = path
        .components()
        .all(|it| matches!(it, Component::Normal(_)));
    (key.trim() == "path" && leads_down && path.file_name().is_some()).then_some(path)
}
