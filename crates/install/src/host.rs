//! What a hook can be installed into.

use std::path::{Path, PathBuf};

use ctx_transcript::spec::{SPECS, Spec};

pub use crate::agent::Agent;
pub use crate::shell::Shell;
use crate::site::Site;
use crate::{Assets, Level, Plan, Result, git};

/// A program that can run our hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// An agent whose spec has a wiring.
    Agent(Agent),
    /// Git, which runs the pre-commit check.
    Git,
    /// An interactive shell, which shows unfinished work on entering a project.
    Shell(Shell),
}

impl Host {
    /// Every host: the agents in the order of their specs, then git, then the shells.
    pub fn all() -> impl Iterator<Item = Self> {
        let agents = SPECS.iter().filter_map(|spec| Agent::of(spec));
        let shells = Shell::all().map(Self::Shell);
        agents.map(Self::Agent).chain([Self::Git]).chain(shells)
    }

    /// The host with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|host| host.name() == name)
    }

    /// Its name on the command line. An agent's is its id.
    pub fn name(self) -> &'static str {
        match self {
            Self::Agent(agent) => agent.id(),
            Self::Git => "git",
            Self::Shell(shell) => shell.name(),
        }
    }

    /// Its spec, if it is an agent.
    pub fn spec(self) -> Option<&'static Spec> {
        match self {
            Self::Agent(agent) => Some(agent.spec),
            Self::Git | Self::Shell(_) => None,
        }
    }

    /// Whether it is an interactive shell.
    pub fn is_shell(self) -> bool {
        matches!(self, Self::Shell(_))
    }

    /// The levels at which it can be installed, the usual one first. There is always one.
    pub fn levels(self) -> &'static [Level] {
        match self {
            Self::Agent(agent) => agent.levels(),
            Self::Git => &[Level::Project],
            Self::Shell(_) => &[Level::User],
        }
    }

    /// The file that holds the hook.
    pub fn path(self, level: Level, site: &Site) -> Result<PathBuf> {
        match self {
            Self::Agent(agent) => Ok(agent.path(level, site)),
            Self::Git => git::path(site),
            Self::Shell(shell) => Ok(shell.path(site)),
        }
    }

    /// Every file from which it may run a hook, including those that we never write. One that a
    /// link takes out of the project is left out.
    pub fn hook_files(self, site: &Site) -> Vec<PathBuf> {
        if let Self::Agent(agent) = self {
            return agent.hook_files(site);
        }
        let file = |level: &Level| {
            self.path(*level, site)
                .ok()
                .filter(|path| site.check_links(*level, path).is_ok())
        };
        self.levels().iter().filter_map(file).collect()
    }

    /// Whether this machine or project uses it.
    pub fn is_present(self, site: &Site) -> bool {
        match self {
            Self::Agent(agent) => agent.is_present(site),
            Self::Git => site.git_hooks.is_some(),
            Self::Shell(shell) => site.shell.as_deref() == Some(shell.name()),
        }
    }

    /// The hook commands in an agent's settings, including those of other tools.
    pub fn commands(self, settings: &Path) -> Result<Vec<String>> {
        match self {
            Self::Agent(agent) => agent.commands(settings),
            Self::Git | Self::Shell(_) => Ok(Vec::new()),
        }
    }

    /// Whether it runs our hook at `level`. An error says that its settings cannot be read.
    pub fn is_installed(self, level: Level, site: &Site) -> Result<bool> {
        match self {
            Self::Agent(agent) => agent.is_installed(level, site),
            Self::Git => Ok(git::is_installed(site)),
            Self::Shell(shell) => shell.is_installed(site),
        }
    }

    /// The file in which an earlier release left the hook in a form that does not work, and what is
    /// wrong, as the end of a sentence about that hook.
    pub fn outdated_form(self, level: Level, site: &Site) -> Option<(PathBuf, &'static str)> {
        match self {
            Self::Agent(agent) => agent.outdated_form(level, site),
            Self::Git => git::outdated_form(site),
            Self::Shell(_) => None,
        }
    }

    /// Whether both the project's settings and the user's run our hook.
    pub fn is_installed_twice(self, site: &Site) -> bool {
        let is_installed = |level: &Level| self.is_installed(*level, site).unwrap_or(false);
        self.levels().len() == 2 && self.levels().iter().all(is_installed)
    }

    /// Plans to add the hook, and says what the user must still do.
    pub fn install(self, level: Level, site: &Site, assets: &Assets) -> Result<Plan> {
        let mut plan = Plan::default();
        match self {
            Self::Agent(agent) => agent.install(level, site, assets, &mut plan)?,
            Self::Git => git::install(site, assets, &mut plan)?,
            Self::Shell(shell) => shell.install(site, &mut plan)?,
        }

        let path = self.path(level, site)?;
        if path.is_symlink()
            && let Ok(real) = ctx_files::path::real(&path)
        {
            let (link, real) = (path.display(), ctx_text::inline(real.display()));
            let note = format!("{link} is a link, so the hook is in {real}.");
            plan.notes.push(note);
        }
        if let Some(note) = self.what_is_left(level) {
            plan.notes.push(note.to_owned());
        }
        if self.relies_on_path(level) && !site.is_release_on_path() {
            let program = site.program.display();
            let note = format!("The hook runs `ctx`, so put {program} first on PATH.");
            plan.notes.push(note);
        }
        Ok(plan)
    }

    fn what_is_left(self, level: Level) -> Option<&'static str> {
        match (self, level) {
            (Self::Agent(agent), Level::Project) => Some(agent.wiring.after_project_install),
            (Self::Agent(agent), Level::User) => Some(agent.wiring.after_user_install),
            (Self::Git, _) => None,
            (Self::Shell(_), _) => Some("It takes effect in the next shell."),
        }
    }

    /// Whether the hook finds `ctx` only through `PATH`.
    fn relies_on_path(self, level: Level) -> bool {
        match self {
            Self::Agent(_) => level == Level::Project,
            Self::Git => false,
            Self::Shell(_) => true,
        }
    }

    /// Plans to remove the hook, and nothing else.
    pub fn uninstall(self, level: Level, site: &Site, assets: &Assets) -> Result<Plan> {
        let mut plan = Plan::default();
        match self {
            Self::Agent(agent) => agent.uninstall(level, site, assets, &mut plan)?,
            Self::Git => git::uninstall(site, &mut plan)?,
            Self::Shell(shell) => shell.uninstall(site, &mut plan)?,
        }
        Ok(plan)
    }
}
