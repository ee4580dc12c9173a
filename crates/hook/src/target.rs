//! What a hook can be installed into, and where each keeps it.

use std::path::PathBuf;

use crate::{Assets, Plan, Result, agent, change, git, plugin, shell, shell_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Claude,
    Codex,
    Gemini,
    Opencode,
    Openclaw,
    Git,
    Bash,
    Zsh,
    Fish,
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
    pub home: PathBuf,
    /// The XDG folder of settings.
    pub config: PathBuf,
    pub claude: PathBuf,
    pub codex: PathBuf,
    pub gemini: PathBuf,
    pub opencode: PathBuf,
    pub openclaw: PathBuf,
    pub openclaw_settings: PathBuf,
    pub zsh: PathBuf,
    /// The name of the user's login shell.
    pub shell: Option<String>,
    pub git_hooks: Option<PathBuf>,
    /// This binary.
    pub program: PathBuf,
    /// The first `ctx` on `PATH`.
    pub on_path: Option<PathBuf>,
}

impl Places {
    /// Whether typing `ctx` runs this binary.
    pub fn is_on_path(&self) -> bool {
        self.on_path
            .as_ref()
            .is_some_and(|found| found.canonicalize().ok() == self.program.canonicalize().ok())
    }

    /// A project's settings are shared with other machines, so they never name a path.
    fn program(&self, level: Level) -> String {
        if level == Level::Project || self.is_on_path() {
            "ctx".to_owned()
        } else {
            self.program.display().to_string()
        }
    }
}

impl Target {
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

    pub fn name(self) -> &'static str {
        [
            "claude", "codex", "gemini", "opencode", "openclaw", "git", "bash", "zsh", "fish",
        ][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|target| target.name() == name)
    }

    pub fn is_shell(self) -> bool {
        matches!(self, Self::Bash | Self::Zsh | Self::Fish)
    }

    /// The levels that it has, the usual one first.
    pub fn levels(self) -> &'static [Level] {
        match self {
            Self::Git => &[Level::Project],
            Self::Openclaw | Self::Bash | Self::Zsh | Self::Fish => &[Level::User],
            _ => &[Level::Project, Level::User],
        }
    }

    /// The folder of an agent's settings and skills.
    fn folder(self, level: Level, places: &Places) -> Option<PathBuf> {
        Some(match (self, level) {
            (Self::Git | Self::Bash | Self::Zsh | Self::Fish, _) => return None,
            (Self::Openclaw, _) => places.openclaw.clone(),
            (_, Level::Project) => places.project.join(format!(".{}", self.name())),
            (Self::Claude, _) => places.claude.clone(),
            (Self::Codex, _) => places.codex.clone(),
            (Self::Gemini, _) => places.gemini.clone(),
            (Self::Opencode, _) => places.opencode.clone(),
        })
    }

    /// The file that holds the hook.
    pub fn path(self, level: Level, places: &Places) -> Result<PathBuf> {
        let folder = self.folder(level, places).unwrap_or_default();
        Ok(match self {
            Self::Claude | Self::Gemini => folder.join("settings.json"),
            Self::Codex => folder.join("hooks.json"),
            Self::Opencode => folder.join("plugins/ctx.js"),
            Self::Openclaw => folder.join("ctx-plugin/index.js"),
            Self::Git => git::path(places)?,
            Self::Bash => places.home.join(".bashrc"),
            Self::Zsh => places.zsh.join(".zshrc"),
            Self::Fish => places.config.join("fish/conf.d/ctx.fish"),
        })
    }

    /// Whether this machine or project uses it.
    pub fn is_present(self, places: &Places) -> bool {
        match self {
            Self::Git => places.git_hooks.is_some(),
            _ if self.is_shell() => places.shell.as_deref() == Some(self.name()),
            _ => self.levels().iter().any(|level| {
                self.folder(*level, places)
                    .is_some_and(|folder| folder.is_dir())
            }),
        }
    }

    /// The hook commands in an agent's settings, other tools' too.
    pub fn commands(self, settings: &std::path::Path) -> Result<Vec<String>> {
        match self {
            Self::Claude | Self::Codex | Self::Gemini => agent::commands(settings),
            _ => Ok(Vec::new()),
        }
    }

    pub fn is_installed(self, level: Level, places: &Places) -> Result<bool> {
        let holds = |text: &str| {
            Ok(change::read(&self.path(level, places)?)?
                .is_some_and(|(file, _)| file.contains(text)))
        };
        match self {
            Self::Claude | Self::Codex | Self::Gemini => Ok(self
                .commands(&self.path(level, places)?)?
                .iter()
                .any(|command| command.contains(&format!(" hook run {}", self.name())))),
            Self::Opencode | Self::Openclaw => holds("\"hook\", \"run\""),
            Self::Git => git::path(places).map_or(Ok(false), |path| git::is_installed(&path)),
            Self::Bash | Self::Zsh | Self::Fish => holds("ctx hook shell"),
        }
    }

    /// Whether both the project's settings and the user's run it.
    pub fn is_installed_twice(self, places: &Places) -> bool {
        self.levels().len() == 2
            && self
                .levels()
                .iter()
                .all(|level| self.is_installed(*level, places).unwrap_or(false))
    }

    /// The whole files that it installs, and their texts.
    fn files(
        self,
        level: Level,
        places: &Places,
        assets: &Assets,
    ) -> Result<Vec<(PathBuf, String)>> {
        let (path, program) = (self.path(level, places)?, places.program(level));
        let skills = self.folder(level, places).into_iter().flat_map(|folder| {
            assets
                .skills
                .iter()
                .map(move |(name, text)| (folder.join("skills").join(name), (*text).to_owned()))
        });
        let plugin = match self {
            Self::Opencode => vec![(path, plugin::running(assets.opencode, &program))],
            // The gateway is a service, which does not have the user's PATH.
            Self::Openclaw => assets
                .openclaw
                .iter()
                .map(|(name, text)| {
                    (
                        path.with_file_name(name),
                        plugin::running(text, &places.program.to_string_lossy()),
                    )
                })
                .collect(),
            _ => Vec::new(),
        };
        Ok(plugin.into_iter().chain(skills).collect())
    }

    pub fn install(self, level: Level, places: &Places, assets: &Assets) -> Result<Plan> {
        let (mut plan, path) = (Plan::default(), self.path(level, places)?);
        self.files(level, places, assets)?
            .iter()
            .try_for_each(|(path, text)| plugin::set_file(path, Some(text), &mut plan))?;
        match self {
            Self::Claude | Self::Codex | Self::Gemini => {
                agent::install(&path, self, &shell_word(&places.program(level)), &mut plan)?
            }
            Self::Opencode => {}
            Self::Openclaw => {
                let needs_access = places.openclaw.join("state/openclaw.sqlite").exists();
                plugin::enable(
                    &places.openclaw_settings,
                    &places.openclaw.join("ctx-plugin").to_string_lossy(),
                    needs_access,
                    &mut plan,
                )?;
            }
            Self::Git => git::install(places, assets, &mut plan)?,
            Self::Bash | Self::Zsh | Self::Fish => shell::install(&path, self, &mut plan)?,
        }
        if let Some(real) = path.canonicalize().ok().filter(|_| path.is_symlink()) {
            plan.notes.push(format!(
                "{} is a link, so the hook is in {}.",
                path.display(),
                real.display()
            ));
        }
        plan.notes
            .extend(self.what_is_left(level).map(str::to_owned));
        if (level == Level::Project || self.is_shell()) && self != Self::Git && !places.is_on_path()
        {
            plan.notes.push(format!(
                "The hook runs `ctx`, so put {} first on PATH.",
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
            (Self::Claude | Self::Gemini | Self::Opencode, _) => {
                "It takes effect from the agent's next start."
            }
            (Self::Openclaw, _) => {
                "Restart the gateway. After an upgrade of OpenClaw, install again: newer releases need one more permission."
            }
            (Self::Bash | Self::Zsh | Self::Fish, _) => "It takes effect in the next shell.",
            (Self::Git, _) => return None,
        })
    }

    pub fn uninstall(self, level: Level, places: &Places, assets: &Assets) -> Result<Plan> {
        let (mut plan, path) = (Plan::default(), self.path(level, places)?);
        match self {
            Self::Claude | Self::Codex | Self::Gemini => {
                agent::uninstall(&path, self, &shell_word(&places.program(level)), &mut plan)?
            }
            Self::Opencode => {}
            Self::Openclaw => plugin::disable(
                &places.openclaw_settings,
                &places.openclaw.join("ctx-plugin").to_string_lossy(),
                &mut plan,
            )?,
            Self::Git => git::uninstall(places, &mut plan)?,
            Self::Bash | Self::Zsh | Self::Fish => shell::uninstall(&path, &mut plan)?,
        }
        self.files(level, places, assets)?
            .iter()
            .try_for_each(|(path, _)| plugin::set_file(path, None, &mut plan))?;
        Ok(plan)
    }
}
