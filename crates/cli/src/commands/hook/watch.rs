//! Ends a hook exactly once: with its answer, at its time limit, or at a panic.

use std::cell::Cell;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Result, anyhow};
use jiff::Timestamp;

use crate::app::App;

/// Makes the reply that is printed if the hook fails. It is seldom needed, so it is made late.
type Fallback = Box<dyn FnOnce() -> String + Send>;

thread_local! {
    /// Set once this thread has called [`Watch::end`]. It may then hold the lock on the state, so a
    /// panic on it must exit without taking that lock again.
    static IS_ENDING: Cell<bool> = const { Cell::new(false) };
}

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
    /// From now on the process exits with 0 at `limit`, or at a panic on any thread.
    pub(super) fn start(app: &App, host: &str, limit: Instant) -> std::io::Result<Arc<Self>> {
        let watch = Arc::new(Self {
            app: app.clone(),
            host: host.to_owned(),
            state: Mutex::default(),
        });

        let of_panics = Arc::clone(&watch);
        std::panic::set_hook(Box::new(move |panic| {
            if !IS_ENDING.get() {
                of_panics.end(Err(anyhow!("{panic}")));
            }
            std::process::exit(0);
        }));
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
        IS_ENDING.set(true);
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(&mut state.has_ended, true) {
            return false;
        }
        let reply = outcome.unwrap_or_else(|error| {
            record_failure(&self.app, &self.host, &format!("{error:#}"));
            state.fallback.take().map(|reply| reply())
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::rehearsal;

    #[test]
    fn a_panic_on_any_thread_prints_the_fallback_and_is_recorded() {
        let ended = rehearsal::in_own_process(|| {
            let limit = Instant::now() + Duration::from_secs(600);
            let watch = Watch::start(&rehearsal::app(), "claude", limit).unwrap();
            watch.fall_back_on(|| "what was known so far".to_owned());
            let _ = std::thread::spawn(|| panic!("a cog slipped")).join();
        });
        assert_eq!((ended.code, ended.stderr.as_str()), (Some(0), ""));
        assert!(ended.stdout.ends_with("what was known so far\n"));
        assert!(ended.hook_failures.contains("a cog slipped"));
    }

    #[test]
    fn a_panic_while_the_hook_ends_does_not_hang_it() {
        let ended = rehearsal::in_own_process(|| {
            let limit = Instant::now() + Duration::from_secs(600);
            let watch = Watch::start(&rehearsal::app(), "claude", limit).unwrap();
            watch.fall_back_on(|| panic!("another cog slipped"));
            watch.end(Err(anyhow!("a cog slipped")));
        });
        assert_eq!((ended.code, ended.stderr.as_str()), (Some(0), ""));
        assert!(ended.hook_failures.contains("a cog slipped"));
    }
}
