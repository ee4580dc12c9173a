//! Checks what surrounds the store: hooks, `PATH`, the user's settings and the agents' transcripts.

use std::path::Path;

use ctx_hook::Journal;
use ctx_install::Level;
use ctx_install::compactor::{COMPACTORS, Compactor};
use ctx_install::host::Host;
use ctx_install::mcp::Server;
use ctx_install::site::Site;
use ctx_store::Problem;
use ctx_transcript::spec::{SPECS, Spec};
use ctx_transcript::{Homes, Scope};
use jiff::{SignedDuration, Timestamp};

use crate::Finding;
use crate::Status::{Info, Warning};
use crate::finding::categorised;

/// A failure older than this is history.
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Everything outside the store that is checked.
pub struct Surroundings<'a> {
    /// The folders in which hooks may be installed.
    pub site: &'a Site,
    /// The record of recent hook runs and their failures.
    pub journal: &'a Journal,
    /// The folders in which agents keep their transcripts.
    pub homes: &'a Homes,
    /// The folders that make a transcript this project's.
    pub scope: &'a Scope,
    /// What is wrong in the user's own settings.
    pub settings_problems: &'a [Problem],
    /// Whether those settings turn the automatic checkpoint on.
    pub wants_checkpoint: bool,
    /// Whether the words after `ctx` start with a command that can be run.
    pub is_command: &'a (dyn Fn(&[&str]) -> bool + Sync),
    /// The time against which the age of a hook's failure is measured.
    pub now: Timestamp,
}

impl Surroundings<'_> {
    /// Checks the installed hooks, the user's settings, `PATH` and the project's newest
    /// transcripts.
    pub fn check(&self) -> Vec<Finding> {
        let mut hooks = Vec::new();
        for host in Host::all() {
            for path in host.hook_files(self.site) {
                hooks.extend(not_executable(host, &path, self.site));
                hooks.extend(self.hook_file(host, &path));
            }
            let outdated = outdated_hooks(host, self.site);
            if outdated.is_empty() {
                hooks.extend(missing_hook(host, self.site));
            }
            hooks.extend(outdated);
            hooks.extend(fails_in_powershell(host, self.site));
            if self.wants_checkpoint {
                hooks.extend(missing_end_event(host, self.site));
            }
        }
        hooks.extend(COMPACTORS.iter().filter_map(|it| self.compaction(it)));
        hooks.extend(SPECS.iter().flat_map(|it| outdated_servers(it, self.site)));
        hooks.extend(self.failures());

        let problems = self.settings_problems.iter().cloned();
        let mut setup: Vec<_> = problems.map(crate::files::bad_setting).collect();
        setup.extend(other_program(self.site));

        let project = &self.site.project;
        let mut findings = categorised("hooks", hooks, project);
        findings.extend(categorised("setup", setup, project));
        let (agents, transcripts) = crate::agents::check(self);
        findings.extend(categorised("transcripts", transcripts, project));
        findings.extend(categorised("agents", agents, project));
        findings
    }

    /// Says whether `ctx` makes a host's compactions. A host may be set not to load the module, so
    /// only a run shows that it works.
    fn compaction(&self, compactor: &Compactor) -> Option<Finding> {
        let name = compactor.agent;
        if !compactor.is_present(self.site) {
            return None;
        }
        if !compactor.is_installed(self.site) {
            let message = format!("compaction by ctx is off for {name}");
            return Some(Finding::new(crate::Status::Ok, "compaction", message, ""));
        }
        let run = match self
            .journal
            .last_run(&ctx_hook::compaction::journal_name(name))
        {
            Some(at) => format!("last ran at {at:.0}"),
            None => "has not run yet".to_owned(),
        };
        let message = format!("compaction by ctx is on for {name}, and {run}");
        let finding = Finding::new(Info, "compaction", message, "`ctx setup` turns it off");
        Some(finding.at(compactor.script(self.site), 1))
    }

    /// Checks each call of `ctx` in one of a host's files.
    fn hook_file(&self, host: Host, path: &Path) -> Vec<Finding> {
        let text = ctx_files::read_text(path).unwrap_or_default();
        let commands = match host {
            Host::Git => Ok(script_lines(&text)),
            _ => host.commands(path),
        };
        let commands = match commands {
            Ok(commands) => commands,
            Err(error) => {
                let fix = "mend the file; until then its hooks do not run";
                let finding = Finding::new(Warning, "hook-unreadable", error.to_string(), fix);
                return vec![finding.at(path.to_owned(), 1)];
            }
        };

        let mut findings = Vec::new();
        for call in commands.iter().flat_map(|command| calls(command)) {
            if let Some(finding) = self.broken_call(host, &call) {
                let start = text.find(&call.words.join(" "));
                let line = start.map_or(1, |at| ctx_files::line_of(&text, at));
                findings.push(finding.at(path.to_owned(), line));
            }
        }
        findings
    }

    fn broken_call(&self, host: Host, call: &Call) -> Option<Finding> {
        let name = host.name();
        if !(self.is_command)(&call.words) {
            let words: Vec<_> = call
                .words
                .iter()
                .map(|it| ctx_text::shell_word(it))
                .collect();
            let words = words.join(" ");
            let message =
                format!("a {name} hook calls `ctx {words}`, which this ctx does not have");
            let fix = format!("take it out, and run `ctx hook install {name}`");
            return Some(Finding::new(Warning, "hook-unknown-command", message, fix));
        }
        if self.may_be_found(host, call.program) {
            return None;
        }
        let message = format!("a {name} hook runs `{}`, which is not found", call.program);
        let own = self.site.program.display();
        let fix = format!("put {own} on PATH, or run `ctx hook install {name}` again");
        Some(Finding::new(Warning, "hook-program-missing", message, fix))
    }

    /// Git's hook tries several programs, and a path with a variable cannot be judged from here.
    fn may_be_found(&self, host: Host, program: &str) -> bool {
        if program == "ctx" {
            self.site.on_path.is_some() || host == Host::Git
        } else {
            program.contains('$') || self.homes.expand(program).exists()
        }
    }

    /// The last failure of each host, if it is recent.
    fn failures(&self) -> Vec<Finding> {
        const FIX: &str = "run `ctx remember` to see the cause in full, or install the hook again";
        let failures = self.journal.failures();
        let mut findings = Vec::new();
        for (n, (at, host, cause)) in failures.iter().enumerate() {
            let has_failed_since = failures[n + 1..].iter().any(|(_, later, _)| later == host);
            if has_failed_since || self.now.duration_since(*at) >= RECENT {
                continue;
            }
            let (status, since) = match self.journal.last_run(host) {
                Some(run) if run.duration_since(*at).as_secs() > 1 => {
                    (Info, ", and has worked since")
                }
                _ => (Warning, ""),
            };
            let message = format!("the {host} hook failed at {at:.0}{since}: {cause}");
            let finding = Finding::new(status, "hook-failing", message, FIX);
            findings.push(finding.at(self.journal.failures_path(), n + 1));
        }
        findings
    }
}

/// Settings that cannot be read count as hooked, since they get a finding of their own.
pub(crate) fn is_hooked(host: Host, site: &Site) -> bool {
    let mut levels = host.levels().iter();
    levels.any(|level| host.is_installed(*level, site).unwrap_or(true))
}

fn not_executable(host: Host, path: &Path, site: &Site) -> Option<Finding> {
    if host != Host::Git || !is_hooked(host, site) || ctx_install::is_executable(path) {
        return None;
    }
    let message = "the pre-commit hook is not executable, so git skips it";
    let fix = "run `chmod +x` on it";
    Some(Finding::new(Warning, "hook-not-executable", message, fix).at(path.to_owned(), 1))
}

fn missing_hook(host: Host, site: &Site) -> Option<Finding> {
    let is_suggested = match host {
        Host::Agent(_) => true,
        // The pre-commit check is only suggested to someone who has begun to use hooks.
        Host::Git => Host::all().any(|other| is_hooked(other, site)),
        Host::Shell(_) => false,
    };
    if !is_suggested || !host.is_present(site) || is_hooked(host, site) {
        return None;
    }
    let (name, path) = (host.name(), host.path(host.levels()[0], site).ok()?);
    let message = format!("the {name} hook is not installed");
    let fix = format!("run `ctx hook install {name}`");
    Some(Finding::new(Info, "hook-missing", message, fix).at(path, 1))
}

/// The advice to run the `install` command of `group` again.
fn install_again(group: &str, name: &str, level: Level) -> String {
    match level {
        Level::Project => format!("run `ctx {group} install {name}`"),
        Level::User => format!("run `ctx {group} install {name} --user`"),
    }
}

fn outdated_hooks(host: Host, site: &Site) -> Vec<Finding> {
    let name = host.name();
    let mut findings = Vec::new();
    for level in host.levels() {
        if let Some((path, fault)) = host.outdated_form(*level, site) {
            let message = format!("the {name} hook {fault}");
            let fix = install_again("hook", name, *level);
            findings.push(Finding::new(Warning, "hook-outdated", message, fix).at(path, 1));
        }
    }
    findings
}

fn outdated_servers(spec: &'static Spec, site: &Site) -> Vec<Finding> {
    let name = spec.agent.id;
    let mut findings = Vec::new();
    for level in [Level::Project, Level::User] {
        if let Some(registry) = &spec.registry
            && let Ok(server) = Server::new(registry, level, site)
            && let Some(variable) = server.withheld_variable(site)
        {
            let message = format!(
                "{name} does not pass {variable} on to the MCP server, which may then miss sessions"
            );
            let finding = Finding::new(
                Warning,
                "hook-outdated",
                message,
                install_again("mcp", name, level),
            );
            findings.push(finding.at(server.path().to_owned(), 1));
        }
    }
    findings
}

/// An older install does not run at a session's end, where a checkpoint is due.
fn missing_end_event(host: Host, site: &Site) -> Option<Finding> {
    let Host::Agent(agent) = host else {
        return None;
    };
    let level = agent.install_without_end_event(site)?;
    let (name, path) = (host.name(), host.path(level, site).ok()?);
    let message = format!(
        "the {name} hook lacks the SessionEnd event, so no checkpoint is written when a session ends"
    );
    let fix = install_again("hook", name, level);
    Some(Finding::new(Warning, "hook-outdated", message, fix).at(path, 1))
}

fn fails_in_powershell(host: Host, site: &Site) -> Option<Finding> {
    let Host::Agent(agent) = host else {
        return None;
    };
    let mut levels = host.levels().iter().copied();
    let level = levels.find(|level| agent.fails_in_powershell(*level, site))?;
    let (name, path) = (host.name(), host.path(level, site).ok()?);
    let message = format!("the {name} hook has a command that Windows PowerShell cannot parse");
    let fix = install_again("hook", name, level);
    Some(Finding::new(Warning, "hook-outdated", message, fix).at(path, 1))
}

fn script_lines(script: &str) -> Vec<String> {
    let lines = script.lines();
    let code = lines.filter(|line| !line.trim_start().starts_with('#'));
    code.map(str::to_owned).collect()
}

/// A call of a program named `ctx`.
struct Call<'a> {
    program: &'a str,
    /// Up to two words, from before its first flag.
    words: Vec<&'a str>,
}

fn calls(command: &str) -> impl Iterator<Item = Call<'_>> {
    let parts = command.split([';', '&', '|', '(', ')', '\n']);
    parts.filter_map(call)
}

fn precedes_program(word: &str) -> bool {
    word.contains('=') || ["exec", "env", "command", "then", "if", "!", "do"].contains(&word)
}

fn call(part: &str) -> Option<Call<'_>> {
    let first = part.split_whitespace().find(|it| !precedes_program(it))?;
    let part = &part[part.find(first)?..];
    let (program, rest) = match part.strip_prefix(['\'', '"']) {
        Some(quoted) => quoted.split_once(['\'', '"'])?,
        None => part.split_once(' ')?,
    };
    let words: Vec<_> = rest
        .split_whitespace()
        .take_while(|word| word.starts_with(char::is_alphabetic))
        .take(2)
        .collect();
    let is_ours = Path::new(program).file_stem()? == "ctx" && !words.is_empty();
    is_ours.then_some(Call { program, words })
}

fn other_program(site: &Site) -> Option<Finding> {
    let found = site.on_path.as_ref()?;
    if site.is_release_on_path() {
        return None;
    }
    let message = format!(
        "another `ctx` is first on PATH, so hooks and scripts run it instead of {}",
        site.program.display()
    );
    let fix = "put this one's folder before it on PATH";
    Some(Finding::new(Warning, "other-ctx", message, fix).at(found.clone(), 1))
}
