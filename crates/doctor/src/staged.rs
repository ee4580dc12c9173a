//! Checks what is about to be committed: the staged bytes, whatever the worktree holds.

use std::collections::BTreeSet;
use std::path::Path;

use ctx_repo::Repo;
use ctx_store::{FOLDER, Store};
use jiff::Timestamp;

use crate::files::SECRET;
use crate::{Finding, Status, Subject};

/// The path up to and including `.context`, if `path` is in a store.
fn store_of(path: &str) -> Option<&str> {
    let start = if path.starts_with(&format!("{FOLDER}/")) {
        0
    } else {
        path.find(&format!("/{FOLDER}/"))? + 1
    };
    Some(&path[..start + FOLDER.len()])
}

fn not_fetched(folder: &str, count: usize) -> Finding {
    let message = format!(
        "this partial clone lacks {} of {folder}/, so the rest is checked only for secrets",
        ctx_text::count(count, "file")
    );
    let fix = "add that folder to the checkout with `git sparse-checkout add`";
    Finding {
        category: "files",
        ..Finding::new(Status::Warning, "unreadable-file", message, fix)
    }
}

/// The findings on the files that the commit changes, in every store of the repository. An error in any other file is
/// only a warning, since this commit is not to blame for it.
pub fn check_staged(
    repo: &Repo,
    index: Option<&Path>,
    now: Timestamp,
) -> ctx_repo::Result<Vec<Finding>> {
    let staged = repo.staged(index, |path| store_of(path).is_some())?;
    let mut findings = Vec::new();
    for folder in staged
        .keys()
        .filter_map(|path| store_of(path))
        .chain([FOLDER])
        .collect::<BTreeSet<_>>()
    {
        let committed = repo.committed(folder)?;
        let own: Vec<_> = staged
            .iter()
            .filter(|(path, _)| store_of(path) == Some(folder))
            .collect();
        let is_changed = |path: &str| staged.get(path) != committed.get(path);
        if !own
            .iter()
            .map(|(path, _)| *path)
            .chain(committed.keys())
            .any(|path| is_changed(path))
        {
            continue;
        }
        let (own, unfetched): (Vec<_>, Vec<_>) = own
            .into_iter()
            .partition(|(_, file)| repo.has_fetched(**file));
        if !unfetched.is_empty() {
            findings.push(not_fetched(folder, unfetched.len()));
        }
        let contents =
            repo.contents(own.iter().map(|(_, file)| **file), ctx_files::MAX_DOCUMENT)?;
        let names = own
            .iter()
            .map(|(path, _)| path[folder.len() + 1..].to_owned());
        let project = repo
            .root()
            .join(folder.strip_suffix(FOLDER).unwrap_or_default());
        let store = Store::snapshot(&project, names.zip(contents).collect());
        for mut finding in crate::check(&Subject::new(&store, Some(repo), now)) {
            // Any other fault may only seem one for lack of the missing files.
            if !unfetched.is_empty() && finding.name != SECRET {
                continue;
            }
            let path = finding
                .file
                .as_ref()
                .and_then(|file| repo.relative(&project.join(file)));
            if path.as_deref().is_some_and(is_changed) {
                findings.push(finding);
            } else if finding.status == Status::Error {
                finding.status = Status::Warning;
                findings.push(finding);
            }
        }
    }
    Ok(findings)
}
