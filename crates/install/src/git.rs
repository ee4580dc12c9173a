//! The pre-commit hook. A shell script gets our block at its top; any other hook is moved aside and called from ours.

use std::path::{Path, PathBuf};

use crate::change::{self, Change, Plan, is_executable};
use crate::managers::{self, InUse};
use crate::site::Site;
use crate::{Assets, Error, Level, Result, block, call};
use ctx_text::Complaint;

const MOVED: &str = "pre-commit.before-ctx";
/// `PATH`, and the folders in which Cargo, uv and pipx put a program.
const USUAL_PLACES: &str = r#"ctx "$HOME/.cargo/bin/ctx" "$HOME/.local/bin/ctx""#;
const GLOBAL: &str = "That folder is the global core.hooksPath, so the check now runs in every repository of \
    yours that has a .context/. To keep it to this one, run `ctx hook uninstall git` and \
    `git config core.hooksPath .git/hooks`, and install again.";
const CALL_MOVED: &str = "theirs=\"$(dirname \"$0\")/pre-commit.before-ctx\"\nif [ -x \"$theirs\" ]; then exec \"$theirs\" \"$@\"; fi\n";

pub(crate) fn path(site: &Site) -> Result<PathBuf> {
    let folder = site
        .git_hooks
        .as_deref()
        .ok_or(Error::Refused("this folder is not in a git repository"))?;
    // Husky rewrites the folder that git is pointed at, and runs the scripts of the one above.
    let path = if folder.ends_with(".husky/_") {
        folder.with_file_name("pre-commit")
    } else {
        folder.join("pre-commit")
    };
    site.check_links(Level::Project, &path)?;
    Ok(path)
}

/// The text of the hook at `path`. One that cannot be read counts as somebody else's program.
fn script_at(path: &Path) -> Option<String> {
    let (script, _) = change::read(path).ok()??;
    Some(script)
}

/// Whether a hook manager has written the hook at `path`, and its settings run our check.
fn is_run_by_manager(site: &Site, path: &Path) -> bool {
    let is_generated = |script: String| {
        [
            "pre-commit.com",
            "prek",
            "lefthook",
            "husky",
            "SIMPLE_GIT_HOOKS",
        ]
        .iter()
        .any(|mark| script.contains(mark))
    };
    InUse::find(site).is_some_and(|manager| manager.runs_check)
        && script_at(path).is_some_and(is_generated)
}

pub(crate) fn is_installed(site: &Site) -> bool {
    if path(site).is_ok_and(|path| is_run_by_manager(site, &path)) {
        return true;
    }
    let Some(script) = path(site).ok().and_then(|path| script_at(&path)) else {
        return false;
    };
    let runs_check = |line: &str| {
        line.contains("\"$ctx_program\" doctor --staged")
            || call::runs_ctx(line, " doctor --staged")
    };
    let mut lines = script.lines();
    lines.any(|line| !line.starts_with('#') && runs_check(line))
}

/// The hook's file, if an earlier release wrote it and it does not look where this program is.
pub(crate) fn outdated_form(site: &Site) -> Option<(PathBuf, &'static str)> {
    let path = path(site).ok()?;
    let is_older = script_at(&path)?.contains(r#"in ctx "$HOME/.cargo/bin/ctx";"#);
    let is_missed = is_older && site.homes.home().join(".local/bin/ctx").exists();
    is_missed.then_some((path, "does not look for ctx in ~/.local/bin"))
}

/// Whether `script` is a whole file that an install made, with nothing of the user's in it.
fn is_wholly_ours(script: &str) -> bool {
    let rest = block::remove(script);
    rest != script && matches!(rest.strip_prefix("#!/bin/sh\n"), Some("" | CALL_MOVED))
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
    plan.notes
        .extend(InUse::find(site).map(|manager| manager.advice()));
    if is_run_by_manager(site, &path) {
        return Ok(());
    }
    plan.notes
        .extend(managers::advice_on_idle_husky(site, &path));
    if site.has_global_git_hooks {
        plan.notes.push(GLOBAL.to_owned());
    }

    // Editors start git without the user's PATH. A hook that is committed must not name this machine's folders, though.
    let is_shared = path.starts_with(&site.project) && !path.iter().any(|part| part == ".git");
    let programs = if is_shared {
        USUAL_PLACES.to_owned()
    } else {
        format!(
            "{} ctx",
            ctx_text::shell::program_word(&site.program.to_string_lossy())
        )
    };
    let script = assets
        .pre_commit
        .replace(&format!("in {USUAL_PLACES};"), &format!("in {programs};"));
    let ours = &script[block::find(&script).unwrap_or_default()];
    let write = |old: Option<String>, new: String| Change::Edit {
        path: path.clone(),
        old,
        new: Some(new),
        encoding: Default::default(),
        executable: true,
    };

    // An install that was cut short may have moved the user's hook aside already.
    let moved = path.with_file_name(MOVED);
    let is_moved = moved.symlink_metadata().is_ok();
    let chained = format!("{script}{CALL_MOVED}");
    let whole = if is_moved { &chained } else { &script };
    match script_at(&path) {
        None if path.symlink_metadata().is_err() => plan.changes.push(write(None, whole.clone())),
        Some(old) if is_wholly_ours(&old) => {
            if old != *whole || !is_executable(&path) {
                plan.changes.push(write(Some(old), whole.clone()));
            }
        }
        Some(theirs) if block::find(&theirs).is_some() || is_shell_script(&path, &theirs) => {
            let first_line = if theirs.starts_with("#!") {
                theirs.find('\n').map_or(theirs.len(), |end| end + 1)
            } else {
                0
            };
            plan.edit(&path, |_| Ok(Some(block::put(&theirs, ours, first_line))))?;
        }
        _ => {
            if is_moved {
                return Err(Error::File {
                    path: moved,
                    cause: Complaint::new("is in the way")
                        .hint("merge it with pre-commit by hand, then try again"),
                });
            }
            let from = path.clone();
            plan.changes.push(Change::Rename { from, to: moved });
            plan.changes.push(write(None, chained));
            plan.notes.push(format!(
                "The existing hook is now {MOVED}, and runs after the check."
            ));
        }
    }
    Ok(())
}

pub(crate) fn uninstall(site: &Site, plan: &mut Plan) -> Result<()> {
    let path = path(site)?;
    let moved = path.with_file_name(MOVED);
    if path.symlink_metadata().is_err() && moved.symlink_metadata().is_ok() {
        // An install was cut short after it had moved the user's hook aside.
        plan.changes.push(Change::Rename {
            from: moved,
            to: path,
        });
        return Ok(());
    }
    let Some(script) = script_at(&path).filter(|script| block::find(script).is_some()) else {
        return Ok(());
    };
    let rest = block::remove(&script);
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
