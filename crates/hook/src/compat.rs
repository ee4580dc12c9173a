//! What only callers of release 0.1 use.

use std::path::{Path, PathBuf};

use ctx_transcript::Homes;

use crate::host::Host;
use crate::site::Site;
use crate::{Assets, Level, Plan, Result};

/// What a hook can be installed into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
    /// Gemini CLI.
    Gemini,
    /// opencode.
    Opencode,
    /// OpenClaw.
    Openclaw,
    /// Git, which runs the pre-commit check.
    Git,
    /// The Bash shell.
    Bash,
    /// The Z shell.
    Zsh,
    /// The fish shell.
    Fish,
}

/// The folders that installers work in.
#[derive(Clone, Debug)]
pub struct Places {
    /// The root of the project.
    pub project: PathBuf,
    /// The user's home folder.
    pub home: PathBuf,
    /// The XDG folder of settings.
    pub config: PathBuf,
    /// The user's folder for Claude Code.
    pub claude: PathBuf,
    /// The user's folder for Codex.
    pub codex: PathBuf,
    /// The user's folder for Gemini CLI.
    pub gemini: PathBuf,
    /// The user's folder for opencode.
    pub opencode: PathBuf,
    /// OpenClaw's state folder.
    pub openclaw: PathBuf,
    /// OpenClaw's settings file.
    pub openclaw_settings: PathBuf,
    /// The folder of zsh's start-up files.
    pub zsh: PathBuf,
    /// The name of the user's login shell.
    pub shell: Option<String>,
    /// The folder of git's hooks, if the project is in a repository.
    pub git_hooks: Option<PathBuf>,
    /// This binary.
    pub program: PathBuf,
    /// The first `ctx` on `PATH`.
    pub on_path: Option<PathBuf>,
}

impl Places {
    /// Whether typing `ctx` runs this binary.
    pub fn is_on_path(&self) -> bool {
        Site::from(self).is_on_path()
    }
}

impl From<&Places> for Site {
    fn from(places: &Places) -> Self {
        let places = places.clone();
        let folders = [
            (Target::Claude.name(), places.claude),
            (Target::Codex.name(), places.codex),
            (Target::Gemini.name(), places.gemini),
            (Target::Opencode.name(), places.opencode),
            (Target::Openclaw.name(), places.openclaw),
        ];
        Self {
            project: places.project,
            git_hooks: places.git_hooks,
            has_global_git_hooks: false,
            program: places.program,
            on_path: places.on_path,
            homes: Homes::new(places.home, []),
            config: places.config,
            zsh: places.zsh,
            shell: places.shell,
            given_folders: folders.into(),
            given_settings: [(Target::Openclaw.name(), places.openclaw_settings)].into(),
        }
    }
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 9] = [
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Opencode,
        Self::Openclaw,
        Self::Git,
        Self::Bash,
        Self::Zsh,
        Self::Fish,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        [
            "claude", "codex", "gemini", "opencode", "openclaw", "git", "bash", "zsh", "fish",
        ][self as usize]
    }

    /// The target with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|target| target.name() == name)
    }

    fn host(self) -> Host {
        Host::named(self.name()).expect("every released target is a host")
    }

    /// Whether it is an interactive shell.
    pub fn is_shell(self) -> bool {
        self.host().is_shell()
    }

    /// The levels that it has, the usual one first.
    pub fn levels(self) -> &'static [Level] {
        self.host().levels()
    }

    /// The file that holds the hook.
    pub fn path(self, level: Level, places: &Places) -> Result<PathBuf> {
        self.host().path(level, &places.into())
    }

    /// Whether this machine or project uses it.
    pub fn is_present(self, places: &Places) -> bool {
        self.host().is_present(&places.into())
    }

    /// The hook commands in an agent's settings, including those of other tools.
    pub fn commands(self, settings: &Path) -> Result<Vec<String>> {
        self.host().commands(settings)
    }

    /// Whether it runs our hook at `level`.
    pub fn is_installed(self, level: Level, places: &Places) -> Result<bool> {
        self.host().is_installed(level, &places.into())
    }

    /// Whether both the project's settings and the user's run our hook.
    pub fn is_installed_twice(self, places: &Places) -> bool {
        self.host().is_installed_twice(&places.into())
    }

    /// Plans to add the hook.
    pub fn install(self, level: Level, places: &Places, assets: &Assets) -> Result<Plan> {
        self.host().install(level, &places.into(), assets)
    }

    /// Plans to remove the hook.
    pub fn uninstall(self, level: Level, places: &Places, assets: &Assets) -> Result<Plan> {
        self.host().uninstall(level, &places.into(), assets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_target_keeps_its_hook_in_the_folder_that_the_caller_gave() {
        let places = Places {
            project: "/project".into(),
            home: "/home".into(),
            config: "/config".into(),
            claude: "/a".into(),
            codex: "/b".into(),
            gemini: "/c".into(),
            opencode: "/d".into(),
            openclaw: "/e".into(),
            openclaw_settings: "/f.json".into(),
            zsh: "/z".into(),
            shell: None,
            git_hooks: Some("/hooks".into()),
            program: "/bin/ctx".into(),
            on_path: None,
        };
        let expected = [
            "/a/settings.json",
            "/b/hooks.json",
            "/c/settings.json",
            "/d/plugins/ctx.js",
            "/e/ctx-plugin/index.js",
            "/hooks/pre-commit",
            "/home/.bashrc",
            "/z/.zshrc",
            "/config/fish/conf.d/ctx.fish",
        ];
        for (target, path) in Target::ALL.into_iter().zip(expected) {
            assert_eq!(target.path(Level::User, &places).unwrap(), Path::new(path));
        }
    }
}
