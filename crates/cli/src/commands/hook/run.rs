//! The shell around a hook's work: whatever happens inside, the host gets exit 0 within a second.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use ctx_hook::Journal;
use ctx_hook::wire::{self, Payload};
use ctx_hook::{Event, Surroundings};
use ctx_install::host::Host;
use ctx_readback::Told;
use ctx_sessions::Project;
use ctx_text::time::Clock;
use ctx_transcript::Homes;
use jiff::Timestamp;

use super::watch::{Watch, record_failure};
use crate::app::App;

/// The host that takes plain text instead of JSON.
const PLAIN: &str = "plain";
const TIME_LIMIT: Duration = Duration::from_secs(1);
/// Slow sources are given up on this long before the limit, which leaves time to print the rest.
const TIME_TO_PRINT: Duration = Duration::from_millis(200);

/// Logs a usage error for `ctx doctor`.
pub(crate) fn misused(app: &App, cause: &str) -> ExitCode {
    record_failure(app, "usage", cause);
    ExitCode::SUCCESS
}

pub(super) fn is_switched_off(app: &App) -> bool {
    let switch = app.homes.variable("CTX_HOOKS").unwrap_or_default();
    ["off", "0", "false", "no"].contains(&switch.to_lowercase().as_str())
}

pub(crate) fn run(app: &App, host: &str) -> ExitCode {
    if is_switched_off(app) {
        return ExitCode::SUCCESS;
    }
    let limit = Instant::now() + TIME_LIMIT;
    match Watch::start(app, host, limit) {
        Ok(watch) => {
            let outcome = ctx_files::contain(|| answer(app, host, limit - TIME_TO_PRINT, &watch));
            watch.end(outcome.unwrap_or_else(|panic| Err(panic.into())));
        }
        Err(error) => record_failure(app, host, &error.to_string()),
    }
    ExitCode::SUCCESS
}

fn answer(app: &App, name: &str, deadline: Instant, watch: &Watch) -> Result<Option<String>> {
    app.enter_folder()?;
    let host = Host::named(name).filter(|host| *host != Host::Git);
    ensure!(
        host.is_some() || name == PLAIN,
        "`{name}` is not a host that ctx knows"
    );
    if host.is_some_and(Host::is_shell) {
        return enter_project(&Process::of(app, name)?, deadline);
    }

    let input = crate::args::stdin()?;
    let (payload, agent) = match host.and_then(Host::spec) {
        Some(named) => {
            Payload::from_agent(&input, named, &app.homes).map(|(it, sender)| (it, Some(sender)))
        }
        None => Payload::parse(&input).map(|payload| (payload, None)),
    }
    .map_err(|cause| anyhow!(cause))?;
    let process = Process::of(app, name)?;
    // No repository can be opened from a folder that has been deleted.
    if std::env::current_dir().is_err() {
        std::env::set_current_dir(app.homes.home())?;
    }
    let payload = Arc::new(payload);
    let reply = move |payload: &Payload, told: &Told| match agent {
        Some(spec) => payload.reply(&spec.dialect, told),
        None => wire::plain_reply(&ctx_transcript::spec::Dialect::USUAL, &told.text),
    };
    let so_far = |text: &str| {
        let payload = Arc::clone(&payload);
        let told = Told {
            text: text.to_owned(),
            notice: None,
        };
        watch.fall_back_on(move || reply(&payload, &told));
    };
    let plugin = app.homes.variable("CLAUDE_PLUGIN_ROOT").unwrap_or_default();
    let event = Event {
        agent,
        route: &format!("{name} {plugin}"),
        payload: &payload,
        deadline,
        so_far: &so_far,
    };
    Ok(ctx_hook::answer(event, &process)?.map(|told| reply(&payload, &told)))
}

/// Shows unfinished work on standard error. If it did, it gives the shell the project's root, so
/// that the same shell is not shown it again.
fn enter_project(process: &Process, deadline: Instant) -> Result<Option<String>> {
    let project = process.app.project()?;
    let Some(text) = ctx_hook::on_entering(&project, process, deadline)? else {
        return Ok(None);
    };
    process.app.ui.aside(&text);
    Ok(Some(project.root.display().to_string()))
}

/// This process, as the hook policy sees it.
pub(super) struct Process<'a> {
    app: &'a App,
    now: Timestamp,
}

impl<'a> Process<'a> {
    /// Also records that the hook of `host` has run.
    pub(super) fn of(app: &'a App, host: &str) -> Result<Self> {
        let now = app.now()?;
        app.journal().record_run(host, now);
        Ok(Self { app, now })
    }
}

impl Surroundings for Process<'_> {
    fn homes(&self) -> &Homes {
        &self.app.homes
    }

    fn journal(&self) -> Journal {
        self.app.journal()
    }

    fn clock(&self) -> Clock {
        self.app.clock_at(self.now)
    }

    fn project(&self, folder: &Path) -> ctx_sessions::Result<Project> {
        self.app.project_at(folder)
    }

    fn is_installed_twice(&self, host: Host, project: &Project) -> bool {
        host.is_installed_twice(&self.app.site(project))
    }

    fn wants_checkpoint(&self) -> bool {
        self.app.wants_checkpoint()
    }
}
