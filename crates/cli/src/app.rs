//! The process's surroundings: variables, folders and the clock.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use ctx_channel::{Access, Api, Token};
use ctx_hook::Journal;
use ctx_install::Assets;
use ctx_install::site::Site;
use ctx_sessions::{Context, Project, UserFolders};
use ctx_store::Origin;
use ctx_text::document::Reader;
use ctx_text::time::Clock;
use ctx_transcript::Homes;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::args::Global;
use crate::ui::Ui;

/// The user's time zone. jiff lists all of the system's zones before it looks one up, which would take
/// a tenth of a hook's time, so it is asked only if the zone's file is not in the usual place.
fn zone() -> TimeZone {
    let read = || {
        let file = match std::env::var_os("TZ") {
            Some(name) => Path::new("/usr/share/zoneinfo").join(name),
            None => PathBuf::from("/etc/localtime"),
        };
        let rules = ctx_files::read(&file, ctx_files::MAX_DOCUMENT).ok()?;
        TimeZone::tzif("Local", &rules).ok()
    };
    let zone = if cfg!(unix) { read() } else { None };
    zone.unwrap_or_else(|| TimeZone::try_system().unwrap_or(TimeZone::UTC))
}

#[derive(Clone)]
pub(crate) struct App {
    pub ui: Ui,
    pub homes: Homes,
    pub assets: &'static Assets,
    folder: Option<PathBuf>,
}

impl App {
    pub(crate) fn new(global: Global, assets: &'static Assets) -> Self {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        let homes = Homes::new(std::env::home_dir().unwrap_or_default(), variables);
        Self {
            ui: Ui::new(&global, &homes),
            homes,
            assets,
            folder: global.folder,
        }
    }

    /// Acts on `-C`, so that relative paths start there too.
    pub(crate) fn enter_folder(&self) -> Result<()> {
        self.folder.iter().try_for_each(|folder| {
            std::env::set_current_dir(folder)
                .with_context(|| format!("cannot enter {}", folder.display()))
        })
    }

    pub(crate) fn now(&self) -> Result<Timestamp> {
        self.homes.variable("CTX_NOW").map_or_else(
            || Ok(Timestamp::now()),
            |text| Ok(ctx_text::time::parse(text).context("CTX_NOW")?.at),
        )
    }

    pub(crate) fn clock(&self) -> Result<Clock> {
        Ok(self.clock_at(self.now()?))
    }

    pub(crate) fn clock_at(&self, now: Timestamp) -> Clock {
        Clock { now, zone: zone() }
    }

    fn own_folder(&self, variable: &str, default: &str) -> PathBuf {
        self.homes.xdg_folder(variable, default).join("ctx")
    }

    pub(crate) fn user_settings(&self) -> PathBuf {
        self.own_folder("XDG_CONFIG_HOME", ".config")
            .join("config.toml")
    }

    pub(crate) fn cache(&self) -> PathBuf {
        self.own_folder("XDG_CACHE_HOME", ".cache")
    }

    /// The session of the agent whose shell this is, else the newest.
    pub(crate) fn own_session(&self) -> ctx_sessions::Wanted {
        ctx_sessions::Wanted::of_caller(&self.homes)
    }

    /// A model, if this is the shell of an agent that says so.
    pub(crate) fn reader(&self) -> Reader {
        match self.homes.own_session() {
            Some(_) => Reader::Model,
            None => Reader::Person,
        }
    }

    pub(crate) fn wants_checkpoint(&self) -> bool {
        ctx_store::settings::wants_checkpoint(&self.user_settings())
    }

    pub(crate) fn journal(&self) -> Journal {
        Journal::new(
            self.own_folder("XDG_STATE_HOME", ".local/state")
                .join("hooks"),
        )
    }

    pub(crate) fn project(&self) -> Result<Project> {
        Ok(self.project_at(Path::new("."))?)
    }

    pub(crate) fn project_at(&self, folder: &Path) -> ctx_sessions::Result<Project> {
        let project = Project::discover(folder, self.homes.home(), Some(&self.user_settings()))?;
        Ok(project.with_user_folders(UserFolders {
            cache: self.cache(),
            data: self.own_folder("XDG_DATA_HOME", ".local/share"),
        }))
    }

    /// The project, after a warning for each setting that is ignored.
    pub(crate) fn project_with_warnings(&self) -> Result<Project> {
        let project = self.project()?;
        project
            .settings
            .problems
            .iter()
            .for_each(|problem| self.ui.warn(&format!("{problem}; it is ignored")));
        Ok(project)
    }

    pub(crate) fn context<'a>(&'a self, project: &'a Project, clock: &'a Clock) -> Context<'a> {
        Context {
            project,
            homes: &self.homes,
            clock,
            since: None,
            allow_private: false,
            access: None,
            deadline: None,
        }
    }

    /// A relative path in the user's settings starts at their folder.
    pub(crate) fn export_path(&self, entry: &str) -> PathBuf {
        self.user_settings()
            .with_file_name("")
            .join(self.homes.expand(entry))
    }

    /// The chat platforms and exports that the user's variables and settings name.
    pub(crate) fn access(&self, project: &Project) -> Access {
        let api = |token, url| Api {
            token: self.homes.variable(token).map(Token::new),
            url: self.homes.variable(url).map(str::to_owned),
        };
        Access {
            slack: api("SLACK_BOT_TOKEN", "CTX_SLACK_API_URL"),
            discord: api("DISCORD_BOT_TOKEN", "CTX_DISCORD_API_URL"),
            exports: project
                .settings
                .exports
                .iter()
                .map(|entry| self.export_path(entry))
                .collect(),
        }
    }

    /// Where and when a record is written. Call it with the lock held.
    pub(crate) fn origin(&self, project: &Project, commit: Option<String>) -> Result<Origin> {
        let variable = |name| self.homes.variable(name);
        let from_actions = variable("GITHUB_SHA")
            .filter(|_| variable("GITHUB_ACTIONS") == Some("true"))
            .map(|sha| sha.chars().take(7).collect());
        let head = project.head();
        let sha = commit
            .filter(|sha| !sha.trim().is_empty())
            .or(variable("CTX_TASK_COMMIT").map(str::to_owned))
            .or(from_actions)
            .or(head.commit);
        Ok(Origin::new(sha, head.branch, self.now()?))
    }

    /// The program of this name on `PATH`.
    pub(crate) fn find_program(&self, name: &str) -> Option<PathBuf> {
        which::which(name).ok()
    }

    /// The folders in which the hooks of `project` are installed.
    pub(crate) fn site(&self, project: &Project) -> Site {
        let program = std::env::current_exe().unwrap_or_else(|_| "ctx".into());
        let mut site = Site::new(self.homes.clone(), project.root.clone(), program);
        site.git_hooks = project.repo().and_then(|repo| repo.hooks_folder().ok());
        site.has_global_git_hooks = project.repo().is_some_and(|repo| repo.has_global_hooks());
        site.on_path = self.find_program("ctx");
        site
    }
}
