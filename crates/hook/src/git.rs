//! The pre-commit hook. A shell script gets our block at its top; any other hook is moved aside and called from ours.

use std::path::{Path, PathBuf};

use crate::change::{self, Change, Plan, is_executable};
use crate::site::Site;
use crate::{Assets, Error, Result, block, shell_word};

const MOVED: &str = "pre-commit.before-ctx";
const CALL_MOVED: &str = "theirs=\"$(dirname \"$0\")/pre-commit.before-ctx\"\nif [ -x \"$theirs\" ]; then exec \"$theirs\" \"$@\"; fi\n";

pub(crate) fn path(site: &Site) -> Result<PathBuf> {
    let folder = site
        .git_hooks
        .as_deref()
        .ok_or(Error::Refused("this folder is not in a git repository"))?;
    // Husky rewrites the folder that git is pointed at, and runs the scripts of the one above.
    Ok(if folder.ends_with(".husky/_") {
        folder.with_file_name("pre-commit")
    } else {
        folder.join("pre-commit")
    })
}

/// The text of the hook at `path`. One that cannot be read counts as somebody else's program.
fn script_at(path: &Path) -> Option<String> {
    let (script, _) = change::read(path).ok()??;
    Some(script)
}

pub(crate) fn is_installed(site: &Site) -> bool {
    let Some(script) = path(site).ok().and_then(|path| script_at(&path)) else {
        return false;
    };
    let mut lines = script.lines();
    lines.any(|line| line.contains("doctor --staged") && !line.starts_with('#'))
}

fn is_shell_script(path: &Path, script: &str) -> bool {
    let is_husky = path
        .parent()
        .is_some_and(|folder| folder.ends_with(".husky"));
    let is_shell = |line: &str| {
        line.split([' ', '/'])
            .any(|word| ["sh", "bash", "dash", "zsh", "ksh"].contains(&word))
    };
    let runs_in_shell = script
        .strip_prefix("#!")
        .map_or(!script.contains('\0'), |rest| {
            rest.lines().next().is_some_and(is_shell)
        });
    runs_in_shell && !path.is_symlink() && (is_husky || is_executable(path))
}

pub(crate) fn install(site: &Site, assets: &Assets, plan: &mut Plan) -> Result<()> {
    let path = path(site)?;
    // Editors start git without the user's PATH. A hook that is committed must not name this machine's folders, though.
    let is_shared = path.starts_with(&site.project) && !path.iter().any(|part| part == ".git");
    let programs = if is_shared {
        "ctx \"$HOME/.cargo/bin/ctx\"".to_owned()
    } else {
        format!("{} ctx", shell_word(&site.program.to_string_lossy()))
    };
    let script = assets.pre_commit.replace(
        "in ctx \"$HOME/.cargo/bin/ctx\";",
        &format!("in {programs};"),
    );
    let ours = &script[block::find(&script).unwrap_or_default()];
    let mut create = |text: String| {
        plan.changes.push(Change::Edit {
            path: path.clone(),
            old: None,
            new: Some(text),
            encoding: Default::default(),
            executable: true,
        });
    };
    match script_at(&path) {
        None if path.symlink_metadata().is_err() => create(script.clone()),
        Some(theirs) if block::find(&theirs).is_some() || is_shell_script(&path, &theirs) => {
            let first_line = if theirs.starts_with("#!") {
                theirs.find('\n').map_or(theirs.len(), |end| end + 1)
            } else {
                0
            };
            plan.edit(&path, |_| Ok(Some(block::put(&theirs, ours, first_line))))?;
        }
        _ => {
            let moved = path.with_file_name(MOVED);
            if moved.symlink_metadata().is_ok() {
                return Err(Error::file(
                    &moved,
                    "is in the way; merge it with pre-commit by hand, then try again",
                ));
            }
            create(format!("{script}{CALL_MOVED}"));
            plan.changes.insert(
                plan.changes.len() - 1,
                Change::Rename {
                    from: path.clone(),
                    to: moved,
                },
            );
            plan.notes.push(format!(
                "The existing hook is now {MOVED}, and runs after the check."
            ));
        }
    }
    Ok(())
}

pub(crate) fn uninstall(site: &Site, plan: &mut Plan) -> Result<()> {
    let path = path(site)?;
    let Some(script) = script_at(&path).filter(|script| block::find(script).is_some()) else {
        return Ok(());
    };
    let (rest, moved) = (block::remove(&script), path.with_file_name(MOVED));
    match rest.strip_prefix("#!/bin/sh\n") {
        Some(CALL_MOVED) if moved.symlink_metadata().is_ok() => plan.changes.push(Change::Rename {
            from: moved,
            to: path,
        }),
        Some("" | CALL_MOVED) => plan.edit(&path, |_| Ok(None))?,
        _ => plan.edit(&path, |_| Ok(Some(rest.clone())))?,
    }
    Ok(())
}
