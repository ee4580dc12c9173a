//! Answers a host that asks for its compaction. Whatever goes wrong, the answer leaves it to the host.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ctx_hook::compaction::{self, Answer, Request};

use super::run::{Process, is_switched_off};
use super::watch::record_failure;
use crate::app::App;

/// Hosts give up after 30 seconds.
const TIME_LIMIT: Duration = Duration::from_secs(20);

pub(super) fn run(app: &App, host: &str) -> Result<()> {
    let answer = answer(app, host).unwrap_or_else(|error| {
        let cause = format!("{error:#}");
        record_failure(app, &compaction::journal_name(host), &cause);
        Answer::Declined { declined: cause }
    });
    app.ui.raw(&format!("{}\n", serde_json::to_value(answer)?))
}

fn answer(app: &App, host: &str) -> Result<Answer> {
    if is_switched_off(app) {
        let declined = "CTX_HOOKS is off".to_owned();
        return Ok(Answer::Declined { declined });
    }
    let request: Request = serde_json::from_str(&crate::args::stdin()?)
        .context("its input is not a request for a compaction")?;
    let process = Process::of(app, &compaction::journal_name(host))?;
    let deadline = Instant::now() + TIME_LIMIT;
    Ok(compaction::answer(&request, &process, deadline)?)
}
