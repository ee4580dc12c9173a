//! Ends a hook exactly once: with its answer, at a failure, or at its time limit.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Result, anyhow};
use jiff::Timestamp;

use crate::app::App;

/// Makes the reply that is printed if the hook fails. It is seldom needed, so it is made late.
type Fallback = Box<dyn FnOnce() -> String + Send>;

pub(super) struct Watch {
    app: App,
    host: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    fallback: Option<Fallback>,
    has_ended: bool,
}

impl Watch {
    /// From now on the process exits with 0 at `limit`.
    pub(super) fn start(app: &App, host: &str, limit: Instant) -> std::io::Result<Arc<Self>> {
        let watch = Arc::new(Self {
            app: app.clone(),
            host: host.to_owned(),
            state: Mutex::default(),
        });

        let of_time = Arc::clone(&watch);
        std::thread::Builder::new().spawn(move || {
            std::thread::sleep(limit.saturating_duration_since(Instant::now()));
            if of_time.end(Err(anyhow!("it ran out of time"))) {
                std::process::exit(0);
            }
        })?;
        Ok(watch)
    }

    pub(super) fn fall_back_on(&self, reply: impl FnOnce() -> String + Send + 'static) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.fallback = Some(Box::new(reply));
    }

    /// Prints the reply, or records the failure and prints the fallback. Returns false if the hook
    /// had ended already. Whoever comes second waits until the first has printed.
    pub(super) fn end(&self, outcome: Result<Option<String>>) -> bool {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(&mut state.has_ended, true) {
            return false;
        }
        let reply = outcome.unwrap_or_else(|error| {
            record_failure(&self.app, &self.host, &format!("{error:#}"));
            ctx_files::contain(state.fallback.take()?).ok()
        });
        if let Some(reply) = reply {
            // A host that has stopped listening needs no answer.
            let _ = self.app.ui.raw(&format!("{reply}\n"));
        }
        true
    }
}

/// Standard error is left alone, since some hosts show it to the model.
pub(super) fn record_failure(app: &App, host: &str, cause: &str) {
    tracing::debug!(host, cause, "the hook failed");
    let now = app.now().unwrap_or_else(|_| Timestamp::now());
    app.journal().record_failure(host, now, cause);
}
