use anyhow::Result;
use ctx_hook::{Level, Target};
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

pub fn run(app: &App) -> Result<()> {
    let (places, journal, clock) = (app.places(&app.project()?), app.journal(), app.clock()?);
    let failures = journal.failures();
    let hook = |target: Target| {
        let is_installed = |level: &Level| {
            target
                .is_installed(*level, &places)
                .map_err(|error| app.ui.warn(&error.to_string()))
                .unwrap_or(false)
        };
        let levels: Vec<_> = target
            .levels()
            .iter()
            .copied()
            .filter(is_installed)
            .collect();
        Hook {
            target: target.name(),
            installed: !levels.is_empty(),
            paths: levels
                .iter()
                .filter_map(|level| Some(target.path(*level, &places).ok()?.display().to_string()))
                .collect(),
            levels,
            last_run: journal.last_run(target.name()),
            last_failure: failures
                .iter()
                .rfind(|(_, host, _)| host == target.name())
                .map(|(at, _, cause)| format!("{}: {cause}", clock.ago(*at))),
            found: target.is_present(&places),
        }
    };
    let hooks = Target::ALL.map(hook);
    let line = |hook: &Hook| {
        let state = match (hook.installed, hook.found) {
            (true, _) => format!("installed in {}", hook.paths.join(" and ")),
            (_, true) => format!("not installed (`ctx hook install {}`)", hook.target),
            _ => "not installed, and not seen in use here".to_owned(),
        };
        let ran = hook
            .last_run
            .map(|at| format!("; last ran {}", clock.ago(at)))
            .or(hook.installed.then(|| "; has not run yet".to_owned()));
        let failed = hook
            .last_failure
            .as_ref()
            .map(|failure| format!("; last failed {failure}"));
        format!(
            "- {}: {state}{}{}\n",
            hook.target,
            ran.unwrap_or_default(),
            failed.unwrap_or_default()
        )
    };
    app.ui.result(&json!({ "hooks": hooks }), || {
        hooks.iter().map(line).collect()
    })
}
