//! A committed closeout never changes, but for a secret that is redacted or front matter that is mended.

use std::collections::{HashMap, HashSet};

use ctx_repo::{Repo, StagedFile};
use ctx_store::closeout::{ARCHIVE, Closeout, Digest, SUFFIX, WAITING};
use ctx_text::secrets::is_redaction_of;
use rayon::prelude::*;

use crate::{Finding, Status, Subject};

/// Edits that were committed are looked for this far back.
const MAX_COMMITS: usize = 2_000;

/// The committed versions of each closeout of the last commit, newest first, followed back through its archiving.
fn versions(repo: &Repo, folder: &str) -> ctx_repo::Result<Vec<(String, Vec<StagedFile>)>> {
    let name = |path: &str| path[folder.len() + 1..].to_owned();
    let is_closeout = |name: &str| {
        name.ends_with(SUFFIX)
            && name
                .rsplit_once('/')
                .is_some_and(|(folder, _)| [WAITING, ARCHIVE].contains(&folder))
    };
    let mut files: Vec<_> = repo
        .committed(folder)?
        .into_iter()
        .map(|(path, file)| (name(&path), vec![file]))
        .filter(|(name, _)| is_closeout(name))
        .collect();
    let mut followed: HashMap<_, _> = files
        .iter()
        .enumerate()
        .map(|(n, (name, _))| (format!("{folder}/{name}"), n))
        .collect();
    for changes in if files.is_empty() {
        Vec::new()
    } else {
        repo.changes_below(folder, MAX_COMMITS)?
    } {
        let changed: Vec<_> = changes
            .iter()
            .filter_map(|(path, [old, _])| Some((followed.remove(path)?, path, *old)))
            .collect();
        for (n, path, old) in changed {
            let waiting = path.replacen(ARCHIVE, WAITING, 1);
            let before = match (old, changes.get(&waiting)) {
                (Some(old), _) => Some((path.clone(), old)),
                (None, Some([Some(old), None])) => Some((waiting, *old)),
                _ => None,
            };
            if let Some((path, old)) = before {
                files[n].1.push(old);
                followed.insert(path, n);
            }
        }
    }
    Ok(files)
}

pub(crate) fn closeouts(subject: &Subject) -> Vec<Finding> {
    let Some((repo, folder)) = subject.repo.zip(subject.git_path("")) else {
        return Vec::new();
    };
    let files = match versions(repo, &folder) {
        Ok(files) => files,
        Err(error) => {
            return vec![Finding::new(
                Status::Warning,
                "git-unreadable",
                error.to_string(),
                "see what `git status` says",
            )];
        }
    };
    let committed: HashSet<_> = files.iter().map(|(name, _)| name).collect();
    let present: HashSet<_> = subject
        .readable_closeouts()
        .map(|(_, closeout)| closeout.digest)
        .collect();
    let check = |(name, versions): &(String, Vec<StagedFile>)| {
        let mut texts = versions
            .iter()
            .rev()
            .filter_map(|file| subject.blob_text(*file));
        let original = texts.find(|text| Closeout::parse(name, text).is_ok())?;
        let moved =
            Some(name.replacen(WAITING, ARCHIVE, 1)).filter(|moved| !committed.contains(moved));
        let Some(now) = [Some(name.clone()), moved]
            .into_iter()
            .flatten()
            .find(|name| subject.store.exists(name))
        else {
            let message = "this closeout was committed, and is now neither waiting nor archived";
            let finding = Finding::new(
                Status::Warning,
                "closeout-deleted",
                message,
                "bring it back from git",
            );
            return (!present.contains(&Digest::of(&original)))
                .then(|| finding.at(subject.store.path(name), 1));
        };
        let text = subject.text(&now);
        let was_archived = || name.starts_with(WAITING) && present.contains(&Digest::of(&original));
        if Digest::of(&text) == Digest::of(&original)
            || is_redaction_of(original.trim_end(), text.trim_end())
            || was_archived()
        {
            return None;
        }
        let line = 1 + text
            .lines()
            .zip(original.lines())
            .take_while(|(new, old)| new == old)
            .count();
        let fix = "put its first text back (`git log -p` on it shows that), and say what holds now in a new closeout";
        Some(
            Finding::new(
                Status::Error,
                "closeout-edited",
                "this closeout was edited after it was committed",
                fix,
            )
            .at(subject.store.path(&now), line),
        )
    };
    files.par_iter().filter_map(check).collect()
}
