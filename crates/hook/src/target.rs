//! What a hook can be installed into, and where each keeps it.

use std::path::PathBuf;

use crate::{Assets, Plan, Result, agent, git, shell_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Claude,
    Codex,
    Gemini,
    Git,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Project,
    User,
}

/// The folders that installers work in.
#[derive(Clone, Debug)]
pub struct Places {
    pub project: PathBuf,
    pub claude: PathBuf,
    pub codex: PathBuf,
    pub gemini: PathBuf,
    pub git_hooks: Option<PathBuf>,
    /// This binary.
    pub program: PathBuf,
    /// The first `ctx` on `PATH`.
    pub on_path: Option<PathBuf>,
}

impl Places {
    /// Whether typing `ctx` runs this binary.
    pub fn is_on_path(&self) -> bool {
        self.on_path.as_ref().is_some_and(|found| found.canonicalize().ok() == self.program.canonicalize().ok())
    }

    /// A project's settings are shared with other machines, so they never name a path.
    fn command(&self, level: Level) -> String {
        if level == Level::Project || self.is_on_path() {
            "ctx".to_owned()
        } else {
            shell_word(&self.program.to_string_lossy())
        }
    }
}

impl Target {
    pub const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Gemini, Self::Git];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Git => "git",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|target| target.name() == name)
    }

    /// The levels that it has, the usual one first.
    pub fn levels(self) -> &'static [Level] {
        match self {
            Self::Git => &[Level::Project],
            _ => &[Level::Project, Level::User],
        }
    }

    /// The folder of an agent's settings.
    fn folder(self, level: Level, places: &Places) -> PathBuf {
        match (level, self) {
            (Level::User, Self::Claude) => places.claude.clone(),
            (Level::User, Self::Codex) => places.codex.clone(),
            (Level::User, Self::Gemini) => places.gemini.clone(),
            _ => places.project.join(format!(".{}", self.name())),
        }
    }

    /// The file that holds the hook.
    pub fn path(self, level: Level, places: &Places) -> Result<PathBuf> {
        Ok(match self {
            Self::Claude | Self::Gemini => self.folder(level, places).join("settings.json"),
            Self::Codex => self.folder(level, places).join("hooks.json"),
            Self::Git => git::path(places)?,
        })
    }

    /// Whether this machine or project uses it.
    pub fn is_present(self, places: &Places) -> bool {
        match self {
            Self::Git => places.git_hooks.is_some(),
            _ => self.levels().iter().any(|level| self.folder(*level, places).is_dir()),
        }
    }

    /// The hook commands in an agent's settings, other tools' too.
    pub fn commands(self, level: Level, places: &Places) -> Result<Vec<String>> {
        match self {
            Self::Claude | Self::Codex | Self::Gemini => agent::commands(&self.path(level, places)?),
            _ => Ok(Vec::new()),
        }
    }

    pub fn is_installed(self, level: Level, places: &Places) -> Result<bool> {
        match self {
            Self::Git => git::path(places).map_or(Ok(false), |path| git::is_installed(&path)),
            _ => Ok(self
                .commands(level, places)?
                .iter()
                .any(|command| command.contains(&format!(" hook run {}", self.name())))),
        }
    }

    pub fn install(self, level: Level, places: &Places, assets: &Assets) -> Result<Plan> {
        let (mut plan, path) = (Plan::default(), self.path(level, places)?);
        match self {
            Self::Claude | Self::Codex | Self::Gemini => {
                agent::install(&path, self, &places.command(level), &mut plan)?
            }
            Self::Git => git::install(places, assets, &mut plan)?,
        }
        plan.notes.extend(self.what_is_left(level).map(str::to_owned));
        if level == Level::Project && self != Self::Git && !places.is_on_path() {
            plan.notes.push(format!(
                "The hook runs `ctx`, so put {} first on PATH, or install with --user.",
                places.program.display()
            ));
        }
        Ok(plan)
    }

    fn what_is_left(self, level: Level) -> Option<&'static str> {
        Some(match (self, level) {
            (Self::Codex, Level::User) => {
                "Codex runs a hook only once you trust it: start `codex` and accept it. Until then `codex exec` skips it silently."
            }
            (Self::Codex, Level::Project) => {
                "Codex runs a hook only once you trust it and the project: start `codex` here and accept both. Until then `codex exec` skips it silently."
            }
            (Self::Gemini, Level::Project) => {
                "Gemini CLI runs a project's hooks only in a trusted folder, from its next start."
            }
            (Self::Claude | Self::Gemini, _) => "It takes effect from the agent's next start.",
            (Self::Git, _) => return None,
        })
    }

    pub fn uninstall(self, level: Level, places: &Places, _assets: &Assets) -> Result<Plan> {
        let (mut plan, path) = (Plan::default(), self.path(level, places)?);
        match self {
            Self::Claude | Self::Codex | Self::Gemini => {
                agent::uninstall(&path, self, &places.command(level), &mut plan)?
            }
            Self::Git => git::uninstall(places, &mut plan)?,
        }
        Ok(plan)
    }
}
