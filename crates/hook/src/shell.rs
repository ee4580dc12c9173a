//! The lines that load our hook from a shell's start-up file.

use std::path::Path;

use crate::block::{self, CLOSE, OPEN};
use crate::{Plan, Result, Target};

/// Output is only run if it is ours, in case another program named `ctx` comes first on `PATH`.
fn loader(shell: Target) -> String {
    let name = shell.name();
    let lines = match shell {
        Target::Fish => "if status is-interactive; and command -q ctx\n    set -l script (command ctx hook shell fish 2>/dev/null | string collect)\n    \
            if string match -q -- '# ctx: *' $script\n        echo $script | source\n    end\nend".to_owned(),
        _ => format!(
            "case $- in *i*)\n    __ctx_script=$(command ctx hook shell {name} 2>/dev/null) || __ctx_script=\n    \
            case $__ctx_script in '# ctx: '*) eval \"$__ctx_script\" ;; esac\n    unset __ctx_script ;;\nesac"
        ),
    };
    format!("{OPEN}\n{lines}\n{CLOSE}\n")
}

pub(crate) fn install(path: &Path, shell: Target, plan: &mut Plan) -> Result<()> {
    plan.edit(path, |old| {
        Ok(Some(block::put(
            old.unwrap_or_default(),
            &loader(shell),
            old.map_or(0, str::len),
        )))
    })
}

pub(crate) fn uninstall(path: &Path, plan: &mut Plan) -> Result<()> {
    plan.edit(path, |old| {
        Ok(old
            .map(block::remove)
            .filter(|rest| !rest.is_empty() || old == Some("") || path.is_symlink()))
    })
}
