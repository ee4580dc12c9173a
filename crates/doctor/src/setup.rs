//! What surrounds the store: hooks, `PATH`, the user's settings and the agents' transcripts.

use std::path::Path;

use ctx_hook::{Journal, Places, Target};
use ctx_store::Problem;
use ctx_transcript::{Homes, Scope};
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;

use crate::Finding;
use crate::Status::{Info, Warning};
use crate::finding::categorised;

/// A failure older than this is history.
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
/// How many of the project's newest transcripts are tried.
const TRIED: usize = 20;

/// Everything outside the store that [`check_setup`] looks at.
pub struct Setup<'a> {
    /// The folders in which hooks may be installed.
    pub places: &'a Places,
    /// The record of recent hook runs and their failures.
    pub journal: &'a Journal,
    /// The folders in which agents keep their transcripts.
    pub homes: &'a Homes,
    /// The folders that make a transcript this project's.
    pub scope: &'a Scope,
    /// Those of the user's own settings.
    pub settings_problems: &'a [Problem],
    /// Whether the words after `ctx` start with a command that can be run.
    pub is_command: &'a (dyn Fn(&[&str]) -> bool + Sync),
    /// The time against which the age of a hook's failure is measured.
    pub now: Timestamp,
}

/// Checks the installed hooks, the user's settings, `PATH` and the project's newest transcripts.
pub fn check_setup(setup: &Setup) -> Vec<Finding> {
    let settings = setup
        .settings_problems
        .iter()
        .cloned()
        .map(crate::files::bad_setting);
    let hooks = Target::ALL
        .into_iter()
        .flat_map(|target| hook(setup, target))
        .chain(failures(setup));
    [
        ("hooks", hooks.collect()),
        (
            "setup",
            settings.chain(other_program(setup.places)).collect(),
        ),
        ("transcripts", transcripts(setup)),
    ]
    .into_iter()
    .flat_map(|(category, findings)| categorised(category, findings, &setup.places.project))
    .collect()
}

fn is_hooked(target: Target, places: &Places) -> bool {
    target
        .levels()
        .iter()
        .any(|level| target.is_installed(*level, places).unwrap_or(true))
}

fn hook(setup: &Setup, target: Target) -> Vec<Finding> {
    let (places, name, mut findings) = (setup.places, target.name(), Vec::new());
    let mut paths: Vec<_> = target
        .levels()
        .iter()
        .filter_map(|level| target.path(*level, places).ok())
        .collect();
    paths.extend(
        (target == Target::Claude).then(|| places.project.join(".claude/settings.local.json")),
    );
    for path in paths {
        if target == Target::Git && is_hooked(target, places) && !ctx_hook::is_executable(&path) {
            let message = "the pre-commit hook is not executable, so git skips it";
            findings.push(
                Finding::new(
                    Warning,
                    "hook-not-executable",
                    message,
                    "run `chmod +x` on it",
                )
                .at(path.clone(), 1),
            );
        }
        let text = ctx_text::file::read_text(&path).unwrap_or_default();
        let commands = match target.commands(&path) {
            _ if target == Target::Git => text
                .lines()
                .filter(|line| !line.trim_start().starts_with('#'))
                .map(str::to_owned)
                .collect(),
            Ok(commands) => commands,
            Err(error) => {
                findings.push(
                    Finding::new(
                        Warning,
                        "hook-unreadable",
                        error.to_string(),
                        "mend the file; until then its hooks do not run",
                    )
                    .at(path, 1),
                );
                continue;
            }
        };
        for (program, words) in commands.iter().flat_map(|command| calls(command)) {
            let line = text
                .find(&words.join(" "))
                .map_or(1, |at| ctx_text::line_of(&text, at));
            let is_there = if program == "ctx" {
                places.on_path.is_some() || target == Target::Git
            } else {
                program.contains('$') || setup.homes.expand(&program).exists()
            };
            if !(setup.is_command)(&words) {
                let message = format!(
                    "a {name} hook calls `ctx {}`, which this ctx does not have",
                    words.join(" ")
                );
                findings.push(
                    Finding::new(
                        Warning,
                        "hook-unknown-command",
                        message,
                        format!("take it out, and run `ctx hook install {name}`"),
                    )
                    .at(path.clone(), line),
                );
            } else if !is_there {
                let fix = format!(
                    "put {} on PATH, or run `ctx hook install {name}` again",
                    places.program.display()
                );
                findings.push(
                    Finding::new(
                        Warning,
                        "hook-program-missing",
                        format!("a {name} hook runs `{program}`, which is not found"),
                        fix,
                    )
                    .at(path.clone(), line),
                );
            }
        }
    }
    // The pre-commit check is only suggested to someone who has begun to use hooks.
    let is_wanted = target != Target::Git
        || Target::ALL
            .into_iter()
            .any(|other| is_hooked(other, places));
    if !target.is_shell() && is_wanted && target.is_present(places) && !is_hooked(target, places) {
        let finding = Finding::new(
            Info,
            "hook-missing",
            format!("the {name} hook is not installed"),
            format!("run `ctx hook install {name}`"),
        );
        findings.push(finding.at(
            target.path(target.levels()[0], places).unwrap_or_default(),
            1,
        ));
    }
    findings
}

/// Each call of a program named `ctx` in a shell command: the program, and the words before its first flag.
fn calls(command: &str) -> impl Iterator<Item = (String, Vec<&str>)> {
    command
        .split([';', '&', '|', '(', ')', '\n'])
        .filter_map(|part| {
            let is_prefix = |word: &&str| {
                word.contains('=')
                    || ["exec", "env", "command", "then", "if", "!", "do"].contains(word)
            };
            let part = part.trim_start();
            let part =
                &part[part.find(part.split_whitespace().find(|word| !is_prefix(word))?)?..];
            let (program, rest) = match part.strip_prefix(['\'', '"']) {
                Some(quoted) => quoted.split_once(['\'', '"'])?,
                None => part.split_once(' ')?,
            };
            let words: Vec<_> = rest
                .split_whitespace()
                .take_while(|word| word.starts_with(char::is_alphabetic))
                .take(2)
                .collect();
            (Path::new(program).file_stem()? == "ctx" && !words.is_empty())
                .then(|| (program.to_owned(), words))
        })
}

fn failures(setup: &Setup) -> Vec<Finding> {
    let failures = setup.journal.failures();
    let is_last =
        |n: usize, host: &str| !failures[n + 1..].iter().any(|(_, later, _)| later == host);
    let recent = failures
        .iter()
        .enumerate()
        .filter(|(n, (at, host, _))| is_last(*n, host) && setup.now.duration_since(*at) < RECENT);
    let finding = |(n, (at, host, cause)): (usize, &(Timestamp, String, String))| {
        let has_recovered = setup
            .journal
            .last_run(host)
            .is_some_and(|run| run.duration_since(*at).as_secs() > 1);
        let (status, since) = if has_recovered {
            (Info, ", and has worked since")
        } else {
            (Warning, "")
        };
        let message = format!("the {host} hook failed at {at:.0}{since}: {cause}");
        Finding::new(
            status,
            "hook-failing",
            message,
            "run `ctx remember` to see the cause in full, or install the hook again",
        )
        .at(setup.journal.failures_path(), n + 1)
    };
    recent.map(finding).collect()
}

fn other_program(places: &Places) -> Option<Finding> {
    let found = places.on_path.as_ref().filter(|_| !places.is_on_path())?;
    let size = |path: &Path| path.metadata().map(|metadata| metadata.len()).ok();
    let message = format!(
        "another `ctx` is first on PATH, so hooks and scripts run it instead of {}",
        places.program.display()
    );
    let finding = Finding::new(
        Warning,
        "other-ctx",
        message,
        "put this one's folder before it on PATH",
    );
    (size(found) != size(&places.program)).then(|| finding.at(found.clone(), 1))
}

fn transcripts(setup: &Setup) -> Vec<Finding> {
    const FIX: &str =
        "if the agent was updated, update ctx too; `ctx search --exact` still reads what it can";
    let found = ctx_transcript::find(setup.homes, setup.scope);
    let unreadable = |path: &Path, cause: &str| {
        Finding::new(Warning, "transcript-unreadable", cause, FIX).at(path.to_owned(), 1)
    };
    let check = |source: &ctx_transcript::Source| {
        let read = source
            .clone()
            .identified()
            .and_then(|source| Ok((source.read_last(4 << 20)?, source)));
        match read {
            Err(error) => Some(unreadable(&error.path, &error.cause)),
            Ok((_, source))
                if source.is_recognised() && source.about.folder.is_some() && !setup.scope.holds(&source) =>
            {
                None
            }
            Ok((conversation, source)) => source.is_unreadable(&conversation).then(|| {
                unreadable(
                    &source.path,
                    "no message could be read; it is damaged, or in a format that ctx does not know",
                )
            }),
        }
    };
    let mut findings: Vec<_> = found
        .sources
        .par_iter()
        .take(TRIED)
        .filter_map(check)
        .collect();
    findings.extend(
        found
            .problems
            .iter()
            .map(|error| unreadable(&error.path, &error.cause)),
    );

    let settings = setup.places.claude.join("settings.json");
    let is_old = |source: &ctx_transcript::Source| {
        source.agent().id == "claude" && setup.now.duration_since(source.modified) > 3 * RECENT
    };
    if found.sources.iter().any(is_old)
        && !ctx_text::file::read_text(&settings)
            .is_ok_and(|text| text.contains("cleanupPeriodDays"))
    {
        let message = "Claude Code deletes transcripts after 30 days, and some of this project's are near that age";
        findings.push(
            Finding::new(
                Info,
                "transcript-retention",
                message,
                "raise `cleanupPeriodDays` to keep them searchable",
            )
            .at(settings, 1),
        );
    }
    findings
}
