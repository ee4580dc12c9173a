//! Installs an agent's hook and skills, as the wiring in its spec describes.

use std::path::{Path, PathBuf};

use ctx_transcript::spec::{Mechanism, Spec, Wiring};

use crate::call::Call;
use crate::handlers::{self, Hook};
use crate::site::Site;
use crate::tables::{self, Tables};
use crate::{Assets, END_EVENT, Level, Plan, Result, change, plugin};

/// An agent that can run our hook.
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    /// All that is known of it.
    pub spec: &'static Spec,
    /// The wiring of that spec.
    pub wiring: &'static Wiring,
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Agent {}

impl Agent {
    /// The agent of `spec`, unless it has no hooks.
    pub fn of(spec: &'static Spec) -> Option<Self> {
        let wiring = spec.wiring.as_ref()?;
        Some(Self { spec, wiring })
    }

    pub(crate) fn id(self) -> &'static str {
        self.spec.agent.id
    }

    pub(crate) fn levels(self) -> &'static [Level] {
        match self.wiring.project_folder {
            Some(_) => &[Level::Project, Level::User],
            None => &[Level::User],
        }
    }

    /// The folder of its settings and skills.
    pub fn folder(self, level: Level, site: &Site) -> PathBuf {
        if level == Level::Project
            && let Some(folder) = self.wiring.project_folder
        {
            let usual = site.project.join(folder);
            return match self.wiring.spare_project_folder {
                Some(spare) if usual.is_file() => site.project.join(spare),
                _ => usual,
            };
        }
        (self.wiring.user_folder)(&site.homes)
    }

    pub(crate) fn path(self, level: Level, site: &Site) -> PathBuf {
        if let (Level::User, Some(file)) = (level, self.wiring.user_file) {
            return file(&site.homes);
        }
        let folder = self.folder(level, site);
        let usual = folder.join(self.wiring.file);
        // Making the usual file would turn off the hooks that the user has in the other.
        let shadowed = self.wiring.shadowed_file.map(|name| folder.join(name));
        let has_hooks = |path: &PathBuf| {
            site.check_links(level, path).is_ok()
                && self.commands(path).is_ok_and(|all| !all.is_empty())
        };
        shadowed
            .filter(|path| !usual.exists() && has_hooks(path))
            .unwrap_or(usual)
    }

    /// The files from which it may run a hook, other than those that a link takes out of the project.
    pub(crate) fn hook_files(self, site: &Site) -> Vec<PathBuf> {
        let mut files: Vec<_> = self
            .levels()
            .iter()
            .map(|level| (*level, self.path(*level, site)))
            .collect();
        let (folder, others) = (
            self.folder(Level::Project, site),
            self.wiring.other_project_files.iter(),
        );
        files.extend(others.map(|name| (Level::Project, folder.join(name))));
        for level in self.levels() {
            files.extend(self.shadowed_hook(*level, site).map(|it| (*level, it.path)));
        }
        files.retain(|(level, path)| site.check_links(*level, path).is_ok());
        files.into_iter().map(|(_, path)| path).collect()
    }

    pub(crate) fn is_present(self, site: &Site) -> bool {
        let mut levels = self.levels().iter();
        levels.any(|level| match level {
            Level::User => self.has_user_folder(site),
            Level::Project => {
                !self.wiring.shares_project_folder && self.folder(*level, site).is_dir()
            }
        })
    }

    /// Whether the user has a folder of this agent: that of its settings, or of its hook.
    pub(crate) fn has_user_folder(self, site: &Site) -> bool {
        let hook = self.wiring.user_file.map(|file| file(&site.homes));
        self.folder(Level::User, site).is_dir()
            || hook.is_some_and(|it| it.parent().is_some_and(Path::is_dir))
    }

    fn is_bare(self, settings: &Path) -> bool {
        self.wiring.is_bare && settings.ends_with(self.wiring.file)
    }

    /// Our hook in the shadowed file, on the events that only that file has. Adding those to the
    /// usual file would turn the user's own hooks off.
    fn shadowed_hook(self, level: Level, site: &Site) -> Option<Hook> {
        let path = self.folder(level, site).join(self.wiring.shadowed_file?);
        let Entry::Hook(usual) = self.entry(level, site)? else {
            return None;
        };
        if path == usual.path || !path.exists() || site.check_links(level, &path).is_err() {
            return None;
        }
        let taken = usual.used_events();
        let mut hook = Hook {
            path,
            is_bare: false,
            ..usual
        };
        let mut used = hook.used_events();
        used.retain(|event| !taken.contains(event));
        hook.events
            .retain(|event| used.iter().any(|it| it == event));
        (!hook.events.is_empty()).then_some(hook)
    }

    /// Where earlier releases put the hook, if it has moved since and ours is still there.
    fn former_file(self, level: Level, site: &Site) -> Option<PathBuf> {
        let former = self.folder(level, site).join(self.wiring.file);
        let has_moved = level == Level::User && self.wiring.user_file.is_some();
        let is_ours = has_moved && change::holds(&former, plugin::MARK).unwrap_or(false);
        is_ours.then_some(former)
    }

    pub(crate) fn outdated_form(
        self,
        level: Level,
        site: &Site,
    ) -> Option<(PathBuf, &'static str)> {
        if let Some(former) = self.former_file(level, site) {
            return Some((
                former,
                "is in a folder that the editor extension never reads",
            ));
        }
        let Entry::Hook(hook) = self.entry(level, site)? else {
            return None;
        };
        site.check_links(level, &hook.path).ok()?;
        if hook.is_misplaced() {
            return Some((hook.path, "is under a `hooks` key, where it never runs"));
        }
        let is_compaction = |event: &str| event.eq_ignore_ascii_case("PreCompact");
        let installed = hook.installed_events().ok()?;
        let is_deaf = hook.events.iter().any(|it| is_compaction(it))
            && !installed.is_empty()
            && !installed.iter().any(|it| is_compaction(it));
        is_deaf.then_some((hook.path, "is not told of a compaction in the editor"))
    }

    pub(crate) fn commands(self, settings: &Path) -> Result<Vec<String>> {
        match self.wiring.mechanism {
            Mechanism::Settings { .. } => handlers::commands(settings, self.is_bare(settings)),
            Mechanism::Tables { .. } => tables::commands(settings),
            Mechanism::Plugin { .. } | Mechanism::Gateway { .. } => Ok(Vec::new()),
        }
    }

    pub(crate) fn is_installed(self, level: Level, site: &Site) -> Result<bool> {
        let path = self.path(level, site);
        site.check_links(level, &path)?;
        match self.entry(level, site) {
            Some(Entry::Hook(hook)) => {
                let mut events = hook.installed_events()?;
                if let Some(other) = self.shadowed_hook(level, site) {
                    events.extend(other.installed_events()?);
                }
                Ok(!events.is_empty())
            }
            Some(Entry::Tables(tables)) => tables.is_installed(),
            Some(Entry::Package(_)) | None => plugin::calls_hook(&path),
        }
    }

    /// The level at which our hook is installed, if the agent can report a session's end and none of
    /// its settings asks it to. Settings that cannot be read prove nothing.
    pub fn install_without_end_event(self, site: &Site) -> Option<Level> {
        let Some(Entry::Hook(hook)) = self.entry(Level::User, site) else {
            return None;
        };
        let has_it = |path: PathBuf| match (Hook {
            is_bare: self.is_bare(&path),
            path,
            ..hook.clone()
        })
        .installed_events()
        {
            Ok(events) => events.iter().any(|event| event == END_EVENT),
            Err(_) => true,
        };
        let mut files = self.hook_files(site).into_iter();
        if !hook.events.contains(&END_EVENT) || files.any(has_it) {
            return None;
        }
        let mut levels = self.levels().iter().copied();
        levels.find(|level| self.is_installed(*level, site).unwrap_or(false))
    }

    /// Whether our hook at `level` has a command that Windows PowerShell cannot parse. A project's
    /// settings may reach Windows from any system, and the user's own stay on theirs.
    pub fn fails_in_powershell(self, level: Level, site: &Site) -> bool {
        let call = match self.entry(level, site) {
            Some(Entry::Hook(hook)) => hook.call,
            Some(Entry::Tables(tables)) => tables.call,
            Some(Entry::Package(_)) | None => return false,
        };
        let path = self.path(level, site);
        if (level == Level::User && !cfg!(windows)) || site.check_links(level, &path).is_err() {
            return false;
        }
        let commands = self.commands(&path).unwrap_or_default();
        commands.iter().any(|it| call.fails_in_powershell(it))
    }

    /// The whole files that are installed, and their texts.
    fn files(self, level: Level, site: &Site, assets: &Assets) -> Vec<(PathBuf, String)> {
        let path = self.path(level, site);
        let mut files = Vec::new();
        match self.wiring.mechanism {
            Mechanism::Settings { .. } | Mechanism::Tables { .. } => {}
            Mechanism::Plugin { source } => {
                let text = plugin::running(source(assets), &site.program_at(level), self.id());
                files.push((path, text));
            }
            Mechanism::Gateway { package, .. } => {
                // A gateway is a service, which does not have the user's PATH.
                let program = site.program.to_string_lossy();
                for (name, text) in package(assets) {
                    files.push((
                        path.with_file_name(name),
                        plugin::running(text, &program, self.id()),
                    ));
                }
            }
        }

        let skills = self.folder(level, site).join("skills");
        for (name, text) in assets.skills {
            files.push((skills.join(name), (*text).to_owned()));
        }
        files
    }

    /// What must be written into the agent's own settings, beside the whole files.
    fn entry(self, level: Level, site: &Site) -> Option<Entry> {
        let folder = self.folder(level, site);
        let path = self.path(level, site);
        let call = Call {
            agent: self.id(),
            program: crate::call::first_word(&site.program_at(level)),
        };
        match self.wiring.mechanism {
            Mechanism::Settings {
                events,
                timeout,
                layout,
            } => Some(Entry::Hook(Hook {
                is_bare: self.is_bare(&path),
                path,
                call,
                events: events.to_vec(),
                timeout,
                layout,
            })),
            Mechanism::Tables { events } => Some(Entry::Tables(Tables { path, call, events })),
            Mechanism::Plugin { .. } => None,
            Mechanism::Gateway {
                settings,
                needs_access,
                ..
            } => {
                let package = path.parent().unwrap_or(&folder);
                Some(Entry::Package(plugin::Package {
                    settings: settings(&site.homes, &folder),
                    folder: package.to_string_lossy().into_owned(),
                    needs_access: needs_access(&folder),
                }))
            }
        }
    }

    /// Fails if any file of an install lies beyond a link that leads out of the project.
    fn check_links(self, level: Level, site: &Site, assets: &Assets) -> Result<()> {
        site.check_links(level, &self.path(level, site))?;
        for (path, _) in self.files(level, site, assets) {
            site.check_links(level, &path)?;
        }
        Ok(())
    }

    pub(crate) fn install(
        self,
        level: Level,
        site: &Site,
        assets: &Assets,
        plan: &mut Plan,
    ) -> Result<()> {
        self.check_links(level, site, assets)?;
        for (path, text) in self.files(level, site, assets) {
            plugin::set_file(&path, Some(&text), plan)?;
        }
        if let Some(former) = self.former_file(level, site) {
            plugin::set_file(&former, None, plan)?;
        }
        match self.entry(level, site) {
            Some(Entry::Hook(mut hook)) => {
                if let Some(other) = self.shadowed_hook(level, site) {
                    hook.events.retain(|event| !other.events.contains(event));
                    other.install(plan)?;
                }
                hook.install(plan)
            }
            Some(Entry::Tables(tables)) => tables.install(plan),
            Some(Entry::Package(package)) => package.enable(plan),
            None => Ok(()),
        }
    }

    pub(crate) fn uninstall(
        self,
        level: Level,
        site: &Site,
        assets: &Assets,
        plan: &mut Plan,
    ) -> Result<()> {
        self.check_links(level, site, assets)?;
        if let Some(former) = self.former_file(level, site) {
            plugin::set_file(&former, None, plan)?;
        }
        if let Some(other) = self.shadowed_hook(level, site) {
            other.uninstall(plan)?;
        }
        match self.entry(level, site) {
            Some(Entry::Hook(hook)) => hook.uninstall(plan)?,
            Some(Entry::Tables(tables)) => tables.uninstall(plan)?,
            Some(Entry::Package(package)) => package.disable(plan)?,
            None => {}
        }
        for (path, _) in self.files(level, site, assets) {
            plugin::set_file(&path, None, plan)?;
        }
        Ok(())
    }
}

/// Our part of a settings file that is the agent's.
enum Entry {
    Hook(Hook),
    Tables(Tables),
    Package(plugin::Package),
}
