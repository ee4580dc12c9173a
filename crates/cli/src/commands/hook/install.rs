use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ctx_hook::host::Host;
use ctx_hook::site::Site;
use ctx_hook::{Level, Plan};
use serde_json::{Value, json};

use crate::app::App;

#[derive(clap::Args)]
pub struct Args {
    /// What to hook into [default: whatever is found on this machine]
    #[arg(value_name = "TARGET", value_parser = host_parser())]
    targets: Vec<Host>,
    /// For all of your projects, rather than this one
    #[arg(long)]
    user: bool,
    /// Print the changes as a diff instead of making them
    #[arg(long)]
    dry_run: bool,
}

fn host_parser() -> impl TypedValueParser<Value = Host> {
    PossibleValuesParser::new(Host::all().map(Host::name))
        .try_map(|name| Host::named(&name).ok_or("no such target"))
}

impl Args {
    fn level(&self) -> Level {
        if self.user {
            Level::User
        } else {
            Level::Project
        }
    }

    /// The level that was asked for, or else the only one that `host` has.
    fn level_of(&self, host: Host) -> Level {
        if host.levels().contains(&self.level()) {
            self.level()
        } else {
            host.levels()[0]
        }
    }
}

pub fn run(app: &App, args: &Args, install: bool) -> Result<ExitCode> {
    let site = app.site(&app.project()?);
    ensure!(
        !args.user || !args.targets.contains(&Host::Git),
        "git's hook belongs to one repository; leave out --user"
    );
    let hosts = if args.targets.is_empty() {
        found_hosts(app, args, &site, install)
    } else {
        args.targets.clone()
    };
    ensure!(
        !hosts.is_empty(),
        "no agent was found on this machine; name a target, as in `ctx hook install claude`"
    );

    let (mut text, mut results, mut code) = (String::new(), Vec::new(), ExitCode::SUCCESS);
    for host in hosts {
        let level = args.level_of(host);
        let plan = if install {
            host.install(level, &site, app.assets)
        } else {
            host.uninstall(level, &site, app.assets)
        };
        match plan.and_then(|plan| carry_out(plan, args.dry_run)) {
            Ok(plan) => {
                text.push_str(&describe(host, &plan, install, args.dry_run));
                results.push(to_json(host, level, &plan));
            }
            // One bad settings file does not keep the other hooks from being installed.
            Err(error) => {
                app.ui.error(&error.to_string());
                code = ExitCode::FAILURE;
            }
        }
    }
    let report = json!({ "dry_run": args.dry_run, "targets": results });
    app.ui.result(&report, || text)?;
    Ok(code)
}

/// The hosts in use that have the chosen level. Those of the other level are only mentioned.
fn found_hosts(app: &App, args: &Args, site: &Site, install: bool) -> Vec<Host> {
    let (found, others): (Vec<_>, Vec<_>) = Host::all()
        .filter(|host| host.is_present(site))
        .partition(|host| host.levels().contains(&args.level()));
    if install && !others.is_empty() {
        let scope = match args.level() {
            Level::User => "one repository",
            Level::Project => "all of your projects",
        };
        let names: Vec<_> = others.into_iter().map(Host::name).collect();
        let command = format!("ctx hook install {}", names.join(" "));
        app.ui
            .aside(&format!("Also found, for {scope}: `{command}`"));
    }
    found
}

fn carry_out(plan: Plan, dry_run: bool) -> ctx_hook::Result<Plan> {
    if !dry_run {
        for change in &plan.changes {
            change.apply()?;
        }
    }
    Ok(plan)
}

fn to_json(host: Host, level: Level, plan: &Plan) -> Value {
    let mut changes = Vec::new();
    for change in &plan.changes {
        changes.push(json!({
            "path": change.path().to_string_lossy(),
            "action": change.verb(),
            "diff": change.diff(),
        }));
    }
    json!({ "target": host.name(), "level": level, "changes": changes, "notes": plan.notes })
}

fn describe(host: Host, plan: &Plan, install: bool, dry_run: bool) -> String {
    let (name, mut out) = (host.name(), String::new());
    if plan.changes.is_empty() {
        let state = if install { "already" } else { "not" };
        out += &format!("{name}: {state} installed\n");
    }
    for change in &plan.changes {
        if dry_run {
            out += &change.diff();
        } else {
            out += &format!("{name}: {} {}\n", change.verb(), change.path().display());
        }
    }
    for note in &plan.notes {
        out += &format!("{name}: {note}\n");
    }
    out
}
