//! Checks, for each agent on this machine, that its sessions can be read and that it gets context.

use std::path::Path;

use ctx_install::host::Host;
use ctx_text::count;
use ctx_transcript::Source;
use ctx_transcript::spec::{SPECS, Spec};
use jiff::SignedDuration;
use rayon::prelude::*;

use crate::Finding;
use crate::Status::{Info, Warning};
use crate::setup::{Surroundings, is_hooked};

/// How many of an agent's newest transcripts are tried.
const TRIED: usize = 10;
/// The user is told this many days before an agent deletes a transcript.
const DAYS_OF_NOTICE: i64 = 9;

/// How each agent that is found stands, and what is wrong with its transcripts.
pub(crate) fn check(around: &Surroundings) -> (Vec<Finding>, Vec<Finding>) {
    let (mut agents, mut transcripts) = (Vec::new(), Vec::new());
    for spec in SPECS {
        let found = spec.find_recent(around.homes, around.scope);
        let host = Host::named(spec.agent.id);
        if found.looked.is_empty() && !host.is_some_and(|host| host.is_present(around.site)) {
            continue;
        }
        let own: Vec<_> = found.confirmed(around.scope).collect();
        let newest = found.sources.par_iter().take(TRIED);
        let mut faults: Vec<_> = newest.filter_map(|it| try_reading(around, it)).collect();
        faults.extend(
            found
                .problems
                .iter()
                .map(|it| unreadable(&it.path, &it.cause)),
        );

        agents.push(standing(around, spec, own.len(), faults.len()));
        transcripts.extend(faults);
        transcripts.extend(retention(around, spec, &own));
    }
    (agents, transcripts)
}

fn standing(around: &Surroundings, spec: &Spec, sessions: usize, faults: usize) -> Finding {
    let read = match (sessions, faults) {
        (0, 0) => "it has no session in this project".to_owned(),
        (_, 0) => format!("ctx reads its {} here", count(sessions, "session")),
        _ => format!(
            "ctx cannot read {} of it (see above)",
            count(faults, "transcript")
        ),
    };
    let id = spec.agent.id;
    let (wired, fix) = match Host::named(id) {
        Some(host) if is_hooked(host, around.site) => ("its hook is installed", None),
        Some(_) => (
            "its hook is not installed",
            Some(format!("run `ctx hook install {id}`")),
        ),
        None => (
            "ctx has no hook for it",
            Some(format!(
                "`ctx mcp install {id}` lets it ask for its context"
            )),
        ),
    };
    let message = format!("{}: {read}, and {wired}", spec.agent.name);
    Finding {
        fix,
        ..Finding::new(Info, "agent-found", message, "")
    }
}

fn try_reading(around: &Surroundings, source: &Source) -> Option<Finding> {
    let source = source.clone().identified();
    let mut has_told = false;
    let read = source.and_then(|source| {
        let summary = source.last_steps(4 << 20, &mut |step| has_told |= step.what.is_told())?;
        Ok((summary, source))
    });
    let (summary, source) = match read {
        Ok(read) => read,
        Err(error) => return Some(unreadable(&error.path, &error.cause)),
    };
    let is_another_projects =
        source.is_recognised() && source.about.folder.is_some() && !around.scope.holds(&source);
    if is_another_projects || has_told || !source.should_hold_messages(&summary.coverage) {
        return None;
    }
    Some(unreadable(&source.path, &source.why_unreadable()))
}

/// Says that an agent will soon delete some of `sessions`, unless the user has chosen how long it
/// keeps them.
fn retention(around: &Surroundings, spec: &Spec, sessions: &[Source]) -> Option<Finding> {
    let retention = spec.retention.as_ref()?;
    let (days, key) = (retention.days, retention.key);
    let near = SignedDuration::from_hours((days - DAYS_OF_NOTICE) * 24);
    let is_kept = |source: &Source| {
        let copy = |source| ctx_transcript::kept::path_of(around.homes, &source);
        source
            .clone()
            .identified()
            .map(copy)
            .is_ok_and(|path| path.exists())
    };
    let is_at_risk = |it: &Source| around.now.duration_since(it.modified) > near && !is_kept(it);
    if !sessions.iter().any(is_at_risk) {
        return None;
    }
    let settings = (retention.file)(around.homes);
    if ctx_files::read_text(&settings).is_ok_and(|text| text.contains(key)) {
        return None;
    }

    let message = format!(
        "{} deletes transcripts after {days} days, and some of this project's are near that age",
        spec.agent.name
    );
    let fix = format!("run `ctx session keep --all`, or raise `{key}`");
    Some(Finding::new(Info, "transcript-retention", message, fix).at(settings, 1))
}

fn unreadable(path: &Path, cause: &str) -> Finding {
    const FIX: &str =
        "if the agent was updated, update ctx too; `ctx search --exact` still reads what it can";
    Finding::new(Warning, "transcript-unreadable", cause, FIX).at(path.to_owned(), 1)
}
