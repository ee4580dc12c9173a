//! The modules with which a host asks `ctx` for its compaction, in place of its model.

use std::path::PathBuf;

use ctx_transcript::Homes;
use ctx_transcript::spec::Files;

use crate::site::Site;
use crate::{Assets, Level, Plan, Result, change, plugin};

/// One host's module.
pub struct Compactor {
    /// The id of the host's agent.
    pub agent: &'static str,
    /// The folder of the user's settings for the host.
    home: fn(&Homes) -> PathBuf,
    /// The module's folder below that.
    folder: &'static str,
    /// The file in that folder which calls us.
    script: &'static str,
    files: fn(&Assets) -> Files,
    /// What the user should know of it.
    note: &'static str,
}

pub static COMPACTORS: [Compactor; 2] = [
    Compactor {
        agent: "claude",
        home: Homes::claude,
        folder: "skills/ctx-compact",
        script: "hooks/register.js",
        files: |assets| assets.claude_compactor,
        note: "Claude Code 2.1.287 or later now gets its compactions from ctx, and shows each on the \
            screen. `/compact` with instructions still asks the model. `ctx setup` turns this off.",
    },
    Compactor {
        agent: "pi",
        home: |homes| homes.folder("PI_CODING_AGENT_DIR", ".pi/agent"),
        folder: "extensions/ctx-compact",
        script: "index.js",
        files: |assets| assets.pi_compactor,
        note: "pi now gets its compactions from ctx. `/compact` with instructions still asks the \
            model. `ctx setup` turns this off.",
    },
];

impl Compactor {
    pub fn of(agent: &str) -> Option<&'static Self> {
        COMPACTORS.iter().find(|it| it.agent == agent)
    }

    /// Whether the user has the host.
    pub fn is_present(&self, site: &Site) -> bool {
        (self.home)(&site.homes).is_dir()
    }

    /// The file that calls us.
    pub fn script(&self, site: &Site) -> PathBuf {
        self.path(self.script, site)
    }

    pub fn is_installed(&self, site: &Site) -> bool {
        change::holds(&self.script(site), r#""hook", "compact""#).unwrap_or(false)
    }

    fn path(&self, name: &str, site: &Site) -> PathBuf {
        (self.home)(&site.homes).join(self.folder).join(name)
    }

    /// Plans to add the module or, without `is_wanted`, to remove it.
    pub(crate) fn plan(
        &self,
        is_wanted: bool,
        site: &Site,
        assets: &Assets,
        plan: &mut Plan,
    ) -> Result<()> {
        let program = site.program_at(Level::User);
        for (name, source) in (self.files)(assets) {
            let text = is_wanted.then(|| plugin::running(source, &program, self.agent));
            plugin::set_file(&self.path(name, site), text.as_deref(), plan)?;
        }
        if is_wanted {
            plan.notes.push(self.note.to_owned());
        } else if self.is_installed(site) {
            plan.notes
                .push("It makes its own compactions again.".to_owned());
        }
        Ok(())
    }
}
