use anyhow::Result;
use ctx_install::Level;
use ctx_install::host::Host;
use ctx_install::site::Site;
use ctx_text::time::Clock;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use crate::app::App;

#[derive(Serialize)]
struct Hook {
    target: &'static str,
    installed: bool,
    /// Where it is installed.
    levels: Vec<Level>,
    paths: Vec<String>,
    last_run: Option<Timestamp>,
    last_failure: Option<String>,
    /// Whether this machine or project uses the target at all.
    found: bool,
}

pub(super) fn run(app: &App) -> Result<()> {
    let (site, clock) = (app.site(&app.project()?), app.clock()?);
    let hooks: Vec<_> = Host::all()
        .map(|host| Hook::of(host, app, &site, &clock))
        .collect();
    app.ui.result(&json!({ "hooks": hooks }), || {
        let (used, others): (Vec<_>, Vec<_>) = hooks.iter().partition(|hook| hook.is_in_use());
        let mut text: String = used.iter().map(|hook| hook.line(&clock)).collect();
        if !others.is_empty() {
            let names: Vec<_> = others.iter().map(|hook| hook.target).collect();
            text += &format!(
                "Not installed, and not seen in use here: {}\n",
                names.join(", ")
            );
        }
        text
    })
}

impl Hook {
    fn of(host: Host, app: &App, site: &Site, clock: &Clock) -> Self {
        let (mut levels, mut paths) = (Vec::new(), Vec::new());
        for &level in host.levels() {
            match host.is_installed(level, site) {
                Ok(true) => {
                    levels.push(level);
                    paths.extend(host.path(level, site).map(|it| it.display().to_string()));
                }
                Ok(false) => {}
                Err(error) => app.ui.warn(&error.to_string()),
            }
        }

        let journal = app.journal();
        let failures = journal.failures();
        let failure = failures.iter().rfind(|(_, name, _)| name == host.name());
        Self {
            target: host.name(),
            installed: !levels.is_empty(),
            levels,
            paths,
            last_run: journal.last_run(host.name()),
            last_failure: failure.map(|(at, _, cause)| format!("{}: {cause}", clock.ago(*at))),
            found: host.is_present(site),
        }
    }

    fn is_in_use(&self) -> bool {
        self.installed || self.found || self.last_run.is_some() || self.last_failure.is_some()
    }

    fn line(&self, clock: &Clock) -> String {
        let mut state = if self.installed {
            format!("installed in {}", self.paths.join(" and "))
        } else {
            format!("not installed (`ctx hook install {}`)", self.target)
        };
        if let Some(at) = self.last_run {
            state += &format!("; last ran {}", clock.ago(at));
        } else if self.installed {
            state += "; has not run yet";
        }
        if let Some(failure) = &self.last_failure {
            state += &format!("; last failed {failure}");
        }
        format!("- {}: {state}\n", self.target)
    }
}
