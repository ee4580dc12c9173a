use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ctx_install::Level;
use ctx_install::host::Host;
use ctx_install::site::Site;
use ctx_text::Complaint;

use crate::app::App;
use crate::plans::Plans;

#[derive(clap::Args)]
pub(crate) struct Args {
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

pub(super) fn run(app: &App, args: &Args, install: bool) -> Result<ExitCode> {
    let site = app.site(&app.project()?);
    ensure!(
        !args.user || !args.targets.contains(&Host::Git),
        Complaint::new("git's hook belongs to one repository").hint("leave out --user")
    );
    let hosts = if args.targets.is_empty() {
        found_hosts(app, args, &site, install)
    } else {
        args.targets.clone()
    };
    ensure!(
        !hosts.is_empty(),
        Complaint::new("no agent was found on this machine")
            .hint("name a target, as in `ctx hook install claude`")
    );

    let mut plans = Plans::new(app, install, args.dry_run);
    for host in hosts {
        let level = args.level_of(host);
        plans.carry_out(host.name(), &site, level, || {
            if install {
                host.install(level, &site, app.assets)
            } else {
                host.uninstall(level, &site, app.assets)
            }
        });
        if let Some(note) = note_on_reach(host, level, install, &site) {
            plans.note(&format!("{}: {note}", host.name()));
        }
    }
    plans.report()
}

/// Says what an install or an uninstall at `level` does not cover.
fn note_on_reach(host: Host, level: Level, install: bool, site: &Site) -> Option<String> {
    let other = *host.levels().iter().find(|it| **it != level)?;
    let name = host.name();
    let has_other = host.is_installed(other, site).unwrap_or(false);
    match (install, level, has_other) {
        (true, Level::Project, false) => Some(format!(
            "This covers only this checkout. `ctx setup {name}` covers every project and worktree."
        )),
        (false, Level::Project, true) => Some(format!(
            "Your own settings still have it. `ctx hook uninstall {name} --user` removes that."
        )),
        (false, Level::User, true) => Some(format!(
            "This project's settings still have it. `ctx hook uninstall {name}` removes that."
        )),
        _ => None,
    }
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
