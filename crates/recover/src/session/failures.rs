//! Commands whose last run failed, without the false starts that every session is full of.

use ctx_event::{Call, Event, Status};
use jiff::Timestamp;
use serde::Serialize;

use super::turn_start;
use crate::shell::{self, Purpose, Step};

/// A failed test or build counts for this many turns, and any other command for this many.
const CHECK_TURNS: usize = 12;
const OTHER_TURNS: usize = 4;
/// After this many commands, the agent has moved on from a failed lookup, and from any other command but a check.
const LOOKUP_COMMANDS: usize = 2;
const OTHER_COMMANDS: usize = 12;

#[derive(Debug, Serialize)]
pub(crate) struct Failure {
    pub command: String,
    pub error: Option<String>,
    pub at: Option<Timestamp>,
    /// Files were edited after it, so it may pass by now.
    pub edited_since: bool,
}

struct Open<'a> {
    place: usize,
    call: &'a Call,
    /// The steps that have not been run again: its checks, or else its last step.
    steps: Vec<Step>,
    commands_since: usize,
}

/// The output of a check is read too, if its exit status is hidden.
pub(super) fn has_failed(call: &Call) -> bool {
    const MARKS: [&str; 11] = [
        "test result: FAILED",
        "error: could not compile",
        "): error TS",
        " - error TS",
        "--- FAIL",
        "\nFAIL\t",
        "FAILED (",
        "\nFAILED ",
        "npm ERR!",
        "npm error",
        "BUILD FAILED",
    ];
    let counts_failures = |word: &str| {
        let mut counts = call.output().match_indices(word).filter_map(|(at, _)| {
            call.output()[..at]
                .rsplit(|c: char| !c.is_ascii_digit())
                .next()?
                .parse::<u32>()
                .ok()
        });
        counts.any(|count| count > 0)
    };
    let says_so = || {
        MARKS.iter().any(|mark| call.output().contains(mark))
            || [" failed", " failing"].into_iter().any(counts_failures)
    };
    let is_check = || {
        call.command()
            .is_some_and(|command| shell::steps(command).iter().any(Step::is_check))
    };
    call.status() == Some(Status::Failed)
        || (call.status() == Some(Status::Ok) && call.hides_status() && says_so() && is_check())
}

/// The failures that still stand, newest first.
pub(super) fn failures(events: &[&Event]) -> Vec<Failure> {
    let mut open: Vec<Open> = Vec::new();
    for (place, event) in events
        .iter()
        .enumerate()
        .skip(turn_start(events, CHECK_TURNS))
    {
        let Some((call, command)) = event.call().and_then(|call| Some((call, call.command()?)))
        else {
            continue;
        };
        let failed = has_failed(call);
        if !failed && (open.is_empty() || call.status() != Some(Status::Ok)) {
            continue;
        }
        let mut steps = shell::steps(command);
        steps.retain(|step| !step.filters);
        for earlier in &mut open {
            earlier.commands_since += 1;
            earlier.steps.retain(|old| {
                earlier.call.command() != Some(command) && !steps.iter().any(|new| new.repeats(old))
            });
        }
        open.retain(|earlier| !earlier.steps.is_empty());
        if steps.iter().any(Step::is_check) {
            steps.retain(Step::is_check);
        } else {
            let main = steps
                .iter()
                .rposition(|step| step.purpose() != Purpose::Lookup)
                .unwrap_or(steps.len().saturating_sub(1));
            steps = vec![steps.get(main).cloned().unwrap_or_default()];
        }
        // `grep` and `test` say "no" with their exit status.
        let only_said_no = steps[0].purpose() == Purpose::Lookup
            && call.error_line().is_none_or(|line| line == "(no output)");
        if failed && !only_said_no {
            open.push(Open {
                place,
                call,
                steps,
                commands_since: 0,
            });
        }
    }
    let recent = turn_start(events, OTHER_TURNS);
    let still_matters = |failure: &&Open| match failure.steps[0].purpose() {
        Purpose::Test | Purpose::Check => true,
        Purpose::Lookup => failure.place >= recent && failure.commands_since < LOOKUP_COMMANDS,
        Purpose::Other => failure.place >= recent && failure.commands_since < OTHER_COMMANDS,
    };
    let describe = |failure: &Open| Failure {
        command: ctx_text::brief(
            shell::without_cd(failure.call.command().unwrap_or_default()),
            2_000,
        ),
        error: error_of(failure.call),
        at: events[failure.place].at,
        edited_since: events[failure.place..]
            .iter()
            .filter_map(|event| event.call())
            .any(|call| !call.edited().is_empty()),
    };
    open.iter()
        .rev()
        .filter(still_matters)
        .take(5)
        .map(describe)
        .collect()
}

fn error_of(call: &Call) -> Option<String> {
    let mut cleaned = call.clone();
    let outcome = cleaned.outcome.as_mut()?;
    outcome.output = ctx_text::clean(&outcome.output).into_owned();
    cleaned.error_line().map(|line| ctx_text::brief(line, 300))
}
