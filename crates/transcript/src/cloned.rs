//! Tells a transcript that the user's agent wrote into a project from one that came with a clone.

use std::path::Path;

use ctx_repo::Repo;

/// Fails with the reason if the file at `path` may not be the user's own.
pub(crate) fn check(path: &Path) -> Result<(), String> {
    let Some(root) = path.parent().and_then(ctx_repo::root_of) else {
        return Ok(());
    };
    let repo = Repo::open(root).map_err(|error| error.to_string())?;
    let name = repo.relative(path).unwrap_or_default();
    if repo.tracks(&name).map_err(|error| error.to_string())? {
        return Err("git tracks it, so it may be somebody else's and is not read".to_owned());
    }
    Ok(())
}
