//! The stores of a repository that has several, and the findings on some of their files.

use std::path::{Path, PathBuf};

use ctx_repo::Repo;
use ctx_store::{FOLDER, Store};
use jiff::Timestamp;

use crate::{Finding, Status, Subject};

/// The stores in the folders below `root`, other than its own. A folder that git ignores, a link and
/// another repository are not entered.
pub fn below(root: &Path) -> Vec<Store> {
    let is_entered = |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let is_ours = ![".git", FOLDER]
            .iter()
            .any(|name| entry.file_name() == *name);
        is_folder && is_ours && !entry.path().join(".git").exists()
    };
    let mut walk = ignore::WalkBuilder::new(root);
    let folders = walk
        .hidden(false)
        .filter_entry(is_entered)
        .sort_by_file_name(Ord::cmp)
        .build()
        .flatten();
    folders
        .filter(|entry| entry.depth() > 0 && entry.path().join(FOLDER).symlink_metadata().is_ok())
        .map(|entry| Store::new(entry.path()))
        .collect()
}

/// The findings on `files`, which are absolute paths in any stores. An error in another file of those
/// stores is only a warning. Paths are shown from `root`.
pub fn check_files(
    files: &[PathBuf],
    root: &Path,
    repo: Option<&Repo>,
    now: Timestamp,
) -> Vec<Finding> {
    let stores = files
        .iter()
        .filter_map(|file| file.ancestors().find(|above| above.ends_with(FOLDER)));
    let mut projects: Vec<_> = stores.filter_map(Path::parent).collect();
    projects.sort_unstable();
    projects.dedup();

    let mut findings = Vec::new();
    for project in projects {
        let store = Store::new(project);
        for mut finding in crate::check(&Subject::new(&store, repo, now).shown_from(root)) {
            if finding
                .file
                .as_ref()
                .is_some_and(|file| files.contains(&root.join(file)))
            {
                findings.push(finding);
            } else if finding.status == Status::Error {
                finding.status = Status::Warning;
                findings.push(finding);
            }
        }
    }
    findings
}
