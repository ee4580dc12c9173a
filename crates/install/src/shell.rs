//! The lines that load our hook from a shell's start-up file.

use std::path::PathBuf;

use crate::block::{self, CLOSE, OPEN};
use crate::site::Site;
use crate::{Plan, Result, call, change};

// The loaders run the output only if it is ours, in case another `ctx` comes first on `PATH`.
const POSIX_LOADER: &str = r#"case $- in *i*)
    __ctx_script=$(command ctx hook shell SHELL 2>/dev/null) || __ctx_script=
    case $__ctx_script in '# ctx: '*) eval "$__ctx_script" ;; esac
    unset __ctx_script ;;
esac"#;
const FISH_LOADER: &str = "if status is-interactive; and command -q ctx
    set -l script (command ctx hook shell fish 2>/dev/null | string collect)
    if string match -q -- '# ctx: *' $script
        echo $script | source
    end
end";

/// A shell that we have a hook for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Shell {
    /// Bash, which loads the hook from `.bashrc`.
    Bash,
    /// Zsh, which loads the hook from `.zshrc`.
    Zsh,
    /// Fish, which loads the hook from a file in `conf.d`.
    Fish,
}

impl Shell {
    /// Every shell.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        <Self as strum::IntoEnumIterator>::iter()
    }

    /// The name of its program.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn path(self, site: &Site) -> PathBuf {
        match self {
            Self::Bash => site.homes.home().join(".bashrc"),
            Self::Zsh => site.zsh.join(".zshrc"),
            Self::Fish => site.config.join("fish/conf.d/ctx.fish"),
        }
    }

    fn loader(self) -> String {
        let lines = match self {
            Self::Bash | Self::Zsh => POSIX_LOADER.replace("SHELL", self.name()),
            Self::Fish => FISH_LOADER.to_owned(),
        };
        format!("{OPEN}\n{lines}\n{CLOSE}\n")
    }

    pub(crate) fn is_installed(self, site: &Site) -> Result<bool> {
        let script = change::read(&self.path(site))?;
        Ok(script.is_some_and(|(script, _)| call::runs_ctx(&script, " hook shell")))
    }

    pub(crate) fn install(self, site: &Site, plan: &mut Plan) -> Result<()> {
        plan.edit(&self.path(site), |old| {
            let old = old.unwrap_or_default();
            Ok(Some(block::put(old, &self.loader(), old.len())))
        })
    }

    pub(crate) fn uninstall(self, site: &Site, plan: &mut Plan) -> Result<()> {
        let path = self.path(site);
        plan.edit(&path, |old| {
            let Some(old) = old else { return Ok(None) };
            let rest = block::remove(old);
            let held_only_ours = rest.is_empty() && !old.is_empty();
            if held_only_ours && !path.is_symlink() {
                return Ok(None);
            }
            Ok(Some(rest))
        })
    }
}
