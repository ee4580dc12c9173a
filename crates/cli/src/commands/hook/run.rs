//! The shell around a hook's work: whatever happens inside, the host gets exit 0 within a second.

use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use ctx_hook::Journal;
use ctx_hook::host::Host;
use ctx_hook::wire::{self, Payload};
use ctx_policy::{Event, Surroundings};
use ctx_recover::Project;
use ctx_text::time::Clock;
use ctx_transcript::Homes;
use jiff::Timestamp;

use crate::app::App;

/// The host that takes plain text instead of JSON.
const PLAIN: &str = "plain";
const TIME_LIMIT: Duration = Duration::from_secs(1);
/// Slow sources are given up on this long before the limit, which leaves time to print the rest.
const TIME_TO_PRINT: Duration = Duration::from_millis(200);

/// Logs a usage error for `ctx doctor`.
pub fn misused(app: &App, cause: &str) -> ExitCode {
    record_failure(app, "usage", cause);
    ExitCode::SUCCESS
}

/// Standard error is left alone, since some hosts show it to the model.
fn record_failure(app: &App, host: &str, cause: &str) {
    tracing::debug!(host, cause, "the hook failed");
    let now = app.now().unwrap_or_else(|_| Timestamp::now());
    app.journal().record_failure(host, now, cause);
}

enum Progress {
    /// What to print if time runs out.
    SoFar(String),
    Done(Result<Option<String>>),
}

pub fn run(app: &App, host: &str) -> ExitCode {
    let switch = app.homes.variable("CTX_HOOKS").unwrap_or_default();
    if ["off", "0", "false", "no"].contains(&switch.to_lowercase().as_str()) {
        return ExitCode::SUCCESS;
    }
    let (start, (sender, receiver)) = (Instant::now(), mpsc::channel());
    let panics = sender.clone();
    std::panic::set_hook(Box::new(move |panic| {
        let _ = panics.send(Progress::Done(Err(anyhow!("{panic}"))));
    }));

    let (own_app, own_host) = (app.clone(), host.to_owned());
    let worker = std::thread::Builder::new().spawn(move || {
        let so_far = |text| drop(sender.send(Progress::SoFar(text)));
        let deadline = start + TIME_LIMIT - TIME_TO_PRINT;
        sender.send(Progress::Done(answer(
            &own_app, &own_host, deadline, &so_far,
        )))
    });
    let mut so_far = None;
    let outcome = match worker {
        Ok(_) => wait(&receiver, start + TIME_LIMIT, &mut so_far),
        Err(error) => Err(error.into()),
    };
    let reply = outcome.unwrap_or_else(|error| {
        record_failure(app, host, &format!("{error:#}"));
        so_far
    });
    if let Some(reply) = reply {
        // A host that has stopped listening needs no answer.
        let _ = app.ui.raw(&format!("{reply}\n"));
    }
    ExitCode::SUCCESS
}

fn wait(
    worker: &Receiver<Progress>,
    limit: Instant,
    so_far: &mut Option<String>,
) -> Result<Option<String>> {
    loop {
        match worker.recv_timeout(limit.saturating_duration_since(Instant::now())) {
            Ok(Progress::SoFar(text)) => *so_far = Some(text),
            Ok(Progress::Done(outcome)) => return outcome,
            Err(_) => return Err(anyhow!("it ran out of time")),
        }
    }
}

fn answer(
    app: &App,
    name: &str,
    deadline: Instant,
    so_far: &dyn Fn(String),
) -> Result<Option<String>> {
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
    let reply = |text: &str| match agent {
        Some(spec) => payload.reply_in(&spec.dialect, text),
        None => wire::plain_reply(text),
    };
    let plugin = app.homes.variable("CLAUDE_PLUGIN_ROOT").unwrap_or_default();
    let event = Event {
        agent,
        route: &format!("{name} {plugin}"),
        payload: &payload,
        deadline,
        so_far: &|text| so_far(reply(text)),
    };
    Ok(ctx_policy::answer(event, &process)?.map(|text| reply(&text)))
}

/// Shows unfinished work on standard error. If it did, it gives the shell the project's root, so
/// that the same shell is not shown it again.
fn enter_project(process: &Process, deadline: Instant) -> Result<Option<String>> {
    let project = process.app.project()?;
    let Some(text) = ctx_policy::on_entering(&project, process, deadline)? else {
        return Ok(None);
    };
    process.app.ui.aside(&text);
    Ok(Some(project.root.display().to_string()))
}

/// This process, as the hook policy sees it.
struct Process<'a> {
    app: &'a App,
    now: Timestamp,
}

impl<'a> Process<'a> {
    /// Also records that the hook of `host` has run.
    fn of(app: &'a App, host: &str) -> Result<Self> {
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

    fn project(&self, folder: &Path) -> ctx_recover::Result<Project> {
        self.app.project_at(folder)
    }

    fn is_installed_twice(&self, host: Host, project: &Project) -> bool {
        host.is_installed_twice(&self.app.site(project))
    }

    fn wants_checkpoint(&self) -> bool {
        self.app.wants_checkpoint()
    }
}
