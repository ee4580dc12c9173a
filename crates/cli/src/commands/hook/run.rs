//! The shell around a hook's work: whatever happens inside, the host gets exit 0 within a second.

use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use ctx_hook::Target;
use ctx_hook::wire::Payload;

use super::moments::Hook;
use crate::app::App;

/// The host that takes plain text instead of JSON.
const PLAIN: &str = "plain";
const TIME_LIMIT: Duration = Duration::from_secs(1);
/// Slow sources are given up on this long before the limit, which leaves time to print the rest.
const TIME_TO_PRINT: Duration = Duration::from_millis(200);

/// Logs a failure for `ctx doctor`. Standard error is left alone, since some hosts show it to the model.
pub fn misused(app: &App, cause: &str) -> ExitCode {
    fail(app, "usage", cause)
}

fn fail(app: &App, host: &str, cause: &str) -> ExitCode {
    app.journal().record_failure(
        host,
        app.now().unwrap_or_else(|_| jiff::Timestamp::now()),
        cause,
    );
    ExitCode::SUCCESS
}

enum Progress {
    /// What to print if time runs out.
    SoFar(String),
    Done(Result<Option<String>>),
}

pub fn run(app: &App, host: &str) -> ExitCode {
    if app
        .homes
        .variable("CTX_HOOKS")
        .is_some_and(|value| ["off", "0", "false", "no"].contains(&value.to_lowercase().as_str()))
    {
        return ExitCode::SUCCESS;
    }
    let (start, (sender, receiver)) = (Instant::now(), mpsc::channel());
    let panics = sender.clone();
    std::panic::set_hook(Box::new(move |panic| {
        drop(panics.send(Progress::Done(Err(anyhow!("{panic}")))))
    }));
    let (own_app, own_host) = (app.clone(), host.to_owned());
    let worker = std::thread::Builder::new().spawn(move || {
        let answer = answer(
            &own_app,
            &own_host,
            start + TIME_LIMIT - TIME_TO_PRINT,
            &|text| drop(sender.send(Progress::SoFar(text))),
        );
        sender.send(Progress::Done(answer))
    });
    let mut so_far = None;
    let outcome = worker.map_err(anyhow::Error::from).and_then(|_| {
        loop {
            match receiver.recv_timeout(TIME_LIMIT.saturating_sub(start.elapsed())) {
                Ok(Progress::SoFar(text)) => so_far = Some(text),
                Ok(Progress::Done(outcome)) => break outcome,
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                    break Err(anyhow!("it ran out of time"));
                }
            }
        }
    });
    let reply = outcome.unwrap_or_else(|error| {
        fail(app, host, &format!("{error:#}"));
        so_far
    });
    // A host that has stopped listening needs no answer.
    reply
        .iter()
        .for_each(|reply| drop(app.ui.raw(&format!("{reply}\n"))));
    ExitCode::SUCCESS
}

fn answer(
    app: &App,
    host: &str,
    deadline: Instant,
    so_far: &dyn Fn(String),
) -> Result<Option<String>> {
    app.enter_folder()?;
    let target = Target::named(host).filter(|target| *target != Target::Git);
    anyhow::ensure!(
        target.is_some() || host == PLAIN,
        "`{host}` is not a host that ctx knows"
    );
    let journal = app.journal();
    if target.is_some_and(Target::is_shell) {
        journal.record_run(host, app.now()?);
        return super::shell::enter(app, deadline);
    }
    let input = crate::args::stdin()?;
    let payload = Payload::parse(&input).map_err(|cause| anyhow!(cause))?;
    journal.record_run(host, app.now()?);
    let reply = |text: &str| {
        if target.is_some() {
            payload.reply(text)
        } else {
            ctx_hook::wire::plain_reply(text)
        }
    };
    let session = payload
        .session_key
        .as_ref()
        .or(payload.session_id.as_ref())
        .map(|id| {
            format!(
                "{host} {id} {}",
                payload.sender_id.as_deref().unwrap_or_default()
            )
        });
    let marks = session
        .as_ref()
        .map(|session| journal.marks(session))
        .unwrap_or_default();
    let mut hook = Hook {
        app,
        target,
        payload: &payload,
        deadline,
        so_far: &|text| so_far(reply(text)),
        marks: marks.clone(),
    };
    let text = hook.answer()?;
    session
        .iter()
        .filter(|_| hook.marks != marks)
        .for_each(|session| journal.save_marks(session, &hook.marks));
    let Some(text) = text else { return Ok(None) };
    // A hook that is installed for both the project and the user is called twice for one event.
    let is_twice = target.is_some_and(|target| {
        hook.scene()
            .is_ok_and(|scene| target.is_installed_twice(&app.places(&scene.project)))
    });
    let event = || {
        let length = payload
            .transcript_path
            .as_ref()
            .and_then(|path| path.metadata().ok())
            .map(|metadata| metadata.len());
        format!(
            "{host} {:?} {:?} {length:?}",
            payload.session_id,
            payload.moment()
        )
    };
    Ok((!is_twice || journal.claim(&event())).then(|| reply(&text)))
}
