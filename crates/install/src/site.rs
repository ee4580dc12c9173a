//! The folders that installers work in.

use std::path::{Path, PathBuf};
use std::process::Command;

use ctx_transcript::Homes;

use crate::{Error, Level, Result};

/// What `ctx --version` ends with. The name tells it from other programs that are called `ctx`.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (ctx-toolkit)");

/// One project on one machine, as far as hooks are concerned.
#[derive(Clone, Debug)]
pub struct Site {
    /// The root of the project.
    pub project: PathBuf,
    /// The folder of git's hooks, if the project is in a repository.
    pub git_hooks: Option<PathBuf>,
    /// Every repository of the user runs the hooks in that folder.
    pub has_global_git_hooks: bool,
    /// This binary.
    pub program: PathBuf,
    /// The first `ctx` on `PATH`.
    pub on_path: Option<PathBuf>,
    pub(crate) homes: Homes,
    /// The XDG folder of settings.
    pub(crate) config: PathBuf,
    /// The folder of zsh's start-up files.
    pub(crate) zsh: PathBuf,
    /// The name of the user's login shell.
    pub(crate) shell: Option<String>,
}

impl Site {
    /// The site of `program` in `project`, with no repository and no `ctx` on `PATH`.
    pub fn new(homes: Homes, project: PathBuf, program: PathBuf) -> Self {
        let shell = homes.variable("SHELL");
        let shell = shell.and_then(|path| path.rsplit('/').next());
        Self {
            project,
            git_hooks: None,
            has_global_git_hooks: false,
            program,
            on_path: None,
            config: homes.xdg_folder("XDG_CONFIG_HOME", ".config"),
            zsh: homes.folder("ZDOTDIR", ""),
            shell: shell.map(str::to_owned),
            homes,
        }
    }

    /// Whether typing `ctx` runs this binary.
    pub fn is_on_path(&self) -> bool {
        let Some(found) = &self.on_path else {
            return false;
        };
        ctx_files::path::real(found).ok() == ctx_files::path::real(&self.program).ok()
    }

    /// Whether typing `ctx` runs this release, if only through a copy or a launcher such as npm's.
    pub fn is_release_on_path(&self) -> bool {
        let answers_alike = |found: &PathBuf| {
            let answer = Command::new(found).arg("--version").output();
            answer.is_ok_and(|it| it.stdout.trim_ascii_end().ends_with(VERSION.as_bytes()))
        };
        self.is_on_path() || self.on_path.as_ref().is_some_and(answers_alike)
    }

    /// Fails if `path` lies beyond a link that may have come with a clone, and leads out of the
    /// project. The user's own links are followed.
    pub(crate) fn check_links(&self, level: Level, path: &Path) -> Result<()> {
        if level == Level::User || !self.may_be_cloned(path) {
            return Ok(());
        }
        let Ok(project) = ctx_files::path::real(&self.project) else {
            return Ok(());
        };
        ctx_files::check_inside(&project, path).map_err(|error| Error::file(path, error))
    }

    /// A clone brings nothing outside the project or in `.git`, and the home folder is no clone
    /// even if it is a repository.
    fn may_be_cloned(&self, path: &Path) -> bool {
        let Ok(rest) = path.strip_prefix(&self.project) else {
            return false;
        };
        let is_home =
            ctx_files::path::real(self.homes.home()).is_ok_and(|home| home == self.project);
        !is_home && !rest.starts_with(".git") && !rest.starts_with("..")
    }

    /// The program that a hook runs. A project's settings are shared with other machines, so they
    /// never name a path.
    pub(crate) fn program_at(&self, level: Level) -> String {
        if level == Level::Project || self.is_on_path() {
            "ctx".to_owned()
        } else {
            self.program.display().to_string()
        }
    }
}
